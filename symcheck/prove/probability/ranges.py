"""Integrals between ends, for a step that has some: totals and tail probabilities join them."""

from functools import reduce

from symcheck.core import nodes as n
from symcheck.core.nodes import INFINITY, Expr, Relation, Total
from symcheck.core.probability import terms
from symcheck.core.probability.families import MINUS_INFINITY
from symcheck.core.shapes import is_scalar

_ABOVE, _BELOW = (Relation.GT, Relation.GE), (Relation.LT, Relation.LE)


def between(total: Total, low: Expr = MINUS_INFINITY, high: Expr = INFINITY) -> n.Integral:
    """The integral over a support, cut short by the indicators that bound its variable."""
    x, lows, highs, rest = total.variable, [low], [high], []
    above, below = terms.factors(total.body)
    for factor in above:
        sides = (factor.left, factor.right) if isinstance(factor, n.Indicator) else ()
        bounds = [side for side in sides if not terms.mentions(side, x)]
        if x in sides and bounds and factor.relation in (*_ABOVE, *_BELOW):
            is_low = (factor.relation in _ABOVE) == (factor.left == x)
            (lows if is_low else highs).extend(bounds)
        else:
            rest.append(factor)
    start, end = _extreme("max", lows, MINUS_INFINITY), _extreme("min", highs, INFINITY)
    if (start, end) != (low, high) and start != MINUS_INFINITY and end != INFINITY:
        end = n.Apply("max", end, start)
    return n.Integral(terms.product(rest, below), x, start, end)


def _extreme(function: str, ends: list[Expr], no_end: Expr) -> Expr:
    finite = [end for end in ends if end != no_end]
    return reduce(lambda a, b: n.Apply(function, a, b), finite) if finite else no_end


def has_partial_integral(parts: tuple[Expr, ...]) -> bool:
    """Whether an unknown density is integrated over less than the whole line."""
    return any(
        isinstance(node, n.Integral)
        and (node.low, node.high) != (MINUS_INFINITY, INFINITY)
        and any(terms.mentions(term, node.variable) for term in terms.unknowns(node.body))
        for node in terms.within(parts)
    )


def on_the_line(node: Expr) -> Expr:
    is_real = isinstance(node, Total) and node.sign == r"\int" and is_scalar(node.variable)
    return between(node) if is_real else node


def cut_short(node: Expr) -> Expr:
    """An integral over the whole line, between the ends that its indicators set."""
    if not isinstance(node, n.Integral) or (node.low, node.high) != (MINUS_INFINITY, INFINITY):
        return node
    cut = between(Total(node.body, node.variable, r"\int"))
    return node if cut.args[2:] == node.args[2:] else cut

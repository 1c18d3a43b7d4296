"""The product rule and the sum rule."""

from collections.abc import Collection, Sequence
from itertools import combinations

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.nodes import ONE, Chance, Expr, Total, Variable
from symcheck.core.probability import terms
from symcheck.core.probability.families import FAMILIES, MINUS_INFINITY
from symcheck.core.probability.terms import factors, mentions, product
from symcheck.core.scope import substitute


def as_marginals(term: Chance) -> tuple[Expr, Expr]:
    """The product rule: a conditional is the ratio of these."""
    return terms.marginal(term.law, term.outcomes), terms.marginal(term.law, term.given)


def cancelled(node: Expr) -> Expr:
    """With marginals for its unknown conditionals, and none both above and below a line."""
    if not isinstance(node, n.Times | n.Ratio | Chance) or not terms.unknowns(node):
        return node
    return product(*_cancelled(*factors(node)))


def _cancelled(above: Sequence[Expr], below: Sequence[Expr]) -> tuple[list[Expr], list[Expr]]:
    top: list[Expr] = []
    bottom: list[Expr] = []
    for own, other, parts in ((top, bottom, above), (bottom, top, below)):
        for part in parts:
            joint, condition = as_marginals(part) if terms.is_unknown(part) else (part, ONE)
            own.append(joint)
            other.append(condition)
    for part in [part for part in bottom if _is_never_zero(part)]:
        if part in top:
            top.remove(part)
            bottom.remove(part)
    return [part for part in top if part != ONE], [part for part in bottom if part != ONE]


def _is_never_zero(part: Expr) -> bool:
    """An unknown density is taken to be positive, but a named one is 0 outside its support."""
    if terms.is_named(part):
        return bool(FAMILIES[part.law.name][0].low == MINUS_INFINITY)
    return isinstance(part, Chance)


def exclusive(node: Expr) -> Expr:
    """A quantity does not take two different numbers at once."""
    parts = node.outcomes if terms.is_unknown(node) else ()
    for one, other in combinations(parts, 2):
        values = {literal(one.value), literal(other.value)}
        is_apart = terms.quantity(one) == terms.quantity(other) and len(values - {None}) == 2
        if is_apart and one in node.asked:
            return n.ZERO
    return node


def summed_out(node: Expr) -> Expr:
    """The sum rule, where the variable of a total stands in one density alone."""
    if not isinstance(node, Total):
        return node
    simpler = _picked(node)
    simpler = _without(node.variable, node.body) if simpler is None else simpler
    return node if simpler is None else simpler


def _picked(node: Total) -> Expr | None:
    """The mean of the indicator of `X = k` is the probability of that."""
    x, (above, below) = node.variable, factors(node.body)
    weights = (part for term in above if terms.is_unknown(term) for part in term.asked)
    if not any(part.value == x for part in weights):
        return None
    for at, factor in enumerate(above):
        if isinstance(factor, n.Indicator) and factor.relation is n.Relation.EQ:
            others = [side for side in (factor.left, factor.right) if side != x]
            if len(others) == 1 and not mentions(others[0], x):
                return substitute(product([*above[:at], *above[at + 1 :]], below), {x: others[0]})
    return None


def _without(variable: Variable, body: Expr) -> Expr | None:
    above, below = _cancelled(*factors(body))
    if any(mentions(part, variable) for part in below):
        return None
    moving = [at for at, part in enumerate(above) if mentions(part, variable)]
    if len(moving) == 1 and (rest := _marginalised(above[moving[0]], variable)) is not None:
        above[moving[0]] = rest
        return product(*_cancelled(above, below))
    for at in moving:
        inner = above[at]
        others = [*above[:at], *above[at + 1 :], *below]
        if isinstance(inner, Total) and not any(mentions(o, inner.variable) for o in others):
            swapped = _without(
                variable, product([*above[:at], inner.body, *above[at + 1 :]], below)
            )
            if swapped is None:
                return None
            return summed_out(Total(swapped, inner.variable, inner.sign))
    return None


def _marginalised(term: Expr, variable: Variable) -> Expr | None:
    if not isinstance(term, Chance) or mentions(term.law, variable):
        return None
    moving = [part for part in term.outcomes if mentions(part, variable)]
    if len(moving) != 1 or moving[0].value != variable:
        return None
    if any(mentions(index, variable) for index in moving[0].indices):
        return None
    return terms.marginal(term.law, set(term.outcomes) - set(moving))


def over_partition(node: Expr, partitions: Collection[str]) -> Expr:
    """The law of total probability, for events that are known to be all cases."""
    events = terms.listed_events(node) if isinstance(node, n.Sum) and node.low == ONE else []
    if not events or terms.folded(events[0].quantity) not in partitions:
        return node
    above, below = _cancelled(*factors(node.body))
    moving = [part for part in (*above, *below) if mentions(part, node.variable)]
    if len(moving) != 1 or moving[0] not in above or not terms.is_unknown(joint := moving[0]):
        return node
    rest = terms.marginal(joint.law, set(joint.outcomes) - {events[0]})
    if rest == ONE or mentions(rest, node.variable):
        return node
    return product(*_cancelled([rest if part == joint else part for part in above], below))

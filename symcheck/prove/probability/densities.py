"""A formula for each named density."""

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.nodes import INFINITY, ONE, ZERO, Chance, Expr, Relation
from symcheck.core.probability import terms
from symcheck.core.probability.families import MINUS_INFINITY
from symcheck.core.probability.named import (
    Binders,
    Named,
    assume_support,
    is_false,
    named,
    require,
    support,
)
from symcheck.core.scope import free_variables, rebuild
from symcheck.core.shapes import is_scalar
from symcheck.core.statements import Claim, Range
from symcheck.prove.probability.log import TranslationLog


def expanded(
    node: Expr, ledger: TranslationLog, over: tuple[Range, ...] = (), around: Binders = ()
) -> Expr:
    """With a formula for each named density."""
    if not any(map(terms.is_named, terms.chances(node))):
        return node
    if isinstance(node, n.Integral):
        node = _clipped(node, ledger)
    if isinstance(node, n.Binder):
        body = expanded(node.body, ledger, over, (*around, node))
        ends = (expanded(end, ledger, over, around) for end in node.args[2:])
        return type(node)(body, node.variable, *ends)
    node = rebuild(node, lambda part: expanded(part, ledger, over, around))
    return _density(named(node, ledger), ledger, over, around) if terms.is_named(node) else node


def weight(binder: n.Binder) -> Chance | None:
    """The named density, at the binder's variable, that its body has as a factor."""
    for factor in terms.factors(binder.body)[0]:
        if isinstance(factor, Chance) and terms.is_named(factor):
            is_at_variable = factor.outcomes[0].value == binder.variable
            if is_at_variable and not terms.mentions(factor.law, binder.variable):
                return factor
    return None


def _clipped(node: n.Integral, ledger: TranslationLog) -> n.Integral:
    """An integral from minus infinity starts where the support does."""
    term = weight(node)
    if term is None or node.low != MINUS_INFINITY:
        return node
    law = named(term, ledger)
    low, high = law(law.family.low), law(law.family.high)
    if node.high is not INFINITY:
        high = node.high if high is INFINITY else n.Apply("min", node.high, high)
        high = high if low == MINUS_INFINITY else n.Apply("max", high, low)
    return n.Integral(node.body, node.variable, low, high)


def _density(law: Named, ledger: TranslationLog, over: tuple[Range, ...], around: Binders) -> Expr:
    require(law, ledger, around, over)
    formula = law(law.family.density)
    moving = [binder for binder in around if terms.mentions(law.value, binder.variable)]
    is_member = isinstance(law.value, n.Member | n.Entry)
    is_data = all(isinstance(binder, n.Sum | n.Product) and is_member for binder in moving)
    is_data |= (
        bool(moving) and isinstance(moving[-1], n.Total) and _has_fixed_support(law, moving[-1])
    )
    if not is_scalar(law.value) or (free_variables(law.value) and is_data):
        assume_support(law, ledger, around, over)
        if is_scalar(law.value) and not (moving or terms.random_parts(law.value)):
            ledger.supposed += [edge.map(law) for edge in support(law)]
        return formula
    edges = [edge.map(law) for edge in support(law)]
    if moving and moving[-1].variable == law.value and isinstance(moving[-1], n.Ranged):
        edges = [edge for edge in edges if not _keeps_within(moving[-1], edge)]
    number = literal(law.value)
    is_fraction = number is not None and not number.is_Integer
    if any(map(is_false, edges)) or (is_fraction and law.family.discrete):
        return ZERO
    edges = [edge for edge in edges if None in map(literal, edge.parts)]
    inside = [n.Indicator(edge.left, _CLOSED[edge.relation], edge.right) for edge in edges]
    return n.Cases(terms.product(inside), formula, ONE, ZERO) if inside else formula


_CLOSED = {
    **dict.fromkeys((Relation.GT, Relation.GE), Relation.GE),
    **dict.fromkeys((Relation.LT, Relation.LE), Relation.LE),
}


def _has_fixed_support(law: Named, total: n.Total) -> bool:
    ends = n.Plus(law(law.family.low), law(law.family.high))
    return law.value == total.variable and not free_variables(ends)


def _keeps_within(binder: n.Ranged, edge: Claim) -> bool:
    """Whether the binder's range lies on the right side of an edge of the support."""
    is_low = edge.relation in (Relation.GT, Relation.GE)
    bound = literal(edge.right)

    def inside(end: Expr) -> bool:
        if isinstance(end, n.Apply) and end.function in ("max", "min"):
            either = (end.function == "max") == is_low
            return (any if either else all)(map(inside, end.arguments))
        if end == edge.right or end == (INFINITY if is_low else MINUS_INFINITY):
            return True
        number = literal(end)
        if number is None or bound is None:
            return False
        return bool(number >= bound if is_low else number <= bound)

    if isinstance(binder, n.Integral):
        return inside(binder.low) and inside(binder.high)
    return inside(binder.low if is_low else binder.high)

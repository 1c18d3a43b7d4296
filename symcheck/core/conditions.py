"""Side conditions: what must hold for an expression, as written, to have a value."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from symcheck.core import nodes as n
from symcheck.core.functions import FUNCTIONS
from symcheck.core.nodes import ZERO, Domain, Expr, Relation, Variable
from symcheck.core.scope import free_variables, fresh, substitute, varied
from symcheck.core.shapes import is_scalar, positions
from symcheck.core.statements import Claim, Fact, Has, Property, Range, Statement


@lru_cache(maxsize=20_000)
def conditions(node: Expr, varying: frozenset[Variable] = frozenset()) -> tuple[Fact, ...]:
    """Inner ones first. `varying` are the variables by which the node is differentiated.

    Left out are those that hold only in one of several cases, or only almost everywhere.
    """
    return tuple(dict.fromkeys([*_inner(node, varying), *map(Fact, _own(node, varying))]))


def _inner(node: Expr, varying: frozenset[Variable]) -> Iterator[Fact]:
    if isinstance(node, n.Derivative):
        yield from conditions(node.body, varying | {varied(node)})
        yield from conditions(node.by)
    elif isinstance(node, n.Binder):
        for end in n.children(node)[2:]:
            yield from conditions(end, varying)
        yield from _under_binder(node, varying)
    elif not isinstance(node, n.Cases):
        for part in n.children(node):
            yield from conditions(part, varying)


def _under_binder(node: n.Binder, varying: frozenset[Variable]) -> Iterator[Fact]:
    bound = node.variable
    moves = isinstance(node, n.Where) and not varying.isdisjoint(free_variables(node.value))
    for fact in conditions(node.body, varying | {bound} if moves else varying - {bound}):
        inner = {span.variable for span in fact.over}
        ends = [end for span in fact.over for end in (span.low, span.high) if end is not None]
        mentioned = frozenset().union(*map(free_variables, [*fact.statement.parts, *ends]))
        if bound not in mentioned - inner:
            yield fact
        elif isinstance(node, n.Where):
            if inner.isdisjoint(free_variables(node.value)):
                yield _substituted(fact, bound, node.value)
        elif isinstance(node, n.Sum | n.Product) and is_finite(node):
            own = Claim(bound, Relation.GE, node.low), Claim(bound, Relation.LE, node.high)
            if fact.statement in own and bound not in inner:
                continue
            taken = (mentioned - {bound}) | inner | free_variables(node)
            index = fresh(bound.but(domain=Domain.INTEGER), taken)
            fact = _substituted(fact, bound, index)
            yield replace(fact, over=(Range(index, node.low, node.high), *fact.over))


def _substituted(fact: Fact, name: Variable, value: Expr) -> Fact:
    return fact.map(lambda part: substitute(part, {name: value}))


@lru_cache(maxsize=5_000)
def is_finite(node: n.Ranged) -> bool:
    return not any(part is n.INFINITY for end in (node.low, node.high) for part in n.walk(end))


def _own(node: Expr, varying: frozenset[Variable]) -> Iterator[Statement]:
    moves = not varying.isdisjoint(free_variables(node))
    match node:
        case n.Ratio():
            yield Claim(node.denominator, Relation.NE, ZERO)
        case n.Inverse():
            yield _invertible(node.body)
        case n.Power():
            yield from _of_power(node, varying)
        case n.Apply():
            function = FUNCTIONS[node.function]
            needed = function.smooth(*node.arguments) if moves else []
            for requirement in function.defined(*node.arguments) + needed:
                yield Claim(*requirement)
        case n.Entry() | n.Row() | n.Column():
            for index, length in positions(node):
                yield Claim(index, Relation.GE, n.ONE)
                yield Claim(index, Relation.LE, length)


def _invertible(body: Expr) -> Statement:
    return Claim(body, Relation.NE, ZERO) if is_scalar(body) else Has(Property.INVERTIBLE, (body,))


def _of_power(node: n.Power, varying: frozenset[Variable]) -> Iterator[Statement]:
    exponent = literal(node.exponent)
    if exponent is None:
        if is_scalar(node.base) and not varying.isdisjoint(free_variables(node.exponent)):
            yield Claim(node.base, Relation.GT, ZERO)
        return
    if exponent < 0:
        yield _invertible(node.base)
    if not exponent.is_Integer and is_scalar(node.base):
        moves = not varying.isdisjoint(free_variables(node.base))
        yield Claim(node.base, Relation.GT if moves else Relation.GE, ZERO)


def literal(node: Expr) -> Expr | None:
    """The rational number that a node spells, such as -1/2."""
    if node.is_Rational:
        return node
    if isinstance(node, n.Decimal):
        return node.value
    if not isinstance(node, n.Negative | n.Ratio):
        return None
    first, *rest = map(literal, node.args)
    if first is None or not all(rest):
        return None
    return first / rest[0] if rest else -first

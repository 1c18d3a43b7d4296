"""A scalar function of a column, as in `exp(z)` or `1 - σ(Xw)`, applies to each entry."""

from collections.abc import Callable, Container

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.nodes import ONE, Domain, Expr, Variable
from symcheck.core.scope import fresh, in_order, rebuild
from symcheck.core.shapes import SCALAR, lenient_shape


def operands(node: Expr, entrywise: Container[Expr]) -> list[Expr]:
    """The parts that, by being columns, would make the node apply to each entry."""
    if isinstance(node, n.Apply):
        return list(node.arguments)
    if isinstance(node, n.Power) and node.base in n.CONSTANTS:
        return [node.exponent]
    if isinstance(node, n.Plus) and all(literal(x) is None for x in node.terms):
        return []
    is_arithmetic = isinstance(node, n.Plus | n.Negative | n.Power | n.Ratio)
    return [x for x in node.args if x in entrywise] if is_arithmetic else []


def spread(
    draft: Expr, length: Expr, entrywise: Container[Expr], settled: Callable[[Expr], Expr]
) -> Expr:
    """The column of the results: each times the column of the identity that puts it in place."""
    names = [x for x in n.walk(draft) if isinstance(x, Variable)]
    index = fresh(Variable("r", domain=Domain.INTEGER), in_order([length, *map(settled, names)]))

    def entry(part: Expr) -> Expr:
        if part in entrywise:
            return rebuild(part, entry)
        final = settled(part)
        is_function = isinstance(final, Variable) and final.role is n.Role.FUNCTION
        return final if is_function or lenient_shape(final) == SCALAR else n.Entry(final, index)

    return n.Sum(n.Times(n.Column(n.Identity(length), index), entry(draft)), index, ONE, length)


def conjugated(value: Expr) -> Expr:
    """The engines conjugate only scalars, so a matrix is put together from its entries."""
    if lenient_shape(value) == SCALAR:
        return n.Apply("conjugate", value)
    axes = [
        (fresh(Variable(name, domain=Domain.INTEGER), in_order([value])), kind, length)
        for name, kind, length in zip("rs", (n.Column, n.Row), lenient_shape(value), strict=True)
        if length != ONE
    ]
    entry = n.Apply("conjugate", n.Entry(value, *(index for index, _, _ in axes)))
    whole = n.Times(entry, *(kind(n.Identity(length), index) for index, kind, length in axes))
    for index, _, length in axes:
        whole = n.Sum(whole, index, ONE, length)
    return whole

"""The steps for sums, products, integrals, limits, derivatives and substitutions."""

import math
from collections.abc import Callable
from typing import Any

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr
from symcheck.core.scope import free_variables, is_random, varied
from symcheck.core.shapes import is_scalar, shape
from symcheck.numeric.evaluate import (
    binders,
    limits,
    matrices,
    quadrature,
    series,
)
from symcheck.numeric.evaluate.breaks import Break, break_expressions
from symcheck.numeric.evaluate.failures import Undefined
from symcheck.numeric.evaluate.scalars import (
    ONE,
    ZERO,
    Scalar,
    Value,
    sign,
)
from symcheck.numeric.evaluate.steps import MOMENTS, SCOPE, Later, Quoted, Step, infinity_in


def _end(node: Expr) -> object:
    """After a substitution, people write ends such as (∞ - a) / b."""
    endless = [part for part in n.children(node) if n.INFINITY in n.walk(part)]
    is_divisor = isinstance(node, n.Ratio) and endless != [node.numerator]
    if infinity_in(node) or len(endless) != 1 or is_divisor:
        return infinity_in(node) or node
    if isinstance(node, n.Negative | n.Plus):
        return Step(_signed, _end(endless[0]), -ONE if isinstance(node, n.Negative) else ONE)
    if isinstance(node, n.Times | n.Ratio):
        return Step(_signed, _end(endless[0]), *(x for x in node.args if x != endless[0]))
    return node


def _signed(end: Scalar, *factors: Scalar) -> float:
    direction = math.prod(map(sign, factors))
    if type(end) is not float or not direction:
        raise Undefined("an end of a range means nothing")
    return end * direction


def _sum(node: n.Sum) -> Step:
    if infinity_in(node.low) or infinity_in(node.high):
        breaks = break_expressions(node.body, node.variable)
        lines = (Later(part) for kind, part in breaks if kind is Break.LINE)
        return _ranged(series.infinite_sum, node, *lines)
    zero = ZERO if is_scalar(node) else n.Zeros(*shape(node))
    return _ranged(binders.finite_sum, node, zero)


def _product(node: n.Product) -> Step:
    endless = infinity_in(node.low) or infinity_in(node.high)
    return _ranged(series.infinite_product if endless else binders.finite_product, node)


def _integral(node: n.Integral) -> Step:
    breaks = break_expressions(node.body, node.variable)
    kinds = tuple(kind for kind, _ in breaks)
    return _ranged(quadrature.integral, node, kinds, *(Later(part) for _, part in breaks))


def _ranged(operation: Callable[..., Value], node: n.Ranged, *more: object) -> Step:
    end = _end if isinstance(node, n.Integral) else lambda side: infinity_in(side) or side
    body, ends = Later(node.body), (end(node.low), end(node.high))
    return Step(operation, SCOPE, body, Quoted(node.variable), *ends, *more)


def _limit(node: n.Limit) -> Step:
    body, variable = Later(node.body), Quoted(node.variable)
    counts = any(
        node.variable in free_variables(end)
        for part in n.walk(node.body)
        if isinstance(part, n.Sum | n.Product)
        for end in (part.low, part.high)
    )
    if counts and infinity_in(node.target) == math.inf:
        return Step(series.limit_of_counts, SCOPE, body, variable)
    return Step(
        limits.limit,
        SCOPE,
        body,
        variable,
        infinity_in(node.target) or Later(node.target),
        node.side,
    )


def _refuse_under_moments(variable: n.Variable, body: Expr) -> None:
    if any(isinstance(part, MOMENTS) and variable in free_variables(part) for part in n.walk(body)):
        raise Unsupported(f"${variable.name}$ is random, so it cannot vary outside an expectation")


def _where(node: n.Where) -> Step:
    if is_random(node.value):
        _refuse_under_moments(node.variable, node.body)
    body, variable = Later(node.body), Quoted(node.variable)
    if node.variable.role is n.Role.SEQUENCE:
        return Step(binders.where_sequence, SCOPE, body, variable, Quoted(node.value))
    return Step(binders.where, SCOPE, body, variable, node.value)


def _derivative(node: n.Derivative) -> Step:
    variable = varied(node)
    if variable.random:
        _refuse_under_moments(variable, node.body)
    select: object = _everything
    path, by = [], node.by
    while isinstance(by, n.Entry | n.Row | n.Column):
        path.append(by)
        by = by.body
    for part in reversed(path):
        select = Step(_narrowed, select, PICKS[type(part)], is_scalar(part), *part.args[1:])
    body = Later(node.body)
    return Step(binders.derivative, SCOPE, body, Quoted(variable), select, *by.args[1:])


def _everything(value: Value) -> Value:
    return value


def _narrowed(
    select: Callable[..., Value], pick: Callable[..., Value], is_number: bool, *indices: Scalar
) -> Callable[..., Value]:
    finish = matrices.scalar if is_number else _everything
    return lambda value: finish(pick(select(value), *indices))


PICKS: dict[type, Callable[..., Value]] = {
    n.Entry: matrices.entry,
    n.Row: matrices.row,
    n.Column: matrices.column,
}
RULES: dict[type, Callable[[Any], object]] = {
    n.Sum: _sum,
    n.Product: _product,
    n.Integral: _integral,
    n.Limit: _limit,
    n.Where: _where,
    n.Derivative: _derivative,
}

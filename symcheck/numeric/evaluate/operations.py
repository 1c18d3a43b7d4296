"""The table from each kind of node to the operation that evaluates it."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial, reduce
from typing import Any

from flint import acb, arb, fmpq
from sympy import S

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Relation
from symcheck.core.scope import free_variables, is_random, varied
from symcheck.core.shapes import chains, is_scalar, shape
from symcheck.numeric.evaluate import (
    binders,
    functions,
    limits,
    matrices,
    quadrature,
    scope,
    series,
)
from symcheck.numeric.evaluate.breaks import break_expressions
from symcheck.numeric.evaluate.computed import computed
from symcheck.numeric.evaluate.degree import is_euclidean
from symcheck.numeric.evaluate.failures import Undefined
from symcheck.numeric.evaluate.scalars import (
    ONE,
    ZERO,
    Scalar,
    Value,
    bounded,
    divide,
    integer,
    is_zero,
    sign,
)

MOMENTS = (n.Expectation, n.Variance, n.Covariance)
SCOPE = object()  # stands for the scope among a step's arguments
SIGNS = {
    Relation.LT: (-1,),
    Relation.LE: (-1, 0),
    Relation.GT: (1,),
    Relation.GE: (0, 1),
}


class Step:
    """A call. Of its arguments, expressions and steps are evaluated first; others are constants."""

    __slots__ = ("arguments", "operation")

    def __init__(self, operation: Callable[..., Value], *arguments: object) -> None:
        self.operation, self.arguments = operation, arguments


@dataclass(frozen=True)
class Later:
    """An argument that is passed as a function of a scope, for the operation to evaluate."""

    body: Expr


@dataclass(frozen=True)
class Quoted:
    """An expression that is passed as it is, and not as its value."""

    value: object


@lru_cache(maxsize=20_000)
def lowered(node: Expr) -> object:
    """A step, another expression or a constant with the node's value."""
    if node.is_Rational:
        return fmpq(node.p, node.q)
    if node in _CONSTANTS:
        return _CONSTANTS[node]
    if node is n.INFINITY:
        raise Unsupported(r"$\infty$ can only be a whole side, or the end of a range")
    if type(node) not in _RULES:
        raise Unsupported(f"cannot evaluate ${node}$ here")
    step = _RULES[type(node)](node)
    return Step(matrices.scalar, step) if type(node) in _GIVE_MATRICES and is_scalar(node) else step


def infinity_in(node: Expr) -> float | None:
    """The infinity that a node spells, if it is one."""
    if isinstance(node, n.Negative):
        inner = infinity_in(node.body)
        return inner and -inner
    return math.inf if node is n.INFINITY else None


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


def _add(first: Value, *rest: Value) -> Value:
    return sum(rest, first)


def _multiply(*factors: Value) -> Value:
    """Only the last factor may be a matrix."""
    return factors[-1] * reduce(operator.mul, factors[:-1])


def _times(node: n.Times) -> object:
    runs = [_run(run) for run in chains(node)]
    return Step(_multiply, *runs) if len(runs) > 1 else runs[0]


def _run(factors: tuple[Expr, ...]) -> object:
    if len(factors) == 1:
        return factors[0]
    product = Step(binders.chain, SCOPE, *factors)
    is_number = shape(factors[0]).rows == shape(factors[-1]).cols == n.ONE
    return Step(matrices.scalar, product) if is_number else product


def _power(node: n.Power) -> Step:
    base, exponent = node.base, literal(node.exponent)
    if not is_scalar(base):
        if exponent is not None and not exponent.is_Integer:
            raise Unsupported(f"the root of a matrix in ${node}$ is not supported: give it a name")
        return Step(binders.matrix_power, SCOPE, base, node.exponent)
    if base is S.Exp1:
        return Step(functions.exp, node.exponent)
    if exponent == 2 and is_euclidean(base):
        return Step(matrices.squared_norm, base.body)
    if exponent == 2:
        return Step(_square, base)
    return Step(functions.power, base, node.exponent)


def _square(x: Scalar) -> Scalar:
    return x * x if type(x) is arb else bounded(x * x)


def _indicator(relation: Relation, left: Scalar, right: Scalar) -> Scalar:
    if relation in SIGNS:
        return ONE if sign(left - right) in SIGNS[relation] else ZERO
    return ONE if is_zero(left - right) == (relation is Relation.EQ) else ZERO


def _condition(node: n.Indicator) -> object:
    if node.relation is Relation.APPROX:
        raise Unsupported(r"a condition with $\approx$ is not supported")
    ends = infinity_in(node.left) or 0, infinity_in(node.right) or 0
    if any(ends):
        return _indicator(node.relation, fmpq((ends[0] > ends[1]) - (ends[0] < ends[1])), ZERO)
    return Step(_indicator, node.relation, node.left, node.right)


def _diag(node: n.Diag) -> Step:
    if n.ONE in shape(node.body):
        return Step(matrices.diagonal_matrix, Step(matrices.entries, node.body))
    return Step(matrices.diagonal_of, node.body)


def _sum(node: n.Sum) -> Step:
    if infinity_in(node.low) or infinity_in(node.high):
        return _ranged(series.infinite_sum, node)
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
        select = Step(_narrowed, select, _PICKS[type(part)], is_scalar(part), *part.args[1:])
    body = Later(node.body)
    return Step(binders.derivative, SCOPE, body, Quoted(variable), select, *by.args[1:])


def _everything(value: Value) -> Value:
    return value


def _narrowed(
    select: Callable[..., Value], pick: Callable[..., Value], is_number: bool, *indices: Scalar
) -> Callable[..., Value]:
    finish = matrices.scalar if is_number else _everything
    return lambda value: finish(pick(select(value), *indices))


def _plain(operation: Callable[..., Value], *first: object) -> Callable[[Expr], Step]:
    return lambda node: Step(operation, *first, *node.args)


def _later(operation: Callable[..., Value]) -> Callable[[Expr], Step]:
    return lambda node: Step(operation, SCOPE, *map(Later, node.args))


def _named(operation: Callable[..., Value]) -> Callable[[Expr], Step]:
    return lambda node: Step(operation, SCOPE, Quoted(node.args[0]), *node.args[1:])


def _norm(node: n.Norm) -> Step:
    operation = partial(matrices.norm, node.kind, n.ONE in shape(node.body))
    return (
        Step(binders.cubic, SCOPE, operation, node.body)
        if node.kind == "2"
        else Step(operation, node.body)
    )


_CONSTANTS = {S.Pi: Step(arb.pi), S.Exp1: Step(arb.const_e), S.ImaginaryUnit: acb(0, 1)}
_PICKS: dict[type, Callable[..., Value]] = {
    n.Entry: matrices.entry,
    n.Row: matrices.row,
    n.Column: matrices.column,
}
_GIVE_MATRICES = {
    *(n.Pseudoinverse, n.Identity, n.Ones, n.Zeros, n.Block, n.Kronecker, n.Vec, n.Diag),
    *(n.Row, n.Column, n.Variance, n.Covariance, n.Computed),
}
_RULES: dict[type, Callable[[Any], object]] = {
    n.Variable: lambda node: Step(scope.value_of, SCOPE, Quoted(node)),
    n.Decimal: lambda node: node.value,
    n.Plus: _plain(_add),
    n.Negative: _plain(operator.neg),
    n.Times: _times,
    n.Ratio: _plain(divide),
    n.Power: _power,
    n.Apply: lambda node: Step(functions.FUNCTIONS[node.function], *node.arguments),
    n.Indicator: _condition,
    n.Cases: _later(binders.cases),
    n.Member: _named(scope.member),
    n.Call: _named(scope.call),
    n.Computed: lambda node: Step(computed, SCOPE, Quoted(node), *node.args[1:]),
    n.Transpose: _plain(matrices.transpose),
    n.Inverse: _plain(binders.cubic, SCOPE, matrices.inverse),
    n.Pseudoinverse: _plain(binders.cubic, SCOPE, matrices.pseudoinverse),
    n.Determinant: _plain(binders.cubic, SCOPE, matrices.determinant),
    n.Rank: _plain(binders.cubic, SCOPE, matrices.rank),
    n.Trace: _plain(matrices.trace),
    n.Norm: _norm,
    n.Identity: lambda node: Step(matrices.identity, Step(integer, node.size)),
    n.Ones: _plain(matrices.filled, ONE),
    n.Zeros: _plain(matrices.filled, ZERO),
    n.Block: lambda node: Step(matrices.block, int(node.width), *node.cells),
    n.Kronecker: _plain(matrices.kronecker),
    n.Hadamard: _plain(operator.mul),
    n.Vec: _plain(matrices.vec),
    n.Diag: _diag,
    **{kind: _plain(pick) for kind, pick in _PICKS.items()},
    n.Sum: _sum,
    n.Product: _product,
    n.Integral: _integral,
    n.Limit: _limit,
    n.Where: _where,
    n.Derivative: _derivative,
    n.Expectation: _later(binders.expectation),
    n.Variance: _later(binders.covariance),
    n.Covariance: _later(binders.covariance),
}

"""The table from each kind of node to the operation that evaluates it."""

import operator
from collections.abc import Callable
from functools import lru_cache, partial, reduce
from typing import Any

from flint import acb, arb, fmpq
from sympy import S

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Relation
from symcheck.core.shapes import chains, is_scalar, shape
from symcheck.numeric.evaluate import (
    binders,
    calculus,
    functions,
    matrices,
    scope,
)
from symcheck.numeric.evaluate.computed import computed
from symcheck.numeric.evaluate.degree import is_euclidean
from symcheck.numeric.evaluate.failures import Undefined
from symcheck.numeric.evaluate.matrix_root import square_root
from symcheck.numeric.evaluate.scalars import (
    ONE,
    ZERO,
    Dual,
    Scalar,
    Value,
    bounded,
    divide,
    exactly,
    integer,
    is_zero,
    sign,
)
from symcheck.numeric.evaluate.steps import SCOPE, SIGNS, Later, Quoted, Step, infinity_in


@lru_cache(maxsize=20_000)
def lowered(node: Expr) -> object:
    """A step, another expression or a constant with the node's value."""
    if node.is_Rational:
        return exactly(node.p) if node.q == 1 else fmpq(node.p, node.q)
    if node in _CONSTANTS:
        return _CONSTANTS[node]
    if node is n.INFINITY:
        raise Unsupported(r"$\infty$ can only be a whole side, or the end of a range")
    if type(node) not in _RULES:
        raise Unsupported(f"cannot evaluate ${node}$ here")
    step = _RULES[type(node)](node)
    return Step(matrices.scalar, step) if type(node) in _GIVE_MATRICES and is_scalar(node) else step


def _add(first: Value, *rest: Value) -> Value:
    return sum(rest, first)


def _multiply(*factors: Value) -> Value:
    """Only the last factor may be a matrix."""
    return factors[-1] * reduce(operator.mul, factors[:-1])


def _times(node: n.Times) -> object:
    runs = [_run(run) for run in chains(node)]
    if len(runs) == 2:
        return Step(operator.mul if is_scalar(node) else _multiply, *runs)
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
        if exponent is not None and exponent.q == 2:
            root = Step(binders.cubic, SCOPE, square_root, base)
            return Step(binders.matrix_power, SCOPE, root, fmpq(exponent.p))
        if exponent is not None and not exponent.is_Integer:
            raise Unsupported(f"only a square root of a matrix is supported, and not ${node}$")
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
    gap = left - right
    if isinstance(gap, Dual) and is_zero(gap):
        raise Undefined("a derivative is taken where a case changes")
    if relation in SIGNS:
        return ONE if sign(gap) in SIGNS[relation] else ZERO
    return ONE if is_zero(gap) == (relation is Relation.EQ) else ZERO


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
_GIVE_MATRICES = {
    *(n.Pseudoinverse, n.Identity, n.Ones, n.Zeros, n.Block, n.Kronecker, n.Vec, n.Diag),
    *(n.Row, n.Column, n.Variance, n.Covariance, n.Computed),
}
_RULES: dict[type, Callable[[Any], object]] = {
    n.Variable: lambda node: Step(scope.reader(node), SCOPE),
    n.Decimal: lambda node: node.value,
    n.Plus: lambda node: Step(operator.add if len(node.args) == 2 else _add, *node.args),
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
    **{kind: _plain(pick) for kind, pick in calculus.PICKS.items()},
    **calculus.RULES,
    n.Expectation: _later(binders.expectation),
    n.Variance: _later(binders.covariance),
    n.Covariance: _later(binders.covariance),
}

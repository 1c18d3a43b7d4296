"""Operations that evaluate a body more than once, or not at all."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from itertools import count

import numpy as np

from symcheck.core.nodes import Variable
from symcheck.numeric.evaluate import matrices
from symcheck.numeric.evaluate.failures import Undefined
from symcheck.numeric.evaluate.matrices import Matrix, bounded, each, entries, like, matrix
from symcheck.numeric.evaluate.scalars import (
    ONE,
    ZERO,
    Dual,
    Scalar,
    Value,
    exactly,
    integer,
    is_zero,
)
from symcheck.numeric.evaluate.scope import Code, Indices, Scope, member_at, reader

_STEPS_BETWEEN_CHECKS = 16


def _terms(
    scope: Scope, body: Code, variable: Variable, low: Scalar, high: Scalar
) -> Iterable[Value]:
    first, last = integer(low), integer(high)
    scope.spend(max(0, last - first))
    return (body(scope.bind(variable, at)) for at in map(exactly, range(first, last + 1)))


def finite_sum(
    scope: Scope, body: Code, variable: Variable, low: Scalar, high: Scalar, zero: Value
) -> Value:
    total = zero
    for step, term in enumerate(_terms(scope, body, variable, low, high), 1):
        total = total + term if step % _STEPS_BETWEEN_CHECKS else bounded(total + term)
    return total


def finite_product(
    scope: Scope, body: Code, variable: Variable, low: Scalar, high: Scalar
) -> Scalar:
    total = ONE
    for factor in _terms(scope, body, variable, low, high):
        total = bounded(total * factor)
    return total


def where(scope: Scope, body: Code, variable: Variable, value: Value) -> Value:
    return body(scope.bind(variable, value))


def where_sequence(scope: Scope, body: Code, variable: Variable, sequence: Variable) -> Value:
    return body(scope.bind(variable, partial(member_at, scope, sequence)))


def cases(scope: Scope, *parts: Code) -> Value:
    for condition, value in zip(parts[::2], parts[1::2], strict=True):
        if not is_zero(condition(scope)):
            return value(scope)
    raise Undefined("none of the cases applies")


def derivative(
    scope: Scope, body: Code, variable: Variable, select: Callable[..., Value], *indices: Scalar
) -> Value:
    """`select` picks the entries to vary from the variable, or from its member."""
    at = tuple(map(integer, indices))
    value = member_at(scope, variable, at) if at else reader(variable)(scope)
    tag = scope.depth + 1
    chosen = select(like(value, count()))
    varied = set(entries(chosen))
    cells = enumerate(entries(value))
    seeded = like(value, (Dual(tag, x, {k: ONE}) if k in varied else x for k, x in cells))

    def sequence(other: Indices) -> Value:
        return seeded if other == at else member_at(scope, variable, other)

    inner = scope.bind(variable, sequence if at else seeded)
    inner.rate *= 2 + len(varied) // 3
    result = body(inner)

    def slope(x: Scalar, key: Hashable) -> Scalar:
        return x.slopes.get(key, ZERO) if type(x) is Dual and x.tag == tag else ZERO

    if type(chosen) is not np.ndarray:
        return each(lambda x: slope(x, chosen), result)
    if type(result) is not np.ndarray:
        return each(partial(slope, result), chosen)
    slopes = (slope(x, key) for x in entries(result) for key in entries(chosen))
    return matrices.shaped(slopes, result.size, chosen.size)


def expectation(scope: Scope, body: Code) -> Value:
    terms = (body(inner) * inner.outcome.probability for inner in scope.outcomes())
    return sum(terms, next(terms))


def covariance(scope: Scope, left: Code, right: Code | None = None) -> Matrix:
    rows, columns = [], []
    for inner in scope.outcomes():
        first = entries(left(inner))
        second = entries(right(inner)) if right else first
        chance = inner.outcome.probability
        rows.append([x * chance for x in (*first, ONE)])
        columns.append([*second, ONE])
    scope.spend(len(rows) * len(rows[0]) * len(columns[0]) // 2)
    moments = np.array(rows, dtype=object).T @ np.array(columns, dtype=object)
    return moments[:-1, :-1] - moments[:-1, -1:] @ moments[-1:, :-1]


def chain(scope: Scope, first: Matrix, *rest: Matrix) -> Matrix:
    for factor in rest:
        matrices.allow(len(first) * factor.shape[1])
        scope.spend(2 + first.size * factor.shape[1] // 3)
        first = first @ factor
    return first


def cubic(scope: Scope, operation: Callable[[Value], Value], value: Value) -> Value:
    """An operation that costs as much as an elimination."""
    scope.spend(8 + matrix(value).size * len(matrix(value)))
    return operation(value)


def matrix_power(scope: Scope, base: Matrix, exponent: Scalar) -> Matrix:
    left = integer(exponent)
    if left < 0:
        base, left = cubic(scope, matrices.inverse, base), -left
    result = matrices.identity(len(base))
    for bit in f"{left:b}":
        result = bounded(chain(scope, result, result, *[base] * int(bit)))
    return result

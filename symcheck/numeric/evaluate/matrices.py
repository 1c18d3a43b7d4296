"""Matrices, as two-dimensional object arrays of scalars. A scalar stands for a 1x1 matrix."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from flint import acb, acb_mat, arb, fmpq, fmpq_mat

from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.numeric.evaluate import scalars
from symcheck.numeric.evaluate.failures import Imprecise, Undefined
from symcheck.numeric.evaluate.functions import absolute, maximum, sqrt, squared_modulus
from symcheck.numeric.evaluate.scalars import (
    ONE,
    ZERO,
    Dual,
    Scalar,
    Value,
    integer,
    is_zero,
    magnitude,
    may_be_zero,
    reciprocal,
    sign,
)

Matrix: TypeAlias = Any
MOST_ENTRIES = 40_000


def matrix(value: Value) -> Matrix:
    return value if type(value) is np.ndarray else shaped((value,), 1, 1)


def scalar(value: Value) -> Scalar:
    return value[0, 0] if type(value) is np.ndarray else value


def entries(value: Value) -> list[Scalar]:
    return value.ravel().tolist() if type(value) is np.ndarray else [value]


def shaped(cells: Iterable[Scalar], rows: int, cols: int) -> Matrix:
    return np.fromiter(cells, dtype=object, count=rows * cols).reshape(rows, cols)


def like(value: Value, cells: Iterable[Scalar]) -> Value:
    return shaped(cells, *value.shape) if type(value) is np.ndarray else next(iter(cells))


def each(function: Callable[[Scalar], Scalar], value: Value) -> Value:
    return like(value, map(function, entries(value)))


def bounded(value: Value) -> Value:
    return each(scalars.bounded, value) if type(value) is np.ndarray else scalars.bounded(value)


def dimensions(rows: Scalar, cols: Scalar) -> tuple[int, int]:
    height, width = integer(rows), integer(cols)
    if height < 1 or width < 1:
        raise Undefined("a matrix has no entries")
    allow(height * width)
    return height, width


def allow(count: int) -> None:
    if count > MOST_ENTRIES:
        raise OutOfBudget(f"a matrix here has more than {MOST_ENTRIES} entries")


def filled(entry: Scalar, rows: Scalar, cols: Scalar) -> Matrix:
    return np.full(dimensions(rows, cols), entry, dtype=object)


def diagonal_matrix(cells: Sequence[Scalar]) -> Matrix:
    result = filled(ZERO, fmpq(len(cells)), fmpq(len(cells)))
    for at, cell in enumerate(cells):
        result[at, at] = cell
    return result


def identity(size: int) -> Matrix:
    allow(size * size)
    return diagonal_matrix([ONE] * size)


def diagonal_of(value: Value) -> Matrix:
    return matrix(value).diagonal().reshape(-1, 1)


def transpose(value: Value) -> Value:
    return value.T if type(value) is np.ndarray else value


def trace(value: Value) -> Scalar:
    return sum(entries(diagonal_of(value)), ZERO)


def block(width: int, *cells: Value) -> Matrix:
    grid = [[*map(matrix, cells[at : at + width])] for at in range(0, len(cells), width)]
    allow(sum(cell.size for row in grid for cell in row))
    return np.concatenate([np.concatenate(row, axis=1) for row in grid])


def kronecker(left: Value, right: Value) -> Matrix:
    left, right = matrix(left), matrix(right)
    allow(left.size * right.size)
    return np.kron(left, right)


def vec(value: Value) -> Matrix:
    return matrix(value).T.reshape(-1, 1)


def position(index: Scalar, length: int) -> int:
    at = integer(index)
    if not 1 <= at <= length:
        raise Undefined("an index is out of range")
    return at - 1


def entry(value: Value, *indices: Scalar) -> Scalar:
    value = matrix(value)
    if len(indices) == 1:
        return value.flat[position(indices[0], value.size)]
    return value[position(indices[0], len(value)), position(indices[1], value.shape[1])]


def row(value: Value, index: Scalar) -> Matrix:
    value = matrix(value)
    return value[position(index, len(value))].reshape(1, -1)


def column(value: Value, index: Scalar) -> Matrix:
    return row(transpose(value), index).T


def _exact(value: Matrix) -> fmpq_mat | None:
    is_exact = all(type(cell) is fmpq for cell in entries(value))
    return fmpq_mat(value.tolist()) if is_exact else None


def _pivot(cells: Sequence[Scalar]) -> int | None:
    """Where the largest cell is that is surely not zero; None if all surely are."""
    usable = [at for at, cell in enumerate(cells) if not may_be_zero(cell)]
    if not usable and all(map(is_zero, cells)):
        return None
    return max(usable, key=lambda at: magnitude(cells[at]))


def reduced(value: Matrix) -> tuple[Matrix, list[int]]:
    """The reduced row echelon form, and its pivot columns."""
    if (exact := _exact(value)) is not None:
        result, count = exact.rref()
        rows = result.tolist()
        pivots = [next(at for at, cell in enumerate(line) if cell) for line in rows[:count]]
        return shaped(result.entries(), *value.shape), pivots
    work, pivots = value.copy(), []
    for col in range(work.shape[1]):
        top = len(pivots)
        if (found := _pivot(work[top:, col])) is None:
            continue
        work[[top, top + found]] = work[[top + found, top]]
        work[top] = work[top] * reciprocal(work[top, col])
        for other in range(len(work)):
            if other != top:
                work[other] = work[other] - work[top] * work[other, col]
        pivots.append(col)
    return work, pivots


def rank(value: Value) -> Scalar:
    return fmpq(len(reduced(matrix(value))[1]))


def inverse(value: Value) -> Value:
    if type(value) is not np.ndarray:
        return reciprocal(value)
    size = len(value)
    if (exact := _exact(value)) is not None:
        try:
            return shaped(exact.inv().entries(), size, size)
        except ZeroDivisionError:
            raise Undefined("a matrix that is inverted is singular") from None
    work, pivots = reduced(np.concatenate([value, identity(size)], axis=1))
    if pivots[-1] >= size:
        raise Undefined("a matrix that is inverted is singular")
    return work[:, size:]


def determinant(value: Value) -> Scalar:
    work = matrix(value)
    if (exact := _exact(work)) is not None:
        return exact.det()
    if len(work) == 1:
        return work[0, 0]
    if all(map(may_be_zero, work[:, 0])):
        return _determinant_without_division(work)
    at = _pivot(work[:, 0]) or 0
    others = np.delete(work, at, axis=0)
    rest = others[:, 1:] - others[:, :1] @ (work[at : at + 1, 1:] * reciprocal(work[at, 0]))
    return determinant(rest) * work[at, 0] * (-ONE if at % 2 else ONE)


def _determinant_without_division(value: Matrix) -> Scalar:
    """Faddeev-LeVerrier: a singular matrix's determinant still has a slope, or a ball."""
    unit = identity(len(value))
    work, coefficient = unit * ZERO, ONE
    for step in range(1, len(value) + 1):
        work = value @ (work + unit * coefficient)
        coefficient = trace(work) * fmpq(-1, step)
    return -coefficient if len(value) % 2 else coefficient


def _adjoint(value: Matrix) -> Matrix:
    return each(scalars.conjugate, value.T)


def pseudoinverse(value: Value) -> Matrix:
    """From a full-rank factorisation."""
    value = matrix(value)
    work, pivots = reduced(value)
    if len(pivots) < min(value.shape) and any(type(cell) is Dual for cell in entries(value)):
        raise Undefined("a pseudoinverse is differentiated where its rank may change")
    if not pivots:
        return value.T
    left, right = _adjoint(value[:, pivots]), _adjoint(work[: len(pivots)])
    return right @ inverse(left @ value @ right) @ left


def cholesky(value: Value) -> Matrix:
    """A lower triangular L with L L^T = value, for a positive semidefinite value."""
    rest = matrix(value)
    columns = []
    for at in range(len(rest)):
        pivot = rest[at, at]
        columns.append(rest[:, at : at + 1] * (ZERO if is_zero(pivot) else reciprocal(sqrt(pivot))))
        rest = rest - columns[-1] @ columns[-1].T
    return np.concatenate(columns, axis=1)


def pivot_signs(body: Matrix) -> Iterator[int]:
    """The signs met in a symmetric elimination; -1 also for a zero pivot in a non-zero row."""
    while len(body):
        if is_zero(body[0, 0]):
            yield 0 if all(map(is_zero, body[0])) else -1
            body = body[1:, 1:]
        else:
            yield sign(body[0, 0])
            body = body[1:, 1:] - body[1:, :1] @ (body[:1, 1:] * reciprocal(body[0, 0]))


def squared_norm(value: Value) -> Scalar:
    return sum(map(squared_modulus, entries(value)), ZERO)


def norm(kind: str, is_vector: bool, value: Value) -> Scalar:
    if kind in ("", "F") or (kind == "2" and 1 in matrix(value).shape):
        return sqrt(squared_norm(value))
    value = vec(value) if is_vector else value
    if kind == "2":
        return _spectral_norm(value)
    sums = each(absolute, value).sum(axis=0 if kind == "1" else 1)
    return reduce(maximum, sums)


def _spectral_norm(value: Matrix) -> Scalar:
    gram = _adjoint(value) @ value
    if any(type(cell) is Dual for cell in entries(gram)):
        raise Unsupported("the derivative of a spectral norm is not supported")
    if (exact := _exact(gram)) is not None:
        roots = scalars.roots_of(exact.charpoly())
    else:
        try:
            roots = acb_mat(each(acb, gram).tolist()).eig(multiple=True)
        except ValueError:
            raise Imprecise from None
    return sqrt(scalars.tidy(reduce(arb.max, (root.real for root in roots))))

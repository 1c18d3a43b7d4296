"""Matrices of rationals that have stated properties."""

from collections.abc import Collection
from enum import Enum, auto
from random import Random

from flint import fmpq

from symcheck.core.statements import Property
from symcheck.numeric.evaluate.failures import Undefined
from symcheck.numeric.evaluate.matrices import Matrix, diagonal_matrix, identity, inverse, shaped
from symcheck.numeric.evaluate.scalars import ONE, ZERO, Scalar
from symcheck.numeric.sample.styles import Style


class Form(Enum):
    """What an equation may say of a matrix that no `Property` says."""

    ORTHONORMAL_COLUMNS = auto()
    ORTHONORMAL_ROWS = auto()
    LOW_RANK = auto()


Structure = Property | Form
_DEFINITE = {Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE}
_ORTHONORMAL = {Property.ORTHOGONAL, Form.ORTHONORMAL_COLUMNS, Form.ORTHONORMAL_ROWS}
FULL_RANK = {
    *(Property.INVERTIBLE, Property.POSITIVE_DEFINITE),
    *(Property.FULL_COLUMN_RANK, Property.FULL_ROW_RANK),
}


class Matrices:
    def __init__(self, style: Style, random: Random) -> None:
        self._style, self._random = style, random

    def having(self, wanted: Collection[Structure], rows: int, cols: int) -> Matrix:
        """Ranks are left to chance, and to the recheck."""
        has = set(wanted)
        if Property.CLASS_INDICATOR in has:
            return self._class_indicator(rows, cols)
        if Property.DIAGONAL in has:
            return self._spectrum(has, rows)
        if has & _ORTHONORMAL or Property.IDEMPOTENT in has:
            return self._with_known_eigenvalues(has, rows, cols)
        if has & _DEFINITE:
            return self._gram(has, rows)
        if Form.LOW_RANK in has and not has & FULL_RANK:
            return self._low_rank(has, rows, cols)
        plain = self._plain(rows, cols)
        if self._style.patterns and (pattern := self._random.choice(self._style.patterns)):
            cells = (fmpq(int(pattern(r, c))) for r in range(rows) for c in range(cols))
            plain = shaped(cells, rows, cols)
        if Property.SKEW_SYMMETRIC in has:
            return (plain - plain.T) * (ZERO if Property.SYMMETRIC in has else ONE)
        if Property.SYMMETRIC in has:
            cells = (plain[min(r, c), max(r, c)] for r in range(rows) for c in range(cols))
            return shaped(cells, rows, cols)
        return plain

    def _plain(self, rows: int, cols: int) -> Matrix:
        return shaped((self._style.real(self._random) for _ in range(rows * cols)), rows, cols)

    def _rank_below(self, full: int) -> int:
        return self._random.randint(0 if self._style.special else 1, max(1, full - 1))

    def _low_rank(self, has: set[Structure], rows: int, cols: int) -> Matrix:
        rank = self._rank_below(min(rows, cols)) or 1
        left = self._plain(rows, rank)
        if Property.SKEW_SYMMETRIC in has:
            return left @ self.having(has - {Form.LOW_RANK}, rank, rank) @ left.T
        if Property.SYMMETRIC in has:
            return left @ self._spectrum(set(), rank) @ left.T
        return left @ self._plain(rank, cols)

    def _gram(self, has: set[Structure], size: int) -> Matrix:
        is_singular = not has & FULL_RANK and (Form.LOW_RANK in has or self._style.special)
        factor = self._plain(size, (self._rank_below(size) or 1) if is_singular else size)
        if is_singular:
            return factor @ factor.T
        for row in range(size):
            factor[row, row], factor[row, row + 1 :] = self._style.positive(self._random), ZERO
        order = self._random.sample(range(size), size)
        return factor[order] @ factor[order].T

    def _spectrum(self, has: set[Structure], size: int) -> Matrix:
        """A diagonal matrix."""
        if Property.IDEMPOTENT in has:
            is_full = has & (FULL_RANK | _ORTHONORMAL) or self._random.random() < 0.15
            rank = size if is_full else self._rank_below(size)
            return diagonal_matrix(self._random.sample([ONE] * rank + [ZERO] * (size - rank), size))
        cells = [self._eigenvalue(has) for _ in range(size)]
        if Form.LOW_RANK in has and not has & (FULL_RANK | _ORTHONORMAL):
            cells[self._random.randrange(size)] = ZERO
        return diagonal_matrix(cells)

    def _eigenvalue(self, has: set[Structure]) -> Scalar:
        if has & _ORTHONORMAL:
            return ONE if has & _DEFINITE else self._random.choice((ONE, -ONE))
        if Property.POSITIVE_DEFINITE in has:
            return self._style.positive(self._random)
        value = self._style.real(self._random)
        return abs(value) if has & _DEFINITE else value

    def _with_known_eigenvalues(self, has: set[Structure], rows: int, cols: int) -> Matrix:
        if has & (_DEFINITE | {Property.SYMMETRIC}):
            turn = self._orthogonal(rows)
            return turn @ self._spectrum(has, rows) @ turn.T
        if Property.IDEMPOTENT in has:
            basis = self._plain(rows, rows) + identity(rows) * fmpq(self._style.special)
            return basis @ self._spectrum(has, rows) @ inverse(basis)
        too_many = Form.ORTHONORMAL_COLUMNS if cols > rows else Form.ORTHONORMAL_ROWS
        if rows != cols and too_many in has:
            raise Undefined("a matrix has too many orthonormal rows or columns")
        return self._orthogonal(max(rows, cols))[:rows, :cols]

    def _orthogonal(self, size: int) -> Matrix:
        """Of either determinant: reflections of a permutation with signs."""
        order = self._random.sample(range(size), size)
        result = self._spectrum({Property.ORTHOGONAL}, size)[order]
        for _ in range(self._random.randrange(2) if self._style.special else min(size - 1, 3)):
            cells = (fmpq(self._random.choice((1, 2, 3, -1, -2))) for _ in range(size))
            result = reflected(result, shaped(cells, size, 1))
        return result

    def _class_indicator(self, rows: int, cols: int) -> Matrix:
        """With no empty class, if there are rows enough and the style is not special."""
        everyone = [] if self._style.special else self._random.sample(range(cols), min(rows, cols))
        others = [self._random.randrange(cols) for _ in range(rows - len(everyone))]
        return identity(cols)[self._random.sample(everyone + others, rows)]


def reflected(columns: Matrix, normal: Matrix) -> Matrix:
    return columns - (normal * (2 / (normal.T @ normal)[0, 0])) @ (normal.T @ columns)

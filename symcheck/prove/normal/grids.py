"""Whole matrices as arguments: inverses, pseudoinverses and determinants."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from symcheck.core.errors import Unsupported
from symcheck.prove.normal.entries import DELTA, arranged, delta
from symcheck.prove.normal.exponentials import multiplied, power
from symcheck.prove.normal.labelling import leading
from symcheck.prove.normal.polynomial import (
    ONE,
    ZERO,
    Algebra,
    Atom,
    Kind,
    Poly,
    extent,
    quotient,
    ratio,
    split,
    total,
)
from symcheck.prove.normal.powers import content, reciprocal
from symcheck.prove.normal.substitution import closed, opened, substitute

LARGEST_WRITTEN_OUT = 4


class Grid(NamedTuple):
    """A matrix in blocks: an index for each band of rows and of columns, and the cells."""

    rows: tuple[Atom, ...]
    cols: tuple[Atom, ...]
    cells: tuple[Poly, ...]

    def at(self, row: int, col: int) -> Poly:
        return self.cells[row * len(self.cols) + col]

    def map(self, change: Callable[[Poly], Poly]) -> "Grid":
        return self._replace(cells=tuple(map(change, self.cells)))

    @property
    def transposed(self) -> "Grid":
        cells = (self.at(r, c) for c in range(len(self.cols)) for r in range(len(self.rows)))
        return Grid(self.cols, self.rows, tuple(cells))

    @property
    def size(self) -> Poly:
        return total(map(length, self.rows))

    def placed(self) -> Iterator[tuple[Atom, Poly, Atom, Poly, Poly]]:
        """Each block's row index and position, column index and position, and cell."""
        for r, (row, top) in enumerate(zip(self.rows, _starts(self.rows), strict=False)):
            for c, (col, left) in enumerate(zip(self.cols, _starts(self.cols), strict=False)):
                yield row, top + row.poly, col, left + col.poly, self.at(r, c)


def length(index: Atom) -> Poly:
    return extent(index).high or ZERO


def _starts(indices: tuple[Atom, ...]) -> Iterator[Poly]:
    return accumulate(map(length, indices), initial=ZERO)


def grid_atom(algebra: Algebra, grid: Grid) -> Atom:
    names, cells = closed(algebra, grid.rows + grid.cols, grid.cells)
    return algebra.atom(GRID, *cells, data=len(grid.rows), bound=names)


def grid_of(argument: Poly) -> Grid:
    assert argument.atom is not None
    indices, cells = opened(argument.atom)
    return Grid(indices[: argument.atom.data], indices[argument.atom.data :], cells)


GRID = Kind(
    "grid",
    rebuild=lambda atom, cells, indices: (
        grid_atom(atom.algebra, Grid(indices[: atom.data], indices[atom.data :], cells)).poly
    ),
)


def _without_scale(grid: Grid) -> tuple[Poly, Grid]:
    """A scalar factor of every cell, and the matrix without it."""
    filled = [cell for cell in grid.cells if cell]
    if not filled:
        return ONE, grid
    everything = Poly({monomial: 1 for cell in filled for monomial in cell.terms})
    common = split(content(everything), grid.rows + grid.cols)[0]
    grid = grid.map(lambda cell: cell.times(quotient((), common)))
    first = next((cell for cell in grid.cells if cell), ONE)
    unit = first.terms[leading(first)]
    return ONE.times(common) * unit, grid.map(lambda cell: cell * ratio(1, unit))


def diagonal_of(algebra: Algebra, grid: Grid) -> Poly | None:
    """The entry on the diagonal, in the row index, if all others are zero."""
    if len(grid.cells) != 1:
        return None
    (row,), (col,), (cell,) = grid
    mark = delta(algebra, row.poly - col.poly).atom
    if mark is None or mark.kind is not DELTA or not all((mark, 1) in m for m in cell.terms):
        return None
    return substitute(cell, {col: row.poly})


def _is_written_out(grid: Grid) -> bool:
    small = len(grid.rows) <= LARGEST_WRITTEN_OUT
    return small and all(length(index) == ONE for index in grid.rows + grid.cols)


def _minor(grid: Grid, row: int, col: int) -> Poly:
    """The signed cofactor."""
    rows = [r for r in range(len(grid.rows)) if r != row]
    cols = [c for c in range(len(grid.cols)) if c != col]
    cells = tuple(grid.at(r, c) for r in rows for c in cols)
    return _expansion(Grid(grid.rows[1:], grid.cols[1:], cells)) * (-1 if (row + col) % 2 else 1)


def _expansion(grid: Grid) -> Poly:
    if not grid.cells:
        return ONE
    return total(grid.at(0, c) * _minor(grid, 0, c) for c in range(len(grid.cols)))


def determinant(algebra: Algebra, grid: Grid) -> Poly:
    if _is_written_out(grid):
        return _expansion(grid)
    if (diagonal := diagonal_of(algebra, grid)) is not None:
        return multiplied(algebra, grid.rows[0], diagonal)
    scale, grid = _without_scale(grid)
    matrix = min(grid_atom(algebra, grid), grid_atom(algebra, grid.transposed))
    return power(algebra, scale, grid.size) * algebra.atom(DETERMINANT, matrix.poly).poly


def inverse(algebra: Algebra, grid: Grid, row: Poly, col: Poly) -> Poly:
    """An entry of the inverse, given that it exists."""
    if _is_written_out(grid):
        if row.value is None or col.value is None:
            raise Unsupported("a symbolic entry of a written-out inverse is not supported")
        cofactor = _minor(grid, int(col.value) - 1, int(row.value) - 1)
        return cofactor * reciprocal(algebra, _expansion(grid))
    if (diagonal := diagonal_of(algebra, grid)) is not None:
        value = substitute(diagonal, {grid.rows[0]: row})
        return delta(algebra, row - col) * reciprocal(algebra, value)
    scale, grid = _without_scale(grid)
    entry = _oriented(algebra, (INVERSE, SYMMETRIC_INVERSE), grid, row, col)
    return entry * reciprocal(algebra, scale)


def pseudoinverse(algebra: Algebra, grid: Grid, row: Poly, col: Poly) -> Poly:
    return _oriented(algebra, (PSEUDOINVERSE, SYMMETRIC_PSEUDOINVERSE), grid, row, col)


def _oriented(algebra: Algebra, kinds: tuple[Kind, Kind], grid: Grid, row: Poly, col: Poly) -> Poly:
    """Both inverses commute with transposing, so a matrix and its transpose share one atom."""
    plain, flipped = grid_atom(algebra, grid), grid_atom(algebra, grid.transposed)
    args = (row, col, plain.poly) if plain <= flipped else (col, row, flipped.poly)
    return arranged(algebra, kinds[plain is flipped], args)


def _entry_kind(name: str, make: Callable[[Algebra, Grid, Poly, Poly], Poly], both: bool) -> Kind:
    def rebuild(atom: Atom, args: tuple[Poly, ...], bound: tuple[Atom, ...]) -> Poly:
        if args[2] == atom.args[2]:
            return arranged(atom.algebra, atom.kind, args)
        return make(atom.algebra, grid_of(args[2]), args[0], args[1])

    return Kind(name, rebuild, symmetric=both)


INVERSE = _entry_kind("inverse", inverse, False)
SYMMETRIC_INVERSE = _entry_kind("symmetric inverse", inverse, True)
PSEUDOINVERSE = _entry_kind("pseudoinverse", pseudoinverse, False)
SYMMETRIC_PSEUDOINVERSE = _entry_kind("symmetric pseudoinverse", pseudoinverse, True)
DETERMINANT = Kind("det", lambda atom, args, bound: determinant(atom.algebra, grid_of(args[0])))

"""Matrices that are written out, with or without ellipses."""

from collections.abc import Sequence
from itertools import zip_longest

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, ZERO, Expr
from symcheck.core.scope import free_variables
from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.latex.reading import Choice, Doubt, Standing
from symcheck.latex.rules.ellipses import Run, runs
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.shaping.solver import as_size
from symcheck.latex.tree import Tree

Grid = Sequence[Sequence[Tree]]
_BLANK = t.Words(t.Span(0, 0), "")


def zeros(scope: Scope) -> Expr:
    return n.Zeros(scope.size(), scope.size())


def matrix(tree: t.Matrix, scope: Scope) -> Expr:
    rows = [t.items(row[0]) if len(row) == 1 else row for row in tree.rows]
    if [*map(len, rows)] == [1, 1] and _is_binomial(tree, scope):
        return scope.read(t.Binomial(tree.span, rows[0][0], rows[1][0]))
    return table(tree, _with_blanks_read(rows), scope)


def _is_binomial(tree: t.Matrix, scope: Scope) -> bool:
    """A column of two counts, beside the `n - k` or the `n!` that goes with a binomial."""
    top, bottom = (row[0] for row in tree.rows)
    parts = [x for each in scope.claimed for x in t.walk(each)]
    raised = [source(x.sup) for x in parts if isinstance(x, t.Script) and x.sup]
    column, binomial = "a column", "a binomial coefficient"
    if f"{source(top)} - {source(bottom)}" in raised or t.Factorial(tree.span, top) in parts:
        return scope.chooses(Doubt.ROLE, tree, binomial, column)
    is_alone = all(x == tree for x in parts if isinstance(x, t.Matrix))
    is_count = source(top) in ("n", "N") or (source(top).isdigit() and is_alone)
    advice = r"write $\binom{n}{k}$ for that"
    choice = Choice(Standing.REMOTE, f"of {column}", f"of {binomial}", advice)
    return is_count and not scope.keeps_usual(choice)


def _with_blanks_read(rows: Grid) -> Grid:
    """An empty column is spacing. Empty cells are zeros, unless they may mirror those opposite."""
    columns = [x for x in zip_longest(*rows, fillvalue=_BLANK) if set(x) != {_BLANK}]
    if not columns or not any(_BLANK in row for row in rows):
        return rows
    rows = [*zip(*columns, strict=True)]
    blanks = {(i, j) for i, row in enumerate(rows) for j, x in enumerate(row) if x == _BLANK}
    is_banded = len(rows) == len(columns) and all(i != j and (j, i) in blanks for i, j in blanks)
    if not is_banded or any(isinstance(x, t.Dots) for row in rows for x in row):
        return rows
    return [[t.Number(x.span, "0") if x == _BLANK else x for x in row] for row in rows]


def table(tree: Tree, rows: Grid, scope: Scope) -> Expr:
    if any(isinstance(cell, t.Dots) for row in rows for cell in row):
        return _of_any_size(tree, rows, scope)
    if any(len(row) != len(rows[0]) for row in rows):
        raise refuse(tree, "every row of a matrix needs the same number of cells")
    cells = [scope.read(cell) for row in rows for cell in row]
    return n.Block(len(rows[0]), *(zeros(scope) if cell == ZERO else cell for cell in cells))


def _is_gap(cell: Tree) -> bool:
    return isinstance(cell, t.Dots) or cell == _BLANK


def _of_any_size(tree: Tree, rows: Grid, scope: Scope) -> Expr:
    if len(rows) > 1 and _is_diagonal(rows):
        cells = [row[at] for at, row in enumerate(rows)]
        return n.Diag(column([t.Dots(x.span) if _is_gap(x) else x for x in cells], tree, scope))
    with scope.binding(scope.spare_index()):
        lines = [None if all(map(_is_gap, row)) else _line(row, tree, scope) for row in rows]
    return _joined(runs(lines, tree, scope), tree, across=False)


def _is_diagonal(rows: Grid) -> bool:
    others = [cell for at, row in enumerate(rows) for cell in (*row[:at], *row[at + 1 :])]
    is_square = all(len(row) == len(rows) for row in rows)
    return is_square and all(_is_gap(x) or x == t.Number(x.span, "0") for x in others)


def _cells(cells: Sequence[Tree], tree: Tree, scope: Scope) -> list[Expr | Run]:
    values = [None if isinstance(x, t.Dots) else scope.read(x) for x in cells]
    if (
        None in values[1:-1]
        and len(set(values) - {None}) == 1
        and None not in (values[0], values[-1])
    ):
        with scope.binding(scope.spare_index()) as index:
            return [Run(values[0], index, ONE, scope.size(), falls=False)]
    return runs(values, tree, scope)


def _line(cells: Sequence[Tree], tree: Tree, scope: Scope) -> Expr:
    return _joined(_cells(cells, tree, scope), tree, across=True)


def column(cells: Sequence[Tree], tree: Tree, scope: Scope) -> Expr:
    return _joined(_cells(cells, tree, scope), tree, across=False)


def arguments(cells: Sequence[Tree], tree: Tree, scope: Scope) -> list[Expr]:
    r"""In `f(x_1, \dots, x_n)` the run is one argument: a column, or else a row for each."""
    parts = _cells(cells, tree, scope)
    return [n.Transpose(_spread(x, tree, True)) if isinstance(x, Run) else x for x in parts]


def _joined(parts: list[Expr | Run], tree: Tree, across: bool) -> Expr:
    cells = [_spread(part, tree, across) if isinstance(part, Run) else part for part in parts]
    return cells[0] if len(cells) == 1 else n.Block(len(cells) if across else 1, *cells)


def _spread(run: Run, tree: Tree, across: bool) -> Expr:
    """The sum of each cell times the row or the column of the identity that puts it in place."""
    offset = n.difference(ONE, run.low)
    length = as_size(n.Plus(run.high, offset))
    if length is None or run.falls or run.index in free_variables(length):
        raise refuse(tree, "the size of this matrix is not clear: name it, and give its entries")
    place = run.index if run.low == ONE else n.Plus(run.index, offset)
    unit = (n.Row if across else n.Column)(n.Identity(length), place)
    term = n.Times(run.pattern, unit) if across else n.Times(unit, run.pattern)
    return n.Sum(term, run.index, run.low, run.high)

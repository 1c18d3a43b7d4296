"""From an expression to the normal form of one of its entries. Trusted.

Each rule holds wherever the expression is defined. A node or an argument that has no rule is
refused, never approximated.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy

from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr
from symcheck.core.shapes import is_scalar
from symcheck.prove.layout import COLS, ROWS, Layout, Place, layout, places
from symcheck.prove.normal.exponentials import exp
from symcheck.prove.normal.functions import pi
from symcheck.prove.normal.grids import Grid
from symcheck.prove.normal.polynomial import (
    ONE,
    Algebra,
    Atom,
    Extent,
    Poly,
    Sort,
    constant,
    ratio,
    total,
    up_to,
)
from symcheck.prove.normal.signs import Signs
from symcheck.prove.normal.summation import summed
from symcheck.prove.scope import Scope
from symcheck.prove.variables import Variables


class Cell(NamedTuple):
    """The entries of one block, as its indices run over their ranges."""

    indices: tuple[Atom, ...]
    poly: Poly


@dataclass(slots=True)
class At:
    """One entry that is being lowered: what every rule is given besides its node."""

    lowering: "Lowering"
    scope: Scope
    row: Poly = ONE
    col: Poly = ONE

    @property
    def algebra(self) -> Algebra:
        return self.lowering.algebra

    def __call__(self, node: Expr) -> Poly:
        """The same entry of another node."""
        return self.lowering.entry(node, self)

    def entry(self, node: Expr, row: Poly, col: Poly) -> Poly:
        return At(self.lowering, self.scope, row, col)(node)

    def scalar(self, node: Expr) -> Poly:
        return self.entry(node, ONE, ONE)

    def within(self, scope: Scope) -> "At":
        return At(self.lowering, scope, self.row, self.col)

    def places(self, bands: Layout) -> list[Place]:
        return places(bands, self.scalar, self.algebra.index)

    def sum(self, bands: Layout, term: Callable[[Poly], Poly]) -> Poly:
        """The sum over one axis of a term, whose only other indices are those of this entry."""
        taken = self.row.free | self.col.free | self.scope.symbols
        found = places(bands, self.scalar, self.algebra.spare_indices(taken))
        return total(summed(self.algebra, indices, term(position)) for indices, position in found)

    def cells(self, node: Expr) -> Iterator[Cell]:
        for down, row in self.places(layout(node, ROWS)):
            for across, col in self.places(layout(node, COLS)):
                yield Cell(down + across, self.entry(node, row, col))

    def grid(self, node: Expr) -> Grid:
        scope = self.scope.outermost_for(node)
        if node not in scope.memo:
            rows, cols = (self._bands(node, axis) for axis in (ROWS, COLS))
            cells = tuple(self.entry(node, row, col) for _, row in rows for _, col in cols)
            scope.memo[node] = Grid(tuple(i for i, _ in rows), tuple(j for j, _ in cols), cells)
        found: Grid = scope.memo[node]
        return found

    def _bands(self, node: Expr, axis: int) -> list[tuple[Atom, Poly]]:
        found = self.places(layout(node, axis))
        if any(len(indices) > 1 for indices, _ in found):
            raise Unsupported("a Kronecker product cannot be taken whole")
        return [(own[0] if own else self.algebra.index(up_to(ONE)), at) for own, at in found]

    def argument(self, node: Expr, whole: Callable[[Algebra, Grid], Atom]) -> Poly:
        return self.scalar(node) if is_scalar(node) else whole(self.algebra, self.grid(node)).poly

    def scalars(self, nodes: Sequence[Expr]) -> tuple[Poly, ...]:
        return tuple(map(self.scalar, nodes))


Rule = Callable[[Any, At], Poly]


class Lowering:
    def __init__(self, rules: dict[type, Rule], budget: int) -> None:
        self.algebra = Algebra(budget)
        self.signs = Signs(self.algebra)
        self.variables = Variables(self.algebra)
        # For each name that stands in under a derivative, how to put its variable back.
        self.restorers: dict[Atom, Callable[[Poly], Poly]] = {}
        self._rules = rules

    def start(self) -> At:
        """A place outside every binder, at an outcome of its own."""
        return At(self, Scope(self.algebra.index(Extent(Sort.OUTCOME))))

    def entry(self, node: Expr, at: At) -> Poly:
        rule = self._rules.get(type(node))
        if rule is None:
            return self._number(node)
        scope = at.scope.outermost_for(node)
        key = (node, at.row, at.col)
        if key not in scope.memo:
            self.algebra.spend(1)
            scope.memo[key] = rule(node, at if scope is at.scope else at.within(scope))
        found: Poly = scope.memo[key]
        return found

    def _number(self, node: Expr) -> Poly:
        if node.is_Rational:
            return constant(ratio(node.p, node.q))
        if node is sympy.pi or node is sympy.E:
            return pi(self.algebra) if node is sympy.pi else exp(self.algebra, ONE)
        raise Unsupported(f"{type(node).__name__} has no normal form")

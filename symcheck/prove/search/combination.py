"""A form as a combination of rows, by elimination over the rationals."""

import heapq
from dataclasses import replace
from functools import cache
from itertools import count

from symcheck.prove.certificate import BadCertificate, Row
from symcheck.prove.normal.polynomial import Algebra, Monomial, Number, Poly, ratio
from symcheck.prove.search.rows import Pattern, Target, weight
from symcheck.prove.steps import row_value

Vector = dict[Monomial, Number]
Recipe = dict[int, Number]  # how much of each row


def _add(into: dict, other: dict, scale: Number) -> None:  # type: ignore[type-arg]
    for key, value in other.items():
        if updated := into.pop(key, 0) + value * scale:
            into[key] = updated


class Combination:
    """Rows that shrink what is left of the form come first; then those that stray least."""

    def __init__(self, algebra: Algebra, patterns: list[Pattern], poly: Poly) -> None:
        self.left: Vector = dict(poly.terms)
        self._algebra = algebra
        self._patterns = patterns
        self._recipe: Recipe = {}
        self._rows: list[Row] = []
        self._pivots: dict[Monomial, tuple[Vector, Recipe]] = {}
        self._rank = cache(lambda monomial: (weight(monomial), monomial))
        self._target = cache(lambda monomial: Target(algebra, monomial))
        self._cost: dict[Monomial, float] = dict.fromkeys(poly.terms, 0)
        self._unopened = [(0.0, self._rank(monomial)) for monomial in poly.terms]
        heapq.heapify(self._unopened)
        self._tasks: list[tuple[float, int, Monomial, int]] = []
        self._serial = count()
        self._done: set[tuple[Monomial, int]] = set()
        self._shrunk: set[Monomial] = set()
        self._tried = 0

    def rows(self) -> tuple[Row, ...]:
        """Those whose sum is the form less what is left."""
        found = ((self._rows[at], -scale) for at, scale in self._recipe.items())
        return tuple(replace(row, multiplier=row.multiplier * scale) for row, scale in found)

    def solve(self, most_rows: int, wander: bool = True) -> bool:
        while self.left and self._tried < most_rows:
            if not self._shrink() and not (wander and self._wander()):
                break
        return not self.left

    def _shrink(self) -> bool:
        pending = [monomial for monomial in self.left if monomial not in self._shrunk]
        if not pending:
            return False
        monomial = max(pending, key=self._rank)
        self._shrunk.add(monomial)
        for at, pattern in enumerate(self._patterns):
            if pattern.growth <= 0 and monomial in self.left:
                self._apply(monomial, at)
        return True

    def _wander(self) -> bool:
        if self._unopened and (not self._tasks or self._unopened[0][0] <= self._tasks[0][0]):
            cost, (_, monomial) = heapq.heappop(self._unopened)
            for at, pattern in enumerate(self._patterns):
                if pattern.signatures <= self._target(monomial).signatures:
                    task = (cost + pattern.growth, next(self._serial), monomial, at)
                    heapq.heappush(self._tasks, task)
            return True
        if not self._tasks:
            return False
        self._apply(*heapq.heappop(self._tasks)[2:])
        return True

    def _apply(self, monomial: Monomial, at: int) -> None:
        pattern, target = self._patterns[at], self._target(monomial)
        if (monomial, at) in self._done or not pattern.signatures <= target.signatures:
            return
        self._done.add((monomial, at))
        for row in target.rows(pattern):
            self._tried += 1
            try:
                poly = row_value(self._algebra, row)
            except BadCertificate:
                continue
            self._insert(row, dict(poly.terms))
            for new in poly.terms:
                if new not in self._cost:
                    self._cost[new] = self._cost[monomial] + pattern.growth + 1
                    heapq.heappush(self._unopened, (self._cost[new], self._rank(new)))
            if not self.left:
                return

    def _insert(self, row: Row, vector: Vector) -> None:
        recipe: Recipe = {len(self._rows): 1}
        self._reduce(vector, recipe)
        if not vector:
            return
        self._rows.append(row)
        pivot = max(vector, key=self._rank)
        self._pivots[pivot] = vector, recipe
        if pivot in self.left:
            self._reduce(self.left, self._recipe)

    def _reduce(self, vector: Vector, recipe: Recipe) -> None:
        while known := [monomial for monomial in vector if monomial in self._pivots]:
            pivot = max(known, key=self._rank)
            other, its_recipe = self._pivots[pivot]
            self._algebra.spend(1 + (len(other) + len(its_recipe)) // 4)
            scale = -ratio(vector[pivot], other[pivot])
            _add(vector, other, scale)
            _add(recipe, its_recipe, scale)

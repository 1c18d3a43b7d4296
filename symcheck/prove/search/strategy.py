"""Which moves and steps to try, and in what order."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.prove.certificate import (
    BadCertificate,
    Certificate,
    Clear,
    Goal,
    Move,
    Script,
    Step,
    Subtract,
)
from symcheck.prove.checker import Checker
from symcheck.prove.normal.polynomial import NIL, Poly
from symcheck.prove.search.bounds import Bounds
from symcheck.prove.search.combination import Combination
from symcheck.prove.search.moves import move_lists
from symcheck.prove.search.replacements import Replacements
from symcheck.prove.search.rewrites import rewrites, scalings
from symcheck.prove.search.rows import Pattern, patterns
from symcheck.prove.steps import after

MOST_MOVES, MOST_REWRITES = 10, 3
FEW_BOUNDS, MANY_BOUNDS = 40, 120
FEWEST_ROWS_TO_REWRITE = 20  # a quick search is mostly of false claims, which rewriting only slows
Path = tuple[Script, Goal]


class Search:
    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self._algebra = checker.algebra
        self._replacements = Replacements(checker)
        self._combinations: dict[Poly, Combination] = {}
        self._after: dict[tuple[Step, Goal], Goal | None] = {}

    def find(self, most_rows: int, with_moves: bool) -> Certificate | None:
        """What was found with fewer rows is kept, so calling again with more repeats little."""
        for moves in islice(move_lists(self.checker), MOST_MOVES if with_moves else 1):
            try:
                scripts = self._scripts(moves, most_rows)
            except OutOfBudget:
                raise
            except (BadCertificate, Unsupported):
                continue
            if scripts is not None:
                return Certificate(moves, scripts)
        return None

    def _scripts(self, moves: tuple[Move, ...], most_rows: int) -> tuple[Script, ...] | None:
        scripts = []
        for goal in self.checker.goals(moves):
            script = self._script(goal, most_rows)
            if script is None:
                return None
            scripts.append(script)
        return tuple(scripts)

    def _script(self, goal: Goal, most_rows: int) -> Script | None:
        for before, current in self._paths(goal, most_rows):
            forms = dict.fromkeys([(before, current), self._cleared((before, current))])
            for script, form in forms:
                if self.checker.is_evident(form):
                    return script
            for script, form in list(forms)[0 if goal.is_order else -1 :] if most_rows else ():
                if (step := self._subtraction(form, most_rows)) is not None:
                    return (*script, step)
        return None

    def _paths(self, goal: Goal, most_rows: int) -> Iterator[Path]:
        yield (), goal
        if most_rows:
            yield from self._replacements.of(goal)
        if most_rows >= FEWEST_ROWS_TO_REWRITE:
            yield from self._rewritten(((), goal), MOST_REWRITES)
            for step in scalings(self.checker.theory) if goal.signs == NIL else ():
                if self._patterns and (following := self._take(step, goal)) is not None:
                    yield (step,), following

    def _rewritten(self, path: Path, depth: int) -> Iterator[Path]:
        script, goal = path
        for step in rewrites(goal) if depth else ():
            if (following := self._take(step, goal)) is not None and following != goal:
                yield (*script, step), following
                yield from self._rewritten(((*script, step), following), depth - 1)

    def _take(self, step: Step, goal: Goal) -> Goal | None:
        if (step, goal) not in self._after:
            self._after[step, goal] = None
            with self._algebra.optional(), suppress(BadCertificate):
                self._after[step, goal] = after(self._algebra, step, goal)
        return self._after[step, goal]

    def _cleared(self, path: Path) -> Path:
        script, goal = path
        following = self._take(Clear(), goal)
        return path if following in (None, goal) else ((*script, Clear()), following or goal)

    def _subtraction(self, goal: Goal, most_rows: int) -> Subtract | None:
        if self._patterns:
            if goal.poly not in self._combinations:
                self._combinations[goal.poly] = Combination(
                    self._algebra, self._patterns, goal.poly
                )
            combination = self._combinations[goal.poly]
            combination.solve(most_rows, wander=goal.signs == NIL)
            if self.checker.is_evident(Goal(Poly(dict(combination.left)), goal.signs)):
                return Subtract(combination.rows())
        if goal.is_order and most_rows >= FEWEST_ROWS_TO_REWRITE:
            step = self._bounds.step(goal, FEW_BOUNDS if most_rows < MANY_BOUNDS else MANY_BOUNDS)
            following = None if step is None else self._take(step, goal)
            if following is not None and self.checker.is_evident(following):
                return step
        return None

    @cached_property
    def _patterns(self) -> list[Pattern]:
        return [found for own in self.checker.equations for found in patterns(self._algebra, own)]

    @cached_property
    def _bounds(self) -> Bounds:
        return Bounds(self.checker, self._patterns)

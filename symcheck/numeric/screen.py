"""A quick test of many candidate goals under one problem's facts."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from flint import ctx

from symcheck.core import nodes as n
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import Expr, Relation
from symcheck.core.scope import in_order, rebuild
from symcheck.core.shapes import SCALAR, shape
from symcheck.core.statements import Claim, Problem, Statement
from symcheck.numeric import plans
from symcheck.numeric.arrange import arranged
from symcheck.numeric.evaluate.code import walked
from symcheck.numeric.evaluate.convergence import PRECISION
from symcheck.numeric.evaluate.failures import Budget, NoValue
from symcheck.numeric.sample.model import Model
from symcheck.numeric.sample.world import World
from symcheck.numeric.search import Search, compared
from symcheck.numeric.weakness import is_degenerate

POINTS, MOST_PLANS = 3, 20
WORK_OF_A_POINT = 200_000
WORK_OF_A_CANDIDATE = 5000  # and a few times what the problem's own goal took


class Screen:
    """Passing is a hint that a goal is worth judging, and no more."""

    def __init__(self, problem: Problem, work: int = WORK_OF_A_POINT) -> None:
        """`work` bounds the drawing of points."""
        self._budget = Budget()
        self._worlds: list[World] = []
        self._more: Iterator[World] = iter(())
        self._allowance = WORK_OF_A_CANDIDATE
        self._declared = {(name.name, name.role): name for name in in_order(problem.parts)}
        self._converted: dict[Expr, Expr] = {}
        with suppress(Unsupported), ctx.workprec(PRECISION):
            parts = arranged(problem)
            self._unfold = parts.unfold
            facts = [*parts.facts, *(fact for group in parts.apart for fact in group)]
            search = Search(Model(parts.goal, facts, parts.defined.values()), walked)
            self._budget = search.budget
            self._more = islice(self._sampled(search, min(work, WORK_OF_A_POINT)), POINTS)
            self._worlds += islice(self._more, 1)

    @property
    def spent(self) -> int:
        return self._budget.spent

    def _sampled(self, search: Search, most: int) -> Iterator[World]:
        spent = 0
        for plan in islice(plans.ordinary(search.model, search.random), MOST_PLANS):
            before = search.budget.spent
            finding = search.attempt(plan, most)
            work = search.budget.spent - before
            if finding is not None and not is_degenerate(finding):
                self._allowance = max(self._allowance, WORK_OF_A_CANDIDATE + 4 * work)
                yield finding.world
            if (spent := spent + work) > most:
                return

    def _points(self) -> Iterator[World]:
        """Most goals fail at the first, so the others are drawn only when they are needed."""
        yield from self._worlds[:]
        for world in self._more:
            self._worlds.append(world)
            yield world

    def passes(self, goal: Statement) -> bool:
        """Whether the goal is well formed, holds at one of the points and fails at none."""
        held = False
        with suppress(IllFormed, Unsupported), ctx.workprec(PRECISION):
            goal = self._fitted(goal.map(self._as_declared)) if self._worlds else goal
            for world in self._points():
                world.budget.allow(self._allowance)
                with suppress(NoValue):
                    if not compared(goal, world, walked).holds:
                        return False
                    held = True
        return held

    def _as_declared(self, node: Expr) -> Expr:
        """With each variable as `prepare` left it, which may have retyped or resized it."""
        if node not in self._converted:
            known = isinstance(node, n.Variable) and self._declared.get((node.name, node.role))
            self._converted[node] = known or rebuild(node, self._as_declared)
        return self._converted[node]

    def _fitted(self, goal: Statement) -> Statement:
        goal = goal.map(self._unfold)
        if not isinstance(goal, Claim):
            return goal
        left, right = map(shape, goal.parts)
        if left == right == SCALAR:
            return goal
        if goal.relation not in (Relation.EQ, Relation.NE):
            raise Unsupported("an order between matrices is not supported")
        if left != right and n.ZERO not in goal.parts:
            raise IllFormed("shape-mismatch", "the two sides differ in shape")
        fitted = n.Zeros(*(right if goal.left == n.ZERO else left))
        return goal.map(lambda side: fitted if side == n.ZERO else side)

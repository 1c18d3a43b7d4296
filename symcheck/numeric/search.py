"""Draws points for one goal, and compares its sides at them, within a budget."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from flint import ctx

from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.core.printing import describe
from symcheck.core.scope import free_indices, is_random
from symcheck.core.statements import Statement
from symcheck.numeric.evaluate.code import evaluate
from symcheck.numeric.evaluate.failures import Budget, Imprecise, NotConvergent, NoValue
from symcheck.numeric.evaluate.scalars import whole
from symcheck.numeric.evaluate.scope import Scope
from symcheck.numeric.sample.instances import is_met, is_open_ended, tolerance
from symcheck.numeric.sample.model import Model
from symcheck.numeric.sample.plan import SamplePlan
from symcheck.numeric.sample.solve import Unmet, settled
from symcheck.numeric.sample.truth import Evaluator, holds
from symcheck.numeric.sample.world import World

HIGH_PRECISION, CAREFUL_PRECISION = 4096, 512
WORK_OF_A_PLAN = 60
WORK_OF_A_SECOND_OPINION = 300_000
FURTHEST_HORIZON = 400


@dataclass(frozen=True)
class Finding:
    """`scope` holds the outcome at which the goal was last evaluated."""

    world: World
    holds: bool
    scope: Scope
    precision: int


class Search:
    def __init__(self, model: Model, value: Evaluator = evaluate) -> None:
        self._value = value
        self.model, self.random, self.budget = model, Random(0), Budget()
        self.failures: Counter[str] = Counter()
        self.exhausted: OutOfBudget | None = None
        self.is_undecided = False  # at an ordinary point, the sides were too close to order
        self.divergent: World | None = None  # where one side has a value, and the other diverges
        self.unconfirmed = 0  # points at which a derived fact failed
        self.cheapest = 0  # the least work that a point has taken
        self._has_horizon = any(map(is_open_ended, model.solved))
        ranged = {span.variable for x in model.solved if is_open_ended(x) for span in x.over}
        self._indices = [x for x in free_indices(model.goal.parts) if x in ranged]

    def attempt(self, plan: SamplePlan, allowance: int) -> Finding | None:
        return self.examine(World(self.model, plan, self.random, self.budget), allowance)

    def examine(self, world: World, allowance: int) -> Finding | None:
        """Settles a world and compares the sides there. None if it says nothing."""
        self.budget.allow(allowance + WORK_OF_A_PLAN)
        self.budget.spend(WORK_OF_A_PLAN)
        start = self.budget.spent
        try:
            finding = self._examine(world)
            work = self.budget.spent - start
            self.cheapest = min(self.cheapest or work, work)
            return finding
        except Unmet as failure:
            self.failures[f"found no values for which {describe(failure.fact)}"] += 1
        except NoValue as failure:
            self.failures[f"at the points tried, {failure}"] += 1
        except OutOfBudget as error:
            self.exhausted = error
        return None

    def _examine(self, world: World) -> Finding:
        while True:
            extra = self.model.boundary if world.plan.on_boundary else None
            at = world.plan.on_break
            world = settled(world, extra if at is None else self.model.breaks[at])
            finding = self._compared(world)
            # The facts must be met at the goal's own k, though its `t - k` may be small.
            own = (abs(whole(evaluate(index, world.scope)) or 0) for index in self._indices)
            world.reach = max([world.reach, *own])
            if not self._has_horizon or world.reach <= world.horizon:
                return finding
            if world.reach > FURTHEST_HORIZON:
                raise OutOfBudget("a fact about a whole sequence cannot be met this far out")
            world.horizon = world.reach
            world.forget()

    def _compared(self, world: World) -> Finding:
        if self.model.is_inexact:
            try:
                return compared(self.model.goal, world, self._value)
            except NotConvergent:
                if self.divergent is None and self._has_one_side(world) and self.confirms(world):
                    self.divergent = world
                raise
        if not self.model.is_closed:
            with suppress(Imprecise):
                return compared(self.model.goal, world, self._value)
        world.scope = Scope(world, rate=4)
        try:
            with ctx.workprec(HIGH_PRECISION):
                return compared(self.model.goal, world, self._value)
        except Imprecise:
            self.is_undecided |= not world.plan.style.extreme
            raise

    def _has_one_side(self, world: World) -> bool:
        for side in self.model.goal.parts:
            with suppress(NoValue, Unsupported):
                evaluate(side, next(_scopes(self.model.goal, world)))
                return True
        return False

    def second_opinion(self, finding: Finding) -> Finding | None:
        """An estimate made again, with more care. None if it could not be."""
        world = finding.world.copy()
        world.forget()
        self.budget.allow(WORK_OF_A_SECOND_OPINION)
        with suppress(NoValue, OutOfBudget), ctx.workprec(CAREFUL_PRECISION):
            return compared(self.model.goal, world, self._value)
        return None

    def confirms(self, world: World) -> bool:
        """Whether the derived facts, which were not solved for, are defined and true too."""
        for requirement in self.model.derived:
            try:
                if not is_met(requirement, world):
                    raise Unmet(requirement.fact)
            except (Imprecise, Unsupported):
                continue  # they were proved, and need not be within the evaluator's reach
            except NoValue:
                self.failures[f"found no values for which {describe(requirement.fact)}"] += 1
                self.unconfirmed += 1
                return False
        return True


def compared(goal: Statement, world: World, value: Evaluator = evaluate) -> Finding:
    """A goal with random variables is asserted for every outcome, and must be defined at all."""
    failed = None
    for scope in _scopes(goal, world):
        if not holds(goal, scope, tolerance(world), value):
            failed = scope
            break
    return Finding(world, failed is None, scope, ctx.prec)


def _scopes(goal: Statement, world: World) -> Iterator[Scope]:
    is_joint = getattr(goal, "property", None) == "independent"
    if any(map(is_random, goal.parts)) and not is_joint:
        return world.scope.outcomes()
    return iter([world.scope])

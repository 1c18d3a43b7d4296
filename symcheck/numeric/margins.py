"""How nearly an inequality fails: a descent towards failure, and the trend as a size grows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from statistics import mean

from flint import fmpq

from symcheck.core.errors import OutOfBudget
from symcheck.core.nodes import Variable
from symcheck.core.statements import Claim
from symcheck.numeric.evaluate.convergence import size_of
from symcheck.numeric.evaluate.failures import NoValue
from symcheck.numeric.evaluate.matrices import entries
from symcheck.numeric.evaluate.scalars import ball, real
from symcheck.numeric.sample import styles
from symcheck.numeric.sample.solve import fits
from symcheck.numeric.sample.styles import Style
from symcheck.numeric.sample.truth import sides
from symcheck.numeric.sample.world import Cell, Part, Slot, World
from symcheck.numeric.search import Finding, Search

STARTS, MOVES, WORK_OF_A_DESCENT = 4, 60, 12_000
GROWING_LENGTHS, GROWING_COUNTS = (3, 7, 16), (4, 24, 144)
SAMPLES_OF_A_SIZE, WORK_OF_A_SIZE = 24, 8000
GROSS = 1e-3
SHRINKAGE = 0.9
WORK_OF_A_LARGE_POINT = 25_000


def margin(finding: Finding, is_relative: bool = True) -> float | None:
    """How far apart the sides are: if relative and of one sign, the logarithm of their ratio."""
    goal = finding.world.model.goal
    assert isinstance(goal, Claim)
    finding.world.budget.allow(WORK_OF_A_LARGE_POINT)
    try:
        left, right = sides(goal, finding.scope)
        if type(left) is float or type(right) is float:
            return None
        left, right = ball(real(left)), ball(real(right))
    except (NoValue, OutOfBudget):
        return None
    return float(abs((left / right).log() if is_relative and left * right > 0 else left - right))


def is_gross(finding: Finding) -> bool:
    goal = finding.world.model.goal
    if not isinstance(goal, Claim):
        return False
    finding.world.budget.allow(WORK_OF_A_LARGE_POINT)
    try:
        left, right = sides(goal, finding.scope)
    except (NoValue, OutOfBudget):
        return False
    if type(left) is float or type(right) is float:
        return False
    least = max(ball(gap).abs_lower() for gap in entries(left - right))
    return bool(least > GROSS * max(size_of(left), size_of(right)))


def closest_call(search: Search, agreed: Sequence[Finding], allowance: int) -> Iterator[Finding]:
    """Failures found at large sizes, or by narrowing the margin one cell at a time."""
    for name, style in product(search.model.sizes, _growth_styles(search)):
        grown = (found for group in _growing(search, agreed[0], name, style) for found in group)
        yield from (finding for finding in grown if not finding.holds)
    ordinary = [found for found in agreed if not found.world.plan.style.extreme]
    scored = [(score, at) for at, found in enumerate(ordinary) if (score := margin(found))]
    for _, at in sorted(scored)[:STARTS]:
        yield from _descent(search, ordinary[at], allowance)


def _descent(search: Search, best: Finding, allowance: int) -> Iterator[Finding]:
    start, random = search.budget.spent, search.random
    cells, lowest, stride = movable_cells(best.world), margin(best, False), fmpq(1)
    for _ in range(MOVES if cells and lowest else 0):
        cell, world = random.choice(cells), best.world.copy()
        if search.budget.spent - start > WORK_OF_A_DESCENT or cell.slot not in world.slots:
            return
        step = stride * random.choice((1, -1, fmpq(1, 4), fmpq(-1, 4), 3, -3))
        is_whole = world.model.is_integer(cell.slot.variable)
        number = world.number(cell) + (step.ceil() if is_whole else step)
        world.change(world.with_numbers({cell: number}))
        finding = search.examine(world, allowance) if fits(cell.slot, world) else None
        if finding is not None and not finding.holds:
            yield finding
            return
        score = None if finding is None else margin(finding, False)
        if finding is not None and score and lowest and score < lowest:
            best, lowest, stride = finding, score, stride * 2
        elif random.random() < 1 / (1 + len(cells)):
            stride /= 2


def movable_cells(world: World) -> list[Cell]:
    sizes = world.model.sizes
    slots = (slot for slot in world.slots if slot.variable not in sizes)
    return [
        Cell(slot, at)
        for slot in slots
        if slot.part is not Part.WHITE
        for at in range(len(entries(world.slots[slot])))
    ]


def _growth_styles(search: Search) -> list[Style]:
    return [styles.MILD_POSITIVE, *[styles.IDENTITY] * bool(search.model.lengths)]


def _growing(
    search: Search, like: Finding, name: Variable, style: Style
) -> Iterator[list[Finding]]:
    """Points at three values of one size, with the other scalars as they were."""
    model, first = search.model, like.world
    is_long = name in model.lengths or bool(model.chance.split)
    scalars = {
        slot: value
        for slot, value in first.slots.items()
        if slot == Slot(slot.variable) and slot.variable != name and len(entries(value)) == 1
        if slot.variable.rows == slot.variable.cols == 1
    }
    varies = len(scalars) + 1 < len(first.slots) and not style.patterns
    for size in GROWING_LENGTHS if is_long else GROWING_COUNTS:
        plan = replace(first.plan, style=style, sizes={**first.plan.sizes, name: size})
        group, start = [], search.budget.spent
        for _ in range(SAMPLES_OF_A_SIZE if varies else 1):
            world = World(model, plan, search.random, search.budget)
            world.slots.update(scalars)
            if (finding := search.examine(world, WORK_OF_A_LARGE_POINT)) is None:
                break
            group.append(finding)
            if search.budget.spent - start > WORK_OF_A_SIZE:
                break
        yield group


def shrinks(search: Search, like: Finding, name: Variable) -> bool:
    """Whether the margin falls as a size grows, or could not be followed."""
    for style in _growth_styles(search):
        groups = (filter(None, map(margin, found)) for found in _growing(search, like, name, style))
        trend = [mean(group) for group in map(list, groups) if group]
        if len(trend) < 2:
            if not style.patterns:
                return True
        elif trend == sorted(trend, reverse=True) and trend[-1] < SHRINKAGE * trend[0]:
            return True
    return False

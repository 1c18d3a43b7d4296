"""Roots of nonlinear equations: as rationals where they are, and else as very narrow balls.

Gauss-Newton finds a root roughly. Cells that need not move are then rounded to simple rationals
and the others refined. A ball is given only if the refinement contracts to its full precision.
"""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, fmpq

from symcheck.core.nodes import Variable
from symcheck.numeric.evaluate.failures import NoValue, Unsettled
from symcheck.numeric.evaluate.scalars import Scalar, ball
from symcheck.numeric.sample.systems import Equation, linearised, residuals
from symcheck.numeric.sample.world import Cell, World

MOST_STEPS, MOST_REFINEMENTS = 24, 12
LENGTHS = (1, 1 / 2, 1 / 4, 1 / 16, 1 / 64)
CLOSE = 1e-11  # a step this small, beside the cells, ends the rough search
INDEPENDENT = 1e-7  # a column this small, beside the largest, adds nothing to the rank
REFINED, RADIUS = 2.0**-200, 2.0**-180
GRAINS = (4, 64)
SIMPLE_DENOMINATOR, LONGEST_DENOMINATOR = 60, 10**20
WORK_OF_A_STEP = 300


def roots(
    system: Sequence[Equation], world: World, unknowns: Collection[Variable]
) -> Iterator[World]:
    """Candidates, for the caller to check."""
    rough = world.copy()
    cells, slopes = _descend(system, rough, unknowns)
    yield _moved(rough, {cell: _simplest(rough.number(cell), SIMPLE_DENOMINATOR) for cell in cells})
    pivots = [cells[at] for at in _pivot_columns(slopes)]
    for grain in GRAINS:
        free = (cell for cell in cells if cell not in pivots)
        near = _moved(rough, {cell: _rounded(rough.number(cell), grain) for cell in free})
        try:
            _refine(system, near, unknowns, pivots)
        except NoValue:
            continue
        found = {cell: near.number(cell) for cell in pivots}
        yield _moved(near, {cell: _recognised(x) for cell, x in found.items()})


def _moved(world: World, numbers: dict[Cell, Scalar]) -> World:
    twin = world.copy()
    twin.change(twin.with_numbers(numbers))
    return twin


def _floats(numbers: Sequence[Scalar]) -> Any:
    found = np.array([float(ball(x)) for x in numbers])
    if not (np.abs(found) < 1e100).all():
        raise Unsettled("an equation could not be solved")
    return found


def _exact(number: Scalar) -> Scalar:
    return number if type(number) is fmpq else arb(number).mid().fmpq()


def _descend(
    system: Sequence[Equation],
    world: World,
    unknowns: Collection[Variable],
    only: Collection[Cell] | None = None,
) -> tuple[list[Cell], Any]:
    """Moves the world close to a root. Returns the cells that moved, and their Jacobian."""
    for _ in range(MOST_STEPS):
        rows = linearised(system, world, unknowns)
        cells = list(only or dict.fromkeys(cell for _, slopes in rows for cell in slopes))
        if not cells:
            break
        world.budget.spend(WORK_OF_A_STEP + (len(rows) + 10) * len(cells))
        errors, start = _floats([x for x, _ in rows]), _floats([*map(world.number, cells)])
        jacobian = _floats([row.get(x, 0) for _, row in rows for x in cells]).reshape(len(rows), -1)
        step = -np.linalg.lstsq(jacobian, errors, rcond=None)[0]
        if np.abs(step).max() <= CLOSE * (1e-3 + np.abs(start).max()):
            return cells, jacobian
        if not _step_down(system, world, cells, start, step, float(errors @ errors)):
            break
    if cells and float(errors @ errors) < CLOSE**2:
        return cells, jacobian  # perhaps a multiple root, which rounding may hit exactly
    raise Unsettled("an equation could not be solved")


def _step_down(
    system: Sequence[Equation], world: World, cells: list[Cell], start: Any, step: Any, error: float
) -> bool:
    """Takes the first length that lowers the error; a double one suits a double root."""

    def error_after(length: float) -> float:
        world.budget.spend(WORK_OF_A_STEP // 3)
        end = map(arb, (start + step * length).tolist())
        world.change(world.with_numbers(dict(zip(cells, end, strict=True))))
        try:
            errors = _floats(residuals(system, world))
        except NoValue:
            return np.inf
        return float(errors @ errors)

    for length in LENGTHS:
        lower = error_after(length)
        if length == 1 and error / 20 < lower < error / 12 and error_after(2) >= lower:
            error_after(1)
        if lower < error:
            return True
    error_after(0)
    return False


def _pivot_columns(jacobian: Any) -> list[int]:
    rest, chosen = jacobian.copy(), []
    floor = np.linalg.norm(rest, axis=0).max() * INDEPENDENT
    while (lengths := np.linalg.norm(rest, axis=0)).max() > floor:
        chosen.append(at := int(lengths.argmax()))
        unit = rest[:, at] / lengths[at]
        rest -= np.outer(unit, unit @ rest)
    return chosen


def _refine(
    system: Sequence[Equation], world: World, unknowns: Collection[Variable], pivots: list[Cell]
) -> None:
    if not pivots:
        raise Unsettled("an equation could not be solved")
    _, jacobian = _descend(system, world, unknowns, pivots)
    inverse, last = np.linalg.pinv(jacobian), np.inf
    for _ in range(MOST_REFINEMENTS):
        step = -inverse @ _floats(residuals(system, world))
        size = np.abs(step).max()
        if size <= REFINED:
            return
        if size > last / 1000:
            break
        pairs, last = zip(pivots, step.tolist(), strict=True), size
        moved = {cell: (arb(world.number(cell)) + x).mid() for cell, x in pairs}
        world.change(world.with_numbers(moved))
    raise Unsettled("an equation could not be solved accurately")


def _simplest(number: Scalar, largest_denominator: int) -> Scalar:
    exact = _exact(number)
    found = Fraction(int(exact.p), int(exact.q)).limit_denominator(largest_denominator)
    return fmpq(found.numerator, found.denominator)


def _rounded(number: Scalar, grain: int) -> Scalar:
    """To a nearby simple rational of the same sign."""
    exact = _exact(number)
    while exact and abs(exact) * grain < 2:
        grain *= 2
    return fmpq((exact * grain).round(), grain)


def _recognised(number: Scalar) -> Scalar:
    simple = _simplest(number, LONGEST_DENOMINATOR)
    is_rational = abs(arb(simple - _exact(number))) < RADIUS
    return simple if is_rational else arb(_exact(number)) + arb(0, RADIUS)

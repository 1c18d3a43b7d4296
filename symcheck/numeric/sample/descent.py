"""Gauss-Newton steps towards a root of some equations. It is found roughly, in floats."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Protocol

import numpy as np
from flint import arb

from symcheck.core.nodes import Variable
from symcheck.numeric.evaluate.failures import NoValue, Unsettled
from symcheck.numeric.sample.floats import Array, NoRule, Recording, to_float
from symcheck.numeric.sample.systems import Equation, linearised, residuals
from symcheck.numeric.sample.world import Cell, World

MOST_STEPS, MOST_STALLS = 30, 3
STALL = 0.9  # a step that leaves this much of the squared error has stalled
LENGTHS = (1, 2, 4), (1 / 2, 1 / 4), (1 / 16, 1 / 64)  # the longer ones suit multiple roots
CLOSE = 1e-11  # a step this small, beside the cells, ends the search
ROOT = 1e-9  # how small the residuals must then be, beside their terms
NUDGE, NOISE = 1e-6, 1e-9  # of a difference quotient
WORK_OF_A_STEP = 100


class Residuals(Protocol):
    """Equations as a function of changes to the cells of a world."""

    cells: list[Cell]
    start: Array

    def errors(self, moves: Array) -> Array: ...

    def linearised(self, move: Array) -> tuple[Array, Array]: ...


class Rough:
    """By recorded calls, with difference quotients for slopes."""

    def __init__(self, recording: Recording, world: World) -> None:
        self.cells, self.errors = recording.cells, recording.errors
        self.start = floats([world.number(cell) for cell in self.cells])

    def linearised(self, move: Array) -> tuple[Array, Array]:
        nudges = np.diag(NUDGE * (np.abs(self.start + move) + 0.01))
        rows = self.errors(move + np.vstack([0 * move, nudges, -nudges]))
        above, below = rows[1 : len(move) + 1], rows[len(move) + 1 :]
        return rows[0], (above - below).T / (2 * nudges.diagonal())


class Careful:
    """By the evaluator itself: slower, but it takes every node and loses nothing to cancelling."""

    def __init__(
        self, system: Sequence[Equation], world: World, unknowns: Collection[Variable]
    ) -> None:
        self._system, self._world, self._unknowns = system, world, unknowns
        rows = linearised(system, world, unknowns)
        self._count = len(rows)
        self.cells = list(dict.fromkeys(cell for _, slopes in rows for cell in slopes))
        self.start = floats([world.number(cell) for cell in self.cells])

    def errors(self, moves: Array) -> Array:
        found = np.full((len(moves), self._count), np.nan)
        for at, move in enumerate(moves):
            with suppress(NoValue):
                found[at] = floats(residuals(self._system, self._at(move)))
        return found

    def linearised(self, move: Array) -> tuple[Array, Array]:
        rows = linearised(self._system, self._at(move), self._unknowns)
        slopes = floats([row.get(cell, 0) for _, row in rows for cell in self.cells])
        return floats([x for x, _ in rows]), slopes.reshape(len(rows), -1)

    def _at(self, move: Array) -> World:
        self._world.budget.spend(WORK_OF_A_STEP)
        numbers = map(arb, (self.start + move).tolist())
        return self._world.moved(dict(zip(self.cells, numbers, strict=True)))


def residuals_of(
    system: Sequence[Equation], world: World, unknowns: Collection[Variable]
) -> Residuals:
    try:
        return Rough(Recording(system, world, unknowns), world)
    except NoRule:
        return Careful(system, world, unknowns)


def floats(numbers: Sequence[object]) -> Array:
    found = np.array([to_float(x) for x in numbers])
    if not (np.abs(found) < 1e100).all():
        raise Unsettled("an equation could not be solved")
    return found


def descended(
    function: Residuals, world: World, move: Array, moving: Array = slice(None)
) -> tuple[Array, Array]:
    """The change to the cells that comes close to a root, and the slopes in the `moving` ones."""
    stalls, move = 0, move.copy()
    with suppress(ValueError), np.errstate(all="ignore"):  # LinAlgError is a ValueError
        for count in range(MOST_STEPS if function.cells else 0):
            errors, slopes = function.linearised(move)
            slopes, size = slopes[:, moving], np.abs(function.start + move).max()
            world.budget.spend(WORK_OF_A_STEP + slopes.size // 8)
            if not np.abs(slopes).sum() + np.abs(errors).sum() < 1e100:
                break
            step = 0 * move
            step[moving] = -np.linalg.lstsq(slopes, errors, rcond=NOISE)[0]
            is_last = stalls == MOST_STALLS or count == MOST_STEPS - 1
            is_over = is_last or np.abs(step).max() <= CLOSE * (1e-3 + size)
            length, left = (0, 1) if is_over else _best_length(function, move, step, errors)
            if not length:
                if np.abs(errors).max() > ROOT * max(np.abs(slopes).max() * size, 1e-3):
                    break
                return move, slopes
            move += length * step
            stalls = stalls + 1 if left > STALL else 0
    raise Unsettled("an equation could not be solved")


def _best_length(
    function: Residuals, move: Array, step: Array, errors: Array
) -> tuple[float, float]:
    """With the share of the squared error that it leaves; 0 if none lowers the error."""
    for lengths in LENGTHS:
        after = function.errors(move + np.outer(lengths, step))
        left = np.fmin((after * after).sum(axis=1) / (errors @ errors), 1)
        if left.min() < 1:
            return lengths[left.argmin()], left.min()
    return 0, 1

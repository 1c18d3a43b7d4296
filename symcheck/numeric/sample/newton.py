"""Roots of nonlinear equations: as rationals where they are, and else as very narrow balls.

A root is first found in floats. Cells that need not move are then rounded to simple rationals
and the others refined. A ball is given only if the refinement contracts to its full precision.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np
from flint import arb, fmpq

from symcheck.core.nodes import Variable
from symcheck.numeric.evaluate.failures import NoValue, Unsettled
from symcheck.numeric.evaluate.scalars import Scalar
from symcheck.numeric.sample.descent import descended, floats, residuals_of
from symcheck.numeric.sample.floats import Array
from symcheck.numeric.sample.systems import Equation, residuals
from symcheck.numeric.sample.world import Cell, World

MOST_REFINEMENTS = 16
INDEPENDENT = 1e-7  # a column this small, beside the largest, adds nothing to the rank
REFINED, RADIUS = 2.0**-200, 2.0**-180
GRAINS = (4, 64)
SIMPLE_DENOMINATOR, LONGEST_DENOMINATOR = 60, 10**20


def roots(
    system: Sequence[Equation], world: World, unknowns: Collection[Variable]
) -> Iterator[World]:
    """Candidates, for the caller to check."""
    function = residuals_of(system, world, unknowns)
    cells, start = function.cells, function.start
    move, slopes = descended(function, world, 0 * start)
    rough = dict(zip(cells, map(arb, (start + move).tolist()), strict=True))
    yield world.moved({cell: _simplest(x, SIMPLE_DENOMINATOR) for cell, x in rough.items()})
    columns = _pivot_columns(slopes)
    pivots = [cells[at] for at in columns]
    for grain in GRAINS[: 1 if len(pivots) == len(cells) else None] if pivots else ():
        near = {cell: x if cell in pivots else _rounded(x, grain) for cell, x in rough.items()}
        with suppress(NoValue):
            move, slopes = descended(function, world, floats([*near.values()]) - start, columns)
            near |= zip(pivots, map(arb, (start + move)[columns].tolist()), strict=True)
            found = _refined(system, world.moved(near), pivots, slopes)
            yield found.moved({cell: _recognised(found.number(cell)) for cell in pivots})


def _exact(number: Scalar) -> Scalar:
    return number if type(number) is fmpq else arb(number).mid().fmpq()


def _pivot_columns(jacobian: Array) -> list[int]:
    rest, chosen = jacobian.copy(), []
    floor = np.linalg.norm(rest, axis=0).max() * INDEPENDENT
    while (lengths := np.linalg.norm(rest, axis=0)).max() > floor:
        chosen.append(at := int(lengths.argmax()))
        unit = rest[:, at] / lengths[at]
        rest -= np.outer(unit, unit @ rest)
    return chosen


def _refined(system: Sequence[Equation], world: World, pivots: list[Cell], slopes: Array) -> World:
    inverse, last = np.linalg.pinv(slopes), np.inf
    for _ in range(MOST_REFINEMENTS):
        errors = floats(residuals(system, world))
        if len(errors) != len(slopes):
            break
        step = -inverse @ errors
        size = np.abs(step).max()
        if size <= REFINED:
            return world
        if size > last / 1000:
            break
        pairs, last = zip(pivots, step.tolist(), strict=True), size
        world = world.moved({cell: (arb(world.number(cell)) + x).mid() for cell, x in pairs})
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

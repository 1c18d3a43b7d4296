"""Makes a counterexample small enough to check by hand. Every candidate is checked in full."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

import numpy as np
from flint import acb, arb, fmpq

from symcheck.core.errors import Unsupported
from symcheck.numeric import plans
from symcheck.numeric.evaluate import matrices
from symcheck.numeric.evaluate.matrices import entries, like
from symcheck.numeric.evaluate.scalars import ONE, ZERO, Scalar, Value, integer
from symcheck.numeric.sample.solve import fits
from symcheck.numeric.sample.styles import SIMPLEST
from symcheck.numeric.sample.world import Part, Slot, World
from symcheck.numeric.search import Finding, Search

Check = Callable[[Finding], bool]
SIMPLE = (ZERO, ONE, -ONE, fmpq(2), fmpq(1, 2), fmpq(3), fmpq(1, 3))
MOST_RESAMPLES, MOST_CHANGES = 45, 80
WORK_OF_A_STAGE = 10_000
COST_OF_A_BALL = 60


def shrunk(finding: Finding, search: Search, stands: Check) -> Finding:
    is_costly = search.model.is_inexact and search.cheapest > WORK_OF_A_STAGE
    if search.model.is_closed or is_costly:
        return finding

    allowance = 4 * search.cheapest + 3000

    def failing(world: World) -> Finding | None:
        try:
            found = search.examine(world, allowance)
        except Unsupported:
            return None
        return found if found is not None and not found.holds and stands(found) else None

    best = _simplified(_resampled(finding, search, failing), search, failing)
    # Evaluate once more, to drop the values that smaller sizes left unread.
    world = best.world.copy()
    world.forget()
    best = failing(world) or best
    if best.world is world:
        needed = {*world.used, *map(Slot, search.model.lengths)}
        world.slots = {slot: x for slot, x in world.slots.items() if slot in needed}
    return best


def _resampled(
    best: Finding, search: Search, failing: Callable[[World], Finding | None]
) -> Finding:
    model, world, start = search.model, best.world, search.budget.spent
    sizes = {x: integer(world.slots[Slot(x)]) for x in model.sizes if Slot(x) in world.slots}
    for plan in islice(plans.smaller(model, world.plan, sizes), MOST_RESAMPLES):
        found = failing(World(model, plan, search.random, search.budget))
        if found is not None and _cost(found.world) < _cost(best.world):
            best = found
            if not any(
                type(x) is arb for value in best.world.slots.values() for x in entries(value)
            ):
                break
        if search.budget.spent - start > WORK_OF_A_STAGE:
            break
    return best


def _simplified(
    best: Finding, search: Search, failing: Callable[[World], Finding | None]
) -> Finding:
    start, changes = search.budget.spent, 0
    for slot in [slot for slot in best.world.slots if slot.part is not Part.WHITE]:
        is_shown = slot.variable in search.model.relevant and slot in best.world.slots
        if slot.variable in search.model.lengths or not is_shown:
            continue
        for at in range(-1, len(entries(best.world.slots[slot]))):
            for value in _simpler(best.world.slots[slot], at):
                changes += 1
                if changes > MOST_CHANGES or search.budget.spent - start > WORK_OF_A_STAGE:
                    return best
                world = best.world.copy()
                world.plan = replace(world.plan, style=SIMPLEST)
                world.change({slot: value})
                found = failing(world) if fits(slot, world) else None
                if found is not None and _cost(found.world, best.world) < _cost(best.world):
                    best = found
                    break
    return best


def _simpler(value: Value, at: int) -> Iterator[Value]:
    """With one cell changed, and its mirror image if they are equal; or, for -1, all at once."""
    cells, is_square = entries(value), type(value) is np.ndarray and len(value) == value.shape[1]
    if at < 0:
        wholes = [value * ZERO] if len(cells) > 1 else []
        wholes += [matrices.identity(len(value))] if is_square else []
        yield from (whole for whole in wholes if _length(whole) < _length(value))
        return
    mirror = at % len(value) * len(value) + at // len(value) if is_square else at
    is_symmetric = is_square and entries(value.T) == cells
    for number in (*SIMPLE, *_roundings(cells[at])):
        if _length(number) < _length(cells[at]):
            places = (at, mirror) if is_symmetric else (at,)
            yield like(value, (number if k in places else x for k, x in enumerate(cells)))


def _roundings(number: Scalar) -> Iterator[Scalar]:
    if type(number) is acb:
        yield acb(0, 1)
    elif abs(number) < 10**200 and abs(number) > fmpq(1, 10**200):
        exponent = math.floor(math.log10(abs(float(number)) or 1))
        powers = range(0, exponent, (exponent // 12 + 1) if exponent > 0 else exponent // 12 - 1)
        yield from (fmpq(10) ** power * (1 if number > 0 else -1) for power in powers)
        for digits in (0, 1, 2):
            yield fmpq(*Fraction(f"{float(number):.{digits}e}").as_integer_ratio())


def _length(value: Value) -> int:
    return sum(map(_length_of_number, entries(value)))


def _length_of_number(number: Scalar) -> int:
    if type(number) is acb:
        return _length_of_number(number.real) + _length_of_number(number.imag) + 1
    if type(number) is not fmpq:
        if not number.is_exact() or not abs(number) < 2**COST_OF_A_BALL:
            return COST_OF_A_BALL
        return _length_of_number(number.fmpq()) if abs(number) > 2**-COST_OF_A_BALL else 0
    if number in SIMPLE:
        return SIMPLE.index(number)
    return len(SIMPLE) + int(number.p.bit_length() + 2 * number.q.bit_length())


def _cost(world: World, among: World | None = None) -> int:
    """Each number counts, and a long one for more."""
    slots = (slot for slot in world.slots if among is None or slot in among.slots)
    values = [world.slots[slot] for slot in slots if slot.part is not Part.WHITE]
    return sum(_length(value) + 3 * len(entries(value)) for value in values)

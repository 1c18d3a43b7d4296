"""Ways to make one equation hold, the cheapest and most exact first. Each is only a proposal."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice, product

import numpy as np
from flint import fmpq

from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Variable
from symcheck.core.shapes import is_scalar
from symcheck.core.statements import Has
from symcheck.numeric.evaluate import matrices
from symcheck.numeric.evaluate.code import evaluate
from symcheck.numeric.evaluate.failures import NoValue, Undefined
from symcheck.numeric.evaluate.functions import floor, sqrt
from symcheck.numeric.evaluate.matrices import matrix
from symcheck.numeric.evaluate.scalars import ZERO, Value, divide, integer
from symcheck.numeric.evaluate.scope import Scope
from symcheck.numeric.sample import linear, newton
from symcheck.numeric.sample.chance import second_moments
from symcheck.numeric.sample.instances import instances
from symcheck.numeric.sample.polynomial import (
    HIGHEST_DEGREE,
    eigenvalue,
    stationary_step,
    with_roots,
)
from symcheck.numeric.sample.requirements import Requirement, named
from symcheck.numeric.sample.systems import Equation, linearised
from symcheck.numeric.sample.world import Cell, Part, Slot, World

MOST_LINEAR_TRIES = 4
MOST_SETBACKS = 6  # Newton's method is given up for an equation that it fails this often in a row
RESCALINGS = (fmpq(1, 4), fmpq(4), fmpq(-1), fmpq(1, 64), fmpq(64), fmpq(1, 4096))


def candidates(
    equation: Equation, kept: Sequence[Equation], world: World
) -> Iterator[tuple[World, bool]]:
    requirement = equation.requirement
    for target, value in sorted(requirement.assignments, key=lambda x: _uses(named(x[0]), kept)):
        if named(target) in world.plan.pinned:
            continue
        with suppress(NoValue):
            yield _assigned(requirement, target, value, world.copy()), True
    for first, second, value in second_moments(requirement.statement):
        if world.is_scaled(named(first)):
            with suppress(NoValue):
                yield _scaled(requirement, first, second, value, world.copy()), True
    if not requirement.is_equation:
        yield from ((found, False) for found in _rescaled(requirement, kept, world))
    for seed in _by_preference(requirement.linear_in, kept, world)[:MOST_LINEAR_TRIES]:
        with suppress(NoValue):
            yield from ((found, False) for found in _linear(equation, kept, world, seed))
    if requirement.is_equation and is_scalar(requirement.parts[0]):
        for name in _polynomial_choices(requirement, kept, world):
            with suppress(NoValue):
                yield with_roots(requirement, world.copy(), name), False
        for unknowns in _quadratic_choices(requirement, kept, world):
            with suppress(NoValue):
                yield _stepped(world, stationary_step(equation, world, unknowns) or {}), False
    elif requirement.is_equation:
        with suppress(NoValue):
            yield from ((found, False) for found in _eigenpairs(equation, kept, world))
    if isinstance(requirement.statement, Has):
        return  # what is not definite as drawn seldom can be, at these sizes
    if any(map(world.is_scaled, requirement.names)):
        return  # a mean and a spread leave too little freedom: plain tables are tried later
    setbacks = world.budget.setbacks
    for unknowns in _nonlinear_choices(requirement, kept, world):
        if setbacks[requirement] >= MOST_SETBACKS:
            return
        setbacks[requirement] += 1
        with suppress(NoValue):
            system = [*_touching(kept, unknowns), equation]
            yield from ((found, False) for found in newton.roots(system, world, unknowns))


def _rescaled(requirement: Requirement, kept: Sequence[Equation], world: World) -> Iterator[World]:
    """Making some variables smaller, larger or negative often meets an inequality.

    A matrix is often made definite by shrinking the blocks that are not definite themselves.
    """
    model, is_property = world.model, isinstance(requirement.statement, Has)
    names = [
        name
        for name in requirement.ordered_names
        if not model.is_integer(name)
        and not (model.traits[name].structures if is_property else _uses(name, kept))
    ]
    if not names:
        return
    for chosen in (names, [world.random.choice(names)])[: 1 if is_property else len(names)]:
        slots = [x for x in world.slots if x.variable in chosen and x.part is not Part.WHITE]
        for factor in RESCALINGS:
            twin = world.copy()
            twin.change({slot: world.slots[slot] * factor for slot in slots})
            yield twin


def _polynomial_choices(
    requirement: Requirement, kept: Sequence[Equation], world: World
) -> list[Variable]:
    """Only real roots are computed, so complex unknowns are left to Newton's method."""
    names = (x for x in requirement.ordered_names if x.domain is not Domain.COMPLEX)
    curved = (x for x in names if 1 < requirement.degree_in(frozenset({x})) <= HIGHEST_DEGREE)
    return _by_preference((name for name in curved if not _uses(name, kept)), kept, world)[:2]


def _quadratic_choices(
    requirement: Requirement, kept: Sequence[Equation], world: World
) -> Iterator[list[Variable]]:
    """Only for an equation with a side of 0, as a sum of squares would have."""
    if n.ZERO in requirement.statement.parts:
        names = (x for x in requirement.ordered_names if not world.model.is_integer(x))
        squared = [
            x for x in names if requirement.degree_in(frozenset({x})) == 2 and not _uses(x, kept)
        ]
        if squared and requirement.degree_in(frozenset(squared)) == 2:
            yield squared


def _eigenpairs(equation: Equation, kept: Sequence[Equation], world: World) -> Iterator[World]:
    """For Av = cv and the like: any c that leaves a line of solutions, and a v on that line."""
    free = [x for x in equation.requirement.linear_in if x.role is n.Role.VALUE and not x.random]
    free = [x for x in free if x.domain is not Domain.COMPLEX and not world.model.is_integer(x)]
    numbers = [x for x in free if is_scalar(x) and not _uses(x, kept)]
    columns = [x for x in free if x.cols == n.ONE != x.rows]
    choices = (_by_preference(names, kept, world) for names in (numbers, columns))
    for number, column in islice(product(*choices), 2):
        if (value := eigenvalue(equation, world, number, column)) is None:
            continue
        twin = world.copy()
        twin.change({Slot(number): value})
        rank = cache(partial(_rank, [column], world))
        step = linear.eliminated(linearised([equation], twin, [column]), rank, world.budget)
        yield (found := _stepped(twin, step or {}))
        unit, vector = found.copy(), found.slots[Slot(column)]
        unit.change({Slot(column): divide(vector, sqrt(matrices.squared_norm(vector)))})
        yield unit


def _slot(target: n.Expr, scope: Scope) -> Slot:
    indices = (integer(evaluate(index, scope)) for index in target.args[1:])
    return Slot(named(target), tuple(indices))


def _assigned(requirement: Requirement, target: n.Expr, value: n.Expr, world: World) -> World:
    scopes = instances(requirement, world)
    world.change({_slot(target, scope): evaluate(value, scope) for scope in scopes})
    return world


def _scaled(
    requirement: Requirement, first: n.Expr, second: n.Expr, value: n.Expr, world: World
) -> World:
    """Sets the spread of a variable to the root of its given variance."""
    values: dict[Slot, Value] = {}
    is_raw = any(isinstance(side, n.Expectation) for side in requirement.statement.parts)
    for scope in instances(requirement, world):
        if (slot := _slot(first, scope)) != _slot(second, scope):
            continue
        try:
            moment = matrix(evaluate(value, scope))
        except Undefined:
            continue  # the fact is stated for other indices only
        pieces = world.pieces(slot.variable, slot.indices)
        if is_raw:
            means = [world.law(piece, Part.MEAN) for piece in pieces]
            mean = np.concatenate([matrix(world.stored(part)) for part in means])
            try:
                matrices.cholesky(rest := moment - mean @ mean.T)
                moment = rest
            except Undefined:
                values |= {part: world.stored(part) * ZERO for part in means}
        root = matrices.cholesky(moment)
        for at, piece in enumerate(pieces):
            values[world.law(piece, Part.SPREAD)] = matrix(root[at, at]) if piece.cell else root
    world.change(values)
    return world


def _uses(name: Variable, kept: Iterable[Equation]) -> int:
    return sum(name in equation.requirement.names for equation in kept)


def _touching(kept: Iterable[Equation], unknowns: Iterable[Variable]) -> list[Equation]:
    names = frozenset(unknowns)
    return [equation for equation in kept if not names.isdisjoint(equation.requirement.names)]


def _by_preference(
    names: Iterable[Variable], kept: Sequence[Equation], world: World
) -> list[Variable]:
    """At random, but with whole numbers last, and mostly with the unconstrained first."""

    def reluctance(name: Variable) -> float:
        is_free = not _uses(name, kept) and not world.model.traits[name].structures
        return 3 * world.model.is_integer(name) + 1.5 * world.random.random() - is_free

    fixed = world.model.lengths.union(world.plan.pinned)
    return sorted((name for name in names if name not in fixed), key=reluctance)


def _linear(
    equation: Equation, kept: Sequence[Equation], world: World, seed: Variable
) -> Iterator[World]:
    """Solves for the seed alone, and then with all else that keeps the equations linear."""
    tried = 0
    for unknowns in _linear_choices(equation, kept, world, seed):
        if len(unknowns) == tried:
            continue
        tried = len(unknowns)
        system = [*_touching(kept, unknowns), equation]
        rows = linearised(system, world, unknowns)
        rank = cache(partial(_rank, unknowns, world))
        step = linear.eliminated(rows, rank, world.budget)
        if step is None:
            continue
        keeps_signs = world.model.traits[seed].bounds or world.plan.style.signs == (1,)
        if keeps_signs and (gentle := linear.proportional(rows, world)):
            if not world.model.is_integer(seed):
                yield _stepped(world, gentle)
            else:  # round down, and give one cell the rest
                near = _stepped(world, {cell: floor(x) for cell, x in gentle.items()})
                rest = linearised(system, near, unknowns)
                yield _stepped(near, linear.eliminated(rest, rank, world.budget) or {})
        yield _stepped(world, step)


def _rank(unknowns: Sequence[Variable], world: World, cell: Cell) -> float:
    return unknowns.index(cell.slot.variable) + world.random.random()


def _stepped(world: World, step: dict[Cell, Value]) -> World:
    return world.moved({cell: world.number(cell) + x for cell, x in step.items()})


def _linear_choices(
    equation: Equation, kept: Sequence[Equation], world: World, seed: Variable
) -> Iterator[list[Variable]]:
    def is_linear(names: list[Variable]) -> bool:
        system = [*_touching(kept, names), equation]
        return all(each.requirement.is_linear(frozenset(names)) for each in system)

    if not is_linear([seed]):
        return
    yield [seed]
    chosen = [seed]
    system = [*_touching(kept, chosen), equation]
    others = dict.fromkeys(name for each in system for name in each.requirement.linear_in)
    for name in _by_preference(others, kept, world):
        if name != seed and not world.model.is_integer(name) and is_linear([*chosen, name]):
            chosen.append(name)
    yield chosen


def _nonlinear_choices(
    requirement: Requirement, kept: Sequence[Equation], world: World
) -> Iterator[list[Variable]]:
    """One variable, and then all those of this equation and of the ones that it touches."""

    def movable(names: Iterable[Variable]) -> list[Variable]:
        return _by_preference((x for x in names if not world.model.is_integer(x)), kept, world)

    own = movable(requirement.ordered_names)
    nearby = (name for each in _touching(kept, own) for name in each.requirement.ordered_names)
    everything = movable(dict.fromkeys([*own, *nearby]))
    curved = [name for name in own if name not in requirement.linear_in]
    if len(everything) > 1 and curved and not _uses(curved[0], kept):
        yield curved[:1]
    if (everything and not requirement.is_linear(frozenset(everything))) or _touching(kept, own):
        yield everything

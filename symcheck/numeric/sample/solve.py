"""Moves a drawn point until it meets the facts, one after another, and then rechecks them all."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from flint import fmpq

from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Relation, Variable
from symcheck.core.statements import Claim, Fact, Has
from symcheck.numeric.evaluate import matrices
from symcheck.numeric.evaluate.code import evaluate
from symcheck.numeric.evaluate.failures import NoValue
from symcheck.numeric.evaluate.matrices import entries, like, matrix
from symcheck.numeric.evaluate.operations import SIGNS
from symcheck.numeric.evaluate.scalars import ZERO, Value, integer, is_complex, may_be_zero, real
from symcheck.numeric.evaluate.scope import Scope
from symcheck.numeric.sample import linear, newton
from symcheck.numeric.sample.chance import second_moments
from symcheck.numeric.sample.instances import instances, is_met, is_surely_met, tolerance
from symcheck.numeric.sample.requirements import Requirement, named
from symcheck.numeric.sample.structured import Matrices
from symcheck.numeric.sample.systems import Equation, gap, linearised
from symcheck.numeric.sample.truth import holds
from symcheck.numeric.sample.world import Cell, Part, Slot, World

MOST_LINEAR_TRIES = 4


class Unmet(NoValue):
    def __init__(self, fact: Fact) -> None:
        super().__init__("a fact does not hold")
        self.fact = fact


def settled(world: World, extra: Requirement | None = None) -> World:
    """A world, perhaps this one, that meets every fact but the derived ones; or raises `Unmet`."""
    model, kept = world.model, []
    for requirement in (*model.equations, *filter(None, [extra]), *model.others):
        equation = Equation(requirement)
        try:
            if not _is_met_as_drawn(requirement, world):
                if not requirement.is_equation:
                    equation = Equation(requirement, _targets(requirement, world))
                world = _solved(equation, kept, world)
        except NoValue:
            raise Unmet(requirement.fact) from None
        if requirement.is_equation:
            kept.append(equation)
    for requirement in model.solved:
        if not is_surely_met(requirement, world):
            raise Unmet(requirement.fact)
    return world


def _is_met_as_drawn(requirement: Requirement, world: World) -> bool:
    if requirement.assignments:
        return is_surely_met(requirement, world)
    return is_met(requirement, world)


def _targets(requirement: Requirement, world: World) -> list[Value]:
    """Gaps that would meet an inequality or a property: the present ones, where they do."""
    statement, style, found = requirement.statement, world.trial.style, []
    if isinstance(statement, Claim) and statement.relation not in SIGNS:
        raise Unmet(requirement.fact)
    if isinstance(statement, Has) and len(statement.parts) > 1:
        raise Unmet(requirement.fact)
    if any(n.INFINITY in (part, *part.args[:1]) for part in statement.parts):
        raise Unmet(requirement.fact)
    for scope in instances(requirement, world):
        now = gap(requirement, scope)
        if holds(statement, scope, tolerance(world)):
            found.append(now)
        elif isinstance(statement, Has):
            made = Matrices(style, world.random).having([statement.property], *matrix(now).shape)
            found.append(like(now, entries(made)))
        else:
            may_touch = style.special and 0 in SIGNS[statement.relation]
            slack = (
                ZERO if may_touch else style.fraction(world.random) / world.random.choice((1, 8))
            )
            found.append(slack if statement.relation in (Relation.GT, Relation.GE) else -slack)
    return found


def _solved(equation: Equation, kept: Sequence[Equation], world: World) -> World:
    """A solution that leaves some variable nothing but zeros is the last resort."""
    requirement, trivial = equation.requirement, None
    for candidate, is_assigned in _candidates(equation, kept, world):
        changed = [slot for slot, x in candidate.slots.items() if world.slots.get(slot) is not x]
        names = {slot.variable for slot in changed}
        affected = [e.requirement for e in kept if not names.isdisjoint(e.requirement.names)]
        affected += [r for r in world.model.others if not names.isdisjoint(r.drawn)]
        if not all(fits(slot, candidate) for slot in changed):
            continue
        if not all(is_surely_met(r, candidate) for r in (requirement, *affected)):
            continue
        zeroed = frozenset() if is_assigned else _zeroed(changed, candidate)
        if zeroed and sum(not name.domain.is_integer for name in requirement.names) > 1:
            candidate.zeroed |= zeroed
            if not world.trial.style.special:
                trivial = trivial or candidate
                continue
        return candidate
    if trivial is None:
        raise Unmet(requirement.fact)
    return trivial


def _zeroed(changed: Sequence[Slot], world: World) -> frozenset[Variable]:
    names = {slot.variable for slot in changed}
    for slot, value in world.slots.items():
        if slot.variable in names and not all(map(may_be_zero, entries(value))):
            names.remove(slot.variable)
    return frozenset(names)


def fits(slot: Slot, world: World) -> bool:
    """Whether a value lies in its variable's domain."""
    domain, cells = slot.variable.domain, entries(world.slots[slot])
    if domain is Domain.COMPLEX or isinstance(slot.part, Part):
        return True
    if any(map(is_complex, cells)):
        return False
    if world.model.is_integer(slot.variable) and any(type(x) is not fmpq or x.q > 1 for x in cells):
        return False
    if domain in (Domain.POSITIVE, Domain.NATURAL):
        return all(real(cell) > 0 for cell in cells)
    return domain in (Domain.REAL, Domain.INTEGER) or all(real(cell) >= 0 for cell in cells)


def _candidates(
    equation: Equation, kept: Sequence[Equation], world: World
) -> Iterator[tuple[World, bool]]:
    requirement = equation.requirement
    for target, value in sorted(requirement.assignments, key=lambda x: _uses(named(x[0]), kept)):
        with suppress(NoValue):
            yield _assigned(requirement, target, value, world.copy()), True
    for first, second, value in second_moments(requirement.statement):
        if world.is_scaled(named(first)):
            with suppress(NoValue):
                yield _scaled(requirement, first, second, value, world.copy()), True
    for seed in _by_preference(requirement.linear_in, kept, world)[:MOST_LINEAR_TRIES]:
        with suppress(NoValue):
            yield from ((found, False) for found in _linear(equation, kept, world, seed))
    for unknowns in _nonlinear_choices(requirement, kept, world):
        with suppress(NoValue):
            system = [*_touching(kept, unknowns), equation]
            yield from ((found, False) for found in newton.roots(system, world, unknowns))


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
        root = matrices.cholesky(evaluate(value, scope))
        for at, piece in enumerate(world.pieces(slot.variable, slot.indices)):
            values[world.law(piece, Part.SPREAD)] = matrix(root[at, at]) if piece.cell else root
            if is_raw:
                mean = world.law(piece, Part.MEAN)
                values[mean] = world.stored(mean) * ZERO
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

    return sorted((name for name in names if name not in world.model.lengths), key=reluctance)


def _linear(
    equation: Equation, kept: Sequence[Equation], world: World, seed: Variable
) -> Iterator[World]:
    """Solves for the seed alone, and then with all else that keeps the equations linear."""
    tried = 0
    for unknowns in _linear_choices(equation, kept, world, seed):
        if len(unknowns) == tried:
            continue
        tried = len(unknowns)
        rows = linearised([*_touching(kept, unknowns), equation], world, unknowns)
        cells = dict.fromkeys(cell for _, slopes in rows for cell in slopes)
        ranks = {x: unknowns.index(x.slot.variable) + world.random.random() for x in cells}
        step = linear.eliminated(rows, ranks.__getitem__, world.budget)
        if step is None:
            continue
        keeps_signs = world.model.traits[seed].bounds and not world.model.is_integer(seed)
        if keeps_signs and (gentle := linear.proportional(rows, world)):
            yield _stepped(world, gentle)
        yield _stepped(world, step)


def _stepped(world: World, step: dict[Cell, Value]) -> World:
    twin = world.copy()
    twin.change(twin.with_numbers({cell: twin.number(cell) + x for cell, x in step.items()}))
    return twin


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

"""Moves a drawn point until it meets the facts, one after another, and then rechecks them all."""

from collections.abc import Sequence

from flint import fmpq

from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Relation, Variable
from symcheck.core.statements import Claim, Fact, Has, Property
from symcheck.numeric.evaluate.failures import NoValue
from symcheck.numeric.evaluate.matrices import entries, like, matrix
from symcheck.numeric.evaluate.scalars import ZERO, Value, is_complex, may_be_zero, real
from symcheck.numeric.evaluate.steps import SIGNS
from symcheck.numeric.sample.instances import instances, is_met, is_surely_met, tolerance
from symcheck.numeric.sample.moves import candidates
from symcheck.numeric.sample.requirements import Requirement
from symcheck.numeric.sample.structured import Matrices
from symcheck.numeric.sample.systems import Equation, gap
from symcheck.numeric.sample.truth import holds, sides
from symcheck.numeric.sample.world import Part, Slot, World

_DEFINITE = (Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE)


class Unmet(NoValue):
    def __init__(self, fact: Fact) -> None:
        super().__init__("a fact does not hold")
        self.fact = fact


def settled(world: World, extra: Requirement | None = None) -> World:
    """A world, perhaps this one, that meets every fact but the derived ones; or raises `Unmet`."""
    model = world.model
    kept: list[Equation] = []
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
    statement, style, found = requirement.statement, world.plan.style, []
    if isinstance(statement, Claim) and statement.relation not in SIGNS:
        raise Unmet(requirement.fact)
    if isinstance(statement, Has) and statement.property not in _DEFINITE:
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
            room = min(
                (abs(real(x)) for x in sides(statement, scope) if not may_be_zero(x)), default=1
            )
            slack = ZERO if may_touch else style.fraction(world.random) * room
            found.append(slack if statement.relation in (Relation.GT, Relation.GE) else -slack)
    return found


def _solved(equation: Equation, kept: Sequence[Equation], world: World) -> World:
    """A solution that leaves some variable nothing but zeros is the last resort."""
    requirement, last_resort = equation.requirement, None
    for candidate, is_assigned in candidates(equation, kept, world):
        changed = [slot for slot, x in candidate.slots.items() if world.slots.get(slot) is not x]
        names = {slot.variable for slot in changed}
        later = [r for r in world.model.others if not names.isdisjoint(r.names)]
        needed = [e.requirement for e in kept if not names.isdisjoint(e.requirement.names)]
        needed += [r for r in later if r in world.met or not names.isdisjoint(r.drawn)]
        if not all(fits(slot, candidate) for slot in changed):
            continue
        if not all(is_surely_met(r, candidate) for r in (requirement, *needed)):
            continue
        candidate.zeroed |= frozenset() if is_assigned else _zeroed(changed, candidate, requirement)
        is_trivial = candidate.zeroed != world.zeroed and not world.plan.is_special
        unequal = (r for r in later if getattr(r.statement, "relation", None) is Relation.NE)
        if not is_trivial and all(is_surely_met(r, candidate) for r in unequal):
            del world.budget.setbacks[requirement]
            return candidate
        last_resort = candidate if is_trivial and last_resort is None else last_resort
    if last_resort is None:
        raise Unmet(requirement.fact)
    return last_resort


def _zeroed(changed: Sequence[Slot], world: World, requirement: Requirement) -> frozenset[Variable]:
    """An equation in one scalar may well say that it is zero."""
    unknowns = [name for name in requirement.names if name not in world.model.sizes]
    if len(unknowns) == 1 and unknowns[0].rows == unknowns[0].cols == n.ONE:
        return frozenset()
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

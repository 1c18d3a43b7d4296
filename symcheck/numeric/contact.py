"""Where the sides of a strict inequality touch, as those of sin x < 1 do.

Such a point is seldom rational, so no sample lands on it, and no ball can show that the sides
are equal there. It is approached instead. A point that the facts exclude does not count.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from flint import arb

from symcheck.core.conditions import conditions
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Relation
from symcheck.numeric.evaluate.failures import NoValue
from symcheck.numeric.evaluate.scalars import Scalar, ball
from symcheck.numeric.margins import margin
from symcheck.numeric.sample.descent import Careful, descended
from symcheck.numeric.sample.instances import is_surely_met
from symcheck.numeric.sample.requirements import Requirement, requirements_of
from symcheck.numeric.sample.solve import fits
from symcheck.numeric.sample.systems import Equation, residuals
from symcheck.numeric.sample.world import Cell, World
from symcheck.numeric.search import Finding

CLOSEST_STARTS, OTHER_STARTS = 3, 5
WORK_OF_A_START = 25_000
RADIUS = 1e-4  # of the neighbourhood of a point, beside its cells
DEPTH = 1e-5  # how much smaller the gap must be at the point than at that distance
_CLOSED = (Relation.LE, Relation.GE)


def touching(agreed: Sequence[Finding]) -> World | None:
    """A point near which the sides meet, if one is found."""
    ordinary = [found for found in agreed if not found.world.plan.style.extreme]
    closest = sorted(ordinary, key=lambda found: margin(found) or 0)[:CLOSEST_STARTS]
    spread = ordinary[:: max(1, len(ordinary) // OTHER_STARTS)][:OTHER_STARTS]
    for world in dict.fromkeys(found.world for found in (*closest, *spread)):
        world.budget.allow(WORK_OF_A_START)
        with suppress(NoValue, Unsupported):
            if (found := _approached(world, [])) is not None:
                return found
    return None


def _approached(start: World, binding: list[Requirement]) -> World | None:
    """`binding` are the inequalities among the facts that are held at their ends."""
    model = start.model
    assert model.boundary is not None
    system = [Equation(r) for r in (model.boundary, *model.equations, *binding)]
    names = dict.fromkeys(name for each in system for name in each.requirement.ordered_names)
    keeps_form = {name for r in model.others for name in r.drawn if model.traits[name].structures}
    unknowns = [x for x in names if not model.is_integer(x) and x not in keeps_form]
    function = Careful(system, start, unknowns)
    move, _ = descended(function, start, 0 * function.start)
    point = dict(zip(function.cells, map(arb, (function.start + move).tolist()), strict=True))
    world = start.moved(point)
    closed = [r for r in model.others if getattr(r.statement, "relation", None) in _CLOSED]
    if broken := [r for r in closed if r not in binding and not is_surely_met(r, world)]:
        return _approached(start, [*binding, broken[0]])
    return world if _is_inside(world, point) and _is_a_dip(world, point) else None


def _radius(number: Scalar) -> Scalar:
    return (RADIUS * (abs(number) + 1)).mid()


def _is_inside(world: World, point: Mapping[Cell, Scalar]) -> bool:
    """Whether the strict facts hold, and the sides are defined, all around the point."""
    model = world.model
    around = world.moved({cell: x + arb(0, _radius(x)) for cell, x in point.items()})
    defined = [r for x in model.parts for fact in conditions(x) for r in requirements_of(fact)]
    strict = (
        r
        for r in (*model.others, *defined)
        if not r.is_equation and getattr(r.statement, "relation", None) not in _CLOSED
    )
    return all(fits(cell.slot, around) for cell in point) and all(
        is_surely_met(requirement, around) for requirement in strict
    )


def _is_a_dip(world: World, point: Mapping[Cell, Scalar]) -> bool:
    """A gap that only fades, as that of tanh x < 1 does, is about as small nearby."""
    boundary = world.model.boundary
    assert boundary is not None
    nearby = {cell: x + _radius(x) * world.random.uniform(0.5, 1) for cell, x in point.items()}
    here, there = (residuals([Equation(boundary)], x) for x in (world, world.moved(nearby)))
    pairs = zip(map(ball, here), map(ball, there), strict=True)
    return any(gap.abs_upper() < DEPTH * other.abs_lower() for gap, other in pairs)

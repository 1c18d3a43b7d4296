"""Exact roots of polynomial equations: in one cell, or where a quadratic only touches zero."""

from collections.abc import Sequence

from flint import fmpq, fmpq_mat, fmpq_poly

from symcheck.core.nodes import Domain, Variable
from symcheck.numeric.evaluate.failures import Unsettled
from symcheck.numeric.evaluate.matrices import entries
from symcheck.numeric.evaluate.scalars import Dual, Scalar, roots_of
from symcheck.numeric.evaluate.scope import Scope
from symcheck.numeric.sample.instances import instances
from symcheck.numeric.sample.linear import eliminated
from symcheck.numeric.sample.requirements import Requirement
from symcheck.numeric.sample.systems import Equation, Row, gap, linearised
from symcheck.numeric.sample.world import Cell, Varying, World

HIGHEST_DEGREE = 16
WORK_OF_ROOTS = 60


def with_roots(requirement: Requirement, world: World, unknown: Variable) -> World:
    """Moves one cell of the unknown for each scalar instance, never the same one twice."""
    degree = int(requirement.degree_in(frozenset({unknown})))
    settled: set[Cell] = set()
    for scope in instances(requirement, world):
        (residual,) = entries(gap(requirement, scope.moved_to(Varying(world, [unknown]))))
        slopes = residual.slopes if type(residual) is Dual else {}
        cells = [cell for cell in slopes if isinstance(cell, Cell)]
        free = [cell for cell in cells if cell not in settled]
        settled.update(cells)
        if free:
            cell = world.random.choice(free)
            roots = _roots(_interpolated(requirement, world, scope, cell, degree), unknown.domain)
            if roots:
                world.change(world.with_numbers({cell: world.random.choice(roots)}))
    return world


def stationary_step(
    equation: Equation, world: World, unknowns: Sequence[Variable]
) -> dict[Cell, Scalar] | None:
    """To where a quadratic is flat: all the roots that a sum of squares has."""

    def slopes_at(point: World) -> list[dict[Cell, Scalar]]:
        return [slopes for _, slopes in linearised([equation], point, unknowns)]

    before = slopes_at(world)
    cells = dict.fromkeys(cell for slopes in before for cell in slopes)
    rows: dict[tuple[int, Cell], Row] = {}
    for cell in cells:
        probe = world.copy()
        probe.change(probe.with_numbers({cell: probe.number(cell) + 1}))
        for at, (old, new) in enumerate(zip(before, slopes_at(probe), strict=False)):
            for other, slope in old.items():
                rows.setdefault((at, other), (slope, {}))[1][cell] = new.get(other, 0) - slope
    order = {cell: world.random.random() for cell in cells}
    return eliminated(rows.values(), order.__getitem__, world.budget)


def _interpolated(
    requirement: Requirement, world: World, scope: Scope, cell: Cell, degree: int
) -> fmpq_poly:
    world.budget.spend(WORK_OF_ROOTS * degree)
    probe = world.copy()
    values: list[Scalar] = []
    probe.slots = world.slots  # what is drawn meanwhile must stay
    before = world.slots[cell.slot]
    try:
        for x in range(degree + 1):
            probe.change(probe.with_numbers({cell: fmpq(x)}))
            values += map(_rational, entries(gap(requirement, scope.moved_to(probe))))
    finally:
        world.slots[cell.slot] = before
    powers = fmpq_mat([[x**k for k in range(degree + 1)] for x in range(degree + 1)])
    return fmpq_poly(powers.solve(fmpq_mat(degree + 1, 1, values)).entries())


def _rational(value: Scalar) -> Scalar:
    if type(value) is not fmpq:
        raise Unsettled("an equation has irrational coefficients")
    return value


def _roots(polynomial: fmpq_poly, domain: Domain) -> list[Scalar]:
    found: list[Scalar] = []
    for factor, _ in polynomial.factor()[1] if polynomial.degree() > 0 else ():
        if factor.degree() == 1:
            found.append(-factor[0] / factor[1])
        elif not domain.is_integer:
            found += [root.real for root in roots_of(factor) if root.imag.is_zero()]
    is_signed = domain in (Domain.REAL, Domain.INTEGER)
    return [root for root in found if is_signed or root >= 0]

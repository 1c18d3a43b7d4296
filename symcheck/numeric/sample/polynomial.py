"""Exact roots of polynomial equations: in one cell, or where a quadratic only touches zero."""

from collections.abc import Sequence

from flint import fmpq, fmpq_mat, fmpq_poly

from symcheck.core.nodes import Domain, Variable
from symcheck.numeric.evaluate.failures import Unsettled
from symcheck.numeric.evaluate.matrices import entries
from symcheck.numeric.evaluate.scalars import ONE, ZERO, Scalar, roots_of
from symcheck.numeric.evaluate.scope import Scope
from symcheck.numeric.sample.instances import instances
from symcheck.numeric.sample.linear import eliminated
from symcheck.numeric.sample.requirements import Requirement
from symcheck.numeric.sample.systems import Equation, Row, gap, linearised
from symcheck.numeric.sample.world import Cell, Slot, Varying, World

HIGHEST_DEGREE = 16
WORK_OF_ROOTS = 60


def with_roots(requirement: Requirement, world: World, unknown: Variable) -> World:
    """Moves one cell of the unknown for each scalar instance, never the same one twice."""
    degree = int(requirement.degree_in(frozenset({unknown})))
    settled: set[Cell] = set()
    for scope in instances(requirement, world):
        view = Varying(world, [unknown])
        cells = view.slopes(*entries(gap(requirement, scope.moved_to(view))))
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
        probe = world.moved({cell: world.number(cell) + 1})
        for at, (old, new) in enumerate(zip(before, slopes_at(probe), strict=False)):
            for other, slope in old.items():
                rows.setdefault((at, other), (slope, {}))[1][cell] = new.get(other, 0) - slope
    order = {cell: world.random.random() for cell in cells}
    return eliminated(rows.values(), order.__getitem__, world.budget)


def eigenvalue(equation: Equation, world: World, number: Variable, column: Variable) -> Scalar:
    """A value of the number at which the equation is singular in the column, or None."""
    size = len(world.stored(Slot(column)))
    cells = [Cell(Slot(column), at) for at in range(size)]
    slopes = []
    for value in (ZERO, ONE):
        probe = world.copy()
        probe.change({Slot(number): value})
        rows = linearised([equation], probe, [column])
        if len(rows) != size:
            return None
        slopes.append(fmpq_mat([[_rational(row.get(x, ZERO)) for x in cells] for _, row in rows]))
    world.budget.spend(WORK_OF_ROOTS * size)
    start, change = slopes[0], slopes[1] - slopes[0]
    roots = _roots(_through([(start + change * x).det() for x in range(size + 1)]), number.domain)
    return world.random.choice(roots) if roots else None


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
    return _through(values)


def _through(values: Sequence[Scalar]) -> fmpq_poly:
    """The polynomial with these values at 0, 1, 2 and so on."""
    count = len(values)
    powers = fmpq_mat([[x**k for k in range(count)] for x in range(count)])
    return fmpq_poly(powers.solve(fmpq_mat(count, 1, values)).entries())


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

"""A requirement, for each value in its ranges and each outcome."""

from collections.abc import Iterator, Sequence

from flint import fmpq

from symcheck.core.nodes import Domain, Expr, Variable
from symcheck.core.statements import Has, Property, Range
from symcheck.numeric.evaluate import matrices
from symcheck.numeric.evaluate.code import evaluate
from symcheck.numeric.evaluate.failures import NoValue
from symcheck.numeric.evaluate.matrices import entries
from symcheck.numeric.evaluate.scalars import Scalar, Value, exactly, integer, primal, whole
from symcheck.numeric.evaluate.scope import Scope
from symcheck.numeric.evaluate.steps import infinity_in
from symcheck.numeric.sample.requirements import Requirement
from symcheck.numeric.sample.styles import FRACTIONS
from symcheck.numeric.sample.traits import subject
from symcheck.numeric.sample.truth import ENCLOSED, ESTIMATED, FLOATING, holds
from symcheck.numeric.sample.world import World

# A fact about a continuum is solved at some values, and then checked at these and at fresh ones.
SOLVED_PROBES, CHECKED_PROBES = 9, 12


def tolerance(world: World) -> float:
    model = world.model
    return ENCLOSED if not model.is_inexact else FLOATING if model.runs_python else ESTIMATED


def is_met(requirement: Requirement, world: World) -> bool:
    """Raises `NoValue` if it cannot be told."""
    if requirement not in world.met:
        statement = requirement.statement
        if isinstance(statement, Has) and statement.property is Property.CLASS_LABELS:
            return _are_labels(statement, world)
        for scope in instances(requirement, world, CHECKED_PROBES):
            if not holds(statement, scope, tolerance(world)):
                return False
        world.met.add(requirement)
    return True


def is_surely_met(requirement: Requirement, world: World) -> bool:
    try:
        return is_met(requirement, world)
    except NoValue:
        return False


def _are_labels(statement: Has, world: World) -> bool:
    about, count = subject(statement.parts[0]), evaluate(statement.parts[1], world.scope)
    values = (x for slot, x in world.slots.items() if about and slot.variable == about.variable)
    return all(1 <= (whole(cell) or 0) <= count for value in values for cell in entries(value))


def instances(
    requirement: Requirement, world: World, probes: int = SOLVED_PROBES
) -> Iterator[Scope]:
    reach = world.reach
    try:
        for probe in range(probes if requirement.is_sampled else 1):
            for scope in _ranging(requirement.over, world, world.scope, probe):
                yield from scope.outcomes() if requirement.is_random else (scope,)
    finally:
        if is_open_ended(requirement):
            world.reach = reach


def is_open_ended(requirement: Requirement) -> bool:
    spans = (span for span in requirement.over if span.variable.domain.is_integer)
    return any(end is None or infinity_in(end) for span in spans for end in (span.low, span.high))


def _ranging(spans: Sequence[Range], world: World, scope: Scope, probe: int) -> Iterator[Scope]:
    if not spans:
        yield scope
        return
    variable = spans[0].variable
    low, high = (_end(end, scope) for end in (spans[0].low, spans[0].high))
    if variable.domain.is_integer:
        lowest = {Domain.NATURAL: 1, Domain.WHOLE: 0}.get(variable.domain, -world.horizon)
        first = lowest if low is None else integer(low)
        last = max(first, world.horizon) if high is None else integer(high)
        scope.spend(max(0, last - first))
        values: Iterator[Value] = map(exactly, range(first, last + 1))
    else:
        values = iter([_probe(variable, low, high, world, probe)])
    for value in values:
        yield from _ranging(spans[1:], world, scope.bind(variable, value), probe)


def _end(end: Expr | None, scope: Scope) -> Scalar:
    return None if end is None or infinity_in(end) else primal(evaluate(end, scope))


def _probe(variable: Variable, low: Scalar, high: Scalar, world: World, number: int) -> Value:
    if (variable, number) not in world.probes:
        rows, cols = world.dimensions(variable)
        cells = (FRACTIONS.real(world.random) for _ in range(rows * cols))
        is_scalar = variable.rows == variable.cols == 1
        world.probes[variable, number] = (
            next(cells) if is_scalar else matrices.shaped(cells, rows, cols)
        )
    value = world.probes[variable, number]
    if low is None and variable.domain in (Domain.POSITIVE, Domain.NONNEGATIVE):
        low = fmpq(0)
    if low is not None and high is not None:
        return matrices.each(lambda x: low + (high - low) / (1 + abs(x)), value)
    if low is not None or high is not None:
        return matrices.each(lambda x: high - abs(x) if low is None else low + abs(x), value)
    return value

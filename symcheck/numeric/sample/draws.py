"""Fresh values for a variable, within its bounds and with its structure."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Protocol

from flint import acb, fmpq

from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Role, Variable
from symcheck.core.statements import Property
from symcheck.numeric.evaluate import matrices
from symcheck.numeric.evaluate.code import evaluate
from symcheck.numeric.evaluate.failures import Budget, NoValue, Undefined
from symcheck.numeric.evaluate.functions import power
from symcheck.numeric.evaluate.scalars import ONE, Scalar, Value, exactly, integer, real
from symcheck.numeric.evaluate.scope import Indices, Scope
from symcheck.numeric.sample.model import Model
from symcheck.numeric.sample.plan import SamplePlan
from symcheck.numeric.sample.structured import FULL_RANK, Form, Matrices, Structure
from symcheck.numeric.sample.styles import Style
from symcheck.numeric.sample.traits import Subject

FADE = fmpq(1, 16)  # the ratio by which a sequence that is summed without end falls
NEAR_AN_END = fmpq(1, 16)
GRAIN = 1024  # an irrational bound moves inwards to a multiple of 1/GRAIN


class Drawing(Protocol):
    """The point that a value is drawn for."""

    model: Model
    plan: SamplePlan
    random: Random
    budget: Budget
    scope: Scope
    anchor: int

    def dimensions(self, variable: Variable) -> tuple[int, int]: ...


@dataclass
class Interval:
    low: Scalar = None
    high: Scalar = None
    ends: tuple[Scalar, ...] = ()  # those that belong to it

    def holds(self, x: Scalar) -> bool:
        is_inside = (self.low is None or self.low < x) and (self.high is None or x < self.high)
        return is_inside or x in self.ends


def drawn(world: Drawing, variable: Variable, indices: Indices, cell: Indices = ()) -> Value:
    """A whole value, or its entry at `cell`."""
    if cell or variable.rows is variable.cols is n.ONE:
        if cell or not (has := _structures(world, variable, indices)):
            return _scalar(world, variable, indices, cell)
        return Matrices(world.plan.style_of(variable), world.random).having(has, 1, 1)[0, 0]
    rows, cols = world.dimensions(variable)
    world.budget.spend(rows * cols)
    has = _structures(world, variable, indices)
    is_free = variable.domain is Domain.REAL and not world.model.traits[variable].bounds
    may_be_low = world.plan.low_rank and min(rows, cols) > 1 and (has or is_free)
    if may_be_low and world.random.random() < 0.7:
        has.append(Form.LOW_RANK)
    if has and (is_free or not set(has) <= FULL_RANK - {Property.POSITIVE_DEFINITE}):
        world.budget.spend(rows * cols * max(rows, cols))
        return Matrices(world.plan.style_of(variable), world.random).having(has, rows, cols)
    if is_free and variable not in world.model.fading:
        return Matrices(world.plan.style_of(variable), world.random).having((), rows, cols)
    places = ((r + 1, c + 1) for r in range(rows) for c in range(cols))
    return matrices.shaped((_scalar(world, variable, indices, at) for at in places), rows, cols)


def _structures(world: Drawing, variable: Variable, indices: Indices) -> list[Structure]:
    said = world.model.traits[variable].structures
    return [structure for about, structure in said if _naming(world, about, indices, ())]


def _naming(world: Drawing, about: Subject, indices: Indices, cell: Indices) -> Scope | None:
    """The scope in which a subject names this member and entry, if there is one."""
    if not about.indices and not about.entry:
        return world.scope
    scope, spans = world.scope, {span.variable: span for span in about.over}
    if len(about.entry) == 1 and cell:
        cell = (max(cell),)
    pairs = [*zip(about.indices, indices, strict=False), *zip(about.entry, cell, strict=False)]
    for pattern, index in pairs:
        if pattern in spans and pattern not in scope.bound:
            scope = scope.bind(pattern, exactly(index))
    try:
        for pattern, index in pairs:
            if evaluate(pattern, scope) != index:
                return None
            if (span := spans.get(pattern)) is None:
                continue
            if span.low is not None and index < evaluate(span.low, scope):
                return None
            if span.high is not None and index > evaluate(span.high, scope):
                return None
    except NoValue:
        return None
    return scope


def _limits(
    world: Drawing, variable: Variable, indices: Indices, cell: Indices
) -> Iterator[tuple[Scalar, bool, bool]]:
    """A limit that depends on what is being drawn is left to the other variable, or the recheck."""
    for bound in world.model.traits[variable].bounds:
        if (scope := _naming(world, bound.subject, indices, cell)) is None:
            continue
        try:
            limit = real(evaluate(bound.limit, scope))
        except NoValue:
            continue
        if type(limit) is not fmpq:
            if not abs(limit) < GRAIN**8:
                continue
            nearest = (limit * GRAIN).mid().floor().unique_fmpz()
            limit = fmpq(nearest + 2 if bound.is_lower else nearest - 1, GRAIN)
        yield limit, bound.is_lower, bound.is_strict


def interval(limits: list[tuple[Scalar, bool, bool]]) -> Interval:
    low = max((limit for limit, is_lower, _ in limits if is_lower), default=None)
    high = min((limit for limit, is_lower, _ in limits if not is_lower), default=None)
    excluded = [limit for limit, _, is_strict in limits if is_strict]
    ends = tuple(end for end in (low, high) if end is not None and end not in excluded)
    if low is not None and high is not None and (low > high or (low == high and not ends)):
        raise Undefined("the bounds on a variable leave it no value")
    return Interval(low, high, ends)


def _scalar(world: Drawing, variable: Variable, indices: Indices, cell: Indices) -> Scalar:
    style, random = world.plan.style_of(variable), world.random
    if variable.domain is Domain.COMPLEX:
        # Binary fractions are exact as balls.
        parts = (Fraction(round(float(style.real(random)) * 4), 4) for _ in range(2))
        return acb(*(fmpq(part.numerator, part.denominator) for part in parts))
    has_bounds = world.model.traits[variable].bounds
    within = interval([*_limits(world, variable, indices, cell)]) if has_bounds else Interval()
    if world.model.is_integer(variable):
        return exactly(_whole(world, variable, indices, within))
    value = _real(within, style, random)
    if variable in world.model.fading and variable.role is Role.SEQUENCE:
        faded = value * power(FADE, fmpq(sum(map(abs, indices))))
        return faded if within.holds(faded) else value
    return value


def _real(within: Interval, style: Style, random: Random) -> Scalar:
    low, high = within.low, within.high
    if style.end and (end := high if style.end > 0 else low) is not None:
        width = ONE if low is None or high is None else min(ONE, high - low)
        return end if end in within.ends else end - style.end * width * NEAR_AN_END
    if within.ends and (low == high or (style.special and random.random() < 0.4)):
        return random.choice(within.ends)
    value = style.real(random)
    hugs_an_end = style.extreme and (low, high) != (None, None) and random.random() < 0.3
    for candidate in () if hugs_an_end else (value, -value):
        if within.holds(candidate):
            return candidate
    if low is not None and high is not None:
        return low + (high - low) * style.fraction(random)
    return low + style.positive(random) if high is None else high - style.positive(random)


def _whole(world: Drawing, variable: Variable, indices: Indices, within: Interval) -> int:
    style, random = world.plan.style_of(variable), world.random
    low, high = _inner_end(within, within.low, 1), _inner_end(within, within.high, -1)
    classes = world.model.traits[variable].classes
    if classes is not None and len(indices) == 1 and not style.special:
        count = integer(evaluate(classes, world.scope))
        if 1 <= indices[0] <= count:  # no class is empty
            return (indices[0] + world.anchor) % count + 1
    wish = world.plan.sizes.get(variable)
    if style.special and variable.domain is not Domain.NATURAL and random.random() < 0.4:
        wish = None  # a count that may be zero is sometimes zero
    return _near(style.integer(random) if wish is None else wish, low, high, random)


def _inner_end(within: Interval, end: Scalar, inwards: int) -> int | None:
    if end is None:
        return None
    nearest = end.ceil() if inwards > 0 else end.floor()
    return int(nearest) + (inwards if nearest == end and end not in within.ends else 0)


def _near(wish: int, low: int | None, high: int | None, random: Random) -> int:
    if low is not None and high is not None:
        if low > high:
            raise Undefined("the bounds on a whole number leave it no value")
        return wish if low <= wish <= high else random.randint(low, high)
    if low is not None and wish < low:
        return max(low, low + abs(wish) - 1)
    return min(high, high - abs(wish) + 1) if high is not None and wish > high else wish

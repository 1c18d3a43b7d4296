"""A point as the reader sees it: in the author's symbols, as short numbers."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

import numpy as np
import sympy
from flint import acb, arb, ctx, fmpq

from symcheck.core import nodes as n
from symcheck.core import verdict
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Role, Variable
from symcheck.core.printing import first_members, latex
from symcheck.core.roles import COLUMNS, DIM, ROWS
from symcheck.core.scope import is_random
from symcheck.core.statements import Claim
from symcheck.core.verdict import Assignment, Point, Sampling
from symcheck.numeric.evaluate.code import evaluate
from symcheck.numeric.evaluate.failures import NoValue
from symcheck.numeric.evaluate.matrices import entries, matrix
from symcheck.numeric.evaluate.scalars import Scalar, Value, ball, may_be_zero, tidy
from symcheck.numeric.sample import generic
from symcheck.numeric.sample.model import names_in
from symcheck.numeric.sample.truth import sides
from symcheck.numeric.sample.world import Slot, World
from symcheck.numeric.search import Finding

DIGITS, MOST_DIGITS = 6, 60
LONGEST_EXACT = 50  # bits in a numerator or denominator
MOST_MEMBERS, MOST_DEFINED, MOST_IN_WORDS = 12, 6, 4
WORK_TO_SHOW = 2_000_000


def point_of(finding: Finding, defined: Mapping[Variable, Expr]) -> Point:
    world, goal = finding.world, finding.world.model.goal
    world.budget.allow(WORK_TO_SHOW)
    with ctx.workprec(finding.precision):
        shown = _sides_shown(finding)
        listing = _Listing(world)
        values = [*listing.values(), *_defined_values(world, defined)]
    is_by_outcome = world.plan.outcomes > 1 and any(map(is_random, goal.parts))
    notes = listing.notes(finding.scope.outcome.results if is_by_outcome else {})
    point = Point(tuple(values), *shown, tuple(notes))
    uses_decimals = any(isinstance(node, n.Decimal) for node in world.model.nodes)
    return _in_decimals(point) if uses_decimals else point


def sides_of(finding: Finding) -> Point:
    finding.world.budget.allow(WORK_TO_SHOW)
    with ctx.workprec(finding.precision):
        return Point((), *_sides_shown(finding))


def place_of(world: World) -> str:
    """A point in a few words, such as " at $x = 2$"; nothing if no number describes it."""
    plain = (Slot(x) for x in world.model.values if x.rows == x.cols == n.ONE)
    slots = [slot for slot in plain if slot in world.slots][:MOST_IN_WORDS]
    shown = ", ".join(f"${x.variable.name} = {_in_brief(world.slots[x])}$" for x in slots)
    return shown and f" at {shown}"


def _in_brief(number: Scalar) -> str:
    return f"{float(number):.{DIGITS}g}" if type(number) is arb else _number(number)


def _in_decimals(point: Point) -> Point:
    """With 0.86 for 43/50, for an author who writes so."""

    def cell(text: str) -> str:
        top, _, bottom = text.partition("/")
        is_short = bottom.isdigit() and top.lstrip("-").isdigit() and 10**DIGITS % int(bottom) == 0
        return f"{Decimal(top) / Decimal(bottom):f}" if is_short else text

    def grid(value: verdict.Value) -> verdict.Value:
        return tuple(tuple(map(cell, row)) for row in value)

    values = tuple(replace(given, value=grid(given.value)) for given in point.values)
    return replace(
        point, values=values, left=grid(point.left), right=point.right and grid(point.right)
    )


def _sides_shown(finding: Finding) -> tuple[verdict.Value, verdict.Value | None]:
    goal = finding.world.model.goal
    if not isinstance(goal, Claim):
        return _shown(evaluate(goal.parts[0], finding.scope)), None
    left, right = sides(goal, finding.scope)
    digits = DIGITS if finding.holds else _digits_to_tell(left, right)
    first, second = (
        ((latex(side),),) if isinstance(side, n.Decimal) else _shown(value, digits)
        for side, value in ((goal.left, left), (goal.right, right))
    )
    return first, second


def _defined_values(world: World, defined: Mapping[Variable, Expr]) -> Iterator[Assignment]:
    known = {slot.variable for slot in world.slots}
    usable = [x for x, body in defined.items() if names_in([body]) <= known and not is_random(body)]
    for name in [name for name in usable if defined[name] in world.model.nodes][:MOST_DEFINED]:
        with suppress(NoValue, Unsupported):
            yield _assigned(name.name, evaluate(defined[name], world.scope))


def _assigned(name: str, value: Value) -> Assignment:
    return Assignment(name, _shown(value), is_matrix=type(value) is np.ndarray)


class _Listing:
    def __init__(self, world: World) -> None:
        self._world = world
        self._experiments: dict[Hashable, str] = {}
        self._notes: list[str] = []

    def values(self) -> Iterator[Assignment]:
        model, groups = self._world.model, dict[Variable, dict[Slot, None]]()
        for slot in (slot for slot in self._world.slots if slot.variable in model.relevant):
            groups.setdefault(slot.variable, {})[slot._replace(part=None)] = None
        for name in sorted(groups, key=lambda x: (x not in model.sizes, x.name, x.role)):
            slots = sorted(groups[name], key=lambda slot: (slot.indices, slot.cell))
            if name.role is Role.FUNCTION:
                self._describe_function(name, slots)
                continue
            if name.name.startswith((DIM, ROWS, COLUMNS)):  # the values show these sizes
                continue
            yield from map(self._assignment, slots[:MOST_MEMBERS])
            if len(slots) > MOST_MEMBERS:
                self._notes.append(
                    f"{len(slots) - MOST_MEMBERS} more values of ${name.name}$ are not shown"
                )

    def _assignment(self, slot: Slot) -> Assignment:
        world, head = self._world, slot.variable
        if slot.indices:
            head = n.Member(head, *slot.indices)
        if slot.cell:
            head = n.Entry(head, *slot.cell[: 1 if head.cols == n.ONE else 2])
        if not slot.variable.random:
            return _assigned(latex(head), world.slots[slot])
        if world.plan.outcomes == 1:
            return _assigned(latex(head), world.at_outcome(slot, 0))
        experiments = world.experiments(slot)
        outcomes = range(world.plan.outcomes ** len(experiments))
        table = np.concatenate([matrix(world.at_outcome(slot, at)) for at in outcomes], axis=1)
        if slot.variable in world.model.chance.alike:
            self._notes.append(f"${first_members(slot.variable)}$ are independent copies")
        return Assignment(
            f"{latex(head)}({', '.join(map(self._name, experiments))})", _shown(table)
        )

    def _name(self, experiment: Hashable) -> str:
        count = len(self._experiments)
        name = r"\omega" + ("'" * count if count < 3 else f"_{{{count + 1}}}")
        return self._experiments.setdefault(experiment, name)

    def _describe_function(self, name: Variable, slots: Sequence[Slot]) -> None:
        if name.random or not name.rows == name.cols == n.ONE:
            self._notes.append(f"${name.name}$ is a smooth function that was drawn at random")
            return
        for count in dict.fromkeys(slot.indices[0] for slot in slots):
            terms = enumerate(self._world.terms(name, count))
            pairs = [
                (self._world.stored(Slot(name, (count, at))), term.expression) for at, term in terms
            ]
            parts = [_multiple(weight, term) for weight, term in pairs if not may_be_zero(weight)]
            head = n.Call(name, *generic.arguments(count))
            self._notes.append(f"${latex(head)} = {latex(n.Plus(*parts)) if parts else 0}$")

    def notes(self, outcome: Mapping[Hashable, int]) -> list[str]:
        at = [
            f"${self._name(experiment)} = {result + 1}$" for experiment, result in outcome.items()
        ]
        notes = list(dict.fromkeys(self._notes))
        if self._experiments:
            names, plan = [f"${x}$" for x in self._experiments.values()], self._world.plan
            who = f"{', '.join(names)} are independent, and each" if len(names) > 1 else names[0]
            law = f"{plan.outcomes} equally likely outcomes"
            if plan.rarity > 1:
                law = f"outcomes with probabilities {', '.join(map(str, plan.chances))}"
            notes.append(f"{who} has {law}, listed left to right")
        return notes + [f"the sides are shown at {', '.join(at)}"] * bool(at)


def _multiple(weight: Scalar, term: Expr) -> Expr:
    if type(weight) is not acb and weight < 0:
        return n.Negative(_multiple(-weight, term))
    is_short = type(weight) is fmpq and weight.height_bits() <= LONGEST_EXACT
    factor = sympy.Rational(int(weight.p), int(weight.q)) if is_short else Variable(_number(weight))
    return factor if term == n.ONE else term if weight == 1 else n.Times(factor, term)


def _digits_to_tell(left: Value, right: Value) -> int:
    """Enough digits for the sides to look different."""
    if type(left) is float or type(right) is float:
        return DIGITS
    choices = range(DIGITS, MOST_DIGITS, 3)
    pairs = list(zip(entries(left), entries(right), strict=True))
    differ = (k for k in choices if any(_rounded(x, k) != _rounded(y, k) for x, y in pairs))
    return next(differ, DIGITS)


def _shown(value: Value, digits: int = DIGITS) -> verdict.Value:
    return tuple(tuple(_number(cell, digits) for cell in row) for row in matrix(value).tolist())


def _number(number: Scalar, digits: int = DIGITS) -> str:
    if type(number) is float:
        return "∞" if number > 0 else "-∞"
    if type(number) is acb:
        real, imaginary = _number(number.real, digits), _number(number.imag, digits)
        imaginary = {"1": "", "-1": "-"}.get(imaginary, imaginary) + "i"
        if may_be_zero(number.imag) or may_be_zero(number.real):
            return real if may_be_zero(number.imag) else imaginary
        return f"{real}{'' if imaginary.startswith('-') else '+'}{imaginary}"
    if type(number) is arb and number.is_finite():
        number = tidy(number)
    if type(number) is fmpq and number.height_bits() <= LONGEST_EXACT:
        return str(number)
    if may_be_zero(number):
        return "0"
    mantissa, _, exponent = _rounded(number, digits).partition("e")
    return f"{mantissa}...e{exponent.lstrip('+')}" if exponent else f"{mantissa}..."


def _rounded(number: Scalar, digits: int) -> str:
    return str(ball(number).mid().str(digits, radius=False))


def sampling_of(agreed: Sequence[Finding]) -> Sampling:
    model = agreed[0].world.model
    spans = []
    for name in model.sizes:
        if seen := [x for found in agreed if (x := found.world.slots.get(Slot(name))) is not None]:
            low, high = min(seen), max(seen)
            spans.append(
                f"${name.name}$ from {low} to {high}" if low < high else f"${name.name} = {low}$"
            )
    return Sampling(len(agreed), ", ".join(spans), _arithmetic(agreed))


def _arithmetic(agreed: Sequence[Finding]) -> str:
    model = agreed[0].world.model
    if model.runs_python:
        return "floating point, with a margin for rounding"
    if model.is_inexact:
        return "numerical estimates, with a margin of error"
    for finding in agreed[:3]:
        values = list(finding.world.slots.values())
        if isinstance(model.goal, Claim):
            finding.world.budget.allow(WORK_TO_SHOW)
            with suppress(NoValue):
                values += sides(model.goal, finding.scope)
        if any(type(x) in (arb, acb) for value in values for x in entries(value)):
            return f"interval arithmetic at {max(found.precision for found in agreed)} bits"
    return "exact rationals"

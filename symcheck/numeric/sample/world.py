"""A point. Its values are drawn when they are first read, and can then be changed."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import partial
from random import Random
from typing import Any, NamedTuple

from flint import acb, fmpq

from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Variable
from symcheck.numeric.evaluate import matrices
from symcheck.numeric.evaluate.code import evaluate
from symcheck.numeric.evaluate.failures import Budget, Undefined
from symcheck.numeric.evaluate.matrices import entries, like
from symcheck.numeric.evaluate.scalars import ONE, ZERO, Dual, Scalar, Value, real
from symcheck.numeric.evaluate.scope import Indices, Scope
from symcheck.numeric.sample import generic
from symcheck.numeric.sample.chance import Noise, WhiteNoise
from symcheck.numeric.sample.draws import drawn
from symcheck.numeric.sample.model import Model
from symcheck.numeric.sample.plan import SamplePlan
from symcheck.numeric.sample.requirements import Requirement

SOLVER_TAG = 0
SOLVER_RATE = 4


class Part(Enum):
    MEAN = auto()
    SPREAD = auto()
    WHITE = auto()


class Slot(NamedTuple):
    """One stored value. A random variable has one for each outcome, or one for each `Part`."""

    variable: Variable
    indices: Indices = ()
    cell: Indices = ()  # the entry, where entries are independent
    part: int | Part | None = None


_slot = partial(tuple.__new__, Slot)  # three times as fast as `Slot`, for the reads in loops


class Cell(NamedTuple):
    """One real number that a solver can move."""

    slot: Slot
    at: int
    is_imaginary: bool = False


class World:
    """`reach` is the highest index read; facts with no last index are met up to `horizon`."""

    def __init__(self, model: Model, plan: SamplePlan, random: Random, budget: Budget) -> None:
        self.model, self.plan, self.random, self.budget = model, plan, random, budget
        self.slots: dict[Slot, Value] = {}
        self.used: dict[Slot, None] = {}
        self.probes: dict[Hashable, Value] = {}
        self.met: set[Requirement] = set()
        self.scope = Scope(self)
        self.reach, self.horizon = 0, min(max(plan.sizes.values(), default=1), 8)
        self.anchor = random.randint(1, 3)
        self.zeroed: frozenset[Variable] = frozenset()  # solving left these nothing but zeros
        self._drawing: set[Slot] = set()
        self._noises: dict[Hashable, WhiteNoise] = {}

    def copy(self) -> "World":
        twin = object.__new__(World)
        vars(twin).update(vars(self))
        twin.slots, twin.met, twin.scope = dict(self.slots), set(self.met), Scope(twin)
        twin.scope.known = dict(self.scope.known)
        twin.used = {}
        return twin

    def forget(self) -> None:
        """Drop whatever was computed, so that it is read and checked afresh."""
        self.scope, self.met, self.used = Scope(self), set(), {}

    def change(self, values: Mapping[Slot, Value]) -> None:
        names = {slot.variable for slot in values}
        if resized := names & self.model.lengths:
            names |= {
                x for x in self.model.variables if resized & {*n.walk(x.rows), *n.walk(x.cols)}
            }
            self.slots = {slot: x for slot, x in self.slots.items() if slot.variable not in names}
            self.probes = {}
        for slot, value in values.items():
            is_complex = slot.variable.domain is Domain.COMPLEX
            self.slots[slot] = matrices.each(acb, value) if is_complex else value
        self.met = {requirement for requirement in self.met if names.isdisjoint(requirement.names)}
        self.scope.known = self.scope.known_without(names)

    def dimensions(self, variable: Variable) -> tuple[int, int]:
        sides = (evaluate(side, self.scope) for side in (variable.rows, variable.cols))
        return matrices.dimensions(*sides)

    def stored(self, slot: Slot) -> Value:
        self.used[slot] = None
        found = self.slots.get(slot)
        if found is None:
            if slot in self._drawing:
                raise Undefined("two bounds depend on each other")
            self._drawing.add(slot)
            try:
                found = self.slots[slot] = self._draw(slot)
            finally:
                self._drawing.remove(slot)
        return found

    def _draw(self, slot: Slot) -> Value:
        if slot.part not in (Part.SPREAD, Part.WHITE):
            value = drawn(self, slot.variable, slot.indices, slot.cell)
            # A rare outcome is there to make a heavy tail.
            traits = self.model.traits[slot.variable]
            may_grow = not traits.structures and all(bound.is_lower for bound in traits.bounds)
            return value * self.plan.rarity if slot.part == 0 and may_grow else value
        count = 1 if slot.cell else self.dimensions(slot.variable)[0]
        if slot.part is Part.SPREAD:
            style, random = self.plan.style, self.random
            return matrices.shaped((style.real(random) for _ in range(count**2)), count, count)
        experiments = self.experiments(slot)
        owner = {Noise.ENTRIES: slot, Noise.MEMBERS: slot.variable}.get(self.plan.noise)
        key, outcomes = (owner, *experiments), self.plan.outcomes ** len(experiments)
        if key not in self._noises:
            is_simple = self.plan.style.special and self.plan.noise is Noise.ALL
            self._noises[key] = WhiteNoise(outcomes, self.random, is_simple)
        self.budget.spend(outcomes * count * 4)
        return self._noises[key].take(count)

    def read(self, variable: Variable, indices: Indices, scope: Scope) -> Value:
        for index in indices:
            if abs(index) > self.reach and variable not in self.model.fading:
                self.reach = abs(index)
        if variable.random:
            return self._realised(variable, indices, scope)
        return self.stored(_slot((variable, indices, (), None)))

    def call(self, function: Variable, arguments: Sequence[Value], scope: Scope) -> Value:
        cells = [cell for argument in arguments for cell in entries(argument)]
        terms = self.terms(function, len(cells))
        scope.spend(2 * len(terms))
        inner = Scope(self, scope.rate)
        inner.bound = dict(zip(generic.arguments(len(cells)), cells, strict=True))
        total = ZERO
        for at, term in enumerate(terms):
            weight = self.coefficient(function, (len(cells), at), scope)
            if type(weight) is not fmpq or weight:
                total = weight * term.code(inner) + total
        return total

    def terms(self, function: Variable, count: int) -> tuple[generic.Term, ...]:
        is_bounded = bool(self.model.traits[function].bounds)
        return generic.terms(count, is_bounded, function in self.model.fading)

    def coefficient(self, function: Variable, place: Indices, scope: Scope) -> Value:
        if function.random:
            return self._realised(function, place, scope)
        return self.stored(_slot((function, place, (), None)))

    def experiments(self, slot: Slot) -> list[Hashable]:
        place = slot.indices + ((max(slot.cell),) if 1 in slot.cell else slot.cell)
        return self.model.chance.experiments(slot.variable, place, self.anchor)

    def is_scaled(self, variable: Variable) -> bool:
        return self.plan.noise is not Noise.NONE and variable in self.model.chance.scaled

    def pieces(self, variable: Variable, indices: Indices) -> list[Slot]:
        """The independent parts of a random value, row by row."""
        if not self.model.chance.is_split_by_entry(variable):
            return [Slot(variable, indices)]
        rows, cols = self.dimensions(variable)
        return [Slot(variable, indices, (r + 1, c + 1)) for r in range(rows) for c in range(cols)]

    def law(self, piece: Slot, part: int | Part) -> Slot:
        """Where a part of a piece's law is stored. Pieces that are alike share the first one's."""
        if piece.variable not in self.model.chance.alike:
            return piece._replace(part=part)
        return Slot(piece.variable, (1,) * len(piece.indices), (1,) * len(piece.cell), part)

    def _realised(self, variable: Variable, indices: Indices, scope: Scope) -> Value:
        scope.spend(4)
        values, count = [], self.plan.outcomes
        for piece in self.pieces(variable, indices):
            outcome = 0
            for experiment in self.experiments(piece):
                outcome = outcome * count + scope.outcome.result(experiment, self.plan.chances)
            values.append(self.at_outcome(piece, outcome))
        return matrices.shaped(values, *self.dimensions(variable)) if piece.cell else values[0]

    def at_outcome(self, piece: Slot, outcome: int) -> Value:
        if not self.is_scaled(piece.variable):
            return self.stored(self.law(piece, outcome))
        mean, spread, white = (self.stored(self.law(piece, part)) for part in Part)
        return mean + like(mean, spread @ white[:, outcome])

    def number(self, cell: Cell) -> Scalar:
        value = entries(self.slots[cell.slot])[cell.at]
        return (value.imag if cell.is_imaginary else value.real) if type(value) is acb else value

    def with_numbers(self, numbers: Mapping[Cell, Scalar]) -> dict[Slot, Value]:
        """The slots as they would be with these cells changed."""
        changed = {slot: entries(self.slots[slot]) for slot, _, _ in numbers}
        for (slot, at, is_imaginary), number in numbers.items():
            if slot.variable.domain is Domain.COMPLEX:
                old, number = acb(changed[slot][at]), real(number)
                number = acb(old.real, number) if is_imaginary else acb(number, old.imag)
            changed[slot][at] = number
        return {slot: like(self.slots[slot], cells) for slot, cells in changed.items()}

    def moved(self, numbers: Mapping[Cell, Scalar]) -> "World":
        twin = self.copy()
        twin.change(twin.with_numbers(numbers))
        return twin


class Varying(World):
    """A view of a world in which every cell of the unknowns carries a slope.

    A slope's key is the place of its cell in `cells`, which is far quicker to hash.
    """

    def __init__(self, world: World, unknowns: Iterable[Variable]) -> None:
        vars(self).update(vars(world))
        self._world, self._unknowns = world, frozenset(unknowns)
        self.cells: list[Cell] = []
        self._seeded: dict[Slot, Value] = {}
        self.scope = Scope(self, SOLVER_RATE)
        self.scope.known = world.scope.known_without(self._unknowns)

    def stored(self, slot: Slot) -> Value:
        value = self._world.stored(slot)
        if slot.variable not in self._unknowns or slot.part is Part.WHITE:
            return value
        if slot not in self._seeded:
            self.scope.rate += len(entries(value)) // 3
            cells = enumerate(entries(value))
            self._seeded[slot] = like(value, (self._seed(x, Cell(slot, at)) for at, x in cells))
        return self._seeded[slot]

    def _seed(self, number: Scalar, cell: Cell) -> Dual:
        slopes: dict[Hashable, Scalar] = {len(self.cells): ONE}
        self.cells.append(cell)
        if cell.slot.variable.domain is Domain.COMPLEX:
            slopes[len(self.cells)] = acb(0, 1)
            self.cells.append(cell._replace(is_imaginary=True))
        return Dual(SOLVER_TAG, number, slopes)

    def slopes(self, number: Scalar) -> dict[Cell, Scalar]:
        found: dict[Any, Scalar] = number.slopes if type(number) is Dual else {}
        return {self.cells[key]: slope for key, slope in found.items()}

"""Where an expression is evaluated: a point, and the variables bound on the way down."""

from collections.abc import Callable, Hashable, Iterator, Sequence, Set
from typing import Any, Protocol, TypeAlias

from flint import fmpq

from symcheck.core.nodes import Expr, Variable
from symcheck.core.scope import free_variables, is_random
from symcheck.numeric.evaluate.failures import Budget
from symcheck.numeric.evaluate.matrices import bounded
from symcheck.numeric.evaluate.scalars import Scalar, Value, integer

Code: TypeAlias = Callable[["Scope"], Value]
Indices: TypeAlias = tuple[int, ...]
_OUTCOME = "outcome"


class Values(Protocol):
    """What a point supplies."""

    budget: Budget

    def read(self, variable: Variable, indices: Indices, scope: "Scope") -> Value: ...

    def call(self, function: Variable, arguments: Sequence[Value], scope: "Scope") -> Value: ...


class Outcome:
    """The result of each independent experiment that has been looked at so far."""

    def __init__(self) -> None:
        self.results: dict[Hashable, int] = {}
        self._chances: dict[Hashable, Sequence[Scalar]] = {}

    def result(self, experiment: Hashable, chances: Sequence[Scalar]) -> int:
        self._chances[experiment] = chances
        return self.results.setdefault(experiment, 0)

    @property
    def probability(self) -> Scalar:
        chance = fmpq(1)
        for experiment, result in self.results.items():
            chance *= self._chances[experiment][result]
        return chance

    def advance(self) -> bool:
        while self.results:
            experiment, result = self.results.popitem()
            if result + 1 < len(self._chances[experiment]):
                self.results[experiment] = result + 1
                return True
        return False


class Scope:
    """`rate` is what one operation costs here, where numbers may carry slopes."""

    __slots__ = ("binds", "bound", "depth", "known", "outcome", "parent", "rate", "values")

    def __init__(self, values: Values, rate: int = 1) -> None:
        self.values, self.rate, self.depth = values, rate, 0
        self.bound: dict[Hashable, Any] = {}
        self.known: dict[Expr, Value] = {}
        self.binds: Hashable = None
        self.parent: Scope | None = None
        self.outcome = _NO_OUTCOME

    def bind(self, name: Hashable, value: Any) -> "Scope":
        """A sequence is bound to a function of its indices."""
        inner = object.__new__(Scope)
        inner.values, inner.rate, inner.outcome = self.values, self.rate, self.outcome
        inner.binds, inner.parent, inner.depth = name, self, self.depth + 1
        inner.bound, inner.known = {**self.bound, name: value}, {}
        return inner

    def moved_to(self, values: Values) -> "Scope":
        """The same bindings and outcome at another point, with nothing remembered."""
        moved = Scope(values, self.rate)
        moved.bound, moved.depth, moved.outcome = self.bound, self.depth, self.outcome
        return moved

    def outcomes(self) -> Iterator["Scope"]:
        """One scope for each outcome. What is evaluated in one decides which comes next."""
        outcome = Outcome()
        while True:
            inner = self.bind(_OUTCOME, None)
            inner.outcome = outcome
            yield inner
            if not outcome.advance():
                return

    def known_without(self, names: Set[Variable]) -> dict[Expr, Value]:
        return {node: x for node, x in self.known.items() if names.isdisjoint(free_variables(node))}

    def spend(self, work: int) -> None:
        self.values.budget.spend(work * self.rate)


_NO_OUTCOME = Outcome()


def reader(variable: Variable) -> Code:
    def read(scope: Scope) -> Value:
        found = scope.bound.get(variable) if scope.bound else None
        return scope.values.read(variable, (), scope) if found is None else found

    return read


def member_at(scope: Scope, sequence: Variable, indices: Indices) -> Value:
    found = scope.bound.get(sequence)
    return scope.values.read(sequence, indices, scope) if found is None else found(indices)


def member(scope: Scope, sequence: Variable, *indices: Scalar) -> Value:
    at, found = tuple(map(integer, indices)), scope.bound.get(sequence)
    return scope.values.read(sequence, at, scope) if found is None else found(at)


def call(scope: Scope, function: Variable, *arguments: Value) -> Value:
    return scope.values.call(function, arguments, scope)


def kept(node: Expr) -> Callable[[Scope, Code], Value]:
    """Remembers a subexpression's value for as long as nothing in it is bound anew."""
    needs = free_variables(node) | {_OUTCOME} if is_random(node) else free_variables(node)

    def value(scope: Scope, code: Code) -> Value:
        home = scope
        while home.parent is not None and home.binds not in needs:
            home = home.parent
        found = home.known.get(node)
        if found is None:
            found = home.known[node] = bounded(code(scope))
        return found

    return value

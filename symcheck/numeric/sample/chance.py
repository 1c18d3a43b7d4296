"""Random variables as tables over small experiments, each with a few results.

Variables that must be independent share no experiment; any others share one, so that they are
dependent. A variable whose variance is given can also be built as mean + spread * white noise.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import combinations, combinations_with_replacement, product
from math import isqrt
from random import Random

from flint import fmpq

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Relation, Role, Variable
from symcheck.core.printing import describe
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Fact, Has, Property
from symcheck.numeric.evaluate.failures import Undefined
from symcheck.numeric.evaluate.matrices import Matrix, shaped
from symcheck.numeric.evaluate.scalars import ONE, ZERO
from symcheck.numeric.evaluate.scope import Indices
from symcheck.numeric.sample.structured import reflected
from symcheck.numeric.sample.traits import subject


class Noise(Enum):
    """Which variables with a given variance are uncorrelated by construction."""

    NONE = auto()  # every variable is a plain table, and its moments are solved for
    ENTRIES = auto()
    MEMBERS = auto()
    ALL = auto()


class Chance:
    """`split` variables have independent members or entries; those of `alike` share one law."""

    def __init__(self, variables: Iterable[Variable], facts: Sequence[Fact]) -> None:
        self.variables = [variable for variable in variables if variable.random]
        self.split: set[Variable] = set()
        self.alike: set[Variable] = set()
        self.overstated: list[Fact] = []  # met by more independence than they ask for
        self._apart: set[frozenset[Variable]] = set()
        self._together: list[frozenset[Variable]] = []
        for fact in filter(is_independence, facts):
            self._take(fact)
        self._groups = self._dependent_groups()
        pairs = (pair for fact in facts for pair in second_moments(fact.statement))
        self.scaled = {about.variable for node, _, _ in pairs if (about := subject(node))}

    def _take(self, fact: Fact) -> None:
        parts = fact.statement.parts
        names = [[name for name in in_order([part]) if name.random] for part in parts]
        subjects = [subject(part) for part in parts]
        self._together.append(frozenset().union(*names))
        if not all(subjects):
            self.overstated.append(fact)
        if len(parts) == 1:
            self.split.update(names[0])
            if isinstance(fact.statement, Has) and fact.statement.property is Property.IID:
                self.alike.update(names[0])
        for (first, ours), (second, theirs) in combinations(zip(subjects, names, strict=True), 2):
            for one, other in product(ours, theirs):
                if one != other:
                    self._apart.add(frozenset((one, other)))
                elif first and second and first != second:
                    self.split.add(one)
                    self.overstated.append(fact)
                else:
                    raise Unsupported(f"cannot build an example in which {describe(fact)}")

    def _dependent_groups(self) -> list[list[Variable]]:
        groups: list[list[Variable]] = []
        for pair in combinations_with_replacement(self.variables, 2):
            if frozenset(pair) in self._apart or any(set(pair) <= set(g) for g in groups):
                continue
            group = list(dict.fromkeys(pair))
            for other in self.variables:
                if other not in group and all(
                    frozenset((other, x)) not in self._apart for x in group
                ):
                    group.append(other)
            groups.append(group)
        return groups

    def is_jointly_independent_by_luck(self, moment: Expr) -> bool:
        """Whether a variable in it is built apart from two others, which no one fact asks for."""
        names = [name for name in in_order([moment]) if name.random]
        return any(
            frozenset((name, one)) in self._apart
            and frozenset((name, other)) in self._apart
            and not any({name, one, other} <= stated for stated in self._together)
            for name in names
            for one, other in combinations(names, 2)
        )

    def is_split_by_entry(self, variable: Variable) -> bool:
        return variable in self.split and variable.role is Role.VALUE and variable.rows != n.ONE

    def experiments(self, variable: Variable, indices: Indices, anchor: int) -> list[Hashable]:
        """Beside split variables, one that has no index depends on their members at `anchor`."""
        found: list[Hashable] = []
        is_indexed = bool(indices) and variable.role is not Role.FUNCTION
        for number, group in enumerate(self._groups):
            if variable not in group:
                continue
            if not self.split.isdisjoint(group):
                found.append((number, indices if is_indexed else (anchor,)))
            if variable not in self.split:
                found.append((number, ()))
        return found


def is_independence(fact: Fact) -> bool:
    statement = fact.statement
    return isinstance(statement, Has) and statement.property in (Property.INDEPENDENT, Property.IID)


def second_moments(statement: object) -> Iterator[tuple[Expr, Expr, Expr]]:
    """Each equation's two random subjects, with what their covariance (or mean product) is."""
    if not isinstance(statement, Claim) or statement.relation is not Relation.EQ:
        return
    for moment, value in (statement.parts, statement.parts[::-1]):
        if isinstance(moment, n.Times) and isinstance(moment.factors[0], n.Indicator):
            moment, value = moment.factors[-1], n.Ratio(value, n.Times(1, *moment.factors[:-1]))
        first, second = _factors(moment)
        ours, theirs = subject(first), subject(second)
        if not ours or not theirs or ours.variable != theirs.variable or ours.entry:
            continue
        variable = ours.variable
        is_plain = variable.role is not Role.FUNCTION and variable.cols == n.ONE
        if variable.random and is_plain and variable not in in_order([value]):
            yield first, second, value


def _factors(moment: Expr) -> tuple[Expr, Expr]:
    match moment:
        case n.Variance() | n.Covariance():
            return moment.args[0], moment.args[-1]
        case n.Expectation(body=n.Power(base=base, exponent=2)):
            return base, base
        case n.Expectation(body=n.Times(factors=(first, second))):
            return first, second.body if isinstance(second, n.Transpose) else second
    return n.ZERO, n.ZERO


class WhiteNoise:
    """Gives out variables with mean 0 and variance 1, uncorrelated with those given before.

    The number of outcomes is a square, which makes the values rational.
    """

    def __init__(self, outcomes: int, random: Random, is_simple: bool) -> None:
        self._outcomes, self._taken = outcomes, 0
        turn = [0, *(random.choice((1, 2, -1, -3)) for _ in range(outcomes - 1))]
        self._turn = None if is_simple else shaped(map(fmpq, turn), outcomes, 1)

    def take(self, count: int) -> Matrix:
        """A row for each variable, and a column for each outcome."""
        size, first = self._outcomes, self._taken + 1
        self._taken += count
        if self._taken >= size:
            raise Undefined("there are too few outcomes for so many uncorrelated variables")
        cells = (ONE if r == first + c else ZERO for r in range(size) for c in range(count))
        columns = shaped(cells, size, count)
        if self._turn is not None:
            columns = reflected(columns, self._turn)
        # This reflection takes the first axis to the constant, and so the others to mean 0.
        normal = shaped([fmpq(1 - isqrt(size)), *[ONE] * (size - 1)], size, 1)
        return reflected(columns, normal).T * fmpq(isqrt(size))

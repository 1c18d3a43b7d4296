"""The atoms of one proof, its budget, and the two sorts of symbol: names and indices."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any, NamedTuple

from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.core.nodes import Domain, Variable
from symcheck.prove.normal.polynomial import (
    ANY_SIGN,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NOTHING,
    ONE,
    POSITIVE,
    Atom,
    Key,
    Kind,
    Poly,
)

DOMAIN_SIGNS = {
    Domain.POSITIVE: POSITIVE,
    Domain.NATURAL: POSITIVE,
    Domain.NONNEGATIVE: NONNEGATIVE,
    Domain.WHOLE: NONNEGATIVE,
}


class Sort(IntEnum):
    INTEGER = 1
    REAL = 2
    OUTCOME = 3  # of all the random variables: to sum over it is to take the mean
    BETWEEN = 4  # real, with the ends left out


class Extent(NamedTuple):
    """The values of an index, ends included as a rule; `None` is no end."""

    sort: Sort
    low: Poly | None = None
    high: Poly | None = None

    @property
    def ends(self) -> list[Poly]:
        return [end for end in (self.low, self.high) if end is not None]


def up_to(size: Poly) -> Extent:
    return Extent(Sort.INTEGER, ONE, size)


def extent(index: Atom) -> Extent:
    found: Extent = index.data[1]
    return found


def variable_of(name: Atom) -> Variable:
    found: Variable = name.data[1]
    return found


NAME = Kind(
    "name",
    sign=lambda name: DOMAIN_SIGNS.get(variable_of(name).domain, ANY_SIGN),
    is_integer=lambda name: variable_of(name).domain.is_integer,
    total=True,
)
INDEX = Kind(
    "index",
    sign=lambda index: POSITIVE if extent(index).low == ONE else ANY_SIGN,
    is_integer=lambda index: extent(index).sort is Sort.INTEGER,
    total=True,
)


class Algebra:
    """Interns atoms, so that equal forms are the same object, and counts the work done."""

    sign: Callable[[Poly], int]  # the signs that a form can have: set by `signs.Signs`

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.has_run_short = False  # in optional work
        self.used: set[int] = set()  # the facts that the forms made so far rest on
        self.independent: list[tuple[frozenset[Atom], int]] = []  # names, and the fact
        self.independent_members: dict[Atom, tuple[bool, int]] = {}  # one law too?, the fact
        self.memo: dict[Hashable, Any] = {}
        self._atoms: dict[Key, Atom] = {}
        self._pools: dict[Extent, list[Atom]] = {}

    def spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise OutOfBudget("the step is too large to prove: split it into smaller ones")

    @contextmanager
    def optional(self) -> Iterator[None]:
        """For work that a proof can do without: it may fail, and may spend half of what is left."""
        reserve = self.budget // 2
        self.budget -= reserve
        try:
            yield
        except Unsupported as error:
            self.has_run_short |= isinstance(error, OutOfBudget)
        finally:
            self.budget = max(self.budget, 0) + reserve

    def atom(
        self, kind: Kind, *args: Poly, data: Hashable = 0, bound: tuple[Atom, ...] = ()
    ) -> Atom:
        """The atom exactly as given: the caller has made it normal."""
        key = (kind, data, args, bound)
        found = self._atoms.get(key)
        return self._create(key) if found is None else found

    def _create(self, key: Key) -> Atom:
        self.spend(4)
        atom = self._atoms[key] = Atom(len(self._atoms) + 1)
        atom.algebra = self
        atom.kind, atom.data, atom.args, atom.bound = key
        if atom.kind is NAME or atom.kind is INDEX:
            atom.free, atom.height = frozenset((atom,)), 0
        elif atom.bound:
            parts = [*atom.args, *(end for index in atom.bound for end in extent(index).ends)]
            atom.free = NOTHING.union(*[part.free for part in parts]).difference(atom.bound)
            atom.height = atom.bound[0].data[0][0]
        else:
            atom.free = NOTHING.union(*[part.free for part in atom.args])
            atom.height = height(atom.args)
        atom.poly = Poly({((atom, 1),): 1}, atom)
        return atom

    def name(self, variable: Variable) -> Atom:
        return self.atom(NAME, data=(0, variable))

    def stand_in(self, variable: Variable) -> Atom:
        """A new name like the variable, of which nothing is known."""
        return self.atom(NAME, data=(len(self._atoms) + 1, variable.but(domain=Domain.REAL)))

    def index(self, values: Extent) -> Atom:
        """A new index, which stands for any of these values."""
        return self.atom(INDEX, data=(len(self._atoms), values))

    def spare_indices(self, taken: frozenset[Atom]) -> Callable[[Extent], Atom]:
        """Gives distinct indices that are not taken. They recur, so that work on them is shared."""
        unavailable = set(taken)

        def spare(values: Extent) -> Atom:
            pool = self._pools.setdefault(values, [])
            found = next((index for index in pool if index not in unavailable), None)
            if found is None:
                found = self.index(values)
                pool.append(found)
            unavailable.add(found)
            return found

        return spare

    def is_nonnegative(self, poly: Poly) -> bool:
        return not self.sign(poly) & NEGATIVE

    def is_positive(self, poly: Poly) -> bool:
        return self.sign(poly) == POSITIVE

    def is_nonzero(self, poly: Poly) -> bool:
        return not self.sign(poly) & NIL

    def is_within(self, value: Poly, values: Extent) -> bool:
        index = value.atom
        is_index = index is not None and index.kind is INDEX
        own = extent(index) if index is not None and is_index else None
        if own == values:
            return True
        if values.sort in (Sort.OUTCOME, Sort.BETWEEN) or (own and own.sort is Sort.OUTCOME):
            return False
        if values.sort is Sort.INTEGER and not value.is_integer:
            return False
        return (values.low is None or self.is_nonnegative(value - values.low)) and (
            values.high is None or self.is_nonnegative(values.high - value)
        )

    def is_inhabited(self, values: Extent) -> bool:
        if values.low is None or values.high is None:
            return True
        return self.is_nonnegative(values.high - values.low)


def height(polys: Iterable[Poly]) -> int:
    return max([atom.height for poly in polys for m in poly.terms for atom, _ in m], default=0)

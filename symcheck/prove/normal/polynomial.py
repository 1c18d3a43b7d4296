"""Polynomials over the rationals in atoms, and the algebra that interns the atoms of one proof.

An exponent is negative only on an atom that a side condition makes non-zero, and is a
fraction only on an atom that is never negative.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.core.nodes import Domain, Variable

Number: TypeAlias = int | Fraction
Monomial: TypeAlias = tuple[tuple["Atom", Number], ...]

# A set of possible signs is a sum of these.
NEGATIVE, NIL, POSITIVE = 1, 2, 4
NONNEGATIVE, NONZERO, ANY_SIGN = NIL | POSITIVE, NEGATIVE | POSITIVE, NEGATIVE | NIL | POSITIVE


@dataclass(frozen=True, eq=False)
class Kind:
    """How one sort of atom behaves.

    `rebuild` gives the normal form of an atom like the given one with new arguments, and new
    bound indices if it binds any. `power` rewrites a power that is not normal. `slope` is the
    derivative by the only argument. `derivative` is given a way to differentiate the arguments,
    and the name that varies. `log` is that of the absolute value.
    """

    name: str
    rebuild: Callable[[Atom, tuple[Poly, ...], tuple[Atom, ...]], Poly] | None = None
    power: Callable[[Atom, Number], Poly | None] | None = None
    sign: Callable[[Atom], int] | None = None
    slope: Callable[[Atom], Poly] | None = None
    derivative: Callable[[Atom, Callable[[Poly], Poly], Atom], Poly] | None = None
    log: Callable[[Atom], Poly | None] | None = None
    is_integer: Callable[[Atom], bool] | None = None
    symmetric: bool = False  # in its first two arguments
    total: bool = False  # has a value for all arguments


class Atom(int):
    """A factor that the ring cannot see into. It is its serial number, so it compares fast."""

    algebra: Algebra
    kind: Kind
    data: Any
    args: tuple[Poly, ...]
    bound: tuple[Atom, ...]
    free: frozenset[Atom]  # the symbols in it
    height: int  # how deeply binders nest in it
    poly: Poly
    outline: int | None = None  # see labelling.py

    def __repr__(self) -> str:
        if not self.args:
            return f"{getattr(self.data, 'name', self.kind.name)}#{int(self)}"
        return f"{self.kind.name}{list(self.bound) or ''}{list(self.args)}"


def ratio(top: Number, bottom: Number) -> Number:
    return whole(Fraction(top, bottom)) if bottom not in (1, -1) else top * bottom


def whole(number: Number) -> Number:
    return number.numerator if number.denominator == 1 else number


class Poly:
    """Immutable; `terms` holds no zero coefficient."""

    __slots__ = ("_atom", "_free", "_hash", "outline", "terms")

    def __init__(self, terms: dict[Monomial, Number], atom: Atom | None = None) -> None:
        """`atom` is the atom that it is, if that is known."""
        self.terms = terms
        self.outline: int | None = None  # see labelling.py
        self._atom = atom
        self._hash: int | None = None
        self._free = None if atom is None else atom.free

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __len__(self) -> int:
        return len(self.terms)

    def __iter__(self) -> Iterator[tuple[Monomial, Number]]:
        return iter(self.terms.items())

    def __repr__(self) -> str:
        terms = (" ".join([str(c), *(f"{a!r}^{e}" for a, e in m)]) for m, c in self)
        return " + ".join(terms).replace("^1 ", " ").removesuffix("^1") or "0"

    @property
    def free(self) -> frozenset[Atom]:
        if self._free is None:
            self._free = NOTHING.union(*[a.free for m in self.terms for a, _ in m])
        return self._free

    @property
    def atoms(self) -> list[Atom]:
        """The factors of its terms; not what is nested in them."""
        return list({atom: None for monomial in self.terms for atom, _ in monomial})

    @property
    def offset(self) -> Number:
        return self.terms.get((), 0)

    @property
    def value(self) -> Number | None:
        """The number that it is, if it is one."""
        return self.offset if len(self.terms) == (() in self.terms) else None

    @property
    def atom(self) -> Atom | None:
        """The atom that it is, if it is one."""
        if self._atom is not None or len(self.terms) != 1:
            return self._atom
        ((monomial, coefficient),) = self.terms.items()
        plain = coefficient == 1 and len(monomial) == 1 and monomial[0][1] == 1
        return monomial[0][0] if plain else None

    @property
    def is_integer(self) -> bool:
        return all(c.denominator == 1 and all(map(_is_integer, m)) for m, c in self)

    def __add__(self, other: Poly | Number) -> Poly:
        return total((self, _lift(other)))

    def __sub__(self, other: Poly | Number) -> Poly:
        return self + -other

    def __rsub__(self, other: Number) -> Poly:
        return -self + other

    def __neg__(self) -> Poly:
        return self * -1

    def __mul__(self, other: Poly | Number) -> Poly:
        if not isinstance(other, Poly):
            if other == 1:
                return self
            return Poly({m: whole(c * other) for m, c in self} if other else {})
        if (work := len(self.terms) * len(other.terms)) > 1:
            some = next(filter(None, (*self.terms, *other.terms)))
            some[0][0].algebra.spend(work)
        terms: dict[Monomial, Number] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                monomial, merged = _merge(left, right)
                if merged:
                    _add_into(terms, term(monomial), a * b)
                elif coefficient := terms.pop(monomial, 0) + a * b:
                    terms[monomial] = coefficient
        return Poly(terms)

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, exponent: int) -> Poly:
        assert exponent >= 0
        if exponent <= 1:
            return self if exponent else ONE
        if len(self) > 1:
            return product(self for _ in range(exponent))
        half = self ** (exponent // 2)
        return half * half * self ** (exponent % 2)

    def times(self, monomial: Monomial) -> Poly:
        """Multiply by raw powers, which cancel before they are expanded."""
        return total(term(_merge(own, monomial)[0]) * c for own, c in self)


NOTHING: frozenset[Atom] = frozenset()
ZERO, ONE = Poly({}), Poly({(): 1})


def _is_integer(factor: tuple[Atom, Number]) -> bool:
    atom, exponent = factor
    test = atom.kind.is_integer
    return exponent.denominator == 1 and exponent > 0 and test is not None and test(atom)


def constant(number: Number) -> Poly:
    return Poly({(): whole(number)} if number else {})


def _lift(value: Poly | Number) -> Poly:
    return value if isinstance(value, Poly) else constant(value)


def _merge(left: Monomial, right: Monomial) -> tuple[Monomial, bool]:
    """The product, and whether two powers of one atom met in it."""
    if not left or not right:
        return left or right, False
    powers = dict(left)
    merged = False
    for atom, exponent in right:
        if atom in powers:
            merged = True
            exponent = whole(exponent + powers.pop(atom))
        if exponent:
            powers[atom] = exponent
    return tuple(sorted(powers.items())), merged


def quotient(top: Monomial, bottom: Monomial) -> Monomial:
    return _merge(top, tuple((atom, -exponent) for atom, exponent in bottom))[0]


def term(monomial: Monomial) -> Poly:
    """The normal form of a sorted product of powers."""
    for at, (atom, exponent) in enumerate(monomial):
        rewritten = atom.kind.power(atom, exponent) if atom.kind.power else None
        if rewritten is not None:
            return term(monomial[:at] + monomial[at + 1 :]) * rewritten
    return Poly({monomial: 1})


def _add_into(terms: dict[Monomial, Number], poly: Poly, scale: Number) -> None:
    for monomial, coefficient in poly.terms.items():
        if updated := terms.pop(monomial, 0) + coefficient * scale:
            terms[monomial] = updated


def total(polys: Iterable[Poly]) -> Poly:
    first, *rest = [*polys] or [ZERO]
    if not rest:
        return first
    terms = dict(first.terms)
    for poly in rest:
        _add_into(terms, poly, 1)
    return Poly(terms)


def product(polys: Iterable[Poly]) -> Poly:
    result = ONE
    for poly in polys:
        result = poly if result is ONE else result * poly
    return result


def split(monomial: Monomial, symbols: Iterable[Atom]) -> tuple[Monomial, Monomial]:
    """The factors that are free of the symbols, and those that are not."""
    is_free = frozenset(symbols).isdisjoint
    outside: list[tuple[Atom, Number]] = []
    inside: list[tuple[Atom, Number]] = []
    for factor in monomial:
        (outside if is_free(factor[0].free) else inside).append(factor)
    return tuple(outside), tuple(inside)


def coefficient_of(atom: Atom, poly: Poly, exponent: Number = 1) -> Poly:
    terms = ((m, c) for m, c in poly if dict(m).get(atom, 0) == exponent)
    return Poly({tuple(factor for factor in m if factor[0] is not atom): c for m, c in terms})


def nested_atoms(poly: Poly) -> list[Atom]:
    """Every atom at any depth, once, outer ones first."""
    found = dict.fromkeys(poly.atoms)
    pending = list(found)
    for atom in pending:
        for inner in (inner for argument in atom.args for inner in argument.atoms):
            if inner not in found:
                found[inner] = None
                pending.append(inner)
    return pending


Key: TypeAlias = tuple[Kind, Hashable, tuple[Poly, ...], tuple[Atom, ...]]


# The two sorts of symbol, names and indices, and the atoms of one proof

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

"""Which signs a form can have, from its atoms' domains and from inequalities that are known."""

from collections.abc import Iterator
from itertools import product as combinations
from typing import NamedTuple

from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Domain
from symcheck.prove.normal.balls import sign_of_number
from symcheck.prove.normal.entries import DELTA, ENTRIES, LABEL
from symcheck.prove.normal.polynomial import (
    ANY_SIGN,
    INDEX,
    NAME,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Algebra,
    Atom,
    Monomial,
    Number,
    Poly,
    Sort,
    coefficient_of,
    extent,
    nested_atoms,
    quotient,
    ratio,
    variable_of,
)
from symcheck.prove.normal.powers import cleared_in_order, factored
from symcheck.prove.normal.substitution import is_bound_name, substitute, substitute_extent

DEPTH, MOST_INSTANCES, MOST_TERMS_COMPLETED = 3, 16, 10
DEEPEST_SQUARE = 8  # what is left may be a quadratic again, with numbers twice as long
DEEPEST_ASKING = 12  # a product asks for the sign of its factor, under a new index each time


class Known(NamedTuple):
    """`poly` has one of `signs` for all values of `variables`, by the fact `source`."""

    poly: Poly
    signs: int
    variables: tuple[Atom, ...] = ()
    source: int | None = None


def flipped(signs: int) -> int:
    return signs & NIL | (POSITIVE if signs & NEGATIVE else 0) | (signs & POSITIVE) >> 2


def _times(left: int, right: int) -> int:
    result = (left | right) & NIL
    result |= right & NONZERO if left & POSITIVE else 0
    return result | (flipped(right) & NONZERO if left & NEGATIVE else 0)


def _plus(left: int, right: int) -> int:
    result = (left | right) & NONZERO
    return ANY_SIGN if result == NONZERO else result | (left & right & NIL)


def _of_number(number: Number) -> int:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else NIL


def _raised(signs: int, exponent: Number) -> int:
    if exponent % 2 == 1:
        return signs
    return signs & NIL | (POSITIVE if signs & NONZERO else 0)


def fits(algebra: Algebra, values: dict[Atom, Poly]) -> bool:
    """Whether each variable's value lies in its range."""
    return all(
        algebra.is_within(value, substitute_extent(extent(variable), values))
        for variable, value in values.items()
    )


def some_value(variable: Atom) -> Poly:
    """A value that lies in the variable's range unless that is empty."""
    low = extent(variable).low
    return variable.poly if low is None else low


def subscripts(poly: Poly) -> list[Poly]:
    """What a variable that stands for any index could be, in this form."""
    found = [symbol.poly for symbol in sorted(poly.free) if symbol.kind is INDEX]
    for atom in nested_atoms(poly):
        if atom.kind in ENTRIES:
            found += [part for at, part in enumerate(atom.args) if at != atom.data[0]]
        elif atom.kind is DELTA:
            found += [inner.poly for inner in atom.args[0].atoms]
    return [part for part in dict.fromkeys(found) if not any(map(is_bound_name, part.free))]


class Signs:
    def __init__(self, algebra: Algebra) -> None:
        self._algebra = algebra
        self._known: list[Known] = []
        self._learnt: set[Known] = set()
        self._answers: dict[Poly, int] = {}
        self._instantiated: dict[tuple[Known, tuple[Poly, ...]], Known] = {}
        self._asking: set[Poly] = set()
        algebra.sign = self.of

    def learn(self, known: Known) -> None:
        poly, signs = known.poly, known.signs
        if poly.value is not None or known in self._learnt:
            return
        self._learnt.add(known)
        if not signs & POSITIVE:
            poly, signs = -poly, flipped(signs)
        if signs == POSITIVE and poly.is_integer:
            self._known.append(known._replace(poly=poly - 1, signs=NONNEGATIVE))
        self._known.append(known._replace(poly=poly, signs=signs))
        plain = (
            poly if signs & NEGATIVE or len(poly) == 1 else cleared_in_order(self._algebra, poly)
        )
        if plain != poly:
            self._known.append(known._replace(poly=plain, signs=signs))
        if not signs & NIL:
            for factor, _ in factored(poly).factors:
                if factor.atom is not None and factor.atom.kind.name == "abs":
                    factor = factor.atom.args[0]
                self._known.append(known._replace(poly=factor, signs=NONZERO))
        self._answers.clear()
        self._instantiated.clear()

    def of(self, poly: Poly) -> int:
        if (value := poly.value) is not None:
            return _of_number(value)
        if poly not in self._answers:
            if poly in self._asking or len(self._asking) > DEEPEST_ASKING:
                return ANY_SIGN
            self._asking.add(poly)
            try:
                self._answers[poly] = self._work_out(poly)
            finally:
                self._asking.remove(poly)
        if not self._answers[poly]:
            raise Unsupported("the facts contradict one another")
        return self._answers[poly]

    def _work_out(self, poly: Poly) -> int:
        self._algebra.spend(len(poly))
        atom = poly.atom
        if atom is None:
            possible = self._termwise(poly)
        else:
            possible = atom.kind.sign(atom) if atom.kind.sign else ANY_SIGN
        if possible.bit_count() == 1:
            return possible
        if not poly.free and (exact := sign_of_number(poly)) != ANY_SIGN:
            return exact
        relevant = list(self._relevant(poly))
        for known in relevant:
            if known.poly.terms.keys() == poly.terms.keys():
                monomial, coefficient = next(iter(poly))
                scale = ratio(coefficient, known.poly.terms[monomial])
                narrower = possible & _times(_of_number(scale), known.signs)
                if narrower != possible and known.poly * scale == poly:
                    possible = narrower
                    self._note(known)
        if possible.bit_count() > 1 and possible & POSITIVE:
            possible &= self._from_bounds(poly, DEPTH, atom)
        if possible.bit_count() > 1 and possible & NEGATIVE:
            possible &= flipped(self._from_bounds(-poly, DEPTH, atom))
        if possible.bit_count() > 1 and len(poly) > 1:
            possible &= self._factorwise(poly)
        if possible.bit_count() > 1 and 2 < len(poly) <= MOST_TERMS_COMPLETED:
            possible &= self._as_quadratic(poly)
        return possible

    def _as_quadratic(self, poly: Poly) -> int:
        """By completing the square: 4a (a x^2 + b x + c) = (2 a x + b)^2 + (4 a c - b^2)."""
        if len(self._asking) > DEEPEST_SQUARE:
            return ANY_SIGN
        for atom in poly.atoms:
            if {dict(monomial).get(atom, 0) for monomial in poly.terms} != {0, 1, 2}:
                continue
            c, b, a = (coefficient_of(atom, poly, exponent) for exponent in range(3))
            if len(a) == 1 and self.of(a) in (POSITIVE, NEGATIVE):
                return _times(self.of(a), _plus(NONNEGATIVE, self.of(a * c * 4 - b * b)))
        return ANY_SIGN

    def _note(self, known: Known) -> None:
        if known.source is not None:
            self._algebra.used.add(known.source)

    def _of_term(self, monomial: Monomial, coefficient: Number, unknown: Atom | None = None) -> int:
        possible = _of_number(coefficient)
        for atom, exponent in monomial:
            own = ANY_SIGN if atom is unknown else self.of(atom.poly)
            possible = _times(possible, _raised(own, exponent))
        return possible

    def _termwise(self, poly: Poly, unknown: Atom | None = None) -> int:
        possible = NIL
        for at, (monomial, coefficient) in enumerate(poly):
            own = self._of_term(monomial, coefficient, unknown)
            possible = _plus(possible, own) if at else own
            if possible == ANY_SIGN:
                break
        return possible

    def _factorwise(self, poly: Poly) -> int:
        unit, factors = factored(poly)
        possible = _of_number(unit)
        for factor, count in factors:
            possible = _times(possible, _raised(self.of(factor), count))
        return possible

    def _from_bounds(self, poly: Poly, depth: int, unknown: Atom | None) -> int:
        """Show poly >= 0 by taking away non-negative multiples of forms known to be so."""
        best = self._termwise(poly, unknown)
        if not best & NEGATIVE:
            return best
        if depth == 0:
            return ANY_SIGN
        self._algebra.spend(4 * len(poly))
        bounds = list(self._bounds(poly))
        doubtful = [(m, c) for m, c in poly if self._of_term(m, c, unknown) & NEGATIVE]
        # Every doubtful term must be met, so start with the one that has the fewest ways.
        ways = (list(self._covers(term, bounds, unknown)) for term in doubtful)
        best = ANY_SIGN
        for known, part, taken in min(ways, key=len):
            result = _plus(taken, self._from_bounds(poly - part, depth - 1, unknown))
            if result & best != best:
                best &= result
                self._note(known)
            if best == POSITIVE:
                break
        return best

    def _covers(
        self, term: tuple[Monomial, Number], bounds: list[Known], unknown: Atom | None
    ) -> Iterator[tuple[Known, Poly, int]]:
        """Non-negative multiples of the bounds that contain the term, with their signs."""
        monomial, coefficient = term
        powers = dict(monomial)
        self._algebra.spend(sum(len(known.poly) for known in bounds) // 4)
        for known in bounds:
            for own, scale in known.poly:
                if bool(own) != bool(monomial) or any(powers.get(a, 0) / e < 1 for a, e in own):
                    continue
                multiple, weight = quotient(monomial, own), ratio(coefficient, scale)
                taken = _times(self._of_term(multiple, weight, unknown), known.signs)
                if not taken & NEGATIVE:
                    self._algebra.spend(len(known.poly))
                    yield known, known.poly.times(multiple) * weight, taken

    def _bounds(self, poly: Poly) -> Iterator[Known]:
        atoms = poly.atoms
        for atom in atoms:
            if atom.kind is INDEX and extent(atom).sort is not Sort.OUTCOME:
                _, low, high = extent(atom)
                gaps = [] if low is None else [atom.poly - low]
                gaps += [] if high is None else [high - atom.poly]
                signs = POSITIVE if extent(atom).sort is Sort.BETWEEN else NONNEGATIVE
                yield from (Known(gap, signs) for gap in gaps)
            elif atom.kind is LABEL:
                yield Known(atom.args[0] - atom.poly, NONNEGATIVE)
                yield Known(atom.poly - 1, NONNEGATIVE)
            elif atom.kind is NAME and variable_of(atom).domain is Domain.NATURAL:
                yield Known(atom.poly - 1, NONNEGATIVE)
        for known in self._relevant(poly):
            if not known.signs & NEGATIVE and any(atom in atoms for atom in known.poly.atoms):
                yield known

    def _relevant(self, poly: Poly) -> Iterator[Known]:
        candidates: list[Poly] | None = None
        for known in self._known:
            if not known.variables:
                if not known.poly.free.isdisjoint(poly.free):
                    yield known
            elif known.poly.free.difference(known.variables) <= poly.free:
                candidates = subscripts(poly) if candidates is None else candidates
                yield from self._instances(known, candidates)

    def _instances(self, known: Known, candidates: list[Poly]) -> Iterator[Known]:
        present = [variable for variable in known.variables if variable in known.poly.free]
        absent = [variable for variable in known.variables if variable not in present]
        lows = {variable: some_value(variable) for variable in absent}
        if len(candidates) ** len(present) > MOST_INSTANCES:
            return
        for choice in combinations(candidates, repeat=len(present)):
            if (known, choice) not in self._instantiated:
                values = lows | dict(zip(present, choice, strict=True))
                if not fits(self._algebra, values):
                    continue
                instance = known._replace(poly=substitute(known.poly, values), variables=())
                self._instantiated[known, choice] = instance
            yield self._instantiated[known, choice]

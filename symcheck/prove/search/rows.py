"""Rows that contain a given term: one term of a hypothesis, found as a part of it."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import islice
from itertools import product as combinations

from symcheck.prove.certificate import Row
from symcheck.prove.hypotheses import Hypothesis
from symcheck.prove.matching import Values, could_be, matches, signature
from symcheck.prove.normal.entries import DELTA, ENTRIES
from symcheck.prove.normal.polynomial import (
    INDEX,
    NAME,
    Algebra,
    Atom,
    Monomial,
    Number,
    Poly,
    extent,
    product,
    quotient,
)
from symcheck.prove.normal.signs import fits, some_value, subscripts
from symcheck.prove.normal.substitution import opened
from symcheck.prove.normal.summation import SUM

MOST_ROWS_OF_ONE_MATCH = 8


@dataclass(frozen=True)
class Part:
    """One factor of a term, with a sum opened."""

    closed: Monomial
    indices: tuple[Atom, ...]
    factors: Monomial


def parts_of(monomial: Monomial) -> list[Part]:
    found = []
    for atom, exponent in monomial:
        if atom.kind is not SUM or exponent < 0:
            found.append(Part(((atom, exponent),), (), ((atom, exponent),)))
            continue
        for _ in range(int(exponent)):
            indices, (body,) = opened(atom)
            factors = next(iter(body.terms)) if len(body) == 1 else None
            closed = ((atom, 1),)
            found.append(Part(closed, indices, factors) if factors else Part(closed, (), closed))
    return found


def weight(monomial: Monomial) -> float:
    """How large a term is. Rewriting goes from large to small."""
    return sum(_weight_of(atom) * abs(float(exponent)) for atom, exponent in monomial)


def _weight_of(atom: Atom) -> float:
    if atom.kind is SUM:
        return max(map(weight, atom.args[0].terms))
    if atom.kind is DELTA or (atom.kind is NAME and atom.poly.is_integer):
        return 0.25
    return 1 if atom.kind in ENTRIES or not atom.args else 1.5


@dataclass(frozen=True)
class Pattern:
    """A term of a hypothesis. Its `units` are non-zero, so a term need not contain them."""

    hypothesis: Hypothesis
    summed: tuple[Atom, ...]
    factors: Monomial
    units: Monomial
    signatures: frozenset[Hashable]
    growth: float  # how much larger the hypothesis's largest term is


def patterns(algebra: Algebra, hypothesis: Hypothesis) -> Iterator[Pattern]:
    largest = max(map(weight, hypothesis.poly.terms))
    for monomial in hypothesis.poly.terms:
        fixed = (f for f in monomial if f[0].free.isdisjoint(hypothesis.variables))
        units = tuple(factor for factor in fixed if algebra.is_nonzero(factor[0].poly))
        for spared in dict.fromkeys(
            [units if units != monomial else (), units[1:]][: 1 + (units == monomial)]
        ):
            parts = parts_of(quotient(monomial, spared))
            factors = tuple(factor for part in parts for factor in part.factors)
            if factors or not (monomial or hypothesis.variables):
                yield Pattern(
                    hypothesis,
                    tuple(index for part in parts for index in part.indices),
                    factors,
                    spared,
                    frozenset(signature(atom) for atom, _ in factors),
                    largest - weight(monomial),
                )


class Target:
    """A term with its sums opened."""

    def __init__(self, algebra: Algebra, monomial: Monomial) -> None:
        self._algebra = algebra
        self._parts = parts_of(monomial)
        self._indices = {index for part in self._parts for index in part.indices}
        self._factors = [
            (at, atom, exponent)
            for at, part in enumerate(self._parts)
            for atom, exponent in part.factors
        ]
        self.signatures = frozenset(signature(atom) for _, atom, _ in self._factors)

    def rows(self, pattern: Pattern) -> Iterator[Row]:
        variables = frozenset(pattern.hypothesis.variables + pattern.summed)
        left = [exponent for _, _, exponent in self._factors]
        found = self._embeddings(pattern, 0, variables, {}, left)
        rows = (row for values, rest in found for row in self._rows(pattern, values, rest))
        return islice(rows, MOST_ROWS_OF_ONE_MATCH)

    def _embeddings(
        self,
        pattern: Pattern,
        at: int,
        variables: frozenset[Atom],
        known: Values,
        left: list[Number],
    ) -> Iterator[tuple[Values, list[Number]]]:
        """Each way to find the pattern's factors from this one on, with the powers left over."""
        if at == len(pattern.factors):
            yield known, left
            return
        wanted, power = pattern.factors[at]
        self._algebra.spend(1)
        for place, (_, atom, _) in enumerate(self._factors):
            if atom.kind is wanted.kind and left[place] / power >= 1:
                rest = [*left[:place], left[place] - power, *left[place + 1 :]]
                for values in matches(wanted, atom, variables, known):
                    yield from self._embeddings(pattern, at + 1, variables, values, rest)

    def _rows(self, pattern: Pattern, values: Values, left: list[Number]) -> Iterator[Row]:
        inner = [values[index].atom if index in values else None for index in pattern.summed]
        taken = set(inner)
        if len(taken) < len(inner) or not taken <= self._indices:
            return
        if any(
            i is None or not self._same_range(i, j)
            for i, j in zip(inner, pattern.summed, strict=True)
        ):
            return
        rest = [(at, atom, e) for (at, atom, _), e in zip(self._factors, left, strict=True) if e]
        variables = pattern.hypothesis.variables
        mentioned = [atom.free for _, atom, _ in rest] + [
            values[v].free for v in variables if v in values
        ]
        if not all(map(taken.isdisjoint, mentioned)):
            return
        touched = {at for (at, _, e), now in zip(self._factors, left, strict=True) if e != now}
        unknown = [variable for variable in variables if variable not in values]
        for choice in combinations(*(self._candidates(variable, taken) for variable in unknown)):
            chosen = {v: values[v] for v in variables if v in values} | dict(
                zip(unknown, choice, strict=True)
            )
            if fits(self._algebra, chosen):
                used = frozenset().union(*(value.free for value in choice))
                opened_parts = touched | {
                    at for at, part in enumerate(self._parts) if used.intersection(part.indices)
                }
                yield self._row(pattern, chosen, rest, opened_parts, taken)

    def _same_range(self, index: Atom, other: Atom) -> bool:
        return extent(index).sort == extent(other).sort

    def _candidates(self, variable: Atom, taken: set[Atom | None]) -> list[Poly]:
        """For a variable that the matched term does not mention."""
        whole = product(atom.poly for _, atom, _ in self._factors if atom.kind is not INDEX)
        found = [value for value in subscripts(whole) if taken.isdisjoint(value.free)]
        return [value for value in found if could_be(variable, value)] or [some_value(variable)]

    def _row(
        self,
        pattern: Pattern,
        values: Values,
        rest: list[tuple[int, Atom, Number]],
        touched: set[int],
        taken: set[Atom | None],
    ) -> Row:
        kept = [part.closed for at, part in enumerate(self._parts) if at not in touched]
        kept += [((atom, exponent),) for at, atom, exponent in rest if at in touched]
        multiplier = Poly({quotient((), pattern.units): 1})
        for factor in kept:
            multiplier = multiplier.times(factor)
        indices = (i for at in sorted(touched) for i in self._parts[at].indices if i not in taken)
        chosen = tuple(values[variable] for variable in pattern.hypothesis.variables)
        return Row(pattern.hypothesis, chosen, tuple(indices), multiplier)

"""Factors, reciprocals, absolute values and rational powers."""

import math
from fractions import Fraction
from typing import NamedTuple

import flint

from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.prove.normal.labelling import leading, outline
from symcheck.prove.normal.polynomial import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    POSITIVE,
    ZERO,
    Algebra,
    Atom,
    Kind,
    Monomial,
    Number,
    Poly,
    constant,
    product,
    quotient,
    ratio,
    term,
    total,
    whole,
)

MOST_TERMS_FACTORED, HIGHEST_DEGREE_FACTORED = 200, 60
HIGHEST_POWER, MOST_BITS, MOST_BITS_FACTORED = 10_000, 200_000, 64


class Factored(NamedTuple):
    """`unit` times each factor to its power. A factor is an atom, or has leading coefficient 1."""

    unit: Number
    factors: list[tuple[Poly, Number]]


def factored(poly: Poly) -> Factored:
    if not poly:
        raise Unsupported("a divisor, or the argument of a logarithm, is always zero")
    if poly.value is not None:
        return Factored(poly.value, [])
    memo = poly.atoms[0].algebra.memo
    if ("factored", poly) not in memo:
        memo["factored", poly] = _factor(poly)
    result: Factored = memo["factored", poly]
    return result


def content(poly: Poly) -> Monomial:
    """The lowest power of each atom over the terms."""
    powers = [dict(monomial) for monomial in poly.terms]
    lowest = ((atom, min(own.get(atom, 0) for own in powers)) for atom in sorted(poly.atoms))
    return tuple((atom, exponent) for atom, exponent in lowest if exponent)


def _factor(poly: Poly) -> Factored:
    if common := content(poly):
        unit, rest = factored(poly.times(quotient((), common)))
        bases = [(atom.args[0] if atom.kind is DIVISOR else atom.poly, e) for atom, e in common]
        powers: dict[Poly, Number] = {}
        for base, exponent in bases + rest:
            powers[base] = powers.get(base, 0) + exponent
        return Factored(unit, [(base, e) for base, e in powers.items() if e])
    unit, pieces = _irreducibles(poly)
    factors: list[tuple[Poly, Number]] = []
    for piece, count in pieces:
        scale = piece.terms[leading(piece)]
        unit *= scale**count
        factors.append((piece * ratio(1, scale), count))
    return Factored(unit, factors)


def _irreducibles(poly: Poly) -> tuple[Number, list[tuple[Poly, int]]]:
    """Of a polynomial with no content, taking its atoms (or roots of them) as unrelated."""
    atoms = poly.atoms
    powers = [dict(monomial) for monomial in poly.terms]
    roots = [math.lcm(*(own.get(atom, 0).denominator for own in powers)) for atom in atoms]
    rows = [
        tuple(int(own.get(atom, 0) * root) for atom, root in zip(atoms, roots, strict=True))
        for own in powers
    ]
    degree = max(map(sum, rows))
    if degree == 1 or degree > HIGHEST_DEGREE_FACTORED or len(poly) > MOST_TERMS_FACTORED:
        return 1, [(poly, 1)]
    atoms[0].algebra.spend(10 * len(poly))
    ring = flint.fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    scalars = (flint.fmpq(c.numerator, c.denominator) for c in poly.terms.values())
    unit, pieces = ring.from_dict(dict(zip(rows, scalars, strict=True))).factor()

    def monomial(row: tuple[int, ...]) -> Monomial:
        found = zip(atoms, row, roots, strict=True)
        return tuple(sorted((atom, ratio(int(e), root)) for atom, e, root in found if e))

    return _number(unit), [
        (Poly({monomial(row): _number(c) for row, c in piece.terms()}), int(count))
        for piece, count in pieces
    ]


def _number(value: flint.fmpq) -> Number:
    return ratio(int(value.p), int(value.q))


def primes(number: Number) -> list[tuple[Poly, Number]]:
    """The factors of a number's absolute value."""
    found: list[tuple[Poly, Number]] = []
    for part, side in ((abs(number.numerator), 1), (number.denominator, -1)):
        small = part.bit_length() <= MOST_BITS_FACTORED
        pieces = [(int(p), int(e)) for p, e in flint.fmpz(part).factor()] if small else [(part, 1)]
        found += [(constant(prime), side * count) for prime, count in pieces]
    return found


def raised(algebra: Algebra, base: Poly, exponent: Number) -> Poly:
    """A rational power, given that it is defined."""
    bits = max([c.numerator.bit_length() + c.denominator.bit_length() for _, c in base], default=0)
    if max(exponent, -exponent) > min(HIGHEST_POWER, MOST_BITS // max(bits, 1)):
        raise OutOfBudget("a power is too large to work out")
    if exponent.denominator != 1:
        return absolute(algebra, base, exponent)
    if exponent >= 0:
        return base ** int(exponent)
    unit, factors = factored(base)
    powers = (_power_of_factor(algebra, factor, count * exponent) for factor, count in factors)
    return product(powers) * whole(Fraction(unit) ** int(exponent))


def reciprocal(algebra: Algebra, poly: Poly) -> Poly:
    return raised(algebra, poly, -1)


def _power_of_factor(algebra: Algebra, factor: Poly, exponent: Number) -> Poly:
    atom = factor.atom or algebra.atom(DIVISOR, factor)
    return term(((atom, whole(exponent)),))


def absolute(algebra: Algebra, poly: Poly, exponent: Number = 1) -> Poly:
    """|poly| to a rational power."""
    if not poly and exponent > 0:
        return ZERO
    unit, factors = factored(poly)
    powers = []
    for factor, count in primes(unit) + factors:
        atom = factor.atom
        if atom is None or atom.kind.name not in ("abs", "exp"):
            atom = algebra.atom(ABS, factor)
        powers.append(term(((atom, whole(count * exponent)),)))
    return product(powers)


def _abs_power(atom: Atom, exponent: Number) -> Poly | None:
    """Whole powers leave the bars if the sign is known, and even ones always."""
    if 0 < exponent < 1:
        return None
    algebra, (inside,) = atom.algebra, atom.args
    count = math.floor(exponent)
    if algebra.is_nonnegative(inside):
        outside = raised(algebra, inside, count)
    elif algebra.is_nonnegative(-inside):
        outside = raised(algebra, -inside, count)
    elif count := count - count % 2:
        outside = raised(algebra, inside, count)
    else:
        return None
    return outside if exponent == count else outside * Poly({((atom, exponent - count),): 1})


DIVISOR = Kind(
    "divisor",
    rebuild=lambda atom, args, bound: args[0],
    power=lambda atom, e: raised(atom.algebra, atom.args[0], e) if e > 0 else None,
    sign=lambda atom: atom.algebra.sign(atom.args[0]),
    slope=lambda atom: constant(1),
)
ABS = Kind(
    "abs",
    rebuild=lambda atom, args, bound: absolute(atom.algebra, args[0]),
    power=_abs_power,
    sign=lambda atom: NONNEGATIVE if atom.algebra.sign(atom.args[0]) & NIL else POSITIVE,
    total=True,
)


def partial_fractions(monomial: Monomial, symbols: frozenset[Atom]) -> Poly | None:
    """One step towards a term whose numerator its divisors in `symbols` cannot reduce."""
    powers = dict(monomial)
    for atom, _ in monomial:
        if atom.kind is not DIVISOR or symbols.isdisjoint(atom.free):
            continue
        (divisor,) = atom.args
        pivot = _pivot(divisor, powers, symbols)
        if pivot is not None:
            scale = divisor.terms[pivot]
            rest = Poly({m: c for m, c in divisor if m != pivot})
            outside = quotient(monomial, pivot)
            lowered = term(quotient(outside, ((atom, -1),)))
            return total((lowered, -rest.times(outside))) * ratio(1, scale)
    return None


def _pivot(divisor: Poly, powers: dict[Atom, Number], symbols: frozenset[Atom]) -> Monomial | None:
    def rank(monomial: Monomial) -> list[tuple[bool, int, Atom, Number]]:
        found = ((not symbols.isdisjoint(a.free), outline(a), a, e) for a, e in monomial)
        return sorted(found, reverse=True)

    highest = max(divisor.terms, key=rank)
    if all(powers.get(atom, 0) >= exponent for atom, exponent in highest):
        return highest
    if len(divisor) == 2 and divisor.offset and any(powers.get(a, 0) < 0 for a, _ in highest):
        return ()
    return None


def cleared(poly: Poly) -> Poly:
    """A form that is zero exactly where this one is: divisors and non-zero factors are gone."""
    while poly:
        common = tuple(f for f in content(poly) if f[1] < 0 or f[0].algebra.is_nonzero(f[0].poly))
        if not common:
            break
        poly.atoms[0].algebra.spend(len(poly))
        before, poly = poly, poly.times(quotient((), common))
        if len(poly) == len(before) and not any(atom.kind.power for atom, _ in common):
            break
    return poly


def cleared_in_order(algebra: Algebra, poly: Poly) -> Poly:
    """Multiply only by what is positive: an even power, if the sign is not known."""
    for atom, exponent in content(poly) if poly else ():
        sign = algebra.sign(atom.poly)
        if sign == POSITIVE:
            poly = poly.times(((atom, -exponent),))
        elif sign == NEGATIVE:
            poly = poly.times(((atom, -exponent),)) * (-1 if exponent % 2 else 1)
        elif exponent < 0:
            poly = poly.times(((atom, -exponent + exponent % 2),))
    return poly

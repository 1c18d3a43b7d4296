"""Sums over any range, in terms of sums from 1 to a size."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import comb

import flint

from symcheck.prove.normal.defined import is_defined_at
from symcheck.prove.normal.entries import ENTRIES, is_above_zero
from symcheck.prove.normal.polynomial import (
    INDEX,
    NAME,
    ONE,
    Algebra,
    Atom,
    Extent,
    Monomial,
    Poly,
    Sort,
    constant,
    extent,
    split,
    total,
    up_to,
)
from symcheck.prove.normal.substitution import substitute

MOST_TERMS_WRITTEN_OUT, HIGHEST_POWER_SUMMED = 12, 12
Summer = Callable[[Atom, Poly], Poly]


def standard_sum(algebra: Algebra, index: Atom, monomial: Monomial, summed: Summer) -> Poly | None:
    """The sum of a term over one index, if it has a closed form or a more standard range."""
    _, low, high = extent(index)
    assert low is not None and high is not None
    if (
        low == ONE
        and high.atom is not None
        and high.atom.kind is NAME
        and _is_plain(index, monomial)
    ):
        return None
    body = Poly({monomial: 1})

    def at(value: Poly) -> Poly:
        return substitute(body, {index: value})

    def over(start: Poly, stop: Poly) -> Poly:
        new = algebra.index(Extent(Sort.INTEGER, start, stop))
        return summed(new, at(new.poly))

    outside, inside = split(monomial, [index])
    count = (high - low + 1).value
    if count is not None and count <= MOST_TERMS_WRITTEN_OUT:
        return total(at(low + step) for step in range(int(count)))
    is_power = all(atom is index and 0 < e <= HIGHEST_POWER_SUMMED for atom, e in inside)
    if is_power and algebra.is_nonnegative(high - low + 1):
        degree = int(inside[0][1]) if inside else 0
        return Poly({outside: 1}) * (_power_sum(degree, high) - _power_sum(degree, low - 1))
    side, shift = _plainer_index(index, inside)
    if shift or side < 0:
        new = algebra.index(
            Extent(Sort.INTEGER, *(end * side + shift for end in (low, high)[::side]))
        )
        return summed(new, at((new.poly - shift) * side))
    if low == ONE and not high.offset and not _is_index(high):
        return None
    if not algebra.is_nonnegative(high - low + 1):
        return None
    is_short = abs(int(high.offset)) <= MOST_TERMS_WRITTEN_OUT and high.value is None
    if low.value is not None and -MOST_TERMS_WRITTEN_OUT < low.value < 1:
        if algebra.is_nonnegative(high - low):
            return at(low) + over(low + 1, high)
    elif is_short and high.offset > 0 and algebra.is_nonnegative(high - low):
        return over(low, high - 1) + at(high)
    # The rest add terms and take them away again, so the terms must exist.
    if not is_defined_at(body, {index: algebra.index(Extent(Sort.INTEGER, ONE)).poly}):
        return None
    if low != ONE:
        return over(ONE, high) - over(ONE, low - 1) if algebra.is_positive(low) else None
    if is_short and high.offset < 0:
        return over(low, high + 1) - at(high + 1)
    outer = high.atom
    if outer is not None and outer.kind is INDEX and (size := extent(outer).high) is not None:
        new = algebra.index(up_to(size))
        return summed(new, at(new.poly) * (1 - is_above_zero(algebra, new.poly - high)))
    return None


def _is_plain(index: Atom, monomial: Monomial) -> bool:
    """The commonest case, told quickly: the index stands as a bare subscript, and only so."""
    args = [arg for atom, _ in monomial if index in atom.free for arg in atom.args or [ONE]]
    return any(arg.atom is index for arg in args) and all(
        arg.atom is index or index not in arg.free for arg in args
    )


def _is_index(poly: Poly) -> bool:
    return poly.atom is not None and poly.atom.kind is INDEX


def _power_sum(degree: int, top: Poly) -> Poly:
    """Faulhaber's formula for 1^d + ... + top^d."""
    terms = []
    for k in range(degree + 1):
        number = flint.fmpq.bernoulli(k)
        bernoulli = Fraction(int(number.p), int(number.q)) * (-1) ** k
        terms.append(top ** (degree + 1 - k) * (bernoulli * comb(degree + 1, k) / (degree + 1)))
    return total(terms)


def _subscripts(index: Atom, atom: Atom) -> Iterator[Poly]:
    for argument in atom.args:
        if index in argument.free and atom.kind in ENTRIES:
            yield argument
        elif index in argument.free:
            yield from (own for inner in argument.atoms for own in _subscripts(index, inner))


def _plainer_index(index: Atom, monomial: Monomial) -> tuple[int, Poly]:
    """The s and c of the subscript s * index + c to sum over: the only one, or the least."""
    found = list(dict.fromkeys(own for atom, _ in monomial for own in _subscripts(index, atom)))
    for side in (1, -1) if len(found) == 1 else ():
        shift = found[0] - index.poly * side
        if shift.is_integer and all(symbol.kind is NAME for symbol in shift.free):
            return side, shift
    shifts = [(own - index.poly).value for own in found]
    return 1, constant(min((c for c in shifts if c is not None and c.denominator == 1), default=0))

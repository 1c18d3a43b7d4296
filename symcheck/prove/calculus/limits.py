"""Finite one-sided limits. Trusted. Each is turned into a limit as t falls to 0."""

from symcheck.core.errors import Unsupported
from symcheck.prove.calculus.smoothness import is_smooth, is_smooth_factor
from symcheck.prove.normal.derivatives import Differentiation
from symcheck.prove.normal.exponentials import EXP, LOG, POWER, exp, log
from symcheck.prove.normal.functions import ARCTAN, COS, ERF, HALF, SIN, pi
from symcheck.prove.normal.polynomial import (
    NEGATIVE,
    ONE,
    POSITIVE,
    ZERO,
    Atom,
    Extent,
    Monomial,
    Number,
    Poly,
    Sort,
    coefficient_of,
    product,
    quotient,
    split,
    total,
)
from symcheck.prove.normal.powers import ABS, content, raised, reciprocal
from symcheck.prove.normal.substitution import rewritten, substitute

End = Poly | int  # 1 and -1 stand for the infinities
HIGHEST_ORDER = 8


def limit(poly: Poly, x: Atom, end: End, side: int) -> Poly:
    """From above if `side` is 1. The form must be defined near the end. Raises `Unsupported`."""
    t = x.algebra.index(Extent(Sort.BETWEEN, ZERO))
    if isinstance(end, Poly):
        return _Limit(t).of(substitute(poly, {x: end + t.poly * side}))
    with x.algebra.optional():
        return _Limit(t).of(substitute(poly, {x: reciprocal(x.algebra, t.poly) * end}))
    return _Limit(t).of(substitute(poly, {x: log(x.algebra, t.poly) * -end}))


class _Limit:
    def __init__(self, t: Atom) -> None:
        self._t, self._algebra = t, t.algebra
        self._log = self._algebra.atom(LOG, t.poly)

    def _at_zero(self, poly: Poly) -> Poly:
        return substitute(poly, {self._t: ZERO})

    def _is_smooth(self, poly: Poly) -> bool:
        return is_smooth(poly, self._t, self._at_zero)

    def of(self, poly: Poly) -> Poly:
        poly = rewritten(poly, frozenset([self._t]), self._as_exponential)
        fractions = Poly({m: c for m, c in poly if self._is_fraction(m)})
        others = (self._of_term(monomial) * c for monomial, c in poly - fractions)
        return total(others) + self._by_taylor(fractions)

    def _as_exponential(self, atom: Atom) -> Poly | None:
        if atom.kind is not POWER:
            return None
        base = atom.args[0]
        is_near_positive = self._is_smooth(base) and self._algebra.is_positive(self._at_zero(base))
        if not is_near_positive and self._direction(base) != 1:
            return None
        return exp(self._algebra, atom.args[1] * log(self._algebra, base))

    def _is_fraction(self, monomial: Monomial) -> bool:
        """Whether it is one smooth function over another."""
        return all(is_smooth_factor(atom, 1, self._t, self._at_zero) for atom, _ in monomial)

    def _by_taylor(self, poly: Poly) -> Poly:
        """L'Hopital's rule."""
        divisors = (
            tuple(f for f in content(poly) if f[1] < 0 and self._t in f[0].free) if poly else ()
        )
        top, bottom = poly.times(quotient((), divisors)), ONE.times(quotient((), divisors))
        for _ in range(HIGHEST_ORDER):
            if not (self._is_smooth(top) and self._is_smooth(bottom)):
                break
            above, below = self._at_zero(top), self._at_zero(bottom)
            if self._algebra.is_nonzero(below):
                return above * reciprocal(self._algebra, below)
            if above or below:
                break
            top, bottom = map(Differentiation(self._algebra, self._t), (top, bottom))
        raise Unsupported("no finite limit was found")

    def _of_term(self, monomial: Monomial) -> Poly:
        """Exponentials outweigh powers, and powers outweigh logarithms."""
        outside, inside = split(monomial, [self._t])
        power, exponent, values, rest = ZERO, ZERO, [], []
        for atom, count in inside:
            if atom is self._t or (atom.kind is ABS and atom.args[0] == self._t.poly):
                power += count
            elif atom.kind is EXP and not self._is_smooth(atom.poly):
                exponent += atom.args[0] * count
            elif atom.kind in (ARCTAN, ERF) and (side := self._direction(atom.args[0])):
                top = pi(self._algebra) * HALF if atom.kind is ARCTAN else ONE
                values.append(raised(self._algebra, top * side, count))
            else:
                rest.append((atom, count))
        if self._t not in (own := coefficient_of(self._log, exponent)).free:
            power, exponent = power + own, exponent - own * self._log.poly
        is_tame = all(
            self._is_bounded(atom, count) or (atom is self._log and count > 0)
            for atom, count in rest
        )
        if is_tame and (
            self._direction(exponent) < 0 or (not exponent and self._algebra.is_positive(power))
        ):
            return ZERO
        if not (exponent or values) or not (power.is_integer and power.value is not None):
            raise Unsupported("no finite limit was found")
        remaining = Poly({tuple(rest): 1}) * raised(self._algebra, self._t.poly, power.value)
        limits = [exp(self._algebra, self.of(exponent)), self.of(remaining)]
        return product([Poly({outside: 1}), *limits, *values])

    def _is_bounded(self, atom: Atom, count: Number) -> bool:
        is_wave = atom.kind in (SIN, COS) and count > 0
        return is_wave or is_smooth_factor(atom, count, self._t, self._at_zero)

    def _direction(self, poly: Poly) -> int:
        """1 or -1 if a polynomial in 1/t, plus something smooth, tends to that infinity; else 0."""
        lowest = min((dict(monomial).get(self._t, 0) for monomial in poly.terms), default=0)
        scaled = poly.times(((self._t, -lowest),)) if lowest < 0 else ZERO
        if not self._is_smooth(scaled):
            return 0
        return {POSITIVE: 1, NEGATIVE: -1}.get(self._algebra.sign(self._at_zero(scaled)), 0)

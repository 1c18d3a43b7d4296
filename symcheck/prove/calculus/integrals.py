"""Integrals, term by term. Trusted.

A term that has no closed form stays an atom. It need not converge by itself: taking a limit is
linear, so it extends to a linear map on all functions, and only linearity is ever used.
"""

from collections.abc import Callable

from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.prove.calculus.guesses import difficulty, guesses
from symcheck.prove.calculus.limits import End, limit
from symcheck.prove.calculus.smoothness import is_smooth
from symcheck.prove.calculus.standard import standard_integral
from symcheck.prove.normal.defined import is_defined_at
from symcheck.prove.normal.derivatives import Differentiation
from symcheck.prove.normal.entries import SIGNUM, solved_for
from symcheck.prove.normal.polynomial import (
    ZERO,
    Algebra,
    Atom,
    Extent,
    Kind,
    Monomial,
    Poly,
    Sort,
    extent,
    nested_atoms,
    product,
    quotient,
    split,
    total,
)
from symcheck.prove.normal.powers import ABS, factored, partial_fractions, raised, reciprocal
from symcheck.prove.normal.substitution import closed, is_bound_name, opened, substitute
from symcheck.prove.normal.summation import summed, unnested


def integral(algebra: Algebra, low: End, high: End, body: Callable[[Poly], Poly]) -> Poly:
    """`body` gives the integrand at a point, of which it may use that it lies between the ends."""
    if low == high:
        return ZERO
    if _is_in_order(algebra, high, low) and not _is_in_order(algebra, low, high):
        return -integral(algebra, high, low, body)
    x = algebra.index(Extent(Sort.REAL))
    if _is_in_order(algebra, low, high):
        x = algebra.index(
            Extent(Sort.BETWEEN, *(None if isinstance(e, int) else e for e in (low, high)))
        )
    integrand = body(x.poly)
    for atom in nested_atoms(integrand):
        cut = solved_for(x, atom.args[0]) if atom.kind in (ABS, SIGNUM) else None
        if cut is not None and _is_inside(algebra, low, cut, high):
            return integral(algebra, low, cut, body) + integral(algebra, cut, high, body)
    return _Integration(x, low, high).of(integrand)


def _is_inside(algebra: Algebra, low: End, cut: Poly, high: End) -> bool:
    is_free = not any(map(is_bound_name, cut.free))
    in_order = is_free and _is_in_order(algebra, low, cut) and _is_in_order(algebra, cut, high)
    return in_order and cut not in (low, high)


def _is_in_order(algebra: Algebra, low: End, high: End) -> bool:
    if isinstance(low, int) or isinstance(high, int):
        return low == -1 or high == 1
    return algebra.is_nonnegative(high - low)


class _Integration:
    def __init__(self, x: Atom, low: End, high: End) -> None:
        self._x, self._algebra, self._low, self._high = x, x.algebra, low, high
        self._done: dict[Monomial, Poly] = {}

    def of(self, poly: Poly) -> Poly:
        pieces = []
        for monomial, coefficient in poly:
            if (reduced := partial_fractions(monomial, self._x.free)) is not None:
                pieces.append(self.of(reduced) * coefficient)
                continue
            outside, inside = split(monomial, [self._x])
            if inside not in self._done:
                self._done[inside] = self._of_term(inside)
            pieces.append(self._done[inside] * Poly({outside: coefficient}))
        return total(pieces)

    def _of_term(self, monomial: Monomial) -> Poly:
        self._algebra.spend(20)
        indices, body = unnested(monomial, self._is_finite_sum)
        if indices:
            return summed(self._algebra, indices, self.of(body))
        found = standard_integral(monomial, self._x, self._low, self._high)
        if found is None and is_smooth(body, self._x):
            found = self._by_parts(monomial)
        return self._as_atoms(body) if found is None else found

    def _is_finite_sum(self, atom: Atom) -> bool:
        ranges = [extent(index) for index in atom.bound]
        is_fixed = all(self._x not in end.free for own in ranges for end in own.ends)
        return is_fixed and all(own.sort is Sort.INTEGER for own in ranges)

    def _by_parts(self, monomial: Monomial) -> Poly | None:
        """The term is the derivative of a guess, plus terms that are easier."""
        for guess in guesses(monomial, self._x):
            try:
                found = self._with_guess(monomial, guess)
            except OutOfBudget:
                raise
            except Unsupported:
                continue
            if found is not None:
                return found
        return None

    def _with_guess(self, monomial: Monomial, guess: Poly) -> Poly | None:
        x, whole = self._x, Poly({monomial: 1})
        if not is_smooth(guess, x):
            return None
        slope = Differentiation(self._algebra, x)(guess)
        pieces = [(split(m, [x]), c) for m, c in slope]
        scale = Poly({outside: c for (outside, inside), c in pieces if inside == monomial})
        rest = [inside for (_, inside), _ in pieces if inside != monomial]
        if not scale or any(difficulty(own, x) >= difficulty(monomial, x) for own in rest):
            scale, rest = _ratio_if_constant(slope, monomial, x), []
        if not self._algebra.is_nonzero(scale):
            return None
        ends = limit(guess, x, self._high, -1) - limit(guess, x, self._low, 1)
        easier = self.of(slope - whole * scale) if rest else ZERO
        return (ends - easier) * reciprocal(self._algebra, scale)

    def _as_atoms(self, body: Poly) -> Poly:
        """A smooth integrand is measured from 0, so that adjacent intervals add up."""
        algebra, ends = self._algebra, (self._low, self._high)
        anywhere = algebra.index(Extent(Sort.REAL))
        if is_defined_at(body, {self._x: anywhere.poly}) and is_smooth(
            everywhere := substitute(body, {self._x: anywhere.poly}), anywhere
        ):
            low, high = (_from_zero(anywhere, everywhere, end) for end in ends)
            return high - low
        return _atom(INTEGRAL, self._x, body, ends)


def _ratio_if_constant(slope: Poly, monomial: Monomial, x: Atom) -> Poly:
    """The slope over the term, if that is free of x; else 0."""
    over = slope.times(quotient((), monomial))
    if x in over.free and over:
        unit, factors = factored(over)
        if all(x not in base.free for base, _ in factors):
            return product(raised(x.algebra, base, count) for base, count in factors) * unit
    return ZERO if x in over.free else over


def _from_zero(x: Atom, body: Poly, end: End) -> Poly:
    if end == ZERO:
        return ZERO
    return _atom(INTEGRAL if isinstance(end, int) else ANTIDERIVATIVE, x, body, (ZERO, end))


def _atom(kind: Kind, x: Atom, body: Poly, ends: tuple[End, End]) -> Poly:
    finite = [end for end in ends if isinstance(end, Poly)]
    names, args = closed(x.algebra, [x], [body, *finite])
    infinities = tuple(end if isinstance(end, int) else 0 for end in ends)
    return x.algebra.atom(kind, *args, data=infinities, bound=names).poly


def _rebuild(atom: Atom, args: tuple[Poly, ...], indices: tuple[Atom, ...]) -> Poly:
    finite = iter(args[1:])
    low, high = (infinity or next(finite) for infinity in atom.data)
    return integral(atom.algebra, low, high, lambda x: substitute(args[0], {indices[0]: x}))


def _leibniz(atom: Atom, differentiate: Callable[[Poly], Poly], name: Atom) -> Poly:
    (x,), (body, _, end) = opened(atom)
    if not is_smooth(body, name):
        raise Unsupported("the integrand is not known to be smooth")
    inside = differentiate(body)
    under = integral(atom.algebra, ZERO, end, lambda point: substitute(inside, {x: point}))
    return under + substitute(body, {x: end}) * differentiate(end)


INTEGRAL = Kind("integral", _rebuild)
ANTIDERIVATIVE = Kind("antiderivative", _rebuild, derivative=_leibniz)

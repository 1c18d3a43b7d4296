"""The Gaussian, Gamma and Beta integrals, where they converge. Trusted."""

from symcheck.prove.calculus.limits import End
from symcheck.prove.normal.exponentials import exp, log, power
from symcheck.prove.normal.functions import FUNCTIONS, HALF, gamma, pi
from symcheck.prove.normal.polynomial import (
    NEGATIVE,
    ONE,
    POSITIVE,
    ZERO,
    Atom,
    Monomial,
    Number,
    Poly,
    coefficient_of,
    quotient,
    ratio,
)
from symcheck.prove.normal.powers import raised, reciprocal

HIGHEST_MOMENT = 12


def standard_integral(monomial: Monomial, x: Atom, low: End, high: End) -> Poly | None:
    """`x` ranges over the open interval. A term is recognised by its logarithm."""
    if (low, high) == (-1, 1):
        return _gaussian(monomial, x)
    if low != ZERO or high not in (ONE, 1):
        return None
    algebra, whole = x.algebra, Poly({monomial: 1})
    side = {POSITIVE: 1, NEGATIVE: -1}.get(algebra.sign(whole))
    if side is None:
        return None
    a, rest = _take(log(algebra, whole), log(algebra, x.poly))
    b, rest = _take(rest, log(algebra, 1 - x.poly)) if high == ONE else (ZERO, rest)
    if x in (a + b).free | a.free:
        return None
    if high == ONE:
        converges = not rest and algebra.is_positive(a + 1) and algebra.is_positive(b + 1)
        return FUNCTIONS["beta"](algebra, a + 1, b + 1) * side if converges else None
    terms = _polynomial(rest, x)
    if terms is None or len(terms) != 1 or 0 in terms:
        return None
    ((degree, scale),) = terms.items()
    shape = (a + 1) * ratio(1, degree)
    if not (algebra.is_positive(-scale) and algebra.is_positive(shape)):
        return None
    return gamma(algebra, shape) * power(algebra, -scale, -shape) * ratio(side, abs(int(degree)))


def _take(poly: Poly, logarithm: Poly) -> tuple[Poly, Poly]:
    """The logarithm's coefficient, and the rest."""
    assert logarithm.atom is not None
    found = coefficient_of(logarithm.atom, poly)
    return found, poly - found * logarithm


def _polynomial(poly: Poly, x: Atom) -> dict[Number, Poly] | None:
    degrees = dict.fromkeys(dict(monomial).get(x, 0) for monomial in poly.terms)
    terms = {degree: coefficient_of(x, poly, degree) for degree in degrees}
    return None if any(x in coefficient.free for coefficient in terms.values()) else terms


def _gaussian(monomial: Monomial, x: Atom) -> Poly | None:
    algebra, count = x.algebra, dict(monomial).get(x, 0)
    rest = Poly({quotient(monomial, ((x, count),) if count else ()): 1})
    if not 0 <= count <= HIGHEST_MOMENT or not algebra.is_positive(rest):
        return None
    terms = _polynomial(log(algebra, rest), x)
    if terms is None or not terms.keys() <= {1, 2} or not algebra.is_positive(-terms.get(2, ZERO)):
        return None
    variance, slope = reciprocal(algebra, terms[2] * -2), terms.get(1, ZERO)
    mean = slope * variance
    before, moment = ZERO, ONE
    for order in range(int(count)):
        before, moment = moment, mean * moment + variance * before * order
    area = raised(algebra, pi(algebra) * variance * 2, HALF) * exp(algebra, mean * slope * HALF)
    return area * moment

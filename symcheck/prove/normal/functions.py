"""Scalar functions in normal form. Each rule holds wherever the function is defined."""

import math
from collections.abc import Callable
from fractions import Fraction

from symcheck.core.errors import OutOfBudget
from symcheck.prove.normal.entries import signum
from symcheck.prove.normal.exponentials import exp, log, minus_one_to
from symcheck.prove.normal.labelling import leading
from symcheck.prove.normal.polynomial import (
    ANY_SIGN,
    ONE,
    POSITIVE,
    ZERO,
    Algebra,
    Atom,
    Kind,
    Number,
    Poly,
    constant,
    product,
    quotient,
    ratio,
    total,
)
from symcheck.prove.normal.powers import absolute, raised, reciprocal

HALF = Fraction(1, 2)
MOST_ANGLE_MULTIPLES, LONGEST_SHIFT, LARGEST_FACTORIAL = 12, 12, 2000
USUAL_SHIFT = 2

PI = Kind("pi", sign=lambda atom: POSITIVE, total=True)


def pi(algebra: Algebra) -> Poly:
    return algebra.atom(PI).poly


def _kind(name: str, slope: Callable[[Algebra, Poly], Poly] | None = None, **rest: object) -> Kind:
    return Kind(
        name,
        rebuild=lambda atom, args, bound: FUNCTIONS[name](atom.algebra, *args),
        slope=(lambda atom: slope(atom.algebra, atom.args[0])) if slope else None,
        **rest,  # type: ignore[arg-type]
    )


# Trigonometry


def _turn(algebra: Algebra, angle: Poly) -> tuple[Poly, Poly]:
    """Cosine and sine, by the addition formulas over the angle's terms."""
    cosine, sine = ONE, ZERO
    for monomial, coefficient in angle:
        count = abs(coefficient.numerator)
        step = Poly({monomial: ratio(1, coefficient.denominator)})
        if count > MOST_ANGLE_MULTIPLES:
            count, step = 1, step * count
        c, s = _turn_of_term(algebra, step)
        s = s if coefficient > 0 else -s
        for _ in range(count):
            cosine, sine = cosine * c - sine * s, sine * c + cosine * s
    return cosine, sine


def _turn_of_term(algebra: Algebra, angle: Poly) -> tuple[Poly, Poly]:
    if algebra.atom(PI) in angle.atoms:
        turns = angle.times(quotient((), ((algebra.atom(PI), 1),)))
        if turns.is_integer:
            return minus_one_to(algebra, turns), ZERO
        if turns.value in _SQUARED_COSINES:
            square = constant(_SQUARED_COSINES[turns.value])
            return raised(algebra, square, HALF), raised(algebra, 1 - square, HALF)
    inverse = angle.atom
    if inverse is not None and inverse.kind is ARCSIN:
        return raised(algebra, 1 - inverse.args[0] ** 2, HALF), inverse.args[0]
    if inverse is not None and inverse.kind is ARCTAN:
        cosine = raised(algebra, 1 + inverse.args[0] ** 2, -HALF)
        return cosine, cosine * inverse.args[0]
    return algebra.atom(COS, angle).poly, algebra.atom(SIN, angle).poly


_SQUARED_COSINES: dict[Number | None, Number] = {
    HALF: 0,
    Fraction(1, 3): Fraction(1, 4),
    Fraction(1, 4): HALF,
    Fraction(1, 6): Fraction(3, 4),
}


def cos(algebra: Algebra, angle: Poly) -> Poly:
    return _turn(algebra, angle)[0]


def sin(algebra: Algebra, angle: Poly) -> Poly:
    return _turn(algebra, angle)[1]


def _cos_power(atom: Atom, exponent: Number) -> Poly | None:
    if exponent < 2:
        return None
    pairs, odd = divmod(int(exponent), 2)
    return (1 - sin(atom.algebra, atom.args[0]) ** 2) ** pairs * atom.poly**odd


def _odd(kind: Kind, at_one: Number | None = None) -> Callable[[Algebra, Poly], Poly]:
    """An odd function; `at_one` is its value at 1, in multiples of pi."""

    def apply(algebra: Algebra, x: Poly) -> Poly:
        if not x:
            return ZERO
        side = 1 if x.terms[leading(x)] > 0 else -1
        if at_one is not None and x.value == side:
            return pi(algebra) * (at_one * side)
        return algebra.atom(kind, x * side).poly * side

    return apply


SIN = _kind("sin", cos, total=True)
COS = _kind("cos", lambda a, x: -sin(a, x), power=_cos_power, total=True)
ARCSIN = _kind("arcsin", lambda a, x: raised(a, 1 - x**2, -HALF))
ARCTAN = _kind("arctan", lambda a, x: reciprocal(a, 1 + x**2), total=True)
ERF = _kind("erf", lambda a, x: exp(a, -(x**2)) * raised(a, pi(a), -HALF) * 2, total=True)


# Gamma


def gamma(algebra: Algebra, x: Poly) -> Poly:
    if x.value is not None and x.value > 0 and (2 * x.value).denominator == 1:
        if x.value > LARGEST_FACTORIAL:
            raise OutOfBudget("a factorial is too large to work out")
        start = 1 if x.value.denominator == 1 else HALF
        rising = math.prod(start + step for step in range(int(x.value - start)))
        return (ONE if start == 1 else raised(algebra, pi(algebra), HALF)) * rising
    x, factors = _shifted(algebra, x)
    return product([algebra.atom(GAMMA, x).poly, *(raised(algebra, *own) for own in factors)])


def _shifted(algebra: Algebra, x: Poly) -> tuple[Poly, list[tuple[Poly, int]]]:
    """Another argument, and the factors by which Gamma differs there. Up is always safe."""
    factors: list[tuple[Poly, int]] = []
    while len(factors) < LONGEST_SHIFT and algebra.is_positive(x - 1):
        x -= 1
        factors.append((x, 1))
    while len(factors) < LONGEST_SHIFT and x.offset < USUAL_SHIFT and not algebra.is_positive(x):
        factors.append((x, -1))  # not 0, which is a pole
        x += 1
    return x, factors


def _digamma(algebra: Algebra, x: Poly) -> Poly:
    x, factors = _shifted(algebra, x)
    steps = (reciprocal(algebra, factor) * exponent for factor, exponent in factors)
    return total([algebra.atom(DIGAMMA, x).poly, *steps])


def _binomial(algebra: Algebra, top: Poly, count: Poly) -> Poly:
    if count.value is not None and count.is_integer and count.value <= LARGEST_FACTORIAL:
        if count.value < 0:
            return ZERO
        falling = product(top - step for step in range(int(count.value)))
        return falling * ratio(1, math.factorial(int(count.value)))
    if algebra.is_nonnegative(count) and algebra.is_nonnegative(top - count):
        below = gamma(algebra, count + 1) * gamma(algebra, top - count + 1)
        return gamma(algebra, top + 1) * reciprocal(algebra, below)
    return algebra.atom(BINOMIAL, top, count).poly


DIGAMMA, BINOMIAL, ROOT = _kind("digamma"), _kind("binomial"), _kind("root")
GAMMA = _kind(
    "gamma",
    lambda a, x: gamma(a, x) * a.atom(DIGAMMA, x).poly,
    sign=lambda atom: POSITIVE if atom.algebra.is_positive(atom.args[0]) else ANY_SIGN,
)


# The rest


def _floor(algebra: Algebra, x: Poly) -> Poly:
    exact = Poly({m: c for m, c in x if m and Poly({m: c}).is_integer}) + math.floor(x.offset)
    return exact if (x - exact).value is not None else exact + algebra.atom(FLOOR, x - exact).poly


FLOOR = _kind("floor", is_integer=lambda atom: True, total=True)


def _root(algebra: Algebra, x: Poly, degree: Poly) -> Poly:
    if degree.value and degree.is_integer and algebra.is_nonnegative(x):
        return raised(algebra, x, ratio(1, degree.value))
    if degree.value and degree.value % 2 == 1 and algebra.is_nonnegative(-x):
        return -raised(algebra, -x, ratio(1, degree.value))
    return algebra.atom(ROOT, x, degree).poly


def _over(
    top: Callable[[Algebra, Poly], Poly], bottom: Callable[[Algebra, Poly], Poly]
) -> Callable[[Algebra, Poly], Poly]:
    return lambda a, x: top(a, x) * reciprocal(a, bottom(a, x))


def _sinh(algebra: Algebra, x: Poly) -> Poly:
    return (exp(algebra, x) - exp(algebra, -x)) * HALF


def _cosh(algebra: Algebra, x: Poly) -> Poly:
    return (exp(algebra, x) + exp(algebra, -x)) * HALF


FUNCTIONS: dict[str, Callable[..., Poly]] = {
    "exp": exp,
    "log": log,
    "sqrt": lambda a, x: raised(a, x, HALF),
    "root": _root,
    "abs": absolute,
    "sign": signum,
    "floor": _floor,
    "ceiling": lambda a, x: -_floor(a, -x),
    "max": lambda a, x, y: total((x, y, absolute(a, x - y))) * HALF,
    "min": lambda a, x, y: total((x, y, -absolute(a, x - y))) * HALF,
    "sin": sin,
    "cos": cos,
    "tan": _over(sin, cos),
    "cot": _over(cos, sin),
    "sec": lambda a, x: reciprocal(a, cos(a, x)),
    "csc": lambda a, x: reciprocal(a, sin(a, x)),
    "arcsin": _odd(ARCSIN, HALF),
    "arccos": lambda a, x: pi(a) * HALF - FUNCTIONS["arcsin"](a, x),
    "arctan": _odd(ARCTAN, Fraction(1, 4)),
    "sinh": _sinh,
    "cosh": _cosh,
    "tanh": _over(_sinh, _cosh),
    "arsinh": lambda a, x: log(a, x + raised(a, x**2 + 1, HALF)),
    "arcosh": lambda a, x: log(a, x + raised(a, x**2 - 1, HALF)),
    "artanh": lambda a, x: (log(a, 1 + x) - log(a, 1 - x)) * HALF,
    "erf": _odd(ERF),
    "gamma": gamma,
    "digamma": _digamma,
    "beta": lambda a, x, y: gamma(a, x) * gamma(a, y) * reciprocal(a, gamma(a, x + y)),
    "factorial": lambda a, x: gamma(a, x + 1),
    "binomial": _binomial,
    # Complex variables never reach the normal form.
    "conjugate": lambda a, x: x,
    "re": lambda a, x: x,
    "im": lambda a, x: ZERO,
}

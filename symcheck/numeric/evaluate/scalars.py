"""Scalars: `fmpq`, the balls `arb` and `acb`, and dual numbers over any of them."""

from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

from flint import acb, arb, fmpq

from symcheck.core.errors import OutOfBudget
from symcheck.numeric.evaluate.failures import Imprecise, Undefined

Scalar: TypeAlias = Any
Value: TypeAlias = Any  # a scalar, or a two-dimensional object array of scalars

ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
MOST_BITS = 20_000  # a longer rational becomes a ball


class Dual:
    """A value with its slope in several directions. An inner derivative has a higher tag."""

    __slots__ = ("slopes", "tag", "value")

    def __init__(self, tag: int, value: Scalar, slopes: dict[Hashable, Scalar]) -> None:
        self.tag, self.value, self.slopes = tag, value, slopes

    def chain(self, value: Scalar, slope: Scalar) -> "Dual":
        """A function of this number, given the function's value and slope."""
        return Dual(self.tag, value, {key: own * slope for key, own in self.slopes.items()})

    def map(self, linear: Callable[[Scalar], Scalar]) -> "Dual":
        slopes = {key: linear(own) for key, own in self.slopes.items()}
        return Dual(self.tag, linear(self.value), slopes)

    def __add__(self, other: Scalar) -> "Dual":
        if type(other) is not Dual or other.tag < self.tag:
            return Dual(self.tag, self.value + other, self.slopes)
        if other.tag > self.tag:
            return other + self
        slopes = dict(self.slopes)
        for key, slope in other.slopes.items():
            slopes[key] = slopes[key] + slope if key in slopes else slope
        return Dual(self.tag, self.value + other.value, slopes)

    def __mul__(self, other: Scalar) -> Scalar:
        if type(other) is not Dual or other.tag < self.tag:
            return self.chain(self.value * other, other)
        if other.tag > self.tag:
            return other * self
        return self * other.value + other.chain(ZERO, self.value)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Dual":
        return self.chain(-self.value, -ONE)

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other


def primal(x: Scalar) -> Scalar:
    while type(x) is Dual:
        x = x.value
    return x


def is_complex(x: Scalar) -> bool:
    return type(primal(x)) is acb


def ball(x: Scalar) -> Scalar:
    return arb(x) if type(x) is fmpq else x


def magnitude(x: Scalar) -> Scalar:
    """An exact upper bound on the absolute value."""
    return ball(primal(x)).abs_upper()


def may_be_zero(x: Scalar) -> bool:
    if type(x) is fmpq:
        return not x
    return may_be_zero(x.value) if type(x) is Dual else bool(x.contains(0))


def is_zero(x: Scalar) -> bool:
    if not may_be_zero(x):
        return False
    if primal(x) == 0:  # `fmpq.is_zero` is always False in python-flint 0.9
        return True
    raise Imprecise


def real(x: Scalar) -> Scalar:
    """The plain number, which must be real."""
    x = primal(x)
    if type(x) is not acb:
        return x
    if not x.imag.contains(0):
        raise Undefined("a number that must be real is complex")
    return x.real


def sign(x: Scalar) -> int:
    x = real(x)
    return 0 if is_zero(x) else 1 if x > 0 else -1


def tidy(x: Scalar) -> Scalar:
    """A ball that is finite; as a rational, if it is one exactly and is not too long."""
    if not x.is_finite():
        raise OutOfBudget("a number here is too large to compute")
    if type(x) is arb and x.is_exact() and abs(x.man_exp()[1]) < MOST_BITS:
        return x.fmpq()
    return x


def whole(x: Scalar) -> int | None:
    """The integer that a number is, or None if it is none."""
    x = primal(x)
    if type(x) is not fmpq:
        if not x.contains_integer():
            return None
        x = tidy(real(x))
        if type(x) is not fmpq:
            raise Imprecise
    return int(x.p) if x.q == 1 else None


# Converting an index would cost more than the rest of a read, so small ones are known by identity.
_SMALL = [fmpq(count) for count in range(512)]
_SMALL_BY_ID = {id(x): int(x) for x in _SMALL}


def exactly(count: int) -> Scalar:
    return _SMALL[count] if 0 <= count < len(_SMALL) else fmpq(count)


def integer(x: Scalar) -> int:
    if (small := _SMALL_BY_ID.get(id(x))) is not None:
        return small
    if type(x) is fmpq and x.q == 1:
        return int(x.p)
    found = whole(x)
    if found is None:
        raise Undefined("an index or a size is not a whole number")
    return found


def bounded(x: Scalar) -> Scalar:
    """The same number, in bounded memory."""
    if type(x) is Dual:
        return x.map(bounded)
    return arb(x) if type(x) is fmpq and x.height_bits() > MOST_BITS else x


def reciprocal(x: Scalar) -> Scalar:
    if type(x) is Dual:
        value = reciprocal(x.value)
        return x.chain(value, -value * value)
    if is_zero(x):
        raise Undefined("there is a division by zero")
    return ONE / x


def divide(top: Value, bottom: Scalar) -> Value:
    if type(top) is type(bottom) is fmpq and bottom:
        return top / bottom
    return top * reciprocal(bottom)


def real_part(x: Scalar) -> Scalar:
    if type(x) is Dual:
        return x.map(real_part)
    return tidy(x.real) if type(x) is acb else x


def imaginary_part(x: Scalar) -> Scalar:
    if type(x) is Dual:
        return x.map(imaginary_part)
    return tidy(x.imag) if type(x) is acb else ZERO


def conjugate(x: Scalar) -> Scalar:
    if type(x) is Dual:
        return x.map(conjugate)
    return x.conjugate() if type(x) is acb else x


def roots_of(polynomial: Any) -> list[acb]:
    """The distinct roots of an `fmpq_poly`. Real ones have an imaginary part of exactly zero."""
    return [root for root, _ in polynomial.complex_roots()]


def widened(x: Scalar, error: Scalar) -> Scalar:
    """A ball that also holds every number within `error`, and likewise for the slopes."""
    if type(x) is Dual:
        return x.map(lambda part: widened(part, error))
    margin = arb(0, error)
    return x + (acb(margin, margin) if type(x) is acb else margin)

"""The value and the slope of each function of `core.functions`, and powers."""

from collections.abc import Callable
from functools import partial

from flint import acb, arb, fmpq, fmpz

from symcheck.core.errors import OutOfBudget
from symcheck.numeric.evaluate.failures import Imprecise, Undefined
from symcheck.numeric.evaluate.scalars import (
    HALF,
    MOST_BITS,
    ONE,
    ZERO,
    Dual,
    Scalar,
    ball,
    bounded,
    conjugate,
    divide,
    imaginary_part,
    integer,
    is_complex,
    is_zero,
    magnitude,
    may_be_zero,
    real,
    real_part,
    reciprocal,
    sign,
    tidy,
    whole,
)

Unary = Callable[[Scalar], Scalar]
LONGEST_PRODUCT = 1500  # factors in an exact factorial or binomial coefficient
HIGHEST_EXACT_ROOT = 12


def _require(condition: bool, what: str) -> None:
    if not condition:
        raise Undefined(f"{what} is outside its domain")


def _smooth(value: Unary, slope: Unary) -> Unary:
    def function(x: Scalar) -> Scalar:
        return x.chain(function(x.value), slope(x.value)) if type(x) is Dual else value(x)

    return function


def _analytic(method: str, slope: Unary, within: Callable[[Scalar], bool] | None = None) -> Unary:
    """A method of both kinds of ball. A complex argument takes the principal branch."""

    def value(x: Scalar) -> Scalar:
        if within is not None and type(x) is not acb:
            _require(within(x), f"the argument of {method}")
        return tidy(getattr(ball(x), method)())

    return _smooth(value, slope)


def _not_a_pole(x: Scalar) -> bool:
    return sign(x) > 0 or whole(x) is None


def _gamma(x: Scalar) -> Scalar:
    _require(is_complex(x) or _not_a_pole(x), "the argument of gamma")
    if type(x) is fmpq and x.q == 1 and x <= LONGEST_PRODUCT:
        return fmpq(fmpz.fac_ui(x.p - 1))
    return tidy(ball(x).gamma())


def _polygamma(order: int, x: Scalar) -> Scalar:
    if type(x) is Dual:
        return x.chain(_polygamma(order, x.value), _polygamma(order + 1, x.value))
    _require(is_complex(x) or _not_a_pole(x), "the argument of digamma")
    value = acb(x).polygamma(order)
    return tidy(value if is_complex(x) else value.real)


def _log(x: Scalar) -> Scalar:
    _require(not is_zero(x) and (is_complex(x) or x > 0), "the argument of a logarithm")
    return tidy(ball(x).log())


def _floor(x: Scalar) -> Scalar:
    x = real(x)
    if type(x) is fmpq:
        return fmpq(x.floor())
    below = tidy(x.floor())
    if type(below) is not fmpq:
        raise Imprecise
    return below


def _flat_unless(jumps: bool) -> Scalar:
    if jumps:
        raise Undefined("a derivative is taken at a jump or a corner")
    return ZERO


exp: Unary = _analytic("exp", lambda x: exp(x))
log: Unary = _smooth(_log, reciprocal)
sin: Unary = _analytic("sin", lambda x: cos(x))
cos: Unary = _analytic("cos", lambda x: -sin(x))
sinh: Unary = _analytic("sinh", lambda x: cosh(x))
cosh: Unary = _analytic("cosh", sinh)
gamma: Unary = _smooth(_gamma, lambda x: gamma(x) * _polygamma(0, x))
floor: Unary = _smooth(_floor, lambda x: _flat_unless(whole(x) is not None))
_real_sign: Unary = _smooth(lambda x: fmpq(sign(x)), lambda x: _flat_unless(is_zero(x)))


def squared_modulus(x: Scalar) -> Scalar:
    return real_part(x * conjugate(x))


def absolute(x: Scalar) -> Scalar:
    if is_complex(x):
        return sqrt(squared_modulus(x))
    return x * _real_sign(x) if type(x) is Dual else abs(x)


def _sign(x: Scalar) -> Scalar:
    if is_complex(x):
        return ZERO if is_zero(x) else divide(x, absolute(x))
    return _real_sign(x)


def maximum(x: Scalar, y: Scalar) -> Scalar:
    if type(x) is not Dual and type(y) is not Dual and may_be_zero(x - y):
        return x if is_exactly(x, y) else ball(real(x)).max(ball(real(y)))
    _flat_unless(is_zero(x - y))
    return x if sign(x - y) > 0 else y


def is_exactly(x: Scalar, y: Scalar) -> bool:
    return type(x) is fmpq and type(y) is fmpq and bool(x == y)


def sqrt(x: Scalar) -> Scalar:
    return power(x, HALF)


def _root(x: Scalar, degree: Scalar) -> Scalar:
    if not is_complex(x) and sign(x) < 0 and (whole(degree) or 0) % 2:
        return -power(-x, reciprocal(degree))
    _require(is_complex(x) or sign(x) >= 0, "the argument of a root")
    return power(x, reciprocal(degree))


def power(base: Scalar, exponent: Scalar) -> Scalar:
    if type(exponent) is Dual:
        return exp(exponent * log(base))
    if type(exponent) is fmpq and exponent.q == 1:
        return _whole_power(base, int(exponent.p))
    if is_zero(base):
        _flat_unless(type(base) is Dual)
        _require(sign(real_part(exponent)) >= 0, "a power of zero")
        return ONE if is_zero(exponent) else ZERO
    if type(base) is Dual:
        value = power(base.value, exponent)
        return base.chain(value, divide(value * exponent, base.value))
    if not is_complex(base) and base < 0:
        _require(whole(exponent) is not None, "a root or power of a negative number")
        return _whole_power(base, integer(exponent))
    if type(base) is fmpq and type(exponent) is fmpq and exponent.q <= HIGHEST_EXACT_ROOT:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return _whole_power(root, int(exponent.p))
    return tidy(ball(base) ** ball(exponent))


def _whole_power(base: Scalar, exponent: int) -> Scalar:
    if exponent <= 0:
        return _whole_power(reciprocal(base), -exponent) if exponent else ONE
    if type(base) is Dual:
        lower = _whole_power(base.value, exponent - 1)
        return base.chain(lower * base.value, lower * exponent)
    if type(base) is fmpq:
        if base.height_bits() <= 1:  # 0, 1 or -1
            return base if exponent % 2 else base * base
        if base.height_bits() * exponent <= MOST_BITS:
            return base**exponent
    if exponent.bit_length() > MOST_BITS // 10:
        raise OutOfBudget("a number here is too large to compute")
    if not may_be_zero(base):
        return tidy(ball(base) ** exponent)
    # FLINT gives no power of a ball around zero.
    around = arb(0, (magnitude(base) ** exponent).upper())
    return acb(around, around) if is_complex(base) else around


def _factorial(x: Scalar) -> Scalar:
    _require(sign(x) >= 0, "the argument of a factorial")
    return gamma(x + ONE)


def _beta(a: Scalar, b: Scalar) -> Scalar:
    _require(sign(a) > 0 and sign(b) > 0, "an argument of the beta function")
    return divide(gamma(a) * gamma(b), gamma(a + b))


def _binomial(x: Scalar, k: Scalar) -> Scalar:
    count = None if type(k) is Dual else whole(k)
    if count is not None and type(x) is fmpq and x.q == 1 and x >= 0:
        count = min(count, int(x.p) - count)
    if count is None or count > LONGEST_PRODUCT:
        return divide(gamma(x + ONE), gamma(k + ONE) * gamma(x - k + ONE))
    if count < 0:
        return ZERO
    return divide(_falling(x, 0, count), fmpq(fmpz.fac_ui(fmpz(count))))


def _falling(x: Scalar, start: int, stop: int) -> Scalar:
    """(x - start) ... (x - stop + 1), split in halves to keep the factors short."""
    if type(x) is fmpq and x.q == 1 and x.height_bits() * (stop - start) <= MOST_BITS:
        return fmpq((x.p - stop + 1).rising(stop - start))
    if stop - start <= 1:
        return x - start if stop > start else ONE
    middle = (start + stop) // 2
    return bounded(_falling(x, start, middle) * _falling(x, middle, stop))


def _inverse_root(x: Scalar) -> Scalar:
    return reciprocal(sqrt(x))


def _within_one(x: Scalar) -> bool:
    return sign(ONE - x) >= 0 and sign(ONE + x) >= 0


FUNCTIONS: dict[str, Callable[..., Scalar]] = {
    "exp": exp,
    "log": log,
    "sqrt": sqrt,
    "root": _root,
    "abs": absolute,
    "sign": _sign,
    "floor": floor,
    "ceiling": lambda x: -floor(-x),
    "max": maximum,
    "min": lambda x, y: -maximum(-x, -y),
    "sin": sin,
    "cos": cos,
    "tan": lambda x: divide(sin(x), cos(x)),
    "cot": lambda x: divide(cos(x), sin(x)),
    "sec": lambda x: reciprocal(cos(x)),
    "csc": lambda x: reciprocal(sin(x)),
    "arcsin": _analytic("asin", lambda x: _inverse_root(ONE - x * x), _within_one),
    "arccos": _analytic("acos", lambda x: -_inverse_root(ONE - x * x), _within_one),
    "arctan": _analytic("atan", lambda x: reciprocal(ONE + x * x)),
    "sinh": sinh,
    "cosh": cosh,
    "tanh": _analytic("tanh", lambda x: _whole_power(cosh(x), -2)),
    "arsinh": _analytic("asinh", lambda x: _inverse_root(x * x + ONE)),
    "arcosh": _analytic(
        "acosh",
        lambda x: _inverse_root(x - ONE) * _inverse_root(x + ONE),
        lambda x: sign(x - 1) >= 0,
    ),
    "artanh": _analytic("atanh", lambda x: reciprocal(ONE - x * x), lambda x: sign(1 - x * x) > 0),
    "erf": _analytic("erf", lambda x: exp(-x * x) * (2 / arb.const_sqrt_pi())),
    "gamma": gamma,
    "digamma": partial(_polygamma, 0),
    "beta": _beta,
    "factorial": _factorial,
    "binomial": _binomial,
    "conjugate": conjugate,
    "re": real_part,
    "im": imaginary_part,
}

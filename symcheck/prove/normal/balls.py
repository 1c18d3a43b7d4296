"""The sign of a form that is a number, by interval arithmetic."""

from collections.abc import Callable

import flint
from flint import arb

from symcheck.prove.normal.polynomial import ANY_SIGN, NEGATIVE, POSITIVE, Atom, Number, Poly

PRECISIONS = (64, 4096)  # bits
_FUNCTIONS: dict[str, Callable[..., arb]] = {
    "pi": arb.pi,
    "divisor": lambda x: x,
    "abs": abs,
    "exp": arb.exp,
    "log": lambda x: abs(x).log(),
    "sin": arb.sin,
    "cos": arb.cos,
    "arcsin": arb.asin,
    "arctan": arb.atan,
    "erf": arb.erf,
    "gamma": arb.gamma,
    "digamma": arb.digamma,
    "floor": arb.floor,
}


def sign_of_number(poly: Poly) -> int:
    for precision in PRECISIONS:
        with flint.ctx.workprec(precision):
            ball = _ball(poly)
        if ball > 0 or ball < 0:
            return POSITIVE if ball > 0 else NEGATIVE
    return ANY_SIGN


def _exact(number: Number) -> arb:
    return arb(flint.fmpq(number.numerator, number.denominator))


def _ball(poly: Poly) -> arb:
    result = arb(0)
    for monomial, coefficient in poly:
        term = _exact(coefficient)
        for atom, exponent in monomial:
            term *= _of_atom(atom) ** _exact(exponent)
        result += term
    return result


def _of_atom(atom: Atom) -> arb:
    atom.algebra.spend(10)
    function = _FUNCTIONS.get(atom.kind.name)
    return arb.nan() if function is None else function(*map(_ball, atom.args))

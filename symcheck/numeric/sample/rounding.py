r"""What `\approx` says of a number that is written out.

It holds if the number is a correct rounding. It fails only if no tolerance could be meant:
the number shows precise digits and they are wrong, or it is far from the value.
"""

from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr
from symcheck.core.scope import free_variables
from symcheck.core.statements import Claim
from symcheck.numeric.evaluate.code import evaluate
from symcheck.numeric.evaluate.scalars import HALF, Scalar, sign
from symcheck.numeric.evaluate.scope import Scope

PRECISE_DIGITS = 3


class Figure(NamedTuple):
    """`digits` are the significant ones, and `unit` is the value of the last place."""

    digits: str
    unit: Expr

    @property
    def is_precise(self) -> bool:
        """1.25 and 1.20 may be round figures for anything near them; 1.27 and 1.250 are not."""
        return len(self.digits) >= PRECISE_DIGITS + (self.digits[-1:] in "05")


def is_rounding(claim: Claim, left: Scalar, right: Scalar, scope: Scope) -> bool:
    """Raises `Unsupported` if it is none, but may be meant as a loose approximation."""
    figures = _figures(claim)
    gap = abs(left - right)
    half = max(abs(evaluate(figure.unit, scope)) for figure in figures) * HALF
    if sign(half - gap) >= 0:
        return True
    size = max(abs(left), abs(right))
    is_far = left != 0 and right != 0 and gap > size * HALF
    is_wrong = all(x.is_precise for x in figures) and gap > half + size * _error_of_inputs(claim)
    if is_far or is_wrong:
        return False
    raise Unsupported(r"the sides differ in the digits shown, and $\approx$ does not say how much")


@lru_cache(maxsize=256)
def _figures(claim: Claim) -> list[Figure]:
    """A decimal times a constant, as in 0.25 pi, counts only where no side is a plain number."""
    for any_factor in (False, True):
        if found := [x for side in claim.parts if (x := _figure(side, any_factor))]:
            return found
    raise Unsupported(r"$\approx$ is checked only against a rounded number, such as $3.14$")


def _figure(node: Expr, any_factor: bool) -> Figure | None:
    if isinstance(node, n.Decimal):
        return Figure(_digits(node), n.Power(10, -node.places))
    if node.is_Integer:  # its final zeros may be mere padding
        written = str(abs(node.p))
        digits = written.rstrip("0")
        return Figure(digits, n.Power(10, len(written) - len(digits) if digits else 0))
    if isinstance(node, n.Negative):
        return _figure(node.body, any_factor)
    if isinstance(node, n.Times | n.Ratio) and not free_variables(node):
        first, *rest = node.args
        is_scientific = all(isinstance(x, n.Power) and literal(x.base) == 10 for x in rest)
        is_percent = isinstance(node, n.Ratio) and rest == [100]
        is_scaled = is_scientific or is_percent or (any_factor and isinstance(first, n.Decimal))
        if is_scaled and (figure := _figure(first, any_factor)):
            return figure._replace(unit=type(node)(figure.unit, *rest))
    return None


def _digits(decimal: n.Decimal) -> str:
    return str(abs(decimal.value) * 10**decimal.places).lstrip("0")


def _error_of_inputs(claim: Claim) -> Scalar:
    """The relative error that a calculation gets from decimals that may be rounded themselves."""
    calculations = (side for side in claim.parts if not _figure(side, any_factor=False))
    inputs = (_digits(x) for side in calculations for x in n.walk(side) if isinstance(x, n.Decimal))
    return sum(fmpq(1, 2 * int(digits)) for digits in inputs if len(digits) >= PRECISE_DIGITS)

"""Integrals by the double-exponential rule, which copes with singular and infinite ends.

The step is halved until two results agree. Each halving about doubles the correct digits, so
their difference overstates the error. What has not converged has no value.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import count, pairwise

from flint import arb, ctx

from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.core.nodes import Variable
from symcheck.numeric.evaluate.breaks import Break, zeros
from symcheck.numeric.evaluate.convergence import size_of, with_error
from symcheck.numeric.evaluate.failures import Imprecise, Unsettled
from symcheck.numeric.evaluate.scalars import ZERO, Scalar, Value, ball, may_be_zero, real
from symcheck.numeric.evaluate.scope import Code, Scope

Integrand = Callable[[Scalar], Value]
FIRST_LEVEL, LAST_LEVEL = 1, 7  # the step is 2 ** -level
FURTHEST = 6  # in the rule's own variable; there x is within 1e-137 of an end
AGREEMENT = 1e-9
NEGLIGIBLE = 1e-14
WORST = 1e-6
WORK_OF_A_NODE = 6


def integral(
    scope: Scope,
    body: Code,
    variable: Variable,
    low: Scalar,
    high: Scalar,
    kinds: Sequence[Break],
    *breaks: Code,
) -> Value:
    def at(code: Code, x: Scalar) -> Value:
        scope.spend(WORK_OF_A_NODE)
        return code(scope.bind(variable, x))

    if _is_before(high, low):
        return -integral(scope, body, variable, high, low, kinds, *breaks)
    place = partial(_place, _plain(low), _plain(high))
    cuts: list[Scalar] = []
    for kind, code in zip(kinds, breaks, strict=True):
        for cut in zeros(kind, partial(at, code), place):
            is_new = all(not may_be_zero(cut - other) for other in cuts)
            if is_new and _is_before(low, cut) and _is_before(cut, high):
                cuts.append(cut)
    cuts.sort(key=lambda cut: ball(real(cut)).mid())
    if not cuts and type(low) is float and type(high) is float:
        cuts = [ZERO]
    pieces = (_piece(partial(at, body), *ends) for ends in pairwise([low, *cuts, high]))
    return sum(pieces, next(pieces))


def _plain(end: Scalar) -> Scalar:
    return end if type(end) is float else ball(real(end))


def _is_before(first: Scalar, second: Scalar) -> bool:
    if type(first) is float or type(second) is float:
        ends = [end if type(end) is float else 0.0 for end in (first, second)]
        return ends[0] < ends[1]
    return bool(real(second - first) > 0)


def _place(low: Scalar, high: Scalar, fraction: Scalar) -> Scalar:
    if type(low) is not float and type(high) is not float:
        return low + (high - low) * fraction
    above = 0 if type(high) is not float else fraction / (1 - fraction)
    below = 0 if type(low) is not float else (1 - fraction) / fraction
    return next((end for end in (low, high) if type(end) is not float), 0) + above - below


@lru_cache(maxsize=20_000)
def _node(t: float, endless: bool, precision: int) -> tuple[Scalar, Scalar]:
    """The distance from the nearer end of a unit range, or from a half line's end; its weight."""
    stretch = arb.pi() * arb(t).cosh()
    growth = (arb.pi() * arb(t).sinh()).exp()
    if endless:
        return growth.sqrt(), growth.sqrt() * stretch / 2
    return min(growth, 1 / growth) / (1 + min(growth, 1 / growth)), stretch * growth / (
        1 + growth
    ) ** 2


def _piece(function: Integrand, low: Scalar, high: Scalar) -> Value:
    if type(low) is float and type(high) is float:
        raise Unsupported("an integral cannot start and end at the same infinity")
    endless = type(low) is float or type(high) is float
    width = None if endless else high - low
    if width == 0:
        return function(low) * ZERO

    def term(t: float) -> Value:
        distance, weight = _node(t, endless, ctx.prec)
        if endless:
            return function(high - distance if type(low) is float else low + distance) * weight
        x = low + width * distance if t < 0 else high - width * distance
        return function(x) * (width * weight)

    return _trapezoid(term)


def _trapezoid(term: Callable[[float], Value]) -> Value:
    step = 2.0**-FIRST_LEVEL
    terms = {0.0: term(0.0)}
    (start, before), (stop, after) = (_reach(term, terms, side * step) for side in (-1, 1))
    total = sum(terms.values(), terms[0.0] * ZERO)
    scale = sum(map(size_of, terms.values()))
    tail, changes = before + after, []
    if tail > scale * WORST:
        raise Unsettled("an integral does not converge")
    for _ in range(FIRST_LEVEL, LAST_LEVEL):
        fresh = [term(start + step * (at + 0.5)) for at in range(round((stop - start) / step))]
        added = sum(fresh[1:], fresh[0])
        step /= 2
        changes.append(size_of(added - total) * step)
        total, scale = total + added, scale + sum(map(size_of, fresh))
        if len(changes) > 1 and changes[-1] <= scale * step * AGREEMENT:
            return with_error(total * arb(step), changes[-1] + tail)
    raise Unsettled("an integral could not be computed accurately")


def _reach(
    term: Callable[[float], Value], terms: dict[float, Value], step: float
) -> tuple[float, Scalar]:
    """Add terms outwards while they matter. Returns the last place and the size of its term."""
    t, last = 0.0, size_of(terms[0.0])
    largest = max(map(size_of, terms.values()))
    for at in count(1):
        try:
            terms[at * step] = term(at * step)
        except (Imprecise, OutOfBudget):
            # Rounding or overflow near an end: the last term stands for what is left out.
            if at == 1:
                raise
            break
        t, previous, last = at * step, last, size_of(terms[at * step])
        largest = max(largest, last)
        has_faded = last < previous and last <= largest * NEGLIGIBLE
        if (
            abs(t) >= FURTHEST
            or (abs(t) >= math.e and last.is_zero())
            or (has_faded and abs(t) >= 2)
        ):
            break
    return t, last

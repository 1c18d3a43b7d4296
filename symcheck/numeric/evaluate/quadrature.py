"""Integrals by the double-exponential rule, which copes with singular and infinite ends.

The step is halved until two results agree. Each halving about doubles the correct digits, so
their difference overstates the error. What has not converged has no value.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import count, pairwise

from flint import arb, ctx

from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.core.nodes import Variable
from symcheck.numeric.evaluate.breaks import Break, zeros
from symcheck.numeric.evaluate.convergence import is_careful, size_of, with_error
from symcheck.numeric.evaluate.failures import (
    Diverges,
    Imprecise,
    NotConvergent,
    NoValue,
    Unsettled,
)
from symcheck.numeric.evaluate.scalars import ONE, ZERO, Scalar, Value, ball, may_be_zero, real
from symcheck.numeric.evaluate.scope import Code, Scope
from symcheck.numeric.evaluate.series import alternating_sum

Integrand = Callable[[Scalar], Value]
FIRST_LEVEL, LAST_LEVEL = 1, 7  # the step is 2 ** -level
FURTHEST = 6  # in the rule's own variable; there x is within 1e-137 of an end
AGREEMENT, CAREFUL_AGREEMENT = 3e-8, 1e-20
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
    speeds: list[Scalar] = []
    for kind, code in zip(kinds, breaks, strict=True):
        if kind is Break.WAVE:
            speeds.append(at(code, ONE) - at(code, ZERO))
            continue
        for cut in zeros(kind, partial(at, code), place):
            is_new = all(not may_be_zero(cut - other) for other in cuts)
            if is_new and _is_before(low, cut) and _is_before(cut, high):
                cuts.append(cut)
    cuts.sort(key=lambda cut: ball(real(cut)).mid())
    if not cuts and type(low) is float and type(high) is float:
        cuts = [ZERO]
    return _added(
        [partial(_part, partial(at, body), speeds, *x) for x in pairwise([low, *cuts, high])]
    )


def _added(parts: Sequence[Callable[[], Value]]) -> Value:
    values, signs = [], set()
    for part in parts:
        try:
            values.append(part())
        except Diverges as growth:
            signs.add(growth.sign)
    if signs:
        raise (
            Diverges(*signs) if len(signs) == 1 else NotConvergent("an integral does not converge")
        )
    return sum(values[1:], values[0])


def _part(function: Integrand, speeds: Sequence[Scalar], low: Scalar, high: Scalar) -> Value:
    """A wave that fades slowly is integrated a half period at a time, and summed as a series."""
    try:
        return _piece(function, low, high)
    except (Unsettled, NotConvergent):
        moving = [ball(abs(real(speed))).mid() for speed in speeds if not may_be_zero(speed)]
        if not moving or float not in (type(low), type(high)):
            raise
    start, way = (high, -1) if type(low) is float else (low, 1)
    step = arb.pi() / min(moving) * way
    return alternating_sum(
        lambda k: _piece(function, start + step * k, start + step * (k + 1)) * way
    )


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
    return 1 / (1 + (growth if t > 0 else 1 / growth)), stretch * growth / (1 + growth) ** 2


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
    if before + after > scale * WORST:
        raise _divergence(terms, [(start, step), (stop, -step)], scale * WORST)
    tail = before + after
    for level in range(FIRST_LEVEL + 1, LAST_LEVEL + 1):
        fresh = [term(start + step * (at + 0.5)) for at in range(round((stop - start) / step))]
        added = sum(fresh[1:], fresh[0])
        step, scale = step / 2, scale + sum(map(size_of, fresh))
        change, total = size_of(added - total), total + added
        wanted = CAREFUL_AGREEMENT if is_careful() and level < LAST_LEVEL else AGREEMENT
        if level > FIRST_LEVEL + 1 and change <= scale * wanted:
            return with_error(total * arb(step), change * step + tail)
    raise Unsettled("an integral could not be computed accurately")


def _divergence(
    terms: dict[float, Value], ends: Sequence[tuple[float, float]], small: Scalar
) -> NoValue:
    """Infinite if, at each end that matters, the terms have one sign and grow outwards."""
    signs = set()
    for end, inwards in ends:
        if size_of(terms[end]) <= small:
            continue
        run = [terms.get(end + inwards * at, ZERO) for at in range(4)]
        if size_of(run[0]) < size_of(run[1]):
            return Unsettled("an integral does not converge fast enough to be computed")
        if any(type(x) is not arb for x in run):
            return NotConvergent("an integral does not converge")
        pairs = list(pairwise(run))
        signs.add(all(a > b > 0 for a, b in pairs) - all(a < b < 0 for a, b in pairs))
    is_clear = signs in ({1}, {-1})
    return Diverges(*signs) if is_clear else NotConvergent("an integral does not converge")


def _reach(
    term: Callable[[float], Value], terms: dict[float, Value], step: float
) -> tuple[float, Scalar]:
    """Add terms outwards while they matter. Returns the last place and the size of its term."""
    t, last = 0.0, size_of(terms[0.0])
    largest = max(map(size_of, terms.values()))
    negligible = NEGLIGIBLE ** (1 + is_careful())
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
        has_faded = last < previous and last <= largest * negligible and abs(t) >= 2
        if has_faded or abs(t) >= (3 if last.is_zero() else FURTHEST):
            break
    return t, last

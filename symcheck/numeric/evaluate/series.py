"""Infinite sums and products, and limits of finite ones.

Terms that fade quickly are added until they no longer matter, here and far out. Terms that
fade slowly are extrapolated twice, from different stretches, and the results must agree.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, pairwise

from flint import arb, fmpq

from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Variable
from symcheck.numeric.evaluate.breaks import zero_of_line
from symcheck.numeric.evaluate.convergence import as_balls, size_of, with_error
from symcheck.numeric.evaluate.failures import Diverges, NotConvergent, Unsettled
from symcheck.numeric.evaluate.functions import exp, log
from symcheck.numeric.evaluate.matrices import entries, like
from symcheck.numeric.evaluate.scalars import (
    ONE,
    ZERO,
    Scalar,
    Value,
    divide,
    integer,
    is_complex,
    may_be_zero,
    primal,
    real,
    reciprocal,
    sign,
)
from symcheck.numeric.evaluate.scope import Code, Scope

Terms = Callable[[int], Value]
STRETCH = 12  # terms are added, and judged, this many at a time
BEFORE_EXTRAPOLATING = 72
MOST_TERMS = 1200
NEGLIGIBLE = 1e-24
AGREEMENT = 1e-12
ORDER = 20
FAR = (2, 3, 5, 9, 17, 60, 300)  # multiples of the terms taken, at which the tail is looked at
SLOWEST_DECAY = 1.05  # the power of k by which terms of one sign must fall
WORK_OF_A_TERM = 8


def _terms(scope: Scope, body: Code, variable: Variable, first: int, direction: int) -> Terms:
    def term(at: int) -> Value:
        scope.spend(WORK_OF_A_TERM)
        return as_balls(body(scope.bind(variable, fmpq(first + direction * at))))

    return term


def _at(scope: Scope, code: Code, variable: Variable, x: Scalar) -> Value:
    return code(scope.bind(variable, x))


def _halves(scope: Scope, body: Code, variable: Variable, low: Scalar, high: Scalar) -> list[Terms]:
    if (type(low) is float and low > 0) or (type(high) is float and high < 0):
        raise Unsupported(r"a sum or product must run upwards, from $-\infty$ or to $\infty$")
    if type(low) is not float:
        return [_terms(scope, body, variable, integer(low), 1)]
    if type(high) is not float:
        return [_terms(scope, body, variable, integer(high), -1)]
    return [_terms(scope, body, variable, 0, 1), _terms(scope, body, variable, -1, -1)]


def infinite_sum(
    scope: Scope, body: Code, variable: Variable, low: Scalar, high: Scalar, *lines: Code
) -> Value:
    """The terms may jump or peak where one of the `lines` is zero."""
    first, *rest = _halves(scope, body, variable, low, high)
    start = next((end for end in (low, high) if type(end) is not float), ZERO)
    marks = [
        real(zero - start)
        for line in lines
        for zero in zero_of_line(partial(_at, scope, line, variable))
    ]
    ahead = [mark for mark in marks if type(high) is float and mark > 0]
    behind = [-mark for mark in marks if type(low) is float and mark < 0]
    landmark = max(map(size_of, [ZERO, *ahead, *behind]))
    try:
        return sum((_series(half, landmark) for half in rest), _series(first, landmark))
    except Diverges:
        if rest:
            raise NotConvergent("a series does not converge") from None
        raise


def infinite_product(
    scope: Scope, body: Code, variable: Variable, low: Scalar, high: Scalar
) -> Scalar:
    total = ONE
    for factor in _halves(scope, body, variable, low, high):
        total = total * math.prod(map(factor, range(STRETCH))) * _tail_product(factor)
    return total


def _tail_product(factor: Terms) -> Scalar:
    try:
        return exp(_series(lambda at: log(factor(at + STRETCH))))
    except Diverges:
        raise NotConvergent("an infinite product does not converge") from None


def _series(term: Terms, landmark: Scalar = ZERO) -> Value:
    """The terms are not judged until the landmark, where they may jump or peak, is passed."""
    terms: list[Value] = []
    scale, has_extrapolated = arb(0), False
    while len(terms) < MOST_TERMS:
        terms += map(term, range(len(terms), len(terms) + STRETCH))
        latest = sum(map(size_of, terms[-STRETCH:]), arb(0))
        scale += latest
        if len(terms) < landmark + STRETCH:
            continue
        is_small = latest <= scale * NEGLIGIBLE and (scale > 0 or len(terms) > BEFORE_EXTRAPOLATING)
        if is_small and _tail(term, len(terms)) <= scale * NEGLIGIBLE:
            return with_error(sum(terms[1:], terms[0]), latest + scale * NEGLIGIBLE)
        if len(terms) >= BEFORE_EXTRAPOLATING and not is_small and not has_extrapolated:
            has_extrapolated = True
            _refuse_divergent(term)
            found = _extrapolated(term, terms)
            if found is not None:
                return found
    raise Unsettled("a series converges too slowly to be summed")


def _tail(term: Terms, start: int) -> Scalar:
    """The size of the terms from `start` on, judged by a few of them."""
    places = [start * times for times in FAR]
    return sum(size_of(term(at + offset)) * at for at in places for offset in (0, 1))


def _refuse_divergent(term: Terms) -> None:
    """Extrapolation would give a divergent series a value, so look at how its terms fall."""
    pairs = [(term(at), term(at + 1)) for at in (10**4, 10**6)]
    near, far = (max(map(size_of, pair)) for pair in pairs)
    if far <= near * 100**-SLOWEST_DECAY:
        return
    cells = [cell for pair in pairs for value in pair for cell in entries(value)]
    signs = [0 if is_complex(cell) or may_be_zero(cell) else sign(cell) for cell in cells]
    if signs in ([1, -1, 1, -1], [-1, 1, -1, 1]) and far < near / 2:
        return
    if signs in ([1] * 4, [-1] * 4) and far >= near / 101:
        raise Diverges(signs[0])
    raise (NotConvergent if far > near * 0.99 else Unsettled)("a series does not converge")


def _extrapolated(term: Terms, terms: list[Value]) -> Value | None:
    if not _falls_steadily(term, terms):
        return None
    found = []
    for cells in zip(*map(entries, terms), strict=True):
        early, late = _levin(cells[: len(cells) * 2 // 3]), _levin(cells)
        if early is None or late is None:
            return None
        error = size_of(late - early)
        if not error <= max(map(size_of, cells)) * AGREEMENT:
            return None
        found.append(with_error(late, error))
    return like(terms[0], found)


def _falls_steadily(term: Terms, terms: list[Value]) -> bool:
    """Whether the far terms go on as the near ones began, with no later hump or cut-off."""
    places = [len(terms) // 2, len(terms), *(len(terms) * times for times in FAR)]
    sizes = [size_of(term(at)) for at in places]
    return all(0 < later < earlier for earlier, later in pairwise(sizes))


def _levin(terms: Sequence[Scalar]) -> Scalar | None:
    """Levin's u-transform of the last partial sums."""
    sums, top, bottom = list(accumulate(terms)), ZERO, ZERO
    first = len(terms) - ORDER - 1
    for step, at in enumerate(range(first, len(terms))):
        if may_be_zero(terms[at]):
            return None
        weight = (-1) ** step * math.comb(ORDER, step) * (at + 1) ** (ORDER - 2)
        share = reciprocal(terms[at]) * weight
        top, bottom = top + share * sums[at], bottom + share
    return None if may_be_zero(primal(bottom)) else divide(top, bottom)


def alternating_sum(term: Terms) -> Scalar:
    """Euler's averaging of partial sums, which does not magnify errors in the terms."""
    terms = [*map(term, range(3 * STRETCH))]
    tail = terms[STRETCH:]
    is_steady = all(type(x) is arb for x in terms) and all(
        x * y < 0 and abs(y) < abs(x) for x, y in pairwise(tail)
    )
    far = size_of(term(10**4))
    if far >= max(map(size_of, terms)) / 2:
        raise NotConvergent("an integral does not converge")
    if not is_steady or not far < size_of(tail[0]) / 2:
        raise Unsettled("an integral could not be computed accurately")
    sums = list(accumulate(terms))[STRETCH:]
    while len(sums) > 2:
        sums = [(x + y) / 2 for x, y in pairwise(sums)]
    return with_error(sums[1], size_of(sums[1].mid() - sums[0].mid()))


def limit_of_counts(scope: Scope, body: Code, variable: Variable) -> Value:
    """The limit of something with n terms, which cannot be evaluated at a huge n."""
    term = _terms(scope, body, variable, 0, 1)
    early, late = (_richardson(term, range(start, start + 5 * 12, 5)) for start in (21, 46))
    error = size_of(late - early)
    last = term(BEFORE_EXTRAPOLATING)
    if error <= max(size_of(late), size_of(last)) * AGREEMENT:
        return with_error(late, error)
    far = term(2 * BEFORE_EXTRAPOLATING + 1)
    if size_of(far - last) <= size_of(far) * AGREEMENT:
        return with_error(far, size_of(far - last))
    raise Unsettled("a limit converges too slowly to be computed")


def _richardson(term: Terms, places: range) -> Value:
    """The value at 1/n = 0 of the polynomial in 1/n through these terms."""
    weights = [math.prod(fmpq(at, at - other) for other in places if other != at) for at in places]
    parts = [term(at) * weight for at, weight in zip(places, weights, strict=True)]
    return sum(parts[1:], parts[0])

"""Limits, by evaluating very near the target with the precision that this needs."""

from itertools import pairwise

from flint import ctx, fmpq

from symcheck.core.nodes import Variable
from symcheck.numeric.evaluate.convergence import as_balls, size_of, with_error
from symcheck.numeric.evaluate.failures import (
    Diverges,
    Imprecise,
    NotConvergent,
    Undefined,
    Unsettled,
)
from symcheck.numeric.evaluate.matrices import entries
from symcheck.numeric.evaluate.scalars import Scalar, Value, is_complex, may_be_zero, primal, sign
from symcheck.numeric.evaluate.scope import Code, Scope

# Odd and even, and with no period in common, so that what oscillates does not seem to settle.
FAR = (3**40, 2 * 7**46 + 4, 5**110 + 2, 2 * 11**110, 13**137 + 4)
EXTRA_BITS = 3000
AGREEMENT, NOISE = 1e-12, 1e-300
STEADY = 0.99  # the last places are evenly spaced in the logarithm, the slowest growth that counts
EXTRA_WORK = 10


def limit(scope: Scope, body: Code, variable: Variable, target: Code | float, side: str) -> Value:
    # With nothing remembered: values kept at a lower precision would spoil the cancellation.
    scope = scope.moved_to(scope.values)
    scope.rate *= EXTRA_WORK
    if isinstance(target, float):
        return _one_sided(scope, body, variable, [fmpq(x if target > 0 else -x) for x in FAR])
    found: list[Value] = []
    failures: list[Undefined] = []
    for direction in {"+": [1], "-": [-1], "": [1, -1]}[side]:
        with ctx.workprec(ctx.prec + EXTRA_BITS):
            places = [target(scope) + fmpq(direction, x) for x in FAR]
        try:
            found.append(_one_sided(scope, body, variable, places))
        except Undefined as failure:
            failures.append(failure)
    signs = {failure.sign for failure in failures if isinstance(failure, Diverges)}
    gaps = (gap for first, second in pairwise(found) for gap in entries(first - second))
    if len(signs) + bool(found) > 1 or not all(map(may_be_zero, gaps)):
        raise Undefined("a limit differs from the two sides")
    if not found:
        raise Diverges(signs.pop()) if signs else failures[0]
    return found[0]


def _one_sided(scope: Scope, body: Code, variable: Variable, places: list[Scalar]) -> Value:
    with ctx.workprec(ctx.prec + EXTRA_BITS):
        values = [as_balls(body(scope.bind(variable, place))) for place in places]
        changes = [size_of(later - earlier) for earlier, later in pairwise(values)]
    error = max(changes[-2:])
    scale = max(size_of(values[-1]), size_of(values[0]))
    is_slowing = error <= max(changes[0], scale * NOISE)
    if is_slowing and error <= scale * AGREEMENT:
        return with_error(values[-1], error)
    if any(may_be_zero(cell) and primal(cell).rad() > 0 for cell in entries(values[-1])):
        raise Imprecise
    is_restless = error > max(changes) * STEADY
    raise _failure(values, NotConvergent if is_restless else Unsettled)


def _failure(values: list[Value], otherwise: type[Exception]) -> Exception:
    cells = [cell for value in values for cell in entries(value)]
    if len(cells) == len(values) and not any(map(is_complex, cells)):
        steps = [later - earlier for earlier, later in pairwise(cells)]
        signs = {0 if may_be_zero(step) else sign(step) for step in steps}
        if signs in ({1}, {-1}) and size_of(steps[-1]) >= size_of(steps[-2]) * STEADY > 1:
            return Diverges(signs.pop())
    return otherwise("a limit does not settle")

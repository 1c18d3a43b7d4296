"""Cases and floors that act only where the terms of a series or an integral no longer count."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from flint import fmpq

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr
from symcheck.core.scope import free_variables, is_random
from symcheck.numeric.evaluate.breaks import switches
from symcheck.numeric.evaluate.code import evaluate
from symcheck.numeric.evaluate.convergence import size_of
from symcheck.numeric.evaluate.degree import degree
from symcheck.numeric.evaluate.failures import NoValue
from symcheck.numeric.evaluate.scalars import ONE, ZERO, Scalar, real, real_part
from symcheck.numeric.evaluate.steps import infinity_in
from symcheck.numeric.sample.model import is_endless, names_in
from symcheck.numeric.sample.world import World

DISTANCES = sorted({0, *(3**k // 2**k for k in range(24)), *(10**k for k in range(5, 31, 5))})
UNSEEN_IN_A_SUM, UNSEEN_IN_AN_INTEGRAL = 1e-12, 1e-6  # beside the largest term
LONGEST_PERIOD = 12
WORK_OF_A_SCAN = 20_000


def is_cut_short(worlds: Sequence[World]) -> bool:
    """Whether the goal has a case or a floor that none of these points can have shown."""
    goal = worlds[0].model.goal
    outside = names_in(goal.parts)
    for node in filter(is_endless, (x for part in goal.parts for x in n.walk(part))):
        known = outside | {node.variable}
        for step in _steps(node):
            if not free_variables(step) <= known or not _repeats_soon(step, node, worlds[0]):
                return True
        for switch in switches(node.body, node.variable):
            if free_variables(node.body) <= known and not is_random(node.body):
                found = (_is_seen(switch, node, world) for world in worlds)
                if set(found) - {None} == {False}:
                    return True
    return False


def _steps(node: n.Ranged) -> Iterator[Expr]:
    for part in n.walk(node.body):
        is_step = isinstance(part, n.Apply) and part.function in ("floor", "ceiling")
        if is_step and node.variable in free_variables(part):
            yield part.arguments[0]


def _repeats_soon(step: Expr, node: n.Ranged, world: World) -> bool:
    """As the floor of n/2 does, and that of 1.001 n does not."""
    if degree(step, frozenset({node.variable})) != 1:
        return False
    world.budget.allow(WORK_OF_A_SCAN)
    with suppress(NoValue, Unsupported):
        at_one, at_zero = (evaluate(step, world.scope.bind(node.variable, x)) for x in (ONE, ZERO))
        return type(slope := at_one - at_zero) is fmpq and slope.q <= LONGEST_PERIOD
    return False


def _is_seen(switch: Expr, node: n.Ranged, world: World) -> bool | None:
    """Whether the terms count wherever the switch changes sign; None if it never does."""
    world.budget.allow(WORK_OF_A_SCAN)
    scan: list[tuple[bool, Scalar]] = []
    for place in _places(node, world):
        scope = world.scope.bind(node.variable, place)
        with suppress(NoValue, Unsupported):
            is_positive = bool(real(real_part(evaluate(switch, scope))) > 0)
            scan.append((is_positive, size_of(evaluate(node.body, scope))))
    changes = [max(a, b) for (before, a), (after, b) in pairwise(scan) if before != after]
    if not changes:
        return None
    unseen = UNSEEN_IN_AN_INTEGRAL if isinstance(node, n.Integral) else UNSEEN_IN_A_SUM
    return bool(min(changes) >= unseen * max(size for _, size in scan))


def _places(node: n.Ranged, world: World) -> list[Scalar]:
    start = ZERO
    for end in (node.low, node.high):
        with suppress(NoValue, Unsupported):
            start = evaluate(end, world.scope)
    below = [start - x for x in DISTANCES[::-1]] if infinity_in(node.low) else []
    return below + ([start + x for x in DISTANCES] if infinity_in(node.high) else [])

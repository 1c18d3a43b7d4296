"""Where an integrand may jump, bend, blow up or peak, so that the range can be cut there."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from itertools import pairwise

import sympy
from flint import arb, fmpq

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.nodes import Expr, Variable
from symcheck.core.scope import free_variables, is_random
from symcheck.core.shapes import is_scalar
from symcheck.numeric.evaluate.degree import degree
from symcheck.numeric.evaluate.failures import NoValue, Unsettled
from symcheck.numeric.evaluate.scalars import (
    ONE,
    ZERO,
    Dual,
    Scalar,
    divide,
    may_be_zero,
    real,
    real_part,
)

GRID = 96
BISECTIONS = 90


class Break(Enum):
    LINE = auto()  # of degree one: its zero is computed
    JUMP = auto()  # its zeros are searched for
    PEAK = auto()  # likewise, but the integrand is smooth there
    WAVE = auto()  # of degree one, inside a sine or cosine: it gives the period


def break_expressions(body: Expr, variable: Variable) -> list[tuple[Break, Expr]]:
    """Scalars, in the integral's own scope, at whose zeros something may happen."""
    inner = {part.variable for part in n.walk(body) if isinstance(part, n.Binder)} - {variable}
    found: dict[Expr, Break] = {}
    for node in n.walk(body):
        for part, kind in _suspects(node):
            names = free_variables(part)
            if variable not in names or names & inner or not is_scalar(part):
                continue
            if is_random(part) and not is_random(body):
                continue
            if degree(part, frozenset({variable})) == 1:
                found[part] = Break.LINE
            elif kind is not None:
                found[part] = kind
    phases = (node.arguments[0] for node in n.walk(body) if _is_wave(node))
    waves = (
        x for x in phases if degree(x, frozenset({variable})) == 1 and not free_variables(x) & inner
    )
    return [(kind, part) for part, kind in found.items()] + [(Break.WAVE, x) for x in waves]


def switches(body: Expr, variable: Variable) -> Iterator[Expr]:
    """Scalars whose sign chooses between two formulas."""
    for node in n.walk(body):
        is_step = isinstance(node, n.Apply) and node.function in ("floor", "ceiling")
        for part, kind in () if is_step else _suspects(node):
            if kind is Break.JUMP and variable in free_variables(part) and is_scalar(part):
                yield part


def corners(body: Expr) -> Iterator[Expr]:
    """Scalars at whose zeros a case changes, or a square is least."""
    for node in n.walk(body):
        is_step = isinstance(node, n.Apply) and node.function in ("floor", "ceiling")
        found = () if is_step else _suspects(node)
        yield from (part for part, kind in found if kind is not None and is_scalar(part))


def _is_wave(node: Expr) -> bool:
    return isinstance(node, n.Apply) and node.function in ("sin", "cos")


def _suspects(node: Expr) -> Iterator[tuple[Expr, Break | None]]:
    """Each with its kind if it is not a line; None if it is then not worth a search."""
    match node:
        case n.Indicator() if n.INFINITY not in n.walk(node):
            yield n.difference(node.left, node.right), Break.JUMP
        case n.Apply(function="max" | "min"):
            yield n.difference(*node.arguments), Break.JUMP
        case n.Apply(function="abs" | "sign" | "root"):
            yield node.arguments[0], Break.JUMP
        case n.Apply(function="exp" | "log" | "sqrt" | "cosh" | "tanh"):
            yield node.arguments[0], None
        case n.Apply(function="floor" | "ceiling"):
            yield n.Apply("sin", n.Times(sympy.pi, node.arguments[0])), Break.JUMP
        case n.Norm():
            yield node.body, Break.JUMP
        case n.Ratio():
            yield node.denominator, None
        case n.Power():
            yield (
                node.base,
                Break.PEAK if isinstance(node.base, n.Plus) and node.exponent == 2 else None,
            )
            if literal(node.exponent) is None:
                yield node.exponent, None


def zero_of_line(function: Callable[[Scalar], Scalar]) -> Iterator[Scalar]:
    start = real_part(function(ZERO))
    slope = real_part(function(ONE)) - start
    if not may_be_zero(slope):
        yield divide(-start, slope)  # with its slopes: a jump that moves has a derivative


def zeros(
    kind: Break, function: Callable[[Scalar], Scalar], place: Callable[[Scalar], Scalar]
) -> Iterator[Scalar]:
    """`place` maps the interval from 0 to 1 onto the range of the integral."""
    if kind is Break.LINE:
        yield from zero_of_line(function)
        return

    def is_positive(fraction: Scalar) -> bool | None:
        try:
            return bool(real(real_part(function(place(arb(fraction))))) > 0)
        except NoValue:
            return None

    ends = [fmpq(1, 10**9), *(fmpq(at, GRID + 1) for at in range(1, GRID + 1)), 1 - fmpq(1, 10**9)]
    signs = [(at, is_positive(at)) for at in ends]
    for (low, before), (high, after) in pairwise(signs):
        if before is None or after is None or before == after:
            continue
        for _ in range(BISECTIONS):
            middle = (low + high) / 2
            low, high = (middle, high) if is_positive(middle) == before else (low, middle)
        if kind is Break.JUMP and type(function(place(arb(high)))) is Dual:
            raise Unsettled("a jump inside an integral moves in a way that is not supported")
        yield place(arb(low))

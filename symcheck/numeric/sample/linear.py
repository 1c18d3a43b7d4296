"""Exact steps that make linear residuals vanish. What need not move stays as it was drawn."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from symcheck.numeric.evaluate.failures import Budget
from symcheck.numeric.evaluate.scalars import ONE, ZERO, Scalar, may_be_zero
from symcheck.numeric.sample.systems import Row
from symcheck.numeric.sample.world import Cell, World

Key = TypeVar("Key", bound=Hashable)


def eliminated(
    rows: Iterable[tuple[Scalar, dict[Key, Scalar]]], rank: Callable[[Key], Any], budget: Budget
) -> dict[Key, Scalar] | None:
    """Moves one unknown for each independent row, the lowest in rank. None if there is no way."""
    pivots: dict[Key, tuple[Scalar, dict[Key, Scalar]]] = {}
    for residual, given in rows:
        slopes = dict(given)
        for pivot, (offset, others) in pivots.items():
            if (factor := slopes.pop(pivot, None)) is not None:
                budget.spend(len(others) + 1)
                residual -= factor * offset
                for key, slope in others.items():
                    slopes[key] = slopes.get(key, ZERO) - factor * slope
        slopes = {key: slope for key, slope in slopes.items() if not may_be_zero(slope)}
        if slopes:
            pivot = min(slopes, key=rank)
            scale = ONE / slopes.pop(pivot)
            pivots[pivot] = residual * scale, {key: x * scale for key, x in slopes.items()}
        elif not may_be_zero(residual):
            return None
    step: dict[Key, Scalar] = {}
    for pivot, (offset, others) in reversed(pivots.items()):
        step[pivot] = -sum((x * step[key] for key, x in others.items() if key in step), offset)
    return step


def proportional(rows: Sequence[Row], world: World) -> dict[Cell, Scalar] | None:
    """The least step that moves each cell in proportion to its size, which tends to keep signs."""
    world.budget.spend(len(rows) * sum(len(slopes) for _, slopes in rows))
    moves = [{cell: x * abs(world.number(cell)) for cell, x in row.items()} for _, row in rows]

    def effect(slopes: dict[Cell, Scalar], move: dict[Cell, Scalar]) -> Scalar:
        return sum((x * move[cell] for cell, x in slopes.items() if cell in move), ZERO)

    gram = [(x, {at: effect(row, move) for at, move in enumerate(moves)}) for x, row in rows]
    amounts = eliminated(gram, int, world.budget)
    if amounts is None:
        return None
    step: dict[Cell, Scalar] = {}
    for at, amount in amounts.items():
        for cell, x in moves[at].items():
            step[cell] = step.get(cell, ZERO) + x * amount
    return step

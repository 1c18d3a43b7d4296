"""Equations as lists of real residuals, with their slopes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat

from symcheck.core.nodes import Variable
from symcheck.core.statements import Claim
from symcheck.numeric.evaluate.code import evaluate
from symcheck.numeric.evaluate.matrices import entries
from symcheck.numeric.evaluate.scalars import (
    Scalar,
    Value,
    imaginary_part,
    is_complex,
    may_be_zero,
    primal,
    real_part,
)
from symcheck.numeric.evaluate.scope import Scope
from symcheck.numeric.sample.instances import instances
from symcheck.numeric.sample.requirements import Requirement
from symcheck.numeric.sample.world import Cell, Varying, World

Row = tuple[Scalar, dict[Cell, Scalar]]


@dataclass(frozen=True)
class Equation:
    """The requirement's `gap` is zero or, for one that is no equation, these values in turn."""

    requirement: Requirement
    targets: Sequence[Value] | None = None


def gap(requirement: Requirement, scope: Scope) -> Value:
    """The difference of the sides, or the matrix that must have a property."""
    first, *rest = (evaluate(part, scope) for part in requirement.statement.parts)
    return first - rest[0] if isinstance(requirement.statement, Claim) else first


def residuals(system: Iterable[Equation], world: World) -> list[Scalar]:
    found: list[Scalar] = []
    for equation in system:
        scopes = instances(equation.requirement, world)
        for scope, target in zip(scopes, equation.targets or repeat(0), strict=False):
            for cell in entries(gap(equation.requirement, scope) - target):
                found += [real_part(cell), imaginary_part(cell)] if is_complex(cell) else [cell]
    return found


def linearised(system: Iterable[Equation], world: World, unknowns: Iterable[Variable]) -> list[Row]:
    view = Varying(world, unknowns)
    return [
        (
            primal(x),
            {cell: slope for cell, slope in view.slopes(x).items() if not may_be_zero(slope)},
        )
        for x in residuals(system, view)
    ]

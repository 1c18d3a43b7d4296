"""The calls that an expression is lowered to."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Relation
from symcheck.numeric.evaluate.scalars import (
    Value,
)

MOMENTS = (n.Expectation, n.Variance, n.Covariance)
SCOPE = object()  # stands for the scope among a step's arguments
SIGNS = {
    Relation.LT: (-1,),
    Relation.LE: (-1, 0),
    Relation.GT: (1,),
    Relation.GE: (0, 1),
}


class Step:
    """A call. Of its arguments, expressions and steps are evaluated first; others are constants."""

    __slots__ = ("arguments", "operation")

    def __init__(self, operation: Callable[..., Value], *arguments: object) -> None:
        self.operation, self.arguments = operation, arguments


@dataclass(frozen=True)
class Later:
    """An argument that is passed as a function of a scope, for the operation to evaluate."""

    body: Expr


@dataclass(frozen=True)
class Quoted:
    """An expression that is passed as it is, and not as its value."""

    value: object


def infinity_in(node: Expr) -> float | None:
    """The infinity that a node spells, if it is one."""
    if isinstance(node, n.Negative):
        inner = infinity_in(node.body)
        return inner and -inner
    return math.inf if node is n.INFINITY else None

"""Whether a statement holds at a point. A doubt is an exception, never an answer."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from math import prod

from flint import arb, fmpq

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Relation
from symcheck.core.statements import Claim, Has, Property, Statement
from symcheck.numeric.evaluate import matrices
from symcheck.numeric.evaluate.code import evaluate
from symcheck.numeric.evaluate.failures import Diverges, Imprecise, Undefined
from symcheck.numeric.evaluate.matrices import Matrix, entries, matrix
from symcheck.numeric.evaluate.scalars import (
    ONE,
    ZERO,
    Value,
    is_zero,
    magnitude,
    may_be_zero,
    real,
    sign,
)
from symcheck.numeric.evaluate.scope import Scope
from symcheck.numeric.evaluate.steps import SIGNS, infinity_in
from symcheck.numeric.sample.requirements import spelt_out
from symcheck.numeric.sample.rounding import is_rounding

Evaluator = Callable[[Expr, Scope], Value]
# How narrow a ball around zero must be, beside the sides and absolutely, to count as agreement.
ENCLOSED, ESTIMATED, FLOATING = 1e-30, 1e-5, 1e-2
ABSOLUTE_SLACK = 1000


def sides(claim: Claim, scope: Scope, value: Evaluator = evaluate) -> tuple[Value, Value]:
    """A side may be infinite, as a float, only if one of them is written as an infinity."""
    ends = infinity_in(claim.left), infinity_in(claim.right)
    if not any(ends):
        return value(claim.left, scope), value(claim.right, scope)

    def extended(side: Expr) -> Value:
        try:
            return infinity_in(side) or value(side, scope)
        except Diverges as growth:
            inner = [part for part in n.walk(side) if isinstance(part, n.Limit | n.Ranged)]
            if not inner or inner[0] != side or any(map(_may_diverge, inner[1:])):
                raise
            return growth.sign * float("inf")

    return extended(claim.left), extended(claim.right)


def _may_diverge(node: Expr) -> bool:
    return isinstance(node, n.Limit) or n.INFINITY in n.walk(n.Plus(node.low, node.high))


def holds(
    statement: Statement, scope: Scope, tolerance: float, value: Evaluator = evaluate
) -> bool:
    if isinstance(statement, Has):
        *equations, last = spelt_out(statement)
        if not all(holds(equation, scope, tolerance, value) for equation in equations):
            return False
        return _has(last, scope) if isinstance(last, Has) else holds(last, scope, tolerance, value)
    left, right = sides(statement, scope, value)
    relation = statement.relation
    if type(left) is float or type(right) is float:
        left, right = (
            fmpq(int(x > 0) * 2 - 1) if type(x) is float else ZERO for x in (left, right)
        )
    if relation is Relation.APPROX:
        return is_rounding(statement, left, right, scope)
    if relation is Relation.EQ:
        return agree(left, right, tolerance)
    if relation is Relation.NE:
        gaps = entries(left - right)
        return not (all(map(may_be_zero, gaps)) and all(map(is_zero, gaps)))
    left, right = real(left), real(right)
    if 0 in SIGNS[relation] and agree(left, right, tolerance):
        return True
    return sign(left - right) in SIGNS[relation]


def agree(left: Value, right: Value, tolerance: float) -> bool:
    gaps = entries(left - right)
    if not all(map(may_be_zero, gaps)):
        if not all(type(gap) is fmpq or gap.is_finite() for gap in gaps):
            raise Imprecise
        return False
    widths = [magnitude(gap) for gap in gaps if type(gap) is not fmpq]
    if widths:
        sizes = [magnitude(x) for x in (*entries(left), *entries(right)) if not may_be_zero(x)]
        scale = min(max(sizes), arb(ABSOLUTE_SLACK)) if sizes else 1
        if not all(width <= scale * tolerance for width in widths):
            raise Imprecise
    return True


def _has(statement: Has, scope: Scope) -> bool:
    if statement.property is Property.INDEPENDENT and len(statement.parts) > 1:
        return _are_independent(statement, scope)
    if statement.property not in _TESTS:
        raise Unsupported(f"that something is {statement.property} can be given, but not checked")
    body = matrix(evaluate(statement.parts[0], scope))
    scope.spend(body.size * len(body))
    return _TESTS[statement.property](body)


def _are_independent(statement: Has, scope: Scope) -> bool:
    joint: Counter[tuple[object, ...]] = Counter()
    for inner in scope.outcomes():
        values = [tuple(entries(evaluate(part, inner))) for part in statement.parts]
        if any(type(cell) is not fmpq for value in values for cell in value):
            raise Unsupported("independence is checked only of rational functions")
        joint[tuple(values)] += inner.outcome.probability
    margins: list[Counter[object]] = [Counter() for _ in statement.parts]
    for key, chance in joint.items():
        for margin, value in zip(margins, key, strict=True):
            margin[value] += chance
    return all(
        chance == prod(margin[value] for margin, value in zip(margins, key, strict=True))
        for key, chance in joint.items()
    )


def _is_class_indicator(body: Matrix) -> bool:
    with suppress(Undefined):
        wanted = [ZERO] * (body.shape[1] - 1) + [ONE]
        return all(sorted(map(real, row)) == wanted for row in body)
    return False


_TESTS: dict[Property, Callable[[Matrix], bool]] = {
    Property.INVERTIBLE: lambda body: not is_zero(matrices.determinant(body)),
    Property.FULL_COLUMN_RANK: lambda body: matrices.rank(body) == body.shape[1],
    Property.FULL_ROW_RANK: lambda body: matrices.rank(body) == len(body),
    Property.POSITIVE_DEFINITE: lambda body: all(pivot > 0 for pivot in matrices.pivot_signs(body)),
    Property.POSITIVE_SEMIDEFINITE: lambda body: all(
        pivot >= 0 for pivot in matrices.pivot_signs(body)
    ),
    Property.CLASS_INDICATOR: _is_class_indicator,
}

"""Side conditions as a reader would state them. What they say together does not change."""

from collections.abc import Iterable
from dataclasses import replace

from symcheck.core.nodes import ZERO, Expr, Power, Relation, Times
from symcheck.core.statements import Claim, Fact


def plainest(conditions: Iterable[Fact]) -> list[Fact]:
    """`2 x^2 != 0` is `x != 0`, and goes without saying beside `x > 0`."""
    plain = [*map(_plain, conditions)]
    implied = {
        replace(fact, statement=replace(claim, relation=weaker))
        for fact in plain
        if isinstance(claim := fact.statement, Claim) and claim.relation is Relation.GT
        for weaker in (Relation.NE, Relation.GE)
    }
    return [fact for fact in plain if fact not in implied]


def _plain(condition: Fact) -> Fact:
    match condition.statement:
        case Claim(left, Relation.NE, right) if right == ZERO:
            return replace(condition, statement=Claim(_vanishing_part(left), Relation.NE, ZERO))
    return condition


def _vanishing_part(scalar: Expr) -> Expr:
    if isinstance(scalar, Power) and scalar.exponent.is_Integer and scalar.exponent > 0:
        return _vanishing_part(scalar.base)
    if isinstance(scalar, Times):
        rest = [factor for factor in scalar.factors if not factor.is_Integer or factor == ZERO]
        if len(rest) == 1:
            return _vanishing_part(rest[0])
    return scalar

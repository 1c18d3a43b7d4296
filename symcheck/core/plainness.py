"""Side conditions as a reader would state them. What they say together does not change."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import sympy

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.nodes import ZERO, Domain, Expr, Relation
from symcheck.core.shapes import is_scalar
from symcheck.core.statements import Claim, Fact

_TURNED = {Relation.NE: Relation.NE, Relation.GT: Relation.LT, Relation.GE: Relation.LE}
_VANISHING_WITH_THEIR_ARGUMENT = ("abs", "sqrt")


def plainest(conditions: Iterable[Fact], known: Iterable[Fact] = ()) -> list[Fact]:
    """`2 x^2 y != 0` is `x != 0` and `y != 0`, and the first goes without saying beside `x > 0`."""
    plain = [each for condition in conditions for each in _parts(condition)]
    strict = [
        _with(x, Relation.GT) if {_with(x, Relation.NE), _with(x, Relation.GE)} <= {*plain} else x
        for x in plain
    ]
    said = {Fact(x.statement, over=x.over) for x in known}
    implied = {
        _with(fact, weaker)
        for fact in (*strict, *said)
        if _with(fact, Relation.GT) == fact
        for weaker in (Relation.NE, Relation.GE)
        if _with(fact, weaker) != fact
    }
    return [_balanced(x) for x in dict.fromkeys(strict) if x not in implied and x not in said]


def _is_against_zero(stated: object) -> bool:
    return isinstance(stated, Claim) and stated.right == ZERO and stated.relation in _TURNED


def _with(fact: Fact, relation: Relation) -> Fact:
    if isinstance(stated := fact.statement, Claim) and _is_against_zero(stated):
        return replace(fact, statement=replace(stated, relation=relation))
    return fact


def _parts(condition: Fact) -> list[Fact]:
    stated = condition.statement
    if not (isinstance(stated, Claim) and _is_against_zero(stated)):
        return [condition]
    is_sign = stated.relation is not Relation.NE
    parts = [_signed_part(stated.left)] if is_sign else _vanishing_parts(stated.left)
    return [Fact(replace(stated, left=part), over=condition.over) for part in parts]


def _vanishing_parts(scalar: Expr) -> Iterator[Expr]:
    """It is 0, where it has a value, just if one of these is."""
    match scalar:
        case n.Power(base=base, exponent=power) if (literal(power) or 0) > 0 and is_scalar(base):
            yield from _vanishing_parts(base)
        case n.Negative(body=part) | n.Ratio(numerator=part):
            yield from _vanishing_parts(part)
        case n.Apply() if scalar.function in _VANISHING_WITH_THEIR_ARGUMENT:
            yield from _vanishing_parts(scalar.arguments[0])
        case n.Times(factors=factors) if all(map(is_scalar, factors)):
            for factor in factors:
                yield from _vanishing_parts(factor)
        case _ if not _is_positive(scalar):
            yield scalar


def _signed_part(scalar: Expr) -> Expr:
    """Without the factors that are plainly positive."""
    if isinstance(scalar, n.Ratio) and _is_positive(scalar.denominator):
        return _signed_part(scalar.numerator)
    if isinstance(scalar, n.Times):
        rest = [factor for factor in scalar.factors if not _is_positive(factor)]
        if len(rest) == 1:
            return _signed_part(rest[0])
    return scalar


def _is_positive(node: Expr) -> bool:
    match node:
        case n.Variable():
            return node.domain in (Domain.POSITIVE, Domain.NATURAL) and is_scalar(node)
        case n.Times() | n.Ratio() | n.Plus():
            return all(map(_is_positive, node.args))
        case n.Power(base=base, exponent=power):
            is_real = literal(power) is not None or _is_positive(power)
            return is_real and _is_positive(base)
    return node in (sympy.pi, sympy.E) or bool((literal(node) or 0) > 0)


def _balanced(condition: Fact) -> Fact:
    """`a - b > 0` as `a > b`, and `1 - p > 0` as `p < 1`."""
    match condition.statement:
        case Claim(n.Plus(terms=(a, n.Negative(body=b))), sign) as claim if _is_against_zero(claim):
            turned = Claim(b, _TURNED[sign], a) if a.is_Rational else Claim(a, sign, b)
            return replace(condition, statement=turned)
    return condition

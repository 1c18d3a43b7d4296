"""Facts as the sampler takes them: equations, and things that are only checked or nudged."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from sympy import S

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.nodes import Expr, Relation, Variable
from symcheck.core.scope import free_variables, in_order, is_random
from symcheck.core.shapes import shape
from symcheck.core.statements import Claim, Definition, Fact, Has, Property, Range, Statement
from symcheck.numeric.evaluate.degree import degree
from symcheck.numeric.sample.chance import second_moments
from symcheck.numeric.sample.traits import bounds_in, structures_in


@dataclass(frozen=True, eq=False)
class Requirement:
    """A fact, or a part of one."""

    statement: Statement
    fact: Fact

    @property
    def over(self) -> tuple[Range, ...]:
        return self.fact.over

    @cached_property
    def parts(self) -> tuple[Expr, ...]:
        ends = (end for span in self.over for end in (span.low, span.high) if end is not None)
        return (*self.statement.parts, *ends)

    @cached_property
    def ordered_names(self) -> list[Variable]:
        ranged = {span.variable for span in self.over}
        return [name for name in in_order(self.parts) if name not in ranged]

    @cached_property
    def names(self) -> frozenset[Variable]:
        return frozenset(self.ordered_names)

    @cached_property
    def is_random(self) -> bool:
        return any(map(is_random, self.statement.parts))

    @cached_property
    def is_equation(self) -> bool:
        relation = getattr(self.statement, "relation", None)
        is_infinite = any(n.INFINITY in (side, *side.args[:1]) for side in self.statement.parts)
        return relation in (Relation.EQ, Relation.APPROX) and not is_infinite

    @cached_property
    def is_sampled(self) -> bool:
        """Whether it is stated for a continuum, of which only some values can be checked."""
        return any(not span.variable.domain.is_integer for span in self.over)

    @cached_property
    def drawn(self) -> frozenset[Variable]:
        """The variables whose draws meet it."""
        subjects = [bound.subject for bound in bounds_in(self.fact)]
        subjects += [about for about, _ in structures_in(self.fact)]
        return frozenset(about.variable for about in subjects)

    @cached_property
    def assignments(self) -> list[tuple[Expr, Expr]]:
        """Each side that is a plain name or member, with the other, which does not mention it."""
        if not self.is_equation or self.is_random or self.is_sampled:
            return []
        sides = self.statement.parts
        return [
            (target, value)
            for target, value in (_unwrapped(*sides), _unwrapped(*sides[::-1]))
            if isinstance(target, Variable | n.Member) and named(target) in self.names
            if named(target) not in free_variables(value)
        ]

    @cached_property
    def assigns(self) -> list[Variable]:
        scaled = [named(first) for first, _, _ in second_moments(self.statement)]
        return [*(named(target) for target, _ in self.assignments), *scaled]

    @cached_property
    def linear_in(self) -> list[Variable]:
        return [name for name in self.ordered_names if self.is_linear(frozenset({name}))]

    def is_linear(self, unknowns: frozenset[Variable]) -> bool:
        return self.degree_in(unknowns) <= 1

    def degree_in(self, unknowns: frozenset[Variable]) -> float:
        count = len(self.statement.parts)
        if any(degree(end, unknowns) for end in self.parts[count:]):
            return math.inf
        return max(degree(side, unknowns) for side in self.parts[:count])


def _unwrapped(side: Expr, other: Expr) -> tuple[Expr, Expr]:
    """The same equation, with what can be undone taken from one side to the other."""
    match side:
        case n.Inverse() | n.Transpose() | n.Negative():
            return _unwrapped(side.body, type(side)(other))
        case n.Ratio(numerator=n.ONE):
            return _unwrapped(side.denominator, n.Inverse(other))
        case n.Apply(function="log"):
            return _unwrapped(side.arguments[0], n.Apply("exp", other))
        case n.Apply(function="exp") | n.Power(base=S.Exp1):
            return _unwrapped(side.args[1], n.Apply("log", other))
        case n.Times(factors=(factor, rest)) if literal(factor):
            return _unwrapped(rest, n.Ratio(other, factor))
    return side, other


def named(target: Expr) -> Variable:
    variable: Variable = target.sequence if isinstance(target, n.Member) else target
    return variable


@lru_cache(maxsize=5000)
def requirements_of(fact: Fact) -> tuple[Requirement, ...]:
    assert not isinstance(fact.statement, Definition)
    return tuple(Requirement(statement, fact) for statement in spelt_out(fact.statement))


def spelt_out(statement: Statement) -> list[Statement]:
    """The equation within a property, and the property itself if it says more."""
    if not isinstance(statement, Has) or statement.property not in _EQUATIONS:
        return [statement]
    (body,) = statement.parts
    left, right = _EQUATIONS[statement.property](body)
    equation = Claim(left, Relation.EQ, right)
    is_definite = statement.property in (Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE)
    return [equation, statement] if is_definite else [equation]


def _symmetric(body: Expr) -> tuple[Expr, Expr]:
    return body, n.Transpose(body)


_EQUATIONS: dict[Property, Callable[[Expr], tuple[Expr, Expr]]] = {
    Property.SYMMETRIC: _symmetric,
    Property.POSITIVE_DEFINITE: _symmetric,
    Property.POSITIVE_SEMIDEFINITE: _symmetric,
    Property.SKEW_SYMMETRIC: lambda body: (body, n.Negative(n.Transpose(body))),
    Property.DIAGONAL: lambda body: (body, n.Diag(n.Diag(body))),
    Property.IDEMPOTENT: lambda body: (n.Times(body, body), body),
    Property.ORTHOGONAL: lambda body: (n.Times(body.T, body), n.Identity(shape(body).rows)),
}

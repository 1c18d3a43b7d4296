"""A problem, arranged for sampling."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from symcheck.core import nodes as n
from symcheck.core.conditions import conditions, is_finite, literal
from symcheck.core.nodes import Expr, Relation, Variable
from symcheck.core.scope import free_variables, in_order, subscripts
from symcheck.core.shapes import is_scalar
from symcheck.core.statements import Claim, Fact, Has, Property, Statement
from symcheck.numeric.evaluate.breaks import corners
from symcheck.numeric.evaluate.degree import degree
from symcheck.numeric.evaluate.steps import MOMENTS
from symcheck.numeric.sample.chance import Chance, is_independence, second_moments
from symcheck.numeric.sample.requirements import Requirement, requirements_of
from symcheck.numeric.sample.traits import bounds_in, subject, traits_of

MOST_BREAKS = 4
_INEXACT = (n.Integral, n.Limit, n.Computed)
_WITH_CASES = ("abs", "sign", "max", "min", "sqrt", "root", "arcsin", "arccos", "arctan", "arcosh")
_ABOUT_RANK = (Property.INVERTIBLE, Property.FULL_COLUMN_RANK, Property.FULL_ROW_RANK)


class Model:
    """`facts` hold no definitions. `also` are expressions that may be evaluated at its points."""

    def __init__(self, goal: Statement, facts: Sequence[Fact], also: Iterable[Expr] = ()) -> None:
        self.goal, self.facts = goal, facts
        needed = [r for fact in facts if not is_independence(fact) for r in requirements_of(fact)]
        self.solved = [r for r in needed if not r.fact.derived]
        self.derived = [r for r in needed if r.fact.derived]
        self.parts = [*goal.parts, *(part for r in self.solved for part in r.parts)]
        self.nodes = list(dict.fromkeys(node for part in self.parts for node in n.walk(part)))
        ranged = {span.variable for fact in facts for span in fact.over} - names_in(goal.parts)
        mentioned = in_order([*self.parts, *also, *(p for f in facts for p in f.statement.parts)])
        self.variables = mentioned
        self._free = [name for name in in_order(self.parts) if name not in ranged]
        # Both sides must be defined, so their conditions may narrow the draws too.
        defined = [fact for part in self.parts for fact in conditions(part) if bounds_in(fact)]
        defined += [Fact(Has(Property.POSITIVE_DEFINITE, (x,))) for x in _under_roots(self.nodes)]
        self.traits = traits_of(mentioned, [*facts, *defined])
        self.needs_outcomes = _needs_outcomes(goal, facts)
        self.chance = Chance(mentioned, facts if self.needs_outcomes else ())
        self.equations = _in_solving_order([r for r in self.solved if r.is_equation])
        self.others = [r for r in self.solved if not r.is_equation]

    def is_integer(self, variable: Variable) -> bool:
        return variable.domain.is_integer or self.traits[variable].classes is not None

    @cached_property
    def lengths(self) -> frozenset[Variable]:
        """The letters in shapes."""
        shaped = (x for x in self.nodes if isinstance(x, Variable | n.Ones | n.Zeros | n.Computed))
        sides = [side for node in shaped for side in (node.rows, node.cols)]
        return names_in([*sides, *(x.size for x in self.nodes if isinstance(x, n.Identity))])

    @cached_property
    def sizes(self) -> list[Variable]:
        """The whole numbers that say how much there is of something."""
        ranged = (node for node in self.nodes if isinstance(node, n.Sum | n.Product))
        ends = [node.high for node in ranged]
        ends += [span.high for r in self.solved for span in r.over if span.high is not None]
        ends += [traits.classes for traits in self.traits.values() if traits.classes is not None]
        indices = names_in([index for node in self.nodes for index in subscripts(node)])
        counts = self.lengths | (names_in(ends) - (indices & self._bounded_indices))
        is_size = (name.role is n.Role.VALUE and name.domain.is_integer for name in self._free)
        return [
            name for name, fits in zip(self._free, is_size, strict=True) if fits and name in counts
        ]

    @cached_property
    def _bounded_indices(self) -> frozenset[Variable]:
        bounds = (bound for traits in self.traits.values() for bound in traits.bounds)
        return frozenset(bound.subject.variable for bound in bounds if not bound.is_lower)

    @cached_property
    def relevant(self) -> frozenset[Variable]:
        """The goal's variables, and those that facts tie to them by more than a shared size."""
        names = names_in(self.goal.parts)
        while True:
            links = names - set(self.sizes)
            tied = (
                r.names
                for r in self.solved
                if r.names & (links if r.names - set(self.sizes) else names)
            )
            if (joined := names.union(*tied)) == names:
                return names
            names = joined

    @cached_property
    def values(self) -> list[Variable]:
        """The relevant variables that are no sizes and no functions."""
        names = (x for x in self._free if x in self.relevant and x not in self.sizes)
        return [name for name in names if name.role is not n.Role.FUNCTION]

    @property
    def is_closed(self) -> bool:
        return not self._free

    @cached_property
    def is_inexact(self) -> bool:
        """Whether some value is estimated, where others are enclosed."""
        return any(isinstance(node, _INEXACT) or is_endless(node) for node in self.nodes)

    @cached_property
    def runs_python(self) -> bool:
        return any(isinstance(node, n.Computed) for node in self.nodes)

    @cached_property
    def has_cases(self) -> bool:
        """Whether the goal may follow one formula in one region, and another elsewhere."""
        nodes = [node for part in self.goal.parts for node in n.walk(part)]
        return any(map(_has_cases, nodes))

    @cached_property
    def fading(self) -> frozenset[Variable]:
        """Unknown functions and sequences that are integrated or summed without end."""
        return frozenset(
            part.args[0]
            for node in filter(is_endless, self.nodes)
            for part in n.walk(node.body)
            if isinstance(part, n.Member | n.Call) and node.variable in free_variables(part)
        )

    @cached_property
    def ranks_matter(self) -> bool:
        return (
            any(isinstance(node, n.Rank | n.Pseudoinverse) for node in self.nodes)
            or getattr(self.goal, "property", None) in (*_ABOUT_RANK, Property.POSITIVE_DEFINITE)
            or bool(self.lengths and self.solved)
        )

    @cached_property
    def breaks(self) -> list[Requirement]:
        """The equations near whose solutions the goal may behave as it does nowhere else."""
        names = {x for x in names_in(self.goal.parts) if not x.random}
        parts = dict.fromkeys(x for part in self.goal.parts for x in corners(part))
        found = [x for x in parts if free_variables(x) and free_variables(x) <= names]
        # A polynomial that a fact bounds may meet the bound only around a turning point.
        for fact in (r for r in self.others if isinstance(r.statement, Claim) and not r.over):
            gap = n.difference(*fact.statement.parts)
            for name in fact.names & names if len(fact.names) == 1 else ():
                is_real = is_scalar(name) and not self.is_integer(name)
                if is_real and 2 < degree(gap, frozenset({name})) < math.inf:
                    found += [n.Derivative(gap, name)] * MOST_BREAKS  # a root at random each time
        claims = (Claim(x, Relation.EQ, n.ZERO) for x in found[:MOST_BREAKS])
        return [requirements_of(Fact(claim))[0] for claim in claims]

    @cached_property
    def boundary(self) -> Requirement | None:
        """The equation on whose solutions, and perhaps nowhere else, a strict goal fails."""
        goal = self.goal
        if isinstance(goal, Claim):
            if goal.relation not in (Relation.NE, Relation.LT, Relation.GT):
                return None
            equation = replace(goal, relation=Relation.EQ)
        elif goal.property in (Property.INVERTIBLE, Property.POSITIVE_DEFINITE):
            equation = Claim(n.Determinant(*goal.parts), Relation.EQ, n.ZERO)
        else:
            return None
        is_infinite = any(n.INFINITY in (side, *side.args) for side in equation.parts)
        return None if is_infinite else requirements_of(Fact(equation))[0]


def names_in(parts: Iterable[Expr]) -> frozenset[Variable]:
    return frozenset().union(*map(free_variables, parts))


def _under_roots(nodes: Iterable[Expr]) -> Iterator[Expr]:
    for node in nodes:
        exponent = literal(node.exponent) if isinstance(node, n.Power) else None
        if exponent is not None and not exponent.is_Integer and not is_scalar(node.base):
            yield node.base


def _needs_outcomes(goal: Statement, facts: Sequence[Fact]) -> bool:
    """Without moments, one outcome is as good as many: constants are independent."""
    statements = [goal, *(fact.statement for fact in facts)]
    properties = [getattr(statement, "property", None) for statement in statements]
    if properties[0] is Property.INDEPENDENT or Property.IID in properties:
        return True
    parts = (part for statement in statements for part in statement.parts)
    return any(isinstance(node, MOMENTS) for part in parts for node in n.walk(part))


def _has_cases(node: Expr) -> bool:
    if isinstance(node, n.Apply):
        return node.function in _WITH_CASES
    if isinstance(node, n.Power):
        return isinstance(node.base, n.Power) and not node.exponent.is_Integer
    if isinstance(node, n.Rank | n.Pseudoinverse):
        return True
    return isinstance(node, n.Indicator) and node.relation is not Relation.EQ


def is_endless(node: Expr) -> bool:
    return isinstance(node, n.Ranged) and not is_finite(node)


def _in_solving_order(equations: list[Requirement]) -> list[Requirement]:
    """Those on sizes, and those that draws meet, come first; those with an own unknown last."""
    first = [r for r in equations if all(name.domain.is_integer for name in r.names)]
    first += [r for r in equations if r.drawn and r not in first]
    rest = [r for r in equations if r not in first]
    rest = list(_peeled(rest))
    # A variance is set by a spread around the mean, which must be in place by then.
    at = next((at for at, r in enumerate(rest) if any(second_moments(r.statement))), len(rest))
    return [*first, *rest[:at], *sorted(rest[at:], key=lambda r: not _gives_mean(r))]


def _gives_mean(equation: Requirement) -> bool:
    sides = equation.statement.parts
    return any(isinstance(side, n.Expectation) and subject(side.body) for side in sides)


def _peeled(equations: list[Requirement]) -> Iterator[Requirement]:
    uses = Counter(name for equation in equations for name in equation.names)
    pending, last = equations[::-1], []
    while pending:
        own = (r for r in pending if any(uses[name] == 1 for name in r.assigns))
        linear = (r for r in pending if any(uses[name] == 1 for name in r.linear_in))
        chosen = next(own, None) or next(linear, None) or pending[0]
        pending.remove(chosen)
        uses.subtract(chosen.names)
        last.append(chosen)
    return reversed(last)

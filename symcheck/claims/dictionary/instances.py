"""An entry with values for its letters, and what must be shown before it is used. Trusted."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial

from symcheck.claims.dictionary.entries import Result
from symcheck.claims.dictionary.judging import conditions_of, meaning_of, tree_of
from symcheck.claims.dictionary.matching import INDEX, Values
from symcheck.core import nodes as n
from symcheck.core.conditions import conditions, is_finite, literal
from symcheck.core.nodes import Domain, Expr, Role, Variable
from symcheck.core.prepare import prepare
from symcheck.core.probability.terms import MOMENTS, OWN_NODES, holds_any
from symcheck.core.scope import (
    free_indices,
    free_variables,
    fresh,
    in_order,
    is_random,
    rebuild,
    substitute,
)
from symcheck.core.shapes import shape
from symcheck.core.statements import Claim, Definition, Fact, Problem

# With these, a letter may not stand for just any value, or a side may have none unnoticed.
_NOT_SUBSTITUTED = (n.Derivative, n.Integral, n.Limit, n.Where, n.Call, n.Cases, *OWN_NODES)
_WITHIN = {
    Domain.INTEGER: (Domain.INTEGER, Domain.WHOLE, Domain.NATURAL),
    Domain.WHOLE: (Domain.WHOLE, Domain.NATURAL),
}


def plain(node: Expr) -> Expr:
    """With the mean of an indicator for the probability that it is."""
    return plain(node.meaning) if isinstance(node, n.Measure) else rebuild(node, plain)


@cache
def rules_of(result: Result) -> tuple[Problem, ...]:
    """Its forms that hold whatever is put in, with their conditions as facts."""
    found = []
    for form in result.forms:
        meaning = meaning_of(tree_of(form), conditions_of(result))
        rule = prepare(meaning.link(0, 0), meaning.all_facts).map(plain)
        found += [rule] * _can_be_substituted(rule)
    return tuple(found)


def _can_be_substituted(rule: Problem) -> bool:
    nodes = [x for part in rule.parts for x in n.walk(part)]
    indices = [x.indices for x in nodes if isinstance(x, n.Member)]
    return (
        not holds_any(rule.parts, *_NOT_SUBSTITUTED)
        and not free_indices(rule.goal.parts)
        and all(is_finite(x) for x in nodes if isinstance(x, n.Ranged))
        and all(len(x) == 1 and isinstance(x[0], Variable) for x in indices)
        and not any(isinstance(x.statement, Definition) or x.over[1:] for x in rule.facts)
    )


@dataclass(frozen=True, eq=False)
class Instance:
    result: Result
    rule: Problem
    values: Values

    @property
    def fits(self) -> bool:
        """Whether every letter has a value of its shape, its domain and its randomness."""
        indices = {span.variable for fact in self.rule.facts for span in fact.over}
        letters = {*in_order(self.rule.parts)} - (indices - {*in_order(self.rule.goal.parts)})
        return letters <= self.values.keys() and all(map(self._fits, letters))

    def _fits(self, letter: Variable) -> bool:
        value = self.values[letter]
        is_constant = not letter.random and holds_any(self.rule.parts, *MOMENTS)
        return (
            tuple(shape(value)) == (self._put_in(letter.rows), self._put_in(letter.cols))
            and _lies_in(value, letter.domain)
            and not (is_constant and is_random(value))
            and (letter.role is Role.SEQUENCE or INDEX not in free_variables(value))
        )

    @cached_property
    def claim(self) -> Claim:
        assert isinstance(self.rule.goal, Claim)
        return self.rule.goal.map(self._put_in)

    def needs(self, goal: Claim) -> Iterator[Fact]:
        """The entry's conditions, and that the instance has a value wherever the goal has."""
        for fact in self.rule.facts:
            index = {x.variable: self._fresh(x.variable) for x in fact.over}
            yield fact.map(partial(self._put_in, bound=index))
        assumed = {fact for side in goal.parts for fact in conditions(side)}
        yield from (x for side in self.claim.parts for x in conditions(side) if x not in assumed)

    def has_powers_beyond(self, goal: Claim) -> bool:
        """No side condition says where a power with letters in its exponent has a value."""
        written = set(n.walk(n.Plus(*goal.parts)))
        own = (x for x in n.walk(n.Plus(*self.claim.parts)) if isinstance(x, n.Power))
        return any(literal(x.exponent) is None and x not in written for x in own)

    def _fresh(self, index: Variable, *more: Variable) -> Variable:
        return fresh(index, [*in_order(self.values.values()), *more])

    def _put_in(self, node: Expr, bound: dict[Variable, Variable] | None = None) -> Expr:
        bound = bound or {}
        if isinstance(node, Variable):
            return bound[node] if node in bound else self.values[node]
        if isinstance(node, n.Member):
            (index,) = node.indices
            return substitute(self.values[node.sequence], {INDEX: self._put_in(index, bound)})
        if isinstance(node, n.Ranged):
            inner = bound | {node.variable: self._fresh(node.variable, *bound.values())}
            ends = (self._put_in(end, bound) for end in (node.low, node.high))
            return type(node)(self._put_in(node.body, inner), inner[node.variable], *ends)
        return rebuild(node, lambda part: self._put_in(part, bound))


def _lies_in(value: Expr, domain: Domain) -> bool:
    if domain is Domain.REAL:
        return True  # no entry is used in a complex step
    if isinstance(value, Variable):
        return value.domain in _WITHIN.get(domain, (domain,))
    return bool(value.is_Integer and value > 0)

"""From a problem to what is sampled: definitions unfolded, and unrelated facts set apart."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from symcheck.core import nodes as n
from symcheck.core.definitions import Unfolder, definitions_in
from symcheck.core.nodes import Domain, Expr, Relation, Role, Variable
from symcheck.core.scope import free_variables, varied
from symcheck.core.statements import Claim, Definition, Fact, Problem, Statement
from symcheck.numeric.sample.chance import is_independence
from symcheck.numeric.sample.model import names_in


@dataclass(frozen=True)
class Arranged:
    """`apart` are groups of facts that share no name with the goal or with one another."""

    goal: Statement
    facts: tuple[Fact, ...]
    apart: tuple[tuple[Fact, ...], ...]
    defined: dict[Variable, Expr]  # the value of each defined name that takes no parameters
    unfold: Unfolder


def arranged(problem: Problem) -> Arranged:
    definitions = definitions_in(problem.facts)
    unfold = Unfolder(definitions)
    facts = [f.map(unfold) for f in problem.facts if not isinstance(f.statement, Definition)]
    goal = problem.goal.map(unfold)
    for at in range(len(facts) - 1, -1, -1):
        if (formula := _formula(facts[at], goal, facts)) is not None:
            definitions[formula.name] = formula
            unfold, step = Unfolder(definitions), Unfolder({formula.name: formula})
            del facts[at]
            goal, facts = goal.map(step), [fact.map(step) for fact in facts]
    related, rest = _connected(names_in(goal.parts), facts)
    apart = []
    while rest:
        group, rest = _connected(_names(rest[0]), rest[1:], rest[:1])
        apart.append(group)
    defined = {name: unfold(name) for name in definitions if name.role is Role.VALUE}
    return Arranged(goal, related, tuple(apart), defined, unfold)


@lru_cache(maxsize=5000)
def _names(fact: Fact) -> frozenset[Variable]:
    ends = [end for span in fact.over for end in (span.low, span.high) if end is not None]
    return names_in([*fact.statement.parts, *ends]) - {span.variable for span in fact.over}


def _connected(
    names: frozenset[Variable], facts: Sequence[Fact], first: Iterable[Fact] = ()
) -> tuple[tuple[Fact, ...], list[Fact]]:
    while True:
        joined = names.union(*(_names(f) for f in facts if not names.isdisjoint(_names(f))))
        if joined == names:
            inside = [fact for fact in facts if not names.isdisjoint(_names(fact))]
            return (*first, *inside), [fact for fact in facts if names.isdisjoint(_names(fact))]
        names = joined


def _formula(fact: Fact, goal: Statement, facts: Sequence[Fact]) -> Definition | None:
    """An equation for a function or a random variable, whose every value no solver could set."""
    claim = fact.statement
    if fact.derived or not isinstance(claim, Claim) or claim.relation is not Relation.EQ:
        return None
    for head, body in (claim.parts, claim.parts[::-1]):
        if not isinstance(head, Variable | n.Member | n.Call):
            continue
        name, parameters = (head.args or (head,))[0], head.args[1:]
        if name.domain is not Domain.REAL or name in free_variables(body):
            continue
        if sorted(map(str, parameters)) != sorted(str(span.variable) for span in fact.over):
            continue
        everywhere = all(span.low is None and span.high is None for span in fact.over)
        is_function = isinstance(head, n.Call) and everywhere
        if (is_function or (name.random and not isinstance(head, n.Call))) and _may_unfold(
            name, (free_variables(body) | {name}) - set(parameters), goal, facts
        ):
            return Definition(name, parameters, body)
    return None


def _may_unfold(
    name: Variable, names: frozenset[Variable], goal: Statement, facts: Sequence[Fact]
) -> bool:
    """An equation is not put in under a derivative, as a definition would be."""
    if any(is_independence(fact) and name in _names(fact) for fact in facts):
        return False
    parts = [*goal.parts, *(part for fact in facts for part in fact.statement.parts)]
    return not any(
        name in free_variables(node.body)
        and (varied(node) if isinstance(node, n.Derivative) else node.variable) in names
        for part in parts
        for node in n.walk(part)
        if isinstance(node, n.Derivative | n.Binder)
    )

"""A defined name may stay a name, with its definition as an equation: that keeps forms small.

Trusted: it is only the same problem if the name has one value wherever it stands.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from symcheck.core import nodes as n
from symcheck.core.conditions import conditions
from symcheck.core.definitions import Unfolder, definitions_in
from symcheck.core.nodes import Expr, Relation, Variable
from symcheck.core.scope import free_variables, in_order, is_random, varied
from symcheck.core.statements import Claim, Definition, Fact, Problem
from symcheck.prove.complexes import is_complex, over_the_reals


class Spelling(NamedTuple):
    """`problem` has no definitions. Its facts stand for the `originals`, of `source`."""

    source: Problem
    problem: Problem
    originals: list[Fact]
    unfold: Unfolder


def without_definitions(problem: Problem) -> Iterator[Spelling]:
    """Every name unfolded. Then the names that facts speak of kept, without and with equations."""
    definitions = definitions_in(problem.facts)
    yield _spelling(problem, definitions, set())
    if definitions and (kept := _foldable(problem, definitions)):
        others = {name: own for name, own in definitions.items() if name not in kept}
        yield _spelling(problem, others, set())
        # Nothing is said of a sequence, since not every member need exist.
        if explained := {name for name in kept if name.role is n.Role.VALUE}:
            yield _spelling(problem, others, explained)


def _spelling(
    problem: Problem, unfolded: dict[Variable, Definition], explained: set[Variable]
) -> Spelling:
    unfold = Unfolder(unfolded)
    facts: list[Fact] = []
    originals: list[Fact] = []
    for fact in problem.facts:
        statement = fact.statement
        if isinstance(statement, Definition):
            if statement.name not in unfolded and not statement.parameters:
                needed = conditions(unfold(statement.body))
                facts += needed
                originals += [fact] * len(needed)
            if statement.name not in explained:
                continue
            statement = Claim(statement.name, Relation.EQ, statement.body)
        facts.append(replace(fact, statement=statement).map(unfold))
        originals.append(fact)
    plain = Problem(problem.goal.map(unfold), tuple(facts))
    return Spelling(problem, over_the_reals(plain), originals, unfold)


def definitions_behind(parts: list[Expr], definitions: dict[Variable, Definition]) -> set[Variable]:
    found: set[Variable] = set()
    pending = list(parts)
    for part in pending:
        new = (free_variables(part) & definitions.keys()) - found
        found |= new
        pending += [definitions[name].body for name in new]
    return found


def _foldable(problem: Problem, definitions: dict[Variable, Definition]) -> set[Variable]:
    nodes = list(n.walk(n.Plus(*problem.parts)))
    if any(isinstance(node, n.Cases) for node in nodes):
        return set()  # a name in a case that does not apply need not have a value
    moving = {node.variable for node in nodes if isinstance(node, n.Binder)}
    moving |= {varied(node) for node in nodes if isinstance(node, n.Derivative)}
    moving |= {span.variable for fact in problem.facts for span in fact.over}
    moving |= {parameter for own in definitions.values() for parameter in own.parameters}
    stated = [f.statement for f in problem.facts if not isinstance(f.statement, Definition)]
    spoken_of = set(in_order(part for statement in stated for part in statement.parts))
    unfold = Unfolder(definitions)
    return {
        name
        for name in spoken_of & definitions.keys()
        if name.role is not n.Role.FUNCTION
        and name.domain is n.Domain.REAL
        and not name.random
        and not is_complex(unfold(definitions[name].body))
        and not is_random(unfold(definitions[name].body))
        and moving.isdisjoint(_mentioned(name, definitions))
    }


def _mentioned(name: Variable, definitions: dict[Variable, Definition]) -> set[Variable]:
    behind = definitions_behind([name], definitions)
    own = (free_variables(definitions[b].body) - set(definitions[b].parameters) for b in behind)
    return behind.union(*own)

"""An accepted certificate, as a reader is told of it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from symcheck.core import nodes as n
from symcheck.core.definitions import Unfolder, definitions_in
from symcheck.core.nodes import Relation
from symcheck.core.printing import describe, latex
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Definition, Fact, Has, Problem
from symcheck.prove.certificate import (
    Accepted,
    Certificate,
    Clear,
    Gram,
    Move,
    Multiply,
    Replace,
    Subtract,
)
from symcheck.prove.folding import Spelling, definitions_behind
from symcheck.prove.theory import Theory, side_conditions


@dataclass(frozen=True)
class Proof:
    facts: tuple[Fact, ...]
    conditions: tuple[Fact, ...]
    lines: tuple[str, ...]


def explained(accepted: Accepted, spelling: Spelling, theory: Theory) -> Proof:
    problem, _, originals = spelling
    sources = _connected(theory.problem, accepted.sources)
    used = [originals[source] for source in sources]
    definitions = definitions_in(problem.facts)
    parts = [part for own in (Fact(problem.goal), *used) for part in own.statement.parts]
    names = definitions_behind(parts, definitions)
    facts = [
        fact
        for fact in problem.facts
        if fact in used or (isinstance(fact.statement, Definition) and fact.statement.name in names)
    ]
    stated = {Fact(f.statement, over=f.over) for f in (*problem.facts, *theory.problem.facts)}
    unfold = Unfolder(definitions)
    conditions = [
        condition
        for own in (Fact(problem.goal), *facts)
        for condition in side_conditions(own)
        if stated.isdisjoint([condition, condition.map(unfold)])
        and theory.evident.isdisjoint([condition, condition.map(unfold)])
        and not _is_about_position(condition)
    ]
    lines = tuple(_lines(accepted.certificate, problem))
    return Proof(tuple(facts), tuple(dict.fromkeys(conditions)), lines)


def _connected(problem: Problem, sources: frozenset[int]) -> list[int]:
    """A fact that shares no name with the goal, even through others, served only other facts."""
    names = set(in_order(problem.goal.parts))
    own = {source: in_order(problem.facts[source].statement.parts) for source in sources}
    found: set[int] = set()
    while new := {s for s in own if s not in found and not names.isdisjoint(own[s])}:
        found |= new
        names.update(name for source in new for name in own[source])
    return sorted(found if names else sources)


def _is_about_position(condition: Fact) -> bool:
    """That an entry exists goes without saying."""
    claim = condition.statement
    if not isinstance(claim, Claim) or claim.relation not in (Relation.LE, Relation.GE):
        return False
    is_end = claim.relation is Relation.LE or claim.right == n.ONE
    return is_end and all(name.domain.is_integer for name in in_order(claim.parts))


def _lines(certificate: Certificate, problem: Problem) -> Iterator[str]:
    yield from map(_move, certificate.moves)
    steps = [step for script in certificate.scripts for step in script]
    for reason in dict.fromkeys(s.hypothesis.reason for s in steps if isinstance(s, Replace)):
        yield f"substitute from {describe(reason)}"
    if any(isinstance(step, Clear) for step in steps):
        yield "clear the denominators and the non-zero factors"
    rows = (row for step in steps if isinstance(step, Subtract) for row in step.rows)
    for reason, count in Counter(row.hypothesis.reason for row in rows).items():
        multiples = "a multiple" if count == 1 else f"{count} multiples"
        yield f"subtract {multiples} of {describe(reason)}"
    goal = problem.goal
    if isinstance(goal, Has) and not certificate.scripts:
        yield "by the rules on rank and definiteness"
    elif isinstance(goal, Claim) and goal.relation is not Relation.EQ:
        yield "expanded, the difference of the two sides has the sign claimed"
    else:
        yield "expanded entry by entry, the difference of the two sides is 0"


def _move(move: Move) -> str:
    if isinstance(move, Multiply):
        side = "left" if move.on_left else "right"
        return f"multiply on the {side} by ${latex(move.matrix)}$, which can be cancelled"
    if isinstance(move, Gram):
        return f"$Z = 0$ if $Z^T S Z = 0$, as $S = {latex(move.matrix)}$ is positive definite"
    return "only the pseudoinverse meets the four Penrose equations"

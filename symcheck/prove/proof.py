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
    Certificate,
    Clear,
    Exponentiate,
    Gram,
    Induct,
    Move,
    Multiply,
    Replace,
    Rescale,
    Square,
    Step,
    Subtract,
)
from symcheck.prove.checker import Accepted
from symcheck.prove.folding import Spelling, definitions_behind
from symcheck.prove.hypotheses import Hypothesis
from symcheck.prove.normal.algebra import variable_of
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
    unfold = Unfolder(definitions)
    plain = [Fact(f.statement, over=f.over) for f in problem.facts]
    stated = {f.map(unfold) for f in plain if not isinstance(f.statement, Definition)}
    conditions = [
        condition
        for own in (Fact(problem.goal), *facts)
        for condition in side_conditions(own)
        if condition.map(unfold) not in stated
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
    steps = (step for script in certificate.scripts for step in script)
    yield from dict.fromkeys(line for step in steps for line in _step(step))
    goal = problem.goal
    if isinstance(goal, Has) and not certificate.scripts:
        yield "by the rules on rank and definiteness"
    elif isinstance(goal, Claim) and goal.relation is not Relation.EQ:
        yield "expanded, the difference of the two sides has the sign claimed"
    else:
        yield "expanded entry by entry, the difference of the two sides is 0"


def _reason(hypothesis: Hypothesis) -> str:
    reason = hypothesis.reason
    return reason if isinstance(reason, str) else describe(reason)


def _step(step: Step) -> Iterator[str]:
    match step:
        case Subtract():
            for reason, count in Counter(_reason(row.hypothesis) for row in step.rows).items():
                yield f"subtract {'a multiple' if count == 1 else f'{count} multiples'} of {reason}"
        case Replace():
            yield f"substitute from {_reason(step.hypothesis)}"
        case Clear():
            yield "clear the denominators and the non-zero factors"
        case Square():
            yield "square both sides, whose signs are known"
        case Exponentiate():
            yield "take the exponential of both sides"
        case Rescale():
            yield f"write ${variable_of(step.name).name}$ as {step.factor} times a new variable"
        case Induct():
            yield f"by induction on ${variable_of(step.name).name}$, whose first case holds"


def _move(move: Move) -> str:
    if isinstance(move, Multiply):
        side = "left" if move.on_left else "right"
        return f"multiply on the {side} by ${latex(move.matrix)}$, which can be cancelled"
    if isinstance(move, Gram):
        return f"$Z = 0$ if $Z^T S Z = 0$, as $S = {latex(move.matrix)}$ is positive definite"
    return "only the pseudoinverse meets the four Penrose equations"

"""An accepted certificate, as a reader is told of it."""

from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace

from symcheck.core import nodes as n
from symcheck.core.definitions import definitions_in
from symcheck.core.errors import Unsupported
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
    Scale,
    Square,
    Step,
    Subtract,
)
from symcheck.prove.checker import Accepted
from symcheck.prove.folding import Spelling, definitions_behind
from symcheck.prove.hypotheses import Hypothesis
from symcheck.prove.normal.polynomial import variable_of
from symcheck.prove.properties import Properties
from symcheck.prove.theory import SIGNS, Theory, is_trivial, side_conditions

TIDYING_BUDGET = 3_000


@dataclass(frozen=True)
class Proof:
    facts: tuple[Fact, ...]
    conditions: tuple[Fact, ...]
    lines: tuple[str, ...]


def explained(accepted: Accepted, spelling: Spelling, unfolded: Spelling) -> Proof:
    problem = spelling.source
    facts = _with_definitions(spelling, _connected(spelling.problem, accepted.sources))
    needed = [own for fact in (Fact(problem.goal), *facts) for own in _telling_conditions(fact)]
    needed = [own for own in needed if not is_trivial(own.map(unfolded.unfold))]
    conditions, sources = (
        _not_implied(list(dict.fromkeys(needed)), unfolded) if needed else ([], [])
    )
    facts += _with_definitions(unfolded, sources)
    in_page_order = tuple(fact for fact in problem.facts if fact in facts)
    return Proof(in_page_order, tuple(conditions), tuple(_lines(accepted.certificate, problem)))


def _with_definitions(spelling: Spelling, sources: list[int]) -> list[Fact]:
    problem = spelling.source
    used = [spelling.originals[source] for source in sources]
    parts = [part for own in (Fact(problem.goal), *used) for part in own.statement.parts]
    names = definitions_behind(parts, definitions_in(problem.facts))
    statements = ((fact, fact.statement) for fact in problem.facts)
    return used + [f for f, own in statements if isinstance(own, Definition) and own.name in names]


def _telling_conditions(fact: Fact) -> list[Fact]:
    return [condition for condition in side_conditions(fact) if not _is_about_position(condition)]


def _not_implied(conditions: list[Fact], spelling: Spelling) -> tuple[list[Fact], list[int]]:
    """Those that follow neither from the facts nor from one another; and the facts that served."""
    usable = [
        at
        for at, original in enumerate(spelling.originals)
        if not isinstance(original.statement, Definition)
        and (isinstance(original.statement, Has) or not _telling_conditions(original))
    ]
    facts = tuple(spelling.problem.facts[at] for at in usable)
    kept, sources = [], set()
    try:
        theory = Theory(Problem(Claim(n.ZERO, Relation.EQ, n.ZERO), facts), TIDYING_BUDGET)
        for condition in conditions:
            plain = condition.map(spelling.unfold)
            if not _follows(plain, theory):
                kept.append(condition)
                theory.assume(plain, None)
        sources = theory.algebra.used
    except Unsupported:
        kept = conditions
    return kept, [usable[at] for at in _connected(replace(spelling.problem, facts=facts), sources)]


def _follows(condition: Fact, theory: Theory) -> bool:
    statement = condition.statement
    if condition in theory.known:
        theory.cite(theory.known[condition])
        return True
    with theory.algebra.optional():
        if isinstance(statement, Claim):
            at, _ = theory.general(condition.over)
            gap = at.scalar(n.difference(*statement.parts))
            return not theory.algebra.sign(gap) & ~SIGNS[statement.relation]
        if isinstance(statement, Has) and not condition.over:
            return Properties(theory).has(statement.property, statement.parts[0])
    return False


def _connected(problem: Problem, sources: Set[int]) -> list[int]:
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
        case Scale():
            yield "multiply by a factor that is not zero"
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

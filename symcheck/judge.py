"""One statement to one verdict. Two independent engines must agree before it is `proved`."""

from collections.abc import Iterable
from dataclasses import replace

from symcheck import numeric
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import Binder, Relation, Variable, walk
from symcheck.core.plainness import plainest
from symcheck.core.prepare import prepare
from symcheck.core.printing import describe
from symcheck.core.scope import free_indices, free_variables
from symcheck.core.statements import Claim, Definition, Fact, Has, Problem, Statement
from symcheck.core.verdict import Citation, Kind, Point, Verdict
from symcheck.prove import Effort, Proof, Prover

Sample = numeric.Agreement | numeric.Counterexample | numeric.NoPoint | Unsupported


def judge(goal: Statement, facts: Iterable[Fact] = (), *, rough: bool = False) -> Verdict:
    """Whether the goal holds wherever it is defined and the facts hold.

    A `rough` refutation is quick, and not fit to show: its point is not shrunk, and the prover
    was not asked whether it disagrees.
    """
    try:
        return _in_every_variant(goal, tuple(facts), rough)
    except IllFormed as error:
        return Verdict(Kind.ILL_FORMED, str(error), error.code)
    except Unsupported as error:
        return Verdict(Kind.UNCHECKED, str(error))
    except RecursionError:
        return Verdict(Kind.UNCHECKED, "the step is nested too deeply: split it into smaller ones")


def _in_every_variant(goal: Statement, facts: tuple[Fact, ...], rough: bool) -> Verdict:
    """A step holds by the stated convention alone, but is wrong only if no other would do."""
    problem = prepare(goal, facts)
    verdict, gloss = _judge(problem, rough), problem.gloss
    if verdict.point is not None:
        point = replace(verdict.point, notes=(*verdict.point.notes, *gloss.legend))
        verdict = replace(verdict, point=point)
    if verdict.is_error and verdict.point is not None:
        for variant in range(1, gloss.variants):
            rival = prepare(goal, facts, variant)
            other = _judge(rival, rough=True)
            if other.holds or not (other.is_error or gloss.caveat):
                changed = [note for note in rival.gloss.notes if note not in gloss.notes]
                doubt = f"it may hold if {' and '.join(changed)}: say which is meant"
                return Verdict(Kind.UNCHECKED, doubt, notes=gloss.notes)
        if gloss.caveat:
            verdict = Verdict(Kind.UNCHECKED, gloss.caveat, point=verdict.point)
    if verdict.holds:
        supposed = map(describe, gloss.supposed)
        verdict = replace(verdict, conditions=(*verdict.conditions, *supposed))
    cited = tuple(dict.fromkeys([*_citations(gloss.used), *verdict.facts]))
    return replace(verdict, facts=cited, notes=(*verdict.notes, *gloss.notes))


def _judge(problem: Problem, rough: bool) -> Verdict:
    # A failing search spends its whole budget, so each harder one waits for a harder test.
    prover, proof = Prover(problem), None
    sample = _sample(problem, thorough=False, rough=rough)
    if isinstance(sample, numeric.Agreement):
        proof = prover.prove(Effort.PLAIN) or prover.prove(Effort.QUICK)
    if proof is None and isinstance(sample, numeric.Agreement | numeric.NoPoint):
        sample = _sample(problem, thorough=True, rough=rough)
    if isinstance(sample, numeric.Counterexample):
        is_disputed = not rough and prover.prove(Effort.PLAIN) is not None
        return _disagreement(sample.point) if is_disputed else _refuted(problem, sample.point)
    assumed = any(not isinstance(fact.statement, Definition) for fact in problem.facts)
    may_stand_alone = isinstance(sample, Unsupported) and not assumed
    if proof is None and (isinstance(sample, numeric.Agreement) or may_stand_alone):
        proof = prover.prove(Effort.PLAIN) or prover.prove(Effort.FULL)
    if isinstance(sample, numeric.Agreement):
        return _tested(problem, sample) if proof is None else _proved(proof, sample.witness)
    if isinstance(sample, numeric.NoPoint):
        return Verdict(Kind.UNCHECKED, sample.reason)
    if proof is not None and may_stand_alone and not proof.conditions:
        return _proved(proof, None)
    return Verdict(Kind.UNCHECKED, str(sample))


def _sample(problem: Problem, thorough: bool, rough: bool) -> Sample:
    try:
        return numeric.spot_check(problem, thorough, shrink=not rough)
    except Unsupported as error:
        return error


def _proved(proof: Proof, witness: Point | None) -> Verdict:
    return Verdict(
        Kind.PROVED,
        "true for all sizes and values",
        facts=_citations(proof.facts),
        conditions=tuple(dict.fromkeys(map(describe, plainest(proof.conditions)))),
        certificate=proof.lines,
        point=witness,
        notes=() if witness else ("not spot-checked: the evaluator does not support it",),
    )


def _tested(problem: Problem, sample: numeric.Agreement) -> Verdict:
    if sample.weakness:
        return Verdict(Kind.UNCHECKED, sample.weakness, sampling=sample.sampling)
    return Verdict(
        Kind.TESTED,
        "no proof was found, but it held at every point tried",
        facts=_citations(problem.facts),
        point=sample.witness,
        sampling=sample.sampling,
    )


def _refuted(problem: Problem, point: Point) -> Verdict:
    goal = problem.goal
    if isinstance(goal, Has):
        code, message = "false-step", f"it is not always so that {describe(goal)}"
    elif index := _unbound_index(goal):
        message = f"the index ${index.name}$ is summed over on one side, and unbound on the other"
        return Verdict(Kind.ILL_FORMED, message, "unbound-index", point=point)
    elif goal.relation in (Relation.EQ, Relation.APPROX):
        code, message = "false-step", "the two sides differ"
    else:
        code, message = "false-step", "the inequality fails"
    return Verdict(Kind.REFUTED, message, code, facts=_citations(problem.facts), point=point)


def _unbound_index(claim: Claim) -> Variable | None:
    if claim.relation is not Relation.EQ:
        return None
    for side, other in (claim.parts, claim.parts[::-1]):
        bound = {node.variable.name for node in walk(other) if isinstance(node, Binder)}
        bound -= {variable.name for variable in free_variables(other)}
        for index in free_indices([side]):
            if index.name in bound:
                return index
    return None


def _disagreement(point: Point) -> Verdict:
    message = "a bug in symcheck, please report it: its prover and its evaluator disagree here"
    return Verdict(Kind.UNCHECKED, message, point=point)


def _citations(facts: Iterable[Fact]) -> tuple[Citation, ...]:
    return tuple(dict.fromkeys(Citation(describe(fact), fact.label) for fact in facts))

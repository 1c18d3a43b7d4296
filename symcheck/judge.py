"""One statement to one verdict. Two independent engines must agree before it is `proved`."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache, partial

from symcheck import numeric
from symcheck.core.conditions import conditions
from symcheck.core.errors import IllFormed, OutOfBudget, Unsupported
from symcheck.core.nodes import Binder, Relation, Variable, walk
from symcheck.core.plainness import plainest
from symcheck.core.prepare import adopted, prepared
from symcheck.core.printing import describe
from symcheck.core.probability.terms import OWN_NODES, holds_any
from symcheck.core.scope import free_indices, free_variables, in_order
from symcheck.core.statements import Claim, Definition, Fact, Has, Problem, Statement
from symcheck.core.verdict import Citation, Kind, Point, Verdict, internal_error
from symcheck.numeric.probability import written_out
from symcheck.prove import Effort, Proof, Prover
from symcheck.prove.probability import translated

Sample = numeric.Agreement | numeric.Counterexample | numeric.NoPoint | Unsupported
_ORDERS = (Relation.LT, Relation.LE, Relation.GT, Relation.GE)


def judge(goal: Statement, facts: Iterable[Fact] = (), *, rough: bool = False) -> Verdict:
    """Whether the goal holds wherever it is defined and the facts hold.

    A `rough` refutation is quick, and not fit to show: its point is not shrunk, and the prover
    was not asked whether it disagrees. What points cannot decide is sampled only briefly.
    """
    try:
        return _in_every_variant(goal, tuple(facts), rough)
    except IllFormed as error:
        return Verdict(Kind.ILL_FORMED, str(error), error.code)
    except Unsupported as error:
        return Verdict(Kind.UNCHECKED, str(error))
    except RecursionError:
        return Verdict(Kind.UNCHECKED, "the step is nested too deeply: split it into smaller ones")


def as_sampled(goal: Statement, facts: Iterable[Fact] = (), variant: int = 0) -> Problem:
    """The problem as the evaluator gets it. Raises `IllFormed` or `Unsupported`."""
    written = adopted(goal, facts)
    if not holds_any(written.parts, *OWN_NODES):
        return prepared(written)
    try:
        return prepared(written_out(written, variant))
    except IllFormed as error:
        prepared(written)  # only what the author wrote can be ill formed
        raise Unsupported(f"the densities could not be written out: {error}") from None


class _Proving:
    """The prover, on its own translation of probability, which is made when it is first asked."""

    def __init__(self, goal: Statement, facts: tuple[Fact, ...], variant: int) -> None:
        self._goal, self._facts, self._variant = goal, facts, variant

    @cached_property
    def problem(self) -> Problem | None:
        try:
            return prepared(translated(adopted(self._goal, self._facts), self._variant))
        except (IllFormed, Unsupported):
            return None

    @cached_property
    def _prover(self) -> Prover | None:
        return Prover(self.problem) if self.problem else None

    def prove(self, effort: Effort) -> Proof | None:
        return self._prover.prove(effort) if self._prover else None

    def quickly(self) -> Proof | None:
        """The hunt for a counterexample to an inequality is long, so it is worth more to avoid."""
        is_order = getattr(self._goal, "relation", None) in _ORDERS
        return self.prove(Effort.PLAIN) or self.prove(Effort.BOUNDS if is_order else Effort.QUICK)

    def conditions_of(self, proof: Proof) -> tuple[str, ...]:
        """In the author's terms, never in those of the translation's tables and copies."""
        invented = self.problem.gloss.invented if self.problem else frozenset()
        own = [
            fact
            for fact in proof.conditions
            if invented.isdisjoint(name.name for name in in_order(fact.statement.parts))
        ]
        if len(own) < len(proof.conditions):
            own += (x for side in adopted(self._goal, ()).goal.parts for x in conditions(side))
            if not own:
                return ("both sides are defined",)
        return tuple(dict.fromkeys(map(describe, plainest(own, self._facts))))


def _in_every_variant(goal: Statement, facts: tuple[Fact, ...], rough: bool) -> Verdict:
    """A step holds by the stated convention alone, but is wrong only if no other would do."""
    problem, prover = as_sampled(goal, facts), _Proving(goal, facts, 0)
    verdict, gloss = _judge(problem, prover, rough), problem.gloss
    if verdict.point is not None:
        point = replace(verdict.point, notes=(*verdict.point.notes, *gloss.legend))
        verdict = replace(verdict, point=point)
    if verdict.is_error and verdict.point is not None:
        for variant in range(1, gloss.variants):
            rival = as_sampled(goal, facts, variant)
            other = _judge(rival, _Proving(goal, facts, variant), rough=True)
            if other.holds or not (other.is_error or gloss.caveat):
                changed = [note for note in rival.gloss.notes if note not in gloss.notes]
                doubt = f"it may hold if {' and '.join(changed)}: say which is meant"
                return Verdict(Kind.UNCHECKED, doubt, notes=gloss.notes)
        if gloss.caveat:
            verdict = Verdict(Kind.UNCHECKED, gloss.caveat, point=verdict.point)
    if verdict.kind is Kind.PROVED and prover.problem is not None:
        gloss = prover.problem.gloss
    if verdict.holds:
        supposed = map(describe, gloss.supposed)
        verdict = replace(verdict, conditions=(*verdict.conditions, *supposed))
    cited = tuple(dict.fromkeys([*_citations(gloss.used), *verdict.facts]))
    return replace(verdict, facts=cited, notes=(*verdict.notes, *gloss.notes))


def _judge(problem: Problem, prover: _Proving, rough: bool) -> Verdict:
    # A failing search spends its whole budget, so each harder one waits for a harder test.
    proof, caveat = None, problem.gloss.caveat
    sampled = partial(_sample, problem.goal, problem.facts, not rough)
    # Where neither a failure nor agreement would count, a dear point is only for a proof.
    briefly = rough and bool(caveat and problem.gloss.weakness)
    sample = sampled(briefly=briefly)
    if briefly and caveat and isinstance(sample, numeric.NoPoint | OutOfBudget):
        if (proof := prover.quickly()) is None:
            return Verdict(Kind.UNCHECKED, caveat)
        sample = sampled()
    elif isinstance(sample, numeric.Agreement):
        proof = prover.quickly()
    is_only_tested = proof is None and isinstance(sample, numeric.Agreement)
    if is_only_tested or isinstance(sample, numeric.NoPoint):
        sample = sampled(thorough=True)
    if isinstance(sample, numeric.Counterexample):
        if rough or prover.prove(Effort.PLAIN) is None:
            return _refuted(problem, sample.point)
        return Verdict(Kind.UNCHECKED, caveat) if caveat else _disagreement(sample.point)
    # A proof of a translation needs the evaluator's word that the translation is right.
    assumed = any(not isinstance(fact.statement, Definition) for fact in problem.facts)
    may_stand_alone = isinstance(sample, Unsupported) and not assumed and prover.problem == problem
    if proof is None and (isinstance(sample, numeric.Agreement) or may_stand_alone):
        proof = prover.prove(Effort.PLAIN) or prover.prove(Effort.FULL)
    if isinstance(sample, numeric.Agreement):
        return _tested(problem, sample) if proof is None else _proved(proof, prover, sample.witness)
    if isinstance(sample, numeric.NoPoint):
        return Verdict(Kind.UNCHECKED, sample.reason)
    if proof is not None and may_stand_alone and not proof.conditions:
        return _proved(proof, prover, None)
    return Verdict(Kind.UNCHECKED, str(sample))


@lru_cache(maxsize=256)  # different choices of premises often come to the same problem
def _sample(
    goal: Statement,
    facts: tuple[Fact, ...],
    shrink: bool,
    thorough: bool = False,
    briefly: bool = False,
) -> Sample:
    try:
        return numeric.spot_check(Problem(goal, facts), thorough, shrink, briefly)
    except Unsupported as error:
        return error.with_traceback(None)


def _proved(proof: Proof, prover: _Proving, witness: Point | None) -> Verdict:
    return Verdict(
        Kind.PROVED,
        "true for all sizes and values",
        facts=_citations(proof.facts),
        conditions=prover.conditions_of(proof),
        certificate=proof.lines,
        point=witness,
        notes=() if witness else ("not spot-checked: the evaluator does not support it",),
    )


def _tested(problem: Problem, sample: numeric.Agreement) -> Verdict:
    if sample.weakness:
        return Verdict(Kind.UNCHECKED, sample.weakness, sampling=sample.sampling)
    if weakness := problem.gloss.weakness:
        message = f"it held at every point tried, but {weakness}"
        return Verdict(Kind.UNCHECKED, message, sampling=sample.sampling)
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
    return replace(internal_error("its prover and its evaluator disagree here"), point=point)


def _citations(facts: Iterable[Fact]) -> tuple[Citation, ...]:
    return tuple(dict.fromkeys(Citation(describe(fact), fact.label) for fact in facts))

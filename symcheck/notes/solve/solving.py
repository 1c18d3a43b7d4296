"""One question to its answer."""

from dataclasses import replace

from symcheck.core.printing import latex
from symcheck.core.verdict import Citation, Kind, Verdict
from symcheck.judge import judge
from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.latex.reading import Doubt
from symcheck.notes.context.premises import Premise, Sort
from symcheck.notes.context.questions import Question
from symcheck.notes.context.selection import Selection
from symcheck.notes.solve.answers import Answer, Failure
from symcheck.notes.solve.clashes import clashes_across, has_declared_shapes
from symcheck.notes.solve.failures import failure_of
from symcheck.notes.solve.premise_search import FEW_TRIALS, Outcome, Search
from symcheck.notes.solve.proofs import (
    explained,
    is_fixed_formula,
    nothing_to_check,
    says_nothing,
    tightened,
)
from symcheck.notes.solve.rounding import as_rounded
from symcheck.notes.solve.solutions import of_working
from symcheck.notes.solve.standard import beside_standard, helped
from symcheck.notes.solve.trials import Trial, shapes_only
from symcheck.notes.steps.differences import alike
from symcheck.notes.steps.links import Purpose, equation, given, link_of, unchecked
from symcheck.notes.steps.symbols import families
from symcheck.supervision import guarded

_UNSURE = (Doubt.ROLE, Doubt.RANDOM, Doubt.REACH)


def solve(question: Question) -> Answer:
    answer = guarded(lambda: beside_standard(question, _answer(question)))
    return Answer(answer) if isinstance(answer, Verdict) else answer


def _answer(question: Question) -> Answer:
    search = Search(question.first, question.conditions)
    if question.purpose is Purpose.STATES:
        return Answer(Verdict(Kind.GIVEN, ""))
    if question.purpose is Purpose.SHAPES:
        return _of_shapes(question, search)
    if question.purpose is Purpose.SOLVES:
        return of_working(question)
    outcome, version = _established(question, search)
    if not outcome.holds and (rounded := as_rounded(question.link)):
        other = _established(replace(question, link=rounded), search)
        outcome, version = other if other[0].holds else (outcome, version)
    outcome = helped(question, outcome)
    if outcome.holds:
        return _of_proof(
            outcome, version, search, is_whole_chain=not (question.first or question.after)
        )
    if question.before and (answer := _passing_over(question, question.before, outcome, search)):
        return answer
    trial = outcome.trial
    if not (trial.differs or trial.is_misshapen) or question.purpose is Purpose.CONDITION:
        return _described(explained([trial], False), outcome, version, [trial])
    if trial.fails and any(x.doubt is Doubt.PARTIAL for x in trial.meaning.guesses):
        reason = trial.in_every_reading().verdict  # no mend is worth seeking
        if not reason.is_error:
            return replace(
                _described(reason, outcome, version, [trial]),
                failure=Failure(excuse=reason.message),
            )
    failure = failure_of(question, outcome, version is not None, search)
    if trial.verdict.is_error and _may_be_shown(failure):
        trial = _fit_to_show(trial)
        failure = failure if trial.verdict.is_error else Failure(excuse=trial.verdict.message)
    verdict = explained([trial], bool(outcome.parts))
    return replace(_described(verdict, outcome, version, [trial]), failure=failure)


def _established(question: Question, search: Search) -> tuple[Outcome, Premise | None]:
    """A left side that has had a value before is compared by that value."""
    link, known = question.link, question.candidates
    restated: tuple[Outcome, Premise] | None = None
    for version in known.versions:
        compared = link_of(version.sides[1], link.signs[0], link.sides[1])
        outcome = search.establish(compared, known.without(known.versions))
        if outcome.holds:
            return outcome, version
        restated = restated or (outcome, version)
    is_settled = restated and restated[0].trial.differs and restated[1].defines
    if restated and is_settled and not (known.sources or known.cited):
        return restated
    alone = question.first is None and link.signs[0].text == "="
    outcome = search.establish(link, known, alone)
    is_told = restated and (restated[0].trial.differs or restated[0].trial.is_misshapen)
    return restated if restated and is_told and not outcome.holds else (outcome, None)


def _of_proof(
    outcome: Outcome, version: Premise | None, search: Search, is_whole_chain: bool = False
) -> Answer:
    trials = [tightened(part, search) for part in outcome.parts or [outcome]]
    is_whole = outcome.selection.alone and not (outcome.parts or outcome.rewrites or version)
    verdict = (is_whole and nothing_to_check(trials[0])) or explained(trials, bool(outcome.parts))
    if verdict.holds and version and not outcome.parts and says_nothing(trials[0]):
        verdict = given(f"it repeats {version.key}")
    if verdict.holds and is_whole_chain and not outcome.parts and is_fixed_formula(trials[0]):
        verdict = unchecked(
            "the facts in force fix its names, so a wrong formula could pass as well"
        )
    return _described(verdict, outcome, version, trials)


def _passing_over(
    question: Question, before: t.Tree, outcome: Outcome, search: Search
) -> Answer | None:
    """A row that was not understood may be left out, and the next compared with the one before."""
    left, right = question.link.sides
    is_foreign = bool(families(left) - families(before) - families(right))
    if (
        alike(before, right)
        or outcome.trial.is_misshapen
        or not (outcome.trial.claim is None or is_foreign)
    ):
        return None
    outcome = search.establish(equation(before, right), question.candidates, most=FEW_TRIALS)
    answer = _of_proof(outcome, None, search) if outcome.holds else None
    return replace(answer, passes_over=source(before)) if answer and answer.verdict.holds else None


def _of_shapes(question: Question, search: Search) -> Answer:
    selection = Selection(question.link, question.candidates, alone=False)
    trial = search.attempt(selection, selection.declared([], of_chance=False), shapes_only)
    if not (trial.is_misshapen and has_declared_shapes(trial)):
        return Answer(Verdict(Kind.GIVEN, ""))
    answer = _described(trial.verdict, Outcome(trial, selection), None, [trial])
    failure = Failure(has_declared_shapes=True, clashes_across=clashes_across(trial))
    return replace(answer, failure=failure)


def _may_be_shown(failure: Failure) -> bool:
    is_closed = failure.is_plain and not (failure.lost or failure.gained)
    is_evident = failure.mended or failure.rejoins or failure.is_arithmetic
    return not failure.excuse and bool(is_evident or is_closed or failure.has_declared_shapes)


def _fit_to_show(trial: Trial) -> Trial:
    """A trial is judged roughly. A finding needs a small point, and must hold in every reading."""
    trial = trial.in_every_reading()
    if trial.claim is None or not trial.fails:
        return trial
    return replace(trial, verdict=judge(trial.claim, trial.facts))


def _described(
    verdict: Verdict, outcome: Outcome, version: Premise | None, trials: list[Trial]
) -> Answer:
    put_in = [*filter(None, [version]), *outcome.rewrites]
    cited = (Citation(f"${source(x.tree)}$", x.key) for x in put_in)
    premises = [x for trial in trials for x in (trial.used if trial.holds else trial.premises)]
    is_alone = outcome.selection.alone
    sources = (x.key for x in premises if is_alone and x.sort in (Sort.EQUATION, Sort.SOLUTION))
    guesses = (x.text for trial in trials for x in trial.meaning.guesses if x.doubt in _UNSURE)
    claim = outcome.trial.claim
    return Answer(
        replace(verdict, facts=(*cited, *verdict.facts))
        if verdict.kind is not Kind.GIVEN
        else verdict,
        f"{latex(claim.left)} {claim.relation} {latex(claim.right)}" if claim else "",
        tuple(dict.fromkeys(premise.key for premise in (*put_in, *premises))),
        tuple(sources),
        version.key if version else "",
        guesses=tuple(dict.fromkeys(guesses)),
    )

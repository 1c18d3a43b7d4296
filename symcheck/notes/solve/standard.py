"""A question beside the standard results."""

from dataclasses import replace

from symcheck.claims.dictionary.formulas import judge_formula
from symcheck.claims.dictionary.identities import misstated
from symcheck.claims.dictionary.kernels import judge_law
from symcheck.claims.dictionary.using import with_results
from symcheck.core.verdict import Kind
from symcheck.mend import Written
from symcheck.notes.context.questions import Question
from symcheck.notes.solve.answers import Answer
from symcheck.notes.solve.premise_search import Outcome
from symcheck.notes.steps.links import Purpose


def helped(question: Question, outcome: Outcome) -> Outcome:
    """With a proof from standard results, if its trial has none of its own."""
    trial = outcome.trial
    if trial.claim is None or outcome.parts or question.purpose is Purpose.CONDITION:
        return outcome
    verdict = with_results(trial.verdict, trial.claim, trial.facts, question.standard.own)
    return replace(outcome, trial=replace(trial, verdict=verdict))


def beside_standard(question: Question, answer: Answer) -> Answer:
    """The answer, with what the dictionary says of a line that does not hold."""
    standard, failure, link = question.standard, answer.failure, question.link
    if answer.verdict.holds or (answer.restates and not standard.is_formula):
        return answer
    written = Written(question.text, question.macros)
    if standard.density:
        return replace(answer, standard=judge_law(link, written, standard.density))
    if standard.is_formula:
        found = judge_formula(link, written, standard.own, standard.named, standard.bounds)
        return replace(answer, standard=found)
    if answer.verdict.kind is not Kind.REFUTED or failure is None or failure.mended is None:
        return answer
    if failure.excuse or failure.assumption or failure.unused or failure.second_meanings:
        return answer
    laws = [x.tree for x in question.candidates.declarations if x.sign == r"\sim"]
    found = misstated(link, answer.verdict, failure.mended.mend, standard.own, standard.named, laws)
    return replace(answer, standard=found)

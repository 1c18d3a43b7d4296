"""One line in solving for an unknown, against the line before it."""

from dataclasses import replace

from symcheck.core.codes import Code
from symcheck.core.verdict import Citation, Kind, Verdict
from symcheck.judge import judge
from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.latex.reading import Reading
from symcheck.mend import Size
from symcheck.notes.context.premises import Premise
from symcheck.notes.context.questions import Question
from symcheck.notes.context.selection import Selection
from symcheck.notes.solve.answers import Answer, Failure
from symcheck.notes.solve.mends import mended
from symcheck.notes.solve.premise_search import Outcome
from symcheck.notes.solve.trials import Trial, attempt
from symcheck.notes.steps.alternatives import both_signs, either
from symcheck.notes.steps.links import unchecked

_READING = Reading(open=True)


def of_working(question: Question) -> Answer:
    """It must keep every solution of the line before. A root, or a task's bound, must be one."""
    link, (before,) = question.link, question.candidates.sources
    assert isinstance(before.tree, t.Chain)
    forward = _follows(either([link, *question.alternatives]), before)
    is_bound = link.signs[0].text != "="
    is_root = not is_bound and any(isinstance(side, t.Name) for side in link.sides)
    is_one_of_several = bool(question.alternatives or both_signs(link)[1:])
    must_solve = (is_bound and question.is_task) or (is_root and is_one_of_several)
    answer = Answer(forward.verdict, premises=(before.key,), sources=(before.key,))
    if not (forward.fails or (forward.holds and must_solve)):
        return answer
    back = [_follows(before.tree, replace(before, tree=case)) for case in both_signs(link)]
    wrong = next((trial for trial in back if trial.fails), None)
    if wrong is None:
        return answer if forward.holds else replace(answer, verdict=_lost(question, forward, back))
    if any(isinstance(part, t.Number) and "." in part.text for part in t.walk(link)):
        return replace(answer, verdict=unchecked("its decimals may be rounded: write them exactly"))
    if is_one_of_several or forward.holds:
        cited = (Citation(f"${source(before.tree)}$", before.key),)
        message = f"this does not solve {before.key}, whose sides are shown below"
        verdict = replace(wrong.verdict, code=Code.DOES_NOT_FOLLOW, message=message, facts=cited)
        return replace(answer, verdict=verdict, failure=Failure())
    outcome = Outcome(forward, Selection(link, question.candidates, alone=True))
    found = mended(question, outcome, False, Size.SMALL, set())
    return replace(answer, failure=Failure(mended=found))


def _follows(link: t.Chain, premise: Premise) -> Trial:
    return attempt(link, [premise], _READING, judge).in_every_reading()


def _lost(question: Question, forward: Trial, back: list[Trial]) -> Verdict:
    """An author may well want one root only, unless the task is to find them all."""
    message = f"{question.candidates.sources[0].key} has a solution that this line leaves out"
    is_bound = question.link.signs[0].text != "="  # its unknown may be a whole number
    is_sure = all(trial.holds for trial in back) and not (question.alternatives or is_bound)
    if not (question.is_task and is_sure):
        return unchecked(message)
    return replace(forward.verdict, kind=Kind.DOUBTFUL, code=Code.LOST_SOLUTION, message=message)

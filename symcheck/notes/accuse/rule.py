"""The one rule that makes a failing step an error, a doubt, or neither."""

from dataclasses import replace

from symcheck.core.codes import Code
from symcheck.core.verdict import Kind, Verdict
from symcheck.notes.accuse.evidence import Evidence
from symcheck.notes.context.plans import PlannedStep
from symcheck.notes.solve.answers import LEAST_SIZE, Answer, Failure
from symcheck.notes.steps.links import unchecked

_ADVICE = "state it in the note, or in a comment that starts with `symcheck: given`"
_UNEXPLAINED = f"the sides differ unless some fact is used that was not found: {_ADVICE}"


def verdict_on(
    planned: PlannedStep,
    answer: Answer,
    failure: Failure,
    evidence: Evidence,
    is_beside_truth: bool,
) -> Verdict:
    """An error has all four kinds of evidence, and a doubt lacks one."""
    verdict = replace(answer.verdict, mend=failure.mended.mend if failure.mended else None)
    if failure.excuse:
        return unchecked(failure.excuse)
    is_worth_a_look = len(evidence.lacking) <= 1 and answer.verdict.is_error
    if failure.mended is None and not failure.has_declared_shapes:
        # With no mend to show, all of it must have been understood.
        is_alone = (
            not (planned.step.continues or answer.sources or answer.restates)
            and failure.longer_side >= LEAST_SIZE
        )
        is_worth_a_look &= failure.is_plain and (is_beside_truth or is_alone)
        is_worth_a_look &= not (failure.lost or failure.gained or failure.has_unknown_functions)
    elif failure.mended:
        is_worth_a_look &= not failure.mended.is_trivial
        is_worth_a_look &= not (failure.has_constant_side and evidence.claim)
    if failure.assumption:
        message = f"holds if {failure.assumption}: {_ADVICE}"
        is_worth_a_look &= evidence.lacking in ([], [evidence.mend])
        is_worth_a_look &= not failure.has_unknown_functions
        code = Code.NEEDS_ASSUMPTION
        return _doubt(verdict, code, message) if is_worth_a_look else unchecked(message)
    if not evidence.lacking:
        return _error(verdict, planned, answer)
    doubt = _worded_as_a_doubt(verdict, answer, failure) if is_worth_a_look else None
    return doubt or unchecked(_obstacle(answer, failure))


def _worded_as_a_doubt(verdict: Verdict, answer: Answer, failure: Failure) -> Verdict | None:
    found = failure.mended
    if failure.has_declared_shapes:
        return replace(verdict, kind=Kind.DOUBTFUL)
    if found and found.removes_a_name and (failure.lost or failure.gained):
        message = "a name changes here, and the note does not say that the two are the same"
        is_swap = found.keeps_arithmetic and failure.gained and failure.lost
        return _doubt(verdict, Code.CHANGED_NAME, message) if is_swap else None
    if found and answer.restates:
        message = f"this differs from {answer.restates} in one place"
        return _doubt(verdict, Code.CHANGED_DEFINITION, message)
    return _doubt(verdict, Code.UNEXPLAINED_STEP, _UNEXPLAINED)


def _error(verdict: Verdict, planned: PlannedStep, answer: Answer) -> Verdict:
    if verdict.code != Code.FALSE_STEP:
        return verdict
    if answer.restates and planned.is_goal:
        message = f"the statement differs from where its proof ends, at {answer.restates}"
        return replace(verdict, code=Code.THEOREM_MISMATCH, message=message)
    if sources := [answer.restates] if answer.restates else answer.sources[::-1]:
        message = f"this does not follow from {' and '.join(sources)}"
        return replace(verdict, code=Code.DOES_NOT_FOLLOW, message=message)
    return verdict


def _doubt(verdict: Verdict, code: Code, message: str) -> Verdict:
    return replace(verdict, kind=Kind.DOUBTFUL, code=code, message=message)


def _obstacle(answer: Answer, failure: Failure) -> str:
    verdict = answer.verdict
    if verdict.kind is Kind.ILL_FORMED and verdict.point is None:
        advice = r"declare the shapes, as in `symcheck: given A \in \mathbb{R}^{m \times n}`"
        return f"no shapes were found that fit ({verdict.message}): {advice}"
    if not verdict.is_error:
        return verdict.message
    if names := failure.gained or failure.lost:
        shown = ", ".join(f"${name}$" for name in names[:3])
        return f"only one side has {shown}: if it equals something on the other side, {_ADVICE}"
    if failure.unused:
        advice = "add a step that puts it in"
        return f"it seems to rest on {failure.unused[0]}, which could not be used: {advice}"
    return _UNEXPLAINED

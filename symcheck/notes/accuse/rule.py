"""The one rule that makes a failing step an error, a doubt, or neither."""

from dataclasses import replace

from symcheck.core.codes import Code
from symcheck.core.verdict import Kind, Mend, Verdict
from symcheck.notes.accuse.evidence import LARGE_STEP, MOST_MARKS, Evidence, Suspect, evidence_of
from symcheck.notes.accuse.obstacles import ADVICE, UNEXPLAINED, obstacle
from symcheck.notes.context.premises import Sort
from symcheck.notes.prose import Cue
from symcheck.notes.solve.answers import LEAST_SIZE
from symcheck.notes.steps.links import unchecked


def verdict_on(suspect: Suspect) -> Verdict:
    """An error has all four kinds of evidence. A doubt lacks one, and is worth a look."""
    failure, evidence = suspect.failure, evidence_of(suspect)
    if failure.excuse:
        return unchecked(failure.excuse)
    verdict = replace(suspect.answer.verdict, mend=_mend(suspect), evidence=evidence.lines)
    if failure.assumption:
        message = f"holds if {failure.assumption}: {ADVICE}"
        # What words were not understood, or said of unknown functions, may well be that.
        is_open = set(evidence.lacking) - {"mend"} or (
            failure.has_unknown_functions and not suspect.is_bypassed
        )
        if is_open or not (failure.mended or (suspect.is_beside_truth and suspect.arrays)):
            return replace(unchecked(message), givens=failure.givens)
        return _doubt(verdict, Code.NEEDS_ASSUMPTION, message, suspect)
    if not evidence.lacking:
        return _error(verdict, suspect)
    if len(evidence.lacking) == 1 and verdict.is_error and _is_worth_a_look(suspect, evidence):
        return _doubt(verdict, *_wording(suspect), suspect)
    return replace(unchecked(obstacle(suspect)), evidence=evidence.lines, givens=failure.givens)


def _is_worth_a_look(suspect: Suspect, evidence: Evidence) -> bool:
    """Small steps fail for all manner of reasons, so much of it must be known to agree."""
    failure, found = suspect.failure, suspect.failure.mended
    if failure.has_declared_shapes:
        left, right = suspect.question.link.sides
        is_a_product = left == right and suspect.answer.verdict.code == Code.SHAPE_MISMATCH
        return evidence.facts.is_there and is_a_product
    if suspect.planned.cues & {Cue.LOOSELY, Cue.APPROXIMATE}:
        return False
    if failure.second_meanings or suspect.question.link.signs[0].text != "=":
        return False
    if found is None or found.is_trivial:
        # With no mend to show, all of it must have been understood.
        is_open = failure.lost or failure.gained or failure.unused or failure.has_unknown_functions
        equations = {x.key for x in suspect.question.candidates.by_age if x.sort is Sort.EQUATION}
        is_long = failure.shorter_side >= 3 * LEAST_SIZE
        is_open = is_open or not equations.isdisjoint(suspect.answer.premises)
        is_like_an_identity = failure.is_algebra and failure.shorter_side > 2
        is_placed = (
            suspect.is_beside_truth if suspect.planned.step.continues else is_like_an_identity
        )
        is_understood = failure.is_plain and not (
            is_open or suspect.is_inferred or suspect.answer.guesses
        )
        return is_understood and (is_placed or is_long) and failure.longer_side >= LEAST_SIZE
    if not evidence.claim.is_there:
        return found.is_of_an_index and bool(suspect.answer.restates) and not found.copies
    if failure.lost and failure.gained and found.keeps_arithmetic:
        return found.side_size > LEAST_SIZE and not found.copies
    is_marks = found.keeps_names and not suspect.is_inferred
    is_large = found.agreeing >= (2 * LEAST_SIZE if is_marks else LARGE_STEP)
    is_large &= found.side == 1 or not failure.has_unknown_functions
    is_of_a_name = failure.lost or failure.gained or found.removes_a_name
    return is_large and found.size <= MOST_MARKS and not (is_of_a_name or found.copies)


def _mend(suspect: Suspect) -> Mend | None:
    """It is safe if the rows on both sides of it, or a proof, give the value that it mends to."""
    failure, found = suspect.failure, suspect.failure.mended
    if found is None:
        return None
    is_pinned = failure.rejoins or (suspect.planned.is_goal and bool(suspect.answer.restates))
    is_sure = found.mend.unique and found.mend.kind is Kind.PROVED and found.side == 1
    return replace(found.mend, safe=is_pinned and is_sure)


def _error(verdict: Verdict, suspect: Suspect) -> Verdict:
    answer = suspect.answer
    if verdict.code != Code.FALSE_STEP:
        return verdict
    if answer.restates and suspect.planned.is_goal:
        message = f"the statement differs from where its proof ends, at {answer.restates}"
        return replace(verdict, code=Code.THEOREM_MISMATCH, message=message)
    if sources := [answer.restates] if answer.restates else suspect.sources[::-1]:
        message = f"this does not follow from {' and '.join(sources)}"
        return replace(verdict, code=Code.DOES_NOT_FOLLOW, message=message)
    return verdict


def _wording(suspect: Suspect) -> tuple[str, str]:
    answer, failure, found = suspect.answer, suspect.failure, suspect.failure.mended
    if failure.has_declared_shapes and answer.verdict.code:
        return answer.verdict.code, answer.verdict.message
    if found and found.keeps_arithmetic and failure.lost and failure.gained:
        message = "a name changes here, and the note does not say that the two are the same"
        return Code.CHANGED_NAME, message
    if found and answer.restates:
        return Code.CHANGED_DEFINITION, f"this differs from {answer.restates} in one place"
    return Code.UNEXPLAINED_STEP, UNEXPLAINED


def _doubt(verdict: Verdict, code: str, message: str, suspect: Suspect) -> Verdict:
    """A mend counts for most, then a place in a chain, then how much agrees."""
    found = suspect.failure.mended
    rank = 50 * bool(found) + 25 * suspect.planned.step.continues
    rank += min(found.agreeing if found else suspect.failure.shorter_side, LARGE_STEP)
    verdict = replace(verdict, rank=rank, givens=suspect.failure.givens)
    return replace(verdict, kind=Kind.DOUBTFUL, code=code, message=message)

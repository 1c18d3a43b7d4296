"""What to say of a step that fails and is not accused: what stands in the way of checking it."""

from symcheck.core.verdict import Kind
from symcheck.notes.accuse.evidence import Suspect
from symcheck.notes.context.premises import Remark
from symcheck.notes.prose import Cue
from symcheck.notes.steps.symbols import family

ADVICE = "state it in the note, or in a comment that starts with `symcheck: given`"
UNEXPLAINED = "the sides differ, unless a fact is used that the formulas do not state"


def obstacle(suspect: Suspect) -> str:
    """A given is advised only if it was tried, and the step then held."""
    verdict, failure = suspect.answer.verdict, suspect.failure
    if failure.givens:
        return f"holds if {' and '.join(f'${given}$' for given in failure.givens)}: {ADVICE}"
    if verdict.kind is Kind.ILL_FORMED and verdict.point is None:
        return f"no shapes were found that fit: {verdict.message}"
    if not verdict.is_error:
        return verdict.message
    if failure.second_meanings:
        return f"it fails as it was read, but {failure.second_meanings[0]}"
    if Cue.LOOSELY in suspect.planned.cues:
        return "it fails as it is written, and the note seems to allow for that"
    if failure.unused:
        return f"it seems to rest on {failure.unused[0]}, which could not be used"
    names = failure.gained or failure.lost
    unclear = suspect.question.candidates.with_remark(Remark.UNCLEAR)
    if name := next((x for x in names if any(family(x) in y.families for y in unclear)), None):
        return f"what the words say of ${name}$ was not understood"
    if names:
        shown = " or ".join(f"${name}$" for name in names[:3])
        return f"no formula in force here says how {shown} is related to the other side"
    return UNEXPLAINED

"""What speaks for a slip in a step that fails. A page is mostly right, so much must."""

from collections.abc import Sequence
from dataclasses import dataclass

from symcheck.core.verdict import Kind
from symcheck.latex.naming import mention
from symcheck.notes.context.plans import PlannedStep
from symcheck.notes.context.premises import Remark
from symcheck.notes.prose import Cue
from symcheck.notes.solve.answers import Answer, Failure
from symcheck.notes.steps.links import BOUNDS, Purpose
from symcheck.notes.steps.symbols import variables

_LARGE_SIDE = 9  # nodes: an identity of this size is one edit from a true one by no chance


@dataclass(frozen=True)
class Evidence:
    """Each field is empty if that kind of evidence is there, and else says what is lacking."""

    claim: str
    reading: str
    facts: str
    mend: str

    @property
    def lacking(self) -> list[str]:
        return [gap for gap in (self.claim, self.reading, self.facts, self.mend) if gap]


def evidence_of(
    planned: PlannedStep,
    answer: Answer,
    failure: Failure,
    held: Sequence[Answer],
    is_built_on: bool,
) -> Evidence:
    """`held` are the answers on the steps of its chain that hold."""
    return Evidence(
        _claim(planned, answer, failure, is_built_on),
        _reading(planned, answer, failure, held),
        _facts(planned, answer, failure),
        _mend(answer, failure),
    )


def _claim(planned: PlannedStep, answer: Answer, failure: Failure, is_built_on: bool) -> str:
    assert planned.question is not None
    purpose = planned.question.purpose
    if failure.rejoins or failure.has_declared_shapes:
        return ""
    is_closed = not (failure.lost or failure.gained)
    left = planned.question.link.sides[0]
    is_named = purpose is Purpose.STANDS and bool(found := mention(left)) and found.sup is None
    is_bound = planned.question.link.signs[0].text in BOUNDS and not planned.step.continues
    if is_bound and (answer.premises or not failure.is_arithmetic):
        return "it may be a condition"
    if failure.is_arithmetic and not (answer.restates or answer.sources or is_named):
        return ""
    if failure.has_constant_side and not (failure.is_arithmetic or answer.sources):
        return "it may be a condition"
    if purpose is Purpose.CONTINUES:
        return ""
    if purpose is Purpose.FOLLOWS and (is_closed or (answer.premises and planned.is_display)):
        return ""
    is_like_an_identity = (failure.mended or is_closed) and failure.shorter_side >= _LARGE_SIDE // 2
    is_solved = is_built_on and not (failure.mended and len(variables(left)) > 1)
    if is_like_an_identity and not (answer.restates or failure.gained or is_solved):
        return ""
    return "nothing says that it is claimed"


def _reading(planned: PlannedStep, answer: Answer, failure: Failure, held: Sequence[Answer]) -> str:
    if not answer.verdict.is_error:
        return answer.verdict.message
    if failure.rejoins:
        return ""
    if Cue.LOOSELY in planned.cues:
        return "the words before it may account for that"
    confirmed = {guess for other in held for guess in other.guesses}
    return next((guess for guess in answer.guesses if guess not in confirmed), "")


def _facts(planned: PlannedStep, answer: Answer, failure: Failure) -> str:
    assert planned.question is not None
    known = planned.question.candidates
    if failure.rejoins:
        return ""
    origins = {key: planned.origins[key] for key in answer.premises if key in planned.origins}
    if failure.has_declared_shapes:
        shapes = (x.key for x in known.declarations if x.gives_shape and x.key in origins)
        return next((f"{key} is elsewhere" for key in shapes if origins[key].is_elsewhere), "")
    is_pinned = (
        failure.mended and failure.mended.size == 1 and failure.mended.mend.kind is Kind.PROVED
    )
    if failure.unused and not is_pinned:
        return f"it seems to rest on {failure.unused[0]}, which could not be used"
    particular = {*answer.sources, *(x.key for x in known.definitions if x.is_value)}
    for key in origins.keys() - {premise.key for premise in known.cited}:
        is_apart = key in particular and not origins[key].is_near
        is_apart |= key == answer.restates and origins[key].is_elsewhere
        if is_apart and not planned.is_goal:
            return "nothing says that it rests on the facts that were found"
    if any(x.particular and x.key in origins for x in known.by_age):
        return "a fact holds only for some of its indices"
    if known.with_remark(Remark.UNCLEAR) and not failure.is_arithmetic:
        return "words say something of its names that was not understood"
    return ""


def _mend(answer: Answer, failure: Failure) -> str:
    found = failure.mended
    if failure.rejoins or failure.is_arithmetic or failure.has_declared_shapes:
        return ""
    if found is None:
        return "no small edit mends it"
    if found.is_trivial or (found.removes_a_name and (failure.lost or failure.gained)):
        return "the edit that mends it may do so by accident"
    if found.keeps_arithmetic and not found.mend.unique and failure.shorter_side < _LARGE_SIDE:
        return "the edit that mends it may do so by accident"
    if found.mend.kind is not Kind.PROVED and failure.has_unknown_functions:
        return "the edit that mends it may do so by accident"
    return ""

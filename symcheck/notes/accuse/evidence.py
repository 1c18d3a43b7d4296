"""What speaks for a slip in a step that fails. A page is mostly right, so much must."""

from collections.abc import Sequence
from dataclasses import dataclass

from symcheck.core.verdict import Kind
from symcheck.notes.context.plans import PlannedStep
from symcheck.notes.context.premises import Remark
from symcheck.notes.prose import Cue
from symcheck.notes.solve.answers import LEAST_SIZE, Answer, Failure
from symcheck.notes.steps.links import BOUNDS, Purpose
from symcheck.notes.steps.symbols import head_of, variables

_LARGE_SIDE = 12  # nodes
_NO_CLAIM = "nothing says that it is claimed"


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
        _mend(planned, answer, failure),
    )


def _claim(planned: PlannedStep, answer: Answer, failure: Failure, is_built_on: bool) -> str:
    assert planned.question is not None
    purpose, link = planned.question.purpose, planned.question.link
    left, right = link.sides
    if failure.has_declared_shapes:
        is_mentioned = left == right or (purpose is Purpose.STANDS and not failure.mended)
        return _NO_CLAIM if is_mentioned or answer.restates else ""
    is_alone = not planned.step.continues
    is_given_a_value = is_alone and (found := head_of(left)) and found.name.sup is None
    if failure.is_arithmetic and not is_given_a_value:
        return ""
    is_a_bound = is_alone and link.signs[0].text in BOUNDS
    if is_a_bound or (failure.has_constant_side and not (answer.sources or failure.rejoins)):
        return "it may be a condition"
    if purpose is Purpose.CONTINUES:
        return ""
    is_closed = not (failure.lost or failure.gained)
    if purpose is Purpose.FOLLOWS:
        is_new_example = any(x.is_value for x in planned.question.candidates.versions)
        return "" if (is_closed or planned.is_display) and not is_new_example else _NO_CLAIM
    is_solved = is_built_on and not (failure.mended and len(variables(left)) > 1)
    is_like_an_identity = (failure.mended or is_closed) and failure.shorter_side > 3
    is_like_an_identity &= not (answer.restates or answer.sources or failure.gained)
    return "" if is_like_an_identity and not is_solved else _NO_CLAIM


def _reading(planned: PlannedStep, answer: Answer, failure: Failure, held: Sequence[Answer]) -> str:
    if not answer.verdict.is_error:
        return answer.verdict.message
    if failure.rejoins and failure.mended:
        return ""
    if Cue.LOOSELY in planned.cues:
        return "the words before it may account for that"
    confirmed = {guess for other in held for guess in other.guesses}
    return next((guess for guess in answer.guesses if guess not in confirmed), "")


def _facts(planned: PlannedStep, answer: Answer, failure: Failure) -> str:
    assert planned.question is not None
    known, found = planned.question.candidates, failure.mended
    if failure.rejoins and found:
        return ""
    needed = (*found.premises, answer.restates) if found else answer.premises
    origins = {key: planned.origins[key] for key in needed if key in planned.origins}
    if failure.has_declared_shapes:
        shapes = (planned.origins[x.key] for x in known.declarations if x.key in answer.premises)
        return "its shapes were declared elsewhere" if any(x.is_elsewhere for x in shapes) else ""
    is_pinned = found and found.size == 1 and found.mend.kind is Kind.PROVED
    if failure.unused and not (is_pinned and planned.question.purpose is Purpose.CONTINUES):
        return "a fact that bears on it could not be used"
    particular = {*answer.sources, *(x.key for x in known.definitions if x.is_value)}
    for key in origins.keys() - {premise.key for premise in known.cited}:
        is_apart = not origins[key].is_near if key in particular else origins[key].is_elsewhere
        if is_apart and not planned.is_goal:
            return "nothing says that it rests on the facts that were found"
    if any(x.particular and x.key in answer.premises for x in known.by_age):
        return "a fact holds only for some of its indices"
    if known.with_remark(Remark.UNCLEAR) and not failure.is_arithmetic:
        return "words say something of its names that was not understood"
    return ""


def _mend(planned: PlannedStep, answer: Answer, failure: Failure) -> str:
    found = failure.mended
    if failure.is_arithmetic or failure.has_declared_shapes:
        return ""
    if failure.rejoins and (found or not failure.has_unknown_functions):
        return ""
    if found is None:
        return "no small edit mends it"
    is_of_a_lone_name = bool(failure.lost or failure.gained)
    is_inferred = not planned.step.continues and bool(answer.sources or answer.restates)
    accidents = (
        found.is_trivial,
        # The name may have a value, or a meaning, that only words gave it.
        is_of_a_lone_name and (found.removes_a_name or found.more_names != 0),
        is_inferred and (found.side_size < LEAST_SIZE or found.side == 0),
        is_inferred and found.more_names != 0 and found.side_size < _LARGE_SIDE,
        found.keeps_arithmetic and not found.mend.unique and found.side_size < _LARGE_SIDE,
        found.mend.kind is not Kind.PROVED and (failure.has_unknown_functions or is_inferred),
    )
    return "the edit that mends it may do so by accident" if any(accidents) else ""

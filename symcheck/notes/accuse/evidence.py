"""What speaks for a slip in a step that fails. A page is mostly right, so much must."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symcheck.core.verdict import Kind
from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.notes.context.plans import PlannedStep
from symcheck.notes.context.premises import Premise, Remark
from symcheck.notes.context.questions import Question
from symcheck.notes.prose import Cue
from symcheck.notes.solve.answers import LEAST_SIZE, Answer, Failure
from symcheck.notes.steps.links import BOUNDS, Purpose
from symcheck.notes.steps.symbols import family, head_of, variables

LARGE_STEP = 24  # nodes: no step as large comes within one mark of an identity by chance
_LARGE_SIDE = 12
MOST_MARKS = 2
_NOT_CLAIMING = {Cue.ABSURD, Cue.MENTIONED}


class Finding(NamedTuple):
    is_there: bool
    reason: str


def _has(reason: str) -> Finding:
    return Finding(True, reason)


def _lacks(reason: str) -> Finding:
    return Finding(False, reason)


@dataclass(frozen=True)
class Evidence:
    claim: Finding
    reading: Finding
    facts: Finding
    mend: Finding

    @property
    def lacking(self) -> list[str]:
        return [kind for kind, found in vars(self).items() if not found.is_there]

    @property
    def lines(self) -> tuple[str, ...]:
        answers = {True: "yes", False: "no"}
        return tuple(
            f"{title}? {answers[found.is_there]}: {found.reason}"
            for title, found in zip(_TITLES, vars(self).values(), strict=True)
        )


_TITLES = ("a claim", "a sure reading", "its own facts", "a mend that is no accident")


@dataclass(frozen=True)
class Suspect:
    """A step that fails, and what stands around it."""

    planned: PlannedStep
    question: Question
    answer: Answer
    failure: Failure
    held: Sequence[Answer]  # on the steps of its chain that hold
    is_after_truth: bool  # the step before it holds
    is_beside_truth: bool  # that or the one after it
    is_built_on: bool  # a later equation is worked out from it

    @property
    def sources(self) -> list[str]:
        """The earlier equations that it was tried under, unless its mend needs no fact."""
        found = self.failure.mended
        is_free = found is not None and not found.premises
        return [] if is_free else list(self.answer.sources)

    @property
    def arrays(self) -> list[Premise]:
        """The declarations of vectors and matrices that it was tried under."""
        used = (x for x in self.question.candidates.declarations if x.key in self.answer.premises)
        return [x for x in used if x.gives_shape and isinstance(x.sides[1], t.Script)]

    @property
    def is_inferred(self) -> bool:
        """Whether it fails as a consequence of earlier lines, and not by itself."""
        is_alone = not self.planned.step.continues
        return is_alone and bool(self.sources or self.answer.restates)

    @property
    def is_near_miss(self) -> bool:
        """Whether it is large, and would hold but for a sign, a number or a script."""
        found = self.failure.mended
        if found is None or found.is_trivial or found.copies or found.side is None:
            return False
        if found.regroups:
            return False
        is_renaming = found.removes_a_name and not self.planned.step.continues
        if is_renaming or (
            found.side == 0 and self.is_inferred and self.failure.has_unknown_functions
        ):
            return False
        # Facts that were only tested with it may have narrowed it to where anything holds.
        is_sure = found.mend.kind is Kind.PROVED or not (found.premises or self.is_inferred)
        is_swap = found.keeps_arithmetic and not (self.failure.lost or self.failure.gained)
        is_swap &= not self.answer.guesses
        is_small = (found.keeps_names or is_swap) and found.size <= MOST_MARKS
        return is_small and found.agreeing >= (LARGE_STEP if is_sure else 2 * LARGE_STEP)

    @property
    def is_reversed(self) -> bool:
        """Whether it is a large inequality that is proved the other way round."""
        found, sign = self.failure.mended, self.question.link.signs[0].text
        if found is None or found.side is not None or sign not in (r"\le", r"\ge"):
            return False
        return found.mend.kind is Kind.PROVED and found.agreeing >= 3 * LEAST_SIZE

    @property
    def may_be_a_symmetry(self) -> bool:
        """As a period, stationarity or a recurrence, which only words may state."""
        failure, found = self.failure, self.failure.mended
        is_shifted = found is not None and found.is_of_a_place
        return is_shifted and not (failure.rejoins or failure.lost or failure.gained)

    @property
    def is_bypassed(self) -> bool:
        """Whether the rows around it agree. So they would if it alone had been misread."""
        failure = self.failure
        is_mended = failure.mended is not None and not failure.mended.is_trivial
        is_claimed = self.planned.step.continues or not (
            failure.has_unknown_functions or self.is_inferred
        )
        is_understood = failure.is_plain and is_claimed and bool(failure.mended or not failure.lost)
        return failure.rejoins and (is_mended or is_understood)

    @property
    def is_sum_in_error(self) -> bool:
        """Whether it is a calculation in numbers, with no other meaning in sight."""
        failure, planned = self.failure, self.planned
        is_put_in = planned.step.continues or (planned.is_display and not self.answer.restates)
        is_calculation = failure.longer_side > 1 and (failure.is_in_numbers or is_put_in)
        is_close = planned.is_display or not failure.is_far or failure.longer_side >= LEAST_SIZE
        return failure.is_arithmetic and is_calculation and is_close


def evidence_of(suspect: Suspect) -> Evidence:
    return Evidence(_claim(suspect), _reading(suspect), _facts(suspect), _mend(suspect))


def _claim(suspect: Suspect) -> Finding:
    planned, question, failure = suspect.planned, suspect.question, suspect.failure
    (left, right), is_alone = question.link.sides, not planned.step.continues
    if planned.cues & _NOT_CLAIMING:
        return _lacks("the words say that it is not claimed")
    if question.purpose is Purpose.SOLVES:
        return _has("it is a line in solving an equation")
    if failure.has_declared_shapes:
        is_set_out = planned.is_display or not is_alone or failure.clashes_across
        if left == right or not is_set_out:
            return _lacks("it may only be mentioned")
        is_anew = failure.clashes_across and len(suspect.arrays) < 2 and is_alone
        if failure.clashes_across and question.link.signs[0].text in BOUNDS:
            return _lacks("a bound may be meant entry by entry")
        return _lacks("the name may be used anew") if is_anew else _has("it is an equation")
    is_given_a_value = is_alone and (found := head_of(left)) and found.name.sup is None
    if suspect.is_sum_in_error and not is_given_a_value:
        return _has("it is a calculation")
    if suspect.may_be_a_symmetry:
        return _lacks("it may say that a sequence or a function is the same at two places")
    # What only stands beside a like formula may be a parallel one, unless it is much reworked.
    is_reworked = failure.mended is not None and failure.mended.agreeing >= 2 * LARGE_STEP
    is_reworked &= bool(suspect.answer.restates) and planned.is_display
    is_reworked &= Cue.DEFINE not in planned.cues
    is_parallel = suspect.is_inferred and question.purpose is Purpose.STANDS and not is_reworked
    if suspect.is_near_miss and not is_parallel:
        return _has("it is one small edit from an identity too large to be so by chance")
    if suspect.is_reversed and (planned.is_display or question.purpose is not Purpose.STANDS):
        return _has("it is no condition, as the opposite is always true")
    is_a_bound = is_alone and question.link.signs[0].text in BOUNDS
    if is_a_bound or (failure.has_constant_side and not (suspect.sources or failure.rejoins)):
        return _lacks("it may be a condition")
    if mention(left) and mention(right) and not failure.rejoins:
        return _lacks("it may say how two names are related")
    if question.purpose is Purpose.CONTINUES:
        return _has("it works out the side before it")
    is_closed = not (failure.lost or failure.gained)
    if question.purpose is Purpose.FOLLOWS:
        if any(x.is_value for x in question.candidates.versions):
            return _lacks("it may be of another example")
        if is_closed or planned.is_display or failure.loses_a_variable:
            return _has("it is announced as a consequence")
    elif is_closed and not suspect.is_inferred and failure.shorter_side > 3:
        if suspect.is_built_on and not (failure.mended and len(variables(left)) > 1):
            return _lacks("the next line solves it")
        if failure.mended and failure.mended.is_of_an_index:
            return _lacks("it may tie one member of a sequence to another")
        return _has("it has the form of an identity")
    return _lacks("nothing says that it is claimed")


def _reading(suspect: Suspect) -> Finding:
    answer, failure = suspect.answer, suspect.failure
    if not answer.verdict.is_error:
        return _lacks(answer.verdict.message)
    if failure.second_meanings:
        return _lacks(failure.second_meanings[0])
    if suspect.is_bypassed and failure.mended:
        return _has("the rows around it agree when read in the same way")
    if Cue.LOOSELY in suspect.planned.cues:
        return _lacks("the note may not mean it to hold as it is written")
    confirmed = {guess for other in suspect.held for guess in other.guesses}
    guesses = [guess for guess in answer.guesses if guess not in confirmed]
    if guesses and suspect.is_near_miss:
        return _has("all the rest of it agrees when read in this way")
    return _lacks(guesses[0]) if guesses else _has("nothing in it was guessed")


def _facts(suspect: Suspect) -> Finding:
    planned, answer, failure = suspect.planned, suspect.answer, suspect.failure
    known, found = suspect.question.candidates, failure.mended
    if suspect.question.purpose is Purpose.SOLVES:
        return _has("it rests on the line before it alone")
    definitions = [x for x in known.definitions if x.key in answer.premises]
    if any(x.has_a_loose_index for x in definitions):
        return _lacks("a definition has an index that its name lacks")
    if suspect.is_bypassed:
        return _has("the next row is right under the same facts")
    if failure.has_declared_shapes and not suspect.is_near_miss:
        shaping = (x.key for x in (*known.declarations, *known.definitions))
        origins = (planned.origins[key] for key in shaping if key in answer.premises)
        is_apart = any(x.is_elsewhere for x in origins)
        if not found and len({*suspect.question.link.sides}) > 1:
            is_apart |= any(planned.origins[x.key].is_far for x in suspect.arrays)
        is_apart |= any(_is_old_value(x, suspect) for x in answer.premises)
        return _lacks("its shapes were declared elsewhere") if is_apart else _has(_IN_FORCE)
    if any(x.particular and x.key in answer.premises for x in known.by_age):
        return _lacks("a fact holds only for some of its indices")
    is_stale = any(_is_old_value(x.key, suspect) for x in definitions)
    if suspect.is_near_miss and (planned.is_display or not is_stale):
        return _has("with them, all the rest of it agrees")
    is_pinned = found and found.size == 1 and found.mend.kind is Kind.PROVED
    if failure.unused and not (is_pinned and suspect.question.purpose is Purpose.CONTINUES):
        return _lacks("a fact that bears on it could not be used")
    needed = (
        (*found.premises, answer.restates)
        if found and planned.is_display
        else (*answer.premises, answer.restates)
    )
    for key in (planned.origins.keys() & needed) - {premise.key for premise in known.cited}:
        is_apart = _is_old_value(key, suspect) or planned.origins[key].is_elsewhere
        if is_apart and not planned.is_goal:
            return _lacks("nothing says that it rests on the facts that were found")
    changed = {*map(family, failure.lost + failure.gained)}
    unclear = [x for x in known.with_remark(Remark.UNCLEAR) if changed & x.families or not changed]
    if unclear and not failure.is_arithmetic:
        return _lacks("words say something of its names that was not understood")
    return _has(_IN_FORCE if any(needed) else "it needs none")


_IN_FORCE = "each is cited, stands nearby, or is a definition in force"


def _is_old_value(key: str, suspect: Suspect) -> bool:
    known = suspect.question.candidates
    values = (x.key for x in (*known.definitions, *known.declarations) if x.is_value)
    return key in (*suspect.answer.sources, *values) and not suspect.planned.origins[key].is_near


def _mend(suspect: Suspect) -> Finding:
    failure, found = suspect.failure, suspect.failure.mended
    if suspect.is_sum_in_error or suspect.question.purpose is Purpose.SOLVES:
        return _has("it is plain arithmetic")
    if failure.has_declared_shapes:
        return _has("no values could fit these shapes")
    if suspect.is_bypassed:
        return _has("the next row is right again")
    if found is None:
        return _lacks("no small edit mends it")
    if found.side == 0 and suspect.is_after_truth:
        return _lacks("the edit is of a row that the step before confirms")
    if suspect.is_near_miss:
        return _has("much agrees, and little is changed")
    is_inferred, is_alone = suspect.is_inferred, not suspect.planned.step.continues
    if found.is_trivial or (failure.is_arithmetic and failure.has_constant_side):
        return _lacks("the edit only brings in what the other side has")
    if found.copies and not suspect.planned.is_goal and not suspect.question.candidates.cited:
        return _lacks("the edit only makes it repeat an earlier line")
    is_restored = failure.loses_a_variable and not found.removes_a_name and found.size <= MOST_MARKS
    is_of_a_name = found.removes_a_name or not found.keeps_names
    if (failure.lost or failure.gained) and is_of_a_name and not is_restored:
        return _lacks("the edit is of a name to which words may have given a value")
    is_short = found.side_size < _LARGE_SIDE
    accidents = (
        found.size > MOST_MARKS + 1 and is_inferred,
        is_inferred and (found.side_size < LEAST_SIZE or found.side == 0),
        is_inferred and found.more_names > 0 and is_short,
        is_inferred and found.more_names < 0 and found.agreeing < LARGE_STEP,
        failure.has_unknown_functions and failure.longer_side <= LEAST_SIZE and is_alone,
        found.agreeing <= (2 * LEAST_SIZE if suspect.answer.restates else LEAST_SIZE + 1),
        found.regroups,
        is_alone and found.side == 0 and found.more_names > 0 and not found.premises,
        found.keeps_arithmetic and not found.mend.unique and is_short,
        found.mend.kind is not Kind.PROVED and (failure.has_unknown_functions or is_inferred),
    )
    if any(accidents):
        return _lacks("the edit that mends it may do so by accident")
    return _has("one small edit makes it hold")

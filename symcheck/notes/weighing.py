"""What a link that does not hold amounts to. It is an error only with evidence of a slip."""

from collections.abc import Sequence
from dataclasses import replace

from symcheck.claims.mend import Size
from symcheck.core.codes import Code
from symcheck.core.verdict import Kind, Verdict
from symcheck.latex import tree as t
from symcheck.latex.reading import Doubt
from symcheck.notes import accidents, rescues
from symcheck.notes.differences import alike
from symcheck.notes.evidence import fit_to_show, verdict_of
from symcheck.notes.excuses import excuse
from symcheck.notes.failures import Failure
from symcheck.notes.links import unchecked
from symcheck.notes.mending import Mended, mended
from symcheck.notes.misshapes import clashes_with_a_zero, is_plainly_misshapen
from symcheck.notes.prose import Cue
from symcheck.notes.symbols import has_chance, is_derivative

GIVEN_ADVICE = "state it in the note, or in a comment that starts with `symcheck: given`"
_UNEXPLAINED = f"the sides differ unless some fact is used that was not found: {GIVEN_ADVICE}"


class Weighing:
    def __init__(self, failure: Failure) -> None:
        self.failure = failure
        self.link, self.outcome, self.trial = failure.link, failure.outcome, failure.trial
        self.judged = verdict_of(self.outcome, self.link.restated)
        self.mended: Mended | None = None

    def verdict(self) -> Verdict:
        if self.trial.fails and not self.trial.unread and (reason := excuse(self.trial)):
            return unchecked(reason)
        verdict = self._as_written()
        if verdict.is_error and Cue.LOOSELY in self.link.entry.roles and not self.failure.rejoins:
            message = f"{verdict.message}, unless the words before it account for that"
            verdict = replace(
                verdict, kind=Kind.DOUBTFUL, code=Code.UNEXPLAINED_STEP, message=message
            )
        return fit_to_show(verdict, self.trial)

    @property
    def spoils_the_next(self) -> bool:
        is_located = self.mended is not None or self.failure.rejoins
        return is_located or self.trial.is_misshapen or self.failure.is_numeric

    def _as_written(self) -> Verdict:
        trial, origins = self.trial, (self.link.restated, *self.link.sources)
        if trial.unread:
            return unchecked(trial.unread)
        if trial.is_misshapen:
            return self._misshapen()
        if wrong := next((x for x in origins if x and x.wrong), None):
            return unchecked(f"it rests on {wrong.given.label}, which is reported: mend that first")
        if not trial.tells:
            return self.judged
        if trial.fails and self.failure.is_numeric:
            return self._of_numbers()
        if self.link.restated and self.failure.repeats_the_name_above:
            label = self.link.restated.given.label
            message = f"{label} gives this name another value: is another name meant?"
            return self._doubt(Code.CHANGED_DEFINITION, message, None)
        return self._by_evidence() or self._unexplained()

    def _by_evidence(self) -> Verdict | None:
        failure = self.failure
        if failure.is_beyond_one_slip and not failure.rejoins:
            return None
        if failure.is_long_shot and not failure.establisher.take_long_shot():
            return None
        if assumption := self._rescue(self._natural_assumptions()):
            may_be_a_slip = failure.is_derived and not has_chance(self.trial.link)
            may_be_a_slip |= failure.rejoins
            return self._holds_if(assumption.words, may_be_a_slip)
        has_other_cause = failure.puts_in_a_moment or accidents.rests_on_a_case(self.trial)
        if failure.rejoins or not (has_other_cause or failure.may_be_a_condition):
            self.mended = self._sought()
        if self.mended and self._is_renaming(self.mended):
            return self._renamed(self.mended)
        if self._is_evident():
            return self._slip() if failure.rejoins else self._unless_by_accident()
        assumption = self._rescue(rescues.VANISHING)
        return self._holds_if(assumption.words) if assumption else None

    def _natural_assumptions(self) -> list[rescues.Kind]:
        kinds = [*rescues.TACIT]
        kinds += rescues.STRUCTURAL * (not self.failure.rejoins and not self.link.follows)
        return kinds + [rescues.same_ends] * bool(self.trial.guesses(Doubt.RANGE))

    def _rescue(self, kinds: Sequence[rescues.Kind]) -> rescues.Assumption | None:
        failure = self.failure
        rows = [self.link, *([failure.after] if failure.after and failure.rejoins else [])]
        later = [row.right.tree for row in rows if row.right.tree]
        return rescues.rescue(self.trial, kinds, failure.establisher.usage.general, later)

    def _sought(self) -> Mended | None:
        """The less sure the failure is, the smaller an edit must be to count."""
        failure, link, sides = self.failure, self.link, self.failure.editable
        is_unsure = self.trial.may_fail and not failure.strangers[1]
        is_unsure |= accidents.is_far_from_its_sources(link, failure.ledger)
        largest = Size.LARGE if failure.rejoins else Size.TINY if is_unsure else Size.SMALL
        is_left_unchecked = bool(link.at) and 0 in sides
        found = mended(link, (1,) if is_left_unchecked else sides, largest) or self._restoring()
        if not found and is_left_unchecked and (found := mended(link, (0,), Size.TINY)):
            found = replace(found, mend=replace(found.mend, unique=False))
        return None if found and accidents.brings_the_other_side(found, self.trial.link) else found

    def _restoring(self) -> Mended | None:
        """A large mend counts if it puts back the one name that was lost on the way."""
        lost, gained = self.failure.strangers
        if len(lost) != 1 or gained or self.outcome.unheeded or not self.outcome.selection.required:
            return None
        found = mended(self.link, (1,), Size.LARGE)
        return found if found and found.side == 1 else None

    def _is_evident(self) -> bool:
        """Where something could not be taken into account, only a mend that is proved will do."""
        failure = self.failure
        if self.mended is None:
            return failure.rejoins and not failure.is_unsure and not failure.is_under_a_law
        if failure.is_under_a_law and accidents.only_regroups(self.mended, self.trial.link):
            return False
        is_borne_out = failure.rejoins or (self.trial.fails and not any(failure.strangers))
        return not failure.is_unsure or self.mended.mend.kind is Kind.PROVED or is_borne_out

    def _unless_by_accident(self) -> Verdict:
        assert self.mended is not None
        failure, found, verdict = self.failure, self.mended, self._slip()
        if not verdict.is_error:
            return verdict
        if premise := accidents.unrelated_premise(self.link, failure.ledger):
            self.mended = None
            label = premise.given.label
            return unchecked(f"it does not follow from {label}: cite what it rests on")
        if not accidents.is_accident(found, self.link, any(failure.strangers)):
            return verdict
        self.mended = None
        if failure.is_all_understood or failure.reworks_the_last_formula:
            return self._doubt(Code.UNEXPLAINED_STEP, _UNEXPLAINED, found)
        return unchecked(_UNEXPLAINED)

    def _is_renaming(self, found: Mended) -> bool:
        """Whether the mend only takes away a name that the note may define somewhere unread."""
        symbols = self.failure.ledger.alphabet.symbols
        gone = symbols(self.trial.link) - symbols(found.link)
        return any(self.failure.strangers) and bool(gone) and not self.failure.rejoins

    def _renamed(self, found: Mended) -> Verdict:
        families = self.failure.ledger.alphabet.families
        if not self.failure.is_derived or families(self.trial.link) == families(found.link):
            return self._unexplained()
        message = "a name changes here, and the note does not say that the two are the same"
        return self._doubt(Code.CHANGED_NAME, message, found)

    def _slip(self) -> Verdict:
        found, restated = self.mended, self.link.restated
        is_a_special_case = not self.link.entry.is_display and any(self.failure.strangers)
        may_be_new = (is_a_special_case or not self.failure.is_derived) and not self.failure.rejoins
        if restated and found and may_be_new and alike(found.link.sides[1], restated.sides[1]):
            message = f"this differs from {restated.given.label} in one place"
            return self._doubt(Code.CHANGED_DEFINITION, message, found)
        verdict = self._with_mend()
        if self.trial.may_fail:
            message = "the two sides differ"
            verdict = replace(verdict, kind=Kind.REFUTED, code=Code.FALSE_STEP, message=message)
        if verdict.code == Code.FALSE_STEP and restated and self.link.entry.is_goal:
            message = f"the statement differs from where its proof ends, at {restated.given.label}"
            return replace(verdict, code=Code.THEOREM_MISMATCH, message=message)
        follows = self.link.follows and not is_derivative(self.link.tree.sides[0])
        if verdict.code == Code.FALSE_STEP and (follows or restated):
            sources = [restated] if restated else self.link.sources
            labels = dict.fromkeys(x.given.label for x in sorted(sources, key=lambda x: x.order))
            message = f"this does not follow from {' and '.join(labels)}"
            return replace(verdict, code=Code.DOES_NOT_FOLLOW, message=message)
        return verdict

    def _of_numbers(self) -> Verdict:
        if all(isinstance(side, t.Number) for side in self.trial.link.sides):
            return unchecked("the two numbers differ, which can only be meant as a contradiction")
        self.mended = mended(self.link, self.failure.editable)
        return self._with_mend()

    def _misshapen(self) -> Verdict:
        is_plain = is_plainly_misshapen(self.trial, self.failure.ledger)
        has_dots = any(isinstance(part, t.Dots) for part in t.walk(self.trial.link))
        if not has_dots and (is_plain or not clashes_with_a_zero(self.trial)):
            largest = Size.SMALL if is_plain else Size.TINY
            self.mended = mended(self.link, self.failure.editable, largest)
        if self.mended or is_plain:
            return self._with_mend()
        advice = r"declare the shapes, as in `symcheck: given A \in \mathbb{R}^{m \times n}`"
        return unchecked(f"no shapes were found that fit ({self.judged.message}): {advice}")

    def _holds_if(self, words: str, may_be_a_slip: bool = False) -> Verdict:
        message = f"holds if {words}: {GIVEN_ADVICE}"
        found = mended(self.link, self.failure.editable, Size.TINY) if may_be_a_slip else None
        if found or (self.failure.is_all_understood and not has_chance(self.trial.link)):
            return self._doubt(Code.NEEDS_ASSUMPTION, message, found)
        return unchecked(message)

    def _unexplained(self) -> Verdict:
        if self.trial.may_fail:
            return self.judged
        lost, gained = self.failure.strangers
        if names := sorted(gained or lost):
            shown = ", ".join(f"${name}$" for name in names[:3])
            advice = "if it equals something on the other side, say so in the note"
            return unchecked(
                f"only one side has {shown}: {advice}, or in a `symcheck: given` comment"
            )
        if self.outcome.unheeded:
            label = self.outcome.unheeded[0].given.label
            return unchecked(
                f"it seems to rest on {label}, which could not be used: add a step that puts it in"
            )
        if self.failure.is_plainly_claimed:
            return self._doubt(Code.UNEXPLAINED_STEP, _UNEXPLAINED, None)
        return unchecked(_UNEXPLAINED)

    def _with_mend(self) -> Verdict:
        return replace(self.judged, mend=self.mended.mend if self.mended else None)

    def _doubt(self, code: Code, message: str, found: Mended | None) -> Verdict:
        mend = found.mend if found else None
        return replace(self.judged, kind=Kind.DOUBTFUL, code=code, message=message, mend=mend)

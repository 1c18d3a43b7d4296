"""Each step's verdict in the light of the others: a slip is reported once, and proves nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from symcheck.core.verdict import Kind, Verdict
from symcheck.notes.accuse.evidence import Suspect
from symcheck.notes.accuse.rule import verdict_on
from symcheck.notes.context.intent import STATEMENT
from symcheck.notes.context.plans import Origin, PlannedStep
from symcheck.notes.prose import Cue
from symcheck.notes.solve.answers import Answer
from symcheck.notes.steps.links import Purpose, given, unchecked

LINE_BEFORE = "fact:before"


def verdicts_of(steps: Sequence[PlannedStep], answers: Mapping[str, Answer]) -> list[Verdict]:
    """Their messages still name premises by their keys."""
    found = [answers[x.question.digest] if x.question else None for x in steps]
    blame = _Blame(steps, found)
    start = 0
    for end in range(1, len(steps) + 1):
        if end == len(steps) or not steps[end].step.continues:
            blame.add_chain(range(start, end))
            start = end
    return blame.verdicts


class _Blame:
    def __init__(self, steps: Sequence[PlannedStep], answers: Sequence[Answer | None]) -> None:
        self.steps = steps
        self.answers = answers
        self.verdicts: list[Verdict] = []
        self._suspect: set[int] = set()  # reported, or worked out from what is
        self._unestablished: set[int] = set()
        self._clashes: set[str] = set()  # the messages on those that were reported
        self._built_on = {  # those that a later equation is worked out from
            step
            for planned, answer in zip(steps, answers, strict=True)
            if answer and answer.verdict.holds
            for key in answer.sources
            for step in planned.origins[key].steps
        }

    def add_chain(self, chain: range) -> None:
        held = [x for at in chain if (x := self.answers[at]) and x.verdict.holds]
        for at in chain:
            beside = (self.answers[x] if x in chain else None for x in (at - 1, at + 1))
            before, after = (bool(x and x.verdict.holds) for x in beside)
            verdict = self._verdict(at, held, before, before or after)
            question = self.steps[at].question
            goes_on = self.steps[at].step.continues or (question and question.standard.density)
            is_after_a_slip = goes_on and at - 1 in self._suspect
            if not (is_after_a_slip or Cue.LOOSELY in self.steps[at].cues):
                verdict = _beside_standard(verdict, self.answers[at])
            self.verdicts.append(verdict)
            if verdict.code in _AGAINST_THE_ROW:
                self._suspect.add(at)
            if not (verdict.holds or (verdict.kind is Kind.GIVEN and not self.steps[at].is_goal)):
                self._unestablished.add(at)

    def _verdict(
        self, at: int, held: list[Answer], is_after_truth: bool, is_beside_truth: bool
    ) -> Verdict:
        planned, answer = self.steps[at], self.answers[at]
        stated = planned.step.verdict
        if planned.repeats:
            return self._repetition(at, planned.repeats)
        if answer is None or planned.question is None:
            return stated
        if answer.verdict.is_internal_error:
            return answer.verdict
        is_of_shapes = planned.question.purpose in (Purpose.SHAPES, Purpose.STATES)
        if is_of_shapes and answer.failure is None:
            return stated
        if answer.verdict.holds:
            is_supposed = (
                planned.question.purpose is Purpose.CONDITION and not planned.step.continues
            )
            known = planned.question.candidates
            is_by_facts = {*answer.premises} - {premise.key for premise in known.declarations}
            # What is supposed may agree with facts that it was meant to replace, or to lead to.
            return (
                stated
                if is_supposed and is_by_facts and stated.message
                else self._proof(at, answer)
            )
        if answer.verdict.kind in (Kind.GIVEN, Kind.DOUBTFUL):
            return answer.verdict
        verdict = replace(answer.verdict, point=None)
        if answer.failure:
            around = held, is_after_truth, is_beside_truth, at in self._built_on
            suspect = Suspect(planned, planned.question, answer, answer.failure, *around)
            verdict = self._once(at, answer, verdict_on(suspect))
        elif verdict.is_error:
            verdict = unchecked(verdict.message)
        is_no_claim = bool(stated.message or is_of_shapes) and not _is_claim(planned, answer)
        return stated if is_no_claim and verdict.kind is Kind.UNCHECKED else verdict

    def _repetition(self, at: int, origin: Origin) -> Verdict:
        message = f"it repeats {LINE_BEFORE}"
        if self._suspect.intersection(origin.steps):
            self._suspect.add(at)
        if self._unestablished.isdisjoint(origin.steps) or self.steps[at].is_goal:
            return given(message)
        return unchecked(f"{message}, which was not checked")

    def _proof(self, at: int, answer: Answer) -> Verdict:
        if key := self._resting_on(at, answer.premises, self._suspect):
            self._suspect.add(at)
            return unchecked(f"it follows from {key}, which is in doubt: mend that first")
        if key := self._resting_on(at, answer.premises, self._unestablished):
            self._unestablished.add(at)
            if self.steps[at].is_goal:
                return given(f"it agrees with {key}, which was not checked")
        return answer.verdict

    def _once(self, at: int, answer: Answer, verdict: Verdict) -> Verdict:
        before = self.answers[at - 1] if self.steps[at].step.continues else None
        if before and before.failure and at - 1 in self._suspect:
            mended = before.failure.mended
            if self.verdicts[at - 1].is_error and not (mended and mended.side == 0):
                return unchecked(
                    f"its left side is the row reported at {LINE_BEFORE}: mend that first"
                )
        if verdict.kind is Kind.ILL_FORMED and verdict.mend is None:
            if verdict.message in self._clashes and self.steps[at].step.continues:
                return unchecked("its shapes clash as they do above: mend that first")
            self._clashes.add(verdict.message)
        if key := self._resting_on(at, (answer.restates, *answer.sources), self._suspect):
            return unchecked(f"it rests on {key}, which is in doubt: mend that first")
        if verdict.mend and self._resting_on(at, [answer.restates], self._unestablished):
            # The slip may as well be in the end of a proof that was not checked.
            verdict = replace(verdict, mend=replace(verdict.mend, safe=False))
        at_odds = (x for x in answer.sources if self._is_at_odds(self.steps[at].origins[x], answer))
        if verdict.is_error and (key := next(at_odds, None)):
            return unchecked(f"it may follow from {key}, which does not agree with the other facts")
        return verdict

    def _is_at_odds(self, source: Origin, answer: Answer) -> bool:
        """Whether it was said to follow, and fails under definitions that this step uses too."""
        for step in source.steps:
            question, own = self.steps[step].question, self.answers[step]
            if question and own and own.failure and question.purpose is Purpose.FOLLOWS:
                used = {x.key for x in question.candidates.definitions} & {*own.premises}
                is_closed = not (own.failure.lost or own.failure.gained or own.sources)
                return is_closed and bool(used) and used <= {*answer.premises}
        return False

    def _resting_on(self, at: int, keys: Iterable[str], steps: set[int]) -> str | None:
        origins = self.steps[at].origins
        return next(
            (x for x in keys if x in origins and steps.intersection(origins[x].steps)), None
        )


_AGAINST_THE_ROW = {
    "false-step",
    "does-not-follow",
    "theorem-mismatch",
    "unexplained-step",
    "changed-definition",
    "shape-mismatch",
    "unbound-index",
    "misstated-result",
}


def _beside_standard(verdict: Verdict, answer: Answer | None) -> Verdict:
    """A slip in a standard result has its own evidence, which the dictionary has weighed."""
    found = answer.standard if answer else None
    if found is None or verdict.holds:
        return verdict
    if found.is_error and not verdict.is_error:
        return found
    return replace(verdict, notes=(*verdict.notes, found.message))


def _is_claim(planned: PlannedStep, answer: Answer) -> bool:
    """A bare equation between expressions in the very same names is meant as an identity."""
    failure = answer.failure
    if planned.is_display and planned.step.verdict.message == STATEMENT and not answer.read_as:
        return True  # nothing can be said of what was not read
    if failure is None or answer.restates or answer.sources:
        return bool(failure and failure.assumption)
    is_closed = not (failure.lost or failure.gained or failure.has_constant_side)
    return bool(failure.excuse or failure.assumption or failure.second_meanings) or (
        is_closed and answer.verdict.kind is Kind.REFUTED
    )

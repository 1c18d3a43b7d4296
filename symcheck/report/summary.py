"""What counts as a finding, and the one sentence that sums a run up."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from symcheck.core.results import FileResult, Step
from symcheck.core.verdict import IGNORED, Kind, Verdict

CHECKED = (Kind.PROVED, Kind.TESTED, Kind.REFUTED, Kind.ILL_FORMED, Kind.DOUBTFUL)
FLAGS = (Kind.REFUTED, Kind.ILL_FORMED, Kind.DOUBTFUL)
WORST_FIRST = (
    Kind.ILL_FORMED,
    Kind.REFUTED,
    Kind.DOUBTFUL,
    Kind.UNCHECKED,
    Kind.TESTED,
    Kind.PROVED,
)


def overall(claim: FileResult) -> Verdict:
    """A chain is as good as its worst link, and a claim that was not all read is unchecked."""
    verdicts = [step.verdict for step in claim.steps if step.verdict.kind is not Kind.GIVEN]
    verdicts += [Verdict(Kind.UNCHECKED, issue.message) for issue in claim.troubles if issue.fatal]
    nothing = Verdict(Kind.UNCHECKED, "nothing is claimed")
    return min(verdicts, key=lambda verdict: WORST_FIRST.index(verdict.kind), default=nothing)


def is_caught(step: Step) -> bool:
    """A recorded mistake that was found, as it should be."""
    return step.mistake is not None and step.verdict.kind in FLAGS


def is_missed(step: Step) -> bool:
    """A recorded mistake that was not found."""
    return step.mistake is not None and step.verdict.kind not in FLAGS


def is_finding(step: Step) -> bool:
    """Something that the author has to look at."""
    return is_missed(step) or (step.mistake is None and step.verdict.kind in FLAGS)


def is_conditional(step: Step) -> bool:
    return step.mistake is None and step.verdict.holds and bool(step.verdict.conditions)


@dataclass(frozen=True)
class Tally:
    """Recorded mistakes are counted in `caught` and `missed`, not in `kinds`.

    Steps of one file that are recorded for the same reason are one mistake.
    """

    files: int
    unread: int
    kinds: Counter[Kind]
    caught: int
    missed: int
    internal_errors: int
    dismissed: int  # of the unchecked steps

    @property
    def has_checked(self) -> bool:
        return any([self.caught, self.missed, self.dismissed, *(self.kinds[x] for x in CHECKED)])

    @property
    def steps(self) -> int:
        return self.kinds.total() - self.kinds[Kind.GIVEN]


def tally(results: Sequence[FileResult]) -> Tally:
    steps = [step for result in results for step in result.steps]
    recorded = [
        ((result.path, step.mistake), is_missed(step))
        for result in results
        for step in result.steps
        if step.mistake is not None
    ]
    missed = {mistake for mistake, is_through in recorded if is_through}
    return Tally(
        files=len(results),
        unread=sum(any(trouble.fatal for trouble in result.troubles) for result in results),
        kinds=Counter(step.verdict.kind for step in steps if step.mistake is None),
        caught=len({mistake for mistake, _ in recorded} - missed),
        missed=len(missed),
        internal_errors=sum(step.verdict.is_internal_error for step in steps)
        + sum(trouble.is_internal_error for result in results for trouble in result.troubles),
        dismissed=sum(step.verdict.code == IGNORED for step in steps),
    )


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listing(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def summary(
    results: Sequence[FileResult], *, noun: str = "file", hint: str = "", left_out: int = 0
) -> str:
    """Such as "1 file, 3 steps: 2 proved, 1 unchecked; 7 given". `hint` follows the unchecked."""
    count = tally(results)
    unchecked = count.kinds[Kind.UNCHECKED]
    verdicts = [f"{count.kinds[kind]} {kind}" for kind in CHECKED if count.kinds[kind]]
    asides = [f"{count.dismissed} dismissed"] * bool(count.dismissed) + [hint] * bool(hint)
    aside = f" ({'; '.join(asides)})" if unchecked and asides else ""
    verdicts.append(f"{unchecked} unchecked{aside}")
    head = f"{counted(count.files, noun)}, {counted(count.steps, 'step')}"
    sentence = "; ".join([f"{head}: {', '.join(verdicts)}" if count.steps else head, *_rest(count)])
    if left_out:
        whose = "its" if left_out == 1 else "their"
        sentence += f"; {counted(left_out, 'file')} left out for {whose} format"
    return sentence if count.has_checked else f"Nothing was checked. {sentence}"


def _rest(count: Tally) -> Iterable[str]:
    if count.kinds[Kind.GIVEN]:
        yield f"{count.kinds[Kind.GIVEN]} given"
    if count.caught:
        yield f"{counted(count.caught, 'recorded mistake')} caught"
    if count.missed:
        yield f"{counted(count.missed, 'recorded mistake')} NOT caught"
    if count.unread:
        yield f"{counted(count.unread, 'input')} could not be read"
    if count.internal_errors:
        yield f"{counted(count.internal_errors, 'internal error')} in symcheck"

"""The exit status: 0 passed, 1 findings, 2 an input that could not be read or checked."""

from collections.abc import Callable, Sequence

from symcheck.core.results import FileResult, Step
from symcheck.core.verdict import IGNORED, Kind
from symcheck.report.summary import is_caught, tally


def exit_status(results: Sequence[FileResult], fails: Callable[[Step], bool]) -> int:
    if is_broken(results) or any(each.fatal for result in results for each in result.troubles):
        return 2
    return int(any(fails(step) for result in results for step in result.steps))


def is_broken(results: Sequence[FileResult]) -> bool:
    """Whether symcheck failed inside, and checked nothing else."""
    count = tally(results)
    return count.internal_errors > 0 and not count.has_checked


def is_error(step: Step) -> bool:
    return step.verdict.is_error


def is_unsettled(step: Step) -> bool:
    """Neither holds, nor is given, nor is a mistake that its author knows of."""
    verdict = step.verdict
    if step.mistake is not None:
        return not is_caught(step)
    return not (verdict.holds or verdict.kind is Kind.GIVEN or verdict.code == IGNORED)

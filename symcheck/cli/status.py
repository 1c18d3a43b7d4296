"""The exit status: 0 passed, 1 findings, 2 an input that could not be read or checked."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from symcheck.core.results import FileResult, Step
from symcheck.core.verdict import IGNORED, Kind
from symcheck.report.summary import is_caught, tally


def exit_status(results: Sequence[FileResult], fails: Callable[[Step], bool]) -> int:
    if is_broken(results) or any(each.fatal for result in results for each in result.troubles):
        return 2
    return int(any(fails(step) for result in results for step in result.steps))


def shortfall(results: Sequence[FileResult], least: Decimal) -> str:
    """What to say if less than this percentage of the steps holds. No steps make 0%."""
    count = tally(results)
    verified, steps = count.kinds[Kind.PROVED] + count.kinds[Kind.TESTED], max(1, count.steps)
    if 100 * verified >= least * steps:
        return ""
    share = 1000 * verified // steps / 10  # rounded down, so that asking for it would pass
    return f"Only {share:g}% of the steps are proved or tested; --min-verified asks for {least}%.\n"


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

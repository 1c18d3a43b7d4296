"""`symcheck.check`: what the command does, as a function that works in this process."""

import errno
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import click

from symcheck.cli.failure import Failure
from symcheck.cli.jobs import Job
from symcheck.cli.notes import Notes, is_note
from symcheck.cli.options import is_cache_off
from symcheck.cli.runner import Runner
from symcheck.cli.serving import Outcome
from symcheck.cli.status import exit_status, is_error
from symcheck.cli.workers import Pool
from symcheck.core.results import FileResult, Step
from symcheck.core.verdict import Verdict
from symcheck.report import records, terminal
from symcheck.report.summary import is_finding, summary
from symcheck.supervision import guarded


@dataclass(frozen=True, repr=False)
class Report:
    """What `check` found. It is true if the command would have passed."""

    _results: tuple[FileResult, ...]

    @property
    def steps(self) -> list[Step]:
        return [step for result in self._results for step in result.steps]

    @property
    def findings(self) -> list[Step]:
        """The errors and the doubts."""
        return list(filter(is_finding, self.steps))

    def to_dict(self) -> dict[str, Any]:
        """As `--format json` has it."""
        return dict(json.loads(records.dumps(records.files_record(self._results))))

    def __bool__(self) -> bool:
        return not exit_status(self._results, is_error)

    def __repr__(self) -> str:
        detail = terminal.Detail.CONDITIONS
        first = "".join(terminal.first(result, detail) for result in self._results)
        return click.unstyle(first + terminal.rest(self._results, detail)) + summary(self._results)

    def _repr_html_(self) -> str:
        from symcheck.report.documents.rendering import html_findings  # slow to import

        return html_findings(self._results)


def check(
    note: str | os.PathLike[str], *, given: Iterable[str] = (), encoding: str = "utf-8"
) -> Report:
    """Check a note's text, or the file or folder at a path, under the settings that hold there.

    A string is a path if it is the name of a note, or of a folder that exists.
    """
    givens = (given,) if isinstance(given, str) else tuple(given)
    if not isinstance(note, str | os.PathLike) or not all(isinstance(x, str) for x in givens):
        raise TypeError("check takes a note's text or path, and givens in LaTeX")
    name = os.fspath(note)
    is_name = is_note(name) and not {"\n", "$"} & set(name)
    if isinstance(note, os.PathLike) or is_name or os.path.isdir(name):
        if not os.path.exists(name):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
        wanted = Notes([name], givens, encoding)
    else:
        wanted = Notes(["-"], givens, encoding, text=name)
    try:
        return Report(tuple(wanted.results(Runner(1, cached=not is_cache_off()), _ThisProcess())))
    except Failure as error:
        raise ValueError(error.message) from None


class _ThisProcess(Pool):
    """Workers would have to import the caller's script, or be forked from a threaded kernel."""

    def __init__(self) -> None:
        super().__init__(1)
        self._ended: list[tuple[Job[Any], Outcome]] = []

    def submit(self, batch: Iterable[Job[Any]]) -> None:
        for job in batch:
            made = guarded(job.run)
            is_lost = isinstance(made, Verdict)
            self._ended.append((job, Outcome(job.failed(made) if is_lost else made, not is_lost)))

    def collect(self, seconds: float = 0) -> list[tuple[Job[Any], Outcome]]:
        ended, self._ended = self._ended, []
        return ended

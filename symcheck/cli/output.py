"""Prints results as they arrive, in the chosen format, and writes the report."""

import json
import os
import sys
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import click

from symcheck.cli.baseline import Baseline
from symcheck.cli.batch import Entry
from symcheck.cli.failure import Failure
from symcheck.cli.inputs import is_report
from symcheck.core.results import FileResult
from symcheck.report import github, records, sarif, terminal
from symcheck.report.summary import overall, summary, tally
from symcheck.report.terminal import Detail


def echo(text: str | bytes, *, err: bool = False) -> None:
    """Keeps colour only on a terminal that wants it."""
    unwanted = bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"
    try:
        click.echo(text, nl=False, err=err, color=False if unwanted else None)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        if isinstance(error, BrokenPipeError):
            sys.exit(141)  # as a shell reports SIGPIPE
        raise Failure(f"cannot print the results: {error.strerror}") from error


@dataclass(frozen=True)
class Output:
    format: str
    detail: Detail
    report: str | None
    fragment: bool
    left_out: int = 0  # files in a format that is not read
    baseline: Baseline | None = None

    def files(self, stream: Generator[FileResult]) -> list[FileResult]:
        results = []
        with closing(stream):
            for result in stream:
                results.append(self.baseline.applied(result) if self.baseline else result)
                self._begin(results[-1])
        self._end(results)
        if self.format == "json":
            echo(records.dumps(records.files_record(results, self.left_out)))
        else:
            echo(self.summary(results), err=self.format == "sarif")
        return results

    def claim(self, result: FileResult) -> None:
        if self.format == "json":
            echo(records.dumps(records.claim_record(result)))
            return
        self._begin(result)
        self._end([result])
        if tally([result]).steps > 1 and self.format != "sarif":
            echo(f"{overall(result).kind}: {summary([result], noun='claim')}\n")

    def batch(self, entries: Sequence[Entry], stream: Generator[FileResult]) -> list[FileResult]:
        results = []
        with closing(stream):
            for entry, result in zip(entries, stream, strict=True):
                results.append(replace(result, path=_name(entry)))
                if self.format == "json":
                    echo(records.dumps({"id": entry.id, **records.claim_record(result)}))
                else:
                    self._begin(results[-1])
        self._end(results)
        needs_attention = not results or tally(results).internal_errors > 0
        if self.format != "json" or needs_attention or sys.stderr.isatty():
            echo(self.summary(results, "claim"), err=self.format in ("json", "sarif"))
        return results

    def summary(self, results: Sequence[FileResult], noun: str = "file") -> str:
        hint = "-v shows why" if self.detail is Detail.CONDITIONS else ""
        return summary(results, noun=noun, hint=hint, left_out=self.left_out) + "\n"

    def write_report(self, results: Sequence[FileResult]) -> None:
        if self.report is None:
            return
        read = [path for result in results for path in (result.path, *result.dependencies)]
        if _is_among(self.report, read) and not is_report(self.report):
            raise Failure(f"no report was written, as {self.report} is one of your own files")
        from symcheck.report.documents import ReportError, write_report  # slow to import

        try:
            write_report(results, self.report, fragment=self.fragment)
        except ReportError as error:
            raise Failure(str(error)) from error

    def warn_if_unread(self, result: FileResult) -> None:
        """For when standard output is meant for a program, and a person would miss it there."""
        if fatal := tuple(trouble for trouble in result.troubles if trouble.fatal):
            echo(terminal.render(replace(result, items=(), troubles=fatal), self.detail), err=True)

    def _begin(self, result: FileResult) -> None:
        """Print what need not wait for the other files."""
        if self.format == "text":
            echo(terminal.first(result, self.detail))
        elif self.format == "github":
            echo(github.render(result, unchecked=self.detail is not Detail.CONDITIONS))
        else:
            self.warn_if_unread(result)

    def _end(self, results: Sequence[FileResult]) -> None:
        if self.format == "text":
            echo(terminal.rest(results, self.detail))
        elif self.format == "sarif":
            echo(records.dumps(sarif.log(results, unchecked=self.detail is not Detail.CONDITIONS)))


def _is_among(file: str, paths: Sequence[str]) -> bool:
    return os.path.exists(file) and any(
        os.path.exists(path) and os.path.samefile(file, path) for path in set(paths)
    )


def _name(entry: Entry) -> str:
    if entry.id is None:
        return f"line {entry.line}"
    return entry.id if isinstance(entry.id, str) else json.dumps(entry.id)

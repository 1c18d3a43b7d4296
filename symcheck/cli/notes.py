"""One pass of `symcheck check`: which notes, with which options, and their results."""

import os
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from symcheck.cli.checker import Checker
from symcheck.cli.inputs import find, is_report
from symcheck.cli.jobs import NoteJob, unreadable
from symcheck.cli.output import echo
from symcheck.cli.runner import Runner
from symcheck.cli.settings import SettingsFinder
from symcheck.core.results import FileResult, Trouble
from symcheck.decoding import REPORT_SIGNATURE, Unreadable, decode, read_bytes
from symcheck.files import NOTE_SUFFIXES
from symcheck.notes import NoteOptions
from symcheck.report.plain import visible

if TYPE_CHECKING:
    from symcheck.cli.workers import Pool

_A_REPORT = "not checked: symcheck wrote this report, which shows mistakes on purpose"
_MAY_INCLUDE = re.compile(r"\\(?:input|include|subfile|(?:sub)?import|InputIfFileExists)\b")

_Content = tuple[str, str, NoteOptions]  # a file's real path, its text, and its options


def is_note(name: str) -> bool:
    return name.lower().endswith(NOTE_SUFFIXES)


@dataclass
class Notes:
    paths: Sequence[str]
    givens: tuple[str, ...]
    encoding: str
    text: str | None = None  # what stands in for standard input
    contents: dict[str, bytes] = field(default_factory=dict)  # of each note, as it was checked
    hosts: dict[str, str] = field(default_factory=dict)  # the document that a chapter was part of
    _parts: dict[_Content, tuple[str, FileResult]] = field(default_factory=dict)  # with its host
    _settings: SettingsFinder = field(default_factory=SettingsFinder)
    _included: set[str] = field(default_factory=set)

    def listed(self) -> list[str]:
        """The notes that were asked for, before the settings exclude any."""
        return [p for p in find(self.paths, is_note) if not is_report(p) or p in self.paths]

    def consulted(self) -> list[str]:
        """Every other path that `results` has looked at, or for."""
        return [p for p in (*self._included, *map(str, self._settings.places)) if not is_report(p)]

    def results(self, runner: Runner, pool: "Pool | None" = None) -> Generator[FileResult]:
        """The notes that were asked for, then the chapters that they include, and so on."""
        wave = self.listed()
        seen = set(map(os.path.realpath, wave))
        with closing(Checker(runner.processes, runner.cached, pool)) as checker:
            while wave:
                tasks = [self._task(p) for p in wave if not self._is_excluded(p)]
                wave = []
                for result in self._checked(tasks, checker):
                    self._included.update(result.dependencies, result.chapters)
                    for chapter in map(os.path.realpath, result.chapters):
                        if chapter not in seen and not is_report(chapter):
                            seen.add(chapter)
                            wave.append(_beside(result.path, chapter))
                    yield self._settings.of(result.path).without_ignored(result)

    def _checked(self, tasks: list[NoteJob | FileResult], checker: Checker) -> Iterator[FileResult]:
        """A chapter is checked as a part of its document, unless it has settings of its own."""
        jobs = [x for x in tasks if isinstance(x, NoteJob) and _content(x) not in self._parts]
        hosts = _hosts(jobs, checker)
        needed = [*dict.fromkeys(hosts.get(_content(job), job) for job in jobs)]
        stream = zip(needed, checker.results(needed), strict=True)
        own: dict[NoteJob, FileResult] = {}
        for task in tasks:
            if isinstance(task, FileResult):
                yield task
                continue
            while task not in own and _content(task) not in self._parts:
                job, (result, *parts) = next(stream)
                own[job] = replace(result, chapters=(*result.chapters, *(x.path for x in parts)))
                for part in parts:
                    content = os.path.realpath(part.path), part.sources[0], job.options
                    self._parts.setdefault(content, (job.path, part))
            if task in own:
                yield own[task]
            else:
                self.hosts[task.path], part = self._parts[_content(task)]
                yield replace(part, path=task.path)

    def _is_excluded(self, path: str) -> bool:
        excluded = path != "-" and self._settings.of(path).excludes(path)
        if excluded and path in self.paths:
            echo(f"{visible(path)}: excluded by the settings\n", err=True)
        return excluded

    def _task(self, path: str) -> NoteJob | FileResult:
        try:
            if (
                Path(path).suffix
                and not is_note(path)
                and path in self.paths
                and os.path.isfile(path)
            ):
                raise Unreadable(_not_a_note(path))
            if path == "-" and self.text is not None:
                self.contents[path] = self.text.encode(errors="replace")
                text = decode(self.contents[path], "utf-8")
            else:
                self.contents[path] = read_bytes(path)
                text = decode(self.contents[path], self.encoding)
        except Unreadable as error:
            return unreadable(path, str(error))
        if self.contents[path].startswith(REPORT_SIGNATURE):
            return FileResult(path, troubles=(Trouble(_A_REPORT, fatal=False),))
        settings = self._settings.of(path)
        givens = (*settings.givens_for(path), *self.givens)
        options = NoteOptions(givens, settings.macros, self.encoding, results=settings.results)
        return NoteJob(path, text, options)


def _content(job: NoteJob) -> _Content:
    return job.real_path, job.text, job.options


def _hosts(jobs: list[NoteJob], checker: Checker) -> dict[_Content, NoteJob]:
    """The document that each included file is part of. Only the outermost ones count."""
    documents = [job for job in jobs if _MAY_INCLUDE.search(job.text)]
    found = zip(documents, checker.included(documents), strict=True)
    hosts: dict[_Content, NoteJob] = {}
    for document, files in sorted(found, key=lambda pair: -len(pair[1])):
        if _content(document) not in hosts:
            for path, text in files:
                hosts.setdefault((os.path.realpath(path), text, document.options), document)
    return hosts


def _beside(document: str, chapter: str) -> str:
    """The chapter's path, written the way that the user wrote the document's."""
    folder = os.path.dirname(document)
    path = os.path.join(folder, os.path.relpath(chapter, os.path.realpath(folder)))
    return os.path.normpath(path) if os.path.realpath(os.path.normpath(path)) == chapter else path


def _not_a_note(path: str) -> str:
    if path.endswith(".py"):
        return "is a Python module, which `symcheck run` runs"
    return f"is not a note ({', '.join(NOTE_SUFFIXES)}); to check it anyway, pipe it to `check -`"

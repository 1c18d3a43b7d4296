"""Keeps the results of the open notes up with their text, their settings and the files they read.

An edit costs one plan and the questions that it changes. Edits made meanwhile count as one.
"""

import gc
import os
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from symcheck import notes
from symcheck.cli.cache import CLOCK_SLACK, Cache
from symcheck.cli.failure import Failure
from symcheck.cli.jobs import NoteJob, failed_file, unreadable
from symcheck.cli.notes import is_note
from symcheck.cli.runner import Runner
from symcheck.cli.server.answering import Answers, Solver
from symcheck.cli.server.buffers import Buffer
from symcheck.cli.settings import Settings, SettingsFinder
from symcheck.cli.watch import Stamps, stamps_of
from symcheck.core.results import FileResult
from symcheck.core.verdict import Verdict
from symcheck.decoding import REPORT_SIGNATURE
from symcheck.files import TEX_SUFFIXES
from symcheck.notes.accuse.results import conclude
from symcheck.notes.context.plans import Plan
from symcheck.notes.scan.project import Project
from symcheck.notes.steps.parsed import ParsedFormulas
from symcheck.supervision import guarded

LOOK_SECONDS = 0.5  # between looks at the disk; not every editor tells of changes there
_PLANS_BETWEEN_COLLECTIONS = 10


@dataclass(eq=False)
class _Document:
    """What is planned as a whole: a note, with the chapters that it includes."""

    job: NoteJob
    answers: Answers
    parsed: ParsedFormulas = field(default_factory=ParsedFormulas)
    plan: Plan | Verdict | None = None
    results: dict[str, FileResult] | None = None  # by real path

    def replan(self, job: NoteJob, unsaved: Mapping[str, str]) -> None:
        self.job, self.results = job, None
        self.plan = guarded(
            lambda: notes.plan(job.path, job.text, job.options, unsaved, self.parsed)
        )
        self.answers.ask(self.plan.questions if isinstance(self.plan, Plan) else ())

    @property
    def dependencies(self) -> list[str]:
        return [*map(str, self.plan.document.dependencies)] if isinstance(self.plan, Plan) else []

    def includes(self, path: str) -> bool:
        included = self.plan.document.included if isinstance(self.plan, Plan) else ()
        return any(str(chapter.path) == path for chapter in included)

    def result_of(self, path: str) -> FileResult:
        if self.results is None:
            plan, known = self.plan, self.answers.known
            assert plan is not None
            made = guarded(lambda: conclude(plan, known)) if isinstance(plan, Plan) else plan
            if isinstance(made, Verdict):
                return failed_file(path, made)
            self.results = {os.path.realpath(result.path): result for result in made}
        return self.results[os.path.realpath(path)]


@dataclass(eq=False)
class _Note:
    """One version of an open note, with the state of all else that its result rests on."""

    buffer: Buffer
    source: _Document | FileResult
    settings: Settings = field(default_factory=Settings)
    stamps: Stamps = field(default_factory=dict)
    unsaved: dict[str, str] = field(default_factory=dict)  # of those of `stamps` that are open
    is_reported: bool = False


@dataclass(frozen=True)
class Checked:
    buffer: Buffer
    result: FileResult
    macros: str


class Checking:
    def __init__(self, runner: Runner, encoding: str) -> None:
        self.solver = Solver(runner.processes)
        self._cache = Cache() if runner.cached else None
        self._encoding = encoding
        self._notes: dict[str, _Note] = {}  # by URI
        self._documents: dict[str, _Document] = {}  # by real path; the one planned last is last
        self._planned: set[str] = set()  # in this call of `follow`
        self._looked = 0.0
        self._plans = 0  # since garbage was last collected

    @property
    def missing(self) -> int:
        return sum(len(x.answers.missing) for x in self._documents.values())

    def follow(self, buffers: Mapping[str, Buffer]) -> None:
        """Plan again what is out of date."""
        unsaved = {os.path.realpath(x.path): x.content for x in buffers.values()}
        looks = time.monotonic() - self._looked >= LOOK_SECONDS
        self._looked = time.monotonic() if looks else self._looked
        self._notes = {uri: note for uri, note in self._notes.items() if uri in buffers}
        self._planned.clear()
        for uri, buffer in buffers.items():
            note = self._notes.get(uri)
            if (
                note is None
                or note.buffer is not buffer
                or note.unsaved != _among(unsaved, note.stamps)
                or (looks and note.stamps != stamps_of(note.stamps))
            ):
                self._notes[uri] = self._read(buffer, unsaved, note.stamps if note else {})
        used = {note.source for note in self._notes.values() if isinstance(note.source, _Document)}
        self._documents = {path: x for path, x in self._documents.items() if x in used}

    def advance(self) -> Iterator[Checked]:
        """Work for a moment, and give the results that are new."""
        self.solver.work([x.answers for x in reversed(self._documents.values())])
        for note in self._notes.values():
            source = note.source
            if note.is_reported or (isinstance(source, _Document) and source.answers.missing):
                continue
            note.is_reported = True
            result = source.result_of(note.buffer.path) if isinstance(source, _Document) else source
            yield Checked(note.buffer, note.settings.without_ignored(result), note.settings.macros)

    def free_memory(self) -> None:
        """For when nothing waits. Trees have cycles, and the collector seldom runs by itself."""
        self.solver.free_memory()
        if self._plans >= _PLANS_BETWEEN_COLLECTIONS:
            self._plans = 0
            gc.collect()

    def _read(self, buffer: Buffer, unsaved: dict[str, str], consulted: Stamps) -> _Note:
        before, started = stamps_of(consulted), time.time_ns() - CLOCK_SLACK * 1e9
        finder, note = SettingsFinder(), _Note(buffer, FileResult(buffer.path))
        paths: list[str] = []
        try:
            note.settings = finder.of(buffer.path)
            if is_note(buffer.path) and (job := self._job(buffer.path, buffer.content, finder)):
                made = guarded(lambda: self._document_with(job, finder, unsaved, paths))
                note.source = failed_file(job.path, made) if isinstance(made, Verdict) else made
        except Failure as failure:
            if is_note(buffer.path):
                note.source = unreadable(buffer.path, failure.message)
        for path, stamp in stamps_of([*paths, *map(str, finder.places)]).items():
            # Of a file first met now, only the clock can tell that it was saved meanwhile.
            is_older = stamp is not None and stamp.modified < started
            note.stamps[path] = before.get(path, stamp if is_older else None)
        note.unsaved = _among(unsaved, note.stamps)
        return note

    def _job(self, path: str, text: str, finder: SettingsFinder) -> NoteJob | None:
        settings = finder.of(path)
        if settings.excludes(path) or text.startswith(REPORT_SIGNATURE.decode()):
            return None
        options = notes.NoteOptions(settings.givens_for(path), settings.macros, self._encoding)
        return NoteJob(path, text, options)

    def _document_with(
        self, job: NoteJob, finder: SettingsFinder, unsaved: dict[str, str], consulted: list[str]
    ) -> _Document:
        """As in `check`, a chapter is a part of its document unless it has settings of its own."""
        project = Project(job.path, self._encoding, unsaved)
        path = project.document_of(job.text) if job.path.lower().endswith(TEX_SUFFIXES) else None
        consulted += map(str, project.dependencies)
        host = self._host(path, project, finder) if path else None
        if host and host.options == job.options:
            document = self._planned_now(host, unsaved)
            consulted += document.dependencies
            if document.includes(job.real_path):
                return document
        document = self._planned_now(job, unsaved)
        consulted += document.dependencies
        return document

    def _host(self, path: Path, project: Project, finder: SettingsFinder) -> NoteJob | None:
        try:
            return self._job(str(path), project.read(path), finder)
        except Failure:  # its settings are not the chapter's, and its own check tells the fault
            return None

    def _planned_now(self, job: NoteJob, unsaved: dict[str, str]) -> _Document:
        document = self._documents.pop(job.real_path, None)
        document = document or _Document(job, Answers(job, self._cache))
        self._documents[job.real_path] = document
        if (
            job.real_path not in self._planned
            or replace(job, path=document.job.path) != document.job
        ):
            self._planned.add(job.real_path)
            self._plans += 1
            document.replan(job, unsaved)
        return document


def _among(texts: Mapping[str, str], paths: Stamps) -> dict[str, str]:
    return {path: text for path, text in texts.items() if path in paths}

"""One pass of `symcheck check`: which notes, with which options, and their results."""

import os
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from symcheck.cli.inputs import Unreadable, find, read_text
from symcheck.cli.jobs import NoteJob, unreadable
from symcheck.cli.runner import Runner
from symcheck.cli.settings import SettingsFinder
from symcheck.core.results import FileResult
from symcheck.notes import NoteOptions

SUFFIXES = (".md", ".markdown", ".txt", ".tex", ".ipynb", ".qmd", ".Rmd")


def is_note(name: str) -> bool:
    return name.lower().endswith(tuple(suffix.lower() for suffix in SUFFIXES))


@dataclass
class Notes:
    paths: Sequence[str]
    givens: tuple[str, ...]
    encoding: str
    settings: SettingsFinder = field(default_factory=SettingsFinder)
    texts: dict[str, str] = field(default_factory=dict)  # as they were checked

    def results(self, runner: Runner) -> Generator[FileResult]:
        """The notes that were asked for, then the chapters that they include, and so on."""
        wave = find(self.paths, is_note)
        seen = set(map(os.path.realpath, wave))
        while wave:
            tasks = [self._task(path) for path in wave if not self.settings.of(path).excludes(path)]
            wave = []
            with closing(runner.results(tasks)) as results:
                for result in results:
                    for chapter in map(os.path.realpath, result.chapters):
                        if chapter not in seen:
                            seen.add(chapter)
                            wave.append(_beside(result.path, chapter))
                    yield self.settings.of(result.path).without_ignored(result)

    def _task(self, path: str) -> NoteJob | FileResult:
        try:
            if Path(path).suffix and not is_note(path) and os.path.isfile(path):
                raise Unreadable(_not_a_note(path))
            self.texts[path] = read_text(path, self.encoding)
        except Unreadable as error:
            return unreadable(path, str(error))
        settings = self.settings.of(path)
        givens = (*settings.givens_for(path), *self.givens)
        return NoteJob(path, self.texts[path], NoteOptions(givens, settings.macros, self.encoding))


def _beside(document: str, chapter: str) -> str:
    """The chapter's path, written the way that the user wrote the document's."""
    folder = os.path.dirname(document)
    path = os.path.join(folder, os.path.relpath(chapter, os.path.realpath(folder)))
    return os.path.normpath(path) if os.path.realpath(os.path.normpath(path)) == chapter else path


def _not_a_note(path: str) -> str:
    if path.endswith(".py"):
        return "is a Python module, which `symcheck run` runs"
    return f"is not a note ({', '.join(SUFFIXES)}); to check it anyway, pipe it to `check -`"

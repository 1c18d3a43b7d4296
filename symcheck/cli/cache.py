"""Results of notes and claims, and answers to questions, kept as JSON in the user's cache folder.

An entry is used only if its seal fits: a digest of the entry itself, the job, the files that the
result depends on, and the code that did the work. So a damaged or outdated entry is a miss.
Modules are never cached, as Python code can depend on anything.
"""

import hashlib
import os
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from platformdirs import user_cache_path

from symcheck.cli.jobs import ClaimJob, NoteJob
from symcheck.core.results import FileResult, Prose, Step
from symcheck.files import changed_at, listing, write_atomically

if TYPE_CHECKING:
    from symcheck.notes.solve.answers import Answer

LIBRARIES = ("sympy", "mpmath", "numpy", "flint")
KEPT_SECONDS = 30 * 24 * 3600
SPARE_ANSWERS = 100  # to questions that a note no longer has, for when an edit is undone
CLOCK_SLACK = 0.05  # file times come from a coarser clock than `time.time`


@dataclass(frozen=True)
class _Stored(FileResult):
    # msgspec cannot tell data classes in a union apart, so an item is a pair with one part set.
    items: tuple[tuple[Step | None, Prose | None], ...] = ()  # type: ignore[assignment]


class Cache:
    """For one run: it reads each included file once."""

    def __init__(self) -> None:
        self.folder = user_cache_path("symcheck", appauthor=False) / "results"
        self._opened = time.time()
        self._state = cache(_state)
        self._pruned = False

    def get(self, job: NoteJob | ClaimJob) -> tuple[FileResult, ...] | None:
        try:
            seal, _, body = self._slot(job).read_bytes().partition(b"\n")
            stored = msgspec.json.decode(body, type=list[_Stored])
            if seal != self._seal(job, _dependencies(stored), body):
                return None
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            return None
        return tuple(map(_restored, stored))

    def put(self, job: NoteJob | ClaimJob, results: Sequence[FileResult]) -> None:
        """One result for each file of a note, or one for a claim."""
        if any(step.verdict.is_internal_error for result in results for step in result.steps):
            return
        with suppress(OSError, ValueError):
            if not any(map(self._changed_during_run, _dependencies(results))):
                body = msgspec.json.encode([*map(_storable, results)])
                self._write(self._slot(job), self._seal(job, _dependencies(results), body), body)

    def answers(self, job: NoteJob) -> dict[str, "Answer"]:
        """By digest, from earlier versions of the note."""
        from symcheck.notes.solve.answers import Answer

        with suppress(OSError):
            seal, _, body = self._slot(job).with_suffix(".answers").read_bytes().partition(b"\n")
            if seal == self._seal(None, (), body):
                return msgspec.json.decode(body, type=dict[str, Answer])
        return {}

    def put_answers(self, job: NoteJob, answers: Mapping[str, "Answer"], asked: list[str]) -> None:
        kept = {digest: answers[digest] for digest in asked if digest in answers}
        spare = [item for item in answers.items() if item[0] not in kept][:SPARE_ANSWERS]
        with suppress(OSError, ValueError):
            body = msgspec.json.encode(kept | dict(spare))
            self._write(self._slot(job).with_suffix(".answers"), self._seal(None, (), body), body)

    def _write(self, slot: Path, seal: bytes, body: bytes) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(slot, seal + b"\n" + body)
        self._prune()

    def _slot(self, job: NoteJob | ClaimJob) -> Path:
        """A new version of a note takes the old one's place, so that saving fills no disk."""
        name = (os.getcwd(), job.path) if isinstance(job, NoteJob) else job
        return self.folder / _digest(repr(name).encode())

    def _seal(self, job: object, dependencies: Iterable[str], body: bytes) -> bytes:
        states = [self._state(path) for path in dependencies]
        return _digest(repr((_code(), job, states)).encode() + body).encode()

    def _changed_during_run(self, path: str) -> bool:
        slack = CLOCK_SLACK * os.path.isfile(path)  # a folder changes with the note just saved
        return changed_at(path) / 1e9 > self._opened - slack

    def _prune(self) -> None:
        if not self._pruned:
            self._pruned = True
            for entry in self.folder.iterdir():
                if entry.stat().st_mtime < self._opened - KEPT_SECONDS:
                    entry.unlink()


def _dependencies(results: Iterable[FileResult]) -> list[str]:
    return [*dict.fromkeys(path for result in results for path in result.dependencies)]


def _storable(result: FileResult) -> dict[str, object]:
    pairs = [(item, None) if isinstance(item, Step) else (None, item) for item in result.items]
    return {**vars(result), "items": pairs}


def _restored(stored: _Stored) -> FileResult:
    items = tuple(item for pair in stored.items for item in pair if item)
    return FileResult(**{**vars(stored), "items": items})


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _state(name: str) -> object:
    """What a result may have learnt from a path."""
    path = Path(name)
    try:
        if (names := listing(path)) is not None:
            return names
        return (str(path.resolve()), _digest(path.read_bytes())) if path.is_file() else None
    except OSError as error:
        return error.errno


@cache
def _code() -> str:
    """Changes with symcheck's source, with Python, and when a library is installed anew."""
    package = Path(__file__).parents[1]
    paths = [*package.rglob("*.py"), *package.rglob("*.toml")]
    sources = b"\0".join(path.read_bytes() for path in sorted(paths))
    origins = [spec.origin for spec in map(find_spec, LIBRARIES) if spec and spec.origin]
    installed = [(origin, os.stat(origin).st_mtime_ns) for origin in origins]
    return _digest(repr((sys.version, installed)).encode() + sources)

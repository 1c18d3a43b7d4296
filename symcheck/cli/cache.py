"""Results of notes and claims, kept as JSON in the user's cache folder.

An entry is used only if its seal fits: a digest of the entry itself, the job, the files that the
result depends on, and the code that did the work. So a damaged or outdated entry is a miss.
Modules are never cached, as Python code can depend on anything.
"""

import hashlib
import os
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from symcheck.cli.jobs import ClaimJob, NoteJob
from symcheck.core.results import FileResult, Prose, Step
from symcheck.files import write_atomically

LIBRARIES = ("sympy", "mpmath", "numpy", "flint")
KEPT_SECONDS = 30 * 24 * 3600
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

    def get(self, job: NoteJob | ClaimJob) -> FileResult | None:
        try:
            seal, _, body = self._slot(job).read_bytes().partition(b"\n")
            stored = msgspec.json.decode(body, type=_Stored)
            if seal != self._seal(job, stored.dependencies, body):
                return None
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            return None
        items = tuple(item for pair in stored.items for item in pair if item)
        return FileResult(**{**vars(stored), "items": items})

    def put(self, job: NoteJob | ClaimJob, result: FileResult) -> None:
        with suppress(OSError, ValueError):
            if any(map(self._changed_during_run, result.dependencies)):
                return
            pairs = [(i, None) if isinstance(i, Step) else (None, i) for i in result.items]
            body = msgspec.json.encode({**vars(result), "items": pairs})
            seal = self._seal(job, result.dependencies, body)
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._slot(job), seal + b"\n" + body)
            self._prune()

    def _slot(self, job: NoteJob | ClaimJob) -> Path:
        """A new version of a note takes the old one's place, so that saving fills no disk."""
        name = (os.getcwd(), job.path) if isinstance(job, NoteJob) else job
        return self.folder / _digest(repr(name).encode())

    def _seal(self, job: NoteJob | ClaimJob, dependencies: tuple[str, ...], body: bytes) -> bytes:
        states = [self._state(path) for path in dependencies]
        return _digest(repr((_code(), job, states)).encode() + body).encode()

    def _changed_during_run(self, path: str) -> bool:
        return os.path.isfile(path) and os.stat(path).st_ctime > self._opened - CLOCK_SLACK

    def _prune(self) -> None:
        if not self._pruned:
            self._pruned = True
            for entry in self.folder.iterdir():
                if entry.stat().st_mtime < self._opened - KEPT_SECONDS:
                    entry.unlink()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _state(name: str) -> object:
    """What a result may have learnt from a path. Of a folder, that is its LaTeX files' names."""
    path = Path(name)
    try:
        if path.is_dir():
            return sorted(file for file in os.listdir(path) if file.lower().endswith(".tex"))
        return (str(path.resolve()), _digest(path.read_bytes())) if path.is_file() else None
    except OSError as error:
        return error.errno


@cache
def _code() -> str:
    """Changes with symcheck's source, with Python, and when a library is installed anew."""
    package = Path(__file__).parents[1]
    sources = b"\0".join(path.read_bytes() for path in sorted(package.rglob("*.py")))
    origins = [spec.origin for spec in map(find_spec, LIBRARIES) if spec and spec.origin]
    installed = [(origin, os.stat(origin).st_mtime_ns) for origin in origins]
    return _digest(repr((sys.version, installed)).encode() + sources)

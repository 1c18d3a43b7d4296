"""Running a Python file, and collecting the steps of every derivation that it makes."""

import linecache
import os
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.util import decode_source
from inspect import cleandoc
from pathlib import Path

from symcheck.core.errors import Unsupported
from symcheck.core.results import FileResult, Prose, Trouble
from symcheck.derivation.places import line_span
from symcheck.derivation.record import Record, running


def run_module(path: str) -> FileResult:
    """If the module raises, the steps before that are kept, beside a fatal trouble."""
    try:
        text = decode_source(Path(path).read_bytes())
    except OSError as error:
        return FileResult(path, troubles=(Trouble(f"cannot be read: {error.strerror}"),))
    except (SyntaxError, UnicodeDecodeError):
        return FileResult(path, troubles=(Trouble("is not UTF-8 text: save it as UTF-8"),))
    file = os.path.abspath(path)
    record, about, troubles = Record(file), "", []
    try:
        with _recording(record), _beside(Path(file).parent), redirect_stdout(sys.stderr):
            about = runpy.run_path(file, run_name=Path(file).stem)["__doc__"] or ""
    except (Exception, SystemExit) as error:
        troubles.append(_trouble(error, file, text))
    opening = [Prose(cleandoc(about))] if about.strip() else []
    result = FileResult(path, (*opening, *record.listed()), (), (text,), record.title)
    if not result.steps and not troubles:
        troubles.append(Trouble("has no steps: it makes no Derivation with any", fatal=False))
    return FileResult(path, result.items, tuple(troubles), result.sources, result.title)


@contextmanager
def _recording(record: Record) -> Iterator[None]:
    linecache.checkcache(record.path)
    outer = running.set(record)
    try:
        yield
    finally:
        running.reset(outer)


@contextmanager
def _beside(folder: Path) -> Iterator[None]:
    """Its neighbours can be imported, and afresh each time, since importing one may make steps."""
    known, path = set(sys.modules), sys.path.copy()
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path[:] = path
        for name in set(sys.modules) - known:
            top = name.partition(".")[0]
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if top != "symcheck" and (file == folder / f"{top}.py" or folder / top in file.parents):
                del sys.modules[name]


def _trouble(error: BaseException, file: str, text: str) -> Trouble:
    if isinstance(error, SyntaxError) and error.filename == file and error.lineno:
        return Trouble(f"{type(error).__name__}: {error.msg}", line_span(text, error.lineno))
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    message = str(error) if isinstance(error, Unsupported) else f"{type(error).__name__}: {error}"
    return Trouble(message, line_span(text, lines[-1]) if lines else None)

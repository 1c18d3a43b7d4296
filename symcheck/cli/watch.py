"""`check --watch`: check again whenever something that a result rests on is saved.

watchfiles says when to look. The files' stamps say whether anything that matters has changed,
which also covers a save during a check, when nothing is watching.
"""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import NamedTuple, NoReturn

import click
import watchfiles

from symcheck.cli.failure import Failure
from symcheck.cli.jobs import QuestionJob
from symcheck.cli.notes import Notes
from symcheck.cli.output import echo
from symcheck.files import changed_at, listing

# A network drive, or a folder that had no note in it, sends no notice.
LOOK_ANYWAY_MILLISECONDS = 2000


class _Stamp(NamedTuple):
    modified: int
    size: int
    inode: int


Stamps = dict[str, _Stamp | None]


def check_on_save(fresh: Callable[[], Notes], check: Callable[[Notes], object]) -> NoReturn:
    import_module(QuestionJob.backend)  # once, for the workers of every pass to inherit
    consulted: list[str] = []
    while True:
        notes, started = fresh(), time.time_ns()
        stamps = stamps_of([*notes.listed(), *consulted])
        click.clear()
        try:
            check(notes)
        except Failure as failure:
            failure.show()
        consulted = notes.consulted()
        # Of a file first met in this pass, only the clock can tell that it was saved meanwhile.
        met = stamps_of(path for path in consulted if path not in stamps)
        if any(changed_at(path) >= started for path in met):
            continue
        echo("Watching for changes. Press Ctrl-C to stop.\n", err=True)
        _wait_for_change(notes, stamps | met)


def _wait_for_change(notes: Notes, stamps: Stamps) -> None:
    def has_changed() -> bool:
        return stamps_of([*stamps, *notes.listed()]) != stamps

    folders = {*notes.paths, *(os.path.dirname(os.path.realpath(path)) for path in stamps)}
    notices = watchfiles.watch(
        *filter(os.path.isdir, folders),
        recursive=False,
        watch_filter=None,
        rust_timeout=LOOK_ANYWAY_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    try:
        while not has_changed():
            next(notices)
    except FileNotFoundError:  # a folder has just gone, which is a change
        return
    except OSError as error:
        raise Failure(f"cannot watch: {error}; set WATCHFILES_FORCE_POLLING=1") from error
    except KeyboardInterrupt:  # what watchfiles makes of a signal
        sys.exit(128 + signal.SIGINT)
    finally:
        notices.close()


def stamps_of(paths: Iterable[str]) -> Stamps:
    return {path: _stamp(path) for path in paths}


def _stamp(path: str) -> _Stamp | None:
    try:
        if (names := listing(path)) is not None:
            return _Stamp(0, 0, hash(names))
        status = os.stat(path)
    except OSError:
        return None
    return _Stamp(status.st_mtime_ns, status.st_size, status.st_ino)

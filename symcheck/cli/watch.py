"""`check --watch`: check again whenever something that a result rests on is saved.

It polls. Unlike notices from the system, that works on network drives and in containers, and is
not fooled by editors that save by renaming.
"""

import os
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple, NoReturn

import click

from symcheck.cli.failure import Failure
from symcheck.cli.notes import Notes
from symcheck.cli.output import echo

POLL_SECONDS = 0.2


class _Stamp(NamedTuple):
    modified: int
    size: int
    inode: int


_Stamps = dict[str, _Stamp | None]


def check_on_save(fresh: Callable[[], Notes], check: Callable[[Notes], object]) -> NoReturn:
    consulted: list[str] = []
    while True:
        notes, started = fresh(), time.time_ns()
        stamps = _stamps([*notes.listed(), *consulted])
        click.clear()
        try:
            check(notes)
        except Failure as failure:
            failure.show()
        consulted = notes.consulted()
        # Of a file first met in this pass, only the clock can tell that it was saved meanwhile.
        met = _stamps(path for path in consulted if path not in stamps)
        if any(stamp and stamp.modified >= started for stamp in met.values()):
            continue
        echo("Watching for changes. Press Ctrl-C to stop.\n", err=True)
        _wait_for_change(notes, stamps | met)


def _wait_for_change(notes: Notes, stamps: _Stamps) -> None:
    pause = POLL_SECONDS
    while True:
        time.sleep(pause)
        started = time.monotonic()
        if _stamps([*stamps, *notes.listed()]) != stamps:
            time.sleep(POLL_SECONDS / 2)  # for the editor to finish saving
            return
        pause = max(POLL_SECONDS, 10 * (time.monotonic() - started))  # a large tree stays cheap


def _stamps(paths: Iterable[str]) -> _Stamps:
    return {path: _stamp(path) for path in paths}


def _stamp(path: str) -> _Stamp | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return (
        None if os.path.isdir(path) else _Stamp(status.st_mtime_ns, status.st_size, status.st_ino)
    )

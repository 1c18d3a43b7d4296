"""`check --watch`: check again whenever something that a result rests on is saved.

It polls. Unlike notices from the system, that works on network drives and in containers, and is
not fooled by editors that save by renaming.
"""

import os
import time
from collections.abc import Callable, Iterable
from typing import NoReturn

import click

from symcheck.cli.failure import Failure
from symcheck.cli.notes import Notes
from symcheck.cli.output import echo

POLL_SECONDS = 0.2

_Stamps = dict[str, tuple[int, int, int] | None]


def check_on_save(fresh: Callable[[], Notes], check: Callable[[Notes], object]) -> NoReturn:
    while True:
        notes = fresh()
        stamps = _stamps(notes.listed())
        click.clear()
        try:
            check(notes)
        except Failure as failure:
            failure.show()
        stamps = _stamps(notes.consulted()) | stamps
        echo("Watching for changes. Press Ctrl-C to stop.\n", err=True)
        _wait_for_change(notes, stamps)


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


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return None if os.path.isdir(path) else (status.st_mtime_ns, status.st_size, status.st_ino)

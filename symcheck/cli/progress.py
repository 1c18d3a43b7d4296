"""Waiting for results, with a progress bar on the last line of a terminal."""

import os
import sys
import time
from collections.abc import Iterator
from typing import TypeVar

BAR = 24
QUIET_SECONDS = 0.1

_T = TypeVar("_T")


def in_order(
    total: int, ready: dict[int, _T], finished: Iterator[tuple[int, _T]], noun: str
) -> Iterator[_T]:
    """Results 0 to `total`: those that are `ready`, and the others as they are `finished`."""
    progress = Progress(total, noun)
    for index in range(total):
        try:
            while index not in ready:
                progress.show(index + len(ready))
                ended, result = next(finished)
                ready[ended] = result
        finally:
            progress.clear()
        yield ready.pop(index)


class Progress:
    def __init__(self, total: int, noun: str) -> None:
        self.total, self.noun = total, noun
        self._wanted = total > 1 and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._drawn = 0
        self._drawn_at = 0.0

    def show(self, done: int) -> None:
        if not self._wanted or (self._drawn and time.monotonic() < self._drawn_at + QUIET_SECONDS):
            return
        filled = BAR * done // self.total
        line = f"[{'#' * filled:.<{BAR}}] {done}/{self.total} {self.noun}s"
        self._write(f"\r{line}")
        self._drawn, self._drawn_at = len(line), time.monotonic()

    def clear(self) -> None:
        if self._drawn:
            self._write(f"\r{' ' * self._drawn}\r")
            self._drawn = 0

    def _write(self, text: str) -> None:
        sys.stderr.write(text)
        sys.stderr.flush()

"""What goes on inside a worker process, and what it is sent and sends back."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from math import inf
from multiprocessing.connection import Connection
from typing import Protocol

from symcheck.core.errors import OutOfBudget
from symcheck.core.results import FileResult
from symcheck.core.verdict import Verdict
from symcheck.supervision import supervisor, verdict_on


class Job(Protocol):
    @property
    def runs_code(self) -> bool:
        """The user's code may change anything in a process, so that process is not used again."""

    def load(self) -> Callable[[], FileResult]:
        """Import what the work needs, and return the work."""

    def failed(self, verdict: Verdict) -> FileResult: ...


@dataclass(frozen=True)
class Outcome:
    result: FileResult
    complete: bool  # nothing was lost, so the same job would give the same result again


@dataclass
class Losses:
    """The checkpoints that are to be given up, by number."""

    reasons: dict[int, str] = field(default_factory=dict)
    last_tried: float = inf

    def add(self, number: int, reason: str, most: int) -> None:
        self.reasons[number] = reason
        if len(self.reasons) >= most:
            self.last_tried = number

    def reason(self, number: int) -> str | None:
        if number > self.last_tried:
            return "not tried, after the steps before it had to be stopped"
        return self.reasons.get(number)


def serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.dup2(2, 1)  # what a module prints must not get into the results
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        while True:
            pipe.send(_perform(pipe, *pipe.recv()))
    except (EOFError, OSError):
        return


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _perform(pipe: Connection, job: Job, lost: Losses) -> Outcome:
    numbers = count(1)

    def checkpoint() -> None:
        number = next(numbers)
        pipe.send(number)
        if reason := lost.reason(number):
            raise OutOfBudget(reason)

    supervisor.set(checkpoint)
    try:
        return Outcome(job.load()(), complete=not lost.reasons)
    except Exception as error:
        return Outcome(job.failed(verdict_on(error)), False)
    finally:
        sys.stderr.flush()

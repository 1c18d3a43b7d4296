"""What goes on inside a worker process, and what it is sent and sends back."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from dataclasses import dataclass, field
from importlib import import_module
from itertools import count
from multiprocessing.connection import Connection
from typing import Any

from symcheck.cli import COLLECTOR_THRESHOLD
from symcheck.cli.jobs import Job
from symcheck.core.verdict import Kind, Verdict
from symcheck.supervision import Abandoned, supervisor, verdict_on

_NOT_TRIED = Verdict(Kind.UNCHECKED, "not tried, after the steps before it had to be stopped")


@dataclass(frozen=True)
class Outcome:
    result: Any
    complete: bool  # nothing was lost, so the same job would give the same result again


@dataclass
class Attempt:
    job: Job[Any]
    lost: dict[int, Verdict] = field(default_factory=dict)  # the checkpoints that are given up

    def verdict_at(self, checkpoint: int) -> Verdict | None:
        """Why the work from that checkpoint on is given up, if it is."""
        is_last = bool(self.lost) and len(self.lost) >= self.job.limits.replays
        return _NOT_TRIED if is_last and checkpoint > max(self.lost) else self.lost.get(checkpoint)


def serve(pipe: Connection, backend: str) -> None:
    """Takes lists of attempts. For each it sends its checkpoints' numbers, then an outcome."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.set_threshold(COLLECTOR_THRESHOLD)
    os.dup2(2, 1)  # what a module prints must not get into the results
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with_parent, daemon=True).start()
    import_module(backend)
    try:
        while True:
            for attempt in pipe.recv():
                _perform(pipe, attempt)
                gc.collect(0)  # what a job leaves is quicker to free while the processor has it
    except (EOFError, OSError):
        return


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _perform(pipe: Connection, attempt: Attempt) -> None:
    numbers = count(1)

    def checkpoint() -> None:
        number = next(numbers)
        pipe.send(number)
        if verdict := attempt.verdict_at(number):
            raise Abandoned(verdict)

    supervisor.set(checkpoint)
    try:
        result = attempt.job.run()
        sys.stderr.flush()
        pipe.send(Outcome(result, complete=not attempt.lost))
    except Exception as error:
        pipe.send(Outcome(attempt.job.failed(verdict_on(error)), complete=False))

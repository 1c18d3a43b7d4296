"""Runs jobs in other processes, which are killed when they are stuck or grow too large.

The work that one step may do is budgeted where it is done. The limits here are the backstop.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from itertools import count
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Protocol

from symcheck.core.errors import OutOfBudget
from symcheck.core.results import FileResult
from symcheck.core.supervision import supervisor

POLL_SECONDS = 0.1
MOST_LOST_STEPS = 10  # of one job, which starts again after each


class Job(Protocol):
    @property
    def runs_code(self) -> bool:
        """The user's code may change anything in a process, so that process is not used again."""

    def load(self) -> Callable[[], FileResult]:
        """Import what the work needs, and return the work."""

    def failed(self, reason: str) -> FileResult: ...


@dataclass(frozen=True)
class Limits:
    """Times count from one checkpoint to the next. CPU time does not depend on the load."""

    cpu_seconds: float = 10
    seconds: float = 300
    megabytes: int = 1000


@dataclass(frozen=True)
class Outcome:
    result: FileResult
    complete: bool  # nothing was lost, so the same job would give the same result again


@dataclass
class _Attempt:
    key: int
    job: Job
    lost: dict[int, str] = field(default_factory=dict)  # why each checkpoint is to be given up
    reached: int = 0


def run_jobs(
    jobs: Mapping[int, Job], processes: int, limits: Limits
) -> Generator[tuple[int, Outcome]]:
    """Yield each job's key and outcome as it ends. Closing the iterator stops every worker."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # threads only slow the start and the fork
    if multiprocessing.get_start_method() == "fork":
        _load_for_all(next(iter(jobs.values())))
    pool = _Pool(deque(_Attempt(key, job) for key, job in jobs.items()), processes, limits)
    try:
        pool.hand_out()
        while pool.busy:
            ended = pool.collect()
            pool.hand_out()
            yield from ended
    finally:
        for worker in pool.workers:
            worker.stop()


def _load_for_all(job: Job) -> None:
    """Import once, for every worker to inherit. Modules are no garbage, so none is looked for."""
    gc.disable()
    try:
        job.load()
    finally:
        gc.freeze()
        gc.enable()


@dataclass
class _Pool:
    waiting: deque[_Attempt]
    size: int
    limits: Limits
    workers: list["_Worker"] = field(default_factory=list)
    busy: dict["_Worker", _Attempt] = field(default_factory=dict)

    def hand_out(self) -> None:
        while self.waiting and len(self.busy) < self.size:
            if len(self.workers) == len(self.busy):
                self.workers.append(_Worker())
            worker = next(worker for worker in self.workers if worker not in self.busy)
            self.busy[worker] = self.waiting.popleft()
            worker.begin(self.busy[worker])

    def collect(self) -> list[tuple[int, Outcome]]:
        wait([worker.pipe for worker in self.busy], POLL_SECONDS)
        ended = []
        for worker, attempt in list(self.busy.items()):
            news = worker.news(attempt, self.limits)
            if news is None:
                continue
            del self.busy[worker]
            if isinstance(news, str) or attempt.job.runs_code:
                worker.stop()
                self.workers.remove(worker)
            if isinstance(news, Outcome):
                ended.append((attempt.key, news))
            elif _can_retry(attempt):
                attempt.lost[attempt.reached] = news
                self.waiting.appendleft(attempt)
            else:
                ended.append((attempt.key, Outcome(attempt.job.failed(news), False)))
        return ended


def _can_retry(attempt: _Attempt) -> bool:
    in_new_step = attempt.reached > 0 and attempt.reached not in attempt.lost
    return in_new_step and len(attempt.lost) < MOST_LOST_STEPS


class _Worker:
    def __init__(self) -> None:
        self.pipe, far_end = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(far_end,))
        self.process.start()
        far_end.close()
        self._restart_clocks()

    def begin(self, attempt: _Attempt) -> None:
        attempt.reached = 0
        self._restart_clocks()
        try:
            self.pipe.send((attempt.job, attempt.lost))
        except OSError:  # it has died, as `news` will say
            self.process.kill()

    def news(self, attempt: _Attempt, limits: Limits) -> Outcome | str | None:
        """The outcome, or why there will be none, or nothing yet."""
        try:
            while self.pipe.poll():
                message = self.pipe.recv()
                if isinstance(message, Outcome):
                    return message
                attempt.reached = message
                self._restart_clocks()
        except (EOFError, OSError):
            self.process.join(1)
            return f"the process that was checking this died ({_ending(self.process.exitcode)})"
        return self._excess(limits)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()

    def _restart_clocks(self) -> None:
        self.started = time.monotonic()
        self.cpu_at_start: float | None = None

    def _excess(self, limits: Limits) -> str | None:
        elapsed = time.monotonic() - self.started
        if elapsed < POLL_SECONDS:
            return None
        import psutil  # slow to import, and quick steps never need it

        try:
            process = psutil.Process(self.process.pid)
            cpu, resident = sum(process.cpu_times()[:2]), process.memory_info().rss
        except psutil.NoSuchProcess:  # its pipe is about to say so
            return None
        if self.cpu_at_start is None:
            self.cpu_at_start = cpu
        if resident > limits.megabytes * 10**6:
            return f"stopped at the memory limit of {limits.megabytes} MB; try smaller steps"
        if cpu - self.cpu_at_start > limits.cpu_seconds:
            return f"stopped at the time limit of {limits.cpu_seconds:g} s; try smaller steps"
        if elapsed > limits.seconds:
            return f"stopped after waiting {limits.seconds:g} s"
        return None


def _ending(status: int | None) -> str:
    if status is not None and status < 0:
        return signal.strsignal(-status) or f"signal {-status}"
    return f"exit status {status}"


def _serve(pipe: Connection) -> None:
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


def _perform(pipe: Connection, job: Job, lost: Mapping[int, str]) -> Outcome:
    numbers = count(1)

    def checkpoint() -> None:
        number = next(numbers)
        pipe.send(number)
        if number in lost:
            raise OutOfBudget(lost[number])

    supervisor.set(checkpoint)
    try:
        return Outcome(job.load()(), complete=not lost)
    except OutOfBudget as error:
        return Outcome(job.failed(str(error)), False)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(frame.filename).name}:{frame.lineno}"
        reason = f"a bug in symcheck, please report it: {type(error).__name__} at {where}: {error}"
        return Outcome(job.failed(reason[:500]), False)
    finally:
        sys.stderr.flush()

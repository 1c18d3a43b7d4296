"""Runs jobs in other processes, which are killed when they are stuck or grow too large.

The work that one step may do is budgeted where it is done. The limits here are the backstop.
"""

import gc
import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from multiprocessing.connection import wait

from symcheck.cli.serving import Job, Losses, Outcome, serve
from symcheck.core.verdict import Kind, Verdict

POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Limits:
    """Times count from one checkpoint to the next. CPU time does not depend on the load."""

    cpu_seconds: float = 10
    seconds: float = 300
    megabytes: int = 1000
    lost_steps: int = 10  # a job starts again after each; after the last it tries no further step


@dataclass
class _Attempt:
    key: int
    job: Job
    lost: Losses = field(default_factory=Losses)
    reached: int = 0


def run_jobs(
    jobs: Mapping[int, Job], processes: int, limits: Limits
) -> Generator[tuple[int, Outcome]]:
    """Yield each job's key and outcome as it ends. Closing the iterator stops every worker."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # threads only slow the start and the fork
    if multiprocessing.get_start_method() == "fork":
        next(iter(jobs.values())).load()  # once, and every worker inherits it
        gc.freeze()  # a worker's collector would copy every page that it shares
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
            elif attempt.reached and not attempt.lost.reason(attempt.reached):
                attempt.lost.add(attempt.reached, news, self.limits.lost_steps)
                self.waiting.appendleft(attempt)
            else:
                failed = attempt.job.failed(Verdict(Kind.UNCHECKED, news))
                ended.append((attempt.key, Outcome(failed, False)))
        return ended


class _Worker:
    def __init__(self) -> None:
        self.pipe, far_end = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=serve, args=(far_end,))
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

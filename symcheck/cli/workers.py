"""Runs jobs in other processes, which are killed when they are stuck or grow too large.

The work that one step may do is budgeted where it is done. The limits here are the backstop.
"""

import gc
import multiprocessing
import signal
import time
from collections import deque
from collections.abc import Iterable, Iterator
from importlib import import_module
from multiprocessing.connection import wait
from typing import Any

from symcheck.cli.jobs import Job, Limits
from symcheck.cli.serving import Attempt, Outcome, serve
from symcheck.core.verdict import INTERNAL_ERROR, Kind, Verdict

POLL_SECONDS = 0.1
RETIRING_MEGABYTES = 250  # a worker whose memos have grown past this gets no further batch


class Pool:
    """Starts workers as batches need them. The jobs of a batch run in order, in one process."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._waiting: deque[list[Attempt]] = deque()
        self._workers: list[_Worker] = []

    @property
    def backlog(self) -> int:
        """How many batches no worker has taken yet."""
        return len(self._waiting)

    def start_early(self, backend: str) -> None:
        """Have a worker import it on a spare core, while this process does something else."""
        if self._size > 1 and not self._workers:
            self._workers.append(_Worker(backend))

    def submit(self, batch: Iterable[Job[Any]]) -> None:
        self._waiting.append([Attempt(job) for job in batch])

    def cancel(self, job: Job[Any]) -> None:
        """Give up the batch that this job is next in. A worker that has begun it is stopped."""
        self._waiting = deque(batch for batch in self._waiting if batch[0].job is not job)
        for worker in [x for x in self._workers if x.batch and x.batch[0].job is job]:
            self._workers.remove(worker)
            worker.stop()

    def collect(self, seconds: float = POLL_SECONDS) -> list[tuple[Job[Any], Outcome]]:
        """The jobs that end within a moment, if any."""
        self._hand_out()
        busy = [worker for worker in self._workers if worker.batch]
        wait([worker.pipe for worker in busy], seconds)
        ended = [each for worker in busy for each in self._news_of(worker)]
        self._hand_out()
        return ended

    def close(self) -> None:
        while self._workers:
            self._workers.pop().stop()

    def _hand_out(self) -> None:
        while self._waiting:
            worker = next((worker for worker in self._workers if not worker.batch), None)
            if worker is None:
                if len(self._workers) >= self._size:
                    return
                backend = self._waiting[0][0].job.backend
                _preload(backend)
                worker = _Worker(backend)
                self._workers.append(worker)
            worker.begin(self._waiting.popleft())

    def _news_of(self, worker: "_Worker") -> Iterator[tuple[Job[Any], Outcome]]:
        while worker.batch and (news := worker.news()):
            attempt = worker.batch.pop(0)
            job = attempt.job
            if isinstance(news, Outcome):
                yield job, news
            elif job.limits.replays and worker.reached and not attempt.verdict_at(worker.reached):
                attempt.lost[worker.reached] = news
                worker.batch.insert(0, attempt)
            else:
                yield job, Outcome(job.failed(news), complete=False)
            worker.restart()
            is_grown = not worker.batch and worker.megabytes > RETIRING_MEGABYTES
            if isinstance(news, Verdict) or job.runs_code or is_grown:
                self._workers.remove(worker)
                worker.stop()
                if worker.batch:
                    self._waiting.appendleft(worker.batch)
                return


class _Worker:
    def __init__(self, backend: str) -> None:
        self.pipe, far_end = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=serve, args=(far_end, backend))
        self.process.start()
        far_end.close()
        self.batch: list[Attempt] = []  # the first is under way
        self.megabytes = 0.0  # when it was last looked at
        self.restart()

    def begin(self, batch: list[Attempt]) -> None:
        self.batch = batch
        self.restart()
        try:
            self.pipe.send(batch)
        except OSError:  # it has died, as `news` will say
            self.process.kill()

    def restart(self, checkpoint: int = 0) -> None:
        self.reached = checkpoint
        self._started = time.monotonic()
        self._cpu_at_start: float | None = None

    def news(self) -> Outcome | Verdict | None:
        """The outcome of the job under way, or why there will be none, or nothing yet."""
        job = self.batch[0].job
        try:
            while self.pipe.poll():
                message = self.pipe.recv()
                if isinstance(message, Outcome):
                    return message
                self.restart(message)
        except (EOFError, OSError):
            self.process.join(1)
            reason = f"the process that was checking this died ({_ending(self.process.exitcode)})"
            return Verdict(Kind.UNCHECKED, reason, None if job.runs_code else INTERNAL_ERROR)
        excess = self._excess(job.limits)
        return Verdict(Kind.UNCHECKED, excess) if excess else None

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()

    def _excess(self, limits: Limits) -> str | None:
        elapsed = time.monotonic() - self._started
        if elapsed < POLL_SECONDS:
            return None
        import psutil  # slow to import, and quick steps never need it

        try:
            process = psutil.Process(self.process.pid)
            cpu, self.megabytes = sum(process.cpu_times()[:2]), process.memory_info().rss / 10**6
        except psutil.NoSuchProcess:  # its pipe is about to say so
            return None
        if self._cpu_at_start is None:
            self._cpu_at_start = cpu
        if self.megabytes > limits.megabytes:
            return f"stopped at the memory limit of {limits.megabytes} MB; try smaller steps"
        if cpu - self._cpu_at_start > limits.cpu_seconds:
            return f"stopped at the time limit of {limits.cpu_seconds:g} s; try smaller steps"
        if elapsed > limits.seconds:
            return f"stopped after waiting {limits.seconds:g} s"
        return None


def _preload(backend: str) -> None:
    """Import it once, in the process that workers are copies of."""
    if multiprocessing.get_start_method() == "fork":
        import_module(backend)
        gc.freeze()  # a worker's collector would copy every page that it shares
    elif multiprocessing.get_start_method() == "forkserver":
        multiprocessing.set_forkserver_preload([backend])


def _ending(status: int | None) -> str:
    if status is not None and status < 0:
        return signal.strsignal(-status) or f"signal {-status}"
    return f"exit status {status}"

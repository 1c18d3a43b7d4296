"""From claims or modules to their results in input order: from the cache, or else from workers."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass

from symcheck.cli.cache import Cache
from symcheck.cli.jobs import ClaimJob, ModuleJob
from symcheck.cli.progress import in_order
from symcheck.core.results import FileResult

# An input that could not even be made a job comes with its result.
Task = ClaimJob | ModuleJob | FileResult


@dataclass(frozen=True)
class Runner:
    processes: int
    cached: bool

    def results(self, tasks: Sequence[Task], noun: str = "file") -> Generator[FileResult]:
        cache = Cache() if self.cached else None
        ready: dict[int, FileResult] = {}
        jobs = {}
        for index, task in enumerate(tasks):
            if isinstance(task, FileResult):
                ready[index] = task
            elif cache and isinstance(task, ClaimJob) and (kept := cache.get(task)):
                ready[index] = kept[0]
            else:
                jobs[index] = task
        with closing(self._work(jobs, cache)) as finished:
            yield from in_order(len(tasks), ready, finished, noun)

    def _work(
        self, jobs: dict[int, ClaimJob | ModuleJob], cache: Cache | None
    ) -> Generator[tuple[int, FileResult]]:
        from symcheck.cli.workers import Pool  # a cached run needs no multiprocessing

        indices = {id(job): index for index, job in jobs.items()}
        with closing(Pool(self.processes)) as pool:
            for each in sorted(jobs.values(), key=self._turn):
                pool.submit([each])
            while indices:
                for job, outcome in pool.collect():
                    if cache and outcome.complete and isinstance(job, ClaimJob):
                        cache.put(job, (outcome.result,))
                    yield indices.pop(id(job)), outcome.result

    def _turn(self, job: ClaimJob | ModuleJob) -> int:
        """A long module that started last would run alone. Claims keep their order, to stream."""
        return -job.size if isinstance(job, ModuleJob) and self.processes > 1 else 0

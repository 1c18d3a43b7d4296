"""From jobs to their results in input order: from the cache if it can, else from the workers."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass

from symcheck.cli.cache import Cache
from symcheck.cli.jobs import ClaimJob, ModuleJob, NoteJob
from symcheck.cli.progress import Progress
from symcheck.core.results import FileResult

# An input that could not even be made a job comes with its result.
Task = NoteJob | ClaimJob | ModuleJob | FileResult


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
            elif cache and not isinstance(task, ModuleJob) and (kept := cache.get(task)):
                ready[index] = kept
            else:
                jobs[index] = task
        progress = Progress(len(tasks), noun)
        with closing(self._work(jobs, cache)) as finished:
            for index in range(len(tasks)):
                try:
                    while index not in ready:
                        progress.show(index + len(ready))
                        ended, result = next(finished)
                        ready[ended] = result
                finally:
                    progress.clear()
                yield ready.pop(index)

    def _work(
        self, jobs: dict[int, NoteJob | ClaimJob | ModuleJob], cache: Cache | None
    ) -> Generator[tuple[int, FileResult]]:
        from symcheck.cli.workers import Limits, run_jobs  # a cached run needs no multiprocessing

        are_claims = all(isinstance(job, ClaimJob) for job in jobs.values())
        limits = Limits(lost_steps=1) if are_claims else Limits()  # one lost link settles a claim
        if self.processes > 1:  # a long file that started last would end up running alone
            jobs = dict(sorted(jobs.items(), key=lambda item: -item[1].size))
        with closing(run_jobs(jobs, self.processes, limits)) as outcomes:
            for index, outcome in outcomes:
                job = jobs[index]
                if cache and outcome.complete and not isinstance(job, ModuleJob):
                    cache.put(job, outcome.result)
                yield index, outcome.result

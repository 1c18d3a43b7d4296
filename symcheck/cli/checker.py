"""From notes to their results: plan each, solve the questions that are new, and conclude.

A note that has not changed comes whole from the cache. Of one that has, the answers are looked up
by their questions' digests, so that an edit costs only the questions that it changes.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import TYPE_CHECKING

from symcheck.cli.cache import Cache
from symcheck.cli.jobs import NoteJob, QuestionJob, failed_file
from symcheck.cli.progress import in_order
from symcheck.core.results import FileResult
from symcheck.core.verdict import Verdict
from symcheck.supervision import guarded

if TYPE_CHECKING:
    from symcheck.cli.workers import Pool
    from symcheck.notes.context.plans import Plan
    from symcheck.notes.solve.answers import Answer

# Neighbouring questions share premises, so a worker that gets them together does less.
SMALLEST_BATCH, LARGEST_BATCH = 4, 24

Results = tuple[FileResult, ...]  # of a note's own file, then of those that it includes


@dataclass
class _Solving:
    index: int
    job: NoteJob
    plan: "Plan"
    answers: dict[str, "Answer"]
    sound: dict[str, "Answer"]  # those that are fit to keep
    missing: int = 0
    complete: bool = True


class Checker:
    """For one pass over some notes. Closing it stops its workers."""

    def __init__(self, processes: int, cached: bool, pool: "Pool | None" = None) -> None:
        self._processes = processes
        self._cache = Cache() if cached else None
        self._known: dict[NoteJob, Plan | Results] = {}  # by `included`, for `results`
        self._started = pool

    def close(self) -> None:
        if self._started:
            self._started.close()

    def included(self, jobs: Sequence[NoteJob]) -> list[list[tuple[str, str]]]:
        """For each note, the path and text of every file that is checked as a part of it."""
        self._known = {job: kept for job in jobs if (kept := self._kept(job))}
        unplanned = [job for job in jobs if job not in self._known]
        if len(unplanned) == 1:
            self._known[unplanned[0]] = self._planned_here(unplanned[0])
        elif unplanned:
            for each in unplanned:
                self._pool().submit([each])
        while len(self._known) < len(jobs):
            for job, outcome in self._pool().collect():
                assert isinstance(job, NoteJob)
                self._known[job] = _plan_or_results(outcome.result)
        return [_included(self._known[job]) for job in jobs]

    def results(self, jobs: Sequence[NoteJob]) -> Iterator[Results]:
        ready: dict[int, Results] = {}
        plans: dict[int, Plan | Results] = {}
        for index, job in enumerate(jobs):
            known = self._known.pop(job, None) or self._kept(job)
            if isinstance(known, tuple):
                ready[index] = known
            elif known:
                plans[index] = known
        self._known.clear()
        unplanned = deque(i for i in range(len(jobs)) if i not in ready and i not in plans)
        if len(unplanned) == 1:
            index = unplanned.pop()
            plans[index] = self._planned_here(jobs[index])
        return in_order(len(jobs), ready, self._work(jobs, plans, unplanned), "file")

    def _work(
        self, jobs: Sequence[NoteJob], plans: dict[int, "Plan | Results"], unplanned: deque[int]
    ) -> Iterator[tuple[int, Results]]:
        planning: dict[int, int] = {}  # by the id of the job, as is `asking`
        asking: dict[int, _Solving] = {}
        while True:
            while plans:
                index = min(plans)
                plan = plans.pop(index)
                if isinstance(plan, tuple):
                    yield index, plan
                    continue
                note = self._looked_up(index, jobs[index], plan)
                asking.update((id(job), note) for job in self._ask(note))
                if not note.missing:
                    yield index, self._concluded(note)
            # Plans take room, so no more are made than keep the workers busy.
            while unplanned and self._pool().backlog < self._processes:
                index = unplanned.popleft()
                planning[id(jobs[index])] = index
                self._pool().submit([jobs[index]])
            for job, outcome in self._pool().collect():
                if not isinstance(job, QuestionJob):
                    plans[planning.pop(id(job))] = _plan_or_results(outcome.result)
                    continue
                note, digest = asking.pop(id(job)), job.question.digest
                note.answers[digest] = outcome.result
                note.missing -= 1
                if outcome.complete and not outcome.result.verdict.is_internal_error:
                    note.sound[digest] = outcome.result
                else:
                    note.complete = False
                if not note.missing:
                    yield note.index, self._concluded(note)

    def _planned_here(self, job: NoteJob) -> "Plan | Results":
        """The usual case after an edit, in which sending a plan would cost more than solving."""
        self._pool().start_early(QuestionJob.backend)
        plan = guarded(job.run)
        return _plan_or_results(job.failed(plan) if isinstance(plan, Verdict) else plan)

    def _looked_up(self, index: int, job: NoteJob, plan: "Plan") -> _Solving:
        kept = self._cache.answers(job) if self._cache else {}
        return _Solving(index, job, plan, dict(kept), sound=kept)

    def _ask(self, note: _Solving) -> list[QuestionJob]:
        jobs = [QuestionJob(x) for x in note.plan.questions if x.digest not in note.answers]
        note.missing, start = len(jobs), 0
        while start < len(jobs):  # ever smaller, so that the workers end together
            share = ceil((len(jobs) - start) / (2 * self._processes))
            end = start + min(LARGEST_BATCH, max(SMALLEST_BATCH, share))
            self._pool().submit(jobs[start:end])
            start = end
        return jobs

    def _concluded(self, note: _Solving) -> Results:
        from symcheck.notes.accuse.results import conclude

        results = guarded(lambda: tuple(conclude(note.plan, note.answers)))
        if isinstance(results, Verdict):
            files = [(note.job.path, note.job.text), *_included(note.plan)]
            return tuple(failed_file(path, results, text) for path, text in files)
        if self._cache:
            digests = [question.digest for question in note.plan.questions]
            self._cache.put_answers(note.job, note.sound, digests)
            if note.complete:
                self._cache.put(note.job, results)
        return results

    def _kept(self, job: NoteJob) -> Results | None:
        return self._cache.get(job) if self._cache else None

    def _pool(self) -> "Pool":
        if self._started is None:
            from symcheck.cli.workers import Pool  # slow to import

            self._started = Pool(self._processes)
        return self._started


def _plan_or_results(made: "Plan | FileResult") -> "Plan | Results":
    return (made,) if isinstance(made, FileResult) else made


def _included(known: "Plan | Results") -> list[tuple[str, str]]:
    if isinstance(known, tuple):
        return [(result.path, result.sources[0]) for result in known[1:]]
    document = known.document
    return [(str(chapter.path), document.sources[chapter.source]) for chapter in document.included]

"""The answers that the open notes need, found by workers. No question is solved twice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from symcheck.cli.cache import SPARE_ANSWERS, Cache
from symcheck.cli.jobs import NoteJob, QuestionJob
from symcheck.cli.serving import Outcome
from symcheck.cli.workers import Pool

if TYPE_CHECKING:
    from symcheck.notes.context.questions import Question
    from symcheck.notes.solve.answers import Answer

_WAIT_SECONDS = 0.02  # for workers, before looking for a new edit
_MOST_ANSWERS = 60  # after which idle workers end, as their memos only grow
_WORTH_SAVING = 10  # new answers; a write after every keystroke would only wear the disk


class Answers:
    """Those of one note, through its versions."""

    def __init__(self, job: NoteJob, cache: Cache | None) -> None:
        self.known: dict[str, Answer] = cache.answers(job) if cache else {}
        self.missing: dict[str, Question] = {}
        self.failures: Counter[str] = Counter()  # what failed is not fit for the cache
        self._asked: list[str] = []
        self._job, self._cache, self._unsaved = job, cache, 0

    def ask(self, questions: Iterable["Question"]) -> None:
        """These take the place of all that was asked before."""
        asked = {question.digest: question for question in questions}
        spare = islice((x for x in reversed(self.known) if x not in asked), SPARE_ANSWERS)
        kept = [*reversed(list(spare)), *asked]
        self.known = {x: self.known[x] for x in kept if x in self.known}
        self.failures = Counter({x: self.failures[x] for x in kept if x in self.failures})
        self.missing = {x: question for x, question in asked.items() if x not in self.known}
        self._asked = list(asked)

    def add(self, digest: str, answer: "Answer") -> None:
        self.known[digest] = answer
        self.missing.pop(digest, None)
        self._unsaved += 1
        if self._cache and not self.missing and self._unsaved >= _WORTH_SAVING:
            sound = {x: kept for x, kept in self.known.items() if x not in self.failures}
            self._cache.put_answers(self._job, sound, self._asked)
            self._unsaved = 0


class Solver:
    """Gives each worker one question at a time, so that an edit can change what comes next."""

    def __init__(self, processes: int) -> None:
        self._processes = processes
        self._pool = Pool(processes)
        self._running: dict[tuple[Answers, str], QuestionJob] = {}
        self._answered = 0  # by the present workers

    def work(self, notes: Sequence[Answers]) -> None:
        """For a moment, on the first of these that lack answers. All other work is stopped."""
        self._collect(0)
        for (answers, digest), job in list(self._running.items()):
            if answers not in notes or digest not in answers.missing:
                self._pool.cancel(job)
                del self._running[answers, digest]
        waiting = ((x, digest) for x in notes for digest in x.missing)
        waiting = (each for each in waiting if each not in self._running)
        for answers, digest in islice(waiting, self._processes - len(self._running)):
            job = self._running[answers, digest] = QuestionJob(answers.missing[digest])
            self._pool.submit([job])
        self._collect(_WAIT_SECONDS)

    def free_memory(self) -> None:
        if self._answered >= _MOST_ANSWERS and not self._running:
            self.restart()

    def restart(self) -> None:
        self.close()
        self._pool, self._running, self._answered = Pool(self._processes), {}, 0

    def close(self) -> None:
        self._pool.close()

    def _collect(self, seconds: float) -> None:
        for job, outcome in self._pool.collect(seconds) if self._running else ():
            key = next(key for key, running in self._running.items() if running is job)
            del self._running[key]
            self._answered += 1
            self._record(*key, outcome)

    def _record(self, answers: Answers, digest: str, outcome: Outcome) -> None:
        is_fault = outcome.result.verdict.is_internal_error
        if is_fault or not outcome.complete:
            answers.failures[digest] += 1
        # A worker that died while idle fails its next question, and they may all have died.
        if not is_fault or answers.failures[digest] > self._processes:
            answers.add(digest, outcome.result)

import pytest

from symcheck.cli import workers
from symcheck.cli.jobs import ClaimJob, ModuleJob
from symcheck.cli.runner import Runner
from symcheck.cli.serving import Outcome
from symcheck.core.verdict import internal_error


@pytest.fixture
def started(monkeypatch):
    """The jobs, in the order in which they reach a worker."""
    jobs = []

    def collect(pool):
        (attempt,) = pool._waiting.popleft()
        jobs.append(attempt.job)
        return [(attempt.job, Outcome(attempt.job.failed(internal_error("not run")), False))]

    monkeypatch.setattr(workers.Pool, "collect", collect)
    return jobs


@pytest.mark.parametrize(("processes", "order"), [(1, [0, 1, 2]), (2, [1, 2, 0])])
def test_several_processes_start_on_the_longest_modules(started, processes, order):
    jobs = [ModuleJob("a.py", 1), ModuleJob("b.py", 3), ModuleJob("c.py", 2)]
    results = Runner(processes, cached=False).results(jobs)
    assert [result.path for result in results] == ["a.py", "b.py", "c.py"]
    assert started == [jobs[index] for index in order]


def test_the_first_claim_is_answered_before_a_longer_one_starts(started):
    jobs = [ClaimJob("x = x", ()), ClaimJob("x + y = y + x", ())]
    next(Runner(2, cached=False).results(jobs))
    assert started == jobs[:1]

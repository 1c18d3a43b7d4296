import pytest

from symcheck.cli import workers
from symcheck.cli.jobs import ClaimJob, NoteJob
from symcheck.cli.runner import Runner
from symcheck.cli.serving import Outcome
from symcheck.core.verdict import internal_error
from symcheck.notes import NoteOptions


@pytest.fixture
def started(monkeypatch):
    """The positions of the jobs, in the order in which they reach the workers."""
    positions = []

    def run_jobs(jobs, processes, limits):
        for position, job in jobs.items():
            positions.append(position)
            yield position, Outcome(job.failed(internal_error("not run")), False)

    monkeypatch.setattr(workers, "run_jobs", run_jobs)
    return positions


@pytest.mark.parametrize(("processes", "order"), [(1, [0, 1, 2]), (2, [1, 2, 0])])
def test_several_processes_start_on_the_longest_notes(started, processes, order):
    texts = {"a.md": "x", "b.md": "xxx", "c.md": "xx"}
    jobs = [NoteJob(path, text, NoteOptions()) for path, text in texts.items()]
    results = Runner(processes, cached=False).results(jobs)
    assert [result.path for result in results] == list(texts)
    assert started == order


def test_the_first_claim_is_answered_before_a_longer_one_starts(started):
    jobs = [ClaimJob("x = x", ()), ClaimJob("x + y = y + x", ())]
    next(Runner(2, cached=False).results(jobs))
    assert started == [0]

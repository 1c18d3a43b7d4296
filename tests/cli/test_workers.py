import os
import signal
import time
from contextlib import closing
from dataclasses import dataclass, field

import psutil
import pytest

from symcheck.cli import workers
from symcheck.cli.jobs import Limits, failed_file
from symcheck.cli.workers import Pool
from symcheck.core.errors import OutOfBudget
from symcheck.core.results import FileResult, Prose
from symcheck.supervision import checkpoint


def fine():
    return "fine"


def spin():
    while True:
        pass


def sleep():
    time.sleep(600)


def grow():
    kept = b"x" * 300_000_000
    time.sleep(600)
    return kept


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def bug():
    return {}["key"]


def pid():
    return str(os.getpid())


def work_a_little():
    until = time.process_time() + 0.15
    while time.process_time() < until:
        pass
    return "fine"


@dataclass
class Steps:
    steps: tuple
    afterwards: object = fine
    runs_code: bool = False
    limits: Limits = field(default_factory=Limits)
    backend = "os"

    def run(self):
        said = []
        for step in self.steps:
            try:
                checkpoint()
                said.append(step())
            except OutOfBudget as error:
                said.append(str(error))
        self.afterwards()
        return FileResult("job", tuple(map(Prose, said)))

    def failed(self, verdict):
        return failed_file("job", verdict)


def outcomes(*jobs, processes=2, together=False, replays=10, **limits):
    ended = {}
    for job in jobs:
        job.limits = Limits(replays=replays, **limits)
    with closing(Pool(processes)) as pool:
        for batch in [jobs] if together else ([job] for job in jobs):
            pool.submit(batch)
        while len(ended) < len(jobs):
            ended.update((id(job), outcome) for job, outcome in pool.collect())
    return [ended[id(job)] for job in jobs]


def said(outcome):
    return [item.text for item in outcome.result.items]


@pytest.mark.parametrize(
    ("step", "limits", "reason"),
    [
        (spin, {"cpu_seconds": 0.1}, "time limit of 0.1 s"),
        (sleep, {"seconds": 1.5}, "after waiting 1.5 s"),
        (die, {}, "died (Killed"),
    ],
)
def test_a_killed_worker_costs_one_step(step, limits, reason):
    hurt, other = outcomes(Steps((fine, step, fine)), Steps((fine,)), **limits)
    before, lost, after = said(hurt)
    assert (before, after) == ("fine", "fine")
    assert reason in lost
    assert not hurt.complete
    assert other.complete


def test_memory_is_bounded():
    megabytes = psutil.Process().memory_info().rss // 10**6 + 100
    (outcome,) = outcomes(Steps((grow, fine)), megabytes=megabytes)
    assert f"memory limit of {megabytes} MB" in said(outcome)[0]
    assert said(outcome)[1] == "fine"


def test_the_time_limit_is_for_each_step():
    (outcome,) = outcomes(Steps((work_a_little,) * 4), cpu_seconds=0.3)
    assert said(outcome) == ["fine"] * 4


@pytest.mark.parametrize(
    "job",
    [Steps((), die), Steps((fine,), die)],
    ids=["no checkpoint", "outside every step"],
)
def test_a_job_that_cannot_be_saved_is_given_up(job):
    lost, other = outcomes(job, Steps((fine,)), processes=1)
    assert "died" in lost.result.troubles[0].message
    assert said(other) == ["fine"]


def test_after_too_many_lost_steps_the_rest_is_not_tried():
    (outcome,) = outcomes(Steps((fine, die, fine, die, spin)), replays=2)
    assert [text[:9] for text in said(outcome)] == ["fine", "the proce"] * 2 + ["not tried"]


def test_an_exception_is_reported_as_a_bug():
    (outcome,) = outcomes(Steps((bug,)))
    message = outcome.result.troubles[0].message
    assert "a bug in symcheck" in message
    assert "KeyError at test_workers.py:" in message
    assert not outcome.complete


@pytest.mark.parametrize(("runs_code", "processes_used"), [(False, 1), (True, 3)])
def test_a_process_is_reused_unless_it_ran_the_users_code(runs_code, processes_used):
    ended = outcomes(*(Steps((pid,), runs_code=runs_code) for _ in range(3)), processes=1)
    assert len({said(outcome)[0] for outcome in ended}) == processes_used


def test_closing_early_leaves_no_process():
    before = set(psutil.Process().children())
    with closing(Pool(2)) as pool:
        pool.submit([Steps((sleep,))])
        pool.submit([Steps((fine,))])
        while not pool.collect():
            pass
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize("fault", [die, spin])
def test_a_lost_job_costs_its_batch_nothing_else(fault):
    jobs = [Steps((step,)) for step in (fine, fault, fine)]
    before, lost, after = outcomes(*jobs, together=True, replays=0, cpu_seconds=0.1)
    assert said(before) == said(after) == ["fine"]
    assert [before.complete, lost.complete, after.complete] == [True, False, True]
    assert lost.result.troubles[0].is_internal_error == (fault is die)


def test_a_worker_that_has_grown_is_replaced(monkeypatch):
    monkeypatch.setattr(workers, "RETIRING_MEGABYTES", -1)
    one, two = outcomes(Steps((pid,)), Steps((pid,)), processes=1)
    assert said(one) != said(two)
    assert (one.complete, two.complete) == (True, True)

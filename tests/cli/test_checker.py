"""An edit costs only the questions that it changes, and nothing else changes a verdict."""

import json
import multiprocessing
import os
import signal

import pytest

from symcheck.cli import cache
from symcheck.cli.cache import Cache
from symcheck.cli.jobs import QuestionJob
from symcheck.cli.workers import Pool
from symcheck.notes.solve import solving


def note(sections=6):
    return "".join(
        f"# Part {k}\n\nExpanding,\n$$ (x + {k})^2 = x^2 + {2 * k}x + {k * k} $$\n\n"
        for k in range(2, 2 + sections)
    )


@pytest.fixture
def asked(monkeypatch):
    """The questions that were sent to workers."""
    questions, submit = [], Pool.submit

    def counting(pool, batch):
        questions.extend(job.question for job in batch if isinstance(job, QuestionJob))
        submit(pool, batch)

    monkeypatch.setattr(Pool, "submit", counting)
    return questions


@pytest.fixture
def check(symcheck):
    def check(*arguments):
        return json.loads(symcheck("check", *arguments, "--format", "json").stdout)["files"]

    return check


def verdicts(file):
    return [step["verdict"] for step in file["steps"]]


@pytest.mark.parametrize(
    ("old", "new", "cost"), [("+ 6x", "- 6x", 1), ("# Part 2\n", "# Part 2\n\nWe begin.\n", 0)]
)
def test_an_edit_costs_the_questions_that_it_changes(check, write, asked, old, new, cost):
    write("a.md", note())
    check("a.md")
    assert len(asked) == 6
    write("a.md", note().replace(old, new))
    edited = check("a.md")
    write("a.md", note())
    check("a.md")
    assert len(asked) == 6 + cost
    write("a.md", note().replace(old, new))
    assert edited == check("a.md", "--no-cache")


def test_the_number_of_workers_changes_nothing(check, write):
    write("a.md", note(9).replace("+ 6x", "- 6x"))
    write("b.md", note(2))
    write("c.md", "No formula.")
    serial = check(".", "--no-cache", "--jobs", "1")
    assert [len(file["steps"]) for file in serial] == [9, 2, 0]
    assert check(".", "--no-cache", "--jobs", "3") == serial
    assert check("a.md", "--no-cache") == [serial[0] | {"path": "a.md"}]


def test_a_question_that_kills_its_worker_costs_only_itself(check, write, asked, monkeypatch):
    def deadly(question, solve=solving.solve):
        if "6x" in question.text:
            os.kill(os.getpid(), signal.SIGKILL)
        return solve(question)

    write("a.md", note(4))
    with monkeypatch.context() as patched:
        patched.setattr(multiprocessing, "Process", multiprocessing.get_context("fork").Process)
        patched.setattr(solving, "solve", deadly)
        (file,) = check("a.md")
    assert verdicts(file) == ["proved", "unchecked", "proved", "proved"]
    assert file["steps"][1]["code"] == "internal-error"
    assert verdicts(*check("a.md")) == ["proved"] * 4
    assert len(asked) == 4 + 1


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"proved", b"tested")],
)
def test_damaged_answers_are_worked_out_again(check, write, damage):
    write("a.md", note(2))
    before = check("a.md")
    for entry in Cache().folder.iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert check("a.md") == before


def test_answers_do_not_outlive_the_code(check, write, asked, monkeypatch):
    write("a.md", note(2))
    check("a.md")
    monkeypatch.setattr(cache, "_code", lambda: "a later version")
    check("a.md")
    assert len(asked) == 4


@pytest.mark.parametrize(
    "formula", ["(1 + " * 19 + "x" + ")" * 19, " / ".join("x" * 900), "x" + "'" * 900]
)
def test_a_deep_formula_can_be_sent_to_a_worker(check, write, formula):
    write("a.md", f"Expanding, $$ {formula} = x + 1 - 1 $$\n\n{note(1)}")
    write("b.md", "")
    for file in (check("a.md", "--no-cache")[0], check(".", "--no-cache")[0]):
        assert verdicts(file)[-1] == "proved"

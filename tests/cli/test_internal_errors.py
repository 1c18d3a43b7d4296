"""A failure inside symcheck is shown and counted, and is never a quiet pass."""

import json
import multiprocessing

import pytest

from symcheck import numeric

SOUND, DOOMED = "(a + b)^2 = a^2 + 2ab + b^2", "(q + 1)^2 = q^2 + 2q + 1"


@pytest.fixture(autouse=True)
def evaluator_fails_on_q(monkeypatch):
    spot_check = numeric.spot_check

    def faulty(problem, *rest, **options):
        if "q" in str(problem.goal.parts):
            raise KeyError("q")
        return spot_check(problem, *rest, **options)

    monkeypatch.setattr(numeric, "spot_check", faulty)
    monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context("fork").Process)


def test_it_is_shown_and_counted_beside_what_was_checked(symcheck, write):
    write("a.md", f"Expanding, $${SOUND}$$\n\nExpanding, $${DOOMED}$$\n")
    done = symcheck("check", "a.md")
    assert "unchecked[internal-error]: a bug in symcheck" in done.stdout
    assert done.stdout.endswith("; 1 internal error in symcheck\n")
    assert done.exit_code == 0
    record = json.loads(symcheck("check", "a.md", "--format", "json").stdout)
    assert record["summary"]["internal_errors"] == 1
    assert record["files"][0]["steps"][1]["code"] == "internal-error"
    assert "(internal-error)" in symcheck("check", "a.md", "--format", "github").stdout


@pytest.mark.parametrize(
    "arguments", [("check", "a.md"), ("verify", DOOMED), ("verify", "--batch", "a.jsonl")]
)
def test_the_status_is_2_if_nothing_else_was_checked(symcheck, write, arguments):
    write("a.md", f"Expanding, $${DOOMED}$$\n")
    write("a.jsonl", json.dumps({"claim": DOOMED}))
    assert symcheck(*arguments).exit_code == 2


def test_a_batch_counts_them_on_standard_error(symcheck, write):
    write("a.jsonl", "\n".join(json.dumps({"claim": claim}) for claim in (SOUND, DOOMED)))
    done = symcheck("verify", "--batch", "a.jsonl")
    assert "1 internal error" in done.stderr
    assert done.exit_code == 1

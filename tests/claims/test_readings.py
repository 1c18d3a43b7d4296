"""Names with two usual readings, and standard notation that is read or refused."""

from pathlib import Path

import pytest

from symcheck.claims import verify_latex

LINES = Path(__file__).with_name("readings.txt").read_text().splitlines()
CASES = [line.split(" | ", 1) for line in LINES if not line.startswith("#")]
ALLOWED = {
    "holds": {"holds"},
    "error": {"error"},
    "unchecked": {"unchecked"},
    "no error": {"holds", "unchecked", "refused"},
    "no hold": {"error", "unchecked", "refused"},
}


def outcome(line):
    claim, *givens = line.split(" @ ")
    result = verify_latex(claim, givens)
    if result.troubles:
        return "refused"
    (step,) = result.steps
    assert not step.verdict.is_internal_error
    return "holds" if step.verdict.holds else "error" if step.verdict.is_error else "unchecked"


@pytest.mark.parametrize(("wanted", "line"), CASES)
def test_no_verdict_rests_on_a_guess(wanted, line):
    assert outcome(line) in ALLOWED[wanted]


def test_the_message_names_both_readings_and_the_givens_that_settle_it():
    (step,) = verify_latex("AB = BA").steps
    truths, givens = step.verdict.message.split(": ")
    assert truths == "true of numbers, false of matrices"
    numbers, matrices = givens.split("$")[1::2]
    assert outcome(f"AB = BA @ {numbers}") == "holds"
    assert outcome(f"AB = BA @ {matrices}") == "error"


def test_each_link_of_a_chain_has_its_own_rivals():
    first, second = verify_latex("(A+B)^2 = A^2 + AB + BA + B^2 = A^2 + 2AB + B^2").steps
    assert first.verdict.holds
    assert "false of matrices" in second.verdict.message

"""Short notes on probability: each holds as written, and a slip put into it is found."""

from pathlib import Path

import pytest

from symcheck.notes import NoteOptions, check_note

NOTES = Path(__file__).with_name("notes")
# Rows that rest on something that the note does not say.
UNSETTLED = {"forward.md": {7}}


def steps(text):
    return check_note("note.md", text, NoteOptions()).steps


def chain_rows(text):
    return {at for at, line in enumerate(text.splitlines(), 1) if line.startswith("&")}


@pytest.mark.parametrize("name", sorted(path.name for path in NOTES.iterdir()))
def test_a_right_note_holds(name):
    text = (NOTES / name).read_text("utf-8")
    found = steps(text)
    held = {step.span.line for step in found if step.verdict.holds}
    assert chain_rows(text) - UNSETTLED.get(name, set()) <= held
    assert not any(step.verdict.is_error for step in found)


@pytest.mark.parametrize(
    ("name", "right", "wrong", "line"),
    [
        ("coin.md", "n - k + b)", "n + k + b)", 11),
        ("squares.md", r"^2 + \text{const}", r"^3 + \text{const}", 10),
        ("noising.md", r"&= -\sum", r"&= \sum", 15),
        ("returns.md", r"] + \gamma \mathbb", r"] - \gamma \mathbb", 9),
        ("logistic.md", r"\exp\left(-", r"\exp\left(", 8),
    ],
)
def test_a_slip_is_found_and_mended(name, right, wrong, line):
    text = (NOTES / name).read_text("utf-8").replace(right, wrong, 1)
    (error,) = (step for step in steps(text) if step.verdict.is_error)
    assert error.span.line == line and error.verdict.mend is not None


def test_a_step_that_needs_independence_says_so():
    *_, last = steps(r"$$p(a, b, c) = p(a \mid b, c) p(b, c) = p(a \mid c) p(b, c)$$")
    assert not last.verdict.is_error and not last.verdict.holds
    assert "holds if $a$ is independent of $b$ given $c$" in last.verdict.message

"""What people type, and what only typesets, is read or refused: it never becomes a factor."""

from pathlib import Path

import pytest

from symcheck.claims import verify_latex

FILES = [Path(__file__).with_name(name) for name in ("typed.txt", "written.txt")]
LINES = [line for file in FILES for line in file.read_text("utf-8").splitlines()]


def outcome(claim, givens):
    verdicts = [step.verdict for step in verify_latex(claim, givens).steps]
    if any(verdict.is_error for verdict in verdicts):
        return "-"
    return "+" if verdicts and all(verdict.holds for verdict in verdicts) else "?"


@pytest.mark.parametrize("line", [line for line in LINES if line.startswith(("+", "-", "?"))])
def test_claim(line):
    claim, *givens = line[2:].split(" ;; ")
    assert outcome(claim, givens) == line[0]

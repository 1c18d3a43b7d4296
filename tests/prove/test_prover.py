"""The prover alone, without the evaluator that would catch its mistakes."""

from pathlib import Path

import pytest

from symcheck.claims import verification
from symcheck.core.errors import Unsupported
from symcheck.core.prepare import prepare
from symcheck.core.verdict import Kind, Verdict
from symcheck.prove import prove


def lines(name):
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


@pytest.fixture
def is_proved(monkeypatch):
    def by_the_prover(goal, facts):
        try:
            proof = prove(prepare(goal, facts))
        except Unsupported:
            proof = None
        return Verdict(Kind.PROVED if proof else Kind.UNCHECKED, "")

    monkeypatch.setattr(verification, "judge", by_the_prover)

    def ask(line):
        claim, *givens = line.split(" ;; ")
        (step,) = verification.verify(claim, givens).steps
        return step.verdict.holds

    return ask


@pytest.mark.parametrize("line", lines("true.txt"))
def test_true_claim_is_proved(is_proved, line):
    assert is_proved(line)


@pytest.mark.parametrize("line", lines("false.txt"))
def test_false_claim_is_not_proved(is_proved, line):
    assert not is_proved(line)

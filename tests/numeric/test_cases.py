"""Claims in LaTeX, put to the evaluator alone. Each line of FILES says what it must find."""

from pathlib import Path

import pytest

from symcheck.claims import verification
from symcheck.core.errors import Unsupported
from symcheck.core.prepare import prepare
from symcheck.core.verdict import Kind, Verdict
from symcheck.numeric import Agreement, Counterexample, spot_check

FILES = [Path(__file__).with_name(name) for name in ("cases.txt", "rare_failures.txt")]
LINES = [line for path in FILES for line in path.read_text(encoding="utf-8").splitlines()]


def outcome(problem):
    try:
        result = spot_check(problem, thorough=True)
    except Unsupported:
        return "unsure"
    if isinstance(result, Counterexample):
        return "fails"
    return "holds" if isinstance(result, Agreement) and not result.weakness else "unsure"


@pytest.mark.parametrize("line", [line for line in LINES if line and not line.startswith("#")])
def test_case(line, monkeypatch):
    expected, rest = line.split(maxsplit=1)
    claim, *givens = rest.split(" ;; ")
    problems = []

    def record(goal, facts):
        problems.append(prepare(goal, facts))
        return Verdict(Kind.UNCHECKED, "")

    monkeypatch.setattr(verification, "judge", record)
    verification.verify(claim, givens)
    assert outcome(problems[0]) == expected

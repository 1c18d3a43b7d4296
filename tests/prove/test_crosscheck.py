from collections import Counter

import pytest

from benchmarks.crosscheck import CONFLICT, outcomes
from symcheck.core.printing import describe


@pytest.mark.parametrize("first", [0, 1], ids=["normal form", "whole prover"])
def test_the_evaluator_refutes_nothing_that_is_proved(first):
    found = list(outcomes(range(first, 240, 2)))
    assert [describe(problem.goal) for outcome, _, problem in found if outcome == CONFLICT] == []
    assert Counter(outcome for outcome, _, _ in found)["proved and confirmed"] >= 15


@pytest.mark.parametrize(
    "seed", [52530, 67102, 83106, 86791], ids=["bound size", "put-in size", "odd root", "squares"]
)
def test_rare_kinds_of_claim(seed):
    ((outcome, _, _),) = outcomes(range(seed, seed + 1))
    assert outcome != CONFLICT

"""The evaluator has its own account of probability, and so finds a fault in the prover's."""

import pytest

from benchmarks.crosscheck import CONFLICT, probability_outcomes
from symcheck.claims import verify_latex
from symcheck.core.nodes import ONE
from symcheck.core.probability import terms
from symcheck.prove.probability import sum_rule, tables, translated

SEEDS = range(1, 480, 16)  # claims about densities


@pytest.fixture
def fault(monkeypatch):
    """The product rule, with the conditions forgotten."""

    def as_marginals(term):
        return terms.marginal(term.law, term.asked), ONE

    translated.cache_clear()
    for module in (sum_rule, tables):
        monkeypatch.setattr(module, "as_marginals", as_marginals)
    yield
    translated.cache_clear()


def test_the_engines_agree_on_claims_of_every_kind():
    found = [outcome for outcome, _, _ in probability_outcomes(range(8, 24))]
    assert {*found} - {"repeated"} == {"proved and confirmed", "not proved"}


def test_the_engines_agree_on_the_claims_that_show_the_fault():
    assert CONFLICT not in (outcome for outcome, _, _ in probability_outcomes(SEEDS))


def test_a_fault_in_the_translation_is_found(fault):
    assert CONFLICT in (outcome for outcome, _, _ in probability_outcomes(SEEDS))


def test_a_fault_in_the_translation_proves_nothing(fault):
    (step,) = verify_latex(r"p(x \mid y, z) = p(x \mid y)").steps
    assert step.verdict.is_internal_error


def test_a_fact_too_large_for_the_tables_is_set_aside_and_refutes_nothing():
    names = "a, b, c, u, v"
    given = rf"2 p(y \mid {names}) + p(y) \le 3 p({names})"
    (step,) = verify_latex(rf"p(y \mid {names}) = 2 p(y)", [given]).steps
    assert step.verdict.kind == "unchecked"
    assert step.verdict.message == "given 1 could not be used"

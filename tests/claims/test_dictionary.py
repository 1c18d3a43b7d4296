import pytest

from benchmarks.crosscheck import CONFLICT, result_outcomes
from symcheck.claims import verify_latex
from symcheck.claims.dictionary.entries import Result, standard_results
from symcheck.claims.dictionary.judging import conditions_of, meaning_of, tree_of, verdict_on
from symcheck.claims.dictionary.using import usable_in
from symcheck.core.prepare import prepare

VECTORS = r"u, v, w \in \mathbb{R}^n"


@pytest.mark.parametrize("result", standard_results(), ids=lambda result: result.name)
def test_an_entry_has_its_recorded_verdict(result):
    verdict = verdict_on(result)
    assert verdict.holds, verdict.message
    assert verdict.kind is result.verdict


def test_entries_have_names_of_their_own():
    assert len({result.name for result in standard_results()}) == len(standard_results()) >= 200


@pytest.mark.parametrize(
    ("claim", "givens", "name"),
    [
        (r"c + (u - w)^T v \le c + \|u - w\| \|v\|", [VECTORS], "Cauchy-Schwarz"),
        (r"\sum_{k=1}^m |a_k + b_k| \le \sum_{k=1}^m (|a_k| + |b_k|)", [], "triangle"),
        (r"E[\log(1 + X^2)] \le \log E[1 + X^2]", [], "Jensen"),
        (r"\exp(E[t X]) \le E[\exp(t X)]", ["X: random", "t > 0"], "Jensen"),
        (r"P((X - m)^2 \ge c^2) \le E[(X - m)^2] / c^2", ["X: random", "c > 0"], "Markov"),
        (r"2 (I + A C)^{-1} A = 2 A (I + C A)^{-1}", [r"A \in \mathbb{R}^{m \times n}"], "push"),
    ],
)
def test_a_proof_names_its_entry_and_is_as_strong(claim, givens, name):
    (step,) = verify_latex(claim, givens).steps
    labels = {fact.label for fact in step.verdict.facts}
    (used,) = (x for x in standard_results() if f"the {x.name}" in labels)
    assert name in used.name
    assert step.verdict.kind is used.verdict


def usable(claim, *givens):
    meaning = meaning_of(tree_of(claim), conditions_of(Result(claim, givens)))
    return {x.label for x in usable_in(prepare(meaning.link(0, 0), meaning.all_facts))}


@pytest.mark.parametrize(
    ("givens", "is_usable"),
    [
        (["X: random", r"X \ge 0", "c > 0"], True),
        (["X: random", "c > 0"], False),
        (["X: random", r"X \ge 0"], False),
        (["X, c: random", r"X \ge 0", "c > 0"], False),
        (["X, Y: random", r"X \ge 0", "c = 1 + Y^2"], False),
    ],
    ids=["all shown", "may be negative", "any level", "random level", "defined as random"],
)
def test_conditions_are_shown_and_never_assumed(givens, is_usable):
    assert ("the Markov inequality" in usable(r"P(X \ge c) \le E[X]", *givens)) == is_usable


@pytest.mark.parametrize(("positive", "is_usable"), [("x_i > 0", True), ("x_1 > 0", False)])
def test_a_condition_on_a_sequence_is_shown_of_every_member(positive, is_usable):
    claim = r"\sum_{i=1}^n w_i \log x_i \le 1 + \log(\sum_{i=1}^n w_i x_i)"
    found = usable(claim, "w_i > 0", r"\sum_{i=1}^n w_i = 1", positive)
    assert ("the Jensen inequality for weighted sums" in found) == is_usable


def test_the_evaluator_refutes_no_instance_and_no_step_that_one_proves():
    found = [outcome for outcome, _, _ in result_outcomes(range(28))]
    assert CONFLICT not in found
    assert found.count("proved and confirmed") >= 5

"""Right and wrong claims about probability, from their LaTeX to their verdicts."""

from pathlib import Path

import pytest

from symcheck.claims import verify_latex
from symcheck.claims.independence import rescues
from symcheck.judge import judge
from symcheck.latex.meaning import interpret
from symcheck.latex.parser import parse
from symcheck.latex.tidy import tokenize

KINDS = {"+": {"proved"}, "~": {"proved", "tested"}, "-": {"refuted"}, "?": {"unchecked"}}
KINDS |= {"T": {"proved", "tested", "unchecked"}, "F": {"refuted", "unchecked"}}
LINES = Path(__file__).with_name("claims.txt").read_text("utf-8").splitlines()


def read(claim):
    return interpret([parse(tokenize(claim))]).link(0, 0)


def verdict(claim, *givens):
    (step,) = verify_latex(claim, givens).steps
    return step.verdict


@pytest.mark.parametrize("line", [line for line in LINES if line[:1] in KINDS])
def test_claim(line, monkeypatch):
    monkeypatch.setattr("symcheck.claims.verification.mend_claim", lambda *arguments: None)  # slow
    claim, *givens = line[2:].split(" ;; ")
    result = verify_latex(claim, givens)
    assert (result.steps and not result.troubles) or line[0] in "TF"
    assert {step.verdict.kind for step in result.steps} <= KINDS[line[0]]


def test_a_distribution_that_was_used_is_cited():
    found = verdict(r"E[X^2] = \lambda + \lambda^2", r"X \sim \mathrm{Poiss}(\lambda)")
    assert (r"$X \sim \mathrm{Poiss}(\lambda)$", "given 1") in [
        (x.text, x.label) for x in found.facts
    ]


def test_integrals_that_became_sums_are_owned_up_to():
    found = verdict(r"\int p(x) (f(x) + 1) dx = 1 + \int f(x) p(x) dx")
    assert found.holds and any("assuming that they converge" in note for note in found.notes)


def test_the_convention_for_a_parameter_is_named():
    found = verdict("E[X] = a / b", r"X \sim \mathrm{Gam}(a, b)")
    assert "$b$ was read as the rate of the gamma distribution" in found.notes


def test_the_other_parameterisation_is_neither_accepted_nor_called_wrong():
    found = verdict("E[X] = a b", r"X \sim \mathrm{Gam}(a, b)")
    assert found.kind == "unchecked" and "scale" in found.message


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        (r"p(x, y) = p(x) p(y)", "$x$ is independent of $y$"),
        (r"p(x | y, z) p(y) = p(y) p(x | z)", "$x$ is independent of $y$ given $z$"),
        (
            r"\sum_z p(x, y | z) p(z) = \sum_z p(x | z) p(y | z) p(z)",
            "$x$ is independent of $y$ given $z$",
        ),
        (r"P(y = 1 | x) = 1 - P(y = 0 | x)", "$y$ takes only the values 0 and 1"),
    ],
)
def test_a_missing_assumption_is_named(claim, words):
    goal = read(claim)
    assert not judge(goal).holds
    assert next(fact.label for fact in rescues(goal) if judge(goal, [fact]).holds) == words


def test_no_independence_rescues_a_swapped_condition():
    goal = read(r"p(x, y) = p(x | y) p(x)")
    assert not any(judge(goal, [fact]).holds for fact in rescues(goal))


def test_a_value_outside_the_support_is_ruled_out_in_the_conditions():
    found = verdict("f_X(x + 5) = 1", r"X \sim U(0, 1)")
    assert {"$x + 5 > 0$", "$x + 5 < 1$"} <= {*found.conditions}

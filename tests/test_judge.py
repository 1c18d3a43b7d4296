"""What it takes to be called proved."""

import re
from pathlib import Path

import pytest
import sympy

import symcheck
from symcheck import judge as judging
from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Relation, Role, Variable
from symcheck.core.statements import Claim, Fact, Has, Property
from symcheck.core.verdict import Kind
from symcheck.judge import judge
from symcheck.prove import Proof

w, x = Variable("w"), Variable("x")
m, p, K, i = (Variable(name, domain=Domain.NATURAL) for name in ("m", "p", "K", "i"))
B, X, S = Variable("B", p, K), Variable("X", m, p), Variable("S", p, p)


def equal(left, right):
    return Claim(n.expression(left), Relation.EQ, n.expression(right))


@pytest.mark.parametrize(
    ("side", "conditions"),
    [
        (1 / x**2 + 1 / x, [r"$x \ne 0$"]),
        (1 / (3 * (x - w)), [r"$x \ne w$"]),
        (n.Apply("log", x) / x, ["$x > 0$"]),
        (n.Apply("log", x) / w, [r"$w \ne 0$", "$x > 0$"]),
    ],
)
def test_side_conditions_are_said_plainly_and_once(side, conditions):
    assert sorted(judge(equal(side + side, 2 * side)).conditions) == conditions


def test_a_proof_carries_its_evidence():
    verdict = judge(equal(w, 1 / x), [Fact(equal(w * x, 1), "one"), Fact(equal(p, 2), "two")])
    assert verdict.kind is Kind.PROVED
    assert [citation.label for citation in verdict.facts] == ["one"]
    assert verdict.conditions == (r"$x \ne 0$",)
    assert verdict.certificate
    assert verdict.point.left == verdict.point.right


def test_a_condition_that_follows_from_the_facts_is_not_listed():
    goal = equal((X.T * X).inv() * X.T * X, n.Identity(p))
    assert judge(goal).conditions == ("$X^T X$ is invertible",)
    verdict = judge(goal, [Fact(Has(Property.FULL_COLUMN_RANK, (X,)), "rank")])
    assert (verdict.conditions, [citation.label for citation in verdict.facts]) == ((), ["rank"])


def test_contradictory_facts_prove_nothing():
    assert judge(equal(w, 3), [Fact(equal(w, 1)), Fact(equal(w, 2))]).kind is Kind.UNCHECKED


def test_an_inverse_that_never_exists_proves_nothing():
    gram = B.T * S * B
    singular = Fact(equal(B * n.Ones(K, 1), 0))
    assert judge(equal(gram * gram.inv(), n.Identity(K)), [singular]).kind is Kind.UNCHECKED


@pytest.mark.parametrize(
    ("left", "right", "code"),
    [
        (B * B.inv(), n.Identity(p), "non-square-inverse"),
        (X * X, X * X, "shape-mismatch"),
        (X + X.T, X + X.T, "shape-mismatch"),
        (X.trace(), X.trace(), "shape-mismatch"),
        (X, X.T, "shape-mismatch"),
    ],
)
def test_shapes_are_checked_before_anything_cancels(left, right, code):
    verdict = judge(equal(left, right))
    assert (verdict.kind, verdict.code) == (Kind.ILL_FORMED, code)


def test_a_count_cannot_be_differentiated_by():
    a = Variable("a", role=Role.SEQUENCE)
    assert judge(equal(n.Sum(a[i], i, 1, m).diff(m), 0)).kind is Kind.UNCHECKED


def test_a_structured_matrix_cannot_be_differentiated_by():
    facts = [Fact(Has(Property.SYMMETRIC, (S,)))]
    assert judge(equal((S * S).trace().diff(S), 2 * S), facts).kind is not Kind.PROVED


def test_namesakes_are_not_merged():
    verdict = judge(equal(sympy.Symbol("t", positive=True), sympy.Symbol("t")))
    assert verdict.kind is Kind.UNCHECKED
    assert "two different symbols" in verdict.message


def test_an_index_does_not_wrap_around():
    v = Variable("v", m)
    assert not judge(equal(n.Sum(v[i - 1], i, 1, m), n.Sum(v[i], i, 1, m))).holds


def test_a_value_is_not_captured_by_a_sum():
    goal = equal(n.Where(n.Sum(x, i, 1, m), x, i), m * i)
    assert judge(goal).kind is Kind.PROVED


def test_a_false_proof_is_caught_by_the_evaluator(monkeypatch):
    monkeypatch.setattr(judging.Prover, "prove", lambda prover, effort: Proof((), (), ()))
    verdict = judge(equal(x, w))
    assert verdict.kind is Kind.UNCHECKED
    assert "bug in symcheck" in verdict.message


def makers(call):
    root = Path(symcheck.__file__).parent
    texts = {path: path.read_text(encoding="utf-8") for path in root.rglob("*.py")}
    return {path.relative_to(root).as_posix() for path in texts if re.search(call, texts[path])}


def test_one_module_makes_each_kind_of_proof():
    assert makers(r"\bAccepted\(") == {"prove/checker.py"}
    assert makers(r"\bProof\(") == {"prove/proof.py"}
    assert makers(r"(Verdict\(\s*|kind=)Kind\.PROVED") == {"judge.py"}

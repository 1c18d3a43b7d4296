import pytest
import sympy

from symcheck import Derivation, Sum, Verdict, verify
from symcheck.core.errors import Unsupported


@pytest.fixture
def d():
    return Derivation()


def test_latex_speaks_of_the_declared_names(d):
    m, n = d.size("m"), d.size("n")
    X = d.matrix("X", m, n)
    H = d.define("H", "X (X^T X)^{-1} X^T")
    assert d.equal("H H", H).verdict.kind == "proved"
    assert d.equal("H X = X (X^T X)^{-1} X^T X = X").verdict.kind == "proved"
    assert d.hence("H: symmetric").verdict.kind == "proved"
    assert d.equal(X * X.T, "X^T X").verdict.kind == "ill-formed"


def test_an_identity_takes_the_size_of_the_other_side(d):
    n = d.size("n")
    Q = d.matrix("Q", n, n, "orthogonal")
    assert d.equal(Q.T * Q, "I").verdict.kind == "proved"
    assert d.equal("I", Q * Q).verdict.kind == "refuted"


@pytest.mark.parametrize(
    ("name", "typed"),
    [("x_{c}", "x_c"), (r"\hat\beta", r"\hat{\beta}"), ("s_{xy}", "s_{xy}"), ("xbar", r"\bar x")],
)
def test_a_name_is_the_same_however_it_is_spelt(d, name, typed):
    assert d.equal(2 * d.scalar(name), f"2 {typed}").verdict.kind == "proved"


def test_a_given_declares_and_defines(d):
    d.assume(r"x \in \mathbb{R}^n")
    d.assume("L = x^T x")
    assert d.equal(r"\nabla_x L = 2 x").verdict.kind == "proved"
    assert d.equal(r"\nabla_x L = x").verdict.kind == "refuted"


def test_an_equation_for_a_declared_name_is_an_assumption(d):
    n = d.size("n")
    i, x, a = d.index("i", n), d.sequence("x"), d.scalar("a")
    with d.case():
        d.assume("a = 2")
        d.assume("x_i = a")
        assert d.equal(Sum(x[i], (i, 1, n)), 2 * n).verdict.kind == "proved"
        assert d.equal(x[n + 1], 2).verdict.kind == "refuted"
    assert d.equal(a, 2).verdict.kind == "refuted"


def test_a_chain_of_inequalities_is_not_cited_as_an_equation(d):
    a = d.scalar("a")
    assert d.equal(r"0 = a - a \le a^2").verdict.kind == "proved"
    assert d.hence(0, a**2).verdict.kind == "refuted"


def test_unreadable_latex(d):
    assert d.equal(r"\frac{a}", "a").verdict.kind == "unchecked"
    assert verify(r"\frac{a} = a").kind == "unchecked"
    with pytest.raises(Unsupported, match="cannot read"):
        d.assume("a > (")


def test_verify_takes_latex_and_sympy_together():
    x = sympy.Symbol("x_1")
    assert verify(r"(A B)^T = B A", given=["A, B: symmetric"]).kind == "proved"
    assert verify(sympy.Abs(x), x, given=["x_1 > 0"]).kind == "proved"
    assert verify("|x_1| = x_1", given=[x > 0]).kind == "proved"
    assert verify("|x_1| = x_1", given="x_1 < 0").kind == "refuted"


def test_a_verdict_is_true_only_if_it_holds():
    wrong = verify("(a + b)^2 = a^2 + b^2")
    assert isinstance(wrong, Verdict)
    assert verify("a + a = 2 a")
    assert not wrong
    assert repr(wrong).startswith("refuted: the two sides differ\n  at a = ")
    assert "refuted" in wrong._repr_html_()

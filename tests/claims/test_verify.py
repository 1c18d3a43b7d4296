import json
from pathlib import Path

import pytest

from symcheck.claims import verify_latex
from symcheck.claims.givens import read_given
from symcheck.core.errors import IllFormed
from symcheck.core.prepare import prepare
from symcheck.core.verdict import Kind
from symcheck.latex.meaning import interpret
from symcheck.latex.parser import parse
from symcheck.latex.tidy import tokenize
from symcheck.latex.tokens import ReadError

# Model-labelled claims: true, false or ill-formed.
CASES = [*map(json.loads, Path(__file__).with_name("claims.jsonl").read_text().splitlines())]


def verdicts(line):
    claim, *givens = line.split(" @ ")
    result = verify_latex(claim, givens)
    assert not result.troubles
    return [step.verdict for step in result.steps]


def test_every_case_is_read_and_only_the_ill_formed_ones_clash():
    for case in CASES:
        givens = [given for text in case["given"] for given in read_given(text)]
        meaning = interpret([parse(tokenize(case["claim"]))], givens=givens)
        assert not any(isinstance(facts, ReadError) for facts in meaning.facts), case["id"]
        try:
            prepare(meaning.link(0, 0), meaning.all_facts)
        except IllFormed:
            assert case["truth"] == "ill-formed", case["id"]
        else:
            assert case["truth"] != "ill-formed" or r"\sum" in case["claim"], case["id"]


@pytest.mark.parametrize(
    "line",
    [
        r"\nabla_w \|Xw - y\|^2 = 2X^T(Xw - y)",
        "$(α + β)² = α² + 2αβ + β²$",
        "sqrt(x**2) == abs(x)",
        r"1 + 3 + \cdots + (2n-1) = n^2",
        r"\frac{d}{dx}(uv) = u \frac{dv}{dx} + v \frac{du}{dx}",
        r"\frac{d}{dx} f(g(x)) = f'(g(x)) g'(x)",
        r"y'' + y = 0 @ y = \sin x",
        r"\frac{\partial}{\partial \sigma^2} \log \sigma^2 = \frac{1}{\sigma^2}",
        r"\int x e^x dx = x e^x - \int e^x dx",
        r"S_{n+1} = S_n + x_{n+1} @ S_n = \sum_{i=1}^n x_i",
        r"Var(\sum_{i=1}^n X_i) = \sum_{i=1}^n Var(X_i) @ X_1, \dots, X_n: independent",
        r"H 1 = 0 @ H = I_n - \frac1n \mathbf{11}^T",
        r"(x_1, \dots, x_n)^T = x @ x \in \mathbb{R}^n",
        r"(a \pm b)^2 = a^2 \pm 2ab + b^2",
        r"x = \pm 2 @ x^2 = 4",
        r"x^2 = 4 \Rightarrow |x| = 2",
        r"\sqrt{x^2} = x \text{ for } x > 0",
        r"ab < 1 @ 0 < a, b < 1",
        r"x^2 = x @ x \in \{0, 1\}",
        r"f(1) + f(-1) = 0 @ \forall z: f(-z) = -f(z)",
        r"x^T A y = y^T A x @ A is symmetric and invertible",
        r"\half x + \half x = x @ \newcommand{\half}{\frac12}",
        r"\sum_{i,j=1}^n a_{ij} = \sum_{i=1}^n a_{ii} @ a_{ij} = 0, i \ne j",
        r"\sum_{i,j=1}^n a_{ij} = \sum_{i=1}^n a_{ii} @ a_{ij} = 0 @ i \ne j",
        r"\sum_{j=1}^{n_i} c = n_i c",
        r"e^{\mathrm{i} \pi} = -1",
        r"\frac{dy}{dx} = 2x @ x^2 = y",
        r"\nabla_x (b^T x) = b @ Ax = b",
        "x = 1 @ f'(x) = 0 @ f(x) = x^2 - 2x",
        r"\frac{d}{dt} s^T s = 2 t z^T z @ s, z \in \mathbb{R}^n @ s_i = t z_i",
        r"F_{n+2} = 2F_n + F_{n-1} @ F_{n+1} = F_n + F_{n-1} @ n \ge 2",
        r"u \times v = -v \times u @ u, v \in \mathbb{R}^3",
        r"e_i^T A e_j = A_{ij} @ A \in \mathbb{R}^{m \times n}",
        r"\|x\|_A^2 = x^T A x @ A: positive definite",
        r"\sin 30^\circ = 1/2",
        r"n \ge 1 @ x \in \mathbb{R}^n",
        r"x^2 \in [0, \infty)",
        "x_1 = x_0 + 1 @ x_{t+1} = x_t + 1",
        r"\sum_{i=0}^n x_i > 0 @ x_i > 0",
        r"(X^T X)_{ij} = \sum_k x_{ki} x_{kj} @ X \in \mathbb{R}^{m \times n} @ x_{ij} = X_{ij}",
        r"\mathbf{1}^T (X + \mathbf{1} a^T) = \mathbf{1}^T X + (\mathbf{1}^T \mathbf{1}) a^T",
        "tr(I + A) = tr(I) + tr(A)",
        r"\frac{dy}{dx} = \frac{dy}{du} \frac{du}{dx}",
        r"\frac{\partial}{\partial f(x)} (y - f(x))^2 = 2 (f(x) - y)",
        r"(1, \dots, 1) x = \sum_{i=1}^n x_i @ x \in \mathbb{R}^n",
        r"\sum_i (x_i - \bar{x}) = 0 @ \bar{x} = \frac{1}{n} \sum_i x_i",
        r"\det(cA) = c^n \det(A)",
        r"\frac{\partial L}{\partial w} = \frac{\partial L}{\partial z} x @ z = wx + b",
        r"Q_{n+2} = Q_{n+1} + r_{n+1} @ Q_{n+1} = \sum_{i=1}^n r_i",
        r"x^T A x = \sum_{i,j} a_{ij} x_i x_j",
        r"\text{logit}(\text{sigmoid}(x)) = x",
        "0{,}25 = 1/4",
        r"\nabla_z \mathbf{1}^T \exp(z) = e^z @ z \in \mathbb{R}^n",
        r"g(-z) = 1 - g(z) @ z \in \mathbb{R}^n @ g(t) = 1 / (1 + e^{-t})",
        "A^T A: symmetric",
        "2e - 1 + 2e-3 = e + e - 0.998",
        r"\frac{\partial}{\partial z_j} z_i \sum_{k=1}^n z_k = z_i @ i \ne j",
        r"E[X\beta + \epsilon] = X\beta @ \epsilon \sim N(0, 1)",
        r"Var(Y) = \alpha^2 Var(X) @ Y = \alpha X + \beta",
    ],
)
def test_true_claims_hold(line):
    assert [verdict.holds for verdict in verdicts(line)] == [True]


@pytest.mark.parametrize(
    "line",
    [
        # Each of these is true of constants or of scalars, which is not what it says.
        "x^T A y = y^T A x",
        "x^T A x = A x^T x",
        "tr(AB) = tr(A) tr(B)",
        "E[XY] = E[X] E[Y]",
        "E[XY] = X E[Y]",
        "x[2n] = 2 x[n]",
        r"\frac{d}{dx}(fg) = 0",
        r"\int_0^1 f g \, dx = f \int_0^1 g \, dx",
        r"x \ge 1 @ x \in \mathbb{Z}_+",
        "E[e^2] = E[e]^2",
        r"\exp(x + y) = \exp(x) + \exp(y) @ x, y \in \mathbb{R}^n",
        "(AB)^{-1} = A^{-1} B^{-1}",
        "AB = BA @ A, B are matrices",
        r"\frac{dy}{dx} = \frac{dy}{du} + \frac{du}{dx}",
        "E[W^2] = W^2",
        "f'(x) = 0 @ f(x) = 0 @ x = 2",
        "Var(x + y) = Var(x)",
        "Var(X_1 + X_2) = Var(X_1) @ X_1: random",
        r"Var(\bar{X}) = 0 @ \bar{X} = \frac1n \sum_{i=1}^n X_i",
        r"Var(X + Y) = Var(X) @ X \sim N(0, 1)",
        r"E[(\hat\mu - \mu)^2] = (E[\hat\mu] - \mu)^2",
        r"Var(Y) = Var(X) @ Y = X + \epsilon @ X: random",
        r"\frac{\Delta y}{\Delta x} = \frac{y}{x}",
        r"\frac{d}{dx}(uv) = \frac{du}{dx} \frac{dv}{dx}",
        "(fg)' = f' g'",
        r"\int x \, dx = x^2 + C",
        r"(a \pm b)^2 = a^2 \mp 2ab + b^2",
        r"x_1 > 0 @ x_i > 0, i = 2, \dots, n",
        "AB: symmetric @ A, B: symmetric",
    ],
)
def test_false_claims_are_refuted(line):
    assert [verdict.kind for verdict in verdicts(line)] == [Kind.REFUTED]


@pytest.mark.parametrize(
    ("claim", "given", "holds"),
    [
        ("a_n = 0", r"a_i = 0 \text{ for } i = 1, \dots, n", True),
        ("a_{n+1} = 0", r"a_i = 0 \text{ for } i = 1, \dots, n", False),
        ("a_n > 0", r"a_1, \dots, a_n > 0", True),
        ("a_{n+1} > 0", r"a_1, \dots, a_n > 0", False),
        ("a_1 = 0", r"a_i = 0, 2 \le i \le n", False),
        ("a_2 = 0", r"a_i = 0 \text{ for } i > k", False),
        ("a_{k+1} = 0", r"a_i = 0 \text{ for } i > k", True),
        (r"\frac{d}{dx}(xy) = y", "x + y = 1", False),
        (r"\frac{d}{dx} u^2 = 0", "x^2 + 1 = u", False),
        (r"\frac{d}{dx}(xu) = u", "u = u(x)", False),
        ("a_{11} = 0", r"a_{ij} = 0, i \ne j", False),
        ("f(2) = 2", r"f(x) = x \text{ for } x > 0", True),
        ("f(-2) = -2", r"f(x) = x \text{ for } x > 0", False),
        ("f(2) = 2", r"f(x) = x \text{ for } x \in [0, 1]", False),
        ("f(2) = 2", r"f(x) = x \text{ for } 0 \le x \le 1", False),
        (r"x_k \ge x_1", r"x_k \ge x_i \text{ for all } i", True),
        ("x_k = x_1", r"x_k \ge x_i \text{ for all } i", False),
        ("f(1.5) = 1.5", r"f(n) = n \text{ for } n \in \mathbb{N}", False),
        ("f(1) = 1", r"f(x) = x, 0 \le x \le 1", True),
        ("f(2) = 2", r"f(x) = x, 0 \le x \le 1", False),
        ("f(2) = 2", r"f(x) = x, x \in [0, 1]", False),
        ("y = 1", r"y = 1 \text{ for } x > 0", False),
        ("y = 1", r"y = 1 \text{ for } x \in [0, 1]", False),
    ],
)
def test_a_given_says_nothing_outside_what_it_is_for(claim, given, holds):
    assert verdicts(f"{claim} @ {given}")[0].holds is holds


def test_a_false_claim_about_probabilities_says_what_it_needs():
    (verdict,) = verdicts("p(x, y) = p(x) p(y)")
    assert verdict.kind is Kind.REFUTED and "independent" in verdict.notes[0]


@pytest.mark.parametrize("claim", ["x^T y = y x^T", "x^T x = x x^T", r"\nabla_x (a^T x) = a^T"])
def test_shapes_are_not_bent_to_fit(claim):
    assert [verdict.kind for verdict in verdicts(claim)] == [Kind.ILL_FORMED]


def test_a_refutation_names_what_was_left_undefined():
    (verdict,) = verdicts(r"\sum_{i=1}^n (x_i - \bar{x}) = 1")
    assert verdict.kind is Kind.REFUTED and "if it is the mean" in verdict.notes[0]
    (verdict,) = verdicts(r"\sigma(-x) = 1 + \sigma(x)")
    assert verdict.kind is Kind.REFUTED and "any function" in verdict.notes[0]


@pytest.mark.parametrize(
    "claim", [r"\sum_{i=1}^m (x_i - \bar{x}) = 0", r"\sigma(-x) = 1 - \sigma(x)"]
)
def test_a_claim_that_needs_a_usual_definition_is_neither_proved_nor_refuted(claim):
    (verdict,) = verdicts(claim)
    assert verdict.kind is Kind.UNCHECKED and "add that to the givens" in verdict.message


def test_a_chain_is_judged_link_by_link_and_the_bad_link_is_mended():
    claim = "(a-b)^2 = (a-b)(a-b) = a^2 + 2ab + b^2"
    first, second = verify_latex(claim, []).steps
    assert first.verdict.holds and not first.continues
    assert second.verdict.kind is Kind.REFUTED and second.continues
    assert claim[second.span.column - 1 : second.span.end_column - 1] == "= a^2 + 2ab + b^2"
    (edit,) = second.verdict.mend.edits
    mended = claim[: edit.start] + edit.replacement + claim[edit.end :]
    assert mended == "(a-b)^2 = (a-b)(a-b) = a^2 - 2ab + b^2"


def test_the_answer_says_what_was_inferred():
    (verdict,) = verdicts(r"(Xw)^T = w^T X^T @ X \in \mathbb{R}^{m \times n}")
    assert verdict.notes == (r"$w$ was taken to be $n \times 1$",)
    (verdict,) = verdicts("A c = c A")
    assert verdict.notes == ("$A$ was taken to be a scalar",)


@pytest.mark.parametrize(
    ("claim", "givens", "line", "column", "reason"),
    [
        ("X = Y", [r"X \overset{d}{=} Y"], 2, 3, "in distribution"),
        ("g = 0", ["w := w - g"], 2, 3, "update"),
        (r"dz = x \, dy", [], 1, 1, "differential"),
        (r"2\frac{1}{2} = 1", [], 1, 1, "mixed number"),
        (r"\frac{d}{d(x + 1)} ((x + 1) + x) = 1", [], 1, 12, "give it a name"),
        (r"\frac{dy}{dx} = 0", ["x = t^3", "y = t^2"], 1, 1, "third name"),
        (r"m = \int x f(x) dx", [], 1, 1, "limits"),
        ("softmax(z + c) = softmax(z)", [], 1, 1, "define"),
        ("np.dot(a, b) = 1", [], 1, 3, "not read"),
        (r"\langle x, y \rangle_A = 1", [], 1, 1, "is a scalar"),
        ("a + b", [], 1, 1, "two sides"),
        ("x^{2 = x", [], 1, 3, "never closed"),
        ("A = A", ["x > 0", "A: symetric"], 3, 4, "write symmetric"),
        ("x = x", ["x + 1"], 2, 1, "states nothing"),
        ("x = x", [r"x \in \mathbb{H}"], 2, 7, "set is not known"),
        ("x = x", [r"x \in \mathbb{R}^n", r"x \in \mathbb{R}^m"], 3, 1, "another shape"),
        ("", [], 1, 1, "no formula"),
    ],
)
def test_a_refusal_points_into_the_claim_or_a_given(claim, givens, line, column, reason):
    (trouble,) = verify_latex(claim, givens).troubles
    assert (trouble.span.line, trouble.span.column) == (line, column)
    assert trouble.fatal and reason in trouble.message


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("{" * 10_000 + "x" + "}" * 10_000 + " = x", "nested more than 40"),
        (r"\def\a{\a\a} \a = 1", "call itself"),
        ("x" * 60_000, "longer than"),
        ("x+" * 3000 + "x = 1", "5,000 symbols"),
        ("x/" * 100 + "x = 1", "slashes"),
        ("f" + "'" * 100 + "(x) = 1", "order from 1 to 9"),
        ("x=" * 300 + "x", "200 links"),
    ],
    ids=lambda value: value[:12],
)
def test_input_past_a_limit_is_refused(claim, reason):
    (trouble,) = verify_latex(claim, []).troubles
    assert reason in trouble.message


def test_huge_values_get_an_answer():
    assert verdicts("9^{9^{9^9}} = 1")[0].kind in (Kind.UNCHECKED, Kind.REFUTED)
    assert verdicts("(a+b+c+d)^{500} = 1")[0].kind is Kind.REFUTED

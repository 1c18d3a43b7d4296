import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symcheck.core import nodes as n
from symcheck.core.errors import IllFormed
from symcheck.core.nodes import Role, Variable
from symcheck.core.prepare import prepare
from symcheck.core.printing import describe, latex
from symcheck.core.shapes import shape
from symcheck.core.statements import Claim, Definition
from symcheck.latex.meaning import interpret
from symcheck.latex.naming import key_of
from symcheck.latex.parser import parse
from symcheck.latex.reading import WIDE, Doubt, Given, Reading, Standing
from symcheck.latex.tidy import tokenize
from symcheck.latex.tokens import ReadError

MATRIX = r"X \in \mathbb{R}^{m \times n}"


def tree(text):
    return parse(tokenize(text))


def meaning(text, *givens, **reading):
    return interpret([tree(text)], Reading(**reading), [Given(tree(x)) for x in givens])


def value(text, *givens, **reading):
    side = meaning(text, *givens, **reading).sides[0][0]
    if isinstance(side, ReadError):
        raise side
    return side


def shapes(text, *givens, **reading):
    found = meaning(text, *givens, **reading).variables
    matrices = [x for x in found if not x.rows == x.cols == 1]
    return " ".join(f"{x.name}:{latex(x.rows)}x{latex(x.cols)}" for x in matrices)


@pytest.mark.parametrize(
    ("text", "givens", "expected"),
    [
        (r"\nabla_w \|Xw - y\|^2 = 2X^T(Xw - y)", [MATRIX], "X:mxn w:nx1 y:mx1"),
        ("(AB)^T = B^T A^T", [], "A:nxm B:mxp"),
        ("(AB)^T = A^T B^T", [], "A:nxn B:nxn"),
        ("tr(AB) = tr(BA)", [], "A:nxm B:mxn"),
        ("(cA)^T = c A^T", [], "A:nxm"),
        ("x^T A y", [], "x:nx1 A:nxm y:mx1"),
        ("AB = BA", [], ""),
        (r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}", [], r"\mathbf{A}:nxn \mathbf{B}:nxn"),
        (r"x^T x = \sum_{i=1}^k x_i^2", [], "x:kx1"),
        (r"\sum_{i=1}^n (x_i - x)^2", [], ""),
        (r"\lambda I + A", [], "A:nxn"),
        (r"\pi X = \pi Y", [MATRIX, r"\pi \in \mathbb{R}^{1 \times m}"], r"X:mxn \pi:1xm Y:mxn"),
        (r"\sum_{t=1}^T \gamma^t = \gamma^T", [], ""),
    ],
)
def test_the_most_general_shape_that_fits(text, givens, expected):
    assert sorted(shapes(text, *givens).split()) == sorted(expected.split())


def test_constants_take_the_size_that_fits():
    rows, cols = shape(value(r"\mathbf{1} \mathbf{1}^T + X^T X + I + \mathbf{0}", MATRIX))
    assert rows.name == cols.name == "n"


@pytest.mark.parametrize(
    ("text", "givens", "expected"),
    [
        ("a(b+c)", [], n.Times),
        ("n(n+1)", [], n.Times),
        ("f(b+c)", [], n.Call),
        ("u(x)", [], n.Call),
        (r"\sigma(w + 1)", [r"\sigma(z) = e^z"], n.Call),
        ("|x|", [], n.Apply),
        ("|X^T X|", [MATRIX], n.Determinant),
        ("|x|", [r"x \in \mathbb{R}^n"], n.Norm),
        ("x_i", [], n.Member),
        ("x_i", [r"x \in \mathbb{R}^n"], n.Entry),
        ("X_{12}", [MATRIX], n.Entry),
        ("X_{i,:}", [MATRIX], n.Row),
        (r"\sigma_X", [], Variable),
        (r"\theta^*", [], Variable),
        ("x^{(i)}", [], n.Member),
        ("x^{(1-y)}", [], n.Power),
        (r"\delta_{ij}", [], n.Indicator),
        (r"\bar{z}", [], Variable),
        (r"\bar{z}", [r"z \in \mathbb{C}"], n.Apply),
        ("f'(x)", [], n.Derivative),
        ("k'", [], Variable),
        ("e", [r"e \in \mathbb{R}^n"], Variable),
        (r"\Gamma(x)", [], n.Apply),
        (r"\Gamma(x + y)", [r"\Gamma \in \mathbb{R}^{n \times n}"], n.Times),
    ],
)
def test_what_a_notation_turns_out_to_be(text, givens, expected):
    assert type(value(text, *givens)) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"1 + 3 + \dots + (2n - 1)", r"\sum_{i=1}^n (2 i - 1)"),
        (r"c + x_1 y_1 + \dots + x_n y_n", r"c + \sum_{i=1}^n x_i y_i"),
        (r"\frac{x_1}{n} + \dots + \frac{x_n}{n}", r"\sum_{i=1}^n \frac{x_i}{n}"),
        (r"1 + x + x^2 + \dots", r"\sum_{i=0}^{\infty} x^i"),
        (r"n (n - 1) \cdots 1", r"\prod_{i=1}^n i"),
        (r"\sum_{1 \le i < j \le n} a_i", r"\sum_{i=1}^n \sum_{j=i + 1}^n a_i"),
        (r"\sum_{i,j=1}^n a_i", r"\sum_{i=1}^n \sum_{j=1}^n a_i"),
        (r"\sum x_i + \sum_j x_j", r"\sum_{i=1}^n x_i + \sum_{j=1}^n x_j"),
        (r"\sum_{i=1}^n x_i + y_i + c", r"\sum_{i=1}^n (x_i + y_i) + c"),
        (r"\prod_i x_i \prod_i y_i", r"\left(\prod_{i=1}^n x_i\right) \prod_{i=1}^n y_i"),
        (r"\prod_{i=1}^n x_i \cdot c", r"\left(\prod_{i=1}^n x_i\right) c"),
        (r"\prod_{i=1}^n c^{x_i} e^{-c}", r"\prod_{i=1}^n c^{x_i} e^{-c}"),
        (r"\frac{d}{dx} f(x) \cdot x", r"\frac{\partial f(x)}{\partial x} x"),
        (r"\ln \frac{a}{b} (b - a)", r"\log\left(\frac{a}{b}\right) (b - a)"),
        (r"\log \frac{1}{n} \sum_{i=1}^n i", r"\log\left(\frac{1}{n} \sum_{i=1}^n i\right)"),
        (r"y_{i \cdot \cdot} - y_{i \cdot k}", r"y_{i \cdot \cdot} - y_{i \cdot k}"),
        (r"x^{(i)\top} w + x^{(i)^T} w", "(x^{(i)})^T w + (x^{(i)})^T w"),
        ("X^t X", "X^T X"),
        (r"\ln{x} y", r"\log(x) y"),
        ("(1 - x)_+", r"\max(1 - x, 0)"),
        ("C_n^k", r"\binom{n}{k}"),
        (r"\sum_{i=1:n} I_{\{x_i > 0\}}", r"\sum_{i=1}^n \mathbf{1}[x_i > 0]"),
        ("D(X) - E(X)", r"\operatorname{Var}(X) - \mathbb{E}[X]"),
        (r"\log_2 x", r"\frac{\log(x)}{\log(2)}"),
        (r"\log (1 - p)^k", r"\log((1 - p)^k)"),
        (r"\sin^{-1} x", r"\arcsin(x)"),
        (r"\tau / 2\pi", r"\frac{\tau}{2 \pi}"),
        ("E(X - m)^2", r"\mathbb{E}[(X - m)^2]"),
        ("E(X)^2", r"\mathbb{E}[X]^2"),
        ("X'X", "X^T X"),
        (r"\mathbf{x} \cdot \mathbf{y}", r"\mathbf{x}^T \mathbf{y}"),
        (r"\hat{y_i}", r"\hat{y}_i"),
    ],
)
def test_how_it_is_read(text, expected):
    assert latex(value(text)) == expected


@pytest.mark.parametrize(
    ("text", "givens", "place", "advice"),
    [
        (r"2 + 4 + \dots + 100", [], r"2 + 4 + \dots + 100", "pattern"),
        (r"1 + \foo", [], r"\foo", "newcommand"),
        ("1 + x2", [], "x2", "x_{2}"),
        ("X_i", [MATRIX], "X_i", "two indices"),
        (r"\nabla (x + y)", [], r"\nabla (x + y)", "taken by"),
        (r"\|x\|_*", [], "*", "norm"),
        (r"1 + \text{the rest}", [], r"\text{the rest}", "not mathematics"),
        (r"\nabla_\lambda h_\lambda(x)", [], r"\lambda", "varies with"),
        ("1 + O(h^2)", [], "O", "order of magnitude"),
        (r"\sum a_i b_j", [], r"\sum a_i b_j", "index"),
    ],
)
def test_what_is_unclear_is_refused(text, givens, place, advice):
    with pytest.raises(ReadError, match=re.escape(advice)) as caught:
        value(text, *givens)
    assert text[caught.value.offset : caught.value.end] == place


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("m = a + b", Definition, "$m = a + b$"),
        ("s_i = 2 z_i", Definition, "$s_i = 2 z_i$"),
        ("f(x, y) = x y", Definition, "$f(x, y) = x y$"),
        ("x = 2x + 1", Claim, "$x = 2 x + 1$"),
        ("A = A^T", Claim, "$A = A^T$"),
        ("f(0) = 1", Claim, "$f(0) = 1$"),
        ("a_{k+1} = 2 a_k", Claim, "$a_{k + 1} = 2 a_k$, for all $k$"),
        (r"x_i > 0, i = 2, \dots, n", Claim, r"$x_i > 0$, for $2 \le i \le n$"),
    ],
)
def test_a_given_defines_only_a_new_name(text, kind, expected):
    (fact,) = meaning("0", text).all_facts
    assert (type(fact.statement), describe(fact)) == (kind, expected)


def test_definitions_never_form_a_cycle():
    kinds = [type(fact.statement) for fact in meaning("0", "a = b", "b = 2a", "a = 3").all_facts]
    assert kinds == [Definition, Claim, Claim]


def test_what_stands_only_under_moments_is_random():
    found = meaning("Var(aX + b) = a^2 Var(X)")
    assert [x.name for x in found.variables if x.random] == ["X"]
    assert [(x.doubt, x.name) for x in found.guesses] == [(Doubt.RANDOM, "X")]


def test_a_bad_side_costs_only_itself():
    found = meaning(r"a = b = O(h)")
    assert found.link(0, 0) == Claim(Variable("a"), n.Relation.EQ, Variable("b"))
    with pytest.raises(ReadError):
        found.link(0, 1)


def test_a_preference_gives_way_and_a_declaration_does_not():
    column = Variable("c", WIDE)
    assert shapes("c + d", preferred=(column,)) == "c:nx1 d:nx1"
    assert shapes(r"c + \log d", preferred=(column,)) == ""
    assert shapes(r"c + \log d", declared=(column,)) == "c:nx1"


def test_a_guess_can_be_decided_the_other_way():
    ((_, rival),) = meaning("a(b+c)").rivals(*Standing)
    assert isinstance(rival.sides[0][0], n.Call)


def test_an_edited_formula_keeps_the_shapes():
    found = meaning("x^T A y")
    (edited,) = found.again(tree("A^T x + y"))
    assert shape(edited) == shape(value("y", declared=found.variables))


def test_a_culprit_is_traced_to_its_source():
    text = r"\sum_{i=1}^n i + tr(X^{-1})"
    found = meaning(text + " = 0", MATRIX)
    with pytest.raises(IllFormed) as caught:
        prepare(found.link(0, 0))
    start, end = found.span(caught.value.culprit, 0)
    assert text[start:end] == "X^{-1}"


@pytest.mark.parametrize(
    "text",
    [
        r"(y - X b)^T (y - X b) = y^T y - 2 b X^T y + b^T X^T X b",
        r"x^T \Sigma^{-1} x = \Sigma^{-1} x^T x",
    ],
)
def test_a_note_is_not_made_right_by_scalars(text):
    assert all(x.rows != 1 or x.cols != 1 for x in meaning(text, open=True).variables)


def test_a_note_may_call_a_scalar_I():
    assert isinstance(value(r"I_n = \int_0^n x \, dx", open=True), Variable)
    assert isinstance(value("I_n = A^T A", open=True), n.Identity)


def test_a_note_numbers_its_iterates_above():
    assert isinstance(value("w^{t+1} = w^t - g", open=True), n.Member)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (r"\hat{\beta}_j", (r"\hat{\beta}", Role.SEQUENCE)),
        (r"\sigma_1", (r"\sigma_1", Role.VALUE)),
        ("f(x)", ("f", Role.FUNCTION)),
        ("x + y", None),
    ],
)
def test_the_key_of_a_name(text, key):
    assert key_of(tree(text)) == key


PIECES = r"""x A i f E I 0 1 2.5 + - = < ( ) [ ] { } ^ _ ' , | ! / & \\ \| \{ \} \sum \int d \frac
\nabla \partial \dots \log \in \mathbb{R} \hat \left \right \begin{matrix} \end{matrix} \text \pm
\lim \to \def # $ % ^T _i \times \mid \sim é 字""".split()
soups = st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(soups | st.text(max_size=30), st.booleans())
def test_any_text_is_read_or_refused(text, is_open):
    try:
        parsed = tree(text)
    except ReadError as error:
        assert 0 <= error.offset <= len(text)
        return
    found = interpret([parsed], Reading(open=is_open), [Given(parsed)])
    assert all(isinstance(side, n.Expr | ReadError) for side in found.sides[0])

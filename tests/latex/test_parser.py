import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symcheck.latex.macros import definitions
from symcheck.latex.parser import parse
from symcheck.latex.printer import source
from symcheck.latex.tidy import tokenize
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import rebuild


def tree(text, macros=None):
    return parse(tokenize(text, macros))


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("(a+b)**2 <= 2*a", r"(a+b)^2 \le 2 \cdot a"),
        ("sqrt(x) + sin(x)", r"\sqrt{x} + \sin(x)"),
        ("α² − βᵢ", r"\alpha^2 - \beta_i"),
        ("e^(a+b) + x^10 + x^-1", "e^{a+b} + x^{10} + x^{-1}"),
        ("2e-3", r"(2 \cdot 10^{-3})"),
        (r"2e-3\pi", r"2 e - 3 \pi"),
        ("$$x = y.$$", "x = y"),
        (r"\frac12 + {a \over b}", r"\frac{1}{2} + \frac{a}{b}"),
        (r"\left\lVert x \right\rVert + ||y||", r"\|x\| + \|y\|"),
        (r"\mathbf{Xw} + \bm x", r"\mathbf{X} \mathbf{w} + \mathbf{x}"),
        (r"\text{tr}(A) + Var(X)", r"\operatorname{tr}(A) + \operatorname{Var}(X)"),
        (r"\begin{aligned} a &= b \\ &= c \end{aligned}", "a = b = c"),
        (r"\sum_{\substack{i=1 \\ i \ne k}}^n i", r"\sum_{i=1, i \ne k}^n i"),
        (r"y_{\setminus i}", "y_{-i}"),
        (r"\int f \, dx \, dy", r"\int \int f \, dx \, dy"),
        (r"\mid x \mid + <x, y>", r"|x| + \langle x, y \rangle"),
        (r"\Sigma_{i=1}^n a.b", r"\sum_{i=1}^n a \cdot b"),
        (r"\mathbb{V}\mathrm{ar}(X) &lt; 1{,}000", "Var(X) < 1000"),
        (r"\overset{\wedge}{\beta} \kern 1em + \uncover<2->{\norm*{x}}", r"\hat\beta + \|x\|"),
        ("x^{} + 1", "x + 1"),
    ],
)
def test_spellings_read_alike(typed, plain):
    assert tree(typed) == tree(plain)


@pytest.mark.parametrize(
    ("text", "place", "reason"),
    [
        ("(a + b", "(", "never closed"),
        ("a + b)", ")", "closes nothing"),
        ("x^2^3", "^", "needs brackets"),
        ("n!!", "!", "double factorial"),
        ("2 3", "2", "side by side"),
        (r"a \oint b", r"\oint", "not read here"),
        (r"a = b \quad c = d", r"\quad", "two formulas"),
        ("x^", "", "ends too early"),
        (r"\frac{1}", "", "ends too early"),
    ],
)
def test_a_refusal_has_a_place_and_a_reason(text, place, reason):
    with pytest.raises(ReadError, match=reason) as caught:
        tree(text)
    assert text[caught.value.offset : caught.value.end] == place


def test_macros_take_optional_arguments_and_override_letters():
    macros = definitions(r"\newcommand{\n}[2][2]{\|#2\|_{#1}} \renewcommand{\xi}{x^{(i)}}")
    assert tree(r"\n{\xi} + \n[1]{y}", macros) == tree(r"\|x^{(i)}\|_2 + \|y\|_1")


def test_rebuilding_keeps_what_is_unchanged():
    old = tree(r"\begin{pmatrix} a & b \\ c & x^2 \end{pmatrix}")
    assert rebuild(old, lambda cell: cell) is old
    new = rebuild(old, lambda cell: tree("y") if cell == tree("c") else cell)
    assert new == tree(r"\begin{pmatrix} a & b \\ y & x^2 \end{pmatrix}")
    assert new.rows[1][1] is old.rows[1][1]


ATOMS = ["x", "y", "A", "2", "0.5", r"\alpha", r"\mathbf{w}", r"\hat{y}", r"\mathrm{RSS}"]
FORMS = [
    *["# + #", "# - #", "(#) (#)", r"(#) \cdot (#)", "(#) / (#)", r"(#) \otimes (#)", "-(#)"],
    *[r"\frac{#}{#}", r"\sqrt{#}", r"\sqrt[3]{#}", r"\binom{#}{#}", "(#)!", "[#]", "(#)'"],
    *["(#)^{#}", "x_{#}", r"\left| # \right|", r"\left\| # \right\|_F", r"\langle #, # \rangle"],
    *[r"\log(#)", r"\sin^2(#)", r"\max(#, #)", r"f(#; #)", r"p(# \mid #)", r"\nabla_x (#)"],
    *[r"\sum_{i=1}^{#} (#)", r"\int_0^{#} (#) \, dt", r"\lim_{x \to 0} (#)"],
    *[r"\frac{\partial}{\partial x} (#)", r"\begin{pmatrix} # & # \\ 0 & 1 \end{pmatrix}"],
    r"\begin{cases} # & x > 0 \\ # & \text{otherwise} \end{cases}",
]


def filled(form, first, second):
    return form.replace("#", first, 1).replace("#", second, 1)


formulas = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.builds(filled, st.sampled_from(FORMS), inner, inner),
    max_leaves=10,
)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(formulas, formulas)
def test_printing_and_parsing_again_is_the_identity(left, right):
    chain = tree(f"{left} = {right}")
    assert tree(source(chain)) == chain

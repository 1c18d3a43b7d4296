import pytest

from symcheck.report.typeset import mathml, tex


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        (r"\frac12 \hat\beta_j", r"\frac{1}{2}\hat{\beta}_{j}"),
        ("x'^2", r"x^{\prime2}"),
        ("x_i_j", "x_{i}{}_{j}"),
        ("α ≤ x⁻¹", r"\alpha \le x^{- 1}"),
        ("x̄ ∈ ℝ", r"\bar{x} \in \mathbb{R}"),
        (r"{\bf x} \bm\beta", r"{\mathbf{x}}\boldsymbol{\beta}"),
        (r"\mathbb{1}", r"\mathbf{1}"),
        (r"{a \over b}", r"{\frac{a}{b}}"),
        (r"\color{red} x \label{a_b} \nonumber", "x"),
        (r"\left( x", "(x"),
        (r"x \right]", "x]"),
        (r"\text{if $x>0$}", r"{\text{if }x > 0}"),
        ("＼def", r"\text{\ttfamily{}\textbackslash{}}def"),
        (r"a, \dots \bm b + \dots + c", r"a,\ldots\boldsymbol{b} + \cdots + c"),
        ("5%", r"5\%"),
        (r"\foo{x}", r"\text{\ttfamily{}\textbackslash{}foo\{x\}}"),
        ("{x", r"\text{\ttfamily{}\{}x"),
        ("", "{}"),
    ],
)
def test_a_formula_is_written_afresh(typed, written):
    assert tex.maths(typed) == written


def test_a_break_outside_brackets_is_cheaper_than_one_inside():
    inner = " + ".join("abcdefghijkl")
    written = tex.maths(rf"\left({inner}\right)^2 - z")
    assert r"\left" not in written
    assert r"\SCbreak{5}+ l\bigr)^{2} \SCbreak{1}- z" in " ".join(written.split())


def test_every_allowed_command_becomes_mathml(allowed):
    assert [formula for formula in allowed if "<code>" in mathml.maths(formula)] == []


def test_prose_keeps_an_unpaired_dollar_as_text():
    assert tex.prose('a "fee" of $5') == r"a \textquotedblleft{}fee'' of \$5"
    assert mathml.prose("$5 & `a<b`") == "$5 &amp; <code>a&lt;b</code>"

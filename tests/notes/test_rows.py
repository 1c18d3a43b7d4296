import pytest

from symcheck.latex.printer import source
from symcheck.latex.tidy import tokenize
from symcheck.notes.scan import Formula
from symcheck.notes.steps.chains import chains_of


def chains(text):
    return chains_of(Formula(0, 0, text, display=True), tokenize(text))


def spelt(chain):
    sides = [source(side.tree) if side.tree else "?" for side in chain.sides]
    signs = [sign.text for sign in chain.signs]
    signs = signs if chain.is_open else ["", *signs]
    return "".join(sign + side for sign, side in zip(signs, sides, strict=True)).replace(" ", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"a &= b \\ &= c", "a=b=c"),
        (r"a =& b \\ =& c.", "a=b=c"),
        (r"\begin{eqnarray} a &=& b \\ &\le& c \end{eqnarray}", r"a=b\lec"),
        (r"\begin{equation}\begin{split} a &= b \\ &= c \end{split}\end{equation}", "a=b=c"),
        (r"a &= b \\ c &= d", "a=b c=d"),
        (r"a &= b \\ &\quad + c \\ &= d", "a=b+c=d"),
        (r"a &= b + \\ & c", "a=b+c"),
        (r"a &= b \cdot \\ &\cdot c", r"a=b\cdotc"),
        (r"a &= \left( b \right. \\ &\quad \left. - c \right)", "a=(b-c)"),
        (r"a &= b \\ -c &= d", "a=b -c=d"),
        (r"& a \\ &= b", "a=b"),
        (r"a = \\ b", "a=b"),
        (r"a = b = \\ = c", "a=b=c"),
        ("= a = b", "=a=b"),
        ("a = 1, b = 2", "a=1 b=2"),
        (r"a = 1 \qquad b = 2", "a=1 b=2"),
        (r"a &= 1 & b &= 2", "a=1 b=2"),
        (r"a = 1 \text{ and } b = 2", "a=1 b=2"),
        (r"a = b \Rightarrow c = d", "a=b c=d"),
        ("a, b > 0", "a,b>0"),
        (r"a_i = 0, \quad i = 1, \dots, n", r"a_i=0 i=1,\dots,n"),
        (r"P(X = k) = \sum_{i=1}^n a", r"P(X=k)=\sum_{i=1}^na"),
        (r"\begin{cases} a = b \\ c = d \end{cases}", "a=b c=d"),
        (r"\left\{ \begin{array}{l} a = b \\ c = d \end{array} \right.", "a=b c=d"),
        (r"a &= b && \text{by } x = y \\ &= c", "a=b=c x=y"),
        (r"a &= b \quad (\text{since } x = y) \\ &= c", "a=b=c"),
        (r"a &= b \quad \big| \text{ apply } f \\ &= c", "a=b=c"),
        (r"\begin{cases}\begin{array}{l} a &=& b \\ c &=& d \end{array}\end{cases}", "a=b c=d"),
        (r"a &= (b \\ &= c", "a=?=c"),
        (r"a &= b) \\ &= c", "a=?=c"),
        (r"a = b \\", "a=b"),
    ],
)
def test_a_formula_is_parted_into_chains(text, expected):
    assert [spelt(chain) for chain in chains(text)] == expected.split()


def test_rows_of_a_matrix_or_of_cases_stay_in_their_side():
    for name, rows in [("pmatrix", r"1 \\ 2"), ("cases", r"1 & x = 0 \\ 2 & x > 0")]:
        (chain,) = chains(rf"a = \begin{{{name}}} {rows} \end{{{name}}} = b")
        assert [side.tree is not None for side in chain.sides] == [True] * 3


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (r"a = b \tag{1} \\ c = d \label{e}", [["1"], ["e"]]),
        (r"\label{e} \begin{split} a &= b \end{split}", [["e"]]),
        (r"a = b \quad (2.1)", [["2.1"]]),
        ("a = f(2)", [[]]),
    ],
)
def test_labels(text, labels):
    assert [list(chain.labels) for chain in chains(text)] == labels


def test_what_leads_to_a_chain_is_kept():
    first, second, third = chains(r"H_0: a = b \\ \Rightarrow c = d \text{ where } d = 1")
    assert (first.named, second.lead, third.lead) == (True, r"\Rightarrow", "where")
    assert (second.starts_row, third.starts_row) == (True, False)


def test_rows_with_no_sign_between_them_are_joined_only_as_a_guess():
    assert chains(r"a &= b \\ & c")[0].guessed
    assert not chains(r"a &= b \\ & + c")[0].guessed

import pytest

from symcheck.claims.givens import read_given
from symcheck.core.errors import OutOfBudget
from symcheck.core.verdict import Kind, Verdict
from symcheck.latex.macros import definitions
from symcheck.latex.meaning import interpret
from symcheck.latex.parser import parse
from symcheck.latex.tidy import tokenize
from symcheck.mend import Screens, Size, Written, candidates, find_mend, mend_claim

MACROS = definitions(r"\def\T{^\top} \def\sq#1{#1^2} \def\x{\mathbf{x}}")
SQUARE = r"A, B \in \mathbb{R}^{n \times n}"
TALL = r"X \in \mathbb{R}^{m \times n}"
VECTORS = r"u, v \in \mathbb{R}^n"


def link_of(text):
    return parse(tokenize(text, MACROS))


def mend_of(text, *givens, editable=(1,)):
    link = link_of(text)
    meaning = interpret([link], givens=[given for each in givens for given in read_given(each)])
    return mend_claim(link, Written(text, MACROS), meaning, editable)


def edited(text, mend):
    for edit in reversed(mend.edits):
        text = text[: edit.start] + edit.replacement + text[edit.end :]
    return text


@pytest.mark.parametrize(
    ("left", "wrong", "right", "givens"),
    [
        ("(a+b)^2", "a^2 - 2ab + b^2", "a^2 + 2ab + b^2", []),
        ("(a+b)^2", "a^2 + 3ab + b^2", "a^2 + 2ab + b^2", []),
        ("(a+b)^2", "a^2 + ab + b^2", "a^2 + 2ab + b^2", []),
        ("(a+b)^2", "a^2 + 2ab + b", "a^2 + 2ab + b^2", []),
        ("(a+b)^2", "a^2 + 2ac + b^2", "a^2 + 2ab + b^2", []),
        ("(a+b)^2", "a^2 + 2b + b^2", "a^2 + 2ab + b^2", []),
        ("(a+b)(a-b)", "a^2 - b^2 + a", "a^2 - b^2", []),
        ("a(b+1) + c", "ab + a", "ab + a + c", []),
        ("(1+m)(1-m)", "(1 - m)^2", "(1 - m^2)", []),
        ("ab + ac", "a b + c", "a (b + c)", []),
        ("a b^{-1}", r"\frac{b}{a}", r"\frac{a}{b}", []),
        (r"\log(ab)", r"\log a + b", r"\log a + \log b", ["a, b > 0"]),
        (r"\frac{1-r^n}{1-r}", r"\sum_{k=0}^{n} r^k", r"\sum_{k=0}^{n - 1} r^k", []),
        (r"\sum_{i=1}^n 2x_i", r"2\sum_{i=1}^n x_j", r"2\sum_{i=1}^n x_i", []),
        ("(a+b)/c", "a/c^2 + b/c^2", "a/c + b/c", []),
        ("(2a)(2a) + 3bb", "4 a + 3 b", "4 a^2 + 3 b^2", []),
        ("2(a + b + c) - 2d", "2((a + b) - d)", "2((a + b + c) - d)", []),
        (r"\log p(x|y)", r"\log p(x,y) + \log p(y)", r"\log p(x,y) - \log p(y)", []),
        ("p(x|y) p(y)", "p(y|x) p(y)", "p(y|x) p(x)", []),
        ("p(x,y)", "p(x | y) p(x)", "p(y | x) p(x)", []),
        ("(AB)^T", "A^T B^T", "B^T A^T", [SQUARE]),
        ("(AB)^{-1}", "B^{-1} A", "B^{-1} A^{-1}", [SQUARE]),
        (r"u\T A v", r"v\T A u", r"v\T A^{\top} u", [SQUARE, VECTORS]),
        ("(Xu)^T(Xu)", "u^T X X u", "u^T X^T X u", [TALL, VECTORS]),
    ],
)
def test_slips_are_mended_in_the_authors_text(left, wrong, right, givens):
    text = f"{left} = {wrong}"
    mend = mend_of(text, *givens)
    assert edited(text, mend) == f"{left} = {right}"
    assert mend.kind in (Kind.PROVED, Kind.TESTED)


@pytest.mark.parametrize(
    ("left", "wrong", "right"),
    [
        ("x^4 x^6", "x^9", "x^{10}"),
        ("x^5 / x^7", "x^2", "x^{-2}"),
        ("x^n x", "x^n", "x^{n + 1}"),
        (r"\sum_{k=1}^{9} k + 10", r"\sum_{k=1}^9 k", r"\sum_{k=1}^{10} k"),
        (r"\log(a + 1)", r"\log{a}", r"\log{(a + 1)}"),
    ],
)
def test_a_mend_is_typeset_as_it_was_judged(left, wrong, right):
    text = f"{left} = {wrong}"
    assert edited(text, mend_of(text)) == f"{left} = {right}"


def test_a_relation_is_turned_round():
    text = r"a^2 + b^2 \le 2ab"
    assert edited(text, mend_of(text)) == r"a^2 + b^2 \ge 2ab"


def test_layout_and_macros_are_kept():
    text = "\\sq{(a+b)} &= \\sq{a} \\\\\n &\\quad - 2\\,a b + \\left( b \\right)^{2}"
    assert edited(text, mend_of(text)) == text.replace("-", "+")


def test_a_slip_inside_a_macro_is_mended_where_it_is_used():
    text = r"b \cdot b \cdot b = \sq{b}"
    assert link_of(edited(text, mend_of(text))) == link_of(r"b \cdot b \cdot b = b^3")


def test_letters_that_share_a_font_command():
    text = r"\mathbf{a} (\mathbf{b} + \mathbf{b}) = \mathbf{ab}"
    assert link_of(edited(text, mend_of(text))) == link_of(text.replace("=", "= 2"))


def test_a_mend_is_unique_only_if_no_other_is_as_small():
    assert not mend_of("(a+b)^2 = a^2 - 2ab + b^2", editable=(0, 1)).unique
    assert mend_of("(a+b)^2 = a^2 - 2ab + b^2").unique
    assert mend_of("(a+b)^2 = a^2 + 3ab + b^2", editable=(0, 1)).unique


@pytest.mark.parametrize("text", ["a + b = a - b", "a - b = 0", r"\sin a = a^3 + 7b", "a/b = 1"])
def test_no_mend_that_says_nothing_or_is_large(text):
    assert mend_of(text, editable=(0, 1)) is None


def test_a_mend_that_could_go_elsewhere_is_not_unique():
    assert not mend_of("a b - a b + c = c - a b - b a").unique
    assert not mend_of("(a + b)^3 = a^2 + 2 a b + b^2", editable=(0, 1)).unique


def test_a_script_never_moves_a_power_into_a_mean():
    mend = mend_of("E(X^2) = E(X)^2", "X: random", editable=(0, 1))
    assert [edit.replacement for edit in mend.edits] == [r"\ge"]


def test_edits_are_shifted_to_their_place_in_the_file():
    text, holds = "c = a - b", Verdict(Kind.TESTED, "")
    wanted = link_of("c = a + b")
    mend = find_mend(link_of(text), Written(text, offset=100), wanted.__eq__, lambda _: holds)
    assert [(edit.start, edit.end, edit.replacement) for edit in mend.edits] == [(106, 107, "+")]


def test_the_search_keeps_to_its_budget_and_to_the_last_word():
    text, screened = "(a+b)^3 = a^2 + c b + 5", []
    link, written, fails = link_of(text), Written(text), Verdict(Kind.REFUTED, "")
    assert find_mend(link, written, screened.append, lambda _: fails, budget=7) is None
    assert len(screened) == 7
    assert find_mend(link, written, lambda _: True, lambda _: fails) is None


def test_candidates_come_by_rank_and_each_once():
    found = list(candidates(link_of(r"\sum_i (x_i - m)^2 = \frac{1}{2} A\T \log x - n m")))
    assert [each.rank for each in found] == sorted(each.rank for each in found)
    assert {each.size for each in found} == set(Size)
    assert len({each.link for each in found}) == len(found)


def test_a_determinant_raises_a_factor_to_the_size():
    text, (square,) = r"\det(c A) = c \det(A)", read_given(SQUARE)
    link = link_of(text)
    mend = mend_claim(link, Written(text), interpret([link], givens=[square]), hints=[square.tree])
    assert edited(text, mend) == r"\det(c A) = c^n \det(A)"


def test_writing_out_densities_counts_against_the_work_of_a_screen():
    claim = interpret([link_of(r"p(x, y) = p(x \mid y) p(y)")]).link(0, 0)
    screens = Screens([], work=20_000)
    assert screens.passes(claim)
    with pytest.raises(OutOfBudget):
        for _ in range(20):
            screens.passes(claim)

import random

import pytest

from symcheck.notes.prose import Cue, cues_of, read_cues
from symcheck.notes.scan import scan


def facts(text):
    return read_cues(scan("note.md", text)).facts


def givens(text):
    short = (fact.given.replace(r"\mathbb{R}", "R").replace(r"\mathrm", "") for fact in facts(text))
    return {given.replace(" ", "") for given in short}


def cues(text):
    return [
        " ".join(sorted(r.name for r in found))
        for found in read_cues(scan("a.md", text)).of_formulas.values()
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Let $X$ be an $n \times p$ matrix.", r"X \in R^{n \times p}; X: matrix"),
        ("X is an n x p matrix.", r"X \in R^{n \times p}; X: matrix"),
        ("Take the $m$-by-$k$ weight matrix $W$.", r"W \in R^{m \times k}; W: matrix"),
        (
            "$u$ and $v$ are vectors of length $d$.",
            r"u: vector; v: vector; u \in R^{d}; v \in R^{d}",
        ),
        ("$K$ is any square matrix.", "K: matrix; K: square; K: general"),
        ("for any symmetric matrix $S$", "S: matrix; S: symmetric"),
        ("对任意方阵 $K$", "K: square; K: general"),
        ("Here $r$ is a row vector.", "r: row vector"),
        ("$A$ is symmetric and positive definite.", "A: symmetric; A: positive definite"),
        ("$A$ is a skew-symmetric matrix.", "A: skew-symmetric; A: matrix"),
        ("Since $X^T X$ is invertible, we are done.", "X^T X: invertible"),
        ("$Z$ has full column rank.", "Z: full column rank"),
        ("$Q$ has orthonormal columns.", "Q^T Q = I"),
        ("Let $e$ be the vector of ones.", r"e: vector; e = \mathbf{1}"),
        ("for a positive constant $c$", "c: constant; c > 0"),
        ("Use the matrix $A$ and $n$ samples.", "A: matrix"),
        ("Since $n = 2$, $A$ and $B$ are diagonal.", "A: diagonal; B: diagonal"),
        ("$X$ is a matrix and the vector $y$ is long.", "X: matrix; y: vector"),
        ("$X$ and $Y$ are independent.", "X, Y: independent"),
        ("$X$ and $Y$ are uncorrelated.", "X: random; Y: random; {Cov}(X, Y) = 0"),
        (
            r"Let $x_1, \dots, x_n$ be i.i.d. with mean $m$.",
            "x_i: iid; x_i: independent; x_i: random; {E}[x_i] = m",
        ),
        ("$w$ has zero mean and variance $v$.", "w: random; {E}[w] = 0; {Var}(w) = v"),
        ("$w$ follows a normal distribution with mean 2.", "w: random; {E}[w] = 2"),
        ("The covariance matrix of $z$ is $S$.", "z: random; {Cov}(z) = S"),
        ("The $(i, j)$ entry of $AB$ is $c$.", "(A B)_{i, j} = c"),
        ("where $m_{ij}$ is the $(i,j)$-th entry of $M$", "m_{ij} = M_{i, j}"),
        ("and $a_k$ is the $k$-th column of $A$", "a_k = A_{:, k}"),
        ("$a_k^T$ is the $k$-th row of $A$", "a_k = (A_{k, :})^T"),
        (r"设 $A$ 是 $n \times n$ 的对称矩阵。", r"A \in R^{n \times n}; A: matrix; A: symmetric"),
        ("B 是 (m，k) 形状的矩阵", r"B \in R^{m \times k}; B: matrix"),
        (
            "偏置 $b$ 和输出 $y$ 都是 $d$ 维列向量",
            r"b: vector; y: vector; b \in R^{d}; y \in R^{d}",
        ),
        ("$X$、$Y$ 相互独立。", "X, Y: independent"),
        ("随机变量 $u$ 的均值为零，方差为 $s$。", "u: random; {E}[u] = 0; {Var}(u) = s"),
        ("$v$ 是对称矩阵的特征向量。", "v: vector"),
        ("$AB$ 是方阵，其第 i 行第 j 列元素是两者的内积：$c$。", "(A B)_{i, j} = c"),
    ],
)
def test_facts_in_words(text, expected):
    assert givens(text) == set(expected.replace(" ", "").split(";"))


@pytest.mark.parametrize(
    "text",
    [
        "$A$ is not symmetric.",
        "$A$ is non-symmetric.",
        "$A$ need not be invertible.",
        "It is not true that $A$ is symmetric.",
        "Show that $A$ is symmetric.",
        "Can we say that $A$ is symmetric?",
        "$A$ is the inverse of a symmetric matrix.",
        "The square of $A$ is diagonal.",
        "$A$ is block diagonal.",
        "$d$ is the diagonal of $A$.",
        "$u$ and $v$ are orthogonal.",
        "$U$ is orthogonal to $V$.",
        r"$U \in \mathbb{R}^{n \times k}$ is orthogonal.",
        "$K$ is an invertible function.",
        "$u$ and $v$ are linearly independent.",
        "$X$ and $Y$ are independent given $Z$.",
        "$X$ and $Y$ are conditionally independent.",
        "$Z$ is constant in $t$.",
        "$y$ is a data set with mean $m$.",
        r"The mean of $x$ is $\bar{x}$.",
        "$A$ 不是对称矩阵。",
        "$A$ 不一定可逆。",
        "$B$ 是对称矩阵的逆。",
        "$u$ 与 $v$ 正交。",
    ],
)
def test_words_that_give_no_fact(text):
    assert givens(text) == set()


def test_a_fact_knows_its_place_and_its_standing():
    text = "Intro.\n\nIf  $A$ is **diagonal**, then the variance of $y$ is $v = a^2$."
    first, *_, last = facts(text)
    assert text[first.start : first.end] == "A$ is **diagonal"
    assert (first.conditional, first.concluded) == (True, False)
    assert (last.conditional, last.concluded, last.left) == (False, True, r"\mathrm{Var}(y)")
    assert scan("a.md", text).parts[last.part].text == "v = a^2"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Let $a$ and $b$, so $c$. $d$", ["DEFINE", "DEFINE", "HENCE", ""]),
        ("If $a$, then\n\n$$b$$\n\nwhere $c$.", ["CONDITION", "HENCE", "WHERE"]),
        ("Define\n\n$$a$$\n\nand\n\n$$b$$\n\nNow $c$", ["DEFINE", "DEFINE", ""]),
        (
            "So the slope for $a$ is $$b$$ with $c$ and $d$",
            ["CONDITION", "HENCE", "WHERE", "WHERE"],
        ),
        ("Here the $(i,j)$ entry of $AB$ is $c$", ["WHERE", "WHERE", ""]),
        ("Let $a$ be big. $$b$$", ["DEFINE", ""]),
        ("Suppose this. $$a$$", ["ASSUME"]),
        ("Substituting $a$ gives $$b$$", ["SUBSTITUTE", "HENCE SUBSTITUTE"]),
        ("Set the slope to zero: $$a$$ and solve: $$b$$", ["SET_ZERO", "SOLVE"]),
        ("Taking expectations, $$a$$", ["EXPECTATION TRANSFORM"]),
        ("We will show that $a$.", ["GOAL"]),
        ("$$a$$ is wrong. It is not true that $b$.", ["DENIED", "DENIED"]),
        ("Note $$a$$ This is false. $b$ does not hold.", ["DENIED", "DENIED"]),
        ("$$a$$\n\nwhere:\n\n- $b$\n- $c$\n\nNext $d$", ["", "WHERE", "WHERE", ""]),
        ("记 $a$，所以 $$b$$ 其中 $c$。", ["DEFINE", "HENCE", "WHERE"]),
        ("将 $a$ 代入，得：$$b$$", ["SUBSTITUTE", "HENCE SUBSTITUTE"]),
        ("$a$ 或 $b$。否则 $c$，矛盾。", ["EITHER", "EITHER", "ABSURD OTHERWISE"]),
        ("$a$ 一般不成立。", ["DENIED"]),
    ],
)
def test_roles(text, expected):
    assert cues(text) == expected


def test_roles_of_words_inside_a_formula():
    assert cues_of("subject to") == {Cue.CONDITION}
    assert Cue.SET_ZERO in cues_of("令导数为零")


def test_citations():
    text = r"By \eqref{a}, (3) and @eq-b, not f(2): $$x$$ 由式（4）得 $y$"
    assert list(read_cues(scan("a.md", text)).citations.values()) == [("a", "3", "eq-b"), ("4",)]


def test_any_words_are_read():
    pieces = r"""$A$ $x_1,\dots,x_n$ $(i,j)$ $n\times p$ $$a=b$$ $\frac{$ B is are a the
    matrix entry of
    independent with mean , . and not x 2 的 是 第 行 列 元素 矩阵 维 向量 其 ： ？ - # """.split()
    pieces.append("\n\n")
    choose = random.Random(2)
    for _ in range(300):
        text = " ".join(choose.choices(pieces, k=25))
        document = scan("a.md", text)
        cues = read_cues(document)
        assert len(cues.of_formulas) == len(document.formulas), text
        assert all(0 <= fact.start < fact.end <= len(text) for fact in cues.facts), text

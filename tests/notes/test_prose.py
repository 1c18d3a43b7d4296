import random

import pytest

from symcheck.notes.prose import Cue, cues_of, read_cues
from symcheck.notes.prose.languages import LANGUAGES
from symcheck.notes.prose.patterns import Phrases, compiled
from symcheck.notes.scan import scan


class HasEveryWord:
    def __contains__(self, word):
        return True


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
        ("$X$ is a matrix and the vector $y$ is given.", "X: matrix; y: vector"),
        ("$X$ and $Y$ are independent.", "X, Y: independent"),
        ("In addition, $X$ and $Y$ are independent.", "X, Y: independent"),
        ("Now assume that the features $X$ and $Y$ are independent.", "X, Y: independent"),
        ("Without loss of generality $A$ is diagonal.", "A: diagonal"),
        ("It is not hard to see that $A$ is symmetric.", "A: symmetric"),
        ("$X$ and $Y$ are uncorrelated.", "X: random; Y: random; {Cov}(X, Y) = 0"),
        (
            r"Let $x_1, \dots, x_n$ be i.i.d. with mean $m$.",
            "x_i: iid; x_i: independent; x_i: random; {E}[x_i] = m",
        ),
        ("$w$ has zero mean and variance $v$.", "w: random; {E}[w] = 0; {Var}(w) = v"),
        ("$w$ follows a normal distribution with mean 2.", "w: random; {E}[w] = 2; w: unclear"),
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
        ("$v$ 是对称矩阵的特征向量。", "v: vector; v: unclear"),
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
        "$m$ denotes the expectation of $x$ under another law.",
        "Here $a$ and $b$ is the $d$-th entry of $u$ and $v$.",
        "$y$ is a data set with mean $m$.",
        r"The mean of $x$ is $\bar{x}$.",
        "$A$ 不是对称矩阵。",
        "$A$ 不一定可逆。",
        "$B$ 是对称矩阵的逆。",
        "$u$ 与 $v$ 正交。",
    ],
)
def test_words_that_give_no_fact(text):
    assert all(given.endswith((":unclear", ":withdrawn")) for given in givens(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Let $x$ be a positive or zero number.", "x: unclear"),
        ("Let $A$ be a tri-diagonal matrix.", "A: matrix; A: unclear"),
        ("Take a block symmetric matrix $A$.", "A: matrix; A: unclear"),
        ("$A$ is almost surely invertible.", "A: unclear"),
        ("$A$ is symmetric if $a = b$.", "A: unclear"),
        ("$A$ is symmetric, or $B$ is.", "A: unclear"),
        ("$A$ is diagonal in this basis.", "A: unclear"),
        ("For $t > 0$, $g$ is positive.", "g: unclear"),
        ("Let $X$ and $Y$ be independent conditional on $Z$.", "X: unclear; Y: unclear"),
        ("$X$ and $Y$ are independent, given $Z$.", "X: unclear; Y: unclear"),
        ("Given the class $C$, $X$ and $Y$ are independent.", "X: unclear; Y: unclear"),
        ("If we condition on $Z$, then $X$ and $Y$ are independent.", "X: unclear; Y: unclear"),
        ("In each cluster, $X$ and $Y$ are independent.", "X: unclear; Y: unclear"),
        ("Knowing $Z$, $X$ and $Y$ are independent.", "X: unclear; Y: unclear"),
        ("It is unlikely that $X$ and $Y$ are independent.", "X: unclear; Y: unclear"),
        ("People think $A$ is symmetric.", "A: unclear"),
        ("$A$ or $B$ is symmetric.", "B: unclear"),
        ("At least one of $A$ and $B$ is symmetric.", "B: unclear"),
        ("$A$ is a diagonal matrix perturbed by noise.", "A: matrix; A: unclear"),
        ("$A$ is the identity matrix with two rows swapped.", "A: matrix; A: unclear"),
        ("$x$ is an eigenvector of $A$.", "x: vector; x: unclear"),
        ("$m$ is the minimiser of $f$.", "m: unclear"),
        ("The labels $Y$ are one-hot.", "Y: unclear"),
        ("The labels are one-hot, so $y_k^2 = y_k$.", "y_k: unclear"),
        ("At stationarity, $$v P = v$$", "v: unclear; P: unclear"),
        ("The rows of $P$ sum to one.", "P: unclear"),
        ("$A$ and $B$ commute.", "A: unclear; B: unclear"),
        ("$A$ is a matrix with positive entries.", "A: matrix; A: unclear"),
        ("$A$ 是三对角矩阵。", "A: matrix; A: unclear"),
        ("给定 $Z$ 时，$X$ 与 $Y$ 独立。", "X: unclear; Y: unclear"),
        ("Sei $A$ eine Tridiagonalmatrix.", "A: matrix; A: unclear"),
    ],
)
def test_words_that_are_partly_understood(text, expected):
    assert givens(text) == set(expected.replace(" ", "").split(";"))


@pytest.mark.parametrize(
    "template",
    [
        "Let $A$ be a symmetric positive definite matrix .",
        "Let $X$ and $Y$ be mutually independent .",
        "Let $c$ be a strictly positive number .",
    ],
)
def test_an_unknown_word_anywhere_in_a_description_takes_its_properties_away(template):
    properties = ("symmetric", "definite", "independent", ">0")
    words = template.split()
    assert any(given.endswith(properties) for given in givens(template))
    for at in range(words.index("be") + 1, len(words)):
        found = givens(" ".join([*words[:at], "quux", *words[at:]]))
        assert not any(given.endswith(properties) for given in found), at


@pytest.mark.parametrize(
    "text",
    [
        "The loss $L$ is computed next.",
        "Here $L$ is the loss and $h$ is the step size.",
        "We minimise a scalar-valued loss function $L$.",
        "We make $n$ independent trials.",
        "Follow the positive $x$ axis.",
        "$x$ is a scalar or a vector.",
        "It commutes with $B$ and is symmetric.",
        "Let $v$ be stationary: $$v P = v$$",
        "Is $A$ symmetric?",
        "Check if $A$ is symmetric.",
        "$y$ does not depend on $x$.",
    ],
)
def test_words_that_say_nothing(text):
    assert givens(text) == set()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Now suppose that $A$ is not symmetric.", "A"),
        ("What if $A$ is not symmetric?", "A"),
        ("$A$ need not be invertible.", "A"),
        ("$A$ does not have to be diagonal.", "A"),
        ("$A$ is no longer assumed to be symmetric.", "A"),
        ("We no longer assume that $A$ is symmetric.", "A"),
        ("Let $A$ be a matrix, not necessarily symmetric.", "A"),
        ("For a non-symmetric matrix $A$ it fails.", "A"),
        ("For non-symmetric matrices, $A^T x = c$.", "A"),
        ("Now $X$ and $Y$ are dependent.", "XY"),
        ("Let $X, Y$ be correlated.", "XY"),
        ("Drop the assumption that $X$ and $Y$ are independent.", "XY"),
        ("Let $s$ be the effect of the drug, which may be negative.", "s"),
        ("Let $s$ be a positive or negative number.", "s"),
        ("The shift $s$ can take negative values.", "s"),
        ("Let $s$ be a number (possibly negative).", "s"),
        ("Now allow $s$ to be negative.", "s"),
        ("$X$ and $Y$ need no longer be independent.", "XY"),
        ("Now let $X$ and $Y$ have correlation $r$.", "XY"),
        ("$X$ 与 $Y$ 不独立。", "XY"),
        ("$s$ 可能为负。", "s"),
        ("$A$ muss nicht symmetrisch sein.", "A"),
    ],
)
def test_words_that_withdraw(text, names):
    rest = {x for x in givens(text) if not x.endswith((":unclear", ":matrix", ":square"))}
    assert rest == {f"{name}:withdrawn" for name in names}


def test_what_a_sentence_asserts_outlasts_what_it_withdraws():
    stated = facts("$A$ is symmetric but not invertible.")
    assert [fact.given for fact in stated] == ["A: withdrawn", "A: symmetric"]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("Let $y$ depend on $x$.", "yx"),
        ("The constant $Z$ depends on $a$ and $n$.", "Za Zn"),
        ("Let $C$ be a constant that depends only on $n$.", "Cn"),
        ("Let $W$ be a function of $X$.", "WX"),
        ("Both $u$ and $v$ are smooth functions of $(x, t)$.", "ux ut vx vt"),
        ("$y$ varies with $x$, and $z$ varies with $t$.", "yx zt"),
        ("Regard $y$ as a function of $x$.", "yx"),
        ("The value of $y$, which depends on $x$, is needed.", "yx"),
        ("The volume $V$ changes with time.", "Vt"),
        ("The force $F$ grows with $x$.", "Fx"),
        ("$y$ is assumed to depend on $x$.", "yx"),
        ("Let $y$ be defined implicitly as a function of $x$.", "yx"),
        ("$y$ 依赖于 $x$。", "yx"),
        ("$z$ 是关于 $x$ 和 $y$ 的可微函数。", "zx zy"),
        ("常数 $Z$ 与 $a$ 有关。", "Za"),
        ("$y$ hängt von $x$ ab.", "yx"),
        ("Sei $y$ eine Funktion von $x$ und $t$.", "yx yt"),
    ],
)
def test_dependence(text, pairs):
    assert givens(text) == {rf"\frac{{d{y}}}{{d{x}}}:varying" for y, x in pairs.split()}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Let $z$ be a complex number.", r"z \in \mathbb{C}"),
        ("For complex numbers, $|z|^2 = n z^2$.", r"z \in \mathbb{C}"),
        ("Let $v$ be a complex vector.", r"v: vector; v \in \mathbb{C}^{\ast}"),
        ("$H$ is Hermitian.", r"H: square; H \in \mathbb{C}^{\ast \times \ast}; H: unclear"),
        (
            r"Let $U$ be an $n \times n$ unitary matrix.",
            r"U: matrix; U: square; U \in \mathbb{C}^{n \times n}; U: unclear",
        ),
        (r"Let $A(t)$ be an $n \times n$ matrix.", r"A(t): matrix; A(t) \in R^{n \times n}"),
        ("For square matrices we have $$(A + B)^2 = c I$$", "A: square; B: square"),
        ("For square matrices $A$ and $B$, $A = C$.", "A: square; B: square; A: matrix; B: matrix"),
        ("Let $x$ be a $d$-dimensional row vector.", r"x: row vector; x \in R^{1 \times d}"),
    ],
)
def test_kinds_of_names(text, expected):
    assert givens(text) == set(expected.replace(" ", "").split(";"))


def test_a_row_vector_overrules_its_own_formula():
    kind, shape = facts(r"Let $x \in \mathbb{R}^d$ be a row vector.")
    assert (kind.given, shape.given) == ("x: row vector", r"x \in \mathbb{R}^{1 \times d}")
    assert shape.part > kind.part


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


@pytest.mark.parametrize(
    ("cue", "text", "expected"),
    [
        ("TASK", "Solve $a$.\n\n$$b$$", "x-"),
        ("TASK", "**Exercise 1.** Solve the equation\n$$a$$", "x"),
        ("TASK", "Solve the following equations.\n\n1. $a$\n2. $b$\n\nNext, $c$.", "xx-"),
        ("TASK", "(a) Simplify $a$. (b) Find $x$ such that $b$.", "x-x"),
        ("TASK", "Consider the system $$a$$ and $$b$$", "xx"),
        ("TASK", "The curves meet where $a$. So the roots are $b$ and $c$.", "xxx"),
        ("TASK", "Solving $a$ gives $b$. We find that $c$.", "x--"),
        ("SOLVE", "Solving $a$ gives $b$.", "-x"),
        ("LOOSELY", r"Working in $\mathbb{Z}_7$, $a$. Also $b$.", "xx-"),
        ("LOOSELY", r"For $n \in \mathbb{Z}$, $a$.", "--"),
        ("LOOSELY", "In binary, $a$. In binary classification, $b$.", "x-"),
        ("LOOSELY", "We have $a$ (mod 7).", "x"),
        ("LOOSELY", "The bias is added to every row: $$a$$", "x"),
        ("LOOSELY", "We have $$a$$ where brackets denote concatenation.", "x"),
        ("NEW_CASE", "Case 2: $a$ and $b$.", "x-"),
        ("NEW_CASE", "**Case 2.** Let $a$. Then $b$.", "x-"),
        ("NEW_CASE", "Now consider $a$: $$b$$", "x-"),
        ("NEW_CASE", "As another example, take $a$. Similarly, for $b$. Next, let $c$.", "xxx"),
        ("NEW_CASE", "In this case $a$. Now $b$.", "--"),
    ],
)
def test_which_formulas_have_a_cue(cue, text, expected):
    assert "".join("x" if cue in found.split() else "-" for found in cues(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Soit $a$, où $b$. Donc $c$.",
        "Sia $a$, dove $b$. Quindi $c$.",
        "Seja $a$, onde $b$. Então $c$.",
        "Sea $a$, donde $b$. Entonces $c$.",
        "Пусть $a$, где $b$. Тогда $c$.",
        "$a$ とおく。ここで $b$。よって $c$。",
        "$a$ 라고 하자. 여기서 $b$. 따라서 $c$.",
    ],
)
def test_cues_of_other_languages(text):
    assert cues(text) == ["DEFINE", "WHERE", "HENCE"]


def test_every_pattern_compiles_although_it_is_compiled_late():
    for language in LANGUAGES:
        tables = [Phrases((x, None) for x in (*language.before.values(), *language.after.values()))]
        for value in vars(language.grammar).values() if language.grammar else ():
            if isinstance(value, str):
                compiled(value)
            elif isinstance(value, Phrases):
                tables.append(value)
        for table in tables:
            assert not any(x.fullmatch("") for x, _ in table.candidates(HasEveryWord()))


def test_roles_of_words_inside_a_formula():
    assert cues_of("subject to") == {Cue.CONDITION}
    assert Cue.SET_ZERO in cues_of("令导数为零")


def test_citations():
    text = r"By \eqref{a}, (3) and @eq-b, not f(2): $$x$$ 由式（4）得 $y$"
    assert list(read_cues(scan("a.md", text)).citations.values()) == [("a", "3", "eq-b"), ("4",)]


def test_any_words_are_read():
    pieces = r"""$A$ $x_1,\dots,x_n$ $(i,j)$ $n\times p$ $$a=b$$ $\frac{$ B is are a the
    matrix entry of
    independent with mean or which may negative depends on for square matrices ( ) sei von ,
    . and not x 2 的 是 第 行 列 元素 矩阵 维 向量 其 ： ？ - # """.split()
    pieces.append("\n\n")
    choose = random.Random(2)
    for _ in range(300):
        text = " ".join(choose.choices(pieces, k=25))
        document = scan("a.md", text)
        cues = read_cues(document)
        assert len(cues.of_formulas) == len(document.formulas), text
        assert all(0 <= fact.start < fact.end <= len(text) for fact in cues.facts), text

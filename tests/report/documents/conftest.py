import os
import random
import shutil
import subprocess
from dataclasses import dataclass

import pytest

from symcheck.core.results import FileResult, Prose, Span, Step, Trouble
from symcheck.core.verdict import Assignment, Citation, Edit, Kind, Mend, Point, Sampling, Verdict
from symcheck.report.typeset import vocabulary as v

HOSTILE = [
    r"\input{secret.txt}",
    r"\immediate\write18{touch owned}",
    r"\newwrite\f\openout\f=owned.tex",
    "^^5cinput{secret.txt}",
    r"\csname input\endcsname secret.txt",
    r"\text{\input{secret.txt} $\input{secret.txt}$}",
    r"\begin{input}{secret.txt}",
    r"\begin{array}{@{\input{secret.txt}}c} a \end{array}",
    r"\def\x{\x}\x",
    r"\end{document}",
    "50% a_b_c #1 & ~ $ }{ \\",
    "<script>document.title='owned'</script>",
    r"\text{</math><img src=http://example.invalid/x onerror=alert(1)>}",
    r"\href{javascript:alert(1)}{x} \style{position:fixed}{x}",
    '" onmouseover="alert(1)',
    "{{ 6 * 7 }} << 6 * 7 >> \x00\x1b\u202e\ud800 😀 Ж",
    "\ue000" + b"<u>".hex() + "\ue002",
    "a\n\n\\par b",
]
EXTREME = [
    "{" * 5000,
    r"\hat" * 200 + " x",
    r"\boldsymbol{" * 30 + "x" + "}" * 30,
    "x^{" * 200,
    r"a \over " * 500,
    "W" * 3000,
    r"\sqrt{" + "W+" * 2500 + "}",
    r"\frac{" + "W+" * 100 + "1}{2}",
    r"\begin{bmatrix}" + r"\\".join(["&".join("1" * 30)] * 55) + r"\end{bmatrix}",
    r"\begin{matrix}" + r"\sum_a^b\\" * 500 + r"\end{matrix}",
    r"\text{" + "word " * 300 + "}",
    "x" + "'" * 500,
]


def at(line):
    return Span(line, 1, line, 2)


def given(line, message, **parts):
    return Step(at(line), Verdict(Kind.GIVEN, message), label=f"line {line}", **parts)


@pytest.fixture
def derivation():
    """One step of every kind."""
    point = Point((Assignment("X", (("1", "2"), ("-1/3", "0"))),), (("17",),), (("19",),))
    rank = Citation("$X$ has full column rank", "line 3")
    proved = Verdict(Kind.PROVED, "true", certificate=("both sides expand alike",), point=point)
    solved = Verdict(Kind.PROVED, "true", facts=(rank,), conditions=("$X^T X$ is invertible",))
    mend = Mend("with $-$ here", (), "(a - b)^2 = a^2 - 2ab + b^2", Kind.PROVED, unique=True)
    refuted = Verdict(Kind.REFUTED, "the two sides differ", "false-step", point=point, mend=mend)
    tested = Verdict(Kind.TESTED, "no proof", sampling=Sampling(24, "", "exact rationals"))
    long = " + ".join(rf"\sum_{{i=1}}^n x_i^{power} y_i" for power in range(10))
    items = (
        given(1, "declared", text=r"$X \in \mathbb{R}^{m \times n}$"),
        given(2, "definition", left="L", relation="=", right=r"\|Xw - y\|^2"),
        given(3, "assumption", text=rank.text),
        Prose("Expand, then solve."),
        Step(at(4), proved, r"\nabla L", "=", "2 X^T (X w - y)"),
        Step(at(5), tested, "2 X^T (X w - y)", "=", rf"\left({long}\right)^2", continues=True),
        Step(at(6), solved, "w", "=", "(X^T X)^{-1} X^T y"),
        Step(at(7), refuted, "(a - b)^2", "=", "a^2 + 2ab + b^2"),
        Step(
            at(8),
            Verdict(Kind.ILL_FORMED, "$B$ is not square"),
            text="$B B^{-1} = I$",
            mistake="it inverts a tall matrix",
        ),
        Step(at(9), Verdict(Kind.DOUBTFUL, "holds if $A$ is symmetric"), "A", "=", "A^T"),
        Step(at(10), Verdict(Kind.UNCHECKED, "sets are not supported"), "S", r"\subset", "T"),
    )
    return FileResult("least_squares.py", items, title="Least squares")


@pytest.fixture
def clean():
    step = Step(at(1), Verdict(Kind.PROVED, "true"), "a + b", "=", "b + a")
    return FileResult("clean.md", (step,))


def everywhere(text):
    """A result with `text` in every field that a user can reach."""
    marked = f"{text} ${text}$ `{text}`"
    point = Point((Assignment(text, ((text,),)),), ((text, text),), None, (marked,))
    mend = Mend(marked, (Edit(1, 9, ""),), text, Kind.PROVED, unique=False)
    facts, tried = (Citation(marked, text),), Sampling(1, marked, marked)
    evidence = (facts, (marked,), (marked,), point, tried, mend, (marked,))
    wrong, right = (Verdict(kind, marked, text, *evidence) for kind in (Kind.REFUTED, Kind.TESTED))
    items = (
        Prose(marked, heading=True),
        Prose(marked),
        Step(at(1), wrong, text, text, text, mistake=marked, read_as=text),
        Step(at(1), right, text, "=", text, continues=True),
        Step(at(1), wrong, text=marked),
        Step(Span(1, 1, 1, len(text) + 1), Verdict(Kind.UNCHECKED, marked)),
    )
    return FileResult(text, items, (Trouble(marked, at(1)),), (text,), marked)


def showing(formulas):
    verdict = Verdict(Kind.GIVEN, "")
    return FileResult("formulas.md", tuple(Step(at(1), verdict, "x", "=", f) for f in formulas))


@pytest.fixture
def hostile():
    return [everywhere(text) for text in HOSTILE]


@pytest.fixture
def harmless():
    return everywhere("a + b")


@pytest.fixture
def extreme():
    return showing(EXTREME)


@pytest.fixture
def allowed():
    """Every command of the allow-list, used as it should be."""
    return [
        *(f"a {symbol} b" for symbol in sorted(v.SYMBOLS)),
        *(name + "{A}" * count for name, count in v.ARGUMENT_COUNTS.items()),
        *(rf"\left{sign} x \right{sign}" for sign in v.DELIMITERS),
        *(f"{size}(" for size in sorted(v.SIZES)),
        *(rf"\begin{{{name}}}{{cc}} a & b \\ [c] & d \end{{{name}}}" for name in v.TABLES),
        *(rf"\begin{{{name}}}{{1}} a &= b \\ &= d \end{{{name}}}" for name in sorted(v.ALIGNMENTS)),
        *v.ABBREVIATIONS,
        r"\sum_{\substack{i = 1 \\ g_i & = k}} x_i",
    ]


def jumbles(count, seed):
    """Allowed commands and TeX's special characters in any order."""
    structure = [*"{}{}^_^_&'[]$%#~ x1α²\u0302é", "\\\\", "\\", r"\left", r"\right", r"\limits"]
    structure += [r"\begin{cases}", r"\begin{aligned}", r"\begin{array}", r"\end{cases}", r"\over"]
    structure += [r"\text", r"\substack", r"\not", r"\middle", r"\bf", r"\big", r"\foo", r"\color"]
    pools = [structure, structure, sorted(v.SYMBOLS), list(v.ARGUMENT_COUNTS), list(v.ALIASES)]
    chance = random.Random(seed)
    return [
        " ".join(chance.choice(chance.choice(pools)) for _ in range(chance.randint(1, 25)))
        for _ in range(count)
    ]


@pytest.fixture
def every_formula(allowed):
    return showing([*allowed, *jumbles(400, seed=0)])


def need(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    if missing:
        leave = pytest.fail if os.environ.get("SYMCHECK_REQUIRE_PROGRAMS") else pytest.skip
        leave(f"not installed: {', '.join(missing)}")


@pytest.fixture(scope="session")
def programs():
    return need


@dataclass
class Typeset:
    log: str
    text: str  # with each run of white space as one space


@pytest.fixture
def pdflatex(tmp_path):
    """Compile a file of `tmp_path` with shell escape ON, so that a leak would show."""
    need("pdflatex", "pdftotext")

    def run(name):
        command = ["pdflatex", "-shell-escape", "-interaction=nonstopmode", "-halt-on-error", name]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
        log = (tmp_path / name).with_suffix(".log").read_text(errors="replace")
        assert done.returncode == 0, log[-2000:]
        return Typeset(log, _text_of((tmp_path / name).with_suffix(".pdf")))

    return run


def _text_of(pdf):
    done = subprocess.run(["pdftotext", "-layout", pdf, "-"], capture_output=True, check=True)
    return " ".join(done.stdout.decode().split())


@pytest.fixture
def text_of():
    need("pdftotext")
    return _text_of

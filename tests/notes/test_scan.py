import json
import random
import subprocess
import sys

import pytest

from symcheck.core.results import Span
from symcheck.latex.tidy import tokenize
from symcheck.notes.scan import MOST_CHARACTERS, Boundary, Formula, Given, Words, scan


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    (folder / ".git").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder


def squeezed(text):
    return " ".join(text.split())


def maths(text, path="note.md"):
    return [squeezed(formula.text) for formula in scan(path, text).formulas]


def expanded(document):
    return ["".join(t.text for t in tokenize(f.text, f.macros)) for f in document.formulas]


def divisions(text, path):
    boundaries = [part for part in scan(path, text).parts if isinstance(part, Boundary)]
    return [("" if part.opens else "/") + part.division for part in boundaries]


def warnings(document):
    assert not any(trouble.fatal for trouble in document.troubles)
    return [trouble.message for trouble in document.troubles]


def save(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in cells]})


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (r"so $a$, $$b$$, \(c\) and \[d\] hold", ["a", "b", "c", "d"]),
        ("then\n$$\na\n=\nb\n+ c\n$$\nholds", ["a = b + c"]),
        ("$$\na\n\n= b\n$$", ["a = b"]),
        ("$a$$b$", ["a", "b"]),
        ("$ a + b $ and $c $和$ d$", ["a + b", "c", "d"]),
        (r"$x \text{ if $y$ }$", [r"x \text{ if $y$ }"]),
        (r"\[a \\[2pt] b\]", [r"a \\[2pt] b"]),
        (r"see \begin{align*}a\end{align*}", [r"\begin{align*}a\end{align*}"]),
        (r"\\(a\\) and \\[b\\]", ["a", "b"]),
        ("```math\na\n```\n~~~ math\nb\n~~~", ["a", "b"]),
        ("```{math}\n:label: one\na\n```\n{math}`b` and $`c`$", ["a", "b", "c"]),
        ("````{note}\n$a$\n```python\n$b$\n```\n$c$\n````", ["a", "c"]),
        ("```{math}\na\n\nb\n```", ["a", "b"]),
        ("{% highlight r %}\n$a$\n{% endhighlight %} $b$", ["b"]),
        ("::: {.callout-note}\n$a$\n:::", ["a"]),
        ("> $$\n> a\n> > b\n> $$", ["a b"]),
        ("$$\na\n> b\n$$", ["a > b"]),
        ("> $$\n> a\n>  = b\n> $$", ["a = b"]),
        ("1. first\n\n    $$\n    a\n    $$", ["a"]),
        ("$$\na\n\n    + b\n$$", ["a + b"]),
        ("| $a$ | $b$ |\n|---|---|\n| $5 | $6 |", ["a", "b"]),
        (r"$x\_i &lt; y^\*$", ["x _i < y^ *"]),
        ("$$a <!-- + b -->$$", ["a"]),
        ("It costs $5 or $6, so $x$ is $2n$.", ["x", "2n"]),
        ("From $5-$10, or US$20. Now $x = 1$.", ["x = 1"]),
        ("It is 5$ here and 6$ there", []),
        ("价格是$5，而$x$未知", ["x"]),
        ("Set $HOME and $PATH.", []),
        (r"\$a\$ and `$b$` and ``$c` $``", []),
        ("```python\n$a$\n```\n```{r}\nd$x + d$y\n```\n$b$", ["b"]),
        ("- item\n  ```\n  $a$\n  ```\n> ```\n> $b$\n\n$c$", ["c"]),
        ("text\n\n    $a$\n\n$b$", ["b"]),
        ("<!-- $a$\n\n$b$ --> <code>$c$</code> [$d$](http://x.example/$e$)", ["d"]),
        ("---\ntitle: $a$\n---\n$b$", ["b"]),
        ("a lone $ sign\n\nand $b$", ["b"]),
    ],
)
def test_markdown_formulas(text, found):
    assert maths(text) == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("$a$ % $b$\n5\\% $c$", ["a", "c"]),
        ("\\[a % + b\n% \\]\n+ c\\]", ["a + c"]),
        ("$a\n% remark\n+ b$", ["a + b"]),
        (r"\verb|$a$| \url{x%y} $b$ \begin{lstlisting}$c$\end{lstlisting}", ["b"]),
        (r"\iffalse $a$ \ifx $b$ \fi $c \iff d$ \else $e$ \fi", ["e"]),
        (r"\begin{document}$a$\end{document}$b$", ["a"]),
        (r"one\\[2pt] two\\\(a\)", ["a"]),
        (r"\newcommand{\f}{$a$} $b$", ["b"]),
        (r"\date{$a$} \begin{document} $b \pause \uncover<2->{+ c}$", ["b {+ c}"]),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a \ee", [r"\be a \ee"]),
        (r"\newcommand\eq[1]{\begin{align}#1\end{align}} \eq{a} b", [r"\eq{a}"]),
        (r"\newenvironment{e}{\[}{\]} \begin{e}a\end{e}", ["a"]),
    ],
)
def test_latex_formulas(text, found):
    assert maths(text, "note.tex") == found


def test_plain_text_has_no_indented_code():
    assert maths("text\n\n    $a$", "note.txt") == ["a"]


def test_a_display_left_open_costs_only_itself():
    document = scan("note.md", "$$ a\n\nAnd then we have\n\n$$ b $$")
    assert [f.text for f in document.formulas] == [" b "]
    assert [trouble.span for trouble in document.troubles] == [Span(1, 1, 1, 3)]


def test_what_is_known_of_a_formula():
    text = "$a$\n\n$$\n\\begin{aligned}b\\end{aligned}\n$$ {#eq-b}\n\n```{math}\n:label: c\nc\n```"
    found = [(f.display, f.environment, f.label) for f in scan("note.qmd", text).formulas]
    assert found == [(False, "", ""), (True, "aligned", "eq-b"), (True, "", "c")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("space", [" ", "\u00a0", "\u3000"])
def test_places_do_not_depend_on_how_the_file_was_saved(line_end, start, space):
    text = "# 标题\n```\n$z$\n```\n> 设 $$a\n> = b$$\n".replace("\n", line_end).replace(" ", space)
    document = scan("note.md", start + text)
    (formula,) = document.formulas
    assert document.title == "标题"
    assert document.span_in(formula) == Span(5, 7, 6, 6)
    assert document.sources[0][formula.start + formula.text.index("=")] == "="


def test_words_lose_their_markup_and_keep_references():
    def words(text, path):
        return [squeezed(p.text) for p in scan(path, text).parts if isinstance(p, Words)]

    assert words("a **[tall](x.md)** `code` <b>one</b> $X$", "a.md") == ["a tall one"]
    assert words(r"by~\eqref{a} \emph{and}\cite{b} $X$", "a.tex") == [r"by \eqref{a} and"]


def test_divisions():
    text = "Title\n=====\n**Lemma 2 (mine).** a\n\n*Proof.* b $\\square$\n\n- c\n\n证明：d 证毕"
    found = "heading theorem proof /proof list item /item /list proof /proof"
    assert divisions(text, "a.md") == found.split()
    text = "::: {#thm-a}\na\n:::\n```{prf:proof}\nb\n```\n## Exercise 3\nProof is hard."
    assert divisions(text, "a.md") == "theorem /theorem proof /proof heading exercise".split()
    text = r"\newtheorem{s}{Lemma} \section*{A} \begin{frame}\begin{s}\item\end{s}\end{frame}"
    assert divisions(text, "a.tex") == "heading frame theorem item /item /theorem /frame".split()


@pytest.mark.parametrize(
    ("path", "form"), [("a.md", "<!-- {} -->"), ("a.md", "% {}"), ("a.tex", "% {}")]
)
def test_comments_to_symcheck(path, form):
    def scanned(*comments):
        return scan(path, "".join(form.format(c) + "\n" for c in comments) + "$a$ $b$")

    document = scanned("symcheck: given A > 0", "symcheck: ignore", "symcheck is run on this")
    (given,) = [part for part in document.parts if isinstance(part, Given)]
    assert document.sources[0][given.start : given.end] == given.text == "A > 0"
    assert [f.ignored for f in document.formulas] == [True, False]
    assert not document.troubles
    assert '"given"' in warnings(scanned("symcheck: givne A > 0"))[0]
    assert "symcheck: ignore" in warnings(scanned("symchek: ignore"))[0]
    assert "needs a fact" in warnings(scanned("symcheck: given"))[0]
    assert "no formula" in warnings(scan(path, form.format("symcheck: ignore")))[0]


def test_each_formula_has_the_macros_of_its_place():
    text = "$\\newcommand{\\v}{a}$ $\\v$\n\n\\renewcommand{\\v}{b}\n$\\v$ $\\def\\v{c}\\v$ $\\w$"
    assert expanded(scan("a.md", text, macros=r"\def\w{d}")) == ["a", "b", "c", "d"]
    text = r"\def\v{a} \begin{frame}\def\v{b} $\v$ \end{frame} $\v$"
    assert expanded(scan("a.tex", text)) == ["b", "a"]
    assert expanded(scan("a.tex", r"\NewDocumentCommand{\v}{m m}{#2#1} $\v{a}{b}$")) == ["ba"]
    text = "---\nmath:\n  '\\v': 'a+#1'\nheader-includes:\n  - \\def\\w{c}\n---\n$\\v{b}\\w$"
    assert expanded(scan("a.md", text)) == ["a+bc"]


def test_includes_give_macros_and_chapters(project):
    files = {"style/a.tex": r"\input{style/b}\def\v{\w}", "b.sty": r"\def\u{y}", "one.tex": "$z$"}
    save(project, files | {"style/b.tex": r"\def\w{x}"})
    text = r"\documentclass{book}\usepackage{amsmath,b}\input{style/a}"
    document = scan("main.tex", text + r"\begin{document}\include{one}$\v\u$")
    assert expanded(document) == ["xy"]
    assert set(document.dependencies) >= {
        project / n for n in [*files, "style/b.tex", "amsmath.sty"]
    }
    assert document.chapters == (project / "one.tex",)
    assert not document.troubles


def test_faulty_includes_are_warnings(project):
    save(project, {"loop.tex": r"\input{loop}", "../outer.tex": r"\def\v{x}"})
    (project / "link.tex").symlink_to(project.parent / "outer.tex")
    (project / "old.tex").write_bytes(b"caf\xe9")
    text = r"\input{loop}\input{gone}\input{../outer}\input{link}\input{old} $\v$"
    document = scan("main.tex", text)
    causes = ["includes itself", "not found", "outside the", "outside the", "--encoding"]
    assert all(c in w for c, w in zip(causes, warnings(document), strict=True))
    assert expanded(document) == [r"\v"]
    assert project / "gone.tex" in document.dependencies


def test_includes_that_multiply_stop(project):
    save(project, {f"{n}.tex": rf"\input{{{n + 1}}}" * 9 for n in range(12)} | {"12.tex": ""})
    assert "limit" in warnings(scan("main.tex", r"\input{0}"))[0]


def test_a_chapter_gets_the_macros_of_its_document(project):
    main = r"\documentclass{book}\input{macros}\input{gone}\include{parts/one}\def\v{late}"
    other = r"\documentclass{book}\def\v{other}"
    save(project, {"a.tex": other, "main.tex": main, "macros.tex": r"\def\v{x}"})
    save(project, {"parts/one.tex": r"$\v$"})
    document = scan("parts/one.tex", r"$\v$")
    assert expanded(document) == ["x"]
    assert {project / "main.tex", project / "macros.tex"} <= set(document.dependencies)
    assert not document.troubles


def test_notebook():
    text = notebook(("markdown", r"$\def\v{a}$"), ("code", "$b$"), ("markdown", ["x\n", r"$\v$"]))
    document = scan("a.ipynb", text)
    assert expanded(document) == expanded(scan("-", text)) == ["a"]
    assert document.span_in(document.formulas[0]) == Span(2, 2, 2, 4, cell=3)


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        '{"cells": [1]}',
        "[" * 100_000,
        notebook(("markdown", 1)),
        notebook(("Markdown", "$a = b$")),
    ],
    ids=range(6),
)
def test_a_broken_notebook_is_refused(text):
    (trouble,) = scan("a.ipynb", text).troubles
    assert trouble.fatal and "not a notebook" in trouble.message


def test_a_huge_note_is_refused():
    (trouble,) = scan("a.md", "a" * (MOST_CHARACTERS + 1)).troubles
    assert trouble.fatal and "longer than" in trouble.message


PIECES = r"""$ $$ \( \) \[ \] \\ \ { } ` ``` ```math ```{proof} ::: :::{math} > - # % <!-- -->
x 5 中
\begin{align} \end{align} \begin{proof} \end{proof} \def\v \v \newcommand \input{a} \section \item
\iffalse \fi \text{ symcheck: given ignore **Proof.** --- === <code> \title \begin{document} &lt;
\newif\ifa \ifa \else \iftrue \def\h#1{} \h{ \def\m#1{$#1$} \m{ \footnote{ \NewEnviron{e}{\[\BODY\]}
\begin{e} \end{e} \begin{tabular} \begin{tikzpicture} \end{tikzpicture} %% ~~ | (a) !!! [^1]: =
""".split()
PIECES += ["\n", "\n", "\n", "\n\n", " ", "    ", "\r\n", "\0"]


@pytest.mark.parametrize("path", ["a.md", "a.tex"])
def test_any_text_is_scanned_and_every_part_is_where_it_says(path):
    choose = random.Random(1)
    for _ in range(1000):
        text = "".join(choose.choices(PIECES, k=choose.randrange(40)))
        document = scan(path, text)
        reached, unclosed = 0, []
        for part in document.parts:
            there = text[part.start : part.end]
            assert len(there) == len(part.text), text
            assert all(a == b or a in " \n<" for a, b in zip(part.text, there, strict=True)), text
            if isinstance(part, Formula | Words):
                assert part.start >= reached, text
                reached = part.end
            elif isinstance(part, Boundary) and part.paired and part.opens:
                unclosed.append(part.division)
            elif isinstance(part, Boundary) and part.paired:
                assert unclosed.pop() is part.division, text
        assert not unclosed, text


def test_scanning_needs_no_sympy():
    code = "import sys, symcheck.notes.scan; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_note_of_backticks_is_refused():
    (trouble,) = scan("a.md", "` " * 800_000).troubles
    assert "more than 200,000 backticks" in trouble.message

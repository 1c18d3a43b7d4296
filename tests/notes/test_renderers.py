"""What is typeset is found, what is not is left alone, and what is passed over is told."""

import json

import pytest

from symcheck.latex.tidy import tokenize
from symcheck.notes.scan import Boundary, Formula, outermost, scan, scan_with_chapters


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def scanned(suffix, text):
    if suffix == "ipynb":
        text = json.dumps({"cells": [{"cell_type": "markdown", "source": text}]})
    return scan(f"note.{suffix}", text)


def read(document):
    """Each formula as the reader gets it, without its environments."""
    texts = ([t.text for t in tokenize(f.text, f.macros)] for f in document.formulas)
    return ["".join(t for t in x if not t.startswith((r"\begin", r"\end"))) for x in texts]


def outline(document):
    return " ".join(
        part.text if isinstance(part, Formula) else "/" * (not part.opens) + part.division
        for part in document.parts
        if isinstance(part, Formula | Boundary)
    )


MARKERS = """a. a) (a) (iv) iii. A) (12) #. (@) (@good) [^1]: [^a-note]: : ~ - 10.""".split()
OPENINGS = ['=== "Tab"', '===+ "Tab"', "!!! note", '???+ tip "Hint"', "!!!note", "[^1]:", "(a)"]
MARKDOWN = [
    *(("qmd", f"Term\n\n{marker} Words,\n\n    $$a=b$$\n") for marker in MARKERS),
    *(("md", f"{opening}\n\n    $$\n    a=b\n    $$\n") for opening in OPENINGS),
    ("md", '!!! note\n\n    === "Tab"\n\n        1. Words\n\n            $$a=b$$'),
    ("md", "Term\n:   Words\n\n\t$$a=b$$"),
    ("md", "> (a) Words\n>\n>     $$a=b$$"),
    ("md", "1. Words\n\n   (a) more\n\n       $$a=b$$"),
    ("md", "```{container} box\n$$a=b$$\n```"),
    ("md", "````{grid} 2\n```{grid-item-card} Title\n:link: x\n$$a=b$$\n```\n````"),
    ("md", "```{admonition} Why $a=b$\n---\nclass: $x$\n---\n```"),
    ("md", "```{math} a=b\n```"),
    ("md", ":::{math}\n:label: x\n\na=b\n:::"),
    ("md", "```{math}\n---\nlabel: x\n---\na=b\n```"),
    ("md", "```ad-note\n$a=b$\n```"),
    ("md", "/// details | Title\n\n    $$a=b$$\n///"),
    ("md", "```{code-cell} python\n$x=y$\n```\n```{r}\n$x=y$\n```\n$a=b$"),
    ("Rmd", "```{theorem, name='T'}\n$a=b$\n```\n```{glsl}\n$x=y$\n```"),
    ("qmd", "% of cases with $a=b$"),
    ("qmd", "::: {.content-hidden}\n$$\\def\\v{a}$$\n:::\n$\\v=b$"),
    ("md", '<script type="math/tex; mode=display">a=b</script>'),
    ("md", "{{< katex display >}}a=b{{< /katex >}}"),
    ("md", "{{< math >}}$$a=b$${{< /math >}}"),
    ("md", "{% katex %}a=b{% endkatex %}"),
    ("md", "---\n## Part 1\n\n$$a=b$$\n\n---\n"),
    ("md", "---\nTask: expand\n\n$$a=b$$\n\n---\n"),
    ("ipynb", "---\nTask: show $a=b$\n---"),
    ("md", "| cost ($) | $a=b$ |"),
    ("md", "| cost in $ | $a=b$ |"),
    ("md", "Cost [$] and $$a=b$$"),
    ("md", "Rate ($/h): $a=b$"),
    ("md", "It is in US$ and $ a=b $ holds"),
    ("md", "Pay $5 if $a=b$"),
    ("md", "Pay $5: $a=b$"),
    ("md", "Pay 5$, so $$a=b$$"),
    ("md", "The $ sign: **$a=b$**"),
    ("md", "- $5\n- $a=b$"),
    ("md", "%% one remark\n$a=b$\n%% another"),
    ("md", "%% a remark %% $a=b$ %% another %%"),
]
ALIGN = r"\begin{align}#1\end{align}"
USED = r"\begin{e}a=b\end{e}"
LATEX = [
    rf"\def\ba#1\ea{{{ALIGN}}} \ba a=b \ea",
    r"\def\[#1\]{\begin{align}#1\end{align}} \[a=b\]",
    r"\def\be{\[}\def\ee{\]} \be a=b \ee",
    r"\def\be{$$}\def\ee{$$} \be a=b \ee",
    r"\let\be\[ \let\ee\] \be a=b \ee",
    r"\def\ee{\end{equation}} \begin{equation} a=b \ee",
    r"\def\be{\begin{equation}} \be a=b \end{equation}",
    r"\def\be{\begin{equation}\begin{split}}\def\ee{\end{split}\end{equation}} \be a=b \ee",
    r"\newcommand\m[1]{$#1$} \m{a=b}",
    r"\newcommand\m[2][]{\begin{center}\fbox{$\displaystyle #2$}\end{center}} \m[x]{a=b}",
    r"\newcommand\m[1]{$$#1$$} \m{a=b}",
    r"\ensuremath{a=b}",
    r"\NewEnviron{e}{\begin{align}\BODY\end{align}}" + USED,
    r"\NewEnviron{e}{\begin{equation}\scalebox{1.2}{$\BODY$}\end{equation}}" + USED,
    r"\newenvironment{e}{\equation\aligned}{\endaligned\endequation}" + USED,
    r"\newenvironment{e}{\csname align*\endcsname}{\csname endalign*\endcsname}" + USED,
    r"\newenvironment{e}{\begin{center}$\displaystyle}{$\end{center}}" + USED,
    r"\newenvironment{e}{$$}{$$}" + USED,
    r"\newenvironment{e}{\begin{equation}\begin{array}{rcl}}{\end{array}\end{equation}}" + USED,
    r"\def\be{\[}\def\ee{\]}\newenvironment{e}{\be}{\ee}" + USED,
    r"\newenvironment{d}{\[}{\]}\newenvironment{e}{\begin{d}}{\end{d}}" + USED,
    r"\NewDocumentEnvironment{e}{}{\begin{gather}}{\end{gather}}" + USED,
    r"\NewDocumentEnvironment{e}{o +b}{\[#2\]}{}" + USED,
    r"\newenvironment{e}[1]{\begin{equation}\label{#1}}{\end{equation}}\begin{e}{x}a=b\end{e}",
    r"\newenvironment{e}{Let \[x\]}{} \begin{e}$a=b$\end{e}",
    r"\begin{IEEEeqnarray}{rCl}a=b\end{IEEEeqnarray}",
    r"\begin{empheq}[box=\fbox]{align}a=b\end{empheq}",
    r"\begin{dmath}[label={x}]a=b\end{dmath}",
    r"\newif\ifx@ \newif\ifon\ontrue \ifon $a=b$ \else $x$ \fi",
    r"\newif\ifon \ifon\def\v{x}\else\def\v{a}\fi $\v=b$",
    r"\newif\ifon \def\v{\ifon a\else x\fi} \ontrue $\v=b$",
    r"\newif\ifon $a \ifon + x \else = \fi b$",
    r"\newif\ifon \newcommand\s[1]{\ifon#1\fi} \ontrue \s{$a=b$}",
    r"\newif\ifon \DeclareOption{on}{\ontrue} \ifon $a=b$ \fi",
    r"\newif\ifon \ifpdf\ontrue\fi \ifon $a=b$ \fi",
    r"\newif\ifon \ifon\endinput\fi $a=b$",
    r"\newcommand\hide{\iffalse} $a=b$",
    r"\newtoggle{on}\toggletrue{on} \iftoggle{on}{\def\v{a}}{\def\v{x}} $\v=b$",
    r"\ifx\v\undefined\def\v{a}\else\def\v{x}\fi $\v=b$",
    r"\ifunknown $a=b$ \fi",
    r"\newcommand\first[2]{#1} \first{$a=b$}{$x$}",
    r"\excludecomment{e}\includecomment{e} \begin{e}$a=b$\end{e}",
]


@pytest.mark.parametrize(("suffix", "text"), [*MARKDOWN, *(("tex", text) for text in LATEX)])
def test_typeset_maths_is_found(suffix, text):
    document = scanned(suffix, text)
    assert read(document) == ["a=b"]
    assert not document.troubles and not document.skipped


HIDDEN = r"\begin{e} $x=y$ \end{e}"
UNREAD_LATEX = [
    r"\newif\ifdraft \ifdraft $x=y$ \fi",
    r"\newif\ifdraft\drafttrue \ifdraft \else \ifx ab $x=y$ \fi \fi",
    r"\newif\ifdraft\drafttrue \unless\ifdraft $x=y$ \fi",
    r"\let\ifdraft\iffalse \ifdraft{ $x=y$ }\fi",
    r"\iffalse \ifthenelse{a}{b}{c} $x=y$ \fi",
    r"\iftrue\else $x=y$ \fi",
    r"\if0 $x=y$ \fi",
    r"\def\blind{0} \if1\blind $x=y$ \fi",
    r"\def\level{1} \ifnum\level>1 $x=y$ \fi",
    r"\ifdefined\answers $x=y$ \fi",
    r"\newbool{on} \ifbool{on}{$x=y$}{}",
    r"\newboolean{on}\setboolean{on}{true} \ifthenelse{\not\boolean{on}}{$x=y$}{}",
    r"\def\mode{short} \ifthenelse{\equal{\mode}{long}}{$x=y$}{}",
    r"\newcommand{\hide}[1]{} \hide{ $x=y$ }",
    r"\newcommand{\hide}[2][]{\ignorespaces} \hide[me]{ $x=y$ }",
    r"\long\def\hide#1{} \let\old\hide \old{ $x=y$ }",
    r"\def\hide#1{} \newcommand\old[1]{\hide{#1}} \old{ $x=y$ }",
    r"\long\def\hide#1\endhide{} \hide $x=y$ \endhide",
    r"\newif\ifon \newcommand\s[1]{\ifon#1\fi} \s{$x=y$}",
    r"\NewDocumentCommand\hide{+m}{} \hide{$x=y$}",
    r"\excludecomment{e}" + HIDDEN,
    r"\NewEnviron{e}{}" + HIDDEN,
    r"\newif\ifon\NewEnviron{e}{\ifon\BODY\fi}" + HIDDEN,
    r"\newenvironment{e}{\comment}{\endcomment}" + HIDDEN,
    r"\newenvironment{e}{\setbox0\vbox\bgroup}{\egroup}" + HIDDEN,
    r"\sout{$x=y$}",
    r"\newenvironment{e}{\[2(}{)\]} \begin{e} x=y \end{e}",
    r"\begin{unknown} x=y^2 \end{unknown}",
    r"\begin{tikzpicture}[a=b]" + "\n" + r"\node {$x=y$}; \end{tikzpicture}",
]
UNREAD_MARKDOWN = [
    "%%\nA first try:\n\n$$\nx=y\n$$\n%%",
    "Words %% $x=y$ %%",
    "% $x=y$",
    "~~$x=y$~~",
    "<del>$x=y$</del>",
    "Words\n\n    $$x=y$$",
    "```\n$$\nx=y\n$$\n```",
    "```{eval-rst}\n.. math:: x=y\n```",
    "::: {.content-hidden}\n$x=y$\n:::",
]


@pytest.mark.parametrize(
    ("suffix", "text"), [*(("tex", x) for x in UNREAD_LATEX), *(("md", x) for x in UNREAD_MARKDOWN)]
)
def test_maths_that_is_passed_over_is_told(suffix, text):
    document = scanned(suffix, text + "\n\n$a=b$")
    assert read(document) == ["a=b"]
    (skipped,) = document.skipped
    assert "x=y" in skipped.text == document.sources[0][skipped.start : skipped.end]


def test_code_and_comments_are_passed_over_in_silence():
    assert not scanned("md", "<!-- $x=y$ -->\n\n    d$x = d$y\n\n```tex\n$$x=y$$\n```").skipped
    assert not scanned("tex", "% $x=y$\n\\begin{tikzpicture}[a=b]$x$\\end{tikzpicture}").skipped
    document = scanned("tex", "% symcheck: ignore\n\\iffalse $x=y$\n% symcheck: given x\n\\fi $a$")
    assert not document.skipped and not document.troubles
    assert [type(part) for part in document.parts] == [Formula]
    assert not document.formulas[0].ignored


def test_a_macro_that_may_mean_two_things_is_undefined():
    assert read(scanned("tex", r"\ifpdf\def\s{+}\else\def\s{-}\fi $a\s b$")) == [r"a\sb"]


@pytest.mark.parametrize(
    ("suffix", "text", "expected"),
    [
        (
            "md",
            "1. $a$\n   - $b$\n2. $c$\n\n$d$",
            "list item a list item b /item /list /item item c /item /list d",
        ),
        ("md", "- $$a\n- b$$ $c$", "list item a\n- b c /item /list"),
        ("md", "| $a$ |\n| $b$ |\n$c$", "table row a /row row b /row /table c"),
        ("md", "!!! example\n    $a$\n\n$b$", "example a /example b"),
        ("md", "> [!tip]\n> $a$\n\n> [!example] $b$\n\n$c$", "box a /box example b /example c"),
        ("qmd", ":::: {.x #exm-a}\n- $a$\n:::\n$b$", "example list item a /item /list /example b"),
        ("qmd", "---\nformat: revealjs\n---\n$a$\n\n---\n\n$b$", "a frame b"),
        ("ipynb", "::: note\n$a$", "cell box a /box /cell"),
        (
            "tex",
            r"\def\bi{\begin{itemize}} \bi\item $a$\item $b$\end{itemize} $c$",
            "list item a /item item b /item /list c",
        ),
        ("tex", r"\begin{tabular}{l}$a$\\$b$\end{tabular}", "table row a /row row b /row /table"),
        ("tex", r"\begin{center}$a$\footnote{$b$}\end{center}$c$", "a footnote b /footnote c"),
        ("tex", r"\end{proof}\begin{example}\begin{x}$a$", "example box a /box /example"),
    ],
)
def test_divisions_nest(suffix, text, expected):
    assert outline(scanned(suffix, text)) == expected


def test_items_know_their_depth():
    parts = scanned("md", "- a\n  - b\n- c").parts
    items = [x for x in parts if isinstance(x, Boundary) and x.division == "item" and x.opens]
    assert [item.level for item in items] == [1, 2, 1]


def test_a_document_and_its_chapters_are_read_in_order(project):
    files = {
        "setup.tex": r"\newif\ifdraft \def\v{a}",
        "one.tex": r"$\v$ \input{two} \def\v{c} \ifdraft $x$ \fi \[",
        "two.tex": r"\documentclass[main]{subfiles}\begin{document}$b$\end{document}",
        "old.tex": "$x$",
        "report.tex": "% Written by symcheck.\n$x$",
    }
    for name, text in files.items():
        (project / name).write_text(text)
    main = r"""\documentclass{book}\input{setup}\begin{document}$z$\include{one}
        \ifdraft\input{old}\fi \input{two}\input{report}$\v$\end{document}"""
    document = scan_with_chapters("main.tex", main)
    assert read(document) == ["z", "a", "b", "c"]
    chapters = [document.chapter_of(formula.source) for formula in document.formulas]
    assert [x and x.path.name for x in chapters] == [None, "one.tex", "two.tex", None]
    assert document.sources == (main, files["one.tex"], files["two.tex"])
    assert [len(x.troubles) for x in (document, *document.included)] == [0, 1, 0]
    assert outermost({**files, "main.tex": main, "one.md": ""}) == ["main.tex", "one.md"]
    assert outermost({"a.tex": r"\input{b}", "b.tex": r"\input{a}"}) == ["a.tex"]

    (project / "main.tex").write_text(main)
    assert read(scan("one.tex", files["one.tex"])) == ["a"]

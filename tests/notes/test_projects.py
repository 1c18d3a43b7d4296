"""Macros are found where the renderer finds them, and each format is read as it is rendered."""

import random

import pytest

from symcheck.latex.tidy import tokenize
from symcheck.notes import NoteOptions, check_note
from symcheck.notes.scan import Boundary, Formula, Given, scan


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


def save(project, files):
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)


def read(document):
    texts = ([t.text for t in tokenize(f.text, f.macros)] for f in document.formulas)
    return ["".join(t for t in x if not t.startswith((r"\begin", r"\end"))) for x in texts]


def outline(document):
    return " ".join(
        part.text.strip()
        if isinstance(part, Formula | Given)
        else "/" * (not part.opens) + part.division + str(part.level or "") * (not part.paired)
        for part in document.parts
        if isinstance(part, Formula | Boundary | Given)
    )


USE = r"$\mine{x}$"
LATEX = r"\newcommand{\mine}[1]{#1+\pi}"
SCRIPT = r"""MathJax = {tex: {macros: {
  // mine: "wrong",
  other: 'it\'s', /* mine: "wrong" */
  mine: ["#1+\\pi", 1],
}}};"""
SITES = [
    {"_quarto.yml": "format:\n  pdf:\n    include-in-header: tex/m.tex", "tex/m.tex": LATEX},
    {"_quarto.yml": f"format:\n  pdf:\n    include-in-header:\n    - text: |\n        {LATEX}"},
    {"_quarto.yml": "include-in-header: [{file: m.html}]", "m.html": f"<script>{SCRIPT}</script>"},
    {"_quarto.yml": "include-before-body: m.html", "m.html": rf"<div hidden>\({LATEX}\)</div>"},
    {"_quarto.yml": "metadata-files: [a.yml]", "a.yml": f"header-includes: '{LATEX}'"},
    {"_quarto.yml": "", "docs/_metadata.yml": "include-in-header: ../m.sty", "m.sty": LATEX},
    {"_output.yml": "bookdown::pdf_book:\n  includes: {in_header: m.tex}", "m.tex": LATEX},
    {"_config.yml": r"sphinx: {config: {mathjax3_config: {tex: {macros: {mine: ['#1+\pi', 1]}}}}}"},
    {"_config.yml": r'mathjax_config: {TeX: {Macros: {"mine": ["#1+\\pi", 1]}}}'},
    {"_config.yml": "", "_static/maths.js": SCRIPT},
    {"myst.yml": r"project: {math: {'\mine': '#1+\pi'}}"},
    {"myst.yml": "extends: m.yml", "m.yml": r"project: {math: {'\mine': {macro: '#1+\pi'}}}"},
    {
        "mkdocs.yml": "x: !!python/name:os.system\nextra_javascript: [js/m.js, 'https://a.b/c.js']",
        "docs/js/m.js": SCRIPT,
    },
    {
        "mkdocs.yml": "docs_dir: src\nextra_javascript: [{path: k.js}]",
        "src/k.js": r'render(body, {macros: {"\\mine": String.raw`#1+\pi`}})',
    },
    {"mkdocs.yml": "theme: {custom_dir: look}", "look/partials/head.html": SCRIPT},
    {"_config.yml": "", "_includes/head/custom.html": f"<!-- macros: {{mine: 'no'}} -->{SCRIPT}"},
    {"_config.yml": "", "_layouts/post.html": f"{{% raw %}}$${LATEX}$${{% endraw %}}"},
    {
        "_config.yml": "",
        "_includes/head.html": """<script src="{{ '/assets/m.js' | relative_url }}"></script>""",
        "assets/m.js": SCRIPT,
    },
    {"docs/conf.py": r"""raise SystemExit; c = {'macros': {'mine': [r'#1+\pi', 1], 'a': f(2)}}"""},
    {"docs/conf.py": r"""c['tex']['macros'] = {"mine": ("#1+\pi", 1)}"""},
    {"docusaurus.config.js": r"""plugins: [[katex, {macros: {'\\mine': '#1+\\pi'}}]]"""},
]


@pytest.mark.parametrize("files", SITES)
def test_a_site_gives_its_macros(project, files):
    save(project, files)
    document = scan("docs/part/page.md", USE)
    assert read(document) == [r"x+\pi"]
    assert {project / name for name in files} <= set(document.dependencies)
    assert not document.troubles


@pytest.mark.parametrize(
    "files",
    [
        {"_config.yml": "", "_static/m.js": r'macros: {mine: "\\pi" + suffix}'},
        {"_config.yml": "", "_static/m.js": r'macros: {mine: "\pi"}'},
        {"_config.yml": "", "_static/m.js": r"macros: {mine: `${name}`}"},
        {"_config.yml": "", "_static/m.js": r"macros: {mine: '} \\def\\a{'}"},
        {"_config.yml": "", "_static/a.js": SCRIPT, "_static/b.js": SCRIPT.replace("+", "-")},
        {"_quarto.yml": "include-in-header: ../m.tex", "../m.tex": LATEX},
        {"../_quarto.yml": f"header-includes: '{LATEX}'"},
        {"other/_quarto.yml": f"header-includes: '{LATEX}'"},
    ],
)
def test_a_macro_that_is_computed_disputed_or_foreign_stays_undefined(project, files):
    save(project, files)
    assert r"\mine" not in scan("page.md", USE).formulas[0].macros


def test_the_nearer_definition_wins(project):
    save(project, {"myst.yml": r"math: {'\a': 'site', '\b': 'site', '\c': 'site'}"})
    page = "---\nmath:\n  '\\b': 'q'\n---\n$\\a$ $\\b$ $\\c$"
    assert read(scan("page.md", page, macros=r"\def\c{r}")) == ["site", "q", "r"]


def test_front_matter_includes_files(project):
    save(project, {"m.tex": LATEX})
    assert read(scan("page.qmd", f"---\ninclude-in-header: m.tex\n---\n{USE}")) == [r"x+\pi"]


@pytest.mark.parametrize("text", ["macros: [", "macros: " + "[" * 5000, "macros: *gone"])
def test_broken_settings_are_a_warning(project, text):
    save(project, {"_config.yml": text})
    (trouble,) = scan("page.md", USE).troubles
    assert "_config.yml are not read" in trouble.message
    assert not trouble.fatal


def test_settings_that_repeat_themselves_end(project):
    aliases = "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(60))
    save(project, {"myst.yml": f"k0: &k0 [a]\n{aliases}extends: myst.yml\nmacros: {{mine: y}}"})
    assert read(scan("page.md", USE)) == ["yx"]


BOOK = r"\documentclass{book}%s\begin{document}%s\end{document}"
ONE = r"\input{parts/one}"


@pytest.mark.parametrize(
    "files",
    [
        {"main.tex": BOOK % (r"\usepackage{a,m}", ONE), "m.sty": LATEX},
        {"main.tex": BOOK % (r"\usepackage{m}", ONE), "styles/m.sty": LATEX},
        {"main.tex": BOOK % (r"\def\input@path{{a/}{b/}}\usepackage{m}", ONE), "b/m.sty": LATEX},
        {
            "main.tex": BOOK % (r"\usepackage{m}", ONE),
            "latexmkrc": "ensure_path('TEXINPUTS', './b//');",
            "b/m.sty": LATEX,
        },
        {"main.tex": BOOK % (r"\input{/home/someone/book/m}", ONE), "m.tex": LATEX},
        {"main.tex": rf"\input{{head}}\begin{{document}}{ONE}", "head.tex": LATEX},
        {"main.tex": BOOK % (LATEX, r"\def\part#1{\input{parts/#1}}\part{one}\def\mine{late}")},
        {"main.tex": BOOK % (LATEX, ""), "slides.tex": BOOK % (LATEX, "")},
        {"main.Rnw": BOOK % (LATEX, ONE)},
    ],
)
def test_a_chapter_finds_its_macros(project, files):
    save(project, files | {"parts/one.tex": USE})
    assert read(scan("parts/one.tex", USE)) == [r"x+\pi"]


def test_a_stray_chapter_takes_no_macro_on_which_documents_differ(project):
    save(project, {"a.tex": BOOK % (LATEX, ""), "b.tex": BOOK % (LATEX.replace("+", "-"), "")})
    assert read(scan("one.tex", USE)) == [r"\minex"]


def test_a_package_changes_what_a_command_means():
    assert read(scan("a.tex", BOOK % ("", r"$a \div b$"))) == ["a/b"]
    assert read(scan("a.tex", BOOK % (r"\usepackage{physics}", r"$a \div b$"))) != ["a/b"]


def test_a_note_shows_that_its_commas_are_decimal():
    text = "$h = 1,5$ $i = 1,2$ $[0,1]$ $a_{1,2}$ $1,2,3$"
    assert read(scan("a.md", text))[0] == "h=1,5"
    assert read(scan("a.md", text + " $2,05$ $3.5$ $4.5$"))[0] == "h=1,5"
    assert read(scan("a.md", text + " $2,05$")) == "h=1.5 i=1,2 [0,1] a_{1,2} 1,2,3 2.05".split()


MATRIX = r"\begin{bmatrix}a\end{bmatrix}"
FORMATS = [
    (
        "md",
        f"So\n\n{MATRIX}\n{MATRIX} =\n{MATRIX}\n\n{MATRIX}",
        f"{MATRIX}\n{MATRIX} =\n{MATRIX} {MATRIX}",
    ),
    ("Rnw", "<<fit, echo=FALSE>>=\nd$x = d$y % 2\n@\n\\[a=b\\]", "a=b"),
    ("mdx", "import {A} from './$x$'\n\n<A b={1}>\n\n    $$a=b$$\n\n</A>\n{/* $x=y$ */}", "a=b"),
    (
        "mdx",
        "{/* symcheck: given a > 0 */}\n```js\n$x=y$\n```\n:::tip\n$a$\n:::",
        "a > 0 box a /box",
    ),
    ("rst", "So :math:`a=b`, `c`:math:, ``:math:`x` ``, `y` and :code:`$z$`.", "a=b c"),
    ("rst", ".. default-role:: math\n\nSo `a=b`, as `this <x>`_ says.", "box /box a=b"),
    ("rst", ".. math:: a=b\n   :label: one\n\n.. math::\n\n   c\n\n   - d\n\nText", "a=b c - d"),
    ("rst", "Code::\n\n   :math:`x`\n\n.. code-block:: tex\n\n   $$y$$\n\n:math:`a`", "a"),
    ("rst", ".. symcheck: given a > 0\n\n..\n   :math:`x`\n\n..\n\n   :math:`a`", "a > 0 a"),
    (
        "rst",
        "===\nOne\n===\n\nTwo\n===\n\nSub\n~~~\n\nTwo\n===\n",
        "heading1 heading2 heading3 heading2",
    ),
    ("rst", ".. prf:proof::\n\n   .. math::\n\n      a\n\n:math:`b`", "proof a /proof b"),
    ("rst", "#. .. math:: a\n\n#. :math:`b`", "list item a /item item b /item /list"),
    ("rst", ".. [1] Where :math:`a`.\n\n:math:`b`", "footnote a /footnote b"),
    ("org", "* One\n$a=b$\n** Two\n\\[c\\] ~$x$~ =$y$=", "heading1 a=b heading2 c"),
    ("org", "#+BEGIN_SRC sh\n$x$\n#+END_SRC\n: $y$\n# $z$\n# symcheck: given a > 0", "a > 0"),
    ("org", "#+begin_proof\n- \\(a\\)\n#+end_proof\n$b$", "proof list item a /item /list /proof b"),
    ("org", "* COMMENT Old\n** Sub\n$x$\n* Draft :noexport:\n$y$\n* New\n$a$", "heading1 a"),
    ("org", "* H\n:PROPERTIES:\n:a: $x$\n:END:\n#+CAPTION: $y$\n#+LATEX: $a$", "heading1 a"),
]


@pytest.mark.parametrize(("suffix", "text", "expected"), FORMATS)
def test_formats(suffix, text, expected):
    assert outline(scan(f"note.{suffix}", text)) == expected


def test_a_chain_goes_on_after_words_between_its_rows():
    rows = r"(a+b)^2 &= (a+b)(a+b) \\ \intertext{and, as $ab = ba$,} &= a^2 + 2ab + b^2"
    steps = check_note("a.tex", rf"\begin{{align}}{rows}\end{{align}}", NoteOptions()).steps
    assert [step.verdict.kind for step in steps] == ["proved", "proved"]


def test_labels_titles_and_macros_of_other_formats(project):
    assert scan("a.rst", ".. math::\n   :label: one\n\n   a=b").formulas[0].label == "one"
    save(project, {"setup.org": r"#+LATEX_HEADER: \def\two{2}"})
    text = f"#+TITLE: Notes\n#+SETUPFILE: setup.org\n{USE} $\\two$\n#+LATEX_HEADER: {LATEX}"
    document = scan("a.org", text)
    assert (document.title, read(document)) == ("Notes", [r"x+\pi", "2"])


PIECES = r"""$ $$ \[ \] a=b x ` `` :math:` .. ..~math:: ..~note:: :: :label: === ~~~ * - #. | = #
#+begin_proof #+end_proof #+begin_src #+end_src #+LATEX: COMMENT :END: {/* */} import~ <<>>= @
symcheck:~given \begin{align} \end{align} ..~[1]""".split()
PIECES = [x.replace("~", " ") if len(x) > 3 else x for x in PIECES] + ["\n", "\n\n", " ", "   "] * 5


@pytest.mark.parametrize("path", ["a.rst", "a.org", "a.mdx", "a.Rnw"])
def test_any_text_is_scanned_and_its_formulas_are_where_they_say(path):
    choose = random.Random(1)
    for _ in range(400):
        text = "".join(choose.choices(PIECES, k=choose.randrange(40)))
        document, reached = scan(path, text), 0
        for part in document.formulas:
            there = text[part.start : part.end]
            assert all(a == b or a in " \n" for a, b in zip(part.text, there, strict=True)), text
            assert part.start >= reached, text
            reached = part.end
        paired = [x.opens for x in document.parts if isinstance(x, Boundary) and x.paired]
        assert 2 * sum(paired) == len(paired), text

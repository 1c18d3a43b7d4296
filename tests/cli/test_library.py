import json
from pathlib import Path

import pytest

from symcheck import check

WRONG = "Expanding, $(a+b)^2 = (a+b)(a+b) = a^2 - 2ab + b^2$."


def test_a_text():
    report = check(WRONG)
    (finding,) = report.findings
    assert not report
    assert (finding.verdict.code, finding.span.line, len(report.steps)) == ("false-step", 1, 2)
    assert "with + here" in repr(report)
    assert "\x1b" not in repr(report)


def test_givens_and_settings_hold(write):
    text = r"So $\root{x^2} = \sqrt{x x} = x$."
    write("symcheck.toml", "[macros]\nroot = '\\sqrt{#1}'")
    assert [step.verdict.holds for step in check(text).steps] == [True, False]
    assert [step.verdict.holds for step in check(text, given="x > 0").steps] == [True, True]


def test_a_path_gives_what_the_command_gives(symcheck, write):
    write("book/main.tex", r"\documentclass{book}\begin{document}\input{one}\end{document}")
    write("book/one.tex", WRONG)
    for path in ("book", "book/main.tex"):
        printed = json.loads(symcheck("check", path, "--format", "json", "--no-cache").stdout)
        assert printed["summary"]["refuted"] == 1
        assert check(path).to_dict() == check(Path(path)).to_dict() == printed


def test_bad_input(write):
    with pytest.raises(FileNotFoundError):
        check("missing.md")
    with pytest.raises(TypeError):
        check(b"$x$")
    with pytest.raises(LookupError):
        check(write("a.md", WRONG), encoding="none")
    assert "not utf-8" in repr(check(write("a.md", b"\xff")))
    write("symcheck.toml", "exlude = []")
    with pytest.raises(ValueError, match="unknown key"):
        check(WRONG)


def test_jupyter_shows_findings_and_folds_the_rest():
    shown, _, folded = (
        check(f"# <script>x</script> <img\n\n{WRONG}")
        ._repr_html_()
        .partition('<details class="all">')
    )
    assert (shown.count('class="step '), folded.count('class="step ')) == (1, 2)
    assert "Counterexample" in shown
    assert "<script" not in folded
    assert "<img" not in folded

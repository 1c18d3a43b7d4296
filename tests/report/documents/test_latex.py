import subprocess
import sys
from dataclasses import replace

import pytest

from symcheck.core.results import Prose
from symcheck.report.documents import ReportError, write_report

PAPER = r"""
\documentclass[twocolumn]{article}
\usepackage{amsmath,amssymb,graphicx,xcolor}
\begin{document}
Before. \input{part} Between. \input{part}
\ifdefined\SCstep Leaked\else Contained\fi
\end{document}
"""


def in_order(text, *parts):
    for part in parts:
        assert part in text
        text = text[text.index(part) + len(part) :]


def test_the_outcome_and_findings_come_before_the_steps(derivation, tmp_path, pdflatex):
    write_report([derivation], tmp_path / "report.tex")
    pages = pdflatex("report.tex")
    in_order(
        pages.text,
        "1 step is wrong and 1 step is doubtful.",
        *("Findings", "(6)", "refuted", "line 7", "(8)", "doubtful"),
        *("Recorded mistakes", "(7)", "It inverts a tall matrix."),
        *("Least squares", "Notation and assumptions", "has full column rank", "Steps"),
        *("at 24 points in exact rationals", "by (2); needs", "invertible", "proved"),
        *("+ 2ab", "Counterexample.", "left side is 17", "Mend.", "− 2ab"),
        *("unchecked", "Sets are not supported."),
    )
    assert "Overfull" not in pages.log


def test_users_text_does_nothing(hostile, tmp_path, pdflatex):
    (tmp_path / "secret.txt").write_text("PASSWORD")
    write_report(hostile, tmp_path / "report.tex")
    pages = pdflatex("report.tex")
    assert "PASSWORD" not in pages.text
    assert not list(tmp_path.glob("owned*"))
    assert "Overfull" not in pages.log
    in_order(
        pages.text, r"\input{secret.txt}", r"\write18", "50% a_b_c #1 &", "<script>", "U+1F600"
    )


def test_any_formula_compiles_and_stays_on_the_page(every_formula, extreme, tmp_path, pdflatex):
    write_report([every_formula, extreme], tmp_path / "report.tex")
    log = pdflatex("report.tex").log
    assert "Overfull" not in log
    assert "Missing character" not in log


def test_a_fragment_fits_a_column_and_defines_nothing_outside(derivation, tmp_path, pdflatex):
    write_report([derivation], tmp_path / "part.tex", fragment=True)
    (tmp_path / "paper.tex").write_text(PAPER)
    pages = pdflatex("paper.tex")
    assert "by (S2)" in pages.text
    assert "Contained" in pages.text
    assert "Overfull" not in pages.log


def test_a_pdf_leaves_no_other_file(clean, tmp_path, programs, text_of):
    programs("latexmk", "pdflatex")
    write_report([clean], tmp_path / "-my report%.pdf")
    assert [path.name for path in tmp_path.iterdir()] == ["-my report%.pdf"]
    assert "Every step is proved." in text_of(tmp_path / "-my report%.pdf")


def test_chinese_is_set_by_xelatex(clean, tmp_path, programs, text_of):
    programs("latexmk", "xelatex")
    step = replace(clean.steps[0], right=r"b + a \text{其中} 均值 ＼input｛x｝")
    note = replace(clean, path="笔记.md", items=(Prose("线性回归，$x$ 的解", heading=True), step))
    write_report([note], tmp_path / "report.pdf")
    in_order(text_of(tmp_path / "report.pdf"), "笔记", "线性回归", "其中", "均值", "input")


def test_without_tex_the_source_is_kept_beside_the_authors_own(clean, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "paper.tex").write_text("mine")
    for _ in range(2):
        with pytest.raises(
            ReportError, match=r"latexmk was not found; install .*paper-report\.tex"
        ):
            write_report([clean], tmp_path / "paper.pdf")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["paper-report.tex", "paper.tex"]
    assert (tmp_path / "paper.tex").read_text() == "mine"
    assert r"\begin{document}" in (tmp_path / "paper-report.tex").read_text()


def test_a_failure_of_tex_is_quoted_and_spares_the_last_pdf(clean, tmp_path, monkeypatch, programs):
    programs("latexmk", "pdflatex")
    packages = tmp_path / "packages"
    packages.mkdir()
    (packages / "geometry.sty").write_text(r"\RequirePackage{absent}")
    monkeypatch.setenv("TEXINPUTS", f"{packages}:")
    (tmp_path / "report.pdf").write_text("the last one")
    with pytest.raises(ReportError, match=r"absent\.sty' not found.*install.*report\.tex"):
        write_report([clean], tmp_path / "report.pdf")
    assert (tmp_path / "report.pdf").read_text() == "the last one"


@pytest.mark.parametrize(
    ("name", "fragment", "message"),
    [
        ("report.docx", False, "must end in .tex, .pdf or .html"),
        ("report.html", True, "a fragment is LaTeX"),
        ("absent/report.tex", False, "cannot write .*No such file"),
    ],
)
def test_a_bad_name_is_refused(clean, tmp_path, name, fragment, message):
    with pytest.raises(ReportError, match=message):
        write_report([clean], tmp_path / name, fragment=fragment)
    assert not list(tmp_path.iterdir())


def test_reports_do_not_import_sympy():
    code = "import sys, symcheck.report.jupyter; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

"""LaTeX to PDF, by latexmk in an empty folder with shell escape off."""

import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from symcheck.report.typeset.tex import CHINESE

MOST_SECONDS = 600
_PACKAGES = "latexmk texlive-latex-recommended texlive-fonts-recommended lmodern"
_CHINESE_PACKAGES = f"{_PACKAGES} texlive-xetex texlive-lang-chinese"


class ReportError(Exception):
    """Its message says why no report was written, and what to do."""


def compile_pdf(latex: str) -> bytes:
    chinese = CHINESE.search(latex)
    engine, packages = ("xelatex", _CHINESE_PACKAGES) if chinese else ("pdflatex", _PACKAGES)
    advice = f"install TeX Live or MiKTeX (on Debian or Ubuntu: apt install {packages})"
    for program in ("latexmk", engine):
        if shutil.which(program) is None:
            raise ReportError(f"{program} was not found; {advice}")
    with TemporaryDirectory(prefix="symcheck-") as folder:
        source = Path(folder, "report.tex")
        source.write_text(latex, encoding="utf-8")
        # A latexmkrc is Perl, and could turn shell escape back on.
        options = ["-norc", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"]
        try:
            run = subprocess.run(
                ["latexmk", f"-{engine}", *options, source.name],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=MOST_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise ReportError(f"{engine} did not finish in {MOST_SECONDS} seconds") from None
        if run.returncode:
            complaint = _complaint((run.stdout + run.stderr).decode(errors="replace"))
            missing = re.search("not found|cannot be found|not loadable", complaint)
            raise ReportError(f'{engine} said "{complaint}"' + (f"; {advice}" if missing else ""))
        return source.with_suffix(".pdf").read_bytes()


def _complaint(output: str) -> str:
    error = re.search(r"^! (.*)", output, re.MULTILINE)
    return (error[1] if error else output.strip().rpartition("\n")[2]).strip(" .\r")

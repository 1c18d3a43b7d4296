"""Results as a document: LaTeX, PDF or HTML."""

from collections.abc import Sequence
from pathlib import Path

from symcheck.core.results import FileResult
from symcheck.files import write_atomically
from symcheck.report.documents.pdf import ReportError, compile_pdf
from symcheck.report.documents.rendering import html_report, latex_report

__all__ = ["SUFFIXES", "ReportError", "write_report"]

SUFFIXES = (".tex", ".pdf", ".html")


def write_report(
    results: Sequence[FileResult], path: str | Path, *, fragment: bool = False
) -> None:
    """The suffix chooses the format. A `fragment` is LaTeX with no preamble, for `\\input`."""
    target = Path(path)
    suffix = target.suffix.lower()
    if suffix not in SUFFIXES:
        raise ReportError(f"{target}: a report's name must end in .tex, .pdf or .html")
    if fragment and suffix != ".tex":
        raise ReportError(f"{target}: a fragment is LaTeX, so its name must end in .tex")
    if suffix == ".html":
        _write(target, html_report(results).encode())
    elif suffix == ".tex":
        _write(target, latex_report(results, fragment=fragment).encode())
    else:
        _write_pdf(target, latex_report(results))


def _write_pdf(target: Path, latex: str) -> None:
    try:
        pdf = compile_pdf(latex)
    except ReportError as error:
        kept = _spare_name(target, latex)
        _write(kept, latex.encode())
        raise ReportError(f"no PDF was made: {error}. The LaTeX is in {kept}") from None
    _write(target, pdf)


def _spare_name(target: Path, latex: str) -> Path:
    """Never an author's own file, as `paper.tex` would be beside `--report paper.pdf`."""
    signature = latex.partition("\n")[0].encode()
    name = target.with_suffix(".tex")
    while name.exists() and not (name.is_file() and name.read_bytes().startswith(signature)):
        name = name.with_stem(name.stem + "-report")
    return name


def _write(target: Path, content: bytes) -> None:
    try:
        write_atomically(target, content)
    except OSError as error:
        raise ReportError(f"cannot write {target}: {error.strerror}") from None

"""From a path and its text to a document."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePath

from symcheck.core.results import Trouble
from symcheck.files import NOTE_SUFFIXES, TEX_SUFFIXES
from symcheck.latex.commas import has_decimal_commas
from symcheck.latex.macros import Macro
from symcheck.latex.vocabulary import DECIMAL_COMMA
from symcheck.notes.scan.markdown import MarkdownScanner
from symcheck.notes.scan.notebook import NotANotebook, markdown_cells
from symcheck.notes.scan.org import OrgScanner
from symcheck.notes.scan.parts import Boundary, Chapter, Dismissal, Document, Formula, Part
from symcheck.notes.scan.project import MOST_CHARACTERS, Project
from symcheck.notes.scan.rst import RstScanner
from symcheck.notes.scan.scanner import Findings, Remark
from symcheck.notes.scan.sites import site_latex
from symcheck.notes.scan.tex import MacroScanner, TexScanner, define, inherit
from symcheck.notes.scan.text import plain

MOST_WARNINGS = 50

_SCANNERS = {".rst": RstScanner, ".org": OrgScanner}
_MOST_BACKTICKS = 200_000
_LOOKS_LIKE = {
    ".ipynb": re.compile(r'\A\s*\{\s*"(?:cells|metadata|nbformat)"'),
    ".tex": re.compile(
        r"^[ ]*+\\(?:documentclass|begin\{document|(?:sub)*section|chapter)\b", re.M
    ),
}


def scan(path: str, text: str, macros: str = "", encoding: str = "utf-8") -> Document:
    """The suffix tells the format, or else the text does.

    `macros` is LaTeX whose definitions hold from the start. `encoding` is that of other files.
    """
    return _scan(path, text, macros, Findings(Project(path, encoding)))


def scan_with_chapters(
    path: str,
    text: str,
    macros: str = "",
    encoding: str = "utf-8",
    unsaved: Mapping[str, str] | None = None,
) -> Document:
    """As `scan`, with the parts of the files that a LaTeX document includes in their places."""
    return _scan(
        path, text, macros, Findings(Project(path, encoding, unsaved), reads_chapters=True)
    )


def _scan(path: str, text: str, macros: str, findings: Findings) -> Document:
    text = text.removeprefix("\ufeff")
    suffix = PurePath(path).suffix.lower()
    if suffix not in NOTE_SUFFIXES:
        suffix = next((s for s, sign in _LOOKS_LIKE.items() if sign.search(text)), ".md")
    try:
        sources = markdown_cells(text) if suffix == ".ipynb" else [text]
    except NotANotebook as error:
        return Document(path, troubles=(Trouble(f"this is not a notebook: {error}"),))
    if sum(map(len, sources)) > MOST_CHARACTERS:
        message = f"the note is longer than {MOST_CHARACTERS:,} characters: split it"
        return Document(path, troubles=(Trouble(message),))
    if sum(source.count("`") for source in sources) > _MOST_BACKTICKS:
        message = f"the note has more than {_MOST_BACKTICKS:,} backticks: split it"
        return Document(path, troubles=(Trouble(message),))

    project = findings.project
    files = (project.note,)
    if suffix not in TEX_SUFFIXES:
        define(findings, site_latex(project), is_sure=False)
    of_site = tuple(Trouble(message, fatal=False) for message in dict.fromkeys(project.warnings))
    project.start_note()
    MacroScanner(findings, plain(macros), files).run()
    if suffix in TEX_SUFFIXES:
        project.note_search_path(text)
        inherit(findings, plain(text))
        scanner = TexScanner(findings, plain(text), files)
        scanner.run()
        scanner.close_from(0, len(text))
    else:
        for number, source in enumerate(sources):
            if source:
                _SCANNERS.get(suffix, MarkdownScanner)(
                    findings, number, plain(source), suffix
                ).run()
    _mark_decimal_commas(findings.parts)
    document = Document(
        path,
        (*sources, *findings.included.values()),
        tuple(findings.parts),
        dependencies=tuple(findings.project.dependencies),
        chapters=tuple(dict.fromkeys(findings.chapters)),
        title=findings.title or _first_heading(findings),
        has_cells=suffix == ".ipynb",
        skipped=tuple(findings.skipped),
        is_latex=suffix in TEX_SUFFIXES,
    )
    remarks = [*findings.warnings, *([findings.ignore] if findings.ignore else [])]
    included = tuple(
        Chapter(file, source, _warnings([x for x in remarks if x.source == source], document))
        for source, file in enumerate(findings.included, 1)
    )
    troubles = of_site + _warnings([x for x in remarks if not (included and x.source)], document)
    if findings.definitions.is_exhausted:
        message = "macros are defined too often, so the last definitions are not read"
        troubles += (Trouble(message, fatal=False),)
    dismissals = tuple(_with_reach(x, document) for x in dict.fromkeys(findings.dismissals))
    return replace(document, troubles=troubles, included=included, dismissals=dismissals)


def _with_reach(comment: Dismissal, document: Document) -> Dismissal:
    own = (x for x in document.parts if isinstance(x, Formula) and x.source == comment.source)
    after = (x for x in own if x.end > comment.start)
    if (first := next(after, None)) is None:
        return comment
    span = document.span_in(first)
    beside = takewhile(lambda other: other.line == span.line, map(document.span_in, after))
    return replace(
        comment, is_in_maths=first.start < comment.start, last_line=[span, *beside][-1].end_line
    )


def _mark_decimal_commas(parts: list[Part]) -> None:
    """Some formulas show that the note writes them, which tells how to read the others."""
    if has_decimal_commas(x.text for x in parts if isinstance(x, Formula)):
        for at, part in enumerate(parts):
            if isinstance(part, Formula) and "," in part.text:
                parts[at] = replace(part, macros={**part.macros, DECIMAL_COMMA: Macro(())})


def _first_heading(findings: Findings) -> str:
    titles = (
        p.text for p in findings.parts if isinstance(p, Boundary) and p.level == 1 and not p.paired
    )
    return " ".join(next(titles, "").split())


def _warnings(remarks: list[Remark], document: Document) -> tuple[Trouble, ...]:
    warnings = [
        Trouble(message, document.span(*place), fatal=False)
        for message, *place in remarks[:MOST_WARNINGS]
    ]
    if len(remarks) > MOST_WARNINGS:
        warnings.append(Trouble(f"and {len(remarks) - MOST_WARNINGS:,} more warnings", fatal=False))
    return tuple(warnings)

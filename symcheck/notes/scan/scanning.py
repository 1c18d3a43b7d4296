"""From a path and its text to a document."""

import re
from dataclasses import replace
from pathlib import PurePath

from symcheck.core.files import NOTE_SUFFIXES
from symcheck.core.results import Trouble
from symcheck.notes.scan.markdown import MarkdownScanner
from symcheck.notes.scan.notebook import NotANotebook, markdown_cells
from symcheck.notes.scan.parts import Boundary, Document
from symcheck.notes.scan.project import MOST_CHARACTERS, Project, definitions_in
from symcheck.notes.scan.scanner import Findings
from symcheck.notes.scan.tex import TexScanner
from symcheck.notes.scan.text import plain

MOST_WARNINGS = 50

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

    findings = Findings(Project(path, encoding))
    for definition in definitions_in(macros):
        findings.definitions.add(definition)
    if suffix == ".tex":
        findings.project.inherit(plain(text), findings.definitions)
        TexScanner(findings, plain(text)).run()
    else:
        for number, source in enumerate(sources):
            MarkdownScanner(findings, number, plain(source), indented_code=suffix != ".txt").run()
    document = Document(
        path,
        tuple(sources),
        tuple(findings.parts),
        dependencies=tuple(findings.project.dependencies),
        chapters=tuple(dict.fromkeys(findings.chapters)),
        title=findings.title or _first_heading(findings),
        has_cells=suffix == ".ipynb",
    )
    return replace(document, troubles=tuple(_warnings(findings, document)))


def _first_heading(findings: Findings) -> str:
    titles = (p.text for p in findings.parts if isinstance(p, Boundary) and p.level == 1)
    return " ".join(next(titles, "").split())


def _warnings(findings: Findings, document: Document) -> list[Trouble]:
    remarks = [*findings.warnings, *([findings.ignore] if findings.ignore else [])]
    warnings = [
        Trouble(message, document.span(*place), fatal=False)
        for message, *place in remarks[:MOST_WARNINGS]
    ]
    if len(remarks) > MOST_WARNINGS:
        warnings.append(Trouble(f"and {len(remarks) - MOST_WARNINGS:,} more warnings", fatal=False))
    if findings.definitions.is_exhausted:
        message = "macros are defined too often, so the last definitions are not read"
        warnings.append(Trouble(message, fatal=False))
    return warnings

"""The edits that are offered on a step: its mend, the givens that it needs, and a dismissal."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from lsprotocol import types as lsp

from symcheck.cli.fixes import fixes_of
from symcheck.cli.server.findings import diagnostic, steps_in
from symcheck.cli.server.places import Places
from symcheck.core.results import Step
from symcheck.core.verdict import Edit, Mend
from symcheck.notes.accuse.dismissals import comment_marks, dismissal_of
from symcheck.notes.scan import Document, scan
from symcheck.report import plain
from symcheck.report.excerpt import source_of
from symcheck.report.summary import is_finding

# A blank line, a heading, or the end of front matter.
_BEFORE_A_BLOCK = re.compile(r"^(?:[ \t>]*|#+ .*|---+)\r?\n", re.MULTILINE)
_BEFORE_UNINDENTED = re.compile(r"\n[ \t]*\n(?=\S)")
_DISPLAY = re.compile(r"[ \t>]*(?:\$\$|\\+\[|\\begin)")


class QuickFixes:
    def __init__(self, places: Places, macros: str) -> None:
        self._places, self._macros = places, macros

    def within(self, uri: str, asked: lsp.Range) -> list[lsp.CodeAction]:
        """For the steps on these lines, so that the cursor need not be on the very token."""
        found: list[lsp.CodeAction] = []
        for step, place in steps_in(self._places, uri):
            if is_finding(step) or step.verdict.givens:
                ranges = place, self._places.underlined(step)
                if any(
                    x.start.line <= asked.end.line and asked.start.line <= x.end.line
                    for x in ranges
                ):
                    found += self._of(step)
        return sorted(found, key=lambda action: not action.is_preferred)

    def _of(self, step: Step) -> Iterator[lsp.CodeAction]:
        verdict, source = step.verdict, (step.span.cell or 1) - 1
        if verdict.givens:  # first, as the step may well be right
            title = f"Add the given {'; '.join(verdict.givens)}"
            yield self._action(title, step, [_stating(step, self._document, source)])
        if verdict.mend and verdict.mend.edits:
            title = _title(verdict.mend, source_of(self._places.result, step.span))
            is_safe = any(x.step is step for x in fixes_of(self._places.result, unsafe=False))
            yield self._action(title, step, verdict.mend.edits, is_safe)
        if is_finding(step):
            edit = dismissal_of(step, self._document, source)
            yield self._action(f"Dismiss this {verdict.code}", step, [edit])

    def _action(
        self, title: str, step: Step, edits: Sequence[Edit], is_preferred: bool = False
    ) -> lsp.CodeAction:
        places, text = self._places, self._places.text(step.span)
        change = lsp.TextDocumentEdit(
            lsp.OptionalVersionedTextDocumentIdentifier(text.uri, text.version),
            [places.edit(step, edit) for edit in edits],
        )
        return lsp.CodeAction(
            plain.one_line(title),
            lsp.CodeActionKind.QuickFix,
            [diagnostic(step, places)] if is_finding(step) else None,
            is_preferred,
            edit=lsp.WorkspaceEdit(document_changes=[change]),
        )

    @cached_property
    def _document(self) -> Document:
        buffer = self._places.buffer
        return scan(buffer.path, buffer.content, self._macros)


def _title(mend: Mend, source: str) -> str:
    if mend.edits[1:]:
        return f"Change to {mend.latex}"
    (edit,) = mend.edits
    old, new = source[edit.start : edit.end].strip(), edit.replacement.strip()
    return f"Change {old} to {new}" if old and new else f"Remove {old}" if old else f"Insert {new}"


def _stating(step: Step, document: Document, source: int) -> Edit:
    """Comments on lines of their own, above the step's formula."""
    text = document.sources[source]
    place = document.line_start(source, step.span.line) + step.span.column - 1
    around = (x.start for x in document.formulas if x.source == source and x.start <= place < x.end)
    at = text.rfind("\n", 0, next(around, place)) + 1
    is_rst = document.path.lower().endswith(".rst")
    if is_rst or not (document.is_latex or _DISPLAY.match(text, at)):
        # A comment would split a paragraph, a table, a fence or a directive.
        breaks = (_BEFORE_UNINDENTED if is_rst else _BEFORE_A_BLOCK).finditer(text, 0, at + 1)
        at = max((found.end() for found in breaks), default=0)
    indent = text[at : len(text) - len(text[at:].lstrip(" \t>"))]
    opening, closing = comment_marks(document)
    lines = (f"{indent}{opening}symcheck: given {x}{closing}\n" for x in step.verdict.givens)
    return Edit(at, at, "".join(lines) + "\n" * is_rst)

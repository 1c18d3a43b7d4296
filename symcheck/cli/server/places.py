"""From places in the text that was checked to those in the editor's own."""

import json
import re
from functools import cached_property

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from symcheck.cli.rewriting import cell_characters, cell_starts
from symcheck.cli.server.buffers import Buffer, Text
from symcheck.cli.server.lines import Lines
from symcheck.core.results import FileResult, Span, Step
from symcheck.core.verdict import Edit
from symcheck.decoding import BOM
from symcheck.report.excerpt import line_starts, source_of, span_of

_TOKEN = re.compile(r"\\[A-Za-z]+|\d+|\S")
_LONGEST_TOKEN = 40


class Places:
    """A notebook is open either cell by cell, or as the JSON that it is saved in."""

    def __init__(self, buffer: Buffer, result: FileResult, codec: PositionCodec) -> None:
        self.buffer, self.result, self._codec = buffer, result, codec
        self._lines: dict[str, Lines] = {}
        self._characters: dict[int, list[tuple[int, int]]] = {}

    def text(self, span: Span | None) -> Text:
        cell = span.cell if span and self.buffer.has_cells else None
        return self.buffer.texts[(cell or 1) - 1]

    def range(self, span: Span) -> lsp.Range:
        text = self.text(span)
        if text.uri not in self._lines:
            self._lines[text.uri] = Lines(text.text, self._codec)
        lines = self._lines[text.uri]
        if span.cell and not self.buffer.has_cells:
            start, end = self._in_json(span, span.cell)
        else:
            skipped = int(span.cell is None and text.text.startswith(BOM))
            start, end = _offsets(span, [skipped, *lines.starts[1:]])
        return lsp.Range(lines.position(start), lines.position(end))

    def edit(self, step: Step, edit: Edit) -> lsp.TextEdit:
        """Of the file or cell that the step is in."""
        new = edit.replacement
        if step.span.cell and not self.buffer.has_cells:
            new = json.dumps(new, ensure_ascii=False)[1:-1]
        elif "\r\n" in self.text(step.span).text:
            new = re.sub(r"\r?\n", "\r\n", new)
        return lsp.TextEdit(self.range(self._span(step, edit)), new)

    def underlined(self, step: Step) -> lsp.Range:
        """What its mend would change or add to, or else all of it."""
        mend = step.verdict.mend
        if not (mend and mend.edits):
            return self.range(step.span)
        edit = _on_a_token(mend.edits[0], source_of(self.result, step.span))
        return self.range(self._span(step, edit))

    def _span(self, step: Step, edit: Edit) -> Span:
        span = span_of(edit, source_of(self.result, step.span))
        return Span(span.line, span.column, span.end_line, span.end_column, step.span.cell)

    def _in_json(self, span: Span, cell: int) -> tuple[int, int]:
        if cell not in self._characters:
            raw = self.buffer.texts[0].text
            self._characters[cell] = cell_characters(raw, self._cells[cell - 1])
        characters = self._characters[cell]
        start, end = _offsets(span, line_starts(source_of(self.result, span)))
        first = characters[start][0] if start < len(characters) else characters[-1][1]
        return first, characters[end - 1][1] if end > start else first

    @cached_property
    def _cells(self) -> list[int]:
        return cell_starts(self.buffer.texts[0].text)


def _offsets(span: Span, starts: list[int]) -> tuple[int, int]:
    return starts[span.line - 1] + span.column - 1, starts[span.end_line - 1] + span.end_column - 1


def _on_a_token(edit: Edit, source: str) -> Edit:
    """An insertion has no width, so the token that it would attach to is underlined."""
    at = edit.start
    if at < edit.end:
        return edit
    before = [*_TOKEN.finditer(source, max(0, at - _LONGEST_TOKEN), at)][-1:]
    after = _TOKEN.match(source, at)
    is_trailing = edit.replacement.startswith(("^", "_", "'", ")", " ")) or after is None
    token = before[0] if before and is_trailing else after
    return Edit(*token.span(), "") if token else edit

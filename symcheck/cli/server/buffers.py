"""What the editor has open. A buffer never changes, so that another thread can check it."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from lsprotocol import types as lsp
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from symcheck.cli.server.lines import Lines
from symcheck.decoding import normalised

# For a name with no suffix, as that of a new file.
_SUFFIXES = {"markdown": ".md", "latex": ".tex", "tex": ".tex", "quarto": ".qmd", "rmd": ".rmd"}


@dataclass(frozen=True)
class Text:
    """A file, or one cell of a notebook."""

    uri: str
    text: str
    version: int
    is_code: bool = False

    def changed(
        self,
        version: int,
        changes: Iterable[lsp.TextDocumentContentChangeEvent],
        codec: PositionCodec,
    ) -> "Text":
        text = self.text
        for change in changes:
            if isinstance(change, lsp.TextDocumentContentChangePartial):
                start, end = map(Lines(text, codec).offset, (change.range.start, change.range.end))
                text = text[:start] + change.text + text[end:]
            else:
                text = change.text
        return replace(self, text=text, version=version)


@dataclass(frozen=True, eq=False)
class Buffer:
    uri: str
    path: str
    texts: tuple[Text, ...]  # the file's own, or one for each cell
    has_cells: bool = False

    @cached_property
    def content(self) -> str:
        """What `check` would read if it were saved."""
        if not self.has_cells:
            return normalised(self.texts[0].text.encode(errors="replace").decode())
        cells = [
            {"cell_type": "code"} if x.is_code else {"cell_type": "markdown", "source": x.text}
            for x in self.texts
        ]
        return json.dumps({"cells": cells})


def of_file(item: lsp.TextDocumentItem) -> Buffer:
    path = _path(item.uri, _SUFFIXES.get(item.language_id, ""))
    return Buffer(item.uri, path, (Text(item.uri, item.text, item.version),))


def of_notebook(params: lsp.DidOpenNotebookDocumentParams) -> Buffer:
    notebook = params.notebook_document
    opened = {x.uri: Text(x.uri, x.text, x.version) for x in params.cell_text_documents}
    cells = tuple(_as_kind(opened[cell.document], cell) for cell in notebook.cells)
    return Buffer(notebook.uri, _path(notebook.uri, ".ipynb"), cells, has_cells=True)


def with_cells_changed(
    buffer: Buffer, change: lsp.NotebookDocumentCellChanges, codec: PositionCodec
) -> Buffer:
    texts = {text.uri: text for text in buffer.texts}
    order, described = list(texts), list(change.data or ())
    if change.structure:
        array = change.structure.array
        texts |= {x.uri: Text(x.uri, x.text, x.version) for x in change.structure.did_open or ()}
        order[array.start : array.start + array.delete_count] = (
            cell.document for cell in array.cells or ()
        )
        described += array.cells or ()
    for cell in described:
        texts[cell.document] = _as_kind(texts[cell.document], cell)
    for each in change.text_content or ():
        uri, version = each.document.uri, each.document.version
        texts[uri] = texts[uri].changed(version, each.changes, codec)
    return replace(buffer, texts=tuple(texts[uri] for uri in order))


def _as_kind(text: Text, cell: lsp.NotebookCell) -> Text:
    return replace(text, is_code=cell.kind != lsp.NotebookCellKind.Markup)


def _path(uri: str, suffix: str) -> str:
    """What is in no file counts as one in the working folder, and so has its settings."""
    path = os.path.abspath(to_fs_path(uri) or os.path.basename(uri.partition(":")[2]) or "note")
    return path if os.path.splitext(path)[1] else path + suffix

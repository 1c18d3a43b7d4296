"""Carries edits from the text that was checked back to the file's bytes, and keeps all others."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from symcheck.core.verdict import Edit
from symcheck.decoding import BOM

_GAP = re.compile(r"[\s,:\ufeff]*")
_JSON_CHARACTER = re.compile(
    r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.",  # the first is a surrogate pair
    re.DOTALL,
)


def rewritten(raw: str, edits: Sequence[tuple[int | None, Edit]]) -> str:
    """`raw` is the file as decoded, line ends and all. Each edit comes with its cell, if any."""
    cells = cell_starts(raw) if any(cell for cell, _ in edits) else []
    placed = _in_text(raw, [edit for cell, edit in edits if not cell])
    for cell, edit in edits:
        placed += _in_cell(raw, cells[cell - 1], edit) if cell else []
    parts, position = [], 0
    for edit in sorted(placed, key=lambda edit: (edit.start, edit.end)):
        parts += [raw[position : edit.start], edit.replacement]
        position = edit.end
    return "".join([*parts, raw[position:]])


def _in_text(raw: str, edits: Sequence[Edit]) -> list[Edit]:
    skipped = int(raw.startswith(BOM))
    ends = re.finditer("\r\n", raw)
    shortened = [end.start() - skipped - earlier for earlier, end in enumerate(ends)]

    def moved(offset: int) -> int:
        return offset + skipped + bisect_left(shortened, offset)

    line_end = "\r\n" if shortened else "\n"
    return [
        Edit(moved(e.start), moved(e.end), e.replacement.replace("\n", line_end)) for e in edits
    ]


def cell_characters(raw: str, cell: int) -> list[tuple[int, int]]:
    """Where each character of the cell that starts there is spelt, in one string or several."""
    source = _members(raw, cell)["source"]
    strings = _values(raw, source[0]) if raw[source[0]] == "[" else [source]
    return [
        character.span()
        for start, end in strings
        for character in _JSON_CHARACTER.finditer(raw, start + 1, end - 1)
    ]


def _in_cell(raw: str, cell: int, edit: Edit) -> list[Edit]:
    places = cell_characters(raw, cell)
    at = places[edit.start][0] if edit.start < len(places) else places[-1][1]
    inserted = Edit(at, at, json.dumps(edit.replacement, ensure_ascii=raw.isascii())[1:-1])
    return [inserted, *(Edit(start, end, "") for start, end in places[edit.start : edit.end])]


def cell_starts(raw: str) -> list[int]:
    members = _members(raw, raw.index("{"))
    return [start for start, _ in _values(raw, members["cells"][0])]


def _members(raw: str, opening: int) -> dict[str, tuple[int, int]]:
    spans = list(_values(raw, opening))
    keys = [json.loads(raw[start:end]) for start, end in spans[::2]]
    return dict(zip(keys, spans[1::2], strict=True))


def _values(raw: str, opening: int) -> Iterator[tuple[int, int]]:
    """The spans of what a valid JSON list or object holds, keys and values alike."""
    decoder, end = json.JSONDecoder(), opening + 1
    while (gap := _GAP.match(raw, end)) and raw[gap.end()] not in "]}":
        _, end = decoder.raw_decode(raw, gap.end())
        yield gap.end(), end

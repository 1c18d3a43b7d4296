"""A few lines of the user's own text, with carets under the place that is meant."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from symcheck.core.results import FileResult, Span
from symcheck.core.verdict import Edit
from symcheck.report.plain import visible, width

LINE_END = re.compile(r"\r\n?|\n")
MOST_LINES = 6
MOST_COLUMNS = 100  # a line that the terminal wraps would no longer stand above its carets
TAB = "    "


@dataclass(frozen=True)
class Row:
    """A numbered line of the source, or, with no number, carets."""

    number: int | None
    text: str


@lru_cache(maxsize=8)
def line_starts(source: str) -> list[int]:
    return [0, *(end.end() for end in LINE_END.finditer(source))]


def source_of(result: FileResult, span: Span) -> str:
    index = (span.cell or 1) - 1
    return result.sources[index] if index < len(result.sources) else ""


def text_at(result: FileResult, span: Span) -> str:
    source = source_of(result, span)
    starts = line_starts(source)
    if span.end_line > len(starts):
        return ""
    start = starts[span.line - 1] + span.column - 1
    return source[start : starts[span.end_line - 1] + span.end_column - 1]


def span_of(edit: Edit, source: str) -> Span:
    starts = line_starts(source)
    first, last = bisect_right(starts, edit.start), bisect_right(starts, edit.end)
    return Span(first, edit.start - starts[first - 1] + 1, last, edit.end - starts[last - 1] + 1)


def excerpt(source: str, marked: Span, label: str = "", *, first: int, last: int) -> list[Row]:
    """Lines `first` to `last`, or as many as fit around `marked`, which gets carets and `label`."""
    starts = line_starts(source)
    first = max(1, min(first, marked.line), marked.line - MOST_LINES // 2)
    last = min(len(starts), max(last, marked.end_line), first + MOST_LINES - 1)
    rows = []
    for number in range(first, last + 1):
        stop = starts[number] if number < len(starts) else len(source)
        line = source[starts[number - 1] : stop].rstrip("\r\n")
        if marked.line <= number <= marked.end_line:
            start = marked.column - 1 if number == marked.line else len(line) - len(line.lstrip())
            end = marked.end_column - 1 if number == marked.end_line else len(line.rstrip())
            text, carets = _underlined(line, min(start, len(line)), end)
            is_last = number == min(marked.end_line, last)
            rows += [Row(number, text), Row(None, f"{carets} {label}" if is_last else carets)]
        elif line.strip():
            rows.append(Row(number, _underlined(line, len(line), len(line))[0]))
    return rows


def _underlined(line: str, start: int, end: int) -> tuple[str, str]:
    """If the line is too wide, what follows the carets' start may take two thirds of the room."""
    rest = line[start : start + MOST_COLUMNS]
    room = MOST_COLUMNS - min(width(_shown(rest)), 2 * MOST_COLUMNS // 3)
    left = start - _fitting(line[max(0, start - room) : start][::-1], room)
    before = _shown(line[left:start])
    right = start + _fitting(rest, MOST_COLUMNS - width(before))
    before = ("..." if left else "") + before
    inside = _shown(line[start : min(end, right)])
    after = _shown(line[max(start, end) : right]) + ("..." if right < len(line) else "")
    return before + inside + after, " " * width(before) + "^" * max(1, width(inside))


def _fitting(text: str, columns: int) -> int:
    """How many characters from the start of `text` fit into so many columns."""
    return bisect_right(list(accumulate(width(_shown(character)) for character in text)), columns)


def _shown(text: str) -> str:
    return visible(text.replace("\t", TAB))

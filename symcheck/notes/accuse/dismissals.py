"""`symcheck: ignore[code]`, which dismisses one code on one row once the verdicts are concluded."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import PurePath

from symcheck.core.codes import Code
from symcheck.core.results import FileResult, Span, Step, Trouble
from symcheck.core.verdict import Edit, ignored
from symcheck.notes.scan.parts import Dismissal, Document

UNUSED = "unused-dismissal"  # the code of the warning about a comment that dismisses nothing

_CODES = [code.value for code in Code]
_LINE_END = re.compile(r"[ \t]*(?=[\r\n]|\Z)")
_COMMENTS = {".mdx": ("{/* ", " */}"), ".rst": (".. ", ""), ".org": ("# ", "")}
_GAP = re.compile(r"\n\s*\n")
_DISPLAY = re.compile(r"([ \t>]*)(?:\$\$|\\\[)")


def without_dismissed(
    result: FileResult, comments: Sequence[Dismissal], document: Document
) -> FileResult:
    """`comments` are those of the result's own file."""
    steps, unused = result.steps, []
    dismissed: set[int] = set()
    for comment in comments:
        place = document.span_in(comment)
        reached = _reached(comment, place, steps)
        for code in re.findall(r"[^\s,]+", comment.text.partition("[")[2][:-1]) or [""]:
            found = [x for x in reached if x.verdict.code == code and id(x) not in dismissed]
            if found and code in _CODES:
                dismissed.update(id(x) for x in found if x.span.line == found[0].span.line)
            else:
                unused.append(Trouble(_why_unused(code), place, fatal=False, code=UNUSED))
    items = (
        replace(x, verdict=ignored(x.verdict, "a comment dismisses"))
        if isinstance(x, Step) and id(x) in dismissed
        else x
        for x in result.items
    )
    return replace(result, items=tuple(items), troubles=(*result.troubles, *unused))


def dismissal_of(step: Step, document: Document, source: int = 0) -> Edit:
    """The edit of `document.sources[source]` that dismisses a finding, and shows in no renderer."""
    text, words = document.sources[source], f"symcheck: ignore[{step.verdict.code}]"
    start = document.line_start(source, step.span.line)
    line_end = _LINE_END.search(text, start)
    assert line_end
    end = line_end.start()
    in_maths = any(x.source == source and x.start < end < x.end for x in document.formulas)
    if document.is_latex or (in_maths and line_end.end() < len(text)):
        return Edit(end, end, f" % {words}")
    suffix = PurePath(document.path).suffix.lower()
    opening, closing = comment_marks(document)
    newline = "\r\n" if "\r\n" in text else "\n"
    if suffix in (".rst", ".org"):  # a comment takes a line, and in reStructuredText a paragraph
        if suffix == ".rst":
            start = max((x.end() for x in _GAP.finditer(text, 0, start)), default=0)
        indent = re.sub(r"(?s)\S.*", "", text[start:end])
        return Edit(start, start, indent + opening + words + newline * (1 + (suffix == ".rst")))
    if display := _DISPLAY.match(text, start):  # some renderers want nothing after it on its line
        return Edit(start, start, f"{display[1]}{opening}{words}{closing}{newline}")
    return Edit(end, end, f" {opening}{words}{closing}")


def comment_marks(document: Document) -> tuple[str, str]:
    """What opens and closes a comment outside maths."""
    usual = ("% ", "") if document.is_latex else ("<!-- ", " -->")
    return _COMMENTS.get(PurePath(document.path).suffix.lower(), usual)


def _reached(comment: Dismissal, place: Span, steps: Sequence[Step]) -> list[Step]:
    """Those of its own row if it follows one, and else of the next row or the next formulas."""
    steps = [x for x in steps if x.span.cell == place.cell and x.span.end_line >= place.line]
    last = comment.last_line
    if steps and _start(steps[0].span) < _start(place):
        last = place.line
    elif steps and comment.is_in_maths:
        last = min(last, steps[0].span.line)
    return [x for x in steps if x.span.line <= last]


def _start(span: Span) -> tuple[int, int]:
    return span.line, span.column


def _why_unused(code: str) -> str:
    if code in _CODES:
        return f"there is no {code} here to dismiss: remove it from the comment"
    nearest = get_close_matches(code.lower(), _CODES, n=1, cutoff=0)[0]
    return f"'{code}' is not the code of a finding; did you mean '{nearest}'?"

"""Blanking and searching text without moving any character, in linear time."""

import re
from collections.abc import Iterable
from functools import cached_property

Range = tuple[int, int]

PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n")

_ODD_SPACE = re.compile(r"[^\S\n\t ]")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_OPTION = re.compile(r"\s{0,80}\[(?:[^\[\]{}]|\{[^{}]*+\}){0,400}+\]")
_SPACE = re.compile(r"\s*")


def plain(text: str) -> str:
    """With one kind of line end and of space."""
    return _ODD_SPACE.sub(" ", text.replace("\r\n", " \n").replace("\r", "\n"))


def blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def blanked(text: str, ranges: Iterable[Range]) -> str:
    pieces, at = [], 0
    for start, end in sorted(ranges):
        if end > at:
            pieces += [text[at:start], blank(text[max(at, start) : end])]
            at = end
    return "".join([*pieces, text[at:]])


def without(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: blank(found.group()), text)


class Text:
    """A string that is searched from left to right, so that no stretch is searched twice."""

    def __init__(self, string: str) -> None:
        self.string = string
        self._found: dict[re.Pattern[str], tuple[int, re.Match[str] | None]] = {}

    def next(self, pattern: re.Pattern[str], at: int) -> re.Match[str] | None:
        since, found = self._found.get(pattern, (at + 1, None))
        if at < since or (found and found.start() < at):
            found = pattern.search(self.string, at)
            self._found[pattern] = (at, found)
        return found

    def next_start(self, pattern: re.Pattern[str], at: int) -> int:
        found = self.next(pattern, at)
        return found.start() if found else len(self.string)

    def after_spaces(self, at: int) -> int:
        found = _SPACE.match(self.string, at)
        return found.end() if found else at

    def after_options(self, at: int) -> int:
        while option := _OPTION.match(self.string, at):
            at = option.end()
        return at

    def group(self, at: int) -> Range | None:
        """The inside of the braces that open next, after any spaces."""
        opening = self.after_spaces(at)
        return (opening + 1, self._closing[opening]) if opening in self._closing else None

    @cached_property
    def _closing(self) -> dict[int, int]:
        closing, opened = {}, []
        for brace in _BRACE.finditer(self.string):
            if brace.group() == "{":
                opened.append(brace.start())
            elif brace.group() == "}" and opened:
                closing[opened.pop()] = brace.start()
        return closing

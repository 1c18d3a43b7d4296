r"""Patterns over a `Passage`, which are compiled only when their words occur.

Patterns are in lower case. `~` is a space or none, and line breaks are nothing. A pattern may use
`<M>`, a formula in the line or a lone letter; `<F>`, any formula; `<N>`, a length; `<SHAPE>`, as in
"n x p"; and `<W>`, a word and a space.
"""

import re
from collections.abc import Container, Iterable, Iterator
from functools import cache, cached_property
from typing import Generic, TypeVar

from symcheck.notes.prose.passage import DISPLAY, INLINE, LETTER, SHAPE

Meaning = TypeVar("Meaning")

_SHORTHANDS = {
    "<SHAPE>": rf"(?:{SHAPE}|<N>[ -]?(?:[x{LETTER}×*]|by)[ -]?<N>|\(<N>, ?<N>\)|\d+x\d+)",
    "<N>": rf"(?:[{INLINE}{LETTER}]|\b(?:[a-z]|\d+)\b)",
    "<M>": f"[{INLINE}{LETTER}]",
    "<F>": f"[{INLINE}{DISPLAY}]",
    "<W>": r"(?:[a-z-]+ )",
}
_LINE_BREAK = re.compile(r"\n\s*")
_PIECE = re.compile(r"(?P<plain>(?:[\w' -]|\\\.)+(?![?*{]))|\\.|\[[^]]*]|<[A-Z]+>|\{[\d,]+}|.")
_LATIN_WORD = re.compile("[a-z]{2}")
_FIRST_WORD = re.compile(r"[a-z]+(?![?*{+])")


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    pattern = _LINE_BREAK.sub("", pattern).replace("~", " ?")
    for shorthand, meaning in _SHORTHANDS.items():
        pattern = pattern.replace(shorthand, meaning)
    return re.compile(pattern, re.ASCII)


class Phrases(Generic[Meaning]):
    """Patterns and what they mean. A phrase neither starts nor ends inside a word.

    Each alternative is tried only on a text that has its longest run of plain letters. So `ab|cd`
    is quicker than `(?:ab|cd)`, which is tried on every text.
    """

    def __init__(self, table: Iterable[tuple[str, Meaning]]) -> None:
        self._table = table

    @cached_property
    def _alternatives(self) -> list[tuple[str, str, Meaning]]:
        return [
            (keyword, _whole_words(alternative), meaning)
            for pattern, meaning in self._table
            for keyword, alternative in _alternatives(_LINE_BREAK.sub("", pattern))
        ]

    def within(self, text: str) -> "Phrases[Meaning]":
        """The same, but quicker, for stretches of this text."""
        return self._only([each for each in self._alternatives if each[0] in text])

    def meaning(self, wanted: Container[Meaning]) -> "Phrases[Meaning]":
        return self._only([each for each in self._alternatives if each[2] in wanted])

    def _only(self, alternatives: list[tuple[str, str, Meaning]]) -> "Phrases[Meaning]":
        fewer: Phrases[Meaning] = Phrases(())
        fewer._alternatives = alternatives
        return fewer

    def candidates(self, text: str) -> list[tuple[re.Pattern[str], Meaning]]:
        return [
            (compiled(pattern), meaning)
            for keyword, pattern, meaning in self._alternatives
            if keyword in text
        ]


def _whole_words(pattern: str) -> str:
    # A search is many times quicker if its pattern starts with plain letters.
    if first := _FIRST_WORD.match(pattern):
        return f"{first[0]}(?<![a-z]{first[0]}){pattern[first.end() :]}(?![a-z])"
    if _LATIN_WORD.search(pattern):
        return f"(?!(?<=[a-z])[a-z]){pattern}(?![a-z])"
    return pattern


def _alternatives(pattern: str) -> Iterator[tuple[str, str]]:
    """Each outermost alternative, after the longest text that all its matches contain."""
    depth, start, keyword = 0, 0, ""
    for piece in _PIECE.finditer(pattern + "|"):
        text = piece.group()
        depth += (text == "(") - (text == ")")
        if depth == 0 and piece["plain"]:
            keyword = max(keyword, text.strip().replace("\\", ""), key=len)
        elif depth == 0 and text == "|":
            yield keyword, pattern[start : piece.start()]
            start, keyword = piece.end(), ""

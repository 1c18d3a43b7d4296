"""Tokens, and the reader's one error."""

from dataclasses import dataclass, field
from enum import IntEnum

PROSE = r"\text"


class ReadError(Exception):
    """The text was not read. `offset` and `end` are the half-open span of the cause."""

    def __init__(self, message: str, offset: int, end: int | None = None) -> None:
        super().__init__(message, offset, end)
        self.message = message
        self.offset = offset
        self.end = offset + 1 if end is None else max(end, offset + 1)

    def __str__(self) -> str:
        return self.message


class Gap(IntEnum):
    """What stands before a token."""

    NONE = 0
    TYPED = 1  # white space, which TeX ignores
    SHOWN = 2  # a spacing command such as `\,`
    DOUBLE = 3
    WIDE = 4  # three of them, or more


@dataclass(frozen=True, slots=True)
class Token:
    """A character, a command or a word. What a macro produced has the span of the macro's use.

    With the font `PROSE`, `text` is words. `note` is what was written over or under the token,
    or the argument of `\\tag`, `\\label` or `\\eqref`. `fault` says why the token cannot be read:
    the parser refuses any side that has it.
    """

    text: str
    start: int
    end: int
    gap: Gap = Gap.NONE
    font: str = ""
    note: tuple["Token", ...] = field(default=(), repr=False)
    fault: str = ""

    @property
    def is_prose(self) -> bool:
        return self.font == PROSE


def unread(first: Token, last: Token, fault: str) -> Token:
    """What stands in for the tokens from `first` to `last`, which cannot be read."""
    return Token("?", first.start, max(first.end, last.end), first.gap, fault=fault)

"""The tokens that tidying has still to take, and those that it has put out."""

from dataclasses import replace

from symcheck.latex.macros import Stream
from symcheck.latex.tokens import Gap, Token, unread


class Emitter:
    def __init__(self, tokens: list[Token], depth: int) -> None:
        self.stream = Stream(tokens)
        self.depth = depth  # in groups and arguments
        self.done: list[Token] = []
        self.gap = Gap.NONE
        self.lefts: list[int] = []  # where in `done` each open \left put its bracket

    def emit(self, *tokens: Token) -> None:
        if tokens:
            first = tokens[0]
            self.done.append(first if first.gap == self.gap else replace(first, gap=self.gap))
            self.done += tokens[1:]
            self.gap = Gap.NONE

    def refuse(self, first: Token, fault: str) -> None:
        """In place of all that was taken from `first` on."""
        self.emit(unread(first, replace(first, end=self.stream.end), fault))

    def braced(self, tokens: list[Token], start: int) -> list[Token]:
        end = max(start, self.stream.end)
        start = min(start, tokens[0].start) if tokens else start
        return [Token("{", start, start), *tokens, Token("}", end, end)]

"""The parser's place in the tokens, and what can be told by looking ahead."""

from collections.abc import Iterator, Sequence

from symcheck.latex import vocabulary as v
from symcheck.latex.tokens import ReadError, Token
from symcheck.latex.tree import Sign, Span

END = ""
WORDS = "words"  # what `Cursor.peek` calls prose, which no other token spells without a font


class Cursor:
    def __init__(self, tokens: Sequence[Token]) -> None:
        end = tokens[-1].end if tokens else 0
        self._tokens = [*tokens, Token(END, end, end)]
        self._texts = [_text(token) for token in self._tokens]
        self.at = 0

    def token(self, ahead: int = 0) -> Token:
        return self._tokens[min(self.at + ahead, len(self._tokens) - 1)]

    def peek(self, ahead: int = 0) -> str:
        at = self.at + ahead
        return self._texts[at] if at < len(self._texts) else END

    def take(self) -> Token:
        token = self.token()
        self.at = min(self.at + 1, len(self._tokens) - 1)
        return token

    def accept(self, text: str) -> bool:
        found = self.peek() == text
        if found:
            self.take()
        return found

    def sign(self, text: str | None = None) -> Sign:
        token = self.take()
        return Sign(Span(token.start, token.end), text or token.text, token.note)

    def since(self, first: int) -> Span:
        """From the token at `first` to the last one taken."""
        start, last = self._tokens[first], self._tokens[max(first, self.at - 1)]
        return Span(min(start.start, last.start), max(start.end, last.end))

    def level(self) -> Iterator[int]:
        """How far ahead each token is that stands in the same brackets and cell as this one."""
        depth = 0
        for ahead in range(len(self._texts) - self.at):
            text = self._texts[self.at + ahead]
            depth -= closes(text)
            if depth < 0 or (depth == 0 and text in ("&", "\\\\")):
                return
            if depth == 0:
                yield ahead
            depth += opens(text)

    def unexpected(self) -> ReadError:
        token = self.token()
        return ReadError(_complaint(token), token.start, token.end)


def _text(token: Token) -> str:
    if token.is_prose:
        return WORDS
    return token.text + " " if token.text == WORDS else token.text


def opens(text: str) -> bool:
    return text in v.OPENING or text.startswith(r"\begin{") or text == r"\left."


def closes(text: str) -> bool:
    return text in v.CLOSING or text.startswith(r"\end{")


def unknown_command(text: str) -> str:
    return rf"{text} is not known: if it is your macro, define it with \newcommand"


def _complaint(token: Token) -> str:
    text = token.text
    if token.is_prose:
        return f'the words "{text}" are not mathematics: move them out of the formula'
    if text == END:
        return "the formula ends too early"
    if text == "}":
        return "something is missing before this brace, or it closes nothing"
    if closes(text):
        return f"{text} closes nothing, or something is missing before it"
    if text == r"\quad":
        return r"\quad parts two formulas here: give them one at a time, or write \cdot"
    return f"{text if text.isprintable() else ascii(text)} is not read here"

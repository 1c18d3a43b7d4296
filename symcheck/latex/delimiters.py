r"""`\left`, `\right` and `\big`, which tell an opening bar from a closing one."""

from dataclasses import replace
from typing import TYPE_CHECKING

from symcheck.latex import vocabulary as v
from symcheck.latex.tokens import Token
from symcheck.latex.words import joined

if TYPE_CHECKING:
    from symcheck.latex.tidy import Tidier

_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_DELIMITERS = (v.OPENING | v.CLOSING | {*v.BARS, *_ANGLES, ".", "/", r"\mid"}) - {"{", "}"}
_UNSEEN_END = r"\right."


def _delimiter(tidier: "Tidier", token: Token) -> Token:
    text = v.ALIASES.get(tidier.stream.peek(), tidier.stream.peek())
    if text not in _DELIMITERS:
        return token
    bracket = tidier.stream.take()
    return joined([token, bracket], _ANGLES.get(text, text))


def sized(tidier: "Tidier", token: Token) -> None:
    bracket = _delimiter(tidier, token)
    if bracket.text in v.BARS and token.text[-1] in "lr":
        bracket = replace(bracket, text=v.BARS[bracket.text][token.text[-1] == "r"])
    if bracket is not token and bracket.text != ".":
        tidier.emit(bracket)


def left(tidier: "Tidier", token: Token) -> None:
    bracket = _delimiter(tidier, token)
    text = r"\left." if bracket.text == "." else v.BARS.get(bracket.text, [bracket.text])[0]
    tidier.lefts.append(len(tidier.done))
    tidier.emit(replace(bracket, text=text))


def right(tidier: "Tidier", token: Token) -> None:
    bracket = _delimiter(tidier, token)
    text = _UNSEEN_END if bracket.text == "." else v.BARS.get(bracket.text, [bracket.text])[-1]
    at = tidier.lefts.pop() if tidier.lefts else None
    pair = ("" if at is None else tidier.done[at].text, text)
    evaluates = pair == (r"\left.", r"\rvert") and tidier.stream.peek() in ("^", "_")
    if at is not None and pair[0] == r"\left." and not evaluates:
        del tidier.done[at]
        text = r"\mid" if text == r"\rvert" else text
    elif at is not None and pair == (r"\lvert", _UNSEEN_END):
        tidier.done[at] = replace(tidier.done[at], text=r"\mid")
    if text != _UNSEEN_END:
        tidier.emit(replace(bracket, text=text))

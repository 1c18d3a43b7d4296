r"""`\left`, `\right` and `\big`, which tell an opening bar from a closing one."""

from dataclasses import replace

from symcheck.latex import vocabulary as v
from symcheck.latex.emitter import Emitter
from symcheck.latex.tokens import Token
from symcheck.latex.words import joined

_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_DELIMITERS = (v.OPENING | v.CLOSING | {*v.BARS, *_ANGLES, ".", "/", r"\mid"}) - {"{", "}"}
_UNSEEN_END = r"\right."


def _delimiter(out: Emitter, token: Token) -> Token:
    text = v.ALIASES.get(out.stream.peek(), out.stream.peek())
    if text not in _DELIMITERS:
        return token
    bracket = out.stream.take()
    return joined([token, bracket], _ANGLES.get(text, text))


def sized(out: Emitter, token: Token) -> None:
    bracket = _delimiter(out, token)
    if bracket.text in v.BARS and token.text[-1] in "lr":
        bracket = replace(bracket, text=v.BARS[bracket.text][token.text[-1] == "r"])
    if bracket is not token and bracket.text != ".":
        out.emit(bracket)


def left(out: Emitter, token: Token) -> None:
    bracket = _delimiter(out, token)
    text = r"\left." if bracket.text == "." else v.BARS.get(bracket.text, [bracket.text])[0]
    out.lefts.append(len(out.done))
    out.emit(replace(bracket, text=text))


def right(out: Emitter, token: Token) -> None:
    bracket = _delimiter(out, token)
    text = _UNSEEN_END if bracket.text == "." else v.BARS.get(bracket.text, [bracket.text])[-1]
    at = out.lefts.pop() if out.lefts else None
    pair = ("" if at is None else out.done[at].text, text)
    evaluates = pair == (r"\left.", r"\rvert") and out.stream.peek() in ("^", "_")
    if at is not None and pair[0] == r"\left." and not evaluates:
        del out.done[at]
        text = r"\mid" if text == r"\rvert" else text
    elif at is not None and pair == (r"\lvert", _UNSEEN_END):
        out.done[at] = replace(out.done[at], text=r"\mid")
    if text != _UNSEEN_END:
        out.emit(replace(bracket, text=text))

"""Commands and options that only arrange a formula.

This is the one place where tidying discards an argument, and an option goes only if it has the
form that its command expects. Anything else stays, to be read or refused.
"""

import re
from dataclasses import replace

from symcheck.latex import vocabulary as v
from symcheck.latex.emitter import Emitter
from symcheck.latex.lexer import scientific
from symcheck.latex.macros import Stream
from symcheck.latex.tokens import Gap, Token
from symcheck.latex.units import UNIT

_LONGEST_OPTION = 24
_MOST_FRAMES = 3
_LENGTH = (
    r"[-+]?(?:[0-9.,]+(?:true)?(?:r?em|ex|pt|[cm]m|in|mu|bp|pc|px|sp)"
    r"|[0-9.]*\\(?:jot|\w+(?:skip|amount|width|height|sep)))"
)
_NUMBER = re.compile(r"([-+]?)([0-9]*\.?[0-9]+)(?:[eEdD]([-+]?[0-9]{1,3}))?")
_QUANTITY_BRACKETS = ("(", "[", "|")


def _skip_option(out: Emitter, pattern: str) -> None:
    if out.stream.peek() == "[":
        spelt = "".join(token.text for token in out.stream.ahead(_LONGEST_OPTION))
        if re.match(rf"\[(?:{pattern})\]", spelt):
            out.stream.option()


def skip_lengths(out: Emitter) -> None:
    r"""Those of `\underbracket`."""
    _skip_option(out, _LENGTH)
    _skip_option(out, _LENGTH)


def space(out: Emitter, token: Token) -> None:
    out.gap = Gap(min(max(out.gap + 1, Gap.SHOWN), Gap.WIDE))


def unseen(out: Emitter, token: Token) -> None:
    _skip_arguments(out.stream, token)


def _skip_arguments(stream: Stream, token: Token) -> None:
    for _ in range(v.UNSEEN[token.text]):
        stream.accept("*")
        stream.option()
        stream.argument()


def seen(text: list[Token]) -> list[Token]:
    r"""The argument of `\text`, without its colours and sizes."""
    stream, kept = Stream(text), []
    while stream:
        token = stream.take()
        if token.text in v.UNSEEN and token.text != "$":
            _skip_arguments(stream, token)
        else:
            kept.append(token)
    return kept


def unseen_with_option(out: Emitter, token: Token) -> None:
    _skip_option(out, v.UNSEEN_OPTIONS[token.text])


def new_row(out: Emitter, token: Token) -> None:
    out.emit(token)
    if out.stream.peek() == "*" and not out.stream.ahead(1)[0].gap:
        out.stream.take()
    _skip_option(out, _LENGTH)


def environment(out: Emitter, token: Token) -> None:
    name = "".join(part.text for part in out.stream.argument()).rstrip("*")
    is_known = name in v.FRAMES or name in v.MATRICES or name in v.CASES
    is_begun = token.text == r"\begin"
    if is_begun and name in v.ENVIRONMENTS_WITH_ARGUMENT:
        out.stream.option()
        out.stream.argument()
    elif is_begun and name in v.MATRICES:
        is_touching = not any(x.gap for x in out.stream.ahead(1))
        _skip_option(out, r"[lcr|]+|[0-9]\.[0-9]+" if is_touching else "[lr]")
    elif is_begun and name in v.FRAMES:
        _skip_option(out, r"[tbc]|[a-z]{4,}(?:=[^\]]*)?")
        _skip_option(out, _LENGTH)
    mark = replace(token, text=f"{token.text}{{{name}}}", end=out.stream.end)
    if is_begun and not is_known:
        inside = _to_the_end(out)
        if not _is_display(out, inside):
            out.refuse(token, f"the environment {name} is not known")
            return
        out.stream.put_back(inside)
    out.emit(mark)


def _to_the_end(out: Emitter) -> list[Token]:
    r"""The rest of an environment, with its `\end`."""
    found: list[Token] = []
    depth = 1
    while out.stream and (depth or found[-1].text != "}"):
        found.append(out.stream.take())
        depth += {r"\begin": 1, r"\end": -1}.get(found[-1].text, 0) if depth else 0
    return found


def _is_display(out: Emitter, inside: list[Token]) -> bool:
    """An author's own environment around the whole formula, with nothing like an argument."""
    has_argument = any(x.text in ("{", "[") and not x.gap for x in inside[:1])
    is_first = out.depth == 0 and len(out.done) <= _MOST_FRAMES
    is_first = is_first and all(x.text.startswith((r"\begin", r"\label")) for x in out.done)
    return is_first and not has_argument and out.stream.peek() in ("", r"\end", r"\label", ".", ",")


def number(out: Emitter, token: Token) -> None:
    r"""The `\num` of siunitx. Its options may round what is printed."""
    has_options = out.stream.option() is not None
    parts = [x.text for x in out.stream.argument() if x.text not in v.SPACES]
    # The lexer has spelt out most numbers with an exponent already.
    spelt = re.sub(r"\((.*)\\cdot10\^\{(.*)\}\)", r"\1e\2", "".join(parts))
    spelt = spelt.replace(",", ".")
    found = _NUMBER.fullmatch(spelt)
    whole = replace(token, end=out.stream.end)
    if found is None or has_options:
        out.refuse(token, r"\num is read only with a plain number, and no options")
        return
    sign, digits, exponent = found.groups()
    plain = [replace(whole, text=text, gap=Gap.NONE) for text in sign + digits]
    if exponent:
        plain[len(sign) :] = scientific(f"{digits}e{exponent}", whole)
    out.stream.put_back([replace(plain[0], gap=Gap.TYPED), *plain[1:]])


def quantity(out: Emitter, token: Token) -> None:
    r"""The `\qty` of physics sizes brackets. That of siunitx has a number and a unit."""
    if out.stream.peek() in _QUANTITY_BRACKETS:
        following = "".join(x.text for x in out.stream.ahead(_LONGEST_OPTION * 3))
        if re.match(r"\[[^\]]*\]\{", following):
            with_unit(out, token)
        return
    inside = out.stream.argument()
    closing = Token(r"\}", out.stream.end - 1, out.stream.end)
    if out.stream.peek() == "{":
        with_unit(out, token)
    else:
        out.stream.put_back([replace(token, text=r"\{"), *inside, closing])


def with_unit(out: Emitter, token: Token) -> None:
    out.stream.option()
    while out.stream.peek() == "{":
        out.stream.argument()
    out.refuse(token, UNIT)

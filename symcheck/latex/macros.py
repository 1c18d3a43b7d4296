"""Macro definitions and their expansion, which is counted and capped."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from symcheck.latex.lexer import lex
from symcheck.latex.packages import FORMS
from symcheck.latex.tokens import ReadError, Token, unread
from symcheck.latex.vocabulary import CUSTOMARY_MACROS, FRACTIONS, SIZES

MOST_EXPANDED_TOKENS = 100_000
LONGEST_DELIMITER = 10
_LONGEST_ARGUMENTS = 2_000  # tokens, of a package's command
_CLOSING = {"{": "}", "[": "]", "(": ")", "|": "|"}


@dataclass(frozen=True)
class Macro:
    """`default` makes the first argument optional. A `final` body is not expanded again.

    If a `\\def` has delimiters, they are what stands before its first argument and after each.
    """

    body: tuple[Token, ...]
    arity: int = 0
    default: tuple[Token, ...] | None = None
    final: bool = False
    delimiters: tuple[tuple[str, ...], ...] = ()
    brackets: str = ""  # that open each argument, if it is a package's


Macros = Mapping[str, Macro]


class Stream:
    """Tokens to be taken one by one, and put back."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._rest = list(tokens)[::-1]
        self.end = 0  # of the last token taken

    def __bool__(self) -> bool:
        return bool(self._rest)

    def peek(self) -> str:
        return self._rest[-1].text if self._rest else ""

    def ahead(self, count: int) -> list[Token]:
        return self._rest[: -count - 1 : -1]

    def take(self) -> Token:
        token = self._rest.pop()
        self.end = token.end
        return token

    def accept(self, text: str) -> bool:
        found = self.peek() == text
        if found:
            self.take()
        return found

    def put_back(self, tokens: list[Token]) -> None:
        self._rest += reversed(tokens)

    def until(self, closing: str) -> list[Token]:
        """The tokens before `closing` outside braces, or all that are left."""
        found: list[Token] = []
        depth = 0
        while self and not (depth == 0 and self.accept(closing)):
            found.append(self.take())
            depth += {"{": 1, "}": -1}.get(found[-1].text, 0)
        return found

    def argument(self) -> list[Token]:
        if self.accept("{"):
            return self.until("}")
        return [self.take()] if self and self.peek() != "}" else []

    def option(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None


def definitions(text: str, macros: Macros | None = None) -> dict[str, Macro]:
    """`macros`, and over them each one that the text defines. The rest of it is passed over."""
    found = dict(macros or {})
    stream = Stream(lex(text))
    while stream:
        command = stream.take()
        if command.text in _DEFINERS:
            with suppress(ReadError):
                _DEFINERS[command.text](command, stream, found)
    return found


def expand(tokens: Iterable[Token], macros: Macros) -> list[Token]:
    """The tokens with no macro left. A definition among them holds from there on."""
    known = {**_customary(), **macros}
    stream = Stream(tokens)
    done: list[Token] = []
    budget = MOST_EXPANDED_TOKENS
    wanted = [0]  # in each open brace, how many arguments a fraction still waits for
    while stream:
        token = stream.take()
        if wanted[-1] and token.text in known and not known[token.text].arity:
            # TeX takes a macro as a whole argument before it expands it.
            end = Token("}", token.end, token.end)
            stream.put_back([token, end])
            token = Token("{", token.start, token.start, token.gap)
        if token.text in _DEFINERS:
            _DEFINERS[token.text](token, stream, known)
        elif macro := known.get(token.text) or _of_package(token, stream):
            body = _use(macro, token, stream, budget)
            budget -= len(body) + 1
            if budget < 0:
                message = f"{token.text} expands without end, or to too much: does it call itself?"
                raise ReadError(message, token.start, token.end)
            if macro.final:
                done += body
            else:
                stream.put_back(body)
        else:
            done.append(token)
            wanted[-1] = 2 if token.text in FRACTIONS else max(wanted[-1] - 1, 0)
            if token.text == "{":
                wanted.append(0)
            elif token.text == "}" and len(wanted) > 1:
                wanted.pop()
    return done


def _of_package(use: Token, stream: Stream) -> Macro | None:
    """The form of a package's command that has the arguments which follow."""
    forms = FORMS.get(use.text)
    if forms is None:
        return None
    texts = [token.text for token in stream.ahead(_LONGEST_ARGUMENTS)]
    is_starred = texts[:1] == ["*"] and "" not in forms
    at, form = int(is_starred), ""
    while at < len(texts) and any(x.startswith(form + texts[at]) for x in forms):
        end = _after_argument(texts, at)
        if end is None:
            raise ReadError(
                f"the argument of {use.text} is too long, or never closed", use.start, use.end
            )
        if end == at + 2:
            break
        at, form = end, form + texts[at]
    if form not in forms:
        return None
    if is_starred:
        stream.take()
    return _in_form(forms[form], form)


def _after_argument(texts: Sequence[str], start: int) -> int | None:
    opening, depth = texts[start], 0
    for at in range(start + 1, len(texts)):
        if depth == 0 and texts[at] == _CLOSING[opening]:
            return at + 1
        depth += (texts[at] in ("{", opening)) - (texts[at] in ("}", _CLOSING[opening]))
    return None


@cache
def _in_form(text: str, form: str) -> Macro:
    return Macro(tuple(lex(text)), len(form), brackets=form)


@cache
def _customary() -> Macros:
    return definitions(CUSTOMARY_MACROS)


def _use(macro: Macro, use: Token, stream: Stream, budget: int) -> list[Token]:
    arguments = (_delimited if macro.delimiters else _arguments)(macro, use, stream)
    if arguments is None:
        return [unread(use, use, f"{use.text} is not followed by what its definition asks for")]
    end = max(use.end, stream.end)
    body: list[Token] = []
    template = Stream(macro.body)
    while template and len(body) <= budget:
        token = template.take()
        slot = "123456789"[: len(arguments)].find(template.peek() or "#")
        if token.text == "#" and slot >= 0:
            template.take()
            body += arguments[slot]
        else:
            body.append(_at(token, use, end))
    if body:
        body[0] = replace(body[0], gap=use.gap)
    return body


def _arguments(macro: Macro, use: Token, stream: Stream) -> list[list[Token]] | None:
    arguments: list[list[Token]] = []
    for _ in macro.brackets:
        end = _after_argument([token.text for token in stream.ahead(_LONGEST_ARGUMENTS)], 0) or 0
        arguments.append([stream.take() for _ in range(end)][1:-1])
    if arguments:
        return arguments
    following = [token.text for token in stream.ahead(3)] if macro.arity else []
    if following[:2] == ["*", "{"]:
        stream.take()
    elif following[::2] == ["[", "]"] and following[1] in SIZES and macro.default is None:
        stream.option()  # of a paired delimiter
    if macro.default is not None:
        option = stream.option()
        arguments.append(
            [_at(t, use, use.end) for t in macro.default] if option is None else option
        )
    while len(arguments) < macro.arity:
        arguments.append(stream.argument())
    return arguments


def _delimited(macro: Macro, use: Token, stream: Stream) -> list[list[Token]] | None:
    """`None` if the use does not start as the definition does."""
    opening, *closings = macro.delimiters
    if tuple(token.text for token in stream.ahead(len(opening))) != opening:
        return None
    for _ in opening:
        stream.take()
    arguments: list[list[Token]] = []
    for closing in closings:
        found = _before(closing, stream) if closing else stream.argument()
        if found is None:
            raise ReadError(f"{use.text} is never ended by {''.join(closing)}", use.start, use.end)
        arguments.append(found)
    return arguments


def _before(closing: tuple[str, ...], stream: Stream) -> list[Token] | None:
    found: list[Token] = []
    depth = 0
    while depth or tuple(token.text for token in stream.ahead(len(closing))) != closing:
        if not stream:
            return None
        found.append(stream.take())
        depth += {"{": 1, "}": -1}.get(found[-1].text, 0)
    for _ in closing:
        stream.take()
    return found


def _at(token: Token, use: Token, end: int) -> Token:
    return Token(token.text, use.start, end, token.gap, token.font, fault=token.fault)


def _name(command: Token, stream: Stream) -> str:
    stream.accept("*")
    name = stream.argument()
    if len(name) > 1 and all(x.text.isalpha() for x in name):
        return "\\" + "".join(x.text for x in name)  # MathJax needs no backslash
    if len(name) != 1 or not name[0].text.startswith("\\"):
        raise ReadError(f"{command.text} needs the name of a macro", command.start, command.end)
    return name[0].text


def _newcommand(command: Token, stream: Stream, macros: dict[str, Macro]) -> None:
    name = _name(command, stream)
    count = "".join(token.text for token in stream.option() or []) or "0"
    if count not in list("0123456789"):
        raise ReadError("a macro takes from 0 to 9 arguments", command.start, command.end)
    default = stream.option()
    macro = Macro(tuple(stream.argument()), int(count), None if default is None else tuple(default))
    if command.text != r"\providecommand" or name not in macros:
        macros[name] = macro


def _def(command: Token, stream: Stream, macros: dict[str, Macro]) -> None:
    name = _name(command, stream)
    parts: list[list[str]] = [[]]
    while stream.peek() != "{":
        if not stream or len(parts[-1]) > LONGEST_DELIMITER:
            raise ReadError(rf"the \def of {name} has no body", command.start, command.end)
        if not stream.accept("#"):
            parts[-1].append(stream.take().text)
        elif stream.accept(str(len(parts))):
            parts.append([])
        else:
            raise ReadError(f"the parameters of {name} are not read", command.start, command.end)
    delimiters = tuple(map(tuple, parts)) if any(parts) else ()
    macros[name] = Macro(tuple(stream.argument()), len(parts) - 1, delimiters=delimiters)


def _operator(command: Token, stream: Stream, macros: dict[str, Macro]) -> None:
    name = _name(command, stream)
    macros[name] = Macro((*lex(r"\operatorname{"), *stream.argument(), *lex("}")))


def _delimiter(command: Token, stream: Stream, macros: dict[str, Macro]) -> None:
    name = _name(command, stream)
    has_body, has_ends = "X" in command.text, command.text.endswith("XPP")
    count = "".join(token.text for token in stream.option() or []) if has_body else "1"
    if count not in list("123456789"):
        raise ReadError("a macro takes from 1 to 9 arguments", command.start, command.end)
    before = stream.argument() if has_ends else []
    opening, closing = stream.argument(), stream.argument()
    after = stream.argument() if has_ends else []
    inside = stream.argument() if has_body else lex("#1")
    body = (*before, *lex(r"\left"), *opening, *inside, *lex(r"\right"), *closing, *after)
    macros[name] = Macro(body, int(count))


def _let(command: Token, stream: Stream, macros: dict[str, Macro]) -> None:
    name = _name(command, stream)
    stream.accept("=")
    meaning = tuple(stream.argument())
    # What is not a macro now keeps its present meaning, even if it is redefined later.
    macros[name] = macros.get(meaning[0].text if meaning else "", Macro(meaning, final=True))


_DEFINERS = {
    r"\newcommand": _newcommand,
    r"\renewcommand": _newcommand,
    r"\providecommand": _newcommand,
    r"\DeclareRobustCommand": _newcommand,
    r"\def": _def,
    r"\gdef": _def,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _delimiter,
    r"\DeclarePairedDelimiterX": _delimiter,
    r"\DeclarePairedDelimiterXPP": _delimiter,
    r"\let": _let,
}

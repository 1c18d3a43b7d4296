"""Any text at all to a tree of allowed commands. What does not fit is kept as words."""

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache

from symcheck.report.typeset import vocabulary as v
from symcheck.report.typeset.characters import spell_scripts, spelling, visible
from symcheck.report.typeset.tree import (
    Command,
    Fence,
    Group,
    Node,
    Row,
    Scripted,
    Symbol,
    Table,
    Words,
)

# Well inside TeX's own limits on grouping, memory and the size of a box.
MOST_CHARACTERS = 6000
MOST_DEPTH = 60
MOST_ROWS = 60
_REPEATING_DEPTH = 9

_TOKEN = re.compile(r"\s*(\\operatorname\*|\\[a-zA-Z]+|\\.|\S)")
_NAME = re.compile(r"\s*\{\s*([a-zA-Z]+)\*?\s*\}")
_COLUMNS = re.compile(r"\s*(?:\[[tbc]\]\s*)?\{((?:[^{}]|\{[^{}]*\})*)\}")
_ROW_SPACING = re.compile(r"\*?(\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?")
_ENDS = frozenset({"", "}", "&", "\\\\", r"\right", r"\end"})
_PRIME = Symbol(r"\prime")
_LONE_LETTERS = {(Symbol(letter),) for letter in v.LETTERS}


class _TooLarge(Exception):
    pass


@lru_cache(maxsize=4096)
def read(formula: str) -> Row:
    text = visible(formula)
    if len(text) > MOST_CHARACTERS:
        return as_typed(text[:MOST_CHARACTERS] + "…")
    try:
        return _Reader(spell_scripts(text)).whole()
    except _TooLarge:
        return as_typed(text)


def as_typed(text: str) -> Row:
    """Source code, in pieces short enough for a line to break between them."""
    return tuple(Words(piece, literal=True) for piece in re.findall(".{1,16}", text))


class _Reader:
    def __init__(self, text: str, depth: int = 0) -> None:
        self.text, self.at, self.depth = text, 0, depth

    def whole(self) -> Row:
        row = self.row()
        while stray := self.take():
            if stray == "\\\\":
                self.match(_ROW_SPACING)
                row += (Symbol(r"\quad"),)
            elif stray == r"\right":
                row += (Symbol(sign),) if (sign := self.delimiter()) != "." else ()
            elif stray != "&":
                row += (Words(stray, literal=True),)
            row += self.row()
        return row

    def peek(self) -> str:
        found = _TOKEN.match(self.text, self.at)
        return v.ALIASES.get(found[1], found[1]) if found else ""

    def take(self) -> str:
        token = self.peek()
        self.match(_TOKEN)
        return token

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def match(self, pattern: re.Pattern[str]) -> str | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found[1] if found else None

    def inner(self, text: str) -> Row:
        return _Reader(text, self.depth).whole()

    def row(self, until: str = "") -> Row:
        nodes: list[Node] = []
        while (token := self.peek()) not in _ENDS and token != until:
            if token in v.INFIXES:
                self.take()
                return (Command(v.INFIXES[token], (tuple(nodes), self.deeper(rest=True))),)
            if token in ("^", "_", "'", r"\limits") or token in v.COMBINING_ACCENTS:
                nodes.extend(self.attach(nodes.pop() if nodes else Group(()), self.take()))
            else:
                nodes.extend(self.deeper())
        return tuple(nodes)

    def deeper(self, rest: bool = False) -> Row:
        cost = _REPEATING_DEPTH if self.peek() in v.REPEATING else 1
        self.depth += cost
        if self.depth > MOST_DEPTH:
            raise _TooLarge
        row = self.row() if rest else self.item(self.take())
        self.depth -= cost
        return row

    def argument(self) -> Row:
        if self.peek() in _ENDS or self.peek() in ("^", "_"):
            return ()
        match row := self.deeper():
            case (Group(body=body),):
                return body
        return row

    def attach(self, base: Node, token: str) -> Row:
        if token in v.COMBINING_ACCENTS:
            plain = isinstance(base, Symbol)
            return (Command(v.COMBINING_ACCENTS[token], ((base,),)) if plain else base,)
        scripted = base if isinstance(base, Scripted) else Scripted(base)
        if token == r"\limits":
            return (replace(scripted, limits=True) if _takes_limits(scripted.base) else base,)
        script = (_PRIME,) if token == "'" else self.argument()
        if not script:
            return (base, Words(token, literal=True))
        if token == "_" and scripted.below is None:
            return (replace(scripted, below=script),)
        if token != "_" and set(scripted.above or ()) <= {_PRIME}:
            return (replace(scripted, above=(scripted.above or ()) + script),)
        # TeX refuses a second script of one kind: it goes beside the first.
        below, above = (script, None) if token == "_" else (None, script)
        return (base, Scripted(Group(()), below, above))

    def item(self, token: str) -> Row:
        if token == r"\ldots" and self.peek() in (*v.TERM_SIGNS, *v.PRODUCT_SIGNS):
            return (Symbol(r"\cdots"),)
        if token in v.SYMBOLS or (token.isascii() and token.isalnum()):
            return (Symbol(token),)
        if token == "'":
            return (_PRIME,)
        if token == "{":
            return self.group()
        if token in v.ARGUMENT_COUNTS:
            return (self.command(token),)
        if token in v.ABBREVIATIONS:
            return self.inner(v.ABBREVIATIONS[token])
        if token in v.FONT_SWITCHES:
            return (_in_font(v.FONT_SWITCHES[token], self.row()),)
        if token in v.TEXT_COMMANDS:
            return self.words()
        if token in v.REFERENCES:
            return as_typed(f"({self.braced()})")
        if token in v.UNSEEN:
            if v.UNSEEN[token]:
                self.accept(r"\ast")
                self.braced()
            return ()
        if token in v.SIZES or token == r"\middle":
            sign = self.delimiter()
            return () if sign == "." else (Symbol(sign, token.replace("middle", "Big")),)
        if token == r"\not" and self.peek() in v.NEGATIONS:
            return (Symbol(v.NEGATIONS[self.take()]),)
        if token == r"\left":
            return self.fence()
        if token == r"\begin":
            return self.environment()
        if token == r"\substack" and self.accept("{"):
            return (Table(tuple((sum(cells, ()),) for cells in self.rows("}")), "c", small=True),)
        return self.unknown(token)

    def unknown(self, token: str) -> Row:
        if token.startswith("\\"):
            argument = f"{{{self.braced()}}}" if self.peek() == "{" else ""
            return as_typed(token + argument)
        if (known := spelling(token)) and known not in _ENDS:
            return self.inner(known)
        parts = unicodedata.normalize("NFD", token)
        if parts[1:] in v.COMBINING_ACCENTS:
            return self.inner(parts)
        return (Words(token),)

    def group(self) -> Row:
        body = self.row()
        while self.peek() in ("&", "\\\\"):
            self.take()
            body += self.row()
        return (Group(body),) if self.accept("}") else (Words("{", literal=True), *body)

    def command(self, name: str) -> Node:
        option: Row = ()
        if name in (r"\sqrt", *v.ARROWS) and self.accept("["):
            option = self.row(until="]")
            self.accept("]")
        arguments = tuple(self.argument() for _ in range(v.ARGUMENT_COUNTS[name]))
        if name in v.FONTS:
            return _in_font(name, arguments[0])
        if name in v.OPERATORS and not all(map(_is_plain, arguments[0])):
            upright = arguments if name == r"\mathop" else ((Command(r"\mathrm", arguments),),)
            return Command(r"\mathop", upright)
        return Command(name, arguments, option)

    def braced(self) -> str:
        """The next argument, unread."""
        if not self.accept("{"):
            return ""
        start, depth = self.at, 1
        while depth and (token := self.take()):
            depth += {"{": 1, "}": -1}.get(token, 0)
        return self.text[start : self.at - (depth == 0)]

    def words(self) -> Row:
        if self.peek() != "{":
            return ()
        row: Row = ()
        for place, part in enumerate(re.split(r"(?<!\\)\$", self.braced())):
            if place % 2:
                row += self.inner(part)
            else:
                plain = re.sub(r"\\[ ,;:]|\\q?quad\b|~", " ", part)
                plain = re.sub(r"\\([%&_#${}])", r"\1", plain)
                row += tuple(map(Words, re.findall(r" *[^ ]{1,16} *| +", plain)))
        return (Group(row),)

    def delimiter(self) -> str:
        sign = {"<": r"\langle", ">": r"\rangle", r"\mid": "|"}.get(self.peek(), self.peek())
        if sign not in (*v.DELIMITERS, "."):
            return "."
        self.take()
        return sign

    def fence(self) -> Row:
        left, body = self.delimiter(), self.row()
        if self.accept(r"\right"):
            return (Fence(left, body, self.delimiter()),)
        return body if left == "." else (Symbol(left), *body)

    def environment(self) -> Row:
        start = self.at
        name = self.match(_NAME) or ""
        if name in v.ALIGNMENTS:
            if name.endswith("at"):
                self.braced()
            return (Table(self.rows(r"\end"), ""),)
        if name not in v.TABLES:
            self.at = start
            return self.unknown(r"\begin")
        left, alignment, right = v.TABLES[name]
        given = "" if alignment else re.sub(r"\{.*?\}|[^lcr|]", "", self.match(_COLUMNS) or "")
        rows = self.rows(r"\end")
        missing = max(map(len, rows)) - len(given.replace("|", ""))
        table = Table(rows, re.sub(r"\|+", "|", given) + (alignment or "c") * missing)
        return (table,) if left == right == "." else (Fence(left, (table,), right),)

    def rows(self, closer: str) -> tuple[tuple[Row, ...], ...]:
        rows: list[list[Row]] = [[self.row()]]
        while self.peek() in ("&", "\\\\", r"\right"):
            token = self.take()
            if token == "&":
                rows[-1].append(self.row())
            elif token == r"\right":
                sign = self.delimiter()
                rows[-1][-1] += (() if sign == "." else (Symbol(sign),)) + self.row()
            else:
                self.match(_ROW_SPACING)
                rows.append([self.row()])
        if self.accept(closer) and closer == r"\end":
            self.match(_NAME)
        if len(rows) > 1 and rows[-1] == [()]:
            rows.pop()
        if max(len(rows), *map(len, rows)) > MOST_ROWS:
            raise _TooLarge
        return tuple(map(tuple, rows))


def _takes_limits(node: Node) -> bool:
    if isinstance(node, Symbol):
        return node.text in v.BIG_OPERATORS or node.text in v.FUNCTIONS
    return isinstance(node, Command) and node.name.startswith(r"\operatorname")


def _is_plain(node: Node) -> bool:
    return isinstance(node, Symbol) and (node.text.isalnum() or node.text == r"\,")


def _in_font(font: str, body: Row) -> Command:
    if any(isinstance(node, Symbol) and not re.fullmatch("[A-Z]", node.text) for node in body):
        font = v.CAPITALS_ONLY.get(font, font)
    # TeX's \mathbf leaves small Greek letters light, which would hide a difference between names.
    if font == r"\mathbf" and body in _LONE_LETTERS:
        font = r"\boldsymbol"
    return Command(font, (body,))

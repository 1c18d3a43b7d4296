r"""From text to canonical tokens: one spelling for each thing, and nothing that is only looks.

Every argument comes out in braces. Other braces go unless they matter, fonts move onto the
letters, and `\left| ... \right|` becomes `\lvert ... \rvert`. What cannot be read is never dropped:
it stays, or becomes a token with a fault, so that it costs only the side that it is in.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise, takewhile

from symcheck.latex import delimiters, typesetting
from symcheck.latex import vocabulary as v
from symcheck.latex.arguments import Arguments
from symcheck.latex.commas import with_points
from symcheck.latex.habits import corrected
from symcheck.latex.lexer import check_length, lex
from symcheck.latex.macros import Macros, Stream, expand
from symcheck.latex.tokens import PROSE, ReadError, Token
from symcheck.latex.units import with_units_refused
from symcheck.latex.words import (
    Typing,
    before_operand,
    in_font,
    is_letter,
    joined,
    spelt,
    starts_operand,
    with_words,
)

DEEPEST_NESTING = 40

_SCRIPTS = ("^", "_", "'")
_NO_ARGUMENT = ("", "}", "&", "\\\\")
_FRACTIONS = {r"\over": r"\frac", r"\choose": r"\binom"}
_LETTER_FONTS = {r"\textbf": v.BOLD, r"\textit": r"\mathit"}
_WITH_RANGES = ("sum", "prod", "int", "lim", "log")
_COMPOUND = v.TERM_SIGNS | v.PRODUCT_SIGNS | v.RELATIONS | {r"\frac", r"\sqrt"}
_OPERATORS = v.BIG_OPERATORS | v.FUNCTIONS | {r"\int", r"\nabla", r"\partial"}


def tokenize(text: str, macros: Macros | None = None) -> list[Token]:
    """Raises `ReadError` only for a faulty macro definition, or past a limit."""
    check_length(text)
    macros = macros or {}
    tokens = expand(lex(with_points(text, v.DECIMAL_COMMA in macros)), macros)
    return with_units_refused(corrected(Tidier(tokens, 0, Typing(text)).run(words=True)))


def too_deep(token: Token) -> ReadError:
    message = f"the formula is nested more than {DEEPEST_NESTING} deep: name its parts"
    return ReadError(message, token.start, token.end)


class Tidier(Arguments):
    """Tidies the tokens of one group."""

    def __init__(self, tokens: list[Token], depth: int, typing: Typing) -> None:
        if depth > DEEPEST_NESTING and tokens:
            raise too_deep(tokens[0])
        super().__init__(tokens, depth, typing)
        self.is_raised = False  # whether these tokens are a superscript

    def run(self, words: bool) -> list[Token]:
        while self.stream:
            token = self.stream.take()
            if token.text in v.ALIASES:
                token = replace(token, text=v.ALIASES[token.text], font="")
            self.gap = max(self.gap, token.gap)
            _RULES.get(token.text, Tidier.plain)(self, token)
        for at in reversed(self.lefts):
            if self.done[at].text == r"\left.":
                del self.done[at]
        return with_words(self.done, self.typing) if words else self.done

    def inner(self, tokens: list[Token], words: bool = True) -> list[Token]:
        return Tidier(tokens, self.depth + 1, self.typing).run(words)

    def argument(self) -> list[Token]:
        if self.stream.peek() in _NO_ARGUMENT:
            return []
        start = self.stream.end
        return self.braced(self.inner(self.raw_argument()), start)

    def plain(self, token: Token) -> None:
        word = token.text[1:] if token.text.startswith("\\") else ""
        text = v.OPERATOR_WORDS.get(word, token.text)
        self.emit(token if text == token.text else replace(token, text=text))

    def command(self, token: Token) -> None:
        self.emit(token)
        for _ in range(v.ARGUMENT_COUNTS[token.text]):
            self.emit(*self.argument())

    def accent(self, token: Token) -> None:
        r"""`\vec{0}` is a vector, and a line under a result only draws the eye."""
        argument = self.argument()
        inside = argument[1:-1]
        texts = [part.text for part in inside]
        is_line = token.text == r"\underline"
        if token.text == r"\vec" and texts in (["0"], ["1"]):
            self.splice([replace(inside[0], font=v.BOLD)], token)
        elif is_line and self.is_raised:
            self.refuse(token, "a falling power is not read: write it as a product")
        elif is_line and texts not in ([], ["0"], ["1"]) and _is_result(texts):
            self.emit(*inside)
        elif texts and all(map(str.isdigit, texts)) and not inside[0].font:
            self.refuse(token, f"{token.text} on a number is not read")
        else:
            self.emit(token, *argument)

    def superscript(self, token: Token) -> None:
        self.emit(token)
        if self.stream.peek() in _NO_ARGUMENT:
            return
        start, is_bare = self.stream.end, self.stream.peek() not in ("{", "(")
        script = self.typed_script()
        if is_bare and self.may_go_on("".join(part.text for part in script)):
            self.refuse(token, "it is not clear where this superscript ends: put it in braces")
        else:
            raised = Tidier(script, self.depth + 1, self.typing)
            raised.is_raised = True
            self.emit(*self.braced(raised.run(words=True), start))

    def root(self, token: Token) -> None:
        self.emit(token)
        degree = self.stream.option()
        if degree is not None:
            at = token.end
            self.emit(Token("[", at, at), *self.inner(degree), Token("]", at, at))
        if self.stream.peek().isdigit() and self.typing.is_keyboard:
            self.emit(*self.braced(self.digits(), token.end))
        elif self.at_long_number():
            self.refuse(token, "TeX takes one digit here: put the number in braces")
        elif self.stream.peek() != "(":
            self.emit(*self.argument())

    def group(self, token: Token) -> None:
        inside = self.inner(self.stream.until("}"))
        follows = self.stream.peek() in _SCRIPTS
        bound = bool(self.done) and (self.done[-1].text in v.FUNCTIONS or self.done[-1].text == "/")
        is_argument = bound and self.done[-1].text != "/" and self.stream.peek() != "("
        if (follows or (bound and not is_argument)) and _is_sum(inside):
            self.refuse(token, "braces are not printed: put this sum in brackets")
        elif self.done and inside and _may_take_power(self.done[-1], inside, self.stream):
            self.refuse(token, "braces are not printed: show in brackets what has this power")
        elif is_argument and len(inside) == 1 and not follows:
            self.emit(*self.braced(inside, token.start))
        else:
            self.splice(inside, token, keep=(follows or bound) and _is_operand(inside))

    def splice(self, inside: list[Token], token: Token, keep: bool = False) -> None:
        if len(inside) == 1:
            end = max(inside[0].end, self.stream.end)
            self.emit(replace(inside[0], start=min(token.start, inside[0].start), end=end))
        elif keep:
            self.emit(*self.braced(inside, token.start))
        else:
            self.emit(*inside)

    def over(self, token: Token) -> None:
        above = with_words(self.done, self.typing)
        below = self.inner(self.stream.until(""))
        start = above[0].start if above else token.start
        self.done, self.lefts = [], []
        self.emit(Token(_FRACTIONS[token.text], start, start), Token("{", start, start), *above)
        self.emit(Token("}", token.start, token.start), *self.braced(below, token.end))

    def font(self, token: Token) -> None:
        self.stream.accept("*")
        raw = self.raw_argument()
        if token.text == r"\mathscr" and rf"\mathcal{{{spelt(raw)}}}" in self.typing.text:
            self.refuse(token, r"\mathscr and \mathcal are not told apart: use another letter")
            return
        is_word = spelt(raw) in v.OPERATOR_WORDS and len(raw) > 2  # Var, in whatever font
        self._set(raw, v.UPRIGHT if is_word else v.FONTS[token.text], token)
        last = self.done[-1] if self.done and token.text == r"\operatorname" else token
        is_operator = last.font == v.UPRIGHT and len(last.text) > 1 and last.start >= token.start
        if is_operator and any(map(starts_operand, self.stream.ahead(1))):
            self.done[-1] = before_operand(last)

    def font_switch(self, token: Token) -> None:
        self._set(self.stream.until(""), v.FONT_SWITCHES[token.text], token)

    def _set(self, raw: list[Token], font: str, token: Token) -> None:
        inside = with_words(in_font(self.inner(raw, words=False), font), self.typing)
        keep = self.stream.peek() in _SCRIPTS and _is_operand(inside)
        self.splice(inside, token, keep and not all(x.text.isalnum() for x in inside))

    def text(self, token: Token) -> None:
        raw = typesetting.seen(self.raw_argument())
        word = "".join(t.text for t in raw)
        is_name = all(map(is_letter, raw)) or (token.text == r"\textbf" and word.isdigit())
        is_spaced = any(t.gap for t in raw[word in v.OPERATOR_WORDS and word not in v.UNITS :])
        if raw and is_name and not is_spaced:
            font = _LETTER_FONTS.get(token.text) if len(raw) == 1 else None
            self._set(raw, font or v.UPRIGHT, token)
            return
        stream = Stream(raw)
        pieces: list[list[Token]] = []  # words and maths by turns
        while stream:
            pieces += [[t for t in stream.until("$") if t.text not in v.SPACES], stream.until("$")]
        has_words = any(t.text.isalpha() or t.text == r"\eqref" for x in pieces[::2] for t in x)
        if has_words and raw[0].text == "(" and raw[-1].text == ")":
            pieces = [raw]
        for at, piece in enumerate(pieces):
            if at % 2 or not has_words:
                self.emit(*self.inner(piece))
            elif piece:
                self.emit(Token(spelt(piece), token.start, self.stream.end, font=PROSE))

    def between_rows(self, token: Token) -> None:
        r"""`\intertext` is a row of its own, and any maths in it is no part of the chain."""
        words = spelt([x for x in self.raw_argument() if x.text != "$"])
        end = self.stream.end
        self.emit(
            Token("\\\\", token.start, token.start), Token(words, token.start, end, font=PROSE)
        )
        self.emit(Token("\\\\", end, end))

    def substack(self, token: Token) -> None:
        """Conditions one above another are a list."""
        for part in self.inner(self.raw_argument()):
            if part.text != "\\\\":
                self.emit(part)
            elif self.done and self.done[-1].text not in (",", ":"):
                self.emit(replace(part, text=","))

    def subscript(self, token: Token) -> None:
        r"""`x_{\setminus i}` and `x_{\neg i}` are `x_{-i}`."""
        self.emit(token)
        if self.stream.peek() in _NO_ARGUMENT:
            return
        if self.at_long_number() and not self.typing.is_keyboard:
            self.refuse(token, "TeX lowers one digit only: put the subscript in braces")
            return
        start = self.stream.end
        is_range = "".join(x.text for x in self.done[-5:-1]).endswith(_WITH_RANGES)
        script = self.braced(self.inner(self.typed_subscript(is_range), words=False), start)
        if script[1].text in (r"\setminus", r"\neg"):
            script[1] = replace(script[1], text="-")
        if _has_placeholders([x.text for x in script[1:-1]]):
            script = [replace(x, text=v.BULLET) if x.text == r"\cdot" else x for x in script]
        self.emit(*script)
        self.range_end = len(self.done) if is_range else -1

    def star(self, token: Token) -> None:
        """In a script it is a mark. Between operands it is some operation, and no product."""
        is_mark = not self.done or not self.stream or self.stream.peek() in (")", ",")
        self.emit(replace(token, text="*") if is_mark else token)

    def reference(self, token: Token) -> None:
        self.stream.accept("*")
        note = tuple(self.stream.argument())
        self.emit(replace(token, end=max(token.end, self.stream.end), note=note))

    def negation(self, token: Token) -> None:
        if self.stream.peek() in v.NEGATED:
            sign = self.stream.take()
            token = joined([token, sign], v.NEGATED[sign.text])
        self.emit(token)

    def stacked(self, token: Token) -> None:
        note = self.inner(self.raw_argument())
        base = self.inner(self.raw_argument())
        signs = v.RELATIONS | v.ARROWS
        if len(base) == 1 and base[0].text in signs:
            self.splice([replace(base[0], note=(*base[0].note, *note))], token)
        elif len(note) == 1 and (accent := v.STACKED_ACCENTS.get((token.text, note[0].text))):
            self.emit(replace(token, text=accent), *self.braced(base, token.end))
        elif base and (base[-1].text in _OPERATORS or _is_operator(base, self.stream.peek())):
            script = Token("_" if token.text == r"\underset" else "^", token.start, token.start)
            self.emit(replace(base[0], start=token.start), *base[1:], script)
            self.emit(*self.braced(note, token.start))
        elif _is_remark(note, base):
            self._annotate(token, base, note)
        else:
            self.refuse(token, f"the mark that {token.text} puts here is not read")

    def brace(self, token: Token) -> None:
        typesetting.skip_lengths(self)
        body = self.inner(self.raw_argument())
        has_note = self.stream.accept("_" if token.text == r"\underbrace" else "^")
        self._annotate(token, body, self.inner(self.raw_argument()) if has_note else [])

    def _annotate(self, token: Token, body: list[Token], note: list[Token]) -> None:
        self.emit(replace(token, text=r"\underbrace", note=tuple(note)))
        self.emit(*self.braced(body, token.end))


def _may_take_power(operator: Token, inside: list[Token], stream: Stream) -> bool:
    r"""`\Re{z}^2` and `\E{X}^2` print brackets with some packages, and none without."""
    is_mean = operator.text == "E" and bool(operator.font)
    is_function = operator.text in (r"\Re", r"\Im", r"\tr", r"\Var") and len(inside) == 1
    is_bracketed = inside[0].text in ("(", "[", r"\{", "|", r"\|", r"\lvert", r"\lVert")
    if is_bracketed or not (is_mean or is_function):
        return False
    after = [token.text for token in stream.ahead(3) if token.text != "{"]
    return len(after) > 1 and after[0] == "^" and after[1].isdigit()


def _has_placeholders(texts: list[str]) -> bool:
    r"""The dots of `y_{i \cdot \cdot}` and `y_{i \cdot k}` stand for indices."""
    if r"\cdot" not in texts:
        return False
    others = [text for text in texts if text not in (r"\cdot", ",")]
    is_at_end = r"\cdot" in (texts[0], texts[-1])
    return all(x.isalnum() for x in others) and (is_at_end or set(others) <= set("ijkl"))


def _is_result(texts: list[str]) -> bool:
    """A number or an expression, and no name."""
    outside_scripts = takewhile(lambda text: text not in _SCRIPTS, texts)
    return any(x.isdigit() or x in _OPERATORS or x in _COMPOUND for x in outside_scripts)


def _is_operator(base: list[Token], following: str) -> bool:
    r"""As the E of `\underset{x \sim p}{E}[x]`."""
    return len(base) == 1 and (base[0].text == "E" or following in ("(", "[", r"\left"))


def _is_remark(note: list[Token], base: list[Token]) -> bool:
    """Words, a value or a size explain what they stand on. A mere mark would make a new name."""
    has_words = any(x.is_prose or (x.font == v.UPRIGHT and len(x.text) > 1) for x in note)
    explains = any(x.text in v.RELATIONS or x.text in (r"\times", r"\underbrace") for x in note)
    is_name = sum(x.text.isalnum() or x.text in v.LETTERS for x in base) <= 1
    return not note or has_words or explains or (len(note) > 1 and not is_name)


def _is_sum(tokens: list[Token]) -> bool:
    """Whether there is a sign between terms, outside all brackets."""
    depth = 0
    for before, token in pairwise(tokens):
        depth += (before.text in v.OPENING) - (before.text in v.CLOSING)
        if before.text in (*v.BARS, r"\left.") or before.text.startswith(r"\begin{"):
            return False
        if depth == 0 and token.text in v.TERM_SIGNS:
            return _is_operand(tokens)
    return False


def _is_operand(tokens: list[Token]) -> bool:
    """Whether braces around these tokens hold an expression, and not a fragment of one."""
    if not tokens or tokens[-1].text in _OPERATORS or tokens[0].text == r"\partial":
        return False
    return sum((t.text in v.OPENING) - (t.text in v.CLOSING) for t in tokens) == 0


_RULES: dict[str, Callable[[Tidier, Token], None]] = {
    **dict.fromkeys(v.ARGUMENT_COUNTS, Tidier.command),
    **dict.fromkeys(v.ACCENTS, Tidier.accent),
    **dict.fromkeys(_FRACTIONS, Tidier.over),
    **dict.fromkeys(v.FONTS, Tidier.font),
    **dict.fromkeys(v.FONT_SWITCHES, Tidier.font_switch),
    **dict.fromkeys(v.TEXT_COMMANDS, Tidier.text),
    **dict.fromkeys(v.SPACES, typesetting.space),
    **dict.fromkeys(v.UNSEEN, typesetting.unseen),
    **dict.fromkeys(v.UNSEEN_OPTIONS, typesetting.unseen_with_option),
    **dict.fromkeys([r"\SI", r"\si", r"\unit", r"\SIrange", r"\qtyrange"], typesetting.with_unit),
    r"\num": typesetting.number,
    **dict.fromkeys([r"\qty", r"\quantity"], typesetting.quantity),
    r"\star": Tidier.star,
    **dict.fromkeys(v.SIZES, delimiters.sized),
    **dict.fromkeys(v.REFERENCES, Tidier.reference),
    **dict.fromkeys([r"\begin", r"\end"], typesetting.environment),
    **dict.fromkeys([r"\overset", r"\underset"], Tidier.stacked),
    **dict.fromkeys([r"\overbrace", r"\underbrace"], Tidier.brace),
    "^": Tidier.superscript,
    "_": Tidier.subscript,
    r"\substack": Tidier.substack,
    **dict.fromkeys([r"\intertext", r"\shortintertext"], Tidier.between_rows),
    "{": Tidier.group,
    "\\\\": typesetting.new_row,
    r"\sqrt": Tidier.root,
    r"\not": Tidier.negation,
    r"\left": delimiters.left,
    r"\right": delimiters.right,
}

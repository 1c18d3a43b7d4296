r"""From text to canonical tokens: one spelling for each thing, and nothing that is only looks.

Every argument comes out in braces. Other braces go unless they matter, fonts move onto the
letters, and `\left| ... \right|` becomes `\lvert ... \rvert`. Faults are left for the parser to
find, so that they cost only the side that they are in.
"""

from collections.abc import Callable
from dataclasses import replace

from symcheck.latex import delimiters
from symcheck.latex import vocabulary as v
from symcheck.latex.habits import corrected
from symcheck.latex.lexer import check_length, lex
from symcheck.latex.macros import Macros, Stream, expand
from symcheck.latex.tokens import PROSE, Gap, ReadError, Token
from symcheck.latex.words import in_font, is_letter, joined, spelt, with_words

DEEPEST_NESTING = 40

_SCRIPTS = ("^", "_", "'")
_NO_ARGUMENT = ("", "}", "&", "\\\\")
_FRACTIONS = {r"\over": r"\frac", r"\choose": r"\binom"}
_OPERATORS = v.BIG_OPERATORS | v.FUNCTIONS | {r"\int", r"\nabla", r"\partial"}


def tokenize(text: str, macros: Macros | None = None) -> list[Token]:
    """Raises `ReadError` only for a faulty macro definition, or past a limit."""
    check_length(text)
    tokens = expand(lex(text), macros or {})
    keyboard = "\\" not in text
    return corrected(Tidier(tokens, 0, keyboard).run(words=True))


def too_deep(token: Token) -> ReadError:
    message = f"the formula is nested more than {DEEPEST_NESTING} deep: name its parts"
    return ReadError(message, token.start, token.end)


class Tidier:
    """Tidies the tokens of one group."""

    def __init__(self, tokens: list[Token], depth: int, keyboard: bool) -> None:
        if depth > DEEPEST_NESTING and tokens:
            raise too_deep(tokens[0])
        self.stream = Stream(tokens)
        self.depth = depth
        self.keyboard = keyboard
        self.done: list[Token] = []
        self.gap = Gap.NONE
        self.lefts: list[int] = []  # where in `done` each open \left put its bracket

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
        return with_words(self.done, self.keyboard) if words else self.done

    def inner(self, tokens: list[Token], words: bool = True) -> list[Token]:
        return Tidier(tokens, self.depth + 1, self.keyboard).run(words)

    def emit(self, *tokens: Token) -> None:
        if tokens:
            first = tokens[0]
            self.done.append(first if first.gap == self.gap else replace(first, gap=self.gap))
            self.done += tokens[1:]
            self.gap = Gap.NONE

    def braced(self, tokens: list[Token], start: int) -> list[Token]:
        end = max(start, self.stream.end)
        start = min(start, tokens[0].start) if tokens else start
        return [Token("{", start, start), *tokens, Token("}", end, end)]

    def raw_argument(self) -> list[Token]:
        r"""An argument as TeX takes it, so that `^\mathrm{T}` and `\bar\mathbf x` work."""
        found: list[Token] = []
        wanted = 1
        while wanted and self.stream.peek() not in ("", "}"):
            if self.stream.peek() == "{":
                opening = self.stream.take()
                inside = self.stream.until("}")
                closing = Token("}", self.stream.end - 1, self.stream.end)
                if not found:
                    return inside
                found += [opening, *inside, closing]
            else:
                found.append(self.stream.take())
                wanted += _arity(v.ALIASES.get(found[-1].text, found[-1].text))
            wanted -= 1
        return found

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

    def superscript(self, token: Token) -> None:
        """On a keyboard `x^10`, `x^-1` and `e^(a+b)` mean more than TeX would raise."""
        self.emit(token)
        if self.stream.peek() in _NO_ARGUMENT:
            return
        start = self.stream.end
        raised = [self.stream.take()] if self.stream.peek() == "-" else []
        if self.stream.peek() == "(":
            inside = self._parenthesised()
            raised += (
                inside[1:-1] if not raised and inside[2:] and inside[-1].text == ")" else inside
            )
        elif self.stream.peek().isdigit():
            raised += self._digits()
        elif not raised or (self.keyboard and self.stream.peek().isalpha()):
            raised += self.raw_argument()
        self.emit(*self.braced(self.inner(raised), start))

    def _digits(self) -> list[Token]:
        found = [self.stream.take()]
        while self.stream.peek().isdigit() or self.stream.peek() == ".":
            found.append(self.stream.take())
            is_stop = found[-1].text == "." and not self.stream.peek().isdigit()
            if found[-1].gap or is_stop or found[-1].start != found[-2].end:
                self.stream.put_back([found.pop()])
                self.stream.end = found[-1].end
                break
        return found

    def _parenthesised(self) -> list[Token]:
        found: list[Token] = []
        depth = 0
        while self.stream and (depth or not found):
            found.append(self.stream.take())
            depth += {"(": 1, ")": -1}.get(found[-1].text, 0)
        return found

    def root(self, token: Token) -> None:
        self.emit(token)
        degree = self.stream.option()
        if degree is not None:
            at = token.end
            self.emit(Token("[", at, at), *self.inner(degree), Token("]", at, at))
        if self.stream.peek() != "(":
            self.emit(*self.argument())

    def group(self, token: Token) -> None:
        inside = self.inner(self.stream.until("}"))
        follows = self.stream.peek() in _SCRIPTS
        bound = bool(self.done) and (self.done[-1].text in v.FUNCTIONS or self.done[-1].text == "/")
        is_argument = bound and self.done[-1].text != "/" and self.stream.peek() != "("
        if is_argument and len(inside) == 1 and not follows:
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
        above = with_words(self.done, self.keyboard)
        below = self.inner(self.stream.until(""))
        start = above[0].start if above else token.start
        self.done, self.lefts = [], []
        self.emit(Token(_FRACTIONS[token.text], start, start), Token("{", start, start), *above)
        self.emit(Token("}", token.start, token.start), *self.braced(below, token.end))

    def font(self, token: Token) -> None:
        self.stream.accept("*")
        self._set(self.raw_argument(), v.FONTS[token.text], token)

    def font_switch(self, token: Token) -> None:
        self._set(self.stream.until(""), v.FONT_SWITCHES[token.text], token)

    def _set(self, raw: list[Token], font: str, token: Token) -> None:
        inside = with_words(in_font(self.inner(raw, words=False), font), self.keyboard)
        keep = self.stream.peek() in _SCRIPTS and _is_operand(inside)
        self.splice(inside, token, keep and not all(x.text.isalnum() for x in inside))

    def text(self, token: Token) -> None:
        raw = [t for t in self.raw_argument() if t.text not in v.UNSEEN or t.text == "$"]
        if raw and all(map(is_letter, raw)) and not any(t.gap for t in raw):
            self._set(
                raw, v.BOLD if token.text == r"\textbf" and len(raw) == 1 else v.UPRIGHT, token
            )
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
        script = self.argument()
        if script and script[1].text in (r"\setminus", r"\neg"):
            script[1] = replace(script[1], text="-")
        if _has_placeholders([x.text for x in script[1:-1]]):
            script = [replace(x, text=v.BULLET) if x.text == r"\cdot" else x for x in script]
        self.emit(*script)

    def space(self, token: Token) -> None:
        self.gap = Gap(min(max(self.gap + 1, Gap.SHOWN), Gap.WIDE))

    def unseen(self, token: Token) -> None:
        for _ in range(v.UNSEEN[token.text]):
            self.stream.accept("*")
            self.stream.option()
            self.stream.argument()

    def new_row(self, token: Token) -> None:
        self.emit(token)
        if self.stream.peek() == "[":
            opening = self.stream.take()
            if opening.gap or not (self.stream.peek().isdigit() or self.stream.peek() in "-."):
                self.stream.put_back([opening])
            else:
                self.stream.until("]")

    def reference(self, token: Token) -> None:
        self.stream.accept("*")
        note = tuple(self.stream.argument())
        self.emit(replace(token, end=max(token.end, self.stream.end), note=note))

    def negation(self, token: Token) -> None:
        if self.stream.peek() in v.NEGATED:
            sign = self.stream.take()
            token = joined([token, sign], v.NEGATED[sign.text])
        self.emit(token)

    def environment(self, token: Token) -> None:
        name = "".join(t.text for t in self.stream.argument()).rstrip("*")
        if token.text == r"\begin" and name in v.ENVIRONMENTS_WITH_ARGUMENT:
            self.stream.option()
            self.stream.argument()
        self.emit(replace(token, text=f"{token.text}{{{name}}}", end=self.stream.end))

    def stacked(self, token: Token) -> None:
        note = self.inner(self.raw_argument())
        base = self.inner(self.raw_argument())
        signs = v.RELATIONS | v.ARROWS
        if len(base) == 1 and base[0].text in signs:
            self.splice([replace(base[0], note=(*base[0].note, *note))], token)
        elif len(note) == 1 and (accent := v.STACKED_ACCENTS.get((token.text, note[0].text))):
            self.emit(replace(token, text=accent), *self.braced(base, token.end))
        elif base and base[-1].text in _OPERATORS:
            script = Token("_" if token.text == r"\underset" else "^", token.start, token.start)
            self.emit(replace(base[0], start=token.start), *base[1:], script)
            self.emit(*self.braced(note, token.start))
        else:
            self._annotate(token, base, note)

    def brace(self, token: Token) -> None:
        body = self.inner(self.raw_argument())
        has_note = self.stream.accept("_" if token.text == r"\underbrace" else "^")
        self._annotate(token, body, self.inner(self.raw_argument()) if has_note else [])

    def _annotate(self, token: Token, body: list[Token], note: list[Token]) -> None:
        self.emit(replace(token, text=r"\underbrace", note=tuple(note)))
        self.emit(*self.braced(body, token.end))


def _has_placeholders(texts: list[str]) -> bool:
    r"""The dots of `y_{i \cdot \cdot}` and `y_{i \cdot k}` stand for indices."""
    if r"\cdot" not in texts:
        return False
    others = [text for text in texts if text not in (r"\cdot", ",")]
    is_at_end = r"\cdot" in (texts[0], texts[-1])
    return all(x.isalnum() for x in others) and (is_at_end or set(others) <= set("ijkl"))


def _arity(text: str) -> int:
    takes_one = text in v.FONTS or text in v.TEXT_COMMANDS or text == r"\sqrt"
    return 1 if takes_one else 0 if text in ("^", "_") else v.ARGUMENT_COUNTS.get(text, 0)


def _is_operand(tokens: list[Token]) -> bool:
    """Whether braces around these tokens hold an expression, and not a fragment of one."""
    if not tokens or tokens[-1].text in _OPERATORS or tokens[0].text == r"\partial":
        return False
    return sum((t.text in v.OPENING) - (t.text in v.CLOSING) for t in tokens) == 0


_RULES: dict[str, Callable[[Tidier, Token], None]] = {
    **dict.fromkeys(v.ARGUMENT_COUNTS, Tidier.command),
    **dict.fromkeys(_FRACTIONS, Tidier.over),
    **dict.fromkeys(v.FONTS, Tidier.font),
    **dict.fromkeys(v.FONT_SWITCHES, Tidier.font_switch),
    **dict.fromkeys(v.TEXT_COMMANDS, Tidier.text),
    **dict.fromkeys(v.SPACES, Tidier.space),
    **dict.fromkeys(v.UNSEEN, Tidier.unseen),
    **dict.fromkeys(v.SIZES, delimiters.sized),
    **dict.fromkeys(v.REFERENCES, Tidier.reference),
    **dict.fromkeys([r"\begin", r"\end"], Tidier.environment),
    **dict.fromkeys([r"\overset", r"\underset"], Tidier.stacked),
    **dict.fromkeys([r"\overbrace", r"\underbrace"], Tidier.brace),
    "^": Tidier.superscript,
    "_": Tidier.subscript,
    r"\substack": Tidier.substack,
    "{": Tidier.group,
    "\\\\": Tidier.new_row,
    r"\sqrt": Tidier.root,
    r"\not": Tidier.negation,
    r"\left": delimiters.left,
    r"\right": delimiters.right,
}

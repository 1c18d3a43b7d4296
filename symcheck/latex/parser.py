"""Canonical tokens to a syntax tree. Every token is read, or the formula is refused."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.cursor import END, WORDS, Cursor, closes
from symcheck.latex.fractions import PENDING, derivative, differential_above
from symcheck.latex.layout import cases, in_bars, without_layout
from symcheck.latex.tidy import DEEPEST_NESTING, too_deep
from symcheck.latex.tokens import Gap, ReadError, Token
from symcheck.latex.tree import Span, Tree

LONGEST_NUMBER = 1000
MOST_TOKENS = 5000

_RELATIONS = v.RELATIONS | v.ARROWS
_OPERATORS = v.FUNCTIONS | v.BIG_OPERATORS | {r"\int", r"\nabla", r"\arg"}
_SCRIPTS = ("_", "^")
_ITEM_ENDS = frozenset({",", ";", r"\mid", "|"})


def parse(tokens: Sequence[Token]) -> Tree:
    """An expression, a chain or a list. Tags, alignment and closing punctuation are passed over."""
    if len(tokens) > MOST_TOKENS:
        message = f"the formula has more than {MOST_TOKENS:,} symbols: name its parts"
        raise ReadError(message, tokens[MOST_TOKENS].start)
    parser = _Parser(without_layout(tokens))
    if parser.peek() == END:
        raise ReadError("there is no formula here", tokens[0].start if tokens else 0)
    tree = parser.listing()
    if parser.peek() != END:
        raise parser.unexpected()
    return tree


def parse_chain(tokens: Sequence[Token]) -> t.Chain:
    """As `parse`; anything but a chain is a chain of one side."""
    tree = parse(tokens)
    return tree if isinstance(tree, t.Chain) else t.Chain(tree.span, (tree,), ())


class _Parser(Cursor):
    """A method for each level of precedence, loosest first."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        super().__init__(tokens)
        self.depth = 0
        self.bar = ""  # the bar that would close the innermost brackets
        self.bars_left: dict[int, int] = {}  # at each bar: how many like it are still to come
        self.integrating = False  # whether a differential ends the present term

    def listing(self, level: int = 0) -> Tree:
        first = self.at
        part = self.chain if level + 1 == len(v.SEPARATORS) else partial(self.listing, level + 1)
        items, signs = [part()], []
        while sign := self._separator(level):
            signs.append(sign)
            items.append(part())
        return t.Listing(self.since(first), tuple(items), tuple(signs)) if signs else items[0]

    def _separator(self, level: int) -> t.Sign | None:
        text = self.peek()
        if text == self.bar:
            return None
        if text == "|" and level == 0:
            doubled = self.peek(1) == "|" and self.take()
            return self.sign(r"\|" if doubled else r"\mid")
        return self.sign() if text in v.SEPARATORS[level] else None

    def chain(self) -> Tree:
        first = self.at
        sides, signs = [self.terms()], []
        while self.peek() in _RELATIONS:
            signs.append(self.sign())
            if signs[-1].text == r"\perp":
                self.accept(r"\perp")
            sides.append(self.terms())
        return t.Chain(self.since(first), tuple(sides), tuple(signs)) if signs else sides[0]

    def terms(self) -> Tree:
        first = self.at
        terms = [self._signed(self.infix)]
        while self.peek() in v.TERM_SIGNS:
            terms.append(self._signed(self.infix))
        return t.Terms(self.since(first), tuple(terms)) if len(terms) > 1 else terms[0]

    def _signed(self, operand: Callable[[], Tree]) -> Tree:
        if self.peek() not in v.TERM_SIGNS or self._at_mark():
            return operand()
        first, sign = self.at, self.sign()
        body = self._deeper(partial(self._signed, operand))
        return t.Signed(self.since(first), sign, body)

    def _deeper(self, part: Callable[[], Tree]) -> Tree:
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            raise too_deep(self.token())
        tree = part()
        self.depth -= 1
        return tree

    def infix(self) -> Tree:
        first, tree = self.at, self.product()
        for _ in range(DEEPEST_NESTING):
            if self.peek() not in v.INFIX_SIGNS:
                return tree
            sign, right = self.sign(), self.product()
            tree = t.Infix(self.since(first), tree, sign, right)
        raise too_deep(self.token())

    def product(self) -> Tree:
        first, factors, signs = self.at, [self.factor()], []
        while True:
            if self.peek() in v.PRODUCT_SIGNS and not self._at_mark():
                signs.append(self.sign(r"\cdot" if self.peek() == "*" else None))
                factors.append(
                    self._signed(self._divisor if signs[-1].text == "/" else self.factor)
                )
                self._slashed_derivative(factors, signs)
            elif self.peek() == "|" != self.bar and self.peek(1) in _SCRIPTS:
                body = t.product(tuple(factors), tuple(signs))
                self.take()
                sub, sup = self._operator_scripts()
                factors, signs = [t.Evaluated(self.since(first), body, sub, sup)], []
                if isinstance(t.factors(body)[0], t.Evaluated):
                    raise ReadError("a second evaluation bar needs brackets", *self.since(first))
            elif self._at_factor():
                signs.append(t.Sign(Span(self.token().start, self.token().start), ""))
                factors.append(self.factor())
            else:
                return t.product(tuple(factors), tuple(signs))

    def _divisor(self) -> Tree:
        r"""What touches the slash: all of `2\pi`, but only the 2 of `1/2(a+b)` or `n/2\log x`."""
        factors = [self.factor()]
        while self._at_factor() and self.peek() not in _OPERATORS | {r"\frac"}:
            is_derivative = factors[-1] == t.Name(factors[-1].span, r"\partial")
            is_call = isinstance(factors[-1], t.Name | t.Script)
            if not is_derivative and (
                self.token().gap or (self.peek() in v.OPENING and not is_call)
            ):
                break
            factors.append(self.factor())
        return t.product(tuple(factors))

    def _slashed_derivative(self, factors: list[Tree], signs: list[t.Sign]) -> None:
        """Turn the last factors into one derivative if they are `dy/dx`."""
        start = len(factors) - 2
        while signs[-1].text == "/" and start >= 0:
            span = t.spanning(factors[start], factors[-1])
            found = derivative(span, t.product(tuple(factors[start:-1])), factors[-1])
            if found:
                factors[start:], signs[start:] = [self._applied(found)], []
            if found or start == 0 or signs[start - 1].text or len(factors) - start > 4:
                return
            start -= 1

    def _applied(self, operator: t.Derivative) -> Tree:
        if operator.body is not PENDING:
            return operator
        body = self._signed(self.infix)
        return replace(operator, span=t.spanning(operator, body), body=body)

    def _at_mark(self) -> bool:
        following = self.peek(1)
        return self.peek() in v.MARKS and (closes(following) or following in _ITEM_ENDS - {"|"})

    def _at_factor(self) -> bool:
        text = self.peek()
        if text in v.BARS:
            return self._bar_opens()
        if self.integrating and self._at_differential():
            return False
        return self._rule() is not None or (self._at_mark() and text in (r"\cdot", "."))

    def _bar_opens(self) -> bool:
        """After an operand: does this bar start `|x|`, or close, condition or evaluate?"""
        bar = self.peek()
        if bar == self.bar or self.peek(1) in _SCRIPTS:
            return False
        if self.at not in self.bars_left:
            places = [self.at + ahead for ahead in self.level() if self.peek(ahead) == bar]
            self.bars_left |= {at: len(places) - before for before, at in enumerate(places)}
        left = self.bars_left[self.at]
        return left % 2 == 0 and not (left == 2 and self.peek(1) == bar)

    def _at_differential(self, ahead: int = 0) -> bool:
        following = self.peek(ahead + 1)
        is_name = (following.isalpha() and following != WORDS) or following in v.LETTERS
        is_list = following == "(" and self.peek(ahead + 3) == "," and self.integrating
        return self.peek(ahead) == "d" and (is_name or is_list or following in v.ACCENTS)

    def factor(self) -> Tree:
        first, tree = self.at, self._deeper(self._primary)
        for _ in range(DEEPEST_NESTING):
            if self.peek() in ("_", "^", "'"):
                sub, sup, primes = self._scripts()
                if sub or sup or primes:
                    tree = t.Script(self.since(first), tree, sub, sup, primes)
            elif self.peek() == "!":
                self._factorial()
                tree = t.Factorial(self.since(first), tree)
            else:
                return tree
        raise too_deep(self.token())

    def _factorial(self) -> None:
        mark = self.take()
        if self.peek() == "!":
            raise ReadError("a double factorial is not read: write a product", mark.start)
        if self.peek() == "=" and mark.gap and not self.token().gap:
            raise ReadError(r"write \ne for != and n! = for a factorial", mark.start)

    def _scripts(self) -> tuple[Tree | None, Tree | None, int]:
        found: dict[str, Tree] = {}
        primes = 0
        while self.peek() in ("_", "^", "'"):
            mark = self.take()
            if mark.text == "'":
                primes += 1
            elif self.peek() == "{" and self.peek(1) in (r"\prime", "'"):
                primes += self._primes()
            elif (self.peek(), self.peek(1)) == ("{", "}"):
                self.at += 2
            elif mark.text in found:
                raise ReadError(
                    f"a second {mark.text} needs brackets to say what it is on", mark.start
                )
            else:
                found[mark.text] = self._argument()
        return found.get("_"), found.get("^"), primes

    def _primes(self) -> int:
        self.take()
        count = 0
        while self.accept(r"\prime") or self.accept("'"):
            count += 1
        if not self.accept("}"):
            raise self.unexpected()
        return count

    def _argument(self) -> Tree:
        if self.peek() != "{":
            raise self.unexpected()
        return self._bracketed().body

    def _rule(self) -> Callable[["_Parser"], Tree] | None:
        text = self.peek()
        if text in _PRIMARIES:
            return _PRIMARIES[text]
        if (text.isascii() and text.isdigit()) or (text == "." and self.peek(1).isdigit()):
            return _Parser._number
        if (text.isascii() and text[:1].isalpha()) or v.is_unknown(text):
            return _Parser._name
        return _Parser._environment if text.startswith(r"\begin{") else None

    def _primary(self) -> Tree:
        if rule := self._rule():
            return rule(self)
        in_script = self.at > 0 and self.peek(-1) in ("{", ",")
        if self._at_mark() or (in_script and self.peek() in (r"\cdot", ".", r"\top")):
            return self.sign()
        raise self.unexpected()

    def _number(self) -> Tree:
        first, font = self.at, self.token().font
        text = self.take().text
        if font and text == "1" and self.peek() == "1":  # two vectors of ones
            return t.Number(self.since(first), text, font)
        while self.token().gap is Gap.NONE and self.token().font == font:
            is_point = self.peek() == "." and self.peek(1).isdigit() and "." not in text
            if not (is_point or (self.peek().isascii() and self.peek().isdigit())):
                break
            text += self.take().text
            if len(text) > LONGEST_NUMBER:
                raise ReadError(f"a number has at most {LONGEST_NUMBER} digits", *self.since(first))
        if self.peek().isdigit() and self.token().font == font and not text == self.peek() == "1":
            raise ReadError(
                r"two numbers stand side by side: join them, or write \cdot", *self.since(first)
            )
        return t.Number(self.since(first), text, font)

    def _name(self) -> t.Name:
        token = self.take()
        return t.Name(Span(token.start, token.end), token.text, token.font)

    def _words(self) -> Tree:
        token = self.take()
        return t.Words(Span(token.start, token.end), token.text)

    def _dots(self) -> Tree:
        first = self.at
        while self.accept(r"\dots"):
            pass
        return t.Dots(self.since(first))

    def _accent(self) -> Tree:
        first, accent, body = self.at, self.take().text, self._argument()
        return t.Accent(self.since(first), accent, body)

    def _annotated(self) -> Tree:
        first, note, body = self.at, self.take().note, self._argument()
        return t.Annotated(self.since(first), body, note)

    def _fraction(self) -> Tree:
        first, _, top, bottom = self.at, self.take(), self._argument(), self._argument()
        found = derivative(self.since(first), top, bottom)
        return self._applied(found) if found else t.Fraction(self.since(first), top, bottom)

    def _binomial(self) -> Tree:
        first, _, top, bottom = self.at, self.take(), self._argument(), self._argument()
        return t.Binomial(self.since(first), top, bottom)

    def _root(self) -> Tree:
        first, _ = self.at, self.take()
        degree = self._bracketed().body if self.peek() == "[" else None
        body = self._bracketed().body if self.peek() == "(" else self._argument()
        return t.Root(self.since(first), body, degree)

    def _inside(self, part: Callable[[], Tree], bar: str = "") -> Tree:
        outside = self.bar, self.integrating
        self.bar, self.integrating = bar, False
        tree = part()
        self.bar, self.integrating = outside
        return tree

    def _bracketed(self) -> t.Group:
        first, opening = self.at, self.take()
        is_bar = opening.text in v.BARS
        body = self._inside(self.listing, opening.text if is_bar else "")
        closing = opening.text if is_bar else v.BRACKETS[opening.text]
        is_interval = opening.text in "([" and len(t.items(body)) == 2
        if is_interval and self.peek() in (")", "]"):
            closing = self.peek()
        if not self.accept(closing):
            if self.peek() != END and not closes(self.peek()):
                raise self.unexpected()
            raise ReadError(f"{opening.text} is never closed", opening.start, opening.end)
        return in_bars(t.Group(self.since(first), opening.text, body, closing))

    def _evaluated(self) -> Tree:
        first, _, body = self.at, self.take(), self._inside(self.terms)
        if not self.accept(r"\rvert"):
            raise self.unexpected()
        sub, sup, _ = self._scripts()
        return t.Evaluated(self.since(first), body, sub, sup)

    def _operator_scripts(self) -> tuple[Tree | None, Tree | None]:
        first = self.at
        sub, sup, primes = self._scripts()
        if primes:
            raise ReadError(r"a prime is not read here: write \frac{d}{dx}", *self.since(first))
        return sub, sup

    def _function(self) -> Tree:
        first, name = self.at, self._name()
        sub, sup = self._operator_scripts()
        if name.text in v.EXTREMES and sub is not None:
            return self._over_the_term(first, name, sub, sup)
        if self._at_mark() or not (self._rule() or self.peek() in v.TERM_SIGNS):
            return self._label(first, name, sub or sup)
        is_bracketed = self.peek() in ("(", "[", r"\{", "{")
        argument = self._bracketed() if is_bracketed else self._signed(self._bare_argument)
        return t.Function(self.since(first), name, argument, sub, sup)

    def _label(self, first: int, name: t.Name, script: Tree | None) -> Tree:
        r"""A function's name with nothing after it labels something, as in `x_{\max}`."""
        if script is not None or not closes(self.peek()):
            raise ReadError(f"{name.text} needs an argument", *self.since(first))
        return t.Name(name.span, name.text[1:], v.UPRIGHT)

    def _bare_argument(self) -> Tree:
        r"""`\log 2\pi` takes both factors, `\sin x \cos y` and `\ln x \, y` one."""
        factors = [self.factor()]
        while self._at_factor() and self.peek() not in _OPERATORS:
            if self.token().gap is Gap.SHOWN or self.peek() == r"\dots":
                break
            factors.append(self.factor())
        return t.product(tuple(factors))

    def _big_operator(self) -> Tree:
        first, name = self.at, self._name()
        if name.text == r"\arg":
            below = self._operator_scripts()[0]
            if self.peek() not in (r"\max", r"\min"):
                raise ReadError(r"\arg is read only before \max or \min", *name.span)
            word = self.take().text[1:]
            name = t.Name(self.since(first), name.text + word)
            return self._over_the_term(first, name, self._operator_scripts()[0] or below, None)
        return self._over_the_term(first, name, *self._operator_scripts())

    def _over_the_term(self, first: int, name: t.Name, sub: Tree | None, sup: Tree | None) -> Tree:
        body = self._signed(self.infix)
        return t.BigOperator(self.since(first), name, body, sub, sup)

    def _nabla(self) -> Tree:
        first, sign = self.at, self.take().text
        variable, order = self._operator_scripts()
        variables = () if variable is None else (variable,)
        return self._applied(t.Derivative(self.since(first), sign, PENDING, variables, order, True))

    def _partial(self) -> Tree:
        return self._nabla() if self.peek(1) == "_" else self._name()

    def _integral(self) -> Tree:
        first, _ = self.at, self.take()
        sub, sup = self._operator_scripts()
        outside = self.integrating
        variable: Tree | None
        self.integrating = True
        if self._at_differential():
            variable = self._variable_of_integration()
            body = self.infix() if self._at_factor() else t.Number(variable.span, "1")
        elif self._differential_follows():
            body = self.terms()
            variable = self._variable_of_integration() if self._at_differential() else None
        else:
            body, variable = differential_above(self._signed(self.infix))
        self.integrating = outside
        integral = t.Integral(self.since(first), body, variable, sub, sup)
        # One sign may serve several differentials, unless an outer sign is waiting for the next.
        while variable and not outside and sub is None and self._at_differential():
            variable = self._variable_of_integration()
            integral = t.Integral(self.since(first), integral, variable)
        return integral

    def _differential_follows(self) -> bool:
        for ahead in self.level():
            if self.peek(ahead) in _RELATIONS or (
                self.peek(ahead) in v.TERM_SIGNS and self.peek(ahead + 1) == r"\int"
            ):
                return False
            if self._at_differential(ahead):
                return True
        return False

    def _variable_of_integration(self) -> Tree:
        self.take()
        return self.factor()

    def _environment(self) -> Tree:
        first, opening = self.at, self.take()
        name = opening.text.removeprefix(r"\begin{").removesuffix("}")
        if name not in v.MATRICES and name not in v.CASES:
            raise ReadError(f"the environment {name} is not read here", opening.start, opening.end)
        rows = self._rows(rf"\end{{{name}}}")
        if name in v.CASES:
            return cases(self.since(first), rows)
        if not rows:
            raise ReadError("the matrix is empty", *self.since(first))
        matrix, bar = t.Matrix(self.since(first), rows), v.MATRICES[name]
        return t.Group(matrix.span, bar, matrix, bar) if bar else matrix

    def _rows(self, end: str) -> tuple[tuple[Tree, ...], ...]:
        rows: list[list[Tree]] = [[]]
        while not self.accept(end):
            if self.accept("\\\\"):
                rows.append([])
                continue
            if rows[-1] and not self.accept("&"):
                raise self.unexpected()
            is_blank = self.peek() in ("&", "\\\\", end)
            blank = t.Words(Span(self.token().start, self.token().start), "")
            rows[-1].append(blank if is_blank else self._inside(self.listing))
        return tuple(tuple(row) for row in rows if row)


_PRIMARIES: dict[str, Callable[[_Parser], Tree]] = {
    **dict.fromkeys(v.LETTERS | v.SYMBOLS, _Parser._name),
    **dict.fromkeys([*v.OPENING, *v.BARS], _Parser._bracketed),
    **dict.fromkeys(v.ACCENTS, _Parser._accent),
    **dict.fromkeys(v.FUNCTIONS, _Parser._function),
    **dict.fromkeys([*v.BIG_OPERATORS, r"\arg"], _Parser._big_operator),
    WORDS: _Parser._words,
    r"\dots": _Parser._dots,
    r"\underbrace": _Parser._annotated,
    r"\frac": _Parser._fraction,
    r"\binom": _Parser._binomial,
    r"\sqrt": _Parser._root,
    r"\left.": _Parser._evaluated,
    r"\nabla": _Parser._nabla,
    r"\partial": _Parser._partial,
    r"\int": _Parser._integral,
}

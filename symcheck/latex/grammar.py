"""The levels of precedence, from a list down to a factor with its scripts."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.cursor import END, WORDS, Cursor, closes
from symcheck.latex.fractions import PENDING, derivative
from symcheck.latex.layout import in_bars
from symcheck.latex.tidy import DEEPEST_NESTING, too_deep
from symcheck.latex.tokens import Gap, ReadError, Token
from symcheck.latex.tree import Span, Tree
from symcheck.latex.words import ends_operand

LONGEST_NUMBER = 1000
ENVIRONMENT = r"\begin{}"  # stands for all of them in the table

RELATIONS = v.RELATIONS | v.ARROWS
OPERATORS = v.FUNCTIONS | v.BIG_OPERATORS | {r"\int", r"\nabla", r"\arg"}
_SCRIPTS = ("_", "^")
_GROUPED = re.compile(r"\.([0-9]{3})+$")  # a space may follow each three places
_UNDER_D = v.FUNCTIONS | {r"\frac", r"\sqrt"}
_ITEM_ENDS = frozenset({",", ";", r"\mid", "|"})


class Parser(Cursor):
    """A method for each level of precedence, loosest first."""

    def __init__(self, tokens: Sequence[Token], primaries: "Primaries") -> None:
        super().__init__(tokens)
        self._primaries = primaries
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
        while self.peek() in RELATIONS:
            signs.append(self.sign())
            if signs[-1].text == r"\perp":
                self.accept(r"\perp")
            sides.append(self.terms())
        return t.Chain(self.since(first), tuple(sides), tuple(signs)) if signs else sides[0]

    def terms(self) -> Tree:
        first = self.at
        terms = [self.signed(self.infix)]
        while self.peek() in v.TERM_SIGNS:
            terms.append(self.signed(self.infix))
        return t.Terms(self.since(first), tuple(terms)) if len(terms) > 1 else terms[0]

    def signed(self, operand: Callable[[], Tree]) -> Tree:
        if self.peek() not in v.TERM_SIGNS or self.at_mark():
            return operand()
        first, sign = self.at, self.sign()
        body = self._deeper(partial(self.signed, operand))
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
            if self.integrating and self.peek() == r"\cdot" and self.at_differential(1):
                self.take()
            elif self.peek() in v.PRODUCT_SIGNS and not self.at_mark():
                signs.append(self.sign(r"\cdot" if self.peek() == "*" else None))
                factors.append(self.signed(self._divisor if signs[-1].text == "/" else self.factor))
                self._slashed_derivative(factors, signs)
            elif self.peek() == "|" != self.bar and self.peek(1) in _SCRIPTS:
                body = t.product(tuple(factors), tuple(signs))
                self.take()
                sub, sup = self.operator_scripts()
                factors, signs = [t.Evaluated(self.since(first), body, sub, sup)], []
                if isinstance(t.factors(body)[0], t.Evaluated):
                    raise ReadError("a second evaluation bar needs brackets", *self.since(first))
            elif self.at_factor():
                signs.append(t.Sign(Span(self.token().start, self.token().start), ""))
                factors.append(self.factor())
            else:
                return t.product(tuple(factors), tuple(signs))

    def _divisor(self) -> Tree:
        r"""What touches the slash: all of `2\pi`, but only the 2 of `1/2(a+b)` or `n/2\log x`."""
        is_operator = self.peek(-2) == self.peek() and self.peek() in ("d", r"\partial")
        factors = [self.factor()]
        while self.at_factor() and self.peek() not in OPERATORS | {r"\frac"}:
            is_derivative = factors[-1] == t.Name(factors[-1].span, r"\partial")
            is_call = isinstance(factors[-1], t.Name | t.Script) and not is_operator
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
                factors[start:], signs[start:] = [self.applied(found)], []
            if found or start == 0 or signs[start - 1].text or len(factors) - start > 4:
                return
            start -= 1

    def applied(self, operator: t.Derivative) -> Tree:
        if operator.body is not PENDING:
            return operator
        body = self.signed(self.infix)
        return replace(operator, span=t.spanning(operator, body), body=body)

    def at_mark(self) -> bool:
        following = self.peek(1)
        if following == "|" and self.peek() in ("+", "-") and self.at and self.peek(-1) == "(":
            return sum(self.peek(at) == "|" for at in self.level()) == 1  # as in P(+|D)
        return self.peek() in v.MARKS and (closes(following) or following in _ITEM_ENDS - {"|"})

    def at_factor(self) -> bool:
        text = self.peek()
        if text in v.BARS:
            return self._bar_opens()
        if self.integrating and self.at_differential():
            return False
        return self.rule() is not None or (self.at_mark() and text in (r"\cdot", ".", r"\top"))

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

    def at_differential(self, ahead: int = 0) -> bool:
        following = self.peek(ahead + 1)
        is_name = (following.isalpha() and following != WORDS) or following in v.LETTERS
        is_marked = self.peek(ahead + 3) == "," or self.token(ahead).font == v.UPRIGHT
        is_marked |= self.token(ahead).gap >= Gap.SHOWN
        if following in _UNDER_D and self.peek(ahead) == "d" and not self.token(ahead).font:
            is_marked &= all(self.peek(at) != "d" for at in self.level() if at > ahead)
        is_bracketed = (
            (following == "(" or following in _UNDER_D) and is_marked and self.integrating
        )
        return self.peek(ahead) == "d" and (is_name or is_bracketed or following in v.ACCENTS)

    def factor(self) -> Tree:
        first, tree = self.at, self._deeper(self._primary)
        for _ in range(DEEPEST_NESTING):
            if self.peek() in ("_", "^", "'"):
                sub, sup, primes = self.scripts()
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

    def scripts(self) -> tuple[Tree | None, Tree | None, int]:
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
                found[mark.text] = self.argument()
        return found.get("_"), found.get("^"), primes

    def _primes(self) -> int:
        self.take()
        count = 0
        while self.accept(r"\prime") or self.accept("'"):
            count += 1
        if not self.accept("}"):
            raise self.unexpected()
        return count

    def argument(self) -> Tree:
        if self.peek() != "{":
            raise self.unexpected()
        return self.bracketed().body

    def rule(self) -> Callable[["Parser"], Tree] | None:
        text = self.peek()
        if text in self._primaries:
            return self._primaries[text]
        if (text.isascii() and text.isdigit()) or (text == "." and self.peek(1).isdigit()):
            return Parser._number
        if text.isascii() and text[:1].isalpha():
            return Parser.name
        return self._primaries[ENVIRONMENT] if text.startswith(r"\begin{") else None

    def _primary(self) -> Tree:
        if rule := self.rule():
            return rule(self)
        in_script = self.at > 0 and self.peek(-1) in ("{", ",")
        if self.at_mark() or (in_script and self.peek() in (r"\cdot", ".", r"\top", "*")):
            return self.sign()
        raise self.unexpected()

    def _is_grouped(self, text: str) -> bool:
        """Nobody splits four places, so one digit after the first three is a factor."""
        found = _GROUPED.search(text)
        return found is not None and (len(found[0]) > len(".000") or self.peek(1).isdigit())

    def _number(self) -> Tree:
        first, font = self.at, self.token(self.peek() == ".").font
        if self.peek() == "." and first and ends_operand(self.token(-1)):
            advice = r"write 0 before a decimal point, or \cdot for a product"
            raise ReadError(f"this point is not clear: {advice}", self.token().start)
        text = self.take().text
        if font and text == "1" and self.peek() == "1" and self.peek(1) in ("^", "'"):
            return t.Number(self.since(first), text, font)  # the first of two vectors of ones
        while self.token().gap <= (Gap.SHOWN if self._is_grouped(text) else Gap.NONE):
            is_point = self.peek() == "." and "." not in text
            digit = self.token(is_point)  # a point has no font
            if not (digit.text.isascii() and digit.text.isdigit() and digit.font == font):
                break
            text += self.take().text
            if len(text) > LONGEST_NUMBER:
                raise ReadError(f"a number has at most {LONGEST_NUMBER} digits", *self.since(first))
        if text.endswith("."):
            raise ReadError("this point stands apart from its digits", *self.since(first))
        are_ones = text == self.peek() == "1" and self.peek(1) != "/"
        if self.peek().isdigit() and self.token().font == font and not are_ones:
            raise ReadError(
                r"two numbers stand side by side: join them, or write \cdot", *self.since(first)
            )
        return t.Number(self.since(first), text, font)

    def name(self) -> t.Name:
        token = self.take()
        return t.Name(Span(token.start, token.end), token.text, token.font)

    def inside(self, part: Callable[[], Tree], bar: str = "") -> Tree:
        outside = self.bar, self.integrating
        self.bar, self.integrating = bar, False
        tree = part()
        self.bar, self.integrating = outside
        return tree

    def bracketed(self) -> t.Group:
        first, opening = self.at, self.take()
        is_bar = opening.text in v.BARS
        body = self.inside(self.listing, opening.text if is_bar else "")
        closing = opening.text if is_bar else v.BRACKETS[opening.text]
        is_interval = opening.text in "([" and len(t.items(body)) == 2
        if is_interval and self.peek() in (")", "]"):
            closing = self.peek()
        if not self.accept(closing):
            if self.peek() != END and not closes(self.peek()):
                raise self.unexpected()
            raise ReadError(f"{opening.text} is never closed", opening.start, opening.end)
        return in_bars(t.Group(self.since(first), opening.text, body, closing))

    def operator_scripts(self) -> tuple[Tree | None, Tree | None]:
        first = self.at
        sub, sup, primes = self.scripts()
        if primes:
            raise ReadError(r"a prime is not read here: write \frac{d}{dx}", *self.since(first))
        return sub, sup


# What to call for a factor that starts with each token.
Primaries = Mapping[str, Callable[[Parser], Tree]]

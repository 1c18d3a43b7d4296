"""How many tokens an argument or a script takes in, when it has no braces."""

from itertools import takewhile

from symcheck.latex import vocabulary as v
from symcheck.latex.emitter import Emitter
from symcheck.latex.tokens import Token
from symcheck.latex.words import Typing, continues, is_letter, is_word

_LONGEST_WORD = 12
_INDEX_PAIRS = ("ij", "ji", "ii", "jj", "ik", "ki", "jk", "kj", "kl")


class Arguments(Emitter):
    def __init__(self, tokens: list[Token], depth: int, typing: Typing) -> None:
        super().__init__(tokens, depth)
        self.typing = typing
        self.range_end = -1  # where in `done` the lower end of the last sum or integral stops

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

    def typed_script(self) -> list[Token]:
        """`x^10`, `x^-1`, `e^(a+b)` and `e^log(x)` mean more than TeX would raise."""
        sign = [self.stream.take()] if self.stream.peek() == "-" else []
        if self.stream.peek() == "(":
            inside = self._parenthesised()
            is_whole = not sign and inside[2:] and inside[-1].text == ")"
            return inside[1:-1] if is_whole else sign + inside
        if self.stream.peek().isdigit():
            return sign + self.digits()
        word = self._letters()
        if is_word(word) and (len(word) > 2 or word in ("pi", "oo", "ln")):
            found = [self.stream.take() for _ in word]
            is_call = word in v.OPERATOR_WORDS and word != "inf" and self.stream.peek() == "("
            return sign + found + (self._parenthesised() if is_call else [])
        if self.stream.peek() in v.FUNCTIONS and self.stream.ahead(2)[-1].text == "(":
            return [*sign, self.stream.take(), *self._parenthesised()]
        is_typed = self.typing.is_keyboard and self.stream.peek().isalpha()
        return sign + self.raw_argument() if is_typed or not sign else sign

    def may_go_on(self, script: str) -> bool:
        r"""As in `x^1/2`, `e^2x`, `sum_{k=0}^n-1`, `int_0^2pi` and `\int_0^12x`."""
        following = self.stream.ahead(1)
        if not following or following[0].gap or following[0].start != self.stream.end:
            return False
        if following[0].text == "/":
            return script == "1" and self.typing.is_keyboard and self._has_digit_at(1)
        is_end = len(self.done) - 1 == self.range_end
        if following[0].text in ("+", "-"):
            return is_end and self.typing.is_keyboard and self._has_digit_at(1)
        if not is_letter(following[0]):
            return False
        if not self.typing.is_keyboard:
            return len(script) > 1 and script.isdigit() and script[1] != "0"
        base = self.done[-2].text if len(self.done) > 1 else ""
        if base == "e":
            return script.lstrip("-") not in set("xyztuT") and following[0].text not in "de"
        return is_end and script.isdigit() and self._letters() == "pi"

    def typed_subscript(self, is_range: bool) -> list[Token]:
        """`x_10`, `sum_(k=1)`, `int_-1`, `x_max` and `A_ij`, but not the `ix` of `a_ix_i`."""
        word, is_keyboard = self._letters(), self.typing.is_keyboard
        is_indexed = len(word) > 1 and self.stream.ahead(len(word) + 1)[-1].text == "_"
        is_pair = is_keyboard and word in _INDEX_PAIRS and not is_indexed
        if is_pair or word in v.LABEL_WORDS or (is_word(word) and len(word) > 2):
            return [self.stream.take() for _ in word]
        if self.stream.peek() == "(" and not is_range:
            return self._parenthesised()  # as in the order statistic x_(1)
        if self.stream.peek() == "-" and not is_range:
            return self.raw_argument()
        is_typed = word == "oo" or self.stream.peek() in ("(", "-") or self.stream.peek().isdigit()
        return self.typed_script() if is_typed else self.raw_argument()

    def _has_digit_at(self, ahead: int) -> bool:
        return any(token.text.isdigit() for token in self.stream.ahead(ahead + 1)[ahead:])

    def at_long_number(self) -> bool:
        """Whether a number of several digits comes next."""
        if not self.stream.peek().isdigit():
            return False
        first, *rest = self.stream.ahead(2)
        return any(x.text.isdigit() and x.start == first.end for x in rest)

    def _letters(self) -> str:
        """The run of letters that comes next."""
        if not self.stream.peek().isalpha():
            return ""
        first, *rest = self.stream.ahead(_LONGEST_WORD)
        return first.text + "".join(token.text for token in takewhile(continues, rest))

    def digits(self) -> list[Token]:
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


def _arity(text: str) -> int:
    takes_one = text in v.FONTS or text in v.TEXT_COMMANDS or text == r"\sqrt"
    return 1 if takes_one else 0 if text in ("^", "_") else v.ARGUMENT_COUNTS.get(text, 0)

"""Units, moduli and other words that belong to the expression in which they stand.

They are refused. As prose they would cut the formula in two, and as names they would be factors.
"""

import re
from dataclasses import dataclass

from symcheck.latex import vocabulary as v
from symcheck.latex.tokens import Gap, Token, unread
from symcheck.latex.words import before_operand, ends_operand, numbered, starts_operand, unread_word

UNIT = "units are not checked: state the step in numbers alone"
CONGRUENCE = r"a congruence is not read: write \bmod on both sides"

_NOTHING = Token("", 0, 0)
_NOUN = re.compile(r"[^\W\d]+(?:[-/][^\W\d]+)*")
_LONGEST_UNSPACED_NOUN = 2  # in a script with no spaces, more characters are a phrase
_GOING_ON = v.PRODUCT_SIGNS | {"+", "^"}
_AFTER_NOUN = v.RELATIONS | v.TERM_SIGNS | v.CLOSING | {"", ".", "\\\\"}
_REMARKS = v.CONNECTIVES | {"elsewhere", "always", "everywhere", "identically", "sonst", "QED"}
_OWN_MARKS = ("(", "[", r"\{", "_")  # after a function or an indexed name
_PLAIN_SUSPECTS = ("C", "F", r"\Omega", r"\pmod", r"\mod", r"\bmod")


@dataclass(frozen=True)
class _Place:
    """A token and its neighbours. `before` is the nearest one that is no wide space."""

    earlier: Token
    before: Token
    token: Token
    after: Token
    is_apart: bool

    @property
    def follows_number(self) -> bool:
        is_fraction = self.before.text == "}" and self.earlier.text.isdigit()
        return (self.before.text.isdigit() and not self.before.font) or (
            is_fraction and self.token.is_prose
        )


def with_units_refused(tokens: list[Token]) -> list[Token]:
    done: list[Token] = []
    for token, after in zip(tokens, [*tokens[1:], _NOTHING], strict=False):
        if token.font or token.text in _PLAIN_SUSPECTS:
            near = [x for x in (_NOTHING, _NOTHING, *done[-5:]) if x.text != r"\quad"]
            is_apart = bool(done) and done[-1].text == r"\quad"
            token = _judged(_Place(near[-2], near[-1], token, after, is_apart))
            if token.fault in (UNIT, CONGRUENCE):
                # A wide space would part it from the side that it belongs to.
                done[-3:] = [x for x in done[-3:] if x.text != r"\quad"]
        done.append(token)
    return done


def _judged(place: _Place) -> Token:
    token, after = place.token, place.after
    if place.earlier.text in ("_", "^") and place.before.text == "{":
        return token  # a label
    first = token.text.lstrip("( ").partition(" ")[0]
    if first in ("mod", "modulo", r"\pmod", r"\mod") or (
        first == r"\bmod" and (place.is_apart or place.before.text == "(")
    ):
        return unread(token, token, CONGRUENCE)
    if _is_unit(place):
        return unread(token, token, UNIT)
    if not token.is_prose and (token.font != v.UPRIGHT or len(token.text) == 1):
        return token
    is_joined = ends_operand(place.before) and not place.is_apart
    if is_joined and after.text not in _OWN_MARKS and first in v.ARITHMETIC_WORDS:
        return unread_word(token)
    if is_joined and token.is_prose and after.text in _GOING_ON:
        return unread_word(token)
    if token.text in v.UNREAD_FUNCTIONS and starts_operand(after):
        return before_operand(token)
    return (
        numbered(token) if not token.is_prose and after.text.isdigit() and not after.gap else token
    )


def _is_unit(place: _Place) -> bool:
    token, before = place.token, place.before
    if token.is_prose:
        return _is_unit_in_words(place)
    if place.after.text in _OWN_MARKS:
        return False
    if token.text in ("C", "F") and (place.earlier.text, before.text) == (r"\circ", "}"):
        return True
    is_spaced = token.gap >= Gap.SHOWN or place.is_apart
    if token.text == r"\Omega":
        return place.follows_number and token.gap >= Gap.SHOWN
    if token.font != v.UPRIGHT:
        return False
    if place.is_apart and not _ends_side(place.after):
        return False  # it starts the next formula
    if token.text in v.UNITS:
        return ends_operand(before) or "/" in (before.text, place.after.text)
    if place.follows_number:
        return token.text in v.UNIT_LETTERS and (is_spaced or token.text in "msgk")
    return token.text in v.UNIT_LETTERS and is_spaced and before.text == "}"


def _ends_side(token: Token) -> bool:
    return token.text in ("", ".", ",", "/", "^", "\\\\") or token.text.startswith(r"\end{")


def _is_unit_in_words(place: _Place) -> bool:
    text = place.token.text
    first = re.split("[ /.-]", text.strip("[]"))[0]
    if first in v.UNITS or (first in v.UNIT_LETTERS and "." not in text[:-1]):
        is_alone = " " not in text
        is_compound = place.follows_number and not place.is_apart and first != "A"
        return ends_operand(place.before) and (is_alone or is_compound)
    if place.is_apart or not place.follows_number or first in _REMARKS:
        return False
    if place.after.text in v.RELATIONS:
        return not text.startswith("(")
    is_phrase = max(text) > "\u2e7f" and len(text) > _LONGEST_UNSPACED_NOUN
    is_last = place.after.text in _AFTER_NOUN or _ends_side(place.after)
    return is_last and _NOUN.fullmatch(text) is not None and not is_phrase

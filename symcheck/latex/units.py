"""Units, and other words that belong to the expression in which they stand.

They are refused. As prose they would cut the formula in two, and as names they would be factors.
"""

import re

from symcheck.latex import vocabulary as v
from symcheck.latex.tokens import Gap, Token, unread
from symcheck.latex.words import before_operand, ends_operand, numbered, starts_operand, unread_word

_NOTHING = Token("", 0, 0)
_NOUN = re.compile(r"[^\W\d]+(?:/[^\W\d]+)*")
_AFTER_NOUN = v.RELATIONS | v.TERM_SIGNS | v.PRODUCT_SIGNS | v.CLOSING | {"", "^", ".", "\\\\"}
_REMARKS = v.CONNECTIVES | {"elsewhere", "always", "everywhere", "identically", "sonst", "QED"}
_OWN_MARKS = ("(", "[", r"\{", "_")  # after a function or an indexed name


def with_units_refused(tokens: list[Token]) -> list[Token]:
    padded = [_NOTHING] * 2 + tokens + [_NOTHING] * 2
    return [
        _judged(token, padded[at : at + 2], padded[at + 3 : at + 5])
        if token.font or token.text in ("C", "F", r"\Omega")
        else token
        for at, token in enumerate(tokens)
    ]


def _judged(token: Token, before: list[Token], after: list[Token]) -> Token:
    if before[0].text in ("_", "^") and before[1].text == "{":
        return token  # a label
    if token.is_prose or (token.font == v.UPRIGHT and len(token.text) > 1):
        first = token.text.lstrip("( ").partition(" ")[0]
        is_joining = ends_operand(before[1]) and after[0].text not in _OWN_MARKS
        if first in v.ARITHMETIC_WORDS and (is_joining or first.startswith("mod")):
            return unread_word(token)
        if token.text in v.UNREAD_FUNCTIONS and starts_operand(after[0]):
            return before_operand(token)
        if not token.is_prose and after[0].text.isdigit() and not after[0].gap:
            return numbered(token)
    is_temperature = token.text in ("C", "F") and [x.text for x in before] == [r"\circ", "}"]
    if is_temperature or _is_unit(token, before[1], after):
        return unread(token, token, "units are not checked: state the step in numbers alone")
    return token


def _is_unit(token: Token, before: Token, after: list[Token]) -> bool:
    follows_number = before.text.isdigit() and not before.font
    if token.is_prose:
        unit = re.split("[ /.]", token.text)[0]
        is_known = unit in v.UNITS or (unit in v.UNIT_LETTERS and "." not in token.text[:-1])
        is_noun = _NOUN.fullmatch(token.text) and token.text.isascii() and unit not in _REMARKS
        is_last = after[0].text in _AFTER_NOUN or after[0].text.startswith(r"\end{")
        if is_known:
            return ends_operand(before) and (follows_number or " " not in token.text)
        return bool(is_noun and follows_number and is_last)
    if token.text == r"\Omega":
        return follows_number and token.gap >= Gap.SHOWN and after[0].text not in _OWN_MARKS
    if token.font != v.UPRIGHT or after[0].text in _OWN_MARKS:
        return False
    if token.text in v.UNITS:
        return ends_operand(before) or before.text == "/" or after[0].text == "/"
    is_spaced = token.gap >= Gap.SHOWN and (follows_number or before.text == "}")
    is_small = follows_number and token.text in "msgk"
    return token.text in v.UNIT_LETTERS and (is_spaced or is_small)

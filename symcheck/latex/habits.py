"""What authors type in place of the proper command, told by the tokens around it."""

import re
from collections.abc import Callable
from dataclasses import replace

from symcheck.latex import vocabulary as v
from symcheck.latex.cursor import closes, opens
from symcheck.latex.tokens import Token, unread
from symcheck.latex.units import CONGRUENCE

_BEFORE_OPERAND = v.RELATIONS | v.TERM_SIGNS | v.PRODUCT_SIGNS | v.FUNCTIONS | v.OPENING
_LONGEST_LOOK = 80
_LONGEST_MATRIX = 400
_NUMBER_BEFORE = re.compile(r"(?:[=+-]|\\(?:approx|cdot|times))[0-9]+\Z")
_NUMBER_AFTER = re.compile(r"[0-9]+[=+*/-]")
_MODULES = ("math", "numpy", "torch")
_NAME = re.compile(r"(\\begin\{\w+\})*\\?[A-Za-z]+(_\{.*\})?(\(.*\))?")
_SPLIT_WORDS = {("V", "ar"): r"\Var", ("C", "ov"): r"\Cov"}


def corrected(tokens: list[Token]) -> list[Token]:
    done = list(tokens)
    for at, token in enumerate(done):
        if token.text in _RULES and not token.is_prose:
            _RULES[token.text](done, at)
    return [token for token in done if token.text]


def _ahead(tokens: list[Token], at: int, longest: int = _LONGEST_LOOK) -> dict[int, str]:
    """What follows in the same brackets."""
    found: dict[int, str] = {}
    depth = 0
    for place, token in enumerate(tokens[at + 1 : at + longest], start=at + 1):
        depth -= closes(token.text)
        if depth < 0:
            break
        if depth == 0:
            found[place] = token.text
        depth += opens(token.text)
    return found


def _respell(tokens: list[Token], texts: dict[int, str]) -> None:
    for at, text in texts.items():
        tokens[at] = replace(tokens[at], text=text, font="")


def _refuse(tokens: list[Token], first: int, last: int, fault: str) -> None:
    whole = unread(tokens[first], tokens[last], fault)
    _respell(tokens, dict.fromkeys(range(first, last + 1), ""))
    tokens[first] = whole


def _starts_operand(tokens: list[Token], at: int) -> bool:
    before = [token.text for token in tokens[max(at - 3, 0) : at] if token.text != "&"]
    return not before or before[-1] in _BEFORE_OPERAND


def _bars(tokens: list[Token], at: int) -> None:
    r"""`\mid x \mid`."""
    closing = next((place for place, x in _ahead(tokens, at).items() if x == r"\mid"), None)
    if closing is not None and _starts_operand(tokens, at):
        _respell(tokens, {at: r"\lvert", closing: r"\rvert"})
    elif closing == at + 1:
        _respell(tokens, {at: r"\|", closing: ""})
    elif any(x.text in ("_", "^") for x in tokens[at + 1 : at + 2]):
        _respell(tokens, {at: "|"})


def _lone_bar(tokens: list[Token], at: int) -> None:
    r"""`F \big\rvert_a^b` and `p(x \lvert y)`, where a plain bar is meant."""
    partners = (r"\lvert", r"\left.") if tokens[at].text == r"\rvert" else (r"\rvert",)
    if not any(token.text in partners for token in tokens) and not _starts_operand(tokens, at):
        _respell(tokens, {at: "|"})


def _angles(tokens: list[Token], at: int) -> None:
    """`<x, y>`."""
    marks = [(place, x) for place, x in _ahead(tokens, at).items() if x == "," or x in v.RELATIONS]
    if [text for _, text in marks[:2]] == [",", ">"] and _starts_operand(tokens, at):
        _respell(tokens, {at: r"\langle", marks[1][0]: r"\rangle"})


def _big_letter(tokens: list[Token], at: int) -> None:
    r"""`\Sigma_{i=1}^n`."""
    following = [token.text for token in tokens[at + 1 : at + 5]]
    if following[:2] == ["_", "{"] and following[3:] == ["="]:
        _respell(tokens, {at: r"\sum" if tokens[at].text == r"\Sigma" else r"\prod"})


def _point(tokens: list[Token], at: int) -> None:
    """`a.b` is a product, and `1..n` a range. `A.T` may be a product or a transpose."""
    if not 0 < at < len(tokens) - 1:
        return
    before, point, after = tokens[at - 1 : at + 2]
    ends = before.text.isalnum() or before.text in v.LETTERS | v.CLOSING
    starts = after.text.isalpha() or after.text in v.LETTERS | v.FUNCTIONS | {"(", r"\frac"}
    if before.text.isdigit() and after.text == "." and at + 2 < len(tokens):
        _respell(tokens, {at: ":", at + 1: ""})
    elif "." in (token.text for token in tokens[at + 2 : at + 3]) or after.is_prose:
        return  # as in s.t.
    elif not (point.gap or after.gap) and _is_module(tokens[max(at - 2, 0) : at]):
        _refuse(tokens, at, at, "a program's module is not read: leave its name out")
    elif before.text.isdigit() and after.text == "(" and not point.gap and _is_period(tokens, at):
        _refuse(tokens, at, at, "a recurring decimal is not read: write a fraction")
    elif ends and after.text in ("T", "H") and not (point.gap or after.gap or after.font):
        _refuse(tokens, at, at + 1, r"write ^T for a transpose, or \cdot for a product")
    elif ends and starts and (point.gap or not (after.gap or _is_word(tokens[at + 1 : at + 3]))):
        _respell(tokens, {at: r"\cdot"})


def _is_period(tokens: list[Token], at: int) -> bool:
    return tokens[at - 1].text == "0" or "".join(_ahead(tokens, at + 1).values()).isdigit()


def _is_module(tokens: list[Token]) -> bool:
    return "".join(x.text for x in tokens) == "np" or tokens[-1].text in _MODULES


def _is_word(tokens: list[Token]) -> bool:
    """As after the point of `np.dot`."""
    return sum(len(x.text) for x in tokens if x.text.isalpha() and not x.gap) > 1


def _split_word(tokens: list[Token], at: int) -> None:
    r"""`\mathbb{V}\mathrm{ar}`."""
    letter = tokens[at]
    rest = tokens[at + 1 : at + (2 if at + 1 < len(tokens) and tokens[at + 1].font else 3)]
    word = _SPLIT_WORDS.get((letter.text, "".join(token.text for token in rest)))
    if word and letter.font:
        _respell(tokens, {at: word} | dict.fromkeys(range(at + 1, at + 1 + len(rest)), ""))
        tokens[at] = replace(tokens[at], end=rest[-1].end)


def _slanted_fraction(tokens: list[Token], at: int) -> None:
    """`{}^a/_b`, where the raised part is on nothing."""
    outer = list(_ahead(tokens, at).items())[:6]
    if _starts_operand(tokens, at) and [text for _, text in outer] == [*"{}/_{}"]:
        _respell(tokens, {at: r"\frac", outer[2][0]: "", outer[3][0]: ""})


def _continuation(tokens: list[Token], at: int) -> None:
    r"""A `\hookrightarrow` that starts a row, beside a sign that joins it to the last."""
    before = [x.text for x in tokens[max(at - 8, 0) : at] if x.text not in ("&", r"\quad")]
    beside = {*before[-2:-1], *(x.text for x in tokens[at + 1 : at + 2])}
    if before[-1:] == ["\\\\"] and beside & (v.TERM_SIGNS | v.PRODUCT_SIGNS | {"="}):
        _respell(tokens, {at: ""})


def _reals(tokens: list[Token], at: int) -> None:
    r"""`x \in \Re^n`, where the real part has no argument."""
    after = tokens[at + 1].text if at + 1 < len(tokens) else ""
    has_argument = after in v.LETTERS or after in ("(", "[", "{", r"\{")
    if at and tokens[at - 1].text == r"\in" and not has_argument:
        tokens[at] = replace(tokens[at], text="R", font=r"\mathbb")


def _cdots(tokens: list[Token], at: int) -> None:
    r"""`\cdot \cdot \cdot`."""
    if [token.text for token in tokens[at : at + 3]] == [r"\cdot"] * 3:
        _respell(tokens, {at: r"\dots", at + 1: "", at + 2: ""})


def _comma(tokens: list[Token], at: int) -> None:
    """`= 0,5 =` and `= 1,000 +` have one number, and do not end one formula to start another."""
    before = "".join(token.text for token in tokens[max(at - 12, 0) : at])
    after = "".join(token.text[:1] for token in tokens[at + 1 : at + 12])
    is_tight = at + 1 < len(tokens) and not (tokens[at].gap or tokens[at + 1].gap)
    if is_tight and _NUMBER_BEFORE.search(before) and _NUMBER_AFTER.match(after):
        _refuse(tokens, at, at, "a comma in a number is not read: write a point, or leave it out")


def _convolution(tokens: list[Token], at: int) -> None:
    """`(f * g)(t)`."""
    around = [token.text for token in tokens[max(at - 2, 0) : at + 4]]
    if around[:1] + around[4:] == ["(", ")", "("] and around[1] in v.FUNCTION_LETTERS:
        _refuse(tokens, at, at, "a convolution is not read: write it as an integral or a sum")


def _cross(tokens: list[Token], at: int) -> None:
    """`3 x 10^8`."""
    around = tokens[max(at - 1, 0) : at + 2]
    if len(around) == 3 and around[0].text.isdigit() and around[2].text.isdigit() and around[2].gap:
        _refuse(tokens, at, at, r"x between numbers may be a name or a sign: write \cdot")


def _modulus(tokens: list[Token], at: int) -> None:
    r"""`a^2 = 1 \bmod n` is a congruence, and `r = a \bmod n` a remainder."""
    before = [token.text for token in tokens[max(at - _LONGEST_LOOK, 0) : at] if token.text != "&"]
    sign = next((x for x, text in enumerate(before) if text in ("=", r"\equiv")), None)
    if sign is None or r"\bmod" in before[:sign]:
        return
    if before[sign] == r"\equiv" or not _NAME.fullmatch("".join(before[:sign])):
        _refuse(tokens, at, at, CONGRUENCE)


def _nested_tuples(tokens: list[Token], at: int) -> None:
    """`((1, 2), (3, 4))` may list rows, or columns."""
    if [token.text for token in tokens[at + 1 : at + 2]] != ["("] or not _starts_operand(
        tokens, at
    ):
        return
    is_argument = at > 0 and tokens[at - 1].text in v.FUNCTIONS
    is_list = re.fullmatch(r"\(\)(,\(\))+", "".join(_ahead(tokens, at).values()))
    if is_list and not is_argument and "," in _ahead(tokens, at + 1).values():
        _refuse(tokens, at, at, "write a matrix row by row, as in [[1, 2], [3, 4]]")


def _square_bracket(tokens: list[Token], at: int) -> None:
    r"""In the physics package, `\sin[2](x)` is a square and `\dd[2]{x}` a second differential."""
    before, texts = tokens[at - 1], [token.text for token in tokens[at + 1 : at + 4]]
    is_power = before.text in v.FUNCTIONS and texts[2:] == ["("]
    is_order = (before.text, before.font) == ("d", v.UPRIGHT)
    if at and texts[1:2] == ["]"] and texts[0].isdigit() and (is_power or is_order):
        _refuse(tokens, at, at + 2, "this may be an option: write it as a superscript")
    else:
        _nested_lists(tokens, at)


def _nested_lists(tokens: list[Token], at: int) -> None:
    """`[[1, 2], [3, 4]]` is a matrix, row by row."""
    if [token.text == "[" for token in tokens[at + 1 : at + 3]] != [True, False]:
        return
    rows = _ahead(tokens, at, _LONGEST_MATRIX)
    if not re.fullmatch(r"\[\](,\[\])+", "".join(rows.values())):
        return
    end = max(rows) + 1
    if [token.text for token in tokens[end : end + 1]] != ["]"]:
        return
    texts = {place: "\\\\" if text == "," else "" for place, text in rows.items()}
    for start in (place for place, text in rows.items() if text == "["):
        cells = _ahead(tokens, start, _LONGEST_MATRIX)
        texts |= {place: "&" for place, text in cells.items() if text == ","}
    _respell(tokens, texts | {at: r"\begin{bmatrix}", end: r"\end{bmatrix}"})
    # A flat list that it multiplies is a column in a program, and a row on paper.
    after = end + 1 + (end + 1 < len(tokens) and tokens[end + 1].text in v.PRODUCT_SIGNS)
    following = [token.text for token in tokens[after : after + 2]]
    is_list = following[:1] in (["["], ["("]) and "," in _ahead(tokens, after).values()
    if is_list and following[1:] != ["["]:
        _refuse(tokens, after, after, "write a column as [[1], [2]]")


_RULES: dict[str, Callable[[list[Token], int], None]] = {
    r"\mid": _bars,
    **dict.fromkeys([r"\lvert", r"\rvert"], _lone_bar),
    "<": _angles,
    ".": _point,
    ",": _comma,
    "*": _convolution,
    "^": _slanted_fraction,
    r"\hookrightarrow": _continuation,
    **dict.fromkeys(["x", "X"], _cross),
    r"\bmod": _modulus,
    "(": _nested_tuples,
    "[": _square_bracket,
    r"\cdot": _cdots,
    r"\Re": _reals,
    **dict.fromkeys([r"\Sigma", r"\Pi"], _big_letter),
    **dict.fromkeys(["V", "C"], _split_word),
}

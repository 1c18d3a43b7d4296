"""Decimal commas, as in `0,5`, told from the commas of lists."""

import re
from collections.abc import Iterable

_ALONE = r"(?<![\w.,^])"  # and not the end of a name or of a longer list
_NUMBER = re.compile(rf"{_ALONE}[0-9]++,[0-9]++(?![.,][0-9]|,\s*\\?(?:[lc]?dots|\.\.))")
_PIECE = re.compile(
    rf"(?P<number>{_NUMBER.pattern})|(?P<open>[_^]\s*\{{|\\\{{|[(\[{{]|\\langle)|\\\}}|[)\]}}]|\\rangle|\\[A-Za-z]+|\\."
)
# No list has these: a whole number with a 0 before it, a signed 0, or a 0 that is multiplied.
_SURE = re.compile(r"[0-9]+,0(?:[0-9]|[0-9]{3,})")
_BEFORE_SURE_ZERO = re.compile(r"(?:[-+*/]|\\cdot|\\times|\\approx)\s*\Z")
_ENUMERATED = re.compile(r"(?<![A-Za-z\\])[ijkmn]\s*&?=\s*&?\s*\Z")
_POINT = re.compile(r"[0-9]\.[0-9]")
_LONGEST_LOOK = 12


def _is_sure(found: re.Match[str]) -> bool:
    before = found.string[max(found.start() - _LONGEST_LOOK, 0) : found.start()]
    is_zero = found[0].startswith("0,")
    is_long = is_zero and len(found[0]) > 3 and found[0][-1] != "0" and before.strip().endswith("=")
    return bool(
        _SURE.fullmatch(found[0]) or is_long or (is_zero and _BEFORE_SURE_ZERO.search(before))
    )


def has_decimal_commas(formulas: Iterable[str]) -> bool:
    """Whether more numbers surely have a decimal comma than have a point."""
    text = "\n;".join(formulas)
    return sum(map(_is_sure, _NUMBER.finditer(text))) > len(_POINT.findall(text))


def with_points(text: str, is_usual: bool) -> str:
    """The text with a point for each decimal comma. In brackets, only the sure ones are that.

    `is_usual` says that the note writes decimal commas, if this formula does not show it.
    """
    if not _NUMBER.search(text) or not (is_usual or has_decimal_commas([text])):
        return text
    opened: list[str] = []

    def pointed(piece: re.Match[str]) -> str:
        if piece["open"]:
            opened.append(piece["open"])
        elif piece[0] in (")", "]", "}", r"\}", r"\rangle"):
            del opened[-1:]
        elif piece["number"] and not any(x[0] == "_" for x in opened):
            may_be_list = opened[-1:] not in ([], ["{"]) and opened[-1][0] != "^"
            before = text[max(piece.start() - _LONGEST_LOOK, 0) : piece.start()]
            may_be_list |= len(piece[0]) == 3 and _ENUMERATED.search(before) is not None
            if _is_sure(piece) or not may_be_list:
                return piece[0].replace(",", ".")
        return piece[0]

    return _PIECE.sub(pointed, text)

"""Users' text and symcheck's prose, made fit for a terminal."""

import re
import unicodedata

from symcheck.core.verdict import Point, Value

_DOLLAR = re.compile(r"(\\.)|\$", re.DOTALL)
_HIDDEN = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def visible(text: str) -> str:
    """Spell out whatever could move the cursor, recolour the screen or reorder the line."""
    if text.isprintable():
        return text
    return "".join(
        f"<U+{ord(character):04X}>" if unicodedata.category(character) in _HIDDEN else character
        for character in text
    )


def one_line(text: str) -> str:
    return visible(re.sub(r"[ \t\r\n]+", " ", text).strip(" "))


def prose(text: str) -> str:
    """Prose with `$maths$` in it, on one line and without the dollars."""
    return one_line(_DOLLAR.sub(lambda match: match[1] or "", text))


def width(text: str) -> int:
    """How many columns of a terminal `text` takes, once it is `visible`."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # slow to import

    return max(0, wcswidth(text))


def value(rows: Value, is_matrix: bool = False) -> str:
    """`2` or `[1, 2; 3, 4]`."""
    entries = "; ".join(", ".join(row) for row in rows)
    is_scalar = len(rows) == 1 and len(rows[0]) == 1 and not is_matrix
    return entries if is_scalar else f"[{entries}]"


def point(at: Point) -> str:
    """Such as "at m = 1, x = [1; 2]: the left side is 0, the right side 2"."""
    sides = f"the value is {value(at.left)}"
    if at.right is not None:
        sides = f"the left side is {value(at.left)}, the right side {value(at.right)}"
    values = ", ".join(f"{one.name} = {value(one.value, one.is_matrix)}" for one in at.values)
    return one_line(f"at {values}: {sides}" if values else sides)

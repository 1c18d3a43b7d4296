"""Characters beyond ASCII: which command draws each, and which say nothing."""

import re
import unicodedata
from functools import cache
from html import unescape
from itertools import groupby

from math_core import LatexToMathML

from symcheck.report.typeset import vocabulary as v

_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def visible(text: str) -> str:
    """Without control and zero-width characters, which can hide or reorder what is shown."""
    return "".join(
        " " if letter.isspace() else letter
        for letter in unicodedata.normalize("NFC", text)
        if letter.isspace() or unicodedata.category(letter) not in ("Cc", "Cf", "Cs")
    )


def spell_scripts(formula: str) -> str:
    """`x⁻¹` as `x^{−1}`."""
    return "".join(
        f"{sign}{{{unicodedata.normalize('NFKC', ''.join(run))}}}" if sign else "".join(run)
        for sign, run in groupby(formula, script_sign)
    )


def script_sign(letter: str) -> str:
    return _SCRIPTS.get(unicodedata.decomposition(letter).partition(" ")[0], "")


def spelling(letter: str) -> str | None:
    """LaTeX maths for a character such as α, ≤, 𝐱 or a full-width bracket."""
    if known := v.ALIASES.get(letter) or v.ABBREVIATIONS.get(letter) or _commands().get(letter):
        return known
    plain = unicodedata.normalize("NFKC", letter)
    if plain == letter or len(plain) > 1:
        return None
    known = plain if plain.isascii() else _commands().get(plain)
    bold = known and "BOLD" in unicodedata.name(letter, "")
    return rf"\boldsymbol{{{known}}}" if bold else known


@cache
def _commands() -> dict[str, str]:
    """The converter knows which character each command draws: this is that table, reversed."""
    converter = LatexToMathML()
    table: dict[str, str] = {}
    for command in (*v.LETTERS, *v.RELATIONS, *v.TERM_SIGNS, *v.PRODUCT_SIGNS, *v.BIG_OPERATORS):
        markup = converter.convert_with_local_state(command, displaystyle=False)
        table.setdefault(unescape(re.sub("<[^>]*>", "", markup))[:1], command)
    return table | dict(zip("⟨⟩⌊⌋⌈⌉", _BRACKETS.split(), strict=True))


_BRACKETS = r"\langle \rangle \lfloor \rfloor \lceil \rceil"

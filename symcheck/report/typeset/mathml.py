"""Users' words and formulas for a web page, with the mathematics as MathML."""

import re
from collections.abc import Callable
from functools import lru_cache

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from symcheck.report.typeset.breaking import pieces
from symcheck.report.typeset.characters import visible
from symcheck.report.typeset.prose import Mode, runs
from symcheck.report.typeset.reading import read
from symcheck.report.typeset.tree import Group, Row, Words
from symcheck.report.typeset.writing import Writer

# Users' characters pass through the converter as hexadecimal, and are escaped here afterwards.
_WORDS, _LITERAL, _END = "\ue000", "\ue001", "\ue002"
_ENCODED = re.compile(f"([{_WORDS}{_LITERAL}])([0-9a-f]*){_END}")
_CONVERTER = LatexToMathML(allow_unreliable_rendering=True)


def prose(text: str) -> Markup:
    forms: dict[Mode, Callable[[str], Markup]]
    forms = {Mode.WORDS: escape, Mode.CODE: code, Mode.MATHS: maths}
    return Markup().join(forms[mode](run) for mode, run in runs(text))


def code(text: str) -> Markup:
    return Markup("<code>{}</code>").format(visible(text))


@lru_cache(maxsize=4096)
def maths(formula: str, display: bool = False) -> Markup:
    """One `math` element for each piece, since browsers do not break lines inside one."""
    rows = [
        (Group(()), *piece.row) if place and piece.opens_with_sign else piece.row
        for place, piece in enumerate(pieces(read(formula)))
    ]
    try:
        return Markup("<wbr>".join(_element(row, display) for row in rows))
    except LatexError:
        return code(formula)


def _element(row: Row, display: bool) -> str:
    markup = _CONVERTER.convert_with_local_state(Writer(_encode).row(row), displaystyle=display)
    markup = markup.replace('<math display="block"', '<math displaystyle="true"', 1)
    # Chromium does not take a bracket for one, nor enlarge it, if it has a script.
    markup = markup.replace("<mo minsize=", '<mo form="postfix" minsize=')
    return _ENCODED.sub(_decode, markup)


def _encode(words: Words) -> str:
    return rf"\text{{{_LITERAL if words.literal else _WORDS}{words.text.encode().hex()}{_END}}}"


def _decode(found: re.Match[str]) -> str:
    text = bytes.fromhex(found[2]).decode().replace(" ", "\N{NO-BREAK SPACE}")
    return code(text) if found[1] == _LITERAL else escape(text)

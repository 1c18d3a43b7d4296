"""Users' words and formulas for pdfLaTeX, or for XeLaTeX when they hold Chinese."""

import re
import unicodedata

from symcheck.report.typeset.breaking import Piece, pieces
from symcheck.report.typeset.characters import script_sign, spelling, visible
from symcheck.report.typeset.prose import Mode, runs
from symcheck.report.typeset.reading import as_typed, read
from symcheck.report.typeset.tree import Row, Table, Words, walk, width
from symcheck.report.typeset.writing import Writer

CHINESE = re.compile("[\u3001-\u3011\u3014-\u3017\u3041-\u30fe\u4e00-\u9fff\uff01-\uff5e]")
_SURELY_FITS = 11  # em, or rows
_WIDEST = 400  # em; TeX cannot measure a box four times as wide
_ESCAPES = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{
        sign: rf"\text{name}{{}}"
        for sign, name in {
            "\\": "backslash",
            "^": "asciicircum",
            "~": "asciitilde",
            "<": "less",
            ">": "greater",
            "|": "bar",
            "`": "asciigrave",
            "–": "endash",
            "—": "emdash",
            "…": "ellipsis",
            "•": "bullet",
            "°": "degree",
            "§": "section",
            "·": "periodcentered",
            "‘": "quoteleft",
            "’": "quoteright",
            "“": "quotedblleft",
            "”": "quotedblright",
        }.items()
    },
    '"': "''",
    "[": "{[}",
    "]": "{]}",
}
_SYLLABLE = re.compile(r"[^/_.\-\u0180-\U0010ffff]{1,12}[/_.-]?|.")
# The Latin letters that LaTeX's T1 encoding has.
_LATIN = re.compile("(?![×÷ĦħĸĿŀŉŦŧ])[À-ž]")


def prose(text: str) -> str:
    forms = {Mode.WORDS: _quoted, Mode.CODE: code, Mode.MATHS: _inline}
    written, before = "", " "
    for mode, run in runs(text):
        after = run[0] if mode is Mode.WORDS else ""
        joined = before not in " (" and after not in tuple(" ,.;:)")
        written += r"\SCbreak{99}" * joined + forms[mode](run)
        before = run[-1] if mode is Mode.WORDS else "$"
    return _wrapped(written)


def code(text: str) -> str:
    """A file's name or a line of source, as typed."""
    return _wrapped(rf"\texttt{{{_words(visible(text), literal=True)}}}")


def bookmark(text: str) -> str:
    """For a PDF viewer's list of sections, which can show no mathematics."""
    kept = (
        c for c in visible(text)[:100] if re.match("[a-zA-Z0-9 .,:/()'_-]", c) or CHINESE.match(c)
    )
    return "".join(kept).replace("_", r"\_")


def maths(formula: str) -> str:
    """To stand between dollar signs. It uses the report's `\\SCbreak` and `\\SCfit`."""
    first, *rest = pieces(read(formula)) or [Piece(())]
    broken = "".join(rf" \SCbreak{{{piece.cost}}}{_fitted(piece)}" for piece in rest)
    return _wrapped(_fitted(first, first=True) + broken) or "{}"


def _fitted(piece: Piece, first: bool = False) -> str:
    text = _WRITER.row(piece.row)
    if width(piece.row) > _WIDEST or _rows(piece.row) > _WIDEST:
        return r" \SCbreak{0}".join(map(_WRITER.node, as_typed(text)))
    if width(piece.row) > _SURELY_FITS or _rows(piece.row) > _SURELY_FITS or "U+" in text:
        return rf"\SCfit{{{'{}' * (not first and piece.opens_with_sign)}{text}}}"
    return text


def _rows(row: Row) -> int:
    return sum(len(node.rows) for node in walk(row) if isinstance(node, Table))


def _inline(text: str) -> str:
    return f"${maths(text)}$"


def _quoted(text: str) -> str:
    return _words(re.sub(r'(?<![^\s(\[])"(?=\S)', "“", text))


def _words(text: str, literal: bool = False) -> str:
    """Escaped, and with places to break in whatever is too long to be a word."""
    written = []
    for word in text.split(" "):
        long = len(word.encode()) > 24 and not CHINESE.search(word)
        parts = _SYLLABLE.findall(word) if long else [word]
        escaped = ("".join(_character(letter, literal) for letter in part) for part in parts)
        written.append(r"\SCbreak 0".join(escaped))
    # Fonts join these into dashes and other signs.
    return re.sub(r"(?<=-)(?=-)|(?<=,)(?=,)", "{}", " ".join(written))


def _character(letter: str, literal: bool) -> str:
    if literal and letter in "'\"":
        return r"\textquotesingle{}" if letter == "'" else r"\symbol{34}"
    if letter in _ESCAPES:
        return _ESCAPES[letter]
    if letter.isascii() or _LATIN.match(letter) or CHINESE.match(letter):
        return letter
    if script_sign(letter) or spelling(letter):
        row = read(letter)
        if not any(isinstance(node, Words) for node in walk(row)):
            return f"${_WRITER.row(row)}$"
    # No font that every TeX has can draw it, and to drop it silently could change the meaning.
    return "" if unicodedata.category(letter) == "Mn" else f"{{[}}U+{ord(letter):04X}{{]}}"


def _text(words: Words) -> str:
    escaped = "".join(_character(letter, words.literal) for letter in words.text)
    return rf"\text{{\ttfamily{{}}{escaped}}}" if words.literal else rf"\text{{{escaped}}}"


def _wrapped(latex: str) -> str:
    """In lines of a length that editors and TeX's input buffer can take."""
    return re.sub(r"(.{80}\S*+) (?=\S)", "\\1\n", re.sub(" +", " ", latex))


_WRITER = Writer(_text)

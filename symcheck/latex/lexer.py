"""Text to tokens, one for each character or command. Nothing is refused here but length."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from symcheck.latex.tokens import Gap, ReadError, Token
from symcheck.latex.vocabulary import ALIASES, BOLD, COMBINING_ACCENTS, GREEK

LONGEST_FORMULA = 50_000

_PIECE = re.compile(
    r"""(?P<space> \s+ | &nbsp;
        | \\(?:m?kern|[hm]skip) \s* -?[0-9.]+ \s* (?:em|ex|mu|pt|mm|cm)
        | \\(?:alert|uncover|visible|onslide) <[-+.,0-9]*> | \\only <[+0-9]+-> )
      | (?P<comment> %[^\n]* )
      | (?P<point> (?<=[0-9]) \{,\} (?=[0-9]) (?: (?<=(?<![0-9])0\{,\}) | (?![0-9]{3}(?![0-9])) ) )
      | (?P<bare_point> (?<![\w.)\]}]) \. (?=[0-9]) )
      | (?P<thousands> (?<=[0-9]) (?:\{,\}|\\,) (?=[0-9]{3}(?![0-9])) )
      | (?P<plain> &[lg]t; | &amp;
        | \\[A-Za-z]+ | \\. | \.\.\. | \*\* | <= | >= | == | := | => | -> | [!-~] )
      | (?P<other> . )""",
    re.VERBOSE | re.DOTALL,
)
# Only where there is no LaTeX is 2e-3 a number, and not 2e - 3.
_TYPED_PIECE = re.compile(
    r"(?P<scientific> (?<![\w.^]) (?! [2-9]e[+-]1\b )"  # but 2e-1 is about Euler's number
    r" [0-9]{1,20} (\.[0-9]{1,20})? [eE] [+-]? [0-9]{1,3} (?![\w.]) ) |" + _PIECE.pattern,
    _PIECE.flags,
)
# A `%` straight after a digit is a percentage, whatever TeX would make of it.
_PERCENTAGE = re.compile(r"(?<=\d)%")
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_FONTS = {"BOLD": BOLD, "DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal"}
_VARIANTS = {
    "％": r"\%",
    "ϵ": r"\epsilon",
    "ϕ": r"\phi",
    "ϑ": r"\vartheta",
    "λ": r"\lambda",
    "Λ": r"\Lambda",
}


def lex(text: str) -> list[Token]:
    tokens: list[Token] = []
    gap = Gap.NONE
    script_end = -1
    is_typed = "\\" not in text
    for match in (_TYPED_PIECE if is_typed else _PIECE).finditer(_PERCENTAGE.sub("％", text)):
        piece, (start, end) = match.group(), match.span()
        if match.lastgroup in ("space", "comment"):
            gap = Gap.TYPED
        elif match.lastgroup == "point":
            tokens.append(Token(".", start, end))
        elif match.lastgroup == "bare_point":
            tokens += [Token("0", start, start, gap), Token(".", start, end)]
            gap = Gap.NONE
        elif match.lastgroup == "thousands":
            continue
        elif match.lastgroup == "scientific":
            digits, exponent = piece.lower().split("e")
            spelt = ["(", *digits, r"\cdot", "1", "0", "^", "{", *exponent, "}", ")"]
            tokens += [Token(text, start, end) for text in spelt]
            gap = Gap.NONE
        elif match.lastgroup == "plain":
            tokens.append(Token("\\ " if piece[1:].isspace() else piece, start, end, gap))
            gap = Gap.NONE
        elif piece in COMBINING_ACCENTS and tokens:
            base = tokens.pop()
            accent = Token(COMBINING_ACCENTS[piece], base.start, end, base.gap)
            tokens += [accent, replace(base, end=end, gap=Gap.NONE)]
        elif unicodedata.category(piece) != "Cf":
            script = _SCRIPTS.get(unicodedata.decomposition(piece).partition(" ")[0])
            letters = list(_spelt(piece, start, gap))
            if script and script_end == start and tokens[-1].font == script:
                tokens.pop()
            elif script:
                tokens += [Token(script, start, start), Token("{", start, start)]
            tokens += letters
            if script:
                # The font tells the next character which script this brace closes.
                tokens.append(Token("}", end, end, font=script))
                script_end = end
            gap = Gap.NONE
    return tokens


def check_length(text: str) -> None:
    if len(text) > LONGEST_FORMULA:
        message = f"the formula is longer than {LONGEST_FORMULA:,} characters: split it"
        raise ReadError(message, LONGEST_FORMULA)


def _spelt(character: str, at: int, gap: Gap) -> Iterator[Token]:
    """A character outside ASCII, as the LaTeX that draws it."""
    if character in ALIASES or character in _VARIANTS:
        yield Token(_VARIANTS.get(character, character), at, at + 1, gap)
        return
    name = unicodedata.name(character, "")
    font = next((font for word, font in _FONTS.items() if word in name.split()), "")
    letters = unicodedata.normalize("NFKD", character)
    if len(letters) == 2 and letters[1] in COMBINING_ACCENTS:
        yield Token(COMBINING_ACCENTS[letters[1]], at, at + 1, gap)
        letters, gap = letters[0], Gap.NONE
    elif "FRACTION" in name and len(letters) == 3:
        yield from (Token(text, at, at + 1, gap) for text in (r"\frac", letters[0], letters[2]))
        return
    else:
        letters = unicodedata.normalize("NFKC", character)
    for letter in [letters] if letters == "..." else letters:
        yield Token(_greek(letter), at, at + 1, gap, font)


def _greek(letter: str) -> str:
    if letter in _VARIANTS:
        return _VARIANTS[letter]
    match unicodedata.name(letter[0], "").split():
        case ["GREEK", case, "LETTER", word]:
            command = "\\" + (word.capitalize() if case == "CAPITAL" else word.lower())
            return command if command in GREEK else letter
    return letter

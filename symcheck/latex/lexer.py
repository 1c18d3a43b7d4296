"""Text to tokens, one for each character or command. Nothing is refused here but length."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from symcheck.latex.tokens import Gap, ReadError, Token, unread
from symcheck.latex.vocabulary import ALIASES, BOLD, COMBINING_ACCENTS, FUNCTION_WORDS, GREEK

LONGEST_FORMULA = 50_000

_PIECE = re.compile(
    r"""(?P<space> \s+ | &nbsp;
        | \\(?:m?kern|[hm]skip) \s* -?[0-9.]+ \s* (?:em|ex|mu|pt|mm|cm) )
      | (?P<doubled> (?<![A-Za-z]) (?: I | \\mathrm\{I\} ) \s*
        (?: (?: \\! | \\m?kern \s* -[0-9.]+ \s* [a-z]{2} ) \s* )+
        (?: [EPRN] | \\mathrm\{[EPRN]\} ) )
      | (?P<overlaid> \\(?:only|alert|uncover|visible|onslide|action|(?:text)?color|textbf|emph)
        (?P<slides> <(?:[a-z]+@)?[-+.,0-9() ]{1,40}> ) )
      | (?P<function> (?<![A-Za-z]) (?:"""
    + "|".join(word for word in FUNCTION_WORDS if not word.isalpha())
    + r""") (?= \( | \\left | \} (?: \( | \\left | \\[bB]ig | [ ] ) ) )
      | (?P<scientific> (?<![\w.^]) (?! [2-9][eE][+-][0-9](?![0-9]) )
        [0-9]{1,20} (\.[0-9]{1,20})? [eE][+-]? [0-9]{1,3}
        (?! [\w^] | \.[0-9] ) (?! (?<=[+-][0-9]) \s* [A-Za-z(] ) )
      | (?P<doubtful> (?<![\w.^]) (?<!\\num\{) [2-9]e[+-][3-9] (?! \s* [\w.^(/] | \\(?!\W) ) )
      | (?P<comment> %[^\n]* )
      | (?P<point> (?<=[0-9]) \{,\} (?=[0-9]) (?: (?<=(?<![0-9])0\{,\}) | (?![0-9]{3}(?![0-9])) ) )
      | (?P<bare_point> (?<![\w.)\]}]) \. (?=[0-9]) )
      | (?P<thousands> (?<=[0-9]) (?:\{,\}|\\,) (?=[0-9]{3}(?![0-9])) )
      | (?P<plain> &[lg]t; | &amp;
        | \\[A-Za-z]+ | \\. | \.\.\. | \*\* | (?<=\s)!= | !=(?=\s*0(?![.0-9]))
        | <= | >= | == | := | =: | => | -> | [!-~] )
      | (?P<other> . )""",
    re.VERBOSE | re.DOTALL,
)
# Where there is no LaTeX, 2e-3 is a number, and some signs mean what they do in a program.
_TYPED_PIECE = re.compile(
    r"""(?P<typed_scientific> (?<![\w.^]) (?! [2-9]e[+-]1\b )
        [0-9]{1,20} (\.[0-9]{1,20})? [eE] [+-]? [0-9]{1,3} (?! \w | \.[0-9] ) )
      | (?P<typed_doubtful> (?<![\w.^]) [2-9]e[+-]1\b )
      | (?P<typed_sign> \+- | (?<!~)~=(?!\s*~) | %(?=[^\n]*\Z) | @ )
      | """
    + _PIECE.pattern,
    _PIECE.flags,
)
_TYPED_SIGNS = {
    "+-": r"write \pm for either sign, or brackets around a negative term",
    "~=": r"write \approx or \ne",
    "%": r"write \% for a percentage or \bmod for a remainder",
    "@": "write a product of matrices with no sign, as in A B",
}
_TWO_NUMBERS = r"is not clear: write a power of 10, or put spaces around the sign"
# With no other sign to make it a statement, the tilde of `X ~ N(0, 1)` is no space.
_DRAWN = re.compile(r"[^~=<>]{1,40}~ ?[A-Z][a-z]*\([^~=<>]*")
_SLIDES = re.compile(r"\\[a-z]+<([-,0-9 ]{1,40})>")
# A `%` straight after a digit is a percentage, whatever TeX would make of it.
_PERCENTAGE = re.compile(r"(?<=\d)%")
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_FONTS = {
    "BOLD": BOLD,
    "DOUBLE-STRUCK": r"\mathbb",
    "SCRIPT": r"\mathcal",
    **dict.fromkeys(["FRAKTUR", "BLACK-LETTER"], r"\mathfrak"),
}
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
    is_drawn = is_typed and _DRAWN.fullmatch(text) is not None
    slides = (int(x) for spec in _SLIDES.findall(text) for x in re.findall("[0-9]+", spec))
    last_slide = max(slides, default=1)
    for match in (_TYPED_PIECE if is_typed else _PIECE).finditer(_PERCENTAGE.sub("％", text)):
        kind, piece, (start, end) = match.lastgroup, match.group(), match.span()
        if kind in ("space", "comment"):
            gap = Gap.TYPED
        elif kind == "point":
            tokens.append(Token(".", start, end))
        elif kind == "bare_point":
            tokens += [Token("0", start, start, gap), Token(".", start, end)]
            gap = Gap.NONE
        elif kind == "thousands":
            continue
        elif piece == "~" and is_drawn:
            tokens.append(Token(r"\sim", start, end, gap))
        elif kind == "plain":
            tokens.append(Token("\\ " if piece[1:].isspace() else piece, start, end, gap))
            gap = Gap.NONE
        elif kind != "other":
            tokens += _special(match, gap, last_slide)
            gap = Gap.NONE
        elif piece == "°":
            tokens += [Token(text, start, end) for text in ("^", r"\circ")]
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


def _special(match: re.Match[str], gap: Gap, last_slide: int) -> list[Token]:
    piece, whole = match.group(), Token(match.group(), *match.span(), gap)
    if match.lastgroup == "function":
        return [replace(whole, text=FUNCTION_WORDS[piece])]
    if match.lastgroup == "doubled":  # an I that is pushed into a letter
        return [replace(whole, text=piece.rstrip("}")[-1], font=r"\mathbb")]
    if match.lastgroup in ("scientific", "typed_scientific"):
        return scientific(piece, whole)
    if match.lastgroup == "overlaid":
        command = piece.removesuffix(match["slides"])
        if command != r"\only" or _is_shown(match["slides"], last_slide):
            return [replace(whole, text=r"\alert" if command == r"\only" else command)]
        fault = "is not on the last slide, so the formula differs from slide to slide"
    elif match.lastgroup == "typed_sign":
        fault = f"is not read: {_TYPED_SIGNS[piece]}"
    else:
        fault = _TWO_NUMBERS
    return [unread(whole, whole, f"{piece} {fault}")]


def scientific(number: str, at: Token) -> list[Token]:
    """A number such as `1.5e-3`, as a product in brackets."""
    digits, exponent = number.lower().split("e")
    spelt = [*digits, r"\cdot", "1", "0", "^", "{", *exponent, "}", ")"]
    return [replace(at, text="("), *(Token(text, at.start, at.end) for text in spelt)]


def _is_shown(slides: str, last: int) -> bool:
    """Whether a beamer overlay such as `<1,3->` takes in the last slide of its formula."""
    final = slides.strip("<> ").rpartition(",")[2].rpartition("-")[2].strip()
    return final in ("", str(last))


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
    if any(word in name for word in ("CIRCLED", "PARENTHESIZED", "SQUARE", "NUMERAL")):
        yield Token(character, at, at + 1, gap)  # a label or a unit, and no factor
        return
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

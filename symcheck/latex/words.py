"""Runs of letters that are words, such as `log` typed without its backslash."""

from collections.abc import Iterator
from dataclasses import replace
from unicodedata import category

from symcheck.latex.tokens import PROSE, Gap, Token
from symcheck.latex.vocabulary import ABBREVIATIONS, CONNECTIVES, GREEK, OPERATOR_WORDS, UPRIGHT

_WORD_FONTS = (UPRIGHT, r"\mathit")
# Short words that are as likely to be products or labels, unless a bracket follows.
_NEED_BRACKETS = frozenset({"tr", "Tr", "rk", "Re", "Im", "abs", "sec", "inf", "cor", "arg", "vec"})
_RUN_INTO_ARGUMENT = ("log", "exp", "sin", "cos", "tan", "ln")
_SHORTEST_UNKNOWN_WORD = 4


def is_letter(token: Token) -> bool:
    return len(token.text) == 1 and token.text.isascii() and token.text.isalpha()


def with_words(tokens: list[Token], keyboard: bool) -> list[Token]:
    """Join the letters of each word. In `keyboard` text, with no commands, `pi` is a word too."""
    done: list[Token] = []
    start = 0
    while start < len(tokens):
        end = start + 1
        if _is_foreign(tokens[start]):
            while end < len(tokens) and _is_foreign(tokens[end]):
                end += 1
            done.append(joined(tokens[start:end], spelt(tokens[start:end]), PROSE))
            start = end
            continue
        if is_letter(tokens[start]) and not tokens[start].font:
            while end < len(tokens) and _continues(tokens[end]):
                end += 1
        following = tokens[end].text if end < len(tokens) else ""
        done += (
            _read(tokens[start:end], following, keyboard) if end > start + 1 else [tokens[start]]
        )
        start = end
    return done


def _is_foreign(token: Token) -> bool:
    """Chinese and the like are prose even with no command to say so."""
    return len(token.text) == 1 and not token.is_prose and category(token.text) == "Lo"


def _continues(token: Token) -> bool:
    return is_letter(token) and token.gap is Gap.NONE and not token.font


def _read(run: list[Token], following: str, keyboard: bool) -> list[Token]:
    word = "".join(token.text for token in run)
    if word in OPERATOR_WORDS and (word not in _NEED_BRACKETS or following in ("(", "[", r"\{")):
        return [joined(run, OPERATOR_WORDS[word])]
    if "\\" + word in GREEK and (len(word) > 2 or (keyboard and word in ("pi", "mu"))):
        return [joined(run, "\\" + word)]
    if word in ABBREVIATIONS and (len(word) > 2 or following in ("(", "[", r"\{", "_")):
        return [joined(run, word, UPRIGHT)]
    if word in CONNECTIVES and len(word) > 2:
        return [joined(run, word, PROSE)]
    if word[:-1] in _RUN_INTO_ARGUMENT:
        return [joined(run[:-1], OPERATOR_WORDS[word[:-1]]), run[-1]]
    if word[1:] in _RUN_INTO_ARGUMENT:
        return [run[0], joined(run[1:], OPERATOR_WORDS[word[1:]])]
    return [joined(run, word, UPRIGHT)] if _is_pronounceable(word) else run


def _is_pronounceable(word: str) -> bool:
    """`Gain` and `softmax` are, but not `abcd` or `xyzw`."""
    has_vowel = any(letter in "aeiou" for letter in word[1:])
    long_enough = len(word) >= _SHORTEST_UNKNOWN_WORD
    return long_enough and has_vowel and word[1:].islower() and list(word) != sorted(word)


def joined(run: list[Token], text: str, font: str = "") -> Token:
    return Token(text, run[0].start, run[-1].end, run[0].gap, font)


def in_font(tokens: list[Token], font: str) -> list[Token]:
    """The tokens set in a font. In an upright one, letters that touch are a word."""
    if font not in _WORD_FONTS:
        return [replace(t, font=font) if _takes_font(t) else t for t in tokens]
    return [token for run in _runs(tokens) for token in _upright(run, font)]


def _takes_font(token: Token) -> bool:
    return token.font in ("", UPRIGHT) and (token.text.isalnum() or token.text in GREEK)


def _runs(tokens: list[Token]) -> Iterator[list[Token]]:
    run: list[Token] = []
    for token in tokens:
        if run and not (is_letter(run[-1]) and _continues(token)):
            yield run
            run = []
        run.append(token)
    if run:
        yield run


def _upright(run: list[Token], font: str) -> list[Token]:
    if not is_letter(run[0]) or run[0].font:
        return run
    word = "".join(token.text for token in run)
    if len(word) == 1:
        return [replace(run[0], font=UPRIGHT)] if font == UPRIGHT else run
    if len(word) == 2 and word[0] == "d" and word[1] in "stuvwxyz":
        return [replace(run[0], font=UPRIGHT), run[1]]
    if word in OPERATOR_WORDS:
        return [joined(run, OPERATOR_WORDS[word])]
    return [joined(run, word, PROSE if word in CONNECTIVES else UPRIGHT)]


def spelt(tokens: tuple[Token, ...] | list[Token]) -> str:
    """The words of a piece of text."""
    pieces = [(" " if token.gap else "") + token.text for token in tokens]
    return " ".join("".join(pieces).split())

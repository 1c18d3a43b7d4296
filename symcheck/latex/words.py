"""Runs of letters that are words, such as `log` typed without its backslash."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from unicodedata import category

from symcheck.latex import vocabulary as v
from symcheck.latex.tokens import PROSE, Gap, Token, unread

_WORD_FONTS = (v.UPRIGHT, r"\mathit")
_BRACKETS = ("(", "[", r"\{")
# Short words that are as likely to be products or labels, unless an argument follows.
_NEED_ARGUMENT = frozenset("tr Tr rk Re Im abs inf cor arg vec tg ctg".split())
_BIG_OPERATORS = {"sum": r"\sum", "prod": r"\prod", "int": r"\int"}
_SYMBOLS = {
    **dict.fromkeys(["inf", "Inf", "oo", "infty", "infinity", "Infinity"], r"\infty"),
    **{letter[1:]: letter for letter in v.GREEK if len(letter) > len(r"\pi")},
    **{word: "\\" + word for word in ("nabla", "partial", "cdot", "approx", "hbar")},
    "eps": r"\epsilon",
    "leq": r"\le",
    "geq": r"\ge",
    "neq": r"\ne",
}
_IN_ANY_CASE = _BIG_OPERATORS | {
    word: "\\" + word for word in "sin cos tan sqrt abs max min lim erf ln".split()
}
_SHORT_GREEK = ("pi", "mu", "nu", "xi")
_RUN_TOGETHER = re.compile(
    "(" + "|".join(sorted((x[1:] for x in v.GREEK if len(x) > 4), key=len, reverse=True)) + "|pi"
    r"|(?:arc)?(?:sin|cos|tan)h?|cot|sec|csc|log|exp|ln|sqrt|det|(?:sum|prod)$|^tr(?=[A-Z])"
    r"|(?<![A-Z])(?:Var|Cov)$)"
)
_SHORT_RUN = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{1,3}(?![A-Za-z])")
_CONFUSION = frozenset({"TP", "FP", "TN", "FN"})  # the counts of a classifier
_SHORTEST_UNKNOWN_WORD = 4
_LONGEST_SURVEY = 1000  # characters, so that the work stays linear in a long formula
_NOTHING = Token("", 0, 0)
_OPERAND_ENDS = v.LETTERS | v.CLOSING | {"!", "'", "|", r"\%", r"\infty"}
_OPERAND_STARTS = v.LETTERS | v.FUNCTIONS | v.ACCENTS | v.BIG_OPERATORS | {r"\frac", r"\sqrt"}


@dataclass(frozen=True)
class Typing:
    """What the whole text of a formula shows about the runs of letters in it."""

    text: str

    @property
    def is_keyboard(self) -> bool:
        return "\\" not in self.text

    def has_letters_of(self, word: str) -> bool:
        """Whether each letter is a name elsewhere, as in `m(u + v) = mu + mv`."""
        others = (run for run in self._short_runs if word not in run or len(run) == 1)
        return set(word) <= set("".join(others))

    def has_several(self, words: frozenset[str]) -> bool:
        """Or one and no other name, as in the given `TP = 5`."""
        return len(words & self._short_runs) > 1 or self._short_runs <= words

    @cached_property
    def _short_runs(self) -> set[str]:
        runs = _SHORT_RUN.findall(self.text, 0, _LONGEST_SURVEY)
        return {run for run in runs if not is_word(run) or run == "xi"}


def is_word(run: str) -> bool:
    """Whether these letters may be the name of a function or a symbol."""
    return run in v.OPERATOR_WORDS or run in _SYMBOLS or run in (*_SHORT_GREEK, *_BIG_OPERATORS)


def is_letter(token: Token) -> bool:
    return len(token.text) == 1 and token.text.isascii() and token.text.isalpha()


def starts_operand(token: Token) -> bool:
    """Apart from a bracket."""
    return not token.is_prose and (token.text.isalnum() or token.text in _OPERAND_STARTS)


def ends_operand(token: Token) -> bool:
    return not token.is_prose and (token.text.isalnum() or token.text in _OPERAND_ENDS)


def with_words(tokens: list[Token], typing: Typing) -> list[Token]:
    """Join the letters of each word."""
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
            while end < len(tokens) and continues(tokens[end]):
                end += 1
        if end > start + 1:
            after = tokens[end] if end < len(tokens) else _NOTHING
            done += _read(tokens[start:end], done[-2:], after, typing)
        else:
            done.append(tokens[start])
        start = end
    return done


def _is_foreign(token: Token) -> bool:
    """Chinese and the like are prose even with no command to say so."""
    return len(token.text) == 1 and not token.is_prose and category(token.text) == "Lo"


def continues(token: Token) -> bool:
    return is_letter(token) and token.gap is Gap.NONE and not token.font


def _read(run: list[Token], before: list[Token], after: Token, typing: Typing) -> list[Token]:
    word = "".join(token.text for token in run)
    is_label = bool(before) and before[0].text == "_" and before[-1].text == "{"
    if command := _command(word, after, is_label, typing):
        if word == "gamma" and after.text == "(" and not _has_bare_gamma(typing):
            advice = "write Gamma for the function, or * for a product"
            return [unread(run[0], run[-1], f"gamma before a bracket is not clear: {advice}")]
        is_numbered = command in v.GREEK and after.text.isdigit() and not after.gap
        return [numbered(joined(run, word)) if is_numbered else joined(run, command)]
    if word == "dmu" and _command("mu", after, is_label, typing):
        return [run[0], joined(run[1:], r"\mu")]
    is_spaced = bool(before and run[0].gap and after.gap)
    is_between = is_spaced and (ends_operand(before[-1]) or word == "if")
    if found := _small_word(run, word, after) if is_between else None:
        return [found]
    follows_number = bool(before) and before[-1].text.isdigit()
    if word in v.PLAIN_WORDS or (word in v.TYPED_UNITS and follows_number and typing.is_keyboard):
        is_typed = typing.is_keyboard or len(word) > 2
        if is_typed and not is_label and (word == "mm" or not typing.has_letters_of(word)):
            return [unread_word(joined(run, word))]
    is_called = after.text in _BRACKETS
    if word in _CONFUSION and typing.has_several(_CONFUSION):
        return [joined(run, word, v.UPRIGHT)]
    if word in v.ABBREVIATIONS and (len(word) > 2 or is_called or after.text == "_"):
        return [joined(run, word, v.UPRIGHT)]
    if word == "CE" and is_called and not typing.has_letters_of(word):  # unlike E(CX) = CE(X)
        return [joined(run, word, v.UPRIGHT)]
    if word in v.CONNECTIVES and len(word) > 2:
        return [joined(run, word, PROSE)]
    if len(word) == 2 and not (word == "lg" and (is_called or after.gap)):
        return run
    if (
        not is_label
        and word not in v.UNREAD_FUNCTIONS
        and (parts := _run_together(run, is_called, typing))
    ):
        return parts
    if not _is_pronounceable(word, is_called) or typing.has_letters_of(word):
        return run
    name = joined(run, word, v.UPRIGHT)
    return [before_operand(name) if starts_operand(after) else name]


def _has_bare_gamma(typing: Typing) -> bool:
    return typing.text.count("gamma") > typing.text.count("gamma(")


def _command(word: str, after: Token, is_label: bool, typing: Typing) -> str | None:
    """The function, operator or symbol that was typed without its backslash."""
    is_called = after.text in _BRACKETS
    has_operand = is_called or (bool(after.gap) and starts_operand(after))
    if word in v.OPERATOR_WORDS and (word not in _NEED_ARGUMENT or is_called):
        return v.OPERATOR_WORDS[word]
    is_capitalised = word.istitle() or word.isupper()
    if is_capitalised and word.lower() in _IN_ANY_CASE and not typing.has_letters_of(word):
        has_argument = is_called or (after.text in ("_", "^") and len(word) > 2)
        return _IN_ANY_CASE[word.lower()] if has_argument else None
    if word == "inf" and after.text == "_":
        return r"\inf"
    if word in _BIG_OPERATORS and (has_operand or after.text in ("_", "^")):
        return _BIG_OPERATORS[word]
    if word in _SYMBOLS and not (len(word) <= 3 and typing.has_letters_of(word)):
        return _SYMBOLS[word]
    if word in _NEED_ARGUMENT and has_operand and not typing.has_letters_of(word):
        return v.OPERATOR_WORDS[word]
    if word in _SHORT_GREEK and not typing.has_letters_of(word):
        # Among commands `mu^2` is a mass times a speed, and `a_{pi}` an entry.
        is_meant = not is_label and (word == "pi" or "\\" + word in typing.text)
        return "\\" + word if is_meant or (typing.is_keyboard and word in ("pi", "mu")) else None
    return None


def _small_word(run: list[Token], word: str, after: Token) -> Token | None:
    """A word between two operands, with a space on each side."""
    is_signed = after.text in v.TERM_SIGNS and word in ("or", "if", "to", "mod")
    if not (starts_operand(after) or after.text in (*_BRACKETS, "|") or is_signed):
        return None
    if word in ("or", "if"):
        return joined(run, word, PROSE)
    if word == "in" and (after.text in _BRACKETS or after.text.isupper()):
        return joined(run, r"\in")
    if word in v.SMALL_WORDS or word in v.ARITHMETIC_WORDS or word == "in":
        return unread_word(joined(run, word))
    return None


def _run_together(run: list[Token], is_called: bool, typing: Typing) -> list[Token] | None:
    """`xsinx`, `2kpi` and `lnxy`: the words, and single letters or known names between them."""
    word = "".join(token.text for token in run)
    parts = _RUN_TOGETHER.split(word)
    names = (x for x in parts[::2] if len(x) > 1 and not x.isupper())
    if len(parts) == 1 or not all(map(typing.has_letters_of, names)):
        return None
    if is_called and parts[-1]:
        return None  # as `cost(x)`
    if "pi" in parts and (parts[0] not in ("", *"iknm") or typing.has_letters_of("p")):
        return None  # as `spin`
    done: list[Token] = []
    rest = run
    for at, part in enumerate(parts):
        own = rest[: len(part)]
        done += [joined(own, "\\" + part)] if at % 2 else own
        rest = rest[len(part) :]
    return done


def _is_pronounceable(word: str, is_called: bool) -> bool:
    """`Gain`, `softmax` and `fib(n)` are, but not `abcd` or `xyzw`."""
    if word in v.UNREAD_FUNCTIONS or word in ("inv", "nCr", "sum"):
        return is_called or len(word) >= _SHORTEST_UNKNOWN_WORD or word in ("lg", "sum")
    has_vowel = any(letter in "aeiou" for letter in word[1:])
    long_enough = len(word) >= _SHORTEST_UNKNOWN_WORD or (is_called and word[1] in "aeiou")
    is_alphabetical = list(word) == sorted(word) and not (is_called and word[1] in "aeiou")
    return long_enough and has_vowel and word[1:].islower() and not is_alphabetical


def before_operand(word: Token) -> Token:
    advice = r"put its argument in brackets, or write \cdot after it"
    return unread(word, word, f"{word.text} may be a function or a factor: {advice}")


def unread_word(word: Token) -> Token:
    return unread(word, word, f'the word "{word.text}" is not read: write it in symbols')


def numbered(word: Token) -> Token:
    advice = r"write the number as a subscript, or \cdot before it"
    return unread(word, word, f"{word.text} with a digit after it is not clear: {advice}")


def joined(run: list[Token], text: str, font: str = "") -> Token:
    return Token(text, run[0].start, run[-1].end, run[0].gap, font)


def in_font(tokens: list[Token], font: str) -> list[Token]:
    """The tokens set in a font. In an upright one, letters that touch are a word."""
    if font not in _WORD_FONTS:
        return [_lettered(token, font) for token in tokens]
    return [token for run in _runs(tokens) for token in _upright(run, font)]


def _lettered(token: Token, font: str) -> Token:
    if font == v.BOLD and token.font == r"\mathcal" and token.text != "N":
        return replace(token, font=r"\boldsymbol\mathcal")  # as for a tensor beside a set
    is_plain = token.font in ("", v.UPRIGHT) and (token.text.isalnum() or token.text in v.GREEK)
    return replace(token, font=font) if is_plain else token


def _runs(tokens: list[Token]) -> Iterator[list[Token]]:
    run: list[Token] = []
    for token in tokens:
        if run and not (is_letter(run[-1]) and continues(token)):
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
        return [replace(run[0], font=v.UPRIGHT)] if font == v.UPRIGHT else run
    if len(word) == 2 and word[0] == "d" and word[1] in "stuvwxyz":
        return [replace(run[0], font=v.UPRIGHT), run[1]]
    if word in v.OPERATOR_WORDS:
        return [joined(run, v.OPERATOR_WORDS[word])]
    return [joined(run, word, PROSE if word in v.CONNECTIVES else v.UPRIGHT)]


def spelt(tokens: Sequence[Token]) -> str:
    """The words of a piece of text."""
    pieces = [(" " if token.gap else "") + token.text for token in tokens]
    return " ".join("".join(pieces).split())

r"""The text of a given as trees: a formula with any `\forall`, or `NAMES: property`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from symcheck.core.properties import Property
from symcheck.latex import tree as t
from symcheck.latex.clauses import Given
from symcheck.latex.cursor import closes, opens
from symcheck.latex.lexer import lex
from symcheck.latex.macros import Macros
from symcheck.latex.parser import parse
from symcheck.latex.tidy import tokenize
from symcheck.latex.tokens import ReadError, Token
from symcheck.latex.tree import Described
from symcheck.latex.vocabulary import ANY_SIZE

PROPERTIES: dict[str, tuple[Property | None, ...]] = {
    **{
        quality.value: (quality,)
        for quality in Property
        if quality not in (Property.CLASS_LABELS, Property.CLASS_INDICATOR)
    },
    "random": (None,),
}
_SYNONYMS = {
    "skew symmetric": "skew-symmetric",
    "antisymmetric": "skew-symmetric",
    "nonsingular": "invertible",
    "non singular": "invertible",
    "spd": "positive definite",
    "pd": "positive definite",
    "psd": "positive semidefinite",
    "positive semi definite": "positive semidefinite",
    "symmetric positive definite": "positive definite",
    "symmetric positive semidefinite": "positive semidefinite",
    "iid": "i.i.d.",
    "i.i.d": "i.i.d.",
    "independent random": "independent",
}
# Properties that are short for a formula.
_FORMULAS = {
    "positive": "> 0",
    "negative": "< 0",
    "non negative": r"\ge 0",
    "nonnegative": r"\ge 0",
    "non zero": r"\ne 0",
    "nonzero": r"\ne 0",
    "real": r"\in \mathbb{R}",
    "scalar": r"\in \mathbb{R}",
    "integer": r"\in \mathbb{Z}",
    "complex": r"\in \mathbb{C}",
}
_FORMS = {"vector": 1, "vectors": 1, "matrix": 2, "matrices": 2}  # how many sizes
_LONGEST_WORDS = 120
_WORDS = re.compile(
    r"(?::|\s(?:is|are)\s|\\text\{\s*(?:is|are)\s)\s*(?:\\text\w*\{)?"
    r"(?P<words>[A-Za-z][A-Za-z\s,.-]{1,120})\}?[\s$.]*\Z"
)
_FOR = re.compile(r"(for|for all|for each|for every|for any|if|when|where|with)\s*,?")
_TYPED_FOR = re.compile(r"(?<=\s)for (?:all|each|every|any)(?=\s)")
_FILLERS = (",", ":", ";", r"\quad")


def read_given(
    text: str, label: str = "", macros: Macros | None = None, offset: int = 0
) -> list[Given]:
    """Spans count from `offset`. Raises `ReadError`."""
    described = read_described(text, macros, offset)
    if described:
        return [Given(tree, label) for tree in described]
    statement, over = quantified(read_tokens(text, macros, offset))
    return [Given(parse(statement), label, tuple(map(parse, over)))]


def read_tokens(text: str, macros: Macros | None = None, offset: int = 0) -> list[Token]:
    text = _TYPED_FOR.sub(lambda words: "for".ljust(len(words[0])), text)
    try:
        tokens = tokenize(text, macros)
        _check_braces(text)
    except ReadError as error:
        raise ReadError(error.message, error.offset + offset, error.end + offset) from None
    if not tokens:
        raise ReadError("there is no formula here", offset)
    return [replace(x, start=x.start + offset, end=x.end + offset) for x in tokens]


def _check_braces(text: str) -> None:
    """Tidying closes whatever is left open, which suits a note but not a claim."""
    opened: list[Token] = []
    for token in lex(text):
        if token.text == "{":
            opened.append(token)
        elif token.text == "}" and opened:
            opened.pop()
    if opened:
        raise ReadError("{ is never closed", opened[-1].start, opened[-1].end)


def read_described(text: str, macros: Macros | None = None, offset: int = 0) -> list[t.Tree]:
    """What `NAMES: property, property` says, if the text is of that form."""
    match = _WORDS.search(text, max(0, len(text) - 2 * _LONGEST_WORDS))
    if match is None or not text[: match.start()].strip():
        return []
    span = t.Span(offset + match.start("words"), offset + match.end("words"))
    subjects = parse(read_tokens(text[: match.start()], macros, offset))
    whole = t.Span(subjects.span.start, span.end)
    found: list[t.Tree] = []
    for phrase in re.split(r",|\band\b", match["words"].lower()):
        word = " ".join(phrase.replace("-", " ").split()).rstrip(".")
        word = word.removeprefix("a ").removeprefix("an ")
        word = _SYNONYMS.get(word, word)
        if word in PROPERTIES:
            found += [Described(whole, t.items(subjects), x) for x in PROPERTIES[word]]
        elif word in _FORMS:
            sizes = tuple(t.Name(span, ANY_SIZE) for _ in range(_FORMS[word]))
            power = t.product(sizes, (t.Sign(span, r"\times"),) * (len(sizes) - 1))
            space = t.Script(span, t.Name(span, "R", r"\mathbb"), sup=power)
            found.append(t.Chain(whole, (subjects, space), (t.Sign(span, r"\in"),)))
        elif word in _FORMULAS:
            sign, *rest = (
                replace(x, start=span.start, end=span.end) for x in tokenize(_FORMULAS[word])
            )
            found.append(t.Chain(whole, (subjects, parse(rest)), (t.Sign(span, sign.text),)))
        elif word:
            raise ReadError(_not_a_property(word), *span)
    return found


def _not_a_property(word: str) -> str:
    close = get_close_matches(word, PROPERTIES, n=2)
    choices = " or ".join(close) if close else "one of " + ", ".join(PROPERTIES)
    return f'"{word}" is not a property that symcheck knows: write {choices}'


def quantified(tokens: Sequence[Token]) -> tuple[list[Token], list[list[Token]]]:
    r"""The statement, and each part that `\forall` or "for" introduces."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += 0 if token.is_prose else opens(token.text) - closes(token.text)
        is_for = _FOR.fullmatch(token.text) if token.is_prose else token.text == r"\forall"
        if is_for and depth == 0:
            parts.append([])
        else:
            parts[-1].append(replace(token, text=",", font="") if _is_and(token) else token)
    statement, *over = map(_trimmed, parts)
    if over and not statement:
        over[-1], statement = _before_statement(over[-1], tokens[0])
    if not all(over):
        raise ReadError("say for what this holds", tokens[-1].start, tokens[-1].end)
    return statement, over


def _is_and(token: Token) -> bool:
    return token.is_prose and token.text.strip(" ,") == "and"


def _trimmed(tokens: list[Token]) -> list[Token]:
    kept = [at for at, token in enumerate(tokens) if token.text not in _FILLERS]
    return tokens[kept[0] : kept[-1] + 1] if kept else []


def _before_statement(tokens: list[Token], first: Token) -> tuple[list[Token], list[Token]]:
    r"""In `\forall i, j: ...`, the statement starts after the colon, or else the last comma."""
    cuts: dict[str, int] = {}
    depth = 0
    for at, token in enumerate(tokens):
        depth += opens(token.text) - closes(token.text)
        if depth == 0 and token.text in _FILLERS:
            cuts[token.text] = at
    for filler in (":", r"\quad", ";", ","):
        if filler in cuts:
            return _trimmed(tokens[: cuts[filler]]), _trimmed(tokens[cuts[filler] :])
    raise ReadError(r"put a colon between \forall and the statement", first.start, first.end)

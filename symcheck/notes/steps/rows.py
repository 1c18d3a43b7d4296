"""The rows of a formula, with those that only continue an expression joined to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from symcheck.latex import vocabulary as v
from symcheck.latex.cursor import closes, opens
from symcheck.latex.tokens import Gap, Token
from symcheck.latex.tree import Span
from symcheck.latex.words import spelt

NEW_ROW, COLUMN, QUAD = "\\\\", "&", r"\quad"
SPACING = (COLUMN, QUAD)
PUNCTUATION = (".", ",", ";")
_OPERATORS = v.TERM_SIGNS | v.PRODUCT_SIGNS | v.INFIX_SIGNS
_LONGEST_TYPED_NUMBER = 5


@dataclass(frozen=True)
class Row:
    tokens: tuple[Token, ...]
    extent: Span  # all of its text, which can be read without the other rows
    labels: tuple[str, ...] = ()
    guessed: bool = False  # nothing but the lack of a relation sign says that it is one row


def rows_of(tokens: Sequence[Token], length: int) -> list[Row]:
    joined: list[Row] = []
    for row in map(_labelled, _split(_unframed(list(tokens)), length)):
        if joined and not content(row.tokens):
            joined[-1] = replace(joined[-1], labels=joined[-1].labels + row.labels)
        elif joined and _continues(joined[-1].tokens, row.tokens):
            joined[-1] = _joined(joined[-1], row)
        else:
            joined.append(row)
    return joined


def _joined(last: Row, row: Row) -> Row:
    end = content(last.tokens[-40:])[-1]
    # A sign of multiplication is often repeated at the start of the next row.
    is_repeated = is_among(end, _OPERATORS - v.TERM_SIGNS) and _first(row) == end.text
    start = tuple(x for x in last.tokens if x is not end) if is_repeated else last.tokens
    # The indent of a continued row would part it from its start.
    first = content(row.tokens)[0].start
    rest = tuple(x for x in row.tokens if x.text not in SPACING or x.start > first)
    guessed = last.guessed or not _has_operator_between(last.tokens, row.tokens)
    extent = Span(last.extent.start, row.extent.end)
    return Row(start + rest, extent, last.labels + row.labels, guessed)


def _first(row: Row) -> str:
    return content(row.tokens)[0].text


def content(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if not is_among(token, SPACING)]


def is_among(token: Token, texts: Sequence[str] | frozenset[str]) -> bool:
    return token.text in texts and not token.is_prose


def with_depths(tokens: Sequence[Token]) -> Iterator[tuple[Token, int]]:
    """Each token, and how many brackets and tables it stands in. A bracket is inside itself."""
    depth = 0
    for at, token in enumerate(tokens):
        is_opening, is_closing = _as_bracket(token.text)
        if is_opening and not token.is_prose and not _is_lone_brace(tokens, at):
            depth += 1
        yield token, depth
        if is_closing and not token.is_prose:
            depth = max(0, depth - 1)


@lru_cache(maxsize=2000)
def _as_bracket(text: str) -> tuple[bool, bool]:
    return opens(text), closes(text)


def has_relation(tokens: Sequence[Token]) -> bool:
    return any(depth == 0 and is_among(token, v.RELATIONS) for token, depth in with_depths(tokens))


def _is_lone_brace(tokens: Sequence[Token], at: int) -> bool:
    """The brace before a table of cases, which nothing closes."""
    if tokens[at].text != r"\{" or at + 1 == len(tokens) or not _begins(tokens[at + 1]):
        return False
    after = _end_of_table(tokens, at + 1) + 1
    return after >= len(tokens) or tokens[after].text != r"\}"


def _begins(token: Token) -> bool:
    return token.text.startswith(r"\begin{")


def _ends(token: Token) -> bool:
    return token.text.startswith(r"\end{")


def _end_of_table(tokens: Sequence[Token], begin: int) -> int:
    depth = 0
    for at in range(begin, len(tokens)):
        depth += _begins(tokens[at]) - _ends(tokens[at])
        if depth == 0:
            return at
    return len(tokens)


def _unframed(tokens: list[Token]) -> list[Token]:
    """Without the environments that only arrange equations, such as a system in `cases`."""
    kept: list[Token] = []
    frames: list[bool] = []
    for at, token in enumerate(tokens):
        if _begins(token):
            braced = bool(kept) and kept[-1].text == r"\{"
            before = content(kept[-9 : -1 if braced else None])
            frames.append(all(frames) and _is_frame(tokens, at, before, braced))
            if frames[-1] and braced:
                kept.pop()
        is_frame = (_begins(token) or _ends(token)) and (not frames or frames[-1])
        if _ends(token) and frames:
            frames.pop()
        kept.append(Token(NEW_ROW, token.start, token.end) if is_frame else token)
    return kept


def _is_frame(tokens: list[Token], at: int, before: list[Token], braced: bool) -> bool:
    name = tokens[at].text.partition("{")[2][:-1]
    if name not in v.MATRICES and name not in v.CASES and not braced:
        return True
    starts_afresh = not before or before[-1].is_prose or before[-1].text in {NEW_ROW, *v.ARROWS}
    inside = tokens[at + 1 : _end_of_table(tokens, at)]
    return starts_afresh and has_relation(inside[1:] if inside and _begins(inside[0]) else inside)


def _split(tokens: list[Token], length: int) -> Iterator[Row]:
    row: list[Token] = []
    depth = start = 0
    for token in tokens:
        depth = max(0, depth + (_begins(token) or token.text == "{"))
        depth -= _ends(token) or token.text == "}"
        if token.text == NEW_ROW and depth <= 0:
            yield Row(tuple(row), Span(start, token.start))
            row, start = [], token.end
        else:
            row.append(token)
    yield Row(tuple(row), Span(start, length))


def _labelled(row: Row) -> Row:
    marks = (r"\tag", r"\label")
    labels = [spelt(token.note) for token in row.tokens if token.text in marks]
    tokens = [token for token in row.tokens if token.text not in marks]
    start = _typed_number(tokens)
    if start is not None:
        labels.append("".join(token.text for token in tokens[start + 1 : -1]))
        tokens = tokens[:start]
    return Row(tuple(tokens), row.extent, tuple(labels))


def _typed_number(tokens: list[Token]) -> int | None:
    """Where a number such as `(3)` or `(2a)` starts that is set apart at the end of the row."""
    if not tokens or tokens[-1].text != ")":
        return None
    for at in range(len(tokens) - 3, max(0, len(tokens) - _LONGEST_TYPED_NUMBER - 3), -1):
        if tokens[at].text == "(":
            inside = "".join(token.text for token in tokens[at + 1 : -1])
            before = tokens[at - 1].text
            is_apart = before in (*SPACING, *PUNCTUATION, r"\dots")
            is_number = inside[0].isdigit() and inside.replace(".", "").isalnum()
            is_far = tokens[at].gap is Gap.WIDE and before not in _OPERATORS | v.RELATIONS
            is_mark = len(inside) == 1 and (before == QUAD or is_far)
            is_spaced = (
                tokens[at].gap >= Gap.SHOWN and inside.isdigit() and before not in _OPERATORS
            )
            return at if (is_apart and is_number) or is_mark or is_spaced else None
    return None


def _continues(before: Sequence[Token], row: Sequence[Token]) -> bool:
    earlier, first = content(before[-40:]), content(row)[0]
    if not earlier or first.is_prose or first.text in v.RELATIONS | v.ARROWS:
        return False
    last = earlier[-1]
    if is_among(last, _OPERATORS | v.RELATIONS) or opens(last.text):
        return True
    if last.is_prose or last.text in PUNCTUATION or r"\dots" in (first.text, last.text):
        return False
    if not has_relation(row):
        return first.text in _OPERATORS or has_relation(before)
    if first.text != "-":
        return first.text in _OPERATORS
    is_indented = row[0].text in SPACING and before[0].text != COLUMN
    return is_indented or not has_relation(before)


def _has_operator_between(before: Sequence[Token], row: Sequence[Token]) -> bool:
    last, first = content(before[-40:])[-1], content(row)[0]
    is_open = opens(last.text) or closes(first.text)
    return is_open or last.text in _OPERATORS | v.RELATIONS or first.text in _OPERATORS

"""A note as one string in which each formula is one character, for patterns to read."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from symcheck.latex.tree import Tree
from symcheck.notes.prose.subjects import parsed
from symcheck.notes.scan import Boundary, Division, Document, Formula, Words

# Patterns with only small code points are much quicker to compile.
INLINE, DISPLAY, SHAPE, DIVIDER, ITEM, LETTER = _MARKS = tuple(map(chr, range(1, 7)))
FORMULA = f"[{INLINE}{DISPLAY}{SHAPE}]"
LONGEST_SENTENCE = 600

_LENGTH = r"[^,=<>&]{1,24}?"
_SHAPES = (
    re.compile(rf"\s*\(({_LENGTH}),({_LENGTH})\)\s*"),
    re.compile(rf"\s*\(({_LENGTH})(?:\\times|×)({_LENGTH})\)\s*(?<!\)\))"),
    re.compile(rf"({_LENGTH})(?:\\times|×)({_LENGTH})\s*"),
)
_SPACING = re.compile(r"\\[,;:! ]|[~\u200b]")
_PIECE = re.compile(r"(?P<gap>\s+)|\S+(?:\s\S+)*")
_PLAIN_CHARACTERS = str.maketrans(
    {chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
    | {"。": ".", "、": ",", "’": "'", "–": "-", "‐": "-", "‑": "-"}
    | {"İ": "I"}  # the only letter that is longer in lower case
    | dict.fromkeys((*_MARKS, "\u200b", "\u3000", "\xa0", "\t", "\r"), " ")
)
_LONE_LETTER = re.compile(
    r"""[b-zA-HJ-Z](?<![\w'\\.\xc0-\xff-].)(?![\w'(=^\xc0-\xff]|\.[a-z])
    (?!(?<=A)[ ](?!(?:is|be|and|has)\b)[a-z])""",
    re.VERBOSE | re.ASCII,
)
_ABBREVIATION = (
    r"(?<!\b[A-Za-z]\.[a-z]\.)(?<!\b[Ee]q\.)(?<!\b[Ee]q[ns]\.)(?<!\bcf\.)(?<!\bresp\.)(?<!\bFig\.)"
)
_SENTENCE_END = re.compile(
    rf"\.(?:{_ABBREVIATION}(?![\x21-\x7e])|(?<=[^\x07-\x7f]\.))|[!?{DIVIDER}{ITEM}]"
    rf"|\n(?<!{DISPLAY}\n)(?!{DISPLAY})|{DISPLAY}(?=[ \n]?[A-Z])"
)


def lengths(maths: str) -> tuple[str, str] | None:
    r"""The two of `n \times p` or of `(n, p)`."""
    maths = _SPACING.sub(" ", maths).strip()
    for pattern in _SHAPES:
        found = pattern.fullmatch(maths)
        if found and all(map(_is_length, found.groups())):
            return found[1].strip(), found[2].strip()
    return None


def _is_length(maths: str) -> bool:
    is_balanced = maths.count("(") == maths.count(")") and maths.count("{") == maths.count("}")
    return is_balanced and not re.search(r"\\(?:in|times|mathbb|frac)\b|[\^.]|^\s*\)", maths)


def normalised(words: str) -> str:
    """With ASCII for each full-width character, and the same length."""
    return words.translate(_PLAIN_CHARACTERS)


def folded(words: str) -> str:
    """One line of the same length, in lower case, with `LETTER` for each lone letter."""
    return _LONE_LETTER.sub(LETTER, words).lower().replace("\n", " ")


class Passage:
    """White space is one space, or one newline between paragraphs. `text` is `typed`, folded."""

    def __init__(self, document: Document) -> None:
        self.parts = document.parts
        self._pieces: list[str] = []
        self._starts: list[int] = []
        self._origins: list[tuple[int, int]] = []  # a part's number, and an offset in its text
        self._length = 0
        self._trees: dict[tuple[str, int], Tree | None] = {}
        for number, part in enumerate(self.parts):
            if number and part.source != self.parts[number - 1].source:
                self._add("\n", number)
            if isinstance(part, Words):
                for piece in _PIECE.finditer(normalised(part.text)):
                    gap = "\n" if piece.group().count("\n") > 1 else " "
                    words = gap if piece["gap"] else piece.group().replace("\n", " ")
                    self._add(words, number, piece.start())
            elif isinstance(part, Formula):
                self._add(
                    DISPLAY if part.display else SHAPE if lengths(part.text) else INLINE, number
                )
            elif isinstance(part, Boundary) and part.division is Division.ITEM:
                self._add(ITEM if part.opens else "\n", number)
            elif isinstance(part, Boundary):
                is_list = part.division is Division.LIST and part.opens  # it may go on a sentence
                self._add("\n" if is_list else DIVIDER, number)
        self.typed = "".join(self._pieces)
        self.text = folded(self.typed)

    def _add(self, piece: str, number: int, offset: int = 0) -> None:
        if piece.isspace() and self._pieces and self._pieces[-1].isspace():
            self._pieces[-1] = min(piece, self._pieces[-1])
            return
        self._pieces.append(piece)
        self._starts.append(self._length)
        self._origins.append((number, offset))
        self._length += len(piece)

    def part_at(self, at: int) -> int:
        return self._origins[bisect_right(self._starts, at) - 1][0]

    def formula_at(self, at: int) -> Formula | None:
        part = self.parts[self.part_at(at)]
        return part if isinstance(part, Formula) and not self.text[at].isspace() else None

    def tree_at(self, at: int) -> Tree | None:
        """The formula there, parsed. A note names the same few letters again and again."""
        formula = self.formula_at(at)
        if formula is None:
            return None
        key = formula.text, id(formula.macros)
        if key not in self._trees:
            self._trees[key] = parsed(formula.text, formula.macros)
        return self._trees[key]

    def place(self, start: int, end: int) -> tuple[int, int, int]:
        """The source, start and end in the user's text of a stretch of this one."""
        first, last = (self.parts[self.part_at(at)] for at in (start, end - 1))
        begins = self._offset(start) if isinstance(first, Words) else first.start
        ends = self._offset(end - 1) + 1 if isinstance(last, Words) else last.end
        return first.source, begins, ends if last.source == first.source else first.end

    def _offset(self, at: int) -> int:
        piece = bisect_right(self._starts, at) - 1
        number, offset = self._origins[piece]
        return self.parts[number].start + offset + at - self._starts[piece]

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        """A display belongs to the sentence that leads up to it."""
        return [(start, end) for start, end in self._sentences() if self.text[start:end].strip()]

    def _sentences(self) -> Iterator[tuple[int, int]]:
        start = 0
        for end in [*(stop.end() for stop in _SENTENCE_END.finditer(self.typed)), len(self.text)]:
            while end - start > LONGEST_SENTENCE:
                yield start, start + LONGEST_SENTENCE
                start += LONGEST_SENTENCE
            yield start, end
            start = end

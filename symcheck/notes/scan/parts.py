"""A note as a flat run of parts, each at its exact place in the user's own text."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from symcheck.core.results import Span, Trouble
from symcheck.latex.macros import Macros

_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Placed:
    """Character `i` of `text` stands at `start + i` of `Document.sources[source]`.

    Markup is blanked with spaces, never removed, so that this stays true.
    """

    source: int
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class Formula(Placed):
    r"""Maths without its `$` or `\[`. A bare environment keeps its `\begin` and `\end`."""

    display: bool = False
    environment: str = ""  # the outermost one, if it is the whole formula; without its star
    label: str = ""  # given outside the maths, as in `$$ ... $$ {#eq-loss}`
    ignored: bool = False  # set aside by `symcheck: ignore`
    macros: Macros = field(default_factory=dict, repr=False, compare=False)


@dataclass(frozen=True)
class Words(Placed):
    r"""Prose. A blank line parts paragraphs. References such as `\eqref{a}` stay as typed."""


class Division(StrEnum):
    HEADING = "heading"
    THEOREM = "theorem"  # also a lemma, proposition, corollary or claim
    PROOF = "proof"
    DEFINITION = "definition"
    EXAMPLE = "example"
    EXERCISE = "exercise"
    SOLUTION = "solution"
    REMARK = "remark"
    FRAME = "frame"  # a slide
    LIST = "list"
    ITEM = "item"
    TABLE = "table"
    ROW = "row"
    BOX = "box"  # any other environment, fenced div, directive, admonition or tab
    FOOTNOTE = "footnote"
    CELL = "cell"  # of a notebook


@dataclass(frozen=True)
class Boundary(Placed):
    """Where a division opens or closes.

    Those that are `paired` nest as brackets do, and each closes exactly once. The others are
    headings, labels such as "Proof.", and the sign that ends a proof.

    The `text` of a heading is its title. `level` is 1 for the largest heading, and for the
    outermost list and its items. `name` is that of the environment, div or directive.
    """

    division: Division
    opens: bool = True
    level: int = 0
    name: str = ""
    paired: bool = False


@dataclass(frozen=True)
class Given(Placed):
    """What follows `symcheck: given` in a comment."""

    macros: Macros = field(default_factory=dict, repr=False, compare=False)


Part = Formula | Words | Boundary | Given


@dataclass(frozen=True)
class Skipped(Placed):
    """Text that has an equation or inequality in it, and is not read."""

    reason: str


@dataclass(frozen=True)
class Dismissal(Placed):
    """The words `symcheck: ignore[code]`."""

    is_in_maths: bool = False
    last_line: int = 0  # of the formula around it, or of those that begin on the next one's line


@dataclass(frozen=True)
class Chapter:
    """An included file whose parts stand in the document that includes it."""

    path: Path
    source: int
    troubles: tuple[Trouble, ...] = ()


@dataclass(frozen=True)
class Document:
    """`sources` is the file's text, or that of every cell of a notebook (empty if not Markdown).

    `dependencies` are the other files whose content or absence mattered, and the folders that
    were searched. The files that the body of a LaTeX document includes are either `included`,
    each with a source of its own, or else left unread as `chapters`.
    """

    path: str
    sources: tuple[str, ...] = ()
    parts: tuple[Part, ...] = ()
    troubles: tuple[Trouble, ...] = ()
    dependencies: tuple[Path, ...] = ()
    chapters: tuple[Path, ...] = ()
    title: str = ""
    has_cells: bool = False
    included: tuple[Chapter, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    dismissals: tuple[Dismissal, ...] = ()
    is_latex: bool = False

    def chapter_of(self, source: int) -> Chapter | None:
        """The included file that a source is the text of. None for the note's own file."""
        return self.included[source - 1] if source and self.included else None

    @property
    def formulas(self) -> list[Formula]:
        return [part for part in self.parts if isinstance(part, Formula)]

    def span(self, source: int, start: int, end: int) -> Span:
        """The lines and columns of characters `start` to `end` of one source."""
        starts = self._line_starts[source]
        first, last = bisect_right(starts, start), bisect_right(starts, max(start, end - 1))
        cell = source + 1 if self.has_cells else None
        return Span(first, start - starts[first - 1] + 1, last, end - starts[last - 1] + 1, cell)

    def span_in(self, part: Placed, start: int = 0, end: int | None = None) -> Span:
        """The lines and columns of a part, or of `part.text[start:end]`."""
        stop = part.end if end is None else part.start + end
        return self.span(part.source, part.start + start, stop)

    def line_start(self, source: int, line: int) -> int:
        return self._line_starts[source][line - 1]

    @cached_property
    def _line_starts(self) -> list[list[int]]:
        return [[0, *(end.end() for end in _LINE_END.finditer(text))] for text in self.sources]

"""A verdict and its evidence, as plain data that needs no SymPy to store or to show.

A field called `latex` or `name` is LaTeX maths. Any other text is prose with `$maths$` in it.
"""

from dataclasses import dataclass
from enum import StrEnum

INTERNAL_ERROR = "internal-error"  # the code of a step that is unchecked by symcheck's own fault
IGNORED = "ignored"  # the code of a step that is unchecked because its finding was dismissed


class Kind(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    REFUTED = "refuted"
    ILL_FORMED = "ill-formed"
    DOUBTFUL = "doubtful"
    GIVEN = "given"
    UNCHECKED = "unchecked"


# A matrix, row by row, of numbers such as "2", "-1/3", "1+2i" or, when rounded, "1.41421...".
Value = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Assignment:
    name: str
    value: Value
    is_matrix: bool = False  # or a vector; said apart, as its value may have a single entry


@dataclass(frozen=True)
class Point:
    """Values that meet every fact in force, and what the two sides come to there.

    `notes` say what a table of numbers cannot, such as how likely each outcome is.
    A claimed property has no right side.
    """

    values: tuple[Assignment, ...]
    left: Value
    right: Value | None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sampling:
    points: int
    sizes: str  # such as "$n$ from 1 to 6"; empty if there are none
    arithmetic: str  # such as "exact rationals"


@dataclass(frozen=True)
class Citation:
    """A fact that was used."""

    text: str
    label: str


@dataclass(frozen=True)
class Edit:
    """Replace characters `start` to `end` (half-open, from 0) of the text that was read."""

    start: int
    end: int
    replacement: str


@dataclass(frozen=True)
class Mend:
    description: str  # such as "with $-$ here"
    edits: tuple[Edit, ...]
    latex: str  # the mended link
    kind: Kind  # the verdict on the mended link: proved or tested
    unique: bool  # no different mend is as small
    safe: bool = False  # the note itself pins it down


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    message: str
    code: str | None = None  # stable; for findings and internal errors
    facts: tuple[Citation, ...] = ()
    conditions: tuple[str, ...] = ()  # side conditions, such as "$X^T X$ is invertible"
    certificate: tuple[str, ...] = ()  # the checked proof, a line for each part
    point: Point | None = None  # a witness or a counterexample
    sampling: Sampling | None = None
    mend: Mend | None = None
    notes: tuple[str, ...] = ()  # such as a shape that was inferred
    givens: tuple[str, ...] = ()  # each as it follows `symcheck: given`; with all, the step holds
    evidence: tuple[str, ...] = ()  # for and against a finding in a note, a line for each kind
    rank: int = 0  # of a doubt: the higher, the more it is worth a look

    @property
    def holds(self) -> bool:
        return self.kind in (Kind.PROVED, Kind.TESTED)

    @property
    def is_error(self) -> bool:
        return self.kind in (Kind.REFUTED, Kind.ILL_FORMED)

    @property
    def is_internal_error(self) -> bool:
        return self.code == INTERNAL_ERROR


def internal_error(detail: str) -> Verdict:
    return Verdict(Kind.UNCHECKED, f"a bug in symcheck, please report it: {detail}", INTERNAL_ERROR)


def ignored(finding: Verdict, by: str) -> Verdict:
    """`by` is such as "the settings ignore"."""
    return Verdict(Kind.UNCHECKED, f"{by} {finding.code}: {finding.message}", IGNORED)

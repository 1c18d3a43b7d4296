"""The tree of sections, examples, proofs and items that a note's parts stand in."""

import re
from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from symcheck.notes.scan import Boundary, Division, Formula, Part, Words

ARGUMENTS = (Division.PROOF, Division.SOLUTION)
EXAMPLES = (Division.EXAMPLE, Division.EXERCISE)
BLOCKS = (*EXAMPLES, Division.THEOREM, Division.DEFINITION, Division.REMARK)
_MAJOR = (Division.HEADING, *BLOCKS, *ARGUMENTS)
_ITEMS = (Division.ITEM, Division.ROW, Division.BOX, Division.FOOTNOTE)
_NO_SCOPES = (Division.LIST, Division.TABLE, Division.CELL)
_BLANK_LINE = re.compile(r"\n\s*\n")


@dataclass(frozen=True)
class Scope:
    """The parts from `start` up to `end`. A proof or a solution is inside its statement."""

    division: Division
    start: int
    end: int
    is_section: bool = False  # also an example that has a heading of its own


@dataclass(frozen=True)
class Place:
    part: int
    scopes: tuple[Scope, ...]  # the whole note first
    paragraph: int  # one takes in the displays that it leads into
    next_paragraph_end: int

    def within(self, divisions: Collection[Division], sections: bool = True) -> Scope:
        """The smallest scope that is one of these or a section; else the whole note."""
        inner = reversed(self.scopes)
        fitting = (x for x in inner if x.division in divisions or (sections and x.is_section))
        return next(fitting, self.scopes[0])

    @property
    def block(self) -> Division:
        return self.within((*BLOCKS, *ARGUMENTS)).division


@dataclass(eq=False)
class _Open:
    division: Division
    start: int
    level: int | None = None  # of a section's heading
    is_paired: bool = False  # else it lasts until something else takes its place
    end: int = 0


def places_of(parts: Sequence[Part]) -> list[Place]:
    stacks = _stacks(parts)
    opened = {scope for stack in stacks for scope in stack}
    scopes = {x: Scope(x.division, x.start, x.end, x.level is not None) for x in opened}
    starts = _paragraph_starts(parts)
    ends = [*starts, len(parts), len(parts)]
    numbers = (bisect_right(starts, at) for at in range(len(parts)))
    return [
        Place(at, tuple(scopes[x] for x in stack), number, ends[number + 1])
        for at, (stack, number) in enumerate(zip(stacks, numbers, strict=True))
    ]


def _stacks(parts: Sequence[Part]) -> list[list[_Open]]:
    """For each part, the scopes that are open at it."""
    openings = [
        (at, x.division)
        for at, x in enumerate(parts)
        if isinstance(x, Boundary) and x.opens and x.division in _MAJOR
    ]
    stack = [_Open(Division.HEADING, -1, level=-9)]
    stacks = []
    for at, part in enumerate(parts):
        if isinstance(part, Boundary) and part.division not in _NO_SCOPES:
            after = bisect_right(openings, at, key=lambda x: x[0])
            following = openings[after : after + 2]
            if following and following[0] == (following[-1][0] - 1, Division.HEADING):
                following.pop(0)  # a heading such as "Solution"
            argued_at = following[0][0] if following and following[0][1] in ARGUMENTS else None
            if part.division is Division.HEADING:
                stack = stack if argued_at == at + 1 else _under_heading(stack, part, at)
            elif part.opens:
                stack = _opening(stack, part, at)
            else:
                stack = _closing(stack, part, argued_at is not None)
        for scope in stack:
            scope.end = at + 1
        stacks.append(stack)
    return stacks


def _under_heading(stack: list[_Open], heading: Boundary, at: int) -> list[_Open]:
    if any(x.is_paired and x.division is not Division.FRAME for x in stack):
        return stack  # the title of a box
    kept = [x for x in stack if x.is_paired or (x.level is not None and x.level < heading.level)]
    return [*kept, _Open(Division.HEADING, at, heading.level)]


def _opening(stack: list[_Open], part: Boundary, at: int) -> list[_Open]:
    division = Division.ITEM if part.division in _ITEMS else part.division
    if division in BLOCKS and not part.paired and stack[-1].level and stack[-1].start == at - 1:
        stack[-1].division = division
        return stack
    ended = (*BLOCKS, *ARGUMENTS) if division in BLOCKS else (division,)
    inside = max(n for n, x in enumerate(stack) if x.is_paired or x.level is not None) + 1
    kept = stack[:inside] + [x for x in stack[inside:] if x.division not in ended]
    return [*kept, _Open(division, at, is_paired=part.paired)]


def _closing(stack: list[_Open], part: Boundary, is_argued: bool) -> list[_Open]:
    division = Division.ITEM if part.division in _ITEMS else part.division
    own = (n for n, x in enumerate(stack) if (x.division, x.is_paired) == (division, part.paired))
    at = max(own, default=0)
    if not at:
        return stack
    if division in BLOCKS and is_argued:
        stack[at].is_paired = False  # it lasts through its proof or solution
        return stack[: at + 1]
    before = stack[at - 1]
    is_settled = division in ARGUMENTS and before.division in BLOCKS
    is_settled &= not before.is_paired and before.level is None
    lasting = [x for x in stack[at + 1 :] if x.is_paired or x.level is not None]
    return [*stack[: at - is_settled], *lasting]


def _paragraph_starts(parts: Sequence[Part]) -> list[int]:
    starts: list[int] = []
    for at, part in enumerate(parts):
        if isinstance(part, Boundary) and part.opens and part.division in (*_MAJOR, Division.CELL):
            starts.append(at)
        elif isinstance(part, Words) and len(paragraphs := _BLANK_LINE.split(part.text)) > 1:
            is_inline = any(
                isinstance(x, Formula) and not x.display for x in parts[at + 1 : at + 2]
            )
            starts += [at] * (len(paragraphs) - 2 + (is_inline or bool(paragraphs[-1].strip())))
    return starts

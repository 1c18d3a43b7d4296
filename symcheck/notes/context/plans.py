"""A note's steps, with the questions that they pose and where their premises were said."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from symcheck.core.results import Step, Trouble
from symcheck.notes import scan
from symcheck.notes.context.questions import Question
from symcheck.notes.prose import Cue


@dataclass(frozen=True)
class Origin:
    """Where a premise of a step was said."""

    steps: tuple[int, ...]
    remark: str = ""  # on its label
    is_near: bool = False
    is_elsewhere: bool = False

    @property
    def is_far(self) -> bool:
        return bool(self.steps) and not self.is_near


@dataclass(frozen=True)
class PlannedStep:
    """`step` has the verdict that stands if there is no question, or if it is no claim."""

    step: Step
    source: int
    question: Question | None = None
    origins: Mapping[str, Origin] = field(default_factory=dict)  # by the keys of its premises
    offset: int = 0  # where the text of its question starts
    start: tuple[int, int] | None = None  # the line and column of a left side that is all its own
    cues: frozenset[Cue] = frozenset()
    is_display: bool = False
    is_goal: bool = False
    is_shown: bool = True  # else it is a step only if something is wrong with it
    repeats: Origin | None = None
    passes_over: str = ""  # LaTeX of the row before a left side that cannot be read


@dataclass(frozen=True)
class Plan:
    document: scan.Document  # without its formulas and words
    steps: tuple[PlannedStep, ...]
    troubles: tuple[tuple[int, Trouble], ...]  # each with its source

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        asked = {x.question.digest: x.question for x in self.steps if x.question}
        return tuple(asked.values())

"""All that the answer on one step depends on. It says nothing of where the step stands."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from hashlib import blake2b
from typing import Any

from symcheck.claims.dictionary.entries import Result
from symcheck.latex import tree as t
from symcheck.latex.macros import Macros
from symcheck.latex.tree import Tree
from symcheck.notes.context.candidates import Candidates
from symcheck.notes.context.premises import canonical
from symcheck.notes.steps.links import Purpose


@dataclass(frozen=True)
class Standard:
    """What bears on comparing a step with the standard results."""

    named: tuple[str, ...] = ()  # those that the words before it name
    own: tuple[Result, ...] = ()  # the project's
    is_formula: bool = False  # it may give a density or a divergence its usual formula
    bounds: tuple[Tree, ...] = ()  # what is then declared of its names
    density: str = ""  # LaTeX of what was just worked out, if the step names a law


@dataclass(frozen=True)
class Question:
    link: t.Chain  # its spans count in `text`
    purpose: Purpose
    candidates: Candidates
    first: Tree | None = None  # the first side of its chain
    before: Tree | None = None  # the row that its left side is equal to
    after: Tree | None = None  # the row that its right side is equal to
    conditions: tuple[Tree, ...] = ()  # on its indices, as in "for i = j"
    editable: tuple[int, ...] = ()  # the sides in which a mend is sought; none if it is no claim
    has_left_row: bool = False  # in its text, so that a mend may edit it as a last resort
    text: str = ""  # the rows that it stands in, as they were typed
    alternatives: tuple[t.Chain, ...] = ()  # to its link, in a line that solves an equation
    is_task: bool = False  # words ask for all the solutions
    macros: Macros = field(default_factory=dict, compare=False, repr=False)
    standard: Standard = Standard()

    @cached_property
    def digest(self) -> str:
        trees = (
            self.link,
            self.first,
            self.before,
            self.after,
            *self.conditions,
            *self.alternatives,
        )
        groups = (getattr(self.candidates, group.name) for group in fields(Candidates))
        content = (
            [tree and canonical(tree) for tree in trees],
            [[premise.key for premise in group] for group in groups],
            [side.span for side in self.link.sides] * bool(self.text),
            (self.purpose.name + "!" * self.is_task, self.editable, self.text),
            *[self.standard] * (self.standard != Standard()),
        )
        return blake2b(repr(content).encode(errors="replace"), digest_size=16).hexdigest()


def shifted(tree: Tree, by: int) -> Tree:
    def moved(value: Any) -> Any:
        if isinstance(value, Tree):
            parts = map(moved, [*value.fields.values()][1:])
            return type(value)(t.Span(value.span.start + by, value.span.end + by), *parts)
        return tuple(map(moved, value)) if type(value) is tuple else value

    result: Tree = moved(tree) if by else tree
    return result

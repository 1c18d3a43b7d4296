"""What a note says in words: facts about its names, and the role of each formula."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from symcheck.notes.cues.discourse import discourse, roles_of
from symcheck.notes.cues.language import Role
from symcheck.notes.cues.passage import Passage
from symcheck.notes.cues.statements import Stated, statements
from symcheck.notes.scan import Document

__all__ = ["Cues", "Role", "Stated", "read_cues", "roles_of"]


@dataclass(frozen=True)
class Cues:
    """`roles` and `citations` have an entry for each formula, by its number among the parts."""

    roles: Mapping[int, frozenset[Role]]
    citations: Mapping[int, tuple[str, ...]]
    facts: Sequence[Stated]


def read_cues(document: Document) -> Cues:
    passage = Passage(document)
    formulas = list(discourse(passage))
    facts = sorted(statements(passage), key=lambda stated: stated.part)
    # "Here the first entry of ... is ..." asserts something, and explains no name.
    asserted = {stated.part for stated in facts if stated.left}
    return Cues(
        {part: roles - {Role.WHERE} if part in asserted else roles for part, roles, _ in formulas},
        {part: labels for part, _, labels in formulas},
        facts,
    )

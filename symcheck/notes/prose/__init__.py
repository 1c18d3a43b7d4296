"""What a note says in words: facts about its names, and what each formula is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from symcheck.notes.prose.discourse import cues_of, discourse
from symcheck.notes.prose.language import Cue
from symcheck.notes.prose.passage import Passage
from symcheck.notes.prose.sentence import Stated
from symcheck.notes.prose.statements import statements
from symcheck.notes.scan import Document

__all__ = ["Cue", "Cues", "Stated", "cues_of", "read_cues"]


@dataclass(frozen=True)
class Cues:
    """The mappings have an entry for each formula, by its number among the parts."""

    of_formulas: Mapping[int, frozenset[Cue]]
    citations: Mapping[int, tuple[str, ...]]
    facts: Sequence[Stated]


def read_cues(document: Document) -> Cues:
    passage = Passage(document)
    formulas = list(discourse(passage))
    facts = sorted(statements(passage), key=lambda stated: stated.part)
    # "Here the first entry of ... is ..." asserts something, and explains no name.
    asserted = {stated.part for stated in facts if stated.left}
    return Cues(
        {part: cues - {Cue.WHERE} if part in asserted else cues for part, cues, _ in formulas},
        {part: labels for part, _, labels in formulas},
        facts,
    )

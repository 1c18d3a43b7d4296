"""What a table of cues for one language holds, and the shorthands that its patterns may use."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from symcheck.notes.prose.givens import Saying
from symcheck.notes.prose.passage import DISPLAY, INLINE, SHAPE


class Cue(Enum):
    """What the words around a formula say that it is."""

    DEFINE = auto()
    WHERE = auto()  # it explains the formula before
    ASSUME = auto()
    CONDITION = auto()
    HENCE = auto()
    RECALL = auto()  # a known result is quoted
    SUBSTITUTE = auto()
    SET_ZERO = auto()
    SOLVE = auto()
    TASK = auto()
    NEW_CASE = auto()
    TRANSFORM = auto()  # something is done to both sides
    EXPECTATION = auto()  # expectations are taken
    GOAL = auto()
    DENIED = auto()
    UPDATE = auto()
    START = auto()  # a value that an iteration starts from
    APPROXIMATE = auto()
    EXAMPLE = auto()
    LIMITED = auto()  # the next formula says where it holds
    PARTICULAR = auto()  # it holds for some values, and only words say which
    EITHER = auto()  # one of several possibilities
    LOOSELY = auto()  # it is not meant to hold as it is written
    MENTIONED = auto()  # it is neither claimed nor supposed
    OTHERWISE = auto()  # the case before it is over
    LIFTED = auto()  # an assumption is given up
    ABSURD = auto()  # it ends an argument by contradiction


# Each of these governs a sentence until the next of them. Other cues add up.
MOODS = frozenset({Cue.DEFINE, Cue.WHERE, Cue.ASSUME, Cue.CONDITION, Cue.HENCE, Cue.RECALL})


@dataclass(frozen=True)
class Language:
    r"""Patterns over a `Passage`, in which `~` is a space or none, and line breaks are nothing.

    A pattern may use `<M>`, a formula in the line or a lone letter; `<F>`, any formula; `<N>`,
    a length; `<SHAPE>`, as in "n x p"; and `<S>`, a list of subjects, joined by `conjunction`.
    """

    letters: str  # a sentence with none of these is in another language
    conjunction: str
    before: Mapping[Cue, str]  # words before a formula
    after: Mapping[Cue, str]  # words that start straight after it
    # Ways to describe something, with the groups `subjects` and `description`.
    frames: Sequence[str]
    part_of: str  # words after which a formula is only a part of the subject
    aside: str  # a part of a description that is about something else
    denial: str  # makes a description, or the words before a frame, say nothing
    traits: Sequence[tuple[str, Saying]]  # words in a description, and their given
    # Words straight after a description, each of which may follow another, and their given.
    tails: Sequence[tuple[str, Saying]]
    # Words that give the value of something. The groups are `subject`, `value` and any indices.
    values: Sequence[tuple[str, Saying]]
    random: str  # a description of something that has a mean and a variance


_LETTER = (
    r"(?<![A-Za-z\d'\\.-])(?-i:[b-zB-HJ-Z]|A(?! (?!is|be|and|has)[a-z]))(?![A-Za-z\d'(=^_]|\.[a-z])"
)
_MATHS = rf"(?:{INLINE}|{_LETTER})"
_LENGTH = rf"(?:{INLINE}|(?<![A-Za-z\d])(?:[A-Za-z]|\d+)(?![A-Za-z\d]))"


@cache
def compiled(pattern: str, conjunction: str = "") -> re.Pattern[str]:
    pattern = re.sub(r"\n\s*", "", pattern).replace(" ", r"\s").replace("~", r"\s?")
    shorthands = {
        "<S>": rf"<M>(?:\s?,\s?<M>){{0,8}}(?:\s?,?\s?(?:{conjunction})\s?<M>){{0,3}}",
        "<SHAPE>": rf"(?:{SHAPE}|<N>[ -]?(?:[x×*]|by)[ -]?<N>|\(<N>,\s?<N>\)|\d+x\d+)",
        "<M>": _MATHS,
        "<N>": _LENGTH,
        "<F>": f"[{INLINE}{DISPLAY}]",
    }
    for shorthand, meaning in shorthands.items():
        pattern = pattern.replace(shorthand, meaning)
    return re.compile(pattern, re.IGNORECASE | re.ASCII)

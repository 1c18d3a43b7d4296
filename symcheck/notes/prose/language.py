"""What the tables of one language hold. `patterns.py` says how patterns are written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from symcheck.notes.prose.givens import Saying
from symcheck.notes.prose.patterns import Phrases
from symcheck.notes.prose.vocabulary import Vocabulary


class Cue(Enum):
    """What the words around a formula say that it is."""

    DEFINE = auto()
    WHERE = auto()  # it explains the formula before
    ASSUME = auto()
    CONDITION = auto()
    MAIN_CLAUSE = auto()  # the condition is another formula, and this is what then holds
    HENCE = auto()
    RECALL = auto()  # a known result is quoted
    SUBSTITUTE = auto()
    SET_ZERO = auto()
    SOLVE = auto()  # it is the result of solving
    TASK = auto()  # it is set to be solved or simplified, or is one solution of several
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
    NEW_CASE = auto()  # it is the first formula of another case or example
    LIFTED = auto()  # an assumption is given up
    ABSURD = auto()  # it ends an argument by contradiction


# Each of these governs a sentence until the next of them. Other cues add up.
MOODS = frozenset({Cue.DEFINE, Cue.WHERE, Cue.ASSUME, Cue.CONDITION, Cue.HENCE, Cue.RECALL})


@dataclass(frozen=True)
class Grammar:
    """How a language describes a subject: "let $A$ be a symmetric matrix of size ...".

    The description is read word by word, and patterns read what stands around it.
    """

    letters: str  # a sentence with none of these is in another language
    vocabulary: Vocabulary
    subjects: str  # a list of them
    # Words before the subjects.
    several: str  # matches where a list starts, if the noun before it describes all of the list
    quantifier: str  # "for positive $x$": adjectives describe the subject with no noun
    denial: str  # "it is not true that": what follows is taken back
    doubt: str  # "whether": what follows is not asserted
    limit: str  # "for small $t$,": what follows holds only there
    opening: str  # "given $Z$, $X$ and $Y$": the first of a list belongs to these words
    second_operand: str  # "the sum of $A$ and": what follows is no subject
    # Words after the subjects.
    singular: str  # a verb that belongs only to the last subject of a list
    verb: str  # one that tails follow with no description, as "has"
    # Words after a description.
    tails: Phrases[tuple[Saying, ...]]  # each may follow another
    ending: str  # the clause is over, and nothing limits it
    restriction: str  # after a noun, it adds to the description and takes nothing back
    relation: str  # "the trace of $A$": the subject is tied to another name
    spelled_out: str  # a formula says the same
    continuation: str  # "which" or, in the group `and`, "and": another description follows
    # Words anywhere in a sentence.
    conditioning: str  # independence and moments are conditional
    random: str  # in a description of something that has a mean and a variance
    values: Phrases[Saying]  # the value of something: groups `subject`, `value` and any indices
    unnamed: Phrases[tuple[Saying, ...]]  # said of the names in the next equation
    # Laws and eigenvectors. Groups `subject`, the parameters `a` and `b`, and `apart` for "i.i.d.".
    laws: Phrases[Saying] = field(default_factory=lambda: Phrases(()))
    of_something: str = "(?!)"  # "the logarithm of": the law is not that of the subject


@dataclass(frozen=True)
class Language:
    conjunction: str
    before: Mapping[Cue, str]  # words before a formula
    after: Mapping[Cue, str] = field(default_factory=dict)  # words that start straight after it
    grammar: Grammar | None = None  # without one, only cues are read

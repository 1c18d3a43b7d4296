"""The words of which descriptions are made, and the cutting of a text into them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from symcheck.notes.prose.givens import Saying
from symcheck.notes.prose.patterns import compiled


class Kind(Enum):
    ADJECTIVE = auto()  # or a filler, such as "also"
    NOUN = auto()  # a description is about something else unless this is its last word
    ADJECTIVE_OR_NOUN = auto()  # "constant", "weight"
    SIZE = auto()  # "n x p", "d-dimensional"
    UNKNOWN = auto()
    A = auto()
    THE = auto()
    COPULA = auto()
    NAMING = auto()  # "denotes": a copula that, like "the", only says what the subject is called
    INVERTED = auto()  # a copula that may also stand before the subject, or last
    MAYBE = auto()
    NOT = auto()
    NON = auto()  # denies only the next word
    AND = auto()
    BUT = auto()
    OR = auto()
    # These end a description.
    PREPOSITION = auto()
    WITH = auto()  # a preposition that may open a description: "with $A$ symmetric"
    VERB = auto()  # "computed"
    STOP = auto()  # also punctuation, and a formula


class Word(NamedTuple):
    start: int
    end: int
    kind: Kind
    sayings: tuple[Saying, ...] = ()


# A kind of word, phrases of that kind with commas between them, and what each of them says.
Entry = tuple[Kind, str, *tuple[Saying, ...]]


@dataclass
class _Node:
    meaning: tuple[Kind, tuple[Saying, ...]] | None = None
    following: dict[str, "_Node"] = field(default_factory=dict)


@dataclass(frozen=True)
class Vocabulary:
    """The longest phrase wins. A hyphen is a space, so "tri-diagonal" has an unknown word."""

    token: str  # what is skipped, and then in a group a word or any other character
    entries: Sequence[Entry]
    sizes: Sequence[tuple[str, Saying]]
    endings: tuple[str, ...] = ()  # inflections, which the entries leave out
    verb_endings: tuple[str, ...] = ()

    @cached_property
    def _root(self) -> _Node:
        root, token = _Node(), compiled(self.token)
        for kind, phrases, *sayings in self.entries:
            for phrase in phrases.split(","):
                node = root
                for each in token.findall(" ".join(phrase.split())):
                    node = node.following.setdefault(each, _Node())
                node.meaning = kind, tuple(sayings)
        return root

    @cached_property
    def last_words(self) -> tuple[str, ...]:
        """How a text may end, if its last word says something."""
        return tuple(
            phrase.split()[-1] + ending
            for _, phrases, *sayings in self.entries
            if sayings
            for phrase in phrases.split(",")
            for ending in ("", *self.endings)
        )

    def words(self, text: str, start: int, end: int) -> Iterator[Word]:
        while found := compiled(self.token).match(text, start, end):
            at = found.start(1)
            word = self._size(text, at, end) or self._phrase(text, at, end)
            if word is None and found[1].isalpha():
                is_verb = found[1].endswith(self.verb_endings)
                word = Word(at, found.end(), Kind.VERB if is_verb else Kind.UNKNOWN)
            word = word or Word(at, found.end(), Kind.STOP)
            yield word
            start = word.end

    def _size(self, text: str, at: int, end: int) -> Word | None:
        for pattern, saying in () if text[at : at + 2].isalpha() else self.sizes:
            if found := compiled(pattern).match(text, at, end):
                return Word(at, found.end(), Kind.SIZE, (saying,))
        return None

    def _phrase(self, text: str, start: int, end: int) -> Word | None:
        node, at, longest = self._root, start, None
        while node.following and (found := compiled(self.token).match(text, at, end)):
            token, at = found[1], found.end()
            if token not in node.following:
                stems = (token.removesuffix(x) for x in self.endings if token.endswith(x))
                token = next((stem for stem in stems if stem in node.following), "")
            if not token:
                break
            node = node.following[token]
            longest = Word(start, at, *node.meaning) if node.meaning else longest
        return longest

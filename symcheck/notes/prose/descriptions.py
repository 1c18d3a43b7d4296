"""What a run of words says of its subject. It gives a property only if every word is known."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from symcheck.notes.prose import givens as g
from symcheck.notes.prose.vocabulary import Kind, Word

COPULAS = (Kind.COPULA, Kind.NAMING, Kind.INVERTED)
NOUNS = (Kind.NOUN, Kind.ADJECTIVE_OR_NOUN)
_ARTICLES = (Kind.A, Kind.THE)
_CONTENT = (Kind.ADJECTIVE, *NOUNS, Kind.SIZE, Kind.UNKNOWN)
_JOINERS = (Kind.AND, Kind.BUT, Kind.OR)
_STOPS = (Kind.PREPOSITION, Kind.WITH, Kind.STOP)
_MOST_WORDS = 24


@dataclass(frozen=True)
class Description:
    """`said` has each saying with the word that it comes from."""

    said: Sequence[tuple[g.Saying, Word]]
    is_understood: bool
    is_denied: bool  # it says what the subject is not, or may be, so its tails say nothing
    has_unknown_word: bool
    is_naming: bool  # "the loss": it may say no more than what the subject is called
    ends_in_noun: bool


def words_after(words: Iterable[Word], text: str) -> list[Word]:
    """The words of the description with which these start."""
    kept: list[Word] = []
    for word in words:
        if not kept and word.kind in (*_STOPS, *_JOINERS, Kind.UNKNOWN):
            break
        kinds = [each.kind for each in kept]
        has_begun = any(x.sayings or x.kind in (*NOUNS, Kind.UNKNOWN) for x in kept)
        is_complete = bool(kinds) and kinds[-1] in NOUNS
        awaits_noun = any(kind in _ARTICLES for kind in kinds) and not is_complete
        is_after_unknown = kinds[-1:] == [Kind.UNKNOWN]
        if word.kind is Kind.VERB and awaits_noun and not is_after_unknown:
            word = word._replace(kind=Kind.UNKNOWN)
        elif word.kind is Kind.VERB:
            # In "is usually computed", nothing is described.
            return _trimmed(kept) if awaits_noun or any(x.sayings for x in kept) else []
        elif text[word.start] == "," and kinds[-1:] in ([Kind.ADJECTIVE], [Kind.SIZE]):
            word = word._replace(kind=Kind.AND)
        is_next_clause = has_begun and word.kind in (*_ARTICLES, *COPULAS, Kind.MAYBE)
        if word.kind in _STOPS or is_next_clause or len(kept) > _MOST_WORDS:
            break
        is_after_comma = bool(kept) and text[kept[-1].start] == ","
        if (is_after_comma and word.kind is Kind.UNKNOWN and not awaits_noun) or (
            is_complete and word.kind in (Kind.AND, Kind.BUT)
        ):
            break
        kept.append(word)
    return _trimmed(kept)


def _trimmed(words: list[Word]) -> list[Word]:
    """Without the start of what follows: "symmetric and also", "a matrix associated"."""
    core = len(words) - len(list(takewhile(lambda x: x.kind is Kind.ADJECTIVE, reversed(words))))
    if core and words[core - 1].kind in NOUNS:
        return words[:core]
    for at in reversed(range(len(words))):
        if words[at].kind in (Kind.UNKNOWN, *NOUNS) or words[at].sayings:
            break
        if words[at].kind in _JOINERS:
            words = words[:at]
    return words


def words_before(words: Sequence[Word]) -> tuple[list[Word], Kind]:
    """The words of the noun phrase with which these end, and the kind of the word before it."""
    inner = (*_CONTENT, Kind.MAYBE, Kind.NON, Kind.NOT, Kind.OR, Kind.AND, Kind.VERB)
    start = len(words) - len(list(takewhile(lambda word: word.kind in inner, reversed(words))))
    for at in range(start, len(words)):
        around = (words[at - 1], words[at + 1]) if start < at < len(words) - 1 else ()
        is_inside = bool(around) and all(x.kind is Kind.ADJECTIVE and x.sayings for x in around)
        if words[at].kind is Kind.AND and not is_inside:
            start = at + 1
    while start and words[start - 1].kind in _ARTICLES:
        start -= 1
    phrase = [x._replace(kind=Kind.UNKNOWN) if x.kind is Kind.VERB else x for x in words[start:]]
    return phrase, words[start - 1].kind if start else Kind.STOP


def description_of(words: Sequence[Word]) -> Description:
    kinds = [word.kind for word in words]
    content = [word for word in words if word.kind in _CONTENT]
    head = content[-1] if content else None
    has_article = any(kind in _ARTICLES for kind in kinds)
    ends_in_noun = head is not None and head.kind in NOUNS
    # Neither "a scalar product" nor "the square" is a scalar or square.
    has_known_head = ends_in_noun or not (has_article or Kind.UNKNOWN in kinds)
    is_understood = has_known_head and Kind.UNKNOWN not in kinds and Kind.OR not in kinds
    is_open = False
    is_negated = False
    said: list[tuple[g.Saying, Word]] = []
    for at, word in enumerate(words):
        if word.kind is Kind.NOT:
            is_negated = True
            is_open |= not any(kind in (*_ARTICLES, *_CONTENT) for kind in kinds[:at])
        elif word.kind is Kind.MAYBE:  # "a possibly singular matrix" is still a matrix
            is_open |= not any(kind in _ARTICLES for kind in kinds[:at])
            is_understood = False
        elif word.kind is Kind.BUT:
            is_negated = False
        elif word.kind is Kind.OR:
            is_open |= any(kind in (*NOUNS, Kind.SIZE) for kind in kinds[:at])
        elif (is_negated and word.kind is not Kind.NOUN) or kinds[at - 1 : at] == [Kind.NON]:
            said += [(x, word) for x in g.denial_of(word.sayings)]
        elif word.kind is Kind.NOUN and word is not head:
            said = [(x, by) for x, by in said if x in g.CAUTIONS]
            is_understood = False
        elif is_negated and is_open:
            said += [(x, word) for x in g.denial_of(word.sayings)]
        else:
            said += [(x, word) for x in word.sayings]
    if is_open:
        said = [(x, word) for x, word in said if x in g.CAUTIONS]
    elif not has_known_head:
        said = [(x, by) for x, by in said if x in (*g.CAUTIONS, g.SHAPED) or x.is_property]
    is_naming = is_open or is_negated or Kind.THE in kinds or Kind.NAMING in kinds
    is_denied = is_open or is_negated
    return Description(
        said, is_understood, is_denied, Kind.UNKNOWN in kinds, is_naming, ends_in_noun
    )

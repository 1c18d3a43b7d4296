"""Finds the clauses of a sentence that describe a subject, and how far each is understood."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from symcheck.notes.prose import givens as g
from symcheck.notes.prose.descriptions import (
    COPULAS,
    NOUNS,
    description_of,
    words_after,
    words_before,
)
from symcheck.notes.prose.patterns import compiled
from symcheck.notes.prose.sentence import Sentence
from symcheck.notes.prose.vocabulary import Kind, Word

Said = tuple[g.Saying, tuple[str, ...]]
Span = tuple[int, int]

_HEDGES = (Kind.UNKNOWN, Kind.OR, Kind.NOT, Kind.MAYBE)
_MOST_TAILS = 5
_LONGEST_TAIL = 50
_MOST_CONTINUATIONS = 3
_LONGEST_NOUN_PHRASE = 70


@dataclass(frozen=True)
class Clause:
    """If it is not understood, the properties in `said` are not to be trusted."""

    subjects: Span
    span: Span
    said: Sequence[Said]
    is_understood: bool
    may_be_random: bool = False

    def only(self, *sayings: g.Saying) -> "Clause":
        return replace(self, said=[(saying, ()) for saying in sayings])

    @property
    def is_empty(self) -> bool:
        return all(saying in (g.THING, g.FUNCTION) for saying, _ in self.said)

    def has(self, *sayings: g.Saying) -> bool:
        return any(saying in sayings for saying, _ in self.said)

    @property
    def has_property(self) -> bool:
        return any(saying.is_property for saying, _ in self.said)


def clauses_in(sentence: Sentence) -> Iterator[Clause]:
    for found in compiled(sentence.grammar.subjects).finditer(sentence.text):
        starts = [x.start() for x in compiled("<M>").finditer(sentence.text, *found.span())]
        yield from _noun_before(sentence, found.start(), found.end())
        if len(starts) > 1:
            yield from _noun_before(sentence, starts[-1], found.end())
        is_singular = compiled(sentence.grammar.singular).match(sentence.text, found.end())
        is_parted = len(starts) > 1 and sentence.text.startswith(",", starts[0] + 1)
        if is_parted and sentence.follows(sentence.grammar.opening, found.start()):
            del starts[0]
        yield from _predicates(sentence, (starts[-1 if is_singular else 0], found.end()))


def _noun_phrase(sentence: Sentence, end: int) -> tuple[list[Word], Kind]:
    start = max(0, end - _LONGEST_NOUN_PHRASE)
    words = list(sentence.grammar.vocabulary.words(sentence.text, start, end))
    for at, word in enumerate(words[1:-1], 1):
        is_comma = sentence.text[word.start] == ","
        if is_comma and words[at - 1].sayings and words[at - 1].kind is Kind.ADJECTIVE:
            words[at] = word._replace(kind=Kind.AND)
    return words_before(words)


def _noun_before(sentence: Sentence, start: int, end: int) -> Iterator[Clause]:
    """As in "a symmetric matrix $A$"."""
    text, grammar = sentence.text, sentence.grammar
    if not text[:start].rstrip().endswith(grammar.vocabulary.last_words):
        return
    words, _ = _noun_phrase(sentence, start)
    if not words or set(words[-1].sayings) <= {g.RELATED}:
        return
    if not compiled(grammar.several).match(text, start):
        end = start + 1
    if words[-1].kind not in NOUNS:
        # "For positive $x$," describes x, and "the positive $x$ axis" does not.
        is_whole = compiled(grammar.ending).match(text, end)
        if not (is_whole and sentence.follows(grammar.quantifier, start)):
            return
        words[-1] = words[-1]._replace(kind=Kind.ADJECTIVE_OR_NOUN)
    description = description_of(words)
    said = [x for x in _with_values(sentence, description.said) if x[0] is not g.RELATED]
    is_over = description.is_denied or compiled(grammar.ending).match(text, end)
    tails, stop = ([], end) if is_over else _tails(sentence, end)
    is_function = g.FUNCTION in words[-1].sayings
    if description.has_unknown_word and words[0].kind is Kind.A and not is_function:
        said.append((g.UNCLEAR, ()))
    is_random = compiled(grammar.random).search(text, words[0].start, start)
    span = (words[0].start, stop)
    clause = Clause((start, end), span, said + tails, description.is_understood, bool(is_random))
    is_denied = sentence.follows(grammar.denial, words[0].start)
    yield replace(clause, is_understood=False) if is_denied else clause


def _predicates(sentence: Sentence, subjects: Span) -> Iterator[Clause]:
    """As in "$A$ is a matrix, which need not be symmetric"."""
    text, grammar = sentence.text, sentence.grammar
    at, is_direct = subjects[1], True
    for number in range(_MOST_CONTINUATIONS):
        clause = _predicate(sentence, subjects, at, is_first=number == 0)
        if clause and number:  # "$a = b$, which is enough" says nothing of a
            clause = replace(clause, said=[x for x in clause.said if x[0] is not g.RELATED])
        if clause and is_direct:
            yield _in_its_sentence(sentence, clause)
        elif clause and clause.has(g.WITHDRAWN):
            yield _in_its_sentence(sentence, clause.only(g.WITHDRAWN))
        is_alone = clause is None and number == 0
        at = clause.span[1] if clause else at
        found = compiled(grammar.continuation).search(text, at, at + _LONGEST_NOUN_PHRASE)
        if found is None or compiled("<M>|<F>").search(text, at, found.start()):
            return
        # After words that were not read, "which" may be about something else.
        is_direct &= found.start() == at
        # In "it commutes with $B$ and is symmetric", so is "and".
        is_direct &= not (is_alone and found.lastgroup == "and")
        at = found.end()


def _predicate(sentence: Sentence, subjects: Span, at: int, is_first: bool) -> Clause | None:
    text, grammar = sentence.text, sentence.grammar
    verb = compiled(grammar.verb).match(text, at)
    first = at + text.startswith(",", at)
    words = [] if verb else words_after(grammar.vocabulary.words(text, first, len(text)), text)
    if not verb and first > at and not any(word.kind in COPULAS for word in words):
        return None
    if not (verb or _is_predicate(sentence, subjects[0], words, is_first)):
        return None
    description = description_of(words)
    said = list(_with_values(sentence, description.said))
    described = verb.end() if verb else words[-1].end
    tails, end = _tails(sentence, described)
    if description.is_denied:
        tails = []
    said = _joined(said, tails)
    is_noun = description.ends_in_noun or bool(tails)
    is_over = compiled(grammar.ending).match(text, end) or (
        is_noun and compiled(grammar.restriction).match(text, end)
    )
    is_related = not tails and compiled(grammar.relation).match(text, end)
    is_unknown = description.has_unknown_word and (is_related or not description.is_naming)
    if is_unknown or ((verb or is_noun) and _says_more(sentence, end)):
        said.append((g.RELATED, ()))
    if compiled(grammar.spelled_out).match(text, end):
        said = [x for x in said if x[0] not in (g.UNCLEAR, g.RELATED)]
    following = islice(grammar.vocabulary.words(text, end, len(text)), 1)
    if any(word.kind is Kind.OR for word in following):
        said = [x for x in said if x[0] in g.CAUTIONS or x[0].is_property]
    is_random = compiled(grammar.random).search(text, at, described)
    is_understood = description.is_understood and bool(is_over)
    return Clause(subjects, (subjects[0], end), said, is_understood, bool(is_random))


def _is_predicate(sentence: Sentence, start: int, words: Sequence[Word], is_first: bool) -> bool:
    kinds = [word.kind for word in words]
    if not kinds:
        return False
    if kinds[0] is Kind.MAYBE:
        return True
    opening = list(takewhile(lambda word: word.kind not in COPULAS, words))
    if len(opening) < len(words) and not any(word.sayings for word in opening):
        return True
    if not any(word.sayings for word in words):
        return False
    # "With $A$ symmetric" describes A, and "$n$ independent trials" does not describe n.
    is_bare = not any(kind in (*NOUNS, Kind.UNKNOWN, Kind.SIZE, Kind.THE) for kind in kinds)
    is_inverted = is_first and _noun_phrase(sentence, start)[1] is Kind.INVERTED
    return is_bare or is_inverted or (is_first and kinds[0] is Kind.A)


def _joined(said: list[Said], tails: list[Said]) -> list[Said]:
    if any(saying is g.INDEPENDENT_OF for saying, _ in tails):
        said = [x for x in said if x[0] is not g.INDEPENDENT]  # not of each other
    return said + tails


def _in_its_sentence(sentence: Sentence, clause: Clause) -> Clause:
    """The words before the subject may deny the clause, limit it, or be its real subject."""
    if clause.is_empty:
        return clause
    words, before = _noun_phrase(sentence, clause.subjects[0])
    start = words[0].start if words else clause.subjects[0]
    is_paired = sentence.follows(sentence.grammar.second_operand, start)
    rest = sentence.grammar.vocabulary.words(sentence.text, clause.subjects[1], clause.span[1])
    is_object = before is Kind.WITH and any(word.kind in COPULAS for word in islice(rest, 2))
    if before is Kind.PREPOSITION or is_object or is_paired:
        # "The rows of $X$ are orthogonal" is about X, but not that X is orthogonal.
        is_telling = clause.has_property or clause.has(g.WITHDRAWN, g.UNCLEAR)
        return clause.only(*[g.UNCLEAR] * is_telling)
    if sentence.follows(sentence.grammar.denial, start):
        return clause.only(*(g.WITHDRAWN, g.UNCLEAR) * clause.has_property)
    if not clause.has_property:
        return clause
    # Unknown words before the subject are known to be its noun only after an article.
    is_noun_phrase = not words or words[0].kind in (Kind.A, Kind.THE)
    is_hedged = not is_noun_phrase and any(word.kind in _HEDGES for word in words)
    is_limited = sentence.follows(sentence.grammar.limit, start) or (
        clause.has(*g.PROBABILISTIC) and _is_after_a_circumstance(sentence, start)
    )
    return replace(clause, is_understood=False) if is_hedged or is_limited else clause


def _is_after_a_circumstance(sentence: Sentence, start: int) -> bool:
    """As in "in each cluster, $X$ and $Y$", of which independence may well be conditional."""
    lead = sentence.text[:start].rstrip()
    if not lead.endswith(",") or lead.count(",") > 1:
        return False
    first = next(sentence.grammar.vocabulary.words(lead, 0, len(lead)))
    return first.kind in (Kind.PREPOSITION, Kind.WITH, Kind.VERB)


def _tails(sentence: Sentence, at: int) -> tuple[list[Said], int]:
    said: list[Said] = []
    for _ in range(_MOST_TAILS):
        candidates = sentence.grammar.tails.candidates(sentence.text[at : at + _LONGEST_TAIL])
        matches = ((pattern.match(sentence.text, at), sayings) for pattern, sayings in candidates)
        readings = ((x, _tail(sentence, x, sayings)) for x, sayings in matches if x)
        found, more = next(((x, more) for x, more in readings if more is not None), (None, []))
        if found is None:
            break
        said, at = said + more, found.end()
    return said, at


def _tail(
    sentence: Sentence, found: re.Match[str], sayings: Sequence[g.Saying]
) -> list[Said] | None:
    if not found.re.groups:
        return [(saying, ()) for saying in sayings]
    return [(x, value) for x in sayings for value in sentence.values(x, *found.span(1))] or None


def _with_values(sentence: Sentence, said: Sequence[tuple[g.Saying, Word]]) -> Iterator[Said]:
    for saying, word in said:
        if word.kind is not Kind.SIZE:
            yield saying, ()
        elif size := compiled("<SHAPE>" if saying is g.SHAPED else "<N>").match(
            sentence.text, word.start, word.end
        ):
            yield from ((saying, values) for values in sentence.values(saying, *size.span()))


def _says_more(sentence: Sentence, at: int) -> bool:
    """Whether the rest of the clause, as in "with positive entries", has a telling word."""
    if compiled(sentence.grammar.ending).match(sentence.text, at):
        return False
    rest = compiled(r"[^,.;:(\x01-\x06]*").match(sentence.text, at)
    words = sentence.grammar.vocabulary.words(sentence.text, at, rest.end() if rest else at)
    return any(x.is_property or x is g.UNCLEAR for word in words for x in word.sayings)

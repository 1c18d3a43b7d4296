"""A note as a run of entries: its chains, and the givens in its words and comments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.macros import Macros
from symcheck.latex.naming import letter_of, name_of
from symcheck.latex.tidy import tokenize
from symcheck.latex.tokens import ReadError, Token
from symcheck.latex.words import spelt
from symcheck.notes.prose import Cue, Cues, Stated, cues_of
from symcheck.notes.scan import Document, Formula, Given, Part, Placed, Words
from symcheck.notes.steps.chains import Chain, side_of
from symcheck.notes.steps.parsed import ParsedFormulas
from symcheck.notes.steps.scopes import Place, places_of
from symcheck.notes.steps.side_conditions import is_for_a_subset, is_plain_condition, limit_of
from symcheck.notes.steps.symbols import head_of

_SENTENCE_END = re.compile(r"[.;。；]|\n\s*\n")
_TYPED_LABEL = re.compile(r"\((\w[\w.]*)\)")
_MODULUS = re.compile(r"(?:\\[pb]?|\b)mod(?![a-z])")
_GOING_ON = ("+", r"\cdot", r"\times")
_DERIVING = {Cue.HENCE, Cue.SOLVE, Cue.TRANSFORM, Cue.SUBSTITUTE, Cue.EXPECTATION}
_QUALIFYING = {Cue.WHERE, Cue.CONDITION, Cue.RECALL}


@dataclass(frozen=True, eq=False)
class Entry:
    """One chain, one given in words or in a comment, or one formula that has no tokens."""

    place: Place
    written: Placed
    cues: frozenset[Cue] = frozenset()
    chain: Chain = field(default_factory=Chain)
    given: str = ""
    macros: Macros = field(default_factory=dict)
    fault: str = ""
    cited: tuple[str, ...] = ()
    over: tuple[Chain, ...] = ()  # the "for i = 1, ..., n" after it
    opens_formula: bool = True
    is_goal: bool = False  # the note goes on to prove it

    @property
    def part(self) -> int:
        return self.place.part

    @property
    def is_display(self) -> bool:
        return isinstance(self.written, Formula) and self.written.display

    @property
    def is_implied(self) -> bool:
        return self.chain.lead in v.ARROWS

    @property
    def is_derived(self) -> bool:
        """Whether the note presents it as worked out from what came before."""
        return bool(self.cues & _DERIVING) and Cue.TASK not in self.cues

    @property
    def trees(self) -> list[t.Tree]:
        return [side.tree for side in self.chain.sides if side.tree]


def entries_of(document: Document, cues: Cues, parsed: ParsedFormulas) -> list[Entry]:
    parsed.start_version()
    stated: dict[int, list[Stated]] = {}
    for fact in cues.facts:
        stated.setdefault(fact.part, []).append(fact)
    entries: list[Entry] = []
    for part, place in zip(document.parts, places_of(document.parts), strict=True):
        facts = stated.get(place.part, [])
        entries += [_in_words(fact, place, document) for fact in facts if not fact.left]
        if isinstance(part, Given):
            entries.append(Entry(place, part, given=part.text, macros=part.macros))
        elif isinstance(part, Formula) and not part.ignored:
            cited = cues.citations.get(place.part, ())
            blank = Entry(place, part, cues.of_formulas.get(place.part, frozenset()), cited=cited)
            left = next((fact.left for fact in facts if fact.left), "")
            _add_formula(entries, blank, part, left, document.parts, parsed)
    _attach_limits(entries, document.parts)
    return entries


def cited_in(tokens: Sequence[Token]) -> list[str]:
    """The labels that a remark, or what is written over a sign, refers to."""
    found = [spelt(token.note) for token in tokens if token.text == r"\eqref"]
    return found + _TYPED_LABEL.findall("".join(token.text for token in tokens))


def _in_words(fact: Stated, place: Place, document: Document) -> Entry:
    written = Placed(fact.source, fact.start, document.sources[fact.source][fact.start : fact.end])
    cues = {Cue.CONDITION} if fact.conditional else {Cue.HENCE} if fact.concluded else set()
    return Entry(place, written, frozenset(cues), given=fact.given, macros=fact.macros)


def _add_formula(
    entries: list[Entry],
    blank: Entry,
    formula: Formula,
    left: str,
    parts: Sequence[Part],
    parsed: ParsedFormulas,
) -> None:
    try:
        chains = parsed.chains_of(formula)
        chains = _with_left_side(chains, left, formula) if left and chains else chains
    except ReadError as error:
        entries.append(replace(blank, fault=str(error)))
        return
    last = next((at for at in range(len(entries))[:-9:-1] if entries[at].chain.sides), None)
    if chains and last is not None:
        before, first = _joined(entries[last].chain, chains[0], blank.part, parts)
        entries[last] = replace(entries[last], chain=before)
        chains[:1] = filter(None, [first])
    if _MODULUS.search(formula.text):  # one at the end is about the whole chain
        blank = replace(blank, cues=blank.cues | {Cue.LOOSELY})
    if r"\approx" in formula.text:  # then its other rows may be approximate too
        blank = replace(blank, cues=blank.cues | {Cue.APPROXIMATE})
    # A label on the first row alone, or outside the formula, is that of all its rows.
    shared = chains[0].labels if chains and not any(x.labels for x in chains[1:]) else ()
    main: int | None = None
    for chain in chains:
        leader = None if main is None else entries[main]
        cues = _cues_within(chain, blank.cues, leader)
        if main is not None and leader and not chain.starts_row:
            if _is_quantifier(chain) or (Cue.CONDITION in cues and chain.lead not in v.ARROWS):
                entries[main] = replace(leader, over=(*leader.over, chain))
            if _is_quantifier(chain):
                continue
        labels = (*(chain.labels or shared), *filter(None, [formula.label]))
        cited = (*blank.cited, *cited_in(chain.remarks))
        chain = replace(chain, labels=labels)
        entries.append(
            replace(blank, cues=cues, chain=chain, cited=cited, opens_formula=not leader)
        )
        if main is None or chain.starts_row or not cues & _QUALIFYING:
            main = len(entries) - 1


def _cues_within(chain: Chain, cues: frozenset[Cue], before: Entry | None) -> frozenset[Cue]:
    if chain.named:
        return frozenset({Cue.CONDITION})
    if chain.lead in v.ARROWS:
        return (cues & {Cue.GOAL, Cue.DENIED, Cue.LOOSELY}) | {Cue.HENCE}
    own = cues_of(chain.lead) if chain.lead else frozenset()
    if before and not own and _defines_a_function_of(before, chain):
        return frozenset({Cue.WHERE})
    return own or (before.cues if before and not chain.starts_row else cues)


def _defines_a_function_of(before: Entry, chain: Chain) -> bool:
    r"""As the second half of `y = g(x) + 1, \quad g(x) = x^2`."""
    left = chain.sides[0].tree
    head = head_of(left) if left and chain.signs and not chain.starts_row else None
    if head is None or head.arguments is None or not before.trees:
        return False
    name = head.name.name
    subject, *rest = ({name_of(x) for x in t.walk(tree)} for tree in before.trees)
    return name not in subject and name not in "pP" and any(name in names for names in rest)


def _is_quantifier(chain: Chain) -> bool:
    r"""As `\forall x`, or `i = 1, \dots, n` after a formula."""
    if not chain.sides[0].tree:
        return False
    if r"\forall" in chain.lead:
        return True
    has_dots = any(token.text == r"\dots" for token in chain.sides[-1].tokens[2:])
    is_run = len(chain.sides) == 2 and chain.sides[-1].tokens[0].text in (r"\{", "0", "1", "2")
    return has_dots and is_run and all(map(letter_of, t.items(chain.sides[0].tree)))


def _with_left_side(chains: list[Chain], left: str, formula: Formula) -> list[Chain]:
    """Words such as "the mean of x is" make a formula the right side of an equation.

    If that is `m = a + b`, it names the mean and also says what it comes to.
    """
    first, *rest = chains
    if first.is_open:
        return chains
    value = first.sides[bool(first.signs)]
    at = value.span.start
    tokens = [replace(x, start=at, end=at) for x in tokenize(left, formula.macros)]
    sides, signs = (side_of(formula, value.row, tokens), value), (Token("=", at, at),)
    if first.signs:
        return [first, Chain(sides, signs), *rest]
    return [replace(first, sides=sides, signs=signs), *rest]


def _joined(
    before: Chain, chain: Chain, part: int, parts: Sequence[Part]
) -> tuple[Chain, Chain | None]:
    """The chain before, and what is left of one that may only go on from it."""
    last = before.sides[-1].formula
    between = parts[part - 1] if part > 1 and parts[part - 2] is last else None
    if parts[part - 1] is not last and not isinstance(between, Words):
        return before, chain
    words = between.text.strip() if isinstance(between, Words) else ""
    if words == "=" and not chain.is_open:
        at = chain.sides[0].span.start
        chain = replace(chain, signs=(Token("=", at, at), *chain.signs))
    if chain.is_open:
        is_alike = last.display == chain.sides[0].formula.display
        # In running text, the words between may be its left side.
        is_alike &= last.display or not any(map(str.isalpha, words))
        return (before.then(chain), None) if is_alike else (before, chain)
    end, start = before.sides[-1].tokens[-1].text, chain.sides[0].tokens[0].text
    is_term = start in _GOING_ON or (start == "-" and not chain.signs)
    if words not in _GOING_ON and (words or not (is_term or end in (*_GOING_ON, "-"))):
        return before, chain
    error = ReadError("a side is spread over two formulas: put it in one", 0)
    one, other = (replace(x, tree=None, error=error) for x in (before.sides[-1], chain.sides[0]))
    return (
        replace(before, sides=(*before.sides[:-1], one)),
        replace(chain, sides=(other, *chain.sides[1:])),
    )


def _attach_limits(entries: list[Entry], parts: Sequence[Part]) -> None:
    """A formula says nothing outside the range that follows it, or that opens its sentence."""
    chains = [at for at, entry in enumerate(entries) if entry.chain.sides]
    trailing = None
    for one, other in pairwise(chains):
        entry, after = entries[one], entries[other]
        is_beside = after.part == entry.part and not (after.chain.starts_row or after.is_implied)
        between = parts[entry.part + 1] if after.part == entry.part + 2 else None
        is_in_one_sentence = isinstance(between, Words) and not _SENTENCE_END.search(
            between.text.rstrip() if after.is_display else between.text
        )
        if is_beside or (between and Cue.LIMITED in entry.cues):
            entries[one], trailing = _limited(entry, after.chain), other
            if between and is_plain_condition(after.chain):
                entries[other] = replace(after, cues=after.cues | {Cue.WHERE})
        elif is_in_one_sentence and Cue.CONDITION in entry.cues and one != trailing:
            entries[other] = _limited(after, entry.chain)


def _limited(entry: Entry, condition: Chain) -> Entry:
    if not entry.chain.signs or entry.over:
        return entry
    if is_for_a_subset(entry.chain, condition):
        return replace(entry, cues=entry.cues | {Cue.PARTICULAR})
    limit = limit_of(entry.chain, condition)
    return replace(entry, over=(limit,)) if limit else entry

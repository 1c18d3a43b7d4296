"""A note as a run of entries, in the order in which a reader takes them in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Role as Part
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.macros import Macros
from symcheck.latex.naming import key_of, letter_of, name_of
from symcheck.latex.tidy import tokenize
from symcheck.latex.tokens import ReadError, Token
from symcheck.latex.words import spelt
from symcheck.notes import scan as d
from symcheck.notes.chains import Chain, chains_of, side_of
from symcheck.notes.limits import is_for_a_subset, is_plain_condition, limit_of
from symcheck.notes.prose import Cue, Cues, Stated, cues_of, read_cues
from symcheck.notes.scan import Boundary, Division, Document, Formula, Placed, Words
from symcheck.supervision import checkpoint

_BLANK_LINE = re.compile(r"\n\s*\n")
_SENTENCE_END = re.compile(r"[.;。；]|\n\s*\n")
_TYPED_LABEL = re.compile(r"\((\w[\w.]*)\)")
_GOING_ON = ("+", r"\cdot", r"\times")
_FRESH_START = (Division.HEADING, Division.THEOREM, Division.EXERCISE, Division.EXAMPLE)
_ARGUMENTS = (Division.PROOF, Division.SOLUTION)
_DERIVING = {Cue.HENCE, Cue.SOLVE, Cue.TRANSFORM, Cue.SUBSTITUTE, Cue.EXPECTATION}


@dataclass(frozen=True)
class Setting:
    """Where in a note something stands. The numbers only ever go up."""

    section: int = 0
    item: int = 0  # of a list; also a slide
    passage: int = 0  # a paragraph with the displays that it leads into
    division: Division | None = None


@dataclass(eq=False)
class Entry:
    """One chain, one given in words or in a comment, or one formula that has no tokens."""

    part: int
    place: Placed
    setting: Setting
    roles: frozenset[Cue] = frozenset()
    chain: Chain | None = None
    given: str = ""
    macros: Macros = field(default_factory=dict)
    fault: str = ""
    cited: tuple[str, ...] = ()
    over: list[Chain] = field(default_factory=list)  # the "for i = 1, ..., n" after it
    implied_by: "Entry | None" = None  # what stands before its arrow
    opens_formula: bool = True
    is_goal: bool = False  # the note goes on to prove it

    @property
    def is_display(self) -> bool:
        return isinstance(self.place, Formula) and self.place.display

    @property
    def is_derived(self) -> bool:
        """Whether the note presents it as worked out from what came before."""
        return bool(self.roles & _DERIVING or self.implied_by)

    @property
    def trees(self) -> list[t.Tree]:
        return [side.tree for side in self.chain.sides if side.tree] if self.chain else []


def entries_of(document: Document) -> list[Entry]:
    cues = read_cues(document)
    stated: dict[int, list[Stated]] = {}
    for fact in cues.facts:
        stated.setdefault(fact.part, []).append(fact)
    entries: list[Entry] = []
    for number, part, setting in _settings(document):
        facts = stated.get(number, [])
        left = next((fact.left for fact in facts if fact.left), "")
        entries += [_in_words(fact, setting, document) for fact in facts if not fact.left]
        if isinstance(part, d.Given):
            entries.append(Entry(number, part, setting, given=part.text, macros=part.macros))
        elif isinstance(part, Formula) and not part.ignored:
            _add_formula(entries, Entry(number, part, setting), left, document, cues)
    _attach_limits([entry for entry in entries if entry.chain], document)
    return _with_explanations_first(entries)


def _attach_limits(entries: list[Entry], document: Document) -> None:
    """A formula says nothing outside the range that follows it, or that opens its sentence."""
    trailing: Entry | None = None
    for entry, after in pairwise(entries):
        assert entry.chain is not None and after.chain is not None
        is_beside = after.part == entry.part and not (after.chain.starts_row or after.implied_by)
        between = document.parts[entry.part + 1] if after.part == entry.part + 2 else None
        is_in_one_sentence = isinstance(between, Words) and not _SENTENCE_END.search(between.text)
        if is_beside or (between and Cue.LIMITED in entry.roles):
            _limit(entry, after.chain)
            trailing = after
            if between and is_plain_condition(after.chain):
                after.roles |= {Cue.WHERE}
        elif is_in_one_sentence and Cue.CONDITION in entry.roles and entry is not trailing:
            _limit(after, entry.chain)


def _limit(entry: Entry, condition: Chain) -> None:
    if entry.chain is None or not entry.chain.signs or entry.over:
        return
    if is_for_a_subset(entry.chain, condition):
        entry.roles |= {Cue.PARTICULAR}
    elif limit := limit_of(entry.chain, condition):
        entry.over.append(limit)


def _settings(document: Document) -> Iterator[tuple[int, d.Part, Setting]]:
    now = Setting()
    for number, part in enumerate(document.parts):
        if isinstance(part, Boundary):
            now = _after(now, part)
        elif isinstance(part, Words) and len(paragraphs := _BLANK_LINE.split(part.text)) > 1:
            following = document.parts[number + 1 : number + 2]
            is_inline = any(isinstance(x, Formula) and not x.display for x in following)
            started = len(paragraphs) - 2 + (is_inline or bool(paragraphs[-1].strip()))
            now = replace(now, passage=now.passage + started)
        yield number, part, now


def _after(now: Setting, boundary: Boundary) -> Setting:
    if boundary.division in (Division.ITEM, Division.FRAME):
        return replace(now, item=now.item + 1)
    is_fresh = boundary.opens and boundary.division in _FRESH_START
    division = boundary.division if boundary.opens else None
    is_answer = boundary.opens and division in _ARGUMENTS
    return Setting(now.section + is_fresh, now.item + (not is_answer), now.passage + 1, division)


def _in_words(fact: Stated, setting: Setting, document: Document) -> Entry:
    place = Placed(fact.source, fact.start, document.sources[fact.source][fact.start : fact.end])
    roles = {Cue.CONDITION} if fact.conditional else {Cue.HENCE} if fact.concluded else set()
    return Entry(fact.part, place, setting, frozenset(roles), given=fact.given, macros=fact.macros)


def _add_formula(
    entries: list[Entry], blank: Entry, left: str, document: Document, cues: Cues
) -> None:
    formula = blank.place
    assert isinstance(formula, Formula)
    try:
        checkpoint()
        chains = chains_of(formula, tokenize(formula.text, formula.macros))
        if left and chains:
            _give_left_side(chains, left, formula)
    except (ReadError, Unsupported) as error:
        entries.append(replace(blank, fault=str(error)))
        return
    roles = cues.of_formulas.get(blank.part, frozenset())
    if chains:
        _refuse_if_split(entries, chains[0], blank.part, document)
    if chains and _continues(entries, chains[0], blank.part, document):
        chains.pop(0)
    main: Entry | None = None
    for chain in chains:
        if main and main.chain and _is_quantifier(chain):
            main.over.append(chain)
            continue
        own = _roles_within(chain, roles, main)
        cited = (*cues.citations.get(blank.part, ()), *cited_in(chain.remarks))
        entry = replace(blank, roles=own, chain=chain, cited=cited, over=[], opens_formula=not main)
        if chain.lead in v.ARROWS:
            entry.implied_by = next((x for x in reversed(entries) if x.chain), None)
        elif main and not chain.starts_row and Cue.CONDITION in own:
            main.over.append(chain)
        chain.labels += [formula.label] * bool(formula.label)
        entries.append(entry)
        main = main if main and not chain.starts_row and own & _QUALIFYING else entry
    if len(chains) > 1 and not any(chain.labels for chain in chains[1:]):
        for chain in chains[1:]:
            chain.labels += chains[0].labels


_QUALIFYING = {Cue.WHERE, Cue.CONDITION, Cue.RECALL}


def _roles_within(chain: Chain, roles: frozenset[Cue], before: Entry | None) -> frozenset[Cue]:
    if chain.named:
        return frozenset({Cue.CONDITION})
    if chain.lead in v.ARROWS:
        return (roles & {Cue.GOAL, Cue.DENIED}) | {Cue.HENCE}
    own = cues_of(chain.lead) if chain.lead else frozenset()
    if before and not own and _defines_a_function_of(before, chain):
        return frozenset({Cue.WHERE})
    return own or (before.roles if before and not chain.starts_row else roles)


def _defines_a_function_of(before: Entry, chain: Chain) -> bool:
    r"""As the second half of `y = g(x) + 1, \quad g(x) = x^2`."""
    left = chain.sides[0].tree
    key = key_of(left) if left and chain.signs and not chain.starts_row else None
    if key is None or key[1] is not Part.FUNCTION or not before.trees:
        return False
    subject, *rest = ({name_of(x) for x in t.walk(tree)} for tree in before.trees)
    return key[0] not in subject and key[0] not in "pP" and any(key[0] in names for names in rest)


def _is_quantifier(chain: Chain) -> bool:
    r"""As `\forall x`, or `i = 1, \dots, n` after a formula."""
    if chain.starts_row or not chain.sides[0].tree:
        return False
    if r"\forall" in chain.lead:
        return True
    has_dots = any(token.text == r"\dots" for token in chain.sides[-1].tokens[2:])
    is_run = len(chain.sides) == 2 and chain.sides[-1].tokens[0].text in (r"\{", "0", "1", "2")
    return has_dots and is_run and all(map(letter_of, t.items(chain.sides[0].tree)))


def _give_left_side(chains: list[Chain], left: str, formula: Formula) -> None:
    """Words such as "the mean of x is" make a formula the right side of an equation.

    If that is `m = a + b`, it names the mean and also says what it comes to.
    """
    chain = chains[0]
    if chain.is_open:
        return
    if chain.signs:
        chain = Chain([chain.sides[1]])
        chains.insert(1, chain)
    at = chain.sides[0].span.start
    tokens = [replace(x, start=at, end=at) for x in tokenize(left, formula.macros)]
    chain.sides.insert(0, side_of(formula, tokens))
    chain.signs.insert(0, Token("=", at, at))


def _refuse_if_split(entries: list[Entry], chain: Chain, part: int, document: Document) -> None:
    """A sum that goes on in the next formula is whole in neither."""
    before = entries[-1].chain if entries else None
    between = document.parts[entries[-1].part + 1 : part] if before else []
    if before is None or chain.is_open or not all(isinstance(x, Words) for x in between):
        return
    words = "".join(x.text for x in between if isinstance(x, Words)).strip()
    end, start = before.sides[-1].tokens[-1].text, chain.sides[0].tokens[0].text
    is_term = start in _GOING_ON or (start == "-" and not chain.signs)
    if words in _GOING_ON or (not words and (is_term or end in (*_GOING_ON, "-"))):
        error = ReadError("a side is spread over two formulas: put it in one", 0)
        before.sides[-1] = replace(before.sides[-1], tree=None, error=error)
        chain.sides[0] = replace(chain.sides[0], tree=None, error=error)


def _continues(entries: list[Entry], chain: Chain, part: int, document: Document) -> bool:
    """Join a chain that starts with a sign, or that only a sign parts from the one before."""
    before = next((entry for entry in reversed(entries[-8:]) if entry.chain), None)
    if before is None or before.chain is None:
        return False
    between = document.parts[part - 1]
    if not chain.is_open and isinstance(between, Words) and between.text.strip() == "=":
        if document.parts[part - 2] is not before.chain.sides[-1].formula:
            return False
        at = chain.sides[0].span.start
        chain.signs.insert(0, Token("=", at, at))
    last = before.chain.sides[-1].formula
    is_near = any(last is x for x in document.parts[max(0, part - 2) : part])
    if not chain.is_open or not is_near or last.display != chain.sides[0].formula.display:
        return False
    before.chain.sides += chain.sides
    before.chain.signs += chain.signs
    before.chain.labels += chain.labels
    return True


def cited_in(tokens: list[Token] | tuple[Token, ...]) -> list[str]:
    """The labels that a remark, or what is written over a sign, refers to."""
    found = [spelt(token.note) for token in tokens if token.text == r"\eqref"]
    return found + _TYPED_LABEL.findall("".join(token.text for token in tokens))


def _with_explanations_first(entries: list[Entry]) -> list[Entry]:
    """A formula is read with the "where ..." that comes after it."""
    ordered: list[Entry] = []
    waiting: list[Entry] = []  # the last display, or the last formula if it is in this sentence
    words: list[Entry] = []
    for entry in entries:
        is_near = bool(waiting) and entry.setting.section == waiting[-1].setting.section
        is_near = is_near and entry.setting.passage <= waiting[-1].setting.passage + 1
        is_beside = is_near and entry.part == waiting[-1].part and Cue.CONDITION in entry.roles
        if is_near and (Cue.WHERE in entry.roles or is_beside) and _explains(entry, waiting[-1]):
            ordered += [*words, entry]
            words = []
        elif is_near and not (entry.chain and entry.chain.signs):
            words.append(entry)
        elif is_near and entry.part == waiting[-1].part:
            waiting.append(entry)
        else:
            ordered += [*waiting, *words]
            waiting, words = [entry], []
    return [*ordered, *waiting, *words]


def _explains(entry: Entry, last: Entry) -> bool:
    is_aside = entry.chain is not None and not entry.chain.starts_row
    return Cue.WHERE not in last.roles or entry.part != last.part or is_aside

"""Where a fact ends: with the scope that it belongs to, or when the note says otherwise."""

from collections import Counter
from collections.abc import Iterable, Sequence

from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.notes.context.facts import FOR_EVER, Fact, FactStore
from symcheck.notes.context.premises import Premise, Remark, Sort
from symcheck.notes.prose import Cue
from symcheck.notes.scan import Division
from symcheck.notes.steps.entries import Entry
from symcheck.notes.steps.links import KINDS, SUPPOSING
from symcheck.notes.steps.scopes import ARGUMENTS, BLOCKS, EXAMPLES, Scope
from symcheck.notes.steps.symbols import family, variables

WORKED_OUT = (Sort.DEFINITION, Sort.SOLUTION, Sort.EQUATION)
_SETTING_UP = {Cue.DEFINE, Cue.WHERE, Cue.ASSUME}
_CHAINS_OF_A_PROBLEM = 3  # an item with fewer may be one of a list of assumptions
_FLOWING_ON = (Remark.MATRIX, Remark.SQUARE, Remark.UNUSUAL, Remark.RANGE, Remark.INDEXED)


class Lifetimes:
    def __init__(self, store: FactStore, entries: Sequence[Entry]) -> None:
        self._store = store
        self._cases: list[Fact] = []
        self._chains = Counter(x for e in entries if e.chain.signs for x in e.place.scopes)

    def begin(self, fact: Fact) -> None:
        """Put a fact in force, and end those that it overrules."""
        premise, entry = fact.premise, fact.entry
        if premise.remark in (Remark.WITHDRAWN, Remark.GENERAL) or premise.gives_shape:
            self._introduce_again(premise, entry)
        if entry is None:
            self._store.add(fact, FOR_EVER)
            return
        if premise.defines and not fact.restates:
            self._define_again(fact, entry)
        self._cases = [x for x in self._cases if self._store.end_of(x) > entry.part]
        cases = (x for x in self._cases if x.premise.families & premise.families)
        ends = [] if premise.stated else [self._store.end_of(case) for case in cases]
        self._store.add(fact, min([self._own_end(premise, entry), *ends]))
        if _opens_a_case(premise, entry):
            paragraph = entry.place.paragraph
            self._cases = [x for x in self._cases if _paragraph(x) == paragraph] + [fact]

    def _own_end(self, premise: Premise, entry: Entry) -> int:
        place, cues = entry.place, entry.cues
        is_kind = premise.sign in KINDS or premise.sort is Sort.REMARK or not premise.sign
        is_a_case = cues & {Cue.CONDITION, Cue.EXAMPLE} and place.block is not Division.THEOREM
        is_in_passing = premise.is_value and not (entry.is_display or cues & _SETTING_UP)
        if not is_kind and (is_a_case or is_in_passing):
            return min(place.next_paragraph_end, self._scope_of_value(entry).end)
        if premise.is_value or (Cue.TASK in cues and not is_kind and not premise.defines):
            return self._scope_of_value(entry).end
        item = place.within([Division.ITEM])
        is_a_problem = item.division is Division.ITEM and self._chains[item] >= _CHAINS_OF_A_PROBLEM
        if is_a_problem and isinstance(premise.tree, t.Described) and not premise.is_of_chance:
            return item.end
        if _is_notation(premise) and not (cues & SUPPOSING and not premise.gives_shape):
            return place.within(EXAMPLES, sections=False).end
        return place.within(BLOCKS if premise.sort is not Sort.REMARK else EXAMPLES).end

    def _scope_of_value(self, entry: Entry) -> Scope:
        """An item that only gives a value is one of a list of settings."""
        item = entry.place.within((*BLOCKS, *ARGUMENTS, Division.ITEM, Division.FRAME))
        is_a_setting = item.division is Division.ITEM and self._chains[item] == 1
        return entry.place.within((*BLOCKS, Division.FRAME)) if is_a_setting else item

    def end_case(self) -> None:
        """What was last supposed is void, and so is what was worked out from it."""
        self._end_with_consequences(self._cases)
        self._cases = []

    def _end_with_consequences(self, facts: Sequence[Fact]) -> None:
        for fact in facts:
            about = self._store.about(fact.premise.families, *WORKED_OUT)
            later = (x for x in about if self._store.is_later(x, fact))
            self._store.end([fact, *(x for x in later if not x.premise.stated)])

    def end_values(self, entry: Entry, of_equations_alone: bool) -> None:
        """A new case has values of its own, and a new task its own solutions."""
        paragraph = entry.place.paragraph
        earlier = [x for x in self._store.latest() if _paragraph(x) < paragraph]
        if of_equations_alone:
            earlier = [x for x in earlier if x.premise.sort is not Sort.DEFINITION]
        self._store.end([x for x in earlier if x.premise.is_value])
        self.end_case()

    def end_assumptions(self) -> None:
        """The words do not say which, so all that was lately assumed goes."""
        names = {name for fact in self._store.latest() for name in fact.premise.symbols}
        self._end_with_consequences(self._properties(names))
        self.end_case()

    def end_meaning(self, key: str) -> None:
        """The name has a new meaning, so what was worked out with the old one is void."""
        name = key.removesuffix("(")
        about = self._store.about([family(name)], *WORKED_OUT)
        derived = (x for x in about if not x.premise.stated or x.premise.imposed)
        self._store.end([x for x in derived if name in x.premise.symbols])

    def end_solutions(self, names: Iterable[str]) -> None:
        """A new function of some unknowns poses a new problem for them."""
        for name in names:
            about = self._store.about([family(name)], Sort.SOLUTION, Sort.EQUATION)
            derived = (x for x in about if not x.premise.stated or x.premise.imposed)
            self._store.end([x for x in derived if name in x.premise.symbols])

    def end_ties(self, arguments: set[str], entry: Entry) -> None:
        """A new `f(x, y)` frees y of the `y = x^2` of an earlier passage."""
        ties = (x for x in self._store.definitions(*arguments) if not is_near(x, entry))
        self._store.end([x for x in ties if len(x.premise.symbols & arguments) > 1])

    def _define_again(self, fact: Fact, entry: Entry) -> None:
        old = next(iter(self._store.definitions(fact.premise.defines)), None)
        if old is None or old.entry is entry or fact.premise.sort is not Sort.DEFINITION:
            return
        self.end_meaning(fact.premise.defines)
        if old.premise.is_value and fact.premise.is_value:
            # Another value starts another example: those that went with the last one end.
            paragraphs = range(_paragraph(old), entry.place.paragraph)
            values = (x for x in self._store.latest() if x.premise.is_value)
            self._store.end([old, *(x for x in values if _paragraph(x) in paragraphs)])

    def _introduce_again(self, premise: Premise, entry: Entry | None) -> None:
        """A name that is declared afresh owes nothing to what another section said of it."""
        properties = self._properties(premise.subjects)
        if entry is None or premise.remark is Remark.WITHDRAWN:
            self._end_with_consequences(properties)
        elif premise.remark is Remark.GENERAL:
            earlier = [x for x in properties if _paragraph(x) < entry.place.paragraph]
            self._end_with_consequences(earlier)
        else:
            older = [*properties, *self._store.definitions(*premise.subjects)]
            self._store.end([x for x in older if is_elsewhere(x, entry)])

    def _properties(self, names: Iterable[str]) -> list[Fact]:
        r"""As `A: symmetric`, `A = A^T` and `x > 0`."""
        return [
            fact
            for name in names
            for fact in self._store.about([family(name)], Sort.DECLARATION, Sort.EQUATION)
            if not fact.premise.gives_shape and family(name) in map(family, fact.premise.subjects)
            if fact.premise.sort is Sort.DECLARATION or fact.premise.symbols == {name}
            if not (isinstance(tree := fact.premise.tree, t.Described) and tree.property is None)
        ]


def is_elsewhere(fact: Fact, entry: Entry) -> bool:
    """Whether it was said in a section or an example that has since been left."""
    return fact.entry is not None and fact.entry.place.within(EXAMPLES) not in entry.place.scopes


def is_near(fact: Fact, entry: Entry) -> bool:
    """Whether it was said in this paragraph or the last, and in no item that has been left."""
    if fact.entry is None:
        return False
    then, now = fact.entry.place, entry.place
    return now.paragraph <= then.paragraph + 1 and then.within([Division.ITEM]) in now.scopes


def _paragraph(fact: Fact) -> int:
    return fact.entry.place.paragraph if fact.entry else -1


def _is_notation(premise: Premise) -> bool:
    if premise.sort is Sort.REMARK:
        is_capital = any(name.lstrip("\\")[0].isupper() for name in premise.families)
        return premise.remark in _FLOWING_ON or (premise.remark is Remark.TRANSPOSED and is_capital)
    if premise.sort is Sort.DECLARATION:
        return premise.stated and not premise.is_of_chance
    return premise.sort is Sort.DEFINITION


def _opens_a_case(premise: Premise, entry: Entry) -> bool:
    """A value or a bound that is supposed, as in "if x > 0" or "suppose that a = b"."""
    is_simple = all(mention(side) or not variables(side) for side in premise.sides)
    return bool(entry.cues & SUPPOSING and premise.sign) and is_simple and premise.sign not in KINDS

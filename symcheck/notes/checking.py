"""One note to its results."""

from collections.abc import Iterator
from functools import partial

from symcheck.core.results import FileResult, Prose, Span, Step, Trouble
from symcheck.core.verdict import Verdict
from symcheck.latex import tree as t
from symcheck.latex.macros import definitions
from symcheck.latex.printer import source
from symcheck.latex.tokens import ReadError
from symcheck.notes import scan as d
from symcheck.notes.declaring import (
    annotations,
    declared,
    declared_in,
    is_declaration,
    is_of_use,
    stated,
)
from symcheck.notes.extents import tree_of
from symcheck.notes.goals import with_goals_after_their_proofs
from symcheck.notes.keeping import Keeper
from symcheck.notes.links import Link, given, label_of, links_of, unchecked
from symcheck.notes.options import NoteOptions
from symcheck.notes.page import Entry, entries_of
from symcheck.notes.premises import Ledger
from symcheck.notes.prose import Cue
from symcheck.notes.shaping import Shaper
from symcheck.notes.stepping import Stepper
from symcheck.notes.symbols import Alphabet
from symcheck.notes.usage import Usage
from symcheck.supervision import guarded

_NEARBY = 12  # entries


def check(path: str, text: str, options: NoteOptions) -> FileResult:
    document = d.scan(path, text, options.macros, options.encoding)
    note = _Note(document)
    note.assume(options)
    placed: list[tuple[tuple[int, int, int], Step | Prose]] = [
        (_position(document.span_in(part)), Prose(part.text.strip(), heading=True))
        for part in document.parts
        if isinstance(part, d.Boundary)
        and part.division is d.Division.HEADING
        and part.text.strip()
    ]
    placed += [(_position(step.span), step) for step in note.steps()]
    placed.sort(key=lambda item: item[0])
    return FileResult(
        path,
        tuple(item for _, item in placed),
        (*document.troubles, *note.troubles),
        document.sources,
        document.title,
        dependencies=tuple(map(str, document.dependencies)),
        chapters=tuple(map(str, document.chapters)),
    )


def _position(span: Span) -> tuple[int, int, int]:
    return span.cell or 0, span.line, span.column


class _Note:
    def __init__(self, document: d.Document) -> None:
        self.document = document
        self.entries = with_goals_after_their_proofs(entries_of(document))
        trees = [tree for entry in self.entries for tree in entry.trees]
        self.ledger = Ledger(Alphabet(trees))
        self.families = frozenset().union(*map(self.ledger.alphabet.families, trees))
        self.usage = Usage(self.ledger.alphabet, trees)
        self.keeper = Keeper(self.ledger, self.usage, trees)
        self.shaper = Shaper(self.ledger, self.usage)
        self.stepper = Stepper(self.keeper, self._label)
        self.troubles: list[Trouble] = []

    def assume(self, options: NoteOptions) -> None:
        formulas = self.document.formulas
        for text in options.givens:
            try:
                macros = formulas[-1].macros if formulas else definitions(options.macros)
                premises = stated(text, "given", macros, None, self.keeper)
            except ReadError as error:
                self.troubles.append(Trouble(f"the given ${text}$ was not read: {error.message}"))
                continue
            for premise in premises:
                premise.lasting = True
                self.keeper.keep(premise)

    def steps(self) -> Iterator[Step]:
        for at, entry in enumerate(self.entries):
            if entry.setting.section != self.ledger.now.section:
                self.usage.start_section()
            if not entry.is_goal:
                self.ledger.now = entry.setting
            if Cue.OTHERWISE in entry.roles and entry.opens_formula:
                self.ledger.end_case()
            if Cue.LIFTED in entry.roles and entry.opens_formula:
                self.ledger.drop_assumptions()
            nearby = [tree for x in self.entries[at + 1 : at + _NEARBY] for tree in x.trees]
            steps = guarded(partial(self._steps_of, entry, nearby))
            yield from [self._whole(entry, steps)] if isinstance(steps, Verdict) else steps
            if Cue.ABSURD in entry.roles:
                self.ledger.end_case()

    def _steps_of(self, entry: Entry, nearby: list[t.Tree]) -> list[Step]:
        if entry.fault:
            return [self._whole(entry, unchecked(entry.fault))]
        if entry.chain is None:
            return self._of_given(entry)
        if Cue.DENIED in entry.roles:
            return [self._whole(entry, given("the note itself denies it"))] * bool(
                entry.chain.signs
            )
        self.usage.note_ranges(entry.trees)
        if is_declaration(entry):
            step = self._whole(entry, given("declared"))
            for premise in declared(entry, step.label, self.keeper) if is_of_use(entry) else ():
                self.keeper.keep(premise)
            return [step]
        links = links_of(entry)
        if links:
            return self._of_chain(links, nearby)
        verdict = self.shaper.of_lone_side(entry)
        return [self._whole(entry, verdict)] if verdict else []

    def _of_given(self, entry: Entry) -> list[Step]:
        step = self._whole(entry, given("declared"))
        is_comment = isinstance(entry.place, d.Given)
        try:
            premises = stated(entry.given, step.label, entry.macros, entry, self.keeper)
        except ReadError as error:
            message = f"this given was not read: {error.message}"
            self.troubles += [Trouble(message, step.span, fatal=False)] * is_comment
            return []
        if is_comment and any(self.families.isdisjoint(x.families) for x in premises):
            message = "no formula has a name that this given is about: correct it or remove it"
            self.troubles.append(Trouble(message, step.span, fatal=False))
        for premise in premises:
            premise.lasting = is_comment
            self.keeper.keep(premise)
        return [step]

    def _of_chain(self, links: list[Link], nearby: list[t.Tree]) -> list[Step]:
        self.shaper.learn_from(links[0].entry)
        if Cue.SET_ZERO in links[0].entry.roles and links[0].entry.opens_formula:
            self.keeper.set_to_zero(links[0].entry)
        for premise in annotations(links[0].entry, self._label(links[0]), self.keeper):
            self.keeper.keep(premise)
        self.stepper.check(links, nearby)
        self.shaper.check_givens(links)
        labels = [self._label(link) for link in links]
        self.keeper.keep_chain(links, labels)
        for premise in declared_in(links, labels, self.keeper):
            self.keeper.keep(premise)
        return [link.step(self.document) for link in links]

    def _label(self, link: Link) -> str:
        return label_of(link.span(self.document))

    def _whole(self, entry: Entry, verdict: Verdict) -> Step:
        """A step that is all of an entry."""
        chain = entry.chain
        if chain is None:
            span, text = self.document.span_in(entry.place), _in_words(entry.given)
        else:
            sides = [side for side in chain.sides if side.formula is entry.place]
            span = self.document.span_in(entry.place, sides[0].span.start, sides[-1].span.end)
            tree = tree_of(chain)
            text = f"${source(tree)}$" if tree else ""
        return Step(span, verdict, text=text, label=label_of(span))


def _in_words(given: str) -> str:
    names, _, words = given.strip().rpartition(": ")
    is_property = bool(names) and words.replace("-", "").replace(" ", "").replace(".", "").isalpha()
    return f"${names}$: {words}" if is_property else f"${given.strip()}$" if given else ""

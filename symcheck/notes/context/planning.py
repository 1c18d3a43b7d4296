"""A note, read once from start to end, as its steps and the questions that they pose."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from symcheck.claims.dictionary.entries import Result
from symcheck.core.results import Step, Trouble
from symcheck.core.verdict import Verdict
from symcheck.latex import tree as t
from symcheck.latex.macros import definitions
from symcheck.latex.printer import source
from symcheck.latex.tokens import ReadError, Token
from symcheck.notes import scan
from symcheck.notes.context.asking import Asked, ask_about, ask_for_shapes, ask_of_working
from symcheck.notes.context.declarations import declared_by, stated_in
from symcheck.notes.context.facts import Fact, FactStore
from symcheck.notes.context.intent import Intent, intent_of
from symcheck.notes.context.lifetimes import Lifetimes, is_elsewhere, is_near
from symcheck.notes.context.plans import Origin, Plan, PlannedStep
from symcheck.notes.context.premises import Premise, Sort
from symcheck.notes.context.record_facts import (
    Row,
    annotations,
    is_used_by_its_chain,
    record_chain,
    set_to_zero,
)
from symcheck.notes.context.standard import own_results, with_density, with_standard
from symcheck.notes.context.usage import ranges_in, uses_in
from symcheck.notes.context.workings import workings
from symcheck.notes.options import NoteOptions
from symcheck.notes.prose import Cue
from symcheck.notes.steps.chains import Side
from symcheck.notes.steps.entries import Entry
from symcheck.notes.steps.links import (
    Link,
    given,
    is_declaration,
    links_of,
    settled_by_form,
    unchecked,
)
from symcheck.notes.steps.scopes import EXAMPLES, Scope
from symcheck.notes.steps.symbols import families, head_of
from symcheck.notes.steps.syntax_lints import unbalanced, unused_parameter
from symcheck.supervision import verdict_on

_NEARBY = 12  # entries
_EQUALS = Token("=", 0, 0)


def plan_of(document: scan.Document, entries: Sequence[Entry], options: NoteOptions) -> Plan:
    reader = _Reader(document, entries)
    reader.assume(options)
    for at, entry in enumerate(entries):
        count = len(reader.steps)
        try:
            reader.read(entry, entries[at + 1 : at + _NEARBY])
        except Exception as error:  # a failure inside symcheck costs one formula
            del reader.steps[count:]
            reader.add_whole(entry, verdict_on(error))
    headings = tuple(x for x in document.parts if isinstance(x, scan.Boundary) and x.text.strip())
    return Plan(replace(document, parts=headings), tuple(reader.steps), tuple(reader.troubles))


class _Reader:
    def __init__(self, document: scan.Document, entries: Sequence[Entry]) -> None:
        self.document = document
        self.entries = entries
        self.store = FactStore()
        self.lifetimes = Lifetimes(self.store, entries)
        self.steps: list[PlannedStep] = []
        self.troubles: list[tuple[int, Trouble]] = []
        self._workings = workings(entries, document.parts)
        self._first_steps: dict[Entry, int] = {}
        self.own: tuple[Result, ...] = ()
        self._unseen: dict[Scope, list[t.Tree]] = {}
        for entry in entries:
            self._unseen.setdefault(entry.place.within(EXAMPLES), []).extend(entry.trees)

    def assume(self, options: NoteOptions) -> None:
        formulas = self.document.formulas
        self.own, troubles = own_results(options.results)
        self.troubles += [(0, trouble) for trouble in troubles]
        for text in options.givens:
            try:
                macros = formulas[-1].macros if formulas else definitions(options.macros)
                self._begin(stated_in(text, macros, {Cue.DEFINE}, self.store), None, ())
            except ReadError as error:
                message = f"the given ${text}$ was not read: {error.message}"
                self.troubles.append((0, Trouble(message)))

    def read(self, entry: Entry, later: Sequence[Entry]) -> None:
        if not entry.is_goal:
            self.store.now = entry.part
        self._begin(uses_in(self._unseen.pop(entry.place.within(EXAMPLES), ())), entry, ())
        self._begin(ranges_in(entry.trees), entry, ())
        if entry.opens_formula:
            self._heed(entry)
        self._first_steps[entry] = len(self.steps)
        if entry.fault:
            self.add_whole(entry, unchecked(entry.fault))
        elif not entry.chain.sides:
            self._read_given(entry)
        elif is_declaration(entry) and entry not in self._workings:
            self._begin(declared_by(entry, self.store), entry, (len(self.steps),))
            self.add_whole(entry, given("declared"))
            self.steps.append(with_density(self.steps.pop(), entry, self.steps))
        elif links := links_of(entry):
            self._read_chain(links, later)
        else:
            self._read_lone_side(entry)
        if Cue.ABSURD in entry.cues:
            self.lifetimes.end_case()

    def _heed(self, entry: Entry) -> None:
        if Cue.OTHERWISE in entry.cues:
            self.lifetimes.end_case()
        if Cue.LIFTED in entry.cues:
            self.lifetimes.end_assumptions()
        if Cue.NEW_CASE in entry.cues or Cue.TASK in entry.cues:
            self.lifetimes.end_values(entry, of_equations_alone=Cue.NEW_CASE not in entry.cues)
        if Cue.SET_ZERO in entry.cues:
            for fact in list(set_to_zero(entry, self.store)):
                self.lifetimes.begin(fact)

    def _begin(
        self, premises: Iterable[Premise], entry: Entry | None, steps: tuple[int, ...]
    ) -> None:
        for premise in premises:
            self.lifetimes.begin(
                Fact(premise if entry else replace(premise, lasting=True), entry, steps)
            )

    def _read_given(self, entry: Entry) -> None:
        is_comment = isinstance(entry.written, scan.Given)
        warning = ""
        try:
            premises = stated_in(entry.given, entry.macros, entry.cues, self.store)
        except ReadError as error:
            warning = f"this given was not read: {error.message}"
        else:
            self._begin(premises, None if is_comment else entry, (len(self.steps),))
            is_shown = is_comment or any(x.is_worth_listing for x in premises)
            self.add_whole(entry, given("declared"), is_shown)
            facts = (x for x in premises if x.sort is not Sort.REMARK)
            if is_comment and any(self._families.isdisjoint(x.families) for x in facts):
                warning = "no formula has a name that this given is about: correct it or remove it"
        if is_comment and warning:
            trouble = Trouble(warning, self.document.span_in(entry.written), fatal=False)
            self.troubles.append((entry.written.source, trouble))

    @cached_property
    def _families(self) -> frozenset[str]:
        return frozenset().union(*(families(x) for entry in self.entries for x in entry.trees))

    def _read_lone_side(self, entry: Entry) -> None:
        side = entry.chain.sides[0]
        if side.tree is None:
            if entry.is_display and (lint := unbalanced([side], side)):
                self.add_whole(entry, lint)
        elif asked := ask_for_shapes(Link(entry, 0, side, _EQUALS, side), self.store):
            self.add_whole(entry, given(""), is_shown=False)
            self.steps[-1] = self._with(self.steps[-1], asked, entry)

    def _read_chain(self, links: Sequence[Link], later: Sequence[Entry]) -> None:
        entry = links[0].entry
        for fact in list(annotations(entry, len(self.steps), self.store)):
            self.lifetimes.begin(fact)
        rows: list[Row] = []
        for link in links:
            verdict = settled_by_form(link)
            is_judged = verdict is None
            intent = intent_of(link, self.store) if is_judged else _as_settled(verdict)
            rows.append(Row(link, len(self.steps), intent))
            planned = self._of_link(link, verdict or given(intent.settled or intent.otherwise))
            if not link.at and (worked := self._workings.get(entry)):
                before = tuple(self._first_steps[x] for x in worked.before)
                planned = self._of_link(link, given(""))
                planned = self._with(planned, ask_of_working(link, worked, before), entry)
            elif intent.repeats:
                planned = replace(planned, repeats=self._origin(intent.repeats, entry))
            elif intent.settled:
                planned = self._with(planned, ask_for_shapes(link, self.store), entry)
                planned = self._linted(planned, link, later)
            elif is_judged or not link.is_read or link.passes_over:
                is_left_new = bool(link.at) and bool(rows[-2].intent.settled)
                asked = ask_about(link, intent, is_left_new, self.store)
                planned = self._with(planned, asked, entry)
                if asked and link.passes_over:
                    passed = source(asked.question.link.sides[0])
                    planned = self._of_link(link, given(""))
                    planned = replace(self._with(planned, asked, entry), passes_over=passed)
            if is_judged or link.sign.text == ":=":
                planned = with_standard(planned, link, self.store, self.document.parts, self.own)
            self.steps.append(planned)
            if len(rows) == 1 and is_used_by_its_chain(rows[0]):
                record_chain(rows, self.store, self.lifetimes)
        record_chain(rows, self.store, self.lifetimes)

    def _linted(self, planned: PlannedStep, link: Link, later: Sequence[Entry]) -> PlannedStep:
        head = head_of(link.tree.sides[0]) if link.is_read and not link.at else None
        trees = [tree for entry in later for tree in entry.trees]
        lint = unused_parameter(head, link.tree.sides[1], trees) if head else None
        return replace(planned, step=replace(planned.step, verdict=lint)) if lint else planned

    def _with(self, planned: PlannedStep, asked: Asked | None, entry: Entry) -> PlannedStep:
        if asked is None:
            return planned
        facts = (fact for fact in reversed(asked.facts) if fact.premise.sort is not Sort.REMARK)
        origins = {fact.premise.key: self._origin(fact, entry) for fact in facts}
        return replace(planned, question=asked.question, origins=origins, offset=asked.offset)

    def _origin(self, fact: Fact, entry: Entry) -> Origin:
        return Origin(fact.steps, fact.remark, is_near(fact, entry), is_elsewhere(fact, entry))

    def _of_link(self, link: Link, verdict: Verdict) -> PlannedStep:
        formula, entry = link.right.formula, link.entry
        start = min(link.sign.start, link.right.span.start)
        span = self.document.span_in(formula, start, link.right.span.end)
        sides = _latex(link.left), link.sign.text, _latex(link.right)
        step = Step(span, verdict, *sides, continues=link.at > 0)
        whole = self.document.span_in(formula, link.left.span.start, link.right.span.end)
        is_alone = link.left.formula is formula and len(entry.chain.sides) == 2
        return PlannedStep(
            step,
            formula.source,
            start=(whole.line, whole.column) if is_alone else None,
            cues=entry.cues,
            is_display=entry.is_display,
            is_goal=entry.is_goal,
        )

    def add_whole(self, entry: Entry, verdict: Verdict, is_shown: bool = True) -> None:
        """A step that is all of an entry."""
        written = entry.written
        if sides := [side for side in entry.chain.sides if side.formula is written]:
            span = self.document.span_in(written, sides[0].span.start, sides[-1].span.end)
            text = f"${source(tree)}$" if (tree := entry.chain.tree) else ""
        else:
            span, text = self.document.span_in(written), _in_words(entry.given)
        step = Step(span, verdict, text=text)
        self.steps.append(PlannedStep(step, written.source, is_shown=is_shown))


def _as_settled(verdict: Verdict | None) -> Intent:
    return Intent(verdict.message if verdict and verdict.kind == "given" else "")


def _latex(side: Side) -> str:
    return side.formula.text[slice(*side.span)] if side.tree is None else source(side.tree)


def _in_words(text: str) -> str:
    names, _, words = text.strip().rpartition(": ")
    is_property = bool(names) and words.replace("-", "").replace(" ", "").replace(".", "").isalpha()
    return f"${names}$: {words}" if is_property else f"${text.strip()}$" if text else ""

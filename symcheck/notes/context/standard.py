"""What a question needs in order to be compared with the standard results."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from symcheck.claims.dictionary.entries import Result, marks_of, results_with
from symcheck.claims.dictionary.heads import formula_in
from symcheck.claims.dictionary.wording import trouble_with
from symcheck.core.results import Trouble
from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.notes import scan
from symcheck.notes.context.candidates import Candidates
from symcheck.notes.context.facts import FactStore
from symcheck.notes.context.plans import PlannedStep
from symcheck.notes.context.premises import Sort
from symcheck.notes.context.questions import Question, Standard, shifted
from symcheck.notes.prose import Cue
from symcheck.notes.steps.entries import Entry
from symcheck.notes.steps.links import Link, Purpose, links_of
from symcheck.notes.steps.symbols import families
from symcheck.supervision import guarded

_NOT_STATED = {Cue.DENIED, Cue.LOOSELY, Cue.APPROXIMATE}
# In the sentence that leads to the formula.
_OF_A_DENSITY = re.compile(
    r"(?i)(density|p\.?[dm]\.?f\.?|mass function|distribution|dichte|verteilung|密度|分布)[^.。]*$"
)
# Such a density may be written with one letter, and has another normalising constant.
_IN_THE_PLANE = re.compile(r"(?i)(two[- ]dimension|\b2-?d\b|radial|complex)[^.。]*$")
_PARTS_BEFORE = 8
_LETTERS_BEFORE = 400


def own_results(stated: Sequence[Result]) -> tuple[tuple[Result, ...], list[Trouble]]:
    """Those of a project that hold, each with its verdict, and what is wrong with the others."""
    held, troubles = [], []
    for result in stated:
        # Imported late: a plan otherwise needs no SymPy.
        from symcheck.claims.dictionary.judging import verdict_on

        verdict = guarded(partial(verdict_on, result))
        if verdict.holds:
            held.append(replace(result, verdict=verdict.kind))
        else:
            troubles.append(trouble_with(result, verdict))
    return tuple(held), troubles


def with_standard(
    planned: PlannedStep,
    link: Link,
    store: FactStore,
    parts: Sequence[scan.Part],
    own: tuple[Result, ...],
) -> PlannedStep:
    """A step that may give a density its formula has a question, even as a definition."""
    question = planned.question
    is_working = question and question.purpose is Purpose.SOLVES
    if not link.is_read or link.entry.cues & _NOT_STATED or planned.repeats or is_working:
        return planned
    formula = formula_in(link.tree)
    if not (formula or question):
        return planned
    marks = marks_of(source(formula.tree if formula else link.tree))
    results = results_with(marks, formula.of if formula else None, own)
    words = _words_before(link.entry.part, parts) if results else ""
    is_formula = bool(formula and results and (formula.is_sure or _OF_A_DENSITY.search(words)))
    is_formula &= not _IN_THE_PLANE.search(words)
    if is_formula and not (question and question.text):
        planned = _with_its_text(planned, link)
    if planned.question is None or not (results or own):
        return planned
    declared = [x.premise for x in store.about(families(link.tree), Sort.DECLARATION)][:4]
    named = tuple(x.name for x in results if x.is_named_in(words))
    bounds = (*(x.tree for x in link.entry.over if x.tree), *(x.tree for x in declared))
    standard = Standard(named, own, is_formula, bounds * is_formula)
    return replace(planned, question=replace(planned.question, standard=standard))


def with_density(planned: PlannedStep, entry: Entry, before: Sequence[PlannedStep]) -> PlannedStep:
    r"""A `\sim` that is concluded from the chain before it is compared with where that ended."""
    links, last = links_of(entry), before[-1].step if before else None
    if len(links) != 1 or links[0].sign.text != r"\sim" or not entry.is_derived or last is None:
        return planned
    start = next(at for at in reversed(range(len(before))) if not before[at].step.continues)
    signs = {x.step.relation for x in before[start:]}
    if r"\propto" not in signs or not signs <= {"=", r"\propto"} or entry.cues & _NOT_STATED:
        return planned
    planned = _with_its_text(planned, links[0])
    assert planned.question is not None
    standard = Standard(density=f"{before[start].step.left} = {last.right}")
    return replace(planned, question=replace(planned.question, standard=standard))


def _with_its_text(planned: PlannedStep, link: Link) -> PlannedStep:
    """With a question that has the row of its right side, for a mend to edit."""
    formula, row, left = link.right.formula, link.right.row, link.tree.sides[0]
    moved = shifted(link.tree, -row.start)
    assert isinstance(moved, t.Chain)
    tree = replace(moved, sides=(shifted(left, -left.span.end - 1), moved.sides[1]))
    question = planned.question or Question(tree, Purpose.STATES, Candidates())
    text = formula.text[row.start : row.end]
    question = replace(question, link=tree, text=text, macros=formula.macros, has_left_row=False)
    return replace(planned, question=question, offset=formula.start + row.start)


def _words_before(at: int, parts: Sequence[scan.Part]) -> str:
    """The last few sentences, back to the heading that they stand under."""
    found: list[str] = []
    for part in reversed(parts[max(0, at - _PARTS_BEFORE) : at]):
        if isinstance(part, scan.Words | scan.Boundary):
            found.insert(0, part.text)
        if isinstance(part, scan.Boundary) and part.text.strip():
            break
    return " ".join(" ".join(found)[-_LETTERS_BEFORE:].split())

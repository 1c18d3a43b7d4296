"""One link to the question that it poses, if it poses one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.tree import Tree
from symcheck.notes.context.candidates import Candidates, gather
from symcheck.notes.context.facts import Fact, FactStore
from symcheck.notes.context.intent import Intent
from symcheck.notes.context.premises import Premise, Sort
from symcheck.notes.context.questions import Question, shifted
from symcheck.notes.context.workings import Worked
from symcheck.notes.prose import Cue
from symcheck.notes.steps.alternatives import either
from symcheck.notes.steps.links import EQUALS, JUDGED, Link, Purpose, equation, links_of
from symcheck.notes.steps.side_conditions import is_comparison
from symcheck.notes.steps.symbols import families, head_of


@dataclass(frozen=True)
class Asked:
    question: Question
    facts: Sequence[Fact]  # those that its candidates are of
    offset: int = 0  # where its text starts in the source


def ask_about(link: Link, intent: Intent, is_left_new: bool, store: FactStore) -> Asked | None:
    """`is_left_new` says that no earlier step is about its left side."""
    before, after = _row_beside(link, -1), _row_beside(link, 1)
    if link.passes_over and before and link.right.tree:
        passing = replace(link, left=link.entry.chain.sides[link.at - 1])
        asked = ask_about(passing, intent, False, store)
        return asked and replace(asked, question=replace(asked.question, before=None))
    if not link.is_read or link.sign.text not in JUDGED:
        return None
    purpose = link.purpose
    if purpose is Purpose.CONDITION and intent.solves:
        purpose = Purpose.STANDS
    elif purpose is Purpose.STANDS and intent.is_worked_out:
        purpose = Purpose.CONTINUES
    rows = [*link.tree.sides, *filter(None, [after])]
    candidates, facts = gather(link, rows, intent, store)
    conditions = tuple(x.tree for x in link.entry.over if is_comparison(x) and x.tree)
    first = link.entry.trees[0] if link.at else None
    question = Question(link.tree, purpose, candidates, first, before, after, conditions)
    if purpose is Purpose.CONDITION:
        return Asked(question, facts)
    return _with_text(question, facts, link, is_left_new)


def ask_of_working(link: Link, worked: Worked, steps: tuple[int, ...]) -> Asked:
    """`steps` are those of the line before."""
    before = either([links_of(entry)[0].tree for entry in worked.before])
    sort = Sort.EQUATION if before.signs[0].text == "=" else Sort.DECLARATION
    fact = Fact(Premise(before, sort, stated=True), worked.before[-1], steps)
    others = tuple(links_of(x)[0].tree for x in worked.line if x is not link.entry)
    candidates = Candidates(sources=(fact.premise,))
    question = Question(
        link.tree, Purpose.SOLVES, candidates, alternatives=others, is_task=worked.is_task
    )
    return _with_text(question, [fact], link, False)


def _with_text(question: Question, facts: Sequence[Fact], link: Link, is_left_new: bool) -> Asked:
    """That of the sides which a mend may edit."""
    formula, left, right = link.right.formula, link.left, link.right
    is_left_editable = left.formula is formula and left.span.start < left.span.end
    start = (left if is_left_editable else right).row.start
    question = replace(
        question,
        link=_placer(question.link)(start, is_left_editable),
        editable=(0, 1) if is_left_editable and (not link.at or is_left_new) else (1,),
        has_left_row=is_left_editable,
        text=formula.text[start : right.row.end],
        macros=formula.macros,
    )
    return Asked(question, facts, formula.start + start)


@t.remembered
def _placer(link: Tree) -> Callable[[int, bool], t.Chain]:
    """Gives the link with spans that count from `start`, and the same tree each time."""

    @cache
    def placed(start: int, is_left_editable: bool) -> t.Chain:
        tree = shifted(link, -start)
        assert isinstance(tree, t.Chain)
        if is_left_editable:
            return tree
        left, right = tree.sides  # it must not matter where the left side stands
        return replace(tree, sides=(shifted(left, -left.span.end - 1), right))

    return placed


def _row_beside(link: Link, direction: int) -> Tree | None:
    """The next row or the one before, if it is equal to this link's."""
    chain, at = link.entry.chain, link.at + direction
    signs = chain.signs[chain.is_open :]
    if not (0 <= at < len(signs) and link.is_equation and signs[at].text in EQUALS):
        return None
    other = Link(link.entry, at, chain.sides[at], signs[at], chain.sides[at + 1])
    return None if other.is_set_to_zero else (other.right if direction > 0 else other.left).tree


def ask_for_shapes(link: Link, store: FactStore) -> Asked | None:
    """Of what claims nothing, if the note has declared an array in it."""
    entry = link.entry
    if not link.is_read or not link.is_equation or Cue.DENIED in entry.cues:
        return None
    is_explained = not entry.is_display and entry.cues & {Cue.DEFINE, Cue.CONDITION, Cue.MENTIONED}
    if link.left is link.right and is_explained:
        return None  # as in "we denote the inverse by ..."
    parts = list(t.walk(link.tree))
    is_bare = all(mention(side) and head_of(side) for side in link.tree.sides)
    if is_bare or any(isinstance(part, t.Dots) for part in parts):
        return None
    declared = store.about(families(link.tree), Sort.DECLARATION)
    if not any(
        x.premise.gives_shape and isinstance(x.premise.sides[1], t.Script) for x in declared
    ):
        return None
    found, facts = gather(link, link.tree.sides, Intent(), store)
    shapes = tuple(x for x in found.declarations if not x.is_of_chance)
    candidates = Candidates(declarations=shapes, remarks=found.remarks)
    return Asked(Question(equation(*link.tree.sides), Purpose.SHAPES, candidates), facts)

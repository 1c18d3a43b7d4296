"""The shapes in formulas that claim nothing, and what formulas show of their names' shapes."""

from collections.abc import Sequence
from dataclasses import replace

from symcheck.core.verdict import Kind, Verdict
from symcheck.latex import tree as t
from symcheck.latex.meaning import interpret
from symcheck.latex.reading import WIDE, Given
from symcheck.latex.tree import Tree
from symcheck.notes.declarations import declarations_of
from symcheck.notes.links import EQUALS, Link
from symcheck.notes.misshapes import is_plainly_misshapen
from symcheck.notes.oddities import unbalanced
from symcheck.notes.page import Entry
from symcheck.notes.premises import Ledger, Premise, Sort, head_of
from symcheck.notes.prose import Cue
from symcheck.notes.selection import Circumstances, Selection
from symcheck.notes.trials import attempt, equation, link_of, reading_for, shapes_only
from symcheck.notes.usage import Usage


class Shaper:
    def __init__(self, ledger: Ledger, usage: Usage) -> None:
        self.ledger = ledger
        self.usage = usage

    def learn_from(self, entry: Entry) -> None:
        """A name that is a matrix anywhere in a chain is one all through it, and after it."""
        assert entry.chain is not None
        sides = entry.trees
        if len(sides) < 2 or any(sign.text not in EQUALS for sign in entry.chain.signs):
            return
        chain = t.Chain(
            sides[0].span, tuple(sides), (t.Sign(sides[0].span, "="),) * (len(sides) - 1)
        )
        known = declarations_of(self.ledger.alphabet.symbols(chain), self.ledger)
        known = [premise for premise in known if not premise.is_of_chance]
        reading = reading_for([chain], known, self.usage)
        meaning = interpret([chain], reading, [premise.given for premise in known])
        # A derivative by a matrix may fit no shapes, which is no sign of a new use of the letter.
        matrices = {x.name for x in reading.preferred if x.rows == x.cols == WIDE}
        kept = matrices & {x.name for x in meaning.varied}
        self.usage.note_shapes(x for x in meaning.variables if x.name not in kept)

    def of_lone_side(self, entry: Entry) -> Verdict | None:
        assert entry.chain is not None
        side = entry.chain.sides[0]
        if side.tree is None:
            return unbalanced([side], side) if entry.is_display else None
        if not entry.is_display and entry.roles & {Cue.DEFINE, Cue.CONDITION, Cue.MENTIONED}:
            return None  # as in "we denote the inverse by ..."
        return self._clash(equation(side.tree, side.tree)) if self._has_shapes(side.tree) else None

    def check_givens(self, links: Sequence[Link]) -> None:
        for link in links:
            if not (link.is_given and link.is_read and self._has_shapes(link.tree)):
                continue
            left = link.tree.sides[0]
            if link.sign.text in EQUALS:
                link.verdict = self._clash(link.tree) or link.verdict
            elif link.sign.text == r"\in" and link.at and not head_of(left):
                link.verdict = self._is_not_in(left, link.tree) or link.verdict

    def _has_shapes(self, tree: Tree) -> bool:
        if any(isinstance(part, t.Dots) for part in t.walk(tree)):
            return False
        if not any(isinstance(part, t.Product | t.Terms | t.Script) for part in t.walk(tree)):
            return False
        known = declarations_of(self.ledger.alphabet.symbols(tree), self.ledger)
        return any(x.sides and isinstance(x.sides[-1], t.Script) for x in known)

    def _is_not_in(self, value: Tree, membership: t.Chain) -> Verdict | None:
        space = membership.sides[1]
        member = t.Name(space.span, r"\text{a member}")
        tree = link_of(member, membership.signs[0], space)
        symbols = self.ledger.alphabet.symbols(tree)
        premise = Premise(Given(tree), Sort.DECLARATION, self.ledger.now, symbols)
        return self._clash(equation(value, member), premise)

    def _clash(self, link: t.Chain, *more: Premise) -> Verdict | None:
        selection = Selection(link, self.ledger, Circumstances())
        premises = [*selection.declarations([], of_chance=False), *more]
        trial = attempt(link, premises, reading_for([link], premises, self.usage), shapes_only)
        if trial.unread or not trial.is_misshapen:
            return None
        if is_plainly_misshapen(trial, self.ledger):
            return trial.verdict
        if link.sides[0] != link.sides[1]:
            self._put_to_new_use(premises)
        elif is_plainly_misshapen(trial, self.ledger, however_old=True):
            return replace(trial.verdict, kind=Kind.DOUBTFUL)
        return None

    def _put_to_new_use(self, premises: Sequence[Premise]) -> None:
        """A definition that fits no old declaration shows that the letters mean something else."""
        for premise in filter(self.ledger.is_stale, premises):
            for symbol in (
                self.ledger.alphabet.symbols(premise.sides[0]) if premise.gives_shape else ()
            ):
                self.ledger.forget(symbol)
                self.usage.forget(symbol)

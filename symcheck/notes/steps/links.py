"""One relation sign with its two sides, and what its form and the words say that it is for."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from symcheck.core.verdict import Kind, Verdict
from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.tokens import Token
from symcheck.latex.tree import Tree
from symcheck.notes.prose import Cue
from symcheck.notes.steps.chains import Side
from symcheck.notes.steps.entries import Entry
from symcheck.notes.steps.symbols import is_derivative, mentions, spelling, variables
from symcheck.notes.steps.syntax_lints import unbalanced

EQUALS = ("=", ":=", "=:", r"\equiv")
BOUNDS = ("<", ">", r"\le", r"\ge", r"\ne", r"\succ", r"\succeq")
KINDS = (r"\in", r"\sim")
SUPPOSING = frozenset({Cue.ASSUME, Cue.CONDITION})
JUDGED = (*EQUALS, "<", ">", r"\le", r"\ge", r"\approx", r"\propto")
_MOST_LINKS_KEPT = 6


class Purpose(Enum):
    CONTINUES = auto()  # it takes a chain one row further, or works out its first side
    FOLLOWS = auto()  # it is announced as a consequence, or is what a proof was for
    SOLVES = auto()  # it is a line in solving for one unknown
    STANDS = auto()  # nothing says whether it is claimed
    CONDITION = auto()  # it is supposed, imposed or to be solved
    SHAPES = auto()  # it claims nothing, but its shapes must fit
    STATES = auto()  # it claims nothing, but may be meant as a standard result


@dataclass(frozen=True, eq=False)
class Link:
    entry: Entry
    at: int
    left: Side
    sign: Token
    right: Side

    @cached_property
    def tree(self) -> t.Chain:
        assert self.left.tree is not None and self.right.tree is not None
        text = "=" if self.is_equation else self.sign.text
        sign = t.Sign(t.Span(self.sign.start, self.sign.end), text)
        return link_of(self.left.tree, sign, self.right.tree)

    @property
    def is_read(self) -> bool:
        return self.left.tree is not None and self.right.tree is not None

    @property
    def passes_over(self) -> bool:
        """Its left side cannot be read or is left out, so the one before that is compared."""
        if not (isinstance(self.left.tree, t.Dots) and self.at and self.is_equation):
            return self.left.tree is None
        # In `x_1 = \dots = x_n` the dots stand for more names, and not for working.
        ends = self.entry.chain.sides[self.at - 1].tree, self.right.tree
        one, other = (re.sub(r"\w", "", spelling(x)) if x else "" for x in ends)
        return one != other

    @property
    def is_equation(self) -> bool:
        return self.sign.text in EQUALS

    @cached_property
    def purpose(self) -> Purpose:
        entry = self.entry
        if self.is_set_to_zero or (Cue.TASK in entry.cues and self._ends_a_task):
            return Purpose.CONDITION
        if self.at:
            is_listed = entry.cues & SUPPOSING and self._are_values and not entry.is_derived
            return Purpose.CONDITION if is_listed else Purpose.CONTINUES
        if entry.is_goal or (entry.is_derived and not entry.cues & SUPPOSING):
            return Purpose.FOLLOWS
        is_supposed = entry.cues & SUPPOSING and Cue.MAIN_CLAUSE not in entry.cues
        return Purpose.CONDITION if is_supposed else Purpose.STANDS

    @property
    def _ends_a_task(self) -> bool:
        return self.at == len(self.entry.chain.sides) - 2

    @property
    def _are_values(self) -> bool:
        """As in `a = b = 2`."""
        return bool(self.entry.trees) and not variables(self.entry.trees[-1])

    @cached_property
    def is_set_to_zero(self) -> bool:
        if not (self.is_equation and self.is_read):
            return False
        if any(token.text == "!" for token in self.sign.note):
            return True
        is_announced = Cue.SET_ZERO in self.entry.cues and self.entry.opens_formula
        is_of_slope = any(map(is_derivative, self.entry.trees[:2]))
        return any(map(is_zero, self.tree.sides)) and (is_announced or is_of_slope)

    @property
    def is_update(self) -> bool:
        """As in `w = w - g`, which says nothing of the old value."""
        left, right, cues = self.left.tree, self.right.tree, self.entry.cues
        if self.at or left is None or right is None or not mention(left) or self.entry.is_implied:
            return False
        is_own = isinstance(right, t.Terms) and right.terms[0] == left
        is_announced = self.sign.text == ":=" or Cue.UPDATE in cues
        is_a_start = Cue.START in cues and not any(mentions(right))
        return is_own or is_a_start or (is_announced and left in t.walk(right))


def links_of(entry: Entry) -> list[Link]:
    sides, signs = entry.chain.sides, entry.chain.signs[entry.chain.is_open :]
    return [Link(entry, at, sides[at], x, sides[at + 1]) for at, x in enumerate(signs)]


def settled_by_form(link: Link) -> Verdict | None:
    """The verdict on a sign that is not to be judged, whatever the facts are."""
    if Cue.DENIED in link.entry.cues:
        return given("the note itself denies it")
    if not link.is_read:
        return _unread(link)
    sign, kinds = link.sign.text, [type(side) for side in link.tree.sides]
    if sign not in JUDGED:
        is_statement = not link.at or sign in KINDS
        return given("a statement") if is_statement else unchecked(f"${sign}$ is not checked")
    if t.Listing in kinds:
        advice = "a side is a list, which has no value: take out the comma"
        return unchecked(advice) if link.at else given("a statement")
    if t.Dots in kinds:
        return unchecked("steps are left out here: write one of them in place of the dots")
    if (
        sign == r"\approx"
        and (names := variables(link.tree.sides[1]))
        and names.isdisjoint(variables(link.tree.sides[0]))
    ):
        return unchecked(
            "an approximation is checked only as a rounded number or a Taylor polynomial"
        )
    if link.is_equation and link.is_update:
        return given("an update")
    return given("a definition") if sign in (":=", "=:") else None


def _unread(link: Link) -> Verdict:
    for side in (link.right, *[link.left] * (link.at == 0)):
        if lint := unbalanced(link.entry.chain.sides, side):
            return lint
    return unchecked(str(link.right.error or link.left.error))


def is_declaration(entry: Entry) -> bool:
    r"""A chain such as `0 < p < 1` or `x \in \mathbb{R}^n`, in which nothing is worked out."""
    signs = {sign.text for sign in entry.chain.signs}
    if not signs or entry.chain.tree is None or Cue.DENIED in entry.cues:
        return False
    if signs <= {*KINDS, r"\perp", r"\ne", r"\succ", r"\succeq"}:
        return True
    first, *inner, _ = entry.trees if len(entry.trees) > 1 else entry.trees * 2
    is_range = isinstance(first, t.Number) and bool(inner) and all(map(mention, inner))
    names = [variables(side) for side in entry.trees]
    if len(names) == 2 and names[0] == names[1] and len(names[0]) > 1:
        return False  # as the triangle inequality, which can be judged
    return signs <= set(BOUNDS) and (is_range or all(map(_is_simple, entry.trees)))


def _is_simple(side: Tree) -> bool:
    if isinstance(side, t.Listing | t.Terms | t.Signed | t.Fraction):
        return all(map(_is_simple, t.children(side)))
    if isinstance(side, t.Group):
        return _is_simple(side.body)
    return isinstance(side, t.Number | t.Name | t.Sign | t.Dots) or mention(side) is not None


def is_zero(tree: Tree) -> bool:
    zero = tree.base if isinstance(tree, t.Script) and tree.sup is None else tree
    return spelling(zero).removeprefix(r"\mathbf").removeprefix(r"\vec") == "0"


def link_of(left: Tree, sign: t.Sign, right: Tree) -> t.Chain:
    """The same sides give the same tree again, with all that it remembers."""
    made = _links_to(right)
    key = id(left), sign.text, sign.span, sign.note  # `made` keeps `left`, and so its id
    if key not in made:
        if len(made) >= _MOST_LINKS_KEPT:
            made.clear()
        made[key] = t.Chain(t.spanning(left, right), (left, right), (sign,))
    return made[key]


@t.remembered
def _links_to(right: Tree) -> dict[object, t.Chain]:
    return {}


def equation(left: Tree, right: Tree) -> t.Chain:
    return link_of(left, t.Sign(right.span, "="), right)


def given(message: str) -> Verdict:
    return Verdict(Kind.GIVEN, message)


def unchecked(message: str) -> Verdict:
    return Verdict(Kind.UNCHECKED, message)

"""What an author means by a sign: a claim, a definition, a condition or a bare statement."""

from collections.abc import Sequence
from functools import cached_property

from symcheck.core.verdict import Verdict
from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.tree import Tree
from symcheck.notes.differences import alike
from symcheck.notes.keeping import Keeper
from symcheck.notes.links import EQUALS, Link, given, is_update, unchecked
from symcheck.notes.premises import Head, Sort, head_of
from symcheck.notes.prose import Cue
from symcheck.notes.symbols import INDEX, family, has_chance, is_derivative, spelling, without_hat

_JUDGED = (*EQUALS, "<", ">", r"\le", r"\ge", r"\approx", r"\propto")
_A_LIST = "a side is a list, which has no value: take out the comma"
_SUPPOSING = {Cue.ASSUME, Cue.CONDITION}
_SETTING_UP = {Cue.DEFINE, Cue.WHERE, *_SUPPOSING}
_KNOWN_TO_ALL = ("p", "P", "Pr", "q", "I", "H", "N", "KL", "B", r"\Gamma", r"\sigma")


class Intent:
    def __init__(self, link: Link, chain: Sequence[Link], keeper: Keeper) -> None:
        self.link = link
        self.first = chain[0]
        self.keeper = keeper
        self.ledger = keeper.ledger
        self.symbols = keeper.ledger.alphabet.symbols
        self.left, self.right = link.tree.sides
        self.roles = link.entry.roles

    def without_checking(self) -> Verdict | None:
        sign, is_first = self.link.sign.text, self.link is self.first
        if sign not in _JUDGED:
            is_statement = is_first or sign in (r"\in", r"\sim")
            return given("a statement") if is_statement else unchecked(f"${sign}$ is not checked")
        if t.Listing in (type(self.left), type(self.right)):
            return given("a statement") if is_first else unchecked(_A_LIST)
        if t.Dots in (type(self.left), type(self.right)):
            return unchecked("steps are left out here: write one of them in place of the dots")
        if sign == r"\approx" and not _has_decimal(self.right):
            return unchecked("an approximation is checked only if it is a rounded number")
        if sign == r"\propto" and is_first and not self.ledger.versions(self.left):
            return None if self.link.entry.is_derived else given("a statement")
        if sign not in EQUALS:
            return None
        if is_update(self.link):
            return given("an update")
        if sign in (":=", "=:"):
            return given("a definition")
        return self._as_repetition() or (given("a definition") if self._defines else None)

    def if_it_fails(self) -> Verdict | None:
        """What is no identity may be a condition or a definition, if the note says so."""
        assert self.link.outcome is not None
        if self.is_set_to_zero:
            return given("a condition: it is set to zero")
        if self.link.outcome.trial.is_misshapen:
            is_renewed = self.link.restated is not None and self.is_renewed
            if is_renewed:
                self.link.restated = None
            return given("a definition") if is_renewed else None
        if self.is_supposed:
            return given("an assumption")
        if self.link is self.first and self._is_model():
            return given("a definition")
        is_slight = head_of(self.left) is not None or not self.link.entry.is_display
        if self._is_set_up and is_slight and self.symbols(self.link.tree):
            return given("a definition" if head_of(self.left) else "a statement")
        return None

    def _is_model(self) -> bool:
        """A density that is given a formula for the first time."""
        is_law = head_of(self.left) is not None and self.keeper.definable(self.left) is None
        is_explicit = not has_chance(self.right) and self.link.sign.text in EQUALS
        return is_law and is_explicit and not self.link.restated and not self.link.entry.is_derived

    @property
    def _is_set_up(self) -> bool:
        is_said = bool(self.roles & (_SETTING_UP | {Cue.RECALL}))
        is_worked_out = self.link.entry.is_derived or (
            self.link.entry.is_goal and self.link.restated is not None
        )
        return is_said and self.link is self.first and not is_worked_out

    @cached_property
    def is_set_to_zero(self) -> bool:
        if self.link.sign.text not in EQUALS:
            return False
        if any(token.text == "!" for token in self.link.sign.note):
            return True
        if not (_is_zero(self.right) or _is_zero(self.left)):
            return False
        is_announced = Cue.SET_ZERO in self.roles and self.link.entry.opens_formula
        return is_announced or any(map(is_derivative, self.link.entry.trees[:2]))

    @cached_property
    def is_supposed(self) -> bool:
        if not self.roles & _SUPPOSING or self.is_solving:
            return False
        goes_on_supposing = self.first.is_given and not self.symbols(self.link.entry.trees[-1])
        return self.link is self.first or goes_on_supposing

    @cached_property
    def is_solving(self) -> bool:
        """Whether the left side is an unknown of the last equation that it had a part in."""
        found = mention(self.left)
        if found is None or self.link is not self.first or self.roles & {Cue.DEFINE, Cue.WHERE}:
            return False
        names = {family(found.primed), family(without_hat(found.stem))}
        known = (
            x for x in self.ledger.about(names) if x.sort not in (Sort.DECLARATION, Sort.IDENTITY)
        )
        last = next(known, None)
        if self.link.entry.is_derived and self.ledger.last_equation(names) is not None:
            return True
        if last is None or last.setting.section != self.ledger.now.section:
            return False
        is_announced = self.link.entry.implied_by is not None or Cue.SOLVE in self.roles
        is_fresh = last.setting.passage + 3 >= self.ledger.now.passage
        is_about_another = family(last.defines) not in names
        return is_about_another and (is_announced or (last.sort is Sort.EQUATION and is_fresh))

    @property
    def is_renewed(self) -> bool:
        """Whether a name gets another value, and no equation is cited to account for it."""
        found = head_of(self.left)
        is_name = found is not None and self.keeper.definable(self.left) is not None
        return is_name and not self.link.entry.cited and not self.link.entry.is_derived

    @property
    def is_another_case(self) -> bool:
        """Whether the name's last value was in another item, or is listed beside this one."""
        last, entry = self.link.restated, self.link.entry
        assert last is not None
        is_inline = not (entry.is_display or getattr(last.source, "is_display", True))
        is_beside = is_inline and last.setting == entry.setting
        return is_beside or not self.ledger.is_in_this_item(last)

    @property
    def is_bare_statement(self) -> bool:
        """Whether nothing in the note presents the equation as worked out."""
        entry = self.link.entry
        if self.link is not self.first or (entry.is_derived and not entry.is_goal):
            return False
        if is_derivative(self.left) and self.link.outcome and self.link.outcome.trial.fails:
            return self._is_set_up
        is_named = head_of(self.left) is not None and self.link.restated is None
        is_named &= not (self.is_solving and self.link.follows)
        return is_named or self._is_set_up or not entry.is_display or entry.is_goal

    def _as_repetition(self) -> Verdict | None:
        versions = self.ledger.versions(self.left) if self.link is self.first else []
        earlier = next((x for x in versions[:3] if alike(x.sides[1], self.right)), None)
        if earlier is None or (self.link.entry.is_goal and earlier.checked and not earlier.stated):
            return None
        self.link.restated = earlier
        message = f"it repeats {earlier.given.label}"
        if earlier.checked or self.link.entry.is_goal:
            return given(message)
        return unchecked(f"{message}, which was not checked")

    @property
    def _defines(self) -> bool:
        left, right = head_of(self.left), head_of(self.right)
        if self.link is self.first and self.keeper.logged(self.left):
            return self.keeper.logged(self.right) is None and not isinstance(self.right, t.Function)
        is_fresh = self.link is self.first and not self.ledger.versions(self.left)
        if is_fresh and left and self._introduces(left):
            return True
        return not self.is_solving and any(head and self._is_new(head) for head in (left, right))

    def _is_new(self, head: Head) -> bool:
        """Whether no equation has had this name in it, and no convention gives it a meaning."""
        name = head.name
        symbol = self.ledger.alphabet.symbol(name)
        if name.sup is not None and head.arguments is not None:
            return not self.ledger.definitions(self.ledger.key(head))
        if self.ledger.meanings(name) or not self.symbols(name.letter) or name.primes:
            return False
        if name.stem.startswith(r"\bar") or INDEX in symbol:
            return False
        if head.arguments is not None and name.letter.text in _KNOWN_TO_ALL:
            return False
        others = (x for x in self.link.entry.trees if head_of(x) != head)
        if any(symbol in self.symbols(tree) for tree in others if tree in (self.left, self.right)):
            return False
        is_result = self.link is not self.first and head is not head_of(self.left)
        if is_result and any(
            symbol in self.symbols(x) for x in self.link.entry.trees[: self.link.at]
        ):
            return False
        return not any(symbol in x.symbols for x in self.ledger.about([family(symbol)]))

    def _introduces(self, head: Head) -> bool:
        """Whether the first side of a chain is being given a meaning, and not being solved for."""
        is_set_up = bool(self.roles & _SETTING_UP) and not self.link.entry.is_derived
        if head.arguments is None:
            return not self.is_solving and (is_set_up or not self.ledger.meanings(head.name))
        if head.name.primes and self.ledger.meanings(head.name):
            return False
        if self.keeper.definable(self.left) is None:
            return is_set_up
        earlier = [head_of(x.sides[0]) for x in self.ledger.definitions(self.ledger.key(head))[:1]]
        is_alike = any(x and len(x.arguments or ()) == len(head.arguments) for x in earlier)
        return is_set_up or not is_alike


def _has_decimal(tree: Tree) -> bool:
    return any("." in part.text for part in t.walk(tree) if isinstance(part, t.Number))


def _is_zero(tree: Tree) -> bool:
    zero = tree.base if isinstance(tree, t.Script) and tree.sup is None else tree
    return spelling(zero).removeprefix(r"\mathbf").removeprefix(r"\vec") == "0"

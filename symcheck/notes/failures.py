"""What can be seen of a link that does not hold, before anything is concluded from it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from symcheck.claims.mend.sites import size
from symcheck.core.nodes import Role as Part
from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.printer import source
from symcheck.latex.reading import Doubt
from symcheck.notes.differences import alike
from symcheck.notes.establishing import Establisher, Outcome
from symcheck.notes.evidence import is_numeric, strangers
from symcheck.notes.links import EQUALS, Link
from symcheck.notes.premises import Sort
from symcheck.notes.prose import Cue
from symcheck.notes.symbols import has_chance, is_derivative, mentions
from symcheck.notes.trials import equation

_NO_CLAIMS = {Cue.DEFINE, Cue.WHERE, Cue.ASSUME, Cue.CONDITION, Cue.SOLVE, Cue.SET_ZERO}


class Failure:
    """Of one link, among the others of its chain."""

    def __init__(self, link: Link, chain: Sequence[Link], establisher: Establisher) -> None:
        assert link.outcome is not None
        self.link = link
        self.outcome: Outcome = link.outcome
        self.trial = link.outcome.trial
        self.before = chain[link.at - 1] if link.at else None
        self.after = chain[link.at + 1] if link.at + 1 < len(chain) else None
        self.establisher = establisher
        self.ledger = establisher.ledger

    @cached_property
    def strangers(self) -> tuple[set[str], set[str]]:
        """The names that the left side loses, and those that the right side gains."""
        lost, gained = strangers(self.trial.claim, self.trial.facts)
        trees = [self.trial.link, *(premise.given.tree for premise in self.trial.premises)]
        integrals = (x for tree in trees for x in t.walk(tree) if isinstance(x, t.Integral))
        bound = {source(x.variable) for x in integrals if x.variable}
        return lost - bound, gained - bound

    @cached_property
    def rejoins(self) -> bool:
        """Whether the row after the next sign is right again, so that only this one is off."""
        after, link = self.after, self.link
        if not self.trial.tells or after is None or after.holds or after.imposed:
            return False
        if not after.is_read or link.sign.text not in EQUALS or after.sign.text not in EQUALS:
            return False
        if self.strangers[1]:
            return False
        start = link.restated.sides[1] if link.restated else link.tree.sides[0]
        end = after.tree.sides[1]
        circumstances = replace(self.outcome.selection.circumstances, varying=frozenset())
        is_same = alike(start, end)
        return not is_same and self.establisher.establish(equation(start, end), circumstances).holds

    @cached_property
    def is_numeric(self) -> bool:
        """A name may just be given another value, and a value from long ago may have lapsed."""
        left, last = self.link.tree.sides[0], self.link.restated
        is_renewed = self.link.at == 0 and mention(left) is not None
        is_renewed &= not isinstance(left, t.Script) or last is not None
        is_old = any(map(self.ledger.is_stale, self.trial.premises))
        is_sure = not (is_renewed or is_old or self.outcome.unheeded)
        was_set = last is not None and (isinstance(last.sides[1], t.Number) or not self.is_derived)
        return is_numeric(self.trial) and (is_sure or not (self.trial.facts or was_set))

    @cached_property
    def looks_like_an_identity(self) -> bool:
        """A failing equation between expressions in the very same names, which nothing sets up."""
        left, right = self.link.tree.sides
        symbols = self.ledger.alphabet.symbols
        if not self.trial.fails or self.link.entry.roles & _NO_CLAIMS or self.link.restated:
            return False
        if any(self.strangers) or self.outcome.unheeded or not (symbols(left) and symbols(right)):
            return False
        is_open = any(x.role is not Part.VALUE or x.random for x in self.trial.meaning.variables)
        is_simple = mention(left) or mention(right) or has_chance(self.trial.link)
        is_worked_out = is_derivative(left) and not self.trial.guesses(Doubt.ROLE)
        return self.link.sign.text in EQUALS and not is_simple and (is_worked_out or not is_open)

    @property
    def is_derived(self) -> bool:
        return bool(self.link.at or self.link.entry.is_derived or self.link.entry.is_goal)

    @property
    def is_unsure(self) -> bool:
        """Whether something could not be taken into account."""
        return bool(self.trial.may_fail or self.outcome.unheeded)

    @property
    def is_beyond_one_slip(self) -> bool:
        """No one slip brings in or loses so many names."""
        lost, gained = self.strangers
        is_derived_away = any(isinstance(x, t.Derivative) for x in t.walk(self.trial.link))
        return len(gained) > 1 or (len(lost) > 2 and not is_derived_away)

    @property
    def is_long_shot(self) -> bool:
        """Whether the failure has another explanation, and nothing beside it speaks for a slip."""
        is_beside_truth = any(link and link.holds for link in (self.before, self.after))
        is_unclear = self.is_unsure or bool(self.strangers[1])
        is_announced = self.link.at == 0 and self.link.entry.is_derived and not self.trial.may_fail
        return is_unclear and not (self.rejoins or is_beside_truth or is_announced)

    @property
    def puts_in_a_moment(self) -> bool:
        lost, gained = self.strangers
        return not gained and any(x.random and x.name in lost for x in self.trial.meaning.variables)

    @property
    def is_under_a_law(self) -> bool:
        """What an expectation with a subscript averages, and how far it reaches, is a guess."""
        return any(x.letter.text == "E" and x.sub for x in mentions(self.trial.link))

    @property
    def may_be_a_condition(self) -> bool:
        r"""`U^T U = I` and `\sum_i p_i = 1` say something of their names, and are no slips."""
        sides = (*self.trial.link.sides, *self.link.tree.sides)
        is_constant = not all(map(self.ledger.alphabet.symbols, sides))
        is_ordered = self.link.sign.text not in EQUALS and not self.link.at
        is_unfounded = not (self.link.follows or self.outcome.selection.needed)
        is_in_passing = self.outcome.selection.circumstances.in_passing
        return (is_constant and (is_unfounded or is_in_passing)) or is_ordered

    @property
    def editable(self) -> tuple[int, ...]:
        is_vouched_for = self.before is not None and (
            self.before.holds or (self.before.is_given and not (self.after and self.after.holds))
        )
        return (1,) if is_vouched_for or self.rejoins or self.link.is_bridge else (0, 1)

    @property
    def repeats_the_name_above(self) -> bool:
        """As when a row of definitions is copied, and its name is left unchanged."""
        last, entry = self.link.restated, self.link.entry
        if last is None or last.sort is not Sort.DEFINITION or not all(self.strangers):
            return False
        is_beside = getattr(last.source, "part", None) == entry.part and entry.is_display
        if not is_beside or entry.over or entry.is_derived or last.given.over or self.after:
            return False
        is_a_list = len(self.ledger.definitions(last.defines)) > 1
        return not is_a_list and len({size(side) for side in self.trial.link.sides}) == 1

    @property
    def is_all_understood(self) -> bool:
        near = [link for link in (self.before, self.after) if link is not None]
        are_settled = all(x.holds or x.is_given for x in near) and any(x.holds for x in near)
        is_worked_out = self.link.entry.is_display or any(x.holds for x in near[1:])
        return are_settled and is_worked_out and not self._is_guessed and not self.outcome.unheeded

    @property
    def reworks_the_last_formula(self) -> bool:
        """A display that takes up the left side of the one before is as good as its next row."""
        last, entry = self.link.restated, self.link.entry
        if last is None or not entry.is_display or entry.is_goal:
            return False
        if last.stated and not entry.is_derived:
            return False  # they may be two choices for one name
        is_last = last in [*self.ledger.latest][-2:] and not self.ledger.is_elsewhere(last)
        return is_last and not (self._is_guessed or self.outcome.parts)

    @property
    def is_plainly_claimed(self) -> bool:
        """Whether it is presented as following from what was read, and from nothing else."""
        link, left = self.link, self.link.tree.sides[0]
        if self.reworks_the_last_formula:
            return True
        if link.sources and link.entry.is_derived and link.sources[0].imposed:
            return True
        if link.at:
            return self.is_all_understood and not self.outcome.parts
        # An equation in one unknown is there to be solved.
        is_general = is_derivative(left) or len(self.ledger.alphabet.symbols(left)) > 1
        return not link.sources and self.looks_like_an_identity and is_general

    @property
    def _is_guessed(self) -> bool:
        return bool(self.trial.guesses(Doubt.RANDOM))

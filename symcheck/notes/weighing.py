"""What a link that does not hold amounts to. It is an error only with evidence of a slip."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from symcheck.claims.mend import Size
from symcheck.claims.mend.sites import size
from symcheck.core.codes import Code
from symcheck.core.nodes import Role as Part
from symcheck.core.verdict import Kind, Verdict
from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.printer import source
from symcheck.latex.reading import Doubt
from symcheck.notes import accidents, rescues
from symcheck.notes.cues import Role
from symcheck.notes.differences import alike
from symcheck.notes.establishing import Establisher, Outcome
from symcheck.notes.evidence import fit_to_show, is_numeric, strangers, verdict_of
from symcheck.notes.excuses import excuse
from symcheck.notes.links import EQUALS, Link, unchecked
from symcheck.notes.mending import Mended, mended
from symcheck.notes.misshapes import is_plainly_misshapen
from symcheck.notes.premises import Sort
from symcheck.notes.symbols import has_chance, is_derivative, mentions
from symcheck.notes.trials import equation

GIVEN_ADVICE = "state it in the note, or in a comment that starts with `symcheck: given`"
_NO_CLAIMS = {Role.DEFINE, Role.WHERE, Role.ASSUME, Role.CONDITION, Role.SOLVE, Role.SET_ZERO}


class Weighing:
    """Of one link, among the others of its chain."""

    def __init__(self, link: Link, chain: Sequence[Link], establisher: Establisher) -> None:
        assert link.outcome is not None
        self.link = link
        self.outcome: Outcome = link.outcome
        self.trial = link.outcome.trial
        self.before = chain[link.at - 1] if link.at else None
        self.after = chain[link.at + 1] if link.at + 1 < len(chain) else None
        self.establisher = establisher
        self.failure = verdict_of(link.outcome, link.restated)
        self.mended: Mended | None = None
        self.rejoins = False

    def verdict(self) -> Verdict:
        if self.trial.fails and not self.trial.unread and (reason := excuse(self.trial)):
            return unchecked(reason)
        verdict = self._as_written()
        if verdict.is_error and Role.LOOSELY in self.link.entry.roles and not self.rejoins:
            message = f"{verdict.message}, unless the words before it account for that"
            verdict = replace(
                verdict, kind=Kind.DOUBTFUL, code=Code.UNEXPLAINED_STEP, message=message
            )
        return fit_to_show(verdict, self.trial)

    def _as_written(self) -> Verdict:
        trial = self.trial
        if trial.unread:
            return unchecked(trial.unread)
        if trial.is_misshapen:
            return self._misshapen()
        if wrong := next(
            (x for x in (self.link.restated, *self.link.sources) if x and x.wrong), None
        ):
            return unchecked(f"it rests on {wrong.given.label}, which is reported: mend that first")
        if not trial.tells:
            return self.failure
        if trial.fails and self._is_numeric:
            return self._of_numbers()
        self.rejoins = self._rejoins()
        return self._defined_twice() or self._by_evidence() or self._unexplained()

    def _defined_twice(self) -> Verdict | None:
        """As when a row of definitions is copied, and its name is left unchanged."""
        last, entry = self.link.restated, self.link.entry
        if last is None or last.sort is not Sort.DEFINITION or not all(self.strangers):
            return None
        is_beside = getattr(last.source, "part", None) == entry.part and entry.is_display
        if not is_beside or entry.over or entry.is_derived or last.given.over or self.after:
            return None
        is_a_list = len(self.establisher.ledger.definitions(last.defines)) > 1
        if is_a_list or len({size(side) for side in self.trial.link.sides}) > 1:
            return None
        message = f"{last.given.label} gives this name another value: is another name meant?"
        return self._doubt(Code.CHANGED_DEFINITION, message, None)

    def _by_evidence(self) -> Verdict | None:
        lost, gained = self.strangers
        is_derived_away = any(isinstance(x, t.Derivative) for x in t.walk(self.trial.link))
        if not self.rejoins and (len(gained) > 1 or (len(lost) > 2 and not is_derived_away)):
            return None  # no one slip brings in or loses so many names
        if self._is_long_shot():
            if self.establisher.long_shots < 1:
                return None
            self.establisher.long_shots -= 1
        is_moment_put_in = any(x.random and x.name in lost for x in self.trial.meaning.variables)
        is_moment_put_in &= not gained
        kinds = [*rescues.TACIT, *rescues.STRUCTURAL * (not self.rejoins and not self.link.follows)]
        kinds += [rescues.same_ends] * bool(self.trial.guesses(Doubt.RANGE))
        general = self.establisher.usage.general
        rows = [self.link.right, *([self.after.right] if self.after and self.rejoins else [])]
        later = [row.tree for row in rows if row.tree]
        if assumption := rescues.rescue(self.trial, kinds, general, later):
            return self._holds_if(
                assumption.words,
                may_be_a_slip=self._is_derived() and not has_chance(self.trial.link),
            )
        has_other_cause = is_moment_put_in or accidents.rests_on_a_case(self.trial)
        if self.rejoins or not (has_other_cause or self._may_be_a_condition()):
            self.mended = self._sought()
        if self.mended and self._is_renaming(self.mended):
            return self._renamed(self.mended)
        if self._is_evident():
            return self._slip() if self.rejoins else self._unless_by_accident()
        assumption = rescues.rescue(self.trial, rescues.VANISHING, general, later)
        return self._holds_if(assumption.words) if assumption else None

    def _sought(self) -> Mended | None:
        """The less sure the failure is, the smaller an edit must be to count."""
        link, sides = self.link, self._editable()
        is_unsure = self.trial.may_fail and not self.strangers[1]
        is_unsure |= accidents.is_far_from_its_origin(link, self.establisher.ledger)
        largest = Size.LARGE if self.rejoins else Size.TINY if is_unsure else Size.SMALL
        is_left_unchecked = bool(link.at) and 0 in sides
        found = mended(link, (1,) if is_left_unchecked else sides, largest) or self._restoring()
        if not found and is_left_unchecked and (found := mended(link, (0,), Size.TINY)):
            found = replace(found, mend=replace(found.mend, unique=False))
        return None if found and accidents.brings_the_other_side(found, self.trial.link) else found

    def _unless_by_accident(self) -> Verdict:
        assert self.mended is not None
        found, verdict = self.mended, self._slip()
        if not verdict.is_error:
            return verdict
        if premise := accidents.unrelated_premise(self.link, self.establisher.ledger):
            self.mended = None
            return unchecked(
                f"it does not follow from {premise.given.label}: cite what it rests on"
            )
        if not accidents.is_accident(found, self.link, any(self.strangers)):
            return verdict
        self.mended = None
        message = f"the sides differ unless some fact is used that was not found: {GIVEN_ADVICE}"
        if self._is_all_understood() or self._reworks_the_last_formula():
            return self._doubt(Code.UNEXPLAINED_STEP, message, found)
        return unchecked(message)

    def _is_long_shot(self) -> bool:
        """Whether the failure has another explanation, and nothing beside it speaks for a slip."""
        is_beside_truth = any(link and link.holds for link in (self.before, self.after))
        is_unclear = self.trial.may_fail or self.outcome.unheeded or self.strangers[1]
        is_announced = self.link.at == 0 and self.link.entry.is_derived and not self.trial.may_fail
        return bool(is_unclear) and not (self.rejoins or is_beside_truth or is_announced)

    def _is_evident(self) -> bool:
        """Where something could not be taken into account, only a mend that is proved will do."""
        if self.mended is None:
            is_sure = not (self.trial.may_fail or self.outcome.unheeded)
            return self.rejoins and is_sure and not self._is_under_a_law
        if self._is_under_a_law and accidents.only_regroups(self.mended, self.trial.link):
            return False
        if self.trial.may_fail or self.outcome.unheeded:
            is_borne_out = self.rejoins or (self.trial.fails and not any(self.strangers))
            return self.mended.mend.kind is Kind.PROVED or is_borne_out
        return True

    @property
    def _is_under_a_law(self) -> bool:
        """What an expectation with a subscript averages, and how far it reaches, is a guess."""
        return any(x.letter.text == "E" and x.sub for x in mentions(self.trial.link))

    @cached_property
    def strangers(self) -> tuple[set[str], set[str]]:
        """The names that the left side loses, and those that the right side gains."""
        lost, gained = strangers(self.trial.claim, self.trial.facts)
        return lost - self._bound_names(), gained - self._bound_names()

    @property
    def spoils_the_next(self) -> bool:
        return (
            self.rejoins or self.mended is not None or self.trial.is_misshapen or self._is_numeric
        )

    @cached_property
    def _is_numeric(self) -> bool:
        """A name may just be given another value, and a value from long ago may have lapsed."""
        is_renewed = self.link.at == 0 and mention(self.link.tree.sides[0]) is not None
        is_renewed &= not isinstance(self.link.tree.sides[0], t.Script) or bool(self.link.restated)
        is_old = any(map(self.establisher.ledger.is_stale, self.trial.premises))
        is_sure = not (is_renewed or is_old or self.outcome.unheeded)
        last = self.link.restated
        was_set = last is not None and (
            isinstance(last.sides[1], t.Number) or not self._is_derived()
        )
        return is_numeric(self.trial) and (is_sure or not (self.trial.facts or was_set))

    @cached_property
    def looks_like_an_identity(self) -> bool:
        """A failing equation between expressions in the very same names, which nothing sets up."""
        left, right = self.link.tree.sides
        symbols = self.establisher.ledger.alphabet.symbols
        if not self.trial.fails or self.link.entry.roles & _NO_CLAIMS or self.link.restated:
            return False
        if any(self.strangers) or self.outcome.unheeded or not (symbols(left) and symbols(right)):
            return False
        is_open = any(x.role is not Part.VALUE or x.random for x in self.trial.meaning.variables)
        is_simple = mention(left) or mention(right) or has_chance(self.trial.link)
        is_worked_out = is_derivative(left) and not self.trial.guesses(Doubt.ROLE)
        return self.link.sign.text in EQUALS and not is_simple and (is_worked_out or not is_open)

    def _editable(self) -> tuple[int, ...]:
        is_vouched_for = self.before is not None and (
            self.before.holds or (self.before.is_given and not (self.after and self.after.holds))
        )
        return (1,) if is_vouched_for or self.rejoins or self.link.is_bridge else (0, 1)

    def _restoring(self) -> Mended | None:
        """A large mend counts if it puts back the one name that was lost on the way."""
        lost, gained = self.strangers
        if len(lost) != 1 or gained or self.outcome.unheeded or not self.outcome.selection.required:
            return None
        found = mended(self.link, (1,), Size.LARGE)
        return found if found and found.side == 1 else None

    def _rejoins(self) -> bool:
        """Whether the row after the next sign is right again, so that only this one is off."""
        after, link = self.after, self.link
        if after is None or after.holds or after.imposed or not after.is_read:
            return False
        if link.sign.text not in EQUALS or after.sign.text not in EQUALS:
            return False
        if self.strangers[1]:
            return False
        start = link.restated.sides[1] if link.restated else link.tree.sides[0]
        end = after.tree.sides[1]
        circumstances = replace(self.outcome.selection.circumstances, varying=frozenset())
        is_same = alike(start, end)
        return not is_same and self.establisher.establish(equation(start, end), circumstances).holds

    def _bound_names(self) -> set[str]:
        trees = [self.trial.link, *(premise.given.tree for premise in self.trial.premises)]
        integrals = (x for tree in trees for x in t.walk(tree) if isinstance(x, t.Integral))
        return {source(x.variable) for x in integrals if x.variable}

    def _may_be_a_condition(self) -> bool:
        r"""`U^T U = I` and `\sum_i p_i = 1` say something of their names, and are no slips."""
        symbols = self.establisher.ledger.alphabet.symbols
        is_constant = not all(map(symbols, (*self.trial.link.sides, *self.link.tree.sides)))
        is_ordered = self.link.sign.text not in EQUALS and not self.link.at
        is_unfounded = not (self.link.follows or self.outcome.selection.needed)
        is_in_passing = self.outcome.selection.circumstances.in_passing
        return (is_constant and (is_unfounded or is_in_passing)) or is_ordered

    def _is_renaming(self, found: Mended) -> bool:
        """Whether the mend only takes away a name that the note may define somewhere unread."""
        before = any(self.strangers)
        symbols = self.establisher.ledger.alphabet.symbols
        gone = symbols(self.trial.link) - symbols(found.link)
        return bool(before and gone) and not self.rejoins

    def _renamed(self, found: Mended) -> Verdict:
        families = self.establisher.ledger.alphabet.families
        if not self._is_derived() or families(self.trial.link) == families(found.link):
            return self._unexplained()
        message = "a name changes here, and the note does not say that the two are the same"
        return self._doubt(Code.CHANGED_NAME, message, found)

    def _is_derived(self) -> bool:
        return bool(self.link.at or self.link.entry.is_derived or self.link.entry.is_goal)

    def _slip(self) -> Verdict:
        found, restated = self.mended, self.link.restated
        may_be_new = not self._is_derived() and not self.rejoins
        if restated and found and may_be_new and alike(found.link.sides[1], restated.sides[1]):
            message = f"this differs from {restated.given.label} in one place"
            return self._doubt(Code.CHANGED_DEFINITION, message, found)
        verdict = replace(self.failure, mend=found.mend if found else None)
        if self.trial.may_fail:
            message = "the two sides differ"
            verdict = replace(verdict, kind=Kind.REFUTED, code=Code.FALSE_STEP, message=message)
        if verdict.code == Code.FALSE_STEP and restated and self.link.entry.is_goal:
            message = f"the statement differs from where its proof ends, at {restated.given.label}"
            return replace(verdict, code=Code.THEOREM_MISMATCH, message=message)
        follows = self.link.follows and not is_derivative(self.link.tree.sides[0])
        if verdict.code == Code.FALSE_STEP and (follows or restated):
            sources = [restated] if restated else self.link.sources
            labels = dict.fromkeys(x.given.label for x in sorted(sources, key=lambda x: x.order))
            message = f"this does not follow from {' and '.join(labels)}"
            return replace(verdict, code=Code.DOES_NOT_FOLLOW, message=message)
        return verdict

    def _of_numbers(self) -> Verdict:
        if all(isinstance(side, t.Number) for side in self.trial.link.sides):
            return unchecked("the two numbers differ, which can only be meant as a contradiction")
        self.rejoins = self._rejoins()
        self.mended = mended(self.link, self._editable())
        return replace(self.failure, mend=self.mended.mend if self.mended else None)

    def _misshapen(self) -> Verdict:
        is_plain = is_plainly_misshapen(self.trial, self.establisher.ledger)
        if not any(isinstance(part, t.Dots) for part in t.walk(self.trial.link)):
            self.mended = mended(self.link, self._editable(), Size.SMALL if is_plain else Size.TINY)
        if self.mended or is_plain:
            return replace(self.failure, mend=self.mended.mend if self.mended else None)
        advice = r"declare the shapes, as in `symcheck: given A \in \mathbb{R}^{m \times n}`"
        return unchecked(f"no shapes were found that fit ({self.failure.message}): {advice}")

    def _holds_if(self, words: str, may_be_a_slip: bool = False) -> Verdict:
        message = f"holds if {words}: {GIVEN_ADVICE}"
        found = mended(self.link, self._editable(), Size.TINY) if may_be_a_slip else None
        if found or (self._is_all_understood() and not has_chance(self.trial.link)):
            return self._doubt(Code.NEEDS_ASSUMPTION, message, found)
        return unchecked(message)

    def _unexplained(self) -> Verdict:
        if self.trial.may_fail:
            return self.failure
        left, right = self.strangers
        if names := sorted(right or left):
            shown = ", ".join(f"${name}$" for name in names[:3])
            advice = "if it equals something on the other side, say so in the note"
            return unchecked(
                f"only one side has {shown}: {advice}, or in a `symcheck: given` comment"
            )
        if self.outcome.unheeded:
            label = self.outcome.unheeded[0].given.label
            return unchecked(
                f"it seems to rest on {label}, which could not be used: add a step that puts it in"
            )
        message = f"the sides differ unless some fact is used that was not found: {GIVEN_ADVICE}"
        sources = self.link.sources
        is_announced = bool(sources) and self.link.entry.is_derived and sources[0].imposed
        is_announced |= (
            not self.link.at and not sources and self.looks_like_an_identity and self._is_general()
        )
        is_announced |= self._reworks_the_last_formula()
        if (self._is_all_understood() and self.link.at and not self.outcome.parts) or is_announced:
            return self._doubt(Code.UNEXPLAINED_STEP, message, None)
        return unchecked(message)

    def _reworks_the_last_formula(self) -> bool:
        """A display that takes up the left side of the one before is as good as its next row."""
        last, ledger = self.link.restated, self.establisher.ledger
        if last is None or not self.link.entry.is_display or self.link.entry.is_goal:
            return False
        if last.stated and not self.link.entry.is_derived:
            return False  # they may be two choices for one name
        is_guessed = self.trial.guesses(Doubt.RANDOM, Doubt.OPAQUE) or self.outcome.parts
        return last in [*ledger.latest][-2:] and not ledger.is_elsewhere(last) and not is_guessed

    def _is_general(self) -> bool:
        """An equation in one unknown is there to be solved."""
        left = self.link.tree.sides[0]
        return is_derivative(left) or len(self.establisher.ledger.alphabet.symbols(left)) > 1

    def _is_all_understood(self) -> bool:
        near = [link for link in (self.before, self.after) if link is not None]
        are_settled = all(link.holds or link.is_given for link in near) and any(
            x.holds for x in near
        )
        is_guessed = bool(self.trial.guesses(Doubt.RANDOM, Doubt.OPAQUE))
        is_worked_out = self.link.entry.is_display or any(x.holds for x in near[1:])
        return are_settled and is_worked_out and not is_guessed and not self.outcome.unheeded

    def _doubt(self, code: Code, message: str, found: Mended | None) -> Verdict:
        mend = found.mend if found else None
        return replace(self.failure, kind=Kind.DOUBTFUL, code=code, message=message, mend=mend)

"""The links of one chain, each to its verdict."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from symcheck.core.verdict import Kind, Verdict
from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.latex.reading import Given
from symcheck.latex.tree import Tree
from symcheck.notes.differences import alike
from symcheck.notes.establishing import Establisher, Outcome
from symcheck.notes.evidence import strangers, verdict_of
from symcheck.notes.extents import tree_of
from symcheck.notes.failures import Failure
from symcheck.notes.intent import Intent
from symcheck.notes.keeping import Keeper
from symcheck.notes.limits import is_comparison
from symcheck.notes.links import EQUALS, Link, given, unchecked
from symcheck.notes.oddities import unbalanced, unused_parameter
from symcheck.notes.page import cited_in
from symcheck.notes.premises import Premise, Sort, head_of
from symcheck.notes.selection import Circumstances
from symcheck.notes.trials import link_of
from symcheck.notes.weighing import Weighing
from symcheck.supervision import guarded


class Stepper:
    def __init__(self, keeper: Keeper, label: Callable[[Link], str]) -> None:
        self.keeper = keeper
        self.ledger = keeper.ledger
        self.establisher = Establisher(keeper.ledger, keeper.usage)
        self.label = label

    def check(self, links: Sequence[Link], nearby: Sequence[Tree]) -> None:
        """First see what holds, since the weight of a failure depends on its neighbours."""
        for stage in (self.settle, self.weigh):
            for link in links:
                if link.verdict is None:
                    link.verdict = guarded(partial(stage, link, links))
        for before, link in pairwise(links):
            if _is_gap(before) and _is_gap(link):
                link.verdict = guarded(partial(self._across, before, link, links))
        first = links[0]
        if first.is_given and first.is_read and (head := head_of(first.tree.sides[0])):
            first.verdict = unused_parameter(head, first.tree.sides[1], nearby) or first.verdict

    def settle(self, link: Link, links: Sequence[Link]) -> Verdict | None:
        """The verdict, unless the link failed and is yet to be weighed."""
        if not link.is_read:
            return _unread(link, links)
        intent = Intent(link, links, self.keeper)
        if verdict := intent.without_checking():
            return verdict
        circumstances = self._circumstances(link)
        if intent.is_set_to_zero or intent.is_supposed:
            link.outcome = self.establisher.outright(link.tree, circumstances)
        elif link.at or intent.is_solving or not self._restates(link, circumstances):
            restatement = link.outcome
            if restatement and intent.is_renewed:
                if intent.is_another_case:
                    link.restated = None
                    return given("a definition")
                return intent.if_it_fails()
            link.outcome = self.establisher.establish(_rounded(link.tree), circumstances)
            if link.holds_somehow or not (restatement and restatement.trial.tells):
                link.restated = None
            else:
                link.outcome = restatement
        assert link.outcome is not None
        if link.outcome.holds:
            return _read_in_two_ways(link, links) or _held(link, link.outcome)
        link.imposed = intent.is_set_to_zero
        return intent.if_it_fails()

    def _circumstances(self, link: Link) -> Circumstances:
        cited = self.ledger.labelled([*cited_in(link.sign.note), *link.entry.cited])
        if link.entry.implied_by and not link.at:
            cited += [x for x in reversed(self.ledger.latest) if x.source is link.entry.implied_by]
        return Circumstances(
            alone=link.at == 0 and link.sign.text in EQUALS,
            cited=tuple(cited),
            conditions=tuple(self._conditions(link)),
            barred=frozenset(self._repeated(link)),
            context=tuple(link.entry.trees[:1]),
            derived=link.at == 0 and link.entry.is_derived,
            in_passing=not (link.entry.is_display or link.entry.is_derived or link.at),
        )

    def _conditions(self, link: Link) -> Iterator[Premise]:
        for tree in filter(None, map(tree_of, filter(is_comparison, link.entry.over))):
            condition = Given(tree, self.label(link), defines=False)
            yield Premise(condition, Sort.DECLARATION, self.ledger.now)

    def _repeated(self, link: Link) -> list[Premise]:
        """No step is justified by having been said before, unless it was said as a given."""
        left, right = link.tree.sides
        return [
            premise
            for one, other in ((left, right), (right, left))
            for premise in self.ledger.versions(one)
            if alike(premise.sides[1], other) and not premise.checked
        ]

    def _restates(self, link: Link, circumstances: Circumstances) -> bool:
        """Whether the right side equals one that this left side had before."""
        left, right = link.tree.sides
        symbols = self.ledger.alphabet.symbols
        if not symbols(left) or link.sign.text not in (*EQUALS, r"\propto"):
            return False
        versions = self.ledger.versions(left)
        barred = circumstances.barred | set(versions)
        around = replace(circumstances, alone=False, barred=barred, context=(left,))
        for version in sorted(versions, key=lambda x: x not in circumstances.cited)[:2]:
            old = version.sides[1]
            if version.sort is Sort.EQUATION and not symbols(old):
                continue
            establish = self.establisher.outright if link.outcome else self.establisher.establish
            outcome = establish(link_of(old, link.tree.signs[0], right), around)
            if outcome.holds or link.outcome is None:
                link.outcome, link.restated = outcome, version
            if outcome.holds:
                return True
        return False

    def weigh(self, link: Link, links: Sequence[Link]) -> Verdict:
        failure = Failure(link, links, self.establisher)
        link.follows_a_truth = failure.before is not None and failure.before.holds
        weighing = Weighing(failure)
        verdict, before, after = weighing.verdict(), failure.before, failure.after
        is_open = verdict.kind is Kind.UNCHECKED and not failure.looks_like_an_identity
        if is_open and Intent(link, links, self.keeper).is_bare_statement:
            return given("a definition" if head_of(link.tree.sides[0]) else "a statement")
        if not verdict.is_error:
            return verdict
        is_left_wrong = weighing.mended is not None and weighing.mended.side == 0
        if is_left_wrong and before and before.verdict and before.verdict.kind is Kind.UNCHECKED:
            message = f"this row does not lead to the next: {verdict.message}"
            before.verdict = replace(verdict, message=message)
            link.is_after_slip = True
            return self._after_slip(before)
        if after and after.verdict is None and not is_left_wrong and weighing.spoils_the_next:
            after.verdict, after.is_after_slip = self._after_slip(link), True
        return verdict

    def _across(self, before: Link, link: Link, links: Sequence[Link]) -> Verdict | None:
        """Pass over a row that was not understood, and compare the next with the one before."""
        bridge = Link(link.entry, link.at, before.left, link.sign, link.right, is_bridge=True)
        if not bridge.is_read or Intent(bridge, links, self.keeper).without_checking():
            return link.verdict
        if before.restated or alike(*bridge.tree.sides):
            return link.verdict
        bridge.outcome = self.establisher.establish(bridge.tree, self._circumstances(bridge))
        if bridge.outcome.holds:
            verdict = _held(bridge, bridge.outcome)
        else:
            verdict = Weighing(Failure(bridge, links[: link.at + 1], self.establisher)).verdict()
        if not (verdict.holds or (verdict.is_error and verdict.mend)):
            return link.verdict
        link.left, link.outcome = bridge.left, bridge.outcome
        link.is_bridge = True
        note = f"the row at {self.label(before)} was not understood, and was passed over"
        return replace(verdict, notes=(note, *verdict.notes))

    def _after_slip(self, slip: Link) -> Verdict:
        return unchecked(
            f"its left side is the row reported at {self.label(slip)}: mend that first"
        )


def _held(link: Link, outcome: Outcome) -> Verdict:
    """A theorem is no better established than the lines that it agrees with."""
    used = [*filter(None, [link.restated]), *outcome.used]
    weak = next((premise for premise in used if not premise.checked), None)
    if link.entry.is_goal and weak:
        return given(f"it agrees with {weak.given.label}, which was not checked")
    verdict = verdict_of(outcome, link.restated)
    notes = [f"it follows from {x.given.label}, which is wrong" for x in used if x.wrong]
    return replace(verdict, notes=(*notes, *verdict.notes))


def _read_in_two_ways(link: Link, links: Sequence[Link]) -> Verdict | None:
    """A row that has two meanings must not join the rows around it with one each."""
    before = links[link.at - 1]
    if not (link.at and before.holds and before.outcome and link.outcome):
        return None
    trials = before.outcome.trial, link.outcome.trial
    names = [{guess.name for guess in trial.meaning.guesses} for trial in trials]
    for guess in sorted(trials[0].reading.otherwise ^ trials[1].reading.otherwise, key=str):
        is_elsewhere = any(
            guess.name in source(x.tree) for x in (before.left, link.right) if x.tree
        )
        if all(guess.name in own for own in names) and not is_elsewhere:
            return unchecked(
                f"this step and the one before need ${guess.name}$ read in two ways: add brackets"
            )
    return None


def _is_gap(link: Link) -> bool:
    """Whether a link is unchecked because a side of it means nothing, or has names of its own."""
    if link.verdict is None or link.verdict.kind is not Kind.UNCHECKED or link.is_after_slip:
        return False
    if link.sign.text not in EQUALS or link.outcome is None:
        return link.sign.text in EQUALS
    trial = link.outcome.trial
    return bool(trial.unread) or (trial.fails and any(strangers(trial.claim, trial.facts)))


def _unread(link: Link, links: Sequence[Link]) -> Verdict:
    sides = [links[0].left, *(each.right for each in links)]
    for side in (link.right, *[link.left] * (link.at == 0)):
        if oddity := unbalanced(sides, side):
            return oddity
    error = link.right.error or link.left.error
    assert error is not None
    return unchecked(error.message)


def _rounded(link: t.Chain) -> t.Chain:
    """In a note, a decimal that ends a calculation is right to the digits shown."""
    last = link.sides[1].body if isinstance(link.sides[1], t.Signed) else link.sides[1]
    is_rounded = isinstance(last, t.Number) and len(last.text.partition(".")[2]) > 1
    if link.signs[0].text != "=" or not is_rounded:
        return link
    return replace(link, signs=(replace(link.signs[0], text=r"\approx"),))

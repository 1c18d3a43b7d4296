"""The links of one chain, each to its verdict."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from symcheck.core.errors import Unsupported
from symcheck.core.supervision import checkpoint
from symcheck.core.verdict import Kind, Verdict
from symcheck.latex import tree as t
from symcheck.latex.naming import letter_of, mention
from symcheck.latex.reading import Given
from symcheck.latex.tree import Tree
from symcheck.notes.cues import Role
from symcheck.notes.differences import alike
from symcheck.notes.establishing import Establisher, Outcome
from symcheck.notes.evidence import verdict_of
from symcheck.notes.faults import guarded
from symcheck.notes.keeping import Keeper
from symcheck.notes.links import EQUALS, Link, given, unchecked
from symcheck.notes.oddities import unbalanced, unused_parameter
from symcheck.notes.page import cited_in
from symcheck.notes.premises import Head, Premise, Sort, head_of
from symcheck.notes.selection import Circumstances
from symcheck.notes.symbols import family, mentions, spelling
from symcheck.notes.trials import equation, link_of
from symcheck.notes.weighing import Weighing

ORDERS = ("<", ">", r"\le", r"\ge")
JUDGED = (*EQUALS, *ORDERS, r"\approx", r"\propto")
_SUPPOSING = {Role.ASSUME, Role.CONDITION}
_SETTING_UP = {Role.DEFINE, Role.WHERE, *_SUPPOSING}
_DERIVING = {Role.HENCE, Role.SOLVE, Role.TRANSFORM, Role.SUBSTITUTE, Role.EXPECTATION}


class Stepper:
    def __init__(self, keeper: Keeper, label: Callable[[Link], str]) -> None:
        self.keeper = keeper
        self.ledger = keeper.ledger
        self.establisher = Establisher(keeper.ledger, keeper.usage)
        self.label = label

    def check(self, links: Sequence[Link], nearby: Sequence[Tree]) -> None:
        """First see what holds, since the weight of a failure depends on its neighbours."""
        for link in links:
            if link.verdict is None:
                link.verdict = guarded(lambda x=link: self.settle(x, links))
        for link in links:
            if link.verdict is None:
                link.verdict = guarded(lambda x=link: self.weigh(x, links))
        first = links[0]
        if first.is_given and first.is_read and (head := head_of(first.tree.sides[0])):
            defined = {x.name for x in mentions(first.tree.sides[1]) if self.ledger.meanings(x) and x.name == head.name.name}
            first.verdict = unused_parameter(head, first.tree.sides[1], nearby, defined) or first.verdict

    def settle(self, link: Link, links: Sequence[Link]) -> Verdict | None:
        """The verdict, unless the link failed and is yet to be weighed."""
        if not link.is_read:
            return _unread(link, links)
        if verdict := self._needs_no_check(link, links):
            return verdict
        circumstances = self.circumstances(link, links)
        if link.at == 0 and self._restates(link, circumstances):
            return self._held(link)
        restatement = link.outcome
        is_supposed = bool(link.entry.roles & _SUPPOSING) and not link.at
        establish = self.establisher.outright if is_supposed else self.establisher.establish
        outcome = establish(_rounded(link.tree), circumstances)
        if outcome.holds or not (restatement and restatement.trial.fails) or self._is_solving(link):
            link.outcome, link.restated = outcome, None
        return self._held(link) if outcome.holds else self._is_imposed(link, links)

    def circumstances(self, link: Link, links: Sequence[Link]) -> Circumstances:
        labels = [*cited_in(link.sign.note), *link.entry.cited]
        cited = self.ledger.labelled(labels)
        if link.entry.implied_by and not link.at:
            part = link.entry.implied_by
            cited += [x for x in self.ledger.about(self.ledger.alphabet.families(link.tree)) if x.source is part]
        return Circumstances(
            alone=link.at == 0 and link.sign.text in EQUALS,
            cited=tuple(cited),
            barred=frozenset(self._repeated(link)),
            context=tuple(link.entry.trees[:1]),
        )

    def _repeated(self, link: Link) -> list[Premise]:
        """No step is justified by having been said before, unless it was said as a given."""
        left, right = link.tree.sides
        return [
            premise
            for one, other in ((left, right), (right, left))
            for premise in self.ledger.versions(one)
            if alike(premise.sides[1], other) and not premise.checked
        ]

    def _needs_no_check(self, link: Link, links: Sequence[Link]) -> Verdict | None:
        left, right = link.tree.sides
        sign, roles = link.sign.text, link.entry.roles
        if sign not in JUDGED:
            return given("a statement") if link is links[0] or sign in (r"\in", r"\sim") else unchecked(f"steps with ${sign}$ are not checked")
        if any(isinstance(side, t.Listing) for side in (left, right)):
            return given("a statement")
        if t.Dots in map(type, (left, right)):
            return unchecked("steps are left out here: write one of them in place of the dots")
        if sign in (":=", "=:") or (link.at == 0 and self._is_update(link)):
            return given("a definition")
        if sign == r"\approx" and not any("." in x.text for x in t.walk(right) if isinstance(x, t.Number)):
            return unchecked("an approximation is checked only if it is a rounded number")
        if sign not in EQUALS:
            return given("a statement") if sign == r"\propto" and not link.at and not self.ledger.versions(left) else None
        versions = self.ledger.versions(left) if link.at == 0 else []
        if earlier := next((x for x in versions[:3] if alike(x.sides[1], right)), None):
            message = f"it repeats {earlier.given.label}"
            link.restated = earlier
            return given(message) if earlier.checked else unchecked(f"{message}, which was not checked")
        heads = [head_of(side) for side in (left, right)]
        if link.at == 0 and heads[0] and not versions and self._introduces(heads[0], link):
            return given("a definition")
        if any(head and self._is_new(head) and head.name.letter.text not in "pPqI" for head in heads):
            return given("a definition")
        if link.at and roles & _SUPPOSING and not self.ledger.alphabet.symbols(right) and links[0].is_given:
            link.imposed = True
            return given("a condition")
        return None

    def _is_update(self, link: Link) -> bool:
        """As in `w = w - g`, which says nothing of the old value."""
        left, right = link.tree.sides
        is_own = isinstance(right, t.Terms) and mention(left) is not None and right.terms[0] == left
        return is_own and not link.entry.implied_by

    def _is_new(self, head: Head) -> bool:
        """Whether no equation or definition has had this name in it."""
        alphabet = self.ledger.alphabet
        symbol = alphabet.symbol(head.name)
        if self.ledger.meanings(head.name) or not alphabet.symbols(head.name.letter) or head.name.primes:
            return False
        is_conventional = head.name.stem.startswith(r"\bar") or (head.name.sub is not None and "#" in symbol)
        earlier = self.ledger.about([family(symbol)])
        return not is_conventional and not any(symbol in x.symbols for x in earlier)

    def _introduces(self, head: Head, link: Link) -> bool:
        """Whether the first side of a chain is being given a meaning, and not being solved for."""
        if head.arguments is not None:
            is_derivative = head.name.primes and self.ledger.meanings(head.name)
            is_law = self.keeper.definable(link.tree.sides[0]) is None
            is_defined = self.ledger.definitions(self.ledger.key(head)) and not link.entry.roles & _SETTING_UP
            return not (is_derivative or is_defined or (is_law and not link.entry.roles & _SETTING_UP))
        if link.entry.roles & _SETTING_UP and not link.entry.roles & _DERIVING:
            return True
        return not self._is_solving(link) and not self.ledger.meanings(head.name)

    def _is_solving(self, link: Link) -> bool:
        """Whether the first side is an unknown of the last few equations."""
        found = mention(link.tree.sides[0])
        if found is None:
            return False
        names = {family(found.primed), family(found.letter.text)}
        recent = [x for x in self.ledger.about(names) if x.sort is not Sort.DECLARATION][:1]
        return any(
            x.setting.section == self.ledger.now.section
            and (x.sort is Sort.EQUATION or link.entry.implied_by is not None or Role.SOLVE in link.entry.roles)
            and family(x.defines) not in names
            for x in recent
        )

    def _restates(self, link: Link, circumstances: Circumstances) -> bool:
        """Whether the right side equals one that this left side had before."""
        left, right = link.tree.sides
        if not self.ledger.alphabet.symbols(left) or link.sign.text not in (*EQUALS, r"\propto"):
            return False
        versions = self.ledger.versions(left)
        barred = circumstances.barred | set(versions)
        for version in sorted(versions, key=lambda x: x not in circumstances.cited)[:2]:
            old = version.sides[1]
            if not self.ledger.alphabet.symbols(old) and version.sort is Sort.EQUATION:
                continue
            around = replace(circumstances, alone=False, barred=barred, context=(left,))
            outcome = self.establisher.establish(link_of(old, link.tree.signs[0], right), around)
            if outcome.holds or link.outcome is None:
                link.outcome, link.restated = outcome, version
            if outcome.holds:
                return True
        return False

    def _held(self, link: Link) -> Verdict:
        assert link.outcome is not None
        return verdict_of(link.outcome, link.restated)

    def _is_imposed(self, link: Link, links: Sequence[Link]) -> Verdict | None:
        """A link that is no identity may be a condition or a definition, if the note says so."""
        roles, (left, right) = link.entry.roles, link.tree.sides
        assert link.outcome is not None
        is_zero = "0" in (spelling(right).removeprefix(r"\mathbf"), spelling(left))
        is_slope = any(map(_is_derivative, link.entry.trees[:2]))
        is_marked = any(token.text == "!" for token in link.sign.note)
        is_first_zero = is_zero and Role.SET_ZERO in roles and not link.outcome.selection.recent
        if link.sign.text in EQUALS and (is_marked or (is_zero and is_slope) or is_first_zero):
            link.imposed = True
            return given("a condition: it is set to zero")
        if link.outcome.trial.is_misshapen:
            return None
        if roles & _SUPPOSING and (not link.at or links[0].is_given and not head_of(links[0].tree.sides[0])):
            return given("an assumption")
        if not link.at and roles & (_SETTING_UP | {Role.RECALL}) and not roles & _DERIVING:
            return given("a definition" if head_of(left) else "a statement")
        return None

    def weigh(self, link: Link, links: Sequence[Link]) -> Verdict:
        weighing = Weighing(link, links, self.establisher)
        verdict = weighing.verdict()
        after = weighing.after
        if verdict.is_error and after is not None and not after.holds and not after.is_given:
            if weighing.rejoins or verdict.kind is Kind.ILL_FORMED or (weighing.mended and weighing.mended.side == 1 and self._mend_fits(weighing, after)):
                after.verdict = unchecked(f"its left side is the row reported at {self.label(link)}: mend that first")
        if verdict.kind is Kind.UNCHECKED and link.at == 0 and self._is_bare_statement(link):
            return given("a definition" if head_of(link.tree.sides[0]) else "a statement")
        return verdict

    def _mend_fits(self, weighing: Weighing, after: Link) -> bool:
        return after.outcome is not None

    def _is_bare_statement(self, link: Link) -> bool:
        """Whether nothing in the note presents the equation as worked out."""
        is_derived = link.entry.roles & _DERIVING or link.entry.implied_by or link.entry.cited
        is_named = head_of(link.tree.sides[0]) is not None and link.restated is None
        return not is_derived and (is_named or not link.entry.is_display)


def _unread(link: Link, links: Sequence[Link]) -> Verdict:
    sides = [links[0].left, *(each.right for each in links)]
    for side in (link.right, *[link.left] * (link.at == 0)):
        if oddity := unbalanced(sides, side):
            return oddity
    error = link.right.error or link.left.error
    assert error is not None
    return unchecked(error.message)


def _is_derivative(tree: Tree) -> bool:
    first = t.factors(tree.body if isinstance(tree, t.Evaluated) else tree)[0]
    found = mention(first)
    return isinstance(first, t.Derivative) or bool(found and found.primes and first is not tree)


def _rounded(link: t.Chain) -> t.Chain:
    """In a note, a decimal that ends a calculation is right to the digits shown."""
    last = link.sides[1].body if isinstance(link.sides[1], t.Signed) else link.sides[1]
    is_rounded = isinstance(last, t.Number) and len(last.text.partition(".")[2]) > 1
    if link.signs[0].text != "=" or not is_rounded:
        return link
    return replace(link, signs=(replace(link.signs[0], text=r"\approx"),))

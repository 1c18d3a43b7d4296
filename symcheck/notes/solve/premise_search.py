"""The search for premises under which a link holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from symcheck.core.verdict import Kind, Verdict
from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.shorthand import OPTIMA
from symcheck.latex.tree import Tree
from symcheck.notes.context.candidates import Candidates
from symcheck.notes.context.premises import Premise, Remark, Sort
from symcheck.notes.context.selection import Selection
from symcheck.notes.solve.clashes import has_declared_shapes
from symcheck.notes.solve.readings import reading_of
from symcheck.notes.solve.rewriting import rewritten
from symcheck.notes.solve.trials import Judge, Trial, attempt, roughly, shapes_only
from symcheck.notes.steps.differences import Difference, alike, within
from symcheck.notes.steps.links import equation, is_zero
from symcheck.notes.steps.symbols import families, has_chance, mentions, variables

MOST_TRIALS = 12  # for one link, its parts included
FEW_TRIALS = 4  # for a link that skips a row
MOST_PARTS = 4
_SIZES = frozenset("mnNdpK")


@dataclass(frozen=True)
class Outcome:
    """`trial` is the one that held, or else the one that tells most about why none did."""

    trial: Trial
    selection: Selection
    parts: tuple["Outcome", ...] = ()  # if only where the sides differ was judged
    rewrites: tuple[Premise, ...] = ()  # put in, as text, before it was judged
    written: t.Chain | None = None  # the link before that
    is_partial: bool = False  # some choice of premises could not be judged

    @property
    def holds(self) -> bool:
        return self.trial.holds

    @property
    def unused(self) -> list[Premise]:
        """What bears on the link, but could not be judged together with it."""
        selection = self.selection
        bearing = (*selection.needed, *selection.cited, *selection.pertinent)
        return [premise for premise in bearing if premise not in self.trial.premises]


class Search:
    def __init__(self, first: Tree | None, conditions: Sequence[Tree]) -> None:
        self._first = first
        self._conditions = [Premise(tree, Sort.DECLARATION) for tree in conditions]
        self._trials_left = 0

    def establish(
        self, link: t.Chain, known: Candidates, alone: bool = False, most: int = MOST_TRIALS
    ) -> Outcome:
        self._trials_left = most
        # The engines keep a sum's index apart from the same letter in a definition.
        tied, ties = rewritten(link, Selection(link, known, alone).summed_ties, everywhere=True)
        outcome = self._whole_or_in_parts(tied, known.without(ties), alone)
        if ties:
            outcome = replace(outcome, trial=_unless_left_untied(outcome.trial, ties))
            return replace(outcome, rewrites=tuple(ties), written=link)
        if outcome.trial.is_misshapen and (outdated := self._outdated(known)):
            return self.establish(link, known.without(outdated), alone)
        if outcome.holds or outcome.trial.is_misshapen:
            return outcome
        # Then what it was judged under need not be put in.
        is_understood = outcome.trial.fails and not outcome.is_partial
        rules = [x for x in known.rules if not (is_understood and x in outcome.trial.premises)]
        changed, used = rewritten(link, list(filter(outcome.selection.allows, rules)))
        if not used:
            return outcome
        self._trials_left = MOST_TRIALS // 4
        other = self._whole_or_in_parts(changed, known.without(used), alone)
        is_clear = is_understood and not outcome.unused
        is_more_telling = other.trial.differs and not other.parts and not is_clear
        other = replace(other, rewrites=tuple(used), written=link)
        return other if other.holds or is_more_telling else outcome

    def attempt(
        self, selection: Selection, premises: Sequence[Premise], judge: Judge = roughly
    ) -> Trial:
        self._trials_left -= 1
        link, premises = selection.link, [*premises, *self._conditions]
        trees = [link, *(premise.tree for premise in premises)]
        return attempt(link, premises, reading_of(trees, selection.known, self._first), judge)

    def _outdated(self, known: Candidates) -> list[Premise]:
        """A line that fits no earlier shapes, yet is no plain slip, reuses its letters."""
        lines = [x for x in known.by_age if x.sort in (Sort.DEFINITION, Sort.EQUATION)]
        for premise in lines[:3]:
            older = known.by_age[known.by_age.index(premise) + 1 :]
            about = [x for x in older if x.families & premise.families]
            if shapes := [x for x in about if x.gives_shape]:
                selection = Selection(equation(*premise.sides[:2]), known, alone=False)
                trial = self.attempt(selection, shapes, shapes_only)
                if trial.is_misshapen and not has_declared_shapes(trial):
                    outdated = [x for x in about if x.sort is not Sort.EQUATION]
                    return outdated + known.with_remark(Remark.TRANSPOSED)
        return []

    def _whole_or_in_parts(self, link: t.Chain, known: Candidates, alone: bool) -> Outcome:
        whole = self._as_a_whole(Selection(link, known, alone))
        if whole.holds or whole.trial.verdict.is_error or link.signs[0].text != "=" or alone:
            return whole
        parts = self._in_parts(Difference(link.sides[0], link.sides[1]), known)
        worst = min(
            parts, key=lambda x: (x.holds, x.trial.verdict.kind is Kind.PROVED), default=None
        )
        if worst is None or (whole.trial.differs and not (worst.holds or worst.trial.fails)):
            return whole
        optima = (x for x in t.walk(link) if isinstance(x, t.BigOperator) and x.name.text in OPTIMA)
        if not worst.holds and worst.selection.varying and any(optima):
            return whole  # objectives that differ may share their optimum
        return replace(worst, parts=tuple(parts))

    def _in_parts(self, whole: Difference, known: Candidates) -> list[Outcome]:
        """An outcome for each of the largest differences that can be judged; none if one cannot."""
        found: list[Outcome] = []
        parts = within(whole)
        for part in parts if len(parts) <= MOST_PARTS else ():
            while len(inner := within(part)) == 1 and _is_wrapped(part, inner[0]):
                part = inner[0]
            if self._trials_left <= 0:
                return []
            selection = Selection(equation(part.left, part.right), known, False, part.varying)
            outcome = self._as_a_whole(selection)
            is_decided = outcome.holds or outcome.trial.differs
            deeper = [outcome] if is_decided else self._in_parts(part, known)
            if not deeper:
                return []
            found += deeper
        return found

    def _as_a_whole(self, selection: Selection) -> Outcome:
        tried: dict[frozenset[Premise], Trial] = {}
        last = self._try_each(selection.first_choices(), selection, tried)
        # What fails under all the premises fails under fewer.
        if not (last.holds or last.differs or last.claim is None):
            last = self._try_each(selection.fallbacks(), selection, tried)
        if not last.holds and last.claim is not None:
            self._try_each(selection.earlier_forms(), selection, tried)
        first = next(iter(tried.values()))
        best = max(tried.values(), key=_telling)
        best = first if first.is_misshapen and not best.holds else best
        return Outcome(best, selection, is_partial=not all(x.differs for x in tried.values()))

    def _try_each(
        self,
        choices: Iterable[list[Premise]],
        selection: Selection,
        tried: dict[frozenset[Premise], Trial],
    ) -> Trial:
        """The last that was tried."""
        for premises in choices:
            key = frozenset(premises)
            is_hopeless = selection.alone and _has_a_loose_name(selection.link, premises)
            if key in tried or (tried and (self._trials_left <= 0 or is_hopeless)):
                continue
            trial = tried[key] = self.attempt(selection, premises)
            if trial.holds or trial.claim is None:
                break
        return next(reversed(tried.values()))


def _has_a_loose_name(link: t.Chain, premises: Sequence[Premise]) -> bool:
    """One that stands just once, and in no premise: nothing could cancel it."""
    binders = t.Derivative | t.Integral | t.BigOperator | t.Evaluated
    if has_chance(link) or any(isinstance(part, binders) for part in t.walk(link)):
        return False
    if any(x.sides and mention(x.sides[0]) and is_zero(x.sides[-1]) for x in premises):
        return False
    names = [name for found in mentions(link) for name in families(found.letter)]
    others = _SIZES.union(*(families(x.letter) for each in premises for x in mentions(each.tree)))
    return any(names.count(name) == 1 and name not in others for name in names)


def _telling(trial: Trial) -> tuple[bool, bool, bool, int]:
    """A failure under many premises says most; otherwise the reason that owes least to them."""
    count = len(trial.premises)
    return trial.holds, trial.differs, trial.is_misshapen, count if trial.differs else -count


def _is_wrapped(outer: Difference, inner: Difference) -> bool:
    """Whether the outer difference says no more than the inner, and so need not be judged."""
    return isinstance(outer.left, t.Signed | t.Group) and not alike(inner.left, inner.right)


def _unless_left_untied(trial: Trial, ties: Sequence[Premise]) -> Trial:
    """A name that was put in under a sum, and that a fact still has, was given two values."""
    tied = frozenset().union(*(variables(x.sides[0]) for x in ties))
    formulas = (x for x in trial.premises if x.sort in (Sort.DEFINITION, Sort.EQUATION))
    if not trial.differs or all(tied.isdisjoint(x.symbols) for x in formulas):
        return trial
    message = "a name under a sum is defined with the sum's index, which the name does not show"
    return replace(trial, verdict=Verdict(Kind.UNCHECKED, message))

"""The search for premises and a reading under which a link holds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from symcheck.core.verdict import Kind
from symcheck.latex import tree as t
from symcheck.latex.reading import Reading
from symcheck.notes.conventions import conventions, hats
from symcheck.notes.densities import formulas
from symcheck.notes.differences import Difference, alike, within
from symcheck.notes.misshapes import is_own_fault
from symcheck.notes.premises import Ledger, Premise
from symcheck.notes.regrouping import regrouped
from symcheck.notes.rewriting import rewritten
from symcheck.notes.selection import Circumstances, Selection
from symcheck.notes.trials import Trial, attempt, equation, reading_for
from symcheck.notes.usage import Usage

MOST_TRIALS = 16  # for one link, its parts included
LONG_SHOTS = 4  # searches for a mend that nothing else speaks for; each link earns a part of one
MOST_PARTS = 4
MOST_FALLBACKS = 3


@dataclass
class Outcome:
    """`trial` is the one that held, or else the one that tells most about why none did."""

    trial: Trial
    selection: Selection
    tried: list[Trial] = field(default_factory=list)
    parts: list["Outcome"] = field(
        default_factory=list
    )  # if only where the sides differ was judged
    rewrites: list[Premise] = field(default_factory=list)  # put in, as text, before it was judged
    written: t.Chain | None = None  # the link before that

    @property
    def holds(self) -> bool:
        return self.trial.holds

    @property
    def used(self) -> list[Premise]:
        trials = [part.trial for part in self.parts] or [self.trial]
        return [*self.rewrites, *(premise for trial in trials for premise in trial.used)]

    @property
    def unheeded(self) -> list[Premise]:
        """What bears on the link, but could not be judged together with it."""
        bearing = (*self.selection.needed, *self.selection.cited, *self.selection.pertinent)
        bearing += tuple(self.selection.lapsed)
        return [premise for premise in bearing if premise not in self.trial.premises]


class Establisher:
    def __init__(self, ledger: Ledger, usage: Usage) -> None:
        self.ledger = ledger
        self.usage = usage
        self._trials_left = 0
        self._long_shots: float = LONG_SHOTS

    def take_long_shot(self) -> bool:
        is_allowed = self._long_shots >= 1
        self._long_shots -= is_allowed
        return is_allowed

    def establish(self, link: t.Chain, circumstances: Circumstances) -> Outcome:
        self._trials_left = MOST_TRIALS
        self._long_shots = min(LONG_SHOTS, self._long_shots + 1 / MOST_TRIALS)
        outcome = self._whole_or_in_parts(link, circumstances)
        if outcome.holds or is_own_fault(outcome.trial) or circumstances.in_passing:
            return outcome
        rules = Selection(link, self.ledger, circumstances).rules(outcome.trial.premises)
        changed, used = rewritten(link, rules, self.ledger)
        if not used:
            return outcome
        self._trials_left = MOST_TRIALS // 3
        around = replace(circumstances, barred=circumstances.barred | set(used))
        other = replace(self._whole_or_in_parts(changed, around), rewrites=used, written=link)
        is_more_telling = other.trial.tells and not other.parts and not _is_clear(outcome)
        return other if other.holds or is_more_telling else outcome

    def _whole_or_in_parts(self, link: t.Chain, circumstances: Circumstances) -> Outcome:
        whole = self._as_a_whole(link, circumstances)
        is_decided = whole.holds or (whole.trial.verdict.is_error and not whole.trial.unread)
        if is_decided or link.signs[0].text != "=" or circumstances.alone:
            return whole
        left, right = link.sides
        parts = self._in_parts(Difference(left, right, circumstances.varying), circumstances)
        worst = min(
            parts,
            key=lambda part: (part.holds, part.trial.verdict.kind is Kind.PROVED),
            default=None,
        )
        if worst is None or not (worst.holds or worst.trial.tells):
            return whole
        if whole.trial.may_fail and not (worst.holds or worst.trial.fails):
            return whole
        return replace(worst, parts=parts)

    def outright(self, link: t.Chain, circumstances: Circumstances) -> Outcome:
        """From definitions alone."""
        self._trials_left = MOST_TRIALS
        selection = Selection(link, self.ledger, circumstances)
        tried: list[Trial] = []
        self._try_each([selection.declared(selection.defined)], selection, tried)
        return Outcome(tried[0], selection, tried)

    def _in_parts(self, whole: Difference, circumstances: Circumstances) -> list[Outcome]:
        """An outcome for each of the largest differences that can be judged; none if one cannot."""
        found: list[Outcome] = []
        parts = within(whole)
        if len(parts) > MOST_PARTS:
            return []
        for part in parts:
            while len(inner := within(part)) == 1 and _is_wrapped(part, inner[0]):
                part = inner[0]
            if self._trials_left <= 0:
                return []
            around = replace(circumstances, varying=part.varying)
            outcome = self._as_a_whole(equation(part.left, part.right), around)
            is_decided = outcome.holds or outcome.trial.tells
            deeper = [outcome] if is_decided else self._in_parts(part, circumstances)
            if not deeper:
                return []
            found += deeper
        return found

    def _as_a_whole(self, link: t.Chain, circumstances: Circumstances) -> Outcome:
        selection = Selection(link, self.ledger, circumstances)
        tried: list[Trial] = []
        held = self._try_each(self._choices(selection, tried), selection, tried)
        best = held or (tried[0] if is_own_fault(tried[0]) else max(tried, key=_telling))
        if not held and best.claim is not None and (best.tells or best.is_misshapen):
            best = self._read_otherwise(best) or best
        return Outcome(best, selection, tried)

    def _choices(self, selection: Selection, tried: list[Trial]) -> Iterator[list[Premise]]:
        """Ever more premises. `tried` grows as they are drawn."""
        circumstances = selection.circumstances
        first = selection.needed
        yield [*first, *selection.declarations(first, of_chance=False)]
        if tried[0].claim is None:
            return
        yield from (self._fully(selection, premises) for premises in selection.likely())
        if densities := formulas(selection):
            yield selection.declared([*first, *densities])
            yield self._fully(selection, selection.with_definitions([*first, *densities]))
        yield self._fully(selection, selection.defined)
        yield self._fully(selection, selection.everything)
        # What fails under all the premises fails under fewer.
        if not (tried[-1].fails and set(selection.everything) <= set(tried[-1].premises)):
            yield [*selection.required, *selection.declarations([], of_chance=False)]
            most = 0 if circumstances.in_passing else MOST_FALLBACKS
            yield from (self._fully(selection, x) for x in islice(selection.fallbacks(), most))
        yield from map(selection.declared, selection.alternatives())

    def _fully(self, selection: Selection, premises: list[Premise]) -> list[Premise]:
        """With the conventions and the declarations that go with them."""
        trees = [selection.link, *(premise.given.tree for premise in premises)]
        customary = conventions(trees, self.ledger, self.usage)
        laws = selection.laws if _minds_signs(selection.link) else []
        return [*selection.declared([*premises, *customary]), *laws]

    def _try_each(
        self, choices: Iterable[list[Premise]], selection: Selection, tried: list[Trial]
    ) -> Trial | None:
        link, circumstances = selection.link, selection.circumstances
        seen: set[frozenset[t.Tree]] = set()
        for chosen in choices:
            others = [premise.given.tree for premise in chosen] if circumstances.alone else []
            premises = [*dict.fromkeys([*chosen, *hats(link, others, self.ledger)])]
            key = frozenset(premise.given.tree for premise in premises)
            if key in seen or (tried and self._trials_left <= 0):
                continue
            seen.add(key)
            reading = reading_for([link], premises, self.usage, circumstances.context)
            tried.append(self._attempt(link, premises, reading))
            if tried[-1].holds:
                return tried[-1]
        return None

    def _read_otherwise(self, failed: Trial) -> Trial | None:
        options = [(failed.link, reading) for reading in _other_readings(failed)]
        options[:0] = [(link, failed.reading) for link in regrouped(failed.link)]
        for link, reading in options:
            if self._trials_left > 0:
                trial = self._attempt(link, failed.premises, reading)
                if trial.holds:
                    return trial
        return None

    def _attempt(self, link: t.Chain, premises: Sequence[Premise], reading: Reading) -> Trial:
        self._trials_left -= 1
        return attempt(link, premises, reading)


def _is_clear(outcome: Outcome) -> bool:
    """Whether it failed with everything that bears on it taken into account."""
    return outcome.trial.fails and not outcome.trial.unread and not outcome.unheeded


def _telling(trial: Trial) -> tuple[bool, bool, int]:
    """A failure under many premises says most; otherwise the reason that owes least to them."""
    count = len(trial.premises)
    differs = trial.fails or trial.may_fail
    return differs, trial.is_misshapen, count if differs else -count


def _minds_signs(link: t.Chain) -> bool:
    """Whether it can matter that a parameter is positive."""
    parts = list(t.walk(link))
    is_unbounded = any(isinstance(x, t.Name) and x.text == r"\infty" for x in parts)
    return is_unbounded or any(isinstance(x, t.Root | t.Integral) for x in parts)


def _is_wrapped(outer: Difference, inner: Difference) -> bool:
    """Whether the outer difference says no more than the inner, and so need not be judged."""
    return isinstance(outer.left, t.Signed | t.Group) and not alike(inner.left, inner.right)


def _other_readings(trial: Trial) -> Iterator[Reading]:
    reading = trial.reading
    choices = [guess for guess in trial.meaning.guesses if guess.reversible]
    for guess in choices[:2]:
        yield replace(reading, otherwise=frozenset([guess]))
    if len(choices) > 1:
        yield replace(reading, otherwise=frozenset(choices))
    trees = [trial.link, *(premise.given.tree for premise in trial.premises)]
    letters = {(x.text, x.font) for tree in trees for x in t.walk(tree) if isinstance(x, t.Name)}
    if any((text, "") in letters for text, font in letters if font == r"\mathbf"):
        yield replace(reading, bold=False)

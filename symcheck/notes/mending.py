"""The small edit that makes a failing link hold, which is the best evidence of a slip."""

from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace

from symcheck.claims.mend import Screens, Size, Written, find_mend
from symcheck.core import nodes as n
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.shapes import SCALAR, lenient_shape
from symcheck.core.statements import Claim, Fact
from symcheck.core.verdict import Kind, Mend, Value, Verdict
from symcheck.judge import judge
from symcheck.latex import tree as t
from symcheck.latex.reading import Doubt
from symcheck.notes.evidence import strangers
from symcheck.notes.links import Link
from symcheck.notes.premises import Sort
from symcheck.notes.rewriting import rewritten
from symcheck.notes.symbols import mentions
from symcheck.notes.trials import Trial, attempt, shapes_only, shrunk

_BUDGET = {Size.TINY: 40, Size.SMALL: 160, Size.LARGE: 300}
_LEAST_BUDGET, _PROMISING_BUDGET = 20, 80
SCREENING_WORK = 400_000
_FEW_NODES = 30
_DEAR = (n.Chance, n.Total, n.Measure, n.Mean, n.Integral, n.Limit)


@dataclass(frozen=True)
class Mended:
    mend: Mend
    link: t.Chain
    side: int | None  # which was edited


def mended(link: Link, sides: tuple[int, ...], largest: Size = Size.SMALL) -> Mended | None:
    """What holds under few premises holds under more, and is found sooner."""
    assert link.outcome is not None
    fullest, least = link.outcome.trial, link.outcome.tried[0]
    if fullest.is_misshapen:  # the clash hid which premises the step needs
        fullest = max(
            (x for x in link.outcome.tried if x.is_misshapen), key=_count, default=fullest
        )
    more = [x for x in fullest.premises if x not in least.premises]
    is_enough = least.tells and fullest.tells and not link.follows
    is_lighter = any(x.sort is not Sort.DECLARATION or x.is_of_chance for x in more)
    found = _mended_in(least, link, sides, Size.TINY) if is_enough and is_lighter else None
    gained = strangers(fullest.claim, fullest.facts)[1] & {x.name for x in mentions(fullest.link)}
    if not found and gained and largest is Size.SMALL and not fullest.is_bent:
        return _mended_in(fullest, link, sides, Size.TINY) or _mended_in(
            fullest, link, sides, largest, gained
        )
    return found or _mended_in(fullest, link, sides, largest)


def _count(trial: Trial) -> int:
    return len(trial.premises)


def _mended_in(
    trial: Trial,
    link: Link,
    sides: tuple[int, ...],
    largest: Size,
    unwanted: Set[str] = frozenset(),
) -> Mended | None:
    """An edit that leaves an `unwanted` name in the link is passed over at no cost."""
    assert link.outcome is not None
    outcome, formula = link.outcome, link.right.formula
    if (
        link.restated
        or link.left.formula is not formula
        or link.left.span.start == link.left.span.end
    ):
        sides = tuple(side for side in sides if side)
    if not sides or trial.claim is None:
        return None
    # A restatement may well be mended into the very words of what it restates.
    is_renamed = link.restated is not None and not link.outcome.parts
    written = outcome.written or trial.link
    shown = link.tree if is_renamed else written
    is_afresh = trial.is_bent or (bool(unwanted) and bool(trial.guesses(Doubt.RANDOM)))
    confirmed: list[t.Chain] = []

    def meant(edited: t.Chain) -> t.Chain:
        if is_renamed:
            edited = replace(edited, sides=(written.sides[0], edited.sides[1]))
        return rewritten(edited, outcome.rewrites, outcome.selection.ledger)[0]

    def confirm(edited: t.Chain) -> Verdict:
        if is_afresh:
            again = attempt(meant(edited), trial.premises, trial.reading)
            claim, verdict = again.claim, again.verdict
        else:
            claim = trial.meaning.link_again(meant(edited))
            if claim.left == claim.right and not is_renamed:
                return Verdict(Kind.UNCHECKED, "the mended step says nothing")
            verdict = judge(claim, trial.facts, rough=True)
            if verdict.holds and shrunk(claim, trial.reading):
                # Perhaps only the slip made an array a scalar, so read the mended step afresh.
                verdict = attempt(meant(edited), trial.premises, trial.reading).verdict
        if verdict.holds and _scalar_transposes(claim) > _scalar_transposes(trial.claim):
            return Verdict(Kind.UNCHECKED, "the edit changes no value")
        if is_afresh and _vanishes(verdict) and _has_no_zero_side(trial):
            return Verdict(Kind.UNCHECKED, "the edit changes how the other side is read")
        confirmed.extend([meant(edited)] * verdict.holds)
        return verdict

    passes = _screen(trial, is_afresh)
    mend = find_mend(
        shown,
        Written(formula.text, formula.macros, formula.start),
        lambda edited: (
            unwanted.isdisjoint(x.name for x in mentions(edited)) and passes(meant(edited))
        ),
        confirm,
        editable=sides,
        hints=[
            trial.link.sides[0],
            *(x.given.tree for x in trial.premises if x.symbols and x.sort is not Sort.DECLARATION),
        ],
        stands_for=written.sides[0] if is_renamed else None,
        largest=largest,
        reshaping=trial.is_misshapen,
        budget=_BUDGET[Size.LARGE] if unwanted else _budget(trial, largest, link.follows_a_truth),
    )
    if mend is None:
        return None
    changed = [at for at in (0, 1) if confirmed[0].sides[at] != trial.link.sides[at]]
    return Mended(mend, confirmed[0], changed[0] if changed else None)


def is_plausible(claim: Claim, facts: Sequence[Fact]) -> bool:
    return Screens(facts, SCREENING_WORK // 10).passes(claim)


def _scalar_transposes(claim: Claim | None) -> int:
    nodes = n.walk(n.Plus(*claim.parts)) if claim else ()
    bodies = [node.body for node in nodes if isinstance(node, n.Transpose)]
    return sum(lenient_shape(body) == SCALAR for body in bodies)


def _is_zero(value: Value | None) -> bool:
    return value is not None and all(cell == "0" for row in value for cell in row)


def _vanishes(verdict: Verdict) -> bool:
    point = verdict.point
    return point is not None and _is_zero(point.left) and _is_zero(point.right)


def _has_no_zero_side(trial: Trial) -> bool:
    point = trial.verdict.point
    return point is not None and not (_is_zero(point.left) or _is_zero(point.right))


def _budget(trial: Trial, largest: Size, is_promising: bool) -> int:
    """Fewer edits are tried where each is dear."""
    equations = sum(premise.sort is Sort.EQUATION for premise in trial.premises)
    nodes = list(n.walk(n.Plus(*trial.claim.parts))) if trial.claim else []
    is_dear = any(isinstance(node, _DEAR) for node in nodes) and len(nodes) > _FEW_NODES
    is_dear |= any(x.random and x.cols != n.ONE for x in trial.meaning.variables)
    is_dear |= any(isinstance(part, t.Dots) for part in t.walk(trial.link))
    is_unlikely = trial.may_fail or trial.is_bent or bool(strangers(trial.claim, trial.facts)[1])
    share = 1 + equations // 2 + 4 * is_dear + 2 * is_unlikely
    return max(_PROMISING_BUDGET if is_promising else _LEAST_BUDGET, _BUDGET[largest] // share)


def _screen(trial: Trial, is_afresh: bool) -> Callable[[t.Chain], bool]:
    if trial.claim is not None and not is_afresh:
        screens = Screens(trial.facts, SCREENING_WORK)
        with suppress(IllFormed, Unsupported):
            screens.passes(trial.claim)  # it has the most names, so its points serve most edits
        return lambda edited: screens.passes(trial.meaning.link_again(edited))

    # What was inferred from a slip is no guide, so each edit is read afresh.
    def passes(edited: t.Chain) -> bool:
        fresh = attempt(edited, trial.premises, trial.reading, shapes_only)
        is_formed = fresh.claim is not None and fresh.verdict.kind is Kind.GIVEN
        return is_formed and fresh.claim is not None and is_plausible(fresh.claim, fresh.facts)

    return passes

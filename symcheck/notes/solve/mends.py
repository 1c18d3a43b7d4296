"""The small edit that makes a failing link hold, which is the best evidence of a slip."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.scope import rebuild
from symcheck.core.shapes import SCALAR, lenient_shape
from symcheck.core.statements import Claim
from symcheck.core.verdict import Verdict
from symcheck.latex import tree as t
from symcheck.latex.reading import Doubt
from symcheck.latex.survey import Survey
from symcheck.mend import Screens, Size, Written, find_mend
from symcheck.mend.sites import size
from symcheck.notes.context.premises import Sort
from symcheck.notes.context.questions import Question
from symcheck.notes.solve.answers import Mended
from symcheck.notes.solve.premise_search import Outcome
from symcheck.notes.solve.proofs import both_vanish
from symcheck.notes.solve.rewriting import rewriting
from symcheck.notes.solve.trials import Trial, plausibly
from symcheck.notes.steps.differences import alike
from symcheck.notes.steps.links import Purpose, unchecked
from symcheck.notes.steps.symbols import family, head_of, mentions, orders_in, spelling, variables

_BUDGETS = {Size.TINY: 40, Size.SMALL: 140, Size.LARGE: 300}
_MOST_NODES_READ = 12_000
_SCREENING_WORK = 300_000
_FEW_NODES = 30
_DEAR = (n.Chance, n.Total, n.Measure, n.Mean, n.Integral, n.Limit)


def mended(
    question: Question,
    outcome: Outcome,
    restates: bool,
    largest: Size,
    unwanted: Set[str],
    numbers: Sequence[t.Tree] = (),
    thorough: bool = False,
) -> Mended | None:
    """An edit that leaves an `unwanted` name in the link is passed over at no cost.

    `numbers` are more that a mend may put in.
    """
    trial = outcome.trial
    # A restatement may well be mended into the very words of what it restates.
    is_renamed = restates and not outcome.parts
    written = outcome.written or trial.link
    screens = Screens(trial.facts, _SCREENING_WORK)
    if trial.claim and not trial.is_misshapen:
        with suppress(IllFormed, Unsupported):
            screens.passes(trial.claim)  # it has the most names, so its points serve most edits
    confirmed: list[Trial] = []
    rewrite = rewriting(outcome.rewrites)

    def meant(edited: t.Chain) -> t.Chain:
        if is_renamed:
            edited = replace(edited, sides=(written.sides[0], edited.sides[1]))
        return rewrite(edited)

    def passes(edited: t.Chain) -> bool:
        if not unwanted.isdisjoint(x.name for x in mentions(edited)):
            return False
        if not trial.is_misshapen:
            return screens.passes(trial.meaning.link_again(meant(edited)))
        # What was inferred from a slip is no guide, so each edit is read afresh.
        return trial.with_link(meant(edited), plausibly).holds

    def confirm(edited: t.Chain) -> Verdict:
        again = trial.with_link(meant(edited)).in_every_reading()
        if again.claim and again.claim.left == again.claim.right and not is_renamed:
            return unchecked("the mended step says nothing")
        if spelling(again.link) == spelling(trial.link) and _fonts(again.link) != _fonts(
            trial.link
        ):
            return unchecked("the edit changes only a font")
        if _scalar_transposes(again.claim) > _scalar_transposes(trial.claim):
            return unchecked("the edit changes no value")
        if _loosens_an_order(written, edited):
            return unchecked("a larger order would hide a wrong term")
        if edited.signs[0].text == r"\approx" and _decimals(edited) < _decimals(written):
            return unchecked("fewer digits would hide a wrong number")
        confirmed.extend([again] * again.holds)
        return again.verdict

    hints = [x.tree for x in trial.premises if x.sort is not Sort.DECLARATION]
    mend = find_mend(
        question.link if is_renamed else written,
        Written(question.text, question.macros),
        passes,
        confirm,
        editable=[side for side in question.editable if side or not restates],
        hints=[*numbers, trial.link.sides[0], *hints],
        stands_for=written.sides[0] if is_renamed else None,
        largest=largest,
        reshaping=trial.is_misshapen,
        budget=_BUDGETS[Size.LARGE] if unwanted or thorough else _budget(trial, largest),
    )
    if mend is None:
        return None
    before, after = trial.link, confirmed[0].link
    side = next((at for at in (0, 1) if after.sides[at] != before.sides[at]), None)
    goes_back = any(row and alike(row, after.sides[1]) for row in (question.first, question.before))
    binds = Survey.of([after]).free_indices < Survey.of([before]).free_indices
    return Mended(
        mend,
        side,
        size=max(1, _distance(before, after)),
        side_size=size(after.sides[1 if side is None else side]),
        premises=tuple(premise.key for premise in confirmed[0].used),
        is_trivial=goes_back
        or both_vanish(confirmed[0])
        or _brings_the_other_side(before, after, side)
        or _brings_a_name(before, after, hints)
        or (question.purpose is Purpose.CONTINUES and _parts_a_name(before, after)),
        more_names=_arithmetic(after)[0] - _arithmetic(before)[0],
        removes_a_name=bool(variables(before) - variables(after)),
        keeps_arithmetic=_arithmetic(before) == _arithmetic(after),
        agreeing=size(after) + _size_put_in(confirmed[0]),
        is_of_an_index=_without_indices(before) == _without_indices(after),
        is_of_a_place=_only_shifts(trial, confirmed[0]),
        regroups=_signs(before) == _signs(after) and _may_reread(trial, confirmed[0]),
        keeps_names=_letters(before) == _letters(after),
        copies=side is not None and _is_a_copy(after, side, hints, restates) and not binds,
    )


def _decimals(link: t.Chain) -> int:
    return sum(len(x.text.partition(".")[2]) for x in t.walk(link) if isinstance(x, t.Number))


def _fonts(link: t.Chain) -> list[str]:
    return [x.font for x in t.walk(link) if isinstance(x, t.Name)]


def _size_put_in(trial: Trial) -> int:
    """Of the definition of what the left side differentiates."""
    slopes = (x for x in t.walk(trial.link.sides[0]) if isinstance(x, t.Derivative))
    names = {head.key for x in slopes if (head := head_of(x.body))}
    return sum(size(x.sides[1]) for x in trial.used if x.defines in names)


def _without_indices(tree: t.Tree) -> t.Tree:
    if isinstance(tree, t.Script):
        tree = replace(tree, sub=None) if tree.sup or tree.primes else tree.base
    return t.rebuild(tree, _without_indices)


def _may_reread(before: Trial, after: Trial) -> bool:
    """Whether an edit changes what is called, or the role or reach of a bracket was guessed."""
    claims = (trial.claim.parts if trial.claim else () for trial in (before, after))
    old, new = ({x for x in n.walk(n.Plus(*parts)) if isinstance(x, n.Call)} for parts in claims)
    return old != new or any(x.doubt in (Doubt.ROLE, Doubt.REACH) for x in before.meaning.guesses)


def _signs(link: t.Chain) -> list[str]:
    return sorted(re.sub(r"[()]", "", spelling(link)))


def _only_shifts(before: Trial, after: Trial) -> bool:
    """As from `x_{k+4}` to `x_k`, or from `f(t - s)` to `f(t + s)`, with no formula for x or f."""
    old, new = (n.Plus(*x.claim.parts) if x.claim else n.ZERO for x in (before, after))
    if old == new or _placeless(old) != _placeless(new):
        return False
    if any(isinstance(node, n.Sum | n.Product) for node in n.walk(old)):
        return False  # the ends of a sum are what a shift most often gets wrong
    was, now = ({x for x in n.walk(y) if isinstance(x, n.Member | n.Call)} for y in (old, new))
    moved = was ^ now or was
    known = {x for each in after.used if each.sort is not Sort.DECLARATION for x in each.families}
    is_shifted = any(isinstance(place, n.Plus) for x in moved for place in x.args[1:])
    return is_shifted and known.isdisjoint(family(x.args[0].name) for x in moved)


def _placeless(node: n.Expr) -> n.Expr:
    return node.args[0] if isinstance(node, n.Member | n.Call) else rebuild(node, _placeless)


def _letters(link: t.Chain) -> Counter[str]:
    return Counter(found.stem for found in mentions(link) if variables(found.letter))


def _is_a_copy(link: t.Chain, side: int, premises: list[t.Tree], restates: bool) -> bool:
    """Then the step may be the next of several parallel statements."""
    if restates:
        return alike(*link.sides)
    earlier = (x.sides for x in premises if isinstance(x, t.Chain) and len(x.sides) == 2)
    return any(alike(link.sides[side], sides[side]) for sides in earlier)


def _loosens_an_order(before: t.Chain, after: t.Chain) -> bool:
    """One that is carried on from the left side may itself be the slip."""
    return not orders_in(before.sides[0]) and orders_in(before) != orders_in(after)


def _budget(trial: Trial, largest: Size) -> int:
    """Fewer edits are tried where each is dear."""
    nodes = list(n.walk(n.Plus(*trial.claim.parts))) if trial.claim else []
    is_dear = any(isinstance(node, _DEAR) for node in nodes) and len(nodes) > _FEW_NODES
    is_dear |= any(isinstance(part, t.Dots) for part in t.walk(trial.link))
    most = min(_BUDGETS[largest], _MOST_NODES_READ // size(trial.link))
    return max(_BUDGETS[Size.TINY], most // (1 + 2 * is_dear))


def _scalar_transposes(claim: Claim | None) -> int:
    nodes = n.walk(n.Plus(*claim.parts)) if claim else ()
    bodies = [node.body for node in nodes if isinstance(node, n.Transpose)]
    return sum(lenient_shape(body) == SCALAR for body in bodies)


def _brings_the_other_side(before: t.Chain, after: t.Chain, side: int | None) -> bool:
    """As a factor, where the rest comes to 1 or the side to 0."""
    if side is None:
        return False
    other = spelling(before.sides[1 - side])
    old, new = (spelling(link.sides[side]) for link in (before, after))
    is_number = isinstance(before.sides[1 - side], t.Number) and other != "0"
    is_longer = len(new) > max(len(old), len(other))
    return not is_number and is_longer and new.count(other) > old.count(other)


def _brings_a_name(before: t.Chain, after: t.Chain, premises: list[t.Tree]) -> bool:
    """Besides all that was there, and from no formula that the step is made of."""
    old, new = ([x.stem for x in mentions(link)] for link in (before, after))
    known = {*old, *(x.stem for tree in premises for x in mentions(tree))}
    return len(new) > len(old) and not set(new) <= known


def _parts_a_name(before: t.Chain, after: t.Chain) -> bool:
    """A new name takes one of the places of another, as a random variable might of its value."""
    old, new = ([x.stem for x in mentions(link)] for link in (before, after))
    return len(new) == len(old) and set(new) > set(old)


def _distance(before: t.Chain, after: t.Chain) -> int:
    """How many names, numbers and signs are gained or lost."""
    old, new = (Counter(_leaves(link)) for link in (before, after))
    return max((old - new).total(), (new - old).total())


def _leaves(link: t.Chain) -> list[str]:
    return [x.text for x in t.walk(link) if isinstance(x, t.Name | t.Number | t.Sign) and x.text]


def _arithmetic(link: t.Chain) -> tuple[int, list[str]]:
    """What stays the same if names are only swapped, primed, reordered or bracketed."""
    names = sum(isinstance(part, t.Name) for part in t.walk(link))
    return names, sorted(re.findall(r"\d+|[-+^]|\\frac|\\sqrt", spelling(link)))

"""Every small edit of a link, the likeliest first. Nothing is judged here."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice

from symcheck.claims.mend import building as b
from symcheck.claims.mend.kinds import RELATIONS, SLIPS, Size, Slip
from symcheck.claims.mend.sites import Material, Site, leaves, size
from symcheck.latex import tree as t
from symcheck.latex.tree import Tree

LARGEST_LINK = 600  # nodes
MOST_OPTIONS_OF_A_KIND = 1500

_MOST_PLACES_PAIRED = 4
_REPEAT_RARITY = 2


@dataclass(frozen=True)
class Change:
    site: Site
    new: Tree


@dataclass(frozen=True)
class Candidate:
    """`changes` are in the side numbered `side`. With none, the relation is what changed."""

    link: t.Chain
    description: str
    size: Size
    side: int | None = None
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class _Plan:
    rarity: int
    side: int
    changes: tuple[Change, ...]
    description: str


def candidates(
    link: t.Chain, editable: Sequence[int] = (0, 1), hints: Sequence[Tree] = ()
) -> Iterator[Candidate]:
    """By size. None makes the link say nothing, as `x = x` or `x - x = 0` does."""
    if size(link) > LARGEST_LINK:
        return
    materials = {
        side: Material(link.sides[side], link.sides[:side] + link.sides[side + 1 :], hints)
        for side in sorted(editable, reverse=True)
        if side < len(link.sides)
    }
    seen = {link}
    waiting: dict[int, list[_Plan]] = defaultdict(list)
    for wanted in Size:
        for slip in (slip for slip in SLIPS if slip.size is wanted):
            for side, material in materials.items():
                plans = list(islice(_plans(slip, side, material), MOST_OPTIONS_OF_A_KIND))
                waiting[wanted] += plans
                waiting[wanted + 1] += _repeated(plans)
        relations = list(_relations(link, wanted))
        yield from relations if wanted is not Size.LARGE else ()
        for plan in sorted(waiting[wanted], key=lambda plan: plan.rarity):
            sides = list(link.sides)
            sides[plan.side] = applied(sides[plan.side], plan.changes)
            edited = replace(link, sides=tuple(sides))
            if edited not in seen and not _says_nothing(edited, plan):
                seen.add(edited)
                yield Candidate(edited, plan.description, wanted, plan.side, plan.changes)
        yield from relations if wanted is Size.LARGE else ()


def applied(node: Tree, changes: Sequence[Change]) -> Tree:
    """The node with the changes that are at or below it."""
    below: dict[int, tuple[Tree, list[Change]]] = {}
    for change in changes:
        if change.site.node is node:
            return change.new
        child = next((s.node for s in change.site.lineage() if s.parent is node), None)
        if child is not None:
            below.setdefault(id(child), (child, []))[1].append(change)
    for child, inner in below.values():
        node = b.with_child(node, child, applied(child, inner))
    return node


def _plans(slip: Slip, side: int, material: Material) -> Iterator[_Plan]:
    for site in material.own:
        copied = _is_in_a_copy(site, material)
        for new, description in slip.options(site, material):
            if new != site.node:
                rarity = slip.rarity + 4 * copied + _strangeness(site.node, new, material)
                yield _Plan(rarity, side, (Change(site, new),), description)


def _is_in_a_copy(site: Site, material: Material) -> bool:
    """What is carried unchanged across the link is seldom why it fails."""
    return any(above.node in material.copies for above in islice(site.lineage(), 1, None))


def _strangeness(old: Tree, new: Tree, material: Material) -> int:
    """Least for an edit that brings the two sides to mention the same things equally often."""
    if new in material.elsewhere and old not in material.elsewhere and size(new) > 1:
        return -2
    change = Counter(leaves(new))
    change.subtract(leaves(old))
    gain = 0
    for leaf, more in change.items():
        here, there = material.here[leaf], material.there[leaf]
        if more and (not there or not here):
            gain += 2 * ((bool(here + more) == bool(there)) - (bool(here) == bool(there)))
        elif more:
            gain += abs(here + more - there) < abs(here - there)
    return -max(-2, min(gain, 3))


def _repeated(plans: list[_Plan]) -> Iterator[_Plan]:
    """The same edit in two places, or in all."""
    alike: dict[tuple[Tree, Tree], list[_Plan]] = defaultdict(list)
    for plan in plans:
        alike[plan.changes[0].site.node, plan.changes[0].new].append(plan)
    for group in alike.values():
        choices = list(combinations(group, 2)) if len(group) <= _MOST_PLACES_PAIRED else []
        for chosen in [tuple(group), *choices] if len(group) > 2 else choices:
            rarity = max(plan.rarity for plan in chosen) + _REPEAT_RARITY * (
                len(chosen) < len(group)
            )
            changes = tuple(plan.changes[0] for plan in chosen)
            description = f"{chosen[0].description}, in {len(chosen)} places"
            yield _Plan(rarity, chosen[0].side, changes, description)


def _relations(link: t.Chain, wanted: Size) -> Iterator[Candidate]:
    for sign in link.signs:
        for other, how_large in RELATIONS.get(sign.text, ()):
            if how_large is wanted:
                edited = replace(link, signs=(replace(sign, text=other),))
                yield Candidate(edited, f"with ${other}$ here", wanted)


def _says_nothing(link: t.Chain, plan: _Plan) -> bool:
    if len(link.sides) == 2 and _bare(link.sides[0]) == _bare(link.sides[1]):
        return True
    for change in plan.changes:
        for above in islice(change.site.lineage(), 6):
            could_cancel = isinstance(above.node, t.Terms | t.Fraction) and not _cancels(above.node)
            if could_cancel and _cancels(applied(above.node, plan.changes)):
                return _is_all_there_is(above)
    return False


def _is_all_there_is(site: Site) -> bool:
    return not any(isinstance(above.node, t.Terms) for above in islice(site.lineage(), 1, None))


def _bare(tree: Tree) -> Tree:
    return b.unbracketed(t.unbraced(tree))


def _cancels(tree: Tree) -> bool:
    match tree:
        case t.Fraction(numerator=top, denominator=bottom):
            return top == bottom
        case t.Terms(terms=(first, t.Signed(sign=t.Sign(text="-"), body=second))):
            return first == second
    return False

"""Every small edit of a link, the likeliest first. Nothing is judged here."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice

from symcheck.latex import tree as t
from symcheck.latex.tree import Tree
from symcheck.mend import building as b
from symcheck.mend.kinds import INEQUALITIES, RELATIONS, SLIPS, SLIPS_OF_BOUNDS, Size, Slip
from symcheck.mend.sites import Material, Site, leaves, size

LARGEST_LINK = 600  # nodes
WORK_OF_A_KIND = 100_000  # its options, times the nodes of the link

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
    rank: int  # its size, and one more for a left side, which is what the right was made from
    side: int | None = None
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class _Plan:
    size: Size
    rarity: int
    side: int
    changes: tuple[Change, ...]
    description: str


def candidates(
    link: t.Chain,
    editable: Sequence[int] = (0, 1),
    hints: Sequence[Tree] = (),
    stands_for: Tree | None = None,
    reshaping: bool = False,
) -> Iterator[Candidate]:
    """By rank. None makes the link say nothing, as `x = x` or `x - x = 0` does."""
    if size(link) > LARGEST_LINK:
        return
    seen = {link}
    sides = link.sides if stands_for is None else (stands_for, *link.sides[1:])
    materials = {
        at: Material(side, sides[:at] + sides[at + 1 :], hints)
        for at, side in enumerate(sides)
        if at in editable
    }
    is_bound = any(sign.text in INEQUALITIES for sign in link.signs)
    slips = [x for x in (SLIPS_OF_BOUNDS if is_bound else SLIPS) if x.reshapes or not reshaping]
    for candidate in _in_order(link, materials, slips):
        if candidate.link not in seen and not _says_nothing(candidate):
            seen.add(candidate.link)
            yield candidate


def _in_order(
    link: t.Chain, materials: dict[int, Material], slips: Sequence[Slip]
) -> Iterator[Candidate]:
    sides = link.sides
    most_options = WORK_OF_A_KIND // size(link)
    waiting: dict[int, list[_Plan]] = defaultdict(list)
    for rank in range(Size.TINY, Size.LARGE + 2):
        yield from _relations(link, rank)
        for side, material in materials.items():
            later = side < max(materials)
            for slip in slips:
                if slip.size + later == rank:
                    plans = list(islice(_plans(slip, side, material), most_options))
                    waiting[rank] += plans
                    waiting[rank + 1] += _repeated(plans, slip) if slip.size < Size.LARGE else ()
        for plan in sorted(waiting[rank], key=lambda plan: (plan.rarity, -plan.side)):
            new = applied(sides[plan.side], plan.changes)
            edited = t.Chain(
                link.span, (*sides[: plan.side], new, *sides[plan.side + 1 :]), link.signs
            )
            yield Candidate(edited, plan.description, plan.size, rank, plan.side, plan.changes)


def applied(node: Tree, changes: Sequence[Change]) -> Tree:
    """The node with the changes that are at or below it."""
    if len(changes) == 1:  # nearly always, and then the way up is known
        site, new = changes[0].site, changes[0].new
        while site.node is not node and (above := site.above):
            site, new = above, b.with_child(above.node, site.node, new)
        return new if site.node is node else node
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
        for new, description in slip.options(site, material):
            if new != site.node:
                rarity = slip.rarity + _strangeness(site.node, new, material)
                rarity += 4 * (site in material.in_copies)
                yield _Plan(slip.size, rarity, side, (Change(site, new),), description)


def _strangeness(old: Tree, new: Tree, material: Material) -> int:
    """Least for an edit that brings the two sides to mention the same things equally often."""
    is_found = new in material.elsewhere and old not in material.elsewhere
    if (is_found or material.there[new] > material.here[new]) and size(new) > 1:
        return -3
    if leaves(new) == leaves(old):
        return 0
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


def _repeated(plans: list[_Plan], slip: Slip) -> Iterator[_Plan]:
    """The same edit in two places, or in all."""
    alike: dict[object, list[_Plan]] = defaultdict(list)
    for plan in plans:
        alike[plan.changes[0].site.node, plan.changes[0].new].append(plan)
    for plan in plans if slip.spreads else ():
        alike[plan.description].append(plan)
    for group in alike.values():
        choices = list(combinations(group, 2)) if len(group) <= _MOST_PLACES_PAIRED else []
        for chosen in [tuple(group), *choices] if len(group) > 2 else choices:
            rarity = max(plan.rarity for plan in chosen) + _REPEAT_RARITY * (
                len(chosen) < len(group)
            )
            changes = tuple(plan.changes[0] for plan in chosen)
            nodes = {id(change.site.node) for change in changes}
            if any(id(site.parent) in nodes for c in changes for site in c.site.lineage()):
                continue
            description = f"{chosen[0].description}, in {len(chosen)} places"
            yield _Plan(Size(chosen[0].size + 1), rarity, chosen[0].side, changes, description)


def _relations(link: t.Chain, rank: int) -> Iterator[Candidate]:
    has_decimal = any(isinstance(node, t.Number) and "." in node.text for node in t.walk(link))
    for sign in link.signs:
        for other, how_large in RELATIONS.get(sign.text, ()):
            is_last_resort = how_large is Size.LARGE
            if how_large + is_last_resort == rank and (has_decimal or other != r"\approx"):
                edited = replace(link, signs=(replace(sign, text=other),))
                yield Candidate(edited, f"with ${other}$ here", how_large, rank)


def _says_nothing(candidate: Candidate) -> bool:
    sides = candidate.link.sides
    if len(sides) == 2 and _bare(sides[0]) == _bare(sides[1]):
        return True
    return any(
        _cancels(applied(above.node, candidate.changes))
        for change in candidate.changes
        for above in islice(change.site.lineage(), 6)
        if above.is_in_no_sum and _could_cancel(above.node) and not _cancels(above.node)
    )


def _could_cancel(tree: Tree) -> bool:
    """After one edit, which drops at most one part."""
    if isinstance(tree, t.Product):
        return len(tree.factors) <= 2 or any(sign.text == "/" for sign in tree.signs)
    return isinstance(tree, t.Fraction) or (isinstance(tree, t.Terms) and len(tree.terms) <= 3)


def _bare(tree: Tree) -> Tree:
    return b.unbracketed(t.unbraced(tree))


def _cancels(tree: Tree) -> bool:
    match tree:
        case t.Fraction(numerator=top, denominator=bottom):
            return top == bottom
        case t.Product(factors=(top, bottom), signs=(t.Sign(text="/"),)):
            return top == bottom
        case t.Terms(terms=(first, t.Signed(sign=t.Sign(text="-"), body=second))):
            return first == second
    return False

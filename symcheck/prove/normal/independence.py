"""The mean of a product of independent factors is the product of their means."""

from collections.abc import Iterator
from itertools import combinations

from symcheck.core.errors import Unsupported
from symcheck.prove.normal.entries import CALL, ENTRIES, Parts, delta, entry, parts
from symcheck.prove.normal.polynomial import (
    ONE,
    Algebra,
    Atom,
    Extent,
    Monomial,
    Poly,
    Sort,
    extent,
    nested_atoms,
    product,
    split,
    total,
)
from symcheck.prove.normal.substitution import is_bound_name, substitute

MOST_MEMBERS = 4


def separated(
    algebra: Algebra, outcome: Atom, monomial: Monomial
) -> tuple[list[Atom], Poly] | None:
    """New outcomes, and a form with the same mean in which independent factors share none."""
    if not algebra.independent and not algebra.independent_members:
        return None
    fixed, random = split(monomial, [outcome])
    leaves = {factor: _leaves(factor[0], outcome) for factor in random}
    names = {factor: {parts(leaf).name for leaf in leaves[factor]} for factor in random}
    everything = set().union(*names.values())
    if len(everything) == 1:
        found = _by_member(algebra, [leaves[factor] for factor in random], monomial)
        return (
            found if all(leaf.kind is not CALL for fs in leaves.values() for leaf in fs) else None
        )
    source = next((fact for group, fact in algebra.independent if everything <= group), None)
    if source is None or not random:
        return None
    cluster = set(names[random[0]])
    for _ in random:
        cluster = cluster.union(*(own for own in names.values() if own & cluster))
    if cluster == everything:
        return None
    algebra.used.add(source)
    other = algebra.index(Extent(Sort.OUTCOME))
    moved = Poly({tuple(factor for factor in random if names[factor] <= cluster): 1})
    kept = Poly({tuple(factor for factor in random if not names[factor] <= cluster): 1})
    return [other], Poly({fixed: 1}) * kept * substitute(moved, {outcome: other.poly})


def _leaves(atom: Atom, outcome: Atom) -> list[Atom]:
    inside = nested_atoms(atom.poly)
    ends = [end for inner in inside for index in inner.bound for end in extent(index).ends]
    if any(outcome in end.free for end in ends):
        raise Unsupported("a sum of a random number of terms has no normal form")
    found = (inner for inner in inside if inner.kind in (*ENTRIES, CALL))
    return [leaf for leaf in found if parts(leaf).outcome == (outcome.poly,)]


def _key(leaf: Atom) -> tuple[Poly, ...]:
    return parts(leaf).member or parts(leaf).position


def _by_member(
    algebra: Algebra, leaves: list[list[Atom]], monomial: Monomial
) -> tuple[list[Atom], Poly] | None:
    """Members of one sequence: a case for each way in which their indices may coincide."""
    flat = [leaf for own in leaves for leaf in own]
    name = parts(flat[0]).name
    keys = list(dict.fromkeys(map(_key, flat)))
    if name not in algebra.independent_members or len(keys) > MOST_MEMBERS:
        return None
    if any(len({*map(_key, own)}) > 1 for own in leaves) or any(len(key) != 1 for key in keys):
        return None
    if any(is_bound_name(symbol) for leaf in flat for symbol in leaf.free):
        return None
    one_law, source = algebra.independent_members[name]
    if len(keys) == 1 and (not one_law or keys == [(ONE,)]):
        return None
    algebra.used.add(source)
    outcomes = [algebra.index(Extent(Sort.OUTCOME)) for _ in keys]
    cases = []
    for blocks in _partitions([key[0] for key in keys]):
        moved = {
            leaf: _moved(leaf, ONE if one_law else block[0], outcome)
            for block, outcome in zip(blocks, outcomes, strict=False)
            for leaf in flat
            if _key(leaf)[0] in block
        }
        same = [delta(algebra, block[0] - other) for block in blocks for other in block[1:]]
        apart = [1 - delta(algebra, a[0] - b[0]) for a, b in combinations(blocks, 2)]
        cases.append(product([*same, *apart, substitute(Poly({monomial: 1}), moved)]))
    return outcomes, total(cases)


def _moved(leaf: Atom, key: Poly, outcome: Atom) -> Poly:
    position, name, member, _ = parts(leaf)
    position, member = (position, (key,)) if member else ((key,), member)
    return entry(leaf.algebra, Parts(position, name, member, (outcome.poly,)), leaf.kind)


def _partitions(items: list[Poly]) -> Iterator[list[list[Poly]]]:
    if not items:
        yield []
        return
    for blocks in _partitions(items[:-1]):
        yield [*blocks, [items[-1]]]
        for at, block in enumerate(blocks):
            yield [*blocks[:at], [*block, items[-1]], *blocks[at + 1 :]]

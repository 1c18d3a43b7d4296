"""Orders that do not depend on what indices are called. A poor one costs a proof, no more."""

from collections.abc import Iterator, Sequence
from itertools import islice
from zlib import crc32

from symcheck.prove.normal.polynomial import INDEX, NAME, Atom, Monomial, Poly, extent, variable_of

MOST_TIES = 24
_Links = dict[Atom, list[tuple[int, list[tuple[int, Atom]]]]]


def outline(atom: Atom, marked: Atom | None = None) -> int:
    """A hash that sees no index's name and no sign, but sees where `marked` stands."""
    if marked in atom.free:
        memo = atom.algebra.memo
        if (atom, marked) not in memo:
            memo[atom, marked] = 1 if atom is marked else _combine(atom, marked)
        found: int = memo[atom, marked]
        return found
    if atom.outline is None:
        atom.outline = _combine(atom, None)
    return atom.outline


def _combine(atom: Atom, marked: Atom | None) -> int:
    if atom.kind is NAME:
        return crc32(variable_of(atom).name.encode("utf-8", "replace"))
    if atom.kind is INDEX:
        return hash((int(extent(atom).sort), *(_of_poly(end, None) for end in extent(atom).ends)))
    parts = [_of_poly(argument, marked) for argument in atom.args]
    if atom.kind.symmetric:
        parts[:2] = sorted(parts[:2])
    return hash((crc32(atom.kind.name.encode()), *parts))


def _of_poly(poly: Poly, marked: Atom | None) -> int:
    if marked in poly.free:
        return 2 if poly.atom is marked else _of_terms(poly, marked)
    if poly.outline is None:
        poly.outline = _of_terms(poly, None)
    return poly.outline


def _of_terms(poly: Poly, marked: Atom | None) -> int:
    terms = [
        hash((abs(coefficient), *sorted([hash((outline(a, marked), e)) for a, e in monomial])))
        for monomial, coefficient in poly.terms.items()
    ]
    return hash(tuple(sorted(terms)))


def leading(poly: Poly) -> Monomial:
    """The term that fixes a polynomial's scale."""
    return max(poly.terms, key=lambda m: (sorted((outline(a), e) for a, e in m), m))


def orderings(indices: Sequence[Atom], monomial: Monomial) -> list[list[Atom]]:
    """The canonical orders of a term's summed indices: several only if its symmetry ties them."""
    if len(indices) == 1:
        return [list(indices)]
    links: _Links = {index: [] for index in indices}
    for atom, exponent in monomial:
        roles = [(hash((outline(atom, i), exponent)), i) for i in indices if i in atom.free]
        for role, index in roles:
            links[index].append((role, roles))
    colours = {index: outline(index) for index in indices}
    return list(islice(_break_ties(colours, links), MOST_TIES))


def _break_ties(colours: dict[Atom, int], links: _Links) -> Iterator[list[Atom]]:
    colours = _refine(colours, links)
    order = sorted(colours, key=colours.__getitem__)
    values = [colours[index] for index in order]
    tied = next((value for value in values if values.count(value) > 1), None)
    if tied is None:
        yield order
        return
    for index in order:
        if colours[index] == tied:
            yield from _break_ties(colours | {index: hash((tied, 1))}, links)


def _refine(colours: dict[Atom, int], links: _Links) -> dict[Atom, int]:
    while (count := len(set(colours.values()))) < len(colours):
        seen = {
            index: sorted(
                hash((role, *sorted([hash((other_role, colours[j])) for other_role, j in roles])))
                for role, roles in links[index]
            )
            for index in colours
        }
        colours = {index: hash((colours[index], *seen[index])) for index in colours}
        if len(set(colours.values())) <= count:
            break
    return colours

"""Substitution, and the opening and closing of binders.

A bound index is named by its binder's height and its place there, so that forms which differ
only in the names of bound indices are identical. To work inside a binder, open it: its
indices become new free ones, which nothing can capture.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from symcheck.prove.normal.polynomial import (
    INDEX,
    Algebra,
    Atom,
    Extent,
    Monomial,
    Number,
    Poly,
    extent,
    height,
    product,
    term,
    total,
)
from symcheck.prove.normal.powers import raised


def substitute(poly: Poly, values: Mapping[Atom, Poly]) -> Poly:
    """Replace atoms at any depth, all at once, and make the result normal again."""
    return _Substitution(values).apply(poly)


class _Substitution:
    def __init__(self, values: Mapping[Atom, Poly]) -> None:
        self._done = dict(values)
        self._values = values
        self._watched = frozenset().union(*[atom.free for atom in values])

    def apply(self, poly: Poly) -> Poly:
        if self._watched.isdisjoint(poly.free):
            return poly
        if (atom := poly.atom) is not None:
            return self._atom(atom)
        return total(self._monomial(monomial) * c for monomial, c in poly)

    def _monomial(self, monomial: Monomial) -> Poly:
        powers: dict[Atom, Number] = {}
        others = []
        for atom, exponent in monomial:
            value = atom.poly if self._watched.isdisjoint(atom.free) else self._atom(atom)
            plain = value.atom
            if plain is not None and plain not in powers and _may_raise(plain, atom, exponent):
                powers[plain] = exponent
            else:
                others.append(raised(atom.algebra, value, exponent))
        return product([term(tuple(sorted(powers.items()))), *others])

    def _atom(self, atom: Atom) -> Poly:
        if atom not in self._done:
            self._done[atom] = self._rebuild(atom)
        return self._done[atom]

    def _rebuild(self, atom: Atom) -> Poly:
        if atom.kind.rebuild is None:
            return atom.poly
        atom.algebra.spend(1)
        if not atom.bound:
            return atom.kind.rebuild(atom, tuple(map(self.apply, atom.args)), ())
        indices = tuple(atom.algebra.index(self.extent(extent(old))) for old in atom.bound)
        inside = _Substitution({**self._values, **renaming(atom.bound, indices)})
        return atom.kind.rebuild(atom, tuple(map(inside.apply, atom.args)), indices)

    def extent(self, values: Extent) -> Extent:
        low, high = (None if end is None else self.apply(end) for end in values[1:])
        return Extent(values.sort, low, high)


def _may_raise(new: Atom, old: Atom, exponent: Number) -> bool:
    return exponent.denominator == 1 or new.kind is old.kind


def substitute_extent(values: Extent, replacements: Mapping[Atom, Poly]) -> Extent:
    return _Substitution(replacements).extent(values)


def rewritten(poly: Poly, symbols: frozenset[Atom], change: Callable[[Atom], Poly | None]) -> Poly:
    """At any depth, replace each atom with all these symbols for which `change` answers."""

    def value(atom: Atom) -> Poly:
        if not symbols <= atom.free:
            return atom.poly
        atom.algebra.spend(1)
        if (changed := change(atom)) is not None:
            return changed
        indices, before = opened(atom) if atom.bound else ((), atom.args)
        after = tuple(rewritten(argument, symbols, change) for argument in before)
        if after == before or atom.kind.rebuild is None:
            return atom.poly
        return atom.kind.rebuild(atom, after, indices)

    values = {atom: value(atom) for atom in poly.atoms}
    if all(atom.poly is found for atom, found in values.items()):
        return poly
    return total(
        product(raised(atom.algebra, values[atom], exponent) for atom, exponent in monomial) * c
        for monomial, c in poly
    )


def renaming(old: Iterable[Atom], new: Iterable[Atom]) -> dict[Atom, Poly]:
    return {before: after.poly for before, after in zip(old, new, strict=True)}


def opened(binder: Atom) -> tuple[tuple[Atom, ...], tuple[Poly, ...]]:
    """New indices for the binder's own, and its arguments in terms of them."""
    indices = tuple(binder.algebra.index(extent(index)) for index in binder.bound)
    substitution = _Substitution(renaming(binder.bound, indices))
    return indices, tuple(map(substitution.apply, binder.args))


def closed(
    algebra: Algebra, indices: Sequence[Atom], bodies: Sequence[Poly]
) -> tuple[tuple[Atom, ...], tuple[Poly, ...]]:
    """Bound names for the indices, in this order, and the bodies in terms of them."""
    level = 1 + height([*bodies, *(end for index in indices for end in extent(index).ends)])
    names = tuple(
        algebra.atom(INDEX, data=((level, place), extent(index)))
        for place, index in enumerate(indices)
    )
    substitution = _Substitution(renaming(indices, names))
    return names, tuple(map(substitution.apply, bodies))


def is_bound_name(symbol: Atom) -> bool:
    return symbol.kind is INDEX and isinstance(symbol.data[0], tuple)

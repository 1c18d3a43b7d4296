"""Finite sums and means. Each connected group of summed factors becomes one atom."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from symcheck.prove.normal.entries import DELTA, LABEL, delta, solved_for
from symcheck.prove.normal.independence import separated
from symcheck.prove.normal.labelling import orderings
from symcheck.prove.normal.polynomial import (
    INDEX,
    NAME,
    NIL,
    ONE,
    ZERO,
    Algebra,
    Atom,
    Kind,
    Monomial,
    Number,
    Poly,
    Sort,
    extent,
    product,
    split,
    total,
)
from symcheck.prove.normal.powers import DIVISOR, partial_fractions
from symcheck.prove.normal.ranges import standard_sum
from symcheck.prove.normal.substitution import closed, opened, substitute


def summed(algebra: Algebra, indices: Sequence[Atom], body: Poly) -> Poly:
    """The sum over indices whose ranges do not depend on one another."""
    if not indices:
        return body
    pieces = []
    for monomial, coefficient in body:
        key = (SUM, *indices, monomial)
        if key not in algebra.memo:
            algebra.memo[key] = _sum_of_term(algebra, list(indices), monomial)
        pieces.append(algebra.memo[key] * coefficient)
    return total(pieces)


def _sum_of_term(algebra: Algebra, indices: list[Atom], monomial: Monomial) -> Poly:
    algebra.spend(4 + len(monomial))
    watched = frozenset(indices)
    if (reduced := partial_fractions(monomial, watched)) is not None:
        return summed(algebra, indices, reduced)
    inner, body = unnested(monomial, lambda atom: _can_join(atom, watched))
    if inner:
        return summed(algebra, indices + inner, body)
    if (reduced := _in_one_class(algebra, monomial)) is not None:
        return summed(algebra, indices, reduced)
    for index in indices:
        others = [other for other in indices if other is not index]
        if (value := _fixed_by_delta(algebra, index, monomial)) is not None:
            return summed(algebra, others, substitute(body, {index: value}))
    for index in indices:
        others = [other for other in indices if other is not index]
        if extent(index).sort is Sort.INTEGER:
            simpler = standard_sum(algebra, index, monomial, lambda i, p: summed(algebra, [i], p))
            if simpler is not None:
                return summed(algebra, others, simpler)
        elif index not in body.free:
            return summed(algebra, others, body)
        elif (found := separated(algebra, index, monomial)) is not None:
            return summed(algebra, indices + found[0], found[1])
    if (found := _cancelled(algebra, indices, monomial)) is not None:
        return summed(algebra, *found)
    outside, inside = split(monomial, indices)
    groups = [_atom(algebra, *group) for group in _connected(indices, inside)]
    return product([Poly({outside: 1}), *groups] if outside else groups)


def _cancelled(
    algebra: Algebra, indices: list[Atom], monomial: Monomial
) -> tuple[list[Atom], Poly] | None:
    """Take first an inner sum that the term also divides by: the other indices, and their body."""
    divisors = [atom for atom, exponent in split(monomial, indices)[1] if exponent < 0]
    for divisor in divisors:
        for wanted in divisor.args[0].atoms if divisor.kind is DIVISOR else [divisor]:
            if wanted.kind is not SUM:
                continue
            inner = [index for index in indices if index not in wanted.free]
            for group, factors in _connected(inner, split(monomial, inner)[1]):
                if len(group) != len(wanted.bound) or _atom(algebra, group, factors) != wanted.poly:
                    continue
                others = [index for index in indices if index not in group]
                body: Poly | None = wanted.poly.times(split(monomial, group)[0])
                if body and divisor.kind is DIVISOR:
                    body = partial_fractions(next(iter(body.terms)), frozenset(others))
                if body is not None:
                    return others, body
    return None


def _can_join(atom: Atom, indices: frozenset[Atom]) -> bool:
    ends = (end for index in atom.bound for end in extent(index).ends)
    return not indices.isdisjoint(atom.free) and all(indices.isdisjoint(end.free) for end in ends)


def unnested(monomial: Monomial, wanted: Callable[[Atom], bool]) -> tuple[list[Atom], Poly]:
    """Open the wanted sums among a term's factors: the term is the sum of the result."""
    indices: list[Atom] = []
    bodies, kept = [], []
    for atom, exponent in monomial:
        if atom.kind is SUM and exponent > 0 and wanted(atom):
            for _ in range(int(exponent)):
                own, (body,) = opened(atom)
                indices += own
                bodies.append(body)
        else:
            kept.append((atom, exponent))
    return indices, product([Poly({tuple(kept): 1}), *bodies])


def _fixed_by_delta(algebra: Algebra, index: Atom, monomial: Monomial) -> Poly | None:
    """A class label is never put in for an index: a term could then be spelt in several ways."""
    inside = split(monomial, [index])[1]
    for atom, _ in inside:
        value = solved_for(index, atom.args[0]) if atom.kind is DELTA else None
        is_kept = value is None or (len(inside) > 1 and _label_in(atom) is not None)
        if value is not None and not is_kept and algebra.is_within(value, extent(index)):
            return value
    return None


def _label_in(atom: Atom) -> Atom | None:
    inside = atom.args[0].atoms if atom.kind is DELTA else []
    return next((label for label in inside if label.kind is LABEL), None)


def _in_one_class(algebra: Algebra, monomial: Monomial) -> Poly | None:
    """An item that is in classes j and k is in either, and j = k."""
    seen: dict[Atom, tuple[Atom, Poly]] = {}
    for atom, _ in monomial:
        label = _label_in(atom)
        value = None if label is None else solved_for(label, atom.args[0])
        if label is None or value is None:
            continue
        other, its_value = seen.setdefault(label, (atom, value))
        if other is not atom:
            rest = Poly({tuple(f for f in monomial if f[0] not in (atom, other)): Fraction(1, 2)})
            return rest * (atom.poly + other.poly) * delta(algebra, value - its_value)
    return None


def _connected(indices: list[Atom], monomial: Monomial) -> list[tuple[list[Atom], Monomial]]:
    groups = [{index} for index in indices]
    for atom, _ in monomial:
        touched = [group for group in groups if not group.isdisjoint(atom.free)]
        groups = [group for group in groups if group not in touched] + [set().union(*touched)]
    return [(sorted(group), split(monomial, group)[1]) for group in groups]


def _atom(algebra: Algebra, indices: list[Atom], monomial: Monomial) -> Poly:
    body = Poly({monomial: 1})
    forms: dict[Atom, Number] = {}
    for order in orderings(indices, monomial):
        names, (named,) = closed(algebra, order, [body])
        if len(named) != 1:
            return total(algebra.atom(SUM, Poly({m: 1}), bound=names).poly * c for m, c in named)
        ((renamed, scale),) = named
        if forms.setdefault(algebra.atom(SUM, Poly({renamed: 1}), bound=names), scale) != scale:
            return ZERO  # it equals another multiple of itself
    first = min(forms)
    return first.poly * forms[first]


def _sign(atom: Atom) -> int:
    indices, (body,) = opened(atom)
    inhabited = all(atom.algebra.is_inhabited(extent(index)) for index in indices)
    possible = atom.algebra.sign(body)
    return possible | (0 if inhabited and possible.bit_count() == 1 else NIL)


def _is_integer(atom: Atom) -> bool:
    counted = all(extent(index).sort is Sort.INTEGER for index in atom.bound)
    return counted and atom.args[0].is_integer


SUM = Kind(
    "sum",
    rebuild=lambda atom, args, indices: summed(atom.algebra, indices, args[0]),
    sign=_sign,
    is_integer=_is_integer,
    total=True,
)


def with_deltas_applied(poly: Poly) -> Poly:
    """Write delta_ij f(j) as delta_ij f(i), so that terms which differ only so cancel."""
    if not any(atom.kind is DELTA for atom in poly.atoms):
        return poly
    return total(_apply_deltas(monomial) * c for monomial, c in poly)


def _apply_deltas(monomial: Monomial, done: Poly = ONE) -> Poly:
    for atom, _ in monomial:
        if atom.kind is not DELTA:
            continue
        rest = Poly({tuple(factor for factor in monomial if factor[0] is not atom): 1})
        symbols = [inner for inner in atom.args[0].atoms if inner.kind in (INDEX, NAME)]
        for symbol in sorted(symbols, reverse=True):
            value = solved_for(symbol, atom.args[0])
            if value is None or not (symbol.poly.is_integer and value.is_integer):
                continue
            # A divisor must be non-zero even where the delta is zero.
            divisors = (a.poly for a, e in monomial if e < 0 and symbol in a.free)
            if all(atom.algebra.is_nonzero(substitute(own, {symbol: value})) for own in divisors):
                moved = substitute(rest, {symbol: value})
                return total(_apply_deltas(m, done * atom.poly) * c for m, c in moved)
    return done * Poly({monomial: 1})

"""The geometric, exponential and binomial sums, each times a power of its index. Trusted."""

from math import comb, factorial

from symcheck.prove.normal.exponentials import EXP, PARITY, POWER, exp, power
from symcheck.prove.normal.functions import GAMMA, gamma
from symcheck.prove.normal.polynomial import (
    ONE,
    ZERO,
    Algebra,
    Atom,
    Kind,
    Monomial,
    Number,
    Poly,
    coefficient_of,
    extent,
    product,
    split,
    total,
)
from symcheck.prove.normal.powers import absolute, raised, reciprocal
from symcheck.prove.normal.substitution import closed, substitute

HIGHEST_MOMENT = 8


def closed_form(k: Atom, body: Poly) -> Poly | None:
    """The sum from 0, if every term has one. Such terms are defined for every k."""
    assert extent(k).low == ZERO
    pieces = []
    for monomial, coefficient in body:
        outside, inside = split(monomial, [k])
        if (found := _of_term(k, inside)) is None:
            return None
        pieces.append(found * Poly({outside: coefficient}))
    return total(pieces)


def series(k: Atom, body: Poly) -> Poly:
    """The sum from 0 without end. A term with no closed form stays an atom, as in `integrals`."""
    pieces = []
    for monomial, coefficient in body:
        outside, inside = split(monomial, [k])
        if (found := _of_term(k, inside)) is None:
            names, args = closed(k.algebra, [k], [Poly({inside: 1})])
            found = k.algebra.atom(SERIES, *args, bound=names).poly
        pieces.append(found * Poly({outside: coefficient}))
    return total(pieces)


SERIES = Kind("series", rebuild=lambda atom, args, indices: series(indices[0], args[0]))


def _is_geometric(k: Atom, atom: Atom) -> bool:
    if atom.kind is POWER:
        return k not in atom.args[0].free and atom.args[1] == k.poly
    if atom.kind is EXP:
        rate = coefficient_of(k, atom.args[0])
        return k not in rate.free and rate * k.poly == atom.args[0]
    return atom.kind is PARITY and atom.args[0] == k.poly


def _of_term(k: Atom, monomial: Monomial) -> Poly | None:
    algebra, top = k.algebra, extent(k).high
    geometric = tuple(factor for factor in monomial if _is_geometric(k, factor[0]))
    rest = {atom: exponent for atom, exponent in monomial if (atom, exponent) not in geometric}
    degree, r = rest.pop(k, 0), substitute(Poly({geometric: 1}), {k: ONE})
    over_factorial = algebra.atom(GAMMA, k.poly + 1)
    if not 0 <= degree <= HIGHEST_MOMENT:
        return None
    orders = [order for order in range(int(degree) + 1) if _stirling(int(degree), order)]
    if top is not None:
        sums = _binomial(k, top, r, rest, orders)
    elif rest == {over_factorial: -1}:
        sums = [exp(algebra, r) for _ in orders]
    elif not rest and _is_small(r, algebra):
        sums = [raised(algebra, 1 - r, -1 - order) * factorial(order) for order in orders]
    else:
        return None
    if sums is None:
        return None
    found = zip(orders, sums, strict=True)
    return total(r**order * own * _stirling(int(degree), order) for order, own in found)


def _is_small(r: Poly, algebra: Algebra) -> bool:
    is_between = algebra.is_positive(1 - r) and algebra.is_positive(1 + r)
    return is_between or algebra.is_positive(1 - absolute(algebra, r))


def _binomial(
    k: Atom, top: Poly, r: Poly, rest: dict[Atom, Number], orders: list[int]
) -> list[Poly] | None:
    algebra, s = k.algebra, ONE
    for atom in list(rest):
        is_other = atom.kind is POWER and atom.args[1] == top - k.poly and rest[atom] == 1
        if is_other and k not in atom.args[0].free:
            s *= atom.args[0]
            del rest[atom]
    factorials = {algebra.atom(GAMMA, count + 1): -1 for count in (k.poly, top - k.poly)}
    if rest != factorials or not algebra.is_nonnegative(top):
        return None
    if not (algebra.is_nonzero(r + s) or algebra.is_nonnegative(top - max(orders))):
        return None
    over = reciprocal(algebra, gamma(algebra, top + 1))
    return [
        product(top - step for step in range(order)) * power(algebra, r + s, top - order) * over
        for order in orders
    ]


def _stirling(degree: int, order: int) -> int:
    """The coefficient of k (k - 1) ... (k - order + 1) in k^degree."""
    signed = ((-1) ** (order - j) * comb(order, j) * j**degree for j in range(order + 1))
    return sum(signed) // factorial(order)

"""Exponentials, logarithms, powers with a symbolic exponent, and finite products.

A logarithm here is that of the absolute value, so it splits over factors whatever their signs.
"""

import math

from symcheck.prove.normal.polynomial import (
    ANY_SIGN,
    NEGATIVE,
    NIL,
    NONZERO,
    ONE,
    POSITIVE,
    Algebra,
    Atom,
    Extent,
    Kind,
    Monomial,
    Number,
    Poly,
    Sort,
    constant,
    extent,
    product,
    quotient,
    term,
    total,
)
from symcheck.prove.normal.powers import (
    ABS,
    DIVISOR,
    absolute,
    cleared,
    factored,
    partial_fractions,
    primes,
    raised,
    reciprocal,
)
from symcheck.prove.normal.ranges import MOST_TERMS_WRITTEN_OUT
from symcheck.prove.normal.substitution import closed, opened, substitute
from symcheck.prove.normal.summation import summed


def exp(algebra: Algebra, exponent: Poly) -> Poly:
    return product(_exp_of_term(algebra, m, c) for m, c in exponent)


def _exp_of_term(algebra: Algebra, monomial: Monomial, coefficient: Number) -> Poly:
    algebra.spend(1)
    argument = Poly({monomial: 1})
    if (reduced := partial_fractions(monomial, argument.free)) is not None:
        return exp(algebra, reduced * coefficient)
    if argument.atom is not None and argument.atom.kind is LOG:
        return absolute(algebra, argument.atom.args[0], coefficient)
    return term(((algebra.atom(EXP, argument), coefficient),))


def log(algebra: Algebra, poly: Poly) -> Poly:
    unit, factors = factored(poly)
    return total(_log_of_factor(algebra, base) * count for base, count in primes(unit) + factors)


def _log_of_factor(algebra: Algebra, factor: Poly) -> Poly:
    atom = factor.atom
    if atom is not None and atom.kind is ABS:
        return log(algebra, atom.args[0])
    known = atom.kind.log(atom) if atom is not None and atom.kind.log else None
    return algebra.atom(LOG, factor).poly if known is None else known


def _log_sign(atom: Atom) -> int:
    (inside,) = atom.args
    return atom.algebra.sign(inside - 1) if atom.algebra.is_nonnegative(inside) else ANY_SIGN


EXP = Kind(
    "exp",
    rebuild=lambda atom, args, bound: exp(atom.algebra, args[0]),
    sign=lambda atom: POSITIVE,
    slope=lambda atom: atom.poly,
    log=lambda atom: atom.args[0],
    total=True,
)
LOG = Kind(
    "log",
    rebuild=lambda atom, args, bound: log(atom.algebra, args[0]),
    sign=_log_sign,
    slope=lambda atom: reciprocal(atom.algebra, atom.args[0]),
)


def power(algebra: Algebra, base: Poly, exponent: Poly) -> Poly:
    if exponent.value is not None:
        return raised(algebra, base, exponent.value)
    if algebra.is_positive(base):
        return exp(algebra, exponent * log(algebra, base))
    if not base and algebra.is_positive(exponent):
        return base
    whole = 0 if exponent.is_integer else math.floor(exponent.offset)
    if whole and algebra.is_nonzero(base):
        return raised(algebra, base, whole) * power(algebra, base, exponent - whole)
    if not base or not exponent.is_integer:
        return algebra.atom(POWER, base, exponent).poly
    unit, factors = factored(base)
    powers = [_integer_power(algebra, constant(unit), exponent)]
    for factor, count in factors:
        powers.append(raised(algebra, _integer_power(algebra, factor, exponent), count))
    return product(powers)


def _integer_power(algebra: Algebra, base: Poly, exponent: Poly) -> Poly:
    possible = algebra.sign(base)
    if possible in (POSITIVE, NEGATIVE):
        size = exp(algebra, exponent * log(algebra, base))
        return size if possible == POSITIVE else size * minus_one_to(algebra, exponent)
    # Where the base may be zero, every piece of the exponent must be non-negative.
    pieces: list[tuple[Poly, Number]] = []
    rest = exponent.offset
    for monomial, count in exponent - exponent.offset:
        piece = Poly({monomial: 1})
        if algebra.is_positive(piece):
            piece, rest = piece - 1, rest + count
        pieces.append((piece, count))
    if possible & NIL and (rest < 0 or any(c < 0 or algebra.sign(p) & NEGATIVE for p, c in pieces)):
        return algebra.atom(POWER, base, exponent).poly
    powers = (term(((algebra.atom(POWER, base, piece), count),)) for piece, count in pieces)
    return product([raised(algebra, base, rest), *powers])


def minus_one_to(algebra: Algebra, exponent: Poly) -> Poly:
    """For an integer exponent. Powers within it change nothing: k^2 is odd when k is."""
    odd = (tuple((atom, 1) for atom, _ in monomial) for monomial, c in exponent if c % 2)
    return product(algebra.atom(PARITY, Poly({m: 1})).poly if m else -ONE for m in odd)


def _power_sign(atom: Atom) -> int:
    possible = atom.algebra.sign(atom.args[0])
    return possible | POSITIVE


def _log_of_power(atom: Atom) -> Poly | None:
    base, exponent = atom.args
    return exponent * log(atom.algebra, base) if atom.algebra.is_nonzero(base) else None


POWER = Kind(
    "power",
    rebuild=lambda atom, args, bound: power(atom.algebra, *args),
    sign=_power_sign,
    log=_log_of_power,
)
PARITY = Kind(
    "parity",
    rebuild=lambda atom, args, bound: power(atom.algebra, -ONE, args[0]),
    power=lambda atom, e: None if e == 1 else atom.poly if e % 2 else ONE,
    sign=lambda atom: NONZERO,
    log=lambda atom: constant(0),
    is_integer=lambda atom: True,
    total=True,
)


def multiplied(algebra: Algebra, index: Atom, body: Poly) -> Poly:
    """The product over a finite range."""
    _, low, high = extent(index)
    assert low is not None and high is not None
    count = high - low + 1
    if count.value is not None and count.value <= MOST_TERMS_WRITTEN_OUT:
        return product(substitute(body, {index: low + step}) for step in range(int(count.value)))
    if not body or not algebra.is_nonnegative(count):
        return _product_atom(algebra, index, body)
    if high.value is None and high.offset > 0 and algebra.is_positive(count):
        shorter = algebra.index(Extent(Sort.INTEGER, low, high - 1))
        rest = multiplied(algebra, shorter, substitute(body, {index: shorter.poly}))
        return rest * substitute(body, {index: high})
    unit, factors = factored(body)
    pieces = [power(algebra, constant(unit), count)]
    for factor, exponent in factors:
        if index not in factor.free:
            pieces.append(power(algebra, raised(algebra, factor, exponent), count))
        elif algebra.is_positive(factor):
            pieces.append(exp(algebra, summed(algebra, [index], log(algebra, factor)) * exponent))
        else:
            pieces.append(raised(algebra, _product_atom(algebra, index, factor), exponent))
    return product(pieces)


def _product_atom(algebra: Algebra, index: Atom, body: Poly) -> Poly:
    names, bodies = closed(algebra, [index], [body])
    return algebra.atom(PRODUCT, *bodies, bound=names).poly


def _product_sign(atom: Atom) -> int:
    possible = atom.algebra.sign(opened(atom)[1][0])
    return possible | POSITIVE


def _log_of_product(atom: Atom) -> Poly:
    indices, (body,) = opened(atom)
    return summed(atom.algebra, indices, log(atom.algebra, body))


PRODUCT = Kind(
    "product",
    rebuild=lambda atom, args, indices: multiplied(atom.algebra, indices[0], args[0]),
    sign=_product_sign,
    log=_log_of_product,
)


def with_exponentials_merged(algebra: Algebra, poly: Poly) -> Poly:
    """Exponents that are fractions have no single normal form, so they are compared by clearing."""
    inner = (found for atom in poly.atoms if atom.kind is EXP for found in atom.args[0].atoms)
    if not any(atom.kind is DIVISOR for atom in inner):
        return poly
    seen: dict[Monomial, Poly] = {}
    terms = []
    for monomial, coefficient in poly:
        own = tuple(factor for factor in monomial if factor[0].kind is EXP)
        exponent = total(atom.args[0] * count for atom, count in own)
        same = (
            own if own in seen else next((o for o in seen if not cleared(seen[o] - exponent)), own)
        )
        seen.setdefault(same, exponent)
        terms.append(Poly({quotient(monomial, own): coefficient}).times(same))
    return total(terms)

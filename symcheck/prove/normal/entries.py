"""Entries of variables, calls of unknown functions, and indicators."""

from collections.abc import Sequence
from typing import NamedTuple

from symcheck.prove.normal.labelling import leading
from symcheck.prove.normal.polynomial import (
    ANY_SIGN,
    DOMAIN_SIGNS,
    INDEX,
    NAME,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    ONE,
    POSITIVE,
    ZERO,
    Algebra,
    Atom,
    Kind,
    Number,
    Poly,
    constant,
    ratio,
    variable_of,
)


class Parts(NamedTuple):
    """`position` leaves out sizes of 1. `outcome` is empty unless the variable is random."""

    position: tuple[Poly, ...]
    name: Atom
    member: tuple[Poly, ...]
    outcome: tuple[Poly, ...]


def parts(atom: Atom) -> Parts:
    at: int = atom.data[0]
    name = atom.args[at].atom
    assert name is not None
    end = len(atom.args) - variable_of(name).random
    return Parts(atom.args[:at], name, atom.args[at + 1 : end], atom.args[end:])


def entry(algebra: Algebra, where: Parts, kind: Kind, orders: tuple[int, ...] = ()) -> Poly:
    """For a call, `member` holds the arguments and `orders` how often each is differentiated."""
    args = (*where.position, where.name.poly, *where.member, *where.outcome)
    if len(args) == 1:
        return where.name.poly
    return arranged(algebra, kind, args, (len(where.position), orders))


def arranged(algebra: Algebra, kind: Kind, args: Sequence[Poly], data: object = 0) -> Poly:
    if kind.symmetric and sorted(args[0].terms.items()) > sorted(args[1].terms.items()):
        args = (args[1], args[0], *args[2:])
    return algebra.atom(kind, *args, data=data).poly


def _rebuild(atom: Atom, args: tuple[Poly, ...], bound: tuple[Atom, ...]) -> Poly:
    return arranged(atom.algebra, atom.kind, args, atom.data)


def _declared_sign(atom: Atom) -> int:
    if any(atom.data[1]):
        return ANY_SIGN
    return DOMAIN_SIGNS.get(variable_of(parts(atom).name).domain, ANY_SIGN)


def _entry_kind(name: str, symmetric: bool = False) -> Kind:
    return Kind(
        name,
        rebuild=_rebuild,
        sign=_declared_sign,
        is_integer=lambda atom: variable_of(parts(atom).name).domain.is_integer,
        symmetric=symmetric,
        total=True,
    )


ENTRY, SYMMETRIC_ENTRY, CALL = _entry_kind("entry"), _entry_kind("sym", True), _entry_kind("call")
ENTRIES = (ENTRY, SYMMETRIC_ENTRY)
# The class of an item. Its first argument is the number of classes.
LABEL = Kind(
    "label", _rebuild, sign=lambda atom: POSITIVE, is_integer=lambda atom: True, total=True
)


def delta(algebra: Algebra, difference: Poly) -> Poly:
    """1 where the difference is zero, and 0 elsewhere."""
    if not difference:
        return ONE
    if not _is_two_indices(difference) and algebra.is_nonzero(difference):
        return ZERO
    return algebra.atom(DELTA, difference * ratio(1, difference.terms[leading(difference)])).poly


def _is_two_indices(difference: Poly) -> bool:
    """Spares the commonest delta a question whose answer is always "perhaps"."""
    symbols = [monomial[0][0] for monomial in difference.terms if len(monomial) == 1]
    kinds = {symbol.kind for symbol in symbols}
    is_pair = len(symbols) == len(difference) == 2
    return is_pair and kinds <= {INDEX, NAME, LABEL} and kinds != {NAME}


def signum(algebra: Algebra, poly: Poly) -> Poly:
    possible = algebra.sign(poly)
    if possible == NIL:
        return ZERO
    if not possible & NEGATIVE or not possible & POSITIVE:
        return (1 - delta(algebra, poly)) * (-1 if possible & NEGATIVE else 1)
    scale = poly.terms[leading(poly)]
    return algebra.atom(SIGNUM, poly * ratio(1, scale)).poly * (1 if scale > 0 else -1)


def is_above_zero(algebra: Algebra, poly: Poly) -> Poly:
    """The indicator of poly > 0."""
    return (1 - delta(algebra, poly) + signum(algebra, poly)) * ratio(1, 2)


def _signum_power(atom: Atom, exponent: Number) -> Poly | None:
    if exponent == 1:
        return None
    return atom.poly if exponent % 2 else constant(1) - delta(atom.algebra, atom.args[0])


DELTA = Kind(
    "delta",
    rebuild=lambda atom, args, bound: delta(atom.algebra, args[0]),
    power=lambda atom, exponent: None if exponent == 1 else atom.poly,
    sign=lambda atom: NONNEGATIVE,
    is_integer=lambda atom: True,
    total=True,
)
SIGNUM = Kind(
    "signum",
    rebuild=lambda atom, args, bound: signum(atom.algebra, args[0]),
    power=_signum_power,
    is_integer=lambda atom: True,
    total=True,
)


def solved_for(symbol: Atom, equation: Poly) -> Poly | None:
    """The symbol's value where `equation` is zero, if it stands there once, as a term."""
    scale = equation.terms.get(((symbol, 1),))
    if scale is None:
        return None
    value = symbol.poly - equation * ratio(1, scale)
    return None if symbol in value.free else value

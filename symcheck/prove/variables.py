"""Entries of variables. A declared structure is built into them, so it needs no search."""

from fractions import Fraction
from typing import NamedTuple

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Domain
from symcheck.core.statements import Property
from symcheck.prove.normal.entries import ENTRY, LABEL, SYMMETRIC_ENTRY, Parts, delta, entry
from symcheck.prove.normal.polynomial import ONE, Algebra, Atom, Extent, Poly, variable_of

HALF = Fraction(1, 2)
# The most telling first.
STRUCTURES = (
    Property.CLASS_LABELS,
    Property.CLASS_INDICATOR,
    Property.DIAGONAL,
    Property.SYMMETRIC,
    Property.SKEW_SYMMETRIC,
)


class Declared(NamedTuple):
    source: int
    members: tuple[Extent, ...] | None  # the members of a sequence that it is about; None for all
    classes: Poly = ONE


class Variables:
    def __init__(self, algebra: Algebra) -> None:
        self.declared: dict[Atom, dict[Property, Declared]] = {}
        self._algebra = algebra

    def has(self, name: Atom, wanted: Property, member: tuple[Poly, ...] = ()) -> bool:
        found = self.declared.get(name, {}).get(wanted)
        if found is None:
            return False
        ranges = found.members
        if ranges is not None and (
            len(ranges) != len(member) or not all(map(self._algebra.is_within, member, ranges))
        ):
            return False
        self._algebra.used.add(found.source)
        return True

    def is_structured(self, name: Atom) -> bool:
        return any(structure in self.declared.get(name, ()) for structure in STRUCTURES)

    def where(
        self, name: Atom, member: tuple[Poly, ...], row: Poly, col: Poly, outcome: Atom
    ) -> Parts:
        variable = variable_of(name)
        if variable.domain is Domain.COMPLEX:
            raise Unsupported("the normal form is over the reals")
        axes = ((row, variable.rows), (col, variable.cols))
        position = tuple(index for index, length in axes if length != n.ONE)
        return Parts(position, name, member, (outcome.poly,) if variable.random else ())

    def entry(self, where: Parts) -> Poly:
        algebra, name = self._algebra, where.name

        def at(*position: Poly) -> Poly:
            return entry(algebra, where._replace(position=position), ENTRY)

        def label(structure: Property, item: Poly) -> Poly:
            return algebra.atom(LABEL, self.declared[name][structure].classes, item).poly

        structure = next((s for s in STRUCTURES if self.has(name, s, where.member)), None)
        match structure, where.position:
            case Property.CLASS_LABELS, position:
                return label(structure, at(*position))
            case Property.CLASS_INDICATOR, (row, col):
                return delta(algebra, label(structure, at(row)) - col)
            case Property.DIAGONAL, (row, col):
                return diagonal(algebra, row, col, at(row, row), at(col, col))
            case Property.SYMMETRIC, (_, _):
                return entry(algebra, where, SYMMETRIC_ENTRY)
            case Property.SKEW_SYMMETRIC, (row, col):
                return (at(row, col) - at(col, row)) * HALF
        return at(*where.position)


def diagonal(algebra: Algebra, row: Poly, col: Poly, by_row: Poly, by_col: Poly) -> Poly:
    """An entry of a diagonal matrix, written so that it is evidently symmetric."""
    return delta(algebra, row - col) * (by_row + by_col) * HALF

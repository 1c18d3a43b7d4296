"""Derivatives of normal forms, by a name of which nothing is known."""

from collections.abc import Callable

from symcheck.core.errors import Unsupported
from symcheck.prove.normal.entries import CALL, ENTRY, delta, entry, parts
from symcheck.prove.normal.exponentials import POWER, log, power
from symcheck.prove.normal.grids import (
    DETERMINANT,
    GRID,
    INVERSE,
    SYMMETRIC_INVERSE,
    Grid,
    grid_of,
    inverse,
)
from symcheck.prove.normal.polynomial import (
    INDEX,
    NAME,
    ONE,
    ZERO,
    Algebra,
    Atom,
    Number,
    Poly,
    product,
    quotient,
    term,
    total,
)
from symcheck.prove.normal.powers import ABS, reciprocal
from symcheck.prove.normal.substitution import opened
from symcheck.prove.normal.summation import SUM, summed


class Differentiation:
    """By `target`: a name, an entry of one, or a real index.

    The result may divide by each form in `divisors`, which the caller must show non-zero.
    """

    def __init__(self, algebra: Algebra, target: Atom) -> None:
        self.divisors: list[Poly] = []
        self._algebra = algebra
        self._target = target
        self._name = target if target.kind in (NAME, INDEX) else parts(target).name
        self._done: dict[Atom, Poly] = {}

    def __call__(self, poly: Poly) -> Poly:
        return total(
            self._of_power(atom, exponent).times(quotient(monomial, ((atom, exponent),))) * c
            for monomial, c in poly
            for atom, exponent in monomial
            if self._name in atom.free
        )

    def _of_power(self, atom: Atom, exponent: Number) -> Poly:
        if atom.kind is ABS:
            (inside,) = atom.args
            self.divisors.append(inside)
            ratio = self(inside) * reciprocal(self._algebra, inside)
            return ratio * term(((atom, exponent),)) * exponent
        if atom not in self._done:
            self._done[atom] = self._of_atom(atom)
        return self._done[atom].times(quotient(((atom, exponent),), ((atom, 1),))) * exponent

    def _of_atom(self, atom: Atom) -> Poly:
        if atom is self._name:
            return ONE
        if atom.kind.derivative is not None:
            return atom.kind.derivative(atom, self, self._name)
        if atom.kind.slope is not None:
            return atom.kind.slope(atom) * self(atom.args[0])
        if atom.kind is ENTRY and parts(atom).name is self._name:
            return self._of_entry(atom)
        if atom.kind is SUM:
            indices, (body,) = opened(atom)
            return summed(self._algebra, indices, self(body))
        if atom.kind is CALL:
            return self._of_call(atom)
        if atom.kind is POWER:
            return self._of_symbolic_power(atom)
        if atom.kind in (INVERSE, SYMMETRIC_INVERSE):
            return self._of_inverse(atom)
        if atom.kind is DETERMINANT:
            self.divisors.append(atom.poly)
            grid = grid_of(atom.args[0])
            return atom.poly * self._contract(grid, lambda r, c: inverse(self._algebra, grid, c, r))
        raise Unsupported(f"the derivative of {atom.kind.name} has no rule")

    def _of_entry(self, atom: Atom) -> Poly:
        own, target = parts(atom), parts(self._target)
        if own.outcome != target.outcome or len(own.member) != len(target.member):
            raise Unsupported("a derivative by a random variable, of one of its moments")
        pairs = zip(own.position + own.member, target.position + target.member, strict=True)
        return product(delta(self._algebra, a - b) for a, b in pairs)

    def _of_call(self, atom: Atom) -> Poly:
        where, orders = parts(atom), atom.data[1]
        pieces = []
        for at, argument in enumerate(where.member):
            if self._name not in argument.free:
                continue
            if argument.atom is not None and argument.atom.kind is GRID:
                raise Unsupported("the gradient of an unknown function is not supported")
            more = (*orders[:at], orders[at] + 1, *orders[at + 1 :])
            pieces.append(entry(self._algebra, where, CALL, more) * self(argument))
        return total(pieces)

    def _of_symbolic_power(self, atom: Atom) -> Poly:
        base, exponent = atom.args
        if not (exponent.is_integer and self._algebra.is_nonnegative(exponent)):
            self.divisors.append(base)
        by_base = exponent * power(self._algebra, base, exponent - 1) * self(base)
        moves = self._name in exponent.free
        return by_base + (atom.poly * log(self._algebra, base) * self(exponent) if moves else ZERO)

    def _of_inverse(self, atom: Atom) -> Poly:
        row, col, matrix = atom.args
        grid, again = grid_of(matrix), grid_of(matrix)

        def around(r: Poly, c: Poly) -> Poly:
            return inverse(self._algebra, again, row, r) * inverse(self._algebra, again, c, col)

        return -self._contract(grid, around)

    def _contract(self, grid: Grid, weight: Callable[[Poly, Poly], Poly]) -> Poly:
        """The sum over the matrix of each entry's derivative times its weight."""
        return total(
            summed(self._algebra, [row, col], self(cell) * weight(down, across))
            for row, down, col, across, cell in grid.placed()
        )

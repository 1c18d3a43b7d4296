"""How the rows or columns of a matrix are best counted: in bands, one for each block.

Any layout of the right length visits every position once, so a poor one costs a proof, no more.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr
from symcheck.core.shapes import chains, shape
from symcheck.prove.normal.grids import LARGEST_WRITTEN_OUT
from symcheck.prove.normal.polynomial import (
    ONE,
    ZERO,
    Algebra,
    Atom,
    Extent,
    Poly,
    quotient,
    ratio,
    total,
    up_to,
)

ROWS, COLS = 0, 1
# A band of a Kronecker product counts in several digits, of these sizes. One position has none.
Band = tuple[Expr, ...]
Layout = tuple[Band, ...]


class Place(NamedTuple):
    """The positions of one band, as its indices run over their ranges."""

    indices: tuple[Atom, ...]
    position: Poly


@lru_cache(maxsize=20_000)
def layout(node: Expr, axis: int) -> Layout:
    length = shape(node)[axis]
    if length.is_Integer and length <= LARGEST_WRITTEN_OUT:
        return ((),) * int(length)
    return _from_parts(node, axis) or ((length,),)


def finest(layouts: Iterable[Layout]) -> Layout:
    return max(layouts, key=lambda bands: (len(bands), sum(map(len, bands))))


def _from_parts(node: Expr, axis: int) -> Layout | None:
    match node:
        case n.Block():
            lines = node.grid if axis == ROWS else zip(*node.grid, strict=True)
            return sum((finest(layout(cell, axis) for cell in line) for line in lines), ())
        case n.Transpose() | n.Inverse() | n.Pseudoinverse():
            return layout(node.body, 1 - axis)
        case n.Times():
            return layout(chains(node)[-1][-axis], axis)
        case n.Plus() | n.Hadamard():
            return finest(layout(part, axis) for part in node.args)
        case n.Negative() | n.Ratio() | n.Power() | n.Binder() | n.Expectation():
            return layout(node.args[0], axis)
        case n.Row() | n.Column():
            return layout(node.body, axis)
        case n.Variance() | n.Covariance():
            return layout(node.args[-axis], ROWS)
        case n.Kronecker():
            return _nested(layout(node.left, axis), layout(node.right, axis))
        case n.Vec():
            return _nested(layout(node.body, COLS), layout(node.body, ROWS))
        case n.Diag():
            return layout(node.body, COLS if shape(node.body).rows == n.ONE else ROWS)
    return None


def _nested(outer: Layout, inner: Layout) -> Layout | None:
    if len(inner) > 1 and any(outer):
        return None
    return tuple(first + second for first in outer for second in inner)


def places(
    bands: Layout, length: Callable[[Expr], Poly], index: Callable[[Extent], Atom]
) -> list[Place]:
    found, start = [], ZERO
    for band in bands:
        indices, before, count = [], ZERO, ONE
        for size in map(length, band):
            indices.append(index(up_to(size)))
            before, count = before * size + indices[-1].poly - 1, count * size
        found.append(Place(tuple(indices), start + before + 1))
        start += count
    return found


def digits(algebra: Algebra, position: Poly, base: Poly) -> tuple[Poly, Poly]:
    """Which run of `base` positions this one lies in, and where in it."""
    before = position - 1
    runs = ZERO
    if base.value is not None:
        whole = Poly({m: c for m, c in before if m and c % base.value == 0})
        runs = whole * ratio(1, base.value) + before.offset // base.value
    elif len(base) == 1:
        ((unit, scale),) = base
        shares = (Poly({quotient(m, unit): ratio(c, scale)}) for m, c in before)
        runs = total(share for share in shares if share.is_integer)
    rest = position - runs * base
    if not algebra.is_within(rest, up_to(base)):
        raise Unsupported("a position in a Kronecker product could not be split")
    return runs + 1, rest

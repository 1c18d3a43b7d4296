"""Where a long formula may break: before a sign, and for choice outside brackets."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from symcheck.report.typeset import vocabulary as v
from symcheck.report.typeset.tree import (
    Command,
    Fence,
    Group,
    Node,
    Row,
    Scripted,
    Symbol,
    Table,
    Words,
    walk,
    width,
)

LONG = 16  # em; what is narrower stays whole, and fits even one column of two
_HUGE = 60  # em; a wider fraction is written with a slash, as it would shrink past reading


@dataclass(frozen=True)
class Piece:
    """`cost` is how bad a break before it would be, from 0."""

    row: Row
    cost: int = 0

    @property
    def opens_with_sign(self) -> bool:
        """Whether it wants space before it, which it gets only if something is there."""
        spaced = (v.TERM_SIGNS, v.PRODUCT_SIGNS, v.RELATIONS, v.FUNCTIONS, v.BIG_OPERATORS)
        return any(_sign(self.row[0]) in signs for signs in spaced)


def pieces(row: Row) -> list[Piece]:
    if width(row) <= LONG:
        return [Piece(row)] if row else []
    return list(_split(tuple(_opened(row)), 0))


def _split(row: Row, cost: int) -> Iterator[Piece]:
    """Break at the best places, then break again whatever is still long."""
    costs = _costs(row)
    if width(row) <= LONG or not costs:
        yield Piece(row, cost)
        return
    least = min(costs.values())
    starts = [0, *(place for place, each in costs.items() if each == least)]
    for start, end in zip(starts, [*starts[1:], len(row)], strict=True):
        yield from _split(row[start:end], least if start else cost)


def _costs(row: Row) -> dict[int, int]:
    costs, depth = {}, 0
    for place, node in enumerate(row):
        if place and (cost := _cost(row[place - 1], node)) is not None:
            costs[place] = 4 * min(depth, 3) + cost
        depth = max(0, depth + (_sign(node) in v.OPENING) - (_sign(node) in v.CLOSING))
    return costs


def _cost(before: Node, after: Node) -> int | None:
    last, sign = _sign(before), _sign(after)
    clinging = (v.OPENING, v.RELATIONS, v.TERM_SIGNS, v.PRODUCT_SIGNS, v.FUNCTIONS, (":", "/"))
    if any(last in signs for signs in clinging) or before == Group(()):
        return None
    if sign in (*v.CLOSING, ",", ";", ".", "!"):
        return None
    if sign in v.RELATIONS or last in v.WIDE_SPACES:
        return 0
    if sign in v.TERM_SIGNS and last != ",":
        return 1
    if sign in (*v.PRODUCT_SIGNS, "/") or last in (",", ";") or isinstance(before, Words):
        return 2
    if last in v.CLOSING or isinstance(before, Fence) or sign in v.BIG_OPERATORS:
        return 3
    return 20


def _sign(node: Node) -> str:
    if isinstance(node, Scripted):
        return _sign(node.base)
    return node.text if isinstance(node, Symbol) else ""


def _opened(row: Row) -> Iterator[Node]:
    """The row with its long groups and `\\left ... \\right` undone, as neither can break."""
    for node in row:
        base = node.base if isinstance(node, Scripted) else node
        if width([base]) <= LONG / 2:
            yield node
        elif isinstance(node, Group):
            yield from _opened(node.body)
        elif isinstance(node, Command) and node.name.endswith("frac") and width([node]) > _HUGE:
            above, below = (Fence("(", part, ")") for part in node.arguments)
            yield from _opened((Fence("[", (above, Symbol("/", r"\Big"), below), "]"),))
        elif isinstance(base, Fence) and not any(isinstance(n, Table) for n in walk(base.body)):
            size = _size(base.body)
            if base.left != ".":
                yield Symbol(base.left, size + "l")
            yield from _opened(base.body)
            closer = Group(()) if base.right == "." else Symbol(base.right, size + "r")
            yield replace(node, base=closer) if isinstance(node, Scripted) else closer
        else:
            yield node


def _size(body: Row) -> str:
    tall = any(
        _sign(node) in v.BIG_OPERATORS or (isinstance(node, Command) and node.name in v.FRACTIONS)
        for node in walk(body)
    )
    return r"\bigg" if tall else r"\big"

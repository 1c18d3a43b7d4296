"""A formula as it looks, with no regard to what it means."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from unicodedata import east_asian_width

from symcheck.report.typeset import vocabulary as v


@dataclass(frozen=True)
class Symbol:
    """A letter, a digit or a command of the allow-list; `size` is such as `\\bigl`."""

    text: str
    size: str = ""


@dataclass(frozen=True)
class Words:
    """Any characters at all, to be escaped. `literal` ones are source code, shown as typed."""

    text: str
    literal: bool = False


@dataclass(frozen=True)
class Group:
    body: "Row"


@dataclass(frozen=True)
class Command:
    name: str
    arguments: tuple["Row", ...]
    option: "Row" = ()


@dataclass(frozen=True)
class Scripted:
    base: "Node"
    below: "Row | None" = None
    above: "Row | None" = None
    limits: bool = False


@dataclass(frozen=True)
class Fence:
    left: str
    body: "Row"
    right: str


@dataclass(frozen=True)
class Table:
    """`columns` is as for `array`; it is empty for equations aligned at their relation signs."""

    rows: tuple[tuple["Row", ...], ...]
    columns: str
    small: bool = False  # one column, in a script


Node = Symbol | Words | Group | Command | Scripted | Fence | Table
Row = tuple[Node, ...]


def width(row: Iterable[Node]) -> float:
    """Roughly how wide a row is, in em. It is seldom out by a factor of two."""
    return sum(map(_width, row))


def _width(node: Node) -> float:
    match node:
        case Symbol(text=text) if text in v.FUNCTIONS:
            return len(text) / 2
        case Symbol(text=text):
            spaced = (v.RELATIONS, v.TERM_SIGNS, v.PRODUCT_SIGNS, v.BIG_OPERATORS, v.WIDE_SPACES)
            return 1.3 if any(text in signs for signs in spaced) else 0.6
        case Words(text=text):
            return sum(1 if east_asian_width(letter) in "WF" else 0.55 for letter in text)
        case Group():
            return width(node.body)
        case Command():
            return 0.2 + max(map(width, (*node.arguments, node.option)))
        case Scripted():
            return _width(node.base) + 0.7 * max(width(node.below or ()), width(node.above or ()))
        case Fence():
            return 1.2 + width(node.body)
    count = max(map(len, node.rows))
    return sum(1 + max(width(row[i]) for row in node.rows if i < len(row)) for i in range(count))


def walk(row: Row) -> Iterator[Node]:
    for node in row:
        yield node
        for part in _parts(node):
            yield from walk(part)


def _parts(node: Node) -> Iterable[Row]:
    match node:
        case Group() | Fence():
            return [node.body]
        case Command():
            return (*node.arguments, node.option)
        case Scripted():
            return ((node.base,), node.below or (), node.above or ())
        case Table():
            return [cell for row in node.rows for cell in row]
    return ()

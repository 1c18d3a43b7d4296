r"""The syntax tree: what was written, with no decision on what the names mean.

`f(x)` is a `Product` of a name and a group, `x^{(i)}` a `Script` and `|A|` a `Group`, whatever
they turn out to be. Trees are equal if they read alike, wherever they stand.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import wraps
from itertools import chain
from operator import is_
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from symcheck.latex.tokens import Token

if TYPE_CHECKING:
    from symcheck.core.statements import Property

_T = TypeVar("_T")


class Span(NamedTuple):
    """Half-open character offsets into the text that was read."""

    start: int
    end: int


@dataclass(frozen=True)
class Tree:
    span: Span = field(compare=False, repr=False)

    @property
    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__match_args__}

    def __reduce__(self) -> tuple[type["Tree"], tuple[Any, ...]]:
        """Without what is remembered: a hash holds in one process only."""
        return type(self), tuple(self.fields.values())


@dataclass(frozen=True)
class Number(Tree):
    """Digits with an optional point. A font makes `\\mathbf{1}` and `\\mathbb{1}`."""

    text: str
    font: str = ""


@dataclass(frozen=True)
class Name(Tree):
    r"""A letter (`x`, `\alpha`, `\infty`) or a word (`RSS`). Every bold font is `\mathbf`."""

    text: str
    font: str = ""


@dataclass(frozen=True)
class Words(Tree):
    """Prose inside a formula."""

    text: str


@dataclass(frozen=True)
class Dots(Tree):
    """An ellipsis, in place of a term, a factor, an item, a cell or a side."""


@dataclass(frozen=True)
class Sign(Tree):
    r"""An operator, relation or separator; or one that stands alone, as in `x^*` or `n_{i\cdot}`.

    Juxtaposition is the sign "". `note` is what `\overset` put on it.
    """

    text: str
    note: tuple[Token, ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class Accent(Tree):
    accent: str
    body: Tree


@dataclass(frozen=True)
class Script(Tree):
    base: Tree
    sub: Tree | None = None
    sup: Tree | None = None
    primes: int = 0


@dataclass(frozen=True)
class Group(Tree):
    r"""Brackets: `(`, `[`, `\{`, `|`, `\|`, `\langle`, `\lfloor`, `\lceil`, or an unseen `{`."""

    opening: str
    body: Tree
    closing: str


@dataclass(frozen=True)
class Listing(Tree):
    r"""Items between separators. `\mid`, `\|` and `:` bind less tightly than `;`, and it than `,`.

    So `x, y \mid z; \theta` is `(x, y) \mid (z; \theta)`. A conditioning `|` is `\mid`.
    """

    items: tuple[Tree, ...]
    signs: tuple[Sign, ...]


@dataclass(frozen=True)
class Chain(Tree):
    """Sides with a relation sign between each two."""

    sides: tuple[Tree, ...]
    signs: tuple[Sign, ...]


@dataclass(frozen=True)
class Signed(Tree):
    r"""A term after `+`, `-`, `\pm` or `\mp`."""

    sign: Sign
    body: Tree


@dataclass(frozen=True)
class Terms(Tree):
    """Two or more terms; all but perhaps the first are `Signed`."""

    terms: tuple[Tree, ...]


@dataclass(frozen=True)
class Infix(Tree):
    r"""`\otimes`, `\odot`, `\circ`, `\cap` and the like, which bind less tightly than products."""

    left: Tree
    sign: Sign
    right: Tree


@dataclass(frozen=True)
class Product(Tree):
    r"""Factors with "", `\cdot`, `\times` or `/` between each two.

    `/` divides by the one factor after it, which in `\tau/2\pi` is itself a product.
    """

    factors: tuple[Tree, ...]
    signs: tuple[Sign, ...]


@dataclass(frozen=True)
class Fraction(Tree):
    numerator: Tree
    denominator: Tree


@dataclass(frozen=True)
class Binomial(Tree):
    top: Tree
    bottom: Tree


@dataclass(frozen=True)
class Root(Tree):
    body: Tree
    degree: Tree | None = None


@dataclass(frozen=True)
class Factorial(Tree):
    body: Tree


@dataclass(frozen=True)
class Function(Tree):
    r"""A name from `vocabulary.FUNCTIONS` and its argument, a `Group` if it was bracketed.

    The scripts are those on the name, as in `\log_2` and `\sin^2`.
    """

    name: Name
    argument: Tree
    sub: Tree | None = None
    sup: Tree | None = None


@dataclass(frozen=True)
class BigOperator(Tree):
    r"""`\sum`, `\prod`, `\lim`, `\max_x`, `\argmax` and the like, over the rest of its term."""

    name: Name
    body: Tree
    sub: Tree | None = None
    sup: Tree | None = None


@dataclass(frozen=True)
class Integral(Tree):
    """`variable` is what follows the `d`, if there is one."""

    body: Tree
    variable: Tree | None
    sub: Tree | None = None
    sup: Tree | None = None


@dataclass(frozen=True)
class Derivative(Tree):
    r"""`sign` is `d`, `\partial` or `\nabla`, and `order` the superscript on it.

    `variables` keep their superscripts, since `\partial \sigma^2` may or may not be an order.
    With `prefix`, the body follows the operator and is the rest of the term.
    """

    sign: str
    body: Tree
    variables: tuple[Tree, ...]
    order: Tree | None = None
    prefix: bool = False


@dataclass(frozen=True)
class Evaluated(Tree):
    """`F |_a^b` or `F |_{x = a}`. `[F]_a^b` is a `Script`."""

    body: Tree
    sub: Tree | None
    sup: Tree | None = None


@dataclass(frozen=True)
class Matrix(Tree):
    """Cells, row by row. `vmatrix` is a matrix in a `Group` of bars."""

    rows: tuple[tuple[Tree, ...], ...]


@dataclass(frozen=True)
class Cases(Tree):
    """A value and a condition for each row. "Otherwise" is `Words`."""

    values: tuple[Tree, ...]
    conditions: tuple[Tree, ...]


@dataclass(frozen=True)
class Annotated(Tree):
    r"""An expression under `\underbrace`, `\overbrace` or `\overset`, and the remark on it."""

    body: Tree
    note: tuple[Token, ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class Described(Tree):
    """`NAMES: property`, which only a given can say. With no property, the subjects are random."""

    subjects: tuple[Tree, ...]
    property: "Property | None"


def remembered(function: Callable[[Tree], _T]) -> Callable[[Tree], _T]:
    """Keeps the result on the tree itself, since equal trees may stand in different places."""
    key = f"{function.__module__}.{function.__name__}"

    @wraps(function)
    def recalled(tree: Tree) -> _T:
        known: dict[str, _T] = tree.__dict__
        if key not in known:
            known[key] = function(tree)
        return known[key]

    return recalled


# Trees are keys in many caches, and a dataclass would hash all of a tree every time.
for _kind in Tree.__subclasses__():
    _kind.__hash__ = remembered(_kind.__hash__)  # type: ignore[method-assign,assignment]


@remembered
def children(tree: Tree) -> tuple[Tree, ...]:
    """The subtrees, signs included, in the order of the fields."""
    found: list[Tree] = []
    _collect([*tree.fields.values()][1:], found)
    return tuple(found)


@remembered
def _descendants(tree: Tree) -> tuple[Tree, ...]:
    found: list[Tree] = []
    for child in children(tree):
        found.append(child)
        found += _descendants(child)
    return tuple(found)


def _collect(values: Iterable[object], found: list[Tree]) -> None:
    for value in values:
        if type(value) is tuple:
            _collect(value, found)
        elif isinstance(value, Tree):
            found.append(value)


def walk(tree: Tree) -> Iterator[Tree]:
    """Every subtree, parents first."""
    return chain((tree,), _descendants(tree))


def rebuild(tree: Tree, change: Callable[[Tree], Tree]) -> Tree:
    """The tree with `change` applied to each child: the very same tree if none changes."""
    old = children(tree)
    new = tuple(map(change, old))
    if all(map(is_, old, new)):
        return tree
    replacements = iter(new)
    return type(tree)(*[_refilled(getattr(tree, x), replacements) for x in tree.__match_args__])


def _refilled(value: Any, replacements: Iterator[Tree]) -> Any:
    if type(value) is tuple:
        return tuple([_refilled(item, replacements) for item in value])
    return next(replacements) if isinstance(value, Tree) else value


def spanning(first: Tree, last: Tree) -> Span:
    return Span(min(first.span.start, last.span.start), max(first.span.end, last.span.end))


def product(factors: tuple[Tree, ...], signs: tuple[Sign, ...] | None = None) -> Tree:
    """The factors as one tree, side by side unless `signs` says otherwise."""
    if len(factors) == 1:
        return factors[0]
    if signs is None:
        signs = tuple(Sign(Span(f.span.start, f.span.start), "") for f in factors[1:])
    return Product(spanning(factors[0], factors[-1]), factors, signs)


def factors(tree: Tree) -> tuple[Tree, ...]:
    """The factors of a product written with no signs; any other tree is one factor."""
    if isinstance(tree, Product) and not any(sign.text for sign in tree.signs):
        return tree.factors
    return (tree,)


def items(tree: Tree) -> tuple[Tree, ...]:
    """The items of a list written with commas; any other tree is one item."""
    if isinstance(tree, Listing) and tree.signs[0].text == ",":
        return tree.items
    return (tree,)


def unbraced(tree: Tree) -> Tree:
    """Without the unseen braces and the annotations around it."""
    while isinstance(tree, Annotated) or (isinstance(tree, Group) and tree.opening == "{"):
        tree = tree.body
    return tree

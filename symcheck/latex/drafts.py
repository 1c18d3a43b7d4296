"""Nodes that stand in an expression only until the shapes are known."""

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Variable

# After this mark, a placeholder's name only tells it from namesakes.
LOCAL = "\0"


class Bars(n.Node):
    """An absolute value, a determinant or a length."""

    body: Expr


class ToTheT(n.Node):
    """A transpose, or a scalar to the power `exponent`, which is the variable T."""

    body: Expr
    exponent: Expr


class Conjugate(n.Node):
    """Of a scalar, or of each entry."""

    body: Expr


class Adjoint(n.Node):
    """The conjugate of a scalar, or the conjugate transpose."""

    body: Expr


class Dotted(n.Node):
    """A product, or the inner product of two columns."""

    left: Expr
    right: Expr


class Crossed(n.Node):
    """A product, or the cross product of two columns."""

    left: Expr
    right: Expr


class Indexed(n.Node):
    """A subscripted name: the first of `entries` whose matrix fits, or else a name of its own."""

    own: Expr
    entries: tuple[Expr, ...]


class MaybeIdentity(n.Node):
    """The `I` of a note: the identity, unless it turns out to be a scalar called I."""

    size: Expr
    own: Expr


class Antiderivative(n.Node):
    """An integral with no limits, which only a whole equation can give a meaning."""

    body: Expr
    by: Variable


class Later(n.Node):
    """What the scope's builder with this number makes of the settled parts."""

    number: Expr
    like: Expr
    parts: tuple[Expr, ...]


def shown(placeholder: Variable) -> str:
    return placeholder.name.partition(LOCAL)[0]


def is_size(node: Expr) -> bool:
    """Whether this is a size that is yet to be inferred."""
    return isinstance(node, Variable) and node.name.startswith("?")


def named(draft: Expr) -> Variable | None:
    """The placeholder that a draft is, is a member of, or calls."""
    if isinstance(draft, Indexed):
        return named(draft.own)
    if isinstance(draft, n.Member | n.Call):
        draft = draft.args[0]
    return draft if isinstance(draft, Variable) else None

"""The expressions that SymPy lacks, or would evaluate before symcheck saw them."""

from collections.abc import Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, expression
from symcheck.core.statements import Claim
from symcheck.derivation.arguments import as_arguments, statement

Limits = tuple[object, object, object]


def Sum(term: object, *limits: Limits, where: object = None) -> Expr:
    """`Sum(x[i], (i, 1, n))`, ends included. As in SymPy, the first limits are the innermost.

    `where=(g[i], k)` keeps the terms in which the two are equal; `where=i < j` works too.
    """
    body = expression(term)
    if where is not None:
        condition = statement(as_arguments(where), lambda *sides: [*map(expression, sides)])
        if not isinstance(condition, Claim):
            raise TypeError("where= takes two equal sides, such as (g[i], k), or an inequality")
        body = n.Times(n.Indicator(condition.left, condition.relation, condition.right), body)
    return _ranged(n.Sum, body, limits)


def Product(factor: object, *limits: Limits) -> Expr:
    """`Product(x[i], (i, 1, n))` of scalars, ends included."""
    return _ranged(n.Product, expression(factor), limits)


def _ranged(kind: type[n.Ranged], body: Expr, limits: Sequence[Limits]) -> Expr:
    if not limits or any(not isinstance(ends, tuple) or len(ends) != 3 for ends in limits):
        raise TypeError(f"{kind.__name__} needs an index and both its ends, as in (i, 1, n)")
    for ends in limits:
        body = kind(body, *map(expression, ends))
    return body


def E(value: object) -> Expr:
    """The expectation, over every name that is declared random."""
    return n.Expectation(expression(value))


def Var(value: object) -> Expr:
    """The variance of a scalar, or the covariance matrix of a vector."""
    return n.Variance(expression(value))


def Cov(left: object, right: object) -> Expr:
    """The covariance of two scalars, or the cross-covariance matrix of two vectors."""
    return n.Covariance(expression(left), expression(right))


def block(rows: Sequence[Sequence[object]]) -> Expr:
    """A matrix written row by row in blocks or scalars: `block([[A, b], [b.T, 1]])`."""
    if not all(isinstance(row, list | tuple) for row in rows):
        raise TypeError("block takes a list of rows, as in block([[X, y]]) or block([[v], [b]])")
    return n.Block.of(rows)


def inverse(matrix: object) -> Expr:
    """The inverse, which is never cancelled before its shape is checked."""
    return n.Inverse(expression(matrix))


def identity(size: object) -> Expr:
    """The identity matrix."""
    return n.Identity(expression(size))


def ones(rows: object, columns: object = 1) -> Expr:
    """A column of ones, or a matrix of them."""
    return n.Ones(expression(rows), expression(columns))


def diag(value: object) -> Expr:
    """The diagonal matrix of a vector, or the diagonal of a square matrix as a column."""
    return n.Diag(expression(value))


def exp(value: object) -> Expr:
    """The exponential of a scalar."""
    return n.Apply("exp", expression(value))


def log(value: object) -> Expr:
    """The natural logarithm of a scalar."""
    return n.Apply("log", expression(value))


def sqrt(value: object) -> Expr:
    """The non-negative square root of a scalar."""
    return n.Apply("sqrt", expression(value))

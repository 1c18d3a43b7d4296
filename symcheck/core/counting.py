"""Indices that count from 0, as those of SymPy's matrices do, made to count from 1."""

from collections.abc import Collection, Sequence

import sympy

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Variable
from symcheck.core.scope import free_variables, rebuild


class _StandsAlone(Exception):
    pass


def from_zero(index: Variable, parts: Sequence[Expr]) -> list[n.Entry]:
    """The entries in which the index counts from 0."""
    entries = (node for part in parts for node in n.walk(part) if isinstance(node, n.Entry))
    return [entry for entry in entries if n.Plus(index, n.ONE) in entry.indices]


def from_one(parts: Sequence[Expr], indices: Collection[Variable]) -> list[Expr] | None:
    """With `i - 1` for each index `i`, so that `X_{i+1}` is `X_i`. None if one stands alone."""

    def lowered(node: Expr) -> Expr:
        if free_variables(node).isdisjoint(indices):
            return node
        match node:
            case n.Plus(terms=(index, sympy.Integer())) if index in indices:
                return moved(node, -1)
            case n.Indicator() if node.left in indices and node.right in indices:
                return node
            case Variable():
                raise _StandsAlone
        return rebuild(node, lowered)

    try:
        return [lowered(part) for part in parts]
    except _StandsAlone:
        return None


def moved(position: Expr, by: int) -> Expr:
    """`position + by`, with no more than one number at its end."""
    *rest, last = position.terms if isinstance(position, n.Plus) else [position]
    if isinstance(last, n.Negative) and last.body.is_Integer:
        last = -last.body
    terms = [*rest, last + by] if last.is_Integer else [*rest, last, sympy.Integer(by)]
    terms = [term for term in terms if term != n.ZERO] or [n.ZERO]
    return n.Plus(*terms) if terms[1:] else terms[0]

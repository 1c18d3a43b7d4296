"""An upper bound on the degree of an expression, as a polynomial in some of its variables."""

import math
from functools import lru_cache

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.nodes import Expr, Variable
from symcheck.core.scope import free_variables, varied
from symcheck.core.shapes import shape

_LINEAR = (n.Plus, n.Negative, n.Transpose, n.Trace, n.Vec, n.Diag, n.Block, n.Expectation)
_LINEAR_IN_FIRST = (n.Ratio, n.Entry, n.Row, n.Column, n.Member, n.Call)
_BILINEAR = (n.Times, n.Kronecker, n.Hadamard, n.Covariance)


def is_euclidean(node: Expr) -> bool:
    """Whether a node is the root of a sum of squares."""
    return isinstance(node, n.Norm) and (
        node.kind in ("", "F") or (node.kind == "2" and n.ONE in shape(node.body))
    )


@lru_cache(maxsize=50_000)
def degree(node: Expr, unknowns: frozenset[Variable]) -> float:
    """Infinite for what is not a polynomial in them."""
    if unknowns.isdisjoint(free_variables(node)):
        return 0
    if isinstance(node, Variable):
        return 1 if unknowns & free_variables(node) == {node} else math.inf
    if isinstance(node, n.Sum | n.Integral | n.Limit | n.Where):
        ends = any(degree(end, unknowns) for end in n.children(node)[2:])
        return math.inf if ends else degree(node.body, unknowns - {node.variable})
    parts = [degree(part, unknowns) for part in n.children(node)]
    if isinstance(node, _LINEAR):
        return max(parts)
    if isinstance(node, _BILINEAR):
        return sum(parts)
    if isinstance(node, _LINEAR_IN_FIRST) and not any(parts[1:]):
        return parts[0]
    if isinstance(node, n.Cases) and not any(parts[::2]):
        return max(parts)
    if isinstance(node, n.Variance):
        return 2 * parts[0]
    if isinstance(node, n.Derivative):
        return max(0, parts[0] - (varied(node) in unknowns))
    return _of_power(node, unknowns) if isinstance(node, n.Power) else math.inf


def _of_power(node: n.Power, unknowns: frozenset[Variable]) -> float:
    exponent = literal(node.exponent)
    if exponent is None or not exponent.is_Integer or not 0 < exponent < 100:
        return math.inf
    base = node.base.body if exponent == 2 and is_euclidean(node.base) else node.base
    return int(exponent) * degree(base, unknowns)

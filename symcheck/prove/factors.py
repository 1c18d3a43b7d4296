"""Matrix expressions taken apart and put together, as written."""

from collections.abc import Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr
from symcheck.core.shapes import chains, is_scalar, shape


def is_square(node: Expr) -> bool:
    return bool(shape(node).rows == shape(node).cols)


def times(factors: Sequence[Expr]) -> Expr:
    return factors[0] if len(factors) == 1 else n.Times(*factors)


def transposed(node: Expr) -> Expr:
    if isinstance(node, n.Transpose):
        return node.body
    return node if is_scalar(node) else n.Transpose(node)


def factors(node: Expr) -> tuple[list[Expr], list[Expr]]:
    """Scalars and a chain of matrices whose product is the node."""
    if is_scalar(node):
        return [node], []
    match node:
        case n.Negative():
            scalars, chain = factors(node.body)
            return [-n.ONE, *scalars], chain
        case n.Ratio():
            scalars, chain = factors(node.numerator)
            return [n.Ratio(n.ONE, node.denominator), *scalars], chain
        case n.Transpose():
            scalars, chain = factors(node.body)
            return scalars, [transposed(factor) for factor in reversed(chain)]
        case n.Times():
            *runs, last = chains(node)
            parts = [factors(factor) for factor in last]
            scalars = [*map(times, runs), *(scalar for own, _ in parts for scalar in own)]
            return scalars, [factor for _, chain in parts for factor in chain]
    return [], [node]


def square_factors(node: Expr) -> tuple[list[Expr], list[Expr]]:
    """Of a square matrix: scalars, and the shortest square runs of its chain."""
    scalars, chain = factors(node)
    runs: list[list[Expr]] = [[]]
    for factor in chain:
        runs[-1].append(factor)
        if shape(factor).cols == shape(node).rows:
            runs.append([])
    return scalars, [times(run) for run in runs[:-1]]

"""Unknown functions, as combinations of fixed smooth terms whose coefficients are sampled."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Variable
from symcheck.numeric.evaluate.code import compiled
from symcheck.numeric.evaluate.scope import Code

MOST_ARGUMENTS_WITH_ALL_PAIRS = 3


class Term(NamedTuple):
    expression: Expr
    code: Code


@lru_cache(maxsize=64)
def arguments(count: int) -> tuple[Variable, ...]:
    return tuple(Variable(f"t_{{{at + 1}}}" if count > 1 else "t") for at in range(count))


@lru_cache(maxsize=256)
def terms(count: int, is_bounded: bool, fades: bool) -> tuple[Term, ...]:
    """Expressions in `arguments(count)`, the simplest first.

    Bounded terms are positive and add up to 1, so the function stays within any bounds that its
    coefficients have. Fading terms can be integrated over the whole line.
    """
    names = arguments(count)
    found = list(_weights(names) if is_bounded else _powers(names))
    if fades:
        squares = n.Plus(*(n.Power(name, 2) for name in names))
        found = [n.Times(term, n.Apply("exp", n.Negative(squares))) for term in found]
    return tuple(Term(term, compiled(term)) for term in found)


def _ridge(names: Sequence[Variable]) -> Expr:
    parts = [n.Times(at + 1, name) if at else name for at, name in enumerate(names)]
    return n.Plus(*parts, n.ONE)


def _pairs(names: Sequence[Variable]) -> Iterator[tuple[Variable, Variable]]:
    few = len(names) <= MOST_ARGUMENTS_WITH_ALL_PAIRS
    return combinations(names, 2) if few else pairwise(names)


def _bump(inside: Expr) -> Expr:
    return n.Ratio(1, n.Plus(1, n.Power(inside, 2)))


def _powers(names: Sequence[Variable]) -> Iterator[Expr]:
    yield from (n.ONE, *names)
    yield from (n.Power(name, 2) for name in names)
    yield from (n.Times(*pair) for pair in _pairs(names))
    if names:
        yield n.Power(_ridge(names) if len(names) > 1 else names[0], 3)
        yield _bump(_ridge(names))


def _weights(names: Sequence[Variable]) -> Iterator[Expr]:
    insides = [*names, *(n.difference(*pair) for pair in _pairs(names))]
    insides += [_ridge(names), n.difference(_ridge(names), n.expression(3))]
    shares = [n.Ratio(_bump(inside), len(insides) + 1) for inside in insides]
    yield n.difference(n.ONE, n.Plus(*shares))
    yield from shares

r"""Series shown by their first terms, such as `x - x^3/3! + x^5/5! - \dots`."""

from itertools import count, takewhile

import sympy

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, ZERO, Expr
from symcheck.core.scope import rename
from symcheck.latex import tree as t
from symcheck.latex.reading import Doubt
from symcheck.latex.rules.ellipses import LONGEST_CHECK, SMALLEST_ENDLESS_RUN, are_alike
from symcheck.latex.scope import Scope


def series(tree: t.Terms, scope: Scope) -> Expr | None:
    """The numbers in the last two terms give the steps, and those before must bear them out."""
    signs = [x.sign.text if isinstance(x, t.Signed) else "+" for x in tree.terms]
    *shown, dots = (x.body if isinstance(x, t.Signed) else x for x in tree.terms)
    is_plain = {*signs} <= {"+", "-"} and not any(isinstance(x, t.Dots) for x in shown)
    if not (isinstance(dots, t.Dots) and is_plain and 2 <= len(shown) <= LONGEST_CHECK):
        return None
    terms, alternates = [*map(scope.read, shown)], signs[-2] != signs[-3]
    if (signs[-1] != signs[-2]) != alternates:
        return None
    with scope.binding(scope.spare_index()) as index:

        def fits(back: int) -> bool:
            if back > len(terms) or (signs[-back] != signs[-back - 1]) != alternates:
                return False
            pattern = _stepped(terms[-2], terms[-1], index, back - 1)
            return pattern is not None and are_alike(rename(pattern, {index: ZERO}), terms[-back])

        taken = len([*takewhile(fits, count(1))])
        pattern = _stepped(terms[-2], terms[-1], index, taken - 1)
    if taken < SMALLEST_ENDLESS_RUN or pattern is None or terms[-1] == terms[-2]:
        return None
    scope.guess(Doubt.PARTIAL, "...", "the series was continued from its first terms", dots.span)
    term = n.Times(n.Power(n.Negative(ONE), index), pattern) if alternates else pattern
    parts = [*terms[:-taken], n.Sum(term, index, ZERO, n.INFINITY)]
    signed = [n.Negative(x) if sign == "-" else x for x, sign in zip(parts, signs, strict=False)]
    return n.Plus(*signed) if signed[1:] else signed[0]


def _stepped(one: Expr, other: Expr, index: Expr, back: int) -> Expr | None:
    """The term at each index, where that at 0 stands `back` places before `other`."""
    if one == other:
        return one
    if one.is_Integer and other.is_Integer:
        step = other - one
        start = other - back * step
        moved = index if step == 1 else n.Times(step, index)
        return None if step < 0 or start < 0 else n.Plus(moved, start) if start else moved
    if (
        type(one) is not type(other)
        or not isinstance(one, n.Node)
        or len(one.args) != len(other.args)
    ):
        return None
    parts = [
        _stepped(x, y, index, back) if isinstance(x, sympy.Expr) else x if x == y else None
        for x, y in zip(one.args, other.args, strict=True)
    ]
    return None if any(x is None for x in parts) else type(one)(*parts)

"""Runs of a sequence, and the parameters that a law does not show."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, Chance, Expr, Law, Outcome, Role, Variable
from symcheck.core.probability import terms
from symcheck.core.probability.totals import offset
from symcheck.core.scope import free_variables, varied

Stretch = tuple[Expr, Expr]  # the first index, and the last


def tiler(parts: Sequence[Expr]) -> Callable[[Expr], Expr]:
    """Cuts `x_{1:t}` into `x_{1:t-1}` and `x_t`, where the problem has those too."""
    pieces: defaultdict[str, dict[Stretch, Outcome]] = defaultdict(dict)
    for node in terms.within(parts):
        if isinstance(node, Outcome) and terms.is_slice(node):
            pieces[node.quantity][node.indices] = node
        elif isinstance(node, Outcome) and len(node.indices) == 1 and terms.is_own(node):
            pieces[terms.slice_name(node.quantity)][node.indices * 2] = node

    def cut(part: Outcome) -> list[Outcome]:
        if not terms.is_slice(part):
            return [part]
        others = {at: piece for at, piece in pieces[part.quantity].items() if piece != part}
        return max(_tilings(part.indices, others), key=len, default=[part])

    def tile(node: Expr) -> Expr:
        if not terms.is_unknown(node) or not any(map(terms.is_slice, node.outcomes)):
            return node
        asked, given = (
            [x for part in side for x in cut(part)] for side in (node.asked, node.given)
        )
        return terms.chance(node.law, asked, given)

    return terms.upwards(tile)


def _tilings(wanted: Stretch, pieces: dict[Stretch, Outcome]) -> Iterator[list[Outcome]]:
    for (first, last), piece in pieces.items():
        if offset(first, wanted[0]) != 0:
            continue
        if offset(last, wanted[1]) == 0:
            yield [piece]
            continue
        rest = {at: other for at, other in pieces.items() if offset(at[0], first) != 0}
        for tiling in _tilings((n.Plus(last, ONE), wanted[1]), rest):
            yield [piece, *tiling]


def with_hidden_parameters(
    parts: Sequence[Expr], also: Sequence[Expr]
) -> Callable[[Expr], Expr] | None:
    """A law depends on whatever is differentiated by or varied, if no density shows it."""
    moving = [node.by for node in terms.within(parts) if isinstance(node, n.Derivative)]
    moving = [by if isinstance(by, n.Member) else varied(n.Derivative(ONE, by)) for by in moving]
    moving += [part for part in also if isinstance(part, Variable)]
    found = terms.unknowns(*parts)
    shown = set().union(*map(free_variables, found))
    hidden = [
        part
        for part in dict.fromkeys(moving)
        if (part.sequence if isinstance(part, n.Member) else part) not in shown
        if isinstance(part, n.Member) or part.role is Role.VALUE
    ]
    if not found or not hidden:
        return None

    def extend(node: Expr) -> Expr:
        if not terms.is_unknown(node):
            return node
        return Chance(Law(node.law.name, *node.law.parameters, *hidden), *node.args[1:])

    return terms.upwards(extend)

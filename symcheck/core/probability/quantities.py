"""One name for each random quantity, and one spelling for each law."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, Chance, Expr, Law, Outcome, Role, Variable
from symcheck.core.probability import terms
from symcheck.core.probability.totals import offset
from symcheck.core.scope import free_variables, varied

Stretch = tuple[Expr, Expr]  # the first index, and the last


def unifier(parts: Sequence[Expr]) -> Callable[[Expr], Expr]:
    """`p(x)` and `P(X = x)` are about one quantity, unless some term has both `x` and `X`."""
    spellings: defaultdict[str, set[str]] = defaultdict(set)
    apart: set[str] = set()
    for term in terms.chances(*parts):
        names = {part.quantity for part in term.outcomes}
        for name in names:
            spellings[terms.folded(name)].add(name)
            if any(other != name and terms.folded(other) == terms.folded(name) for other in names):
                apart.add(terms.folded(name))

    def unify(node: Expr) -> Expr:
        if isinstance(node, Law):
            return terms.usual(node)
        if not isinstance(node, Outcome) or terms.folded(node.quantity) in apart:
            return node
        names = spellings.get(terms.folded(node.quantity), {node.quantity})
        return Outcome(min(names, key=lambda name: (len(name), name)), *node.args[1:])

    return terms.upwards(unify)


def with_parameters_restored(parts: Sequence[Expr]) -> Callable[[Expr], Expr] | None:
    r"""The `p(z)` beside `p_\theta(x | z)` is of the same joint density."""
    found = terms.unknowns(*parts)
    laws = {term.law for term in found if term.law.name == "p"}
    if len(laws) != 2 or terms.USUAL_LAW not in laws:
        return None
    (full,) = laws - {terms.USUAL_LAW}
    plain, marked = (
        {frozenset(x.quantity for x in t.asked) for t in found if t.law == law}
        for law in (terms.USUAL_LAW, full)
    )
    is_greek = all(isinstance(x, Variable) and x.name.startswith("\\") for x in full.parameters)
    if (
        plain & marked
        or not is_greek
        or terms.holds_any(parts, n.Derivative, n.UpTo, *terms.MOMENTS)
    ):
        return None
    return terms.upwards(lambda node: full if node == terms.USUAL_LAW else node)


def discrete_quantities(parts: Sequence[Expr]) -> set[str]:
    """Those that are summed over, or have a probability written with a capital."""
    found = set()
    for node in terms.within(parts):
        if isinstance(node, Chance) and node.law.name in ("P", r"\Pr", "Q"):
            found |= {terms.folded(part.quantity) for part in node.asked}
        elif isinstance(node, n.Total) and node.sign == r"\sum":
            inside = (part for term in terms.chances(node.body) for part in term.outcomes)
            found |= {terms.folded(part.quantity) for part in inside if part.value == node.variable}
            found.add(terms.folded(node.variable.name))
    return found


def point_masses(parts: Sequence[Expr]) -> set[str]:
    """The quantities of which the probability of one value is asked, as in `P(X = x)`."""
    return {
        terms.folded(part.quantity)
        for term in terms.chances(*parts)
        if term.law.name in ("P", r"\Pr")
        for part in term.asked
        if terms.outcome(part.value) != part
    }


def is_slice(part: Outcome) -> bool:
    return part.quantity.endswith(terms.slice_name(""))


def tiler(parts: Sequence[Expr]) -> Callable[[Expr], Expr]:
    """Cuts `x_{1:t}` into `x_{1:t-1}` and `x_t`, where the problem has those too."""
    pieces: defaultdict[str, dict[Stretch, Outcome]] = defaultdict(dict)
    for node in terms.within(parts):
        if isinstance(node, Outcome) and is_slice(node):
            pieces[node.quantity][node.indices] = node
        elif isinstance(node, Outcome) and len(node.indices) == 1 and terms.is_own(node):
            pieces[terms.slice_name(node.quantity)][node.indices * 2] = node

    def cut(part: Outcome) -> list[Outcome]:
        if not is_slice(part):
            return [part]
        others = {at: piece for at, piece in pieces[part.quantity].items() if piece != part}
        return max(_tilings(part.indices, others), key=len, default=[part])

    def tile(node: Expr) -> Expr:
        if not terms.is_unknown(node) or not any(map(is_slice, node.outcomes)):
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

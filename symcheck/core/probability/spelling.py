"""What the spelling says of a random quantity: which one it is, and whether it is discrete."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import Chance, Expr, Law, Outcome
from symcheck.core.probability import terms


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

"""Entropies and their kin: by the facts' own definitions, or else by the usual ones."""

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Measure
from symcheck.core.probability import terms
from symcheck.core.probability.measures import defined_in, is_tail, unit
from symcheck.core.scope import rebuild
from symcheck.prove.probability.work import Work


def spell_out(work: Work) -> None:
    goal, defined = work.goal, defined_in(work.facts)

    def spelt(node: Expr, inside: tuple[Expr, ...] = ()) -> Expr:
        if not terms.holds_any([node], Measure):
            return node
        if isinstance(node, n.Derivative) and any(map(is_tail, n.walk(node))):
            raise Unsupported("the derivative of a distribution function is not supported")
        if not isinstance(node, Measure):
            return rebuild(node, lambda part: spelt(part, inside))
        if node in defined and node not in inside:
            work.ledger.used.append(defined[node])
            return spelt(defined[node].statement.parts[1], (*inside, node))
        divisor = n.ONE if is_tail(node) else unit(goal, defined, work.ledger)
        return terms.product([spelt(node.meaning, inside)], [divisor])

    work.facts = [fact for fact in work.facts if fact not in defined.values()]
    work.change(spelt)

"""Entropies and their kin: by the facts' own definitions, or else by the usual ones."""

from collections.abc import Sequence

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Measure, Relation
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.ledger import Ledger
from symcheck.core.probability.work import Work
from symcheck.core.scope import free_variables, rebuild
from symcheck.core.statements import Claim, Fact, Statement


def spell_out(work: Work) -> None:
    goal, facts, ledger = work.goal, work.facts, work.ledger
    defined: dict[Expr, Fact] = {}
    kept = []
    for fact in facts:
        if _defines(fact) and fact.statement.parts[0] not in defined:
            defined[fact.statement.parts[0]] = fact
        else:
            kept.append(fact)
    base = _base([*goal.parts, *(fact.statement.parts[1] for fact in defined.values())])

    def spelt(node: Expr, inside: tuple[Expr, ...] = ()) -> Expr:
        if not terms.holds_any([node], Measure):
            return node
        if isinstance(node, n.Derivative) and any(map(_is_tail, n.walk(node))):
            raise Unsupported("the derivative of a distribution function is not supported")
        if not isinstance(node, Measure):
            return rebuild(node, lambda part: spelt(part, inside))
        if node in defined and node not in inside:
            ledger.used.append(defined[node])
            return spelt(defined[node].statement.parts[1], (*inside, node))
        if _is_tail(node):
            ledger.caveats.append(f"too little is known of the distribution in ${latex(node)}$")
            return spelt(node.meaning, inside)
        ledger.notes.append("entropies and divergences have their usual definitions, unless given")
        if base is not None:
            return n.Ratio(spelt(node.meaning, inside), base)
        if not any(map(_is_logarithm, terms.within(_without_measures(goal)))):
            return terms.product([spelt(node.meaning, inside)], [_either_base(ledger)])
        return spelt(node.meaning, inside)

    work.facts = kept
    work.change(spelt)


def _defines(fact: Fact) -> bool:
    claim = fact.statement
    is_equation = isinstance(claim, Claim) and claim.relation is Relation.EQ
    head, body = claim.parts[0], claim.parts[-1]
    return is_equation and isinstance(head, Measure) and not body.has(head)


def _is_tail(node: Expr) -> bool:
    """The probability of an inequality, or of some other relation."""
    return isinstance(node, Measure) and node.meaning.has(n.Indicator)


def _is_logarithm(node: Expr) -> bool:
    return isinstance(node, n.Apply) and node.function == "log"


def _base(parts: Sequence[Expr]) -> Expr | None:
    """The logarithm of the base that the step's own logarithms are to, if they state one."""
    for node in terms.within(parts):
        is_ratio = isinstance(node, n.Ratio) and all(map(_is_logarithm, node.args))
        is_plain = is_ratio and not terms.chances(node.denominator)
        if is_plain and len(free_variables(node.denominator)) <= 1:
            return node.denominator
    return None


def _without_measures(goal: Statement) -> list[Expr]:
    def hide(node: Expr) -> Expr:
        return n.ONE if isinstance(node, Measure) else rebuild(node, hide)

    return [*map(hide, goal.parts)]


def _either_base(ledger: Ledger) -> Expr:
    """With no logarithm in sight, nats are meant; but bits are never called wrong."""
    ledger.variants = max(ledger.variants, 2)
    if not ledger.variant:
        return n.ONE
    ledger.notes.append("information was measured in bits")
    return n.Apply("log", 2)

"""What an entropy or the like stands for in a step: which definition, and in which unit."""

from collections.abc import Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Measure, Relation
from symcheck.core.probability import terms
from symcheck.core.probability.ledger import Ledger
from symcheck.core.scope import free_variables, rebuild
from symcheck.core.statements import Claim, Fact, Statement


def defined_in(facts: Sequence[Fact]) -> dict[Expr, Fact]:
    """The first fact that gives each measure a formula."""
    return {fact.statement.parts[0]: fact for fact in reversed(facts) if _defines(fact)}


def unit(goal: Statement, defined: dict[Expr, Fact], ledger: Ledger) -> Expr:
    """What a measure in nats is divided by: the logarithm of the step's own base."""
    ledger.notes.append("entropies and divergences have their usual definitions, unless given")
    base = _base([*goal.parts, *(fact.statement.parts[1] for fact in defined.values())])
    if base is not None:
        return base
    has_logarithm = any(map(_is_logarithm, terms.within(_without_measures(goal))))
    return n.ONE if has_logarithm else _either_base(ledger)


def _defines(fact: Fact) -> bool:
    claim = fact.statement
    is_equation = isinstance(claim, Claim) and claim.relation is Relation.EQ
    head, body = claim.parts[0], claim.parts[-1]
    return is_equation and isinstance(head, Measure) and not body.has(head)


def is_tail(node: Expr) -> bool:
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

"""Why a counterexample among finite tables may be none to the step as its author meant it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.nodes import ONE, ZERO, Expr, Outcome, Relation, Total, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.ledger import Ledger
from symcheck.core.probability.quantities import is_slice
from symcheck.core.probability.rules import Rule
from symcheck.core.probability.totals import listed_events
from symcheck.core.scope import free_variables, varied
from symcheck.core.statements import Claim, Fact, Statement


def of_goal(goal: Statement, facts: Sequence[Fact], ledger: Ledger) -> Iterator[str]:
    found = terms.unknowns(*goal.parts)
    for node in terms.within(goal.parts):
        if isinstance(node, Total) and not _is_arbitrary(node):
            yield f"the values that ${node.variable.name}$ runs over are not given: state the ends"
        if runs_over_values(node):
            yield f"it is not known whether ${node.variable.name}$ runs over all its values"
        if isinstance(node, n.Sum) and listed_events(node):
            yield f"it is not known whether ${latex(listed_events(node)[0])}$ runs over all cases"
    yield from _of_outcomes(found, ledger)
    laws = {term.law for term in found}
    if len(laws) > len({law.name for law in laws}):
        yield "it is not known how the densities with different subscripts are related"
    if not found or not isinstance(goal, Claim):
        return
    is_one_sided = any(not terms.unknowns(x) and x not in (ZERO, ONE) for x in goal.parts)
    is_numeric = not any(free_variables(terms.without_chances(side)) for side in goal.parts)
    is_pinned = is_numeric and any(terms.unknowns(*fact.statement.parts) for fact in facts)
    if is_one_sided and not is_pinned:
        yield f"no formula was found for ${latex(found[0])}$"
    names = {terms.folded(part.quantity) for term in found for part in term.asked}
    if goal.relation is not Relation.EQ and not names <= ledger.discrete:
        yield r"it is not said whether these are densities or probabilities: write $P$ or $\sum$"


def _is_arbitrary(total: Total) -> bool:
    """Whether any finite set of values is as good as the real ones."""
    x, is_weighted, is_computed = total.variable, False, False
    for node in n.walk(total.body):
        if isinstance(node, n.Derivative) and varied(node) == x:
            return False
        if isinstance(node, n.Call) and terms.letter(node.function.name) == terms.letter(x.name):
            return False  # a part of the variable, of which nothing more is known
        if isinstance(node, Outcome):
            is_weighted |= node.value == x
        elif x in node.args and not isinstance(node, n.Call | Total):
            is_computed = True
    return is_weighted or not is_computed


def runs_over_values(node: Expr) -> bool:
    """Whether this sums or integrates a density between stated ends."""
    if not isinstance(node, n.Sum | n.Integral):
        return False
    parts = (part for term in terms.unknowns(node.body) for part in term.outcomes)
    moving = [part for part in parts if terms.mentions(part.value, node.variable)]
    return any(part.value == node.variable or not terms.is_own(part) for part in moving)


def _of_outcomes(found: Sequence[n.Chance], ledger: Ledger) -> Iterator[str]:
    members: defaultdict[str, set[terms.Quantity]] = defaultdict(set)
    for part in (part for term in found for part in term.outcomes):
        members[terms.letter(part.quantity).lower()].add(terms.quantity(part))
        if not free_variables(part.value):
            if terms.folded(part.quantity) not in ledger.listed:
                yield f"the values that ${part.quantity}$ can take are not known"
        elif is_slice(part) or not isinstance(part.value, Variable | n.Member | n.Entry | n.Power):
            yield f"it needs more about ${latex(part.value)}$, such as an independence"
    together = [{*map(terms.quantity, term.outcomes)} for term in found]
    for name, alike in members.items():
        if not any(alike <= own for own in together):
            yield f"it is not known how the quantities written with ${name}$ are related"


def of_facts(goal: Statement, facts: Sequence[Fact], rules: Sequence[Rule]) -> Iterator[str]:
    """A fact about densities binds the tables only at the values at which it is written."""
    found = terms.unknowns(*goal.parts)
    values: defaultdict[str, set[Expr]] = defaultdict(set)
    for term in found:
        for part in term.outcomes:
            values[part.quantity].add(part.value)
    has_sums = terms.holds_any(goal.parts, Total)
    is_ordered = isinstance(goal, Claim) and goal.relation is not Relation.EQ
    if len(rules) == 1 and _is_exhausted(rules[0], found):
        rules = []
    stated = [(fact, terms.unknowns(*fact.statement.parts)) for fact in facts]
    for fact, own in (*stated, *((rule.source, [rule.head]) for rule in rules)):
        shared = [part for term in own for part in term.outcomes if part.quantity in values]
        is_elsewhere = any(len(values[part.quantity]) > 1 for part in shared)
        is_certain = any(literal(side) in (0, 1) for side in fact.statement.parts)
        if shared and (has_sums or is_ordered or is_elsewhere or is_certain):
            yield f"{fact.label or 'a fact'} says more about these densities than could be used"


def _is_exhausted(rule: Rule, found: Sequence[n.Chance]) -> bool:
    """Whether the rule builds the joint density of all that is left from free marginals."""
    covered = {*map(terms.quantity, rule.head.outcomes)}
    is_general = all(map(rule.is_general, rule.head.outcomes))
    above, below = terms.factors(rule.body)
    is_factorised = all(map(terms.is_unknown, [*above, *below]))
    left = {terms.quantity(part) for term in found for part in term.outcomes}
    return is_general and is_factorised and left <= covered

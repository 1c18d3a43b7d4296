"""Sums and integrals between ends, of unknown densities."""

from collections.abc import Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import INFINITY, ONE, Expr, Outcome
from symcheck.core.probability import terms
from symcheck.core.probability.families import MINUS_INFINITY
from symcheck.core.probability.ledger import Ledger
from symcheck.core.probability.terms import Quantity, quantity
from symcheck.core.scope import varied
from symcheck.core.shapes import is_scalar
from symcheck.core.statements import Claim, Fact, Problem
from symcheck.numeric.probability.parts import outcomes_in
from symcheck.numeric.probability.supports import Values, between, name_of


class Ranges:
    """What the facts of `terms.chance_within` and `terms.chance_of_any` say."""

    def __init__(self, facts: Sequence[Fact], ledger: Ledger) -> None:
        self._ledger = ledger
        self.supports: dict[str, tuple[Values, list[Fact]]] = {}
        self._intervals: dict[str, tuple[tuple[Expr, Expr], Fact]] = {}
        self._partitions: dict[str, Fact] = {}
        self.others: list[Fact] = []
        for fact in facts:
            match fact.statement:
                case Claim(n.Measure(meaning=n.Times(factors=(n.Indicator() as low, high))), _, 1):
                    if low.left == ONE:
                        self.supports[name_of(low.right)] = between(ONE, high.right), [fact]
                    else:
                        self._intervals[name_of(low.right)] = (low.left, high.right), fact
                case Claim(n.Measure(meaning=Outcome() as event), _, 1):
                    self._partitions[name_of(event)] = fact
                case _:
                    self.others.append(fact)

    def with_cases(self, problem: Problem) -> Problem:
        """Events of which exactly one happens are the values of one quantity."""
        names = set()
        for node in terms.within(problem.goal.parts):
            events = terms.listed_events(node) if isinstance(node, n.Sum) else []
            for name in self._partitions.keys() & {*map(name_of, events)}:
                if node.low == ONE and node.high is not INFINITY:
                    self.supports[name] = between(ONE, node.high), [self._partitions[name]]
                    names.add(name)

        def case(node: Expr) -> Expr:
            is_case = (
                isinstance(node, Outcome) and name_of(node) in names and len(node.indices) == 1
            )
            return Outcome(node.quantity, node.indices[0]) if is_case else node

        return problem.map(terms.upwards(case)) if names else problem

    def as_total(self, node: Expr) -> Expr:
        """An integral over all values."""
        if not isinstance(node, n.Integral) or not terms.unknowns(node.body):
            return node
        names = [name_of(x) for x in outcomes_in(node.body) if x.value == node.variable]
        ends, fact = self._intervals.get(names[0] if names else "", (None, None))
        if (node.low, node.high) == ends and fact is not None:
            self._ledger.used.append(fact)
            self._ledger.caveats.append(f"the values that ${names[0]}$ can take are not stated")
        elif (node.low, node.high) != (MINUS_INFINITY, INFINITY):
            return node
        return n.Total(node.body, node.variable, r"\int")


def on_the_line(parts: Sequence[Expr]) -> set[Quantity]:
    """The quantities that are integrated in part, at a moving value, or by parts."""
    found = set()
    for node in terms.within(parts):
        is_total = isinstance(node, n.Total) and node.sign == r"\int" and is_scalar(node.variable)
        if not is_total and not isinstance(node, n.Integral):
            continue
        x = node.variable
        by_parts = any(
            isinstance(y, n.Derivative) and varied(y) == x and terms.unknowns(y)
            for y in n.walk(node.body)
        )
        for part in (part for term in terms.unknowns(node.body) for part in term.asked):
            is_moving = terms.mentions(part.value, x) and is_scalar(part.value)
            if is_moving and (by_parts or not is_total or part.value != x):
                found.add(quantity(part))
    return found

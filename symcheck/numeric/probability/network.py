"""One joint distribution: a product of factors, each a formula that was given, or a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from symcheck.core.errors import OutOfBudget
from symcheck.core.nodes import Chance, Law, Outcome
from symcheck.core.probability.terms import Quantity, quantity
from symcheck.numeric.probability.formulas import Formula
from symcheck.numeric.probability.independence import Factorisation, ancestors, is_separated

MOST_QUANTITIES = 14
MOST_FULLY_LINKED = 4


@dataclass(frozen=True)
class Factor:
    """The density of `asked` given `parents`."""

    asked: tuple[Quantity, ...]
    parents: tuple[Quantity, ...]
    formula: Formula | None = None


def is_same_law(one: Law, other: Law) -> bool:
    return (one.name, len(one.parameters)) == (other.name, len(other.parameters))


class Network:
    """A table is given every earlier quantity, but for those that a factorisation leaves out.

    Among many quantities it is given only those that it is written together with.
    """

    def __init__(
        self,
        written: Sequence[Chance],
        formulas: Sequence[Formula],
        factorisations: Sequence[Factorisation],
    ) -> None:
        self.outcomes: dict[Quantity, Outcome] = {}  # one of each quantity
        for part in (x for term in written for x in (*term.given, *term.asked)):
            self.outcomes.setdefault(quantity(part), part)
        self.factors: dict[Quantity, Factor] = {}
        self.parents: dict[Quantity, Sequence[Quantity]] = {}
        self._take_formulas(sorted(formulas, key=lambda formula: len(formula.head.given)))
        self._add_tables([{*map(quantity, term.outcomes)} for term in written], factorisations)

    def _take_formulas(self, formulas: Sequence[Formula]) -> None:
        pending = list(self.outcomes)
        while pending:
            if len(self.outcomes) > MOST_QUANTITIES:
                raise OutOfBudget(f"at most {MOST_QUANTITIES} quantities can be tabled in one step")
            wanted = pending.pop(0)
            for formula in formulas:
                head = formula.head_for(wanted, self.outcomes)
                if head is None or not all(map(formula.is_for_all, formula.head.asked)):
                    continue
                factor = Factor(
                    (*map(quantity, head.asked),), (*map(quantity, head.given),), formula
                )
                if self._add(factor):
                    pending += [x for x in map(quantity, head.outcomes) if x not in self.outcomes]
                    self.outcomes = {quantity(x): x for x in head.outcomes} | self.outcomes

    def _add(self, factor: Factor) -> bool:
        """Whether its quantities had no factor yet, and it closes no cycle."""
        taken = {*self.factors, *ancestors(self.parents, factor.parents)}
        if not taken.isdisjoint(factor.asked):
            return False
        for at, own in enumerate(factor.asked):
            self.factors[own] = factor
            self.parents[own] = (*factor.parents, *factor.asked[:at])
        return True

    def _add_tables(self, together: list[set[Quantity]], known: Sequence[Factorisation]) -> None:
        stated = [x for each in known for x in each.order if x in self.outcomes]
        separations = [triple for each in known for triple in each.separations()]
        together += [set(each.order) for each in known]
        is_sparse = len(self.outcomes) > MOST_FULLY_LINKED
        for own in dict.fromkeys([*stated, *self.outcomes]):
            if own in self.factors:
                continue
            earlier = [x for x in self.factors if own not in ancestors(self.parents, [x])]
            for first, second, given in separations:
                if own in first:
                    earlier = [x for x in earlier if x in first | given]
                elif own in second:
                    earlier = [x for x in earlier if x not in first]
            if is_sparse:
                earlier = [x for x in earlier if any({own, x} <= group for group in together)]
            self._add(Factor((own,), tuple(earlier)))

    def obeys(self, factorisation: Factorisation) -> bool:
        known = set(self.factors)
        return all(
            is_separated(self.parents, first & known, second & known, given & known)
            for first, second, given in factorisation.separations()
        )

    def needed_for(self, quantities: Sequence[Quantity]) -> list[Factor]:
        """The other factors add up to 1."""
        needed = ancestors(self.parents, quantities)
        while more := {x for own in needed for x in self.factors[own].asked} - needed:
            needed = ancestors(self.parents, needed | more)
        return list(dict.fromkeys(x for own, x in self.factors.items() if own in needed))

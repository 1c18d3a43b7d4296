"""The facts that say that some quantities are independent given others."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from symcheck.core import nodes as n
from symcheck.core.nodes import Chance, Expr, Law, Outcome, Relation
from symcheck.core.probability import terms
from symcheck.core.probability.terms import Quantity, quantity
from symcheck.core.statements import Claim, Fact
from symcheck.numeric.probability.parts import factors


@dataclass(frozen=True)
class Factorisation:
    """Given `given`, the density of the quantities is the product of these, parents first."""

    law: Law
    given: tuple[Quantity, ...]
    factors: tuple[tuple[tuple[Quantity, ...], tuple[Quantity, ...]], ...]  # asked, and given
    fact: Fact

    @property
    def order(self) -> list[Quantity]:
        needed = [x for _, given in self.factors for x in given if x in self.given]
        asked = [x for own, _ in self.factors for x in own]
        return list(dict.fromkeys([*needed, *self.given, *asked]))

    def separations(self) -> list[tuple[set[Quantity], set[Quantity], set[Quantity]]]:
        """In each, the first are independent of the second, given the third."""
        earlier, found = set(self.given), []
        for asked, given in self.factors:
            found.append((set(asked), earlier - set(given), set(given)))
            earlier |= set(asked)
        return [triple for triple in found if triple[1]]


def factorisation_in(fact: Fact) -> Factorisation | None:
    claim = fact.statement
    if not isinstance(claim, Claim) or claim.relation is not Relation.EQ:
        return None
    for head, body in (claim.parts, claim.parts[::-1]):
        rest = factors(body)
        if not all(terms.is_unknown(x) and x.law == head.law for x in (head, *rest)):
            continue
        known: set[Outcome] = set(head.given)
        listed: list[Chance] = []
        while ready := [x for x in rest if {*x.given} <= known and known.isdisjoint(x.asked)]:
            rest.remove(ready[0])
            listed.append(ready[0])
            known |= {*ready[0].asked}
        if not rest and known == {*head.outcomes}:
            found = tuple((_quantities(x.asked), _quantities(x.given)) for x in listed)
            return Factorisation(head.law, _quantities(head.given), found, fact)
    return None


def _quantities(parts: Iterable[Outcome]) -> tuple[Quantity, ...]:
    return tuple(map(quantity, parts))


def as_factorisation(fact: Fact, present: Sequence[Outcome]) -> Factorisation | None:
    """The members of one sample are independent given the parameters, which are Greek."""
    groups = [_of(subject, present) for subject in fact.statement.parts]
    if not all(isinstance(x, n.Variable | n.Member) for x in fact.statement.parts):
        return None
    given: tuple[Quantity, ...] = ()
    if len(groups) == 1:
        greek = (x for x in present if terms.letter(x.quantity)[0] == "\\" and not x.indices)
        given = tuple(x for x in dict.fromkeys(map(quantity, greek)) if x not in groups[0])
        groups = [(member,) for member in groups[0] if member[1]]
    return Factorisation(terms.USUAL_LAW, given, tuple((x, given) for x in groups if x), fact)


def _of(subject: Expr, present: Sequence[Outcome]) -> tuple[Quantity, ...]:
    own = terms.outcome(subject)
    alike = (x for x in present if terms.folded(x.quantity) == terms.folded(own.quantity))
    return tuple(dict.fromkeys(quantity(x) for x in alike if own.indices in ((), x.indices)))


def is_separated(
    parents: Mapping[Quantity, Sequence[Quantity]],
    first: set[Quantity],
    second: set[Quantity],
    given: set[Quantity],
) -> bool:
    """Whether `given` blocks every path in the moral graph of the ancestors of all three."""
    families = [{x, *parents[x]} for x in ancestors(parents, first | second | given)]
    edges = [{a, b} for family in families for a, b in combinations(family - given, 2)]
    reached = set(first)
    while joined := [edge for edge in edges if len(edge & reached) == 1]:
        reached = reached.union(*joined)
    return reached.isdisjoint(second)


def ancestors(
    parents: Mapping[Quantity, Sequence[Quantity]], quantities: Iterable[Quantity]
) -> set[Quantity]:
    """The quantities themselves among them."""
    found = set(quantities)
    while more := {x for own in found for x in parents.get(own, ())} - found:
        found |= more
    return found

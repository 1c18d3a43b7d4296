"""Totals as finite sums, each over the alphabet of a quantity's values."""

from dataclasses import dataclass, replace

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ONE, Domain, Expr, Relation, Role, Total, Variable
from symcheck.core.probability import terms
from symcheck.core.scope import free_variables, in_order, rebuild, substitute
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Fact, Problem, Range
from symcheck.prove.probability.log import TranslationLog

_WHOLE_EXPONENTS = frozenset("ijklmnr")


@dataclass(frozen=True)
class Alphabet:
    """All values of a quantity: `values[1]` to `values[size]`."""

    size: Expr
    values: Variable | None = None  # none if they are 1, 2, 3, ...
    weights: Variable | None = None  # of an integral, where they could matter

    def value(self, index: Expr) -> Expr:
        return index if self.values is None else self.values[index]

    def sum(self, body: Expr, index: Variable) -> Expr:
        if self.weights is not None:
            body = n.Times(self.weights[index], body)
        if self.size == 2:
            return n.Plus(*(substitute(body, {index: ONE * at}) for at in (1, 2)))
        return n.Sum(body, index, ONE, self.size)


class Alphabets(dict[str, Alphabet]):
    """By quantity. `weighted` keeps a density apart from a probability, which is at most 1."""

    def __init__(self, problem: Problem, ledger: TranslationLog, weighted: bool) -> None:
        self.places: dict[Expr, Variable] = {}  # each summed value, and its index
        self._ledger, self._weighted = ledger, weighted
        self._raised = {x.base for x in terms.within(problem.goal.parts) if _is_real_power(x)}
        self._free = free_variables(n.Plus(*problem.goal.parts))
        self._ranges = [fact for fact in problem.facts if _is_range(fact)]
        self._names = [x.quantity for term in terms.chances(*problem.parts) for x in term.outcomes]

    def __missing__(self, name: str) -> Alphabet:
        return self._add(name, Variable(name))

    def as_sums(self, node: Expr) -> Expr:
        if not terms.holds_any([node], Total):
            return node
        if not isinstance(node, Total):
            return rebuild(node, self.as_sums)
        x, name = node.variable, self._quantity(node)
        alphabet = self[name] if name in self else self._add(name, x)
        count = len(self.places) + 1
        index = self._ledger.fresh(Variable(f"j_{{{count}}}", domain=Domain.NATURAL))
        value = alphabet.value(index)
        if shape(value) != shape(x) or (alphabet.values is None) != (x.domain is Domain.NATURAL):
            raise Unsupported(f"${x.name}$ runs over values of two kinds")
        self.places[value] = index
        return alphabet.sum(self.as_sums(substitute(node.body, {x: value})), index)

    def _quantity(self, total: Total) -> str:
        x = total.variable
        parts = (part for term in terms.chances(total.body) for part in term.outcomes)
        names = list(dict.fromkeys(part.quantity for part in parts if part.value == x))
        if len(names) > 1:
            raise Unsupported(f"${x.name}$ runs over the values of several quantities at once")
        alike = [name for name in self._names if terms.folded(name) == terms.folded(x.name)]
        return [*names, *alike, x.name][0]

    def _add(self, name: str, like: Variable) -> Alphabet:
        ledger, stem = self._ledger, terms.folded(name)
        unknown = Variable(f"n_{{{name}}}", domain=Domain.NATURAL)
        size = ledger.sizes[stem] if stem in ledger.sizes else ledger.fresh(unknown)
        values = None if like.domain is Domain.NATURAL else self._values(like, size)
        width = Variable(rf"\Delta {name}", domain=Domain.POSITIVE, role=Role.SEQUENCE)
        is_weighted = self._weighted and stem not in ledger.discrete
        self[name] = Alphabet(size, values, ledger.fresh(width) if is_weighted else None)
        return self[name]

    def _values(self, like: Variable, size: Expr) -> Variable:
        """They obey the bounds on the name, unless those are about a free namesake."""
        ledger, domain = self._ledger, like.domain
        if domain is Domain.REAL and like in self._raised:
            ledger.notes.append(f"${like.name}$ was taken to be positive, as its powers need")
            domain = Domain.POSITIVE
        values = ledger.fresh(like.but(role=Role.SEQUENCE, domain=domain, random=False))
        index = ledger.named(Variable("k", domain=Domain.NATURAL))
        for fact in self._ranges if like.random or like not in self._free else ():
            if like in in_order(fact.statement.parts):
                on_values = fact.map(lambda part: substitute(part, {like: values[index]}))
                ledger.facts.append(replace(on_values, over=(Range(index, ONE, size),)))
        return values


def _is_range(fact: Fact) -> bool:
    claim = fact.statement
    if not isinstance(claim, Claim) or claim.relation is Relation.EQ or fact.over:
        return False
    is_averaged = terms.holds_any(claim.parts, n.Chance, *terms.MOMENTS)
    return len(in_order(claim.parts)) == 1 and not is_averaged


def _is_real_power(node: Expr) -> bool:
    if not isinstance(node, n.Power) or not is_scalar(node.base):
        return False
    names = free_variables(node.exponent)
    return any(not x.domain.is_integer and x.name not in _WHOLE_EXPONENTS for x in names)

"""Each total as a sum or an integral, and each factor as an entry of a table or a formula."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from math import prod

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ONE, Chance, Domain, Expr, Relation, Role, Total, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import named, terms
from symcheck.core.probability.families import MINUS_INFINITY
from symcheck.core.probability.ledger import Ledger
from symcheck.core.probability.terms import Quantity, quantity
from symcheck.core.scope import free_variables, rebuild, substitute
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Fact, Range
from symcheck.numeric.probability import densities
from symcheck.numeric.probability.alphabets import Alphabets
from symcheck.numeric.probability.parts import at, factors, only_where, shown
from symcheck.numeric.probability.supports import Around

MOST_FOR_FACTS = 1000  # nodes, in all their instances; a point that meets more is beyond the budget
_UNORDERED = (Relation.EQ, Relation.NE)


class Tables:
    def __init__(self, alphabets: Alphabets, domain: Domain, ledger: Ledger) -> None:
        self._alphabets, self._domain, self._ledger = alphabets, domain, ledger
        self._over: tuple[Range, ...] = ()
        self._done: dict[tuple[Expr, Around, tuple[Range, ...]], Expr] = {}
        self._room_for_facts = MOST_FOR_FACTS

    def fact(self, fact: Fact, general: Mapping[Expr, Quantity]) -> Iterator[Fact]:
        """The fact at every value of each quantity, in place of the value that stands for all."""
        choices = [
            [(old, *each) for each in self._alphabets[own].each(self._index(-at))]
            for at, (old, own) in enumerate(general.items(), 1)
        ]
        size = prod(map(len, choices)) * len([*terms.within(fact.statement.parts)])
        if general and size > self._room_for_facts:
            self._ledger.set_aside(fact)
            return
        self._room_for_facts -= size if general else 0
        for choice in product(*choices):
            slots = {Variable(f"?{at}", *shape(x[0])): x for at, x in enumerate(choice)}
            statement = fact.statement
            for slot, (old, _, _) in slots.items():
                statement = statement.map(partial(terms.replaced, old=old, new=slot))
            values = {slot: new for slot, (_, new, _) in slots.items()}
            self._over = (*fact.over, *(span for _, _, over in choice for span in over))
            statement = statement.map(partial(substitute, values=values)).map(self.plain)
            yield replace(fact, statement=statement, over=self._over)
        self._over = ()

    def _index(self, depth: int) -> Variable:
        name = f"k_{{{depth}}}" if depth >= 0 else f"l_{{{-depth}}}"
        return self._ledger.named(Variable(name, domain=Domain.NATURAL))

    def plain(self, node: Expr, around: Around = ()) -> Expr:
        if not terms.holds_any([node], Chance, Total):
            return node
        key = node, around, self._over
        if key not in self._done:
            self._done[key] = self._plain(node, around)
        return self._done[key]

    def _plain(self, node: Expr, around: Around) -> Expr:
        if isinstance(node, Total):
            return self._total([node], [], around)
        if isinstance(node, n.Binder):
            ends = (self.plain(x, around) if x in n.children(node) else x for x in node.args[2:])
            return type(node)(self.plain(node.body, (*around, node)), node.variable, *ends)
        node = rebuild(node, partial(self.plain, around=around))
        if terms.is_named(node):
            return densities.density(node, self._ledger, around, self._over)
        return self._entry(node, around) if isinstance(node, Chance) else node

    # Totals

    def _total(self, parts: Sequence[Expr], pending: Sequence[Variable], around: Around) -> Expr:
        """Of a product. Tables are summed outermost, so that no sum hides a divergent integral."""
        found, pending = _gathered(parts, pending)
        if not pending:
            return self.plain(terms.product(found), around)
        weights = {x: densities.weight(found, x) for x in pending}
        asked = {x.value for term in found if terms.is_unknown(term) for x in term.asked}
        for x in pending:
            is_cut = any(_cuts(part, x) for part in found) and not self._alphabets.is_in_a_table(x)
            if x in asked or (weights[x] is None and not is_cut and self._alphabets.is_tabled(x)):
                return self._over_table(found, x, pending, around)
        for x, weight in weights.items():
            if weight is not None and self._suits_points(found, x, weight):
                return self._over_points(found, x, weight, pending, around)
        laws = {
            x: () if weight is None else free_variables(weight.law) for x, weight in weights.items()
        }
        x = next((x for x in pending if {*pending}.isdisjoint(laws[x])), pending[0])
        return self._over_support(found, x, weights[x], pending, around)

    def _over_table(
        self, found: Sequence[Expr], x: Variable, pending: Sequence[Variable], around: Around
    ) -> Expr:
        own, rest = self._alphabets.runs_over[x], [other for other in pending if other != x]

        def term(value: Expr, inner: Around) -> Expr:
            parts = [substitute(part, {x: value}) for part in found]
            return self._total(
                [*self._alphabets.width(own, value), *parts], rest, (*around, *inner)
            )

        self._refuse_lost_support(found, x)
        self._alphabets.warn_if_arbitrary(x, n.Plus(*found))
        return self._alphabets[own].total(term, self._index(len(around)))

    def _refuse_lost_support(self, found: Sequence[Expr], x: Variable) -> None:
        """Dividing by a weight that is 0 in places, where an unknown density need not be."""
        weight = densities.weight(found, x)
        is_narrow = weight is not None and any(named.support(named.named(weight, self._ledger)))
        narrow = [part for part in found if _cuts(part, x) or (is_narrow and part == weight)]
        below = [part.denominator for part in terms.within(found) if isinstance(part, n.Ratio)]
        if any(part.has(*narrow) for part in below if narrow):
            name = self._alphabets.runs_over[x][0]
            raise Unsupported(f"it divides by a density that is 0 at some values of ${name}$")

    def _suits_points(self, found: Sequence[Expr], x: Variable, weight: Chance) -> bool:
        rest = terms.product(_without(found, weight))
        has_moments = named.named(weight, self._ledger).family.variance is not None
        if not has_moments or densities.degree(rest, x, self._ledger) <= 2:
            return has_moments
        # Beside an unknown density, a few points are as good as the table that it is.
        is_tabled = any(terms.mentions(term, x) for term in terms.unknowns(rest))
        if is_tabled and is_scalar(x) and not self._alphabets.has_integrals:
            doubt = f"two points stood for the values of ${weight.asked[0].quantity}$"
            self._ledger.caveats.append(doubt)
            self._ledger.weaknesses.append(doubt)
            return True
        return False

    def _law(self, weight: Chance, pending: Sequence[Variable], around: Around) -> named.Named:
        law = named.named(weight, self._ledger)
        inner = (n.Integral(ONE, x, ONE, ONE) for x in pending)
        named.require(law, self._ledger, (*around, *inner), self._over)
        return law

    def _over_points(
        self,
        found: Sequence[Expr],
        x: Variable,
        weight: Chance,
        pending: Sequence[Variable],
        around: Around,
    ) -> Expr:
        rest = [other for other in pending if other != x]

        def term(point: Expr, share: Expr, inner: Around) -> Expr:
            parts = [substitute(part, {x: point}) for part in _without(found, weight)]
            return self._total([share, *parts], rest, (*around, *inner))

        law = self._law(weight, pending, around)
        return densities.quadratic_mean(law, term, lambda at: self._index(len(around) + at), rest)

    def _over_support(
        self,
        found: Sequence[Expr],
        x: Variable,
        weight: Chance | None,
        pending: Sequence[Variable],
        around: Around,
    ) -> Expr:
        own, rest = self._alphabets.runs_over[x], [other for other in pending if other != x]
        inner = (*around, n.Integral(ONE, x, ONE, ONE))
        is_cut = any(_cuts(part, x) for part in found)
        if is_scalar(x) and weight is not None:
            law = self._law(weight, pending, around)
            body = self._total([law(law.family.density), *_without(found, weight)], rest, inner)
            return densities.over_support(law, body, x)
        if is_scalar(x) and (term := self._alphabets.named.get(own)) is not None:
            return densities.over_support(
                self._law(term, pending, around), self._total(found, rest, inner), x
            )
        if is_scalar(x) and (
            own in self._alphabets.lines or (is_cut and not self._alphabets.is_discrete(own))
        ):
            return n.Integral(self._total(found, rest, inner), x, MINUS_INFINITY, n.INFINITY)
        self._ledger.caveats.append(f"the total over all values of ${own[0]}$ could not be taken")
        return self._over_table(found, x, pending, around)

    # Entries

    def _entry(self, term: Chance, around: Around) -> Expr:
        """A weight, over the total of the weights of all values under the same conditions."""
        (own,) = term.asked
        alphabets, name = self._alphabets, quantity(own)
        values = alphabets[name]
        is_binary = all(alphabets.is_binary(quantity(part)) for part in term.outcomes)
        if is_binary and not alphabets.varies(term.law):
            return self._binary_entry(term)

        def weighed(value: Expr, _: Around) -> Expr:
            return terms.product([*alphabets.width(name, value), self._weight(term, value)])

        entry = n.Ratio(self._weight(term, own.value), values.total(weighed, self._index(-9)))
        conditions = []
        for part in term.outcomes:
            for claim in alphabets[quantity(part)].conditions(part.value):
                is_bound = not free_variables(part.value).isdisjoint(x.variable for x in around)
                if is_bound or literal(part.value) is not None or self._over:
                    conditions.append(n.Indicator(claim.left, claim.relation, claim.right))
                else:
                    self._ledger.facts.append(Fact(claim, f"the values of ${part.quantity}$"))
        return only_where(conditions, entry)

    def _binary_entry(self, term: Chance) -> Expr:
        """One number between 0 and 1 for each case of the conditions."""
        events = []
        for part in term.outcomes:
            (value,) = self._alphabets[quantity(part)].written
            own = self._alphabets.shared(quantity(part))
            events.append((latex(at(own, value)), part.value == value))
        (asked, happens), *given = events
        cases = ", ".join(text if holds else rf"\neg({text})" for text, holds in given)
        name = (
            rf"{latex(term.law)}({asked} \mid {cases})" if given else f"{latex(term.law)}({asked})"
        )
        chance = self._ledger.named(Variable(name, domain=self._domain))
        below = Relation.LT if self._domain is Domain.POSITIVE else Relation.LE
        self._ledger.facts.append(Fact(Claim(chance, below, ONE), "it is a probability"))
        return chance if happens else n.difference(ONE, chance)

    def _weight(self, term: Chance, value: Expr) -> Expr:
        alphabets = self._alphabets
        parts = [(quantity(term.asked[0]), value), *((quantity(x), x.value) for x in term.given)]
        places = [x if own in alphabets.smooth else alphabets[own].place(x) for own, x in parts]
        parameters = term.law.parameters if alphabets.varies(term.law) else ()
        is_smooth = bool(parameters) or any(own in alphabets.smooth for own, _ in parts)
        own, *given = (shown(alphabets.shared(own)) for own, _ in parts)
        about = own + (r" \mid " + ", ".join(given) if given else "")
        letter = latex(n.Law(term.law.name)) + "'" * len(term.law.parameters)
        role = Role.FUNCTION if is_smooth else Role.SEQUENCE
        table = self._ledger.named(
            Variable(rf"\tilde{{{letter}}}_{{{about}}}", domain=self._domain, role=role)
        )
        self._ledger.legend.append(
            f"${latex(term.law)}({about})$ is proportional to ${table.name}$"
        )
        if not is_smooth and any(alphabets[own].written for own, _ in parts):
            self._ledger.legend.append("in a table, the values that are written come first")
        return n.Call(table, *places, *parameters) if is_smooth else n.Member(table, *places)


def _without(found: Sequence[Expr], one: Expr) -> list[Expr]:
    rest = list(found)
    rest.remove(one)
    return rest


def _cuts(factor: Expr, x: Variable) -> bool:
    """Whether a factor is 0 beyond some value of the variable."""
    conditions = factors(factor.parts[0]) if isinstance(factor, n.Cases) else [factor]
    orders = (c for c in conditions if isinstance(c, n.Indicator) and c.relation not in _UNORDERED)
    return any(x in order.args for order in orders)


def _gathered(
    parts: Sequence[Expr], pending: Sequence[Variable]
) -> tuple[list[Expr], list[Variable]]:
    """The factors, with those of an inner total among them where its order may matter."""
    found, variables = [x for part in parts for x in factors(part)], list(pending)
    for part in found:
        if not isinstance(part, Total) or part.variable in variables:
            continue
        others = _without(found, part)
        is_tied = any(terms.mentions(part, x) for x in variables) and any(
            map(terms.is_named, terms.chances(part))
        )
        if not others or (is_tied and not any(terms.mentions(x, part.variable) for x in others)):
            at = found.index(part)
            return _gathered(
                [*found[:at], part.body, *found[at + 1 :]], [*variables, part.variable]
            )
    return found, variables

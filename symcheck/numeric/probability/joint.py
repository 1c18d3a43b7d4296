"""Each density as a sum of products of the factors of its network."""

from collections.abc import Mapping, Sequence

from symcheck.core import nodes as n
from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.core.nodes import ONE, ZERO, Chance, Expr, Law, Outcome, Relation, Total, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.ledger import Ledger
from symcheck.core.probability.terms import Quantity, quantity
from symcheck.core.scope import free_variables, rebuild, substitute
from symcheck.core.shapes import is_scalar, shape
from symcheck.numeric.probability.formulas import Bound, Formulas
from symcheck.numeric.probability.independence import Factorisation
from symcheck.numeric.probability.meanings import Ties
from symcheck.numeric.probability.network import Factor, Network, is_same_law
from symcheck.numeric.probability.parts import at, only_where, shown

MOST_SUMMED = 6
DEEPEST = 4


class Joint:
    """`lines` are the unknown quantities that need a density on the whole line, and no table."""

    def __init__(
        self,
        parts: Sequence[Expr],
        formulas: Formulas,
        factorisations: Sequence[Factorisation],
        ties: Ties,
        lines: set[Quantity],
        has_zeros: bool,
        ledger: Ledger,
    ) -> None:
        self._formulas, self._ties, self._ledger = formulas, ties, ledger
        self.lines, self._has_zeros = lines, has_zeros or bool(ties)
        self._factorisations, self.has_ties = factorisations, bool(ties)
        bodies = (x.body for x in formulas.listed if x.head.law not in _laws(x.body))
        # What the facts ask comes first, so that their equations are about single entries.
        self._written = terms.unknowns(*parts[2:], *parts[:2])
        stated = (part for each in factorisations for part in each.fact.statement.parts)
        self._written += terms.unknowns(*stated)
        self._written += terms.unknowns(*bodies) if self._written else []
        self._names: dict[str, str] = {
            terms.folded(x.quantity): x.quantity for t in terms.chances(*parts) for x in t.outcomes
        }
        self.networks: dict[tuple[str, int], Network] = {}
        self.runs_over: dict[Variable, Quantity] = {}  # the variable of each total
        self.sources: set[Quantity] = set()  # of a tied quantity that is summed over
        self.summed: set[Quantity] = set()  # by a total that was written
        self.stated: set[Quantity] = set(lines)  # those that have a formula
        self._depth = 0

    def network(self, law: Law) -> Network:
        key = law.name, len(law.parameters)
        if key not in self.networks:
            self.networks[key] = Network(
                [self._untied(term) for term in self._written if is_same_law(term.law, law)],
                [x for x in self._formulas.listed if is_same_law(x.head.law, law)],
                [x for x in self._factorisations if is_same_law(x.law, law)],
            )
        return self.networks[key]

    def _tie(self, own: Quantity) -> Expr | None:
        return None if own[1] else self._ties.get(terms.folded(own[0]))

    def _sources(self, part: Outcome) -> list[Outcome]:
        """What a tied quantity is a function of. Any other is its own source."""
        tie = self._tie(quantity(part))
        if tie is None:
            return [part]
        found = map(terms.outcome, terms.random_parts(tie))
        return [Outcome(self._name(x.quantity), *x.args[1:]) for x in found]

    def _name(self, spelling: str) -> str:
        return self._names.setdefault(terms.folded(spelling), spelling)

    def _untied(self, term: Chance) -> Chance:
        asked, given = (
            [x for part in side for x in self._sources(part)] for side in (term.asked, term.given)
        )
        return terms.chance(term.law, asked, given)

    def _tied_value(self, part: Outcome, values: Mapping[Quantity, Expr]) -> Expr:
        value = self._tie(quantity(part))
        for source in self._sources(part):
            value = terms.replaced(value, source.value, values[quantity(source)])
        return value

    def _variable(self, part: Outcome, taken: Bound) -> Variable:
        """One that runs over the values of a quantity."""
        value = part.value
        domain = value.domain if isinstance(value, Variable) else n.Domain.REAL
        name = rf"\breve{{{shown(quantity(part))}}}"
        while (variable := Variable(name, *shape(value), domain)) in taken or self._is_written(
            name
        ):
            name += "'"
        self.runs_over[variable] = quantity(part)
        return variable

    def _is_written(self, name: str) -> bool:
        return any(x.name == name for x in self._ledger.taken)

    def written_out(self, node: Expr, bound: Bound = frozenset()) -> Expr:
        if not terms.holds_any([node], Chance, Total):
            return node
        if isinstance(node, Total):
            return self._total(node, bound)
        if not terms.is_unknown(node):
            bound |= {node.variable} if isinstance(node, n.Binder) else set()
            return rebuild(node, lambda part: self.written_out(part, bound))
        if not node.asked:
            raise Unsupported(f"say at which values ${latex(node)}$ is taken")
        node = rebuild(node, lambda part: self.written_out(part, bound))  # a value may hold one too
        given = {*map(quantity, node.given)}
        # A factor of the conditions alone stands above and below the line.
        common = set() if self._has_zeros else given
        above, below = (
            self._marginal(node.law, x, common, bound) for x in (node.outcomes, node.given)
        )
        return above if below == ONE else n.Ratio(above, below)

    def _total(self, node: Total, bound: Bound) -> Expr:
        x, body = node.variable, node.body
        found = {quantity(p): p for t in terms.chances(body) for p in t.outcomes if p.value == x}
        if len({name for name, _ in found}) > 1:
            raise Unsupported(f"${x.name}$ runs over the values of several quantities at once")
        own = next(iter(found.values()), Outcome(self._name(x.name), x))
        if self._has_zeros and not self._formulas.listed:
            body = _without_impossible_values(body)
        values = self._values(self._sources(own), bound)
        self.summed.update(values)
        value = values[quantity(own)] if quantity(own) in values else self._tied_value(own, values)
        bound |= {*values.values()}
        body = self.written_out(substitute(body, {x: value}), bound)
        if quantity(own) not in values:  # several values of its sources may give one value
            self.sources.update(values)
            others = self._values(self._sources(own), bound)
            is_same = n.Indicator(self._tied_value(own, others), Relation.EQ, value)
            body = n.Ratio(body, _totals(is_same, others, node.sign))
        return _totals(body, values, node.sign)

    def _values(self, parts: Sequence[Outcome], bound: Bound) -> dict[Quantity, Expr]:
        if len(parts) > MOST_SUMMED:
            raise OutOfBudget(f"at most {MOST_SUMMED} quantities can be summed out of one density")
        return {quantity(part): self._variable(part, bound) for part in parts}

    def _marginal(
        self, law: Law, parts: Sequence[Outcome], common: set[Quantity], bound: Bound
    ) -> Expr:
        network = self.network(law)
        values: dict[Quantity, Expr] = {}
        tied = [part for part in parts if self._tie(quantity(part)) is not None]
        conditions = []
        for part in (part for part in parts if part not in tied):
            if values.setdefault(quantity(part), part.value) != part.value:
                conditions.append(n.Indicator(values[quantity(part)], Relation.EQ, part.value))
                if any(free_variables(x) - bound for x in (values[quantity(part)], part.value)):
                    self._ledger.weaknesses.append(f"the values of ${part.quantity}$ may be equal")
        sources = [quantity(x) for part in parts for x in self._sources(part)]
        if not {*sources} <= {*network.factors}:
            raise Unsupported("the densities are defined by one another too deeply")
        needed = network.needed_for(sources)
        missing = [network.outcomes[x] for each in needed for x in each.asked if x not in values]
        summed = self._values(missing, bound)
        values |= summed
        bound |= {*summed.values()}
        conditions += [n.Indicator(self._tied_value(x, values), Relation.EQ, x.value) for x in tied]
        kept = [x for x in needed if not {*x.asked, *x.parents} <= common]
        product = terms.product([*conditions, *(self._factor(law, x, values, bound) for x in kept)])
        return _totals(product, summed, r"\int")

    def _factor(
        self, law: Law, factor: Factor, values: Mapping[Quantity, Expr], bound: Bound
    ) -> Expr:
        asked, given = ([at(x, values[x]) for x in side] for side in (factor.asked, factor.parents))
        term = terms.chance(law, asked, given)
        if factor.formula is None:
            return self._on_the_line(term) if factor.asked[0] in self.lines else term
        body = factor.formula.at(term, bound)
        if body is None or self._depth > DEEPEST:
            raise Unsupported(
                f"{factor.formula.fact.label or 'a fact'} does not give all of this density"
            )
        self._formulas.use(factor.formula, terms.chance(law, []))
        self.stated.update(factor.asked)
        self._depth += 1
        body = self.written_out(self._formulas.put_in(body, bound, (factor.formula,)), bound)
        self._depth -= 1
        return body

    def _on_the_line(self, term: Chance) -> Expr:
        """A skew mixture of two normal densities, whose centres depend on the conditions."""
        (own,) = term.asked
        if not is_scalar(own.value):
            raise Unsupported(f"${latex(term)}$ cannot be integrated between ends")
        arguments = [*term.law.parameters, *(part.value for part in term.given)]
        role = n.Role.FUNCTION if arguments else n.Role.VALUE
        label = latex(terms.chance(Law(term.law.name), [at(quantity(own), Variable(own.quantity))]))
        shares = []
        for share, variance in ((1, 1), (2, 4)):
            name = self._ledger.named(
                Variable(
                    rf"m_{{{share}}}^{{{label}}}",
                    domain=n.Domain.POSITIVE if arguments else n.Domain.REAL,
                    role=role,
                )
            )
            centre = n.Call(name, *arguments) if arguments else name
            normal = Law("N", centre, n.Power(ONE * variance / 2, 2))
            shares.append(n.Times(ONE * share / 3, terms.chance(normal, [own])))
        self._ledger.legend.append(f"${label}$ is $N(m_1, 1/4) / 3 + 2 N(m_2, 4) / 3$")
        return n.Plus(*shares)


def _without_impossible_values(body: Expr) -> Expr:
    """What has probability 0 adds nothing, even where the logarithm of that is taken."""
    if isinstance(body, n.Times) and terms.is_unknown(body.factors[0]) and is_scalar(body):
        return only_where([n.Indicator(body.factors[0], Relation.NE, ZERO)], body)
    return body


def _laws(body: Expr) -> list[Law]:
    return [term.law for term in terms.unknowns(body)]


def _totals(body: Expr, values: dict[Quantity, Expr], sign: str) -> Expr:
    for variable in reversed(values.values()):
        body = Total(body, variable, sign)
    return body

"""Unknown densities as positive tables.

Each marginal is a table of its own, summed over the quantities that the problem sums anywhere.
The true joint distribution is always one choice of the tables, so what holds for all of them
holds for it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from symcheck.core import nodes as n
from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.core.nodes import ONE, Chance, Domain, Expr, Outcome, Relation, Role, Total, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.terms import Quantity, quantity
from symcheck.core.scope import free_variables, in_order, rename, varied
from symcheck.core.statements import Claim, Fact, Problem
from symcheck.prove.probability.alphabets import Alphabet, Alphabets
from symcheck.prove.probability.log import TranslationLog
from symcheck.prove.probability.sum_rule import as_marginals

MOST_SUMMED = 6
MOST_IN_ONE_TABLE = 3
# What holds of all positive tables holds of those with zeros too, by continuity, unless it is:
STRICT = (Relation.LT, Relation.GT, Relation.NE)


def tabulated(problem: Problem, ledger: TranslationLog, exact_order: bool) -> Problem:
    """With `exact_order`, the goal minds how large the probabilities are."""
    if not terms.holds_any(problem.parts, Chance, Total):
        return problem
    return _Tables(problem, ledger, exact_order).problem()


class _Tables:
    def __init__(self, problem: Problem, ledger: TranslationLog, exact_order: bool) -> None:
        self._ledger, self._exact_order = ledger, exact_order
        self._alphabets = Alphabets(problem, ledger, weighted=exact_order)
        self._places = self._alphabets.places
        is_strict = isinstance(problem.goal, Claim) and problem.goal.relation in STRICT
        self._domain = Domain.NONNEGATIVE if is_strict else Domain.POSITIVE
        self._positions: dict[tuple[str, Expr], Expr] = {}  # of a free value in its alphabet
        self._shown: dict[Variable, str] = {}  # each whole joint table, and what it is of
        self._has_first = False
        self._summing = problem.map(self._alphabets.as_sums)
        nodes = list(terms.within(self._summing.parts))
        self._bound = {node.variable for node in nodes if isinstance(node, n.Binder)}
        self._bound |= {span.variable for fact in problem.facts for span in fact.over}
        self._moving = {varied(node) for node in nodes if isinstance(node, n.Derivative)}
        self._marginals = [
            part
            for term in terms.chances(*self._summing.parts)
            for part in as_marginals(term)
            if part != ONE
        ]
        self._values: defaultdict[str, list[Outcome]] = defaultdict(list)
        for part in dict.fromkeys(o for term in self._marginals for o in term.outcomes):
            self._values[part.quantity].append(part)
        self._outside = set(in_order(map(terms.without_chances, self._summing.parts)))
        self._summed = self._summed_quantities()

    def problem(self) -> Problem:
        problem = self._summing.map(terms.upwards(self._entry))
        if self._marginals and self._domain is Domain.POSITIVE:
            self._ledger.notes.append(
                "unknown densities and probabilities were taken to be positive"
            )
        letters = Counter(entry.name.partition("_{")[0] for entry in self._shown)
        names: dict[Variable, Expr] = {}
        for entry, joint in self._shown.items():
            letter = entry.name.partition("_{")[0]
            is_only = letters[letter] == 1 and letter.endswith("}")
            names[entry] = self._ledger.fresh(entry.but(name=letter)) if is_only else entry
            place = "; a value that is not summed over comes first" if self._has_first else ""
            self._ledger.legend.append(
                f"${joint}$ is proportional to the table ${latex(names[entry])}${place}"
            )
        return problem.map(lambda part: rename(part, {a: b for a, b in names.items() if a != b}))

    def _summed_quantities(self) -> set[Quantity]:
        """Those that the problem sums; or all, if so few that one table can be shown."""
        parts = [part for found in self._values.values() for part in found]
        summed = {quantity(part) for part in parts if part.value in self._places}
        everything = {*map(quantity, parts)}
        is_simple = all(self._is_label(name) for name in self._values)
        most = MOST_IN_ONE_TABLE + self._exact_order
        is_discrete = {*map(terms.folded, self._values)} <= self._ledger.discrete
        is_wanted = is_discrete if self._exact_order else self._is_bare()
        if not is_simple or len(everything) > most or not is_wanted:
            return summed
        for name, found in self._values.items():
            is_event = terms.folded(name) in self._ledger.discrete and len(found) == 1
            if is_event and name not in self._alphabets:
                self._alphabets[name] = Alphabet(ONE * 2)
                self._positions[name, found[0].value] = ONE
                self._has_first = True
        return everything

    def _is_bare(self) -> bool:
        """Whether no fact constrains the tables, which are then free to be sampled."""
        return not any(terms.chances(*fact.statement.parts) for fact in self._summing.facts)

    def _is_label(self, name: str) -> bool:
        """Whether the quantity's values only tell its outcomes apart, and so can be positions."""
        return all(part.value in self._places or self._is_idle(part) for part in self._values[name])

    def _is_idle(self, part: Outcome) -> bool:
        names = free_variables(part.value)
        is_name = isinstance(part.value, Variable) or part.value.is_Integer or terms.is_own(part)
        elsewhere = (names - free_variables(n.Plus(*part.indices))) & self._outside
        return is_name and not elsewhere and names.isdisjoint(self._bound | self._moving)

    def _is_observed(self, name: str) -> bool:
        """Whether each member of the quantity has one value throughout, which nothing varies."""
        parts = self._values[name]
        if len({*map(quantity, parts)}) < len(parts):
            return False
        if any(part.indices for part in parts) and len(parts) > 1:
            owners = {part.value.args[0] if part.value.args else part.value for part in parts}
            if len(owners) > 1 or any(part.value.args[1:] != part.indices for part in parts):
                return False
        loose = (free_variables(p.value) - free_variables(n.Plus(*p.indices)) for p in parts)
        return all(names.isdisjoint(self._bound | self._moving) for names in loose)

    def _entry(self, node: Expr) -> Expr:
        if not isinstance(node, Chance):
            return node
        joint, condition = as_marginals(node)
        table = self._table_for(joint)
        top = self._summed_over(joint, table)
        if condition == ONE:
            return self._normalised(top, joint, table)
        if self._fixed(condition) == self._fixed(joint):
            return n.Ratio(top, self._summed_over(condition, table))
        return n.Ratio(self._normalised(top, joint, table), self._entry(condition))

    def _normalised(self, top: Expr, term: Chance, table: Sequence[Quantity]) -> Expr:
        if self._fixed(term):
            return top
        return n.Ratio(top, self._summed_over(terms.chance(term.law, []), table))

    def _fixed(self, term: Chance) -> set[Quantity]:
        return {*map(quantity, term.outcomes)} - self._summed

    def _table_for(self, term: Chance) -> list[Quantity]:
        """The quantities of the table that the marginal is summed from."""
        fixed, own = self._fixed(term), free_variables(term)
        alike = [other for other in self._marginals if other.law == term.law]
        parts = [part for other in alike if self._fixed(other) == fixed for part in other.outcomes]
        in_scope = [p for p in parts if free_variables(n.Plus(*p.indices)) & self._bound <= own]
        found = list(dict.fromkeys(map(quantity, terms.ordered([*term.outcomes, *in_scope]))))
        if len(found) - len(fixed) > MOST_SUMMED:
            raise OutOfBudget(f"at most {MOST_SUMMED} quantities can be summed out in one step")
        return found

    def _summed_over(self, term: Chance, table: Sequence[Quantity]) -> Expr:
        values = {quantity(part): part.value for part in term.outcomes}
        if len(values) < len(term.outcomes):
            raise Unsupported(f"${latex(term)}$ gives one quantity two values")
        indices = {
            name: self._ledger.named(Variable(f"k_{{{at}}}", domain=Domain.NATURAL))
            for at, name in enumerate(table, 1)
            if name not in values
        }
        arguments = [*self._parameters(term.law)]
        for name in table:
            arguments += self._indices(name)
            arguments += self._slot(name, values.get(name), indices.get(name))
        result = self._lookup(term.law, table, arguments)
        for name, index in reversed(indices.items()):
            result = self._alphabets[name[0]].sum(result, index)
        return result

    def _parameters(self, law: n.Law) -> Iterable[Expr]:
        names = set().union(*map(free_variables, law.parameters))
        laws = {term.law for term in self._marginals if term.law.name == law.name}
        is_fixed = len(laws) == 1 and names.isdisjoint(self._bound | self._moving)
        return () if is_fixed else law.parameters

    def _indices(self, name: Quantity) -> tuple[Expr, ...]:
        found = {
            part.indices for part in self._values[name[0]] if len(part.indices) == len(name[1])
        }
        is_fixed = len(found) == 1 and free_variables(n.Plus(*name[1])).isdisjoint(self._bound)
        return () if is_fixed else name[1]

    def _slot(self, name: Quantity, value: Expr | None, index: Variable | None) -> list[Expr]:
        is_summed = any(other[0] == name[0] for other in self._summed)
        if not is_summed and self._is_observed(name[0]):
            return []
        if not (is_summed and self._is_label(name[0])):
            return [self._alphabets[name[0]].value(index) if value is None else value]
        if value is None:
            return [index]
        if value in self._places:
            return [self._places[value]]
        free = [part for part in self._values[name[0]] if part.value not in self._places]
        if len(free) == 1 and self._alphabets[name[0]].values is not None:
            self._has_first = True
            return [ONE]  # the values can be listed in any order
        if (name[0], value) not in self._positions:
            place = self._ledger.fresh(Variable(f"k_{{{latex(value)}}}", domain=Domain.NATURAL))
            within = Claim(place, Relation.LE, self._alphabets[name[0]].size)
            self._ledger.facts.append(Fact(within, f"which value ${latex(value)}$ is"))
            self._positions[name[0], value] = place
        return [self._positions[name[0], value]]

    def _lookup(self, law: n.Law, table: Sequence[Quantity], arguments: Sequence[Expr]) -> Expr:
        listed = ", ".join(map(_shown, table))
        letter = latex(n.Law(law.name)) + "'" * len(law.parameters) * self._has_namesakes(law)
        is_counted = all(map(_is_whole, arguments))
        role = Role.FUNCTION if not is_counted else Role.SEQUENCE if arguments else Role.VALUE
        mark = r"\tilde" if {*table} <= self._summed else ""
        name = f"{mark}{{{letter}}}_{{{listed}}}" if arguments else f"{letter}({listed})"
        entry = self._ledger.named(Variable(name, domain=self._domain, role=role))
        if mark:
            self._shown[entry] = f"{letter}({listed})"
        if not arguments:
            return entry
        return (n.Member if is_counted else n.Call)(entry, *arguments)

    def _has_namesakes(self, law: n.Law) -> bool:
        laws = [term.law for term in self._marginals if term.law.name == law.name]
        return len({len(other.parameters) for other in laws}) > 1


def _is_whole(part: Expr) -> bool:
    if isinstance(part, n.Plus | n.Negative):
        return all(map(_is_whole, part.args))
    return part.is_Integer is True or (isinstance(part, Variable) and part.domain.is_integer)


def _shown(name: Quantity) -> str:
    stem, indices = name
    dots = [Variable(r"\bullet")] * len(indices)
    return latex(n.Member(Variable(stem, role=Role.SEQUENCE), *dots)) if dots else stem

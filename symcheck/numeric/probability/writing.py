"""The stages from a step about probability to a plain one, which can be sampled."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ONE, Chance, Domain, Expr, Law, Relation, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import spelling, terms, varying
from symcheck.core.probability.constants import settled
from symcheck.core.probability.ledger import Ledger
from symcheck.core.probability.terms import OWN_NODES, Quantity, quantity
from symcheck.core.scope import free_variables, substitute, varied
from symcheck.core.statements import Claim, Fact, Has, Problem, Property, Statement
from symcheck.numeric.probability import copies, doubts, independence, indices, meanings, moments
from symcheck.numeric.probability.alphabets import Alphabets
from symcheck.numeric.probability.formulas import Formulas, formula_in
from symcheck.numeric.probability.independence import Factorisation
from symcheck.numeric.probability.joint import Joint
from symcheck.numeric.probability.network import MOST_FULLY_LINKED
from symcheck.numeric.probability.parts import MEANS, averaged_in, is_general, outcomes_in, tidied
from symcheck.numeric.probability.ranges import Ranges, on_the_line
from symcheck.numeric.probability.supports import name_of, stated_supports
from symcheck.numeric.probability.tables import Tables
from symcheck.numeric.sample.chance import is_independence

_STRICT = (Relation.LT, Relation.GT, Relation.NE)
_ORDERED = ("abs", "sign", "max", "min", "floor", "ceiling")


@lru_cache(maxsize=256)
def written_out(problem: Problem, variant: int = 0) -> Problem:
    """The adopted problem with none of the probability nodes. `variant` is as in `Ledger`."""
    if not terms.holds_any(problem.parts, *OWN_NODES):
        return problem
    try:
        return _Writing(problem, variant).problem()
    except Unsupported as error:
        writing = _Writing(problem, variant)
        if moments.has_terms(writing.goal) or not terms.holds_any(writing.goal.parts, *MEANS):
            raise
        writing.ledger.caveats.append(str(error))
        return writing.problem(by_moments=True)


class _Writing:
    def __init__(self, problem: Problem, variant: int) -> None:
        self._names = {node for node in terms.within(problem.parts) if isinstance(node, Variable)}
        self.ledger = ledger = Ledger(set(self._names), variant)
        self._discrete = spelling.discrete_quantities(problem.parts)
        masses = spelling.point_masses(problem.goal.parts)
        self._alike: set[str] = set()  # the samples whose members have one law
        self._ranges = Ranges(problem.facts, ledger)
        problem = settled(Problem(problem.goal, tuple(self._ranges.others)), ledger)
        problem = meanings.without_measures(meanings.without_laws(problem, ledger), ledger)
        self._discrete |= spelling.discrete_quantities(problem.parts)
        problem, self._ties = meanings.without_names(problem, ledger)
        problem = meanings.without_recurrences(problem, ledger)
        problem = meanings.without_bare_laws(problem, ledger).map(tidied)
        random = [
            terms.chance(terms.USUAL_LAW, [terms.outcome(x)]) for x in averaged_in(*problem.parts)
        ]
        self._spelt = spelling.unifier([*problem.parts, *random])
        problem = self._ranges.with_cases(problem.map(self._spelt))
        present = outcomes_in(*problem.parts)
        found = {fact: formula_in(fact, present) for fact in problem.facts}
        firsts = {x.head: x for x in reversed(found.values()) if x is not None}
        for fact, x in found.items():  # a second value for one term is an equation
            found[fact] = None if x and x.is_of_one_value and firsts[x.head] is not x else x
        self._formulas = Formulas([*filter(None, found.values())], masses, ledger)
        # What is said of one value or event binds the table, and is no factor of it.
        self._values = [x.fact for x in self._formulas.listed if x.is_of_one_value]
        self.goal = problem.goal.map(self._formulas.put_in).map(
            terms.upwards(self._ranges.as_total)
        )
        self.facts = [
            self._with_formulas(fact) for fact, formula in found.items() if formula is None
        ]
        self._supports = self._ranges.supports | stated_supports(self.facts)
        moments.assume_ranges(problem.goal, self._formulas.listed, ledger)
        if any(map(terms.runs_over_values, terms.within(problem.goal.parts))):
            for head in (
                x.head for x in self._formulas.used if x.where is None and not terms.chances(x.body)
            ):
                ledger.caveats.append(
                    f"it is not said for which values ${latex(head)}$ has its formula"
                )

    def _with_formulas(self, fact: Fact) -> Fact:
        if independence.factorisation_in(fact):
            return fact
        return fact.map(self._formulas.put_in).map(terms.upwards(self._ranges.as_total))

    def problem(self, by_moments: bool = False) -> Problem:
        stated = Problem(self.goal, tuple(self.facts))
        self.ledger.caveats += doubts.of_parts(self.goal, [x.head for x in self._formulas.listed])
        factorisations: list[Factorisation] = []
        if not by_moments and moments.needs_tables(stated, self._formulas.listed, self.ledger):
            factorisations = self._for_tables()
        else:
            laws = moments.about_its_means(stated, self._formulas.listed)
            for fact in (x for x in self.facts if moments.constrains(x, self.goal)):
                self.ledger.set_aside(fact)
            self.facts = [x for x in self.facts if not moments.has_terms(x.statement)]
            self.facts += moments.moment_facts(laws, self.ledger)
            self.ledger.caveats += doubts.of_goal(stated, self._supports, True)
        problem = self._plain(factorisations)
        if terms.holds_any(problem.goal.parts, *OWN_NODES):
            raise Unsupported("a constant, an arg min or a distribution must be a whole side")
        for fact in (x for x in problem.facts if terms.holds_any(x.statement.parts, *OWN_NODES)):
            self.ledger.set_aside(fact)
        facts = (x for x in problem.facts if not terms.holds_any(x.statement.parts, *OWN_NODES))
        return self.ledger.closed(Problem(problem.goal, tuple(facts)), self._names)

    def _for_tables(self) -> list[Factorisation]:
        """Leaves the goal and the facts with totals for means, of finitely many quantities."""
        ledger, formulas = self.ledger, self._formulas
        names = {*map(name_of, [*outcomes_in(*self.goal.parts), *averaged_in(*self.goal.parts)])}
        binding = [
            x
            for fact in self.facts
            if moments.constrains(fact, self.goal)
            for x in fact.statement.parts
        ]
        names |= {*map(name_of, [*outcomes_in(*binding), *averaged_in(*binding)])}
        heads = [x.head for x in formulas.listed if names & {*map(name_of, x.head.asked)}]
        self.facts = _bearing(
            [*self.facts, *self._values], names | {*map(name_of, outcomes_in(*heads))}
        )
        stated = Problem(self.goal, tuple(self.facts))
        ledger.caveats += doubts.of_goal(stated, self._supports, self._has_formulas(heads))
        self._with_small_indices()
        as_totals = meanings.as_totals(ledger, self._spelt)
        self.goal = self.goal.map(as_totals).map(self._formulas.put_in)
        self.facts = [fact.map(as_totals) for fact in self.facts]
        self.facts = [x if x in self._values else self._with_formulas(x) for x in self.facts]
        present = outcomes_in(*Problem(self.goal, tuple(self.facts)).parts, *heads)
        found, kept = [], []
        self._alike = {
            name_of(fact.statement.parts[0])
            for fact in self.facts
            if isinstance(fact.statement, Has) and fact.statement.property is Property.IID
        }
        for fact in self.facts:
            if not is_independence(fact):
                each = independence.factorisation_in(fact)
                kept += [fact] * (
                    each is None and not (fact.derived and moments.has_terms(fact.statement))
                )
            elif (each := independence.as_factorisation(fact, present)) is None:
                ledger.set_aside(fact)
            found += [each] if each is not None and each.separations() else []
        self.facts = kept
        return found

    def _has_formulas(self, heads: Sequence[Chance]) -> bool:
        """Whether a formula is given for every quantity that the goal asks for."""
        known = {(x.quantity, bool(x.indices)) for head in heads for x in head.asked}
        asked = (x for term in terms.unknowns(*self.goal.parts) for x in term.asked)
        return not self._values and all((x.quantity, bool(x.indices)) in known for x in asked)

    def _with_small_indices(self) -> None:
        ledger, values = self.ledger, indices.small_values(self.goal.parts)
        described = [x for x in self.facts if terms.holds_any(x.statement.parts, Chance, *MEANS)]
        if values is None:
            for fact in described:
                if indices.small_values(fact.statement.parts) is not None:
                    self.facts.remove(fact)
                    ledger.set_aside(fact)
                elif any(part.indices for part in outcomes_in(*fact.statement.parts)) and fact.over:
                    ledger.caveats.append(f"{fact.label or 'a fact'} was used at one index alone")
            return
        if nested := next((x for x in values if x.role is not n.Role.VALUE), None):
            raise Unsupported(f"an index depends on ${nested.name}$, which has indices of its own")
        listed = ", ".join(f"${name.name} = {value}$" for name, value in values.items())
        ledger.legend += [f"the tables are for {listed}"] * bool(values)
        ledger.weaknesses += [f"the tables were only for {listed}"] * bool(values)
        self.goal = self.goal.map(
            lambda x: indices.spelt_out(tidied(substitute(x, values)), ledger)
        )
        self._formulas.listed = [indices.formula_with(x, values) for x in self._formulas.listed]
        self._supports = {
            name: (x.with_values(values), facts) for name, (x, facts) in self._supports.items()
        }
        ledger.facts = [indices.with_values(fact, values) for fact in ledger.facts]
        facts, last = [], max(values.values(), default=ONE * 3)
        for fact in self.facts:
            known = indices.with_values(fact, values)
            try:
                each = indices.instances(known, last) if fact in described else []
                facts += [x.map(lambda part: indices.spelt_out(part, ledger)) for x in each]
                facts += [known] * (fact not in described)
            except Unsupported:
                ledger.set_aside(fact)
        self.facts = facts

    def _plain(self, factorisations: Sequence[Factorisation]) -> Problem:
        ledger, goal = self.ledger, self.goal
        stated = Problem(goal, tuple(self.facts))
        if not terms.holds_any(stated.parts, Chance, n.Total, n.UpTo):
            return stated
        relation = goal.relation if isinstance(goal, Claim) else Relation.EQ
        is_certain = any(map(_is_certain, self.facts))
        has_zeros = relation in _STRICT or is_certain
        lines = on_the_line(stated.parts)
        joint = Joint(
            stated.parts, self._formulas, factorisations, self._ties, lines, has_zeros, ledger
        )
        goal = goal.map(joint.written_out)
        facts = self._written_facts(joint, factorisations, bool(terms.unknowns(*goal.parts)))
        goal = _with_hidden_parameters(goal, ledger)
        if isinstance(goal, Claim) and varying.is_loose(goal):
            goal, copied = copies.compared(goal, [*facts, *ledger.facts], ledger)
            facts |= {fact: {} for fact in copied}
        is_ordered = relation is not Relation.EQ or any(
            map(_is_ordered, terms.within(self.goal.parts))
        )
        parts = Problem(goal, tuple(facts)).parts
        alphabets = Alphabets(
            parts,
            joint,
            self._supports,
            self._alike,
            self._discrete,
            is_ordered,
            ledger,
        )
        tables = Tables(alphabets, Domain.NONNEGATIVE if has_zeros else Domain.POSITIVE, ledger)
        goal, plain = goal.map(tables.plain), []
        for fact, general in facts.items():
            tabled = {value: own for value, own in general.items() if alphabets.has_table(own)}
            is_partial = len(tabled) < len(general) or not alphabets.smooth.isdisjoint(
                tabled.values()
            )
            if is_partial and terms.unknowns(*fact.statement.parts):
                ledger.caveats.append(f"{fact.label or 'a fact'} was met only at some values")
            plain += [fact] * (bool(tabled) and not terms.chances(*fact.statement.parts))
            plain += tables.fact(fact, tabled)
        written = Problem(goal, tuple(plain)).parts
        is_compared = bool(plain) or terms.holds_any(goal.parts, n.Indicator)
        plain += alphabets.distinctions(free_variables(n.Plus(*written)), is_compared)
        self._own_up(joint, factorisations, is_ordered and bool(alphabets.smooth or lines))
        return Problem(goal, tuple(plain))

    def _written_facts(
        self, joint: Joint, factorisations: Sequence[Factorisation], has_tables: bool
    ) -> dict[Fact, dict[Expr, Quantity]]:
        """Each with the values in it that stand for all values of a quantity."""
        ledger, facts = self.ledger, list(self.facts)
        for each in factorisations:
            if joint.network(each.law).obeys(each):
                ledger.used.append(each.fact)
            elif is_independence(each.fact) or not has_tables:
                ledger.set_aside(each.fact)
            else:
                facts.append(each.fact)
        found = {}
        free = free_variables(n.Plus(*self.goal.parts))
        for fact in facts:
            parts = fact.statement.parts
            own = free_variables(n.Plus(*parts))
            general = [
                x for x in outcomes_in(*parts) if is_general(x) and free_variables(x.value) <= own
            ]
            if general and fact in self._values:
                ledger.caveats.append(f"{fact.label or 'a fact'} was met only at some values")
                general = []
            random = terms.random_parts(n.Plus(*parts)) if joint.networks else []
            is_equation = getattr(fact.statement, "relation", None) is Relation.EQ
            if len(random) > 1 and is_equation and not general:
                ledger.set_aside(fact)
                continue
            ledger.weaknesses += ["a fact was met at more values than it asks for"] * (
                len(random) > 1
            )
            lone = [*own] if len(own) == 1 and not is_equation and own.isdisjoint(free) else []
            general += [self._spelt(terms.outcome(x)) for x in (*random, *lone)]
            with suppress(Unsupported):
                found[fact.map(joint.written_out)] = {x.value: quantity(x) for x in general}
                continue
            ledger.set_aside(fact)
        return found

    def _own_up(
        self, joint: Joint, factorisations: Sequence[Factorisation], is_rough: bool
    ) -> None:
        """Says where the tables are more special than the facts, or do not meet them."""
        ledger, formulas = self.ledger, self._formulas
        networks = joint.networks.values()
        factors = [x for network in networks for x in dict.fromkeys(network.factors.values())]
        built = [x.formula for x in factors if x.formula is not None]
        tabled = {(name, bool(at)) for network in networks for name, at in network.factors}
        heads = [formula.head for formula in built]
        for formula in formulas.listed:
            is_met = (
                formula.head in heads
                or formula.fact in self._values
                or terms.is_named(formula.head)
            )
            if not is_met and any(
                (x.quantity, bool(x.indices)) in tabled for x in formula.head.asked
            ):
                ledger.set_aside(formula.fact)
        for term in terms.unknowns(*self.goal.parts):
            known = joint.network(term.law).factors
            asked, given = (
                [known.get(quantity(x)) for x in side] for side in (term.asked, term.given)
            )
            if any(x and x.formula for x in asked) and any(x and not x.formula for x in given):
                ledger.caveats.append(
                    f"it is not said how ${latex(term)}$ depends on its conditions"
                )
        for name in self._ties.keys() - self._discrete:
            if any(
                name_of(x) == name for term in terms.unknowns(*self.goal.parts) for x in term.asked
            ):
                ledger.caveats.append(f"it is not said that ${name}$ is discrete")
        is_apart = len(built) > 1 and not factorisations
        is_apart &= any(not x.parents for x in factors[1:] if x.formula is not None)
        if is_apart or len(factorisations) > 1 or len(factors) > MOST_FULLY_LINKED * len(networks):
            ledger.weaknesses.append("the tables may have had more independence than was stated")
        if self._ties:
            ledger.weaknesses.append("the functions that were sampled are seldom many-to-one")
        if is_rough:
            ledger.weaknesses.append("the densities that were sampled are unusually flat")


def _bearing(facts: Sequence[Fact], names: set[str]) -> list[Fact]:
    """Without what is said of densities and means that no fact links to these quantities."""

    def about(fact: Fact) -> set[str]:
        parts = fact.statement.parts
        subjects = parts if is_independence(fact) else ()
        return {*map(name_of, [*outcomes_in(*parts), *averaged_in(*parts), *subjects])}

    linking = [about(fact) for fact in facts if not is_independence(fact)]
    while more := [own for own in linking if own & names and not own <= names]:
        names = names.union(*more)
    return [fact for fact in facts if not about(fact) or about(fact) & names]


def _is_certain(fact: Fact) -> bool:
    """Whether it says that a probability is 0 or 1."""
    parts = fact.statement.parts
    is_chance = bool(terms.unknowns(*parts)) and not terms.holds_any(parts, n.Total)
    return is_chance and any(literal(side) in (0, 1) for side in parts)


def _is_ordered(node: Expr) -> bool:
    return isinstance(node, n.Apply) and node.function in _ORDERED


def _bodies(goal: Statement) -> list[Expr]:
    nodes = terms.within(goal.parts)
    return [node.body for node in nodes if isinstance(node, n.Derivative | n.UpTo)]


def _with_hidden_parameters(goal: Statement, ledger: Ledger) -> Statement:
    """A table may depend on what is differentiated by or varied, though no density shows it."""
    slopes = [node for node in terms.within(goal.parts) if isinstance(node, n.Derivative)]
    moving = [x.by if isinstance(x.by, n.Member) else varied(x) for x in slopes]
    moving += [x for x in varying.marked(goal) if isinstance(x, Variable)]
    found = terms.unknowns(*goal.parts)
    shown = free_variables(n.Plus(*found))
    hidden = [x for x in dict.fromkeys(moving) if terms.owner(x) not in shown]
    hidden = [x for x in hidden if isinstance(x, n.Member) or x.role is n.Role.VALUE]
    if not found or not hidden:
        return goal
    is_explicit = any(terms.without_chances(side).has(*hidden) for side in _bodies(goal))
    ledger.variants = max(ledger.variants, 1 + is_explicit)
    if ledger.variant and is_explicit:
        ledger.notes.append(f"the densities do not depend on ${latex(hidden[0])}$")
        return goal
    extended = {x: Chance(Law(*x.law.args, *hidden), *x.args[1:]) for x in found}
    return goal.map(terms.upwards(lambda node: extended.get(node, node)))

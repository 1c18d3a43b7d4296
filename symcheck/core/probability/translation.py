"""A problem about probability as one about sums, integrals and expectations."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.definitions import Unfolder, definitions_in
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import INFINITY, Chance, Expr, Measure, Relation, Total, Variable
from symcheck.core.probability import caveats, means, named, quantities, relations, tables, terms
from symcheck.core.probability.families import MINUS_INFINITY
from symcheck.core.probability.laws import as_parameters, is_about_a_law
from symcheck.core.probability.ledger import Ledger
from symcheck.core.probability.means import MOMENTS
from symcheck.core.probability.measures import with_measures_spelt_out
from symcheck.core.probability.rules import Rewriter, Rule, conditioned, rule_from
from symcheck.core.probability.terms import upwards
from symcheck.core.probability.totals import cancelled, summed_out
from symcheck.core.scope import free_variables, rename
from symcheck.core.statements import (
    Claim,
    Definition,
    Fact,
    Gloss,
    Has,
    Problem,
    Property,
    Statement,
)

_OWN = (Chance, n.Law, Total, n.Mean, Measure, n.UpTo)
_ORDERED = ("abs", "sign", "max", "min", "floor", "ceiling")


def translated(problem: Problem, variant: int = 0) -> Problem:
    """The same problem with none of the probability nodes; `variant` is as in `Ledger`."""
    if not terms.holds_any(problem.parts, *_OWN):
        return problem
    taken = {node for node in terms.within(problem.parts) if isinstance(node, Variable)}
    ledger = Ledger(taken, variant, discrete=quantities.discrete_quantities(problem.parts))
    problem = _Translation(problem, ledger).result()
    facts = tuple(dict.fromkeys([*problem.facts, *ledger.facts]))
    names = {name: name.but(domain=domain) for name, domain in ledger.retyped.items()}
    problem = Problem(problem.goal, facts).map(lambda part: rename(part, names))
    used, notes = tuple(dict.fromkeys(ledger.used)), tuple(dict.fromkeys(ledger.notes))
    gloss = Gloss(used, notes, next(iter(ledger.caveats), None), ledger.variants)
    return replace(problem, gloss=gloss)


class _Translation:
    """Each method is a stage, which rewrites the goal and the facts."""

    def __init__(self, problem: Problem, ledger: Ledger) -> None:
        self._ledger = ledger
        self._goal, self._facts = problem.goal, list(problem.facts)
        self._rules: list[Rule] = []

    @property
    def _problem(self) -> Problem:
        return Problem(self._goal, tuple(self._facts))

    def _change(self, change: Callable[[Expr], Expr]) -> None:
        self._goal = self._goal.map(change)
        self._facts = [fact.map(change) for fact in self._facts]

    def result(self) -> Problem:
        ledger = self._ledger
        self._name_what_varies()
        self._unfold()
        if is_about_a_law(self._goal):
            self._goal = as_parameters(self._goal, self._facts, ledger)
        self._goal, self._facts = with_measures_spelt_out(self._goal, self._facts, ledger)
        self._resolve_means()
        self._take_rules()
        self._rewrite()
        self._settle_moments()
        self._settle_named()
        self._settle_relations()
        self._drop_idle_facts()
        ledger.caveats += caveats.of_goal(self._goal, self._facts, ledger)
        ledger.caveats += caveats.of_facts(self._goal, self._facts, self._rules)
        self._note_assumptions()
        return tables.tabulated(self._problem, ledger, _depends_on_order(self._problem))

    def _name_what_varies(self) -> None:
        if isinstance(self._goal, Claim) and relations.is_loose(self._goal):
            self._goal = relations.with_variables(self._goal, self._ledger)
        self._facts = [kept for fact in self._facts for kept in self._with_constant_named(fact)]

    def _with_constant_named(self, fact: Fact) -> Iterator[Fact]:
        statement = fact.statement
        if not any(isinstance(part, n.UpTo) for part in statement.parts):
            yield fact
            return
        claim = statement if isinstance(statement, Claim) else None
        claim = claim or Claim(statement.parts[0], Relation.EQ, statement.parts[1])
        try:
            aside = replace(self._ledger, caveats=[])
            claim = relations.as_equation(relations.with_variables(claim, aside), self._ledger)
            if aside.caveats:
                raise Unsupported(aside.caveats[0])
        except Unsupported as error:
            self._ledger.caveats.append(f"{fact.label or 'a fact'} was not used: {error}")
            return
        is_definition = isinstance(statement, Definition)
        yield replace(
            fact, statement=replace(statement, body=claim.right) if is_definition else claim
        )

    def _unfold(self) -> None:
        """A defined name may hide a density, or the variable of a total."""
        definitions = definitions_in(self._facts)
        stated = {f.statement.name: f for f in self._facts if isinstance(f.statement, Definition)}
        reached = list(_definitions_reached(self._goal.parts, definitions))
        bodies = [definitions[name].body for name in reached]
        if not terms.holds_any([*self._goal.parts, *bodies], *_OWN, *MOMENTS):
            if not any(terms.holds_any([each.body], *_OWN) for each in definitions.values()):
                return
        self._ledger.used += [stated[name] for name in reached]
        self._definitions = {name: stated[name] for name in definitions}
        self._facts = [fact for fact in self._facts if not isinstance(fact.statement, Definition)]
        self._change(Unfolder(definitions))

    def _resolve_means(self) -> None:
        others = terms.chances(*self._problem.parts)

        def resolve(node: Expr) -> Expr:
            return means.resolved(node, others, self._ledger) if isinstance(node, n.Mean) else node

        self._change(upwards(resolve))
        self._unify()
        self._change(quantities.tiler(self._goal.parts))

    def _unify(self) -> None:
        self._change(quantities.unifier(self._problem.parts))

    def _take_rules(self) -> None:
        present = [part for term in terms.unknowns(*self._problem.parts) for part in term.outcomes]
        kept: list[Fact] = []
        for fact in self._facts:
            rule = rule_from(fact)
            if rule is not None:
                self._rules.append(conditioned(rule, present))
            elif not _is_product_rule(fact.statement):
                kept.append(fact)
        self._facts = kept

    def _all_rules(self) -> list[Rule]:
        """With those of independence, which stay facts too for the engines' own expectations."""
        unify = quantities.unifier([*self._problem.parts, *(rule.head for rule in self._rules)])
        rules = [*self._rules, *filter(None, map(_independence, self._facts))]
        self._change(unify)
        return [Rule(unify(rule.head), unify(rule.body), rule.source) for rule in rules]

    def _rewrite(self) -> None:
        """Apply the rules, and the sum rule, whose results may fit a rule again."""
        rules = self._all_rules()
        rewriter = Rewriter(rules, self._ledger)
        simplify = upwards(lambda node: summed_out(means.over_support(node, self._ledger)))
        for _ in range(2):
            self._change(rewriter)
            self._change(upwards(self._over_all_values()))
            self._change(simplify)
        self._ledger.used += [rule.source for rule in rewriter.applied]
        if rewriter.applied:
            self._change(upwards(cancelled))

    def _over_all_values(self) -> Callable[[Expr], Expr]:
        """An integral of an unknown density over the whole line, unless another is over a part."""
        found = [
            node
            for node in terms.within(self._goal.parts)
            if isinstance(node, n.Integral) and terms.unknowns(node.body)
        ]
        is_whole = all((node.low, node.high) == (MINUS_INFINITY, INFINITY) for node in found)
        return lambda node: (
            Total(node.body, node.variable, r"\int") if is_whole and node in found else node
        )

    def _settle_moments(self) -> None:
        """Expectations and totals must be of one kind, to be compared."""
        if not terms.holds_any(self._problem.parts, *MOMENTS):
            return
        moments = [node for node in terms.within(self._problem.parts) if isinstance(node, MOMENTS)]
        random = [part for node in moments for x in node.args for part in means.random_parts(x)]
        names = {terms.folded(name.name): name for name in random if isinstance(name, Variable)}
        native = self._problem.map(upwards(lambda node: means.as_native(node, names)))
        is_native = not terms.unknowns(*native.goal.parts)
        if is_native:
            self._goal, self._facts = native.goal, list(native.facts)
        if is_native and not self._has_formula_for_each(moments):
            self._facts += self._moment_facts(random)
            return

        def as_total(node: Expr) -> Expr:
            if isinstance(node, n.Expectation):
                return means.as_total(node.body, terms.USUAL_LAW, (), self._ledger)
            return node

        self._change(upwards(means.as_expectation))
        self._change(upwards(as_total))
        self._rewrite()
        self._drop_facts_on_outcomes()

    def _has_formula_for_each(self, moments: Sequence[Expr]) -> bool:
        """Whether each mean in the goal is over one quantity, whose density a rule gives."""
        rewriter = Rewriter(self._all_rules(), replace(self._ledger, notes=[], caveats=[]))
        wanted = [node for node in terms.within(self._goal.parts) if isinstance(node, MOMENTS)]
        for node in wanted:
            parts = means.random_parts(n.Plus(*node.args))
            if any(not free_variables(part) <= free_variables(node) for part in parts):
                return False
            joint = terms.marginal(terms.USUAL_LAW, map(terms.outcome, parts))
            unify = quantities.unifier([joint, *(rule.head for rule in self._rules)])
            if terms.unknowns(rewriter(unify(joint))):
                return False
        return bool(wanted) and bool(self._rules)

    def _moment_facts(self, random: Sequence[Expr]) -> list[Fact]:
        owners = {terms.folded(terms.outcome(part).quantity) for part in random}
        found: list[Fact] = []
        for rule in self._rules:
            subjects = [part for part in rule.head.asked if terms.folded(part.quantity) in owners]
            if not subjects or terms.is_named(rule.head):
                continue
            value = subjects[0].value
            is_law = terms.is_named(rule.body) and not means.random_parts(rule.body.law)
            if is_law and not rule.head.given and means.random_parts(value) == [value]:
                found += means.moment_facts(rule.body, rule.source, self._ledger)
                if means.is_quadratic(self._goal.parts, value):
                    continue
            self._ledger.caveats.append(
                f"{rule.source.label or 'a fact'} says more of ${subjects[0].quantity}$ "
                "than its mean and variance, which is all that could be used"
            )
        return found

    def _drop_facts_on_outcomes(self) -> None:
        """What ties random variables together cannot hold of every cell of a positive table."""
        kept = []
        for fact in self._facts:
            random = means.random_parts(n.Plus(*fact.statement.parts))
            is_tie = isinstance(fact.statement, Claim) and fact.statement.relation is Relation.EQ
            if not random or (
                len(random) == 1 and not is_tie and isinstance(fact.statement, Claim)
            ):
                kept.append(fact)
            elif rule := _independence(fact):
                self._rules.append(rule)
            else:
                self._ledger.caveats.append(f"{fact.label or 'a fact'} could not be used")
        self._facts = kept

    def _settle_named(self) -> None:
        ledger = self._ledger
        by_moments = not any(map(_is_unending, terms.within(self._goal.parts)))
        self._change(upwards(lambda node: means.named_total(node, ledger, by_moments)))
        self._goal = self._goal.map(lambda part: named.expanded(part, ledger))
        self._facts = [
            fact.map(lambda part, over=fact.over: named.expanded(part, ledger, over))  # type: ignore[misc]
            for fact in self._facts
        ]

    def _settle_relations(self) -> None:
        varying = relations.varied(self._goal)
        if extend := quantities.with_hidden_parameters(self._goal.parts, varying):
            self._change(extend)
        if isinstance(self._goal, Claim) and relations.is_loose(self._goal):
            facts, self._ledger.facts = [*self._facts, *self._ledger.facts], []
            self._goal, self._facts = relations.tightened(self._goal, facts, self._ledger)
        if terms.holds_any(self._goal.parts, n.UpTo, n.Law) and not terms.chances(
            *self._goal.parts
        ):
            raise Unsupported("a constant, an arg min or a distribution must be a whole side")

    def _drop_idle_facts(self) -> None:
        """Facts about densities say nothing to a goal with none, unless they give a name."""
        self._facts = [f for f in self._facts if not _holds_a_bare_law(f.statement)]

    def _note_assumptions(self) -> None:
        if terms.unknowns(*self._goal.parts):
            self._ledger.notes.append(
                "unknown densities and probabilities were taken to be positive"
            )
        signs = {node.sign for node in terms.within(self._goal.parts) if isinstance(node, Total)}
        if r"\int" in signs:
            self._ledger.notes.append(
                "integrals were treated as sums over all values, assuming that they converge"
            )


def _holds_a_bare_law(statement: Statement | Definition) -> bool:
    return any(isinstance(part, n.Law) for part in statement.parts) or terms.holds_any(
        statement.parts, n.UpTo
    )


def _definitions_reached(
    parts: Sequence[Expr], definitions: dict[Variable, Definition]
) -> Iterator[Variable]:
    seen: set[Variable] = set()
    pending = list(parts)
    while pending:
        free = free_variables(pending.pop())
        for name in definitions:
            if name in free and name not in seen:
                seen.add(name)
                pending.append(definitions[name].body)
                yield name


def _independence(fact: Fact) -> Rule | None:
    statement = fact.statement
    if not isinstance(statement, Has) or statement.property is not Property.INDEPENDENT:
        return None
    parts = [terms.outcome(part) for part in statement.parts]
    if len(parts) < 2:
        return None
    apart = n.Times(*(terms.chance(terms.USUAL_LAW, [part]) for part in parts))
    return Rule(terms.chance(terms.USUAL_LAW, parts), apart, fact)


def _is_product_rule(statement: Statement | Definition) -> bool:
    """Whether a fact is Bayes' rule or the like, which every joint table obeys."""
    if not isinstance(statement, Claim) or statement.relation is not Relation.EQ:
        return False
    ratio = upwards(summed_out)(n.Ratio(*statement.parts))
    return bool(terms.unknowns(ratio)) and cancelled(ratio) == n.ONE


def _is_unending(node: Expr) -> bool:
    return isinstance(node, n.Integral) or (isinstance(node, n.Sum) and node.high is INFINITY)


def _depends_on_order(problem: Problem) -> bool:
    is_equation = isinstance(problem.goal, Claim) and problem.goal.relation is Relation.EQ
    nodes = list(terms.within(problem.goal.parts))
    return not is_equation or any(
        isinstance(node, n.Indicator) or (isinstance(node, n.Apply) and node.function in _ORDERED)
        for node in nodes
    )

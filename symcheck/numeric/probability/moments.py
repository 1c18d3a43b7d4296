"""Means that need no table: the sampler has random variables of its own, of any dependence."""

from collections.abc import Iterator, Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, Relation, Variable
from symcheck.core.probability import named, terms, varying
from symcheck.core.probability.ledger import Ledger
from symcheck.core.scope import free_variables
from symcheck.core.shapes import shape
from symcheck.core.statements import Claim, Definition, Fact, Problem, Statement
from symcheck.numeric.probability.densities import degree
from symcheck.numeric.probability.formulas import Formula
from symcheck.numeric.probability.parts import averaged_in, body_of, moving_in, outcomes_in
from symcheck.numeric.probability.supports import name_of
from symcheck.numeric.sample.chance import is_independence


def has_terms(goal: Statement | Definition) -> bool:
    """Whether it has an unknown density or a conditional mean."""
    return bool(terms.unknowns(*goal.parts)) or terms.holds_any(goal.parts, n.Mean)


def constrains(fact: Fact, goal: Statement) -> bool:
    """Whether a fact about densities also speaks of a plain name that the goal has."""
    if fact.derived or not has_terms(fact.statement):
        return False
    plain = free_variables(n.Plus(*map(terms.without_chances, fact.statement.parts)))
    names = plain & free_variables(n.Plus(*goal.parts))
    return any(not x.random and not x.domain.is_integer for x in names)


def about_its_means(problem: Problem, formulas: Sequence[Formula]) -> list[Formula]:
    names = {*map(name_of, averaged_in(*problem.goal.parts))}
    return [
        x for x in formulas if terms.is_unknown(x.head) and names & {*map(name_of, x.head.asked)}
    ]


def needs_tables(problem: Problem, formulas: Sequence[Formula], ledger: Ledger) -> bool:
    """If not, each law that matters can be told to the sampler by its mean and variance."""
    goal = problem.goal
    means = [node for node in terms.within(goal.parts) if isinstance(node, terms.MOMENTS)]
    if has_terms(goal) or not means:
        return has_terms(goal) or any(constrains(fact, goal) for fact in problem.facts)
    random = averaged_in(*goal.parts)
    stated = [part for fact in problem.facts for part in fact.statement.parts]
    conditional = [node for node in terms.within(stated) if isinstance(node, n.Mean)]
    described = {*map(name_of, [*outcomes_in(*stated), *averaged_in(*conditional)])}
    moving = moving_in(*goal.parts) | free_variables(n.Plus(*varying.marked(goal)))
    if not described.isdisjoint(map(name_of, random)) or not moving.isdisjoint(random):
        return True
    laws = about_its_means(problem, formulas)
    if not all(
        _is_simple(x)
        and (free_variables(x.body.law) - x.letters).isdisjoint(
            y for y in moving if not y.domain.is_integer
        )
        for x in laws
    ):
        return True
    known = {name_of(x.head.asked[0]) for x in laws}
    apart = [{*fact.statement.parts} for fact in problem.facts if is_independence(fact)]
    is_complete = True
    for body in map(body_of, means):
        parts = terms.random_parts(body)
        if any(degree(body, x, ledger) > 2 for x in parts if name_of(x) in known):
            return True
        is_complete &= all(isinstance(x, Variable) and name_of(x) in known for x in parts)
        is_complete &= len(parts) < 2 or any({*parts} <= group for group in apart)
    return is_complete and bool(laws)


def _is_simple(formula: Formula) -> bool:
    law = formula.body
    is_named = terms.is_named(law) and not terms.random_parts(law.law) and not formula.head.given
    return is_named and terms.random_parts(law) == [law.asked[0].value]


def moment_facts(formulas: Sequence[Formula], ledger: Ledger) -> Iterator[Fact]:
    for formula in formulas:
        source = formula.fact
        law = named.named(formula.body, ledger) if _is_simple(formula) else None
        if law is None or law.family.variance is None or shape(law.value).cols != ONE:
            ledger.set_aside(source)
            continue
        named.require(law, ledger, over=source.over)
        for kind, value in ((n.Expectation, law.family.mean), (n.Variance, law.family.variance)):
            yield Fact(Claim(kind(law.value), Relation.EQ, law(value)), source.label, source.over)


def assume_ranges(goal: Statement, formulas: Sequence[Formula], ledger: Ledger) -> None:
    """The parameters and the value of a stated distribution are in range, wherever they stand."""
    names = free_variables(n.Plus(*goal.parts))
    exposed = terms.random_parts(n.Plus(*goal.parts))
    for formula in (x for x in formulas if terms.is_named(x.body) and x.body.asked):
        term, over = formula.body, formula.fact.over
        value = term.asked[0].value
        if not (names - formula.letters).isdisjoint(free_variables(term.law)):
            named.require(named.named(term, ledger.silent()), ledger, over=over)
        is_exposed = terms.owner(value) in map(terms.owner, exposed)
        if is_exposed or (terms.owner(value) in names and not terms.random_parts(value)):
            named.assume_support(named.named(term, ledger.silent()), ledger, over=over)

"""The stage that makes expectations and totals of one kind, so that they can be compared."""

from collections.abc import Callable, Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Relation, Variable
from symcheck.core.probability import terms
from symcheck.core.probability.terms import MOMENTS, random_parts, upwards
from symcheck.core.scope import free_variables, varied
from symcheck.core.statements import Claim
from symcheck.prove.probability import means, named_means, rewriting
from symcheck.prove.probability.rules import Rewriter
from symcheck.prove.probability.work import Work


def settle_moments(work: Work) -> None:
    """The engines' own expectations serve unless a density is left over, or is known."""
    moments = [node for node in terms.within(work.parts) if isinstance(node, MOMENTS)]
    if not moments:
        return
    random = random_parts(n.Plus(*(body for node in moments for body in node.args)))
    names = {terms.folded(name.name): name for name in random if isinstance(name, Variable)}
    native = work.problem.map(upwards(lambda node: means.as_native(node, names, work.ledger)))
    if not terms.unknowns(*native.goal.parts):
        work.goal, work.facts = native.goal, list(native.facts)
        if not _has_formula_for_each(work) and not _varies_a_law(work):
            _add_moments(work, [*random, *names.values()])
            _drop(work, lambda part: isinstance(part, MOMENTS) and bool(terms.unknowns(part)))
            return

    if not terms.holds_any(work.goal.parts, *MOMENTS, n.Total):
        _drop(work, lambda part: isinstance(part, MOMENTS))
        return

    def as_total(node: Expr) -> Expr:
        is_mean = isinstance(node, n.Expectation)
        return means.as_total(node.body, terms.USUAL_LAW, ()) if is_mean else node

    work.change(upwards(means.as_expectation))
    work.change(upwards(as_total))
    rewriting.rewrite(work)
    _drop_ties(work)


def _drop(work: Work, is_unusable: Callable[[Expr], bool]) -> None:
    for fact in [f for f in work.facts if any(map(is_unusable, terms.within(f.statement.parts)))]:
        work.facts.remove(fact)


def _has_formula_for_each(work: Work) -> bool:
    """Whether the rules give the joint density of what each mean in the goal is over."""
    wanted = [node for node in terms.within(work.goal.parts) if isinstance(node, MOMENTS)]
    if not wanted or not work.rules:
        return False
    for node in wanted:
        parts = random_parts(n.Plus(*node.args))
        if any(not free_variables(part) <= free_variables(node) for part in parts):
            return False
        joint = terms.marginal(terms.USUAL_LAW, map(terms.outcome, parts))
        rules, unify = rewriting.all_rules(work, joint)
        if terms.unknowns(Rewriter(rules, work.ledger.silent())(unify(joint))):
            return False
    return True


def _varies_a_law(work: Work) -> bool:
    """Whether the goal differentiates by, or varies, what the law of a mean depends on."""
    moving = {varied(x) for x in terms.within(work.goal.parts) if isinstance(x, n.Derivative)}
    for node in terms.within(work.goal.parts):
        moving |= free_variables(n.Plus(*node.variables)) if isinstance(node, n.UpTo) else set()
        moving |= {node.variable} if isinstance(node, n.Limit | n.Where | n.Integral) else set()
    is_averaged = terms.holds_any(work.goal.parts, *MOMENTS)
    return is_averaged and any(not moving.isdisjoint(free_variables(x.body)) for x in work.rules)


def _add_moments(work: Work, random: Sequence[Expr]) -> None:
    owners = {terms.folded(terms.outcome(part).quantity) for part in random}
    for rule in work.rules:
        subjects = [part for part in rule.head.asked if terms.folded(part.quantity) in owners]
        if not subjects or terms.is_named(rule.head):
            continue
        value = subjects[0].value
        is_law = terms.is_named(rule.body) and not random_parts(rule.body.law)
        if is_law and not rule.head.given and random_parts(value) == [value]:
            work.facts += named_means.moment_facts(rule.body, rule.source, work.ledger)


def _drop_ties(work: Work) -> None:
    """What ties random variables together cannot hold of every cell of a positive table."""
    kept = []
    for fact in work.facts:
        statement = fact.statement
        random = random_parts(n.Plus(*statement.parts))
        is_bound = isinstance(statement, Claim) and statement.relation is not Relation.EQ
        if not random or (len(random) == 1 and is_bound):
            kept.append(fact)
        elif rule := rewriting.independence(fact):
            work.rules.append(rule)
    work.facts = kept

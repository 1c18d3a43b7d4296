"""The stage that applies what the facts say of densities, and the sum rule."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import INFINITY, Expr, Relation, Total
from symcheck.core.printing import latex
from symcheck.core.probability import spelling, terms
from symcheck.core.probability.families import FAMILIES, MINUS_INFINITY
from symcheck.core.probability.terms import upwards
from symcheck.core.statements import Claim, Fact, Has, Property
from symcheck.prove.probability import named_means
from symcheck.prove.probability.log import TranslationLog
from symcheck.prove.probability.rules import Rewriter, Rule, conditioned, rule_from
from symcheck.prove.probability.sum_rule import cancelled, summed_out
from symcheck.prove.probability.work import Work


def factorise_samples(work: Work) -> None:
    """The density of a run of independent members, given parameters alone, is a product."""
    for fact in work.facts:
        stated = fact.statement
        is_sample = isinstance(stated, Has) and stated.property in (
            Property.IID,
            Property.INDEPENDENT,
        )
        if is_sample and len(stated.parts) == 1 and isinstance(stated.parts[0], n.Variable):
            before = work.goal
            work.goal = before.map(upwards(partial(_as_product, stated.parts[0], work.ledger)))
            work.ledger.used += [fact] * (work.goal != before)


def _as_product(sample: n.Variable, ledger: TranslationLog, term: Expr) -> Expr:
    if not terms.is_unknown(term) or len(term.asked) != 1 or sample.role is not n.Role.SEQUENCE:
        return term
    (run,) = term.asked
    is_sample = terms.folded(run.quantity) == terms.folded(terms.slice_name(sample.name))
    if not is_sample or not all(
        terms.letter(x.quantity).startswith("\\") and not x.indices for x in term.given
    ):
        return term
    if not isinstance(run.value, n.Member):
        return term
    index = ledger.fresh(n.Variable("i", domain=n.Domain.NATURAL))
    stem = run.value.sequence.name.removesuffix(terms.slice_name(""))
    values = sample if stem == sample.name else sample.but(name=stem, random=False)
    member = terms.outcome(sample[index], values[index])
    return n.Product(terms.chance(term.law, [member], term.given), index, *run.indices)


def take_rules(work: Work) -> None:
    present = [part for term in terms.unknowns(*work.parts) for part in term.outcomes]
    kept: list[Fact] = []
    for fact in work.facts:
        rule = rule_from(fact)
        if rule is not None:
            work.rules.append(conditioned(rule, present))
        elif not _is_always_true(fact):
            kept.append(fact)
    work.facts = kept


def _is_always_true(fact: Fact) -> bool:
    """Whether a fact is Bayes' rule or the like, which every joint table obeys."""
    claim = fact.statement
    if not isinstance(claim, Claim) or claim.relation is not Relation.EQ:
        return False
    ratio = upwards(summed_out)(n.Ratio(*claim.parts))
    return bool(terms.unknowns(*claim.parts)) and terms.factors(cancelled(ratio)) == ([], [])


def independence(fact: Fact) -> Rule | None:
    statement = fact.statement
    if not isinstance(statement, Has) or statement.property is not Property.INDEPENDENT:
        return None
    parts = [terms.outcome(part) for part in statement.parts]
    if len(parts) < 2:
        return None
    apart = n.Times(*(terms.chance(terms.USUAL_LAW, [part]) for part in parts))
    return Rule(terms.chance(terms.USUAL_LAW, parts), apart, fact)


def all_rules(work: Work, *others: Expr) -> tuple[list[Rule], Callable[[Expr], Expr]]:
    """With those of independence, and the spelling of quantities that they all use."""
    rules = [*work.rules, *filter(None, map(independence, work.facts))]
    unify = spelling.unifier([*work.parts, *others, *(rule.head for rule in rules)])
    return [replace(rule, head=unify(rule.head), body=unify(rule.body)) for rule in rules], unify


def rewrite(work: Work) -> None:
    """Apply the rules, and the sum rule, whose results may fit a rule again."""
    ledger = work.ledger
    rules, unify = all_rules(work)
    work.change(unify)
    rewriter = Rewriter(rules, ledger)
    for _ in range(2):
        work.change(rewriter)
        work.change(upwards(_as_total))
        named_means.note_supports(work.goal.parts, ledger)
        work.change(upwards(lambda node: summed_out(named_means.over_support(node, ledger))))
    ledger.used += [rule.source for rule in rewriter.applied]
    if rewriter.applied:
        work.change(upwards(cancelled))
    for rule in rewriter.applied:
        _refuse_point_mass(rule, ledger)
        if rule.within:
            _note_range(rule, rules, ledger)


def _as_total(node: Expr) -> Expr:
    """An integral of an unknown density over the whole line."""
    is_whole = isinstance(node, n.Integral) and (node.low, node.high) == (MINUS_INFINITY, INFINITY)
    return (
        Total(node.body, node.variable, r"\int") if is_whole and terms.unknowns(node.body) else node
    )


def _refuse_point_mass(rule: Rule, ledger: TranslationLog) -> None:
    name = rule.head.asked[0].quantity
    is_continuous = terms.is_named(rule.body) and not FAMILIES[rule.body.law.name][0].discrete
    if is_continuous and terms.folded(name) in ledger.masses:
        raise Unsupported(
            f"${name}$ is continuous, so any one value has probability 0: write $p$ for its density"
        )


def _note_range(rule: Rule, rules: Sequence[Rule], ledger: TranslationLog) -> None:
    term = f"${latex(rule.head)}$"
    if any(other.head == rule.head and other.within not in ((), rule.within) for other in rules):
        raise Unsupported(f"{term} is given piece by piece: write it as one formula with cases")
    ledger.notes.append(f"{term} was taken to be 0 outside the range that is given for it")

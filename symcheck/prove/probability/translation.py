"""A problem about probability as one about sums, integrals and expectations."""

from functools import lru_cache, partial

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import INFINITY, Expr, Relation, Total, Variable
from symcheck.core.probability import spelling, terms, varying
from symcheck.core.probability.constants import settled
from symcheck.core.probability.terms import OWN_NODES, upwards
from symcheck.core.statements import Claim, Problem
from symcheck.prove.probability import (
    densities,
    laws,
    means,
    measures,
    moments,
    named_means,
    quantities,
    ranges,
    relations,
    rewriting,
    sum_rule,
    supports,
    tables,
    unfolding,
)
from symcheck.prove.probability.log import TranslationLog
from symcheck.prove.probability.work import Work


@lru_cache(maxsize=256)
def translated(problem: Problem, variant: int = 0) -> Problem:
    """The same problem with none of the probability nodes; `variant` is as in `TranslationLog`."""
    if not terms.holds_any(problem.parts, *OWN_NODES):
        return problem
    taken = {node for node in terms.within(problem.parts) if isinstance(node, Variable)}
    ledger = TranslationLog(
        set(taken), variant, discrete=spelling.discrete_quantities(problem.parts)
    )
    ledger.masses = spelling.point_masses(problem.goal.parts)
    problem = settled(problem, ledger)
    work = Work(problem.goal, list(problem.facts), ledger)
    for stage in _STAGES:
        stage(work)
    return ledger.closed(work.problem, taken)


def _resolve_means(work: Work) -> None:
    others = terms.chances(*work.parts)

    def resolve(node: Expr) -> Expr:
        return means.resolved(node, others, work.ledger) if isinstance(node, n.Mean) else node

    work.change(upwards(resolve))
    work.change(spelling.unifier(work.parts))
    work.change(upwards(sum_rule.exclusive))
    work.change(quantities.tiler(work.goal.parts))


def _expand_named(work: Work) -> None:
    ledger = work.ledger
    work.change(upwards(named_means.reordered))
    if not _is_within_totals(work):
        totals = [node for node in terms.within(work.goal.parts) if isinstance(node, Total)]
        is_spelt_out = any(x.variable in ledger.ends and _is_bare(x) for x in totals)
        by_moments = not is_spelt_out and not any(map(_is_unending, terms.within(work.goal.parts)))
        work.change(upwards(lambda node: named_means.named_total(node, ledger, by_moments)))
        work.change(upwards(lambda node: named_means.over_noted_support(node, ledger)))
    work.goal = work.goal.map(partial(densities.expanded, ledger=ledger))
    work.facts = [
        f.map(partial(densities.expanded, ledger=ledger, over=f.over)) for f in work.facts
    ]
    _take_assumptions(work)


def _is_bare(total: Total) -> bool:
    """Whether no density stands at its variable."""
    return all(x.value != total.variable for term in terms.chances(total) for x in term.outcomes)


def _is_within_totals(work: Work) -> bool:
    """Whether the step only spells a density out, under totals that both sides keep."""
    sides = [[x for x in n.walk(side) if isinstance(x, Total)] for side in work.goal.parts]
    variables = [{total.variable for total in side} for side in sides]
    is_bare = any(_is_bare(x) and not terms.unknowns(x) for side in sides for x in side)
    return is_bare and variables[0] == variables[-1]


def _join_partial_integrals(work: Work) -> None:
    work.change(upwards(ranges.cut_short))
    if ranges.has_partial_integral(work.goal.parts):
        work.change(upwards(ranges.on_the_line))


def _is_unending(node: Expr) -> bool:
    return isinstance(node, n.Integral) or (isinstance(node, n.Sum) and node.high is INFINITY)


def _take_assumptions(work: Work) -> None:
    distinct = {(fact.statement, fact.over): fact for fact in reversed(work.ledger.facts)}
    work.facts += reversed(distinct.values())
    work.ledger.facts.clear()


def _tighten(work: Work) -> None:
    if extend := quantities.with_hidden_parameters(work.goal.parts, varying.marked(work.goal)):
        work.change(extend)
    if isinstance(work.goal, Claim) and varying.is_loose(work.goal):
        work.goal, work.facts = relations.tightened(work.goal, work.facts, work.ledger)


def _note_integrals(work: Work) -> None:
    totals = [node for node in terms.within(work.goal.parts) if isinstance(node, Total)]
    if any(node.sign == r"\int" for node in totals):
        work.ledger.notes.append(
            "integrals were treated as sums over all values, assuming that they converge"
        )


def _tabulate(work: Work) -> None:
    is_equation = isinstance(work.goal, Claim) and work.goal.relation is Relation.EQ
    exact_order = not is_equation or any(map(_compares, terms.within(work.goal.parts)))
    problem = tables.tabulated(work.problem, work.ledger, exact_order)
    work.goal, work.facts = problem.goal, list(problem.facts)
    _take_assumptions(work)


def _compares(node: Expr) -> bool:
    ordered = ("abs", "sign", "max", "min", "floor", "ceiling")
    return isinstance(node, n.Indicator) or (isinstance(node, n.Apply) and node.function in ordered)


def _refuse_leftovers(work: Work) -> None:
    if terms.holds_any(work.goal.parts, *OWN_NODES):
        raise Unsupported("a constant, an arg min or a distribution must be a whole side")
    for fact in [f for f in work.facts if terms.holds_any(f.statement.parts, *OWN_NODES)]:
        work.facts.remove(fact)


_STAGES = (
    supports.take_implied,
    unfolding.unfold,
    unfolding.use_recurrences,
    laws.compare_parameters,
    measures.spell_out,
    _resolve_means,
    supports.use_supports,
    supports.use_partitions,
    rewriting.factorise_samples,
    rewriting.take_rules,
    supports.assume_named_ranges,
    rewriting.rewrite,
    moments.settle_moments,
    _expand_named,
    _join_partial_integrals,
    _tighten,
    _note_integrals,
    _tabulate,
    _refuse_leftovers,
)

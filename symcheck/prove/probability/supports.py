"""What the facts say of the values that a quantity can take."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.nodes import ONE, ZERO, Chance, Expr, Outcome, Relation, Total, Variable
from symcheck.core.probability import named, terms
from symcheck.core.scope import free_variables, substitute
from symcheck.core.statements import Claim, Fact
from symcheck.prove.probability.log import TranslationLog
from symcheck.prove.probability.rules import rule_from
from symcheck.prove.probability.sum_rule import as_marginals, over_partition
from symcheck.prove.probability.work import Work

MOST_LISTED = 6


class Support(NamedTuple):
    facts: tuple[Fact, ...]
    ends: tuple[Expr, Expr] | None  # of a run of integers
    listed: tuple[Expr, ...]  # if there are few


def use_partitions(work: Work) -> None:
    for name, fact in work.partitions.items():
        before = work.goal
        work.change(terms.upwards(partial(over_partition, partitions=[name])))
        work.ledger.used += [fact] * (work.goal != before)


def take_implied(work: Work) -> None:
    for fact in list(work.facts):
        match fact.statement:
            case Claim(n.Measure(meaning=n.Times(factors=(n.Indicator() as low, high))), _, 1):
                work.facts.remove(fact)
                work.implied.append((fact, low.right, (low.left, high.right)))
            case Claim(n.Measure(meaning=Outcome() as event), _, 1):
                work.facts.remove(fact)
                work.partitions[terms.folded(event.quantity)] = fact


def use_supports(work: Work) -> None:
    """A sum over the support is a total, and the last of a few values is "none of the others"."""
    supports = _implied(work) | _supports(work.facts)
    if not supports:
        return
    outcomes = [part for term in terms.unknowns(*work.parts) for part in term.outcomes]
    numbered = {terms.folded(x.quantity) for x in outcomes if literal(x.value) is not None}

    def change(node: Expr) -> Expr:
        for part in _outcomes_at(node):
            name = terms.folded(part.quantity)
            if name in supports:
                changed = _changed(node, part, supports[name], name in numbered)
                if changed != node:
                    _record(name, supports[name], changed, work.ledger)
                    return visit(changed)
        return node

    visit = terms.upwards(change)
    work.change(visit)
    stated = [fact for support in supports.values() for fact in support.facts]
    others = [fact.statement for fact in work.facts if fact not in stated]
    needed = {x for each in (work.goal, *others) for x in terms.within(each.parts)}
    work.facts = [f for f in work.facts if f not in stated or _subject_of(f) in needed]


def _subject_of(fact: Fact) -> Expr:
    return next(x for x in n.walk(fact.statement.parts[0]) if isinstance(x, Variable))


def _implied(work: Work) -> dict[str, Support]:
    """A formula for a density is integrated between the ends as they are written."""
    stated = [fact.statement.parts[0] for fact in work.facts if rule_from(fact)]
    known = {terms.folded(part.quantity) for term in terms.chances(*stated) for part in term.asked}
    return {
        _name(subject): Support((fact,), ends, ())
        for fact, subject, ends in work.implied
        if _name(subject) not in known or ends[0] == ONE
    }


def _record(name: str, support: Support, changed: Expr, ledger: TranslationLog) -> None:
    ledger.used += support.facts
    if isinstance(changed, Total) and changed.sign == r"\int":
        return
    ledger.discrete.add(name)
    if isinstance(changed, Total) and support.ends is not None:
        ledger.sizes[name] = support.ends[1]


def _outcomes_at(node: Expr) -> Sequence[Outcome]:
    if isinstance(node, n.Sum | n.Integral | Total):
        inside = (part for term in terms.unknowns(node.body) for part in term.outcomes)
        return [part for part in inside if part.value == node.variable]
    return node.outcomes if terms.is_unknown(node) else ()


def _changed(node: Expr, part: Outcome, support: Support, is_spelt_out: bool) -> Expr:
    if isinstance(node, n.Integral):
        is_whole = (node.low, node.high) == support.ends and not support.listed
        return Total(node.body, node.variable, r"\int") if is_whole else node
    if isinstance(node, n.Sum):
        is_whole = (node.low, node.high) == support.ends
        is_position = node.low == ONE and node.variable.domain.is_integer
        if not is_whole or not (is_position or support.listed):
            return node
        if support.listed:
            return _written_out(node, support)
        index = node.variable.but(domain=n.Domain.NATURAL)
        body = substitute(node.body, {node.variable: index})
        return Total(body, index, r"\sum")
    if isinstance(node, Total):
        return _written_out(node, support) if support.listed and is_spelt_out else node
    if not support.listed or literal(part.value) != support.listed[-1]:
        return node
    if part in node.given:
        return n.Ratio(*as_marginals(node))
    rest = [other for other in node.asked if other != part]
    others = (Outcome(part.quantity, value, *part.indices) for value in support.listed[:-1])
    whole = terms.chance(node.law, rest, node.given) if rest else ONE
    return n.Plus(
        whole, *(n.Negative(terms.chance(node.law, [*rest, x], node.given)) for x in others)
    )


def _written_out(node: n.Binder, support: Support) -> Expr:
    return n.Plus(*(substitute(node.body, {node.variable: value}) for value in support.listed))


def _supports(facts: Sequence[Fact]) -> dict[str, Support]:
    found: dict[str, Support] = {}
    bounds: dict[tuple[Expr, Relation], Fact] = {}
    for fact in facts:
        claim = fact.statement
        if isinstance(claim, Claim) and (roots := _roots(claim)):
            found[_name(roots[0])] = Support((fact,), None, tuple(sorted(roots[1:], reverse=True)))
        elif isinstance(claim, Claim) and _is_whole(claim.left):
            bounds[claim.left, claim.relation] = fact
    for (subject, relation), below in bounds.items():
        above = bounds.get((subject, Relation.LE))
        if relation is Relation.GE and above is not None:
            low, high = below.statement.parts[1], above.statement.parts[1]
            is_few = low.is_Integer and high.is_Integer and 0 < high - low < MOST_LISTED
            listed = tuple(high - step for step in range(high - low + 1)) if is_few else ()
            found[_name(subject)] = Support((below, above), (low, high), listed)
    return found


def _name(subject: Expr) -> str:
    return terms.folded(terms.outcome(subject).quantity)


def _is_whole(subject: Expr) -> bool:
    """A name, or every member of a sequence, that is declared an integer."""
    if isinstance(subject, n.Member) and all(isinstance(x, Variable) for x in subject.indices):
        subject = subject.sequence
    return isinstance(subject, Variable) and subject.domain.is_integer


def _roots(claim: Claim) -> list[Expr]:
    """The name and its values, if the claim is `(x - a)(x - b) = 0`."""
    if (
        claim.relation is not Relation.EQ
        or claim.right != ZERO
        or not isinstance(claim.left, n.Times)
    ):
        return []
    pairs = [
        (gap.terms[0], literal(n.Negative(gap.terms[1])))
        if isinstance(gap, n.Plus) and len(gap.terms) == 2
        else (gap, ZERO)
        for gap in claim.left.factors
    ]
    (subject, *others), values = dict.fromkeys(name for name, _ in pairs), [x for _, x in pairs]
    is_listing = (
        not others and None not in values and len(set(values)) == len(values) <= MOST_LISTED
    )
    return [subject, *values] if is_listing and isinstance(subject, Variable | n.Member) else []


def assume_named_ranges(work: Work) -> None:
    """The parameters and the value of a stated distribution are in range, wherever they stand."""
    wanted = {node for node in terms.within(work.goal.parts) if isinstance(node, Variable)}
    exposed = set(terms.random_parts(n.Plus(*work.goal.parts)))
    exposed |= {node.variable for node in terms.within(work.goal.parts) if isinstance(node, Total)}
    for rule in work.rules:
        if isinstance(term := rule.body, Chance) and terms.is_named(term):
            value = term.outcomes[0].value
            if not wanted.isdisjoint(free_variables(term.law)):
                law = named.named(term, work.ledger.silent())
                named.require(law, work.ledger, over=rule.source.over)
            is_meant = value in exposed or not terms.random_parts(value)
            if is_meant and not wanted.isdisjoint(free_variables(value)):
                law = named.named(term, work.ledger.silent())
                named.assume_support(law, work.ledger, over=rule.source.over)

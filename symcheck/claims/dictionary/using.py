"""A step that held wherever it was tried, proved with the help of standard results."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from sympy import S

from symcheck.claims.dictionary.entries import Result, marks_of, standard_results
from symcheck.claims.dictionary.instances import Instance, plain, rules_of
from symcheck.claims.dictionary.matching import among, terms
from symcheck.core import nodes as n
from symcheck.core.conditions import is_finite
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import Domain, Expr, Relation
from symcheck.core.prepare import prepare
from symcheck.core.printing import latex
from symcheck.core.scope import fresh, in_order, substitute
from symcheck.core.statements import Claim, Definition, Fact, Problem, Range, Statement
from symcheck.core.verdict import Kind, Verdict
from symcheck.judge import judge

MOST_INSTANCES = 8
_MOST_OF_A_FORM = 12
_MOST_TRIED_ALONE = 3
_LEAST_SIDE = 4  # nodes: a smaller side of an equation is found in too many steps
_ORDERS = (Relation.LT, Relation.LE, Relation.GT, Relation.GE)

_Over = tuple[Range, ...]
_Support = tuple[Result, list[Verdict]]  # an entry, and the verdicts on its conditions


def with_results(
    verdict: Verdict, goal: Statement, facts: Sequence[Fact], own: Sequence[Result] = ()
) -> Verdict:
    """`verdict` is the judge's without them, and stands unless they give a proof."""
    if verdict.sampling is None or verdict.kind is Kind.PROVED or not isinstance(goal, Claim):
        return verdict
    with suppress(IllFormed, Unsupported):
        return _proved(verdict, prepare(goal, facts), own) or verdict
    return verdict


def usable_in(problem: Problem, own: Sequence[Result] = ()) -> dict[Fact, _Support]:
    """The likeliest instances whose conditions hold. The problem is prepared."""
    assert isinstance(problem.goal, Claim)
    nodes = [x for part in problem.parts for x in n.walk(part)]
    if any(x is S.ImaginaryUnit or getattr(x, "domain", None) is Domain.COMPLEX for x in nodes):
        return {}
    written, usable = problem.goal.map(plain), {}
    for instance, over in _likeliest(written, problem.facts, (*own, *standard_results())):
        if (shown := _shown(instance.needs(written), problem, over)) is not None:
            label = f"the {instance.result.name}"
            usable[Fact(instance.claim, label, over, derived=True)] = instance.result, shown
    return usable


def _proved(before: Verdict, problem: Problem, own: Sequence[Result]) -> Verdict | None:
    usable = usable_in(problem, own)
    verdict, cited_facts = _judged(problem, [*usable])
    # The prover takes what it finds, and one result is the plainer proof.
    for fact in cited_facts[:_MOST_TRIED_ALONE] if cited_facts[1:] else ():
        if (alone := _judged(problem, [fact]))[1]:
            verdict, cited_facts = alone
            break
    if verdict is None:
        return None
    used = [usable[fact] for fact in cited_facts]
    shown = [each for _, verdicts in used for each in verdicts]
    cited = (*verdict.facts, *(citation for each in shown for citation in each.facts))
    verdict = replace(verdict, facts=tuple(dict.fromkeys(cited)))
    for result, verdicts in used:
        if result.verdict is not Kind.PROVED or any(x.kind is not Kind.PROVED for x in verdicts):
            what = "which is" if result.verdict is not Kind.PROVED else "whose conditions are"
            message = f"it follows from the {result.name}, {what} only tested"
            return replace(verdict, kind=Kind.TESTED, message=message, sampling=before.sampling)
    return verdict


def _judged(problem: Problem, instances: Sequence[Fact]) -> tuple[Verdict | None, list[Fact]]:
    """The proof and the instances that it cites, if it cites any."""
    facts = (*problem.facts, *instances)
    verdict = judge(problem.goal, facts, rough=True) if instances else None
    if verdict is None or verdict.kind is not Kind.PROVED:
        return None, []
    labels = {citation.label for citation in verdict.facts}
    cited = [fact for fact in instances if fact.label in labels]
    return verdict if cited else None, cited


def _shown(needs: Iterable[Fact], problem: Problem, over: _Over) -> list[Verdict] | None:
    """The verdicts on all that an instance needs, if all of it holds. Trusted."""
    verdicts = []
    for need in dict.fromkeys(needs):
        need = replace(need, over=(*over, *need.over))
        if any(span.low != n.ONE for span in need.over):  # where a free index starts
            return None
        for index in [span.variable for span in need.over]:
            # No fact may single out one value of it.
            free = fresh(index, in_order([*problem.parts, *need.statement.parts]))
            need = need.map(partial(substitute, values={index: free}))
        ends = [Claim(x.variable, Relation.LE, x.high) for x in need.over if x.high is not None]
        assert not isinstance(need.statement, Definition)
        verdict = judge(need.statement, (*problem.facts, *map(Fact, ends)), rough=True)
        if not verdict.holds:
            return None
        verdicts.append(replace(verdict, facts=tuple(x for x in verdict.facts if x.label)))
    return verdicts


def _likeliest(
    goal: Claim, facts: Sequence[Fact], results: Sequence[Result]
) -> list[tuple[Instance, _Over]]:
    """Those first that have the most terms of the step and its facts, and the fewest others."""
    marks = marks_of(" ".join(map(latex, goal.parts))) - {"<"}
    stated = {x for fact in facts for part in fact.statement.parts for x in terms(plain(part))}
    found: dict[object, tuple[int, Instance, _Over]] = {}
    for place, over in _places(n.Plus(*goal.parts), (), goal):
        for result in (x for x in results if _may_serve(x, marks, _is_order(goal))):
            for instance in _instances(result, place):
                own = frozenset(terms(n.Plus(*instance.claim.parts)))
                lacking = len(own - {*terms(place)} - stated)
                is_near = 2 * lacking < len(own) if _is_order(instance.claim) else not lacking
                if is_near and not instance.has_powers_beyond(goal):
                    key = instance.rule, own, frozenset(instance.values.values())
                    found.setdefault(key, (2 * lacking - len(own), instance, over))
    return [(x, over) for _, x, over in sorted(found.values(), key=lambda x: x[0])][:MOST_INSTANCES]


def _may_serve(result: Result, marks: frozenset[str], is_inequality: bool) -> bool:
    """By its text, so that most entries are never read."""
    if result.of or any(r"\sim" in text for text in result.conditions):
        return False
    return any(
        (own <= {"<"} or own & marks) and (is_inequality or "<" not in own) for own in result.marks
    )


def _places(node: Expr, over: _Over, goal: Claim) -> Iterator[tuple[Expr, _Over]]:
    """The step itself, and then what its sums and means are of, taken together."""
    yield node, over
    inside = terms(node)
    if means := [x.body for x in inside if isinstance(x, n.Expectation)]:
        yield from _places(n.Plus(*means), over, goal)
    sums = [x for x in inside if isinstance(x, n.Sum) and x.low == n.ONE and is_finite(x)]
    if sums and not over:
        index = fresh(sums[0].variable.but(domain=Domain.INTEGER), in_order(goal.parts))
        bodies = [substitute(x.body, {x.variable: index}) for x in sums if x.high == sums[0].high]
        yield from _places(n.Plus(*bodies), (Range(index, n.ONE, sums[0].high),), goal)


def _instances(result: Result, place: Expr) -> Iterator[Instance]:
    """Those that have the terms of one side among the step's."""
    for rule in rules_of(result):
        for own in map(terms, rule.goal.parts):
            if own and (_is_order(rule.goal) or len([*n.walk(n.Plus(*own))]) > _LEAST_SIDE):
                found = islice(among(own, terms(place), {}), _MOST_OF_A_FORM)
                yield from (x for values in found if (x := Instance(result, rule, values)).fits)


def _is_order(statement: Statement) -> bool:
    return isinstance(statement, Claim) and statement.relation in _ORDERS

"""One step, judged under what is in force at its place and the lines that it cites."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeGuard

from symcheck.core import nodes as n
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import ONE, Relation
from symcheck.core.prepare import prepare
from symcheck.core.scope import free_variables, is_random, varied
from symcheck.core.statements import Claim, Definition, Fact, Has, Property, Statement
from symcheck.core.verdict import Kind, Verdict
from symcheck.derivation.context import Context
from symcheck.derivation.declaring import check_parameters
from symcheck.derivation.lines import Line
from symcheck.judge import judge
from symcheck.supervision import guarded


def judge_given(fact: Fact, context: Context) -> Verdict:
    """A given need not be true, but it must mean something."""
    facts = context.facts(fact.statement.parts)
    try:
        if not any(each in context.ill_formed for each in facts):
            prepare(Claim(ONE, Relation.EQ, ONE), [*facts, fact])
        if isinstance(fact.statement, Definition):
            check_parameters(fact.statement, context.last_values)
    except IllFormed as error:
        return Verdict(Kind.ILL_FORMED, str(error), error.code)
    is_definition = isinstance(fact.statement, Definition)
    return Verdict(Kind.GIVEN, "definition" if is_definition else "assumption")


def judge_claim(
    goal: Statement, label: str, cited: Sequence[Line], context: Context
) -> tuple[Verdict, list[Fact]]:
    """The verdict and its provisos: its own, and those of the lines that its proof used."""
    verdict = guarded(lambda: judge(goal, _facts(goal, cited, context)))
    used = [line for line in cited if _may_have_served(line, verdict)]
    provisos = [proviso for line in used for proviso in line._provisos]
    if verdict.kind is not Kind.PROVED:
        unproved = (line for line in cited if line.verdict.kind not in (Kind.PROVED, Kind.GIVEN))
        notes = (f"{line._label} is not proved, so it was not used" for line in unproved)
        verdict = replace(verdict, notes=(*verdict.notes, *notes))
    elif verdict.conditions:
        provisos += context.provisos(goal.parts, label)
    if verdict.holds:
        inherited = (text for line in used for s in line._steps for text in s.verdict.conditions)
        conditions = tuple(dict.fromkeys([*verdict.conditions, *inherited]))
        warnings = _taken_for_constants(goal, context)
        verdict = replace(verdict, conditions=conditions, notes=(*verdict.notes, *warnings))
    return verdict, provisos


def _taken_for_constants(goal: Statement, context: Context) -> Iterator[str]:
    """Where a step may hold only because something that was meant to vary does not."""
    nodes = list(n.walk(n.Plus(*map(context.unfold, goal.parts))))
    moments = [x for x in nodes if isinstance(x, n.Expectation | n.Variance | n.Covariance)]
    if moments and not any(is_random(body) for moment in moments for body in moment.args):
        yield 'nothing under its moments is declared "random"'
    derivatives = [node for node in nodes if isinstance(node, n.Derivative)]
    for fact in context.assumptions:
        if _is_equation(fact.statement) and isinstance(name := fact.statement.left, n.Variable):
            moved = free_variables(fact.statement.right) - {name}
            if any(varied(x) in moved and name in free_variables(x.body) for x in derivatives):
                yield f"${name.name}$ was held constant: to let it vary, use define, not assume"


def settles_a_condition(line: Line) -> bool:
    """That something is invertible or non-zero, once proved outright, need not be cited."""
    match [fact.statement for fact in line._facts]:
        case [Has(property=Property.INVERTIBLE) | Claim(relation=Relation.NE)]:
            return not line.verdict.conditions
    return False


def _may_have_served(line: Line, verdict: Verdict) -> bool:
    """A fact that is no equation may have settled a side condition without being cited."""
    labels = {citation.label for citation in verdict.facts}
    is_cited = any(fact.label in labels for fact in (*line._facts, *line._provisos))
    return is_cited or not all(_is_equation(fact.statement) for fact in line._facts)


def _is_equation(stated: object) -> TypeGuard[Claim]:
    return isinstance(stated, Claim) and stated.relation is Relation.EQ


def _facts(goal: Statement, cited: Sequence[Line], context: Context) -> list[Fact]:
    shown = [fact for line in cited for fact in line._facts]
    facts = context.facts(goal.parts, shown)
    for fact in facts:
        if fact in context.ill_formed:
            raise Unsupported(f"it rests on {fact.label}, which is ill-formed: mend that first")
    provisos = {fact.statement: fact for line in cited for fact in line._provisos}
    if not provisos:
        return facts
    # The judge knows that the goal and the facts are defined, and needs only the rest.
    stated = [goal, *(fact.statement for fact in (*shown, *context.assumptions))]
    for known in context.provisos((part for each in stated for part in each.parts), ""):
        provisos.pop(known.statement, None)
    return context.facts(goal.parts, [*shown, *provisos.values()])


def conclusions(links: Sequence[Statement], labels: Sequence[str], context: Context) -> list[Fact]:
    """A chain of equals is cited from end to end, and any other link by link."""
    equations = [x for x in links if _is_equation(x)]
    if len(equations) == len(links):
        return [context.consequence(replace(equations[0], right=equations[-1].right), labels[-1])]
    return [*map(context.consequence, links, labels)]

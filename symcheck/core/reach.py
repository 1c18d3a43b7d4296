"""A definition or an independence that is stated for a range says nothing outside it."""

from collections.abc import Iterator
from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.definitions import Unfolder, definitions_in
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Relation, Variable
from symcheck.core.printing import describe
from symcheck.core.scope import free_variables, in_order, substitute
from symcheck.core.sizes import is_never_negative, size
from symcheck.core.statements import Claim, Definition, Fact, Has, Problem, Range

Ranges = dict[Variable, Range]


def within_reach(problem: Problem) -> Problem:
    """Such a definition stands if it is used only in its range. Otherwise it is a mere equation.

    A free index of the goal is taken to lie in the range, and a fact says so.
    """
    ranged = [f for f in problem.facts if f.over and _sequences(f)]
    if not ranged:
        return problem
    unfold = Unfolder(definitions_in(fact for fact in problem.facts if fact not in ranged))
    stated = [f for f in problem.facts if f in ranged or not isinstance(f.statement, Definition)]
    uses = [
        use
        for fact in (Fact(problem.goal), *stated)
        for part in fact.statement.parts
        for use in _uses(unfold(part), {span.variable: span for span in fact.over})
    ]
    settled = {fact: _settled(fact, uses) for fact in ranged}
    facts = [new for fact in problem.facts for new in settled.get(fact, [fact])]
    supposed = [
        bound.statement
        for fact, (_, *bounds) in settled.items()
        for bound in bounds
        if isinstance(bound.statement, Claim) and not _is_own_letter(bound.statement.left, fact)
    ]
    gloss = replace(problem.gloss, supposed=(*problem.gloss.supposed, *dict.fromkeys(supposed)))
    return Problem(problem.goal, tuple(facts), gloss)


def _sequences(fact: Fact) -> tuple[Expr, ...]:
    """The names that the fact is about as wholes, though its range may stop short."""
    statement = fact.statement
    if isinstance(statement, Definition):
        return (statement.name,)
    is_whole = all(isinstance(x, Variable) and x.role is n.Role.SEQUENCE for x in statement.parts)
    return statement.parts if isinstance(statement, Has) and is_whole else ()


def _is_own_letter(index: Expr, fact: Fact) -> bool:
    """After "for i = 1, ..., n" it goes without saying that i lies there, but not that m does."""
    return any(span.variable.name == index.name for span in fact.over)


def _uses(node: Expr, ranges: Ranges) -> Iterator[tuple[Expr, Ranges]]:
    if isinstance(node, n.Member | n.Call | n.Derivative):
        yield node, ranges
    for at, part in enumerate(n.children(node)):
        inside = ranges
        if at == 0 and isinstance(node, n.Binder):
            ends = (node.low, node.high) if isinstance(node, n.Sum | n.Product) else ()
            inside = ranges | {node.variable: Range(node.variable, *ends)}
        yield from _uses(part, inside)


def _settled(fact: Fact, uses: list[tuple[Expr, Ranges]]) -> list[Fact]:
    definition = fact.statement
    spans = {span.variable: span for span in fact.over}
    parameters = definition.parameters if isinstance(definition, Definition) else tuple(spans)
    needs = [
        (index, spans[parameter], ranges)
        for node, ranges in uses
        if node.args[0] in _sequences(fact) and not isinstance(node, n.Derivative)
        for parameter, index in zip(parameters, node.args[1:], strict=False)
        if parameter in spans
    ]
    outside = [
        (index, span, ranges) for index, span, ranges in needs if not _lies_in(index, span, ranges)
    ]
    if all(_is_free_index(*need) for need in outside):
        bounds = (bound for index, span, _ in outside for bound in _bounds(index, span))
        return [
            replace(fact, over=()),
            *(Fact(bound, fact.label) for bound in dict.fromkeys(bounds)),
        ]
    if not isinstance(definition, Definition):
        raise Unsupported(f"an index is outside the range of the given {describe(fact)}")
    if any(isinstance(node, n.Derivative) for node, _ in uses):
        raise Unsupported(f"${definition.name.name}$ is used outside the range of its definition")
    over = tuple(spans.get(parameter, Range(parameter)) for parameter in definition.parameters)
    return [
        replace(fact, statement=Claim(definition.head, Relation.EQ, definition.body), over=over)
    ]


def _ends(span: Range) -> list[Expr]:
    return [end for end in (span.low, span.high) if end is not None]


def _is_free_index(index: Expr, span: Range, ranges: Ranges) -> bool:
    return (
        isinstance(index, Variable) and index not in ranges and index not in in_order(_ends(span))
    )


def _bounds(index: Expr, span: Range) -> Iterator[Claim]:
    if span.low is not None and span.low != n.ONE:
        yield Claim(index, Relation.GE, span.low)
    if span.high is not None:
        yield Claim(index, Relation.LE, span.high)


def _lies_in(index: Expr, span: Range, ranges: Ranges) -> bool:
    gaps = [] if span.low is None else [n.difference(index, span.low)]
    gaps += [] if span.high is None else [n.difference(span.high, index)]
    try:
        return all(_is_at_least_zero(gap, ranges) for gap in gaps)
    except Unsupported:
        return False  # not a polynomial


def _is_at_least_zero(gap: Expr, ranges: Ranges) -> bool:
    """A gap that is linear in a bound index is least at one of that index's ends."""
    bound = [variable for variable in ranges if variable in free_variables(gap)]
    if not bound:
        return is_never_negative(gap)
    index = bound[-1]
    rest = {variable: span for variable, span in ranges.items() if variable != index}
    slope = n.difference(substitute(gap, {index: index + 1}), gap)
    ends = [(slope, ranges[index].low), (-slope, ranges[index].high)]
    return any(
        end is not None
        and index not in free_variables(size(rise))
        and is_never_negative(rise)
        and _is_at_least_zero(substitute(gap, {index: end}), rest)
        for rise, end in ends
    )

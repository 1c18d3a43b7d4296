"""The natural assumptions, such as an independence, that would make a failing step hold."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.nodes import Chance, Expr, Outcome, Relation
from symcheck.core.printing import latex
from symcheck.core.probability import spelling, terms
from symcheck.core.probability.varying import body_of
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Fact, Statement

MOST_RESCUES = 8
_PAIRS = ((0, 1), (-1, 1), (1, 2))


def rescues(goal: Statement) -> list[Fact]:
    """Likeliest first. A label completes "holds if"."""
    goal = goal.map(body_of)
    goal = goal.map(spelling.unifier(goal.parts))
    left, right = (set(terms.unknowns(side)) for side in (goal.parts[0], goal.parts[-1]))
    changed = [
        term for term in terms.unknowns(*goal.parts) if term not in left & right and term.asked
    ]
    found = (
        fact
        for kind in (_dropped_conditions, _split_outcomes)
        for large, small in permutations(changed, 2)
        if large.law == small.law and (large in left) != (small in left)
        for fact in kind(large, small)
    )
    return [*_two_valued(goal), *dict.fromkeys(found)][:MOST_RESCUES]


def _two_valued(goal: Statement) -> Iterator[Fact]:
    values: defaultdict[str, set[Expr | None]] = defaultdict(set)
    for term in terms.unknowns(*goal.parts):
        for part in term.outcomes:
            values[part.quantity].add(literal(part.value))
    for name, seen in values.items():
        for low, high in _PAIRS:
            if seen - {None} == {low, high}:
                alike = (
                    x for x in in_order(goal.parts) if x.name == name and x.role is n.Role.VALUE
                )
                subject = next(alike, n.Variable(name))
                gaps = n.Times(*(n.Plus(subject, -x) for x in (low, high)))
                label = f"${name}$ takes only the values {low} and {high}"
                yield Fact(Claim(gaps, Relation.EQ, n.ZERO), label)


def _dropped_conditions(large: Chance, small: Chance) -> Iterator[Fact]:
    if {*large.asked} == {*small.asked} and {*small.given} < {*large.given}:
        dropped = [part for part in large.given if part not in small.given]
        label = _words(large.asked, dropped, small.given)
        yield Fact(Claim(large, Relation.EQ, small), label)


def _split_outcomes(large: Chance, small: Chance) -> Iterator[Fact]:
    if {*small.asked} < {*large.asked} and {*small.given} <= {*large.outcomes}:
        rest = [part for part in large.asked if part not in (*small.outcomes, *large.given)]
        given = [*dict.fromkeys([*large.given, *small.given])]
        if rest:
            both = terms.chance(large.law, [*small.asked, *rest], given)
            apart = n.Times(*(terms.chance(large.law, side, given) for side in (small.asked, rest)))
            yield Fact(Claim(both, Relation.EQ, apart), _words(small.asked, rest, given))


def _words(first: Sequence[Outcome], second: Sequence[Outcome], given: Sequence[Outcome]) -> str:
    one, other, known = (", ".join(map(latex, parts)) for parts in (first, second, given))
    return f"${one}$ is independent of ${other}$" + (f" given ${known}$" if known else "")

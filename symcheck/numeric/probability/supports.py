"""The values that a quantity takes in a table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.nodes import ONE, ZERO, Domain, Expr, Outcome, Relation, Variable
from symcheck.core.probability import terms
from symcheck.core.scope import substitute
from symcheck.core.shapes import shape
from symcheck.core.statements import Claim, Fact, Range
from symcheck.numeric.probability.parts import added

Around = tuple[n.Binder, ...]
Term = Callable[[Expr, Around], Expr]  # of a value, and of the sum that it stands in


@dataclass(frozen=True)
class Values:
    """First those that are written. Then `count` more: sampled, or whole numbers from `first`."""

    written: tuple[Expr, ...] = ()
    count: Expr = ZERO
    sampled: Variable | None = None
    first: Expr = ONE

    def with_values(self, values: dict[Variable, Expr]) -> "Values":
        return replace(self, count=substitute(self.count, values))

    def other(self, index: Expr) -> Expr:
        if self.sampled is not None:
            return self.sampled[index]
        return index if self.first == ONE else n.Plus(index, self.first, -ONE)

    def place(self, value: Expr) -> Expr:
        """Where a value stands in a table. A value that is not among them has no place."""
        if value in self.written:
            return ONE * (self.written.index(value) + 1)
        if self.sampled is not None:
            (index,) = value.indices
            return index + len(self.written) if self.written else index
        if not self.written:
            return value if self.first == ONE else n.Plus(value, n.Negative(self.first), ONE)
        cases = ((n.Indicator(value, Relation.EQ, x), at) for at, x in enumerate(self.written, 1))
        return n.Cases(*(part for case in cases for part in case))

    def conditions(self, value: Expr) -> list[Claim]:
        """What puts any value in a support that was stated."""
        if self.sampled is not None or value in self.written:
            return []
        if self.written:
            return [
                Claim(n.Times(*(n.difference(value, x) for x in self.written)), Relation.EQ, ZERO)
            ]
        return [
            Claim(value, Relation.GE, self.first),
            Claim(value, Relation.LE, self.other(self.count)),
        ]

    def total(self, term: Term, index: Variable) -> Expr:
        parts = [term(value, ()) for value in self.written]
        if self.count == ONE:
            parts.append(term(self.other(ONE), ()))
        elif self.count != ZERO:
            body = term(self.other(index), (n.Sum(ONE, index, ONE, self.count),))
            parts.append(n.Sum(body, index, ONE, self.count))
        return added(parts)

    def each(self, index: Variable) -> Iterator[tuple[Expr, tuple[Range, ...]]]:
        yield from ((value, ()) for value in self.written)
        if self.count == ONE:
            yield self.other(ONE), ()
        elif self.count != ZERO:
            yield self.other(index), (Range(index, ONE, self.count),)

    def differences(
        self, one: Variable, other: Variable
    ) -> Iterator[tuple[Claim, tuple[Range, ...]]]:
        """That no two values are equal."""
        if self.sampled is None:
            return
        for (a, _), (b, over) in combinations(self.each(one), 2):
            if None in (literal(a), literal(b)) and shape(a) == shape(b):
                yield Claim(a, Relation.NE, b), over
        if self.count != ONE:
            over = Range(one, ONE * 2, self.count), Range(other, ONE, one - 1)
            yield Claim(self.other(one), Relation.NE, self.other(other)), over


def stated_supports(facts: Sequence[Fact]) -> dict[str, tuple[Values, list[Fact]]]:
    r"""From `y \in \{0, 1\}`, which is read as `y (y - 1) = 0`, and from bounds on an integer."""
    found: dict[str, tuple[Values, list[Fact]]] = {}
    bounds: dict[tuple[Expr, Relation], Fact] = {}
    for fact in facts:
        match fact.statement:
            case Claim(n.Times(factors=gaps), Relation.EQ, 0):
                subjects, roots = zip(*map(_root, gaps), strict=True)
                is_name = isinstance(subjects[0], Variable | n.Member)
                if is_name and len({*subjects}) == 1 and None not in roots:
                    found[name_of(subjects[0])] = Values(tuple(dict.fromkeys(roots))), [fact]
            case Claim(Variable() | n.Member() as subject, relation, _):
                if terms.owner(subject).domain.is_integer:
                    bounds[subject, relation] = fact
    for (subject, relation), above in bounds.items():
        below = bounds.get((subject, Relation.GE))
        if relation is Relation.LE and (below or terms.owner(subject).domain is Domain.NATURAL):
            ends = below.statement.parts[1] if below else ONE, above.statement.parts[1]
            found[name_of(subject)] = between(*ends), [*filter(None, [below, above])]
    return found


def between(low: Expr, high: Expr) -> Values:
    return Values(count=high if low == ONE else n.Plus(high, n.Negative(low), ONE), first=low)


def _root(gap: Expr) -> tuple[Expr, Expr | None]:
    if isinstance(gap, n.Plus) and len(gap.terms) == 2:
        return gap.terms[0], literal(n.Negative(gap.terms[1]))
    return gap, ZERO


def name_of(subject: Expr) -> str:
    own = subject if isinstance(subject, Outcome) else terms.outcome(subject)
    return terms.folded(own.quantity)

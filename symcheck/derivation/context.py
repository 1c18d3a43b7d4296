"""What is in force at one place in a derivation, and which of it a step is judged under."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from symcheck.core.conditions import conditions
from symcheck.core.counting import from_one, from_zero
from symcheck.core.definitions import Unfolder
from symcheck.core.errors import IllFormed
from symcheck.core.nodes import ONE, ZERO, Domain, Expr, Plus, Relation, Variable
from symcheck.core.scope import free_indices, free_variables, in_order
from symcheck.core.shapes import positions
from symcheck.core.statements import Claim, Definition, Fact, Range, Statement
from symcheck.derivation.lines import Line


@dataclass
class Context:
    """A case works on a copy, which is dropped when the case ends."""

    names: list[Variable] = field(default_factory=list)
    last_values: dict[Variable, Expr] = field(default_factory=dict)  # of indices
    definitions: dict[Variable, Fact] = field(default_factory=dict)
    assumptions: list[Fact] = field(default_factory=list)
    ill_formed: list[Fact] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    mistake: str | None = None

    def copy(self) -> "Context":
        parts = {name: part.copy() for name, part in vars(self).items() if name != "mistake"}
        return replace(self, **parts)

    def facts(self, parts: Sequence[Expr], cited: Sequence[Fact] = ()) -> list[Fact]:
        """For a goal with these parts: all assumptions, and the definitions that anything needs.

        A counterexample must meet every assumption, whatever the step cites.
        """
        stated = list(dict.fromkeys([*cited, *self.assumptions]))
        mentioned = [*parts, *(part for fact in stated for part in fact.statement.parts)]
        free = _free(parts).union(*(_constrained(fact) for fact in stated))
        ranges = [
            Fact(Claim(index, Relation.LE, last), f"the range of ${index.name}$")
            for index, last in self.last_values.items()
            if index in free
        ]
        return [*self.definitions_behind(mentioned), *ranges, *stated]

    def definitions_behind(self, parts: Sequence[Expr]) -> list[Fact]:
        """In the order that they were made."""
        needed = set(_free(parts))
        found = []
        for name, fact in reversed(self.definitions.items()):
            if name in needed:
                found.append(fact)
                needed |= _free(fact.statement.parts)
        return found[::-1]

    def unfold(self, part: Expr) -> Expr:
        statements = (fact.statement for fact in self.definitions_behind([part]))
        return Unfolder({s.name: s for s in statements if isinstance(s, Definition)})(part)

    def assumption(self, fact: Fact) -> Fact:
        """It holds for every value of an index in a subscript, unless that was singled out."""
        parts = fact.statement.parts
        lengths = [length for name in self.names for length in (name.rows, name.cols)]
        fixed = _free([*lengths, *self.last_values.values()]) | self._special()
        general = (index for index in free_indices(parts) if index not in fixed)
        indices = [*(span.variable for span in fact.over), *general]
        spans = {index: self._range(index, parts) for index in indices}
        spans |= {span.variable: span for span in fact.over if span != Range(span.variable)}
        return replace(fact, over=tuple(spans.values()))

    def consequence(self, statement: Statement, label: str) -> Fact:
        """It holds for every value of an index of which nothing was assumed but its range."""
        indices = [name for name in in_order(statement.parts) if name in self.last_values]
        general = self._special().isdisjoint(indices)
        over = tuple(map(self._range, indices)) if general else ()
        return Fact(statement, label, over, derived=True)

    def provisos(self, parts: Iterable[Expr], label: str) -> list[Fact]:
        """What must hold for these to be defined."""
        found = []
        for condition in (fact for part in parts for fact in conditions(self.unfold(part))):
            assert not isinstance(condition.statement, Definition)
            bound = {span.variable for span in condition.over}
            outer = self.consequence(condition.statement, label).over
            over = (*(span for span in outer if span.variable not in bound), *condition.over)
            found.append(Fact(condition.statement, label, over))
        return found

    def as_shown(self, links: Sequence[Statement]) -> Sequence[Statement]:
        """With SymPy's indices counting from 1, if each stands for all its values anyway."""
        parts = [part for link in links for part in link.parts]
        general = (x for x in in_order(parts) if x.domain in (Domain.INTEGER, Domain.WHOLE))
        defined = _free(x for fact in self.definitions.values() for x in fact.statement.parts)
        indices = {x for x in general if from_zero(x, parts)} - self._special() - defined
        if (shown := from_one(parts, indices)) is None:
            return links
        return [link.map(dict(zip(parts, shown, strict=True)).__getitem__) for link in links]

    def _special(self) -> frozenset[Variable]:
        return frozenset().union(*map(_constrained, self.assumptions))

    def _range(self, index: Variable, parts: Sequence[Expr] = ()) -> Range:
        if index in self.last_values:
            return Range(index, ONE, self.last_values[index])
        with suppress(IllFormed):  # which is reported when the statement is judged
            for entry in from_zero(index, parts):
                length = dict(positions(entry))[Plus(index, ONE)]
                first = ONE if index.domain is Domain.NATURAL else ZERO
                return Range(index, first, Plus(length, -ONE))
        return Range(index)


def _free(parts: Iterable[Expr]) -> frozenset[Variable]:
    return frozenset().union(*map(free_variables, parts))


def _constrained(fact: Fact) -> frozenset[Variable]:
    return _free(fact.statement.parts) - {span.variable for span in fact.over}

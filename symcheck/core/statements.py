"""What can be claimed, assumed or defined."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from symcheck.core.nodes import Call, Expr, Member, Relation, Role, Variable
from symcheck.core.properties import Property as Property


@dataclass(frozen=True)
class Claim:
    """Two sides and a sign, asserted wherever both sides are defined."""

    left: Expr
    relation: Relation
    right: Expr

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.left, self.right

    def map(self, change: Callable[[Expr], Expr]) -> "Claim":
        return Claim(change(self.left), self.relation, change(self.right))


@dataclass(frozen=True)
class Has:
    """A property of one expression or, where `Property` says so, of several."""

    property: Property
    parts: tuple[Expr, ...]

    def map(self, change: Callable[[Expr], Expr]) -> "Has":
        return Has(self.property, tuple(map(change, self.parts)))


@dataclass(frozen=True)
class Definition:
    """`name` abbreviates `body` everywhere, under derivatives, sums and expectations too.

    A sequence takes its indices as parameters, and a function its arguments.
    """

    name: Variable
    parameters: tuple[Variable, ...]
    body: Expr

    @property
    def head(self) -> Expr:
        if self.name.role is Role.VALUE:
            return self.name
        return (Member if self.name.role is Role.SEQUENCE else Call)(self.name, *self.parameters)

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.head, self.body

    def map(self, change: Callable[[Expr], Expr]) -> "Definition":
        parameters = tuple(map(change, self.parameters))
        return Definition(change(self.name), parameters, change(self.body))


Statement = Claim | Has


@dataclass(frozen=True)
class Range:
    """The values of `variable`, ends included; `None` is no end.

    They are integers unless the variable's domain is not. `prepare` makes an index that has no
    ends start at 1, and stop at the size of a matrix that it indexes.
    """

    variable: Variable
    low: Expr | None = None
    high: Expr | None = None

    def map(self, change: Callable[[Expr], Expr]) -> "Range":
        low, high = (None if end is None else change(end) for end in (self.low, self.high))
        return Range(change(self.variable), low, high)


@dataclass(frozen=True)
class Fact:
    """A statement that is defined and true, for all values in `over` and for every outcome.

    `label` tells the reader where it came from, such as "line 6". A `derived` fact was proved
    from the others, so a sampler need not solve for it; it must still be defined at a point.
    """

    statement: Statement | Definition
    label: str = ""
    over: tuple[Range, ...] = ()
    derived: bool = False

    def map(self, change: Callable[[Expr], Expr]) -> "Fact":
        over = tuple(span.map(change) for span in self.over)
        return replace(self, statement=self.statement.map(change), over=over)


@dataclass(frozen=True)
class Gloss:
    """What preparing a problem, and above all one of probability, adds to a verdict."""

    used: tuple[Fact, ...] = ()  # facts that were applied, and are no longer in the problem
    supposed: tuple[Claim, ...] = ()  # bounds on free indices, which nobody stated
    notes: tuple[str, ...] = ()
    invented: frozenset[str] = frozenset()  # names of tables, copies and the like
    caveat: str | None = None  # why a counterexample may be an artefact of the tables
    weakness: str | None = None  # why agreement may be one
    variants: int = 1  # ways to read what is ambiguous: wrong means wrong in all of them
    legend: tuple[str, ...] = ()  # what the invented names in a point stand for


@dataclass(frozen=True)
class Problem:
    """A goal and the facts in force, as `prepare` returns them: adopted and well formed."""

    goal: Statement
    facts: tuple[Fact, ...] = ()
    gloss: Gloss = Gloss()

    def map(self, change: Callable[[Expr], Expr]) -> "Problem":
        return Problem(self.goal.map(change), tuple(fact.map(change) for fact in self.facts))

    @property
    def parts(self) -> list[Expr]:
        """Every top-level expression, the goal's first."""
        found = list(self.goal.parts)
        for fact in self.facts:
            found += fact.statement.parts
            found += [end for span in fact.over for end in (span.low, span.high) if end is not None]
        return found

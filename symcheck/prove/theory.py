"""What a proof may rest on: the facts, and that everything written down has a value. Trusted."""

from collections.abc import Iterator
from functools import cached_property

from symcheck.core import nodes as n
from symcheck.core.conditions import conditions
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Relation, Role, Variable
from symcheck.core.scope import free_variables, in_order
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Fact, Has, Problem, Property, Range
from symcheck.prove.factors import is_square, square_factors
from symcheck.prove.lowering import At, Cell, Lowering
from symcheck.prove.normal.grids import LARGEST_WRITTEN_OUT
from symcheck.prove.normal.polynomial import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONZERO,
    ONE,
    POSITIVE,
    Atom,
    Extent,
    Poly,
    Sort,
    extent,
)
from symcheck.prove.normal.signs import Known
from symcheck.prove.normal.summation import with_deltas_applied
from symcheck.prove.rules import RULES
from symcheck.prove.variables import Declared

# The signs that the left side less the right may have.
SIGNS = {
    Relation.EQ: NIL,
    Relation.NE: NONZERO,
    Relation.GT: POSITIVE,
    Relation.GE: NONNEGATIVE,
    Relation.LT: NEGATIVE,
    Relation.LE: NEGATIVE | NIL,
}
_BUILT_IN = {
    Property.POSITIVE_DEFINITE: Property.SYMMETRIC,
    Property.POSITIVE_SEMIDEFINITE: Property.SYMMETRIC,
}


class Theory:
    """`known` maps each statement that holds to the position of its fact, or to None if it is a
    side condition of the goal. A fact that has no normal form is left out, which is always sound.
    """

    def __init__(self, problem: Problem, budget: int) -> None:
        self.problem = problem
        self.lowering = Lowering(RULES, budget)
        self.algebra = self.lowering.algebra
        self.at = self.lowering.start()
        self.known: dict[Fact, int | None] = {}
        self._cells: dict[Expr, list[Cell]] = {}
        facts = list(enumerate(problem.facts))
        for source, fact in facts:
            with self.algebra.optional():
                self._declare(fact, source)
        for source, fact in facts:
            with self.algebra.optional():
                self._declare_if_symmetric(fact, source)
        # Plain inequalities first: they shape the normal form of the rest.
        for source, fact in sorted(facts, key=lambda found: len(side_conditions(found[1]))):
            for condition in side_conditions(fact):
                self.assume(condition, source)
            self.assume(Fact(fact.statement, over=fact.over), source)
        for condition in side_conditions(Fact(problem.goal)):
            self.assume(condition, None)
        if self.known:
            self.at.scope.memo.clear()
            self.algebra.memo.clear()

    @cached_property
    def nodes(self) -> list[Expr]:
        """Every subexpression, the goal's first."""
        return list(n.walk(n.Plus(*self.problem.parts)))[1:]

    def cells(self, node: Expr) -> list[Cell]:
        """The same forms, in the same indices, each time."""
        if node not in self._cells:
            found = self.at.cells(node)
            self._cells[node] = [Cell(own, with_deltas_applied(poly)) for own, poly in found]
        return self._cells[node]

    def sign(self, node: Expr) -> int:
        return self.algebra.sign(self.at.scalar(node))

    def cite(self, source: int | None) -> None:
        if source is not None:
            self.algebra.used.add(source)

    def is_defined(self, node: Expr) -> bool:
        return all(condition in self.known for condition in conditions(node))

    def is_closed(self, node: Expr) -> bool:
        """Whether a part of the problem has a value, and the same one wherever it stands."""
        return self._bound.isdisjoint(free_variables(node)) and self.is_defined(node)

    @cached_property
    def _bound(self) -> set[Variable]:
        bound = {node.variable for node in self.nodes if isinstance(node, n.Binder)}
        return bound | {span.variable for fact in self.problem.facts for span in fact.over}

    def general(self, over: tuple[Range, ...]) -> tuple[At, tuple[Atom, ...]]:
        """A place where these variables, and the outcome, stand for any of their values."""
        at = self.lowering.start()
        variables = []
        for span in over:
            if not is_scalar(span.variable) or span.variable.domain is n.Domain.COMPLEX:
                raise Unsupported("a fact about every matrix is not used")
            variables.append(self.algebra.index(self._extent(span, at)))
            at = at.within(at.scope.binding(span.variable, variables[-1].poly))
        return at, (*variables, at.scope.outcome)

    def _extent(self, span: Range, at: At) -> Extent:
        low, high = (None if end is None else at.scalar(end) for end in (span.low, span.high))
        domain = span.variable.domain
        least = {n.Domain.NATURAL: ONE, n.Domain.WHOLE: ONE - 1, n.Domain.NONNEGATIVE: ONE - 1}
        if low is None and domain is n.Domain.POSITIVE:
            raise Unsupported("a fact about every positive number is not used")
        sort = Sort.INTEGER if domain.is_integer else Sort.REAL
        return Extent(sort, least.get(domain) if low is None else low, high)

    def _declare(self, fact: Fact, source: int) -> None:
        statement = _as_property(fact)
        if statement is None:
            return
        subject = statement.parts[0]
        wanted = _BUILT_IN.get(statement.property, statement.property)
        if wanted in (Property.INDEPENDENT, Property.IID):
            self._declare_independent(statement, fact, source)
            return
        members = None
        if isinstance(subject, n.Member) and subject.indices == tuple(
            s.variable for s in fact.over
        ):
            members = tuple(map(extent, self.general(fact.over)[1][:-1]))
            subject = subject.sequence
        if isinstance(subject, Variable) and (members or not fact.over):
            classes = statement.parts[1] if wanted is Property.CLASS_LABELS else subject.cols
            own = self.lowering.variables.declared.setdefault(self.algebra.name(subject), {})
            own.setdefault(wanted, Declared(source, members, self.at.scalar(classes)))

    def _declare_if_symmetric(self, fact: Fact, source: int) -> None:
        """A name for a symmetric matrix is symmetric."""
        claim = fact.statement
        if fact.over or not isinstance(claim, Claim) or claim.relation is not Relation.EQ:
            return
        name, body = claim.parts
        if not isinstance(name, Variable) or is_scalar(name) or not is_square(name):
            return
        if not any(poly for _, poly in self.cells(n.difference(body, n.Transpose(body)))):
            self._declare(Fact(Has(Property.SYMMETRIC, (name,))), source)
            self.at.scope.memo.clear()

    def _declare_independent(self, statement: Has, fact: Fact, source: int) -> None:
        subjects = [part for part in statement.parts if isinstance(part, Variable)]
        if fact.over or not subjects:
            return
        names = [self.algebra.name(subject) for subject in subjects]
        if len(statement.parts) > 1:
            self.algebra.independent.append((frozenset(names), source))
        elif statement.property is Property.IID or names[0] not in self.algebra.independent_members:
            self.algebra.independent_members[names[0]] = statement.property is Property.IID, source

    def assume(self, fact: Fact, source: int | None) -> None:
        if fact in self.known:
            return
        self.known[fact] = source
        if is_trivial(fact):
            return
        for claim in self._scalar_consequences(fact):
            with self.algebra.optional():
                at, variables = self.general(fact.over)
                poly = at.scalar(claim.left) - at.scalar(claim.right)
                signs = SIGNS[claim.relation]
                if self.algebra.sign(poly) & ~signs:
                    self.learn(poly, signs, variables, source)

    def learn(
        self, poly: Poly, signs: int, variables: tuple[Atom, ...], source: int | None
    ) -> None:
        self.lowering.signs.learn(Known(poly, signs, needed(variables, poly), source))

    def _scalar_consequences(self, fact: Fact) -> Iterator[Claim]:
        """What a fact says about signs."""
        match statement := fact.statement:
            case Claim(relation=Relation.APPROX):
                return
            case Claim(relation=Relation.EQ):
                if self._is_about_order or _is_about_counts(statement):
                    yield from [statement] * is_scalar(statement.left)
            case Claim() if is_scalar(statement.left):
                yield statement
            case Has(property=Property.INVERTIBLE | Property.POSITIVE_DEFINITE, parts=(matrix,)):
                is_definite = statement.property is Property.POSITIVE_DEFINITE
                scalars, _ = square_factors(matrix)
                yield from (Claim(scalar, Relation.NE, n.ZERO) for scalar in scalars)
                size = shape(matrix).rows
                if self._has_determinants or (size.is_Integer and size <= LARGEST_WRITTEN_OUT):
                    relation = Relation.GT if is_definite else Relation.NE
                    yield Claim(n.Determinant(matrix), relation, n.ZERO)

    @cached_property
    def _has_determinants(self) -> bool:
        return any(isinstance(node, n.Determinant) for node in self.nodes)

    @cached_property
    def _is_about_order(self) -> bool:
        goal = self.problem.goal
        return isinstance(goal, Claim) and goal.relation is not Relation.EQ


def side_conditions(fact: Fact) -> list[Fact]:
    """What must hold for the fact's expressions to have values."""
    own = (condition for part in fact.statement.parts for condition in conditions(part))
    return [Fact(condition.statement, over=fact.over + condition.over) for condition in own]


def is_trivial(fact: Fact) -> bool:
    """The commonest side condition, told quickly: that a count or a number is not zero."""
    claim = fact.statement
    if fact.over or not isinstance(claim, Claim) or claim.relation is not Relation.NE:
        return False
    is_count = isinstance(claim.left, Variable) and claim.left.domain is n.Domain.NATURAL
    return claim.right is n.ZERO and (is_count or bool(claim.left.is_Integer and claim.left))


def needed(variables: tuple[Atom, ...], poly: Poly) -> tuple[Atom, ...]:
    """Without those that the form does not mention and that surely have a value."""
    kept: list[Atom] = []
    for variable in reversed(variables):
        ends = (end for other in kept for end in extent(other).ends)
        is_mentioned = any(variable in form.free for form in (poly, *ends))
        if is_mentioned or not variable.algebra.is_inhabited(extent(variable)):
            kept.append(variable)
    return tuple(reversed(kept))


def _as_property(fact: Fact) -> Has | None:
    statement = fact.statement
    if isinstance(statement, Has):
        return statement
    if isinstance(statement, Claim) and statement.relation is Relation.EQ:
        for side, other in (statement.parts, statement.parts[::-1]):
            if other == n.Transpose(side):
                return Has(Property.SYMMETRIC, (side,))
    return None


def _is_about_counts(claim: Claim) -> bool:
    names = in_order(claim.parts)
    return all(name.domain.is_integer and name.role is Role.VALUE for name in names)

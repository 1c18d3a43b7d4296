"""What facts say of single variables, in forms that a draw can meet directly."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, ZERO, Domain, Expr, Relation, Variable
from symcheck.core.scope import free_variables
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Fact, Has, Property, Range
from symcheck.numeric.evaluate.degree import is_euclidean
from symcheck.numeric.sample.structured import Form, Structure

_FLIPPED = {Relation.LT: Relation.GT, Relation.LE: Relation.GE}
_FLIPPED |= {after: before for before, after in _FLIPPED.items()}
_DOMAINS = {
    Domain.POSITIVE: (Relation.GT, ZERO),
    Domain.NONNEGATIVE: (Relation.GE, ZERO),
    Domain.WHOLE: (Relation.GE, ZERO),
    Domain.NATURAL: (Relation.GE, ONE),
}


@dataclass(frozen=True)
class Subject:
    """A variable, or those of its members and entries that the indices name within `over`."""

    variable: Variable
    indices: tuple[Expr, ...] = ()
    entry: tuple[Expr, ...] = ()
    over: tuple[Range, ...] = ()


@dataclass(frozen=True)
class Bound:
    subject: Subject
    relation: Relation
    limit: Expr

    @property
    def is_lower(self) -> bool:
        return self.relation in (Relation.GT, Relation.GE)

    @property
    def is_strict(self) -> bool:
        return self.relation in (Relation.GT, Relation.LT)


@dataclass
class Traits:
    bounds: list[Bound] = field(default_factory=list)
    structures: list[tuple[Subject, Structure]] = field(default_factory=list)
    classes: Expr | None = None  # how many there are, if the values are class labels


def traits_of(variables: Iterable[Variable], facts: Iterable[Fact]) -> dict[Variable, Traits]:
    found: defaultdict[Variable, Traits] = defaultdict(Traits)
    for variable in variables:
        if variable.domain in _DOMAINS:
            found[variable].bounds.append(Bound(Subject(variable), *_DOMAINS[variable.domain]))
    for fact in facts:
        for bound in bounds_in(fact):
            found[bound.subject.variable].bounds.append(bound)
        for about, structure in structures_in(fact):
            found[about.variable].structures.append((about, structure))
        if (labels := _labelled(fact)) is not None:
            found[labels.variable].classes = fact.statement.parts[1]
    return found


def subject(node: Expr, over: tuple[Range, ...] = ()) -> Subject | None:
    """Bounds on the values of a function are taken to hold at all its arguments."""
    entry: tuple[Expr, ...] = ()
    if isinstance(node, n.Entry):
        node, entry = node.body, node.indices
    if isinstance(node, n.Member):
        return Subject(node.sequence, node.indices, entry, over)
    if isinstance(node, n.Call):
        return None if entry else Subject(node.function)
    return Subject(node, (), entry, over) if isinstance(node, Variable) else None


def _labelled(fact: Fact) -> Subject | None:
    statement = fact.statement
    is_labels = isinstance(statement, Has) and statement.property is Property.CLASS_LABELS
    return subject(statement.parts[0]) if is_labels else None


@lru_cache(maxsize=5000)
def bounds_in(fact: Fact) -> tuple[Bound, ...]:
    ranged = {span.variable for span in fact.over}
    found = []
    for claim in _inequalities(fact):
        about = subject(claim.left, fact.over)
        names = free_variables(claim.right)
        if about is None or about.variable in names | ranged or n.INFINITY in n.walk(claim.right):
            continue
        if names & ranged <= {*about.indices, *about.entry}:
            found.append(Bound(about, claim.relation, claim.right))
    return tuple(found)


def _inequalities(fact: Fact) -> Iterator[Claim]:
    statement = fact.statement
    if isinstance(statement, Claim) and statement.relation in _FLIPPED:
        yield from _isolated(statement.left, statement.relation, statement.right)
        yield from _isolated(statement.right, _FLIPPED[statement.relation], statement.left)
    elif _labelled(fact) is not None:
        yield Claim(statement.parts[0], Relation.GE, ONE)
        yield Claim(statement.parts[0], Relation.LE, statement.parts[1])
    elif isinstance(statement, Has) and statement.property in _SIDES:
        rows, cols = shape(statement.parts[0])
        yield from _inequalities(Fact(Claim(rows, _SIDES[statement.property], cols)))


_SIDES = {Property.FULL_COLUMN_RANK: Relation.GE, Property.FULL_ROW_RANK: Relation.LE}


def _isolated(side: Expr, relation: Relation, other: Expr) -> Iterator[Claim]:
    if isinstance(side, n.Negative):
        yield from _isolated(side.body, _FLIPPED[relation], n.Negative(other))
    elif isinstance(side, n.Plus):
        for at, term in enumerate(side.terms):
            rest = (n.Negative(part) for place, part in enumerate(side.terms) if place != at)
            yield from _isolated(term, relation, n.Plus(other, *rest))
    elif isinstance(side, n.Apply) and side.function == "abs":
        if relation in (Relation.LT, Relation.LE):
            yield from _isolated(side.arguments[0], relation, other)
            yield from _isolated(side.arguments[0], _FLIPPED[relation], n.Negative(other))
    else:
        yield Claim(side, relation, other)


@lru_cache(maxsize=5000)
def structures_in(fact: Fact) -> tuple[tuple[Subject, Structure], ...]:
    statement = fact.statement
    said: list[tuple[Expr, Structure]] = []
    if isinstance(statement, Has) and statement.property not in ABOUT_SEQUENCES:
        said = [(statement.parts[0], statement.property)]
    elif isinstance(statement, Claim) and statement.relation is Relation.EQ:
        said = [*_spelt(*statement.parts), *_spelt(*statement.parts[::-1])]
    pairs = ((subject(node, fact.over), structure) for node, structure in said)
    return tuple((about, structure) for about, structure in pairs if about and not about.entry)


ABOUT_SEQUENCES = (Property.CLASS_LABELS, Property.INDEPENDENT, Property.IID)


def _spelt(left: Expr, right: Expr) -> Iterator[tuple[Expr, Structure]]:
    """The properties that people state as equations."""
    if not is_scalar(right):
        if left == n.Transpose(right):
            yield right, Property.SYMMETRIC
        if left in (n.Times(right, right), n.Power(right, 2)):
            yield right, Property.IDEMPOTENT
    match left, right:
        case n.Transpose(body=body), n.Negative() if right.body == body:
            yield body, Property.SKEW_SYMMETRIC
        case n.Negative(body=n.Transpose(body=body)), _ if right == body:
            yield body, Property.SKEW_SYMMETRIC
        case n.Transpose(body=body), n.Inverse() if right.body == body:
            yield body, Property.ORTHOGONAL
        case n.Times(factors=(first, second)), _ if right == ONE or isinstance(right, n.Identity):
            if first == n.Transpose(second):
                yield second, Form.ORTHONORMAL_COLUMNS
            if second == n.Transpose(first):
                yield first, Form.ORTHONORMAL_ROWS
        case _ if right == ONE:
            norm = left.base if isinstance(left, n.Power) else left
            if is_euclidean(norm) and shape(norm.body).cols == ONE:
                yield norm.body, Form.ORTHONORMAL_COLUMNS

"""From statements as a front end wrote them to a problem that both engines can take."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from symcheck.core import nodes as n
from symcheck.core.adopt import adopt
from symcheck.core.conditions import is_finite
from symcheck.core.definitions import definitions_in, unfolded
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ONE, ZERO, Domain, Expr, Relation, Role, Variable
from symcheck.core.reach import within_reach
from symcheck.core.scope import (
    free_indices,
    free_variables,
    fresh,
    in_order,
    rebuild,
    rename,
    subscripts,
)
from symcheck.core.shapes import is_scalar, mismatch, positions, shape
from symcheck.core.sizes import size
from symcheck.core.statements import (
    Claim,
    Fact,
    Has,
    Problem,
    Property,
    Range,
    Statement,
)

_ANY_SHAPE = (Property.FULL_COLUMN_RANK, Property.FULL_ROW_RANK, Property.CLASS_INDICATOR)
_ABOUT_SEQUENCES = (Property.CLASS_LABELS, Property.INDEPENDENT, Property.IID)


def prepare(goal: Statement, facts: Iterable[Fact] = ()) -> Problem:
    """Adopt stock SymPy, apply the conventions on sizes and indices, and check every shape.

    Probability stays as written: each engine makes it plain, and then calls `prepared`.
    Raises `IllFormed` or `Unsupported`.
    """
    return prepared(adopted(goal, facts))


def adopted(goal: Statement, facts: Iterable[Fact] = ()) -> Problem:
    return _with_own_variables(Problem(goal, tuple(facts)).map(adopt))


@lru_cache(maxsize=512)
def prepared(problem: Problem) -> Problem:
    """The same for a problem that is adopted already. Its gloss is kept."""
    gloss = problem.gloss
    _refuse_namesakes(problem)
    problem = _with_equal_sizes_merged(_with_counts_typed(problem))
    _refuse_bound_sizes(problem)
    checked = tuple(_ranged(replace(f, statement=_checked(f.statement))) for f in problem.facts)
    problem = _with_own_variables(within_reach(Problem(_checked(problem.goal), checked, gloss)))
    plain = unfolded(problem)
    for statement in (plain.goal, *(fact.statement for fact in plain.facts)):
        _checked(statement)
    return Problem(problem.goal, (*problem.facts, *_implied_ranges(plain)), problem.gloss)


def _nodes(parts: Iterable[Expr]) -> Iterator[Expr]:
    return n.walk(n.Plus(*parts))


def _refuse_namesakes(problem: Problem) -> None:
    parts = list(problem.goal.parts)
    for fact in (fact for fact in problem.facts if isinstance(fact.statement, Claim)):
        bound = {span.variable for span in fact.over}
        parts += [name for name in in_order(fact.statement.parts) if name not in bound]
    seen: dict[tuple[str, Role], Variable] = {}
    for variable in in_order(parts):
        if seen.setdefault((variable.name, variable.role), variable) != variable:
            raise Unsupported(f"two different symbols are named ${variable.name}$: declare it once")


def _refuse_bound_sizes(problem: Problem) -> None:
    """A matrix has one shape, which cannot follow a variable that is summed over or put in."""
    binders = (node for node in _nodes(problem.parts) if isinstance(node, n.Binder))
    bound = [(binder.variable, [binder.body]) for binder in binders]
    bound += [(x.variable, [*fact.statement.parts]) for fact in problem.facts for x in fact.over]
    for variable, parts in bound:
        for name in in_order(parts):
            if variable in free_variables(name) - {name}:
                raise Unsupported(
                    f"${variable.name}$ is bound here, and also gives the size of "
                    f"${name.name}$: use another letter"
                )


def _with_own_variables(problem: Problem) -> Problem:
    """The `y` of "for all y" is not the `y` that is defined."""
    defined = definitions_in(problem.facts)

    def renamed(fact: Fact) -> Fact:
        taken = in_order(problem.parts) if any(x.variable in defined for x in fact.over) else []
        names = {x.variable: fresh(x.variable, taken) for x in fact.over if x.variable in defined}
        return fact.map(lambda part: rename(part, names)) if names else fact

    return replace(problem, facts=tuple(map(renamed, problem.facts)))


def _sizes(parts: Sequence[Expr]) -> set[Variable]:
    lengths: list[Expr] = []
    for node in _nodes(parts):
        if isinstance(node, Variable | n.Ones | n.Zeros | n.Computed):
            lengths += [node.rows, node.cols]
        elif isinstance(node, n.Identity):
            lengths.append(node.size)
    return set(in_order(lengths))


def _with_counts_typed(problem: Problem) -> Problem:
    """Sizes start at 1, and so does an undeclared letter that ends a sum or is an index."""
    sizes = _sizes(problem.parts)
    counted: list[Expr] = []
    for node in _nodes(problem.parts):
        counted += subscripts(node)
        if isinstance(node, n.Sum | n.Product):
            counted += [node.low, node.high]
    counts = {name for part in counted for name in _letters(part) if not name.domain.is_integer}
    if any(name.domain is Domain.COMPLEX or not is_scalar(name) for name in counts | sizes):
        raise Unsupported("a size or an index must be a whole number")
    retyped = [name for name in counts | sizes if name.domain is not Domain.NATURAL]
    whole = {name for name in counts - sizes if _may_be_zero(name, problem.facts)}
    names = {x: x.but(domain=Domain.WHOLE if x in whole else Domain.NATURAL) for x in retyped}
    return problem.map(lambda part: rename(part, names)) if names else problem


def _may_be_zero(count: Variable, facts: Iterable[Fact]) -> bool:
    """Whoever says that a count is at least 0 means 0 to be one of its values."""
    allowing = [Claim(count, sign, ZERO) for sign in (Relation.GE, Relation.EQ)]
    allowing.append(Claim(ZERO, Relation.LE, count))
    return count.domain is Domain.NONNEGATIVE or any(x.statement in allowing for x in facts)


def _letters(count: Expr) -> list[Variable]:
    """The letters that a count is a polynomial in; `x` in `floor(x)` may be any real."""
    if isinstance(count, Variable):
        return [count]
    if isinstance(count, n.Plus | n.Negative | n.Times):
        return [name for part in count.args for name in _letters(part)]
    return []


def _with_equal_sizes_merged(problem: Problem) -> Problem:
    """After `p = K`, a p x K matrix is square."""
    sizes = _sizes(problem.parts)
    merged: dict[Variable, Expr] = {}
    facts = list(problem.facts)
    for at, fact in enumerate(facts):
        statement = fact.statement
        if isinstance(statement, Has) or fact.over or sizes.isdisjoint(statement.parts):
            continue
        if isinstance(statement, Claim) and statement.relation is not Relation.EQ:
            continue
        left, right = (rename(side, merged) for side in statement.parts)
        for name, value in ((left, right), (right, left)):
            if name in sizes and _gives_size(name, value):
                merged[name] = value
                equation = Claim(statement.parts[0], Relation.EQ, statement.parts[1])
                facts[at] = replace(fact, statement=equation)
                break
    if not merged:
        return problem
    resized = Problem(problem.goal, tuple(facts)).map(lambda part: _resize(part, merged))
    return _with_counts_typed(resized)


def _gives_size(name: Variable, value: Expr) -> bool:
    try:
        return name not in free_variables(size(value)) | free_variables(value) and is_scalar(value)
    except Unsupported:
        return False


def _resize(node: Expr, merged: dict[Variable, Expr]) -> Expr:
    """Replace sizes in shapes alone; elsewhere their equations speak for them."""
    if isinstance(node, Variable | n.Ones | n.Zeros | n.Identity):
        return rebuild(node, lambda length: rename(length, merged))
    return rebuild(node, lambda part: _resize(part, merged))


def _checked(statement: Any) -> Any:
    """The statement with each bare 0 given the shape that fits, once its shapes agree."""
    statement = statement.map(_with_zero_blocks)
    if isinstance(statement, Has):
        _check_property(statement)
        return statement
    left, right = statement.parts
    if isinstance(statement, Claim):
        left, right = _fitted(left, right), _fitted(right, left)
        statement = Claim(left, statement.relation, right)
        if statement.relation not in (Relation.EQ, Relation.NE) and not is_scalar(left):
            raise Unsupported("an order between matrices is not supported: compare entries")
    if shape(left) != shape(right):
        raise mismatch("the two sides differ in shape", statement, left, right)
    return statement


def _fitted(side: Expr, other: Expr) -> Expr:
    return n.Zeros(*shape(other)) if side == ZERO and not is_scalar(other) else side


@lru_cache(maxsize=20_000)
def _with_zero_blocks(node: Expr) -> Expr:
    node = rebuild(node, _with_zero_blocks)
    if not isinstance(node, n.Block) or ZERO not in node.cells:
        return node

    def length(cells: Iterable[Expr], axis: int) -> Expr:
        return next((shape(cell)[axis] for cell in cells if cell != ZERO), ONE)

    widths = [length(column, 1) for column in zip(*node.grid, strict=True)]
    cells = [
        _fitted(cell, n.Zeros(length(row, 0), width))
        for row in node.grid
        for cell, width in zip(row, widths, strict=True)
    ]
    return n.Block(node.width, *cells)


def _check_property(statement: Has) -> None:
    if statement.property in _ABOUT_SEQUENCES:
        return
    (subject,) = statement.parts
    rows, cols = shape(subject)
    if rows != cols and statement.property not in _ANY_SHAPE:
        raise mismatch(f"only a square matrix can be {statement.property}", statement, subject)


def _ranged(fact: Fact) -> Fact:
    """Give each index of a fact its ends."""
    over = []
    for span in fact.over:
        if span.variable.domain is Domain.NATURAL and span.low is None and span.high is None:
            lengths = _lengths_indexed(fact.statement.parts, span.variable)
            span = Range(span.variable, ONE, lengths[0] if lengths else None)
        elif span.variable.domain is Domain.NATURAL and span.low is None:
            span = replace(span, low=ONE)
        over.append(span)
    return replace(fact, over=tuple(over))


def _lengths_indexed(parts: Iterable[Expr], index: Variable) -> list[Expr]:
    holders = (node for node in _nodes(parts) if index in free_variables(node))
    return [length for node in holders for at, length in positions(node) if at == index]


def _implied_ranges(problem: Problem) -> Iterator[Fact]:
    """A free index runs over the range that the sums give its place: the k in d/dx_k sum x_i."""
    ranges: defaultdict[object, set[tuple[Expr, Expr]]] = defaultdict(set)
    for node in _nodes(problem.parts):
        if isinstance(node, n.Sum | n.Product) and is_finite(node):
            for place in _places(node.body, node.variable):
                ranges[place].add((node.low, node.high))
    indices = free_indices(problem.goal.parts)
    stated = [fact.statement for fact in problem.facts if not fact.over]
    # Unlike `i > n`, `i < j` leaves the range to be implied.
    bounds = [x for x in stated if isinstance(x, Claim) and not set(x.parts) <= set(indices)]
    for index in indices:
        if any(index in bound.parts and bound.relation is not Relation.NE for bound in bounds):
            continue
        found = {
            ends
            for part in problem.goal.parts
            for at in _places(part, index)
            for ends in ranges[at]
        }
        if len(found) == 1:
            ((low, high),) = found
            if set(in_order([low, high])) <= set(in_order(problem.parts)) - {index}:
                label = "the range of the sums"
                if low != ONE:
                    yield Fact(Claim(index, Relation.GE, low), label)
                yield Fact(Claim(index, Relation.LE, high), label)


def _places(part: Expr, index: Variable) -> list[object]:
    """Where a free index stands: as which subscript of which sequence, or in which delta."""
    if index not in free_variables(part):
        return []
    if isinstance(part, n.Binder) and part.variable == index:
        return []
    found = [place for child in n.children(part) for place in _places(child, index)]
    if isinstance(part, n.Member):
        found += [(part.sequence, at) for at, used in enumerate(part.indices) if used == index]
    if isinstance(part, n.Indicator) and part.relation is Relation.EQ and index in part.args:
        found.append(part)
    return found

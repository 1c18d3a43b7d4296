"""Moves worth trying on an equation between matrices."""

from collections.abc import Iterator

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Relation
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Has, Property
from symcheck.prove.certificate import Gram, Move, Multiply, Penrose
from symcheck.prove.checker import Checker
from symcheck.prove.factors import factors, is_square, square_factors, transposed
from symcheck.prove.lemmas import identity
from symcheck.prove.properties import DEFINITE, INJECTIVE, INVERTIBLE

_CANCELLABLE = (DEFINITE, INVERTIBLE, INJECTIVE, Property.ORTHOGONAL, Property.FULL_ROW_RANK)


def move_lists(checker: Checker) -> Iterator[tuple[Move, ...]]:
    yield ()
    goal = checker.theory.problem.goal
    if not isinstance(goal, Claim) or goal.relation is not Relation.EQ:
        return
    sides = enumerate(goal.parts)
    yield from ((Penrose(at),) for at, side in sides if isinstance(side, n.Pseudoinverse))
    rows, cols = shape(goal.left)
    lefts = [Multiply(matrix, True) for matrix in _outer_inverses(goal.parts, 0)]
    rights = [Multiply(matrix, False) for matrix in _outer_inverses(goal.parts, -1)]
    yield from ((move,) for move in lefts + rights)
    yield from ((left, right) for left in lefts[:2] for right in rights[:2])
    has, matrices = checker.properties.has, _cancellable(checker)
    for matrix in matrices:
        for move, inner, wanted in (
            (Multiply(matrix, True), rows, INJECTIVE),
            (Multiply(matrix, False), cols, Property.FULL_ROW_RANK),
        ):
            fits = inner != n.ONE and shape(matrix)[move.on_left] == inner
            if fits and move not in lefts + rights and has(wanted, matrix):
                yield (move,)
    if not is_scalar(goal.left):
        square = (matrix for matrix in matrices if shape(matrix) == (rows, rows))
        yield from ((Gram(matrix),) for matrix in square if has(DEFINITE, matrix))
        yield (Gram(identity(rows)),)


def _cancellable(checker: Checker) -> list[Expr]:
    """Matrices that the facts suggest may be cancelled."""
    found: dict[object, Expr] = {}
    for fact in checker.theory.known:
        statement = fact.statement
        if isinstance(statement, Has) and statement.property in _CANCELLABLE and not fact.over:
            matrix = statement.parts[0]
            for run in square_factors(matrix)[1] if is_square(matrix) else [matrix]:
                for spelling in (run, transposed(run)):
                    found.setdefault(checker.properties.key(spelling), spelling)
    return list(found.values())


def _outer_inverses(sides: tuple[Expr, ...], end: int) -> list[Expr]:
    """The matrices whose inverses stand first (or last) in a term of one of the sides."""
    found = []
    pending = [side for side in sides if not is_scalar(side)]
    for node in pending:
        if isinstance(node, n.Plus):
            pending += node.terms
        elif isinstance(node, n.Inverse):
            found += [] if is_scalar(node) else [node.body]
        elif isinstance(node, n.Transpose) and isinstance(node.body, n.Inverse):
            found.append(transposed(node.body.body))
        elif (chain := factors(node)[1]) and chain[end] != node:
            pending.append(chain[end])
    return list(dict.fromkeys(found))

"""Which moves and steps to try, and in what order."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from symcheck.core import nodes as n
from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.core.nodes import Expr, Relation
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Has, Property
from symcheck.prove.certificate import (
    BadCertificate,
    Certificate,
    Checker,
    Clear,
    Gram,
    Move,
    Multiply,
    Penrose,
    Replace,
    Step,
    Subtract,
    coefficient_of,
)
from symcheck.prove.factors import factors, is_square, square_factors, transposed
from symcheck.prove.lemmas import identity
from symcheck.prove.matching import signature
from symcheck.prove.normal.polynomial import NIL, NONZERO, Atom, Poly, nested_atoms
from symcheck.prove.normal.summation import SUM
from symcheck.prove.search.combination import Combination
from symcheck.prove.search.rows import Pattern, patterns

MOST_REPLACEMENTS, MOST_MOVES = 6, 10
Script = tuple[Step, ...]


class Search:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._theory = checker.theory
        self._combinations: dict[Poly, Combination] = {}

    def find(self, most_rows: int, with_moves: bool) -> Certificate | None:
        """What was found with fewer rows is kept, so calling again with more repeats nothing."""
        for moves in islice(self._move_lists(), MOST_MOVES if with_moves else 1):
            try:
                scripts = self._scripts(moves, most_rows)
            except OutOfBudget:
                raise
            except (BadCertificate, Unsupported):
                continue
            if scripts is not None:
                return Certificate(moves, scripts)
        return None

    def _scripts(self, moves: tuple[Move, ...], most_rows: int) -> tuple[Script, ...] | None:
        scripts = []
        for poly, signs in self._checker.blocks(moves):
            script = self._script(poly, signs, most_rows)
            if script is None:
                return None
            scripts.append(script)
        return tuple(scripts)

    def _script(self, poly: Poly, signs: int, most_rows: int) -> Script | None:
        for before, form in self._forms(poly, signs):
            if self._checker.is_evident(form, signs):
                return before
            if signs in (NIL, NONZERO):
                plain, form = form, self._checker.after(Clear(), form, signs)
                before += (Clear(),) * (form != plain)
                if self._checker.is_evident(form, signs):
                    return before
            if most_rows and self._patterns:
                if form not in self._combinations:
                    self._combinations[form] = Combination(self._checker, self._patterns, form)
                combination = self._combinations[form]
                combination.solve(most_rows, wander=signs == NIL)
                if self._checker.is_evident(Poly(dict(combination.left)), signs):
                    return (*before, Subtract(combination.rows()))
            if not most_rows:
                break
        return None

    @cached_property
    def _patterns(self) -> list[Pattern]:
        algebra = self._checker.algebra
        return [found for own in self._checker.hypotheses for found in patterns(algebra, own)]

    def _forms(self, poly: Poly, signs: int) -> Iterator[tuple[Script, Poly]]:
        """The form, and what it becomes when atoms that rows cannot reach are replaced."""
        yield (), poly
        pending: list[tuple[Script, Poly]] = [((), poly)]
        seen = {poly}
        while pending and len(seen) <= MOST_REPLACEMENTS:
            before, form = pending.pop()
            used = [step.hypothesis for step in before if isinstance(step, Replace)]
            for step in self._replacements(form, signs):
                if step.hypothesis in used or len(seen) > MOST_REPLACEMENTS:
                    continue
                changed = form
                with self._checker.algebra.optional():
                    changed = self._checker.after(step, form, signs)
                if changed not in seen:
                    seen.add(changed)
                    pending.append(((*before, step), changed))
                    yield pending[-1]

    def _replacements(self, poly: Poly, signs: int) -> Iterator[Replace]:
        everything = nested_atoms(poly)
        walls = [atom for atom in everything if atom.kind is not SUM and _is_wall(atom)]
        hidden = {signature(a) for wall in walls for arg in wall.args for a in nested_atoms(arg)}
        present = set(map(signature, everything))
        for step in self._solvable:
            is_opaque = any(map(_is_wall, step.hypothesis.poly.atoms))
            if signature(step.atom) in (present if signs != NIL or is_opaque else hidden):
                yield step

    @cached_property
    def _solvable(self) -> list[Replace]:
        found = []
        for hypothesis in self._checker.hypotheses:
            for atom in hypothesis.poly.atoms:
                slope = coefficient_of(atom, hypothesis.poly)
                if (
                    slope
                    and atom.free >= set(hypothesis.variables)
                    and atom not in nested_atoms(hypothesis.poly - slope * atom.poly)
                    and self._checker.algebra.is_nonzero(slope)
                ):
                    found.append(Replace(hypothesis, atom))
        return sorted(
            found, key=lambda step: len(coefficient_of(step.atom, step.hypothesis.poly).atoms)
        )

    def _move_lists(self) -> Iterator[tuple[Move, ...]]:
        yield ()
        goal = self._theory.problem.goal
        if not isinstance(goal, Claim) or goal.relation is not Relation.EQ:
            return
        for side, node in enumerate(goal.parts):
            if isinstance(node, n.Pseudoinverse):
                yield (Penrose(side),)
        if is_scalar(goal.left):
            return
        rows, cols = shape(goal.left)
        inverted = [_outer_inverses(goal.parts, end) for end in (0, -1)]
        lefts = [Multiply(matrix, True) for matrix in inverted[0]]
        rights = [Multiply(matrix, False) for matrix in inverted[1]]
        yield from ((move,) for move in lefts + rights)
        yield from (
            (left, right) for left in lefts[:2] for right in rights[:2] if len(lefts + rights) > 1
        )
        has = self._checker.properties.has
        for matrix in self._cancellable:
            if (
                rows != n.ONE
                and shape(matrix).cols == rows
                and matrix not in inverted[0]
                and has(Property.FULL_COLUMN_RANK, matrix)
            ):
                yield (Multiply(matrix, True),)
            if (
                cols != n.ONE
                and shape(matrix).rows == cols
                and matrix not in inverted[1]
                and has(Property.FULL_ROW_RANK, matrix)
            ):
                yield (Multiply(matrix, False),)
        for matrix in self._cancellable:
            if shape(matrix) == (rows, rows) and has(Property.POSITIVE_DEFINITE, matrix):
                yield (Gram(matrix),)
        yield (Gram(identity(rows)),)

    @cached_property
    def _cancellable(self) -> list[Expr]:
        """Matrices that the facts suggest may be cancelled."""
        found = []
        for fact in self._theory.known:
            statement = fact.statement
            if isinstance(statement, Has) and statement.property in _CANCELLABLE and not fact.over:
                matrix = statement.parts[0]
                for run in square_factors(matrix)[1] if is_square(matrix) else [matrix]:
                    found += [run] if statement.property in _SYMMETRIC else [run, transposed(run)]
        return list(dict.fromkeys(found))


_SYMMETRIC = (Property.POSITIVE_DEFINITE,)
_CANCELLABLE = (
    *_SYMMETRIC,
    Property.INVERTIBLE,
    Property.ORTHOGONAL,
    Property.FULL_COLUMN_RANK,
    Property.FULL_ROW_RANK,
)


def _is_wall(atom: Atom) -> bool:
    """Whether rows cannot reach into the atom's arguments."""
    return bool(atom.args) and atom.kind.name not in ("sum", "entry", "sym", "delta", "label")


def _outer_inverses(sides: tuple[Expr, ...], end: int) -> list[Expr]:
    """The matrices whose inverses stand first (or last) in a term of one of the sides."""
    found = []
    pending = list(sides)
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

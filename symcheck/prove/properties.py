"""Named rules: when a matrix is injective, invertible or definite. Trusted.

Injective is short for "has full column rank". Matrices are compared in normal form, so a fact
applies however its subject is spelt. Every subject must be defined.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Relation
from symcheck.core.shapes import chains, is_scalar, shape
from symcheck.core.statements import Claim, Has, Property
from symcheck.prove.factors import factors, is_square, times, transposed
from symcheck.prove.normal.grids import grid_atom
from symcheck.prove.normal.polynomial import NEGATIVE, NIL, POSITIVE, Atom
from symcheck.prove.normal.powers import DIVISOR, cleared
from symcheck.prove.theory import Theory

INJECTIVE, INVERTIBLE = Property.FULL_COLUMN_RANK, Property.INVERTIBLE
DEFINITE, SEMIDEFINITE = Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE
DEEPEST = 8
_IMPLIED = {
    DEFINITE: (DEFINITE, SEMIDEFINITE, INJECTIVE),
    INVERTIBLE: (INJECTIVE,),
    Property.ORTHOGONAL: (INJECTIVE,),
}


class Properties:
    def __init__(self, theory: Theory) -> None:
        self._theory = theory
        self._keys: dict[Expr, Atom | Expr] = {}
        self._fractions: list[Expr] = []
        self._shown: set[tuple[Property, Atom | Expr]] = set()
        self._tried: set[tuple[Property, Expr]] = set()
        self._depth = 0
        self._rules: dict[Property, Callable[[Expr], bool]] = {
            INJECTIVE: self._is_injective,
            DEFINITE: self._is_definite,
            SEMIDEFINITE: self._is_semidefinite,
        }

    def has(self, wanted: Property, node: Expr) -> bool:
        if wanted is Property.FULL_ROW_RANK:
            return self.has(INJECTIVE, transposed(node))
        if wanted not in (*self._rules, INVERTIBLE):
            return False
        if wanted is INVERTIBLE:
            either = self.has(INJECTIVE, node) or self.has(INJECTIVE, transposed(node))
            return is_square(node) and either
        stated = self._stated
        goal = wanted, self.key(node)
        if goal in stated:
            self._theory.cite(stated[goal])
            return True
        if goal in self._shown:
            return True
        if (wanted, node) in self._tried or self._depth > DEEPEST:
            return False
        if not self._depth:
            self._tried.clear()  # what failed only for running in a circle may now succeed
        self._tried.add((wanted, node))
        self._depth += 1
        try:
            holds = self._rules[wanted](node) or self._by_equation(wanted, node)
        finally:
            self._depth -= 1
        if holds:
            self._shown.add(goal)
        return holds

    def key(self, node: Expr) -> Atom | Expr:
        """Equal only for equal matrices."""
        if node not in self._keys:
            key = node
            with self._theory.algebra.optional():
                key = grid_atom(self._theory.algebra, self._theory.at.grid(node))
                if _has_divisor(key):
                    self._fractions.append(node)
                others = self._keys if _has_divisor(key) else self._fractions
                key = next(
                    (self._keys[o] for o in others if o != node and self._cancels(node, o)), key
                )
            self._keys[node] = key
        return self._keys[node]

    def _cancels(self, left: Expr, right: Expr) -> bool:
        """Fractions have no single normal form, so they are compared by clearing."""
        if shape(left) != shape(right):
            return False
        return not any(cleared(poly) for _, poly in self._theory.cells(n.difference(left, right)))

    def _same(self, left: Expr, right: Expr) -> bool:
        return left == right or (shape(left) == shape(right) and self.key(left) is self.key(right))

    @cached_property
    def _stated(self) -> dict[tuple[Property, Atom | Expr], int | None]:
        found: dict[tuple[Property, Atom | Expr], int | None] = {}
        for fact, source in self._theory.known.items():
            if isinstance(fact.statement, Has) and not fact.over:
                for wanted, node in _consequences(fact.statement):
                    found.setdefault((wanted, self.key(node)), source)
        return found

    @cached_property
    def _equal(self) -> dict[Atom | Expr, list[tuple[Expr, int | None]]]:
        found = defaultdict(list)
        for fact, source in self._theory.known.items():
            claim = fact.statement
            is_equation = isinstance(claim, Claim) and claim.relation is Relation.EQ
            if is_equation and not fact.over and not is_scalar(claim.parts[0]):
                for sides in (claim.parts, tuple(map(transposed, claim.parts))):
                    for side, other in (sides, sides[::-1]):
                        found[self.key(side)].append((other, source))
        return dict(found)

    def _by_equation(self, wanted: Property, node: Expr) -> bool:
        for other, source in self._equal.get(self.key(node), ()):
            if self.has(wanted, other):
                self._theory.cite(source)
                return True
        return False

    def _is_injective(self, node: Expr) -> bool:
        if is_scalar(node):
            return not self._theory.sign(node) & NIL
        scalars, chain = factors(node)
        if scalars or len(chain) > 1:
            holds = all(self.has(INJECTIVE, factor) for factor in scalars + chain)
        else:
            holds = self._is_evidently_injective(chain[0])
        if holds or (is_square(node) and self.has(DEFINITE, node)):
            return True
        if is_square(node) and self.has(INJECTIVE, transposed(node)):
            return True
        if shape(node).cols == n.ONE and self.has(INJECTIVE, n.Times(transposed(node), node)):
            return True
        return any(self.has(INJECTIVE, product) for product in self._products_ending_in(node))

    def _is_evidently_injective(self, node: Expr) -> bool:
        match node:
            case n.Identity() | n.Inverse() | n.Transpose(body=n.Identity() | n.Inverse()):
                return True
            case n.Ones():
                return bool(node.cols == n.ONE)
            case n.Block() if node.width == 1:
                return any(self.has(INJECTIVE, cell) for cell in node.cells)
            case n.Kronecker():
                return all(self.has(INJECTIVE, part) for part in node.args)
        return is_square(node) and not self._theory.sign(n.Determinant(node)) & NIL

    def _products_ending_in(self, node: Expr) -> Iterator[Expr]:
        """If L A is injective, so is A. Products are taken from the equations."""
        for others in self._equal.values():
            for product, _ in others:
                chain = factors(product)[1]
                if any(self._same(times(chain[start:]), node) for start in range(1, len(chain))):
                    yield product

    def _is_definite(self, node: Expr) -> bool:
        if is_scalar(node) and self._theory.sign(node) == POSITIVE:
            return True
        if self._is_form(node, DEFINITE):
            return True
        return self.has(SEMIDEFINITE, node) and self.has(INJECTIVE, node)

    def _is_semidefinite(self, node: Expr) -> bool:
        if is_scalar(node) and not self._theory.sign(node) & NEGATIVE:
            return True
        return self._is_form(node, SEMIDEFINITE)

    def _is_form(self, node: Expr, wanted: Property) -> bool:
        """Whether the way in which the node is built makes it definite, or semidefinite."""
        is_weak = wanted is SEMIDEFINITE
        match node:
            case n.Identity():
                return True
            case n.Inverse() | n.Transpose():
                return self.has(SEMIDEFINITE, node.body) and (
                    isinstance(node, n.Inverse) or self.has(wanted, node.body)
                )
            case n.Plus():
                every = all(self.has(SEMIDEFINITE, term) for term in node.terms)
                return every and any(self.has(wanted, term) for term in node.terms)
            case n.Ratio():
                return self.has(DEFINITE, node.denominator) and self.has(wanted, node.numerator)
            case n.Kronecker():
                return all(self.has(wanted, part) for part in node.args)
            case n.Determinant() | n.Trace():
                return self.has(wanted, node.body)
            case n.Variance() | n.Norm() | n.Zeros():
                return is_weak
            case n.Ones():
                return is_weak and is_square(node)
            case n.Power(exponent=exponent) if exponent.is_Integer:
                is_square_of_scalar = exponent % 2 == 0 and is_scalar(node)
                return (is_weak and is_square_of_scalar) or self.has(wanted, node.base)
            case n.Times():
                return self._is_product_form(node, wanted)
        return False

    def _is_product_form(self, node: n.Times, wanted: Property) -> bool:
        """Scalars of the right sign, times B' S B."""
        scalars, chain = factors(node) if not is_scalar(node) else _scalar_factors(node)
        if not all(self.has(wanted, scalar) for scalar in scalars):
            return False
        if len(chain) <= 1:
            return all(self.has(wanted, factor) for factor in chain)
        for length in range(len(chain) // 2, 0, -1):
            left, right = times(chain[:length]), times(chain[-length:])
            middle = chain[length:-length]
            if (
                self._same(transposed(left), right)
                and (not middle or self.has(wanted, times(middle)))
                and (wanted is SEMIDEFINITE or self.has(INJECTIVE, right))
            ):
                return True
        return False


def _has_divisor(grid: Atom) -> bool:
    return any(atom.kind is DIVISOR for cell in grid.args for atom in cell.atoms)


def _scalar_factors(node: n.Times) -> tuple[list[Expr], list[Expr]]:
    """Of a product that is a scalar: its scalars, and its chain if it has just one."""
    *runs, last = chains(node)
    if len(last) == 1:
        return [times(run) for run in chains(node)], []
    parts = [factors(factor) for factor in last]
    scalars = [*map(times, runs), *(scalar for own, _ in parts for scalar in own)]
    return scalars, [factor for _, chain in parts for factor in chain]


def _consequences(statement: Has) -> Iterator[tuple[Property, Expr]]:
    subject, stated = statement.parts[0], statement.property
    if len(statement.parts) > 1 or stated in (Property.INDEPENDENT, Property.IID):
        return
    if stated is Property.FULL_ROW_RANK:
        subject, stated = transposed(subject), INJECTIVE
    for implied in _IMPLIED.get(stated, (stated,)):
        yield implied, subject
        if implied is INJECTIVE:
            for matrix in (subject, transposed(subject))[: 1 + is_square(subject)]:
                chain = factors(matrix)[1]
                yield from ((INJECTIVE, times(chain[start:])) for start in range(len(chain)))

"""Certificates, and the checker that alone makes a `Proof` of one. Trusted, and does no search.

Moves turn the goal into claims that imply it. Each block of each claim then has a script: steps
that keep its sign, after which the sign is evident. A wrong guess costs a proof, never soundness.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Relation
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Has, Property
from symcheck.prove import lemmas
from symcheck.prove.hypotheses import Hypothesis, hypotheses
from symcheck.prove.matching import matches
from symcheck.prove.normal.algebra import INDEX, Sort, extent
from symcheck.prove.normal.polynomial import NEGATIVE, NIL, Atom, Poly, total
from symcheck.prove.normal.powers import cleared, reciprocal
from symcheck.prove.normal.signs import fits
from symcheck.prove.normal.substitution import opened, rewritten, substitute
from symcheck.prove.normal.summation import summed, with_deltas_applied
from symcheck.prove.properties import DEFINITE, INJECTIVE, Properties
from symcheck.prove.theory import SIGNS, Theory


class BadCertificate(Exception):
    pass


@dataclass(frozen=True)
class Multiply:
    """Both sides, by a matrix that can be cancelled again."""

    matrix: Expr
    on_left: bool


@dataclass(frozen=True)
class Gram:
    """Z = 0 if Z' S Z = 0, for a positive definite S."""

    matrix: Expr


@dataclass(frozen=True)
class Penrose:
    """One side is a pseudoinverse; the other meets the equations that single it out."""

    side: int


Move = Multiply | Gram | Penrose


@dataclass(frozen=True)
class Row:
    """A hypothesis at these values, times a multiplier, summed over the indices: it is zero."""

    hypothesis: Hypothesis
    values: tuple[Poly, ...]
    indices: tuple[Atom, ...]
    multiplier: Poly


@dataclass(frozen=True)
class Subtract:
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Replace:
    """Solve a hypothesis for an atom, and put the solution in wherever that atom stands."""

    hypothesis: Hypothesis
    atom: Atom


@dataclass(frozen=True)
class Clear:
    """Multiply by the divisors. For equations only."""


Step = Subtract | Replace | Clear


@dataclass(frozen=True)
class Certificate:
    moves: tuple[Move, ...]
    scripts: tuple[tuple[Step, ...], ...]


@dataclass(frozen=True)
class Accepted:
    """A certificate that passed, with the positions of the facts that it may rest on."""

    certificate: Certificate
    sources: frozenset[int]


def _require(holds: bool, complaint: str) -> None:
    if not holds:
        raise BadCertificate(complaint)


class Checker:
    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self.algebra = theory.algebra
        self.properties = Properties(theory)

    @cached_property
    def hypotheses(self) -> list[Hypothesis]:
        return hypotheses(self.theory, self.properties)

    def check(self, certificate: Certificate) -> Accepted:
        """Raises `BadCertificate` unless it proves the theory's goal."""
        blocks = list(self.blocks(certificate.moves))
        _require(len(blocks) == len(certificate.scripts), "each block needs a script")
        for (poly, signs), script in zip(blocks, certificate.scripts, strict=True):
            for step in script:
                poly = self.after(step, poly, signs)
                self._cite(step)
            _require(self.is_evident(poly, signs), "something is left over")
        return Accepted(certificate, frozenset(self.algebra.used))

    def is_evident(self, poly: Poly, signs: int) -> bool:
        return not poly if signs == NIL else not self.algebra.sign(poly) & ~signs

    def _cite(self, step: Step) -> None:
        for hypothesis in hypotheses_of(step):
            self.theory.cite(hypothesis.source)

    def blocks(self, moves: Sequence[Move]) -> Iterator[tuple[Poly, int]]:
        """The forms to be settled after these moves, each with the signs that it may have."""
        claims = self._claims()
        for move in moves:
            _require(
                len(claims) == 1 and claims[0].relation is Relation.EQ, "a move needs an equation"
            )
            claims = self._moved(move, claims[0])
        for claim in claims:
            _require(claim.relation in SIGNS, "an approximation is not proved")
            _require(claim.relation is Relation.EQ or is_scalar(claim.left), "an order of matrices")
            for _, poly in self.theory.cells(n.difference(*claim.parts)):
                yield poly, SIGNS[claim.relation]

    def _claims(self) -> list[Claim]:
        goal = self.theory.problem.goal
        if isinstance(goal, Claim):
            return [goal]
        assert isinstance(goal, Has)
        equations = lemmas.defining_equations(goal)
        if not equations:
            is_plain = len(goal.parts) == 1 and goal.property not in _ABOUT_LAWS
            _require(
                is_plain and self.properties.has(goal.property, goal.parts[0]), "no rule applies"
            )
        return equations

    def _moved(self, move: Move, claim: Claim) -> list[Claim]:
        gap = n.difference(*claim.parts)
        if isinstance(move, Penrose):
            inverse, candidate = claim.parts[move.side], claim.parts[1 - move.side]
            _require(isinstance(inverse, n.Pseudoinverse), "that side is no pseudoinverse")
            return lemmas.penrose(inverse.body, candidate)
        _require(self.theory.is_defined(move.matrix), "the matrix may not be defined")
        is_right = isinstance(move, Multiply) and not move.on_left
        inner = shape(move.matrix).rows if is_right else shape(move.matrix).cols
        _require(inner == shape(gap)[is_right], "the matrix does not fit")
        if isinstance(move, Gram):
            wanted, chain = DEFINITE, [n.Transpose(gap), move.matrix, gap]
        elif is_right:
            wanted, chain = Property.FULL_ROW_RANK, [gap, move.matrix]
        else:
            wanted, chain = INJECTIVE, [move.matrix, gap]
        _require(
            self.properties.has(wanted, move.matrix), f"the matrix is not known to be {wanted}"
        )
        product = n.Times(*chain)
        return [lemmas.equal(product, n.Zeros(*shape(product)))]

    def after(self, step: Step, poly: Poly, signs: int) -> Poly:
        _require(all(h in self.hypotheses for h in hypotheses_of(step)), "an unknown hypothesis")
        if isinstance(step, Clear):
            _require(bool(signs & NEGATIVE) == bool(signs >> 2), "clearing may turn an inequality")
            return cleared(poly)
        if isinstance(step, Replace):
            return with_deltas_applied(self._replaced(step, poly))
        return poly - total(map(self.value, step.rows))

    def value(self, row: Row) -> Poly:
        values = dict(zip(row.hypothesis.variables, row.values, strict=True))
        _require(fits(self.algebra, values), "a value is out of range")
        _require(all(map(self._is_defined, (row.multiplier, *row.values))), "a divisor may be zero")
        _require(_can_be_summed(row.indices), "these indices cannot be summed over")
        zero = row.multiplier * substitute(row.hypothesis.poly, values)
        return with_deltas_applied(summed(self.algebra, row.indices, zero))

    def _is_defined(self, poly: Poly) -> bool:
        factors = dict.fromkeys(factor for monomial in poly.terms for factor in monomial)
        return all(
            (exponent > 0 or self.algebra.is_nonzero(atom.poly))
            and all(map(self._is_defined, opened(atom)[1] if atom.bound else ()))
            for atom, exponent in factors
        )

    def _replaced(self, step: Replace, poly: Poly) -> Poly:
        hypothesis, pattern = step.hypothesis, step.atom
        slope = coefficient_of(pattern, hypothesis.poly)
        _require(self.algebra.is_nonzero(slope), "the hypothesis cannot be solved for that atom")
        solution = (slope * pattern.poly - hypothesis.poly) * reciprocal(self.algebra, slope)
        variables = frozenset(hypothesis.variables)
        _require(variables <= pattern.free, "the atom does not fix every variable")

        def change(atom: Atom) -> Poly | None:
            found = (v for v in matches(pattern, atom, variables, {}) if fits(self.algebra, v))
            values = next((v for v in found if substitute(pattern.poly, v) == atom.poly), None)
            return None if values is None else substitute(solution, values)

        return rewritten(poly, pattern.free - variables, change)


_ABOUT_LAWS = (Property.INDEPENDENT, Property.IID)


def coefficient_of(atom: Atom, poly: Poly) -> Poly:
    """Of the atom's first power."""
    terms = ((m, c) for m, c in poly if (atom, 1) in m)
    return Poly({tuple(factor for factor in m if factor[0] is not atom): c for m, c in terms})


def hypotheses_of(step: Step) -> list[Hypothesis]:
    if isinstance(step, Subtract):
        return [row.hypothesis for row in step.rows]
    return [step.hypothesis] if isinstance(step, Replace) else []


def _can_be_summed(indices: tuple[Atom, ...]) -> bool:
    return len(set(indices)) == len(indices) and all(
        index.kind is INDEX
        and len(extent(index).ends) == {Sort.INTEGER: 2, Sort.OUTCOME: 0}.get(extent(index).sort)
        and all(end.free.isdisjoint(indices) for end in extent(index).ends)
        for index in indices
    )

"""The checker. Trusted, and does no search: a wrong guess costs a proof, never soundness."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from symcheck.core import nodes as n
from symcheck.core.nodes import Relation
from symcheck.core.scope import in_order
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Has, Property
from symcheck.prove import lemmas
from symcheck.prove.certificate import (
    Certificate,
    Goal,
    Gram,
    Move,
    Multiply,
    Penrose,
    Step,
    hypotheses_of,
    require,
)
from symcheck.prove.hypotheses import Hypothesis, equations
from symcheck.prove.inequalities import inequalities, oriented
from symcheck.prove.normal.polynomial import NIL
from symcheck.prove.properties import DEFINITE, INJECTIVE, Properties
from symcheck.prove.steps import after
from symcheck.prove.theory import SIGNS, Theory


@dataclass(frozen=True)
class Accepted:
    """A certificate that passed, with the positions of the facts that it may rest on."""

    certificate: Certificate
    sources: frozenset[int]


class Checker:
    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self.algebra = theory.algebra
        self.properties = Properties(theory)

    @cached_property
    def equations(self) -> list[Hypothesis]:
        return equations(self.theory, self.properties)

    @cached_property
    def inequalities(self) -> list[Hypothesis]:
        return inequalities(self.theory, self.properties)

    def check(self, certificate: Certificate) -> Accepted:
        """Raises `BadCertificate` unless it proves the theory's goal."""
        goals = list(self.goals(certificate.moves))
        require(len(goals) == len(certificate.scripts), "each block needs a script")
        for goal, script in zip(goals, certificate.scripts, strict=True):
            for step in script:
                self._cite(step)
                goal = after(self.algebra, step, goal)
            require(self.is_evident(goal), "something is left over")
        return Accepted(certificate, frozenset(self.algebra.used))

    def is_evident(self, goal: Goal) -> bool:
        poly, signs = goal
        return not poly if signs == NIL else not self.algebra.sign(poly) & ~signs

    def _cite(self, step: Step) -> None:
        for hypothesis in hypotheses_of(step):
            own = self.equations if hypothesis.signs == NIL else self.inequalities
            require(hypothesis in own, "an unknown hypothesis")
            self.theory.cite(hypothesis.source)

    def goals(self, moves: Sequence[Move]) -> Iterator[Goal]:
        """What is left to show after these moves."""
        claims = self._claims()
        for move in moves:
            require([claim.relation for claim in claims] == [Relation.EQ], "moves need an equation")
            claims = self._moved(move, claims[0])
        for claim in map(oriented, claims):
            require(claim.relation is Relation.EQ or is_scalar(claim.left), "an order of matrices")
            for _, poly in self.theory.cells(n.difference(*claim.parts)):
                yield Goal(poly, SIGNS[claim.relation])

    def _claims(self) -> list[Claim]:
        goal = self.theory.problem.goal
        if isinstance(goal, Has):
            found = lemmas.defining_equations(goal)
            require(bool(found) or self.properties.has(goal.property, goal.parts[0]), "no rule")
            return found
        return _rounds_to(goal) if goal.relation is Relation.APPROX else [goal]

    def _moved(self, move: Move, claim: Claim) -> list[Claim]:
        gap = n.difference(*claim.parts)
        if isinstance(move, Penrose):
            inverse, candidate = claim.parts[move.side], claim.parts[1 - move.side]
            require(isinstance(inverse, n.Pseudoinverse), "that side is no pseudoinverse")
            return lemmas.penrose(inverse.body, candidate)
        require(self.theory.is_defined(move.matrix), "the matrix may not be defined")
        is_right = isinstance(move, Multiply) and not move.on_left
        inner = shape(move.matrix).rows if is_right else shape(move.matrix).cols
        require(inner == shape(gap)[is_right], "the matrix does not fit")
        if isinstance(move, Gram):
            wanted, chain = DEFINITE, [n.Transpose(gap), move.matrix, gap]
        elif is_right:
            wanted, chain = Property.FULL_ROW_RANK, [gap, move.matrix]
        else:
            wanted, chain = INJECTIVE, [move.matrix, gap]
        require(self.properties.has(wanted, move.matrix), f"the matrix may not be {wanted}")
        product = n.Times(*chain)
        return [lemmas.equal(product, n.Zeros(*shape(product)))]


def _rounds_to(claim: Claim) -> list[Claim]:
    """A number is about a decimal if it is less than half of the last place away from it."""
    number, written = claim.parts[::-1] if isinstance(claim.left, n.Decimal) else claim.parts
    decimal = written.body if isinstance(written, n.Negative) else written
    require(isinstance(decimal, n.Decimal) and not in_order([number]), "not a rounded number")
    half = n.ONE / 2 / 10**decimal.places
    gaps = n.difference(number, written), n.difference(written, number)
    return [Claim(gap, Relation.LT, half) for gap in gaps]

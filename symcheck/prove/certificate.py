"""What a search hands to the checker.

Moves turn the goal into claims that imply it. Each block of each claim then has a script: steps
that each give a goal which implies the one before, until the last is evident.
"""

from dataclasses import dataclass
from typing import NamedTuple

from symcheck.core.nodes import Expr
from symcheck.prove.hypotheses import Hypothesis
from symcheck.prove.normal.polynomial import NONNEGATIVE, POSITIVE, Atom, Poly


class BadCertificate(Exception):
    pass


def require(holds: bool, complaint: str) -> None:
    if not holds:
        raise BadCertificate(complaint)


class Goal(NamedTuple):
    """That the form is zero, non-zero, non-negative or positive."""

    poly: Poly
    signs: int

    @property
    def is_order(self) -> bool:
        return self.signs in (NONNEGATIVE, POSITIVE)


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
    """A hypothesis at these values, times a multiplier, summed over the indices."""

    hypothesis: Hypothesis
    values: tuple[Poly, ...]
    indices: tuple[Atom, ...]
    multiplier: Poly


@dataclass(frozen=True)
class Subtract:
    """Rows that are zero or, from an inequality, not negative."""

    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Replace:
    """Solve an equation for an atom, and put the solution in wherever that atom stands."""

    hypothesis: Hypothesis
    atom: Atom


@dataclass(frozen=True)
class Clear:
    """Multiply by the divisors, and cancel common factors that are not zero."""


@dataclass(frozen=True)
class Scale:
    """Multiply an equation by something that is not zero."""

    factor: Poly


@dataclass(frozen=True)
class Square:
    """Move all but `left` to the right, and square both sides."""

    left: Poly


@dataclass(frozen=True)
class Exponentiate:
    pass


@dataclass(frozen=True)
class Rescale:
    """Write the name as a multiple of a new one, so that x/2 and x are seen to be related."""

    name: Atom
    factor: int


@dataclass(frozen=True)
class Induct:
    """On a count. Each case is a multiple of the one before, as this kind of atom shows."""

    name: Atom
    kind: str


Step = Subtract | Replace | Clear | Scale | Square | Exponentiate | Rescale | Induct
Script = tuple[Step, ...]


@dataclass(frozen=True)
class Certificate:
    moves: tuple[Move, ...]
    scripts: tuple[Script, ...]


def hypotheses_of(step: Step) -> list[Hypothesis]:
    if isinstance(step, Subtract):
        return [row.hypothesis for row in step.rows]
    return [step.hypothesis] if isinstance(step, Replace) else []

"""Steps that need no hypothesis, where the look of a goal suggests them."""

from collections.abc import Iterator
from math import lcm

from symcheck.core.nodes import Relation, difference
from symcheck.core.statements import Claim
from symcheck.prove.certificate import Exponentiate, Goal, Induct, Rescale, Scale, Square, Step
from symcheck.prove.normal.entries import ENTRIES
from symcheck.prove.normal.exponentials import LOG
from symcheck.prove.normal.functions import COS, SIN
from symcheck.prove.normal.polynomial import NAME, NIL, Atom, Poly, nested_atoms
from symcheck.prove.normal.powers import ABS
from symcheck.prove.theory import Theory

MOST_TERMS_SQUARED, MOST_SCALINGS = 12, 2


def rewrites(goal: Goal) -> Iterator[Step]:
    poly = goal.poly
    kinds = {atom.kind for atom in poly.atoms}
    if ABS in kinds and len(poly) <= MOST_TERMS_SQUARED:
        yield from map(Square, dict.fromkeys(_left_sides(poly)))
    if LOG in kinds:
        yield Exponentiate()
    angles = [atom.args[0] for atom in nested_atoms(poly) if atom.kind in (SIN, COS)]
    for name in (symbol for symbol in sorted(poly.free) if symbol.kind is NAME):
        scales = [c.denominator for angle in angles if name in angle.free for _, c in angle]
        if lcm(*scales) > 1:
            yield Rescale(name, lcm(*scales))
        if goal.signs == NIL and name.poly.is_integer:
            for kind in ("sum", "product", "exp", "gamma"):
                if any(_grows_with(atom, name, kind) for atom in poly.atoms):
                    yield Induct(name, kind)


def scalings(theory: Theory) -> list[Scale]:
    """By the difference of two things that are said to differ."""
    found = []
    for fact in theory.problem.facts:
        claim = fact.statement
        if isinstance(claim, Claim) and claim.relation is Relation.NE and not fact.over:
            with theory.algebra.optional():
                found += [Scale(poly) for _, poly in theory.cells(difference(*claim.parts))[:1]]
    return [step for step in found if len(step.factor) > 1][:MOST_SCALINGS]


def _grows_with(atom: Atom, name: Atom, kind: str) -> bool:
    """Induction pays for a summand that is a formula, and not for unknown entries."""
    if atom.kind.name != kind or name not in atom.free:
        return False
    inside = nested_atoms(atom.poly)
    has_range = kind == "gamma" or any(len(inner.bound) == 1 for inner in inside)
    return has_range and not any(inner.kind in ENTRIES for inner in inside)


def _left_sides(poly: Poly) -> Iterator[Poly]:
    """The terms that are added; or all but those with a root that are taken away."""
    yield Poly({m: c for m, c in poly if c > 0})
    yield Poly({m: c for m, c in poly if c > 0 or all(atom.kind is not ABS for atom, _ in m)})
    yield Poly({m: c for m, c in poly if c > 0 and any(atom.kind is ABS for atom, _ in m)})

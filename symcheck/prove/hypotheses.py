"""The equations that a certificate may use, in normal form. Trusted."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from symcheck.core import nodes as n
from symcheck.core.nodes import Relation
from symcheck.core.shapes import is_scalar
from symcheck.core.statements import Claim, Fact, Has
from symcheck.prove import lemmas
from symcheck.prove.factors import is_square
from symcheck.prove.normal.exponentials import EXP, LOG, exp, log
from symcheck.prove.normal.labelling import leading
from symcheck.prove.normal.polynomial import (
    NEGATIVE,
    NIL,
    POSITIVE,
    Algebra,
    Atom,
    Poly,
    Sort,
    extent,
    product,
    ratio,
)
from symcheck.prove.normal.powers import ABS, cleared, factored
from symcheck.prove.normal.substitution import opened
from symcheck.prove.normal.summation import SUM, with_deltas_applied
from symcheck.prove.properties import Properties
from symcheck.prove.theory import Theory, needed

MOST_TERMS_UNDONE = 4


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """`poly` has one of `signs` for all values of `variables`.

    `reason` holds by the fact at position `source`, or is a rule in words.
    """

    poly: Poly
    variables: tuple[Atom, ...]
    reason: Fact | str
    source: int | None
    signs: int = NIL


def equations(theory: Theory, properties: Properties) -> list[Hypothesis]:
    found: dict[tuple[Poly, tuple[Atom, ...]], Hypothesis] = {}
    for fact, source in dict(_equations(theory, properties)).items():
        with theory.algebra.optional():
            at, general = theory.general(fact.over)
            for indices, cell in at.cells(n.difference(*fact.statement.parts)):
                for more, poly in _consequences(theory.algebra, with_deltas_applied(cell)):
                    variables = needed((*general, *indices, *more), poly)
                    poly *= ratio(1, poly.terms[leading(poly)])
                    found.setdefault((poly, variables), Hypothesis(poly, variables, fact, source))
    return list(found.values())


def _equations(theory: Theory, properties: Properties) -> Iterator[tuple[Fact, int | None]]:
    in_goal = list(n.walk(n.Plus(*theory.problem.goal.parts)))
    wants_determinants = any(isinstance(node, n.Determinant) for node in in_goal)
    for fact, source in theory.known.items():
        claims = []
        if isinstance(fact.statement, Has):
            claims = list(lemmas.of_property(fact.statement))
        elif isinstance(fact.statement, Claim) and fact.statement.relation is Relation.EQ:
            claims = [fact.statement, *lemmas.of_equation(fact.statement)]
        for claim in claims:
            yield Fact(claim, over=fact.over), source
            if wants_determinants and is_square(claim.left) and not is_scalar(claim.left):
                yield Fact(claim.map(n.Determinant), over=fact.over), source
    for node in theory.nodes:
        rule = _NODE_LEMMAS.get(type(node))
        if rule and theory.is_closed(node):
            claims = []
            with theory.algebra.optional():
                claims = list(rule(node, properties))
            yield from ((Fact(claim), None) for claim in claims)


_NODE_LEMMAS: dict[type, Callable[[Any, Properties], Iterator[Claim]]] = {
    n.Pseudoinverse: lemmas.of_pseudoinverse,
    n.Determinant: lemmas.of_determinant,
}


def _consequences(algebra: Algebra, poly: Poly) -> Iterator[tuple[tuple[Atom, ...], Poly]]:
    """Forms that are zero because this one is, each for all values of some further indices."""
    poly = cleared(poly)
    if not poly:
        return
    core = _without_non_zero_factors(algebra, poly)
    signs = 0
    for monomial, coefficient in core:
        signs |= algebra.sign(Poly({monomial: coefficient}))
    if len(core) > 1 and not (signs & NEGATIVE and signs & POSITIVE):
        for monomial in core.terms:
            yield from _consequences(algebra, Poly({monomial: 1}))
        return
    yield (), core
    if core != poly and len(core) < len(poly) - 1:
        yield (), poly
    yield from (((), form) for form in map(cleared, _undone(algebra, core)) if form)
    atom = core.atom
    if atom is not None and atom.kind is ABS:
        yield from _consequences(algebra, atom.args[0])
    elif atom is not None and atom.kind is SUM:
        indices, (body,) = opened(atom)
        # An outcome may have no weight, so a mean says nothing of each.
        if all(extent(i).sort is Sort.INTEGER for i in indices) and algebra.is_nonnegative(body):
            yield from ((indices + more, part) for more, part in _consequences(algebra, body))


def _undone(algebra: Algebra, poly: Poly) -> Iterator[Poly]:
    """The equation with an exponential, a logarithm or a root undone."""
    kinds = {atom.kind for atom in poly.atoms}
    terms = [Poly({monomial: coefficient}) for monomial, coefficient in poly]
    if EXP in kinds and len(terms) == 2 and any(map(algebra.is_nonzero, terms)):
        yield log(algebra, terms[0]) - log(algebra, terms[1])
    if len(terms) <= MOST_TERMS_UNDONE and any(
        t.atoms and all(a.kind is LOG for a in t.atoms) for t in terms
    ):
        yield exp(algebra, poly) - 1
    roots = [term for term in terms if any(atom.kind is ABS for atom in term.atoms)]
    if roots and len(terms) <= MOST_TERMS_UNDONE:
        yield roots[0] ** 2 - (poly - roots[0]) ** 2


def _without_non_zero_factors(algebra: Algebra, poly: Poly) -> Poly:
    """And with each factor once."""
    factors = factored(poly).factors
    return product(base for base, count in factors if count > 0 and not algebra.is_nonzero(base))

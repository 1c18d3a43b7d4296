"""Sums, products, moments, derivatives and values put in for a variable."""

from collections.abc import Callable

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.scope import is_random, varied
from symcheck.core.shapes import is_scalar, shape
from symcheck.prove.lowering import At, Rule
from symcheck.prove.normal.derivatives import Differentiation
from symcheck.prove.normal.entries import ENTRY, parts
from symcheck.prove.normal.exponentials import multiplied
from symcheck.prove.normal.polynomial import NAME, ONE, Atom, Extent, Poly, Sort
from symcheck.prove.normal.substitution import rewritten, substitute
from symcheck.prove.normal.summation import summed
from symcheck.prove.rules.scalars import name_of
from symcheck.prove.scope import Deferred

MOMENTS = (n.Expectation, n.Variance, n.Covariance)


def index_of(node: n.Sum | n.Product, at: At) -> Atom:
    low, high = at.scalars([node.low, node.high])
    if not (low.is_integer and high.is_integer):
        raise Unsupported("the ends of a sum or product are not known to be integers")
    return at.algebra.index(Extent(Sort.INTEGER, low, high))


def _over_range(node: n.Sum | n.Product, at: At) -> tuple[Atom, Poly]:
    index = index_of(node, at)
    return index, at.within(at.scope.binding(node.variable, index.poly))(node.body)


def finite_sum(node: n.Sum, at: At) -> Poly:
    index, body = _over_range(node, at)
    return summed(at.algebra, [index], body)


def _mean(at: At, body: Callable[[At], Poly]) -> Poly:
    outcome = at.algebra.index(Extent(Sort.OUTCOME))
    return summed(at.algebra, [outcome], body(at.within(at.scope.at(outcome))))


def _covariance(node: n.Variance | n.Covariance, at: At) -> Poly:
    def left(inside: At) -> Poly:
        return inside.entry(node.args[0], at.row, ONE)

    def right(inside: At) -> Poly:
        return inside.entry(node.args[-1], at.col, ONE)

    joint = _mean(at, lambda inside: left(inside) * right(inside))
    return joint - _mean(at, left) * _mean(at, right)


def _where(node: n.Where, at: At) -> Poly:
    has_moments = any(isinstance(part, MOMENTS) for part in n.walk(node.body))
    if has_moments and (node.variable.random or is_random(node.value)):
        raise Unsupported("a random value put into a moment has no normal form")
    return at.within(at.scope.binding(node.variable, Deferred(node.value, at.scope)))(node.body)


def _derivative(node: n.Derivative, at: At) -> Poly:
    """Differentiate by a name of which nothing is known, then put the variable back."""
    variable = varied(node)
    stand_in = at.algebra.stand_in(variable)
    restore = at.lowering.restorers[stand_in] = _restorer(variable, stand_in, at)
    inside = at.within(at.scope.binding(variable, stand_in))
    if is_scalar(node.by):
        body, by = inside(node.body), inside.scalar(node.by)
    elif is_scalar(node.body):
        body, by = inside.scalar(node.body), inside(node.by)
    else:
        body, by = inside.entry(node.body, at.row, ONE), inside.entry(node.by, at.col, ONE)
    if by.atom is None:
        raise Unsupported("a derivative is by a variable or one of its entries")
    differentiate = Differentiation(at.algebra, by.atom)
    slope = differentiate(body)
    for divisor in differentiate.divisors:
        while waiting := sorted(divisor.free & at.lowering.restorers.keys()):
            divisor = at.lowering.restorers[waiting[-1]](divisor)
        if not at.algebra.is_nonzero(divisor):
            raise Unsupported("the derivative is not known to exist")
    return restore(slope)


def _restorer(variable: n.Variable, stand_in: Atom, at: At) -> Callable[[Poly], Poly]:
    def value_of(atom: Atom) -> Poly | None:
        if atom.kind is NAME:
            return at.scalar(variable)
        if atom.kind is not ENTRY or parts(atom).name is not stand_in:
            return None
        position = iter(parts(atom).position)
        row, col = (ONE if length == n.ONE else next(position) for length in shape(variable))
        return at.entry(variable, row, col)

    meaning = at.scope.lookup(variable)
    if isinstance(meaning, Poly):
        return lambda poly: substitute(poly, {stand_in: meaning})
    if isinstance(meaning, Deferred) and variable.role is n.Role.VALUE:
        return lambda poly: rewritten(poly, frozenset([stand_in]), value_of)
    name = name_of(variable, at)
    if at.lowering.variables.is_structured(name):
        raise Unsupported("the entries of a structured matrix cannot vary one by one")
    return lambda poly: substitute(poly, {stand_in: name.poly})


RULES: dict[type, Rule] = {
    n.Product: lambda node, at: multiplied(at.algebra, *_over_range(node, at)),
    n.Expectation: lambda node, at: _mean(at, lambda inside: inside(node.body)),
    n.Variance: _covariance,
    n.Covariance: _covariance,
    n.Where: _where,
    n.Derivative: _derivative,
}

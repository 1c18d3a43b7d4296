"""Named distributions: the density at a value, and the total against it."""

from collections.abc import Callable, Sequence

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.nodes import ONE, ZERO, Chance, Expr, Relation, Variable
from symcheck.core.probability import named, terms
from symcheck.core.probability.ledger import Ledger
from symcheck.core.probability.named import Named
from symcheck.core.scope import free_variables
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Range
from symcheck.numeric.probability.parts import only_where, runs_with
from symcheck.numeric.probability.supports import Around

NO_POLYNOMIAL = 99
_LINEAR = (n.Ratio, n.Sum, n.Total, n.Entry, n.Row, n.Column, n.Transpose, n.Trace, n.Negative)
_CLOSED = {Relation.GT: Relation.GE, Relation.LT: Relation.LE}


def density(term: Chance, ledger: Ledger, around: Around, over: tuple[Range, ...]) -> Expr:
    """A free value is meant to lie in the support. At one that runs, the density may be 0."""
    law = named.named(term, ledger)
    named.require(law, ledger, around, over)
    value, number = law.value, literal(law.value)
    is_running = runs_with(value, (binder.variable for binder in around))
    if not is_scalar(value) or (free_variables(value) and not is_running):
        named.assume_support(law, ledger, around, over)
        return law(law.family.density)
    if number is not None and law.family.discrete and not number.is_Integer:
        return ZERO
    edges = (edge.map(law) for edge in named.support(law))
    inside = (n.Indicator(x.left, _CLOSED.get(x.relation, x.relation), x.right) for x in edges)
    return only_where(inside, law(law.family.density))


def weight(factors: Sequence[Expr], x: Variable) -> Chance | None:
    """The factor that is a named density of a variable."""
    found = (f for f in factors if terms.is_named(f) and f.asked and f.asked[0].value == x)
    return next((term for term in found if not terms.mentions(term.law, x)), None)


def degree(node: Expr, x: Expr, ledger: Ledger) -> int:
    """Of a polynomial in a name or member."""
    if node == x:
        return 1
    if not node.has(x) or isinstance(node, terms.MOMENTS):
        return 0
    if isinstance(node, n.Binder) and node.variable == x:
        return 0
    if isinstance(node, n.Apply) and node.function == "log":
        return _degree_of_log(node.arguments[0], x, ledger)
    if isinstance(node, n.Power) and node.exponent == 2:
        base = node.base
        is_length = isinstance(base, n.Norm) and base.kind in ("", "2") and ONE in shape(base.body)
        return 2 * degree(base.body if is_length else base, x, ledger)
    inner = [degree(part, x, ledger) for part in n.children(node)]
    if isinstance(node, n.Times):
        return sum(inner)
    if isinstance(node, n.Plus | n.Block) or (isinstance(node, _LINEAR) and not any(inner[1:])):
        return max(inner)
    return NO_POLYNOMIAL if any(inner) else 0


def _degree_of_log(node: Expr, x: Expr, ledger: Ledger) -> int:
    if not node.has(x):
        return 0
    if isinstance(node, n.Times | n.Ratio):
        return max(_degree_of_log(part, x, ledger) for part in node.args)
    if isinstance(node, n.Apply) and node.function == "exp":
        return degree(node.arguments[0], x, ledger)
    if terms.is_named(node):
        law = named.named(node, ledger.silent())
        if not any(named.support(law)):
            return _degree_of_log(law(law.family.density), x, ledger)
    return NO_POLYNOMIAL


def quadratic_mean(
    law: Named,
    term: Callable[[Expr, Expr, Around], Expr],
    index: Callable[[int], Variable],
    outer: Sequence[Variable],
) -> Expr:
    """The total on a few points that have the law's mean and variance, which is exact.

    `term` takes a point, its weight, and the sums that it stands in. `outer` are the variables
    that are yet to be integrated.
    """
    mean, variance = law(law.family.mean), law(law.family.variance)
    if is_scalar(law.value):
        k = index(0)
        point = n.Plus(mean, ONE, n.Negative(n.Times(k, n.Plus(variance, ONE))))
        share = n.Ratio(
            n.Plus(variance, n.Times(k, n.difference(ONE, variance))), n.Plus(variance, ONE)
        )
        if not free_variables(variance).isdisjoint(outer):
            # Points as far out as the law's own, so that a mean that does not exist diverges.
            spread = n.Times(n.Power(-ONE, k), n.Apply("sqrt", variance))
            point, share = n.Plus(mean, spread), ONE / 2
        return n.Sum(term(point, share, (n.Sum(ONE, k, ZERO, ONE),)), k, ZERO, ONE)
    # The trace of H S adds up, over j, the form H of column j of S and of the identity.
    # That is a difference of squares: so the points have the weights 1/2 and -1/2.
    j, k, size = index(0), index(1), shape(mean).rows
    way, sign = n.Power(-ONE, k), n.Cases(n.Indicator(k, Relation.LE, 2), ONE, ONE, -ONE)
    step = n.Plus(n.Column(variance, j), n.Times(sign, n.Column(n.Identity(size), j)))
    around = n.Sum(ONE, j, ONE, size), n.Sum(ONE, k, ONE, 4)
    others = term(n.Plus(mean, n.Times(n.Ratio(way, 2), step)), n.Ratio(sign, 2), around)
    return n.Plus(term(mean, ONE, ()), n.Sum(n.Sum(others, k, ONE, 4), j, ONE, size))


def over_support(law: Named, body: Expr, x: Variable) -> Expr:
    kind = n.Sum if law.family.discrete else n.Integral
    return kind(body, x, law(law.family.low), law(law.family.high))

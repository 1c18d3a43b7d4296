"""The inequalities that a certificate may use: facts, evident signs and named rules. Trusted."""

from collections.abc import Callable, Iterator
from itertools import permutations

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Relation
from symcheck.core.scope import free_variables
from symcheck.core.shapes import is_scalar
from symcheck.core.statements import Claim, Fact
from symcheck.prove.hypotheses import Hypothesis
from symcheck.prove.lowering import At
from symcheck.prove.normal.exponentials import exp
from symcheck.prove.normal.functions import cos, sin
from symcheck.prove.normal.polynomial import NONNEGATIVE, POSITIVE, Algebra, Extent, Poly, Sort
from symcheck.prove.normal.powers import absolute, cleared_in_order
from symcheck.prove.properties import DEFINITE, SEMIDEFINITE, Properties
from symcheck.prove.rules.binders import index_of
from symcheck.prove.theory import SIGNS, Theory, needed

MOST_LOGS_PAIRED = 4
SQUARE, ABSOLUTE, EXPONENTIAL = r"$t^2 \ge 0$", r"$|t| \ge t$", r"$e^t \ge 1 + t$"
SINE, COSINE = r"$\sin t \le 1$", r"$\cos t \le 1$"
# Forms that are not negative for any real t.
_RULES: dict[str, Callable[[Algebra, Poly], Poly]] = {
    SQUARE: lambda algebra, t: t**2,
    ABSOLUTE: lambda algebra, t: absolute(algebra, t) - t,
    EXPONENTIAL: lambda algebra, t: exp(algebra, t) - 1 - t,
    SINE: lambda algebra, t: 1 - sin(algebra, t),
    COSINE: lambda algebra, t: 1 - cos(algebra, t),
}
_TURNED = {Relation.LT: Relation.GT, Relation.LE: Relation.GE}


def oriented(claim: Claim) -> Claim:
    """With the larger side on the left."""
    turned = _TURNED.get(claim.relation)
    return claim if turned is None else Claim(claim.right, turned, claim.left)


def inequalities(theory: Theory, properties: Properties) -> list[Hypothesis]:
    algebra = theory.algebra
    t = algebra.index(Extent(Sort.REAL))
    found = [
        Hypothesis(rule(algebra, t.poly), (t,), reason, None, NONNEGATIVE)
        for reason, rule in _RULES.items()
    ]
    stated = [(fact, source) for fact, source in theory.known.items() if _is_order(fact)]
    evident: list[Fact] = []
    with algebra.optional():
        evident += _tangents([fact for fact, _ in stated], theory)
        evident += _evident_signs(theory, properties)
    for fact, source in [*stated, *((fact, None) for fact in evident)]:
        assert isinstance(fact.statement, Claim)
        claim = oriented(fact.statement)
        with algebra.optional():
            at, variables = theory.general(fact.over)
            poly = at.scalar(claim.left) - at.scalar(claim.right)
            signs = SIGNS[claim.relation]
            for form in dict.fromkeys(
                [poly, cleared_in_order(algebra, poly) if len(poly) > 1 else poly]
            ):
                found.append(Hypothesis(form, needed(variables, form), fact, source, signs))
    return [hypothesis for hypothesis in found if hypothesis.poly.value is None]


def _is_order(fact: Fact) -> bool:
    claim = fact.statement
    return isinstance(claim, Claim) and SIGNS.get(oriented(claim).relation) in (
        NONNEGATIVE,
        POSITIVE,
    )


def _tangents(facts: list[Fact], theory: Theory) -> Iterator[Fact]:
    """log t <= t - 1, for t the ratio of two positive things of which logarithms are taken."""
    if not any(isinstance(node, n.Apply) and node.function == "log" for node in theory.nodes):
        return
    claims = ((fact.statement, fact.over) for fact in reversed(facts))
    positive = [
        (claim.left, over)
        for claim, over in claims
        if isinstance(claim, Claim) and claim.relation is Relation.GT and claim.right == n.ZERO
    ]
    positive = positive[:MOST_LOGS_PAIRED]
    pairs = list(permutations([(n.ONE, ()), *positive], 2))
    # For Jensen's inequality: two logarithms in one sum, against one outside it.
    ratios = [(n.Ratio(a, b), above) for (a, above), (b, below) in pairs if above == below != ()]
    pairs += [(ratio, outside) for ratio in ratios for outside in positive if not outside[1]]
    for (top, above), (bottom, below) in pairs:
        over, other, outside = (above, below, bottom) if above else (below, above, top)
        captures = not free_variables(outside).isdisjoint(span.variable for span in over)
        if other == over or not (other or captures):
            t = n.Ratio(top, bottom)
            yield Fact(Claim(n.Apply("log", t), Relation.LE, n.difference(t, n.ONE)), over=over)


def _evident_signs(theory: Theory, properties: Properties) -> Iterator[Fact]:
    """Expanding hides that a sum of squares is not negative, so that is read off as written."""
    for node in theory.nodes:
        is_candidate = isinstance(node, _SIGNED) and is_scalar(node) and theory.is_closed(node)
        if is_candidate and _is_nonnegative(node, theory.at, theory, properties):
            relation = Relation.GT if properties.has(DEFINITE, node) else Relation.GE
            yield Fact(Claim(node, relation, n.ZERO))


_SIGNED = (n.Power, n.Sum, n.Expectation, n.Variance, n.Times, n.Trace, n.Determinant)


def _is_nonnegative(node: Expr, at: At, theory: Theory, properties: Properties) -> bool:
    def holds(part: Expr, place: At = at) -> bool:
        return _is_nonnegative(part, place, theory, properties)

    match node:
        case n.Sum():
            index = index_of(node, at)
            return holds(node.body, at.within(at.scope.binding(node.variable, index.poly)))
        case n.Expectation():
            return holds(node.body)
        case n.Norm() | n.Variance():
            return True
        case n.Power(exponent=exponent) if exponent.is_Integer and exponent % 2 == 0:
            return True
        case n.Plus() | n.Times() | n.Ratio() if all(map(is_scalar, node.args)):
            if all(map(holds, node.args)):
                return True
    if at.algebra.is_nonnegative(at.scalar(node)):
        return True
    if theory.is_closed(node):
        return properties.has(SEMIDEFINITE, node)
    return isinstance(node, n.Times) and _is_quadratic_form(node, theory, properties)


def _is_quadratic_form(node: n.Times, theory: Theory, properties: Properties) -> bool:
    """v' v or v' S v, whatever v is."""
    first, *middle, last = node.factors
    if first != n.Transpose(last) or len(middle) > 1:
        return False
    return all(theory.is_closed(part) and properties.has(SEMIDEFINITE, part) for part in middle)

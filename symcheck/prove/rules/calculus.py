"""Sums that may have closed forms, integrals and limits."""

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.prove.calculus.integrals import integral
from symcheck.prove.calculus.limits import End, limit
from symcheck.prove.calculus.series import closed_form, series
from symcheck.prove.lowering import At, Rule
from symcheck.prove.normal.polynomial import ZERO, Extent, Poly, Sort, total
from symcheck.prove.normal.powers import cleared
from symcheck.prove.normal.substitution import substitute
from symcheck.prove.rules.binders import finite_sum

LATEST_START = 4
_SIDES = {"+": (1,), "-": (-1,), "": (1, -1)}


def _end(node: n.Expr, at: At) -> End:
    if node is n.INFINITY:
        return 1
    return -1 if node == n.Negative(n.INFINITY) else at.scalar(node)


def _body(node: n.Binder, value: Poly, at: At) -> Poly:
    return at.within(at.scope.binding(node.variable, value))(node.body)


def _sum(node: n.Sum, at: At) -> Poly:
    is_endless = node.high is n.INFINITY
    if not is_endless and not any(map(_is_factorial, n.walk(node.body))):
        return finite_sum(node, at)
    low, high = at.scalar(node.low), None if is_endless else at.scalar(node.high)
    if low.value in range(LATEST_START + 1) and (high is None or _reaches(low, high, at)):
        # Begin at 0, and take the first terms away again.
        k = at.algebra.index(Extent(Sort.INTEGER, ZERO, high))
        with at.algebra.optional():
            body = _body(node, k.poly, at)
            if (found := closed_form(k, body)) is not None:
                extra = (substitute(body, {k: ZERO + step}) for step in range(int(low.offset)))
                return found - total(extra)
    if not is_endless:
        return finite_sum(node, at)
    if not low.is_integer:
        raise Unsupported("the start of a series is not known to be an integer")
    k = at.algebra.index(Extent(Sort.INTEGER, ZERO))
    return series(k, _body(node, k.poly + low, at))


def _reaches(low: Poly, high: Poly, at: At) -> bool:
    return high.value is None and high.is_integer and at.algebra.is_nonnegative(high - low + 1)


def _is_factorial(node: n.Expr) -> bool:
    return isinstance(node, n.Apply) and node.function in ("binomial", "factorial")


def _integral(node: n.Integral, at: At) -> Poly:
    low, high = _end(node.low, at), _end(node.high, at)
    return integral(at.algebra, low, high, lambda x: _body(node, x, at))


def _limit(node: n.Limit, at: At) -> Poly:
    target = _end(node.target, at)
    if isinstance(target, Poly):
        x = at.algebra.index(Extent(Sort.REAL))
        body = _body(node, x.poly, at)
        first, *others = (limit(body, x, target, side) for side in _SIDES[node.side])
        if any(cleared(other - first) for other in others):
            raise Unsupported("the limits from the two sides are not known to agree")
        return first
    sort = Sort.INTEGER if node.variable.domain.is_integer else Sort.REAL
    far = at.algebra.index(Extent(sort, ZERO + 1))
    return limit(_body(node, far.poly * target, at), far, 1, -1)


RULES: dict[type, Rule] = {n.Sum: _sum, n.Integral: _integral, n.Limit: _limit}

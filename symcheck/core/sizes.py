"""One spelling for each size, so that `n + 1` and `1 + n` compare equal."""

from collections import Counter
from functools import lru_cache, reduce

import sympy

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr

_Terms = dict[tuple[n.Variable, ...], int]
HIGHEST_POWER = 4


@lru_cache(maxsize=4096)
def size(expression: Expr) -> Expr:
    """The canonical form of a polynomial in sizes."""
    terms = sorted(
        ((names, count) for names, count in _terms(expression).items() if count),
        key=lambda term: (term[1] < 0, -len(term[0]), [name.name for name in term[0]]),
    )
    spelt = [_spell(names, count) for names, count in terms] or [n.ZERO]
    return spelt[0] if len(spelt) == 1 else n.Plus(*spelt)


def is_never_negative(count: Expr) -> bool:
    """For a polynomial in counts that start at 1, as far as its coefficients show."""
    terms = {names: weight for names, weight in _terms(count).items() if weight}
    are_counts = all(name.domain is n.Domain.NATURAL for names in terms for name in names)
    return are_counts and sum(terms.values()) >= 0 and all(terms[k] > 0 for k in terms if k)


def _spell(names: tuple[n.Variable, ...], count: int) -> Expr:
    factors = [*([sympy.Integer(abs(count))] if abs(count) != 1 or not names else []), *names]
    product = factors[0] if len(factors) == 1 else n.Times(*factors)
    return n.Negative(product) if count < 0 else product


def _terms(expression: Expr) -> _Terms:
    match expression:
        case n.Variable(role=n.Role.VALUE, random=False):
            return {(expression,): 1}
        case sympy.Integer():
            return {(): int(expression)}
        case n.Negative(body=body):
            return {names: -count for names, count in _terms(body).items()}
        case n.Plus(terms=terms):
            total: Counter[tuple[n.Variable, ...]] = Counter()
            for term in terms:
                total.update(_terms(term))
            return dict(total)
        case n.Times(factors=factors):
            return reduce(_multiply, map(_terms, factors))
        case n.Power(base=base, exponent=sympy.Integer() as power) if 1 <= power <= HIGHEST_POWER:
            return reduce(_multiply, [_terms(base)] * int(power))
    raise Unsupported(f"${expression}$ is not a size: use letters, whole numbers, + and products")


def _multiply(left: _Terms, right: _Terms) -> _Terms:
    product: Counter[tuple[n.Variable, ...]] = Counter()
    for first, a in left.items():
        for second, b in right.items():
            product[tuple(sorted(first + second, key=lambda name: name.name))] += a * b
    return dict(product)

"""Whether a form that no statement vouches for has a value."""

from collections.abc import Callable

from symcheck.prove.normal.polynomial import Algebra, Atom, Number, Poly, extent
from symcheck.prove.normal.substitution import opened, renaming, substitute, substitute_extent


def _of_power(algebra: Algebra, base: Poly, exponent: Poly) -> bool:
    if exponent.is_integer:
        return algebra.is_nonnegative(exponent) or algebra.is_nonzero(base)
    return algebra.is_nonnegative(base) and algebra.is_positive(exponent)


_NEEDS: dict[str, Callable[..., bool]] = {
    "divisor": lambda algebra, x: True,  # its exponent is negative, which is checked
    "log": Algebra.is_nonzero,
    "gamma": Algebra.is_positive,
    "digamma": Algebra.is_positive,
    "arcsin": lambda algebra, x: algebra.is_nonnegative(1 - x**2),
    "binomial": lambda algebra, top, count: count.is_integer,
    "power": _of_power,
    "product": lambda algebra, body: True,
    "antiderivative": lambda algebra, *parts: True,
    "det": lambda algebra, grid: True,
    "grid": lambda algebra, *cells: True,
}


def is_defined(poly: Poly, opaque: Callable[[Atom], bool] = lambda atom: False) -> bool:
    """`opaque` tells which atoms of other kinds, such as inverses, may be taken to have values."""
    factors = dict.fromkeys(factor for monomial in poly.terms for factor in monomial)
    return all(
        (exponent > 0 or atom.algebra.is_nonzero(atom.poly)) and _has_value(atom, opaque)
        for atom, exponent in factors
    )


def _has_value(atom: Atom, opaque: Callable[[Atom], bool]) -> bool:
    if not atom.kind.total and opaque(atom):
        return True
    memo, key = atom.algebra.memo, ("has a value", atom, opaque)
    if not memo.get(key):  # more may be known by now, but never less
        args = opened(atom)[1] if atom.bound else atom.args
        needs = _NEEDS.get(atom.kind.name)
        is_met = atom.kind.total or (needs is not None and needs(atom.algebra, *args))
        memo[key] = is_met and all(is_defined(argument, opaque) for argument in args)
    return bool(memo[key])


def is_defined_at(poly: Poly, values: dict[Atom, Poly]) -> bool:
    """Whether a form that has a value keeps one. Each atom is asked before anything can cancel."""

    def holds(form: Poly, values: dict[Atom, Poly]) -> bool:
        return all(of_factor(*factor, values) for monomial in form.terms for factor in monomial)

    def of_factor(atom: Atom, exponent: Number, values: dict[Atom, Poly]) -> bool:
        if atom.free.isdisjoint(values):
            return True
        algebra = atom.algebra
        indices = [algebra.index(substitute_extent(extent(old), values)) for old in atom.bound]
        inside = values | renaming(atom.bound, indices)
        if not all(holds(argument, inside) for argument in atom.args):
            return False
        if exponent < 0 and not algebra.is_nonzero(substitute(atom.poly, values)):
            return False
        needs = _NEEDS.get(atom.kind.name)
        args = (substitute(argument, inside) for argument in atom.args)
        return atom.kind.total or (needs is not None and needs(algebra, *args))

    return holds(poly, values)

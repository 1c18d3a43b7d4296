"""Where a form is smooth in one variable. Trusted."""

from collections.abc import Callable

from symcheck.prove.normal.polynomial import Algebra, Atom, Number, Poly, Sort, extent
from symcheck.prove.normal.substitution import opened

# What each kind of atom needs of its argument.
_NEEDS: dict[str, Callable[[Algebra, Poly], bool]] = {
    **dict.fromkeys(
        (
            "index",
            "name",
            "divisor",
            "exp",
            "sin",
            "cos",
            "arctan",
            "erf",
            "call",
            "sum",
            "antiderivative",
        ),
        lambda algebra, x: True,
    ),
    "log": Algebra.is_nonzero,
    "abs": Algebra.is_nonzero,
    "arcsin": lambda algebra, x: algebra.is_positive(1 - x**2),
    "gamma": Algebra.is_positive,
}


def is_smooth(poly: Poly, x: Atom, at: Callable[[Poly], Poly] = lambda form: form) -> bool:
    """Over the range of the index `x`, or near the point that `at` puts in for it."""
    return all(is_smooth_factor(*factor, x, at) for monomial in poly.terms for factor in monomial)


def is_smooth_factor(atom: Atom, exponent: Number, x: Atom, at: Callable[[Poly], Poly]) -> bool:
    if x not in atom.free:
        return True
    algebra, needs = atom.algebra, _NEEDS.get(atom.kind.name)
    indices, args = opened(atom) if atom.bound else ((), atom.args)
    ranges = [extent(index) for index in indices]
    if needs is None or any(x in end.free for own in ranges for end in own.ends):
        return False
    if any(own.sort is Sort.OUTCOME for own in ranges):
        return False
    if not all(is_smooth(argument, x, at) for argument in args):
        return False
    if args and not needs(algebra, at(args[0])):
        return False
    return exponent > 0 or algebra.is_nonzero(at(atom.poly))

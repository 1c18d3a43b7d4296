"""Guesses at the antiderivative of a term, up to a factor. Untrusted: each is differentiated."""

from collections.abc import Iterator
from fractions import Fraction

from symcheck.prove.normal.derivatives import Differentiation
from symcheck.prove.normal.entries import CALL, entry, parts
from symcheck.prove.normal.exponentials import EXP, LOG, POWER, log
from symcheck.prove.normal.functions import ARCTAN, COS, FUNCTIONS, HALF, SIN, cos, sin
from symcheck.prove.normal.polynomial import Atom, Monomial, Poly, coefficient_of, quotient, split
from symcheck.prove.normal.powers import ABS, DIVISOR, raised


def guesses(monomial: Monomial, x: Atom) -> Iterator[Poly]:
    algebra, whole = x.algebra, Poly({monomial: 1})

    def without(atom: Atom) -> Poly:
        return whole.times(((atom, -1),))

    def over_slope(poly: Poly, inner: Poly) -> Iterator[Poly]:
        """For a substitution: the inner function's derivative is a factor of the term."""
        slopes = {split(m, [x])[1] for m in Differentiation(algebra, x)(inner).terms}
        yield from (poly.times(quotient((), slope)) for slope in sorted(slopes)[:2])

    calls = [atom for atom, _ in monomial if atom.kind is CALL]
    if calls:
        last = max(calls, key=lambda atom: (parts(atom).name, atom.data[1]))
        if last.data[1] == (last.data[1][0],) != (0,):
            lower = entry(algebra, parts(last), CALL, (last.data[1][0] - 1,))
            yield from over_slope(without(last) * lower, parts(last).member[0])
        return
    for atom, exponent in monomial:
        inner = atom.args[0] if atom.args else atom.poly
        if atom.kind is EXP:
            yield from over_slope(whole, inner)
        elif atom.kind in (SIN, COS):
            other = (cos if atom.kind is SIN else sin)(algebra, inner)
            yield from over_slope(without(atom) * other, inner)
            yield from over_slope(whole * other, inner)
            slope = Differentiation(algebra, x)
            yield slope(without(atom)) * atom.poly - without(atom) * slope(atom.poly)
            yield from over_slope(
                whole.times(((atom, -exponent),)) * log(algebra, atom.poly), atom.poly
            )
        if atom is x or atom.kind in (DIVISOR, ABS, POWER, LOG):
            base = atom.poly if atom.kind is LOG else inner
            raised_once = whole.times(((atom, 1),)) if atom.kind is DIVISOR else whole * base
            yield from over_slope(raised_once, base)
            if exponent == -1:
                yield from over_slope(raised_once * log(algebra, base), base)
        if atom.kind in (DIVISOR, ABS, EXP):
            yield from _of_quadratic(atom, inner * (exponent if atom.kind is EXP else 1), x)
    yield whole * x.poly


def _of_quadratic(atom: Atom, quadratic: Poly, x: Atom) -> Iterator[Poly]:
    algebra = x.algebra
    c, b, a = (coefficient_of(x, quadratic, degree) for degree in range(3))
    if not a or x in (a + b + c).free:
        return
    centred, gap = a * x.poly * 2 + b, a * c * 4 - b * b
    if atom.kind is EXP and algebra.is_positive(-a):
        yield FUNCTIONS["erf"](algebra, raised(algebra, -a, HALF) * x.poly)
    elif atom.kind is DIVISOR and algebra.is_positive(gap):
        yield FUNCTIONS["arctan"](algebra, centred * raised(algebra, gap, -HALF))
    elif atom.kind is ABS and algebra.is_positive(-gap):
        yield FUNCTIONS["arcsin"](algebra, centred * raised(algebra, -gap, -HALF))


def difficulty(monomial: Monomial, x: Atom) -> tuple[object, ...]:
    """Integrating by parts must lower this."""
    calls = sorted(
        ((parts(a).name, a.data[1]) for a, _ in monomial if a.kind is CALL), reverse=True
    )
    inverses = sum(e for a, e in monomial if a.kind in (LOG, ARCTAN) or a.kind.name == "arcsin")
    degree = abs(dict(monomial).get(x, 0))
    others = sum(abs(Fraction(e)) for a, e in monomial if a is not x and a.kind is not EXP)
    return calls, inverses, degree, others

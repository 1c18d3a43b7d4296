"""Both engines trust how an order or an antiderivative is read, so SymPy's own results check it."""

import pytest
from sympy import Symbol, atan, cos, diff, exp, latex, log, series, sin, sqrt

from symcheck.claims import verify_latex

h, x, u = map(Symbol, "hxu")


def holds(claim, givens=()):
    (step,) = verify_latex(claim, givens).steps
    return step.verdict.holds


@pytest.mark.parametrize(
    "function", [exp(-h), log(1 + 2 * h), 1 / sqrt(1 + h), sin(h) / (1 - h), atan(h) + cos(h)]
)
def test_only_the_true_expansion_holds(function):
    terms = series(function, h, 0, 3).removeO()

    def claim(right, order):
        return f"{latex(function)} = {latex(right)} + O(h^{order})"

    assert holds(claim(terms, 3))
    assert not holds(claim(terms, 4))
    for power in range(3):
        assert not holds(claim(terms + h**power / 7, 3))


@pytest.mark.parametrize(
    ("outer", "inner"), [(exp(u), x**2), (cos(u), 3 * x + 1), (u**3, sin(x)), (1 / u, 1 + x**4)]
)
def test_only_the_true_substitution_holds(outer, inner):
    left = rf"\int \left({latex(outer.subs(u, inner) * diff(inner, x))}\right) \, dx"

    def claim(integrand):
        return rf"{left} = \int \left({latex(integrand)}\right) \, du"

    given = [f"u = {latex(inner)}"]
    assert holds(claim(outer), given)
    for wrong in (2 * outer, outer + 1, outer * diff(inner, x)):
        assert not holds(claim(wrong), given)

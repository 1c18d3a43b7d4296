"""The key steps, from SymPy's own objects alone."""

import subprocess
import sys

import pytest
import sympy
from sympy import (
    BlockMatrix,
    Derivative,
    Eq,
    Identity,
    IndexedBase,
    Inverse,
    MatMul,
    MatrixSymbol,
    OneMatrix,
    Sum,
    log,
    symbols,
)

import symcheck
from symcheck import inverse, verify

m, n, p, K, i = symbols("m n p K i", integer=True, positive=True)
w, b = symbols("w b", real=True)
x, y = IndexedBase("x"), IndexedBase("y")
X, one = MatrixSymbol("X", m, n), OneMatrix(m, 1)
x_bar = MatMul(X.T, one) / m
X_c = X - MatMul(one, x_bar.T)


def total(term):
    return Sum(term, (i, 1, n))


def test_the_two_zero_derivatives():
    loss = total((y[i] - w * x[i] - b) ** 2)
    by_b, by_w = Eq(Derivative(loss, b), 0), Eq(Derivative(loss, w), 0)
    mean_x, mean_y = total(x[i]) / n, total(y[i]) / n
    slope = (total(x[i] * y[i]) - n * mean_x * mean_y) / (total(x[i] ** 2) - n * mean_x**2)
    assert verify(b, mean_y - w * mean_x, given=[by_b]).kind == "proved"
    assert verify(b, mean_y + w * mean_x, given=[by_b]).kind == "refuted"
    assert verify(w, slope, given=[by_b, by_w]).kind == "proved"
    assert verify(w, slope, given=[by_w]).kind == "refuted"


def test_block_elimination():
    target, v, c = MatrixSymbol("y", m, 1), MatrixSymbol("v", n, 1), MatrixSymbol("c", 1, 1)
    augmented, weights = BlockMatrix([[X, one]]), BlockMatrix([[v], [c]])
    normal = (MatMul(augmented.T, augmented, weights), MatMul(augmented.T, target))
    y_bar = MatMul(one.T, target) / m
    solution = MatMul(Inverse(MatMul(X_c.T, X_c)), X_c.T, target - MatMul(one, y_bar))
    assert verify(c, y_bar - MatMul(x_bar.T, v), given=[normal]).kind == "proved"
    assert verify(v, solution, given=[normal]).kind == "proved"


def test_the_centred_gram_matrix():
    gram, outer = MatMul(X_c.T, X_c), m * MatMul(x_bar, x_bar.T)
    assert verify(gram, MatMul(X.T, X) - outer).kind == "proved"
    assert verify(gram, MatMul(X.T, X) + outer).kind == "refuted"


@pytest.mark.parametrize(("columns", "kind"), [(p, "proved"), (K, "refuted")])
def test_lda_invariance(columns, kind):
    def discriminant(point, mean, covariance):
        linear = MatMul(point.T, Inverse(covariance), mean)
        quadratic = MatMul(mean.T, Inverse(covariance), mean)
        return (linear - quadratic / 2)[0, 0] + log(sympy.Symbol("q", positive=True))

    z, mu = MatrixSymbol("z", p, 1), MatrixSymbol("mu", p, 1)
    Sigma, B = MatrixSymbol("Sigma", p, p), MatrixSymbol("B", p, columns)
    mapped = discriminant(MatMul(B.T, z), MatMul(B.T, mu), MatMul(B.T, Sigma, B))
    assert verify(mapped, discriminant(z, mu, Sigma)).kind == kind


def test_a_rectangular_matrix_has_no_inverse():
    B = MatrixSymbol("B", p, K)
    for product in (MatMul(B, Inverse(B)), B * inverse(B)):
        verdict = verify(product, Identity(p))
        assert (verdict.kind, verdict.code) == ("ill-formed", "non-square-inverse")


def test_entries_count_from_zero():
    A, (r, c) = MatrixSymbol("A", n, n), symbols("r c", integer=True)
    symmetric = Eq(A[r, c], A[c, r])
    assert verify(Sum(A[r, r], (r, 0, n - 1)), sympy.Trace(A)).holds
    assert verify(A[0, n - 1], A[n - 1, 0], given=[symmetric]).holds
    assert verify(A[r, 0] * sympy.KroneckerDelta(r, 0), 0).kind == "refuted"
    assert "integer=True" in verify(A[w, 0] * sympy.KroneckerDelta(w, 0), 0).message


def test_dummies_of_one_name_stay_apart():
    j, k = sympy.Dummy("j"), sympy.Dummy("j")
    assert (
        verify(Sum(x[j] * y[k], (j, 1, n), (k, 1, n)), total(x[i]) * total(y[i])).kind == "proved"
    )
    assert verify(j, k).kind == "unchecked"


def test_every_form_of_statement():
    A = MatrixSymbol("A", n, n)
    assert verify(w**2 + 1 > w).holds
    assert verify(w > 1, given=[w > 0]).kind == "refuted"
    assert verify(A + A.T, "symmetric").kind == "proved"
    assert verify(A.T * A, Identity(n), given=[(A, "orthogonal")]).kind == "proved"
    assert verify(w, w, given=[(X, X.T)]).kind == "ill-formed"


def test_what_is_not_supported_is_unchecked():
    verdict = verify(sympy.besselj(1, w), 0)
    assert (verdict.kind, "besselj" in verdict.message) == ("unchecked", True)


def test_importing_the_package_or_the_plugin_is_light():
    code = "import sys, symcheck.pytest_plugin; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_every_export_exists():
    assert all(getattr(symcheck, name).__doc__ for name in symcheck.__all__)
    assert not hasattr(symcheck, "run_module")

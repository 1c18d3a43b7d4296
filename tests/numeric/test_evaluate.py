"""The table of operations, against SymPy, mpmath and NumPy."""

import mpmath
import numpy as np
import pytest
import sympy
from flint import arb, ctx, fmpq

from symcheck.core import nodes as n
from symcheck.core.errors import OutOfBudget
from symcheck.core.functions import FUNCTIONS
from symcheck.core.nodes import Relation, Role, Variable
from symcheck.numeric.evaluate import code, functions
from symcheck.numeric.evaluate.failures import Budget, Undefined
from symcheck.numeric.evaluate.scope import Scope

x, y, k = Variable("x"), Variable("y"), Variable("k")
A, B, v = Variable("A", 3, 3), Variable("B", 3, 2), Variable("v", 3, 1)
ARRAYS = {
    A: np.array([[2, 1, 0], [-1, 3, 2], [4, 0, 1]]),
    B: np.array([[1, 2], [2, 4], [-1, -2]]),
    v: np.array([[1], [-2], [3]]),
}
a, b, u = ARRAYS.values()


class Fixed:
    def __init__(self, values):
        self.values, self.budget = values, Budget()
        self.budget.allow(100_000)

    def read(self, variable, indices, scope):
        return fmpq(sum(indices)) if indices else self.values[variable]


def value(node, run=code.evaluate, **scalars):
    values = {name: np.vectorize(lambda c: fmpq(int(c)), "O")(m) for name, m in ARRAYS.items()}
    values |= {Variable(name): number for name, number in scalars.items()}
    with ctx.workprec(256):
        return run(node, Scope(Fixed(values)))


def floats(result):
    return np.vectorize(float)(np.atleast_2d(result))


def test_every_function_of_the_core_is_in_the_table():
    assert functions.FUNCTIONS.keys() == FUNCTIONS.keys()


SPELT = {"sqrt": sympy.sqrt, "root": sympy.root}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_and_two_derivatives_match_mpmath(name):
    arity, t = FUNCTIONS[name].arity, sympy.Symbol("t", real=True)
    stock = SPELT.get(name) or FUNCTIONS[name].stock
    reference = sympy.lambdify(t, stock(*[t, sympy.Integer(3)][:arity]), "mpmath")
    at = fmpq(17, 10) if name == "arcosh" else fmpq(7, 10)
    node = n.Apply(name, *[x, 3][:arity])
    for order in range(3):
        with mpmath.workdps(40):
            expected = mpmath.diff(reference, mpmath.mpf(int(at.p)) / int(at.q), order)
        assert float(value(node, x=at)) == pytest.approx(float(expected), abs=1e-12)
        node = node.diff(x)


@pytest.mark.parametrize("run", [code.evaluate, code.walked])
@pytest.mark.parametrize(
    ("node", "expected"),
    [
        (v.T * v * A, 14 * a),
        (A.inv() * v, np.linalg.solve(a, u)),
        (A**-2, np.linalg.matrix_power(a, -2)),
        (A.det(), np.linalg.det(a)),
        (B.pinv(), np.linalg.pinv(b)),
        (n.Rank(B), 1),
        (n.Norm(A, "2"), np.linalg.norm(a, 2)),
        (n.Norm(A, "1"), np.linalg.norm(a, 1)),
        (n.Norm(A, "inf"), np.linalg.norm(a, np.inf)),
        (n.Norm(v.T, "1"), 6),
        (n.Kronecker(B, v), np.kron(b, u)),
        (n.Hadamard(A, A.T), a * a.T),
        (n.Vec(B), b.reshape(-1, 1, order="F")),
        (n.Diag(n.Diag(A)), np.diag(np.diag(a))),
        (n.Block.of([[A, v], [v.T, 5]]), np.block([[a, u], [u.T, 5]])),
        (A[2, :] * A[:, 3], a[1] @ a[:, 2]),
        (n.Sum(v[k] * A[:, k], k, 1, 3), a @ u),
        (n.Sum(A, k, 2, 1), 0 * a),
        (n.Product(k, k, 5, 2), 1),
        (n.Where(n.Sum(x * k, k, 1, 3), x, v[3]), 18),
        (n.Cases(n.Indicator(1, Relation.NE, 1), n.Ratio(1, 0), 1, 7), 7),
        ((v.T * A * v).diff(v), (a + a.T) @ u),
        ((A * v).diff(v), a),
        ((v.T * A * v).diff(v, v), a + a.T),
        (A.det().diff(A), np.linalg.det(a) * np.linalg.inv(a).T),
        ((v.T * A * v).diff(A[2, :]), u[1] * u.T),
        ((B.T * B).det().diff(B[1, 1]), 0),
        (n.Where(n.Block.of([[x, 1], [0, 2]]).det().diff(x), x, 0), 2),
    ],
    ids=lambda case: type(case).__name__,
)
def test_matrices_and_binders(run, node, expected):
    np.testing.assert_allclose(floats(value(node, run)), np.atleast_2d(expected), atol=1e-12)


def test_nested_derivatives_keep_their_slopes_apart():
    inner = n.Where((x + y).diff(y), y, x)
    assert value((x * inner).diff(x), x=fmpq(3)) == 1


def test_a_derivative_by_one_member_leaves_the_others():
    z = Variable("z", role=Role.SEQUENCE)
    assert value(n.Sum(z[k] ** 2, k, 1, 4).diff(z[3])) == 6


@pytest.mark.parametrize(
    "node",
    [
        v[0],
        v[4],
        A[1, sympy.Rational(3, 2)],
        x / x,
        n.Apply("log", x),
        n.Apply("sqrt", x - 1),
        n.Apply("gamma", x),
        n.Power(x - 8, sympy.Rational(1, 3)),
        abs(x).diff(x),
        (B.T * B).inv(),
    ],
    ids=str,
)
def test_undefined_values(node):
    with pytest.raises(Undefined):
        value(node, x=fmpq(0))


def test_rational_values_stay_exact():
    assert value(n.Apply("sqrt", x) + n.Apply("root", -8, 3), x=fmpq(9, 4)) == fmpq(-1, 2)
    assert value(n.Power(0, x), x=fmpq(0)) == 1
    assert type(value(n.Apply("sqrt", 2))) is arb


@pytest.mark.parametrize(
    "node",
    [
        n.Power(9, n.Power(9, n.Power(9, 9))),
        n.Sum(k, k, 1, 10**12),
        n.Trace(n.Identity(10**6)),
        n.Sum(n.Sum(x, x, 1, 1000) * k, k, 1, 10**5),
    ],
    ids=str,
)
def test_huge_work_is_refused(node):
    with pytest.raises(OutOfBudget):
        value(node)


def test_names_never_reach_the_generated_code():
    for name in ("s", "c0", "f0", "len('abc')"):
        assert value(Variable(name) * 2 + 1, **{name: fmpq(3)}) == 7


def test_a_deeply_nested_expression_compiles():
    node = x
    for _ in range(110):
        node = n.Ratio(1, node)
    assert value(node, x=fmpq(2)) == 2

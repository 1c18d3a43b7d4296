"""SymPy's own symbols keep their assumptions, and stay apart."""

import pytest
import sympy
from sympy import Abs, Dummy, Function, IndexedBase, Limit, MatrixSymbol, Symbol, oo

from symcheck import Derivation, verify
from symcheck.core.adopt import adopt

x = Symbol("x")
MAKERS = {
    "symbol": Symbol,
    "function": lambda name, **assumed: Function(name, **assumed)(x),
    "sequence": lambda name, **assumed: IndexedBase(name, **assumed)[1],
}
each_kind = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)


@each_kind
def test_a_sign_is_kept(make):
    for assumed, kind in [({}, "refuted"), ({"positive": True}, "proved")]:
        a = make("a", **assumed)
        assert verify(Abs(a, evaluate=False), a).kind == kind


@each_kind
def test_complex_is_kept(make):
    z = make("z", complex=True)
    assert verify(Abs(z) ** 2, z**2).kind == "refuted"


@each_kind
def test_what_does_not_commute_is_refused(make):
    a, b = make("a", commutative=False), make("b", commutative=False)
    assert "does not commute" in verify(a * b, b * a).message


def test_a_dummy_keeps_its_assumptions():
    k = Dummy("k", integer=True)
    assert adopt(Limit(1 / k, k, oo)).variable.domain.is_integer


def test_a_function_with_integer_values_is_refused():
    verdict = verify(Function("h", integer=True)(x), 0)
    assert (verdict.kind, verdict.is_internal_error) == ("unchecked", False)


@each_kind
@pytest.mark.parametrize("names", [("a1", "a_1"), ("beta", r"\beta")])
def test_symbols_that_are_written_alike_do_not_merge(make, names):
    one, other = map(make, names)
    for verdict in (verify(one, other), verify(sympy.Eq(one, other))):
        assert "two different symbols" in verdict.message
    assert "two different symbols" in verify(one, 1, given=[sympy.Eq(other, 1)]).message


@pytest.mark.parametrize("twin", [Symbol("x", real=True), MatrixSymbol("x", 1, 1)[0, 0]])
def test_symbols_of_one_name_do_not_merge(twin):
    assert "two different symbols" in verify(x, twin).message


def test_latex_does_not_choose_between_two_spellings():
    d = Derivation("Two names")
    one, _ = d.scalar("z1"), d.scalar("z_1")
    assert "cannot tell" in d.equal(one, "z_1").verdict.message


@pytest.mark.parametrize(
    ("stock", "method"),
    [
        (sympy.Trace, "trace"),
        (sympy.trace, "trace"),
        (sympy.Determinant, "det"),
        (sympy.det, "det"),
        (sympy.Inverse, "inv"),
    ],
)
def test_sympys_matrix_operations_take_declared_matrices(stock, method):
    d = Derivation("Matrices")
    n, m = d.size("n"), d.size("m")
    A, B = d.matrix("A", n, n), d.matrix("B", n, m)
    assert d.equal(stock(A * A.T), getattr(A * A.T, method)()).verdict.kind == "proved"
    assert d.equal(stock(B), stock(B)).verdict.kind == "ill-formed"

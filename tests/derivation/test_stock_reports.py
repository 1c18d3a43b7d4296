"""How a derivation that is written with SymPy's own objects reads."""

import pytest

from symcheck.derivation import run_module
from symcheck.report.documents.outline import Chain, Notation, outline

START = """
from sympy import *
from sympy.matrices.expressions.matexpr import MatrixElement
from symcheck import Derivation
m, n = symbols("m n")
i, j = symbols("i j", integer=True)
c = Symbol("lambda", positive=True)
X, u, y = MatrixSymbol("X", m, n), MatrixSymbol("u", n, 1), MatrixSymbol("y", m, 1)
one, row = OneMatrix(m, 1), Sum(X[i, j] * u[j, 0], (j, 0, n - 1))
d = Derivation("Title")
"""


@pytest.fixture
def run(tmp_path):
    def run(code):
        (path := tmp_path / "module.py").write_text(START + code)
        result = run_module(str(path))
        assert not result.troubles
        return result

    return run


def last(result):
    step = result.steps[-1]
    return step.verdict.kind, f"{step.left} {step.relation} {step.right}"


def test_shapes_and_signs_are_declared_once_at_the_start(run):
    result = run(
        "d.section('First'); d.equal(Derivative(c * y.T * y, y), 2 * c * y)\n"
        "d.section('Second'); d.equal(MatrixElement(X * u, i, 0), row)"
    )
    notation = outline([result]).chapters[0].blocks[1]
    assert isinstance(notation, Notation)
    assert notation.sentence == (
        r"Let $X \in \mathbb{R}^{m \times n}$, $y \in \mathbb{R}^{m}$, $u \in \mathbb{R}^{n}$ "
        r"and $\lambda > 0$."
    )


def test_entries_are_shown_from_one(run):
    assert last(run("d.equal(MatrixElement(X * u, i, 0), row)")) == (
        "proved",
        r"(X u)_i = \sum_{j=1}^n X_{ij} u_j",
    )


@pytest.mark.parametrize(
    ("code", "holds"),
    [
        ("d.equal(y[i, 0], y[0, 0])", False),
        ("d.assume(Eq(i, 0)); d.equal(y[i, 0], y[0, 0])", True),
        ("d.equal(y[i, 0], d.define('a', y[i, 0]))", True),
        ("d.equal(y[i, 0], Sum(KroneckerDelta(i, j) * y[j, 0], (j, 0, m - 1)))", True),
    ],
)
def test_an_index_whose_value_matters_is_left_as_it_is(run, code, holds):
    result = run(code)
    _, shown = last(result)
    assert result.steps[-1].verdict.holds == holds
    assert shown.startswith("y_{i + 1} =")


@pytest.mark.parametrize(
    ("left", "right", "kind"),
    [
        ("Sum(u[j + 1, 0] - u[j, 0], (j, 0, n - 2))", "u[n - 1, 0] - u[0, 0]", "proved"),
        ("Sum(u[j, 0], (j, 1, n - 1))", "Sum(u[j, 0], (j, 0, n - 1))", "refuted"),
        ("Sum(j * u[j, 0], (j, 0, 2))", "u[1, 0] + 2 * u[2, 0]", "proved"),
        ("Sum(u[j, 0], (j, 0, i), (i, 0, 1))", "2 * u[0, 0] + u[1, 0]", "proved"),
    ],
)
def test_a_sum_keeps_its_terms(run, left, right, kind):
    assert last(run(f"d.equal({left}, {right})"))[0] == kind


def test_a_vector_of_ones_is_no_digit(run):
    _, shown = last(run("d.equal(Derivative((y - c * one).T * (y - c * one), c), -2 * one.T * y)"))
    assert shown.endswith(r"(y - \lambda \mathbf{1}) = -2 \cdot \mathbf{1}^T y")


def test_a_step_whose_sides_read_the_same_is_only_counted(run):
    result = run(
        "d.equal(Trace(X * X.T), Trace(X.T * X))\n"
        "d.equal((X.T * X).T, X.T * X, Transpose(MatMul(X.T, X)))"
    )
    *blocks, remark = outline([result]).chapters[0].blocks
    assert [len(x.entries) for x in blocks if isinstance(x, Chain)] == [1, 1]
    assert remark.text == "Not shown: 1 step whose two sides read the same (line 12)."

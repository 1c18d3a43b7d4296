import numpy as np
import pytest
import sympy

from symcheck import Cov, Derivation, E, Sum, Var, block, exp, identity, inverse, log, ones
from symcheck.core.verdict import Kind


@pytest.fixture
def d():
    return Derivation()


def test_a_chain_is_as_good_as_its_weakest_link(d):
    a, b = d.scalar("a"), d.scalar("b")
    assert (
        d.equal((a + b) ** 2, (a + b) * (a + b), a**2 + 2 * a * b + b**2).verdict.kind == "proved"
    )
    wrong = d.equal((a + b) ** 2, (a + b) * (a + b), a**2 + b**2).verdict
    assert (wrong.kind, wrong.code) == ("refuted", "false-step")
    assert wrong.point.left != wrong.point.right


def test_an_assumption_holds_from_its_line_on(d):
    n = d.size("n")
    A = d.matrix("A", n, n)
    assert d.equal(A.T * A, A * A).verdict.kind == "refuted"
    d.assume(A, "symmetric")
    assert d.equal(A.T * A, A * A).verdict.kind == "proved"


def test_a_case_keeps_its_assumptions_lines_and_names(d):
    a = d.scalar("a")
    with d.case():
        d.assume(a, 2)
        inside = d.hence(a**2, 4)
        b = d.define("b", a + 1)
    assert inside.verdict.kind == "proved"
    assert d.hence(a**2, 4).verdict.kind == "refuted"
    with pytest.raises(ValueError, match="another case"):
        d.hence(a**2, 4, by=inside)
    with pytest.raises(ValueError, match="case that has ended"):
        d.equal(b, a + 1)
    assert d.equal(d.define("b", 2 * a), a + a).verdict.kind == "proved"


def test_a_false_line_proves_nothing(d):
    a = d.scalar("a")
    assert d.equal(a, 1).verdict.kind == "refuted"
    after = d.hence(2 * a, 2).verdict
    assert after.kind == "refuted"
    assert "is not proved, so it was not used" in after.notes[-1]


def test_a_tested_line_is_no_fact(d):
    a = d.scalar("a")
    tested = d.computes(lambda value: 2 * value, [a], a + a)
    assert tested.verdict.kind == "tested"
    assert d.hence(a + a, 2 * a).verdict.facts == ()


def test_contradictory_assumptions_prove_nothing(d):
    a = d.scalar("a")
    d.assume(a, 1)
    d.assume(a, 2)
    assert d.hence(a, 3).verdict.kind == "unchecked"


def test_a_side_condition_follows_the_lines_that_rest_on_it(d):
    a, b = d.scalar("a"), d.scalar("b")
    d.assume(a * b, 0)
    first = d.hence(a * b / a, 0).verdict
    assert (first.kind, first.conditions) == ("proved", (r"$a \ne 0$",))
    for multiple in (1, 2):
        later = d.hence(multiple * b, 0).verdict
        assert (later.kind, later.conditions) == ("proved", first.conditions)
    assert d.hence(b, 0, by=()).verdict.kind == "refuted"


def test_a_side_condition_that_was_proved_is_not_asked_for_again(d):
    n = d.size("n")
    A, B = d.matrix("A", n, n, "invertible"), d.matrix("B", n, n)
    d.assume(B, A.T * A)
    assert d.hence(B, "invertible").verdict.kind == "proved"
    assert d.equal(B.inv() * B, identity(n)).verdict.conditions == ()


def test_an_assumption_holds_for_every_index_in_its_range_and_no_other(d):
    n = d.size("n")
    i, x = d.index("i", n), d.sequence("x")
    d.assume(x[i], 3)
    assert d.equal(Sum(x[i], (i, 1, n)), 3 * n).verdict.kind == "proved"
    assert d.equal(x[n + 1], 3).verdict.kind == "refuted"


def test_a_line_about_a_special_index_is_not_generalised(d):
    n = d.size("n")
    i, j, x = d.index("i", n), d.index("j", n), d.sequence("x")
    d.assume(i, 1)
    assert d.hence(x[i], x[1]).verdict.holds
    assert d.hence(x[j], x[1]).verdict.kind == "refuted"


def test_definitions_of_values_sequences_and_functions(d):
    n = d.size("n")
    i, x, w = d.index("i", n), d.vector("x", n), d.scalar("w")
    mean = d.define("xbar", Sum(x[i], (i, 1, n)) / n)
    centred = d.define("z", x[i] - mean, i)
    loss = d.define("L", Sum((x[i] - w) ** 2, (i, 1, n)), w)
    assert d.equal(Sum(centred[i], (i, 1, n)), 0).verdict.kind == "proved"
    assert d.equal(loss(mean), Sum(centred[i] ** 2, (i, 1, n))).verdict.kind == "proved"
    assert d.equal(loss(w).diff(w), 2 * n * (w - mean)).verdict.kind == "proved"


def test_a_property_of_a_sequence_holds_for_each_member(d):
    p = d.size("p")
    k, S = d.index("k", p), d.sequence("S", "symmetric", rows=p, columns=p)
    assert d.equal((S[k] + S[1]).T, S[k] + S[1]).verdict.kind == "proved"


def test_a_name_for_something_random_is_random(d):
    X = d.scalar("X", "random")
    Y = d.define("Y", 2 * X)
    assert d.equal(Var(Y), 4 * Cov(X, X)).verdict.kind == "proved"
    assert d.equal(E(Y), Y).verdict.kind == "refuted"


def test_sums_over_a_class(d):
    N, K = d.size("N"), d.size("K")
    i, k, g = d.index("i", N), d.index("k", K), d.sequence("g", "integer")
    sizes = Sum(Sum(1, (i, 1, N), where=(g[i], k)), (k, 1, K))
    assert d.equal(sizes, N).verdict.kind == "refuted"
    d.assume(g, K, "class labels")
    assert d.equal(sizes, N).verdict.holds


def test_nothing_is_cancelled_before_it_is_checked(d):
    p, K, w = d.size("p"), d.size("K"), d.scalar("w")
    B = d.matrix("B", p, K)
    for product in (B * B.inv(), B * B**-1, B @ inverse(B)):
        verdict = d.equal(product, identity(p)).verdict
        assert (verdict.kind, verdict.code) == ("ill-formed", "non-square-inverse")
    assert d.equal(w / w, 1).verdict.conditions == (r"$w \ne 0$",)
    assert d.equal(exp(log(w)), w).verdict.conditions == ("$w > 0$",)


def test_an_ill_formed_given_is_reported_once(d):
    m, n = d.size("m"), d.size("n")
    X = d.matrix("X", m, n)
    square = d.define("S", X * X)
    assert "ill-formed: mend that first" in d.equal(square, square).verdict.message
    assert d.equal(X.T.T, X).verdict.kind == "proved"
    assert d.assume(X, "symmetric").verdict.kind == "ill-formed"
    assert d.equal(X.T.T, X).verdict.kind == "unchecked"


@pytest.mark.parametrize(
    ("function", "kind"),
    [
        (lambda X, w: X @ w, Kind.TESTED),
        (lambda X, w: np.array([row.dot(w) for row in X], dtype=float), Kind.TESTED),
        (lambda X, w: X @ abs(w), Kind.REFUTED),
        (lambda X, w: X.missing, Kind.UNCHECKED),
    ],
)
def test_code_against_a_formula(d, function, kind):
    m, n = d.size("m"), d.size("n")
    X, w = d.matrix("X", m, n), d.vector("w", n)
    assert d.computes(function, [X, w], X * w).verdict.kind is kind


def test_stock_objects_mix_with_declared_names(d):
    n, t = d.size("n"), sympy.Symbol("t")
    A, v = sympy.MatrixSymbol("A", n, n), d.vector("v", n)
    assert d.equal((A * v * t).T, t * v.T * A.T).verdict.kind == "proved"
    assert d.equal(d.scalar("beta"), sympy.Symbol("beta")).verdict.kind == "proved"


def test_a_cell_can_be_run_again(d):
    for _ in range(2):
        n = d.size("n")
        mean = d.define("m", ones(n).T * d.vector("x", n) / n)
    assert d.equal(mean, mean).verdict.kind == "proved"


def test_notebooks_show_lines_and_derivations(d):
    a = d.scalar("a")
    assert "refuted" in d.equal(a, a + 1)._repr_html_()
    assert "<math" in d._repr_html_()


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda d, a: d.hence(a == 2), "write the two sides of an equation apart"),
        (lambda d, a: d.hence(a), "a statement is two equal sides"),
        (lambda d, a: d.equal(a), "two sides or more"),
        (lambda d, a: d.equal(a, [1]), "not a number or a SymPy expression"),
        (lambda d, a: d.hence(a, a, by=a), "by= cites"),
        (lambda d, a: d.assume(a, "symetric"), 'did you mean "symmetric"'),
        (lambda d, a: d.scalar("b", "postive"), 'did you mean "positive"'),
        (lambda d, a: d.scalar("x y"), "one name at a time"),
        (lambda d, a: d.scalar("\beta"), "raw string"),
        (lambda d, a: d.vector("a", 2), "already means something else"),
        (lambda d, a: d.vector("v", a), "not a size"),
        (lambda d, a: d.matrix("A", 2, "symmetric"), "a size is missing"),
        (lambda d, a: d.vector("v", 2, 3), "one size too many"),
        (lambda d, a: d.vector("v", 0), "at least 1"),
        (lambda d, a: d.define("a", 2), "already means something else"),
        (lambda d, a: d.define("f", a, a + 1), "distinct declared names"),
        (lambda d, a: Sum(a, a), "both its ends"),
        (lambda d, a: block([a, a]), "list of rows"),
    ],
)
def test_misuse_is_explained(d, use, message):
    with pytest.raises((TypeError, ValueError), match=message):
        use(d, d.scalar("a"))


def test_an_assumption_is_not_for_all_values_of_a_size_or_of_a_special_index(d):
    n = d.size("n")
    k, x, y = d.index("k", n), d.sequence("x"), d.sequence("y")
    d.assume(x[n], 0)
    d.assume(k > 1)
    d.assume(y[k], 0)
    assert d.equal(x[n] + y[k], 0).verdict.kind == "proved"
    assert d.equal(x[1], 0).verdict.kind == d.equal(y[1], 0).verdict.kind == "refuted"


def test_a_step_that_holds_only_of_constants_says_so(d):
    x, y = d.scalar("x"), d.scalar("y")
    assert "random" in d.equal(E(x**2), E(x) ** 2).verdict.notes[0]
    assert not d.equal((x * y).diff(x), y).verdict.notes
    d.assume(y, x**2)
    assert "held constant" in d.equal((x * y).diff(x), y).verdict.notes[0]

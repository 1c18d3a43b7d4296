"""What a spot check returns, and what it promises of its points."""

import numpy as np
import pytest

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Domain, Relation, Role, Variable
from symcheck.core.prepare import prepare
from symcheck.core.statements import Claim, Definition, Fact, Has, Property, Range
from symcheck.numeric import Agreement, Counterexample, NoPoint, Screen, spot_check

m, p, K, i = (Variable(name, domain=Domain.NATURAL) for name in "mpKi")
a, b, c = map(Variable, "abc")
A, B, X, v = Variable("A", m, m), Variable("B", m, m), Variable("X", m, p), Variable("v", m, 1)


def equal(left, right):
    return Claim(n.expression(left), Relation.EQ, n.expression(right))


def check(goal, *facts, thorough=True):
    return spot_check(
        prepare(goal, [x if isinstance(x, Fact) else Fact(x) for x in facts]), thorough
    )


def numbers(point):
    return {assignment.name: assignment.value for assignment in point.values}


def test_a_counterexample_can_be_checked_by_hand():
    point = check(equal((A * B).T, A.T * B.T)).point
    values = numbers(point)
    assert values["m"] == (("2",),)
    first, second = (np.array(values[name], dtype=int) for name in "AB")
    assert max(abs(first).max(), abs(second).max()) == 1
    assert (np.array(point.left, dtype=int) == (first @ second).T).all()
    assert (np.array(point.right, dtype=int) == first.T @ second.T).all()


def test_a_counterexample_shows_defined_names_and_hides_unrelated_ones():
    facts = Definition(c, (), v.T * v), Has(Property.SYMMETRIC, (B,))
    assert list(numbers(check(equal(c, 2 * c), *facts).point)) == ["m", "v", "c"]


def test_a_witness_is_not_degenerate():
    witness = check(equal(A * A * v, A * v * 0), equal(A * v, 0), thorough=False).witness
    assert all(np.array(value).size > 1 for name, value in numbers(witness).items() if name != "m")
    assert all((np.array(value) != "0").any() for value in numbers(witness).values())


def test_the_result_does_not_depend_on_what_was_checked_before():
    goal = equal((A + B) ** 2, A**2 + 2 * A * B + B**2)
    first = check(goal)
    check(equal(A.inv().T, A.T.inv()))
    assert check(goal) == first


def test_sizes_are_tried_in_every_order():
    result = check(equal((X.T * X).trace(), (X * X.T).trace()))
    assert result.sampling.sizes.count("from 1 to") == 2
    assert (result.sampling.arithmetic, result.weakness) == ("exact rationals", None)
    assert isinstance(check(equal(n.Rank(X), p)), Counterexample)
    assert isinstance(check(equal(n.Rank(X), m)), Counterexample)


@pytest.mark.parametrize("goal", [equal(a, 3), equal(b, b + 1)])
def test_contradictory_facts_give_no_point(goal):
    result = check(goal, equal(a, 1), equal(a, 2))
    assert isinstance(result, NoPoint)
    assert "$a = " in result.reason


def test_a_derived_fact_must_be_defined_at_a_counterexample():
    product = equal(a * b, a * c)
    assert isinstance(check(equal(b, c), product), Counterexample)
    divided = Fact(equal(a * b / a, a * c / a), derived=True)
    assert isinstance(check(equal(b, c), product, divided), Agreement)


def test_a_derived_fact_with_no_premises_is_solved_for():
    assert isinstance(check(equal(2 * a, 2 * b), Fact(equal(a, b), derived=True)), Agreement)


def test_a_fact_holds_only_within_its_range():
    x = Variable("x", role=Role.SEQUENCE)
    fact = Fact(Claim(x[i], Relation.GT, n.ZERO), over=(Range(i, n.ONE, m),))
    assert isinstance(check(equal(abs(x[m]), x[m]), fact), Agreement)
    assert isinstance(check(equal(abs(x[m + 1]), x[m + 1]), fact), Counterexample)


SQUARE = [
    x for x in Property if x not in (Property.CLASS_LABELS, Property.INDEPENDENT, Property.IID)
]


@pytest.mark.parametrize("subject", [A, A - B], ids=str)
@pytest.mark.parametrize("prop", SQUARE)
def test_each_property_can_be_given_and_can_fail(prop, subject):
    goal = Has(prop, (subject,))
    assert isinstance(check(goal), Counterexample)
    if prop is not Property.CLASS_INDICATOR or subject == A:
        assert isinstance(check(goal, goal, thorough=False), Agreement)


def test_classes_are_not_empty_at_a_witness_but_may_be():
    Y, g = Variable("Y", m, K), Variable("g", role=Role.SEQUENCE)
    indicator = Has(Property.CLASS_INDICATOR, (Y,))
    assert isinstance(check(Has(Property.DIAGONAL, ((Y.T * Y).inv(),)), indicator), Agreement)
    assert isinstance(check(Has(Property.INVERTIBLE, (Y.T * Y,)), indicator), Counterexample)
    counts = n.Sum(n.Sum(n.Indicator(g[i], Relation.EQ, p), i, 1, m), p, 1, K)
    assert isinstance(check(equal(counts, m), Has(Property.CLASS_LABELS, (g, K))), Agreement)
    assert isinstance(check(equal(counts, m)), Counterexample)


def test_independence_as_a_goal():
    U, V = Variable("U", random=True), Variable("V", random=True)
    given = Has(Property.INDEPENDENT, (U, V))
    assert isinstance(check(Has(Property.INDEPENDENT, (U**2, V + 1)), given), Agreement)
    assert isinstance(check(Has(Property.INDEPENDENT, (U, U + V)), given), Counterexample)


def test_identically_distributed_entries_share_their_moments():
    e = Variable("e", m, 1, random=True)
    goal = equal(n.Variance(e), n.Variance(e[1]) * n.Identity(m))
    assert isinstance(check(goal, Has(Property.IID, (e,))), Agreement)
    assert isinstance(check(goal, Has(Property.INDEPENDENT, (e,))), Counterexample)


def computed(function, like, *arguments):
    return n.Computed(n.PythonFunction(function), like.rows, like.cols, *arguments)


def test_a_python_function_is_allowed_its_rounding_and_no_more():
    assert isinstance(check(equal(computed(np.linalg.solve, v, A, v), A.inv() * v)), Agreement)
    slightly_off = computed(lambda A, v: np.linalg.solve(A, v) * 1.000001, v, A, v)
    assert isinstance(check(equal(slightly_off, A.inv() * v)), Counterexample)


@pytest.mark.parametrize("returned", [np.float32, float])
@pytest.mark.parametrize(("factor", "found"), [(2, Agreement), (2.02, Counterexample)])
def test_the_allowance_follows_the_precision_of_the_work(factor, found, returned):
    def gradient(A, v):
        A, v = A.astype(np.float32), v.astype(np.float32)
        return (factor * A.T @ (A @ v)).astype(returned)

    result = check(equal(computed(gradient, v, A, v), ((A * v).T * A * v).diff(v)))
    assert isinstance(result, found)
    assert not getattr(result, "weakness", None)


def test_a_python_function_that_fails_is_named():
    with pytest.raises(Unsupported, match="len raises TypeError"):
        check(equal(computed(len, a, a), a))


def test_a_screen_passes_only_what_holds_under_the_facts():
    screen = Screen(prepare(equal(A * B, B * A), [Fact(Has(Property.SYMMETRIC, (A,)))]))
    assert screen.passes(equal(A * B, (B.T * A).T))
    assert screen.passes(equal(A - A.T, 0))
    assert not screen.passes(equal(A * B, (B * A).T))
    assert not screen.passes(equal(A, v))
    assert not screen.passes(Claim(A, Relation.LE, A))
    assert not screen.passes(equal(A / 0, A / 0))

import pytest

from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Relation, Role, Variable
from symcheck.core.statements import Claim, Definition, Fact, Has, Property, Range
from symcheck.core.verdict import Kind
from symcheck.judge import judge

i, j, m = (Variable(name, domain=Domain.NATURAL) for name in "ijm")
a, w = Variable("a", role=Role.SEQUENCE), Variable("w")
UP_TO_M = Fact(Definition(a, (i,), w * i), over=(Range(i, n.ONE, m),))


@pytest.mark.parametrize(
    ("left", "right", "kind"),
    [
        (a[m], w * m, Kind.PROVED),
        (a[j].diff(w), j, Kind.PROVED),
        (n.Sum(a[j + 1], j, 0, m - 1).diff(w), n.Sum(j, j, 1, m), Kind.PROVED),
        (a[m + 1], w * (m + 1), Kind.REFUTED),
        (n.Sum(a[j], j, 0, m), w * n.Sum(j, j, 1, m), Kind.REFUTED),
        (a[m + 1].diff(w), m + 1, Kind.UNCHECKED),
    ],
)
def test_a_definition_reaches_only_as_far_as_its_range(left, right, kind):
    assert judge(Claim(left, Relation.EQ, right), [UP_TO_M]).kind is kind


def test_the_range_is_a_side_condition_on_any_letter_but_its_own():
    def conditions(index):
        return judge(Claim(a[index], Relation.EQ, w * index), [UP_TO_M]).conditions

    assert conditions(j) == (r"$j \le m$",)
    assert conditions(i) == conditions(m) == ()


def test_a_count_that_is_said_to_be_at_least_zero_may_be_zero():
    k = Variable("k")
    has_terms = Claim(n.Sum(n.ONE, i, 1, k), Relation.GE, n.ONE)
    assert judge(has_terms).kind is Kind.PROVED
    assert judge(has_terms, [Fact(Claim(k, Relation.GE, n.ZERO))]).kind is not Kind.PROVED


def test_independence_reaches_only_as_far_as_its_range():
    x = Variable("x", role=Role.SEQUENCE, random=True)
    facts = [Fact(Has(Property.INDEPENDENT, (x,)), over=(Range(i, n.ONE, m),))]
    adds_up = Claim(n.Variance(n.Sum(x[j], j, 1, m)), Relation.EQ, n.Sum(n.Variance(x[j]), j, 1, m))
    assert judge(adds_up, facts).kind is Kind.PROVED
    beyond = Claim(n.Covariance(x[1], x[m + 1]), Relation.EQ, n.ZERO)
    assert judge(beyond, facts).kind is Kind.UNCHECKED

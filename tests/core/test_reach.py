import pytest

from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Relation, Role, Variable
from symcheck.core.statements import Claim, Definition, Fact, Range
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

import pytest

from symcheck.core import nodes as n
from symcheck.core.printing import latex

m, k, i = (n.Variable(name, domain=n.Domain.INTEGER) for name in "mki")
x, g = (n.Variable(name, role=n.Role.SEQUENCE) for name in "xg")
X = n.Variable("X", m, k)
total = n.Sum(x[i], i, n.ONE, m)
in_class = n.Indicator(g[i], n.Relation.EQ, k)


@pytest.mark.parametrize(
    ("node", "written"),
    [
        (total / m, r"\frac{1}{m} \sum_{i=1}^m x_i"),
        (total / total, r"\frac{\sum_{i=1}^m x_i}{\sum_{i=1}^m x_i}"),
        ((total / m) ** 2, r"\left(\frac{1}{m} \sum_{i=1}^m x_i\right)^2"),
        (total / m * k, r"\left(\frac{1}{m} \sum_{i=1}^m x_i\right) k"),
        (X.T * X / m, r"\frac{1}{m} X^T X"),
        (k / m, r"\frac{k}{m}"),
        (n.Sum(in_class * x[i], i, n.ONE, m), r"\sum_{\substack{i=1 \\ g_i = k}}^m x_i"),
        (n.Row(X, i), "X_{i,:}"),
    ],
)
def test_nodes_print_as_they_are_usually_written(node, written):
    assert latex(node) == written

"""Each entry of the table of distributions, against SciPy."""

import math

import numpy as np
import pytest
from scipy import special, stats

from symcheck.core import nodes as n
from symcheck.core.adopt import adopt
from symcheck.core.probability import families as f

FUNCTIONS = {
    "exp": np.exp,
    "log": np.log,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "gamma": special.gamma,
    "digamma": special.digamma,
    "beta": special.beta,
    "binomial": special.binom,
    "factorial": special.factorial,
}
OPERATIONS = {
    n.Plus: lambda *terms: sum(terms),
    n.Negative: np.negative,
    n.Ratio: np.divide,
    n.Power: np.power,
    n.Transpose: np.transpose,
    n.Inverse: np.linalg.inv,
    n.Determinant: np.linalg.det,
    n.Diag: lambda column: np.diag(column.ravel()),
    n.Entry: lambda column, at: column.ravel()[int(at) - 1],
}


def value(node, values):
    if isinstance(node, n.Variable):
        return values[node]
    if not isinstance(node, n.Node):
        return float(node)
    if isinstance(node, n.Ranged):
        ends = range(int(value(node.low, values)), int(value(node.high, values)) + 1)
        parts = [value(node.body, values | {node.variable: at}) for at in ends]
        return sum(parts) if isinstance(node, n.Sum) else math.prod(parts)
    parts = [value(part, values) for part in n.children(node)]
    if isinstance(node, n.Times):
        result = 1.0
        for part in parts:
            result = np.dot(result, part)
        return result
    return (FUNCTIONS[node.function] if isinstance(node, n.Apply) else OPERATIONS[type(node)])(
        *parts
    )


def evaluator(family, parameters, point):
    def column(x):
        return np.array(x, dtype=float).reshape(len(x), -1) if isinstance(x, list) else x

    values = dict(zip(family.parameters, map(column, parameters), strict=True))
    values |= {family.value: column(point), f.SIZE: 3}
    return lambda formula: np.squeeze(value(adopt(formula), values))


WEIGHTS = [0.2, 0.5, 0.3]
SPREAD = [[2.0, 0.3, -0.4], [0.3, 1.0, 0.2], [-0.4, 0.2, 1.5]]
SCALARS = [
    (f.NORMAL, (0.7, 2.3), stats.norm(0.7, math.sqrt(2.3)), [-1.2, 0.4]),
    (f.BERNOULLI, (0.3,), stats.bernoulli(0.3), [0, 1]),
    (f.BINOMIAL, (7, 0.3), stats.binom(7, 0.3), [0, 3, 7]),
    (f.CATEGORICAL, (WEIGHTS,), stats.rv_discrete(values=([1, 2, 3], WEIGHTS)), [1, 3]),
    (f.POISSON, (2.6,), stats.poisson(2.6), [0, 4]),
    (f.UNIFORM, (-1.5, 2.0), stats.uniform(-1.5, 3.5), [-1, 1.3]),
    (f.DISCRETE_UNIFORM, (-2, 4), stats.randint(-2, 5), [-2, 4]),
    (f.EXPONENTIAL, (2.5,), stats.expon(scale=0.4), [0.2, 3]),
    (f.GAMMA, (3.2, 2.5), stats.gamma(3.2, scale=0.4), [0.2, 3]),
    (f.BETA, (2.2, 3.7), stats.beta(2.2, 3.7), [0.1, 0.8]),
    (f.CHI_SQUARED, (5,), stats.chi2(5), [0.5, 7]),
    (f.LAPLACE, (0.7, 1.9), stats.laplace(0.7, 1.9), [-2, 1.1]),
    (f.STUDENT, (4.5,), stats.t(4.5), [-2, 0.3]),
]
VECTORS = [
    (
        f.MULTIVARIATE_NORMAL,
        ([1, -2, 0.5], SPREAD),
        stats.multivariate_normal([1, -2, 0.5], SPREAD),
        [0.3, -1, 2],
    ),
    (f.ONE_HOT, (WEIGHTS,), stats.multinomial(1, WEIGHTS), [0, 1, 0]),
    (f.MULTINOMIAL, (6, WEIGHTS), stats.multinomial(6, WEIGHTS), [1, 3, 2]),
    (f.DIRICHLET, ([1.5, 2, 3.2],), stats.dirichlet([1.5, 2, 3.2]), WEIGHTS),
]


def density(law, point):
    is_continuous = hasattr(getattr(law, "dist", law), "pdf")
    return law.pdf(point) if is_continuous else law.pmf(point)


def titles(entries):
    return [entry[0].title for entry in entries]


def test_every_entry_is_compared():
    listed = {id(family) for group in f.FAMILIES.values() for family in group}
    assert listed == {id(entry[0]) for entry in SCALARS + VECTORS}


@pytest.mark.parametrize(("family", "parameters", "law", "points"), SCALARS, ids=titles(SCALARS))
def test_a_scalar_family(family, parameters, law, points):
    for point in points:
        at = evaluator(family, parameters, point)
        assert at(family.density) == pytest.approx(density(law, point))
    assert (at(family.low), at(family.high)) == pytest.approx(law.support())
    assert family.discrete == isinstance(getattr(law, "dist", law), stats.rv_discrete)
    if family.mean is not None:
        assert at(family.mean) == pytest.approx(law.mean())
        assert at(family.variance) == pytest.approx(law.var())
    for function, mean in family.means.items():
        expected = law.expect(lambda x, g=function: evaluator(family, parameters, x)(g))
        assert at(mean) == pytest.approx(expected)


@pytest.mark.parametrize(("family", "parameters", "law", "point"), VECTORS, ids=titles(VECTORS))
def test_a_vector_family(family, parameters, law, point):
    at = evaluator(family, parameters, point)
    mean, spread = (x() if callable(x) else x for x in (law.mean, law.cov))
    assert at(family.density) == pytest.approx(density(law, point))
    assert at(family.mean) == pytest.approx(mean)
    assert at(family.variance) == pytest.approx(np.array(spread))
    assert all(at(family.low) <= entry <= at(family.high) for entry in point)
    assert family.total is None or at(family.total) == pytest.approx(sum(point))


@pytest.mark.parametrize(
    ("family", "meaning", "parameters", "law"),
    [
        (f.NORMAL, "standard deviation", (1, 3), stats.norm(1, 3)),
        (f.NORMAL, "precision", (1, 4), stats.norm(1, 0.5)),
        (f.EXPONENTIAL, "mean", (3,), stats.expon(scale=3)),
        (f.GAMMA, "scale", (2, 3), stats.gamma(2, scale=3)),
    ],
    ids=lambda x: x if isinstance(x, str) else "",
)
def test_another_parameterisation(family, meaning, parameters, law):
    (variant,) = (variant for variant in family.variants if variant.meaning == meaning)
    usual = (*parameters[:-1], float(evaluator(family, parameters, 0)(variant.usual)))
    assert evaluator(family, usual, 0.8)(family.density) == pytest.approx(law.pdf(0.8))

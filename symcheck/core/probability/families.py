"""The named distributions, as data. A new one is a new entry."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sympy import pi

from symcheck.core import nodes as n
from symcheck.core.nodes import INFINITY, ONE, ZERO, Domain, Expr, Relation, Variable
from symcheck.core.statements import Claim, Has, Property, Statement

# The formulas below are written in these; `SIZE` is the length of a vector value.
SIZE = Variable("d", domain=Domain.NATURAL)
X, VECTOR = Variable("x"), Variable("x", SIZE)
a, b = Variable("a"), Variable("b")
u, S = Variable("u", SIZE), Variable("S", SIZE, SIZE)
k, m = Variable("k", domain=Domain.NATURAL), Variable("m", domain=Domain.NATURAL)
i, j = Variable("i", domain=Domain.INTEGER), Variable("j", domain=Domain.INTEGER)
MINUS_INFINITY = n.Negative(INFINITY)


@dataclass(frozen=True)
class Variant:
    """Another common meaning of the last parameter, and the `letters` that announce it."""

    meaning: str
    usual: Expr  # the table's parameter, in terms of the one written
    letters: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Family:
    """`density` holds from `low` to `high`, in each entry of a vector, and is 0 outside."""

    title: str
    parameters: tuple[Variable, ...]
    requires: tuple[Statement, ...]
    density: Expr
    mean: Expr | None
    variance: Expr | None
    low: Expr = MINUS_INFINITY
    high: Expr = INFINITY
    discrete: bool = False
    value: Variable = X
    total: Expr | None = None  # what the entries of a value add up to
    means: Mapping[Expr, Expr] = field(default_factory=dict)  # of other functions of the value
    last: str = ""  # what the last parameter is, if there are variants
    variants: tuple[Variant, ...] = ()
    rival: "Family | None" = None  # another that is written in the same way


def _function(name: str, *arguments: object) -> Expr:
    return n.Apply(name, *arguments)


def _exp(power: Expr) -> Expr:
    return _function("exp", power)


def _gamma(argument: Expr) -> Expr:
    return _function("gamma", argument)


def _each(kind: type[n.Ranged], term: Expr) -> Expr:
    return kind(term, k, ONE, SIZE)


def _positive(*parts: Expr) -> tuple[Statement, ...]:
    return tuple(Claim(part, Relation.GT, ZERO) for part in parts)


def _probability(part: Expr) -> tuple[Statement, ...]:
    return (*_positive(part), Claim(part, Relation.LT, ONE))


def _letters(names: str) -> frozenset[str]:
    return frozenset(names.split())


_TWO_PI = n.Times(2, pi)
_LOG_X = _function("log", X)
_SIMPLEX = (*_positive(u[k]), Claim(_each(n.Sum, u[k]), Relation.EQ, ONE))
_WEIGHT = _each(n.Sum, u[k])
_MEAN_LABEL = _each(n.Sum, k * u[k])

NORMAL = Family(
    "normal",
    (a, b),
    _positive(b),
    _exp(-((X - a) ** 2) / (2 * b)) / _function("sqrt", _TWO_PI * b),
    a,
    b,
    last="variance",
    variants=(
        Variant("standard deviation", b**2, _letters(r"\sigma s")),
        Variant("precision", 1 / b),
    ),
)
MULTIVARIATE_NORMAL = Family(
    "multivariate normal",
    (u, S),
    (Has(Property.POSITIVE_DEFINITE, (S,)),),
    _exp(-((VECTOR - u).T * S.inv() * (VECTOR - u)) / 2)
    / _function("sqrt", _TWO_PI**SIZE * S.det()),
    u,
    S,
    value=VECTOR,
)
BERNOULLI = Family(
    "Bernoulli", (a,), _probability(a), a**X * (1 - a) ** (1 - X), a, a * (1 - a), ZERO, ONE, True
)
BINOMIAL = Family(
    "binomial",
    (m, a),
    _probability(a),
    _function("binomial", m, X) * a**X * (1 - a) ** (m - X),
    m * a,
    m * a * (1 - a),
    ZERO,
    m,
    True,
)
CATEGORICAL = Family(
    "categorical",
    (u,),
    _SIMPLEX,
    u[X],
    _MEAN_LABEL,
    _each(n.Sum, k**2 * u[k]) - _MEAN_LABEL**2,
    ONE,
    SIZE,
    True,
)
ONE_HOT = Family(
    "categorical",
    (u,),
    _SIMPLEX,
    _each(n.Product, u[k] ** VECTOR[k]),
    u,
    n.Diag(u) - u * u.T,
    ZERO,
    ONE,
    True,
    VECTOR,
    total=ONE,
)
MULTINOMIAL = Family(
    "multinomial",
    (m, u),
    _SIMPLEX,
    _function("factorial", m)
    * _each(n.Product, u[k] ** VECTOR[k] / _function("factorial", VECTOR[k])),
    m * u,
    m * (n.Diag(u) - u * u.T),
    ZERO,
    m,
    True,
    VECTOR,
    total=m,
)
POISSON = Family(
    "Poisson",
    (a,),
    _positive(a),
    a**X * _exp(-a) / _function("factorial", X),
    a,
    a,
    ZERO,
    discrete=True,
)
DISCRETE_UNIFORM = Family(
    "discrete uniform",
    (i, j),
    (Claim(i, Relation.LE, j),),
    1 / (j - i + 1),
    (i + j) / 2,
    ((j - i + 1) ** 2 - 1) / 12,
    i,
    j,
    discrete=True,
)
UNIFORM = Family(
    "uniform",
    (a, b),
    (Claim(a, Relation.LT, b),),
    1 / (b - a),
    (a + b) / 2,
    (b - a) ** 2 / 12,
    a,
    b,
    rival=DISCRETE_UNIFORM,
)
EXPONENTIAL = Family(
    "exponential",
    (b,),
    _positive(b),
    b * _exp(-b * X),
    1 / b,
    1 / b**2,
    ZERO,
    last="rate",
    variants=(Variant("mean", 1 / b),),
)
GAMMA = Family(
    "gamma",
    (a, b),
    _positive(a, b),
    b**a / _gamma(a) * X ** (a - 1) * _exp(-b * X),
    a / b,
    a / b**2,
    ZERO,
    means={_LOG_X: _function("digamma", a) - _function("log", b)},
    last="rate",
    variants=(Variant("scale", 1 / b, _letters(r"\theta")),),
)
BETA = Family(
    "beta",
    (a, b),
    _positive(a, b),
    X ** (a - 1) * (1 - X) ** (b - 1) / _function("beta", a, b),
    a / (a + b),
    a * b / ((a + b) ** 2 * (a + b + 1)),
    ZERO,
    ONE,
    means={_LOG_X: _function("digamma", a) - _function("digamma", a + b)},
)
DIRICHLET = Family(
    "Dirichlet",
    (u,),
    _positive(u[k]),
    _gamma(_WEIGHT) * _each(n.Product, VECTOR[k] ** (u[k] - 1) / _gamma(u[k])),
    u / _WEIGHT,
    (_WEIGHT * n.Diag(u) - u * u.T) / (_WEIGHT**2 * (_WEIGHT + 1)),
    ZERO,
    ONE,
    value=VECTOR,
    total=ONE,
)
CHI_SQUARED = Family(
    "chi-squared",
    (a,),
    _positive(a),
    X ** (a / 2 - 1) * _exp(-X / 2) / (2 ** (a / 2) * _gamma(a / 2)),
    a,
    2 * a,
    ZERO,
)
LAPLACE = Family(
    "Laplace", (a, b), _positive(b), _exp(-_function("abs", X - a) / b) / (2 * b), a, 2 * b**2
)
STUDENT = Family(
    "Student's t",
    (a,),
    _positive(a),
    _gamma((a + 1) / 2)
    / (_gamma(a / 2) * _function("sqrt", a * pi))
    * (1 + X**2 / a) ** (-(a + 1) / 2),
    None,  # whether the moments exist depends on the parameter
    None,
)

# The shape of the value and the number of parameters choose among the families of one name.
FAMILIES: dict[str, tuple[Family, ...]] = {
    name: families
    for names, families in {
        r"\mathcal{N} N Normal Norm Gaussian Gauss MVN": (NORMAL, MULTIVARIATE_NORMAL),
        "Bernoulli Bern Ber": (BERNOULLI,),
        "Binomial Binom Bin": (BINOMIAL,),
        "Categorical Cat": (CATEGORICAL, ONE_HOT),
        "Multinomial Multi Mult": (MULTINOMIAL,),
        "Poisson Poiss Pois Poi Po": (POISSON,),
        r"\mathcal{U} U Uniform Unif": (UNIFORM,),
        "DiscreteUniform DUnif": (DISCRETE_UNIFORM,),
        "Exponential Expo Exp": (EXPONENTIAL,),
        r"\Gamma Gamma Gam Ga": (GAMMA,),
        "Beta Bet": (BETA,),
        "Dirichlet Dir": (DIRICHLET,),
        r"\chi^2": (CHI_SQUARED,),
        "Laplace Lap": (LAPLACE,),
        "t": (STUDENT,),
    }.items()
    for name in names.split()
}

"""The equations that are recorded in floats, against the evaluator itself."""

from random import Random

import numpy as np
import pytest
from flint import ctx

from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Relation, Role, Variable
from symcheck.core.statements import Claim, Fact
from symcheck.numeric.evaluate.failures import Budget
from symcheck.numeric.sample import styles
from symcheck.numeric.sample.descent import Careful, Rough, residuals_of
from symcheck.numeric.sample.model import Model
from symcheck.numeric.sample.plan import SamplePlan
from symcheck.numeric.sample.systems import Equation
from symcheck.numeric.sample.world import World

A, v, x = Variable("A", 3, 3), Variable("v", 3, 1), Variable("x")
k, z = Variable("k", domain=Domain.NATURAL), Variable("z", domain=Domain.COMPLEX)
s, f = Variable("s", role=Role.SEQUENCE), Variable("f", role=Role.FUNCTION)
U, W = Variable("U", random=True), Variable("W", 2, 1, random=True)


def functions_of(side, fixed=()):
    claim = Claim(side, Relation.EQ, side * x)
    model = Model(claim, [Fact(claim)])
    world = World(model, SamplePlan(styles.UNIT), Random(1), Budget())
    world.budget.allow(10**6)
    system, unknowns = [*map(Equation, model.equations)], set(model.variables) - set(fixed)
    return residuals_of(system, world, unknowns), Careful(system, world, unknowns)


@pytest.mark.parametrize(
    "side",
    [
        v.T * v * A.inv() * v - x * v,
        A**-2 + A**3 / x,
        A.det() + (A * A.T).trace() + v.norm(),
        n.Block.of([[A * A, v], [v.T, 1]]),
        n.Hadamard(A, A * A)[1, 3] + (A * v)[2] + (v.T * A)[3],
        n.Sum(n.Apply("log", s[k]) * v[k], k, 1, 3) + n.Product(s[k] + x, k, 2, 4),
        x ** s[1] + abs(x - 5),
        z**3 + n.Apply("conjugate", z),
        n.Variance(U * x) + n.Expectation(U**3),
        n.Covariance(W * U, U),
        f(2) * f(3),
    ],
    ids=str,
)
def test_residuals_and_slopes_agree(side):
    with ctx.workprec(256):
        rough, careful = functions_of(side)
        assert isinstance(rough, Rough)
        assert set(careful.cells) <= set(rough.cells)
        errors, slopes = rough.linearised(0 * rough.start)
        exact_errors, exact_slopes = careful.linearised(0 * careful.start)
    columns = [rough.cells.index(cell) for cell in careful.cells]
    assert errors == pytest.approx(exact_errors, rel=1e-9)
    assert np.allclose(slopes[:, columns], exact_slopes, rtol=1e-5, atol=1e-7)


def test_what_has_no_rule_is_left_to_the_evaluator():
    with ctx.workprec(256):
        assert isinstance(functions_of(f(x))[0], Careful)
        assert isinstance(functions_of(n.Apply("gamma", s[1]), fixed=[s])[0], Rough)

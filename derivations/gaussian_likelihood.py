r"""Why the loss is squared: if the noise is Gaussian, the most likely weights are those with the
least sum of squared residuals, and the most likely variance is the mean of those squares.
"""

from sympy import pi

from symcheck import Derivation, Product, Sum, exp, log, sqrt

d = Derivation("Maximum likelihood with Gaussian noise")
m, n = d.size("m"), d.size("n")
i = d.index("i", m)
X, y, w = d.matrix("X", m, n), d.vector("y", m), d.vector("w", n)
v = d.scalar("v", "positive")

d.section("The log-likelihood")
d.remark("The residuals are independent and normal, with mean zero and variance $v$.")
residual = y[i] - X[i, :] * w
density = exp(-(residual**2) / (2 * v)) / sqrt(2 * pi * v)
ell = d.define(r"\ell", log(Product(density, (i, 1, m))), w, v)
L = d.define("L", Sum(residual**2, (i, 1, m)), w)
likelihood = d.equal(
    ell(w, v),
    Sum(log(density), (i, 1, m)),
    Sum(-log(2 * pi * v) / 2 - residual**2 / (2 * v), (i, 1, m)),
    -m / 2 * log(2 * pi * v) - L(w) / (2 * v),
)

with d.case():
    d.remark("So, whatever the variance, a smaller loss is a greater likelihood.")
    u = d.vector("u", n)
    d.assume(L(w) <= L(u))
    d.equal(ell(w, v) - ell(u, v), (L(u) - L(w)) / (2 * v))
    d.hence(ell(w, v) >= ell(u, v))

d.section("The partial derivatives")
by_w = d.equal(ell(w, v).diff(w), -L(w).diff(w) / (2 * v), X.T * (y - X * w) / v)
by_v = d.equal(ell(w, v).diff(v), -m / (2 * v) + L(w) / (2 * v**2))

with d.case("The weights"):
    d.assume(X, "full column rank")
    d.assume(ell(w, v).diff(w), 0)
    d.hence(X.T * X * w, X.T * y, by=by_w)
    d.hence(w, (X.T * X).inv() * X.T * y)

with d.case("The variance"):
    d.assume(ell(w, v).diff(v), 0)
    d.hence(v, L(w) / m, by=by_v)

with d.case("A sample from one normal law"):
    d.remark(r"With a constant mean $\mu$, the estimates are the sample mean and variance.")
    mu = d.scalar("mu")
    y_bar = d.define(r"\bar{y}", Sum(y[i], (i, 1, m)) / m)
    squares = Sum((y[i] - mu) ** 2, (i, 1, m))
    ell_0 = d.define(r"\ell_0", -m / 2 * log(2 * pi * v) - squares / (2 * v), mu, v)
    d.assume(ell_0(mu, v).diff(mu), 0)
    mean = d.hence(mu, y_bar)
    d.assume(ell_0(mu, v).diff(v), 0)
    spread = d.hence(v, squares / m)
    d.hence(v, Sum((y[i] - y_bar) ** 2, (i, 1, m)) / m, by=[mean, spread])

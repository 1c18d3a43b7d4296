"""A column of ones turns the intercept into one more weight. Eliminating it from the normal
equations leaves the normal equations of the centred data.
"""

from symcheck import Derivation, Sum, block, identity, ones

d = Derivation("The normal equations in blocks")
m, n = d.size("m"), d.size("n")
k = d.index("k", m)
X, y = d.matrix("X", m, n), d.vector("y", m)
v, b = d.vector("v", n), d.scalar("b")
one = ones(m)

X_tilde = d.define(r"\tilde{X}", block([[X, one]]))
w = d.define("w", block([[v], [b]]))
d.equal(X_tilde * w, X * v + b * one)
gram = d.equal(
    X_tilde.T * X_tilde,
    block([[X.T], [one.T]]) * block([[X, one]]),
    block([[X.T * X, X.T * one], [one.T * X, m]]),
)
moments = d.equal(X_tilde.T * y, block([[X.T * y], [Sum(y[k], (k, 1, m))]]))

d.section("Centring")
x_bar = d.define(r"\bar{x}", X.T * one / m)
y_bar = d.define(r"\bar{y}", one.T * y / m)
X_c = d.define("X_c", X - one * x_bar.T)
y_c = d.define("y_c", y - one * y_bar)
centred_gram = d.equal(
    X_c.T * X_c,
    X.T * X - x_bar * one.T * X - X.T * one * x_bar.T + x_bar * one.T * one * x_bar.T,
    X.T * X - m * x_bar * x_bar.T - m * x_bar * x_bar.T + m * x_bar * x_bar.T,
    X.T * X - m * x_bar * x_bar.T,
)
centred_moments = d.equal(X_c.T * y_c, X.T * y - m * x_bar * y_bar)

d.remark("The sample covariances are means over the rows of $X$.")
deviation = X[k, :].T - x_bar
S_xx = d.define("S_{xx}", Sum(deviation * deviation.T, (k, 1, m)) / m)
s_xy = d.define("s_{xy}", Sum(deviation * (y[k] - y_bar), (k, 1, m)) / m)

with d.mistake("Centred inner products are called covariances, without the factor $1/m$."):
    d.equal(X_c.T * X_c, S_xx)
    d.equal(X_c.T * y_c, s_xy)

d.equal(X_c.T * X_c / m, S_xx)
d.equal(X_c.T * y_c / m, s_xy)

d.section("Centring keeps the columns independent")
d.assume(X_tilde, "full column rank")
d.remark(r"$X_c$ is $\tilde{X}$ times a matrix $T$ that has a left inverse.")
T = d.define("T", block([[identity(n)], [-x_bar.T]]))
factored = d.equal(X_c, X_tilde * T)
d.equal(block([[identity(n), 0 * x_bar]]) * T, identity(n))
d.hence(T, "full column rank")
product = d.hence(X_tilde * T, "full column rank")
d.hence(X_c, "full column rank", by=[factored, product])
d.hence(X_c.T * X_c, "invertible")

d.section("Eliminating the intercept")
d.assume(X_tilde.T * X_tilde * w, X_tilde.T * y)
upper = d.hence(X.T * X * v + X.T * one * b, X.T * y, by=[gram, moments])
d.hence(one.T * X * v + m * b, one.T * y, by=[gram, moments])
intercept = d.hence(b, y_bar - x_bar.T * v)
d.hence(X.T * X * v + X.T * one * (y_bar - x_bar.T * v), X.T * y, by=[upper, intercept])
d.hence(X.T * X * v + m * x_bar * y_bar - m * x_bar * x_bar.T * v, X.T * y)
reduced = d.hence((X.T * X - m * x_bar * x_bar.T) * v, X.T * y - m * x_bar * y_bar)
d.hence(X_c.T * X_c * v, X_c.T * y_c, by=[reduced, centred_gram, centred_moments])
d.hence(v, (X_c.T * X_c).inv() * X_c.T * y_c)
d.remark("The two factors $1/m$ cancel, which is why leaving both out goes unnoticed.")
d.hence(v, S_xx.inv() * s_xy)

"""Each row of $X$ is one of $m$ samples, and each column one of $n$ features. The least-squares
weights are built from inner products of columns alone.
"""

from symcheck import Derivation, Sum, ones

d = Derivation("Least squares in matrices")
m, n = d.size("m"), d.size("n")
i, j, k = d.index("i", n), d.index("j", n), d.index("k", m)
X, y, w = d.matrix("X", m, n), d.vector("y", m), d.vector("w", n)


def total(term):
    return Sum(term, (k, 1, m))


d.section("The gradient")
L = d.define("L", (y - X * w).norm() ** 2, w)
d.equal(L(w), (y - X * w).T * (y - X * w), y.T * y - 2 * w.T * X.T * y + w.T * X.T * X * w)
gradient = d.equal(L(w).diff(w), 2 * X.T * X * w - 2 * X.T * y)

with d.case("The normal equations"):
    d.assume(L(w).diff(w), 0)
    normal = d.hence(X.T * X * w, X.T * y, by=gradient)

    d.remark("Any solution is a minimum: every other $u$ adds a squared norm to the loss.")
    u = d.vector("u", n)
    d.hence(L(u), L(w) + (X * (u - w)).norm() ** 2)
    d.hence(L(u) >= L(w))

    d.remark("If the columns are independent, there is just one solution.")
    d.assume(X, "full column rank")
    d.hence(X.T * X, "invertible")
    d.hence(w, (X.T * X).inv() * X.T * y, by=normal)

d.section("The entries")
with d.mistake("An entry of the Gram matrix is given with the same column in both factors."):
    d.equal((X.T * X)[i, j], total(X[k, j] * X[k, j]))

d.equal((X.T * X)[i, j], total(X[k, i] * X[k, j]))
d.equal((X.T * y)[i], total(X[k, i] * y[k]))

d.section("The entries after centring")
x_bar = d.define(r"\bar{x}", X.T * ones(m) / m)
y_bar = d.define(r"\bar{y}", total(y[k]) / m)
X_c = d.define("X_c", X - ones(m) * x_bar.T)
y_c = d.define("y_c", y - ones(m) * y_bar)
d.equal(x_bar[i], total(X[k, i]) / m)

among_features = total((X[k, i] - x_bar[i]) * (X[k, j] - x_bar[j]))
with_target = total((X[k, i] - x_bar[i]) * (y[k] - y_bar))
d.equal((X_c.T * X_c)[i, j], among_features)
d.equal((X_c.T * y_c)[i], with_target)

d.remark("The sample covariances are the means of these products, not their sums.")
C = d.define("C", among_features / m, i, j)
c = d.define("c", with_target / m, i)
d.equal((X_c.T * X_c)[i, j] / m, C[i, j])
d.equal((X_c.T * y_c)[i] / m, c[i])

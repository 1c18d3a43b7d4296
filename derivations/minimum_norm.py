"""With fewer samples than features, many weight vectors fit the data exactly. The shortest is a
combination of the samples, so that predictions need only inner products between samples.
"""

from symcheck import Derivation, Sum, block, ones

d = Derivation("The minimum-norm solution")
m, n = d.size("m"), d.size("n")
i, j, k = d.index("i", m), d.index("j", m), d.index("k", n)
X, y = d.matrix("X", m, n), d.vector("y", m)

d.remark("Sample $i$ is row $i$ of $X$, written as a column.")
sample = d.define("x", X[i, :].T, i)
d.equal((X * X.T)[i, j], Sum(X[i, k] * X[j, k], (k, 1, n)), sample[i].T * sample[j])

with d.case("Independent rows"):
    d.assume(X, "full row rank")
    d.hence(X * X.T, "invertible")
    alpha = d.define("alpha", (X * X.T).inv() * y)
    w = d.define("w", X.T * alpha)
    d.equal(X * w, X * X.T * (X * X.T).inv() * y, y)

    with d.mistake("The coefficients are written with a transpose in place of the inverse."):
        d.equal(alpha, (X * X.T).T * y)

    d.equal(w, X.T * (X * X.T).inv() * y, X.pinv() * y)

    with d.case("No solution is shorter"):
        u = d.vector("u", n)
        d.assume(X * u, y)
        d.remark("Another solution differs from $w$ by a vector at right angles to $w$.")
        d.equal(w.T * (u - w), alpha.T * (X * u - X * w), 0)
        d.hence(u.norm() ** 2, w.norm() ** 2 + (u - w).norm() ** 2)
        d.hence(u.norm() ** 2 >= w.norm() ** 2)

    d.section("The kernel form")
    d.equal(w, Sum(alpha[i] * sample[i], (i, 1, m)))
    d.remark("The prediction at a new point $z$ weighs its inner product with each sample.")
    z = d.vector("z", n)

    with d.mistake("The kernel form loses the index of the sample."):
        d.equal(z.T * w, Sum(alpha[i] * z.T * z, (i, 1, m)))

    d.equal(z.T * w, z.T * X.T * alpha, Sum(alpha[i] * z.T * sample[i], (i, 1, m)))

with d.case("Independent columns"):
    d.assume(X, "full column rank")
    d.remark("The pseudoinverse gives the least-squares solution too, and it combines samples.")
    d.equal(
        X.pinv() * y,
        (X.T * X).inv() * X.T * y,
        X.T * (X * (X.T * X).inv() * (X.T * X).inv() * X.T * y),
    )

with d.case("With a column of ones"):
    X_tilde = d.define(r"\tilde{X}", block([[X, ones(m)]]))
    d.assume(X_tilde, "full row rank")
    alpha = d.define("alpha", (X_tilde * X_tilde.T).inv() * y)
    v, b = d.vector("v", n), d.scalar("b")
    weights = block([[v], [b]])
    d.assume(weights, X_tilde.T * (X_tilde * X_tilde.T).inv() * y)

    with d.mistake("The weights are written as the augmented matrix times the coefficients."):
        d.equal(weights, X_tilde * alpha)

    d.equal(weights, X_tilde.T * alpha, block([[X.T * alpha], [ones(m).T * alpha]]))
    d.hence(b, Sum(alpha[i], (i, 1, m)))
    d.remark("The column of ones adds 1 to every inner product between samples.")
    d.equal((X_tilde * X_tilde.T)[i, j], sample[i].T * sample[j] + 1)

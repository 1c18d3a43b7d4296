r"""Linear discriminant analysis gives the same discriminant functions on the least-squares fitted
values as on the inputs. For a square, invertible map this is a change of variables. The
least-squares map is $p \times K$ and has no inverse, so it needs a different argument.
"""

from symcheck import Derivation, Sum, Var, identity, log

d = Derivation("LDA on fitted values")
N, p, K = d.size("N"), d.size("p"), d.size("K")
i, k = d.index("i", N), d.index("k", K)


def discriminant(point, mean, precision, prior):
    return point.T * precision * mean - mean.T * precision * mean / 2 + log(prior)


with d.case("The estimates after a linear map"):
    d.remark("There are $N$ points $x_i$, and $g_i$ is the class of each.")
    x, g = d.sequence("x", rows=p), d.sequence("g", "integer")
    d.assume(g, K, "class labels")

    def in_class(term):
        return Sum(term, (i, 1, N), where=(g[i], k))

    def pooled(term):
        return Sum(in_class(term), (k, 1, K)) / (N - K)

    count = d.define("N", in_class(1), k)
    mu = d.define("mu", in_class(x[i]) / count[k], k)
    Sigma = d.define("Sigma", pooled((x[i] - mu[k]) * (x[i] - mu[k]).T))
    pi = d.define("pi", count[k] / N, k)

    with d.mistake("The covariance matrix is built from inner products, not outer ones."):
        d.equal(Sigma, pooled((x[i] - mu[k]).T * (x[i] - mu[k])))

    d.remark("The inner products give only the trace.")
    d.equal(Sigma.trace(), pooled((x[i] - mu[k]).T * (x[i] - mu[k])))

    d.remark("Map each point by $B^T$, keep its class, and estimate again.")
    B = d.matrix("B", p, K)
    y = d.define("y", B.T * x[i], i)
    mu_new = d.define(r"\mu'", in_class(y[i]) / count[k], k)
    Sigma_new = d.define(r"\Sigma'", pooled((y[i] - mu_new[k]) * (y[i] - mu_new[k]).T))
    pi_new = d.define(r"\pi'", in_class(1) / N, k)
    d.equal(pi_new[k], pi[k])
    d.equal(mu_new[k], B.T * in_class(x[i]) / count[k], B.T * mu[k])
    d.equal(Sigma_new, pooled(B.T * (x[i] - mu[k]) * (x[i] - mu[k]).T * B), B.T * Sigma * B)

with d.case():
    d.remark("The same rule holds for the covariance matrix of a random vector.")
    A, z = d.matrix("A", p, p), d.vector("z", p, "random")

    with d.mistake("The covariance of $Az$ has its transpose on the wrong side."):
        d.equal(Var(A * z), A.T * Var(z) * A)

    d.equal(Var(A * z), A * Var(z) * A.T)

d.remark("From here on, $x$ is a point to classify.")
x, pi = d.vector("x", p), d.sequence("pi", "positive")

with d.case("A square, invertible map"):
    mu, B = d.sequence("mu", rows=p), d.matrix("B", p, p, "invertible")
    S, Lambda = d.matrix("S", p, p, "orthogonal"), d.matrix("Lambda", p, p, "diagonal")
    d.assume(Lambda, "invertible")
    d.remark("A symmetric matrix can be diagonalised. The rows of $S$ are its eigenvectors.")
    Sigma = d.define("Sigma", S.T * Lambda * S)
    Sigma_new = d.define(r"\Sigma'", B.T * Sigma * B)
    d.equal(Sigma * S.T, S.T * Lambda)

    with d.mistake(r"The rows of $SB$ are taken for eigenvectors of $\Sigma'$."):
        d.equal(Sigma_new * (S * B).T, (S * B).T * Lambda)

    d.remark(r"$SB$ does factor $\Sigma'$, but it is not orthogonal. The inverse needs no more.")
    d.equal(Sigma_new, (S * B).T * Lambda * (S * B))
    d.equal(S.T * Lambda.inv() * S * Sigma, identity(p))
    precision = d.hence(Sigma.inv(), S.T * Lambda.inv() * S)
    d.equal(B.inv() * S.T * Lambda.inv() * S * B.T.inv() * Sigma_new, identity(p))
    diagonalised = d.hence(Sigma_new.inv(), B.inv() * S.T * Lambda.inv() * S * B.T.inv())
    inverted = B.inv() * Sigma.inv() * B.T.inv()
    d.hence(Sigma_new.inv(), inverted, by=[diagonalised, precision])

    delta = d.define("delta", discriminant(x, mu[k], Sigma.inv(), pi[k]), k)
    delta_new = d.define(r"\delta'", discriminant(B.T * x, B.T * mu[k], Sigma_new.inv(), pi[k]), k)
    d.equal(delta_new[k], discriminant(B.T * x, B.T * mu[k], inverted, pi[k]), delta[k])

with d.case("An arbitrary map to $K$ dimensions"):
    mu, B = d.sequence("mu", rows=p), d.matrix("B", p, K)
    Sigma = d.matrix("Sigma", p, p, "positive definite")
    Sigma_new = d.define(r"\Sigma'", B.T * Sigma * B)
    delta = d.define("delta", discriminant(x, mu[k], Sigma.inv(), pi[k]), k)
    delta_new = d.define(r"\delta'", discriminant(B.T * x, B.T * mu[k], Sigma_new.inv(), pi[k]), k)
    inverted = B.inv() * Sigma.inv() * B.T.inv()

    with d.mistake(r"The $p \times K$ matrix $B$ is treated as if it had an inverse."):
        d.equal(Sigma_new.inv(), inverted)
        d.equal(delta_new[k], discriminant(B.T * x, B.T * mu[k], inverted, pi[k]))
        d.remark("No other proof can work for every such $B$, for the conclusion is false.")
        d.equal(delta_new[k], delta[k])

d.section("The least-squares map")
d.remark(
    r"""Row $i$ of $X$ is $x_i^T$, and $Y_{ik}$ is 1 if point $i$ is in class $k$, else 0. No class
    is empty. The columns of $M$ are the class means, and $\Sigma$ is the pooled covariance.
    """
)
X, Y = d.matrix("X", N, p), d.matrix("Y", N, K, "class indicator")
d.assume(p + K <= N)
D = d.define("D", Y.T * Y)
d.assume(D, "invertible")
M = d.define("M", X.T * Y * D.inv())
R = d.define("R", X - Y * M.T)
Sigma = d.define("Sigma", R.T * R / (N - K))

with d.case():
    d.remark("These are the estimates from before, with $Y_{ik}$ picking out class $k$.")
    count = d.define("N", Sum(Y[i, k], (i, 1, N)), k)
    sums = Sum(Y[i, k] * X[i, :].T, (i, 1, N))
    d.equal(count[k] * M[:, k], (M * D)[:, k], sums)
    d.hence(M[:, k], sums / count[k])
    deviation = X[i, :].T - M[:, k]
    d.equal(Sigma, Sum(Y[i, k] * deviation * deviation.T, (i, 1, N), (k, 1, K)) / (N - K))

d.assume(Sigma, "positive definite")
scatter = d.equal(X.T * X, (N - K) * Sigma + M * D * M.T)
definite = d.hence((N - K) * Sigma + M * D * M.T, "positive definite", by=())
d.hence(X.T * X, "positive definite", by=[scatter, definite])
d.hence(X.T * X, "invertible")

B = d.define("B", (X.T * X).inv() * X.T * Y)
d.remark("The same estimates, from the fitted values $XB$.")
M_new = d.define("M'", (X * B).T * Y * D.inv())
R_new = d.define("R'", X * B - Y * M_new.T)
Sigma_new = d.define(r"\Sigma'", R_new.T * R_new / (N - K))
new_means = d.equal(M_new, B.T * M)
residuals = d.hence(R_new, R * B)
new_covariance = d.equal(Sigma_new, (R * B).T * (R * B) / (N - K), B.T * Sigma * B, by=residuals)

d.remark(r"The heart of the proof: the columns of $\Sigma^{-1} M$ lie in the column space of $B$.")
solution = d.equal(B, (X.T * X).inv() * M * D)
C = d.define("C", (N - K) * D.inv() + M.T * Sigma.inv() * M)
weighted = d.hence(X.T * X * Sigma.inv() * M, M * D * C, by=scatter)
spanned = d.equal(
    Sigma.inv() * M,
    (X.T * X).inv() * X.T * X * Sigma.inv() * M,
    (X.T * X).inv() * M * D * C,
    B * C,
    by=[weighted, solution],
)
lifted = d.hence(M, Sigma * B * C)
through = d.hence(M_new, Sigma_new * C, by=[new_means, new_covariance, lifted])
delta = d.define("delta", discriminant(x, M[:, k], Sigma.inv(), pi[k]), k)

with d.case(r"When $\Sigma'$ is invertible"):
    d.remark("This needs at least as many features as classes.")
    d.assume(p >= K)
    d.assume(Sigma_new, "invertible")
    solved = d.hence(Sigma_new.inv() * M_new, C, by=through)
    same = d.hence(B * Sigma_new.inv() * M_new, Sigma.inv() * M, by=[solved, spanned])
    delta_new = d.define(r"\delta'", discriminant(B.T * x, M_new[:, k], Sigma_new.inv(), pi[k]), k)
    d.hence(delta_new[k], delta[k], by=[same, new_means])

with d.case("With any generalised inverse"):
    G = d.matrix("G", K, K)
    d.assume(Sigma_new * G * Sigma_new, Sigma_new)
    Z = d.define("Z", B * G * Sigma_new - B)
    d.hence(Z.T * Sigma * Z, 0, by=new_covariance)
    vanishes = d.hence(Z, 0)
    split = d.hence(B * G * M_new, Z * C + B * C, by=through)
    same = d.hence(B * G * M_new, Sigma.inv() * M, by=[split, vanishes, spanned])
    delta_new = d.define(r"\delta'", discriminant(B.T * x, M_new[:, k], G, pi[k]), k)
    d.hence(delta_new[k], delta[k], by=[same, new_means])

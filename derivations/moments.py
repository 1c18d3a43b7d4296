"""Without any assumption on the law of the noise, taking expectations of a linear model gives the
same slope as least squares, with population moments in place of sample ones.
"""

from symcheck import Cov, Derivation, E, Sum, Var

d = Derivation("The slope from moments")

with d.case():
    X, Y, noise = d.scalar("X", "random"), d.scalar("Y", "random"), d.scalar("epsilon", "random")
    w, b = d.scalar("w"), d.scalar("b")

    with d.case("When the noise is uncorrelated with the input"):
        expanded = d.equal(Cov(X, noise), E(X * noise) - E(X) * E(noise))
        with d.case():
            d.remark("Independence is enough.")
            d.assume(X, noise, "independent")
            d.hence(Cov(X, noise), 0, by=expanded)
        with d.case():
            d.remark("So is noise that has mean zero and is orthogonal to the input.")
            d.assume(E(noise), 0)
            d.assume(E(X * noise), 0)
            d.hence(Cov(X, noise), 0, by=expanded)
        with d.case():
            d.remark("The noise may even be a function of the input, if that has no skew.")
            d.assume(noise, X**2)
            d.assume(E(X), 0)
            d.assume(E(X**3), 0)
            d.hence(Cov(X, noise), 0, by=expanded)

    d.section("Four equations")
    d.remark("The model, its expectation, the expectation of $X$ times it, and $E[X]$ times that.")
    model = d.assume(Y, w * X + b + noise)

    with d.mistake("The slope changes its name from $w$ to $a$ on the way."):
        d.hence(E(Y), d.scalar("a") * E(X) + b + E(noise))

    means = d.hence(E(Y), w * E(X) + b + E(noise), by=model)
    mixed = d.hence(E(X * Y), w * E(X**2) + b * E(X) + E(X * noise), by=model)
    scaled = d.hence(E(X) * E(Y), w * E(X) ** 2 + b * E(X) + E(noise) * E(X), by=means)

    d.section("The slope")
    d.remark("Subtracting the last equation from the one before removes $b$.")
    difference = d.hence(
        w * (E(X**2) - E(X) ** 2) + (E(X * noise) - E(noise) * E(X)),
        E(X * Y) - E(X) * E(Y),
        by=[mixed, scaled],
    )
    d.assume(Cov(X, noise), 0)
    d.assume(Var(X), "non-zero")
    d.hence(w, (E(X * Y) - E(X) * E(Y)) / (E(X**2) - E(X) ** 2), by=difference)
    d.hence(w, Cov(X, Y) / Var(X))

d.section("Estimating the variance")
n = d.size("n")
i = d.index("i", n)
x = d.sequence("x", "i.i.d.")
mu, sigma = d.scalar("mu"), d.scalar("sigma", "positive")
d.assume(E(x[i]), mu)
d.assume(Var(x[i]), sigma**2)
x_bar = d.define(r"\bar{x}", Sum(x[i], (i, 1, n)) / n)
squares = Sum((x[i] - x_bar) ** 2, (i, 1, n))

with d.mistake("The sample variance with divisor $n$ is called unbiased."):
    d.equal(E(squares / n), sigma**2)

of_one = d.equal(E(x[i] ** 2), sigma**2 + mu**2)
of_mean = d.equal(E(x_bar**2), sigma**2 / n + mu**2)
d.equal(
    E(squares / n),
    Sum(E(x[i] ** 2), (i, 1, n)) / n - E(x_bar**2),
    (n - 1) / n * sigma**2,
    by=[of_one, of_mean],
)
d.remark("The divisor $n - 1$ removes the bias.")
d.hence(E(squares / (n - 1)), sigma**2)

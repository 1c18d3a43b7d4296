"""A line through the origin is fitted to $n$ points. Its slope is a ratio of two sums, and on
centred data that ratio is a covariance over a variance.
"""

from symcheck import Derivation, Sum

d = Derivation("Regression through the origin")
n = d.size("n")
i = d.index("i", n)
x, y = d.vector("x", n), d.vector("y", n)
w = d.scalar("w")


def total(term):
    return Sum(term, (i, 1, n))


d.section("The loss")
squares = total((y[i] - w * x[i]) ** 2)

with d.mistake("The loss is written as a function of a letter that it does not contain."):
    d.define("L", squares, d.scalar("a"))

d.remark("The sum of the squared residuals is a function of the slope $w$.")
L = d.define("L", squares, w)
derivative = d.equal(
    L(w).diff(w),
    -2 * total(x[i] * (y[i] - w * x[i])),
    -2 * (total(x[i] * y[i]) - w * total(x[i] ** 2)),
)

d.section("Sample covariance")
x_bar = d.define(r"\bar{x}", total(x[i]) / n)
y_bar = d.define(r"\bar{y}", total(y[i]) / n)
covariance = d.define("s_{xy}", total((x[i] - x_bar) * (y[i] - y_bar)) / n)
variance = d.define("s_{xx}", total((x[i] - x_bar) ** 2) / n)


def cov_about_sums(xs, ys):
    centre_x, centre_y = sum(xs), sum(ys)
    return sum((a - centre_x) * (b - centre_y) for a, b in zip(xs, ys, strict=True)) / len(xs)


def cov(xs, ys):
    centre_x, centre_y = sum(xs) / len(xs), sum(ys) / len(ys)
    return sum((a - centre_x) * (b - centre_y) for a, b in zip(xs, ys, strict=True)) / len(xs)


with d.mistake("The code subtracts the sums of the data where it should subtract their means."):
    d.computes(cov_about_sums, [x, y], covariance)

d.remark("With the means, the code agrees with the formula. Code can be tested, but not proved.")
d.computes(cov, [x, y], covariance)

d.section("The best slope")
d.remark("At the minimum the derivative vanishes. Some $x_i$ must differ from zero.")
d.assume(total(x[i] ** 2), "non-zero")
d.assume(L(w).diff(w), 0)
d.hence(total(x[i] * y[i]) - w * total(x[i] ** 2), 0, by=derivative)
slope = d.hence(w, total(x[i] * y[i]) / total(x[i] ** 2))

with d.case("Centred data"):
    d.assume(total(x[i]), 0)
    d.assume(total(y[i]), 0)
    above = d.equal(covariance, total(x[i] * y[i]) / n)
    below = d.equal(variance, total(x[i] ** 2) / n)
    d.hence(w, covariance / variance, by=[slope, above, below])

"""With an intercept, the slope is a covariance over a variance whether or not the data are
centred. The intercept then carries the line through the point of means.
"""

from symcheck import Derivation, Sum

d = Derivation("Regression with an intercept")
n = d.size("n")
i = d.index("i", n)
x, y = d.vector("x", n), d.vector("y", n)
w, b = d.scalar("w"), d.scalar("b")


def total(term):
    return Sum(term, (i, 1, n))


x_bar = d.define(r"\bar{x}", total(x[i]) / n)
y_bar = d.define(r"\bar{y}", total(y[i]) / n)
L = d.define("L", total((y[i] - w * x[i] - b) ** 2), w, b)
sum_xy, sum_xx = total(x[i] * y[i]), total(x[i] ** 2)

d.section("Two centring identities")
products = d.equal(
    total((x[i] - x_bar) * (y[i] - y_bar)),
    sum_xy - y_bar * total(x[i]) - x_bar * total(y[i]) + n * x_bar * y_bar,
    sum_xy - n * x_bar * y_bar,
)
squares = d.equal(
    total((x[i] - x_bar) ** 2),
    sum_xx - 2 * x_bar * total(x[i]) + n * x_bar**2,
    sum_xx - n * x_bar**2,
)

d.section("The partial derivatives")
by_b = d.equal(L(w, b).diff(b), -2 * total(y[i] - w * x[i] - b))
by_w = d.equal(L(w, b).diff(w), -2 * total(x[i] * (y[i] - w * x[i] - b)))

d.section("The intercept")
d.assume(L(w, b).diff(b), 0)
d.hence(total(y[i]) - w * total(x[i]) - n * b, 0, by=by_b)
intercept = d.hence(b, y_bar - w * x_bar)

d.section("The slope")
d.assume(L(w, b).diff(w), 0)
d.remark("Put the intercept in, write each sum of $x_i$ as a mean, and collect the terms in $w$.")
d.hence(sum_xy - w * sum_xx - (y_bar - w * x_bar) * total(x[i]), 0, by=[by_w, intercept])
d.hence(sum_xy - w * sum_xx - n * x_bar * y_bar + w * n * x_bar**2, 0)
collected = d.hence(sum_xy - n * x_bar * y_bar - w * (sum_xx - n * x_bar**2), 0)

d.remark("To divide, the $x_i$ must not all be equal.")
d.assume(sum_xx - n * x_bar**2, "non-zero")
slope = d.hence(w, (sum_xy - n * x_bar * y_bar) / (sum_xx - n * x_bar**2), by=collected)
d.hence(
    w,
    total((x[i] - x_bar) * (y[i] - y_bar)) / total((x[i] - x_bar) ** 2),
    by=[slope, products, squares],
)
d.remark("Dividing both sums by $n$ gives the sample covariance and the sample variance.")
covariance = total((x[i] - x_bar) * (y[i] - y_bar)) / n
variance = total((x[i] - x_bar) ** 2) / n
d.hence(w, covariance / variance)

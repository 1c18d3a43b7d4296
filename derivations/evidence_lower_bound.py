r"""A latent variable takes one of $K$ values. For any distribution $q$ over them, the log-evidence
splits into a bound and a divergence, and the bound is tight when $q$ is the posterior.
"""

from symcheck import Derivation, Sum, log

d = Derivation("The evidence lower bound")
K = d.size("K")
k = d.index("k", K)


def total(term):
    return Sum(term, (k, 1, K))


d.remark(r"$\pi_k$ is the prior of value $k$, and $f_k$ the likelihood of the data under it.")
prior, f = d.vector("pi", K, "positive"), d.vector("f", K, "positive")
evidence = d.define("Z", total(prior[k] * f[k]))
posterior = d.define("r", prior[k] * f[k] / evidence, k)
normalised = d.equal(total(posterior[k]), 1)

q = d.vector("q", K, "positive")
d.assume(total(q[k]), 1)
bound = d.define(r"\mathcal{L}", total(q[k] * log(prior[k] * f[k] / q[k])))
divergence = d.define("D", total(q[k] * log(q[k] / posterior[k])))

d.section("The evidence in two parts")
split = d.equal(
    bound + divergence,
    total(q[k] * log(prior[k] * f[k] / posterior[k])),
    total(q[k] * log(evidence)),
    log(evidence),
)

d.section("The divergence is never negative")
d.remark("The logarithm lies below its tangent at 1.")
ratio = posterior[k] / q[k]
d.hence(log(ratio) <= ratio - 1, by=())
summed = d.hence(total(q[k] * log(ratio)) <= total(q[k] * (ratio - 1)))
left = d.equal(total(q[k] * log(ratio)), -divergence)
right = d.equal(total(q[k] * (ratio - 1)), total(posterior[k]) - total(q[k]), 0, by=normalised)
gap = d.hence(divergence >= 0, by=[summed, left, right])
d.hence(bound <= log(evidence), by=[split, gap])

d.section("Two readings of the bound")
d.remark("It is the expected log-joint plus the entropy of $q$.")
d.equal(bound, total(q[k] * log(prior[k] * f[k])) - total(q[k] * log(q[k])))
d.remark("It is also the expected log-likelihood less the divergence of $q$ from the prior.")
d.equal(bound, total(q[k] * log(f[k])) - total(q[k] * log(q[k] / prior[k])))

with d.case("The posterior closes the gap"):
    d.assume(q[k], posterior[k])
    closed = d.hence(divergence, 0)
    d.hence(bound, log(evidence), by=[split, closed])

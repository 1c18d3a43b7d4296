"""Probability, translated into sums, integrals and expectations for the prover alone."""

from symcheck.prove.probability.translation import translated

__all__ = ["translated"]

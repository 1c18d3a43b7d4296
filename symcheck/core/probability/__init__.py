"""Probability, translated into sums, integrals and expectations. The translation is trusted."""

from symcheck.core.probability.assumptions import rescues
from symcheck.core.probability.translation import translated

__all__ = ["rescues", "translated"]

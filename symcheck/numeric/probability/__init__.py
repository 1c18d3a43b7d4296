"""Probability for the evaluator: each term by its definition, on one explicit joint distribution.

It shares no rewriting with the prover, which translates by the rules of probability.
"""

from symcheck.numeric.probability.writing import written_out

__all__ = ["written_out"]

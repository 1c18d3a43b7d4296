"""Closed claims written in LaTeX, and the givens that they rest on."""

from symcheck.claims.verification import verify_latex

__all__ = ["verify_latex"]

"""Closed claims written in LaTeX, and the givens that they rest on."""

from collections.abc import Sequence

from symcheck.core.results import FileResult

__all__ = ["verify_latex"]


def verify_latex(claim: str, givens: Sequence[str] = ()) -> FileResult:
    """Spans refer to the claim and the givens, each on a line of its own."""
    # Imported late, so that reading a given does not pay for SymPy.
    from symcheck.claims.verification import verify

    return verify(claim, givens)

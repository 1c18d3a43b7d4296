"""From a file's text to its formulas, prose and divisions. Nothing here imports SymPy."""

from symcheck.notes.documents.parts import (
    Boundary,
    Division,
    Document,
    Formula,
    Given,
    Part,
    Placed,
    Words,
)

__all__ = ["Boundary", "Division", "Document", "Formula", "Given", "Part", "Placed", "Words"]

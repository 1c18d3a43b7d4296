"""From a file's text to its formulas, prose and divisions. Nothing here imports SymPy."""

from symcheck.notes.scan.parts import (
    Boundary,
    Chapter,
    Division,
    Document,
    Formula,
    Given,
    Part,
    Placed,
    Skipped,
    Words,
)
from symcheck.notes.scan.project import MOST_CHARACTERS, outermost
from symcheck.notes.scan.scanning import scan, scan_with_chapters

__all__ = [
    "MOST_CHARACTERS",
    "Boundary",
    "Chapter",
    "Division",
    "Document",
    "Formula",
    "Given",
    "Part",
    "Placed",
    "Skipped",
    "Words",
    "outermost",
    "scan",
    "scan_with_chapters",
]

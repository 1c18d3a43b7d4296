"""Checks a note as its author wrote it: finds the steps, keeps the facts, weighs the failures."""

from symcheck.core.results import FileResult
from symcheck.notes.options import NoteOptions

__all__ = ["NoteOptions", "check_note"]


def check_note(path: str, text: str, options: NoteOptions) -> FileResult:
    # Imported late, so that a run answered from the cache never pays for SymPy.
    from symcheck.notes.checking import check

    return check(path, text, options)

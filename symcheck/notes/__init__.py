"""Checks a note as its author wrote it, in six stages: scan, prose, steps, context, solve, accuse.

The imports are late, so that a run answered from the cache pays for no more than it needs.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from symcheck.core.results import FileResult
from symcheck.notes.options import NoteOptions

if TYPE_CHECKING:
    from symcheck.notes.context.plans import Plan
    from symcheck.notes.steps.parsed import ParsedFormulas

__all__ = ["NoteOptions", "check_note", "plan"]


def plan(
    path: str,
    text: str,
    options: NoteOptions,
    unsaved: Mapping[str, str] | None = None,
    parsed: "ParsedFormulas | None" = None,
) -> "Plan":
    """The steps of a note and of the files that it includes, with their questions.

    An editor passes the `unsaved` text of other files, by their real paths, and the same
    `parsed` for every version of the note.
    """
    from symcheck.notes.context.planning import plan_of
    from symcheck.notes.prose import read_cues
    from symcheck.notes.scan import scan_with_chapters
    from symcheck.notes.steps.entries import entries_of
    from symcheck.notes.steps.parsed import ParsedFormulas
    from symcheck.notes.steps.reading_order import in_reading_order

    document = scan_with_chapters(path, text, options.macros, options.encoding, unsaved)
    entries = entries_of(document, read_cues(document), parsed or ParsedFormulas())
    return plan_of(document, in_reading_order(entries), options)


def check_note(path: str, text: str, options: NoteOptions) -> FileResult:
    """All the stages in this process, for the note's own file."""
    from symcheck.notes.accuse.results import conclude
    from symcheck.notes.solve.solving import solve

    planned = plan(path, text, options)
    return conclude(planned, {x.digest: solve(x) for x in planned.questions})[0]

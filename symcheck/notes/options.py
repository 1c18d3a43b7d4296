"""What the user says about every note of a run."""

from dataclasses import dataclass

from symcheck.claims.dictionary.entries import Result


@dataclass(frozen=True)
class NoteOptions:
    givens: tuple[str, ...] = ()  # LaTeX, or `NAMES: property`; in force all through a note
    macros: str = ""  # LaTeX that defines macros, such as `\newcommand{\R}{\mathbb{R}}`
    encoding: str = "utf-8"  # of the files that a note includes
    results: tuple[Result, ...] = ()  # the project's own, beside the standard ones

"""What a command found in one file. Every report is drawn from this plain data alone."""

from dataclasses import dataclass

from symcheck.core.verdict import Verdict


@dataclass(frozen=True)
class Span:
    """A place in the user's own file. All count from 1; `end_column` is one past the end."""

    line: int
    column: int
    end_line: int
    end_column: int
    cell: int | None = None


@dataclass(frozen=True)
class Step:
    """One link of a chain, one equation that follows from others, or one given.

    `left`, `relation` and `right` are LaTeX with macros expanded. A statement in words, such as
    "$A$ is symmetric", has only `text`.
    """

    span: Span
    verdict: Verdict
    left: str = ""
    relation: str = ""
    right: str = ""
    text: str = ""
    continues: bool = False  # its left side is the previous step's right side
    label: str = ""  # how other steps' citations name it
    mistake: str | None = None  # recorded as a mistake, for this reason: it must be caught
    read_as: str = ""  # LaTeX of what symcheck took it to say


@dataclass(frozen=True)
class Prose:
    """Words between steps, for a report's reader."""

    text: str
    heading: bool = False


@dataclass(frozen=True)
class Trouble:
    """Why a file, or a part of it, could not be read or run."""

    message: str
    span: Span | None = None
    fatal: bool = True  # exit status 2; otherwise a warning
    is_internal_error: bool = False
    code: str | None = None


@dataclass(frozen=True)
class FileResult:
    """`sources` holds the text that spans and edits refer to: one text, or one for each cell."""

    path: str
    items: tuple[Step | Prose, ...] = ()
    troubles: tuple[Trouble, ...] = ()
    sources: tuple[str, ...] = ()
    title: str = ""
    dependencies: tuple[str, ...] = ()  # other files and folders whose content or absence mattered
    chapters: tuple[str, ...] = ()  # files that it includes, each a note of its own

    @property
    def steps(self) -> list[Step]:
        return [item for item in self.items if isinstance(item, Step)]

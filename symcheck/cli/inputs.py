"""Finding the files that the user means."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from symcheck.decoding import REPORT_SIGNATURE
from symcheck.files import NOTE_SUFFIXES

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


OTHER_FORMATS = tuple(".adoc .typ .lyx .ltx .latex .myst .jmd .ptx .docx .doc .odt".split())
NEVER_WALKED = {"node_modules", "__pycache__", "site-packages"}
# Git matches a pattern with a path itself, but pathspec with all below it too. So both get this
# last part, which no path that is walked has.
_END = "/.git"

# The ignore files in force in a folder, each with the folder that it stands in, innermost first.
# Each of their lines comes with whether it is for folders alone.
_Rules = tuple[tuple[Path, list[tuple["GitIgnoreSpec", bool]]], ...]


def is_report(path: str) -> bool:
    """Whether symcheck wrote this file. A report shows mistakes, and is no note to check."""
    if not (path.lower().endswith(".tex") and os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        return file.read(len(REPORT_SIGNATURE)) == REPORT_SIGNATURE


def find(paths: Sequence[str], wanted: Callable[[str], bool]) -> list[str]:
    """Each file that is named, and the `wanted` ones in each folder. None comes twice."""
    found: dict[str, str] = {}
    for path in paths:
        is_folder = path != "-" and os.path.isdir(path)
        for file in _walk(path, wanted, _inherited(path)) if is_folder else [path]:
            found.setdefault(os.path.abspath(file), file)
    return list(found.values())


def in_other_formats(paths: Sequence[str]) -> list[str]:
    """The documents in these folders that cannot be read, except those made from a note beside."""
    found = find([path for path in paths if os.path.isdir(path)], _is_document)
    notes = {os.path.splitext(path)[0] for path in found if path.lower().endswith(NOTE_SUFFIXES)}
    return [p for p in found if os.path.isfile(p) and os.path.splitext(p)[0] not in notes]


def _is_document(name: str) -> bool:
    return name.lower().endswith(NOTE_SUFFIXES + OTHER_FORMATS)


def patterns(lines: Iterable[str]) -> "GitIgnoreSpec":
    """Lines as in `.gitignore`. Raises `ValueError` for a malformed one."""
    from pathspec import GitIgnoreSpec  # slow to import

    try:
        with warnings.catch_warnings(action="ignore"):  # of `re`, about odd brackets
            return GitIgnoreSpec.from_lines(lines)
    except re.error as error:
        raise ValueError(f"malformed pattern: {error.msg}") from error


def _walk(folder: str, wanted: Callable[[str], bool], outer: _Rules) -> Iterator[str]:
    """Leaves out what git ignores, hidden names and installed packages. Follows no folder link."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder  # reading it will say what is wrong
        return
    here = Path(os.path.abspath(folder))
    rules = _own(here) + (() if os.path.exists(here / ".git") else outer)
    for entry in entries:
        if entry.name.startswith(".") or entry.name in NEVER_WALKED:
            continue
        if entry.is_dir(follow_symlinks=False):
            if not _is_ignored(here / entry.name, rules, is_folder=True):
                yield from _walk(entry.path, wanted, rules)
        elif wanted(entry.name) and entry.is_file() and not _is_ignored(here / entry.name, rules):
            yield entry.path


def _inherited(folder: str) -> _Rules:
    """The rules of the repository above `folder`, unless they hide it: it was asked for by name."""
    here = Path(os.path.abspath(folder))
    line = [here, *here.parents]
    root = next((depth for depth, above in enumerate(line) if os.path.exists(above / ".git")), 0)
    rules: _Rules = ()
    for depth in range(root, 0, -1):
        rules = _own(line[depth]) + rules
        if _is_ignored(line[depth - 1], rules, is_folder=True):
            return ()
    return rules


def _own(folder: Path) -> _Rules:
    rules = []
    for name in (".git/info/exclude", ".gitignore"):
        with suppress(OSError):
            for line in (folder / name).read_text("utf-8-sig", "surrogateescape").split("\n"):
                with suppress(ValueError):  # git passes over a malformed line
                    rules += _rule(line)
    return ((folder, rules),) if rules else ()


def _rule(line: str) -> list[tuple["GitIgnoreSpec", bool]]:
    line = line.rstrip(" ") + " " * bool(re.search(r"\\ +$", line))
    glob = line.removeprefix("!").removesuffix("/")
    if not glob or line.startswith("#") or glob.endswith(("/", "\\")):
        return []
    glob = (glob if "/" in glob else f"**/{glob}") + "/*" * (glob.rpartition("/")[2] == "**")
    sign = "!" * line.startswith("!")
    return [(patterns([f"{sign}/{glob.removeprefix('/')}{_END}"]), line.endswith("/"))]


def _is_ignored(path: Path, rules: _Rules, is_folder: bool = False) -> bool:
    for folder, lines in rules:
        name = path.relative_to(folder).as_posix() + _END
        for spec, is_for_folders in reversed(lines):
            decision = spec.check_file(name).include if is_folder or not is_for_folders else None
            if decision is not None:
                return decision
    return False

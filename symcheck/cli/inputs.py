"""Finding the files that the user means, and turning their bytes into text."""

import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from symcheck.report.excerpt import LINE_END

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

MOST_BYTES = 100 * 10**6  # generous, as notebooks hold pictures
REPORT_SIGNATURE = b"% Written by symcheck."
BOM = "\ufeff"
NEVER_WALKED = {"node_modules", "__pycache__", "site-packages"}

# The ignore files in force in a folder, each with the folder that it stands in, innermost first.
_Rules = tuple[tuple[Path, "GitIgnoreSpec"], ...]


class Unreadable(Exception):
    """An input cannot be used. The message says why, without the path."""


def read_bytes(path: str) -> bytes:
    try:
        if path == "-":
            data = sys.stdin.buffer.read(MOST_BYTES + 1) if sys.stdin else b""
        else:
            with open(path, "rb") as file:
                data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from error
    if len(data) > MOST_BYTES:
        raise Unreadable(f"is larger than the limit of {MOST_BYTES // 10**6} MB")
    return data


def decode(data: bytes, encoding: str) -> str:
    """The text with no byte order mark, and with LF for every line end."""
    advice = "name its encoding with --encoding, such as --encoding cp1252, gbk or utf-16"
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Unreadable(f"line {line} is not {encoding} text; {advice}") from error
    if "\0" in text:
        raise Unreadable(f"is not {encoding} text, as it has NUL bytes; {advice}")
    return LINE_END.sub("\n", text.removeprefix(BOM)) if "\r" in text else text.removeprefix(BOM)


def read_text(path: str, encoding: str) -> str:
    return decode(read_bytes(path), encoding)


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
    rules = _own(here) + outer
    for entry in entries:
        if entry.name.startswith(".") or entry.name in NEVER_WALKED:
            continue
        if entry.is_dir(follow_symlinks=False):
            if not _is_ignored(here / entry.name, rules, "/"):
                yield from _walk(entry.path, wanted, rules)
        elif wanted(entry.name) and entry.is_file() and not _is_ignored(here / entry.name, rules):
            yield entry.path


def _inherited(folder: str) -> _Rules:
    """The rules of the repository above `folder`, unless they hide it: it was asked for by name."""
    here = Path(os.path.abspath(folder))
    line = [here, *here.parents]
    root = next((depth for depth, above in enumerate(line) if os.path.exists(above / ".git")), 0)
    rules = tuple(rule for above in line[1 : root + 1] for rule in _own(above))
    return () if _is_ignored(here, rules, "/") else rules


def _own(folder: Path) -> _Rules:
    try:
        lines = (folder / ".gitignore").read_text("utf-8-sig", "surrogateescape").splitlines()
    except OSError:
        return ()
    return ((folder, patterns(filter(_is_pattern, lines))),)


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line."""
    try:
        patterns([line])
    except ValueError:
        return False
    return True


def _is_ignored(path: Path, rules: _Rules, ending: str = "") -> bool:
    for folder, spec in rules:
        decision = spec.check_file(path.relative_to(folder).as_posix() + ending).include
        if decision is not None:
            return decision
    return False

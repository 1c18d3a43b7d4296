"""Macros from other files: those that a note includes, and the document that includes it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from symcheck.notes.scan.definitions import DEFINER, Definition, Definitions, definition_at
from symcheck.notes.scan.tex_comments import typeset
from symcheck.notes.scan.text import Text, plain

MOST_CHARACTERS = 2_000_000
MOST_INCLUDES = 1_000
DEEPEST_INCLUDE = 15

_PROJECT_MARKS = (".git", ".hg", "symcheck.toml", "pyproject.toml", "latexmkrc", ".latexmkrc")
_FOLDERS_ABOVE_A_CHAPTER = 2  # where its document is sought, if nothing marks the project

INCLUDE = r"""(?P<guard>\\IfFileExists\s*\{[^{}]*+\}\s*\{\s*)?
    \\(?: (?P<verb>input|include|subfile|InputIfFileExists|usepackage|RequirePackage|documentclass)
            \s*(?:\[[^\[\]]*+\]\s*)?
        | (?:sub)?import\*?\s*\{(?P<folder>[^{}]*+)\}\s* )
    \{(?P<names>[^{}\\\#]*+)\}
    | \\input[ ]+(?P<bare>[\w./-]+)"""
_EXTENSIONS = {"usepackage": ".sty", "RequirePackage": ".sty", "documentclass": ".cls"}
_STATEMENT = re.compile(
    rf"(?P<definer>{DEFINER}) | {INCLUDE} "
    r"| \\(?P<edge>begin|end)\s*\{(?P<name>[^{}]*+)\} | \\.",
    re.VERBOSE,
)
_WHOLE_DOCUMENT = re.compile(r"\\documentclass\s*(?:\[[^\[\]]*+\]\s*)?\{(?!subfiles|standalone)")
_NAMED_ROOT = re.compile(
    r"^%\s*!\s*TEX\s+root\s*=[ ]*(.+)|\\documentclass\[([^\[\]]+)\]\{subfiles", re.I | re.M
)


@dataclass(frozen=True)
class Include:
    name: str
    extension: str = ".tex"
    optional: bool = False  # as a package is, which may be installed with TeX


@dataclass(frozen=True)
class _Edge:
    environment: str
    opens: bool


def includes(found: re.Match[str]) -> list[Include]:
    """What a match of `INCLUDE` asks for."""
    if found["bare"]:
        return [Include(found["bare"], optional=True)]
    if found["verb"] in _EXTENSIONS:
        names = found["names"].split(",")
        return [Include(name.strip(), _EXTENSIONS[found["verb"]], True) for name in names]
    name = os.path.join(found["folder"] or "", found["names"].strip().strip('"'))
    return [Include(name, optional=bool(found["guard"]) or found["verb"] == "InputIfFileExists")]


class Project:
    """Reads files for one note, and remembers which."""

    def __init__(self, path: str, encoding: str) -> None:
        self.note = _real(Path(path))
        self.encoding = encoding
        self.dependencies: dict[Path, None] = {}
        self.warnings: list[str] = []
        above = self.note.parents
        self._marked = next(
            (f for f in above if any(os.path.exists(f / m) for m in _PROJECT_MARKS)), None
        )
        here = _real(Path())
        self._root = self._marked or (here if here in above else self.note.parent)
        self._base = self.note.parent  # the folder in which TeX runs
        self._budget = MOST_INCLUDES

    def include(self, include: Include, definitions: Definitions) -> Path | None:
        """Take the definitions of a file that the note includes."""
        file = self._find(include, (self.note,))
        if file:
            self._take(self._walk((self.note, file)), definitions)
        return file

    def inherit(self, text: str, definitions: Definitions) -> None:
        """Take what the document that includes this chapter has defined by then."""
        if _WHOLE_DOCUMENT.search(typeset(text)[0]):
            return
        root, warnings = self._root, self.warnings
        self.warnings = []  # the faults of another document are told when it is checked
        for document in self._documents(text):
            self._base, self._budget = document.parent, MOST_INCLUDES
            self._root = document.parent if document.parent in root.parents else root
            before: list[Definition | _Edge | Path] = []
            for statement in self._walk((document,)):
                if statement == self.note:
                    self._take(iter(before), definitions)
                    self.warnings = warnings
                    return
                before.append(statement)
        self._base, self._root, self._budget = self.note.parent, root, MOST_INCLUDES
        self.warnings = warnings

    def _documents(self, text: str) -> Iterator[Path]:
        above = list(self.note.parents)
        reach = above.index(self._root) if self._root in above else 0
        folders = above[: 1 + (reach if self._marked else max(reach, _FOLDERS_ABOVE_A_CHAPTER))]
        self.dependencies.update(dict.fromkeys(folders))
        named = _NAMED_ROOT.search(text)
        first = [self.note.parent / (named[1] or named[2]).strip()] if named else []
        for file in map(_real, [*first, *(f for up in folders for f in _tex_files(up))]):
            is_near = file != self.note and folders and file.is_relative_to(folders[-1])
            if is_near and _WHOLE_DOCUMENT.search(self._read(file)):
                yield file

    def _take(self, statements: Iterator[Definition | _Edge | Path], into: Definitions) -> None:
        for statement in statements:
            if isinstance(statement, Definition):
                into.add(statement)
            elif isinstance(statement, _Edge):
                (into.begin if statement.opens else into.end)(statement.environment)

    def _walk(self, files: tuple[Path, ...]) -> Iterator[Definition | _Edge | Path]:
        """The statements of the last file, with each file that it includes and all of theirs."""
        for statement in _statements(self._read(files[-1])):
            if not isinstance(statement, Include):
                yield statement
            elif file := self._find(statement, files):
                yield file
                yield from self._walk((*files, file))

    def _find(self, include: Include, files: tuple[Path, ...]) -> Path | None:
        names = [include.name + include.extension]
        names += [include.name] if include.extension == ".tex" else []
        tried = [_real(f / name) for f in (self._base, files[-1].parent) for name in names]
        inside = [file for file in tried if file.is_relative_to(self._root)]
        file = next(filter(os.path.isfile, inside), None)
        self.dependencies.update(dict.fromkeys(takewhile(lambda other: other != file, inside)))
        if file is None:
            if include.optional:
                return None
            fault = "was not found" if inside == tried else self._outside()
        elif file in files:
            fault = "includes itself"
        elif len(files) > DEEPEST_INCLUDE or not self._budget:
            fault = f"is past the limit of {MOST_INCLUDES:,} includes, {DEEPEST_INCLUDE} deep"
        else:
            self._budget -= 1
            return file
        where = "" if files[-1] == self.note else f", included by {files[-1].name},"
        self.warnings.append(f"{include.name}{where} {fault}, so its macros are not read")
        return None

    def _outside(self) -> str:
        # Moving the project's mark is the remedy, so the result depends on where one may be.
        folders = (self._root, *self._root.parents[:_FOLDERS_ABOVE_A_CHAPTER])
        self.dependencies.update({f / mark: None for f in folders for mark in _PROJECT_MARKS})
        return "lies outside the project, which is the nearest folder with .git or symcheck.toml"

    def _read(self, file: Path) -> str:
        self.dependencies[file] = None
        try:
            with file.open(encoding=self.encoding) as stream:
                text = stream.read(MOST_CHARACTERS + 1)
        except UnicodeError:
            fault = f"it is not {self.encoding} text: name its encoding with --encoding"
        except OSError as error:
            fault = str(error.strerror)
        else:
            if len(text) <= MOST_CHARACTERS:
                return text
            fault = f"it is longer than {MOST_CHARACTERS:,} characters"
        self.warnings.append(f"the macros of {file.name} are not read: {fault}")
        return ""


def definitions_in(source: str) -> list[Definition]:
    return [statement for statement in _statements(source) if isinstance(statement, Definition)]


@lru_cache(maxsize=64)
def _statements(source: str) -> tuple[Definition | Include | _Edge, ...]:
    text = Text(typeset(plain(source))[0])
    statements: list[Definition | Include | _Edge] = []
    at = 0
    while found := _STATEMENT.search(text.string, at):
        at = found.end()
        if found["definer"] and (definition := definition_at(text, *found.span())):
            statements.append(definition)
            at = definition.end
        elif found["edge"]:
            statements.append(_Edge(found["name"], found["edge"] == "begin"))
        elif found["names"] or found["bare"]:
            statements += includes(found)
    return tuple(statements)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(str(path).replace("\0", "")))


def _tex_files(folder: Path) -> list[Path]:
    return sorted(filter(os.path.isfile, folder.glob("*.tex")))

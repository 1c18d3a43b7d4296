"""Other files: those that a note includes, and the document that includes it."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, takewhile
from pathlib import Path, PurePath

from symcheck.decoding import REPORT_SIGNATURE, Unreadable, read_text
from symcheck.files import TEX_SUFFIXES
from symcheck.notes.scan.tex_comments import typeset
from symcheck.notes.scan.text import plain

MOST_CHARACTERS = 2_000_000
MOST_INCLUDES = 1_000
DEEPEST_INCLUDE = 15
MOST_INCLUDED_CHARACTERS = 10 * MOST_CHARACTERS

_PROJECT_MARKS = (".git", ".hg", "symcheck.toml", "pyproject.toml", "latexmkrc", ".latexmkrc")
_OUTSIDE = "lies outside the project, which is the nearest folder with .git or symcheck.toml"
_LONGEST_SEARCH_PATH = 20
_FOLDERS_ABOVE_A_CHAPTER = 2  # where its document is sought, if nothing marks the project

INCLUDE = r"""(?P<guard>\\IfFileExists\s*\{[^{}]*+\}\s*\{\s*)?
    \\(?: (?P<verb>input|include|subfile|InputIfFileExists|usepackage|RequirePackage|documentclass)
            \s*(?:\[[^\[\]]*+\]\s*)?
        | (?:sub)?import\*?\s*\{(?P<folder>[^{}]*+)\}\s* )
    \{(?P<names>[^{}\\\#]*+)\}
    | \\input[ ]+(?P<bare>[\w./-]+)"""
_EXTENSIONS = {"usepackage": ".sty", "RequirePackage": ".sty", "documentclass": ".cls"}
_INCLUDE = re.compile(INCLUDE, re.VERBOSE)
_CLASS = re.compile(r"\\documentclass\s*(?:\[[^\[\]]*+\]\s*)?\{(subfiles|standalone)?")
_PACKAGE_FOLDERS = ("", "styles", "style", "sty", "texmf/tex/latex")
_INPUT_PATH = re.compile(r"\\input@path\}?\s*\{((?:\s*\{[^{}]*+\})++)")
_TEXINPUTS = re.compile(r"""^[^#\n]*?TEXINPUTS\W{1,9}?['"]([^'"\n]++)['"]""", re.MULTILINE)
_NAMED_ROOT = re.compile(
    r"^%\s*!\s*TEX\s+root\s*=[ ]*(.+)|\\documentclass\[([^\[\]]+)\]\{subfiles", re.I | re.M
)


@dataclass(frozen=True)
class Include:
    name: str
    extension: str = ".tex"
    optional: bool = False  # as a package is, which may be installed with TeX


def includes(found: re.Match[str]) -> list[Include]:
    """What a match of `INCLUDE` asks for."""
    if found["bare"]:
        return [Include(found["bare"], optional=True)]
    if found["verb"] in _EXTENSIONS:
        names = found["names"].split(",")
        return [Include(name.strip(), _EXTENSIONS[found["verb"]], True) for name in names]
    name = os.path.join(found["folder"] or "", found["names"].strip().strip('"'))
    return [Include(name, optional=bool(found["guard"]) or found["verb"] == "InputIfFileExists")]


def outermost(texts: Mapping[str, str]) -> list[str]:
    """Of these paths, those that no other seems to include. Never none.

    Only names are compared, so a path that is left out may yet be in no document.
    """
    names = {
        PurePath(include.name).name.removesuffix(".tex")
        for path, text in texts.items()
        if path.lower().endswith(TEX_SUFFIXES)
        for include in _includes_in(text)
        if include.extension == ".tex"
    }
    inner = {p for p in texts if p.endswith(".tex") and PurePath(p).stem in names}
    return [path for path in texts if path not in inner] or list(texts)[:1]


class Project:
    """Reads files for one note, and remembers which."""

    def __init__(self, path: str, encoding: str, unsaved: Mapping[str, str] | None = None) -> None:
        self.note = _real(Path(path))
        self.encoding = encoding
        self._unsaved = unsaved or {}  # by real paths; it counts instead of the file
        self.dependencies: dict[Path, None] = {}
        self.warnings: list[str] = []
        above = self.note.parents
        self._marked = next(
            (f for f in above if any(os.path.exists(f / m) for m in _PROJECT_MARKS)), None
        )
        here = _real(Path())
        self._root = self._marked or (here if here in above else self.note.parent)
        self._base = self.note.parent  # the folder in which TeX runs
        self._files = self._characters = 0  # that were read
        self._read: set[Path] = set()
        self._search_path: dict[str, None] = {}  # from `_base`, as the project's files set it

    def start_note(self) -> None:
        """Forget the cost of other documents, and their faults, which their own check tells."""
        self._files = self._characters = 0
        self.warnings.clear()

    def document_of(self, text: str) -> Path | None:
        """The document that includes the note. From now on, files are found as it finds them."""
        if _is_document(text):
            return None
        root = self._root
        for document in self._documents(text):
            self._base = document.parent
            self._root = document.parent if document.parent in root.parents else root
            is_found = self.note in self._walk((document,))
            self.start_note()
            if is_found:
                return document
        self._base, self._root = self.note.parent, root
        return None

    def nearest_documents(self, text: str) -> list[Path]:
        """For a chapter that none is seen to include, as a macro may, or a file that is missing."""
        found = [] if _is_document(text) else [*self._documents(text)]
        found = [x for x in found if x.parent == found[0].parent and x.is_relative_to(self._root)]
        self._base = found[0].parent if found else self._base
        return found

    def up_to_site(self, names: Iterable[str]) -> list[Path]:
        """The note's folder and those above, up to the first with one of these files, if any."""
        self._depend_on_marks()
        above = list(self.note.parents)
        for at, folder in enumerate(above):
            files = [folder / name for name in names]
            self.dependencies.update(dict.fromkeys(files))
            if any(map(os.path.isfile, files)):
                self._root = folder if folder in self._root.parents else self._root
                return above[: at + 1]
            if folder == self._marked:
                break
        return []

    def existing(self, path: Path) -> Path | None:
        """The file, if it is there and inside the project."""
        file = _real(path)
        if not file.is_relative_to(self._root):
            return None
        self.dependencies.update(dict.fromkeys([path, file] if os.path.islink(path) else [file]))
        return file if os.path.isfile(file) else None

    def listed(self, folder: Path) -> list[Path]:
        folder = _real(folder)
        if not folder.is_relative_to(self._root):
            return []
        self.dependencies[folder / "*"] = None
        return sorted(folder.glob("*")) if os.path.isdir(folder) else []

    def may_read(self, file: Path, largest: int) -> bool:
        self._files += 1
        return self._files <= MOST_INCLUDES and os.path.getsize(file) <= largest

    def _documents(self, text: str) -> Iterator[Path]:
        above = list(self.note.parents)
        reach = above.index(self._root) if self._root in above else 0
        folders = above[: 1 + (reach if self._marked else max(reach, _FOLDERS_ABOVE_A_CHAPTER))]
        self.dependencies.update(dict.fromkeys(folders))
        self._depend_on_marks()
        named = _NAMED_ROOT.search(text)
        first = [self.note.parent / (named[1] or named[2]).strip()] if named else []
        for file in map(_real, [*first, *(f for up in folders for f in _tex_files(up))]):
            is_near = file != self.note and folders and file.is_relative_to(folders[-1])
            if is_near and _is_document(self.read(file)):
                yield file

    def _walk(self, files: tuple[Path, ...]) -> Iterator[Path]:
        """Each file that the last one includes, and all of theirs."""
        for include in _includes_in(self.read(files[-1])):
            if include.extension == ".tex" and (file := self.find(include, files)):
                yield file
                yield from self._walk((*files, file))

    def find(self, include: Include, files: tuple[Path, ...]) -> Path | None:
        """The file that is meant. `files` leads from a document to the one that asks."""
        if self._files > MOST_INCLUDES:
            return None
        self._depend_on_marks()
        names = [include.name + include.extension]
        names += [include.name] if include.extension == ".tex" else []
        folders = [self._base, files[-1].parent, *self._searched()]
        tried = [_real(f / name) for f in dict.fromkeys(folders) for name in names]
        if include.extension != ".tex" or os.path.isabs(include.name):
            # Where TeX is told to look is often set outside the project, as is an absolute path.
            tried += [_real(f / PurePath(x).name) for f in self._package_folders() for x in names]
        inside = [file for file in tried if file.is_relative_to(self._root)]
        file = next(filter(os.path.isfile, inside), None)
        self.dependencies.update(dict.fromkeys(takewhile(lambda other: other != file, inside)))
        self._files += file is not None or not include.optional
        if self._files > MOST_INCLUDES or len(files) > DEEPEST_INCLUDE:
            fault = f"is past the limit of {MOST_INCLUDES:,} includes, {DEEPEST_INCLUDE} deep"
        elif file is None:
            if include.optional:
                return None
            fault = "was not found" if inside == tried else _OUTSIDE
        elif file in files:
            fault = "includes itself"
        else:
            return file
        where = "" if files[-1] == self.note else f", included by {files[-1].name},"
        self.warnings.append(f"{include.name}{where} {fault}, so it is not read")
        return None

    def _searched(self) -> list[Path]:
        for name in ("latexmkrc", ".latexmkrc"):
            if self._base / name not in self._read and (file := self.existing(self._base / name)):
                self.read(file)
        return [self._base / name for name in self._search_path]

    def _package_folders(self) -> list[Path]:
        above = (f for f in (self._base, *self._base.parents) if f.is_relative_to(self._root))
        folders = [folder / name for folder in above for name in _PACKAGE_FOLDERS]
        self.dependencies.update(dict.fromkeys(folders))
        return list(filter(os.path.isdir, folders))

    def _depend_on_marks(self) -> None:
        """The marks decide which files may be read, so a new one must outdate a cached result."""
        if self.note.parent / _PROJECT_MARKS[0] not in self.dependencies:
            above = list(self.note.parents)
            searched = above[: above.index(self._marked) + 1] if self._marked else above
            self.dependencies.update({f / mark: None for f in searched for mark in _PROJECT_MARKS})

    def read(self, file: Path) -> str:
        """Empty for a report of symcheck's, and for a file that gives a warning."""
        self.dependencies[file] = None
        try:
            if self._characters > MOST_INCLUDED_CHARACTERS:
                raise Unreadable(f"is past the limit of {MOST_INCLUDED_CHARACTERS:,} characters")
            name = str(file)
            text = self._unsaved[name] if name in self._unsaved else read_text(name, self.encoding)
            self._characters += len(text)
            if len(text) > MOST_CHARACTERS:
                raise Unreadable(f"is longer than {MOST_CHARACTERS:,} characters")
        except Unreadable as error:
            self.warnings.append(f"{file.name} is not read: {error}")
            return ""
        self._read.add(file)
        self.note_search_path(text, is_tex=not file.name.endswith("latexmkrc"))
        return "" if text.startswith(REPORT_SIGNATURE.decode()) else text

    def note_search_path(self, text: str, is_tex: bool = True) -> None:
        if ("input@path" if is_tex else "TEXINPUTS") in text:
            paths = _INPUT_PATH.findall(typeset(text).text) if is_tex else _TEXINPUTS.findall(text)
            names = (x.strip() for path in paths for x in re.split("[{}:]", path))
            self._search_path |= dict.fromkeys(islice(filter(None, names), _LONGEST_SEARCH_PATH))


@lru_cache(maxsize=64)
def _is_document(text: str) -> bool:
    """Its class may stand in a file that it includes."""
    shown = typeset(text).text if "document" in text else ""
    found = _CLASS.search(shown)
    return not found[1] if found else r"\begin{document}" in shown


@lru_cache(maxsize=64)
def _includes_in(text: str) -> tuple[Include, ...]:
    return tuple(
        x for found in _INCLUDE.finditer(typeset(plain(text)).text) for x in includes(found)
    )


def _real(path: Path) -> Path:
    return Path(os.path.realpath(str(path).replace("\0", "")))


def _tex_files(folder: Path) -> list[Path]:
    files = (file for file in folder.glob("*") if file.suffix.lower() in TEX_SUFFIXES)
    return sorted(filter(os.path.isfile, files))

"""The macros that a book or a web site gives to its pages, found where its renderer finds them."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from symcheck.notes.scan.macro_tables import definition, definitions_in_script
from symcheck.notes.scan.project import Project

LARGEST_FILE = 200_000  # bytes; a larger script is a copy of some library

# The file that marks a site, with the folders beside it that hold templates and scripts.
_SITES = {
    **dict.fromkeys(["_quarto.yml", "_quarto.yaml", "_output.yml", "myst.yml"], ()),
    **dict.fromkeys(["mkdocs.yml", "mkdocs.yaml"], ("overrides",)),
    **dict.fromkeys(["docusaurus.config.js", "docusaurus.config.ts"], ()),
    "_config.yml": ("_includes", "_layouts", "_static"),  # Jekyll's and Jupyter Book's
    "conf.py": ("_templates", "_static"),
}
_OF_FOLDER = "_metadata.yml"
# Under these keys stand LaTeX, HTML, or the names of files.
_INCLUDING = frozenset(
    """include-in-header include-before-body include-after-body header-includes include-before
    in_header before_body after_body metadata-files extends extra_javascript html_js_files
    preamble""".split()
)
_HAS_SETTINGS = re.compile("|".join([r"\bmath:", "[Mm]acros", *sorted(_INCLUDING)]))
_FILE = re.compile(r"(?!\w+:|//)[^\\<>\n]+\.(?:tex|sty|html|m?js|ya?ml|q?md)")
_SCRIPT = re.compile(r"""<script\b[^<>]{0,200}?\bsrc=[^<>]{0,80}?([\w./:-]{1,200}\.js)\b""")
_HTML_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_TEMPLATES = (".html", ".liquid")


@dataclass
class _Settings:
    latex: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)  # of templates
    roots: list[str] = field(default_factory=lambda: ["", "docs", "_static"])  # of the files
    fault: str = ""


def site_latex(project: Project) -> Iterator[tuple[Path, str]]:
    """Each text that may define macros for the note, with its file."""
    seen: set[Path] = set()
    for folder in project.up_to_site(_SITES):
        for name in (_OF_FOLDER, *_SITES):
            if file := project.existing(folder / name):
                yield from _of_file(file, folder, project, seen)
                for inner in _SITES.get(name, ()):
                    yield from _of_folder(folder / inner, folder, project, seen)


def front_matter_latex(project: Project, text: str) -> Iterator[tuple[Path, str]]:
    if _HAS_SETTINGS.search(text):
        settings = _settings(text.strip().removesuffix("---"), ".yml")
        yield from _followed(settings, project.note, project.note.parent, project, set())


def _of_file(
    file: Path, site: Path, project: Project, seen: set[Path]
) -> Iterator[tuple[Path, str]]:
    if file in seen or not project.may_read(file, LARGEST_FILE):
        return
    seen.add(file)
    settings = _settings(project.read(file), file.suffix)
    if settings.fault:
        project.warnings.append(f"the macros in {file.name} are not read: {settings.fault}")
    yield from _followed(settings, file, site, project, seen)


def _followed(
    settings: _Settings, file: Path, site: Path, project: Project, seen: set[Path]
) -> Iterator[tuple[Path, str]]:
    yield from ((file, text) for text in settings.latex if "\\" in text)
    for name in settings.files:
        places = (site / root / name.lstrip("/") for root in settings.roots)
        if other := next(filter(None, map(project.existing, places)), None):
            yield from _of_file(other, site, project, seen)
    for name in settings.folders:
        yield from _of_folder(site / name, site, project, seen)


def _of_folder(
    folder: Path, site: Path, project: Project, seen: set[Path]
) -> Iterator[tuple[Path, str]]:
    """Its templates, those of the folders in it, and its own scripts."""
    inner = project.listed(folder)
    for path in [*inner, *(x for sub in filter(os.path.isdir, inner) for x in project.listed(sub))]:
        is_wanted = path.suffix in _TEMPLATES or (path.suffix == ".js" and path in inner)
        if is_wanted and (file := project.existing(path)):
            yield from _of_file(file, site, project, seen)


@lru_cache(maxsize=256)
def _settings(text: str, suffix: str) -> _Settings:
    found = _Settings()
    if suffix in (".yml", ".yaml"):
        _read_yaml(text, found)
    elif suffix in (".tex", ".sty"):
        found.latex.append(text)
    else:
        _read_page(text, found, is_python=suffix == ".py")
    return found


def _read_page(text: str, found: _Settings, is_python: bool = False) -> None:
    text = _HTML_COMMENT.sub("", text)
    found.latex += definitions_in_script(text, is_python)
    if re.search(r"(?<!\\)\\(?:def|let|[a-z]*command|Declare|input|usepackage|require)", text):
        found.latex.append(re.sub(r"\{%|%\}", "", text))  # Liquid's tags start no comment
    found.files += filter(_FILE.fullmatch, _SCRIPT.findall(text))


def _read_yaml(text: str, found: _Settings) -> None:
    if not _HAS_SETTINGS.search(text) and "custom_dir" not in text:
        return
    import yaml  # slow to import

    try:
        # This loader makes only strings, lists and tables, whatever a tag asks for.
        _visit(yaml.load(text, yaml.BaseLoader), "", found, set())
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        found.fault = "its YAML is broken" + (f" at line {mark.line + 1}" if mark else "")
    except RecursionError:
        found.fault = "its YAML is nested too deeply"


def _visit(value: object, key: str, found: _Settings, seen: set[int]) -> None:
    """`seen` keeps aliases from multiplying the work."""
    if isinstance(value, str):
        if key in _INCLUDING and _FILE.fullmatch(value):
            found.files.append(value)
        elif key in _INCLUDING:
            _read_page(value, found)
        elif key in ("docs_dir", "custom_dir"):
            (found.roots if key == "docs_dir" else found.folders).append(value)
    elif id(value) not in seen:
        seen.add(id(value))
        if isinstance(value, list):
            for item in value:
                _visit(item, key, found, seen)
        for name, item in value.items() if isinstance(value, dict) else ():
            if key.lower() == "macros" or (key == "math" and name.startswith("\\")):
                found.latex.append(definition(name, item))
            else:
                _visit(item, key if key in _INCLUDING else name, found, seen)

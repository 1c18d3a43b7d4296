"""`symcheck.toml`, or `[tool.symcheck]` in `pyproject.toml`. The one nearest to a note holds."""

import os
import tomllib
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from symcheck.claims.dictionary.entries import Result
from symcheck.cli.failure import Failure
from symcheck.cli.inputs import patterns
from symcheck.core.codes import Code
from symcheck.core.results import FileResult, Prose, Step
from symcheck.core.verdict import ignored
from symcheck.decoding import Unreadable, read_text
from symcheck.latex.escapes import eaten_command

FILE_NAMES = ("symcheck.toml", "pyproject.toml")
KEYS = ("exclude", "given", "ignore", "macros", "results")
RESULT_KEYS = ("statement", "also", "conditions", "words")

_Matcher = Callable[[str], bool]


@dataclass(frozen=True)
class Settings:
    """Patterns are written as in `.gitignore`, and count from `folder`."""

    folder: Path = Path()
    exclude: _Matcher | None = None
    given: tuple[tuple[_Matcher, tuple[str, ...]], ...] = ()
    macros: str = ""
    ignore: tuple[str, ...] = ()
    results: tuple[Result, ...] = ()

    def excludes(self, path: str) -> bool:
        return self.exclude is not None and self.exclude(self._relative(path))

    def givens_for(self, path: str) -> tuple[str, ...]:
        return tuple(g for fits, givens in self.given if fits(self._relative(path)) for g in givens)

    def without_ignored(self, result: FileResult) -> FileResult:
        return (
            replace(result, items=tuple(map(self._item, result.items))) if self.ignore else result
        )

    def _item(self, item: Step | Prose) -> Step | Prose:
        if isinstance(item, Prose) or item.verdict.code not in self.ignore:
            return item
        return replace(item, verdict=ignored(item.verdict, "the settings ignore"))

    def _relative(self, path: str) -> str:
        return Path(os.path.abspath(path)).relative_to(self.folder).as_posix()


class SettingsFinder:
    """For one run: it looks at each folder once."""

    def __init__(self) -> None:
        self._found: dict[Path, Settings] = {}

    def of(self, path: str) -> Settings:
        return self._in(Path(os.path.abspath(path)).parent)

    @property
    def places(self) -> list[Path]:
        """Every file that was looked for."""
        return [folder / name for folder in self._found for name in FILE_NAMES]

    def _in(self, folder: Path) -> Settings:
        if folder not in self._found:
            self._found[folder] = Settings()  # until it is read, so that `places` lists it
            own = _load(folder / FILE_NAMES[0]) or _load(folder / FILE_NAMES[1])
            is_top = folder == folder.parent or os.path.exists(folder / ".git")
            self._found[folder] = own or (Settings() if is_top else self._in(folder.parent))
        return self._found[folder]


def _load(file: Path) -> Settings | None:
    if not os.path.isfile(file):
        return None
    try:
        text = read_text(str(file), "utf-8")
        if file.name != "pyproject.toml":
            table = tomllib.loads(text)
            return _settings(_tool_table(table) or table, file.parent)
        ours = _tool_table(tomllib.loads(text)) if "symcheck" in text else None
        return None if ours is None else _settings(ours, file.parent)
    except tomllib.TOMLDecodeError as error:
        advice = "; put LaTeX in 'single quotes'" if "Unescaped" in str(error) else ""
        raise Failure(f"{os.path.relpath(file)}: {error}{advice}") from error
    except Unreadable as error:
        raise Failure(f"{os.path.relpath(file)}: must be a readable UTF-8 file") from error
    except ValueError as error:
        raise Failure(f"{os.path.relpath(file)}: {error}") from error


def _tool_table(table: dict[str, object]) -> object:
    tools = table.get("tool")
    return tools.get("symcheck") if isinstance(tools, dict) else None


def _settings(table: object, folder: Path) -> Settings:
    if not isinstance(table, dict):
        raise ValueError("tool.symcheck must be a table")
    _require_known(table, KEYS, "key")
    exclude = _strings(table.get("exclude", []), "exclude")
    ignore = _strings(table.get("ignore", []), "ignore")
    _require_known(ignore, [code.value for code in Code], "code")
    given = table.get("given", {})
    by_path = given if isinstance(given, dict) else {"*": given}
    return Settings(
        folder,
        _matcher(exclude) if exclude else None,
        tuple((_matcher([key]), _latex(each, f"given.{key}")) for key, each in by_path.items()),
        _macros(table.get("macros", [])),
        ignore,
        _results(table.get("results", {})),
    )


def _results(setting: object) -> tuple[Result, ...]:
    """They are judged with the notes, whose results are cached."""
    if not isinstance(setting, dict):
        raise ValueError('results must be tables, each headed [results."its name"]')
    results = []
    for name, table in setting.items():
        if not isinstance(table, dict) or not isinstance(table.get("statement"), str):
            raise ValueError(f"results.{name} must be a table with statement = 'LaTeX'")
        _require_known(table, RESULT_KEYS, "key")
        (statement,), also, conditions, words = (
            _latex(table.get(key, []), f"results.{name}.{key}") for key in RESULT_KEYS
        )
        results.append(Result(statement, conditions, also, words, name=name))
    return tuple(results)


def _macros(setting: object) -> str:
    r"""LaTeX definitions, or a table as MathJax has it: `R = '\mathbb{R}'`, `b = ['{#1}', 1]`."""
    if not isinstance(setting, dict):
        return "\n".join(_latex(setting, "macros"))
    definitions = []
    for key, meaning in setting.items():
        name = key.removeprefix("\\")
        match meaning:
            case str(body):
                arguments = max((n for n in range(1, 10) if f"#{n}" in body), default=0)
                head = f"[{arguments}]"
            case [str(body), int(arguments)]:
                head = f"[{arguments}]"
            case [str(body), int(arguments), str(default)]:
                head = f"[{arguments}][{default}]"
            case _:
                raise ValueError(f"macros.{name} must be 'LaTeX' or ['LaTeX', number of arguments]")
        _latex(body, f"macros.{name}")
        definitions.append(rf"\renewcommand{{\{name}}}{head}{{{body}}}")
    return "\n".join(definitions)


def _latex(setting: object, key: str) -> tuple[str, ...]:
    texts = _strings(setting, key)
    for text in texts:
        if command := eaten_command(text):
            raise ValueError(f"in {key}, TOML reads {command} as an escape; use 'single quotes'")
    return texts


def _strings(setting: object, key: str) -> tuple[str, ...]:
    items = [setting] if isinstance(setting, str) else setting
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        advice = "; put a path in quotes" if isinstance(items, dict) else ""
        raise ValueError(f"{key} must be a list of strings{advice}")
    return tuple(items)


def _matcher(lines: Iterable[str]) -> _Matcher:
    return patterns(line[1:] if line.startswith("./") else line for line in lines).match_file


def _require_known(names: Iterable[str], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            nearest = get_close_matches(name.lower(), known, n=1, cutoff=0)[0]
            choices = ", ".join(sorted(known))
            raise ValueError(f"unknown {what} '{name}'; did you mean '{nearest}'? Known: {choices}")

"""The macros and environments that a note has defined so far."""

import re
from dataclasses import dataclass

from symcheck.latex.macros import Macro, Macros, definitions
from symcheck.notes.scan.divisions import labelled, named
from symcheck.notes.scan.parts import Division
from symcheck.notes.scan.text import Text

# Each formula keeps the macros of its own place, so a definition after one costs a copy of all.
MOST_MACROS_COPIED = 3_000_000
LONGEST_DEFINITION = 5_000

MATHS_ENVIRONMENTS = frozenset(
    """equation align alignat flalign gather multline eqnarray displaymath math dmath IEEEeqnarray
    empheq aligned alignedat gathered split cases array matrix pmatrix bmatrix vmatrix""".split()
)

# How many arguments follow each defining command, its name included.
_ARGUMENT_COUNTS = {
    **dict.fromkeys(["newcommand", "renewcommand", "providecommand", "DeclareRobustCommand"], 2),
    **dict.fromkeys(["def", "gdef", "edef", "let", "DeclareMathOperator", "newtheorem"], 2),
    **dict.fromkeys(["newenvironment", "renewenvironment", "DeclarePairedDelimiter"], 3),
    **dict.fromkeys(["NewDocumentCommand", "RenewDocumentCommand"], 3),
}
DEFINER = rf"\\(?:{'|'.join(_ARGUMENT_COUNTS)})(?![A-Za-z])\*?"

_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)")
_BARE_ARGUMENT = re.compile(r"\\(?:[A-Za-z@]+|.)|[^\s{}$]")
_PARAMETERS = re.compile(r"[ ]?=|(?:[^{}\n$#\\]{0,3}#\d){1,9}[^{}\n$\\]{0,3}(?=\{)")
_OPENS_MATHS = re.compile(r"\\begin\s*\{(\w+)\*?\}|\\\[")


@dataclass(frozen=True)
class Definition:
    start: int
    end: int
    command: str
    arguments: tuple[str, ...]
    text: str


def definition_at(text: Text, start: int, after_command: int) -> Definition | None:
    command = text.string[start + 1 : after_command].rstrip("*")
    arguments: list[str] = []
    at = after_command
    while len(arguments) < _ARGUMENT_COUNTS[command]:
        if len(arguments) == 1:
            parameters = _PARAMETERS.match(text.string, at)
            at = parameters.end() if parameters else text.after_options(at)
        if group := text.group(at):
            (first, last), at = group, group[1] + 1
        elif bare := _BARE_ARGUMENT.match(text.string, text.after_spaces(at)):
            (first, last), at = bare.span(), bare.end()
        else:
            return None
        arguments.append(text.string[first:last])
    spelt = text.string[start:at]
    if command.endswith("DocumentCommand") and not arguments[1].replace("m", "").strip():
        spelt = rf"\newcommand{{{arguments[0]}}}[{arguments[1].count('m')}]{{{arguments[2]}}}"
    return Definition(start, at, command, tuple(arguments), spelt)


class Definitions:
    def __init__(self) -> None:
        self._macros: dict[str, Macro] = {}
        self._is_shared = False
        self._copied = 0
        self._shadowed: list[tuple[str, dict[str, Macro]]] = []
        self._divisions: dict[str, Division | None] = {}
        self._maths_environments = set(MATHS_ENVIRONMENTS)

    @property
    def is_exhausted(self) -> bool:
        return self._copied > MOST_MACROS_COPIED

    def in_force(self) -> Macros:
        """Later definitions do not change what this returns."""
        self._is_shared = True
        return self._macros

    def macro(self, name: str) -> Macro | None:
        return self._macros.get(name)

    def division(self, environment: str) -> Division | None:
        return self._divisions.get(environment) or named(environment)

    def is_maths(self, environment: str) -> bool:
        return environment.rstrip("*") in self._maths_environments

    def add(self, definition: Definition) -> None:
        name, body = definition.arguments[:2]
        if definition.command == "newtheorem":
            self._divisions[name] = labelled(body)
        elif definition.command.endswith("environment"):
            if any(m[1] is None or self.is_maths(m[1]) for m in _OPENS_MATHS.finditer(body)):
                self._maths_environments.add(name.rstrip("*"))
        elif len(definition.text) <= LONGEST_DEFINITION and "@" not in name:
            mentioned = _COMMAND.findall(definition.text)
            before = {name: self._macros[name] for name in mentioned if name in self._macros}
            after = definitions(definition.text, before)
            changed = {name: new for name, new in after.items() if before.get(name) is not new}
            if self._shadowed and definition.command != "gdef":
                for name in changed.keys() & before.keys():
                    self._shadowed[-1][1].setdefault(name, before[name])
            self._update(changed)

    def begin(self, environment: str) -> None:
        self._shadowed.append((environment, {}))

    def end(self, environment: str) -> None:
        """A redefinition lasts to the end of its environment."""
        if self._shadowed and self._shadowed[-1][0] == environment:
            self._update(self._shadowed.pop()[1])

    def _update(self, macros: Macros) -> None:
        if not macros or self.is_exhausted:
            return
        if self._is_shared:
            self._copied += len(self._macros)
            self._macros, self._is_shared = dict(self._macros), False
        self._macros.update(macros)

"""The macros, environments and switches that a note has defined so far."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from symcheck.latex.macros import Macro, Macros, definitions
from symcheck.notes.scan.conditions import Conditions, switches_set_in
from symcheck.notes.scan.divisions import labelled, named
from symcheck.notes.scan.parts import Division
from symcheck.notes.scan.shorthands import BODY, BUILT_IN, Shorthand, code_of, shorthand
from symcheck.notes.scan.text import Text, blanked

# Each formula keeps the macros of its own place, so a definition after one costs a copy of all.
MOST_MACROS_COPIED = 3_000_000
LONGEST_DEFINITION = 5_000
MOST_ENVIRONMENTS = 500  # the end of each may be sought through the whole note

# The code that each of these commands gives to the environment that it names.
_SHOWN_OR_NOT = {
    **dict.fromkeys(["excludecomment", "excludeversion"], ""),
    **dict.fromkeys(["includecomment", "includeversion"], BODY),
}
# How many arguments follow each defining command, its name included.
_ARGUMENT_COUNTS = {
    **dict.fromkeys(["newcommand", "renewcommand", "providecommand", "DeclareRobustCommand"], 2),
    **dict.fromkeys(["def", "gdef", "edef", "let", "DeclareMathOperator", "newtheorem"], 2),
    **dict.fromkeys(["newenvironment", "renewenvironment", "DeclarePairedDelimiter"], 3),
    "DeclarePairedDelimiterX": 4,
    "DeclarePairedDelimiterXPP": 6,
    **dict.fromkeys(["NewDocumentCommand", "RenewDocumentCommand", "DeclareDocumentCommand"], 3),
    **dict.fromkeys(["NewEnviron", "RenewEnviron", "DeclareOption"], 2),
    **dict.fromkeys(["NewDocumentEnvironment", "RenewDocumentEnvironment"], 4),
    **dict.fromkeys(_SHOWN_OR_NOT, 1),
}
DEFINER = rf"\\(?:{'|'.join(_ARGUMENT_COUNTS)})(?![A-Za-z])\*?"

_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)")
_NESTED = re.compile(rf"\\(begin|end)\{{([^{{}}]+)\}}|{_COMMAND.pattern}")
_BARE_ARGUMENT = re.compile(r"\\(?:[A-Za-z@]+|.)|[^\s{}$]")
_PARAMETERS = re.compile(r"[ ]?=|[^{}\n$#]{0,20}+(?:#\d[^{}\n$#]{0,20}+){1,9}(?=\n?\{)")
_COUNT = re.compile(r"\s*\[\s*(\d)\s*\]\s*(\[)?")
_PLAIN_KINDS = re.compile(r"\s*+(?:O\{([^{}]*+)\})?([m+\s]*+)")  # that \newcommand can say too
_BEGUN = re.compile(r"\\begin\{([^{}]+)\}")
_SWITCH = re.compile(r"\\if([A-Za-z@]+)|(?:toggle|bool|boolean)\s*\{([^{}]+)\}")


@dataclass(frozen=True)
class Definition:
    start: int
    end: int
    command: str
    arguments: tuple[str, ...]
    text: str
    parameters: str = ""  # what stands after the name, such as `[2]`


def definition_at(text: Text, start: int, after_command: int) -> Definition | None:
    command = text.string[start + 1 : after_command].rstrip("*")
    arguments: list[str] = []
    at, parameters = after_command, ""
    while len(arguments) < _ARGUMENT_COUNTS[command]:
        if len(arguments) == 1:
            found = _PARAMETERS.match(text.string, at) if command[-3:] in ("def", "let") else None
            after = found.end() if found else text.after_options(at)
            at, parameters = after, text.string[at:after]
        if group := text.group(at):
            (first, last), at = group, group[1] + 1
        elif bare := _BARE_ARGUMENT.match(text.string, text.after_spaces(at)):
            (first, last), at = bare.span(), bare.end()
        else:
            return None
        arguments.append(text.string[first : min(last, first + LONGEST_DEFINITION)])
    spelt = text.string[start : min(at, start + LONGEST_DEFINITION + 1)]
    if command.endswith("DocumentCommand") and (kinds := _PLAIN_KINDS.fullmatch(arguments[1])):
        head = f"[{kinds[2].count('m') + (kinds[1] is not None)}]"
        head += "" if kinds[1] is None else f"[{kinds[1]}]"
        spelt = rf"\newcommand{{{arguments[0]}}}{head}{{{arguments[2]}}}"
    return Definition(start, at, command, tuple(arguments), spelt, parameters)


def _environment(definition: Definition) -> Shorthand:
    """Its arguments, and its code with the content in place."""
    _, *codes = definition.arguments
    if not codes:
        return Shorthand(code=_SHOWN_OR_NOT[definition.command])
    if "Document" in definition.command:
        kinds = re.sub(r"\{[^{}]*\}|[\s+!]", "", codes[0])
        arity, optional = len(kinds.rstrip("b")), kinds.startswith(("o", "O"))
        if kinds.endswith("b"):
            return Shorthand(
                arity, optional, code="".join(codes[1:]).replace(f"#{arity + 1}", BODY)
            )
        return Shorthand(arity, optional, code=BODY.join(codes[1:]))
    count = _COUNT.match(definition.parameters)
    code = BODY.join(codes).replace(r"\BODY", BODY)
    return Shorthand(int(count[1]) if count else 0, bool(count and count[2]), code=code)


class Definitions:
    def __init__(self) -> None:
        self.macros: dict[str, Macro] = {}
        self.switches: dict[str, bool | None] = {}
        self._is_shared = False
        self._copied = 0
        self._shadowed: list[tuple[str, dict[str, Macro]]] = []
        self._divisions: dict[str, Division | None] = {}
        self._environments: dict[str, Shorthand] = {}
        self._shorthands: dict[str, Shorthand] = {}
        self._unsettled: set[str] = set()  # switches that code sets, and macros with two meanings
        self._latest: dict[str, Definition] = {}
        self._testing: dict[str, dict[str, Definition]] = {}  # those that test each switch

    @property
    def is_exhausted(self) -> bool:
        return self._copied > MOST_MACROS_COPIED or len(self._environments) >= MOST_ENVIRONMENTS

    def in_force(self) -> Macros:
        """Later definitions do not change what this returns."""
        self._is_shared = True
        return self.macros

    def division(self, environment: str) -> Division | None:
        own = self._environments.get(environment)
        names = [environment, *(_BEGUN.findall(own.code[:200]) if own else ())]
        return next(filter(None, (self._divisions.get(x) or named(x) for x in names)), None)

    def shorthand(self, name: str) -> Shorthand | None:
        """What the author's macro or environment of this name does."""
        if name not in self._shorthands:
            declared = self._declared(name)
            if declared is None:
                return BUILT_IN.get(name)
            self._shorthands[name] = declared  # for a macro that calls itself
            slots = [f"#{n}" for n in range(name.startswith("\\"), declared.arity + 1)]
            code = _NESTED.sub(self._written_out, declared.code)
            self._shorthands[name] = shorthand(replace(declared, code=code), slots, self._hides)
        return self._shorthands[name]

    def _declared(self, name: str) -> Shorthand | None:
        if (macro := self.macros.get(name)) is None:
            return self._environments.get(name)
        until = "".join(macro.delimiters[-1]) if macro.delimiters else ""
        return Shorthand(macro.arity, macro.default is not None, until, code_of(macro))

    def _written_out(self, command: re.Match[str]) -> str:
        """The code of a short macro, or of one end of an environment, that has no arguments."""
        own = self._environments.get(command[2])
        if own and not own.arity and BODY in own.code and len(own.code) < 200:
            return own.code.partition(BODY)[0 if command[1] == "begin" else 2]
        macro = self.macros.get(command[0])
        return code_of(macro) if macro and not macro.arity and len(macro.body) < 40 else command[0]

    def _hides(self, name: str) -> bool:
        macro = self.macros.get(name)
        return macro is not None and macro.arity == 1 and all(t.text != "#" for t in macro.body)

    def set(self, switch: str, value: bool | None) -> None:
        value = None if switch in self._unsettled else value
        is_changed = self.switches.get(switch) != value
        self.switches[switch] = value
        if is_changed and not self.is_exhausted:
            for name, definition in self._testing.get(switch, {}).items():
                self._copied += 10 * len(definition.text)
                if self._latest[name] is definition:
                    self._shorthands.clear()
                    self._define(definition, is_sure=True)

    def add(self, definition: Definition, is_sure: bool = True) -> None:
        """It is not sure to be made if it stands in a conditional that could not be decided."""
        name = definition.arguments[0]
        for switch in switches_set_in(definition.text):
            self._unsettled.add(switch)
            self.set(switch, None)
        if definition.command == "newtheorem":
            self._divisions[name] = labelled(definition.arguments[1])
        elif len(definition.text) > LONGEST_DEFINITION or "@" in name:
            return
        elif definition.command != "providecommand" or name not in self.macros:
            self._latest[name] = definition
            for tested in _SWITCH.findall(definition.text):
                self._testing.setdefault("".join(tested), {})[name] = definition
            self._define(definition, is_sure)

    def _define(self, definition: Definition, is_sure: bool) -> None:
        name, command = definition.arguments[0], definition.command
        if "environ" in command.lower() or command in _SHOWN_OR_NOT:
            declared = _environment(definition)
            code = self._decided(declared.code)
            if (is_sure or BODY in code) and not self.is_exhausted:
                self._environments[name] = replace(declared, code=code)
                self._shorthands.pop(name, None)
            return
        text = self._decided(definition.text).replace(r"\providecommand", r"\newcommand", 1)
        before = {x: self.macros[x] for x in _COMMAND.findall(text) if x in self.macros}
        changed: dict[str, Macro | None] = {}
        for key, new in definitions(text, before).items():
            if (old := before.get(key)) is new:
                continue
            if is_sure:
                self._unsettled.discard(key)
            elif old and code_of(old).strip("{} ") != code_of(new).strip("{} "):
                self._unsettled.add(key)
            changed[key] = None if key in self._unsettled else new
            if old and self._shadowed and command != "gdef":
                self._shadowed[-1][1].setdefault(key, old)
        self._update(changed)

    def _decided(self, code: str) -> str:
        return blanked(code, Conditions(Text(code), self.switches).untaken(0, len(code), None))

    def begin(self, environment: str) -> None:
        self._shadowed.append((environment, {}))

    def end(self, environment: str) -> None:
        """A redefinition lasts to the end of its environment."""
        if self._shadowed and self._shadowed[-1][0] == environment:
            self._update(self._shadowed.pop()[1])

    def _update(self, macros: Mapping[str, Macro | None]) -> None:
        if not macros or self.is_exhausted:
            return
        if self._is_shared:
            self._copied += len(self.macros)
            self.macros, self._is_shared = dict(self.macros), False
        for name, macro in macros.items():
            self._shorthands.pop(name, None)
            if macro:
                self.macros[name] = macro
            else:
                self.macros.pop(name, None)

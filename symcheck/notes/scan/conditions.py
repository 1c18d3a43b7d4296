r"""TeX's conditionals, such as `\ifdraft ... \else ... \fi` and `\iftoggle{draft}{...}{...}`."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from symcheck.latex.macros import Macros
from symcheck.notes.scan.text import Range, Text

# A switch is None where the text does not settle it.
Switches = Mapping[str, bool | None]

CONDITION = r"(?:\\unless\s*+)?\\(?:if(?!f\b)|@ifundefined|nottoggle|notbool)[A-Za-z@]*+"
SETTING = r"""\\newif\s*+\\if(?P<new>[A-Za-z@]++)
    | \\let\s*+\\if(?P<let>[A-Za-z@]++)\s*+=?\s*+\\(?P<like>[A-Za-z@]++)
    | \\(?P<setter>(?:new|provide|set)(?:toggle|boolean|bool)|(?:toggle|bool)(?:true|false))
        \s*+\{(?P<switch>[^{}]{1,80})\} (?:\s*+\{(?P<value>true|false)\})?
    | \\(?P<turned>[A-Za-z@]{1,40}?)(?P<to>true|false)(?![A-Za-z@])(?<!\\iftrue)(?<!\\iffalse)"""

_SETTING = re.compile(SETTING, re.VERBOSE)
_CONDITION = re.compile(rf"({CONDITION})|\\.")
_BRACKET = re.compile(
    r"""\\(?:newif|let\s*+\\[A-Za-z@]++\s*+=?)\s*+\\(?P<declared>if[A-Za-z@]*+)
      | \\(?P<word>if(?!f\b)[A-Za-z@]*+|else|fi)(?![A-Za-z@])(?P<braced>(?=\s*+\{))? | \\.""",
    re.VERBOSE,
)
_CONSTANTS = {"true": True, "false": False}
_NAME = r"\\[A-Za-z@]++"
_TESTS = {
    "defined": re.compile(rf"\s*+({_NAME})"),
    "csname": re.compile(r"\s*+([A-Za-z@]++)\s*+\\endcsname"),
    "x": re.compile(rf"\s*+({_NAME})\s*+({_NAME})"),
    "num": re.compile(rf"\s*+(\d++|{_NAME})\s*+([<=>])\s*+(\d++|{_NAME})"),
    "": re.compile(rf"\s*+(\d|{_NAME})\s*+()(\d|{_NAME})"),
}
_DIGIT_AND_SPACE = re.compile(r"\s*+\d\s")  # `\if0 ` compares the two
_UNDEFINED = (r"\undefined", r"\@undefined")
_ASKS_SWITCH = {"iftoggle": True, "ifbool": True, "nottoggle": False, "notbool": False}
_ASKS_DEFINED = {
    **dict.fromkeys(["ifdef", "ifcsdef"], True),
    **dict.fromkeys(["ifundef", "ifcsundef", "@ifundefined"], False),
}
_IFTHEN = re.compile(
    r"""\s*+(?P<not>\\(?:not|NOT)\s*+)?
    \\(?: boolean\s*+\{(?P<switch>[^{}]*+)\} | isundefined\s*+\{(?P<macro>[^{}]*+)\}
        | equal\s*+\{(?P<one>\\?\w*+)\}\s*+\{(?P<other>\\?\w*+)\} )\s*+""",
    re.VERBOSE,
)


class Choice(NamedTuple):
    """`taken` is the branch that is typeset, or None if that is not known."""

    taken: Range | None
    end: int


def setting(found: re.Match[str], switches: Switches) -> tuple[str, bool | None] | None:
    """The switch that a match of `SETTING` sets, and its value."""
    if found["new"]:
        return found["new"], False
    if found["let"]:
        like = found["like"].removeprefix("if")
        return found["let"], _CONSTANTS.get(like, switches.get(like))
    if found["turned"]:
        return (found["turned"], found["to"] == "true") if found["turned"] in switches else None
    name, setter = found["switch"], found["setter"]
    if setter.startswith("set"):
        return name, _CONSTANTS.get(found["value"])
    return name, switches.get(name, False) if "provide" in setter else setter.endswith("true")


def switches_set_in(code: str) -> list[str]:
    return [m["turned"] or m["switch"] or m["let"] or m["new"] for m in _SETTING.finditer(code)]


class Conditions:
    """Those of one text. With `macros` None, only the tests of switches are decided."""

    def __init__(self, text: Text, switches: Switches) -> None:
        self._text = text
        self._switches = switches

    def choice(self, found: re.Match[str], macros: Macros | None) -> Choice | None:
        """What becomes of the conditional that starts with a match of `CONDITION`."""
        word = found.group().rpartition("\\")[2]
        if ends := self._ends.get(found.end()):
            otherwise, end = ends
            value, start = self._primitive(word.removeprefix("if"), found.end(), macros)
            if value is None or start > otherwise[0]:
                return Choice(None, end[1])
            if value != found.group().startswith(r"\unless"):
                return Choice((start, otherwise[0]), end[1])
            return Choice((min(otherwise[1], end[0]), end[0]), end[1])
        test = self._text.group(found.end())
        yes = test and self._text.group(test[1] + 1)
        no = yes and self._text.group(yes[1] + 1)
        if not (test and yes and no):
            return None
        value = self._braced(word, self._text.string[test[0] : min(test[1], test[0] + 200)], macros)
        return Choice(None if value is None else yes if value else no, no[1] + 1)

    def untaken(self, start: int, end: int, macros: Macros | None) -> Iterator[Range]:
        """All of each decided conditional in this stretch but its taken branch."""
        for found in _CONDITION.finditer(self._text.string, start, end):
            choice = self.choice(found, macros) if found[1] else None
            if choice and choice.taken and choice.end <= end:
                yield found.start(), choice.taken[0]
                yield choice.taken[1], choice.end

    def _primitive(self, name: str, at: int, macros: Macros | None) -> tuple[bool | None, int]:
        """The value of a test, and where it ends."""
        if name not in _TESTS:
            return _CONSTANTS.get(name, self._switches.get(name)), at
        if not name and _DIGIT_AND_SPACE.match(self._text.string, at):
            return False, at
        test = _TESTS[name].match(self._text.string, at)
        if test is None or macros is None:
            return None, at
        if name in ("defined", "csname"):
            return "\\" + test[1].removeprefix("\\") in macros, test.end()
        if name == "x" and (test[1] in _UNDEFINED or test[2] in _UNDEFINED):
            return test[1] not in macros and test[2] not in macros, test.end()
        one, other = _value(test[1], macros), _value(test.groups()[-1], macros)
        if one is None or other is None:
            return None, at
        if name != "num":
            return one == other if name or len(one + other) == 2 else None, test.end()
        if not re.fullmatch(r"\d{1,9} \d{1,9}", f"{one} {other}"):
            return None, at
        difference = int(one) - int(other)
        return {"<": difference < 0, "=": not difference, ">": difference > 0}[test[2]], test.end()

    def _braced(self, word: str, test: str, macros: Macros | None) -> bool | None:
        if word in _ASKS_SWITCH:
            value = self._switches.get(test)
            return None if value is None else value == _ASKS_SWITCH[word]
        if word in _ASKS_DEFINED and macros is not None:
            return ("\\" + test.removeprefix("\\") in macros) == _ASKS_DEFINED[word]
        asked = _IFTHEN.fullmatch(test) if word == "ifthenelse" else None
        if asked and asked["switch"]:
            return self._braced("notbool" if asked["not"] else "ifbool", asked["switch"], macros)
        if asked and asked["macro"]:
            return self._braced("ifdef" if asked["not"] else "ifundef", asked["macro"], macros)
        if asked is None or asked["one"] is None or macros is None:
            return None
        one, other = _value(asked["one"], macros), _value(asked["other"], macros)
        return None if one is None or other is None else (one == other) != bool(asked["not"])

    @cached_property
    def _ends(self) -> dict[int, tuple[Range, Range]]:
        r"""For the end of each `\if...`, its `\else` (or else its `\fi`) and its `\fi`."""
        declared = {"if" + name for name in _CONSTANTS}
        ends: dict[int, tuple[Range, Range]] = {}
        opened: list[tuple[int, Range | None]] = []
        for found in _BRACKET.finditer(self._text.string):
            word = found["word"] or ""
            if found["declared"]:
                declared.add(found["declared"])
            elif word.startswith("if"):
                # Packages have many commands like `\ifthenelse{...}`, which need no `\fi`.
                if found["braced"] is None or word in declared or word[2:] in self._switches:
                    opened.append((found.end(), None))
            elif word == "else" and opened:
                opened[-1] = (opened[-1][0], found.span())
            elif word == "fi" and opened:
                start, otherwise = opened.pop()
                ends[start] = (otherwise or found.span(), found.span())
        return ends


def _value(operand: str, macros: Macros) -> str | None:
    """The plain text that an operand stands for."""
    if not operand.startswith("\\"):
        return operand
    if operand not in macros or len(macros[operand].body) > 80:
        return None
    text = "".join(token.text for token in macros[operand].body)
    return None if "\\" in text else text

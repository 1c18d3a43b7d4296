"""The entries of the dictionary, as text. Reading them needs no SymPy."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, cached_property
from importlib.resources import files

import msgspec

from symcheck.core.verdict import Kind

_MARKS = re.compile(
    r"\\(?:sum|prod|int|lim|log|ln|exp|sin|cos|tan|det|binom|Gamma|pi|partial|nabla|otimes|[lg]e)"
    r"|\be\^|!|[<>]|\b(?:tr|Var|Cov|E|Pr)\b|\bP\("
)
_SYNONYMS = {r"\ln": r"\log", "e^": r"\exp", r"\nabla": r"\partial", "P(": "Pr"}
_SYNONYMS |= dict.fromkeys([r"\le", r"\ge", ">"], "<")
_AROUND_A_FORMULA = frozenset({r"\sum", r"\prod", r"\int", r"\log", r"\det", "<"})


class Quantity(StrEnum):
    """What a formula is of, where authors write its left side in many ways."""

    DENSITY = "density"
    DIVERGENCE = "divergence"


@dataclass(frozen=True)
class Result:
    statement: str
    conditions: tuple[str, ...] = ()
    also: tuple[str, ...] = ()  # other usual forms and parameterisations, under the same conditions
    words: tuple[str, ...] = ()  # by which a text names it
    of: Quantity | None = None
    verdict: Kind | None = None  # the weakest on its forms, which a test holds it to
    name: str = ""

    @property
    def forms(self) -> tuple[str, ...]:
        return self.statement, *self.also

    def is_named_in(self, text: str) -> bool:
        return any(word.lower() in text.lower() for word in self.words)

    @cached_property
    def marks(self) -> frozenset[frozenset[str]]:
        return frozenset(map(marks_of, self.forms))


def marks_of(latex: str) -> frozenset[str]:
    """The functions and operators of a formula. They pass over most entries, which stay unread."""
    return frozenset(_SYNONYMS.get(mark, mark) for mark in _MARKS.findall(latex))


def results_in(table: Mapping[str, object]) -> tuple[Result, ...]:
    return tuple(replace(msgspec.convert(x, Result), name=name) for name, x in table.items())


@cache
def standard_results() -> tuple[Result, ...]:
    paths = sorted((x for x in files(__package__).iterdir() if x.name.endswith(".toml")), key=str)
    return tuple(x for path in paths for x in results_in(tomllib.loads(path.read_text("utf-8"))))


@cache
def results_with(
    marks: frozenset[str], of: Quantity | None, own: tuple[Result, ...]
) -> tuple[Result, ...]:
    """Those that a line with these marks may state: as a whole, or by a formula `of` something."""
    ignored = _AROUND_A_FORMULA if of else frozenset()
    results = (x for x in (*standard_results(), *own) if x.of is of)
    return tuple(x for x in results if any(marks ^ form <= ignored for form in x.marks))

"""What scanning Markdown and scanning LaTeX have in common: formulas, words and comments."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import ClassVar, NamedTuple

from symcheck.notes.scan import divisions
from symcheck.notes.scan.definitions import DEFINER, Definitions, definition_at
from symcheck.notes.scan.parts import Boundary, Division, Formula, Given, Part, Words
from symcheck.notes.scan.project import Include, Project
from symcheck.notes.scan.text import PARAGRAPH_BREAK, Range, Text, blanked

Rule = Callable[[re.Match[str]], int]

_DEFINER = re.compile(DEFINER)
_DIRECTIVE = re.compile(
    r"[\s%]*+(?P<name>[A-Za-z-]{6,10})\s*+(?P<colon>[:：]?)\s*+(?P<verb>\w*+)[:：]?"
)
_VERBS = ("given", "ignore")
_WHOLE_ENVIRONMENT = re.compile(r"\s*(?:\\label\{[^{}]*\}\s*)?\\begin\s*\{(\w+)\*?\}")
# Dollars pair up inside `\text{...}` before they end the formula.
_INLINE = re.compile(
    r"""(?: \\(?:text[a-z]*|mbox)\{ [^{}$]*+ (?:\$[^$\n]*+\$[^{}$]*+)++ \}
          | \\. | [^$\\\n] | \n(?![ \t]*\n) )++ (?=\$)""",
    re.VERBOSE | re.DOTALL,
)
_SHORT_MATHS = re.compile(r"(\$[^$]+\$|\\\(.{1,200}?\\\))")
_SENTENCE = re.compile(
    r"^[ \t]*(?:#+ |(?:[A-Za-z]{2,}[,.:]? ){3}|[\u4e00-\u9fff]{2})", re.MULTILINE
)


class Remark(NamedTuple):
    """A warning about a stretch of one source."""

    message: str
    source: int
    start: int
    end: int


@dataclass
class Findings:
    """What scanning has found so far, in one source or in several."""

    project: Project
    definitions: Definitions = field(default_factory=Definitions)
    parts: list[Part] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)
    chapters: list[Path] = field(default_factory=list)
    title: str = ""
    ignore: Remark | None = None  # waits for its formula, and is a warning if none comes


@lru_cache(maxsize=256)
def unescaped(delimiter: str) -> re.Pattern[str]:
    r"""Finds `\[` but not the `\\[2pt]` that ends a row."""
    pattern = re.escape(delimiter).replace(r"\{", r"\s*\{")
    ending = "(?![A-Za-z])" if delimiter[-1].isalpha() else ""
    return re.compile(rf"(?:(?<!\\)|(?<=[^\\]\\\\)){pattern}{ending}")


def sign_pattern(signs: Mapping[str, str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{name}>{sign})" for name, sign in signs.items()), re.M | re.X)


class Scanner(ABC):
    """Goes through one source from sign to sign. The rule for the sign `x` is the method `on_x`,
    which returns where to go on.

    Signs are sought in `prose`. Formulas are cut from `text`, in which less may be blanked.
    """

    SIGNS: ClassVar[re.Pattern[str]]
    COMMON_SIGNS: ClassVar[dict[str, str]] = {
        "definition": DEFINER,
        "environment": r"\\(?P<edge>begin|end)\s*\{(?P<name>[^{}\n]{1,40})\}",
        "end_of_proof": divisions.END_OF_PROOF,
        "display": r"\$\$|\\\[",
        "parenthesis": r"\\\(",
        "dollar": r"\$",
    }

    def __init__(self, findings: Findings, source: int, text: str, prose: str) -> None:
        self.findings = findings
        self.definitions = findings.definitions
        self.source = source
        self.text = Text(text)
        self.prose = prose
        self.comments: list[Range] = []  # those not yet read, the last first
        self.original = text  # with nothing blanked
        self._words_from = 0
        self._markup: list[Range] = []

    @abstractmethod
    def without_markup(self, words: str) -> str: ...

    def maths_at(self, start: int, end: int) -> str:
        return self.text.string[start:end]

    def is_maths(self, start: int, end: int) -> bool:
        """Whether what stands between two single dollars is a formula."""
        return True

    def run(self) -> None:
        at = 0
        while found := self.SIGNS.search(self.prose, at):
            self.read_comments(found.start())
            rule: Rule = getattr(self, f"on_{found.lastgroup}")
            at = rule(found)
        self.read_comments(len(self.prose))
        self.end_words(len(self.prose))

    def warn(self, message: str, start: int, end: int) -> None:
        self.findings.warnings.append(Remark(message, self.source, start, end))

    def hide(self, start: int, end: int) -> int:
        self._markup.append((start, end))
        return end

    def end_words(self, end: int) -> None:
        start = self._words_from
        if start < end:
            markup = [(max(a - start, 0), b - start) for a, b in self._markup if b > start]
            words = self.without_markup(blanked(self.prose[start:end], markup))
            if words.strip() or PARAGRAPH_BREAK.search(words):
                self.findings.parts.append(Words(self.source, start, words))
            self._words_from, self._markup = end, []

    def add(self, part: Part, start: int, end: int) -> int:
        """Add a part that takes up the text from `start` to `end`."""
        self.end_words(start)
        self.findings.parts.append(part)
        self._words_from = max(end, self._words_from)
        return end

    def boundary(self, division: Division, start: int, end: int, opens: bool = True) -> int:
        return self.add(Boundary(self.source, start, "", division, opens), start, end)

    def heading(self, start: int, title: Range, end: int, level: int) -> int:
        pieces = _SHORT_MATHS.split(self.prose[slice(*title)])
        has_maths = len(pieces) > 1
        pieces[::2] = map(self.without_markup, pieces[::2])
        shown = "".join(pieces)
        heading = Boundary(self.source, title[0], shown, Division.HEADING, level=level)
        self.add(heading, start, title[0] if has_maths else end)
        if division := divisions.labelled(shown):
            self.boundary(division, title[0], title[0])
        return title[0] if has_maths else end

    def formula(self, whole: Range, inside: Range, display: bool, label: str = "") -> int:
        start, end = inside
        self.end_words(whole[0])
        self.read_comments(end)
        maths = blanked(self.maths_at(start, end), self._define(start, end))
        if maths.strip() in divisions.END_OF_PROOF_SIGNS:
            return self.boundary(Division.PROOF, *whole, opens=False)
        if not maths.strip():
            return self.hide(*whole)
        begun = _WHOLE_ENVIRONMENT.match(maths)
        ignored, self.findings.ignore = self.findings.ignore is not None, None
        formula = Formula(self.source, start, maths, display, begun[1] if begun else "", label)
        formula = replace(formula, ignored=ignored, macros=self.definitions.in_force())
        return self.add(formula, *whole)

    def _define(self, start: int, end: int) -> Iterator[Range]:
        """Take the definitions inside a formula, and yield their places in it."""
        at = start
        while found := _DEFINER.search(self.text.string, at, end):
            definition = definition_at(self.text, *found.span())
            at = found.end()
            if definition and definition.end <= end:
                self.definitions.add(definition)
                at = definition.end
                yield definition.start - start, at - start

    def closing(self, found: re.Match[str], closer: str, display: bool) -> re.Match[str] | None:
        """The delimiter that closes `found`, unless that was plainly left open."""
        at = found.end()
        closing = self.text.next(unescaped(closer), at)
        if closing is None:
            return None
        if closer != "$$" and self.text.next_start(unescaped(found.group()), at) < closing.start():
            return None
        gap = self.text.next_start(PARAGRAPH_BREAK, at)
        if gap < closing.start() and (not display or self._holds_prose(at, closing.start())):
            return None
        return closing

    def _holds_prose(self, start: int, end: int) -> bool:
        return self.text.next_start(_SENTENCE, start) < end

    def never_closed(self, found: re.Match[str]) -> int:
        message = f"{found.group()} is never closed, so the formula after it is not checked"
        self.warn(message, *found.span())
        return found.end()

    def delimited(self, found: re.Match[str], closer: str, display: bool) -> int:
        closing = self.closing(found, closer, display)
        if closing is None:
            return self.never_closed(found)
        return self.formula((found.start(), closing.end()), (found.end(), closing.start()), display)

    def include(self, include: Include, place: Range) -> Path | None:
        project = self.findings.project
        file = project.include(include, self.definitions)
        for message in dict.fromkeys(project.warnings):
            self.warn(message, *place)
        project.warnings.clear()
        return file

    def read_comments(self, before: int) -> None:
        while self.comments and self.comments[-1][0] < before:
            self.comment(*self.comments.pop())

    def comment(self, start: int, end: int) -> None:
        found = _DIRECTIVE.match(self.original, start, end)
        if not found or not get_close_matches(found["name"].lower(), ["symcheck"], cutoff=0.8):
            return
        verb, rest = found["verb"].lower(), self.original[found.end() : end]
        place = (found.start("name"), found.end())
        if found["name"].lower() != "symcheck" or not found["colon"]:
            if verb in _VERBS:
                self.warn(f'this comment does nothing: write "symcheck: {verb}"', *place)
        elif verb == "ignore":
            message = '"symcheck: ignore" has no formula after it'
            self.findings.ignore = Remark(message, self.source, *place)
        elif verb != "given":
            meant = " or ".join(f'"{v}"' for v in get_close_matches(verb, _VERBS) or _VERBS)
            self.warn(f'"symcheck: {verb}" does nothing: did you mean {meant}?', *place)
        elif rest.strip():
            at = end - len(rest.lstrip())
            given = Given(self.source, at, rest.strip(), self.definitions.in_force())
            self.add(given, start, start)
        else:
            self.warn('"symcheck: given" needs a fact after it, such as A = A^T', *place)

    def on_escape(self, found: re.Match[str]) -> int:
        return found.end()

    def on_definition(self, found: re.Match[str]) -> int:
        definition = definition_at(self.text, *found.span())
        if definition is None:
            return found.end()
        self.definitions.add(definition)
        return self.hide(definition.start, definition.end)

    def on_environment(self, found: re.Match[str]) -> int:
        name, opens = found["name"], found["edge"] == "begin"
        if opens and self.definitions.is_maths(name):
            closing = self.closing(found, rf"\end{{{name}}}", display=True)
            if closing is None:
                return self.never_closed(found)
            whole = (found.start(), closing.end())
            return self.formula(whole, whole, display=name != "math")
        (self.definitions.begin if opens else self.definitions.end)(name)
        if division := self.definitions.division(name):
            return self.boundary(division, *found.span(), opens=opens)
        return self.hide(*found.span())

    def on_end_of_proof(self, found: re.Match[str]) -> int:
        return self.boundary(Division.PROOF, *found.span(), opens=False)

    def on_display(self, found: re.Match[str]) -> int:
        return self.delimited(found, "$$" if found.group() == "$$" else r"\]", display=True)

    def on_parenthesis(self, found: re.Match[str]) -> int:
        return self.delimited(found, r"\)", display=False)

    def on_dollar(self, found: re.Match[str]) -> int:
        inside = _INLINE.match(self.text.string, found.end())
        if inside is None or not self.is_maths(*inside.span()):
            return found.end()
        return self.formula((found.start(), inside.end() + 1), inside.span(), display=False)

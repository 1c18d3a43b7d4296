"""What scanning Markdown and scanning LaTeX have in common: formulas, words and comments."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count
from pathlib import Path
from typing import ClassVar, NamedTuple

from symcheck.notes.scan import divisions
from symcheck.notes.scan.definitions import DEFINER, Definitions, definition_at
from symcheck.notes.scan.parts import (
    Boundary,
    Dismissal,
    Division,
    Formula,
    Given,
    Part,
    Skipped,
    Words,
)
from symcheck.notes.scan.project import Project
from symcheck.notes.scan.shorthands import BODY, MATHS_ENVIRONMENTS, Shorthand
from symcheck.notes.scan.text import PARAGRAPH_BREAK, Range, Text, blanked

Rule = Callable[[re.Match[str]], int]
Action = Callable[[int], int]  # from where the scan stands to where it goes on

DEEPEST_DIVISION = 50

_DEFINER = re.compile(DEFINER)
_DIRECTIVE = re.compile(
    r"[\s%]*+(?P<name>[A-Za-z-]{6,10})\s*+(?P<colon>[:：]?)\s*+(?P<verb>\w*+)[:：]?"
)
_VERBS = ("given", "ignore")
_DISMISSAL = re.compile(r"symcheck[ ]*+[:：][ ]*+ignore\[[^\[\]\n]*+\]", re.IGNORECASE)
_WHOLE_ENVIRONMENT = re.compile(r"\s*(?:\\label\{[^{}]*\}\s*)?\\begin\s*\{(\w+)\*?\}")
# Dollars pair up inside `\text{...}` before they end the formula.
_INLINE = re.compile(
    r"""(?: \\(?:text[a-z]*|mbox)\{ [^{}$]*+ (?:\$[^$\n]*+\$[^{}$]*+)++ \}
          | \\. | [^$\\\n] | \n(?![ \t]*\n) )++ (?=\$)""",
    re.VERBOSE | re.DOTALL,
)
_SHORT_MATHS = re.compile(r"(\$[^$]+\$|\\\(.{1,200}?\\\))")
RELATION = re.compile(r"[=≤≥≈]|\\(?:[lg]eq?|approx|equiv|propto)(?![A-Za-z])|\s[<>]\s")
_MATHS = re.compile(r"(?<![\w\\\])])\$|\\[\[(]|\\frac|&\s?=|[\w)}]\^|\\begin\{(?:eq|align)|math::")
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
    reads_chapters: bool = False
    included: dict[Path, str] = field(default_factory=dict)  # the text of each chapter read
    skipped: list[Skipped] = field(default_factory=list)
    unclosed: list[tuple[Hashable, Boundary]] = field(default_factory=list)  # each with its key
    title: str = ""
    ignore: Remark | None = None  # waits for its formula, and is a warning if none comes
    dismissals: list[Dismissal] = field(default_factory=list)


@lru_cache(maxsize=256)
def unescaped(delimiter: str) -> re.Pattern[str]:
    r"""Finds `\[` but not the `\\[2pt]` that ends a row."""
    first, rest = re.escape(delimiter[0]), re.escape(delimiter[1:]).replace(r"\{", r"\s*\{")
    ending = "(?![A-Za-z])" if delimiter[-1].isalpha() else ""
    # A pattern that starts with a plain character is sought much faster.
    return re.compile(rf"{first}(?:(?<!\\.)|(?<=[^\\]\\\\.)){rest}{ending}")


def sign_pattern(signs: Mapping[str, str], first: str = "") -> re.Pattern[str]:
    """`first` matches the first character of every sign, and only saves time."""
    either = "|".join(f"(?P<{name}>{sign})" for name, sign in signs.items())
    return re.compile(f"(?={first})(?:{either})", re.MULTILINE | re.VERBOSE)


class Scanner:
    """Goes through one source from sign to sign. The rule for the sign `x` is the method `on_x`,
    which returns where to go on.

    Signs are sought in `prose`. Formulas are cut from `text`, in which less may be blanked.
    """

    SIGNS: ClassVar[re.Pattern[str]]
    STRAY_MATHS: ClassVar[re.Pattern[str]] = re.compile(
        r"&[ ]?=|\\(?:d?frac|sum|int|sqrt)(?![a-z])"
    )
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
        self._later: list[tuple[int, int, Action]] = []
        self._turns = count()

    def without_markup(self, words: str) -> str:
        return words

    def maths_at(self, start: int, end: int) -> str:
        return self.text.string[start:end]

    def is_maths(self, start: int, end: int) -> bool:
        """Whether what stands between two single dollars is a formula."""
        return True

    def run(self) -> None:
        prose, at = Text(self.prose), 0
        while (found := prose.next(self.SIGNS, at)) or self._later:
            if self._later and (found is None or self._later[0][0] <= found.start()):
                place, _, action = heappop(self._later)
                self.read_comments(place)
                at = action(max(at, place))
            elif found:
                self.read_comments(found.start())
                rule: Rule = getattr(self, f"on_{found.lastgroup}")
                at = rule(found)
        self.read_comments(len(self.prose))
        self.end_words(len(self.prose))

    def later(self, place: int, action: Action) -> None:
        """Act when the scan gets to `place`, or has just gone past it."""
        heappush(self._later, (place, next(self._turns), action))

    def skip(self, start: int, end: int, reason: str) -> int:
        """Pass over text with the comments in it, and say so if it has something to check."""
        self.read_comments(start)
        while self.comments and self.comments[-1][0] < end:
            self.comments.pop()
        if _MATHS.search(self.original, start, end):
            self._tell_skipped(start, self.original[start:end], reason)
        return self.hide(start, end)

    def skip_later(self, place: Range, reason: str) -> None:
        start, end = place
        self.later(start, lambda at: self.skip(start, end, reason) if at == start else at)

    def _tell_skipped(self, start: int, text: str, reason: str) -> None:
        """The place that is given is the first line with a relation."""
        if relation := RELATION.search(text):
            first = text.rfind("\n", 0, relation.end() - 1) + 1
            line = text[first:].partition("\n")[0].rstrip()
            at = start + first + len(line) - len(line.lstrip())
            if self.findings.ignore is None:
                self.findings.skipped.append(Skipped(self.source, at, line.lstrip(), reason))
            self.findings.ignore = None

    def warn(self, message: str, start: int, end: int) -> None:
        self.findings.warnings.append(Remark(message, self.source, start, end))

    def hide(self, start: int, end: int) -> int:
        self._markup.append((start, end))
        return end

    def end_words(self, end: int) -> None:
        start = self._words_from
        if start < end:
            markup = [(max(a - start, 0), b - start) for a, b in self._markup if b > start]
            typed = blanked(self.prose[start:end], markup)
            if self.STRAY_MATHS.search(typed):
                self._tell_stray(start, typed)
            words = self.without_markup(typed)
            if words.strip() or PARAGRAPH_BREAK.search(words):
                self.findings.parts.append(Words(self.source, start, words))
            self._words_from, self._markup = end, []

    def _tell_stray(self, start: int, typed: str) -> None:
        for line in typed.split("\n"):
            if self.STRAY_MATHS.search(line) and RELATION.search(line):
                reason = "it stands in no delimiters or environment that symcheck knows as maths"
                self._tell_skipped(start, line, reason)
                break
            start += len(line) + 1

    def add(self, part: Part, start: int, end: int) -> int:
        """Add a part that takes up the text from `start` to `end`."""
        self.end_words(start)
        self.findings.parts.append(part)
        self._words_from = max(end, self._words_from)
        return end

    def boundary(self, division: Division, start: int, end: int, opens: bool = True) -> int:
        return self.add(Boundary(self.source, start, "", division, opens), start, end)

    @property
    def innermost(self) -> Division | None:
        unclosed = self.findings.unclosed
        return unclosed[-1][1].division if unclosed else None

    def open(self, key: Hashable, division: Division, name: str, start: int, end: int) -> int:
        """Open a division that lasts until `close` is called with its key, or an outer one's."""
        unclosed = self.findings.unclosed
        if len(unclosed) >= DEEPEST_DIVISION:
            return self.hide(start, end)
        is_listed = division in (Division.LIST, Division.ITEM)
        level = 1 + sum(x.division is Division.ITEM for _, x in unclosed) if is_listed else 0
        unclosed.append((key, Boundary(self.source, start, "", division, True, level, name, True)))
        return self.add(unclosed[-1][1], start, end)

    def close(self, key: Hashable, at: int) -> int:
        unclosed = self.findings.unclosed
        depths = [depth for depth, (other, _) in enumerate(unclosed) if other == key]
        self.close_from(depths[-1] if depths else len(unclosed), at)
        return at

    def close_from(self, depth: int, at: int) -> None:
        while len(self.findings.unclosed) > depth:
            _, opening = self.findings.unclosed.pop()
            self.add(replace(opening, source=self.source, start=at, opens=False), at, at)

    def next_in_container(self, division: Division, start: int, end: int) -> int:
        """An item or a row, which ends the one before."""
        if self.innermost is None:
            return self.boundary(division, start, end)
        if self.innermost is division:
            self.close(division, start)
        return self.open(division, division, "", start, end)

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
        self._find_dismissals(start, end)  # Markdown's formulas have comments of their own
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

    def pass_on_warnings(self, place: Range) -> None:
        """Tell what was wrong with the files that are included at this place."""
        project = self.findings.project
        for message in dict.fromkeys(project.warnings):
            self.warn(message, *place)
        project.warnings.clear()

    def read_comments(self, before: int) -> None:
        while self.comments and self.comments[-1][0] < before:
            self.comment(*self.comments.pop())

    def _find_dismissals(self, start: int, end: int) -> None:
        for found in _DISMISSAL.finditer(self.original, start, end):
            self.findings.dismissals.append(Dismissal(self.source, found.start(), found.group()))

    def comment(self, start: int, end: int) -> None:
        self._find_dismissals(start, end)
        found = _DIRECTIVE.match(self.original, start, end)
        if not found or not get_close_matches(found["name"].lower(), ["symcheck"], cutoff=0.8):
            return
        verb, rest = found["verb"].lower(), self.original[found.end() : end]
        place = (found.start("name"), found.end())
        if found["name"].lower() != "symcheck" or not found["colon"]:
            if verb in _VERBS:
                self.warn(f'this comment does nothing: write "symcheck: {verb}"', *place)
        elif verb == "ignore" and rest.startswith("["):
            if not _DISMISSAL.match(self.original, place[0], end):
                self.warn('this comment does nothing: write "symcheck: ignore[code]"', *place)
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
        own = self.definitions.shorthand(name) if opens else None
        is_maths = opens and name.rstrip("*") in MATHS_ENVIRONMENTS
        if not (is_maths or (own and (BODY in own.hidden or BODY in own.maths))):
            return self.edge(name, opens, found.span())
        closer = rf"\end{{{name}}}"
        if own and BODY in own.hidden:
            closing = self.text.next(unescaped(closer), found.end())
        else:
            closing = self.closing(found, closer, display=True)
        if closing is None:
            return self.never_closed(found)
        if is_maths or own is None:
            whole = (found.start(), closing.end())
            return self.formula(whole, whole, display=name != "math")
        arguments, start = self.arguments(own, found.end())
        arguments[BODY] = (min(start, closing.start()), closing.start())
        start = self.hide(found.start(), arguments[BODY][0])
        self.slot(f"the environment {name}", own, BODY, arguments, start)
        return self.hide(*closing.span())

    def edge(self, name: str, opens: bool, place: Range) -> int:
        """The start or the end of an environment of text."""
        (self.definitions.begin if opens else self.definitions.end)(name)
        if not opens:
            self.close(name, place[0])
        elif name.rstrip("*") not in divisions.LAYOUT:
            division = self.definitions.division(name) or Division.BOX
            self.open(name, division, name, *place)
            if division is Division.TABLE:
                self.next_in_container(Division.ROW, place[1], place[1])
        return self.hide(*place)

    def arguments(self, own: Shorthand, at: int) -> tuple[dict[str, Range], int]:
        """Those in brackets or braces, by their slots, and where they end."""
        found: dict[str, Range] = {}
        for number in range(1, own.arity + 1 - bool(own.until)):
            if number == 1 and own.optional:
                if (end := self.text.after_options(at)) > at:
                    found["#1"], at = (self.text.after_spaces(at) + 1, end - 1), end
            elif group := self.text.group(at):
                found[f"#{number}"], at = group, group[1] + 1
        return found, at

    def slot(
        self, name: str, own: Shorthand, slot: str, arguments: Mapping[str, Range], at: int
    ) -> int:
        """Read an argument that a macro or environment hides, or sets as maths."""
        place = arguments[slot]
        if at > place[0]:
            return at
        if slot in own.hidden:
            return self.skip(*place, f"{name} leaves it out of the text")
        if own.maths[slot].whole:
            label = self.prose[slice(*arguments.get(own.label, (0, 0)))]
            return self.formula(place, place, own.maths[slot].display, label)
        reason = f"{name} makes it a part of a larger formula, which is not read"
        self._tell_skipped(place[0], self.prose[slice(*place)], reason)
        return self.hide(*place)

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

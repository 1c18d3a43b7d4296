"""Facts that a note gives in words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from symcheck.latex import tree as t
from symcheck.latex.macros import Macros
from symcheck.latex.naming import is_transpose
from symcheck.latex.printer import source
from symcheck.notes.prose import givens as g
from symcheck.notes.prose.discourse import cues_in
from symcheck.notes.prose.language import Cue, Language, compiled
from symcheck.notes.prose.languages import languages_of
from symcheck.notes.prose.passage import DISPLAY, SHAPE, Passage, lengths
from symcheck.notes.prose.subjects import Subject, parsed, subjects_of

_NUMBER_WORDS = {"zero": "0", "one": "1", "零": "0"}
_CLAUSE_START = re.compile(r".*[,;:]", re.DOTALL)
_REAL_SPACE = re.compile(r"\\math(?:bb|bf|cal)\{[RC]\}")
_OF_A_SAMPLE = re.compile(r"\\(?:bar|hat|sum)\b")
_NOISE = ("epsilon", "varepsilon")
_MOST_TAILS = 4

Said = tuple[g.Saying, tuple[str, ...]]


@dataclass(frozen=True)
class Stated:
    """A given, and the place of the words that state it. `part` is where it takes effect.

    If `left` is not empty, the words make it equal to the formula at `part`, as in "the mean of
    $x$ is $\\mu$". A fact is `conditional` under "if", and `concluded` after "hence".
    """

    given: str
    part: int
    source: int
    start: int
    end: int
    conditional: bool = False
    concluded: bool = False
    left: str = ""
    macros: Macros = field(default_factory=dict, repr=False, compare=False)


def statements(passage: Passage) -> Iterator[Stated]:
    for start, end in passage.sentences:
        for language in languages_of(passage.text[start:end]):
            reader = _Sentence(passage, start, end, language)
            first: dict[str, Stated] = {}
            for stated in (*reader.described(), *reader.valued()):
                first.setdefault(stated.given, stated)
            yield from first.values()


class _Sentence:
    def __init__(self, passage: Passage, start: int, end: int, language: Language) -> None:
        self.passage = passage
        self.start = start
        self.text = passage.text[start:end]
        self.language = language

    def pattern(self, pattern: str) -> re.Pattern[str]:
        return compiled(pattern, self.language.conjunction)

    def matches(self, pattern: str) -> Iterator[re.Match[str]]:
        """One description may hold the subject of the next, so matches may overlap."""
        at = 0
        while found := self.pattern(pattern).search(self.text, at):
            start, at = found.span("subjects" if "subjects" in found.re.groupindex else "subject")
            before = self.text[max(0, start - 60) : start]
            if start > found.start() or not self.pattern(self.language.part_of).search(before):
                yield found

    def described(self) -> Iterator[Stated]:
        for frame in self.language.frames:
            for found in self.matches(frame):
                description = self.pattern(self.language.aside).sub(_blank, found["description"])
                said = list(self._traits(description, found.start("description")))
                tails, end = self._tails(found.end())
                if any(saying is g.INDEPENDENT_OF for saying, _ in tails):
                    said = [x for x in said if x[0] is not g.INDEPENDENT]  # not of each other
                said += tails
                sayings = frozenset(saying for saying, _ in said)
                if not said or g.NOTHING in sayings or self._is_denied(found, description):
                    continue
                subjects = self._subjects(*found.span("subjects"))
                is_oblong = any(s is g.SHAPED and values[0] != values[1] for s, values in said)
                is_random = self.pattern(self.language.random).search(description or self.text)
                is_noise = any(subject.letter in _NOISE for subject in subjects)
                scene = g.Scene(subjects, sayings, is_oblong, bool(is_random) or is_noise)
                for saying, values in said:
                    for given in (x for each in subjects for x in saying.of(each, scene, values)):
                        yield from self._stated(given, found.start("subjects"), found.start(), end)

    def valued(self) -> Iterator[Stated]:
        for pattern, saying in self.language.values:
            for found in self.matches(pattern):
                subjects = self._subjects(*found.span("subject"))
                value = self._value(found.start("value"))
                indices = self._indices(found)
                if len(subjects) != 1 or value is None or indices is None or self._is_denied(found):
                    continue
                if saying in g.MOMENTS_OF and _OF_A_SAMPLE.search(value):
                    continue
                (left,) = saying.of(subjects[0], g.Scene(subjects, frozenset()), [indices])
                if saying in g.MOMENTS_OF and subjects[0].letter:
                    random = f"{subjects[0].latex}: random"
                    yield from self._stated(random, found.start("subject"), *found.span())
                at = found.start("value")
                if at > found.start("subject"):
                    yield from self._stated(f"{left} = {value}", at, *found.span(), left)
                elif given := _naming(self._tree(at, at + 1), left, saying):
                    yield from self._stated(given, at, *found.span())

    def _value(self, at: int) -> str | None:
        """A display with a left side of its own needs none from the words."""
        formula, tree = self.passage.formula_at(self.start + at), self._tree(at, at + 1)
        if formula is None or tree is None or isinstance(tree, t.Listing):
            return None
        if isinstance(tree, t.Chain) and (formula.display or tree.signs[0].text != "="):
            return None if formula.display else source(tree.sides[0])
        return formula.text.strip()

    def _traits(self, description: str, at: int) -> Iterator[Said]:
        for pattern, saying in self.language.traits:
            found = self.pattern(pattern).search(description.rstrip())
            if found and (values := self._values(found, at, saying)) is not None:
                yield saying, values

    def _tails(self, at: int) -> tuple[list[Said], int]:
        said: list[Said] = []
        for _ in range(_MOST_TAILS):
            for pattern, saying in self.language.tails:
                found = self.pattern(pattern).match(self.text, at)
                if found and (values := self._values(found, 0, saying)) is not None:
                    said.append((saying, values))
                    at = found.end()
                    break
            else:
                break
        return said, at

    def _values(self, found: re.Match[str], at: int, saying: g.Saying) -> tuple[str, ...] | None:
        if not found.re.groups:
            return ()
        if saying is g.SHAPED:
            return self._pair(at + found.start(1), at + found.end(1))
        tree = self._tree(at + found.start(1), at + found.end(1))
        tree = tree.sides[0] if isinstance(tree, t.Chain) else tree
        if tree is None or isinstance(tree, t.Listing) or _OF_A_SAMPLE.search(source(tree)):
            return None
        is_misread = saying is g.MEMBER and not _REAL_SPACE.match(source(tree))
        return None if is_misread else (source(tree),)

    def _pair(self, start: int, end: int) -> tuple[str, str] | None:
        formula = self.passage.formula_at(self.start + start)
        if formula and self.text[start:end] == SHAPE:
            return lengths(formula.text)
        spelt = "".join(self._maths(at, at + 1) for at in range(start, end))
        return lengths(re.sub(r"(?<=[\w}])[ -]?(?:[x*]|by)[ -]?(?=[\w\\])", "×", spelt, count=1))

    def _indices(self, found: re.Match[str]) -> str | None:
        groups = [name for name in ("pair", "i", "j") if name in found.re.groupindex]
        if groups == ["pair"] and (pair := self._pair(*found.span("pair"))):
            return ", ".join(pair)
        trees = [self._tree(*found.span(name)) for name in groups]
        return ", ".join(source(tree) for tree in trees if tree) if all(trees) else None

    def _maths(self, start: int, end: int) -> str:
        formula = self.passage.formula_at(self.start + start)
        words = self.text[start:end]
        return formula.text if formula else _NUMBER_WORDS.get(words.lower(), words)

    def _tree(self, start: int, end: int) -> t.Tree | None:
        return parsed(self._maths(start, end), self._macros(start))

    def _macros(self, at: int) -> Macros:
        formula = self.passage.formula_at(self.start + at)
        return formula.macros if formula else {}

    def _subjects(self, start: int, end: int) -> list[Subject]:
        subjects: list[Subject] = []
        for atom in self.pattern("<M>|<F>").finditer(self.text, start, end):
            tree = self._tree(*atom.span())
            ends_clause = isinstance(tree, t.Chain) and "," in self.text[atom.end() : end][:2]
            subjects = [] if ends_clause else subjects + subjects_of(tree)
        return subjects

    def _is_denied(self, found: re.Match[str], description: str = "") -> bool:
        clause = _CLAUSE_START.sub("", self.text[: found.start()].rpartition(DISPLAY)[2], count=1)
        denial = self.pattern(self.language.denial)
        return bool(denial.search(clause[-40:]) or denial.search(description))

    def _stated(
        self, given: str, at: int, start: int, end: int, left: str = ""
    ) -> Iterator[Stated]:
        one, _, other = re.sub(r"\\mathrm|\\operatorname|[\s{}()\[\]]", "", given).partition("=")
        if one == other:
            return
        cues = cues_in(self.text[:at].rpartition(DISPLAY)[2] + DISPLAY)
        if Cue.GOAL not in cues and Cue.DENIED not in cues and not self.text.endswith("?"):
            part = self.passage.part_at(self.start + at)
            place = self.passage.place(self.start + start, self.start + end)
            moods = (Cue.CONDITION in cues, Cue.HENCE in cues)
            yield Stated(given, part, *place, *moods, left, self._macros(at))


def _naming(name: t.Tree | None, meaning: str, saying: g.Saying) -> str | None:
    """The given for "$a$ is the mean of ...", or the entry, the row or the column."""
    name = name.sides[0] if isinstance(name, t.Chain) else name
    if name is None:
        return None
    if saying in g.MOMENTS_OF:
        return f"{meaning} = {source(name)}"
    if isinstance(name, t.Script) and name.sup is not None and is_transpose(name.sup):
        return f"{source(replace(name, sup=None))} = ({meaning})^T"
    # A row that is called $x_i$ is as often used as a column.
    return None if saying is g.ROW else f"{source(name)} = {meaning}"


def _blank(found: re.Match[str]) -> str:
    return " " * len(found.group())

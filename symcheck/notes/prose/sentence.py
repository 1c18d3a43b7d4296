"""One sentence of a note: the formulas in it as trees, and the facts that it states."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from symcheck.latex import tree as t
from symcheck.latex.macros import Macros
from symcheck.latex.printer import source
from symcheck.notes.prose import givens as g
from symcheck.notes.prose.discourse import cues_in
from symcheck.notes.prose.language import Cue, Grammar
from symcheck.notes.prose.passage import DISPLAY, SHAPE, Passage, lengths
from symcheck.notes.prose.patterns import compiled
from symcheck.notes.prose.subjects import Subject, names_in, parsed, subjects_of

OF_A_SAMPLE = re.compile(r"\\(?:bar|hat|sum)\b")
_WORDS_FOR_MATHS = {"zero": "0", "one": "1", "零": "0", "time": "t"}
_REAL_SPACE = re.compile(r"\\math(?:bb|bf|cal)\{[RC]\}")
_TYPESETTING = re.compile(r"\\mathrm|\\operatorname|[\s{}()\[\]]")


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


class Sentence:
    """Offsets count from the start of the sentence."""

    def __init__(self, passage: Passage, start: int, end: int, grammar: Grammar) -> None:
        self.passage = passage
        self.start = start
        self.text = passage.text[start:end]
        self.grammar = grammar
        self._cues: dict[int, frozenset[Cue]] = {}

    def tree(self, start: int, end: int) -> t.Tree | None:
        if self.passage.formula_at(self.start + start):
            return self.passage.tree_at(self.start + start)
        return parsed(self._maths(start, end), {})

    def macros(self, at: int) -> Macros:
        formula = self.passage.formula_at(self.start + at)
        return formula.macros if formula else {}

    def subjects(self, start: int, end: int) -> list[Subject]:
        subjects: list[Subject] = []
        for atom in compiled("<M>|<F>").finditer(self.text, start, end):
            tree = self.tree(*atom.span())
            ends_clause = isinstance(tree, t.Chain) and "," in self.text[atom.end() : end][:2]
            subjects = [] if ends_clause else subjects + subjects_of(tree)
        return list({subject.latex: subject for subject in subjects}.values())

    def values(self, saying: g.Saying, start: int, end: int) -> list[tuple[str, ...]]:
        """What a stretch puts in the slots of a saying, once for each time that it is said."""
        if saying is g.SHAPED:
            return [pair] if (pair := self.pair(start, end)) else []
        if saying is g.VARYING:
            atoms = compiled(f"<M>|{SHAPE}|time").finditer(self.text, start, end)
            trees = (self.tree(*atom.span()) for atom in atoms)
            heads = (x for tree in trees if tree for x in subjects_of(tree) or [Subject(tree)])
            return [(name.latex,) for head in heads for name in names_in(head.tree)]
        tree = self.tree(start, end)
        tree = tree.sides[0] if isinstance(tree, t.Chain) else tree
        if tree is None or isinstance(tree, t.Listing) or OF_A_SAMPLE.search(source(tree)):
            return []
        is_misread = saying is g.MEMBER and not _REAL_SPACE.match(source(tree))
        return [] if is_misread else [(source(tree),)]

    def pair(self, start: int, end: int) -> tuple[str, str] | None:
        formula = self.passage.formula_at(self.start + start)
        if formula and self.text[start:end] == SHAPE:
            return lengths(formula.text)
        spelt = "".join(self._maths(at, at + 1) for at in range(start, end))
        return lengths(re.sub(r"(?<=[\w}])[ -]?(?:[x*]|by)[ -]?(?=[\w\\])", "×", spelt, count=1))

    def _maths(self, start: int, end: int) -> str:
        formula = self.passage.formula_at(self.start + start)
        words = self.passage.typed[self.start + start : self.start + end]
        return formula.text if formula else _WORDS_FOR_MATHS.get(words.lower(), words)

    def follows(self, pattern: str, at: int) -> bool:
        """Whether the words that end at `at` match."""
        return bool(compiled(pattern).search(self.text, max(0, at - 80), at))

    def cues_at(self, at: int) -> frozenset[Cue]:
        if at not in self._cues:
            self._cues[at] = cues_in(self.text[:at].rpartition(DISPLAY)[2] + DISPLAY)
        return self._cues[at]

    def asserts(self, at: int) -> bool:
        """Whether what is said at `at` is neither asked, nor to be shown, nor denied."""
        is_open = self.text.endswith("?") or self.follows(self.grammar.doubt, at)
        return not (is_open or self.cues_at(at) & {Cue.GOAL, Cue.DENIED})

    def stated(self, given: str, at: int, start: int, end: int, left: str = "") -> Iterator[Stated]:
        one, _, other = _TYPESETTING.sub("", given).partition("=")
        if one != other:
            part = self.passage.part_at(self.start + at)
            place = self.passage.place(self.start + start, self.start + end)
            moods = (Cue.CONDITION in self.cues_at(at), Cue.HENCE in self.cues_at(at))
            yield Stated(given, part, *place, *moods, left, self.macros(at))

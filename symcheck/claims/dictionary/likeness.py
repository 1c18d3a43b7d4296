"""A line beside an entry that has its outline, compared in the entry's own letters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from symcheck.claims.dictionary.entries import Result
from symcheck.claims.dictionary.judging import conditions_of, meaning_of
from symcheck.claims.dictionary.outlines import Letters, renamed
from symcheck.claims.givens import read_given, read_tokens
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.verdict import Kind, Verdict
from symcheck.judge import judge
from symcheck.latex import tree as t
from symcheck.latex.meaning import Meaning
from symcheck.latex.naming import letters_in, mention
from symcheck.latex.parser import parse
from symcheck.latex.printer import source
from symcheck.latex.reading import Given, Standing
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree
from symcheck.mend import Screens
from symcheck.mend.building import NOWHERE

LARGE = 7  # the size of an outline that no other formula has by chance
_WORK = 60_000


@dataclass(frozen=True)
class Likeness:
    result: Result
    form: t.Chain
    letters: Letters
    more_conditions: Sequence[str] = ()

    @property
    def is_general(self) -> bool:
        """Whether the letters stand for parts that vary apart, as they do in the entry."""
        own = {letter: parse(read_tokens(letter)) for letter in self.letters}
        for (a, one), (b, other) in permutations(self.letters.items(), 2):
            is_index = any(a in letters_in(x.sub) for x in _scripts(own.values()) if x.sub)
            is_inside = one in t.walk(other) if is_index else one in _values_in(other)
            if is_inside != (is_index and a in letters_in(own[b])):
                return False
        return True

    def lettered(self, written: Tree) -> Tree:
        names = {source(tree): parse(read_tokens(x)) for x, tree in self.letters.items()}
        return renamed(written, names)

    def agrees(self, usual: Tree, written: Tree) -> bool:
        """At a few points, which is only a hint, and in any of its readings."""
        try:
            meaning = meaning_of(equation(usual, self.lettered(written)), self._conditions)
            rivals = (rival for _, rival in meaning.rivals(Standing.EVEN, Standing.REMOTE))
            return _passes(meaning) or any(map(_passes, rivals))
        except (ReadError, IllFormed, Unsupported):
            return False

    def compared(self, usual: Tree, written: Tree) -> Verdict:
        """The judge's verdict, with its point in the author's letters."""
        try:
            meaning = meaning_of(equation(usual, self.lettered(written)), self._conditions)
            verdict = judge(meaning.link(0, 0), meaning.all_facts)
        except ReadError as error:
            return Verdict(Kind.UNCHECKED, error.message)
        if verdict.point is None:
            return verdict
        names = {letter.partition("_")[0]: _whole(x, letter) for letter, x in self.letters.items()}
        values = tuple(replace(x, name=names.get(x.name, x.name)) for x in verdict.point.values)
        return replace(verdict, point=replace(verdict.point, values=values), facts=())

    @property
    def _conditions(self) -> list[Given]:
        more = (given for text in self.more_conditions for given in read_given(text))
        return [*conditions_of(self.result), *more]


def _passes(meaning: Meaning) -> bool:
    claim = meaning.link(0, 0)
    return claim.left == claim.right or Screens(meaning.all_facts, _WORK).passes(claim)


def equation(left: Tree, right: Tree) -> t.Chain:
    return t.Chain(NOWHERE, (left, right), (t.Sign(NOWHERE, "="),))


def _scripts(trees: Iterable[Tree]) -> list[t.Script]:
    return [tree for tree in trees if isinstance(tree, t.Script)]


def _values_in(tree: Tree) -> list[Tree]:
    """Its parts, but for subscripts and the letters that these stand on."""
    if (name := mention(tree)) and name.sup is None:
        return [tree]
    return [tree, *(x for part in t.children(tree) for x in _values_in(part))]


def _whole(tree: Tree, letter: str) -> str:
    """The LaTeX of what a letter stands for, or of the vector that it stands for an entry of."""
    name = mention(tree)
    return name.stem if name and "_" in letter else source(tree)

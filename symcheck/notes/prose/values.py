"""Words that give the value of something: "the $(i, j)$ entry of $M$ is ..."."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symcheck.latex import tree as t
from symcheck.latex.naming import is_transpose
from symcheck.latex.printer import source
from symcheck.notes.prose import givens as g
from symcheck.notes.prose.patterns import compiled
from symcheck.notes.prose.sentence import OF_A_SAMPLE, Sentence, Stated


def values_in(sentence: Sentence) -> Iterator[Stated]:
    for pattern, saying in sentence.grammar.values.candidates(sentence.text):
        for found in pattern.finditer(sentence.text):
            is_denied = sentence.follows(sentence.grammar.denial, found.start())
            if sentence.asserts(found.start()) and not is_denied:
                yield from _stated(sentence, found, saying)


def _stated(sentence: Sentence, found: re.Match[str], saying: g.Saying) -> Iterator[Stated]:
    subjects = sentence.subjects(*found.span("subject"))
    at = found.start("value")
    value, indices = _value(sentence, at), _indices(sentence, found)
    if len(subjects) != 1 or value is None or indices is None:
        return
    is_named = at < found.start("subject")
    if is_named and not compiled(sentence.grammar.ending).match(sentence.text, found.end()):
        return
    is_moment = saying in g.MOMENTS_OF
    conditioning = sentence.grammar.conditioning
    if is_moment and (OF_A_SAMPLE.search(value) or sentence.follows(conditioning, at)):
        return
    (left,) = saying.of(subjects[0], g.Scene(subjects, frozenset()), [indices])
    if is_moment and subjects[0].letter:
        random = f"{subjects[0].latex}: random"
        yield from sentence.stated(random, found.start("subject"), *found.span())
    if not is_named:
        yield from sentence.stated(f"{left} = {value}", at, *found.span(), left)
    elif given := _naming(sentence.tree(at, at + 1), left, saying):
        yield from sentence.stated(given, at, *found.span())


def _value(sentence: Sentence, at: int) -> str | None:
    """A display with a left side of its own needs none from the words."""
    formula, tree = sentence.passage.formula_at(sentence.start + at), sentence.tree(at, at + 1)
    if formula is None or tree is None or isinstance(tree, t.Listing):
        return None
    if isinstance(tree, t.Chain) and (formula.display or tree.signs[0].text != "="):
        return None if formula.display else source(tree.sides[0])
    return formula.text.strip()


def _indices(sentence: Sentence, found: re.Match[str]) -> str | None:
    groups = [name for name in ("pair", "i", "j") if name in found.re.groupindex]
    if groups == ["pair"] and (pair := sentence.pair(*found.span("pair"))):
        return ", ".join(pair)
    trees = [sentence.tree(*found.span(name)) for name in groups]
    return ", ".join(source(tree) for tree in trees if tree) if all(trees) else None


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

"""What a convention may look at: the formulas of one trial, and what is known around them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from symcheck.latex import tree as t
from symcheck.latex.naming import Mention, is_usual_index, letter_of, mention
from symcheck.latex.printer import source
from symcheck.latex.survey import bracket_of
from symcheck.latex.tree import Tree
from symcheck.notes.context.candidates import Candidates
from symcheck.notes.context.premises import Remark
from symcheck.notes.steps.symbols import mentions, spelling

Meanings = Iterator[tuple[str, str]]  # a given, and what the convention is called


@dataclass(frozen=True)
class Surroundings:
    trees: Sequence[Tree]
    known: Candidates

    @cached_property
    def names(self) -> list[Mention]:
        return [found for tree in self.trees for found in mentions(tree)]

    @cached_property
    def nodes(self) -> list[Tree]:
        return [node for tree in self.trees for node in t.walk(tree)]

    @cached_property
    def spelt(self) -> str:
        return " ".join(map(spelling, self.trees))

    def arguments(self, found: Mention) -> list[Tree]:
        """What is in the brackets after each use of a name."""
        return [
            group.body
            for product in self.nodes
            if isinstance(product, t.Product)
            for head, after in zip(product.factors, product.factors[1:], strict=False)
            if (name := mention(head)) and name.stem == found.stem and name.sup is None
            if (group := bracket_of(after))
        ]

    def is_index(self, script: Tree) -> bool:
        return self.is_index_letter(letter_of(script) or "")

    def is_index_letter(self, letter: str) -> bool:
        return is_usual_index(letter) or self.range_of(letter) is not None

    def is_indexed(self, name: str) -> bool:
        return self.known.has_remark(name, Remark.INDEXED)

    def range_of(self, letter: str) -> tuple[str, str] | None:
        for part in self.nodes:
            match part:
                case t.BigOperator(sub=t.Chain(sides=(index, low)), sup=t.Tree() as high):
                    if letter_of(index) == letter:
                        return source(low), source(high)
        ends = self.known.ranges.get(letter)
        return (source(ends[0]), source(ends[1])) if ends else None

    def count_of(self, letter: str) -> str | None:
        """Where an index stops, if it starts at 1."""
        ends = self.range_of(letter)
        return ends[1] if ends and ends[0] == "1" else None

    def sizes_of(self, matrix: str) -> tuple[str, str] | None:
        """As the note last declared them."""
        for premise in self.known.declarations:
            match premise.sides:
                case (names, t.Script(sup=t.Product(factors=(rows, cols)))) if premise.gives_shape:
                    if matrix in map(source, t.items(names)):
                        return source(rows), source(cols)
        return None


def subscripts(found: Mention) -> tuple[Tree, ...]:
    r"""In `y_{i \cdot k}` the dot is one of them, and no sign of multiplication."""
    if found.sub is None:
        return ()
    if isinstance(found.sub, t.Product):
        signs = (*found.sub.signs, None)
        parts = (x for pair in zip(found.sub.factors, signs, strict=True) for x in pair)
        return tuple(x for x in parts if x is not None and source(x))
    return t.items(found.sub)

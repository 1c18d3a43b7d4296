"""What a formula in a sentence names, when words describe it."""

from dataclasses import dataclass

from symcheck.latex import tree as t
from symcheck.latex.macros import Macros
from symcheck.latex.naming import is_usual_index, letters_in, mention
from symcheck.latex.parser import parse
from symcheck.latex.printer import source
from symcheck.latex.tidy import tokenize
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree

_NAMING_SIGNS = ("=", ":=", r"\equiv", r"\in", r"\sim", ">", r"\ge", r"\ne")


@dataclass(frozen=True)
class Subject:
    tree: Tree
    is_oblong: bool = False  # its own formula gives it two different sizes

    @property
    def latex(self) -> str:
        return source(self.tree)

    @property
    def operand(self) -> str:
        """Ready to take a script."""
        is_tight = isinstance(self.tree, t.Name | t.Accent | t.Group)
        return self.latex if is_tight else f"({self.latex})"

    @property
    def letter(self) -> str:
        """The letter of a name, and nothing for an expression."""
        found = mention(self.tree)
        return found.letter.text.lstrip("\\") if found and found.sup is None else ""

    @property
    def subscripts(self) -> list[Tree]:
        found = mention(self.tree)
        return (
            [f for item in t.items(found.sub) for f in t.factors(item)]
            if found and found.sub
            else []
        )

    @property
    def is_sequence(self) -> bool:
        found = mention(self.tree)
        scripts = [script for script in (found.sub, found.upper) if script] if found else []
        return any(is_usual_index(letter) for script in scripts for letter in letters_in(script))


def parsed(maths: str, macros: Macros) -> Tree | None:
    try:
        return parse(tokenize(maths, macros))
    except ReadError:
        return None


def subjects_of(tree: Tree | None) -> list[Subject]:
    r"""`a` and `b` of `a, b \in S`, and `x_i` of `x_1, \dots, x_n`. None, if one is unclear."""
    items = t.items(tree) if tree else ()
    heads = [_head(item) for item in items]
    if any(isinstance(head, t.Dots) for head in heads):
        heads = [_general_member(heads[0], heads[-1])]
    if not all(heads):
        return []
    return [Subject(head, _is_oblong(items[-1])) for head in heads if head]


def _head(item: Tree) -> Tree | None:
    if not isinstance(item, t.Chain):
        return None if isinstance(item, t.Listing | t.Words | t.Number) else item
    first = item.sides[0]
    if isinstance(first, t.Number | t.Signed) and item.signs[0].text in ("<", r"\le"):
        return item.sides[1]
    return _head(first) if item.signs[0].text in _NAMING_SIGNS else None


def _general_member(first: Tree | None, last: Tree | None) -> Tree | None:
    if not (isinstance(first, t.Script) and isinstance(last, t.Script) and first.base == last.base):
        return None
    index = t.Name(first.span, "i")
    if isinstance(first.sub, t.Number) and first.sup == last.sup:
        return t.Script(first.span, first.base, index, first.sup)
    if isinstance(first.sup, t.Group) and first.sub == last.sub:
        return t.Script(first.span, first.base, first.sub, t.Group(first.span, "(", index, ")"))
    return None


def _is_oblong(item: Tree) -> bool:
    space = item.sides[-1] if isinstance(item, t.Chain) and item.signs[-1].text == r"\in" else None
    sizes = space.sup if isinstance(space, t.Script) else None
    return isinstance(sizes, t.Product) and sizes.factors[0] != sizes.factors[-1]

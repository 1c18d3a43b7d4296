"""What a formula in a sentence names, when words describe it."""

from dataclasses import dataclass, replace

from symcheck.latex import tree as t
from symcheck.latex.macros import Macros
from symcheck.latex.naming import is_usual_index, letters_in, mention
from symcheck.latex.parser import parse
from symcheck.latex.printer import source
from symcheck.latex.tidy import tokenize
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree

_DEFINING_SIGNS = ("=", ":=", r"\equiv", r"\sim")
_NAMING_SIGNS = (*_DEFINING_SIGNS, r"\in", ">", r"\ge", r"\ne")


@dataclass(frozen=True)
class Subject:
    tree: Tree
    space: Tree | None = None  # the set to which its own formula says that it belongs
    is_defined: bool = False  # its own formula gives its value or its law

    @property
    def sizes(self) -> tuple[Tree, ...]:
        sizes = self.space.sup if isinstance(self.space, t.Script) else None
        return sizes.factors if isinstance(sizes, t.Product) else (sizes,) if sizes else ()

    @property
    def is_oblong(self) -> bool:
        return len(set(self.sizes)) > 1

    @property
    def called(self) -> Tree | None:
        """The `A` of `A(t)`."""
        head, *rest = t.factors(self.tree)
        group = rest[0] if len(rest) == 1 else None
        if not isinstance(group, t.Group) or group.opening != "(":
            return None
        is_call = all(Subject(x).letter for x in (head, *t.items(group.body)))
        return head if is_call else None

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
    def is_plain_letter(self) -> bool:
        """Nothing shows that it is a vector."""
        found = mention(self.tree)
        return bool(self.letter and found and not found.letter.font and self.space is None)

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
        letters = [letter for script in scripts for letter in letters_in(script)]
        return letters == ["n"] or any(map(is_usual_index, letters))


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
    last = items[-1] if items else None
    signs = [sign.text for sign in last.signs] if isinstance(last, t.Chain) else []
    space = last.sides[-1] if isinstance(last, t.Chain) and signs[-1] == r"\in" else None
    is_defined = bool(signs) and signs[0] in _DEFINING_SIGNS
    subjects = [Subject(head, space, is_defined) for head in heads if head]
    indices = [index for subject in subjects for index in subject.subscripts]
    if any(subject.tree in indices for subject in subjects):  # x_k, k \ge 1
        return [Subject(subject.tree) for subject in subjects if subject.tree not in indices]
    return subjects


def names_in(tree: Tree) -> list[Subject]:
    """Each name once, without its exponent. The letters in its scripts are left out."""
    found = mention(tree)
    if found and found.sup is None:
        return [Subject(tree)]
    if found and isinstance(tree, t.Script):
        return names_in(replace(tree, sup=None) if tree.sub or tree.primes else tree.base)
    if isinstance(tree, t.Script):
        return names_in(tree.base)
    if isinstance(tree, t.BigOperator):
        return names_in(tree.body)
    parts = [tree.argument] if isinstance(tree, t.Function) else t.children(tree)
    return list(dict.fromkeys(name for part in parts for name in names_in(part)))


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

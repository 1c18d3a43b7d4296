"""Lines that give a formula for a density or a divergence, however they write its name."""

from dataclasses import dataclass, replace

from symcheck.claims.dictionary.entries import Quantity
from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.printer import source
from symcheck.latex.survey import arguments_of
from symcheck.latex.tree import Tree

_FUNCTIONS = frozenset({"f", r"\phi", r"\varphi"})  # which may be of any other kind
_DENSITIES = frozenset({"p", "P", "Pr", "q", r"\pi", *_FUNCTIONS})
_UNNORMALISED = (r"\tilde", r"\bar")


@dataclass(frozen=True)
class Formula:
    of: Quantity
    tree: Tree
    value: Tree | None = None  # that a density is of; a likelihood does not say
    law: str = ""  # the word on its left side, which may be that for a law
    is_sure: bool = True  # its left side alone says what it is
    cases: tuple[Tree, ...] = ()  # where it holds, if it is 0 elsewhere


def formula_in(link: t.Chain) -> Formula | None:
    left, right = map(_bare, link.sides)
    while (pair := _inside(left, right)) is not None:
        left, right = pair
    head, *rest = t.factors(left)
    name = mention(head)
    if name is None or link.signs[0].text != "=" or name.sup or name.primes:
        return None
    if "KL" in "".join(source(x) for x in t.factors(left)[:2]).replace(" ", "").split("(")[0]:
        is_whole = sum(isinstance(x, t.Group) for x in rest) <= 1 and len(rest) <= 2
        return Formula(Quantity.DIVERGENCE, _without_sums(right)) if is_whole else None
    if len(rest) != 1 or not isinstance(rest[0], t.Group) or rest[0].opening == "|":
        return None
    letter = name.letter.text
    if letter == "L" and name.stem in ("L", r"\mathcal{L}"):
        if isinstance(right, t.BigOperator) and right.name.text == r"\prod":
            return Formula(Quantity.DENSITY, right.body)
        return None
    is_law = letter == "N" or (len(letter) > 2 and letter.isalpha())
    value = _value(rest[0].body, is_law)
    if value is None or not (is_law or letter in _DENSITIES) or name.stem.startswith(_UNNORMALISED):
        return None
    is_sure = letter not in _FUNCTIONS or (name.sub is not None and source(name.sub).isupper())
    found = Formula(Quantity.DENSITY, right, value, letter * is_law, is_sure)
    match right:
        case t.Cases(values=(tree, t.Number(text="0")), conditions=(where, _)):
            return replace(found, tree=tree, cases=(where,))
    return found


def _bare(tree: Tree) -> Tree:
    return _bare(tree.body) if isinstance(tree, t.Group) and tree.opening in "([{" else tree


def _inside(left: Tree, right: Tree) -> tuple[Tree, Tree] | None:
    """What both sides take the logarithm or the product of."""
    match left, right:
        case t.BigOperator(), t.BigOperator() if left == replace(right, body=left.body):
            return _bare(left.body), _bare(right.body)
        case t.Function(), t.Function() if left == replace(right, argument=left.argument):
            return _bare(left.argument), _bare(right.argument)
    return None


def _value(arguments: Tree, is_law: bool) -> Tree | None:
    """The one name before any bar or semicolon, or the `k` of `X = k`."""
    first = arguments
    while isinstance(first, t.Listing) and first.signs[0].text != ",":
        first = first.items[0]
    if isinstance(first, t.Chain) and [sign.text for sign in first.signs] == ["="]:
        first = first.sides[1]
    is_parameter = is_law and len(arguments_of(arguments)) == 1
    return first if mention(first) and not is_parameter else None


def _without_sums(tree: Tree) -> Tree:
    """The divergence of independent coordinates is the sum of theirs."""
    if isinstance(tree, t.BigOperator) and tree.name.text == r"\sum":
        return t.Group(tree.span, "(", _without_sums(tree.body), ")")
    return t.rebuild(tree, _without_sums)

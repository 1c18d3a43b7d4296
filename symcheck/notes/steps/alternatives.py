r"""Equations of which one holds, as those parted by "or" and the two in one with `\pm`."""

from collections.abc import Sequence
from dataclasses import replace

from symcheck.latex import tree as t
from symcheck.latex.tree import Tree
from symcheck.notes.steps.links import equation, is_zero

_SIGNS = {r"\pm": "+-", r"\mp": "-+"}


def both_signs(link: t.Chain) -> list[t.Chain]:
    r"""The two statements that one with `\pm` makes; any other as it is."""

    def chosen(tree: Tree, which: int) -> Tree:
        if isinstance(tree, t.Sign) and tree.text in _SIGNS:
            return replace(tree, text=_SIGNS[tree.text][which])
        return t.rebuild(tree, lambda part: chosen(part, which))

    sides = (tuple(chosen(side, which) for side in link.sides) for which in (0, 1))
    return [*dict.fromkeys(replace(link, sides=pair) for pair in sides)]


def either(links: Sequence[t.Chain]) -> t.Chain:
    """An equation that holds where one of these does."""
    cases = [case for link in links for case in both_signs(link)]
    if len(cases) == 1:
        return cases[0]
    span = cases[0].span

    def bracketed(tree: Tree) -> Tree:
        return t.Group(span, "(", tree, ")")

    def difference(left: Tree, right: Tree) -> Tree:
        minus = t.Signed(span, t.Sign(span, "-"), bracketed(right))
        return bracketed(left if is_zero(right) else t.Terms(span, (bracketed(left), minus)))

    return equation(t.product(tuple(difference(*x.sides) for x in cases)), t.Number(span, "0"))

"""What a given is for: `\\forall i`, `i = 1, \\dots, n`, `i \\ne j` or `x > 0`."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Expr
from symcheck.core.statements import Range
from symcheck.latex import tree as t
from symcheck.latex.naming import is_usual_index, letter_of, letters_in, name_of
from symcheck.latex.printer import source
from symcheck.latex.rules.conditions import condition
from symcheck.latex.rules.sums import stated_ends
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.tree import Tree

_ENDLESS = (n.INFINITY, n.Negative(n.INFINITY))


@dataclass(frozen=True)
class _Quantifier:
    name: str
    is_whole: bool
    low: Tree | None = None
    high: Tree | None = None


def bind(
    over: Sequence[Tree], statement: Tree, stack: ExitStack, scope: Scope
) -> tuple[list[Range], list[Expr]]:
    """Bind each quantified letter that is not bound yet. Returns ranges and further conditions."""
    ranges: dict[str, Range] = {}
    further: list[Tree] = []
    whole: list[Expr] = []
    for tree in over:
        found, is_all_said = _quantifiers(tree, statement, scope)
        is_repeated = any(x.name in ranges and x.low is not None for x in found)
        further += [] if is_all_said and not is_repeated else [tree]
        for each in (x for x in found if x.name not in ranges):
            ends = [None if end is None else scope.read(end) for end in (each.low, each.high)]
            if each.name not in scope.bound:
                domain = Domain.NATURAL if each.low is None else Domain.INTEGER
                bound = scope.binding(each.name, domain) if each.is_whole else None
                stack.enter_context(bound or scope.parameter(each.name))
            elif (
                each.is_whole
                and each.low is not None
                and not scope.bound[each.name].domain.is_integer
            ):
                argument = scope.bound[each.name]
                whole.append(n.Indicator(n.Apply("floor", argument), n.Relation.EQ, argument))
            finite = (None if end in _ENDLESS else end for end in ends)
            ranges[each.name] = Range(scope.bound[each.name], *finite)
    return list(ranges.values()), [*whole, *(condition(tree, scope) for tree in further)]


def _quantifiers(tree: Tree, statement: Tree, scope: Scope) -> tuple[list[_Quantifier], bool]:
    """The letters that a phrase is about, and whether their ends say all that it does."""
    if not isinstance(tree, t.Chain):
        if (name := name_of(tree)) is None:
            raise refuse(tree, r"write $\forall i$ or $i = 1, \dots, n$ here")
        return [_Quantifier(name, _is_index(name, scope))], True
    signs, sides = [sign.text for sign in tree.signs], tree.sides
    subjects = t.items(sides[len(sides) == 3])
    names = [name for name in map(name_of, subjects) if name is not None]
    are_indices = all(map(letter_of, subjects)) and all(_is_index(x, scope) for x in names)
    if signs == [r"\in"] and (ends := stated_ends(signs, sides[1], None)):
        return [_Quantifier(name, True, *ends) for name in names], True
    if signs == [r"\in"] and _is_everything(sides[1]):
        return [_Quantifier(name, False) for name in names], True
    if signs == [r"\le", r"\le"] and are_indices:
        return [_Quantifier(name, True, sides[0], sides[2]) for name in names], True
    if signs == [r"\ge"] and are_indices and isinstance(sides[1], t.Number):
        return [_Quantifier(name, True, sides[1]) for name in names], True
    # In `y = 1 for x > 0`, x has one value like any other name, unless it is an argument.
    arguments = {name_of(x) for called in scope.survey.called.values() for x in called}
    # So has the k of `x_i = 0 for i > k`.
    own = [x for x in letters_in(statement) if is_usual_index(x)]
    letters = [x for x in letters_in(tree) if x in names or x in own]
    general = [x for x in letters if x in arguments or _is_index(x, scope)]
    # A letter that only this given has can mean nothing but all its values.
    others = {x for each in scope.survey.trees if each != statement for x in letters_in(each)}
    if not scope.reading.open:
        general += [x for x in names if x in letters_in(statement) and x not in {*others, *general}]
    return [_Quantifier(name, _is_index(name, scope)) for name in general], False


def _is_index(name: str, scope: Scope) -> bool:
    is_subscript = name in scope.survey.free_indices
    return is_subscript or (is_usual_index(name) and name != "t")


def _is_everything(space: Tree) -> bool:
    is_power = (
        isinstance(space, t.Script) and space.sub is None and not isinstance(space.sup, t.Sign)
    )
    return (
        source(space.base if isinstance(space, t.Script) and is_power else space) == r"\mathbb{R}"
    )

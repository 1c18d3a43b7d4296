"""Where two sides differ. If those parts are equal, so are the sides, whatever is around."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.shorthand import with_whole_objectives
from symcheck.latex.survey import bracket_of
from symcheck.latex.tree import Tree
from symcheck.notes.steps.symbols import bound_by, mentions, spelling

_BRACKETS = ("(", "[", r"\{", "{")
# The one field of each of these in which equals may be put for equals.
_OPERANDS: dict[type, str] = {
    t.Signed: "body",
    t.Group: "body",
    t.Script: "base",
    t.Root: "body",
    t.Function: "argument",
    t.BigOperator: "body",
    t.Integral: "body",
    t.Derivative: "body",
    t.Evaluated: "body",
    t.Factorial: "body",
}


@dataclass(frozen=True)
class Difference:
    """`varying` are the names that what stands around it binds or differentiates by."""

    left: Tree
    right: Tree
    varying: frozenset[str] = frozenset()


def within(whole: Difference) -> list[Difference]:
    """The differences one level down; none if the two trees are built differently."""
    left, right = (with_whole_objectives(bare(x)) for x in (whole.left, whole.right))
    varying = whole.varying | bound_by(left)
    if isinstance(left, t.Derivative):
        varying |= {x.name for variable in left.variables for x in mentions(variable)}
    pairs = _pairs(left, right)
    if any(isinstance(bare(x), t.Listing | t.Chain | t.Dots) for pair in pairs for x in pair):
        return []
    return [Difference(a, b, varying) for a, b in pairs if not alike(a, b)]


def alike(left: Tree, right: Tree) -> bool:
    return _plain(bare(left)) == _plain(bare(right))


def bare(tree: Tree) -> Tree:
    """Without the brackets and annotations around it."""
    while isinstance(tree, t.Annotated) or (
        isinstance(tree, t.Group)
        and tree.opening in _BRACKETS
        and not isinstance(tree.body, t.Listing)
    ):
        tree = tree.body
    return tree


@t.remembered
def _plain(tree: Tree) -> Tree:
    tree = t.rebuild(tree, _plain)
    match tree:
        case t.Annotated():
            return t.Group(tree.span, "{", tree.body, "}")
        case t.Group(opening="[", closing="]") if not isinstance(tree.body, t.Listing):
            return replace(tree, opening="(", closing=")")
    return tree


def _pairs(left: Tree, right: Tree) -> list[tuple[Tree, Tree]]:
    if isinstance(left, t.Terms) or isinstance(right, t.Terms):
        return _of_terms(left, right)
    if isinstance(left, t.Product) and isinstance(right, t.Product):
        return _of_factors(left, right)
    if type(left) is not type(right) or mention(left) or mention(right):
        return []
    if isinstance(left, t.Fraction) and isinstance(right, t.Fraction):
        return [(left.numerator, right.numerator), (left.denominator, right.denominator)]
    field = _OPERANDS.get(type(left))
    if field is None or replace(left, **{field: getattr(right, field)}) != right:
        return []
    return [(getattr(left, field), getattr(right, field))]


def _of_terms(left: Tree, right: Tree) -> list[tuple[Tree, Tree]]:
    these, those = ([*x.terms] if isinstance(x, t.Terms) else [x] for x in (left, right))
    if any(isinstance(getattr(x, "body", x), t.Dots) for x in (*these, *those)):
        return []
    start, end = _common_ends([[x] for x in these], [[x] for x in those])
    if not start and not end:
        return list(zip(these, those, strict=True)) if len(these) == len(those) else []
    kept = (terms[start : len(terms) - end] for terms in (these, those))
    first, second = (x[0] if len(x) == 1 else t.Terms(t.spanning(x[0], x[-1]), (*x,)) for x in kept)
    return [(first, second)]


def _of_factors(left: t.Product, right: t.Product) -> list[tuple[Tree, Tree]]:
    if any(sign.text == "/" for sign in (*left.signs, *right.signs)):
        return []
    if any(isinstance(x, t.Dots) for x in (*left.factors, *right.factors)):
        return []
    these, those = _units(left), _units(right)
    if len(these) == len(those) == 1:
        is_one_function = len(these[0]) == len(those[0]) and these[0][:-1] == those[0][:-1]
        return [(these[0][-1], those[0][-1])] if is_one_function else []
    start, end = _common_ends(these, those)
    if start or end:
        these, those = (
            [[x for unit in side[start : len(side) - end] for x in unit]] for side in (these, those)
        )
    elif len(these) != len(those):
        return []
    return [(_run(left, a), _run(right, b)) for a, b in zip(these, those, strict=True)]


def _units(product: t.Product) -> list[list[Tree]]:
    """The factors, with a name never parted from the brackets after it, as it may be a call."""
    units = [[product.factors[0]]]
    for sign, factor in zip(product.signs, product.factors[1:], strict=True):
        before = mention(units[-1][-1])
        is_operand = before is not None and (bracket_of(factor) or spelling(before.letter) == "E")
        if is_operand and not sign.text:
            units[-1].append(factor)
        else:
            units.append([factor])
    return units


def _run(product: t.Product, factors: list[Tree]) -> Tree:
    first = next(at for at, factor in enumerate(product.factors) if factor is factors[0])
    return t.product(tuple(factors), product.signs[first : first + len(factors) - 1])


def _common_ends(these: Sequence[list[Tree]], those: Sequence[list[Tree]]) -> tuple[int, int]:
    """How many parts the two start and end with alike, leaving at least one of each."""
    same = [[[*map(_plain, part)] for part in parts] for parts in (these, those)]
    room = min(len(these), len(those)) - 1
    start = next((at for at in range(room) if same[0][at] != same[1][at]), room)
    end = next((at for at in range(room - start) if same[0][~at] != same[1][~at]), room - start)
    return start, end

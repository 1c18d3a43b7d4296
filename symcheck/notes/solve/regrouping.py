"""Other ways to group a link whose author left brackets out."""

from collections.abc import Iterator
from dataclasses import replace

from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.survey import bracket_of


def regrouped(link: t.Chain) -> Iterator[t.Chain]:
    for change in (_with_short_arguments, _with_long_arguments, _with_powers_averaged):
        changed = replace(link, sides=tuple(map(change, link.sides)))
        if changed != link:
            yield changed


def _with_short_arguments(tree: t.Tree) -> t.Tree:
    r"""`\ln a b` may be meant as `(\ln a) b`."""
    tree = t.rebuild(tree, _with_short_arguments)
    if not isinstance(tree, t.Function) or not isinstance(tree.argument, t.Product):
        return tree
    first, *rest = t.factors(tree.argument)
    if not rest or isinstance(first, t.Number) or (mention(first) and bracket_of(rest[0])):
        return tree
    return t.product((replace(tree, argument=t.Group(first.span, "(", first, ")")), *rest))


def _with_long_arguments(tree: t.Tree) -> t.Tree:
    r"""`\ln(a)(b)` may be meant as `\ln((a)(b))`, and `\ln a / b` as `\ln(a / b)`."""
    tree = t.rebuild(tree, _with_long_arguments)
    if not isinstance(tree, t.Product):
        return tree
    (*before, function, last), (*signs, sign) = tree.factors, tree.signs
    if not (isinstance(function, t.Function) and function.name.text in (r"\log", r"\ln")):
        return tree
    is_bracketed = isinstance(function.argument, t.Group)
    are_brackets = is_bracketed and isinstance(last, t.Group) and not sign.text
    if not are_brackets and (is_bracketed or sign.text != "/"):
        return tree
    whole = t.Group(tree.span, "(", t.product((function.argument, last), (sign,)), ")")
    return t.product((*before, replace(function, argument=whole)), tuple(signs))


def _with_powers_averaged(tree: t.Tree) -> t.Tree:
    """`E[x - m]^2` may be meant as the mean of the square."""
    tree = t.rebuild(tree, _with_powers_averaged)
    if not isinstance(tree, t.Product):
        return tree
    factors = list(tree.factors)
    for at, factor in enumerate(tree.factors[1:], 1):
        head, group = mention(factors[at - 1]), bracket_of(factor)
        is_power = isinstance(factor, t.Script) and isinstance(factor.sup, t.Number)
        is_of_sum = group is not None and group.opening == "[" and isinstance(group.body, t.Terms)
        if head and head.letter.text == "E" and is_power and is_of_sum:
            factors[at] = t.Group(factor.span, "[", factor, "]")
    return replace(tree, factors=tuple(factors))

r"""Claims with `\max_x` or `O(h)` on their sides, read as a stronger claim that has neither.

`\max_x f = \max_x g` holds if f = g at every x, and `a + O(h) = b + O(h)` if it holds with one
unknown factor for the O. So a proof stands, and a failure means nothing.
"""

from collections.abc import Iterator

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Role
from symcheck.latex import tree as t
from symcheck.latex.drafts import shown
from symcheck.latex.naming import letters_in, mention, name_of
from symcheck.latex.printer import source
from symcheck.latex.reading import Doubt
from symcheck.latex.scope import Scope
from symcheck.latex.tree import Tree

_DIRECTIONS = {r"\max": 1, r"\sup": 1, r"\min": -1, r"\inf": -1}
_SIGNS = ("=", r"\le", r"\ge")  # a strict inequality may be lost at a supremum
_PLAIN_BRACKETS = ("(", "[", r"\{", "{")
_MOMENTS = ("E", "V", "D")


def _claim_around(part: Tree, scope: Scope) -> t.Chain | None:
    """The claim that it stands in. A given may not be made stronger."""
    for chain in scope.claimed:
        is_plain = isinstance(chain, t.Chain) and all(x.text in _SIGNS for x in chain.signs)
        if isinstance(chain, t.Chain) and is_plain and any(x is part for x in t.walk(chain)):
            return chain
    return None


def extreme(tree: t.BigOperator, scope: Scope) -> Expr | None:
    claim = _claim_around(tree, scope) if _is_extreme(tree) else None
    if claim is None or tree.sub is None:
        return None
    names, sides = _varied(tree.sub), claim.sides
    tied = {x.name for x in scope.bodies if not names.isdisjoint(map(shown, scope.unfolded([x])))}
    tied |= {x for x, usual in scope.arguments.items() if not names.isdisjoint(map(name_of, usual))}
    forms = {form for side in sides for form in _forms(side, names | tied, 1, ())}
    is_free = not any(x in scope.fixed or (x, Role.VALUE) in scope.defined for x in names)
    counts = [sum(map(_is_extreme, t.walk(side))) for side in sides]
    is_bound = all(x.text != "=" for x in claim.signs)
    is_single = set(counts) == {1} or (max(counts) == 1 and is_bound)
    if not (names and is_single and is_free and len(forms) == 1 and None not in forms):
        return None
    listed = ", ".join(sorted(names))
    text = f"what stands under ${tree.name.text}$ was compared at each ${listed}$"
    scope.guess(Doubt.PARTIAL, listed, text, tree.span)
    return scope.read(tree.body)


def _is_extreme(tree: Tree) -> bool:
    return isinstance(tree, t.BigOperator) and tree.name.text in _DIRECTIONS


def _varied(sub: Tree) -> set[str]:
    r"""The x of `x`, `x \in S`, `0 \le x \le 1`, `x : g(x) = 0` and `x = 1, \dots, n`."""
    if isinstance(sub, t.Listing):
        is_run = any(isinstance(x, t.Dots) for x in sub.items)
        parts = sub.items if sub.signs[0].text == "," and not is_run else sub.items[:1]
        found = [*map(_varied, parts)]
        return set().union(*found) if all(found) else set()
    name = name_of(sub.sides[len(sub.sides) > 2] if isinstance(sub, t.Chain) else sub)
    return {name} if name else set()


def _forms(tree: Tree, names: set[str], sign: int, factors: tuple[Tree, ...]) -> Iterator[object]:
    """What must be the same on each side: the extreme's direction, range and factors.

    None where the variable stands outside it, or it is anything else than a term or a factor.
    """
    if isinstance(tree, t.BigOperator) and _is_extreme(tree):
        yield sign * _DIRECTIONS[tree.name.text], tree.sub, tree.sup, factors
    elif not any(map(_is_extreme, t.walk(tree))):
        if not names.isdisjoint([*letters_in(tree), *map(name_of, t.walk(tree))]):
            yield None
    elif isinstance(tree, t.Terms):
        for term in tree.terms:
            yield from _forms(term, names, sign, factors)
    elif isinstance(tree, t.Signed) and tree.sign.text in "+-":
        yield from _forms(tree.body, names, -sign if tree.sign.text == "-" else sign, factors)
    elif isinstance(tree, t.Group) and tree.opening in _PLAIN_BRACKETS:
        yield from _forms(tree.body, names, sign, factors)
    elif isinstance(tree, t.Product) and _is_extreme(tree.factors[-1]) and _is_pointwise(tree):
        *before, last = tree.factors
        yield from (x for factor in before for x in _forms(factor, names, sign, factors))
        signed = tuple(x for x in before if not _is_positive_number(x))
        is_plain = all(x.text != "/" for x in tree.signs)
        yield from _forms(last, names, sign, factors + signed) if is_plain else [None]
    else:
        yield None


def _is_positive_number(tree: Tree) -> bool:
    parts = t.children(tree) if isinstance(tree, t.Fraction) else [tree]
    return all(isinstance(x, t.Number) and x.text.strip("0.") for x in parts)


def _is_pointwise(tree: Tree) -> bool:
    """Whether it is arithmetic on its parts, and no mean or sum over something in them."""
    if isinstance(tree, t.Product):
        return not any(x and x.letter.text in _MOMENTS for x in map(mention, tree.factors))
    is_bracket = isinstance(tree, t.Group) and tree.opening in _PLAIN_BRACKETS
    return is_bracket or isinstance(tree, t.Terms | t.Signed | t.Fraction | t.Annotated)


def remainder(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    """`O(g)` as `O(1) g`, if each side has just one."""
    claim = _claim_around(group, scope)
    if claim is None or isinstance(group.body, t.Listing | t.Chain):
        return None
    for side in claim.sides:
        if sum(x == head for x in t.walk(side)) != 1 or head not in _outside_binders(side):
            return None
    return n.Times(scope.variable(f"{source(head)}(1)"), scope.read(group.body))


def _outside_binders(tree: Tree) -> Iterator[Tree]:
    yield tree
    for part in t.children(tree) if _is_pointwise(tree) else ():
        yield from _outside_binders(part)

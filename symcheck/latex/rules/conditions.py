"""Relations as values: indicators and cases."""

from itertools import pairwise

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, Expr, Relation
from symcheck.core.statements import Claim
from symcheck.latex import tree as t
from symcheck.latex.clauses import is_in_law
from symcheck.latex.printer import source
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.tree import Tree

RELATIONS = {relation.value: relation for relation in Relation} | dict.fromkeys(
    [":=", "=:", r"\equiv"], Relation.EQ
)
_OTHERWISE = (
    *"otherwise else elsewhere o.w sonst sinon altrimenti иначе 其他 其它 否则".split(),
    *("caso contrário", "en otro caso"),
)


def relation(sign: t.Sign) -> Relation:
    if sign.text not in RELATIONS:
        raise refuse(sign, f"${sign.text}$ cannot be checked: use =, an inequality or $\\approx$")
    return RELATIONS[sign.text]


def link(left: Expr, right: Expr, chain: t.Chain, at: int, scope: Scope) -> Claim:
    """What a chain claims with one of its signs."""
    for notation in scope.notations:
        rule = notation.links.get(chain.signs[at].text)
        if rule and (claim := rule(left, right, chain, scope)) is not None:
            return claim
    sign = chain.signs[at]
    if is_in_law(sign):
        raise refuse(sign, "equality in distribution or in probability is not supported")
    return Claim(left, relation(sign), right)


def multiplied(factors: list[Expr]) -> Expr:
    return factors[0] if len(factors) == 1 else n.Times(*factors)


def condition(tree: Tree, scope: Scope) -> Expr:
    """1 where it holds, and 0 elsewhere."""
    if isinstance(tree, t.Group) and tree.opening in ("(", "[", r"\{", "{"):
        return condition(tree.body, scope)
    if len(t.items(tree)) > 1:
        return multiplied([condition(item, scope) for item in t.items(tree)])
    if not isinstance(tree, t.Chain):
        raise refuse(tree, f"${source(tree)}$ is not a condition: write one such as $x > 0$")
    if [sign.text for sign in tree.signs] in ([r"\in"], [r"\notin"]):
        inside = _within(scope.read(tree.sides[0]), tree.sides[1], scope)
        return inside if tree.signs[0].text == r"\in" else n.difference(ONE, inside)
    links = zip(pairwise(map(scope.read, tree.sides)), tree.signs, strict=True)
    return multiplied([n.Indicator(left, relation(sign), right) for (left, right), sign in links])


def interval(value: Expr, tree: Tree, scope: Scope) -> list[tuple[Expr, Relation, Expr]] | None:
    """What it takes for the value to lie in the tree, if that is an interval."""
    if not (isinstance(tree, t.Group) and tree.opening in "([" and len(t.items(tree.body)) == 2):
        return None
    low, high = map(scope.read, t.items(tree.body))
    above = Relation.GT if tree.opening == "(" else Relation.GE
    below = Relation.LT if tree.closing == ")" else Relation.LE
    ends = [(value, above, low), (value, below, high)]
    return [end for end in ends if end[2] not in (n.INFINITY, n.Negative(n.INFINITY))]


def _within(value: Expr, tree: Tree, scope: Scope) -> Expr:
    ends = interval(value, tree, scope)
    if ends is not None:
        return multiplied([n.Indicator(*end) for end in ends] or [ONE])
    if isinstance(tree, t.Group) and tree.opening == r"\{":
        misses = [n.Indicator(value, Relation.NE, scope.read(x)) for x in t.items(tree.body)]
        return n.difference(ONE, multiplied(misses))
    raise refuse(tree, f"the set ${source(tree)}$ is not read: write an interval or an inequality")


def is_condition(tree: Tree) -> bool:
    if isinstance(tree, t.Group) and tree.opening in ("(", "[", r"\{"):
        return is_condition(tree.body)
    return all(isinstance(item, t.Chain) for item in t.items(tree))


def indicator(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    if isinstance(head, t.Accent) or (isinstance(head, t.Script) and head.primes):
        return None
    if not isinstance(head, t.Script):
        return condition(group.body, scope) if is_condition(group.body) else None
    if isinstance(head.sub, t.Group) and head.sup is None and not is_condition(head.sub):
        return _within(scope.read(group.body), head.sub, scope)
    return None


def cases(tree: t.Cases, scope: Scope) -> Expr:
    parts: list[Expr] = []
    for value, when in zip(tree.values, tree.conditions, strict=True):
        words = when.text if isinstance(when, t.Words | t.Name) else ""
        is_rest = words.strip(" .,()").lower() in _OTHERWISE
        parts += [ONE if is_rest else condition(when, scope), scope.read(value)]
    return n.Cases(*parts)

r"""`\propto`, `+ const`, and arg min and arg max."""

import re
from contextlib import suppress
from functools import partial

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Relation, Role, UpTo, Variable
from symcheck.core.statements import Claim
from symcheck.latex import tree as t
from symcheck.latex.drafts import Later
from symcheck.latex.naming import mention
from symcheck.latex.printer import source
from symcheck.latex.probability.usage import usage
from symcheck.latex.reading import Doubt
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree

_CONSTANTS = ("const", "constant", "constants", "cst", "常数")
_LOSS = re.compile(r"-? ?(\\l(og|n)\b|(\\ell|\\mathcal\{L\}|[LJQ]) ?\()")


def _is_constant(term: Tree) -> bool:
    body = term.body if isinstance(term, t.Signed) else term
    return isinstance(body, t.Name | t.Words) and body.text.strip(" .").lower() in _CONSTANTS


def _brings_a_constant(side: t.Terms, scope: Scope) -> bool:
    """A `C` that stands only at the end of sides, in a chain that works out a loss."""
    first, last = scope.reading.first, side.terms[-1]
    name = mention(last.body) if isinstance(last, t.Signed) and last.sign.text == "+" else None
    if first is None or name is None or name.letter.text != "C" or name.sup or name.letter.font:
        return False
    sides = [x for chain in scope.claimed if isinstance(chain, t.Chain) for x in chain.sides]
    endings = [x for x in sides if isinstance(x, t.Terms) and x.terms[-1] == last]
    uses = [x for tree in scope.survey.trees for x in t.walk(tree) if x == t.children(last)[1]]
    return side in endings and len(uses) <= len(endings) and bool(_LOSS.match(source(first)))


def with_constant(tree: t.Terms, scope: Scope) -> Expr | None:
    rest = tuple(term for term in tree.terms if not _is_constant(term))
    rest = rest[:-1] if _brings_a_constant(tree, scope) else rest
    if len(rest) in (0, len(tree.terms)):
        return None
    body = scope.read(rest[0] if len(rest) == 1 else t.Terms(tree.span, rest))
    return scope.later(partial(_up_to, "constant"), body, *_head(tree, scope), like=body)


def _head(side: Tree, scope: Scope) -> list[Expr]:
    """The first side of the chain, which shows what varies."""
    known = usage(scope)
    last = known.trees[-1]  # a side that is being mended belongs to it
    head = known.heads.get(side) or known.heads.get(
        last.sides[0] if isinstance(last, t.Chain) else last, side
    )
    with suppress(ReadError):
        if head != side:
            return [scope.read(head)]
    return []


def _up_to(kind: str, body: Expr, *head: Expr) -> UpTo:
    return UpTo(kind, body, *(side.body if isinstance(side, UpTo) else side for side in head))


def proportional(left: Expr, right: Expr, chain: t.Chain, scope: Scope) -> Claim:
    head = _head(chain.sides[-1], scope)
    return Claim(
        left, Relation.EQ, scope.later(partial(_up_to, "factor"), right, *head, like=right)
    )


def optimum(tree: t.BigOperator, scope: Scope) -> Expr | None:
    if tree.name.text not in (r"\argmin", r"\argmax"):
        return None
    if tree.sub is None:
        raise refuse(tree.name, r"say what varies, as in $\arg\min_x$")
    variables: list[Expr] = []
    limits: list[Expr] = []
    for item in t.items(tree.sub):
        name = item.sides[0] if isinstance(item, t.Chain) else item
        if mention(name) is None:
            raise refuse(item, r"only names are read here, as in $\arg\min_{a, b}$")
        variables.append(scope.read(name))
        if isinstance(item, t.Chain) and not _is_unlimited(item):
            limits.append(Variable(source(item), role=Role.FUNCTION))  # the same on both sides
    kind = tree.name.text[1:]
    like = variables[0] if len(variables) == 1 else None
    body = scope.read(tree.body)
    draft = scope.later(
        lambda body, *names: UpTo(kind, body, *names, *limits), body, *variables, like=like
    )
    if isinstance(like, Variable) and not limits and not any(map(_has_corners, t.walk(tree))):
        objective = body if kind == "argmin" else n.Negative(body)
        scope.state[optimum] = scope.state.get(optimum, {}) | {draft: (objective, like)}
    return draft


def _has_corners(tree: Tree) -> bool:
    if isinstance(tree, t.Script) and isinstance(tree.base, t.Group) and tree.sub:
        return source(tree.sub) not in ("2", "F")
    is_named = isinstance(tree, t.Name) and tree.text in (r"\max", r"\min")
    return is_named or isinstance(tree, t.Cases) or getattr(tree, "opening", "") == "|"


def attained(left: Expr, right: Expr, chain: t.Chain, scope: Scope) -> Claim | None:
    """An arg min is at a point if the slope is 0 there, and no other point is lower."""
    objective, variable = scope.state.get(optimum, {}).get(left, (None, None))
    if objective is None or chain not in scope.claimed or any(map(mention, chain.sides[-1:])):
        return None
    is_named = variable in scope.bodies or variable.name in scope.fixed
    if is_named or isinstance(right, Later) or variable in scope.unfolded([right]):
        return None
    scope.alike(variable, right)
    slope = n.Norm(n.Where(n.Derivative(objective, variable), variable, right), "")
    gain = n.difference(n.Where(objective, variable, right), objective)
    text = (
        f"it was checked that the slope is 0 there, and that no other ${variable.name}$ is better"
    )
    scope.guess(Doubt.RANGE, variable.name, text)
    return Claim(n.Plus(n.Times(slope, slope), n.Apply("max", gain, n.ZERO)), Relation.EQ, n.ZERO)


def _is_unlimited(item: t.Chain) -> bool:
    among = item.sides[-1]
    base = among.base if isinstance(among, t.Script) and among.sub is None else among
    return item.signs[0].text == r"\in" and source(base) in (r"\mathbb{R}", r"\Theta")

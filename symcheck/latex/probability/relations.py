r"""`\propto`, `+ const`, and arg min and arg max."""

from contextlib import suppress
from functools import partial

from symcheck.core.nodes import Expr, Relation, Role, UpTo, Variable
from symcheck.core.statements import Claim
from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.printer import source
from symcheck.latex.probability.usage import usage
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree

_CONSTANTS = ("const", "constant", "constants", "cst", "常数")


def _is_constant(term: Tree) -> bool:
    body = term.body if isinstance(term, t.Signed) else term
    return isinstance(body, t.Name | t.Words) and body.text.strip(" .").lower() in _CONSTANTS


def with_constant(tree: t.Terms, scope: Scope) -> Expr | None:
    rest = tuple(term for term in tree.terms if not _is_constant(term))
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
    return scope.later(
        lambda body, *names: UpTo(kind, body, *names, *limits),
        scope.read(tree.body),
        *variables,
        like=like,
    )


def _is_unlimited(item: t.Chain) -> bool:
    among = item.sides[-1]
    base = among.base if isinstance(among, t.Script) and among.sub is None else among
    return item.signs[0].text == r"\in" and source(base) in (r"\mathbb{R}", r"\Theta")

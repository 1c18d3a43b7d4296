"""Expectations, variances and covariances."""

from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Role
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.naming import mention
from symcheck.latex.reading import Doubt
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.survey import bracket_of
from symcheck.latex.tree import Tree


def is_expectation(head: Tree, scope: Scope) -> bool:
    found = mention(head)
    if found is None or found.letter.text != "E" or found.stem != _spelt(found.letter):
        return False
    if found.letter.font in (r"\mathbb", v.UPRIGHT):
        return True
    is_named = scope.is_taken(found.name) or scope.is_taken(found.name, Role.FUNCTION)
    return not is_named and found.name not in scope.survey.transposed


def _spelt(letter: t.Name) -> str:
    return f"{letter.font}{{{letter.text}}}" if letter.font else letter.text


def expectation(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    found = mention(head)
    if found is None or not is_expectation(head, scope):
        return None
    if found.sub is not None:
        raise refuse(found.sub, "an expectation under a named law is not read: drop the subscript")
    mean = n.Expectation(scope.read(unconditional(group.body)))
    return mean if found.sup is None else n.Power(mean, scope.read(found.sup))


def variance(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    if not isinstance(head, t.Name) or head.font not in (r"\mathbb", v.UPRIGHT):
        return None
    return n.Variance(scope.read(unconditional(group.body)))


def unconditional(body: Tree) -> Tree:
    if isinstance(body, t.Listing) and body.signs[0].text != ",":
        raise refuse(body.signs[0], "a conditional moment is not read here")
    return body


def with_brackets(tree: t.Product, scope: Scope) -> t.Product:
    r"""Put in the brackets that `\mathbb{E} XY` and `E(X - m)^2` leave out."""
    for at, head in enumerate(tree.factors[:-1]):
        if tree.signs[at].text or not is_expectation(head, scope):
            continue
        end = _reach(tree, at, scope)
        if end is not None:
            body = t.product(tree.factors[at + 1 : end], tree.signs[at + 1 : end - 1])
            factors = (*tree.factors[: at + 1], t.Group(body.span, "[", body, "]"))
            signs = tree.signs[: at + 1] + tree.signs[end - 1 :]
            shorter = replace(tree, factors=factors + tree.factors[end:], signs=signs)
            return with_brackets(shorter, scope)
    return tree


def _reach(tree: t.Product, at: int, scope: Scope) -> int | None:
    """Where the operand of the expectation ends, unless that is just at its brackets."""
    head, first = tree.factors[at], tree.factors[at + 1]
    end = at + 2
    while end < len(tree.factors) and not tree.signs[end - 1].text:
        if is_expectation(tree.factors[end], scope):
            break
        end += 1
    group = bracket_of(first)
    if group is None:
        found, operand = mention(head), mention(first)
        known = scope.known(operand.stem) if operand else None
        is_operator = found is not None and found.letter.font in (r"\mathbb", v.UPRIGHT)
        return end if is_operator or (known is not None and known.random) else None
    if group.opening != "(" or not isinstance(group.body, t.Terms):
        return None
    is_paired = end > at + 2 and bracket_of(tree.factors[at + 2]) is not None
    if first is group and not is_paired:
        return None
    end = at + 3 if is_paired else at + 2
    whole = t.product(tree.factors[at:end])
    inside = "the expectation of all that follows"
    return end if scope.chooses(Doubt.REACH, whole, inside, "ending at the first bracket") else None

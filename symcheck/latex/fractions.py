"""Telling a derivative, or an integral's differential, from the fraction that it is written as."""

from dataclasses import replace

from symcheck.latex import tree as t
from symcheck.latex.tree import Tree
from symcheck.latex.vocabulary import UPRIGHT

# The body of a derivative operator, until the parser has read what follows it.
PENDING = t.Dots(t.Span(0, 0))


def differential(tree: Tree) -> str | None:
    r"""`d`, `\partial` or `\delta`, if the tree is one of them."""
    is_sign = isinstance(tree, t.Name) and tree.text in ("d", r"\partial", r"\delta")
    return (
        tree.text if isinstance(tree, t.Name) and is_sign and tree.font in ("", UPRIGHT) else None
    )


def derivative(span: t.Span, numerator: Tree, denominator: Tree) -> t.Derivative | None:
    below = t.factors(t.unbraced(denominator))
    sign = differential(below[0])
    if sign is None or len(below) < 2:
        return None
    head, body = _without_first(numerator)
    if isinstance(numerator, t.Terms) and numerator.terms[0] == t.Name(span, "d"):
        return None  # as in (d - c) / (d b)
    order = None
    if isinstance(head, t.Script) and head.sub is None and not head.primes:
        order, head = head.sup, head.base
    if differential(head) is None or (r"\delta" in (sign, differential(head)) and head != below[0]):
        return None
    variables: list[list[Tree]] = []
    for factor in below:
        if differential(factor) == sign:
            variables.append([])
        else:
            variables[-1].append(factor)
    if not all(variables):
        return None
    by = tuple(t.product(tuple(factors)) for factors in variables)
    return t.Derivative(span, sign, body or PENDING, by, order, prefix=body is None)


def _without_first(tree: Tree) -> tuple[Tree, Tree | None]:
    """The first factor of the first term, and all the rest."""
    if isinstance(tree, t.Product) and not tree.signs[0].text:
        return tree.factors[0], t.product(tree.factors[1:], tree.signs[1:])
    if isinstance(tree, t.Terms):
        head, rest = _without_first(tree.terms[0])
        terms = tree.terms[1:] if rest is None else (rest, *tree.terms[1:])
        return head, terms[0] if len(terms) == 1 else t.Terms(t.spanning(terms[0], tree), terms)
    return tree, None


def differential_above(body: Tree) -> tuple[Tree, Tree | None]:
    r"""An integrand with a factor `\frac{dx}{x}`, without its differential; and the variable."""
    factors = t.factors(body)
    for at, factor in reversed([*enumerate(factors)]):
        if not isinstance(factor, t.Fraction):
            continue
        above = t.factors(factor.numerator)
        for place in reversed(range(len(above) - 1)):
            if differential(above[place]) == "d":
                rest = above[:place] + above[place + 2 :] or (t.Number(factor.span, "1"),)
                without = replace(factor, numerator=t.product(rest))
                return t.product((*factors[:at], without, *factors[at + 1 :])), above[place + 1]
    return body, None

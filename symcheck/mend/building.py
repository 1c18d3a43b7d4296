"""New trees, in the shapes that the parser would give them."""

from collections.abc import Sequence
from dataclasses import replace

from symcheck.latex import tree as t
from symcheck.latex.tree import Span, Tree

OPERATORS = (t.BigOperator, t.Integral, t.Derivative)

NOWHERE = Span(0, 0)
BESIDE = t.Sign(NOWHERE, "")
ONE = t.Number(NOWHERE, "1")
TWO = t.Number(NOWHERE, "2")
HALF = t.Fraction(NOWHERE, ONE, TWO)


def number(value: object) -> t.Number:
    return t.Number(NOWHERE, str(value))


def signed(sign: str, body: Tree) -> t.Signed:
    return t.Signed(NOWHERE, t.Sign(NOWHERE, sign), bracketed(body, t.Terms))


def bracketed(tree: Tree, *kinds: type) -> Tree:
    """In brackets, if it is of one of these kinds or none is named."""
    return t.Group(NOWHERE, "(", tree, ")") if not kinds or isinstance(tree, kinds) else tree


def unbracketed(tree: Tree) -> Tree:
    while isinstance(tree, t.Group) and tree.opening in ("(", "[", "{"):
        tree = tree.body
    return tree


def is_transpose(script: Tree | None) -> bool:
    return isinstance(script, t.Name | t.Sign) and script.text in ("T", r"\top")


def terms_of(tree: Tree) -> tuple[Tree, ...]:
    return tree.terms if isinstance(tree, t.Terms) else (tree,)


def sum_of(terms: Sequence[Tree]) -> Tree:
    first, *rest = (part for term in terms for part in terms_of(term))
    if isinstance(first, t.Signed) and first.sign.text == "+":
        first = first.body
    later = (term if isinstance(term, t.Signed) else signed("+", term) for term in rest)
    return t.Terms(NOWHERE, (first, *later)) if rest else first


def factors_of(tree: Tree) -> list[tuple[t.Sign, Tree]]:
    """Each factor with the sign before it."""
    if isinstance(tree, t.Product):
        return list(zip((BESIDE, *tree.signs), tree.factors, strict=True))
    return [(BESIDE, tree)]


def product_of(factors: Sequence[tuple[t.Sign, Tree]]) -> Tree:
    flat: list[tuple[t.Sign, Tree]] = [(BESIDE, ONE)] if factors[0][0].text == "/" else []
    for sign, factor in factors:
        (_, first), *rest = [(sign, factor)] if sign.text == "/" else factors_of(factor)
        if flat and not sign.text and _starts_with_digit(first):
            sign = t.Sign(NOWHERE, r"\cdot")
        flat += [(sign, first), *rest]
    if len(flat) == 1:
        return flat[0][1]
    enclosed = tuple(bracketed(f, t.Terms, *(() if s.text else (t.Signed,))) for s, f in flat)
    return t.Product(NOWHERE, enclosed, tuple(sign for sign, _ in flat[1:]))


def _starts_with_digit(tree: Tree) -> bool:
    base = tree.base if isinstance(tree, t.Script) else tree
    return isinstance(base, t.Number) and not base.font


def raised(base: Tree, power: Tree) -> Tree:
    if isinstance(base, t.Script) and base.sup is None:
        return replace(base, sup=power)
    is_tight = isinstance(base, t.Name | t.Number | t.Accent | t.Group | t.Matrix)
    return t.Script(NOWHERE, base if is_tight else bracketed(base), sup=power)


def rescripted(script: t.Script, sub: Tree | None, sup: Tree | None, primes: int) -> Tree:
    is_bare = sub is None and sup is None and not primes
    return script.base if is_bare else t.Script(NOWHERE, script.base, sub, sup, primes)


def with_child(parent: Tree, old: Tree, new: Tree) -> Tree:
    if isinstance(parent, t.Group) and parent.opening == "{" and type(new) is not type(old):
        new = bracketed(new, t.Terms, t.Signed, t.Product)  # braces are not printed
    if isinstance(parent, t.Product):
        is_divisor = any(sign.text == "/" and f is old for sign, f in factors_of(parent))
        if is_divisor and not isinstance(old, t.Product):
            new = bracketed(new, t.Product)
        factors = [(sign, f) for sign, f in factors_of(parent) if not (f is old and new == ONE)]
        return product_of([(sign, new if f is old else f) for sign, f in factors])
    if isinstance(parent, t.Fraction) and old is parent.denominator and new == ONE:
        return parent.numerator
    if isinstance(parent, t.Fraction) and isinstance(new, t.Number) and new in t.children(parent):
        return ONE if new != old else parent
    if isinstance(parent, t.Terms):
        return sum_of([new if term is old else term for term in parent.terms])
    if isinstance(parent, t.Script) and old is parent.base:
        new = bracketed(new, t.Terms, t.Signed, t.Product, t.Fraction, t.Function)
    elif old is _reach(parent):
        new = bracketed(new, t.Terms, t.Signed)
    return t.rebuild(parent, lambda child: new if child is old else child)


def _reach(operator: Tree) -> Tree | None:
    """The operand of something that is written with no brackets of its own."""
    if isinstance(operator, t.Signed | t.BigOperator | t.Factorial):
        return operator.body
    if isinstance(operator, t.Derivative) and operator.prefix:
        return operator.body
    return operator.argument if isinstance(operator, t.Function) else None

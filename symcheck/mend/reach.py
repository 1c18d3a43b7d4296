"""Slips in how far something reaches: brackets, powers and functions."""

from dataclasses import replace

from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.latex.tree import Tree
from symcheck.mend import building as b
from symcheck.mend.marks import Options
from symcheck.mend.sites import Material, Site, Zone

_LOGS = (r"\log", r"\ln")


def _spelt(function: t.Function) -> str:
    return source(replace(function, argument=t.Words(b.NOWHERE, ""))).strip()


def brackets_added(site: Site, material: Material) -> Options:
    """A factor, a sign or an operator that should reach over the terms after its own."""
    if not isinstance(site.node, t.Terms) or site.zone is not Zone.VALUE:
        return
    terms = site.node.terms
    for at, term in enumerate(terms[:-1]):
        for end in sorted({at + 2, len(terms)}):
            for wider in _reaching(term, terms[at + 1 : end]):
                yield b.sum_of([*terms[:at], wider, *terms[end:]]), "with brackets here"


def _reaching(term: Tree, later: tuple[Tree, ...]) -> list[Tree]:
    def taking(inner: Tree) -> Tree:
        return b.bracketed(b.sum_of([inner, *later]))

    if isinstance(term, t.Signed | t.BigOperator):
        is_idle = isinstance(term, t.Signed) and term.sign.text == "+"
        bodies = [*([] if is_idle else [taking(term.body)]), *_reaching(term.body, later)]
        return [replace(term, body=body) for body in bodies]
    if isinstance(term, t.Product):
        first, *rest = b.factors_of(term)
        if rest[0][0].text != "/":
            inner = b.product_of(rest)
            tails = [taking(inner), *_reaching(inner, later)]
            return [b.product_of([first, (rest[0][0], tail)]) for tail in tails]
    return []


def brackets_dropped(site: Site, material: Material) -> Options:
    if site.zone is not Zone.VALUE or (site.above and not isinstance(site.node, t.Terms)):
        return
    terms = b.terms_of(site.node)
    for at, term in enumerate(terms):
        body = term.body if isinstance(term, t.Signed) else term
        *before, (sign, last) = b.factors_of(body)
        inner = b.unbracketed(last)
        if isinstance(inner, t.Terms) and (before or term is not body):
            first = b.product_of([*before, (sign, inner.terms[0])])
            first = b.with_child(term, body, first) if term is not body else first
            opened = [*terms[:at], first, *inner.terms[1:], *terms[at + 1 :]]
            yield b.sum_of(opened), "without these brackets"


def power_moved(site: Site, material: Material) -> Options:
    node = site.node
    if isinstance(node, t.Script) and isinstance(node.base, t.Group) and node.sup and not node.sub:
        *before, last = b.terms_of(node.base.body)
        body = last.body if isinstance(last, t.Signed) else last
        power = b.raised(body, node.sup)
        inner = b.sum_of(
            [*before, replace(last, body=power) if isinstance(last, t.Signed) else power]
        )
        yield replace(node.base, body=inner), "with this power inside the brackets"
    elif site.zone is Zone.VALUE and (isinstance(node, t.Group) or site.above is None):
        whole = node.body if isinstance(node, t.Group) else node
        *before, last = b.terms_of(whole)
        body = last.body if isinstance(last, t.Signed) else last
        if isinstance(body, t.Script) and body.sup is not None and (before or whole is not node):
            bare = b.rescripted(body, body.sub, None, body.primes)
            inner = b.sum_of(
                [*before, replace(last, body=bare) if isinstance(last, t.Signed) else bare]
            )
            group = replace(node, body=inner) if isinstance(node, t.Group) else inner
            yield b.raised(group, body.sup), "with this power outside the brackets"


def function_dropped(site: Site, material: Material) -> Options:
    node = site.node
    if isinstance(node, t.Function):
        yield node.argument, f"without this ${_spelt(node)}$"
    elif isinstance(node, t.Factorial):
        yield node.body, "without this factorial"
    elif isinstance(node, t.BigOperator):
        yield node.body, f"without this ${node.name.text}$"


def function_shared(site: Site, material: Material) -> Options:
    """The logarithm of a ratio, for a ratio of logarithms."""
    match site.node:
        case t.Fraction(numerator=t.Function() as top, denominator=t.Function() as bottom):
            arguments = (b.unbracketed(top.argument), b.unbracketed(bottom.argument))
            if top.name == bottom.name:
                ratio = t.Fraction(b.NOWHERE, *arguments)
                yield replace(top, argument=ratio), "with the fraction inside the function"


def root_dropped(site: Site, material: Material) -> Options:
    if isinstance(site.node, t.Root):
        yield site.node.body, "without this root"


def root_added(site: Site, material: Material) -> Options:
    node = site.node
    is_operand = site.is_factor or (site.is_term and isinstance(site.parent, t.Fraction))
    is_plain = not isinstance(node, (*b.OPERATORS, t.Root)) and node != b.ONE
    is_scale = isinstance(node, t.Fraction) or node is getattr(site.parent, "denominator", None)
    if (material.has_roots or is_scale) and is_operand and is_plain:
        yield t.Root(b.NOWHERE, b.unbracketed(node)), "with a root here"


def function_added(site: Site, material: Material) -> Options:
    if (
        site.zone is not Zone.VALUE
        or not site.is_term
        or isinstance(site.parent, t.Function | t.Listing)
    ):
        return
    factors = b.factors_of(site.node)
    for at, (sign, factor) in enumerate(factors):
        if isinstance(factor, (*b.OPERATORS, t.Function)):
            continue
        rest = b.product_of([(b.BESIDE, factor), *factors[at + 1 :]])
        for name in material.functions:
            applied = t.Function(b.NOWHERE, name, rest)
            if applied in material.elsewhere or (name.text in _LOGS and at >= len(factors) - 2):
                yield (
                    b.product_of([*factors[:at], (sign, applied)]),
                    f"with ${_spelt(applied)}$ here",
                )

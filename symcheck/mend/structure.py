"""Slips of structure: factors and terms."""

from dataclasses import replace

from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.latex.tree import Tree
from symcheck.mend import building as b
from symcheck.mend.marks import Options
from symcheck.mend.sites import Material, Site, Zone, dummies, leaves, may_be_matrix, size

_OTHER_OPERATOR = {r"\sum": r"\prod", r"\prod": r"\sum", r"\argmax": r"\argmin"}
_OTHER_OPERATOR |= {r"\argmin": r"\argmax", r"\max": r"\min", r"\min": r"\max"}
_OTHER_OPERATOR |= {r"\sin": r"\cos", r"\cos": r"\sin", r"\sinh": r"\cosh", r"\cosh": r"\sinh"}
_LARGEST_QUOTED = 8


def _quoted(tree: Tree, otherwise: str) -> str:
    return f"${source(tree)}$" if size(tree) <= _LARGEST_QUOTED else otherwise


def _is_whole_term(site: Site) -> bool:
    """A factor of the numerator of a fraction, or inside a sum, is one of the term outside."""
    parent = site.parent
    is_inner = isinstance(parent, t.Fraction | t.Listing | t.Chain) or (
        isinstance(parent, t.Group) and isinstance(site.node, t.Name)
    )
    return site.is_term and not is_inner


def _times(factor: Tree, term: Tree, at: int = 0) -> Tree:
    factors = b.factors_of(term)
    if factors[0][1] == b.ONE and len(factors) == 1:
        return factor
    return b.product_of([*factors[:at], (b.BESIDE, factor), *factors[at:]])


def two_added(site: Site, material: Material) -> Options:
    first = b.factors_of(site.node)[0][1]
    scale = first.denominator if isinstance(first, t.Fraction) else first
    is_numbered = isinstance(scale, t.Number) and not scale.font
    if _is_whole_term(site) and not is_numbered and not isinstance(site.parent, t.BigOperator):
        for factor in (b.TWO, b.HALF):
            yield _times(factor, site.node), f"with a factor ${source(factor)}$ here"


def factor_dropped(site: Site, material: Material) -> Options:
    node = site.node
    if site.zone not in (Zone.VALUE, Zone.EXPONENT):
        return
    if isinstance(node, t.Fraction):
        yield node.numerator, "without this denominator"
        if node.numerator != b.ONE:
            yield replace(node, numerator=b.ONE), "with $1$ for this numerator"
    if not isinstance(node, t.Product):
        return
    factors = b.factors_of(node)
    for at, (_, factor) in enumerate(factors):
        after = factors[at + 1 :]
        if not isinstance(factor, b.OPERATORS):
            yield b.product_of(factors[:at] + after), f"without {_quoted(factor, 'this factor')}"
        is_call = after and isinstance(after[0][1], t.Group) and isinstance(factor, t.Name)
        if is_call and len(factors) > 2:
            call = _quoted(t.product((factor, after[0][1])), "this factor")
            yield b.product_of(factors[:at] + after[1:]), f"without {call}"


def factor_added(site: Site, material: Material) -> Options:
    node = site.node
    is_divisor = isinstance(site.parent, t.Fraction) and site.parent.denominator is node
    if not (_is_whole_term(site) or is_divisor):
        return
    factors = [factor for _, factor in b.factors_of(node)]
    last = len(factors) - isinstance(factors[-1], (*b.OPERATORS, t.Function))
    has_fraction = is_divisor or any(isinstance(factor, t.Fraction) for factor in factors)
    bound = dummies(site)
    for new in material.factors:
        if isinstance(new, b.OPERATORS) or new == b.ONE or new in factors:
            continue
        is_ordered = material.has_matrices and may_be_matrix(new) and not is_divisor
        indices = material.summed.intersection(leaves(new))
        could_go_outside = (
            isinstance(site.parent, t.BigOperator) and site.parent.name.text == r"\sum"
        )
        if not indices <= bound or (could_go_outside and not indices and not is_ordered):
            continue
        words = f"with a factor ${source(new)}$ here"
        for at in range(last + 1) if is_ordered else [int(isinstance(factors[0], t.Number))]:
            yield _times(new, node, at), words
        if (
            not has_fraction
            and not isinstance(new, t.Fraction)
            and (new in material.limits or not is_ordered)
        ):
            reciprocal = t.Fraction(b.NOWHERE, b.ONE, b.unbracketed(new))
            yield _times(reciprocal, node), f"with a factor ${source(reciprocal)}$ here"


def order(site: Site, material: Material) -> Options:
    if not (isinstance(site.node, t.Product) and material.has_matrices and site.is_term):
        return
    factors = b.factors_of(site.node)
    moving = [
        at
        for at, (_, factor) in enumerate(factors)
        if not isinstance(factor, (*b.OPERATORS, t.Fraction))
        and not (isinstance(factor, t.Number) and not factor.font)
    ]
    orders = [
        [*moving[:at], moving[at + 1], moving[at], *moving[at + 2 :]]
        for at in range(len(moving) - 1)
    ]
    orders += [moving[::-1], moving[1:] + moving[:1], moving[-1:] + moving[:-1]] if moving else []
    for sources in orders:
        source_of = dict(zip(moving, sources, strict=True))
        moved = [(sign, factors[source_of.get(at, at)][1]) for at, (sign, _) in enumerate(factors)]
        yield b.product_of(moved), "with these factors in another order"


def arguments_swapped(site: Site, material: Material) -> Options:
    node = site.node
    if isinstance(node, t.Listing | t.Infix | t.Binomial) and site.zone is Zone.VALUE:
        parts = [child for child in t.children(node) if not isinstance(child, t.Sign)]
        if len(parts) == 2:
            other = {id(parts[0]): parts[1], id(parts[1]): parts[0]}
            yield (
                t.rebuild(node, lambda child: other.get(id(child), child)),
                "with these two swapped",
            )


def turned_over(site: Site, material: Material) -> Options:
    node = site.node
    if isinstance(node, t.Fraction):
        over = t.Fraction(b.NOWHERE, node.denominator, node.numerator)
        yield node.denominator if node.numerator == b.ONE else over, "with this turned over"
    elif site.above is None:
        yield t.Fraction(b.NOWHERE, b.ONE, b.unbracketed(node)), "with the reciprocal of this"


def term_dropped(site: Site, material: Material) -> Options:
    if isinstance(site.node, t.Terms) and site.zone is Zone.VALUE:
        yield from _without_each(site.node, constants=False)


def constant_dropped(site: Site, material: Material) -> Options:
    if isinstance(site.node, t.Terms):
        yield from _without_each(site.node, constants=True)


def _without_each(node: t.Terms, constants: bool) -> Options:
    for at, term in enumerate(node.terms):
        body = term.body if isinstance(term, t.Signed) else term
        if isinstance(body, t.Number) == constants:
            rest = b.sum_of(node.terms[:at] + node.terms[at + 1 :])
            yield rest, f"without {_quoted(term, 'this term')}"


def term_added(site: Site, material: Material) -> Options:
    is_sum = isinstance(site.node, t.Terms) and site.zone is Zone.VALUE
    if is_sum or site.above is None:
        for term in material.terms:
            for new in (b.signed("+", term), b.signed("-", term)):
                yield b.sum_of([site.node, new]), f"with ${source(new)}$ here"


def term_restored(site: Site, material: Material) -> Options:
    """A bracket that is one term short of a sum which is written elsewhere."""
    if isinstance(site.node, t.Terms) and isinstance(site.parent, t.Group):
        for whole in material.sums:
            missing = [term for term in whole.terms if term not in site.node.terms]
            if len(missing) == 1 and len(whole.terms) == len(site.node.terms) + 1:
                term = missing[0]
                yield b.sum_of([site.node, term]), f"with ${source(term)}$ here"


def operation(site: Site, material: Material) -> Options:
    """A sum for a product, or the other way round."""
    node = site.node
    if isinstance(node, t.Terms) and site.zone is Zone.VALUE:
        for at, term in enumerate(node.terms[1:]):
            before = node.terms[at]
            body = before.body if isinstance(before, t.Signed) else before
            if (
                isinstance(term, t.Signed)
                and term.sign.text == "+"
                and b.ONE not in (body, term.body)
            ):
                joined = b.product_of([(b.BESIDE, body), (b.BESIDE, term.body)])
                joined = replace(before, body=joined) if isinstance(before, t.Signed) else joined
                yield (
                    b.sum_of([*node.terms[:at], joined, *node.terms[at + 2 :]]),
                    "without this $+$",
                )
    elif isinstance(node, t.BigOperator | t.Function) and node.name.text in _OTHER_OPERATOR:
        other = _OTHER_OPERATOR[node.name.text]
        yield replace(node, name=t.Name(b.NOWHERE, other)), f"with ${other}$ here"

"""Slips of one mark: a sign, a number, a script or a name."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.latex.tree import Tree
from symcheck.mend import building as b
from symcheck.mend.sites import Material, Site, Zone, is_name, leaves, may_be_matrix

# What could stand in place of a node, and the words that say so.
Options = Iterator[tuple[Tree, str]]

_OPPOSITE = {"+": "-", "-": "+"}
_MINUS_ONE = b.signed("-", b.ONE)
_UNSIGNED_PARTS = (t.Fraction, t.BigOperator, t.Listing, t.Root, t.Chain, t.Binomial, t.Factorial)
_LONGEST_NUMBER = 12


def instead(new: Tree, old: Tree) -> tuple[Tree, str]:
    return new, f"with ${source(new)}$ for ${source(old)}$"


def sign(site: Site, material: Material) -> Options:
    node = site.node
    if isinstance(node, t.Signed) and node.sign.text in _OPPOSITE:
        is_first = not isinstance(site.parent, t.Terms) or site.parent.terms[0] is node
        other = _OPPOSITE[node.sign.text]
        if is_first and other == "+":
            yield node.body, "without this minus sign"
        else:
            yield replace(node, sign=t.Sign(b.NOWHERE, other)), f"with ${other}$ here"
    elif site.is_term and not isinstance(site.parent, t.Signed) and _takes_sign(site):
        yield b.signed("-", node), "with a minus sign here"


def sign_of_term(site: Site, material: Material) -> Options:
    if isinstance(site.node, t.Signed):
        yield from sign(site, material)


def _takes_sign(site: Site) -> bool:
    """Not where the sign could as well stand further out, nor on the `x` of `f(x)`."""
    if isinstance(site.parent, t.Group):
        outer = site.above.parent if site.above else None
        is_exponent = isinstance(outer, t.Function) and outer.name.text == r"\exp"
        return is_exponent or not is_name(site.node)
    return not isinstance(site.parent, _UNSIGNED_PARTS)


def opposite(site: Site, material: Material) -> Options:
    """Every sign of a sum."""
    if isinstance(site.node, t.Terms) and site.zone is Zone.VALUE:
        flipped = [
            b.signed(_OPPOSITE.get(term.sign.text, term.sign.text), term.body)
            if isinstance(term, t.Signed)
            else b.signed("-", term)
            for term in site.node.terms
        ]
        yield b.sum_of(flipped), "with the opposite signs here"


def number(site: Site, material: Material) -> Options:
    node = site.node
    if not isinstance(node, t.Number) or node.font or len(node.text) > _LONGEST_NUMBER:
        return
    value = Decimal(node.text)
    values = [value - 1, value + 1] if "." not in node.text else []
    if site.zone is Zone.VALUE and node.text != "1":
        values += [value * 2, value / 2, value * value]
        values += [value * 10, value / 10] if len(node.text) > 1 else [Decimal(1), Decimal(2)]
    texts = [f"{other.normalize():f}" for other in values if other >= 0]
    texts = [text for text in texts if "." in node.text or "." not in text]
    is_power = node is getattr(site.parent, "sup", None) and site.zone is Zone.EXPONENT
    for other in (*map(b.number, texts), *(material.numbers if site.zone is Zone.VALUE else ())):
        is_void = source(other) == "0" and (
            site.is_term or isinstance(site.parent, t.Signed) or site.is_factor
        )
        if not is_void and not (is_power and other == b.ONE):
            yield instead(other, node)


def script_dropped(site: Site, material: Material) -> Options:
    node = site.node
    if isinstance(node, t.Script) and node.sup is not None and site.zone is not Zone.LIMIT:
        what = "inverse" if node.sup == _MINUS_ONE else "power"
        what = "transpose" if b.is_transpose(node.sup) else what
        yield b.rescripted(node, node.sub, None, node.primes), f"without this {what}"


def _takes_script(site: Site) -> bool:
    return site.is_factor and not isinstance(site.node, t.BigOperator | t.Integral | t.Function)


def transpose_added(site: Site, material: Material) -> Options:
    node = site.node
    if not (_takes_script(site) and material.has_matrices) or _is_head(site):
        return
    if isinstance(getattr(node, "sup", None), t.Number):
        return
    is_number = isinstance(node, t.Number) and not node.font
    is_scalar = is_number or isinstance(node, t.Fraction | t.Root)
    if not is_scalar and not b.is_transpose(getattr(node, "sup", None)):
        yield b.raised(node, material.transpose), "with a transpose here"


def inverse_added(site: Site, material: Material) -> Options:
    node = site.node
    power = getattr(node, "sup", None)
    if _takes_script(site) and (power is None or b.is_transpose(power)):
        inverse = b.raised(node, _MINUS_ONE)
        if (may_be_matrix(node) and not _is_head(site)) or inverse in material.elsewhere:
            yield inverse, "with an inverse here"


def divisor(site: Site, material: Material) -> Options:
    """A letter that multiplies where it should divide."""
    if _takes_power(site) and is_name(getattr(site.node, "base", site.node)):
        yield b.raised(site.node, _MINUS_ONE), "with an inverse here"


def square_added(site: Site, material: Material) -> Options:
    if _takes_power(site):
        yield b.raised(site.node, b.TWO), "with a square here"


def _takes_power(site: Site) -> bool:
    is_bare = getattr(site.node, "sup", None) is None and not isinstance(
        site.node, t.Number | t.Root
    )
    return is_bare and _takes_script(site) and not _is_head(site)


def _is_head(site: Site) -> bool:
    """The `p` of `p(x, y)` or the `E` of `E[x]`, whose brackets hold no sum."""
    factors = t.factors(site.parent) if site.parent else ()
    after = next((then for one, then in pairwise(factors) if one is site.node), None)
    is_call = isinstance(after, t.Group) and isinstance(after.body, t.Listing | t.Name)
    return is_call and isinstance(site.node, t.Name)


def exponent(site: Site, material: Material) -> Options:
    """A power that is written elsewhere in the link."""
    node = site.node
    if isinstance(node, t.Script) and node.sup is not None and node.sup in material.exponents:
        for power in material.exponents:
            yield replace(node, sup=power), f"with the power ${source(power)}$ here"
    elif _takes_power(site):
        for power in material.exponents:
            if power != _MINUS_ONE:
                yield b.raised(node, power), f"with the power ${source(power)}$ here"


def prime(site: Site, material: Material) -> Options:
    node = site.node
    if isinstance(node, t.Script) and node.primes:
        yield instead(b.rescripted(node, node.sub, node.sup, node.primes - 1), node)
        yield instead(replace(node, primes=node.primes + 1), node)
    elif site.is_factor and (primed := t.Script(b.NOWHERE, node, primes=1)) in material.elsewhere:
        yield instead(primed, node)


def index(site: Site, material: Material) -> Options:
    node = site.node
    if site.zone is Zone.INDEX and isinstance(node, t.Product) and len(node.factors) == 2:
        yield instead(t.product(node.factors[::-1]), node)
    elif site.zone is Zone.INDEX and isinstance(node, t.Listing) and len(node.items) == 2:
        yield instead(replace(node, items=node.items[::-1]), node)
    elif site.zone in (Zone.INDEX, Zone.LIMIT) and node in material.indices:
        yield from (instead(other, node) for other in material.indices)
    elif isinstance(site.parent, t.BigOperator) and node is site.parent.sub and is_name(node):
        inside = leaves(site.parent.body)
        others = (x for x in dict.fromkeys(inside) if x in material.summed and node not in inside)
        yield from (instead(other, node) for other in others)


def subscript(site: Site, material: Material) -> Options:
    """One that is missing or extra, if the name is written that way elsewhere."""
    node = site.node
    if not site.is_factor:
        return
    script = node if isinstance(node, t.Script) else t.Script(b.NOWHERE, node)
    for sub in material.subscripts.get(script.base, ()):
        yield instead(b.rescripted(script, sub, script.sup, script.primes), node)


def name(site: Site, material: Material) -> Options:
    node = site.node
    if not is_name(node) or isinstance(site.parent, t.Accent) or site.zone is Zone.INDEX:
        return
    if site.zone is Zone.LIMIT:
        others = [] if node in material.indices else material.limits
    else:
        others = [other for other in material.names if material.are_used_alike(site, other)]
        # To put the identity for a factor is to drop it.
        others = [
            o for o in others if not (source(o) == "I" and isinstance(site.parent, t.Product))
        ]
    yield from (instead(other, node) for other in others)


def off_by_one(site: Site, material: Material) -> Options:
    node = site.node
    is_exponent = site.zone is Zone.EXPONENT and node is getattr(site.parent, "sup", None)
    if is_exponent and isinstance(node, t.Script | t.Fraction | t.Product):
        yield from (instead(b.sum_of([node, b.signed(s, b.ONE)]), node) for s in "-+")
    if not isinstance(node, t.Name) or not is_name(node) or isinstance(site.parent, t.Chain):
        return
    is_count = node in material.limits or node in material.indices
    is_whole = site.zone is Zone.INDEX and not isinstance(site.parent, t.Product)
    is_end = node is getattr(site.parent, "sup", None)
    is_argument = site.is_term and isinstance(site.parent, t.Group | t.Factorial | t.Binomial)
    if is_end or is_argument or (is_count and (is_whole or site.is_factor)):
        yield from (instead(b.sum_of([node, b.signed(s, b.ONE)]), node) for s in "-+")

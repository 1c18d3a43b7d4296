"""The places in a side where a slip can be, and the material that a mend may use."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import chain

from symcheck.latex import tree as t
from symcheck.latex.naming import is_usual_index
from symcheck.latex.printer import source
from symcheck.latex.tree import Tree
from symcheck.latex.vocabulary import BOLD
from symcheck.mend.building import NOWHERE, is_transpose

_NOT_NAMES = frozenset({r"\infty", r"\partial"})
_IDLE_FACTORS = frozenset({"0", "I", "E"}) | _NOT_NAMES
_NOT_OPERANDS = (t.Terms, t.Signed, t.Listing, t.Chain, t.Dots, t.Words, t.Sign)
_LARGEST_BORROWED = 14  # nodes in a factor or a term that is copied from elsewhere
_SMALLEST_COPY = 5  # nodes of an expression that is taken to be copied, if it is on both sides


class Zone(Enum):
    VALUE = auto()
    EXPONENT = auto()
    INDEX = auto()
    LIMIT = auto()  # under or over a sum, or another operator
    NAME = auto()  # under an accent, or the variable of a derivative or an integral


@dataclass(frozen=True, eq=False)
class Site:
    node: Tree
    above: "Site | None"
    zone: Zone

    @cached_property
    def parent(self) -> Tree | None:
        return self.above.node if self.above else None

    @cached_property
    def is_factor(self) -> bool:
        """Whether it could be dropped from a product, or raised to a power."""
        is_base = isinstance(self.parent, t.Script) and self.parent.base is self.node
        is_operand = not isinstance(self.node, (*_NOT_OPERANDS, t.Product))
        return self.zone is Zone.VALUE and is_operand and not is_base and not self._is_argument

    @cached_property
    def is_term(self) -> bool:
        """Whether it is a whole product, with no sign."""
        if isinstance(self.parent, t.Product | t.Infix) or isinstance(self.node, _NOT_OPERANDS):
            return False
        is_base = isinstance(self.parent, t.Script) and self.parent.base is self.node
        return self.zone in (Zone.VALUE, Zone.EXPONENT) and not is_base and not self._is_argument

    @cached_property
    def is_in_no_sum(self) -> bool:
        return not any(isinstance(site.parent, t.Terms) for site in self.lineage())

    @property
    def _is_argument(self) -> bool:
        return isinstance(self.parent, t.Function) and isinstance(self.node, t.Group)

    def lineage(self) -> Iterator["Site"]:
        site: Site | None = self
        while site:
            yield site
            site = site.above


def sites(side: Tree) -> Iterator[Site]:
    pending = [Site(side, None, Zone.VALUE)]
    while pending:
        site = pending.pop()
        yield site
        for child in reversed(t.children(site.node)):
            if zone := _zone(child, site.node, site.zone):
                pending.append(Site(child, site, zone))


def _zone(child: Tree, parent: Tree, zone: Zone) -> Zone | None:
    if isinstance(child, t.Sign | t.Words | t.Dots) or child is getattr(parent, "name", None):
        return None
    if isinstance(parent, t.Script | t.Function) and child is parent.sup:
        if isinstance(parent, t.Script) and parent.base == t.Name(parent.span, "e"):
            return None if is_transpose(child) else zone
        is_label = isinstance(child, t.Group) and isinstance(child.body, t.Name | t.Number)
        inner = Zone.INDEX if is_label else Zone.EXPONENT
        return None if is_transpose(child) else zone if zone is not Zone.VALUE else inner
    if isinstance(parent, t.Script | t.Function) and child is parent.sub:
        return Zone.INDEX
    if child is getattr(parent, "sub", None) or child is getattr(parent, "sup", None):
        return Zone.LIMIT
    if isinstance(parent, t.Derivative | t.Integral) and child is not parent.body:
        return Zone.NAME
    return Zone.NAME if isinstance(parent, t.Accent) else zone


def dummies(site: Site) -> set[Tree]:
    """The indices of the sums and products around a site."""
    operators = (s.parent for s in site.lineage() if isinstance(s.parent, t.BigOperator))
    limits = (operator.sub for operator in operators if operator.sub)
    return {x for sub in limits for x in leaves(sub.sides[0] if isinstance(sub, t.Chain) else sub)}


@t.remembered
def size(tree: Tree) -> int:
    return (not isinstance(tree, t.Sign)) + sum(map(size, t.children(tree)))


@t.remembered
def leaves(tree: Tree) -> tuple[Tree, ...]:
    if isinstance(tree, t.Name):
        return (tree,)
    return tuple(chain.from_iterable(map(leaves, t.children(tree))))


def is_name(tree: Tree) -> bool:
    if isinstance(tree, t.Accent):
        return is_name(tree.body)
    return isinstance(tree, t.Name) and tree.text not in _NOT_NAMES and tree.font != r"\mathbb"


@t.remembered
def may_be_matrix(tree: Tree) -> bool:
    """By its looks alone: a capital, bold type or a transpose."""
    for site in sites(tree):
        node = site.node
        if isinstance(node, t.Matrix) or (isinstance(node, t.Script) and is_transpose(node.sup)):
            return True
        if site.zone in (Zone.VALUE, Zone.NAME) and _stands_out(node):
            return True
    return False


def _stands_out(node: Tree) -> bool:
    if not isinstance(node, t.Name | t.Number):
        return False
    return node.font == BOLD or (not node.font and node.text.lstrip("\\")[0].isupper())


class Material:
    """What is written on the side being mended, across the link, and in the facts at hand."""

    def __init__(self, side: Tree, others: Sequence[Tree], hints: Sequence[Tree]) -> None:
        self.own = list(sites(side))
        self.across = [site for other in others for site in sites(other)]
        self._hinted = [site for hint in hints for site in sites(hint)]
        self._near = [*self.across, *self.own]
        self._all = [*self._near, *self._hinted]
        self.here = Counter(site.node for site in self.own)
        self.there = Counter(site.node for site in self.across)
        self.elsewhere = {site.node for site in (*self.across, *self._hinted)}

    @cached_property
    def in_copies(self) -> set[Site]:
        """What is carried unchanged across the link is seldom why it fails."""
        both = (node for node, count in self.here.items() if self.there[node] >= count)
        copies = {node for node in both if size(node) >= _SMALLEST_COPY}
        return {x for x in self.own if any(above.parent in copies for above in x.lineage())}

    @cached_property
    def has_matrices(self) -> bool:
        return any(may_be_matrix(site.node) for site in self._all if site.above is None)

    @cached_property
    def transpose(self) -> Tree:
        """The author's own sign for it."""
        scripts = (getattr(site.node, "sup", None) for site in self._all)
        return next(filter(is_transpose, scripts), None) or t.Name(NOWHERE, "T")

    @cached_property
    def subscripts(self) -> dict[Tree, dict[Tree | None, None]]:
        """Those that each name is written with; `None` for none."""
        found: dict[Tree, dict[Tree | None, None]] = {}
        for site in self._all:
            base = site.node.base if isinstance(site.node, t.Script) else site.node
            if site.is_factor and is_name(base):
                found.setdefault(base, {})[getattr(site.node, "sub", None)] = None
        return found

    def are_used_alike(self, site: Site, other: Tree) -> bool:
        """Whether the other name is ever written, as this one is, with or without a subscript."""
        is_indexed = getattr(site.parent, "base", None) is site.node and _has_sub(site.parent)
        if may_be_matrix(site.node) and may_be_matrix(other):
            return True
        return any((sub is not None) == is_indexed for sub in self.subscripts.get(other, [None]))

    @cached_property
    def names(self) -> list[Tree]:
        zones = (Zone.VALUE, Zone.EXPONENT)
        return _distinct(s for s in self._all if s.zone in zones and is_name(s.node))

    @cached_property
    def indices(self) -> list[Tree]:
        indexing = (s for s in self._all if s.zone is Zone.INDEX or _is_dummy(s))
        return _distinct(site for site in indexing if isinstance(site.node, t.Name))

    @cached_property
    def summed(self) -> set[Tree]:
        """Indices that are summed over, and never stand free in the link."""
        bound = {site.node for site in self._all if _is_dummy(site)}
        used = (site for site in self._near if site.zone is Zone.INDEX and site.node in bound)
        return bound - {site.node for site in used if site.node not in dummies(site)}

    @cached_property
    def limits(self) -> list[Tree]:
        ends = (s for s in self._all if s.zone is Zone.LIMIT and not _is_dummy(s))
        return _distinct(site for site in ends if isinstance(site.node, t.Name))

    @cached_property
    def numbers(self) -> list[Tree]:
        given = (site for site in self._hinted if site.above is None)
        plain = (
            s for s in (*given, *self._near) if isinstance(s.node, t.Number) and not s.node.font
        )
        return _distinct(site for site in plain if site.zone is Zone.VALUE)

    @cached_property
    def exponents(self) -> list[Tree]:
        raised = (s for s in self._near if s.node is getattr(s.parent, "sup", None))
        powers = _distinct(site for site in raised if site.zone is Zone.EXPONENT)
        # A determinant raises a factor to the size of its matrix.
        is_determinant = any(name.text == r"\det" for name in self.functions)
        sizes = (s for s in self._hinted if s.zone is Zone.EXPONENT and is_name(s.node))
        return [*powers, *_distinct(sizes)] if is_determinant else powers

    @cached_property
    def factors(self) -> list[Tree]:
        factors = _distinct(s for s in self._all if s.is_factor and not _is_call_part(s))
        calls = [call for site in self._near for call in _calls(site.node)]
        sizes = (index for index in self.indices if not is_usual_index(source(index)))
        found = [*factors, *dict.fromkeys(calls), *self.names, *self.limits, *sizes]
        useful = (f for f in dict.fromkeys(found) if getattr(f, "text", "") not in _IDLE_FACTORS)
        return [factor for factor in useful if self._may_be_missing(factor)]

    def _may_be_missing(self, factor: Tree) -> bool:
        """Any letter may be. Anything larger must be written less often here than elsewhere."""
        if is_name(factor.base if isinstance(factor, t.Script) and not factor.sup else factor):
            return True
        is_scarce = self.here[factor] < max(self.there[factor], 1)
        return is_scarce and size(factor) <= _LARGEST_BORROWED

    @cached_property
    def terms(self) -> list[Tree]:
        summed = (s for s in self._all if s.is_term and isinstance(s.parent, t.Terms | t.Signed))
        return [term for term in _distinct(summed) if size(term) <= _LARGEST_BORROWED]

    @cached_property
    def sums(self) -> list[t.Terms]:
        """Those across the link and in the facts."""
        found = _distinct((*self.across, *self._hinted))
        return [node for node in found if isinstance(node, t.Terms)]

    @cached_property
    def functions(self) -> list[t.Name]:
        used = (site.node.name for site in self._all if isinstance(site.node, t.Function))
        return list(dict.fromkeys(used))

    @cached_property
    def has_roots(self) -> bool:
        return any(isinstance(site.node, t.Root) for site in self._all)


def _distinct(found: Iterable[Site]) -> list[Tree]:
    return list(dict.fromkeys(site.node for site in found))


def _has_sub(tree: Tree | None) -> bool:
    return getattr(tree, "sub", None) is not None


def _is_dummy(site: Site) -> bool:
    """The `i` of `i = 1`, or of a sum over `i`."""
    is_first = isinstance(site.parent, t.Chain) and site.parent.sides[0] is site.node
    is_alone = isinstance(site.parent, t.BigOperator) and site.parent.sub is site.node
    return site.zone is Zone.LIMIT and (is_first or is_alone)


def _is_call_part(site: Site) -> bool:
    return isinstance(site.node, t.Group) and not isinstance(site.node.body, t.Terms)


def _calls(tree: Tree) -> Iterator[Tree]:
    """Each name with the brackets after it, as in `p(x)`."""
    if isinstance(tree, t.Product):
        for head, sign, group in zip(tree.factors, tree.signs, tree.factors[1:], strict=False):
            if isinstance(head, t.Name | t.Script) and isinstance(group, t.Group) and not sign.text:
                yield t.product((head, group))

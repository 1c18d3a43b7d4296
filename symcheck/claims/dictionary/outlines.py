"""A formula without what small slips change, to find the entry that it is meant to be. Untrusted.

An outline keeps functions, sums, products and names. It leaves out numbers, signs, numeric
powers, roots, transposes, and the order of terms and factors.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from symcheck.core.probability.families import FAMILIES
from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.printer import source
from symcheck.latex.survey import bracket_of
from symcheck.latex.tree import Tree
from symcheck.mend.building import unbracketed

Letters = Mapping[str, Tree]  # what stands in place of each letter of an entry

NAME, SUM, PRODUCT, _NUMBER, _PI = "name", "+", "*", "1", r"\pi"
SPARE = ""
_OPERATORS = frozenset({"E", "H", "h", "P", "Pr", r"\Gamma", r"\psi"})
_SYNONYMS = {r"\ln": r"\log", r"\det": "|", "Pr": "P", "h": "H"}
_SIZES = {SUM: 0, PRODUCT: 0, _NUMBER: 0, r"\Var": 2, r"\Cov": 2, _PI: 3}
_ROUND = ("(", "[", r"\{")
_MOST_PARTS = 6  # of a sum or a product, whose orders are all tried


@dataclass(frozen=True, eq=False)
class Outline:
    head: str
    tree: Tree
    parts: tuple["Outline", ...] = ()

    @cached_property
    def size(self) -> int:
        """How much would have to agree by chance."""
        return _SIZES.get(self.head, 1) + sum(part.size for part in self.parts)

    @cached_property
    def names(self) -> frozenset[str]:
        own = frozenset([source(self.tree)] * (self.head == NAME))
        return own.union(*(part.names for part in self.parts))


@t.remembered
def outline(tree: Tree) -> Outline:
    tree = t.unbraced(tree)
    if found := _raised(tree):
        return _of_power(tree, *found)
    if name := mention(tree):
        is_constant = name.is_plain and name.letter.text in ("e", "I")
        return Outline(_NUMBER if is_constant else _PI if name.name == _PI else NAME, tree)
    match tree:
        case t.Number() | t.Name() | t.Sign():
            return Outline(_NUMBER, tree)
        case t.Signed() | t.Root():
            return outline(tree.body)
        case t.Group():
            return outline(tree.body) if tree.opening in _ROUND else _of(tree.opening, tree)
        case t.Script(base=t.Group(opening=r"\|")):
            return outline(tree.base)
        case t.Terms():
            return _joined(SUM, tree, [*map(outline, tree.terms)])
        case t.Fraction():
            return _joined(PRODUCT, tree, [outline(tree.numerator), outline(tree.denominator)])
        case t.Product():
            return _joined(PRODUCT, tree, [*_factors(tree.factors)])
        case t.Function():
            head = _SYNONYMS.get(tree.name.text, tree.name.text)
            return Outline(head + (source(tree.sub) if tree.sub else ""), tree, _all(tree.argument))
        case t.BigOperator():
            return Outline(tree.name.text, tree, _all(tree.body, tree.sub, tree.sup))
        case t.Derivative():
            return Outline("d", tree, _all(tree.body, *tree.variables))
    return _of(type(tree).__name__, tree)


def _all(*trees: Tree | None) -> tuple[Outline, ...]:
    return tuple(outline(x) for x in trees if x)


def _of(head: str, tree: Tree) -> Outline:
    return Outline(head, tree, _all(*(x for x in t.children(tree) if not isinstance(x, t.Sign))))


def _raised(tree: Tree) -> tuple[Tree, Tree] | None:
    """The base and the exponent of a power or a transpose."""
    name = mention(tree)
    if not isinstance(tree, t.Script) or tree.sup is None or (name and name.sup != tree.sup):
        return None
    return replace(tree, sup=None) if tree.sub or tree.primes else tree.base, tree.sup


def _of_power(tree: Tree, base: Tree, exponent: Tree) -> Outline:
    if isinstance(base, t.Name) and base.text == "e":
        return Outline(r"\exp", tree, _all(exponent))
    return _power(tree, outline(base), exponent)


def _power(tree: Tree, base: Outline, exponent: Tree) -> Outline:
    is_plain = all(x.text == "T" for x in t.walk(exponent) if isinstance(x, t.Name))
    return base if is_plain else Outline("^", tree, (base, outline(exponent)))


def _factors(factors: Sequence[Tree]) -> Iterator[Outline]:
    for before, factor, after in zip([None, *factors], factors, [*factors[1:], None], strict=False):
        if before and (head := _operator(before, factor)):
            brackets, power = _raised(factor) or (factor, None)
            call = Outline(head, t.product((before, brackets)), _all(brackets))
            yield _power(factor, call, power) if power else call
        elif not (after and _operator(factor, after)):
            yield outline(factor)


def _operator(head: Tree, after: Tree) -> str | None:
    """The name of a mean, a law or the like, if that is what the first is, before its brackets."""
    name, brackets = mention(head), bracket_of(after)
    if name is None or brackets is None or isinstance(after, t.Factorial):
        return None
    letter, is_list = name.letter.text, isinstance(brackets.body, t.Listing)
    if letter in _OPERATORS and not (is_list and letter in FAMILIES):
        return _SYNONYMS.get(letter, letter)
    if letter in FAMILIES and (is_list or len(letter) > 1):
        return FAMILIES[letter][0].title
    return letter if is_list else None


def _joined(head: str, tree: Tree, parts: Sequence[Outline]) -> Outline:
    flat = [y for x in parts for y in (x.parts if x.head == head == PRODUCT else (x,))]
    kept = tuple(x for x in flat if x.head != _NUMBER)
    return kept[0] if len(kept) == 1 else Outline(head if kept else _NUMBER, tree, kept)


def matches(entry: Outline, written: Outline, known: Letters) -> Iterator[Letters]:
    """Each way in which what is written has the entry's outline.

    While `SPARE` is among the letters, one name may be another, or be missing from a product.
    """
    if entry.head == NAME:
        letter = source(entry.tree)
        if written.head not in (_NUMBER, _PI):
            bound = known.get(letter, written.tree)
            if source(bound) == source(written.tree):
                yield {**known, letter: bound}
            elif SPARE in known and written.head == NAME:
                yield from (_spent(known), {**_spent(known), letter: written.tree})
    elif entry.head == written.head == PRODUCT and len(entry.parts) == len(written.parts) + 1:
        for at, part in enumerate(entry.parts if SPARE in known else ()):
            if part.head == NAME:
                fewer = replace(entry, parts=(*entry.parts[:at], *entry.parts[at + 1 :]))
                yield from matches(fewer, written, _spent(known))
    elif entry.head == written.head and len(entry.parts) == len(written.parts):
        if entry.head not in (SUM, PRODUCT):
            yield from _paired(entry.parts, written.parts, known, in_order=True)
        elif len(entry.parts) <= _MOST_PARTS:
            largest_first = sorted(entry.parts, key=lambda x: -x.size)
            yield from _paired(largest_first, written.parts, known, in_order=False)


def _spent(known: Letters) -> Letters:
    return {letter: tree for letter, tree in known.items() if letter != SPARE}


def _paired(
    entry: Sequence[Outline], written: Sequence[Outline], known: Letters, in_order: bool
) -> Iterator[Letters]:
    if not entry:
        yield known
    for at, part in enumerate(written[:1] if in_order else written):
        for more in matches(entry[0], part, known):
            yield from _paired(entry[1:], [*written[:at], *written[at + 1 :]], more, in_order)


def renamed(tree: Tree, names: Mapping[str, Tree]) -> Tree:
    """With a tree in place of each part whose LaTeX is among `names`, all at once."""
    if source(t.unbraced(tree)) in names:
        return names[source(t.unbraced(tree))]
    if found := _raised(tree):
        base, exponent = found
        base = renamed(base, names)
        if isinstance(base, t.Terms | t.Product | t.Fraction):
            base = t.Group(base.span, "(", base, ")")
        return t.Script(tree.span, _plain(base), sup=renamed(exponent, names))
    if mention(tree):
        return tree
    if isinstance(tree, t.Product):
        tree = _with_calls_joined(tree, names)
    tree = t.rebuild(tree, lambda part: renamed(part, names))
    if isinstance(tree, t.Product):
        rest = (b if _operator(a, b) else _plain(b) for a, b in pairwise(tree.factors))
        return replace(tree, factors=(tree.factors[0], *rest))
    return tree


def _with_calls_joined(tree: t.Product, names: Mapping[str, Tree]) -> Tree:
    """With one factor for a name and its arguments, if those are renamed together."""
    for at, (head, after) in enumerate(pairwise(tree.factors)):
        brackets, power = _raised(after) or (after, None)
        if source(call := t.product((head, brackets))) in names:
            one = t.Script(call.span, call, sup=power) if power else call
            factors = (*tree.factors[:at], one, *tree.factors[at + 2 :])
            joined = t.product(factors, (*tree.signs[:at], *tree.signs[at + 1 :]))
            return (
                _with_calls_joined(joined, names)
                if isinstance(joined, t.Product) and factors[1:]
                else joined
            )
    return tree


def _plain(tree: Tree) -> Tree:
    """A letter without brackets, in which it would look like an argument."""
    inner = unbracketed(tree)
    return inner if mention(inner) else tree

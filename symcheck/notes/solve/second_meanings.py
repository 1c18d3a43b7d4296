"""Notation that was read one way, and that authors often mean in another."""

from collections.abc import Iterable, Iterator

from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.printer import source
from symcheck.latex.tree import Tree
from symcheck.notes.steps.symbols import mentions, variables


def second_meanings(link: t.Chain, premises: Iterable[Tree]) -> list[str]:
    """`premises` are the right sides of those that it was judged under."""
    labels = [_first_number(link.sides[0]), *map(_last_number, (*link.sides, *premises))]
    found = [f"${source(x)}$ may be the number of an equation or an exercise" for x in labels if x]
    if isinstance(_last_parts(link.sides[1])[1], t.Factorial) and not variables(link):
        found.append("the last $!$ may end the sentence")
    if any(isinstance(x, t.BigOperator) and _is_over_entries(x) for x in t.walk(link)):
        found.append("a sum with no index may be over the entries of what follows")
    found += [f"${source(x)}$ may be a row, a column or a pair" for x in _tuples(link)]
    return found


def _is_over_entries(total: t.BigOperator) -> bool:
    return total.sub is None and not any(found.sub or found.upper for found in mentions(total.body))


def _is_number_in_brackets(tree: Tree) -> bool:
    return isinstance(tree, t.Group) and tree.opening == "(" and isinstance(tree.body, t.Number)


def _first_number(side: Tree) -> Tree | None:
    """The `(3)` that starts a side, unless more numbers are written in that way."""
    first, *rest = t.factors(side.terms[0] if isinstance(side, t.Terms) else side)
    is_alone = sum(map(_is_number_in_brackets, t.walk(side))) == 1
    return first if rest and is_alone and _is_number_in_brackets(first) else None


def _last_number(side: Tree) -> Tree | None:
    """The `(3)` that ends a side, after something with names in it."""
    before, last = _last_parts(side)
    is_a_factor = isinstance(before, t.Product) and not mention(before.factors[-2])
    return last if _is_number_in_brackets(last) and is_a_factor and variables(before) else None


def _last_parts(side: Tree) -> tuple[Tree, Tree]:
    """What ends a side, after what it is a part of."""
    before = side
    while isinstance(side, t.Terms | t.Product | t.Signed | t.BigOperator):
        parts = (x for x in t.children(side) if not isinstance(x, t.Sign))
        before, side = side, side.body if isinstance(side, t.BigOperator) else [*parts][-1]
    return before, side


def _tuples(link: t.Chain) -> Iterator[Tree]:
    """Lists in round brackets that are neither arguments nor transposed."""
    settled = {id(x.base) for x in t.walk(link) if isinstance(x, t.Script)}
    for part in t.walk(link):
        if isinstance(part, t.Product):
            after = zip(part.signs, part.factors[1:], strict=True)
            settled |= {id(factor) for sign, factor in after if not sign.text}
        elif isinstance(part, t.Function):
            settled.add(id(part.argument))
        elif isinstance(part, t.Group) and part.opening == "(" and id(part) not in settled:
            yield from [part] * isinstance(part.body, t.Listing)

"""The lists under a sum or a product: of its indices, and of the values that one takes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from itertools import combinations

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, ZERO, Expr, Relation
from symcheck.latex import tree as t
from symcheck.latex.naming import letter_of, letters_in
from symcheck.latex.printer import source
from symcheck.latex.reading import Choice, Standing
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.survey import SUMS
from symcheck.latex.tree import Tree

OF_LISTED: dict[str, Callable[..., Expr]] = {
    r"\sum": n.Plus,
    r"\prod": n.Times,
    r"\max": lambda *parts: reduce(partial(n.Apply, "max"), parts),
    r"\min": lambda *parts: reduce(partial(n.Apply, "min"), parts),
}


def _listed(sub: Tree | None) -> tuple[str, list[Tree]] | None:
    r"""The letter and the values of `x \in \{-1, 1\}`."""
    match sub:
        case t.Chain(sides=(name, t.Group(opening=r"\{", body=body)), signs=(t.Sign(text=r"\in"),)):
            values, letter = [*dict.fromkeys(t.items(body))], letter_of(name)
            if letter and not any(isinstance(x, t.Dots | t.Listing | t.Chain) for x in values):
                return letter, values
    return None


def one_for_each_list(tree: t.BigOperator) -> Tree | None:
    r"""A sum over `i, j \in \{1, 2, 3\}, i < j` is two sums, and a condition on their term."""
    parts = listed_parts(tree.sub) if isinstance(tree.sub, t.Listing) else []
    lists = {found[0]: part for part in parts if (found := _listed(part))}
    if not lists:
        return None
    body, others = (
        tree.body,
        [x for x in parts if x not in lists.values() and source(x) not in lists],
    )
    for part in others:
        if not isinstance(part, t.Chain) or lists.keys().isdisjoint(letters_in(part.sides[0])):
            raise refuse(part, "this range is not read: give each index a sign of its own")
        idle = t.Number(tree.span, "0" if tree.name.text == r"\sum" else "1")
        body = t.Cases(body.span, (body, idle), (part, t.Words(part.span, "otherwise")))
    for part in reversed(lists.values()):
        body = replace(tree, sub=part, body=body)
    return body


def over_listed_values(tree: t.BigOperator, scope: Scope) -> Expr | None:
    if (listed := _listed(tree.sub)) is None:
        return None
    letter, values = listed
    places = [scope.read(value) for value in values]
    with scope.binding(letter) as index:
        term = scope.read(tree.body)
    parts = [n.Where(term, index, place) for place in places]
    if tree.name.text in SUMS and not _are_distinct(values, scope):
        idle = ZERO if tree.name.text == r"\sum" else ONE
        for (_, earlier), (at, place) in combinations(enumerate(places), 2):
            is_new = n.Indicator(earlier, Relation.NE, place)
            parts[at] = n.Cases(is_new, parts[at], ONE, idle)
    return OF_LISTED[tree.name.text](*parts)


def listed_parts(sub: Tree) -> list[Tree]:
    r"""What a subscript lists, with `i, j \in S` and `1 \le i, j \le n` said of each letter."""
    if isinstance(sub, t.Listing) and sub.signs[0].text != ",":
        return [part for item in sub.items for part in listed_parts(item)]
    done: list[Tree] = []
    for part in t.items(sub):
        if not (isinstance(part, t.Chain) and len(part.signs) == 1 and letter_of(part.sides[0])):
            done.append(part)
            continue
        kept, names = done[:], [part.sides[0]]
        while kept and letter_of(kept[-1]) and kept[-1] not in t.walk(part):
            names.insert(0, kept.pop())
        match kept[-1:], part.signs[0].text:
            case _, r"\in":
                done = kept + [replace(part, sides=(x, part.sides[1])) for x in names]
            case [t.Chain(sides=(t.Number() as low, first), signs=(sign,))], "<" | r"\le":
                signs = sign, *part.signs
                every = dict.fromkeys([first, *names])
                done = kept[:-1] + [
                    t.Chain(sub.span, (low, x, part.sides[1]), signs) for x in every
                ]
            case _:
                done.append(part)
    return done


def _are_distinct(values: list[Tree], scope: Scope) -> bool:
    """A set has each value once, and in a claim two of its letters may be equal."""
    if scope.reading.open or not values[1:] or not any(map(letters_in, values)):
        return True
    usual = f"if ${', '.join(map(source, values))}$ all differ"
    advice = "give that they differ, or write out the terms"
    return scope.keeps_usual(Choice(Standing.EVEN, usual, "if some may be equal", advice))

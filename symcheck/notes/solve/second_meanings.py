"""Notation that was read one way, and that authors often mean in another."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from symcheck.latex import tree as t
from symcheck.latex.naming import is_transpose, is_usual_index, letters_in, mention
from symcheck.latex.printer import source
from symcheck.latex.survey import bracket_of
from symcheck.latex.tree import Tree
from symcheck.notes.steps.symbols import mentions, variables

_STAR = re.compile(r"(?<![\^_{a-z\\])\*|\\ast\b")
_OF_ANGLES = re.compile(r"\\(?:arc)?(?:sin|cos|tan|cot|sec|csc)")


def second_meanings(link: t.Chain, premises: Iterable[Tree], text: str) -> Iterator[str]:
    """`premises` are the right sides of those that it was judged under; `text` is as typed."""
    parts = list(t.walk(link))
    labels = [_first_number(link.sides[0]), *map(_last_number, (*link.sides, *premises))]
    for label in filter(None, labels):
        yield f"${source(label)}$ may be the number of an equation or an exercise"
    if any(isinstance(x, t.BigOperator) and _is_over_entries(x) for x in parts):
        yield "a sum with no index may be over the entries of what follows"
    pairs = (pair for x in parts if isinstance(x, t.Product) for pair in pairwise(x.factors))
    if any(source(one) == "E" and isinstance(other, t.Function) for one, other in pairs):
        yield "$E$ may be an expectation"
    if _repeats_an_index(link):
        yield "an index that is repeated may be summed over"
    if _STAR.search(text) and (_has_call(parts) or any(isinstance(x, t.Matrix) for x in parts)):
        yield "$*$ may be a convolution, or a product entry by entry"
    if any(isinstance(x, t.Infix) and x.sign.text == r"\otimes" for x in parts) and _has_vector(
        link
    ):
        yield r"$\otimes$ may be an outer product"
    if any(isinstance(x, t.Script) and _is_unseen_group(x.base) for x in parts):
        yield "a script after braces is shown on the last thing in them"
    for pair in _tuples(link):
        yield f"${source(pair)}$ may be a row, a column or a pair"
    if not variables(link):
        yield from _of_numbers(link, parts)


def _has_vector(link: t.Chain) -> bool:
    """Whether an operand is other than a capital letter, and so may be no matrix."""
    operands = (
        x for part in t.walk(link) if isinstance(part, t.Infix) for x in (part.left, part.right)
    )
    return any(not (found := mention(x)) or not found.letter.text.isupper() for x in operands)


def _is_unseen_group(tree: Tree) -> bool:
    return isinstance(tree, t.Group) and tree.opening == "{" and isinstance(tree.body, t.Product)


def _of_numbers(link: t.Chain, parts: list[Tree]) -> Iterator[str]:
    numbers = [x.text for x in parts if isinstance(x, t.Number)]
    names = [x.text for x in parts if isinstance(x, t.Name)]
    before, last = _last_parts(link.sides[1])
    if isinstance(last, t.Factorial):
        yield "the last $!$ may end the sentence"
    if isinstance(before, t.Product) and isinstance(last, t.Group) and last.opening == "[":
        yield f"${source(last)}$ may be a modulus"
    if {*numbers} <= {"0", "1"} and not names and len(numbers) > 2:
        yield "the numbers may be bits"
    has_powers_of_two = any(isinstance(x, t.Script) and source(x.base) == "2" for x in parts)
    if has_powers_of_two and any(re.fullmatch(r"[01]+\.[01]+", number) for number in numbers):
        yield "a number may be in binary"
    if _is_in_brackets(link.sides[1]):
        yield "the brackets around its result may mean more than grouping"
    if 0 < source(link).count(r"\%") < len(numbers) and any(isinstance(x, t.Terms) for x in parts):
        yield "more of its numbers may be percentages"
    is_calculus = any(isinstance(x, t.Integral | t.BigOperator | t.Derivative) for x in parts)
    if any(map(_OF_ANGLES.fullmatch, names)) and not (r"\pi" in names or is_calculus):
        yield "the angles may be in degrees"
    for product in (x for x in parts if isinstance(x, t.Product)):
        for one, sign, other in zip(
            product.factors, product.signs, product.factors[1:], strict=False
        ):
            if isinstance(one, t.Number) and isinstance(other, t.Fraction) and not sign.text:
                is_proper = all(isinstance(x, t.Number) for x in t.children(other))
                yield from [
                    f"${source(t.product((one, other)))}$ may be a mixed number"
                ] * is_proper
        if any(sign.text == "/" for sign in product.signs[:-1]):
            yield "all that follows the $/$ may be its divisor"


def _is_in_brackets(side: Tree) -> bool:
    return isinstance(side, t.Group) and side.opening == "(" and not isinstance(side.body, t.Matrix)


def _has_call(parts: list[Tree]) -> bool:
    products = (x.factors for x in parts if isinstance(x, t.Product))
    return any(mention(a) and bracket_of(b) for factors in products for a, b in pairwise(factors))


def _repeats_an_index(link: t.Chain) -> bool:
    """In a term of a step with no sum, and on that side alone."""
    if any(isinstance(part, t.BigOperator) for part in t.walk(link)):
        return False
    if any(found.sup and is_transpose(found.sup) for found in mentions(link)):
        return False  # matrices are not written by their entries
    left, right = (
        Counter(x for found in mentions(side) if found.sub for x in letters_in(found.sub))
        for side in link.sides
    )
    return any(
        is_usual_index(x) and count > 1 and not (left[x] and right[x])
        for x, count in (left + right).items()
    )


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

"""One spelling for the names that a note writes in several ways."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from symcheck.core.nodes import Role
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.naming import is_transpose, is_usual_index, letter_of, letters_in, mention
from symcheck.latex.reading import Reading
from symcheck.latex.tree import Tree

_SMALL_T = t.Name(t.Span(0, 0), "t")
_DELTA = t.Name(t.Span(0, 0), r"\Delta")


def respelling(trees: Sequence[Tree], reading: Reading) -> Callable[[Tree], Tree]:
    r"""Drops bold if told to, brackets superscripts that are indices, and joins `\Delta x`."""
    numbered = set(reading.numbered)
    if reading.open:
        numbered.update(stem for tree in trees for stem in numbered_stems(tree))

    has_increments = _has_increments(trees) and (_DELTA.text, Role.VALUE) not in reading.hard

    has_small_t = any(_has_small_t(x) for tree in trees for x in t.walk(tree))

    @by_identity
    def respelt(tree: Tree) -> Tree:
        if isinstance(tree, t.Name):
            return replace(tree, font="") if tree.font == v.BOLD and not reading.bold else tree
        tree = t.rebuild(tree, respelt)
        if has_increments and isinstance(tree, t.Product):
            return _with_increments(tree)
        if isinstance(tree, t.Script) and tree.sup is not None and _stem(tree) in numbered:
            is_first = isinstance(tree.sup, t.Number) and tree.sup.text in ("0", "1")
            if is_first or _is_index(tree.sup):
                return replace(tree, sup=t.Group(tree.sup.span, "(", tree.sup, ")"))
        if has_small_t and isinstance(tree, t.Script) and tree.sup == _SMALL_T:
            return replace(tree, sup=t.Name(tree.sup.span, "T"))
        if reading.open and isinstance(tree, t.Script) and _is_block(tree):
            assert isinstance(tree.sup, t.Number)
            return replace(tree, sup=t.Name(tree.sup.span, tree.sup.text, v.UPRIGHT))
        return tree

    has_blocks = reading.open and any(_is_block(x) for tree in trees for x in t.walk(tree))
    return (
        respelt
        if numbered or has_blocks or has_increments or has_small_t or not reading.bold
        else lambda tree: tree
    )


def by_identity(change: Callable[[Tree], Tree]) -> Callable[[Tree], Tree]:
    """Changes each subtree once, so that an edited formula still shares it with the original."""
    done: dict[int, tuple[Tree, Tree]] = {}  # the tree is kept so that its id stays its own

    def changed(tree: Tree) -> Tree:
        if id(tree) not in done:
            done[id(tree)] = tree, change(tree)
        return done[id(tree)][1]

    return changed


def _has_small_t(tree: Tree) -> bool:
    """`X^t X` is no power."""
    if not isinstance(tree, t.Product):
        return False
    pairs = pairwise(tree.factors)
    return any(
        isinstance(x, t.Script) and (x.sup, x.sub, x.base) == (_SMALL_T, None, y) for x, y in pairs
    )


def _has_increments(trees: Sequence[Tree]) -> bool:
    r"""Whether `\Delta` is never alone, so that `\Delta x` is one name."""
    parts = [part for tree in trees for part in t.walk(tree)]
    count = sum(isinstance(x, t.Name) and x.text == _DELTA.text for x in parts)
    products = (x for x in parts if isinstance(x, t.Product) and count)
    leading = (
        x.factors[at] == _DELTA and not s.text for x in products for at, s in enumerate(x.signs)
    )
    return 0 < count == sum(leading)


def _with_increments(tree: t.Product) -> Tree:
    factors, signs = list(tree.factors), list(tree.signs)
    for at in reversed(range(len(signs))):
        first, second = factors[at : at + 2]
        if first == _DELTA and mention(second) is not None:
            factors[at : at + 2] = [t.Accent(t.spanning(first, second), _DELTA.text, second)]
            del signs[at]
    return t.product(tuple(factors), tuple(signs))


def _is_block(tree: Tree) -> bool:
    r"""`\Sigma^{12}` is a block of the inverse."""
    if not (isinstance(tree, t.Script) and isinstance(tree.sup, t.Number)):
        return False
    found = mention(tree) if tree.sup.text in ("11", "12", "21", "22") else None
    return found is not None and found.letter.text.lstrip("\\")[0].isupper()


def _stem(tree: Tree) -> str | None:
    found = mention(tree)
    return found.stem if found and found.sup is not None and found.stem != "e" else None


def _is_index(sup: Tree) -> bool:
    if isinstance(sup, t.Terms) and len(sup.terms) == 2:
        first, shift = sup.terms
        return _is_index(first) and isinstance(shift, t.Signed) and isinstance(shift.body, t.Number)
    letter = letter_of(sup)
    return letter is not None and letter[0] != "\\" and not is_transpose(sup)


def numbered_stems(tree: Tree) -> set[str]:
    """Nobody differentiates by, sums over or solves for a power with a letter as its exponent."""
    places: list[Tree] = []
    for part in t.walk(tree):
        if isinstance(part, t.Derivative):
            places += part.variables
        elif isinstance(part, t.BigOperator) and part.sub is not None:
            places.append(part.sub)
        elif isinstance(part, t.Chain) and _is_iteration(part):
            places.append(part.sides[0])
    scripts = (x for x in places if isinstance(x, t.Script) and x.sup and _is_index(x.sup))
    return {stem for stem in map(_stem, scripts) if stem is not None}


def _is_iteration(chain: t.Chain) -> bool:
    """`w^{t+1} = w^t - g`, where a power would be multiplied."""
    left, right = chain.sides[0], chain.sides[-1]
    if not (isinstance(left, t.Script) and isinstance(left.sup, t.Terms)):
        return False
    is_step = any(map(is_usual_index, letters_in(left.sup)))
    first = right.terms[0] if isinstance(right, t.Terms) else None
    return is_step and first is not None and _stem(first) == _stem(left)

"""Telling indices from labels in a subscript."""

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Role
from symcheck.latex import tree as t
from symcheck.latex.naming import Mention, is_usual_index, letter_of, letters_in, mention
from symcheck.latex.scope import Scope
from symcheck.latex.tree import Tree

_ALL = (r"\cdot", ":", "*", ".")
_USUAL_COUNTS = frozenset("mnN")
_ARITHMETIC = t.Terms | t.Signed | t.Product | t.Group | t.Fraction


def split(sub: Tree, pair: bool) -> list[Tree]:
    """The indices in a subscript. Only in a `pair` are `12` and `2k` two of them."""
    if isinstance(sub, t.Listing):
        return list(t.items(sub))
    if isinstance(sub, t.Number) and pair and len(sub.text) == 2:
        return [t.Number(sub.span, digit) for digit in sub.text]
    first, *rest = t.factors(sub)
    is_multiple = isinstance(first, t.Number) and first.text not in ("0", "1")
    return [sub] if is_multiple and not pair else [first, *rest]


def index_letters(script: Tree, scope: Scope) -> list[str]:
    """The letters in a script that are indices wherever they stand."""
    letters = letters_in(script)
    is_word = len(t.factors(script)) > 2 and not all(map(is_usual_index, letters))
    return [x for x in letters if _is_bound(x, scope) or (not is_word and _is_usual(x, scope))]


def _is_bound(letter: str, scope: Scope) -> bool:
    return letter in scope.bound and scope.bound[letter].domain.is_integer


def _is_usual(letter: str, scope: Scope) -> bool:
    is_index = is_usual_index(letter) or letter in scope.reading.ranges
    return is_index and letter not in scope.survey.continuous


def indices_of(found: Mention, scope: Scope, is_matrix: bool) -> list[Tree] | None:
    """The indices in a name's subscript, unless some of it is a label."""
    assert found.sub is not None
    survey, known = scope.survey, scope.known(found.primed)
    arities = survey.arities.get(found.primed, set())
    has_two = known is not None and is_matrix and n.ONE not in (known.rows, known.cols)
    parts = split(found.sub, pair=has_two or 2 in arities)
    is_sequence = bool(arities) or scope.is_taken(found.primed, Role.SEQUENCE)
    is_declared = is_matrix and not scope.reading.open
    indices = index_letters(found.sub, scope)

    def counts(letter: str) -> bool:
        if letter in indices or (is_sequence and isinstance(found.sub, t.Terms)):
            return True
        is_count = letter in survey.counts or letter in survey.summed or letter in _USUAL_COUNTS
        is_spare = letter.islower() and letter not in survey.bare
        return (is_sequence and is_count) or (is_declared and (is_count or is_spare))

    def is_index(tree: Tree) -> bool:
        if letter := letter_of(tree):
            return counts(letter)
        if isinstance(tree, t.Number):
            return tree.text.isdigit()
        if inner := mention(tree):
            # The y_i of a class mean, or the n_i that ends a group.
            return bool(inner.sub and inner.sup is None and index_letters(inner.sub, scope))
        operands = [part for part in t.children(tree) if not isinstance(part, t.Sign)]
        return isinstance(tree, _ARITHMETIC) and all(map(is_index, operands))

    # x_{-i} leaves a member out, and x_{(i)} is an order statistic.
    is_marked = any(isinstance(part, t.Signed | t.Group) for part in parts[:1])
    return parts if not is_marked and all(map(is_index, parts)) else None


def line_of(matrix: Expr, sub: Tree, scope: Scope) -> Expr | None:
    r"""The row `A_{i,:}` or the column `A_{\cdot j}`."""
    parts = split(sub, pair=True)
    marked = [isinstance(part, t.Sign) and part.text in _ALL for part in parts]
    if marked == [False, True]:
        return n.Row(matrix, scope.read(parts[0]))
    return n.Column(matrix, scope.read(parts[1])) if marked == [True, False] else None

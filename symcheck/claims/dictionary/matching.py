"""Values for an entry's letters that make its terms those of a step. Untrusted."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Expr, Variable
from symcheck.core.scope import free_variables, substitute
from symcheck.core.shapes import is_scalar, shape

Values = Mapping[Variable, Expr]  # that of a sequence is its member at `INDEX`

INDEX = Variable("?", domain=Domain.INTEGER)
_ARITHMETIC = (n.Plus, n.Negative, n.Times, n.Ratio, n.Transpose)
_MOST_OPERANDS = 4


def terms(node: Expr) -> list[Expr]:
    """The largest parts that are no arithmetic: norms, logarithms, sums, means and the like."""
    is_whole_power = isinstance(node, n.Power) and node.exponent.is_Integer
    if isinstance(node, _ARITHMETIC) or is_whole_power:
        return [*dict.fromkeys(x for part in n.children(node) for x in terms(part))]
    return [node] if isinstance(node, n.Node) and n.children(node) else []


def among(patterns: Sequence[Expr], nodes: Sequence[Expr], known: Values) -> Iterator[Values]:
    """Each way in which every pattern is another of the nodes."""
    if not patterns:
        yield known
    for at, node in enumerate(nodes if patterns else ()):
        for more in matches(patterns[0], node, known):
            yield from among(patterns[1:], [*nodes[:at], *nodes[at + 1 :]], more)


def matches(pattern: Expr, node: Expr, known: Values) -> Iterator[Values]:
    if isinstance(pattern, n.Member) and pattern.indices == (INDEX,):
        yield from _bound(pattern.sequence, node, known)
    elif isinstance(pattern, Variable) and pattern is not INDEX:
        yield from _bound(pattern, node, known) if INDEX not in free_variables(node) else ()
    elif type(pattern) is not type(node) or not isinstance(pattern, n.Node):
        yield from [known] * (pattern == node)
    elif isinstance(pattern, n.Ranged):
        if INDEX not in free_variables(node):
            yield from _in_order(_opened(pattern), _opened(node), known)
    elif isinstance(pattern, n.Plus | n.Times):
        for groups in _groupings(node, len(pattern.args)):
            yield from _in_order(pattern.args, groups, known)
    elif isinstance(pattern, n.Norm) and {pattern.kind, node.kind} == {"", "2"}:
        yield from matches(pattern.body, node.body, known)
    else:
        yield from _in_order(pattern.args, node.args, known)


def _opened(node: n.Ranged) -> tuple[Expr, ...]:
    return node.low, node.high, substitute(node.body, {node.variable: INDEX})


def _bound(letter: Variable, node: Expr, known: Values) -> Iterator[Values]:
    if letter in known:
        yield from [known] * (known[letter] == node)
    else:
        yield from _in_order((letter.rows, letter.cols), shape(node), {**known, letter: node})


def _in_order(patterns: Sequence[Expr], nodes: Sequence[Expr], known: Values) -> Iterator[Values]:
    if not patterns or len(patterns) != len(nodes):
        yield from [known] * (len(patterns) == len(nodes))
        return
    for more in matches(patterns[0], nodes[0], known):
        yield from _in_order(patterns[1:], nodes[1:], more)


def _groupings(node: Expr, count: int) -> Iterator[list[Expr]]:
    """The operands of a sum or a product, dealt into so many groups."""
    operands = node.args if len(node.args) <= _MOST_OPERANDS else ()
    commutes = isinstance(node, n.Plus) or all(map(is_scalar, operands))
    for places in product(range(count), repeat=len(operands)):
        if len(set(places)) == count and (commutes or [*places] == sorted(places)):
            dealt = [*zip(operands, places, strict=True)]
            groups = ([x for x, place in dealt if place == at] for at in range(count))
            yield [type(node)(*group) if group[1:] else group[0] for group in groups]

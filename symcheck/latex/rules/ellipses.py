"""`x_1 + \\dots + x_n` as a sum: the last term gives the pattern, and the first ones check it."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from itertools import chain, combinations, count, takewhile

import sympy

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Role, Variable
from symcheck.core.scope import free_variables, rebuild, rename
from symcheck.latex import tree as t
from symcheck.latex.drafts import Crossed, Dotted, Indexed, is_size
from symcheck.latex.printer import source
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.shaping.solver import as_size
from symcheck.latex.tree import Tree

MOST_OCCURRENCES = 6
LONGEST_CHECK = 12
_STARTS = [sympy.Integer(value) for value in range(10)]
_LARGEST_EXPONENT, _LARGEST_BASE = 64, 10**9
_SMALLEST_ENDLESS_RUN = 3


@dataclass(frozen=True)
class Run:
    """The pattern at each index from low to high, or the other way if it `falls`."""

    pattern: Expr
    index: Variable
    low: Expr
    high: Expr
    falls: bool


def filled(
    parts: Sequence[Expr | None], kind: type[n.Ranged], tree: Tree, scope: Scope
) -> list[Expr]:
    """The terms or factors, with each ellipsis (`None`) and the run around it made one."""
    if isinstance(tree, t.Terms):
        _check_signs(tree)
    # A product's pattern may span several factors, as in x_1 y_1 \cdots x_n y_n.
    found = runs(parts, tree, scope, widest=2 if kind is n.Product else 1)
    return [kind(x.pattern, x.index, x.low, x.high) if isinstance(x, Run) else x for x in found]


def _check_signs(tree: t.Terms) -> None:
    """The sign before an ellipsis is that of the terms around it, unless the pattern alternates."""
    signs = [term.sign.text if isinstance(term, t.Signed) else "+" for term in tree.terms]
    for at, term in enumerate(tree.terms):
        if not isinstance(term.body if isinstance(term, t.Signed) else term, t.Dots):
            continue
        powers = (x for last in tree.terms[at + 1 : at + 2] for x in t.walk(last))
        alternates = any(isinstance(x, t.Script) and source(x.base) == "(-1)" for x in powers)
        around = set(signs[max(at - 1, 0) : at + 2])
        if len(around) > 1 and not (alternates and around == {"+", "-"}):
            advice = r"write $\sum$, with $(-1)^k$ if they alternate"
            raise refuse(term, f"the signs around this ellipsis differ: {advice}")


def runs(
    parts: Sequence[Expr | None], tree: Tree, scope: Scope, widest: int = 1
) -> list[Expr | Run]:
    done: list[Expr | Run] = []
    rest = list(parts)[::-1]
    while rest:
        part = rest.pop()
        if part is not None:
            done.append(part)
            continue
        before = [*takewhile(lambda x: not isinstance(x, Run), done[: -LONGEST_CHECK - 1 : -1])]
        after = [*takewhile(lambda x: x is not None, rest[: -LONGEST_CHECK - 1 : -1])]
        with scope.binding(scope.spare_index()) as index:
            found = _first_candidate(tuple(before), tuple(after), index, widest)
        if found is None:
            advice = r"write $\sum$ or $\prod$, or give the general entry"
            raise refuse(tree, f"the pattern around this ellipsis is not clear: {advice}")
        run, taken, behind = found
        scope.count(run.high)
        done[len(done) - taken :] = [run]
        del rest[len(rest) - behind :]
    return done


@lru_cache(maxsize=1024)
def _first_candidate(
    before: tuple[Expr, ...], after: tuple[Expr, ...], index: Variable, widest: int
) -> tuple[Run, int, int] | None:
    """Kept, since a formula is read again with each set of facts and each edit."""
    return next(_candidates([*before], [*after], index, widest), None)


def _candidates(
    before: list[Expr], after: list[Expr], index: Variable, widest: int
) -> Iterator[tuple[Run, int, int]]:
    """Each run that fits, and how many parts it takes from each side, counting outwards."""
    for width in range(1, widest + 1):
        first = _grouped(before, width, backwards=True)
        last = _grouped(after, width, backwards=False)
        # In 2 \cdot 4 \cdots 2n, the first two factors are not 2n at n = 4.
        is_split = width > 1 and all(part.is_Integer for part in before[:width])
        if not first or (after and not last) or is_split:
            continue
        patterns = _patterns((last or first)[0], index)
        for pattern, end in chain(patterns, _falling(first[0], last[0], index) if last else ()):
            if found := _ends(pattern, index, first, last, end):
                run, taken, behind = found
                yield run, taken * width, behind * width


def _falling(model: Expr, last: Expr, index: Variable) -> Iterator[tuple[Expr, Expr]]:
    r"""In `c_n x^n + \dots + c_0`, only the first term shows the pattern."""
    for pattern, leaf in _patterns(model, index):
        if not leaf.is_Integer and _is_subscript(index, pattern):
            ends = (x for x in _STARTS[:2] if _plain_at(pattern, index, x) == _plain(last))
            yield from ((pattern, end) for end in ends)


def _is_subscript(index: Variable, pattern: Expr) -> bool:
    return any(isinstance(x, n.Member) and index in x.indices for x in n.walk(pattern))


def _grouped(parts: list[Expr], width: int, backwards: bool) -> list[Expr]:
    runs = [parts[at : at + width] for at in range(0, len(parts) - width + 1, width)]
    return [run[0] if width == 1 else n.Times(*(run[::-1] if backwards else run)) for run in runs]


def _ends(
    pattern: Expr, index: Variable, first: list[Expr], last: list[Expr], end: Expr
) -> tuple[Run, int, int] | None:
    def fits(term: Expr, value: Expr) -> bool:
        return bool(_plain_at(pattern, index, value) == _plain(term))

    def length(terms: list[Expr], start: Expr, step: int) -> int:
        shifted = (n.Plus(start, sympy.Integer(step * at)) for at in count())
        misses = (not fits(term, value) for term, value in zip(terms, shifted, strict=False))
        return next((at for at, missed in enumerate(misses) if missed), len(terms))

    inner = [x for x in n.walk(first[0]) if isinstance(x, Variable | n.Plus) and not is_size(x)]
    starts = [end] if not last else [x for x in (*_STARTS, *inner) if x != end]
    start = next((x for x in starts if fits(first[0], x)), None)
    if start is None or (_is_numbered(start) and _is_numbered(end)):
        return None
    if all(fits(first[0], x) for x in _STARTS[1:4]):  # as 1^i: its terms do not say where it starts
        return None
    falls = length(first, start, 1) > 1 and length(first, start, -1) == 1
    ends_lower = bool(last) and end.is_Integer and (not start.is_Integer or end < start)
    step = -1 if falls or ends_lower else 1
    taken = length(first, start, -step)
    near = (*_STARTS, *(n.Plus(start, -step * x) for x in _STARTS))
    skips = first[taken:] and any(fits(first[taken], x) for x in near)
    fewest = _SMALLEST_ENDLESS_RUN - _is_subscript(index, pattern)
    if skips or (not last and (step < 0 or taken < fewest)):
        return None
    behind = length(last, end, step)
    ends = _moved(start, -step * (taken - 1)), _moved(end, step * (behind - 1))
    low, high = ends[::step] if last else (ends[0], n.INFINITY)
    return Run(pattern, index, low, high, step < 0), taken, behind


def _is_numbered(end: Expr) -> bool:
    r"""`x_1 + \dots + x_9` does not count from the value of one to that of the other."""
    return isinstance(end, Variable) and "_" in end.name


def _moved(value: Expr, by: int) -> Expr:
    if value.is_Integer or not by:
        return value + by if by else value
    moved = n.Plus(value, sympy.Integer(by) if by > 0 else n.Negative(-by))
    return moved if (size := as_size(moved)) is None else size


def _patterns(model: Expr, index: Variable) -> Iterator[tuple[Expr, Expr]]:
    """The model with the index in place of some occurrences of one letter or number."""
    free = free_variables(model)
    leaves = [x for x in n.walk(model) if x.is_Integer or (_is_letter(x) and x in free)]
    ends = [
        x for x in n.walk(model) if isinstance(x, n.Plus) and x != model and as_size(x) is not None
    ]
    for leaf in [*sorted(leaves, key=lambda x: bool(x.is_Integer))[:LONGEST_CHECK], *ends[:2]]:
        places = range(_occurrences(model, leaf))
        for size in reversed(places if len(places) <= MOST_OCCURRENCES else places[-1:]):
            for chosen in combinations(places, size + 1):
                yield _replaced(model, leaf, index, chosen), leaf


def _is_letter(node: Expr) -> bool:
    return isinstance(node, Variable) and node.role is Role.VALUE and not is_size(node)


def _occurrences(node: Expr, leaf: Expr) -> int:
    parts = [node.own] if isinstance(node, Indexed) else n.children(node)
    return 1 if node == leaf else sum(_occurrences(part, leaf) for part in parts)


def _replaced(model: Expr, leaf: Expr, index: Variable, chosen: tuple[int, ...]) -> Expr:
    seen = count()

    def visit(node: Expr) -> Expr:
        if node == leaf:
            return index if next(seen) in chosen else node
        if not isinstance(node, Indexed):
            return node if isinstance(node, Variable) else rebuild(node, visit)
        own = visit(node.own)
        indices = own.indices if isinstance(own, n.Member) else ()
        return Indexed(own, *(_reindexed(entry, indices) for entry in node.entries if indices))

    return visit(model)


def _reindexed(entry: Expr, indices: tuple[Expr, ...]) -> Expr:
    at = len(indices) - len(entry.indices)
    holder = n.Member(entry.body.sequence, *indices[:at]) if at else entry.body
    return n.Entry(holder, *indices[at:])


_function = cache(sympy.Function)


def _power(base: Expr, exponent: Expr) -> Expr:
    numbers = [abs(x.p) * x.q for x in base.atoms(sympy.Rational)]
    is_small = exponent.is_Rational and abs(exponent.p) * exponent.q <= _LARGEST_EXPONENT
    if is_small and max(numbers, default=0) <= _LARGEST_BASE:
        return base**exponent
    return _function("power")(base, exponent)


_ARITHMETIC: dict[type, Callable[..., Expr]] = {
    n.Plus: sympy.Add,
    n.Times: lambda *factors: reduce(operator.mul, factors),
    Dotted: operator.mul,
    Crossed: operator.mul,
    n.Negative: operator.neg,
    n.Ratio: operator.truediv,
    n.Inverse: lambda body: 1 / body,
    n.Power: _power,
}


@lru_cache(maxsize=4096)
def _plain_at(pattern: Expr, index: Variable, value: Expr) -> Expr:
    return _plain(rename(pattern, {index: value}))


@lru_cache(maxsize=4096)
def _plain(node: Expr) -> Expr:
    """In stock SymPy, which knows that `x^1` is `x`. Only for comparing terms."""
    if isinstance(node, Indexed):
        return _plain(node.own)
    if isinstance(node, Variable):
        return sympy.Symbol(node.name)
    if isinstance(node, n.Identity | n.Ones | n.Zeros) and is_size(node.args[0]):
        return sympy.Symbol(type(node).__name__)
    if isinstance(node, n.Entry):
        node = n.Member(*node.args)
    if not isinstance(node, n.Node):
        return node
    parts = [_plain(part) for part in n.children(node)]
    label = node.function if isinstance(node, n.Apply) else type(node).__name__
    if label == "factorial" and parts[0].is_Integer and 0 <= parts[0] <= _LARGEST_EXPONENT:
        return sympy.factorial(parts[0])
    if isinstance(node, n.Indicator | n.Norm):
        label += "".join(str(part) for part in node.args if not isinstance(part, sympy.Expr))
    return (_ARITHMETIC.get(type(node)) or _function(label))(*parts)

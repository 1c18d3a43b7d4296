"""Choosing among the shapes that fit: a scalar unless use says otherwise, and then the widest."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symcheck.core.nodes import ONE, Variable
from symcheck.latex import drafts as d
from symcheck.latex.shaping.constraints import Constraints
from symcheck.latex.shaping.hints import is_bold, is_capital
from symcheck.latex.shaping.solver import SCALAR, Clash, Dims, Rule, Size, Sizes

MOST_DEAD_ENDS = 100

# Whether there is more than one row, and more than one column.
Form = tuple[bool, bool]
_SCALAR, _COLUMN, _MATRIX, _ROW = (False, False), (True, False), (True, True), (False, True)


def _formed(dims: Dims, form: Form, sizes: Sizes) -> bool:
    for length, is_wide in zip(dims, form, strict=True):
        if is_wide:
            sizes.widen(length)
        else:
            sizes.unify(length, ONE)
    return True


def _made_of_entries(entry: Dims, whole: Dims, form: Form, sizes: Sizes) -> bool:
    return sizes.match(entry, SCALAR) and _formed(whole, form, sizes)


def equal(first: Size, second: Size, sizes: Sizes) -> bool:
    sizes.unify(first, second)
    return True


def _matched(first: Dims, second: Dims, sizes: Sizes) -> bool:
    return sizes.match(first, second)


def _no_scalar(dims: Dims, sizes: Sizes) -> bool:
    for length, other in (dims, dims[::-1]):
        if sizes.is_one(length):
            sizes.widen(other)
    return sizes.is_matrix(dims)


def _wide(length: Size, sizes: Sizes) -> bool:
    sizes.widen(length)
    return True


def if_possible(sizes: Sizes, rules: Iterator[Rule]) -> Sizes:
    for rule in rules:
        sizes = sizes.trying(rule) or sizes
    return sizes


class Search:
    def __init__(self, constraints: Constraints) -> None:
        self.of = constraints
        self.scope = constraints.scope
        self.preferred = {
            name: constraints.declared(known)
            for name in list(constraints.names)
            if (known := self.scope.reading.soft.get((name.name, name.role)))
        }
        self.dead_ends = 0

    def solved(self) -> Sizes:
        start = self.of.sizes
        start.propagate(lenient=True)
        start = if_possible(start, self._evident(start))
        usual = if_possible(start, self._usual(start))
        for sizes in (usual, if_possible(start, self._identities()), start):
            self.dead_ends = 0
            if found := self._search(sizes):
                return found
        return self._regardless(usual)

    def _evident(self, sizes: Sizes) -> Iterator[Rule]:
        for length in self.of.spacious:
            if not sizes.is_decided(Dims(length, length)):
                yield partial(_wide, length)
        for name, dims in self.of.names.items():
            if self.of.demanded.get(name):
                yield partial(_no_scalar, dims)
            namesake = self.of.names.get(Variable(d.shown(name), role=name.role), dims)
            if namesake != dims:
                yield partial(_matched, dims, namesake)

    def _usual(self, sizes: Sizes) -> Iterator[Rule]:
        """What the reading prefers; and small letters are scalars or columns."""
        for name, dims in self.preferred.items():
            yield partial(_matched, self.of.names[name], dims)
        for name, dims in self._undecided(sizes):
            if not is_capital(name) and not self._is_defined(name):
                yield partial(equal, dims.cols, ONE)
        yield from self._identities()
        for node in self.of.indexed:
            holder = node.entries[0].body if node.entries else None
            if holder in self.of.varied and not isinstance(node.own, Variable):
                form = (True, len(node.entries[0].indices) == 2)
                own, whole = self.of.dims(node.own), self.of.dims(holder)
                yield partial(_made_of_entries, own, whole, form)

    def _identities(self) -> Iterator[Rule]:
        for length, stated in self.of.identities:
            yield partial(equal, length, stated)
            yield partial(_wide, length)

    def _is_defined(self, name: Variable) -> bool:
        return (name.name, name.role) in self.scope.defined

    def _undecided(self, sizes: Sizes) -> list[tuple[Variable, Dims]]:
        return [(name, dims) for name, dims in self.of.names.items() if not sizes.is_decided(dims)]

    def _search(self, sizes: Sizes) -> Sizes | None:
        """Depth first, with the options still to try at each level."""
        levels = [(sizes, self._options(sizes))]
        while levels and self.dead_ends < MOST_DEAD_ENDS:
            sizes, options = levels[-1]
            if options is None:
                return sizes
            if not options:
                levels.pop()
            elif after := sizes.trying(options.pop(0)):
                levels.append((after, self._options(after)))
            else:
                self.dead_ends += 1
        return None

    def _regardless(self, sizes: Sizes) -> Sizes:
        """Nothing fits, so take the likeliest shapes, and let the clash be reported."""
        while options := self._options(sizes):
            for option in options:
                with suppress(Clash):
                    after = sizes.copy()
                    option(after)
                    break
            else:
                return sizes
            sizes = after
            sizes.propagate(lenient=True)
        return sizes

    def _options(self, sizes: Sizes) -> list[Rule] | None:
        """The forms of the name that most is known about, likeliest first."""
        undecided = self._undecided(sizes)
        if not undecided:
            return None
        rank, name, dims = min(
            ((self._rank(name, sizes), name, dims) for name, dims in undecided),
            key=lambda item: (self._is_defined(item[1]), item[0]),
        )
        usual = [_MATRIX, _COLUMN] if is_capital(name) else [_COLUMN, _MATRIX]
        is_vector = not (self.scope.reading.open or is_capital(name) or sizes.is_wide(dims.cols))
        if rank == 0:
            forms = [_COLUMN, _ROW] if is_vector else [*usual, _ROW]
        elif rank < _NO_EVIDENCE:
            forms = [usual[0], _SCALAR, usual[1], _ROW]
        else:
            forms = [_SCALAR, *usual, _ROW]
        rules: list[Rule] = [partial(_formed, dims, form) for form in forms]
        return rules

    def _rank(self, name: Variable, sizes: Sizes) -> int:
        """How weak the evidence is that a name is no scalar."""
        if name in self.of.demanded:
            return 0 if self.of.demanded[name] else 1
        if is_bold(name):
            return 2
        for left, right in self.of.neighbours.get(name, ()):
            if left is not None and sizes.is_wide(left.cols):
                return 3
            if right is not None and is_capital(name) and sizes.is_wide(right.rows):
                return 3
        return _NO_EVIDENCE


_NO_EVIDENCE = 4

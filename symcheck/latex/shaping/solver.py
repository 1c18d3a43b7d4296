"""Unification of sizes, with rules that wait until enough is known."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ONE, Expr
from symcheck.core.scope import rebuild
from symcheck.core.sizes import size
from symcheck.latex.drafts import Crossed, Dotted, Indexed

Size = int | Expr  # a number names an unknown


class Dims(NamedTuple):
    rows: Size
    cols: Size


SCALAR = Dims(ONE, ONE)


class Clash(Exception):
    """Two sizes that differ would have to be equal."""


# A rule says whether it is finished. It is run again until it is.
Rule = Callable[["Sizes"], bool]


class Sizes:
    """What is known of each unknown: what it equals, or that it is not 1."""

    def __init__(self) -> None:
        self.equal: dict[int, Size] = {}
        self.wide: set[int] = set()
        self.waiting: list[Rule] = []

    def copy(self) -> "Sizes":
        other = Sizes()
        other.equal, other.wide, other.waiting = dict(self.equal), set(self.wide), self.waiting[:]
        return other

    def find(self, length: Size) -> Size:
        while isinstance(length, int) and length in self.equal:
            length = self.equal[length]
        return length

    def is_one(self, length: Size) -> bool:
        return self.find(length) is ONE

    def is_wide(self, length: Size) -> bool:
        length = self.find(length)
        return length in self.wide if isinstance(length, int) else length is not ONE

    def is_scalar(self, dims: Dims) -> bool:
        return self.is_one(dims.rows) and self.is_one(dims.cols)

    def is_matrix(self, dims: Dims) -> bool:
        return self.is_wide(dims.rows) or self.is_wide(dims.cols)

    def is_column(self, dims: Dims) -> bool:
        return self.is_wide(dims.rows) and self.is_one(dims.cols)

    def is_decided(self, dims: Dims) -> bool:
        return all(self.is_one(length) or self.is_wide(length) for length in dims)

    def may_equal(self, first: Size, second: Size) -> bool:
        first, second = self.find(first), self.find(second)
        if not isinstance(first, int) and not isinstance(second, int):
            return bool(first == second)
        return not (ONE in (first, second) and (self.is_wide(first) or self.is_wide(second)))

    def unify(self, first: Size, second: Size) -> None:
        first, second = self.find(first), self.find(second)
        if not isinstance(first, int):
            first, second = second, first
        if not isinstance(first, int):
            if first != second:
                raise Clash
        elif not isinstance(second, int) or first != second:
            if first in self.wide:
                self.widen(second)
            self.equal[first] = second

    def widen(self, length: Size) -> None:
        length = self.find(length)
        if length is ONE:
            raise Clash
        if isinstance(length, int):
            self.wide.add(length)

    def match(self, first: Dims, second: Dims) -> bool:
        self.unify(first.rows, second.rows)
        self.unify(first.cols, second.cols)
        return True

    def propagate(self, lenient: bool = False) -> None:
        """Run the waiting rules until none makes progress. If lenient, drop those that clash."""
        before = None
        while self.waiting and before != (progress := self._progress()):
            before = progress
            self.waiting = [rule for rule in self.waiting if not self._run(rule, lenient)]

    def _progress(self) -> tuple[int, int, int]:
        return len(self.equal), len(self.wide), len(self.waiting)

    def _run(self, rule: Rule, lenient: bool) -> bool:
        try:
            return rule(self)
        except Clash:
            if not lenient:
                raise
            return True

    def trying(self, rule: Rule) -> "Sizes | None":
        """What would follow from one more rule, unless that is a clash."""
        other = self.copy()
        try:
            if not rule(other):
                other.waiting.append(rule)
            other.propagate()
        except Clash:
            return None
        return other


def product(factors: Sequence[Dims], result: Dims) -> Rule:
    """As `shapes.chains` groups them: a run that closes to 1x1 is a scalar factor."""

    def rule(sizes: Sizes) -> bool:
        matrices = [dims for dims in factors if not sizes.is_scalar(dims)]
        if len(matrices) <= 1:
            return sizes.match(result, matrices[0] if matrices else SCALAR)
        # No run that starts with several rows, or ends with several columns, closes.
        if sizes.is_wide(matrices[0].rows):
            sizes.unify(result.rows, matrices[0].rows)
        if sizes.is_wide(matrices[-1].cols):
            sizes.unify(result.cols, matrices[-1].cols)
        if not all(map(sizes.is_decided, matrices)):
            return False
        runs: list[Dims] = []
        for dims in matrices:
            inner = runs[-1].cols if runs else ONE
            if sizes.is_wide(inner) and sizes.may_equal(inner, dims.rows):
                sizes.unify(inner, dims.rows)
                dims = Dims(runs.pop().rows, dims.cols)
            if not sizes.is_scalar(dims):
                runs.append(dims)
        sizes.match(result, Dims(runs[0].rows, runs[-1].cols) if runs else SCALAR)
        for before, after in pairwise(runs):
            sizes.unify(before.cols, after.rows)
        return True

    return rule


def signed_product(left: Dims, right: Dims, result: Dims, of_columns: Dims) -> Rule:
    """With a dot or a cross between them, two columns have a product too."""
    plain = product([left, right], result)

    def rule(sizes: Sizes) -> bool:
        if sizes.is_column(left) and sizes.is_column(right):
            return sizes.match(left, right) and sizes.match(result, of_columns)
        may_be_columns = not (sizes.is_decided(left) and sizes.is_decided(right))
        if may_be_columns and not (sizes.is_scalar(left) or sizes.is_scalar(right)):
            return False
        return plain(sizes)

    return rule


def derivative(body: Dims, by: Dims, result: Dims) -> Rule:
    def rule(sizes: Sizes) -> bool:
        if sizes.is_scalar(body) or sizes.is_scalar(by):
            return sizes.match(result, by if sizes.is_scalar(body) else body)
        if not (sizes.is_matrix(body) and sizes.is_matrix(by)):
            return False
        sizes.unify(body.cols, ONE)
        sizes.unify(by.cols, ONE)
        return sizes.match(result, Dims(body.rows, by.rows))

    return rule


def square_if_matrix(body: Dims) -> Rule:
    def rule(sizes: Sizes) -> bool:
        if sizes.is_wide(body.rows) and sizes.is_wide(body.cols):
            sizes.unify(*body)
        return sizes.is_decided(body)

    return rule


def diagonal(body: Dims, result: Dims) -> Rule:
    def rule(sizes: Sizes) -> bool:
        if not sizes.is_decided(body):
            return False
        if sizes.is_one(body.rows) or sizes.is_one(body.cols):
            length = body.rows if sizes.is_one(body.cols) else body.cols
            return sizes.match(result, Dims(length, length))
        sizes.unify(*body)
        return sizes.match(result, Dims(body.rows, ONE))

    return rule


def combined(kind: type[n.Plus | n.Times], parts: Sequence[Size], total: Size) -> Rule:
    """The total is the sum, or the product, of the parts."""

    def rule(sizes: Sizes) -> bool:
        found = [x for x in map(sizes.find, parts) if kind is n.Plus or x is not ONE]
        if len(found) <= 1:
            sizes.unify(total, found[0] if found else ONE)
            return True
        if kind is n.Plus or any(map(sizes.is_wide, found)):
            sizes.widen(total)
        unknown = [x for x in found if isinstance(x, int)]
        known = [x for x in found if not isinstance(x, int)]
        whole = sizes.find(total)
        if not unknown:
            sizes.unify(total, size(kind(*known)))
        elif kind is n.Plus and len(unknown) == 1 and not isinstance(whole, int):
            rest = size(n.Plus(whole, *map(n.Negative, known)))
            if rest == n.ZERO or isinstance(rest, n.Negative):
                raise Clash
            sizes.unify(unknown[0], rest)
        else:
            return False
        return True

    return rule


def as_size(draft: Expr) -> Expr | None:
    draft = _without_entries(draft)
    if any(isinstance(part, n.Node) and not isinstance(part, _IN_SIZES) for part in n.walk(draft)):
        return None
    try:
        return size(draft)
    except Unsupported:
        return None


_IN_SIZES = n.Plus | n.Negative | n.Times | n.Power


def _without_entries(draft: Expr) -> Expr:
    if isinstance(draft, Indexed):
        return draft.own
    if isinstance(draft, Dotted | Crossed):
        draft = n.Times(*draft.args)
    return rebuild(draft, _without_entries)

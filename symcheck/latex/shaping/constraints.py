"""What each kind of draft requires of the shapes of its parts."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count, pairwise
from typing import Any

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, Expr, Variable
from symcheck.core.scope import free_variables, rename
from symcheck.latex import drafts as d
from symcheck.latex.reading import UNKNOWN, WIDE
from symcheck.latex.scope import Scope
from symcheck.latex.shaping import entrywise, solver
from symcheck.latex.shaping.hints import (
    is_capital,
    is_coefficient,
    is_operand,
    is_small_greek,
    is_sum_of_names,
    leading_names,
    letter,
)
from symcheck.latex.shaping.solver import SCALAR, Clash, Dims, Rule, Size, Sizes


class Constraints:
    """Clashes are passed over here: they come to light when the result is checked."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.sizes = Sizes()
        self.names: dict[Variable, Dims] = {}  # in order of appearance
        self.unknowns: dict[Variable, int] = {}
        self.demanded: dict[Variable, bool] = {}  # true if it cannot be a scalar at all
        self.neighbours: dict[Variable, list[tuple[Dims | None, Dims | None]]] = {}
        self.indexed: list[d.Indexed] = []
        self.varied: set[Variable] = set()
        self.partitions: list[tuple[Size, list[Size]]] = []
        self.spacious: list[Size] = []  # the sizes of identities and of ones
        self.entrywise: set[Expr] = set()
        self.ones: list[Size] = []
        self.identities: list[tuple[Size, Size]] = []  # a size that is likely to be another
        self._signatures: dict[tuple[Variable, int], Dims] = {}
        self._done: dict[Expr, Dims] = {}
        self._numbers = count()

    def fork(self, scope: Scope, sizes: Sizes) -> "Constraints":
        """For more drafts, given the sizes that were found for these."""
        other = Constraints(scope)
        other.sizes, other._numbers = sizes.copy(), self._numbers
        other.names, other.unknowns = dict(self.names), dict(self.unknowns)
        other._done, other._signatures = dict(self._done), dict(self._signatures)
        other.entrywise = set(self.entrywise)
        return other

    def dims(self, node: Expr) -> Dims:
        if not isinstance(node, n.AsWritten):
            return SCALAR
        if node not in self._done:
            rule = _RULES.get(type(node), Constraints._of_scalars)
            self._done[node] = self._entrywise(node) or rule(self, node)
        return self._done[node]

    def _entrywise(self, node: Expr) -> Dims | None:
        """Only of what is known to be a column by now: any other argument is made a scalar."""
        if isinstance(node, n.Plus | n.Negative | n.Power | n.Ratio):
            for part in node.args:
                self.dims(part)
        parts = entrywise.operands(node, self.entrywise)
        if isinstance(node, n.Call):
            known = (self._signatures.get((node.function, at)) for at in range(len(node.arguments)))
            is_scalar = all(dims is not None and self.sizes.is_scalar(dims) for dims in known)
            parts = list(node.arguments) if is_scalar else []
        columns = [dims for dims in map(self.dims, parts) if self.sizes.is_column(dims)]
        if not columns:
            return None
        self.entrywise.add(node)
        for dims in map(self.dims, n.children(node)):
            self.match(dims, columns[0] if self.sizes.is_matrix(dims) else SCALAR)
        return columns[0]

    def unknown(self) -> int:
        return next(self._numbers)

    def fresh(self) -> Dims:
        return Dims(self.unknown(), self.unknown())

    def require(self, rule: Rule) -> None:
        with suppress(Clash):
            if not rule(self.sizes):
                self.sizes.waiting.append(rule)

    def match(self, first: Dims, second: Dims) -> Dims:
        with suppress(Clash):
            self.sizes.match(first, second)
        return first

    def alike(self, parts: Iterable[Expr]) -> Dims:
        """A bare 0 fits anything."""
        first, *rest = [self.dims(part) for part in parts if part is not n.ZERO] or [SCALAR]
        for dims in rest:
            self.match(first, dims)
        return first

    def square(self, body: Expr) -> Dims:
        dims = self.dims(body)
        return self.match(dims, Dims(dims.cols, dims.rows))

    def demand(self, body: Expr, firmly: bool) -> None:
        """The body is used as only a vector or a matrix would be."""
        for name in leading_names(body):
            is_all = firmly and (d.named(body) == name or is_sum_of_names(body))
            self.demanded[name] = self.demanded.get(name, False) or is_all

    def length(self, draft: Expr) -> Size:
        """A size as it was declared or written."""
        if draft in (UNKNOWN, WIDE):
            unknown = self.unknown()
            if draft == WIDE:
                self.sizes.widen(unknown)
            return unknown
        if d.is_size(draft):
            if draft not in self.unknowns:
                self.unknowns[draft] = self.unknown()
            return self.unknowns[draft]
        plain = {x: Variable(x.name) for x in free_variables(draft) if d.LOCAL not in x.name}
        draft = rename(draft, {old: new for old, new in plain.items() if old != new})
        self.match(self.dims(draft), SCALAR)
        found = solver.as_size(draft)
        return draft if found is None else found

    def declared(self, variable: Variable) -> Dims:
        return Dims(self.length(variable.rows), self.length(variable.cols))

    def _variable(self, node: Variable) -> Dims:
        if node in self.scope.scalars or d.is_size(node):
            return SCALAR
        self._done[node] = self.names[node] = dims = self.fresh()
        key = node.name, node.role
        arrays = (x for x in self.scope.reading.arrays if (x.name, x.role) == key)
        known = next(arrays, self.scope.declared.get(key))
        return dims if known is None else self.match(dims, self.declared(known))

    def _of_scalars(self, node: Expr) -> Dims:
        return self._scalars(n.children(node))

    def _scalars(self, parts: Iterable[Expr]) -> Dims:
        for part in parts:
            self.match(self.dims(part), SCALAR)
        return SCALAR

    def _then_scalars(self, node: Expr) -> Dims:
        first, *rest = n.children(node)
        self._scalars(rest)
        return self.dims(first)

    def _call(self, node: n.Call) -> Dims:
        is_defined = (node.function.name, node.function.role) in self.scope.defined
        for at, argument in enumerate(node.arguments):
            dims = self.dims(argument)
            if is_defined:
                self.match(self._signatures.setdefault((node.function, at), dims), dims)
        return self.dims(node.function)

    def _product(self, node: n.Times | d.Dotted | d.Crossed) -> Dims:
        factors, result = [*map(self.dims, node.args)], self.fresh()
        if isinstance(node, n.Times):
            self.require(solver.product(factors, result))
        else:
            of_columns = SCALAR if isinstance(node, d.Dotted) else factors[0]
            self.require(solver.signed_product(factors[0], factors[1], result, of_columns))
        for before, factor in pairwise(node.args):
            # The y of x^T y is not made a scalar to fit.
            name = factor.body if isinstance(factor, n.Inverse) else factor
            if isinstance(before, n.Transpose) and isinstance(name, Variable) and is_operand(name):
                self.demand(name, firmly=True)
        beside = zip([None, *factors], [*factors[1:], None], strict=False)
        for factor, pair in zip(node.args, beside, strict=True):
            for name in leading_names(factor):
                if None not in pair and is_coefficient(name):
                    continue  # the λ of u^T λ u
                self.neighbours.setdefault(name, []).append(pair)
        return result

    def _power(self, node: n.Power) -> Dims:
        self._scalars([node.exponent])
        return self.square(node.base)

    def _inverse(self, node: n.Inverse) -> Dims:
        capitals = [name for name in leading_names(node.body) if is_capital(name)]
        for name in capitals if len(capitals) > self.scope.reading.open else ():
            self.demanded.setdefault(name, False)
        return self.square(node.body)

    def _flipped(self, node: n.Transpose | n.Pseudoinverse | d.ToTheT) -> Dims:
        rows, cols = self.dims(node.body)
        if not isinstance(node, d.ToTheT):
            self.demand(node.body, firmly=True)
        elif not isinstance(node.body, Variable) or not is_small_greek(node.body):
            self.demand(node.body, firmly=False)
        return Dims(cols, rows)

    def _measure(self, node: n.Trace | n.Determinant | n.Rank | n.Norm) -> Dims:
        (self.square if isinstance(node, n.Trace | n.Determinant) else self.dims)(node.body)
        self.demand(node.body, firmly=not isinstance(node, n.Norm))
        return SCALAR

    def _bars(self, node: d.Bars) -> Dims:
        for name in leading_names(node.body):
            if letter(name) == "Sigma":
                self.demanded.setdefault(name, False)
        self.require(solver.square_if_matrix(self.dims(node.body)))
        return SCALAR

    def _filled(self, node: n.Identity | n.Ones | n.Zeros) -> Dims:
        lengths = [*map(self.length, node.args)]
        if not isinstance(node, n.Zeros):
            self.spacious.append(lengths[0])
        if isinstance(node, n.Ones):
            self.ones.append(lengths[0])
        return Dims(lengths[0], lengths[-1])

    def _maybe_identity(self, node: d.MaybeIdentity) -> Dims:
        length = self.unknown()
        self.identities.append((length, self.length(node.size)))
        return Dims(length, length)

    def _block(self, node: n.Block) -> Dims:
        grid = [[*map(self.dims, row)] for row in node.grid]
        for row in grid:
            for cell, top in zip(row, grid[0], strict=True):
                self.match(cell, Dims(row[0].rows, top.cols))
        result = self.fresh()
        heights, widths = [row[0].rows for row in grid], [cell.cols for cell in grid[0]]
        for total, parts in zip(result, (heights, widths), strict=True):
            self.require(solver.combined(n.Plus, parts, total))
            self.partitions.append((total, parts))
        return result

    def _kronecker(self, node: n.Kronecker | n.Vec) -> Dims:
        parts, result = [*map(self.dims, node.args)], self.fresh()
        for part in node.args:
            self.demand(part, firmly=False)
        if isinstance(node, n.Vec):
            self.require(solver.combined(n.Times, parts[0], result.rows))
            return Dims(result.rows, ONE)
        for total, lengths in zip(result, zip(*parts, strict=True), strict=True):
            self.require(solver.combined(n.Times, lengths, total))
        return result

    def _hadamard(self, node: n.Hadamard) -> Dims:
        for part in node.args:
            self.demand(part, firmly=False)
        return self.alike(node.args)

    def _diag(self, node: n.Diag) -> Dims:
        result = self.fresh()
        self.require(solver.diagonal(self.dims(node.body), result))
        self.demand(node.body, firmly=False)
        return result

    def _part(self, node: n.Entry | n.Row | n.Column) -> Dims:
        rows, cols = self._then_scalars(node)
        self.demand(node.body, firmly=True)
        if isinstance(node, n.Entry):
            return SCALAR
        return Dims(ONE, cols) if isinstance(node, n.Row) else Dims(rows, ONE)

    def _indexed(self, node: d.Indexed) -> Dims:
        self.indexed.append(node)
        return self.dims(node.own)

    def _where(self, node: n.Where) -> Dims:
        self.alike([node.variable, node.value])
        return self.dims(node.body)

    def _derivative(self, node: n.Derivative) -> Dims:
        result = self.fresh()
        self.require(solver.derivative(self.dims(node.body), self.dims(node.by), result))
        if isinstance(node.by, Variable):
            self.varied.add(node.by)
        return result

    def _covariance(self, node: n.Variance | n.Covariance) -> Dims:
        left, right = self.dims(node.args[0]), self.dims(node.args[-1])
        for dims in (left, right):
            self.match(dims, Dims(dims.rows, ONE))
        return Dims(left.rows, right.rows)

    def _later(self, node: d.Later) -> Dims:
        for part in node.parts:
            self.dims(part)
        return self.dims(node.like)


_RULES: dict[type, Callable[[Constraints, Any], Dims]] = {
    Variable: Constraints._variable,
    n.Plus: lambda self, node: self.alike(node.terms),
    n.Cases: lambda self, node: self._scalars(node.parts[::2]) and self.alike(node.parts[1::2]),
    n.Inverse: Constraints._inverse,
    n.Power: Constraints._power,
    n.Call: Constraints._call,
    n.Block: Constraints._block,
    n.Hadamard: Constraints._hadamard,
    n.Diag: Constraints._diag,
    n.Where: Constraints._where,
    n.Derivative: Constraints._derivative,
    d.MaybeIdentity: Constraints._maybe_identity,
    d.Conjugate: Constraints._then_scalars,
    d.Adjoint: lambda self, node: Dims(*self.dims(node.body)[::-1]),
    d.Bars: Constraints._bars,
    d.Indexed: Constraints._indexed,
    d.Later: Constraints._later,
    **dict.fromkeys(
        [n.Negative, n.Ratio, n.Member, n.Expectation, n.Sum, n.Product, n.Integral, n.Limit],
        Constraints._then_scalars,
    ),
    **dict.fromkeys([n.Times, d.Dotted, d.Crossed], Constraints._product),
    **dict.fromkeys([n.Transpose, n.Pseudoinverse, d.ToTheT], Constraints._flipped),
    **dict.fromkeys([n.Trace, n.Determinant, n.Rank, n.Norm], Constraints._measure),
    **dict.fromkeys([n.Identity, n.Ones, n.Zeros], Constraints._filled),
    **dict.fromkeys([n.Kronecker, n.Vec], Constraints._kronecker),
    **dict.fromkeys([n.Entry, n.Row, n.Column], Constraints._part),
    **dict.fromkeys([n.Variance, n.Covariance], Constraints._covariance),
}

"""The shape of an expression, or the reason that it has none. Nothing is simplified first."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from symcheck.core import nodes as n
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.functions import FUNCTIONS
from symcheck.core.nodes import ONE, Expr
from symcheck.core.printing import latex
from symcheck.core.scope import free_variables
from symcheck.core.sizes import size


class Shape(NamedTuple):
    rows: Expr
    cols: Expr

    def __str__(self) -> str:
        if self == SCALAR:
            return "a scalar"
        rows, cols = (f"({latex(x)})" if isinstance(x, n.Plus) else latex(x) for x in self)
        return rf"${rows} \times {cols}$"


SCALAR = Shape(ONE, ONE)


@lru_cache(maxsize=20_000)
def shape(node: Expr) -> Shape:
    """Checks the whole expression, and raises `IllFormed` at the first clash."""
    if node.is_Rational or node in n.CONSTANTS:
        return SCALAR
    if type(node) not in _RULES:
        raise Unsupported(f"symcheck does not know {type(node).__name__} expressions")
    return _RULES[type(node)](node)


def is_scalar(node: Expr) -> bool:
    return shape(node) == SCALAR


def lenient_shape(node: Expr) -> Shape:
    """For a reader: what has no shape is taken for a scalar, and refused when it is judged."""
    try:
        return shape(node)
    except (IllFormed, Unsupported):
        return SCALAR


def positions(node: Expr) -> list[tuple[Expr, Expr]]:
    """Each index that this node puts on a matrix, with the length that it must lie within."""
    if not isinstance(node, n.Entry | n.Row | n.Column):
        return []
    rows, cols = shape(node.body)
    if not isinstance(node, n.Entry):
        return [(node.index, rows if isinstance(node, n.Row) else cols)]
    lengths = [rows, cols] if len(node.indices) == 2 else [cols if rows == ONE else rows]
    return list(zip(node.indices, lengths, strict=True))


def mismatch(problem: str, culprit: object, *parts: Expr) -> IllFormed:
    shapes = " and ".join(f"${latex(part)}$ is {shape(part)}" for part in parts)
    return IllFormed("shape-mismatch", f"{problem}: {shapes}", culprit)


@lru_cache(maxsize=20_000)
def chains(product: n.Times) -> tuple[tuple[Expr, ...], ...]:
    """The factors, grouped into runs that conform. The product is that of the runs.

    Every run is 1x1 as a whole, except perhaps the last: `x^T y A` is `(x^T y)` times `A`.
    """
    scalars: list[tuple[Expr, ...]] = []
    pending: list[list[Expr]] = []
    for factor in product.factors:
        if is_scalar(factor):
            scalars.append((factor,))
            continue
        if pending and shape(pending[-1][-1]).cols == shape(factor).rows != ONE:
            pending[-1].append(factor)
        else:
            pending.append([factor])
        if shape(pending[-1][0]).rows == shape(factor).cols == ONE:
            scalars.append(tuple(pending.pop()))
    for before, after in pairwise(pending):
        if shape(before[-1]).cols != shape(after[0]).rows:
            raise mismatch("these cannot be multiplied", product, before[-1], after[0])
    matrices = tuple(factor for run in pending for factor in run)
    return (*scalars, matrices) if matrices else tuple(scalars)


def _times(node: n.Times) -> Shape:
    last = chains(node)[-1]
    return Shape(shape(last[0]).rows, shape(last[-1]).cols)


def _alike(problem: str, node: Expr, parts: Sequence[Expr]) -> Shape:
    for part in parts[1:]:
        if shape(part) != shape(parts[0]):
            raise mismatch(problem, node, parts[0], part)
    return shape(parts[0])


def _scalars(what: str, node: Expr, parts: Sequence[Expr]) -> Shape:
    for part in parts:
        if not is_scalar(part):
            raise mismatch(f"{what} must be a scalar", node, part)
    return SCALAR


def _square(what: str, node: Expr, body: Expr) -> Shape:
    rows, cols = shape(body)
    if rows == cols:
        return Shape(rows, cols)
    error = mismatch(f"only a square matrix has {what}", node, body)
    if isinstance(node, n.Inverse):
        error.code = "non-square-inverse"
    raise error


def _declared(node: Any) -> Shape:
    return Shape(size(node.rows), size(node.cols))


def _variable(node: n.Variable) -> Shape:
    if node.role is not n.Role.VALUE:
        missing = "an index" if node.role is n.Role.SEQUENCE else "an argument"
        raise Unsupported(f"${node.name}$ is a {node.role}, and needs {missing} here")
    return _declared(node)


def _member(node: n.Member) -> Shape:
    _scalars("an index", node, node.indices)
    return _declared(node.sequence)


def _call(node: n.Call | n.Computed) -> Shape:
    if isinstance(node, n.Call) and node.function.role is not n.Role.FUNCTION:
        raise Unsupported(f"${node.function.name}$ is not a function")
    for argument in node.arguments:
        shape(argument)
    return _declared(node.function if isinstance(node, n.Call) else node)


def _ratio(node: n.Ratio) -> Shape:
    _scalars("a divisor", node, [node.denominator])
    return shape(node.numerator)


def _power(node: n.Power) -> Shape:
    if not is_scalar(node.exponent):
        raise Unsupported("a matrix in an exponent is not supported")
    return _square("powers", node, node.base)


def _apply(node: n.Apply) -> Shape:
    if len(node.arguments) != FUNCTIONS[node.function].arity:
        raise Unsupported(f"{node.function} takes {FUNCTIONS[node.function].arity} argument(s)")
    if not all(map(is_scalar, node.arguments)):
        raise Unsupported(f"{node.function} of a matrix is not supported: write its entries")
    return SCALAR


def _cases(node: n.Cases) -> Shape:
    _scalars("a condition", node, node.parts[::2])
    return _alike("the cases differ in shape", node, node.parts[1::2])


def _measure(node: n.Norm | n.Rank | n.Trace | n.Determinant) -> Shape:
    shape(node.body)
    if isinstance(node, n.Trace | n.Determinant):
        _square(f"a {type(node).__name__.lower()}", node, node.body)
    return SCALAR


def _flipped(node: n.Transpose | n.Pseudoinverse) -> Shape:
    rows, cols = shape(node.body)
    return Shape(cols, rows)


def _block(node: n.Block) -> Shape:
    grid = node.grid
    for row in grid:
        for cell, top in zip(row, grid[0], strict=True):
            if shape(cell).rows != shape(row[0]).rows:
                raise mismatch("blocks side by side differ in height", node, row[0], cell)
            if shape(cell).cols != shape(top).cols:
                raise mismatch("blocks in a column differ in width", node, top, cell)
    rows = n.Plus(*(shape(row[0]).rows for row in grid))
    return Shape(size(rows), size(n.Plus(*(shape(cell).cols for cell in grid[0]))))


def _kronecker(node: n.Kronecker) -> Shape:
    left, right = shape(node.left), shape(node.right)
    return Shape(size(n.Times(left.rows, right.rows)), size(n.Times(left.cols, right.cols)))


def _diag(node: n.Diag) -> Shape:
    rows, cols = shape(node.body)
    if ONE in (rows, cols):
        length = cols if rows == ONE else rows
        return Shape(length, length)
    return Shape(_square("a diagonal", node, node.body).rows, ONE)


def _entry(node: n.Entry) -> Shape:
    is_vector = ONE in shape(node.body)
    if len(node.indices) != 2 and not (len(node.indices) == 1 and is_vector):
        raise mismatch(f"{len(node.indices)} indices do not name an entry", node, node.body)
    return _scalars("an index", node, node.indices)


def _line(node: n.Row | n.Column) -> Shape:
    _scalars("an index", node, [node.index])
    rows, cols = shape(node.body)
    return Shape(ONE, cols) if isinstance(node, n.Row) else Shape(rows, ONE)


def _binder(node: n.Ranged | n.Limit) -> Shape:
    if not isinstance(node.variable, n.Variable) or not is_scalar(node.variable):
        raise Unsupported(f"only a scalar can be summed or integrated over: ${node.variable}$")
    _scalars("a bound", node, n.children(node)[2:])
    if isinstance(node, n.Product) and not is_scalar(node.body):
        raise Unsupported("a product sign over matrices is not supported")
    if any(node.variable in free_variables(length) for length in shape(node.body)):
        raise Unsupported(f"the shape of ${latex(node.body)}$ changes with ${node.variable}$")
    return shape(node.body)


def _where(node: n.Where) -> Shape:
    if _declared(node.variable) != _any_role(node.value):
        raise mismatch("the value does not fit its place", node, node.variable, node.value)
    return shape(node.body)


def _any_role(node: Expr) -> Shape:
    return _declared(node) if isinstance(node, n.Variable) else shape(node)


def _derivative(node: n.Derivative) -> Shape:
    by = node.by
    while isinstance(by, n.Entry | n.Row | n.Column | n.Member):
        by = by.args[0]
    if not isinstance(by, n.Variable):
        raise Unsupported(f"cannot differentiate by ${latex(node.by)}$: give it a name")
    if by.domain.is_integer or by.domain is n.Domain.COMPLEX:
        raise Unsupported(f"cannot differentiate by ${by.name}$, which is not a real variable")
    top, bottom = shape(node.body), shape(node.by)
    if SCALAR in (top, bottom):
        return bottom if top == SCALAR else top
    if top.cols == bottom.cols == ONE:
        return Shape(top.rows, bottom.rows)
    raise Unsupported("a derivative of a matrix by a matrix is not supported: use entries")


def _covariance(node: n.Variance | n.Covariance) -> Shape:
    left, right = shape(node.args[0]), shape(node.args[-1])
    if left.cols != ONE or right.cols != ONE:
        raise Unsupported("a covariance is of scalars or columns")
    return Shape(left.rows, right.rows)


_RULES: dict[type, Callable[[Any], Shape]] = {
    n.Variable: _variable,
    n.Decimal: lambda node: SCALAR,
    n.Plus: lambda node: _alike("these cannot be added", node, node.terms),
    n.Negative: lambda node: shape(node.body),
    n.Times: _times,
    n.Ratio: _ratio,
    n.Power: _power,
    n.Apply: _apply,
    n.Indicator: lambda node: _scalars("each side of a condition", node, n.children(node)),
    n.Cases: _cases,
    n.Member: _member,
    n.Call: _call,
    n.Computed: _call,
    n.Transpose: _flipped,
    n.Pseudoinverse: _flipped,
    n.Inverse: lambda node: _square("an inverse", node, node.body),
    n.Trace: _measure,
    n.Determinant: _measure,
    n.Rank: _measure,
    n.Norm: _measure,
    n.Identity: lambda node: Shape(size(node.size), size(node.size)),
    n.Ones: _declared,
    n.Zeros: _declared,
    n.Block: _block,
    n.Kronecker: _kronecker,
    n.Hadamard: lambda node: _alike("these cannot be multiplied entrywise", node, node.args),
    n.Vec: lambda node: Shape(size(n.Times(*shape(node.body))), ONE),
    n.Diag: _diag,
    n.Entry: _entry,
    n.Row: _line,
    n.Column: _line,
    n.Sum: _binder,
    n.Product: _binder,
    n.Integral: _binder,
    n.Limit: _binder,
    n.Where: _where,
    n.Derivative: _derivative,
    n.Expectation: lambda node: shape(node.body),
    n.Variance: _covariance,
    n.Covariance: _covariance,
    n.Law: lambda node: SCALAR,
    n.Outcome: lambda node: SCALAR,
    n.Chance: lambda node: SCALAR,
    n.Total: lambda node: shape(node.body),
    n.Mean: lambda node: shape(node.body),
    n.Measure: lambda node: SCALAR,
    n.UpTo: lambda node: shape(node.body),
}

"""Products, blocks, inverses, determinants and norms."""

from collections.abc import Iterator, Sequence

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr
from symcheck.core.shapes import chains, is_scalar, shape
from symcheck.core.statements import Property
from symcheck.prove.factors import factors, is_square, square_factors, times, transposed
from symcheck.prove.layout import COLS, ROWS, digits, finest, layout
from symcheck.prove.lowering import At, Rule
from symcheck.prove.normal import exponentials, grids
from symcheck.prove.normal.entries import delta
from symcheck.prove.normal.polynomial import (
    NONNEGATIVE,
    NONZERO,
    ONE,
    ZERO,
    Poly,
    product,
    total,
    up_to,
)
from symcheck.prove.normal.powers import absolute, raised, reciprocal
from symcheck.prove.normal.signs import Known
from symcheck.prove.normal.summation import summed
from symcheck.prove.variables import HALF, diagonal

HIGHEST_MATRIX_POWER = 8


def _times(node: n.Times, at: At) -> Poly:
    *scalars, last = chains(node)
    weights = [_chain(run, At(at.lowering, at.scope)) for run in scalars]
    return product([*weights, _chain(last, at)])


def _chain(chain: Sequence[Expr], at: At) -> Poly:
    first, *rest = chain
    if not rest:
        return at(first)
    after = times(rest)
    inner = finest([layout(first, COLS), layout(after, ROWS)])
    return at.sum(inner, lambda k: at.entry(first, at.row, k) * at.entry(after, k, at.col))


def power(node: n.Power, at: At) -> Poly:
    count = literal(node.exponent)
    if count is None or not count.is_Integer or abs(count) > HIGHEST_MATRIX_POWER:
        raise Unsupported("only small whole powers of a matrix have a normal form")
    if count == 0:
        return delta(at.algebra, at.row - at.col)
    return at(times([node.base if count > 0 else n.Inverse(node.base)] * abs(int(count))))


def _block(node: n.Block, at: At) -> Poly:
    grid = node.grid
    rows = _bands([shape(row[0]).rows for row in grid], at.row, at)
    cols = list(_bands([shape(cell).cols for cell in grid[0]], at.col, at))
    return total(
        across * down * at.entry(grid[r][c], row, col)
        for r, row, down in rows
        for c, col, across in cols
    )


def _bands(lengths: list[Expr], position: Poly, at: At) -> Iterator[tuple[int, Poly, Poly]]:
    """The bands that a position may lie in: which, where in it, and 1 if it does or else 0."""
    offsets = [position]
    for band, length in enumerate(at.scalars(lengths)):
        if at.algebra.is_within(offsets[-1], up_to(length)):
            yield band, offsets[-1], ONE
            return
        offsets.append(offsets[-1] - length)
    if any(length != n.ONE for length in lengths):
        raise Unsupported("the block that an entry lies in is not known")
    for band, offset in enumerate(offsets[:-1]):
        yield band, ONE, delta(at.algebra, offset - 1)


def _kronecker(node: n.Kronecker, at: At) -> Poly:
    if isinstance(node.right, n.Kronecker):
        return at(n.Kronecker(n.Kronecker(node.left, node.right.left), node.right.right))
    rows, cols = at.scalars(shape(node.right))
    (top, row), (left, col) = digits(at.algebra, at.row, rows), digits(at.algebra, at.col, cols)
    return at.entry(node.left, top, left) * at.entry(node.right, row, col)


def _vec(node: n.Vec, at: At) -> Poly:
    col, row = digits(at.algebra, at.row, at.scalar(shape(node.body).rows))
    return at.entry(node.body, row, col)


def _element(vector: Expr, position: Poly, at: At) -> Poly:
    is_row = shape(vector).rows == n.ONE
    return at.entry(vector, ONE, position) if is_row else at.entry(vector, position, ONE)


def _diag(node: n.Diag, at: At) -> Poly:
    if n.ONE not in shape(node.body):
        return at.entry(node.body, at.row, at.row)
    by_row, by_col = (_element(node.body, position, at) for position in (at.row, at.col))
    return diagonal(at.algebra, at.row, at.col, by_row, by_col)


def _entry(node: n.Entry, at: At) -> Poly:
    indices = [_index(index, at) for index in node.indices]
    if len(indices) == 1:
        return _element(node.body, indices[0], at)
    return at.entry(node.body, *indices)


def _index(node: Expr, at: At) -> Poly:
    index = at.scalar(node)
    if not index.is_integer:
        raise Unsupported("an index is not known to be an integer")
    return index


def _trace(node: n.Trace, at: At) -> Poly:
    bands = finest([layout(node.body, ROWS), layout(node.body, COLS)])
    return at.sum(bands, lambda k: at.entry(node.body, k, k))


def _is_orthogonal(node: Expr, at: At) -> bool:
    node = node.body if isinstance(node, n.Transpose) else node
    is_free = isinstance(node, n.Variable) and at.scope.lookup(node) is None
    return is_free and at.lowering.variables.has(at.algebra.name(node), Property.ORTHOGONAL)


def _inverse(node: n.Inverse, at: At) -> Poly:
    if is_scalar(node.body):
        return reciprocal(at.algebra, at(node.body))
    scalars, runs = square_factors(node.body)
    if scalars or len(runs) > 1:
        return at(times([n.Inverse(factor) for factor in [*scalars, *reversed(runs)]]))
    match body := runs[0]:
        case n.Inverse():
            return at(body.body)
        case n.Transpose():
            return at.entry(n.Inverse(body.body), at.col, at.row)
        case n.Kronecker() if is_square(body.left) and is_square(body.right):
            return at(n.Kronecker(n.Inverse(body.left), n.Inverse(body.right)))
    if _is_orthogonal(body, at):
        return at.entry(body, at.col, at.row)
    grid = at.grid(body)
    if (entries := grids.diagonal_of(at.algebra, grid)) is not None:
        at.lowering.signs.learn(Known(entries, NONZERO, grid.rows))
    return grids.inverse(at.algebra, grid, at.row, at.col)


def _pseudoinverse(node: n.Pseudoinverse, at: At) -> Poly:
    if isinstance(node.body, n.Pseudoinverse):
        return at(node.body.body)
    scalars, chain = factors(node.body)
    if len(chain) > 1 and _is_orthogonal(chain[0], at):
        return at(n.Times(n.Pseudoinverse(times(scalars + chain[1:])), transposed(chain[0])))
    if len(chain) > 1 and _is_orthogonal(chain[-1], at):
        return at(n.Times(transposed(chain[-1]), n.Pseudoinverse(times(scalars + chain[:-1]))))
    return grids.pseudoinverse(at.algebra, at.grid(node.body), at.row, at.col)


def _determinant(node: n.Determinant, at: At) -> Poly:
    def of(matrix: Expr) -> Poly:
        return at(n.Determinant(matrix))

    def to_size_of(base: Poly, matrix: Expr) -> Poly:
        return exponentials.power(at.algebra, base, at(shape(matrix).rows))

    if is_scalar(node.body):
        return at(node.body)
    scalars, runs = square_factors(node.body)
    if scalars or len(runs) > 1:
        return product([to_size_of(product(map(at, scalars)), node.body), *map(of, runs)])
    match body := runs[0]:
        case n.Inverse():
            return reciprocal(at.algebra, of(body.body))
        case n.Transpose():
            return of(body.body)
        case n.Power() if (count := literal(body.exponent)) is not None and count.is_Integer:
            return raised(at.algebra, of(body.base), int(count))
        case n.Kronecker() if is_square(body.left) and is_square(body.right):
            return to_size_of(of(body.left), body.right) * to_size_of(of(body.right), body.left)
        case n.Block() if _is_block_triangular(body):
            return product(of(row[at_row]) for at_row, row in enumerate(body.grid))
    return grids.determinant(at.algebra, at.grid(body))


def _is_block_triangular(block: n.Block) -> bool:
    grid = block.grid
    if len(grid) != len(grid[0]) or not all(is_square(row[r]) for r, row in enumerate(grid)):
        return False
    pairs = [(grid[r][c], grid[c][r]) for r in range(len(grid)) for c in range(r)]
    return any(all(isinstance(pair[side], n.Zeros) for pair in pairs) for side in (0, 1))


def _is_euclidean(node: n.Norm) -> bool:
    return node.kind in ("", "F") or (node.kind == "2" and n.ONE in shape(node.body))


def squared_norm(node: n.Norm, at: At) -> Poly:
    if not _is_euclidean(node):
        return at.scalar(node) ** 2
    return total(summed(at.algebra, indices, poly**2) for indices, poly in at.cells(node.body))


def _norm(node: n.Norm, at: At) -> Poly:
    if _is_euclidean(node):
        square = squared_norm(node, at)
        at.lowering.signs.learn(Known(square, NONNEGATIVE))
        return absolute(at.algebra, square, HALF)
    if node.kind != "1" or n.ONE not in shape(node.body):
        raise Unsupported("this norm has no normal form")
    cells = at.cells(node.body)
    return total(summed(at.algebra, indices, absolute(at.algebra, poly)) for indices, poly in cells)


RULES: dict[type, Rule] = {
    n.Times: _times,
    n.Transpose: lambda node, at: at.entry(node.body, at.col, at.row),
    n.Identity: lambda node, at: delta(at.algebra, at.row - at.col),
    n.Ones: lambda node, at: ONE,
    n.Zeros: lambda node, at: ZERO,
    n.Block: _block,
    n.Kronecker: _kronecker,
    n.Hadamard: lambda node, at: at(node.left) * at(node.right),
    n.Vec: _vec,
    n.Diag: _diag,
    n.Entry: _entry,
    n.Row: lambda node, at: at.entry(node.body, _index(node.index, at), at.col),
    n.Column: lambda node, at: at.entry(node.body, at.row, _index(node.index, at)),
    n.Trace: _trace,
    n.Inverse: _inverse,
    n.Pseudoinverse: _pseudoinverse,
    n.Determinant: _determinant,
    n.Norm: _norm,
}

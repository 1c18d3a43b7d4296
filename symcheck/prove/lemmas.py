"""Named rules that yield equations: of properties, inverses and determinants. Trusted."""

from collections.abc import Iterator

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Relation
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Has, Property
from symcheck.prove.factors import factors, is_square, square_factors, times, transposed
from symcheck.prove.properties import INJECTIVE, INVERTIBLE, Properties


def equal(left: Expr, right: Expr) -> Claim:
    return Claim(left, Relation.EQ, right)


def identity(size: Expr) -> Expr:
    return n.ONE if size == n.ONE else n.Identity(size)


def defining_equations(statement: Has) -> list[Claim]:
    """Equations that together say the same as the property; none if there are no such."""
    matrix = statement.parts[0]
    flipped = n.Transpose(matrix)
    match statement.property:
        case Property.SYMMETRIC:
            return [equal(matrix, flipped)]
        case Property.SKEW_SYMMETRIC:
            return [equal(matrix, n.Negative(flipped))]
        case Property.IDEMPOTENT:
            return [equal(n.Times(matrix, matrix), matrix)]
        case Property.DIAGONAL:
            return [equal(matrix, n.Diag(n.Diag(matrix)))]
        case Property.ORTHOGONAL:
            return [equal(n.Times(flipped, matrix), identity(shape(matrix).rows))]
    return []


def of_property(statement: Has) -> Iterator[Claim]:
    matrix = statement.parts[0]
    yield from defining_equations(statement)
    if statement.property in (Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE):
        yield equal(matrix, n.Transpose(matrix))
    if statement.property is Property.ORTHOGONAL:
        yield equal(n.Times(matrix, n.Transpose(matrix)), identity(shape(matrix).rows))
    if statement.property is INVERTIBLE:
        yield from of_inverse(matrix)


def of_inverse(matrix: Expr) -> Iterator[Claim]:
    """For an invertible matrix. Its square factors are invertible too."""
    for run in square_factors(matrix)[1]:
        if isinstance(run, n.Kronecker) and is_square(run.left):
            yield from (claim for part in run.args for claim in of_inverse(part))
        elif not isinstance(run, n.Inverse):
            yield equal(n.Times(run, n.Inverse(run)), identity(shape(run).rows))
            yield equal(n.Times(n.Inverse(run), run), identity(shape(run).rows))


def of_equation(claim: Claim) -> Iterator[Claim]:
    """A one-sided inverse of a square matrix is two-sided, and only zero has norm zero."""
    for side, other in (claim.parts, claim.parts[::-1]):
        if isinstance(other, n.Identity) and isinstance(side, n.Times):
            scalars, runs = square_factors(side)
            for cut in range(1, len(runs)):
                yield equal(times([*scalars, *runs[cut:], *runs[:cut]]), other)
            chain = factors(side)[1]
            if len(chain) == 2 == len(runs):
                yield from of_inverse(side)
        base = side.base if isinstance(side, n.Power) and side.exponent == 2 else side
        if other == n.ZERO and isinstance(base, n.Norm):
            yield equal(base.body, n.Zeros(*shape(base.body)))


def penrose(matrix: Expr, candidate: Expr) -> list[Claim]:
    """The four equations that hold for the pseudoinverse, and for nothing else."""
    left, right = n.Times(matrix, candidate), n.Times(candidate, matrix)
    return [
        equal(n.Times(matrix, candidate, matrix), matrix),
        equal(n.Times(candidate, matrix, candidate), candidate),
        equal(n.Transpose(left), left),
        equal(n.Transpose(right), right),
    ]


def of_pseudoinverse(node: n.Pseudoinverse, properties: Properties) -> Iterator[Claim]:
    for matrix, inverse in ((node.body, node), (transposed(node.body), n.Transpose(node))):
        if properties.has(INJECTIVE, matrix):
            gram = n.Times(transposed(matrix), matrix)
            yield equal(inverse, n.Times(n.Inverse(gram), transposed(matrix)))
            yield equal(n.Times(inverse, matrix), identity(shape(matrix).cols))
            if not is_scalar(gram):
                yield from of_inverse(gram)
    yield from _pseudoinverse_identities(node.body)
    scalars, chain = factors(node.body)
    half = len(chain) // 2
    if not scalars and half and len(chain) == 2 * half:
        left, right = times(chain[:half]), times(chain[half:])
        if properties.key(left) == properties.key(transposed(right)):
            inverse = n.Pseudoinverse(right)
            yield equal(node, n.Times(inverse, n.Transpose(inverse)))
            yield from _pseudoinverse_identities(right)


def _pseudoinverse_identities(matrix: Expr) -> Iterator[Claim]:
    inverse = n.Pseudoinverse(matrix)
    yield from penrose(matrix, inverse)
    for a, b in ((matrix, inverse), (inverse, matrix)):
        yield equal(n.Times(n.Transpose(a), a, b), n.Transpose(a))
        yield equal(n.Times(b, a, n.Transpose(a)), n.Transpose(a))


def of_determinant(node: n.Determinant, properties: Properties) -> Iterator[Claim]:
    """By a Schur complement, and by the determinant lemma (with A = I, Sylvester's identity)."""
    body = node.body
    if isinstance(body, n.Block) and len(body.cells) == 4 and body.width == 2:
        for a, b, c, d in (body.cells, body.cells[::-1]):
            if properties.has(INVERTIBLE, a):
                complement = n.difference(d, n.Times(c, n.Inverse(a), b))
                yield equal(node, n.Times(n.Determinant(a), n.Determinant(complement)))
    if isinstance(body, n.Plus) and len(body.terms) == 2 and not is_scalar(body):
        for a, update in (body.terms, body.terms[::-1]):
            scalars, chain = factors(update)
            if isinstance(chain[0], n.Ones) and len(chain) == 1:
                chain = [n.Ones(shape(a).rows, n.ONE), n.Ones(n.ONE, shape(a).rows)]
            for cut in range(1, len(chain)):
                if properties.has(INVERTIBLE, a):
                    inner = n.Times(*scalars, *chain[cut:], n.Inverse(a), *chain[:cut])
                    small = n.Plus(identity(shape(inner).rows), inner)
                    yield equal(node, n.Times(n.Determinant(a), n.Determinant(small)))

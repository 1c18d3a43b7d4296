"""Random well-shaped expressions over every node type, and claims that are nearly true."""

from collections.abc import Callable
from random import Random

from sympy import Integer, Rational, pi

from symcheck.core import nodes as n
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.functions import FUNCTIONS
from symcheck.core.nodes import ONE, Domain, Expr, Relation, Role, Variable
from symcheck.core.scope import free_variables, rebuild
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Fact, Has, Property

M, N = (Variable(name, domain=Domain.NATURAL) for name in "mn")
SIZES = (ONE, M, N, N)
X, Y, POSITIVE = Variable("x"), Variable("y"), Variable("c", domain=Domain.POSITIVE)
INTEGER = Variable("z", domain=Domain.INTEGER)
U, V = (Variable(name, random=True) for name in "UV")
A, B = (Variable(name, role=Role.SEQUENCE) for name in "ab")
F = Variable("f", role=Role.FUNCTION)
ORDERS = (Relation.LE, Relation.GE, Relation.LT, Relation.GT, Relation.NE)
SQUARE = (
    Property.SYMMETRIC,
    Property.SKEW_SYMMETRIC,
    Property.INVERTIBLE,
    Property.ORTHOGONAL,
    Property.DIAGONAL,
    Property.IDEMPOTENT,
    Property.POSITIVE_DEFINITE,
    Property.POSITIVE_SEMIDEFINITE,
)
OBLONG = (Property.FULL_COLUMN_RANK, Property.FULL_ROW_RANK, Property.CLASS_INDICATOR)


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self._bound: list[Variable] = []

    def pick(self, *options: Callable[[], Expr]) -> Expr:
        return self.random.choice(options)()

    def leaf(self) -> Expr:
        choice = self.random.choice
        counts = [index for index in self._bound if index.domain.is_integer]
        if counts and self.random.random() < 0.5:
            return n.Member(choice([A, B]), choice(counts) + choice([0, 0, 0, 1, -1]))
        if self._bound and self.random.random() < 0.5:
            return choice(self._bound)
        numbers = [*map(Integer, (0, 1, 1, 2, 2, 3)), Rational(1, 2), n.Negative(ONE), pi]
        return choice([X, X, X, Y, Y, POSITIVE, N, INTEGER, choice(numbers), choice(numbers)])

    def scalar(self, depth: int) -> Expr:
        if depth <= 0:
            return self.leaf()
        choice = self.random.choice

        def part() -> Expr:
            return self.scalar(depth - choice([1, 1, 2]))

        def apply() -> Expr:
            name = choice([*FUNCTIONS, *["exp", "log", "sqrt", "abs"] * 5])
            return n.Apply(name, *(part() for _ in range(FUNCTIONS[name].arity)))

        exponents = [2, 2, 3, -1, -2, Rational(1, 2), Rational(1, 3), N, INTEGER, Y]
        return self.pick(
            *[lambda: n.Plus(part(), part()), lambda: n.difference(part(), part())] * 2,
            *[lambda: n.Times(part(), part()), apply] * 3,
            *[lambda: n.Ratio(part(), part()), lambda: n.Power(part(), choice(exponents))] * 2,
            *[lambda: self._binder(depth), lambda: self._of_matrix(depth)] * 3,
            lambda: n.Indicator(part(), choice([Relation.EQ, *ORDERS]), self.leaf()),
            lambda: n.Cases(n.Indicator(X, choice(ORDERS), self.leaf()), part(), ONE, part()),
            lambda: n.Derivative(part(), choice([X, X, POSITIVE])),
            lambda: n.Where(part(), X, self.scalar(1)),
            lambda: n.Call(F, part()),
            lambda: self._moment(depth),
        )

    def _binder(self, depth: int) -> Expr:
        choice = self.random.choice
        kind = choice([n.Sum, n.Sum, n.Sum, n.Sum, n.Product, n.Integral, n.Limit])
        is_count = kind in (n.Sum, n.Product)
        counts = [index for index in self._bound if index.domain.is_integer]
        variable = Variable(
            f"i_{len(self._bound)}", domain=Domain.NATURAL if is_count else Domain.REAL
        )
        self._bound.append(variable)
        body = self.scalar(depth - 1)
        self._bound.pop()
        if is_count:
            high = choice([N, N, N, M, N + 1, N - 1, Integer(3), INTEGER, *counts])
            return kind(body, variable, choice([1, 1, 1, 0, 2, *counts]), high)
        if kind is n.Limit:
            return kind(body, variable, choice([0, 1, n.INFINITY]), choice(["", "+"]))
        low = choice([0, 0, 1, n.Negative(ONE), n.Negative(n.INFINITY), Y])
        return kind(body, variable, low, choice([1, 2, POSITIVE, X, n.INFINITY]))

    def _moment(self, depth: int) -> Expr:
        def random() -> Expr:
            return self.pick(
                lambda: n.Times(self.scalar(depth - 2), self.random.choice([U, V])),
                lambda: n.Plus(U, n.Times(self.leaf(), V)),
                lambda: n.Times(U, self.random.choice([U, V])),
                lambda: n.difference(U, n.Expectation(U)),
            )

        return self.pick(
            lambda: n.Expectation(n.Times(random(), random())),
            lambda: n.Variance(random()),
            lambda: n.Covariance(random(), random()),
        )

    def _of_matrix(self, depth: int) -> Expr:
        size, other = self.random.choice([M, N, N, Integer(2)]), self.random.choice(SIZES)

        def matrix(rows: Expr, cols: Expr) -> Expr:
            return self.matrix(rows, cols, depth - 1)

        return self.pick(
            lambda: n.Trace(matrix(size, size)),
            lambda: n.Determinant(matrix(size, size)),
            lambda: n.Norm(matrix(size, other), self.random.choice(["", "", "1", "2"])),
            lambda: n.Times(matrix(ONE, size), matrix(size, ONE)),
            lambda: n.Entry(matrix(size, size), ONE, self.random.choice([ONE, size])),
            lambda: n.Trace(n.Kronecker(matrix(size, size), matrix(M, M))),
            lambda: n.Times(n.Vec(matrix(size, N)).T, n.Vec(matrix(size, N))),
            lambda: self.random.choice([n.Trace, n.Determinant])(
                n.Block.of([[matrix(r, c) for c in (size, other)] for r in (size, other)])
            ),
        )

    def matrix(self, rows: Expr, cols: Expr, depth: int) -> Expr:
        if rows == cols == ONE:
            return self.scalar(depth)
        choice = self.random.choice
        named = Variable(f"{choice('PPQ')}_{{{rows}{cols}}}", rows, cols)
        if depth <= 0:
            special = n.Identity(rows) if rows == cols else n.Ones(rows, cols)
            return choice([named, named, named, special])
        inner = choice(SIZES)

        def part(r: Expr = rows, c: Expr = cols) -> Expr:
            return self.matrix(r, c, depth - choice([1, 1, 2]))

        square = [
            lambda: n.Inverse(part()),
            lambda: n.Inverse(part()),
            lambda: n.Diag(part(rows, ONE)),
            lambda: n.Power(part(), choice([0, 2, -2, Rational(1, 2)])),
        ]
        return self.pick(
            *[lambda: n.Times(part(rows, inner), part(inner, cols))] * 3,
            lambda: n.Plus(part(), part()),
            lambda: n.difference(part(), part()),
            lambda: n.Times(self.scalar(depth - 2), part()),
            lambda: n.Transpose(part(cols, rows)),
            lambda: n.Pseudoinverse(part(cols, rows)),
            lambda: n.Hadamard(part(), part()),
            lambda: n.Derivative(self._of_matrix(depth), named),
            *(square if rows == cols else []),
        )

    def facts(self, parts: list[Expr]) -> list[Fact]:
        """Properties of the matrices, signs and equations of the scalars, and independence."""
        found: list[Claim | Has] = []
        for name in sorted(free_variables(n.Plus(*parts)), key=lambda name: name.name):
            if self.random.random() < 0.6 or name.role is not Role.VALUE:
                continue
            if name is U:
                found.append(Has(Property.INDEPENDENT, (U, V)))
            elif not is_scalar(name):
                options = SQUARE if name.rows == name.cols else OBLONG
                found.append(Has(self.random.choice(options), (name,)))
            elif not name.random:
                relation = self.random.choice([Relation.EQ, *ORDERS])
                found.append(Claim(name, relation, self.scalar(self.random.choice([0, 0, 1]))))
        return [Fact(statement) for statement in found]

    def near_miss(self, node: Expr) -> Expr:
        """The node with one part rewritten as a careless writer might: rightly or wrongly."""
        options = [(part, new) for part in n.walk(node) for new in _rewrites(part)]
        if not options:
            return node
        old, new = self.random.choice(options)

        def replaced(part: Expr) -> Expr:
            return new if part == old else rebuild(part, replaced)

        return replaced(node)


def _over_parts(node: Expr, inner: Expr) -> list[Expr]:
    """An operation passed into the operands of its argument, in either order."""
    parts = [type(node)(*(p if a is inner else a for a in node.args)) for p in n.children(inner)]
    if isinstance(inner, n.Plus | n.Times):
        return [kind(*own) for kind in (n.Plus, n.Times) for own in (parts, parts[::-1])]
    if isinstance(inner, n.Ratio):
        return [n.Ratio(*parts), n.difference(*parts)]
    if isinstance(inner, n.Node) and not isinstance(inner, n.Block) and n.children(inner):
        return [type(inner)(*(parts[0] if a is n.children(inner)[0] else a for a in inner.args))]
    return []


def _rewrites(node: Expr) -> list[Expr]:
    children = n.children(node)
    if not children or isinstance(node, n.Member | n.Block):
        return []
    found = [children[0], *n.children(children[0])[:1]]
    if isinstance(node, n.Plus | n.Times | n.Hadamard | n.Kronecker | n.Covariance):
        found.append(type(node)(*node.args[::-1]))
    if isinstance(node, n.Inverse | n.Pseudoinverse | n.Transpose):
        found += [kind(node.body) for kind in (n.Inverse, n.Pseudoinverse, n.Transpose)]
    if isinstance(node, n.Sum):
        rest = n.Sum(node.body, node.variable, node.low, n.difference(node.high, ONE))
        found.append(n.Plus(rest, n.Where(node.body, node.variable, node.high)))
    for inner in children[:2]:
        found += _over_parts(node, inner)
    return [new for new in found if _fits(new, node)]


def _fits(new: Expr, old: Expr) -> bool:
    try:
        return shape(new) == shape(old) and free_variables(new) <= free_variables(old)
    except (IllFormed, Unsupported, AttributeError):
        return False

"""The expressions that symcheck judges: SymPy nodes that stay exactly as written.

SymPy's own nodes evaluate, which erases mistakes (`B*B**-1` becomes `I` for any `B`). These
never do. Besides them, an adopted expression holds only rationals and `CONSTANTS`.
A scalar is a 1x1 matrix, vectors are columns, and positions count from 1.
"""

import atexit
import inspect
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Any, ClassVar, Self, TypeAlias
from weakref import WeakValueDictionary

import sympy
from sympy import S
from sympy.core.symbol import Str

from symcheck.core.errors import Unsupported
from symcheck.core.roles import SLOT as SLOT
from symcheck.core.roles import Role as Role

Expr: TypeAlias = sympy.Expr

ZERO, ONE, INFINITY = S.Zero, S.One, S.Infinity
CONSTANTS = (S.Pi, S.Exp1, S.ImaginaryUnit, S.Infinity)

# Equal expressions are one object, which makes comparing and hashing them cheap.
_MADE: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()
atexit.register(_MADE.clear)  # later, SymPy could no longer hash a key to remove it
# Making one costs ten times as much as finding it, and most are soon asked for again.
_RECENT: deque[Expr] = deque(maxlen=10_000)


class Relation(StrEnum):
    """A relation sign; the value is its LaTeX."""

    EQ = "="
    NE = r"\ne"
    LT = "<"
    LE = r"\le"
    GT = ">"
    GE = r"\ge"
    APPROX = r"\approx"


class Domain(StrEnum):
    """Where a variable's entries lie."""

    REAL = "real"
    POSITIVE = "positive"
    NONNEGATIVE = "non-negative"
    INTEGER = "integer"
    WHOLE = "whole"  # 0, 1, 2, ...
    NATURAL = "natural"  # 1, 2, 3, ...
    COMPLEX = "complex"

    __hash__ = str.__hash__  # that of `Enum` is the slowest part of finding a variable

    @property
    def is_integer(self) -> bool:
        return self in (Domain.INTEGER, Domain.WHOLE, Domain.NATURAL)


def expression(value: object) -> Expr:
    """A Python number or SymPy object as a SymPy object. Text is never parsed."""
    if isinstance(value, sympy.Basic):
        return value
    try:
        return sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise TypeError(f"{value!r} is not a number or a SymPy expression") from None


class AsWritten(sympy.Expr):  # type: ignore[misc]
    """Operators that record what was typed, where SymPy's would simplify it."""

    _op_priority = 100.0
    _iterable = False
    __iter__ = None
    is_number = False
    is_square = None  # SymPy's Trace asks; shapes are checked when a statement is judged

    @property
    def is_Matrix(self) -> bool:
        return not self.is_commutative

    def __eq__(self, other: object) -> bool:
        return self is other  # each is made only once

    __hash__ = object.__hash__

    def __add__(self, other: object) -> Expr:
        return Plus(*_operands(Plus, self), expression(other))

    def __radd__(self, other: object) -> Expr:
        return Plus(expression(other), self)

    def __sub__(self, other: object) -> Expr:
        return self + Negative(expression(other))

    def __rsub__(self, other: object) -> Expr:
        return Plus(expression(other), Negative(self))

    def __neg__(self) -> Expr:
        return Negative(self)

    def __mul__(self, other: object) -> Expr:
        return Times(*_operands(Times, self), expression(other))

    def __rmul__(self, other: object) -> Expr:
        # SymPy's Sum multiplies its summand by 1.
        return self if other == 1 else Times(expression(other), self)

    __matmul__, __rmatmul__ = __mul__, __rmul__

    def __truediv__(self, other: object) -> Expr:
        return Ratio(self, expression(other))

    def __rtruediv__(self, other: object) -> Expr:
        return Ratio(expression(other), self)

    def __pow__(self, other: object) -> Expr:
        return Inverse(self) if other == -1 else Power(self, expression(other))

    def __rpow__(self, other: object) -> Expr:
        return Power(expression(other), self)

    def __xor__(self, other: object) -> Expr:
        raise TypeError("^ is no power in Python: write **, or .T for a transpose")

    def __abs__(self) -> Expr:
        return Apply("abs", self)

    def __lt__(self, other: object) -> Any:
        return sympy.Lt(self, expression(other), evaluate=False)

    def __le__(self, other: object) -> Any:
        return sympy.Le(self, expression(other), evaluate=False)

    def __gt__(self, other: object) -> Any:
        return sympy.Gt(self, expression(other), evaluate=False)

    def __ge__(self, other: object) -> Any:
        return sympy.Ge(self, expression(other), evaluate=False)

    def __getitem__(self, key: Any) -> Expr:
        """`x[i]`, `A[i, j]`, the row `A[i, :]` or the column `A[:, j]`, counting from 1."""
        keys = key if isinstance(key, tuple) else (key,)
        match keys:
            case (row, slice(start=None, stop=None, step=None)):
                return Row(self, expression(row))
            case (slice(start=None, stop=None, step=None), column):
                return Column(self, expression(column))
        is_sequence = isinstance(self, Variable) and self.role is Role.SEQUENCE
        return (Member if is_sequence else Entry)(self, *map(expression, keys))

    @property
    def T(self) -> Expr:
        return Transpose(self)

    def inv(self) -> Expr:
        return Inverse(self)

    def pinv(self) -> Expr:
        return Pseudoinverse(self)

    def trace(self) -> Expr:
        return Trace(self)

    def det(self) -> Expr:
        return Determinant(self)

    # What SymPy's `trace` and `det` call.
    _eval_trace, _eval_determinant = trace, det

    def norm(self) -> Expr:
        """Euclidean for a vector, Frobenius for a matrix."""
        return Norm(self, "")

    def diff(self, *variables: Expr) -> Expr:
        result: Expr = self
        for variable in variables:
            result = Derivative(result, variable)
        return result


def _operands(kind: type[Expr], node: Expr) -> tuple[Expr, ...]:
    return tuple(node.args) if type(node) is kind else (node,)


class Variable(AsWritten, sympy.Symbol):  # type: ignore[misc]
    """A name with its declaration. `name` is LaTeX; the shape is that of one value.

    What may never be forgotten (random, complex) is declared here and not as a fact,
    because proofs are free to leave facts out.
    """

    name: str
    rows: Expr
    cols: Expr
    domain: Domain
    role: Role
    random: bool

    def __new__(
        cls,
        name: str,
        rows: Expr = ONE,
        cols: Expr = ONE,
        domain: Domain = Domain.REAL,
        role: Role = Role.VALUE,
        random: bool = False,
    ) -> "Variable":
        return _variable(name, expression(rows), expression(cols), domain, role, random)

    def _hashable_content(self) -> tuple[object, ...]:
        return self.name, self.rows, self.cols, self.domain, self.role, self.random

    def __getnewargs_ex__(self) -> tuple[tuple[object, ...], dict[str, object]]:
        return self._hashable_content(), {}

    def but(self, **changes: Any) -> "Variable":
        """The same variable with part of its declaration changed."""
        fields = ("name", "rows", "cols", "domain", "role", "random")
        return Variable(*map(changes.get, fields, self._hashable_content()))

    def __call__(self, *arguments: object) -> Expr:
        return Call(self, *map(expression, arguments))


def _variable(*declaration: Any) -> Variable:
    made: Variable | None = _MADE.get(declaration)
    if made is None:
        name, rows, cols = declaration[:3]
        # SymPy is told nothing about the domain, so that it simplifies nothing with it.
        new: Variable = sympy.Symbol.__xnew__(Variable, name, commutative=rows == cols == ONE)
        new.rows, new.cols, new.domain, new.role, new.random = declaration[1:]
        made = _MADE[declaration] = new
        _RECENT.append(new)
    return made


class Node(AsWritten):
    """An operation. A subclass lists its arguments, in order, as annotations.

    A last field of type `tuple[Expr, ...]` takes the rest. A `str` field is kept as `Str`.
    """

    makes_matrix: ClassVar[bool] = False
    _children: tuple[Expr, ...]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        fields = inspect.get_annotations(cls)
        for position, (name, kind) in enumerate(fields.items()):
            setattr(cls, name, property(_field_reader(position, kind)))

    def __new__(cls, *args: Any) -> Self:
        key = (cls, *[part if isinstance(part, sympy.Basic) else _argument(part) for part in args])
        node: Self | None = _MADE.get(key)
        if node is None:
            node = _MADE[key] = sympy.Expr.__new__(*key)
            node._children = tuple([part for part in key[1:] if isinstance(part, sympy.Expr)])
            _RECENT.append(node)
        return node

    def _eval_is_commutative(self) -> bool | None:
        # Never False, from which SymPy would conclude "not zero" and "not real".
        scalar = not self.makes_matrix and all(part.is_commutative for part in children(self))
        return True if scalar else None


_text = lru_cache(maxsize=5_000)(Str)


def _argument(value: Any) -> sympy.Basic:
    return _text(str(value)) if isinstance(value, str) else expression(value)


def _field_reader(position: int, kind: Any) -> Callable[[Node], Any]:
    if kind == tuple[Expr, ...]:
        return lambda node: node._args[position:]
    if kind in (str, Relation):
        return lambda node: kind(node._args[position].name)
    return lambda node: node._args[position]


# Arithmetic


class Decimal(Node):
    """A number with the count of places it was written to, which matters after `\\approx`."""

    value: Expr
    places: Expr


class Plus(Node):
    terms: tuple[Expr, ...]


class Negative(Node):
    body: Expr


class Times(Node):
    """A product of scalars and matrices: see `shapes.chains`."""

    factors: tuple[Expr, ...]


class Ratio(Node):
    numerator: Expr
    denominator: Expr


class Power(Node):
    """Defined for base > 0; for base 0 if exponent >= 0 (0^0 = 1); else for integer exponents."""

    base: Expr
    exponent: Expr


class Apply(Node):
    """A scalar function from `functions.FUNCTIONS`."""

    function: str
    arguments: tuple[Expr, ...]


class Indicator(Node):
    """1 if the relation holds, else 0. With `=` it is the Kronecker delta."""

    left: Expr
    relation: Relation
    right: Expr


class Cases(Node):
    """Condition, value, condition, value, ...: the first value whose condition is not 0.

    Conditions are made of indicators, and "otherwise" is 1. Undefined if none holds.
    """

    parts: tuple[Expr, ...]


# Sequences and unknown functions


class Member(Node):
    sequence: Variable
    indices: tuple[Expr, ...]


class Call(Node):
    function: Variable
    arguments: tuple[Expr, ...]


class PythonFunction(sympy.Atom):  # type: ignore[misc]
    function: Callable[..., Any]

    def __new__(cls, function: Callable[..., Any]) -> Self:
        made: Self = sympy.Atom.__new__(cls)
        made.function = function
        return made

    def _hashable_content(self) -> tuple[object, ...]:
        return (id(self.function),)


class Computed(Node):
    """What a user's Python function returns, of the shape stated. It can only be sampled."""

    code: PythonFunction
    rows: Expr
    cols: Expr
    arguments: tuple[Expr, ...]


# Matrices


class Transpose(Node):
    body: Expr


class Inverse(Node):
    body: Expr


class Pseudoinverse(Node):
    body: Expr


class Trace(Node):
    body: Expr


class Determinant(Node):
    body: Expr


class Rank(Node):
    body: Expr


class Norm(Node):
    """`kind` is the subscript: "" or "F" (root of the sum of squares), "2", "1" or "inf".

    The last three are operator norms unless the body is a vector.
    """

    body: Expr
    kind: str


class Identity(Node):
    makes_matrix = True
    size: Expr


class Ones(Node):
    makes_matrix = True
    rows: Expr
    cols: Expr


class Zeros(Node):
    makes_matrix = True
    rows: Expr
    cols: Expr


class Block(Node):
    """A matrix written out, row by row, in scalars or blocks. `width` counts cells in a row."""

    makes_matrix = True
    width: Expr
    cells: tuple[Expr, ...]

    @classmethod
    def of(cls, rows: Sequence[Sequence[object]]) -> "Block":
        if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
            raise Unsupported("every row of a matrix needs the same number of cells")
        return cls(len(rows[0]), *(expression(cell) for row in rows for cell in row))

    @property
    def grid(self) -> list[tuple[Expr, ...]]:
        width = int(self.width)
        return [self.cells[start : start + width] for start in range(0, len(self.cells), width)]


class Kronecker(Node):
    left: Expr
    right: Expr


class Hadamard(Node):
    left: Expr
    right: Expr


class Vec(Node):
    """The columns, stacked."""

    body: Expr


class Diag(Node):
    """The diagonal matrix of a vector, or the diagonal of a square matrix as a column."""

    body: Expr


class Entry(Node):
    """One index for a row or column vector, two for a matrix. Undefined out of range."""

    body: Expr
    indices: tuple[Expr, ...]


class Row(Node):
    """A row of a matrix, as a row."""

    body: Expr
    index: Expr


class Column(Node):
    body: Expr
    index: Expr


# Binders. The domain of the bound variable is ignored: its range alone counts.


class Binder(Node):
    """`variable` is bound in `body`, and in no other argument."""

    body: Expr
    variable: Variable


class Ranged(Binder):
    body: Expr
    variable: Variable
    low: Expr
    high: Expr


class Sum(Ranged):
    """Over the integers from low to high; 0 if high < low."""


class Product(Ranged):
    """Of scalars, over the integers from low to high; 1 if high < low."""


class Integral(Ranged):
    """Over a scalar, and oriented: swapping the ends changes the sign."""


class Limit(Binder):
    """`side` is "+", "-", or "" for both. An integer variable tends to infinity in integers."""

    body: Expr
    variable: Variable
    target: Expr
    side: str


class Where(Binder):
    """The body at `variable = value`, put in after any derivative in the body is taken."""

    body: Expr
    variable: Variable
    value: Expr


class Derivative(Node):
    """Partial, by a variable, a member of a sequence or an entry of a variable.

    A gradient has its variable's shape; a column by a column is the Jacobian. It is defined
    where every part of the body that depends on the variable is differentiable.
    """

    body: Expr
    by: Expr


# Moments, over the variables declared random


class Expectation(Node):
    body: Expr


class Variance(Node):
    """Of a scalar, or the covariance matrix of a column."""

    body: Expr


class Covariance(Node):
    left: Expr
    right: Expr


# Probability. `prepare` translates these into the nodes above, so no engine meets them.


class Law(Node):
    """A named family with its parameters, or an unknown law such as `q` with its subscripts."""

    name: str
    parameters: tuple[Expr, ...]


class Outcome(Node):
    """That a random quantity, or its member at these indices, has a value."""

    quantity: str
    value: Expr
    indices: tuple[Expr, ...]


class Chance(Node):
    """The probability or density of the first `count` outcomes, given the others."""

    law: Law
    count: Expr
    outcomes: tuple[Expr, ...]

    @property
    def asked(self) -> tuple[Outcome, ...]:
        return self.outcomes[: int(self.count)]

    @property
    def given(self) -> tuple[Outcome, ...]:
        return self.outcomes[int(self.count) :]


class Total(Binder):
    """The sum or, as `sign` says, the integral over all values of a variable of any shape."""

    body: Expr
    variable: Variable
    sign: str


class Mean(Node):
    """The mean under a law. If `weight` asks for no outcome, the problem shows what is random."""

    body: Expr
    weight: Chance


class Measure(Node):
    """An entropy or the like, as LaTeX, and what it means unless a fact says otherwise."""

    text: str
    meaning: Expr


class UpTo(Node):
    """A side of a claim: the body up to a "factor" or "constant", or its "argmin" or "argmax"."""

    kind: str
    body: Expr
    variables: tuple[Expr, ...]


def children(node: Expr) -> Sequence[Expr]:
    """The arguments that are expressions."""
    if isinstance(node, Node):
        return node._children
    return [argument for argument in node.args if isinstance(argument, sympy.Expr)]


def walk(node: Expr) -> Iterator[Expr]:
    """Every distinct subexpression once, parents first, left to right."""
    return iter(_subexpressions(node))


@lru_cache(maxsize=5_000)
def _subexpressions(node: Expr) -> tuple[Expr, ...]:
    seen: dict[Expr, None] = {}
    pending = [node]
    while pending:
        current = pending.pop()
        if current not in seen:
            seen[current] = None
            pending += children(current)[::-1]
    return tuple(seen)


def difference(left: Expr, right: Expr) -> Expr:
    return left if right == ZERO else Plus(left, Negative(right))

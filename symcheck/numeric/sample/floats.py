"""The residuals of equations in floats, at many points at once: for searching, never for judging.

The equations are recorded once as a list of NumPy calls. Whatever is linear in the unknowns is
left to the exact evaluator, so that only a few kinds of node need a rule here.
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from functools import partial, reduce
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np
from flint import acb

from symcheck.core import nodes as n
from symcheck.core.conditions import is_finite, literal
from symcheck.core.nodes import Expr, Variable
from symcheck.core.scope import free_variables, is_random
from symcheck.core.shapes import chains, is_scalar
from symcheck.core.statements import Claim
from symcheck.numeric.evaluate.code import evaluate
from symcheck.numeric.evaluate.degree import degree, is_euclidean
from symcheck.numeric.evaluate.matrices import entries, matrix, position
from symcheck.numeric.evaluate.scalars import Dual, Scalar, Value, ball, integer, primal
from symcheck.numeric.evaluate.scope import Scope
from symcheck.numeric.sample.instances import instances
from symcheck.numeric.sample.systems import Equation
from symcheck.numeric.sample.world import Varying, World

Array: TypeAlias = Any  # the first axis counts points; a value has two more, for rows and columns
WORK_OF_A_CALL = 2


class NoRule(Exception):
    """A node is not linear in the unknowns, and has no rule in floats."""


def to_float(number: Scalar) -> float | complex:
    return complex(number) if type(number) is acb else float(ball(number))


class Recording:
    """Raises `NoRule` if the equations cannot be recorded."""

    def __init__(
        self, system: Sequence[Equation], world: World, unknowns: Collection[Variable]
    ) -> None:
        self._view, self._unknowns = Varying(world, unknowns), frozenset(unknowns)
        self._budget = world.budget
        self._columns: dict[int, int] = {}  # of the view's cells that the equations depend on
        self._calls: list[tuple[Callable[..., Array], Sequence[int]]] = []
        self._recorded: dict[Hashable, int] = {}
        self._gaps = [
            self._gap(equation, scope, target)
            for equation in system
            for scope, target in zip(
                instances(equation.requirement, self._view),
                equation.targets or repeat(None),
                strict=False,
            )
        ]
        self.cells = [self._view.cells[key] for key in self._columns]

    def errors(self, moves: Array) -> Array:
        """A row of residuals for each row of changes to the cells; NaN where there is none."""
        self._budget.spend(len(self._calls) * (WORK_OF_A_CALL + len(moves) // 16))
        values = [moves]
        for call, arguments in self._calls:
            values.append(call(*[values[at] for at in arguments]))
        gaps = [np.ascontiguousarray(values[at]).reshape(len(values[at]), -1) for at in self._gaps]
        parts = [gap.view(float) for gap in gaps]  # a complex entry becomes two
        return np.concatenate([np.broadcast_to(x, (len(moves), x.shape[1])) for x in parts], axis=1)

    def _call(self, call: Callable[..., Array], *arguments: int) -> int:
        self._calls.append((call, arguments))
        return len(self._calls)

    def _gap(self, equation: Equation, scope: Scope, target: Value) -> int:
        statement = equation.requirement.statement
        parts = [self._node(part, scope) for part in statement.parts]
        gap = self._call(np.subtract, *parts) if isinstance(statement, Claim) else parts[0]
        return gap if target is None else self._call(np.subtract, gap, self._linear(target))

    def _linear(self, value: Value) -> int:
        cells, size = entries(value), matrix(value).shape
        start = np.array([to_float(primal(x)) for x in cells]).reshape(1, *size)
        slopes = [x.slopes if type(x) is Dual else {} for x in cells]
        keys: list[Any] = list(dict.fromkeys(key for own in slopes for key in own))
        if not keys:
            return self._call(lambda: start)
        columns = np.array([self._columns.setdefault(key, len(self._columns)) for key in keys])
        table = np.array([[to_float(x[key]) if key in x else 0 for x in slopes] for key in keys])
        return self._call(lambda moves: start + (moves[:, columns] @ table).reshape(-1, *size), 0)

    def _node(self, node: Expr, scope: Scope) -> int:
        is_local = is_random(node) or not free_variables(node).isdisjoint(scope.bound)
        key = node, scope if is_local else None
        if key not in self._recorded:
            is_linear = degree(node, self._unknowns) <= 1
            at = self._linear(evaluate(node, scope)) if is_linear else self._curved(node, scope)
            self._recorded[key] = at
        return self._recorded[key]

    def _curved(self, node: Expr, scope: Scope) -> int:
        def apply(call: Callable[..., Array], *parts: Expr) -> int:
            return self._call(call, *[self._node(part, scope) for part in parts])

        def whole(part: Expr) -> int:
            return integer(evaluate(part, scope))

        match node:
            case n.Times():
                return self._call(_product, *[apply(_chain, *run) for run in chains(node)])
            case n.Power() if is_scalar(node.base):
                return apply(np.power, *node.args)
            case n.Power() if (exponent := literal(node.exponent)) and exponent.is_Integer:
                return apply(partial(np.linalg.matrix_power, n=int(exponent)), node.base)
            case n.Apply() if node.function in _FUNCTIONS:
                return apply(_FUNCTIONS[node.function], *node.arguments)
            case n.Norm() if is_euclidean(node):
                return apply(partial(np.linalg.norm, axis=(1, 2), keepdims=True), node.body)
            case n.Block():
                return apply(partial(_block, int(node.width)), *node.cells)
            case n.Entry():
                return apply(partial(_entry, [evaluate(x, scope) for x in node.indices]), node.body)
            case n.Sum() | n.Product() if is_finite(node) and whole(node.low) <= whole(node.high):
                low, count = evaluate(node.low, scope), whole(node.high) - whole(node.low) + 1
                scope.spend(count)
                inner = (scope.bind(node.variable, low + at) for at in range(count))
                terms = [self._node(node.body, each) for each in inner]
                return self._call(_sum if isinstance(node, n.Sum) else _product, *terms)
            case n.Expectation():
                terms = [
                    self._call(
                        _product, self._node(node.body, x), self._linear(x.outcome.probability)
                    )
                    for x in scope.outcomes()
                ]
                return self._call(_sum, *terms)
            case n.Variance() | n.Covariance():
                left, right = node.args[0], n.Transpose(node.args[-1])
                means = n.Times(n.Expectation(left), n.Expectation(right))
                return apply(np.subtract, n.Expectation(n.Times(left, right)), means)
        if type(node) not in _OPERATIONS:
            raise NoRule
        return apply(_OPERATIONS[type(node)], *node.args)


def _sum(*terms: Array) -> Array:
    return reduce(np.add, terms)


def _product(*factors: Array) -> Array:
    return reduce(np.multiply, factors)


def _chain(*factors: Array) -> Array:
    return reduce(np.matmul, factors)


def _entry(indices: Sequence[Scalar], value: Array) -> Array:
    value = value.reshape(len(value), -1, 1) if len(indices) == 1 else value
    return value[:, *map(position, indices, value.shape[1:])].reshape(-1, 1, 1)


def _block(width: int, *cells: Array) -> Array:
    full = [np.broadcast_to(x, (max(map(len, cells)), *x.shape[1:])) for x in cells]
    rows = [np.concatenate(full[at : at + width], axis=2) for at in range(0, len(full), width)]
    return np.concatenate(rows, axis=1)


_OPERATIONS: dict[type, Callable[..., Array]] = {
    n.Plus: _sum,
    n.Negative: np.negative,
    n.Ratio: np.divide,
    n.Hadamard: np.multiply,
    n.Transpose: lambda x: x.swapaxes(1, 2),
    n.Inverse: np.linalg.inv,
    n.Determinant: lambda x: np.linalg.det(x).reshape(-1, 1, 1),
    n.Trace: lambda x: np.trace(x, axis1=1, axis2=2).reshape(-1, 1, 1),
}
_FUNCTIONS: dict[str, Callable[..., Array]] = {
    name: getattr(np, name)
    for name in "exp log sqrt abs sin cos tan sinh cosh tanh arcsin arccos arctan conjugate".split()
}

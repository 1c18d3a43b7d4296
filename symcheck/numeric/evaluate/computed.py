"""A user's Python function, called on floats. Its result is a ball that allows for rounding."""

from typing import Any

import numpy as np
from flint import arb

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.shapes import shape
from symcheck.numeric.evaluate import matrices
from symcheck.numeric.evaluate.failures import Undefined
from symcheck.numeric.evaluate.matrices import Matrix, entries
from symcheck.numeric.evaluate.scalars import Dual, Scalar, Value, integer, real
from symcheck.numeric.evaluate.scope import Scope

RELATIVE_ERROR = 1e-9
ABSOLUTE_ERROR = 1e-11
NUDGE = 1e-13  # the inputs are moved this much, to see how far rounding them moves the result
NUDGE_MARGIN = 100
WORK_OF_A_CALL = 300


def computed(scope: Scope, node: n.Computed, rows: Scalar, cols: Scalar, *values: Value) -> Matrix:
    scope.spend(WORK_OF_A_CALL)
    size = matrices.dimensions(rows, cols)
    pairs = list(zip(node.arguments, values, strict=True))
    result = _call(node, [_as_python(part, value, 0.0) for part, value in pairs], size)
    nudged = _call(node, [_as_python(part, value, NUDGE) for part, value in pairs], size)
    error = RELATIVE_ERROR * np.abs(result).max() + NUDGE_MARGIN * np.abs(result - nudged).max()
    radius = float(error) + ABSOLUTE_ERROR
    return matrices.shaped((arb(float(cell), radius) for cell in result.flat), *size)


def _as_python(node: n.Expr, value: Value, nudge: float) -> Any:
    """An int for a whole variable, a float, a flat array for a column, or else a 2-D array."""
    if any(type(cell) is Dual for cell in entries(value)):
        raise Unsupported("a Python function cannot be differentiated or solved for")
    if type(value) is not np.ndarray and isinstance(node, n.Variable) and node.domain.is_integer:
        return integer(value)
    cells = np.array([float(real(cell)) for cell in entries(value)])
    # The nudge depends on the value alone, which keeps zeros, ones, ties and symmetry.
    cells *= 1 + nudge * np.sin(1000 * np.abs(cells)) * (np.abs(cells) != 1)
    if type(value) is not np.ndarray:
        return float(cells[0])
    return cells if shape(node).cols == n.ONE else cells.reshape(value.shape)


def _call(node: n.Computed, arguments: list[Any], size: tuple[int, int]) -> Any:
    function = node.code.function
    name = getattr(function, "__name__", "the Python function")
    try:
        with np.errstate(all="ignore"):
            result = np.asarray(function(*arguments), dtype=float)
    except (ArithmeticError, ValueError) as error:
        raise Undefined(f"{name} raises {type(error).__name__}: {error}") from error
    except Exception as error:
        raise Unsupported(f"{name} raises {type(error).__name__}: {error}") from error
    if [k for k in result.shape if k != 1] != [k for k in size if k != 1]:
        raise Unsupported(f"{name} returns an array of shape {result.shape}, and not {size}")
    if not np.isfinite(result).all():
        raise Undefined(f"{name} returns a number that is not finite")
    return result.reshape(size)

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

# Powers of the result's machine epsilon: 4e-10, 1e-11 and 3e-13 for a float64.
RELATIVE_ERROR, ABSOLUTE_ERROR = 0.6, 0.7
NUDGE = 0.8  # the inputs are moved this much, to see how far rounding them moves the result
NUDGE_MARGIN = 100
WORK_OF_A_CALL = 300


def computed(scope: Scope, node: n.Computed, rows: Scalar, cols: Scalar, *values: Value) -> Matrix:
    scope.spend(WORK_OF_A_CALL)
    size = matrices.dimensions(rows, cols)
    pairs = list(zip(node.arguments, values, strict=True))

    def call(nudge: float) -> tuple[Any, float]:
        return _call(node, [_as_python(x, value, nudge) for x, value in pairs], size)

    result, epsilon = call(0.0)
    nudged, finer = call(epsilon**NUDGE)
    if finer < epsilon:  # the first result was a float32 by chance
        epsilon, (nudged, _) = finer, call(finer**NUDGE)
    rounding = epsilon**RELATIVE_ERROR * np.abs(result).max() + epsilon**ABSOLUTE_ERROR
    radius = float(rounding + NUDGE_MARGIN * np.abs(result - nudged).max())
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


def _call(node: n.Computed, arguments: list[Any], size: tuple[int, int]) -> tuple[Any, float]:
    """The result in float64, and the machine epsilon of the type that it was worked out in."""
    function = node.code.function
    name = getattr(function, "__name__", "the Python function")
    try:
        with np.errstate(all="ignore"):
            returned = np.asarray(function(*arguments))
            result = returned.astype(float)
            # A float32 often comes back as a Python float, as from `loss.item()`.
            if returned.dtype == float and (result.astype(np.float32) == result).all():
                returned = result.astype(np.float32)
    except (ArithmeticError, ValueError) as error:
        raise Undefined(f"{name} raises {type(error).__name__}: {error}") from error
    except Exception as error:
        raise Unsupported(f"{name} raises {type(error).__name__}: {error}") from error
    if [k for k in result.shape if k != 1] != [k for k in size if k != 1]:
        raise Unsupported(f"{name} returns an array of shape {result.shape}, and not {size}")
    if not np.isfinite(result).all():
        raise Undefined(f"{name} returns a number that is not finite")
    is_short = returned.dtype in (np.float16, np.float32)
    return result.reshape(size), float(np.finfo(returned.dtype if is_short else float).eps)

"""The square root with positive eigenvalues, of a matrix that has such, as balls."""

import numpy as np
from flint import acb, acb_mat, arb, arb_mat, ctx

from symcheck.core.errors import Unsupported
from symcheck.numeric.evaluate import matrices
from symcheck.numeric.evaluate.failures import Imprecise, Undefined, Unsettled
from symcheck.numeric.evaluate.matrices import Matrix, each, entries
from symcheck.numeric.evaluate.scalars import Dual, Scalar, is_complex, may_be_zero, widened

MOST_STEPS = 60


def square_root(value: Matrix) -> Matrix:
    if any(type(cell) is Dual or is_complex(cell) for cell in entries(value)):
        raise Unsupported("the root of a matrix cannot be differentiated, solved for or complex")
    is_symmetric = all(map(may_be_zero, entries(value - value.T)))
    return _definite_root(value) if is_symmetric else _root_by_eigenvalues(value)


def _root_by_eigenvalues(value: Matrix) -> Matrix:
    """A product of positive definite matrices has a root, though it is not symmetric."""
    try:
        roots, left, right = acb_mat(each(acb, value).tolist()).eig(left=True, right=True)
    except ValueError:
        raise Unsettled("a matrix under a root has a repeated eigenvalue") from None
    if not all(root.real > 0 and root.imag.contains(0) for root in roots):
        raise Undefined("a matrix under a root has an eigenvalue that is not positive")
    spectrum = matrices.diagonal_matrix([root.sqrt() for root in roots])
    return each(lambda cell: cell.real, _array(right) @ spectrum @ _array(left))


def _definite_root(value: Matrix) -> Matrix:
    """By the Denman-Beavers iteration."""
    if not _is_definite(value):
        raise Undefined("a matrix under a root is not positive definite")
    root, dual = (
        arb_mat(each(arb, x).tolist()).mid() for x in (value, matrices.identity(len(value)))
    )
    for _ in range(MOST_STEPS):
        before = root
        try:
            root, dual = ((root + dual.inv()) / 2).mid(), ((dual + root.inv()) / 2).mid()
        except ZeroDivisionError:
            raise Imprecise from None
        if _size(_array(root - before)) < _size(_array(root)) * arb(2) ** (-ctx.prec // 2):
            break
    found = _array((root + root.transpose()).mid() / 2)
    if not _is_definite(found):
        raise Imprecise
    # For positive definite X, |X - sqrt(A)| <= |X^2 - A| / (the least eigenvalue of X).
    error = _size(found @ found - value) * _size(matrices.inverse(found))
    return each(lambda cell: widened(cell, error.abs_upper()), found)


def _is_definite(value: Matrix) -> bool:
    return all(pivot > 0 for pivot in matrices.pivot_signs(value))


def _array(value: arb_mat | acb_mat) -> Matrix:
    return np.array(value.tolist(), dtype=object)


def _size(value: Matrix) -> Scalar:
    """At least the Frobenius norm."""
    return sum(arb(cell).abs_upper() for cell in entries(value))

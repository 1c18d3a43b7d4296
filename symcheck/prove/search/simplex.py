"""Non-negative solutions of linear equations, exactly."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction

from flint import fmpq

from symcheck.prove.normal.polynomial import Number


def nonnegative_combination(
    columns: Sequence[Mapping[Hashable, Number]],
    target: Mapping[Hashable, Number],
    spend: Callable[[int], None],
) -> dict[int, Fraction] | None:
    """Weights of the columns that add up to the target: the simplex method, with Bland's rule."""
    count = len(columns)
    equations: dict[Hashable, dict[int, fmpq]] = {key: {} for key in target}
    for at, column in enumerate([*columns, target]):
        for key, value in column.items():
            sign = -1 if target.get(key, 0) < 0 else 1
            equations.setdefault(key, {})[at] = fmpq(sign * value.numerator, value.denominator)
    rows = list(equations.values())
    basis = [count + 1 + at for at in range(len(rows))]  # artificial, and never to return
    cost: dict[int, fmpq] = {}
    for row in rows:
        _add(cost, row, fmpq(1))
    while cost.get(count):
        entering = min((at for at, value in cost.items() if value > 0 and at < count), default=None)
        if entering is None:
            return None
        usable = (r for r, row in enumerate(rows) if row.get(entering, 0) > 0)
        leaving = min(usable, key=lambda r: (rows[r].get(count, 0) / rows[r][entering], basis[r]))
        pivot = {at: value / rows[leaving][entering] for at, value in rows[leaving].items()}
        for row in (*rows, cost):
            if entering in row:
                spend(1 + len(pivot) // 2)
                _add(row, pivot, -row[entering])
        rows[leaving], basis[leaving] = pivot, entering
    weights = {at: row[count] for at, row in zip(basis, rows, strict=True) if count in row}
    return {at: Fraction(int(x.p), int(x.q)) for at, x in weights.items()}


def _add(into: dict[int, fmpq], other: dict[int, fmpq], scale: fmpq) -> None:
    for key, value in other.items():
        if updated := into.pop(key, 0) + value * scale:
            into[key] = updated

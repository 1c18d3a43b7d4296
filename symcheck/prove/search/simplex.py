"""Non-negative solutions of linear equations, exactly."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction

from symcheck.prove.normal.polynomial import Number


def nonnegative_combination(
    columns: Sequence[Mapping[Hashable, Number]],
    target: Mapping[Hashable, Number],
    spend: Callable[[int], None],
) -> dict[int, Fraction] | None:
    """Weights of the columns that add up to the target: the simplex method, with Bland's rule."""
    count = len(columns)
    equations: dict[Hashable, dict[int, Fraction]] = {key: {} for key in target}
    for at, column in enumerate([*columns, target]):
        for key, value in column.items():
            equations.setdefault(key, {})[at] = Fraction(
                value * (-1 if target.get(key, 0) < 0 else 1)
            )
    rows = list(equations.values())
    basis = [count + 1 + at for at in range(len(rows))]  # artificial, and never to return
    cost: dict[int, Fraction] = {}
    for row in rows:
        _add(cost, row, Fraction(1))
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
    return {at: row[count] for at, row in zip(basis, rows, strict=True) if count in row}


def _add(into: dict[int, Fraction], other: dict[int, Fraction], scale: Fraction) -> None:
    for key, value in other.items():
        if updated := into.pop(key, 0) + value * scale:
            into[key] = updated

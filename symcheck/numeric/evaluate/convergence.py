"""What limits, series and integrals share: sizes of values, and margins of error."""

from flint import arb, ctx

from symcheck.numeric.evaluate.matrices import each, entries
from symcheck.numeric.evaluate.scalars import Dual, Scalar, Value, ball, widened

PRECISION = 256
SAFETY = 16  # an error is taken to be this many times its estimate


def is_careful() -> bool:
    """A second opinion is asked for by raising the precision."""
    return bool(ctx.prec > PRECISION)


def size_of(value: Value) -> Scalar:
    """An exact bound on every entry and every slope."""
    if type(value) is arb:
        return value.abs_upper()
    if type(value) is Dual:
        return max(map(size_of, (value.value, *value.slopes.values())))
    cells = entries(value)
    return ball(value).abs_upper() if cells[0] is value else max(map(size_of, cells))


def as_balls(value: Value) -> Value:
    return each(lambda x: x.map(as_balls) if type(x) is Dual else ball(x), value)


def with_error(value: Value, estimate: Scalar) -> Value:
    return each(lambda x: widened(x, (estimate * SAFETY).abs_upper()), value)

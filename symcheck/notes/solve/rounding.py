"""Numbers that are right to the digits shown."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from math import log10

from symcheck.core.verdict import Assignment
from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.latex.tree import Tree
from symcheck.notes.solve.trials import Trial
from symcheck.notes.steps.symbols import variables

_LONGEST_EXPONENT = 4  # characters; 1e+1000000000 would take hours to write out
_MOST_ROUNDED = 40
_CUT_SHORT = Decimal("0.999")  # of the last place
_ROUGHLY = Fraction(1, 20)  # how far off an approximation may be, whatever its digits
_MOST_EXACT = 1000  # a larger whole number may be rounded to the zeros that end it
_FLOATING = Fraction(1, 10**15)  # of a number that a computer worked out
_FAR = Fraction(5)
_ROUNDED = "the sides agree only to the digits shown, so it was taken to be rounded"


def as_rounded(link: t.Chain) -> t.Chain | None:
    """In a note, a decimal that ends a calculation is right to the digits shown."""
    last = link.sides[1].body if isinstance(link.sides[1], t.Signed) else link.sides[1]
    if (
        link.signs[0].text == "="
        and isinstance(last, t.Number)
        and len(last.text.partition(".")[2]) > 1
    ):
        return replace(link, signs=(replace(link.signs[0], text=r"\approx"),))
    return None


def rounding(trial: Trial) -> str | None:
    """To first order, each number that may be rounded moves the sides apart by its last place."""
    sides = _values(trial)
    if sides is None or trial.link.signs[0].text not in ("=", r"\approx"):
        return None
    gaps = [a - b for a, b in sides]
    slack = [Fraction(0)] * len(gaps)
    for number, step in _rounded_numbers(trial.link, *sides[0]):
        moved = trial.with_link(_with_value(trial.link, number, Decimal(number.text) + step))
        if moved.holds:
            return _ROUNDED
        now = _values(moved)
        if now and _names(moved) == _names(trial):
            moves = [abs(a - b - gap) for (a, b), gap in zip(now, gaps, strict=True)]
        else:
            moves = [abs(b) * Fraction(step / Decimal(number.text)) for _, b in sides]
        slack = [so_far + move for so_far, move in zip(slack, moves, strict=True)]
    put_in = (x for each in trial.premises if each.is_value for x in _inexact(each.tree))
    share = sum(Fraction(_last_place(x) / Decimal(x.text)) for x in put_in if Decimal(x.text))
    share += _FLOATING * any(_inexact(trial.link))
    slack = [own + abs(b) * share for own, (_, b) in zip(slack, sides, strict=True)]
    if trial.link.signs[0].text != "=":
        if _is_a_power_of_ten(trial.link.sides[1]) and not is_far(trial):
            return "the right side was taken for an order of magnitude"
        slack = [max(own, abs(b) * _ROUGHLY) for own, (_, b) in zip(slack, sides, strict=True)]
    return _ROUNDED if all(abs(gap) <= own for gap, own in zip(gaps, slack, strict=True)) else None


def _is_a_power_of_ten(side: Tree) -> bool:
    *ones, power = t.factors(side)
    is_power = isinstance(power, t.Script) and source(power.base) == "10"
    return is_power and all(source(x) == "1" for x in ones)


def gap_with(trial: Trial, number: t.Number, value: Decimal) -> tuple[Fraction, Fraction] | None:
    """How far apart the sides are at its point, as it is and with this value for the number."""
    moved = trial.with_link(_with_value(trial.link, number, value))
    before, after = _values(trial), _values(moved)
    if not (before and after and moved.fails and _names(moved) == _names(trial)):
        return None
    gaps = ((a - b, c - d) for (a, b), (c, d) in zip(before, after, strict=False))
    return next((pair for pair in gaps if pair[0]), None)


def is_far(trial: Trial) -> bool:
    """As when a unit follows the formula. A slip of the pen or in a sum comes closer."""
    sides = _values(trial) or []
    return any(a * b <= 0 or not 1 / _FAR < a / b < _FAR for a, b in sides if a != b)


def power_of_ten_apart(trial: Trial) -> int:
    """The nearest one, by which the left side is larger."""
    (left, right), *_ = _values(trial) or [(Fraction(0), Fraction(0))]
    ratio = left / right if left * right > 0 else Fraction(1)
    return round(log10(ratio.numerator) - log10(ratio.denominator))


def _names(trial: Trial) -> tuple[Assignment, ...]:
    return trial.verdict.point.values if trial.verdict.point else ()


def _values(trial: Trial) -> list[tuple[Fraction, Fraction]] | None:
    """Of the two sides where they differ, entry by entry, if all are real."""
    point = trial.verdict.point
    if point is None or point.right is None:
        return None
    left, right = (
        [x.replace("...", "") for row in side for x in row] for side in (point.left, point.right)
    )
    if len(left) != len(right) or any(
        len(x.partition("e")[2]) > _LONGEST_EXPONENT for x in left + right
    ):
        return None
    try:
        return [(Fraction(a), Fraction(b)) for a, b in zip(left, right, strict=True)] or None
    except ValueError:
        return None


def _rounded_numbers(
    link: t.Chain, exact: Fraction, shown: Fraction
) -> list[tuple[t.Number, Decimal]]:
    """Each with how far off it may be. A result may have been cut short, and not rounded."""
    before, after = ([*_inexact(side)] for side in link.sides)
    result = link.sides[1].body if isinstance(link.sides[1], t.Signed) else link.sides[1]
    carried = {x.text for x in before} & {x.text for x in after} if variables(link) else set()
    found = [(x, _last_place(x) / 2) for x in before if x.text not in carried]
    share = _CUT_SHORT if abs(exact) > abs(shown) else Decimal("0.5")
    found += [(x, _last_place(x) * share) for x in after if x.text not in carried]
    if isinstance(result, t.Number) and result.text.isdigit() and not variables(link):
        digits = result.text.rstrip("0")
        if len(digits) > 1 and digits != result.text and abs(exact) > _MOST_EXACT:
            found.append((result, Decimal(10) ** (len(result.text) - len(digits)) / 2))
        elif (
            exact.denominator != 1 and int(result.text) > 2 and _is_arithmetic(link.sides[0])
        ):  # up or down, as for a count
            found.append((result, _CUT_SHORT))
    return found[:_MOST_ROUNDED]


def _is_arithmetic(side: Tree) -> bool:
    return not any(isinstance(x, t.Integral | t.BigOperator | t.Derivative) for x in t.walk(side))


def _inexact(side: Tree) -> Iterator[t.Number]:
    """Decimals of two digits or three places, and what stands before % or a power of ten."""
    for part in t.walk(side):
        if isinstance(part, t.Number) and "." in part.text:
            is_long = len(part.text.replace(".", "").lstrip("0")) > 1
            yield from [part] * (is_long or len(part.text.partition(".")[2]) > 2)
        elif isinstance(part, t.Product) and len(part.factors) == 2:
            number, power = part.factors
            is_scientific = isinstance(power, t.Script) and source(power.base) == "10"
            is_share = source(power) == r"\%"
            if isinstance(number, t.Number) and number.text.isdigit():
                yield from [number] * (is_share or (is_scientific and int(number.text) > 9))


def _last_place(number: t.Number) -> Decimal:
    return Decimal(10) ** -len(number.text.partition(".")[2])


def _with_value(link: t.Chain, number: t.Number, value: Decimal) -> t.Chain:
    def changed(tree: Tree) -> Tree:
        return replace(number, text=f"{value:f}") if tree is number else t.rebuild(tree, changed)

    return replace(link, sides=tuple(map(changed, link.sides)))

"""The whole numbers that would make a failing link hold at its point, put for one that it has."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from symcheck.latex import tree as t
from symcheck.notes.solve.rounding import gap_with
from symcheck.notes.solve.trials import Trial

_MOST_TRIED = 6
_LARGEST = 1000
_CLOSE = Fraction(1, 500)


def fitting_numbers(trial: Trial) -> Iterator[t.Number]:
    """Each is solved for as a factor and as a divisor. They are only hints for a mend."""
    left, right = trial.link.sides
    scripts = {
        id(x) for part in t.walk(right) if isinstance(part, t.Script) for x in (part.sub, part.sup)
    }
    numbers = [x for x in t.walk(right) if isinstance(x, t.Number) and x.text.isdigit()]
    numbers = [x for x in numbers if id(x) not in scripts and int(x.text)]
    for number in sorted(numbers, key=lambda x: x in t.walk(left))[:_MOST_TRIED]:
        old = Fraction(number.text)
        gaps = gap_with(trial, number, Decimal(number.text) + 1)
        if gaps is None or gaps[0] == gaps[1]:
            continue
        share = gaps[0] / (gaps[0] - gaps[1])
        inverse = 1 / old + share * (1 / (old + 1) - 1 / old)
        for value in (old + share, 1 / inverse if inverse else old):
            if (
                0 < round(value) <= _LARGEST
                and abs(value - round(value)) < _CLOSE
                and round(value) != old
            ):
                yield t.Number(number.span, str(round(value)))

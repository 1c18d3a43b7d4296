"""The kinds of number that a point is drawn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import eq
from random import Random

from flint import fmpq

from symcheck.numeric.evaluate.scalars import ONE, Scalar

Draw = Callable[[Random], Scalar]
Pattern = Callable[[int, int], bool] | None  # which entries are 1, the others being 0


@dataclass(frozen=True)
class Style:
    """`special` styles seek zeros, ties and the ends of ranges, which the others avoid.

    `extreme` ones leave the range in which integrals, series and floats can be trusted.
    """

    magnitude: Draw
    signs: tuple[int, ...] = (1, -1)
    largest_integer: int = 6
    special: bool = False
    extreme: bool = False
    patterns: tuple[Pattern, ...] = ()  # for a whole matrix; None leaves it to `magnitude`
    end: int = 0  # -1 or 1 for a value at, or just inside, the low or the high end of its range

    def real(self, random: Random) -> Scalar:
        return self.magnitude(random) * random.choice(self.signs)

    def positive(self, random: Random) -> Scalar:
        return self.magnitude(random) or ONE

    def fraction(self, random: Random) -> Scalar:
        """Strictly between 0 and 1."""
        size = self.positive(random)
        near = size if size < 1 else 1 / (size + 1)
        return random.choice((near, 1 - near))

    def integer(self, random: Random) -> int:
        size = random.randint(0 if self.special else 1, self.largest_integer)
        return size * random.choice(self.signs)


def _among(numbers: Sequence[Scalar]) -> Draw:
    return lambda random: random.choice(numbers)


def _ratios(tops: Sequence[int], bottoms: Sequence[int], below: int) -> Draw:
    found = {(top, bottom): fmpq(top, bottom) for top in tops for bottom in bottoms}
    return _among([x for (_, bottom), x in found.items() if x.q == bottom and x < below])


def _scaled(*exponents: int) -> Draw:
    return lambda random: _FRACTIONS(random) * fmpq(10) ** random.choice(exponents)


def _any_of(*draws: Draw) -> Draw:
    return lambda random: random.choice(draws)(random)


_INTEGERS = _ratios(range(1, 10), (1,), 10)
_FRACTIONS = _ratios(range(1, 40), (2, 3, 5, 7), 8)
_UNIT = _ratios(range(1, 11), (3, 4, 5, 7, 11), 1)
_MILD = _among([fmpq(top, 4) for top in (2, 3, 5, 6, 7, 8, 9, 10, 12)])
_FEW = _among([fmpq(top) for top in (0, 0, 1, 1, 1, 2)])

PLAIN = Style(_INTEGERS)
FRACTIONS = Style(_FRACTIONS)
POSITIVE = Style(_any_of(_INTEGERS, _FRACTIONS), (1,))
NEGATIVE = Style(_FRACTIONS, (-1,))
UNIT = Style(_UNIT, (1,))
SIGNED_UNIT = Style(_UNIT)
MILD = Style(_MILD, (1, 1, -1), 4)
MILD_POSITIVE = Style(_MILD, (1,), 4)
_ZEROS, _ONES = (lambda row, col: False), (lambda row, col: True)
TIES = Style(_FEW, largest_integer=2, special=True, patterns=(None,) * 5 + (_ZEROS, _ONES, eq))
IDENTITY = Style(_among([ONE]), (1,), 1, patterns=(eq,))
SPARSE = Style(_among([fmpq(0), fmpq(0), fmpq(1)]), (1, 1, -1), 2, special=True)
# Its square is zero, which hardly any matrix that is drawn can show.
CORNER = Style(_FEW, special=True, patterns=(lambda row, col: (row, col) == (0, 1),))
ZEROS = Style(_among([fmpq(0)]), largest_integer=0, special=True, patterns=(_ZEROS,))
MINUS_ONE = Style(_among([ONE]), (-1,), 1)
LOW_END, HIGH_END = (Style(_MILD, special=True, end=end) for end in (-1, 1))
SIMPLEST = Style(_FEW, (1, 1, -1), 2, special=True)
SIMPLE = Style(_among([fmpq(1), fmpq(1), fmpq(2), fmpq(3), fmpq(1, 2)]), (1, 1, 1, -1), 3)
WIDE = Style(_scaled(-2, -1, 0, 1, 2), largest_integer=40, extreme=True)
LARGE = Style(_scaled(1, 2, 3, 5, 7), (1, 1, -1), 400, extreme=True)
TINY = Style(_scaled(-2, -3, -6), (1, 1, -1), extreme=True)
VAST = Style(_scaled(-30, -12, 0, 12, 30, 100), (1, 1, -1), 3000, extreme=True)


def around(numbers: Sequence[Scalar]) -> Style:
    """At, beside and beyond the numbers that a claim mentions, where its cases may change."""

    def magnitude(random: Random) -> Scalar:
        number = abs(random.choice(numbers))
        nudge = fmpq(random.choice((1, -1)), random.choice((2, 100, 10**6)))
        return abs(random.choice((number, number + nudge, 2 * number + 1, number**2 + 1)))

    largest = min(int(max(map(abs, numbers)).ceil()) * 2 + 2, 10**6)
    return Style(magnitude, largest_integer=largest, special=True, extreme=True)


def beyond(number: int, sign: int) -> Style:
    """Well past a number, but not so far that an integral or a series cannot be trusted."""
    return Style(_among([fmpq(8 * number + 1, 2)]), (sign,), 4 * number)

"""The kinds of slip that are sought. A new kind is a function and an entry here."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from symcheck.mend import marks, reach, structure
from symcheck.mend.marks import Options
from symcheck.mend.sites import Material, Site


class Size(IntEnum):
    """The larger a mend, the likelier it is to make a step hold by accident."""

    TINY = 1
    SMALL = 2
    LARGE = 3


class Slip(NamedTuple):
    options: Callable[[Site, Material], Options]
    size: Size
    rarity: int  # of one such option being the mend; orders the search within a size
    spreads: bool = False  # it is often made on two different things at once
    reshapes: bool = False  # it can make shapes clash


SLIPS = (
    Slip(marks.sign, Size.TINY, 0),
    Slip(marks.script_dropped, Size.TINY, 1, spreads=True, reshapes=True),
    Slip(reach.root_dropped, Size.TINY, 1),
    Slip(marks.number, Size.TINY, 1),
    Slip(marks.index, Size.TINY, 1, reshapes=True),
    Slip(marks.prime, Size.TINY, 1, reshapes=True),
    Slip(marks.transpose_added, Size.TINY, 1, reshapes=True),
    Slip(marks.square_added, Size.TINY, 2, spreads=True),
    Slip(marks.inverse_added, Size.TINY, 3),
    Slip(structure.two_added, Size.TINY, 2),
    Slip(marks.opposite, Size.SMALL, 0),
    Slip(structure.turned_over, Size.SMALL, 0),
    Slip(structure.arguments_swapped, Size.SMALL, 0),
    Slip(reach.function_dropped, Size.SMALL, 0, reshapes=True),
    Slip(reach.power_moved, Size.SMALL, 0, reshapes=True),
    Slip(structure.constant_dropped, Size.SMALL, 0, reshapes=True),
    Slip(structure.factor_dropped, Size.SMALL, 1, reshapes=True),
    Slip(reach.brackets_dropped, Size.SMALL, 1, reshapes=True),
    Slip(reach.brackets_added, Size.SMALL, 1, reshapes=True),
    Slip(structure.operation, Size.SMALL, 1, reshapes=True),
    Slip(structure.order, Size.SMALL, 1, reshapes=True),
    Slip(structure.term_restored, Size.SMALL, 0),
    Slip(marks.off_by_one, Size.SMALL, 3),
    Slip(marks.subscript, Size.SMALL, 2, reshapes=True),
    Slip(reach.function_shared, Size.SMALL, 0),
    Slip(reach.root_added, Size.SMALL, 3),
    Slip(reach.function_added, Size.SMALL, 2, reshapes=True),
    Slip(marks.divisor, Size.SMALL, 4),
    Slip(marks.exponent, Size.SMALL, 3),
    Slip(marks.name, Size.SMALL, 2, reshapes=True),
    Slip(structure.factor_added, Size.SMALL, 4, reshapes=True),
    Slip(structure.term_dropped, Size.LARGE, 0, reshapes=True),
    Slip(structure.term_added, Size.LARGE, 2),
)

INEQUALITIES = frozenset({"<", ">", r"\le", r"\ge"})
# Any edit that loosens a bound enough makes it hold, so few are tried and none is good evidence.
SLIPS_OF_BOUNDS = (
    Slip(marks.sign_of_term, Size.LARGE, 0),
    Slip(marks.script_dropped, Size.LARGE, 1, reshapes=True),
    Slip(marks.square_added, Size.LARGE, 1),
    Slip(structure.two_added, Size.LARGE, 1),
    Slip(structure.turned_over, Size.LARGE, 2),
)

# The signs that each relation may have been meant as.
RELATIONS = {
    r"\le": [(r"\ge", Size.TINY)],
    r"\ge": [(r"\le", Size.TINY)],
    "<": [(">", Size.TINY), (r"\le", Size.TINY), (r"\ge", Size.SMALL)],
    ">": [("<", Size.TINY), (r"\ge", Size.TINY), (r"\le", Size.SMALL)],
    "=": [(r"\approx", Size.LARGE), (r"\le", Size.LARGE), (r"\ge", Size.LARGE)],
}

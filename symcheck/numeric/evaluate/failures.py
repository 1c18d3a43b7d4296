"""Why an expression has no value at a point, and the count of work that bounds the attempt."""

from collections import Counter
from collections.abc import Hashable

from symcheck.core.errors import OutOfBudget


class NoValue(Exception):
    """The point says nothing about the claim. The message completes "at the points tried, ..."."""


class Undefined(NoValue):
    """The expression has no value here."""


class NotConvergent(NoValue):
    """A limit, sum or integral has no finite value, as far as its terms show."""


class Diverges(NotConvergent, Undefined):
    """A limit, sum or integral grows without bound, in the direction `sign`."""

    def __init__(self, sign: int) -> None:
        super().__init__("a limit, sum or integral is infinite")
        self.sign = sign


class Unsettled(NoValue):
    """A limit, sum or integral did not converge well enough to be trusted."""


class Imprecise(NoValue):
    """A ball is too wide to decide something. More precision may help."""

    def __init__(self) -> None:
        super().__init__("rounding hides the answer")


class Budget:
    """Work, in units of about one scalar operation."""

    def __init__(self) -> None:
        self.spent = 0
        self._limit = 0
        self.setbacks: Counter[Hashable] = Counter()  # failures in a row, of costly attempts

    def allow(self, work: int) -> None:
        self._limit = self.spent + work

    def spend(self, work: int) -> None:
        if self.spent + work > self._limit:
            self.spent = self._limit
            raise OutOfBudget("evaluating this takes more work than one step may: split it up")
        self.spent += work

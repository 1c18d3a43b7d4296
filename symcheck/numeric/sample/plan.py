"""What kind of point to draw."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from flint import fmpq

from symcheck.core.nodes import Variable
from symcheck.numeric.evaluate.scalars import Scalar
from symcheck.numeric.sample.chance import Noise
from symcheck.numeric.sample.styles import Style


@dataclass(frozen=True)
class SamplePlan:
    style: Style
    sizes: Mapping[Variable, int] = field(default_factory=dict)
    outcomes: int = 3  # of each experiment
    noise: Noise = Noise.NONE
    low_rank: bool = False
    on_boundary: bool = False
    rarity: int = 1  # how much less likely the first outcome is than each other one
    # Variables that are drawn in a style of their own, and that no solver may move.
    pinned: Mapping[Variable, Style] = field(default_factory=dict)
    on_break: int | None = None  # which of the model's breaks the point is to lie on

    def style_of(self, variable: Variable) -> Style:
        return self.pinned.get(variable, self.style)

    @property
    def is_special(self) -> bool:
        return self.style.special or bool(self.pinned)

    @cached_property
    def chances(self) -> list[Scalar]:
        total = 1 + self.rarity * (self.outcomes - 1)
        return [fmpq(1, total), *[fmpq(self.rarity, total)] * (self.outcomes - 1)]

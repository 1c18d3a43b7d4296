"""What a spot check finds."""

from dataclasses import dataclass

from symcheck.core.verdict import Point, Sampling


@dataclass(frozen=True)
class Agreement:
    """The goal held at every point tried. `weakness` says why that means little, if it does."""

    witness: Point
    sampling: Sampling
    weakness: str | None = None


@dataclass(frozen=True)
class Counterexample:
    point: Point


@dataclass(frozen=True)
class NoPoint:
    """No point was found that meets the facts and at which the goal is defined."""

    reason: str

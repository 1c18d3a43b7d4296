"""The evaluator: looks for points that meet the facts, and compares the two sides there."""

from symcheck.numeric.check import spot_check
from symcheck.numeric.results import Agreement, Counterexample, NoPoint
from symcheck.numeric.screen import Screen

__all__ = ["Agreement", "Counterexample", "NoPoint", "Screen", "spot_check"]

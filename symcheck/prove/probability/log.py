"""What the translation has found out about the values of each quantity."""

from dataclasses import dataclass, field

from symcheck.core.nodes import Expr, Variable
from symcheck.core.probability.ledger import Ledger


@dataclass
class TranslationLog(Ledger):
    discrete: set[str] = field(default_factory=set)  # quantities
    sizes: dict[str, Expr] = field(default_factory=dict)  # how many values a quantity has
    ends: dict[Variable, tuple[Expr, Expr, bool]] = field(default_factory=dict)  # and if discrete
    masses: set[str] = field(default_factory=set)  # quantities that stand in a P(X = x)

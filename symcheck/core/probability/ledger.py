"""What a translation assumes, uses and cannot vouch for."""

from dataclasses import dataclass, field, replace

from symcheck.core.nodes import Domain, Expr, Variable
from symcheck.core.scope import fresh
from symcheck.core.statements import Claim, Fact


@dataclass
class Ledger:
    """`variant` picks a rival meaning for ambiguous parameters; 0 is the convention."""

    taken: set[Variable]
    variant: int = 0
    variants: int = 1  # how many there are to pick from
    facts: list[Fact] = field(default_factory=list)
    used: list[Fact] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    legend: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)  # why a counterexample may be an artefact
    discrete: set[str] = field(default_factory=set)  # quantities
    listed: set[str] = field(default_factory=set)  # quantities whose values are all known
    sizes: dict[str, Expr] = field(default_factory=dict)  # how many values a quantity has
    ends: dict[Variable, tuple[Expr, Expr, bool]] = field(default_factory=dict)  # and if discrete
    masses: set[str] = field(default_factory=set)  # quantities that stand in a P(X = x)
    supposed: list[Claim] = field(default_factory=list)  # that a value is in the support
    retyped: dict[Variable, Domain] = field(default_factory=dict)
    _named: dict[Variable, Variable] = field(default_factory=dict)

    def silent(self) -> "Ledger":
        """For a question whose answer is not used in the step."""
        return replace(self, notes=[], caveats=[])

    def fresh(self, like: Variable) -> Variable:
        made = fresh(like, (name for name in self.taken if name.role is like.role))
        self.taken.add(made)
        return made

    def named(self, like: Variable) -> Variable:
        """As `fresh`, but the same variable each time."""
        if like not in self._named:
            self._named[like] = self.fresh(like)
        return self._named[like]

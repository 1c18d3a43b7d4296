"""A problem on its way through the stages of the translation."""

from collections.abc import Callable
from dataclasses import dataclass, field

from symcheck.core.nodes import Expr
from symcheck.core.statements import Fact, Problem, Statement
from symcheck.prove.probability.log import TranslationLog
from symcheck.prove.probability.rules import Rule


@dataclass
class Work:
    goal: Statement
    facts: list[Fact]
    ledger: TranslationLog
    rules: list[Rule] = field(default_factory=list)  # facts that are applied, and not passed on
    implied: list[tuple[Fact, Expr, tuple[Expr, Expr]]] = field(default_factory=list)  # supports
    partitions: dict[str, Fact] = field(default_factory=dict)

    @property
    def problem(self) -> Problem:
        return Problem(self.goal, tuple(self.facts))

    @property
    def parts(self) -> list[Expr]:
        return self.problem.parts

    def change(self, change: Callable[[Expr], Expr]) -> None:
        self.goal = self.goal.map(change)
        self.facts = [fact.map(change) for fact in self.facts]

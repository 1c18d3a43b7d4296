"""What an engine assumes, uses and cannot vouch for, as it makes probability plain."""

from dataclasses import dataclass, field, replace
from typing import Self

from symcheck.core.nodes import Domain, Variable
from symcheck.core.scope import fresh, rename
from symcheck.core.statements import Claim, Fact, Gloss, Problem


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
    weaknesses: list[str] = field(default_factory=list)  # why agreement may be one
    supposed: list[Claim] = field(default_factory=list)  # that a value is in the support
    retyped: dict[Variable, Domain] = field(default_factory=dict)
    _named: dict[Variable, Variable] = field(default_factory=dict)

    def silent(self) -> Self:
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

    def set_aside(self, fact: Fact) -> None:
        self.caveats.append(f"{fact.label or 'a fact'} could not be used")

    def closed(self, problem: Problem, written: set[Variable]) -> Problem:
        """The plain problem with what was assumed, and its gloss. `written` are the author's."""
        assumed = {(fact.statement, fact.over): fact for fact in reversed(self.facts)}
        names = {name: name.but(domain=domain) for name, domain in self.retyped.items()}
        problem = Problem(problem.goal, (*problem.facts, *reversed(assumed.values())))
        gloss = Gloss(
            used=tuple(dict.fromkeys(self.used)),
            supposed=tuple(dict.fromkeys(self.supposed)),
            notes=tuple(dict.fromkeys(self.notes)),
            invented=frozenset(name.name for name in self.taken - written),
            caveat=next(iter(self.caveats), None),
            weakness=next(iter(self.weaknesses), None),
            variants=self.variants,
            legend=tuple(dict.fromkeys(self.legend)),
        )
        return replace(
            problem.map(lambda part: rename(part, names)) if names else problem, gloss=gloss
        )

"""The symbolic engine: a normal form, named rules, and certificates that a checker accepts."""

from enum import Enum
from functools import cache, cached_property

from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.core.nodes import Expr, children
from symcheck.core.statements import Problem
from symcheck.prove.certificate import BadCertificate
from symcheck.prove.checker import Accepted, Checker
from symcheck.prove.folding import Spelling, without_definitions
from symcheck.prove.proof import Proof, explained
from symcheck.prove.search.strategy import Search
from symcheck.prove.theory import Theory

__all__ = ["Effort", "Proof", "Prover", "prove"]


class Effort(Enum):
    """Units of work for each spelling of the problem, and how many of the rounds are tried."""

    PLAIN = 4_000, 1
    QUICK = 8_000, 2
    BOUNDS = 12_000, 3  # the third round is the first that combines inequalities
    FULL = 70_000, 5


# The most rows of a search, and whether it tries moves.
ROUNDS = ((0, False), (12, False), (40, False), (60, True), (400, True))


def prove(problem: Problem, effort: Effort = Effort.FULL) -> Proof | None:
    """The problem must come from `prepare`. None says nothing about its truth."""
    return Prover(problem).prove(effort)


class Prover:
    """Can be asked again with more effort, and then goes on from where it stopped."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    @cached_property
    def _attempts(self) -> list["_Attempt"]:
        try:
            return [*map(_Attempt, without_definitions(self._problem))]
        except Unsupported:
            return []

    def prove(self, effort: Effort) -> Proof | None:
        budget, rounds = effort.value
        while waiting := [a for a in self._attempts if a.round < rounds and a.failed_with < budget]:
            attempt = min(waiting, key=lambda attempt: attempt.cost)
            if accepted := attempt.advance(budget):
                return explained(accepted, attempt.spelling, self._attempts[0].spelling)
        return None


class _Attempt:
    """The search for a proof of one spelling. The one that has cost the least has the next turn."""

    def __init__(self, spelling: Spelling) -> None:
        self.spelling = spelling
        self.round = 0
        self.failed_with = 0  # a budget that was too small
        self._guess, self._spent = _size(spelling.problem), 0
        self._search: Search | None = None

    @property
    def cost(self) -> int:
        return self._guess + self._spent

    def advance(self, budget: int) -> Accepted | None:
        try:
            return self._advance(budget)
        except OutOfBudget:
            self.failed_with, self._guess = budget, self._guess + budget
        except (Unsupported, BadCertificate):
            self.round = len(ROUNDS)
        self._search, self._spent = None, 0
        return None

    def _advance(self, budget: int) -> Accepted | None:
        if self._search is None:
            self._search = Search(Checker(Theory(self.spelling.problem, budget)))
            self._spent = budget - self._search.checker.algebra.budget
        algebra = self._search.checker.algebra
        algebra.budget = budget - self._spent
        certificate = self._search.find(*ROUNDS[self.round])
        if algebra.has_run_short and certificate is None and budget < Effort.FULL.value[0]:
            raise OutOfBudget("some of the search was left out")
        self.round, self._spent = self.round + 1, budget - algebra.budget
        algebra.budget += budget  # checking repeats some of the work
        return None if certificate is None else self._search.checker.check(certificate)


def _size(problem: Problem) -> int:
    """A guess at the cost of lowering, which grows fast with the length of a formula."""

    @cache
    def length(node: Expr) -> int:
        return 1 + sum(map(length, children(node)))

    return sum(length(part) ** 2 for part in problem.parts) // 8

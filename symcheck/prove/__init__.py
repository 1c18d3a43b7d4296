"""The symbolic engine: a normal form, named rules, and certificates that a checker accepts."""

from collections.abc import Iterator
from enum import Enum
from functools import cache

from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, children
from symcheck.core.statements import Problem
from symcheck.prove.certificate import BadCertificate
from symcheck.prove.checker import Accepted, Checker
from symcheck.prove.folding import without_definitions
from symcheck.prove.proof import Proof, explained
from symcheck.prove.search.strategy import Search
from symcheck.prove.theory import Theory

__all__ = ["Effort", "Proof", "prove"]


class Effort(Enum):
    """Units of work for each spelling of the problem; then rows, and whether moves are tried."""

    PLAIN = 4_000, ((0, False),)
    QUICK = 6_000, ((0, False), (12, False))
    FULL = 120_000, ((0, False), (40, False), (60, True), (400, True))


def prove(problem: Problem, effort: Effort = Effort.FULL) -> Proof | None:
    """The problem must come from `prepare`. None says nothing about its truth."""
    try:
        spellings = list(without_definitions(problem))
    except Unsupported:
        return None
    # The spelling that has cost the least so far has the next turn.
    queue = [
        (_size(own.problem), at, _attempts(own.problem, effort)) for at, own in enumerate(spellings)
    ]
    while queue:
        queue.sort(key=lambda waiting: waiting[:2])
        cost, at, attempts = queue.pop(0)
        outcome = next(attempts, None)
        if isinstance(outcome, Accepted):
            return explained(outcome, spellings[at], spellings[0])
        if outcome is not None:
            queue.append((cost + outcome, at, attempts))
    return None


def _size(problem: Problem) -> int:
    """A guess at the cost of lowering, which grows fast with the length of a formula."""

    @cache
    def length(node: Expr) -> int:
        return 1 + sum(map(length, children(node)))

    return sum(length(part) ** 2 for part in problem.parts) // 8


def _attempts(problem: Problem, effort: Effort) -> Iterator[Accepted | int]:
    """After each round of search, a proof or the work that the round took."""
    budget, rounds = effort.value
    try:
        theory = Theory(problem, budget)
        checker = Checker(theory)
        search = Search(checker)
        for most_rows, with_moves in rounds:
            if certificate := search.find(most_rows, with_moves):
                theory.algebra.budget += effort.value[0]  # checking repeats some of the work
                yield checker.check(certificate)
            yield budget - theory.algebra.budget
            budget = theory.algebra.budget
    except (Unsupported, BadCertificate):
        return

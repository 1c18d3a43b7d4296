"""The symbolic engine: a normal form, named rules, and certificates that a checker accepts."""

from collections.abc import Iterator
from enum import Enum

from symcheck.core.errors import Unsupported
from symcheck.core.statements import Definition, Problem
from symcheck.prove.certificate import BadCertificate, Checker
from symcheck.prove.folding import without_definitions
from symcheck.prove.proof import Proof, explained
from symcheck.prove.search.strategy import Search
from symcheck.prove.theory import Theory

__all__ = ["Effort", "Proof", "prove"]


class Effort(Enum):
    """Units of work for each spelling of the problem; then rows, and whether moves are tried."""

    QUICK = 6_000, ((0, False), (12, False))
    FULL = 120_000, ((0, False), (40, False), (60, True), (400, True))


def prove(problem: Problem, effort: Effort = Effort.FULL) -> Proof | None:
    """The problem must come from `prepare`. None says nothing about its truth."""
    has_names = any(isinstance(fact.statement, Definition) for fact in problem.facts)
    attempts = [_attempts(problem, fold, effort) for fold in (False, True)[: 1 + has_names]]
    for _ in effort.value[1]:
        for attempt in attempts:
            if proof := next(attempt, None):
                return proof
    return None


def _attempts(problem: Problem, fold: bool, effort: Effort) -> Iterator[Proof | None]:
    budget, rounds = effort.value
    try:
        plain, originals = without_definitions(problem, fold)
        if fold and not any(isinstance(fact.statement, Definition) for fact in originals):
            return
        theory = Theory(plain, budget)
        checker = Checker(theory)
        search = Search(checker)
        for most_rows, with_moves in rounds:
            if certificate := search.find(most_rows, with_moves):
                theory.algebra.budget += budget  # checking repeats some of the work
                yield explained(checker.check(certificate), problem, theory, originals)
            yield None
    except (Unsupported, BadCertificate):
        return

"""Mending a link under a fixed meaning of its names, and fixed facts."""

from collections.abc import Sequence
from contextlib import suppress

from symcheck.core.errors import IllFormed, OutOfBudget, Unsupported
from symcheck.core.nodes import Role
from symcheck.core.probability.terms import OWN_NODES, holds_any, within
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Fact, Problem
from symcheck.core.verdict import Mend
from symcheck.judge import as_sampled, judge
from symcheck.latex import tree as t
from symcheck.latex.meaning import Meaning
from symcheck.latex.tokens import ReadError
from symcheck.mend.search import find_mend
from symcheck.mend.writing import Written
from symcheck.numeric import Screen

MOST_SCREENS = 12
WORK_OF_A_TRANSLATION, WORK_OF_A_TRANSLATED_NODE = 1000, 20
MOST_WORK = 3_000_000


class Screens:
    """Tests claims at points that are drawn anew only when a claim brings a new name."""

    def __init__(self, facts: Sequence[Fact], work: int = MOST_WORK) -> None:
        self._work = work
        self._facts = tuple(facts)
        self._screens: list[tuple[set[tuple[str, Role]], tuple[Fact, ...], Screen]] = []

    def passes(self, claim: Claim) -> bool:
        """Raises `IllFormed`, or `Unsupported` if it cannot tell."""
        left = self._work - sum(screen.spent for _, _, screen in self._screens)
        if left <= 0:
            raise OutOfBudget("too much work")
        problem = Problem(claim, self._facts)
        # What a probability is turned into depends on the whole claim, and so do its facts.
        if holds_any(problem.parts, *OWN_NODES):
            self._work -= WORK_OF_A_TRANSLATION
            problem = as_sampled(claim, self._facts)
            self._work -= WORK_OF_A_TRANSLATED_NODE * len([*within(problem.parts)])
        names = _names(Problem(problem.goal))
        for known, facts, screen in self._screens:
            if names <= known and facts == problem.facts:
                return screen.passes(problem.goal)
        if len(self._screens) == MOST_SCREENS:
            raise OutOfBudget("too many new names")
        prepared = as_sampled(claim, self._facts)
        screen = Screen(prepared, left)
        self._screens.append((names | _names(prepared), problem.facts, screen))
        return screen.passes(problem.goal)


def _names(problem: Problem) -> set[tuple[str, Role]]:
    return {(variable.name, variable.role) for variable in in_order(problem.parts)}


def mend_claim(
    link: t.Chain,
    written: Written,
    meaning: Meaning,
    editable: Sequence[int] = (0, 1),
    hints: Sequence[t.Tree] = (),
) -> Mend | None:
    """Every name keeps the shape and the role that it has in `meaning`."""
    screens = Screens(meaning.all_facts)
    with suppress(ReadError, IllFormed, Unsupported):
        screens.passes(meaning.link_again(link))  # it has the most names, so its points serve most
    return find_mend(
        link,
        written,
        lambda edited: screens.passes(meaning.link_again(edited)),
        lambda edited: judge(meaning.link_again(edited), meaning.all_facts, rough=True),
        editable=editable,
        hints=hints,
    )

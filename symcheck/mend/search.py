"""The smallest edit of the author's text that makes a failing link hold."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from symcheck.core.errors import IllFormed, OutOfBudget, Unsupported
from symcheck.core.verdict import Kind, Mend, Verdict
from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.latex.tokens import ReadError
from symcheck.mend.candidates import Candidate, candidates
from symcheck.mend.kinds import INEQUALITIES, Size
from symcheck.mend.writing import Written, written_out

MOST_SCREENED = 400
MOST_CONFIRMED = 6
MOST_REFUSALS = 8  # in a row, by a screen that has no more work to give


def find_mend(
    link: t.Chain,
    written: Written,
    screen: Callable[[t.Chain], bool],
    confirm: Callable[[t.Chain], Verdict],
    *,
    editable: Sequence[int] = (0, 1),
    hints: Sequence[t.Tree] = (),
    stands_for: t.Tree | None = None,
    largest: Size = Size.LARGE,
    reshaping: bool = False,
    budget: int = MOST_SCREENED,
) -> Mend | None:
    """`screen` is a quick test of an edited link, and `confirm` has the last word.

    Only the sides numbered in `editable` are changed. `hints` are formulas nearby, from which a
    mend may take a name, a factor or a term; `stands_for` is what the left side came to before.
    With `reshaping`, only edits that can change a shape are tried.
    A mend is `unique` only if the search saw every other edit of its size, and none that says
    something else passed.
    """
    best: Candidate | None = None
    mend: Mend | None = None
    confirmations, saw_all, refusals = MOST_CONFIRMED, True, 0
    for candidate in candidates(link, editable, hints, stands_for, reshaping):
        most = best.size if best else largest
        if candidate.rank > most + 1:
            break
        if candidate.size > most or (best and _says_the_same(candidate, best)):
            continue
        if not (budget and confirmations) or refusals > MOST_REFUSALS:
            return mend
        budget -= 1
        passes = _passes(screen, candidate.link)
        saw_all &= passes is not None
        refusals = refusals + 1 if passes is None else 0
        if passes:
            confirmations -= 1
            found = _confirmed(candidate, link, written, confirm)
            if found and (mend or _is_guess(candidate, editable)):
                return mend or found
            best, mend = (candidate, found) if found else (best, mend)
    return mend and replace(mend, unique=saw_all)


def _is_guess(candidate: Candidate, editable: Sequence[int]) -> bool:
    """The right side may be wrong in a way that no small edit mends, so the left is a guess."""
    is_left = candidate.side == 0 and 1 in editable and len(candidate.link.sides) > 1
    return is_left or _loosens(candidate)


def _loosens(candidate: Candidate) -> bool:
    """An inequality that is only made to hold could as well have been mended in other ways."""
    is_bound = any(sign.text in INEQUALITIES for sign in candidate.link.signs)
    return is_bound and candidate.size is Size.LARGE


def _says_the_same(one: Candidate, other: Candidate) -> bool:
    """Two mends in one term of an equation are two spellings of the same value."""
    is_equation = [sign.text for sign in other.link.signs] == ["="]
    if not is_equation or one.side is None or one.side != other.side:
        return False
    here, there = _terms_changed(one), _terms_changed(other)
    return here == there or not (here and there)


def _terms_changed(candidate: Candidate) -> set[t.Span]:
    lineages = (reversed([*change.site.lineage()]) for change in candidate.changes)
    outermost = (next((s for s in x if isinstance(s.parent, t.Terms)), None) for x in lineages)
    return {site.node.span for site in outermost if site}


def _passes(screen: Callable[[t.Chain], bool], link: t.Chain) -> bool | None:
    """`None` if the screen had no more work to give."""
    try:
        return bool(screen(link))
    except OutOfBudget:
        return None
    except (ReadError, IllFormed, Unsupported):
        return False


def _confirmed(
    candidate: Candidate, link: t.Chain, written: Written, confirm: Callable[[t.Chain], Verdict]
) -> Mend | None:
    try:
        spelling = written_out(candidate, link, written)
        if spelling is None:
            return None
        edited, edits = spelling
        verdict = confirm(edited)
    except (ReadError, IllFormed, Unsupported):
        return None
    if not verdict.holds or (_loosens(candidate) and verdict.kind is not Kind.PROVED):
        return None
    return Mend(candidate.description, edits, source(edited), verdict.kind, unique=False)

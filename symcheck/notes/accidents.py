"""Mends that may fit by accident. Unless the chain rejoins, they are no evidence of a slip."""

import re

from symcheck.core.nodes import Role
from symcheck.core.verdict import Kind
from symcheck.latex import tree as t
from symcheck.notes.links import Link
from symcheck.notes.mending import Mended
from symcheck.notes.premises import Ledger, Premise
from symcheck.notes.symbols import has_chance, spelling


def unrelated_premise(link: Link, ledger: Ledger) -> Premise | None:
    """What the link was judged to follow from, though the note does not connect the two."""
    assert link.outcome is not None
    cited = link.outcome.selection.circumstances.cited
    origins = [link.restated] if link.restated else link.sources
    if link.entry.is_goal:
        return next((x for x in origins if x.source is link.entry), None)
    are_far = all(ledger.is_stale(x) and x not in cited for x in origins)
    return origins[0] if origins and are_far else None


def is_accident(found: Mended, link: Link, has_strangers: bool) -> bool:
    assert link.outcome is not None
    trial = link.outcome.trial
    if found.side is not None and _brings_the_other_side(found, trial.link):
        return True
    has_functions = any(x.role is Role.FUNCTION for x in trial.meaning.variables)
    is_open = trial.may_fail or has_chance(trial.link) or has_functions or has_strangers
    is_weak = found.mend.kind is not Kind.PROVED or _arithmetic(found.link) == _arithmetic(
        trial.link
    )
    return is_open and is_weak and not found.mend.unique


def _arithmetic(link: t.Chain) -> tuple[int, list[str]]:
    """What stays the same if names are only swapped, primed, reordered or bracketed."""
    names = sum(isinstance(part, t.Name) for part in t.walk(link))
    return names, sorted(re.findall(r"\d+|[-+^]|\\frac|\\sqrt", spelling(link)))


def _brings_the_other_side(found: Mended, written: t.Chain) -> bool:
    """As a factor, where the rest comes to 1 or the side to 0."""
    assert found.side is not None
    other = spelling(written.sides[1 - found.side])
    before, after = (spelling(chain.sides[found.side]) for chain in (written, found.link))
    is_number = isinstance(written.sides[1 - found.side], t.Number)
    return not is_number and after.count(other) > before.count(other) and len(after) > len(before)

"""Mends that may fit by accident, and so are no evidence of a slip."""

import re

from symcheck.core import nodes as n
from symcheck.core.nodes import Role
from symcheck.core.verdict import Kind
from symcheck.latex import tree as t
from symcheck.notes.differences import alike
from symcheck.notes.links import Link
from symcheck.notes.mending import Mended
from symcheck.notes.premises import Ledger, Premise
from symcheck.notes.symbols import has_chance, mentions, spelling
from symcheck.notes.trials import Trial

_MOST_SOURCES = 2  # with more, which of them the author had in mind is a guess
_NEAR = 3  # passages


def unrelated_premise(link: Link, ledger: Ledger) -> Premise | None:
    """What the link was judged to follow from, though the note does not connect the two."""
    assert link.outcome is not None
    cited = link.outcome.selection.circumstances.cited
    origins = [link.restated] if link.restated else link.sources
    if link.entry.is_goal:
        return next((x for x in origins if getattr(x.source, "is_goal", False)), None)
    are_far = all(ledger.is_elsewhere(x) and x not in cited for x in origins)
    return origins[0] if origins and are_far else None


def is_far_from_its_sources(link: Link, ledger: Ledger) -> bool:
    assert link.outcome is not None
    cited = link.outcome.selection.circumstances.cited
    near = [
        x for x in link.sources if x in cited or x.setting.passage + _NEAR >= ledger.now.passage
    ]
    return link.follows and not near and not link.entry.is_goal


def is_accident(found: Mended, link: Link, has_strangers: bool) -> bool:
    """For a link after which the chain does not rejoin."""
    assert link.outcome is not None
    trial = link.outcome.trial
    sources = {x.given.label: x.given.tree for x in link.sources}
    if _brings_a_new_name(found, trial.link, *sources.values()) or len(sources) > _MOST_SOURCES:
        return True
    if trial.may_fail and any(alike(found.link.sides[1], x) for x in link.entry.trees[: link.at]):
        return True  # it only goes back to an earlier row
    subject = spelling(link.tree.sides[0])
    if any(x.stated and spelling(x.sides[0]) == subject for x in link.sources):
        return True  # a variant of a model or a recursion
    has_functions = any(x.role is Role.FUNCTION for x in trial.meaning.variables)
    is_open = trial.may_fail or has_chance(trial.link) or has_functions or has_strangers
    is_weak = _arithmetic(found.link) == _arithmetic(trial.link)
    is_weak |= found.mend.kind is not Kind.PROVED
    is_inferred = (link.follows and len(link.entry.trees) == 2) or (found.side == 0 and link.at > 0)
    return not found.mend.unique and (is_open + is_weak + is_inferred > 1)


def rests_on_a_case(trial: Trial) -> bool:
    """Which case an indicator or a set is in is often said only in words."""
    nodes = n.walk(n.Plus(*trial.claim.parts)) if trial.claim else ()
    return any(isinstance(node, n.Indicator) for node in nodes)


def only_regroups(found: Mended, written: t.Chain) -> bool:
    before, after = (re.sub(r"[()]", "", spelling(tree)) for tree in (written, found.link))
    return before == after


def brings_the_other_side(found: Mended, written: t.Chain) -> bool:
    """As a factor, where the rest comes to 1 or the side to 0."""
    if found.side is None:
        return False
    other = spelling(written.sides[1 - found.side])
    before, after = (spelling(chain.sides[found.side]) for chain in (written, found.link))
    is_number = isinstance(written.sides[1 - found.side], t.Number) and other != "0"
    is_longer = len(after) > max(len(before), len(other))
    return not is_number and after.count(other) > before.count(other) and is_longer


def _brings_a_new_name(found: Mended, written: t.Chain, *sources: t.Tree) -> bool:
    """Besides all that was there, and from no formula that the step is made of."""
    before, after = ([x.stem for x in mentions(chain)] for chain in (written, found.link))
    known = {*before, *(x.stem for tree in sources for x in mentions(tree))}
    return len(after) > len(before) and not set(after) <= known


def _arithmetic(link: t.Chain) -> tuple[int, list[str]]:
    """What stays the same if names are only swapped, primed, reordered or bracketed."""
    names = sum(isinstance(part, t.Name) for part in t.walk(link))
    return names, sorted(re.findall(r"\d+|[-+^]|\\frac|\\sqrt", spelling(link)))

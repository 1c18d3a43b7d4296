"""A "where ..." is read before its formula, and a statement to be proved after its proof."""

from collections.abc import Sequence
from dataclasses import replace

from symcheck.notes.prose import Cue
from symcheck.notes.scan import Division
from symcheck.notes.steps.entries import Entry
from symcheck.notes.steps.links import EQUALS, is_declaration
from symcheck.notes.steps.scopes import ARGUMENTS, BLOCKS, EXAMPLES, Scope
from symcheck.notes.steps.symbols import families, head_of, spelling, symbol, variables

_INTRODUCING = {Cue.DEFINE, Cue.RECALL}
_HYPOTHESES = {Cue.DEFINE, Cue.WHERE, Cue.ASSUME, Cue.CONDITION}


def in_reading_order(entries: Sequence[Entry]) -> list[Entry]:
    return _with_goals_last(_with_explanations_first(entries))


def _with_explanations_first(entries: Sequence[Entry]) -> list[Entry]:
    ordered: list[Entry] = []
    waiting: list[Entry] = []  # the chains of the last formula
    words: list[Entry] = []
    for entry in entries:
        is_near = bool(waiting) and _is_just_after(entry, waiting[-1])
        is_beside = is_near and entry.part == waiting[-1].part and Cue.CONDITION in entry.cues
        is_where = Cue.WHERE in entry.cues or is_beside
        if (
            is_near
            and (is_where or _names_a_part(entry, waiting))
            and _explains(entry, waiting[-1])
        ):
            ordered += [*words, entry]
            words = []
        elif is_near and not entry.chain.signs:
            words.append(entry)
        elif is_near and entry.part == waiting[-1].part:
            waiting.append(entry)
        else:
            ordered += [*waiting, *words]
            waiting, words = ([], [entry]) if is_declaration(entry) else ([entry], [])
    return [*ordered, *waiting, *words]


def _names_a_part(entry: Entry, chains: Sequence[Entry]) -> bool:
    """Whether it defines a name that a later row of the formula before it brought in."""
    if not (entry.cues & _INTRODUCING and len(entry.trees) > 1) or entry.is_derived:
        return False
    head, body = head_of(entry.trees[0]), entry.trees[1]
    if head is None or entry.chain.signs[0].text not in EQUALS or not variables(body):
        return False
    name = symbol(head.name)
    for trees in (x.trees for x in chains if len(x.trees) > 2):
        at = next((at for at, tree in enumerate(trees) if name in variables(tree)), 0)
        if at > 1 and families(body) & families(trees[at - 1]):
            return True
    return False


def _is_just_after(entry: Entry, last: Entry) -> bool:
    here, there = entry.place, last.place
    is_together = here.within(EXAMPLES) == there.within(EXAMPLES)
    items = [place.within([Division.ITEM]) for place in (here, there)]
    is_together &= items[0] in there.scopes or items[1] in here.scopes  # not in two items
    return is_together and here.paragraph <= there.paragraph + 1


def _explains(entry: Entry, last: Entry) -> bool:
    return Cue.WHERE not in last.cues or entry.part != last.part or not entry.chain.starts_row


def _with_goals_last(entries: Sequence[Entry]) -> list[Entry]:
    argued: dict[Scope, int] = {}  # where the last proof or solution in a scope starts
    uses: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.place.block in ARGUMENTS:
            argued |= dict.fromkeys(entry.place.scopes, entry.part)
        for tree in entry.trees:
            uses.setdefault(spelling(tree), []).append(entry)
    ordered: list[Entry] = []
    waiting: list[tuple[int, Entry]] = []
    defined: set[str] = set()
    for entry in entries:
        ordered += [goal for end, goal in waiting if end <= entry.part]
        waiting = [(end, goal) for end, goal in waiting if end > entry.part]
        scope = entry.place.within((*BLOCKS, Division.ITEM))
        if argued.get(scope, 0) <= entry.part:
            scope = entry.place.within(BLOCKS)
        is_claimed = entry.place.block is Division.THEOREM and scope in argued
        later = uses[spelling(entry.trees[0])] if entry.trees else []
        is_worked_out = any(entry.part < x.part < scope.end for x in later)
        if _is_goal(entry, is_claimed, is_worked_out or not _may_define(entry, defined)):
            waiting.append((scope.end, replace(entry, is_goal=True)))
        else:
            ordered.append(entry)
        if entry.trees and entry.chain.signs and (head := head_of(entry.trees[0])):
            defined.add(head.key)
    return [*ordered, *(goal for _, goal in waiting)]


def _is_goal(entry: Entry, is_claimed: bool, is_no_definition: bool) -> bool:
    if not (entry.chain.signs and entry.trees):
        return bool(entry.given) and Cue.HENCE in entry.cues and is_claimed
    if Cue.GOAL in entry.cues:
        return True
    is_hypothesis = entry.chain.signs[0].text != "=" and Cue.HENCE not in entry.cues
    return is_claimed and is_no_definition and not (is_hypothesis or entry.cues & _HYPOTHESES)


def _may_define(entry: Entry, defined: set[str]) -> bool:
    """A theorem may bring in a name, but not one that already has a meaning."""
    head = head_of(entry.trees[0]) if entry.trees and entry.chain.signs else None
    if head is None or entry.chain.signs[0].text != "=":
        return False
    return defined.isdisjoint({head.key, head.key.replace("'", "")})

"""Statements that a note goes on to prove. They are no facts until it has."""

from collections.abc import Sequence

from symcheck.notes.cues import Role
from symcheck.notes.documents import Division
from symcheck.notes.page import Entry
from symcheck.notes.premises import head_of
from symcheck.notes.symbols import spelling

_HYPOTHESES = {Role.DEFINE, Role.WHERE, Role.ASSUME, Role.CONDITION}
_ARGUMENTS = (Division.PROOF, Division.SOLUTION)


def with_goals_after_their_proofs(entries: Sequence[Entry]) -> list[Entry]:
    ordered: list[Entry] = []
    start = 0
    for end in range(1, len(entries) + 1):
        if end == len(entries) or _ends_argument(entries[end - 1], entries[end]):
            ordered += _reordered(entries[start:end])
            start = end
    return ordered


def _ends_argument(entry: Entry, following: Entry) -> bool:
    now, then = entry.setting, following.setting
    if now.division in _ARGUMENTS:
        return then.division is not now.division or then.section != now.section
    return then.section != now.section and then.division not in _ARGUMENTS


def _reordered(entries: Sequence[Entry]) -> list[Entry]:
    is_proved = any(entry.setting.division in _ARGUMENTS for entry in entries)
    last_use = {spelling(tree): at for at, x in enumerate(entries) for tree in x.trees}
    for at, entry in enumerate(entries):
        if not (entry.chain and entry.chain.signs and entry.trees):
            is_concluded = bool(entry.given) and Role.HENCE in entry.roles
            entry.is_goal = (
                is_concluded and is_proved and entry.setting.division is Division.THEOREM
            )
            continue
        is_worked_out = last_use[spelling(entry.trees[0])] > at
        is_claimed = entry.setting.division is Division.THEOREM and is_proved
        if Role.GOAL in entry.roles or (is_claimed and not entry.roles & _HYPOTHESES):
            is_name = head_of(entry.trees[0]) is not None and entry.chain.signs[0].text == "="
            is_hypothesis = entry.chain.signs[0].text != "=" and Role.HENCE not in entry.roles
            is_hypothesis &= Role.GOAL not in entry.roles
            entry.is_goal = (is_worked_out or not is_name) and not is_hypothesis
    return sorted(entries, key=lambda entry: entry.is_goal)

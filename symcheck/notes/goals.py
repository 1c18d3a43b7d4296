"""Statements that a note goes on to prove. They are no facts until it has."""

from collections.abc import Sequence

from symcheck.notes.chains import Chain
from symcheck.notes.page import Entry
from symcheck.notes.premises import head_of
from symcheck.notes.prose import Cue
from symcheck.notes.scan import Division
from symcheck.notes.symbols import spelling

_HYPOTHESES = {Cue.DEFINE, Cue.WHERE, Cue.ASSUME, Cue.CONDITION}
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


def _may_define(entry: Entry, before: Sequence[Entry]) -> bool:
    """A theorem may bring in a name, but not one that already has a meaning."""
    assert entry.chain is not None
    left, head = entry.trees[0], head_of(entry.trees[0])
    if head is None or entry.chain.signs[0].text != "=" or Cue.GOAL in entry.roles:
        return False
    defined = [x.trees[0] for x in before if x.trees and x.chain and _is_equation(x.chain)]
    stems = {found.name.stem for found in map(head_of, defined) if found}
    is_derivative = bool(head.name.primes and head.arguments) and head.name.stem in stems
    return not is_derivative and spelling(left) not in map(spelling, defined)


def _is_equation(chain: Chain) -> bool:
    return bool(chain.signs) and chain.signs[0].text in ("=", ":=")


def _reordered(entries: Sequence[Entry]) -> list[Entry]:
    is_proved = any(entry.setting.division in _ARGUMENTS for entry in entries)
    last_use = {spelling(tree): at for at, x in enumerate(entries) for tree in x.trees}
    for at, entry in enumerate(entries):
        if not (entry.chain and entry.chain.signs and entry.trees):
            is_concluded = bool(entry.given) and Cue.HENCE in entry.roles
            entry.is_goal = (
                is_concluded and is_proved and entry.setting.division is Division.THEOREM
            )
            continue
        is_worked_out = last_use[spelling(entry.trees[0])] > at
        is_claimed = entry.setting.division is Division.THEOREM and is_proved
        if Cue.GOAL in entry.roles or (is_claimed and not entry.roles & _HYPOTHESES):
            is_name = _may_define(entry, entries[:at])
            is_hypothesis = entry.chain.signs[0].text != "=" and Cue.HENCE not in entry.roles
            is_hypothesis &= Cue.GOAL not in entry.roles
            entry.is_goal = (is_worked_out or not is_name) and not is_hypothesis
    return sorted(entries, key=lambda entry: entry.is_goal)

"""Equations and inequalities in one unknown that are solved line by line."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.survey import bracket_of
from symcheck.notes.prose import Cue
from symcheck.notes.scan import Division, Part, Words
from symcheck.notes.steps.entries import Entry
from symcheck.notes.steps.links import links_of
from symcheck.notes.steps.scopes import BLOCKS
from symcheck.notes.steps.symbols import mentions, variables

_NEARBY = 4  # entries
_BOUNDS = ("<", ">", r"\le", r"\ge")
_PLAIN = t.Chain | t.Name | t.Number | t.Sign | t.Signed | t.Terms | t.Product | t.Fraction
_PLAIN |= t.Group | t.Script | t.Root | t.Function
_INTERRUPTING = {Cue.DEFINE, Cue.ASSUME, Cue.CONDITION, Cue.NEW_CASE, Cue.EXAMPLE, Cue.WHERE}
_INTERRUPTING |= {Cue.DENIED, Cue.MENTIONED, Cue.LOOSELY, Cue.OTHERWISE, Cue.UPDATE, Cue.START}

Line = tuple[Entry, ...]  # its alternatives, as in "x = 1 or x = 2"


@dataclass(frozen=True)
class Worked:
    before: Line
    line: Line
    is_task: bool  # words ask for the solutions, and these lines are to give them all


def workings(entries: Sequence[Entry], parts: Sequence[Part]) -> dict[Entry, Worked]:
    """For every line but the first of each run that starts unsolved and ends solved."""
    found: dict[Entry, Worked] = {}
    places = {entry: at for at, entry in enumerate(entries)}
    for run in filter(None, _runs(entries, parts)):
        end = next((at for at, line in enumerate(run) if all(map(_is_solved, line))), 0)
        is_task = Cue.TASK in run[0][0].cues
        is_whole = (
            is_task and not run[end + 1 :] and not _goes_on_later(run[-1][-1], entries, places)
        )
        # Rows that only stand one under another may be a system, unless the last solves them.
        is_stacked = [_is_next_row(one[-1], other[0]) for one, other in pairwise(run[: end + 1])]
        if is_stacked and not (is_task or is_stacked[-1]) and any(is_stacked):
            continue
        for before, line in pairwise(run[: end + 1]):
            found |= dict.fromkeys(
                line, Worked(before, line, is_whole and _has_no_domain(run[0][0]))
            )
    return found


def _goes_on_later(last: Entry, entries: Sequence[Entry], places: Mapping[Entry, int]) -> bool:
    """With another case of the same unknown."""
    later = entries[places[last] + 1 : places[last] + _NEARBY]
    same = (x for x in later if _is_in_one_item(last, x) and Cue.TASK not in x.cues)
    return any(entry.chain.signs and _unknown(entry) == _unknown(last) for entry in same)


def _has_no_domain(task: Entry) -> bool:
    """A root, a logarithm or a divisor may rule a solution out."""
    parts = (x for side in task.trees for x in t.walk(side))
    limiting = (
        x.denominator if isinstance(x, t.Fraction) else x
        for x in parts
        if isinstance(x, t.Fraction | t.Root | t.Function)
    )
    return not any(map(variables, limiting))


def _runs(entries: Sequence[Entry], parts: Sequence[Part]) -> Iterator[list[Line]]:
    run: list[Line] = []
    for entry in entries:
        if not entry.chain.signs:  # words such as "subtract $3$" may have maths in them
            continue
        last = run[-1][-1] if run else None
        unknown = _unknown(entry)
        if last and unknown == _unknown(last) and _is_in_one_item(last, entry):
            words = "".join(x.text for x in parts[last.part : entry.part] if isinstance(x, Words))
            if _is_alternative(last, entry):
                run[-1] += (entry,)
                continue
            if not all(map(_is_solved, run[-1])) and _goes_on(last, entry, words):
                run.append((entry,))
                continue
        yield run
        run = [(entry,)] if unknown else []
    yield run


def _unknown(entry: Entry) -> str | None:
    """The one letter in its first relation, if all else in that is numbers and usual functions."""
    links = links_of(entry)
    if not links or not links[0].is_read or entry.over:
        return None
    tree, sign = links[0].tree, links[0].sign.text
    if sign != "=" and (sign not in _BOUNDS or links[1:]):
        return None
    if len(variables(tree)) != 1 or not all(isinstance(part, _PLAIN) for part in t.walk(tree)):
        return None
    names = [found for found in mentions(tree) if variables(found.letter)]
    is_number = all(x.sub is None and not x.primes and not x.letter.font for x in names)
    is_number &= not any(_is_called(part) for part in t.walk(tree))
    is_number &= all(found.name.lstrip("\\")[0].islower() for found in names)
    is_worked_out = all(not variables(side) for side in entry.trees[2:])
    return names[0].name if names and is_number and is_worked_out else None


def _is_called(tree: t.Tree) -> bool:
    """As `f(2)`, whose letter is no unknown."""
    factors = t.factors(tree)
    pairs = zip(map(mention, factors), map(bracket_of, factors[1:]), strict=False)
    return any(name and group and not variables(group) for name, group in pairs)


def _is_solved(entry: Entry) -> bool:
    left, right = entry.trees[:2]
    pairs = ((left, right), (right, left))
    return any(
        isinstance(one, t.Name) and variables(one) and not variables(other) for one, other in pairs
    )


def _is_in_one_item(last: Entry, entry: Entry) -> bool:
    divisions = (*BLOCKS, Division.ITEM, Division.FRAME)
    return last.place.within(divisions) == entry.place.within(divisions)


def _is_alternative(last: Entry, entry: Entry) -> bool:
    if entry.is_implied or {last.chain.signs[0].text, entry.chain.signs[0].text} != {"="}:
        return False
    if entry.part == last.part and not entry.chain.starts_row:
        return Cue.HENCE not in entry.cues or not entry.chain.lead or Cue.EITHER in entry.cues
    is_beside = entry.part <= last.part + 2 and entry.cues - {Cue.EITHER} == last.cues - {
        Cue.EITHER
    }
    return is_beside and (Cue.EITHER in entry.cues or (_is_solved(last) and _is_solved(entry)))


def _is_next_row(last: Entry, entry: Entry) -> bool:
    return entry.part == last.part and entry.chain.starts_row and not entry.chain.lead


def _goes_on(last: Entry, entry: Entry, words: str) -> bool:
    if entry.is_implied or _is_next_row(last, entry):
        return not entry.cues & {Cue.DENIED, Cue.LOOSELY}
    if entry.cues & _INTERRUPTING or entry.place.paragraph > last.place.paragraph + 1:
        return False
    is_next_display = entry.is_display and not any(map(str.isalnum, words))
    return is_next_display or entry.is_derived or (_is_solved(entry) and Cue.TASK in entry.cues)

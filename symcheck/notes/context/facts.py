"""What a note has said so far. Each fact is in force from there to one place, its end."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from sys import maxsize

from symcheck.latex.naming import Mention
from symcheck.latex.tree import Tree
from symcheck.notes.context.premises import Premise, Remark, Sort, defining_keys
from symcheck.notes.steps.entries import Entry
from symcheck.notes.steps.symbols import family, spelling

FOR_EVER = maxsize
MOST_REMEMBERED = 24  # of one sort about one name, which keeps the cost of a note linear


@dataclass(frozen=True, eq=False)
class Fact:
    premise: Premise
    entry: Entry | None  # None if it was said to symcheck, and so is never overruled by the page
    steps: tuple[int, ...] = ()  # the numbers of those that state it, the last one last
    restates: "Fact | None" = None  # the first form of the definition that it is another form of
    remark: str = ""  # on its label

    @property
    def first_form(self) -> "Fact":
        return self.restates or self


class FactStore:
    def __init__(self) -> None:
        self.now = 0  # the number of a part
        self._ends: dict[Fact, int] = {}
        self._order: dict[Fact, int] = {}
        self._shelves: defaultdict[object, list[Fact]] = defaultdict(list)

    def add(self, fact: Fact, end: int) -> None:
        premise = fact.premise
        self._ends[fact] = end
        self._order[fact] = len(self._order) + (maxsize if fact.entry is None else 0)
        keys: list[object] = [(premise.sort, name) for name in map(family, premise.symbols)]
        keys += [("head", key) for key in premise.keys]
        if premise.sort not in (Sort.DECLARATION, Sort.REMARK):
            keys.append(("left", spelling(premise.sides[0])))
            keys += [("tag", tag) for tag in (fact.entry.chain.labels if fact.entry else ())]
        if premise.sort is not Sort.REMARK:
            keys.append("latest")
        for key in dict.fromkeys(keys):
            shelf = self._shelves[key]
            shelf.append(fact)
            if len(shelf) > 2 * MOST_REMEMBERED:
                shelf[:] = self._newest_first(shelf)[:MOST_REMEMBERED][::-1]

    def end(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            if fact.entry is not None:
                self._ends[fact] = -1

    def end_of(self, fact: Fact) -> int:
        return self._ends[fact]

    def is_later(self, one: Fact, other: Fact) -> bool:
        return self._order[one] > self._order[other]

    def about(self, names: Iterable[str], *sorts: Sort) -> list[Fact]:
        """Those that mention one of these families. Every list here has the nearest first."""
        return self._on([(sort, name) for name in names for sort in sorts])

    def latest(self) -> list[Fact]:
        return self._on(["latest"])

    def definitions(self, *keys: str) -> list[Fact]:
        return self._on([("head", key) for key in keys])

    def meanings(self, found: Mention) -> list[Fact]:
        """The forms of the definition in force of a name, as it is mentioned."""
        known = next(filter(None, (self.definitions(*keys) for keys in defining_keys(found))), [])
        return [fact for fact in known if fact.first_form is known[0].first_form]

    def versions(self, subject: Tree) -> list[Fact]:
        """The equations that have this left side."""
        return self._on([("left", spelling(subject))])

    def tagged(self, tags: Iterable[str]) -> list[Fact]:
        """What is cited is in force, wherever it was said. A tag may be used again."""
        shelves = (self._shelves.get(("tag", tag)) for tag in tags)
        found = {x for shelf in shelves if shelf for x in shelf if _is_beside(x, shelf[-1])}
        return self.in_order(found)

    def in_order(self, facts: Iterable[Fact]) -> list[Fact]:
        return sorted(facts, key=self._order.__getitem__, reverse=True)

    def has_remark(self, name: str, remark: Remark) -> bool:
        return any(x.premise.remark is remark for x in self.about([name], Sort.REMARK))

    def _on(self, keys: Iterable[object]) -> list[Fact]:
        shelves = self._shelves
        found = {fact for key in keys if key in shelves for fact in shelves[key]}
        return self._newest_first(found) if found else []

    def _newest_first(self, facts: Iterable[Fact]) -> list[Fact]:
        return self.in_order([fact for fact in facts if self.now < self._ends[fact]])


def _is_beside(one: Fact, other: Fact) -> bool:
    return bool(one.entry and other.entry and one.entry.part == other.entry.part)

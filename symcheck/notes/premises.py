"""What a note has said so far, and which of it is still in force."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from symcheck.core.statements import Property
from symcheck.latex import tree as t
from symcheck.latex.naming import Mention, mention
from symcheck.latex.reading import Described, Given
from symcheck.latex.survey import arguments_of
from symcheck.latex.tree import Tree
from symcheck.notes.page import Setting
from symcheck.notes.scan import Division
from symcheck.notes.symbols import INDEX, Alphabet, family, is_operator, mentions, spelling

MOST_REMEMBERED = 40  # for one name: older premises are forgotten, which keeps the cost linear
_SELF_CONTAINED = (Division.EXERCISE, Division.EXAMPLE)
_LONG_AGO = 12  # passages
_AGE_OF_AN_ITEM = 9  # the parts of an exercise tend to have letters of their own


class Sort(Enum):
    DECLARATION = auto()  # a shape, a range, a property or a law
    DEFINITION = auto()
    SOLUTION = auto()  # the value that an unknown was found to have
    EQUATION = auto()
    IDENTITY = auto()  # an equation that was shown to need nothing but definitions


@dataclass(eq=False)
class Premise:
    given: Given
    sort: Sort
    setting: Setting = field(default_factory=Setting)
    symbols: frozenset[str] = frozenset()
    defines: str = ""  # a symbol; "(" ends that of a function
    labels: tuple[str, ...] = ()
    checked: bool = True  # given outright, or established from premises that were
    stated: bool = False  # given outright
    wrong: bool = False  # there is a finding at it
    imposed: bool = False  # as a derivative that is set to zero
    local: bool = False  # said under an "if", and so in force only nearby
    fleeting: bool = False  # a number for a name, in a sentence: in force until it is stale
    lasting: bool = False  # said to symcheck, and so never overruled by the page
    convention: bool = False
    withdrawn: bool = False  # a name in it has since been given another meaning
    is_array: bool = False  # it defines a vector or a matrix, and so its entries too
    superseded: bool = False  # a later equation was worked out from it alone
    source: object = None  # the entry that it came from
    order: int = 0

    @property
    def families(self) -> frozenset[str]:
        return frozenset(map(family, self.symbols))

    @property
    def gives_shape(self) -> bool:
        tree = self.given.tree
        return (
            isinstance(tree, t.Chain)
            and tree.signs[0].text == r"\in"
            and "R" in spelling(tree.sides[1])
        )

    @property
    def is_of_chance(self) -> bool:
        tree = self.given.tree
        if isinstance(tree, Described):
            return tree.property in (None, Property.INDEPENDENT, Property.IID)
        return isinstance(tree, t.Chain) and tree.signs[0].text in (r"\sim", r"\perp")

    @property
    def sides(self) -> tuple[Tree, ...]:
        tree = self.given.tree
        return tree.sides if isinstance(tree, t.Chain) else ()


@dataclass(frozen=True)
class Head:
    """A side that is only a name, with any indices and arguments, and so can be defined."""

    name: Mention
    arguments: tuple[Mention, ...] | None = None


def head_of(tree: Tree) -> Head | None:
    first, *rest = t.factors(t.unbraced(tree))
    name = mention(first)
    if name is None or is_operator(name):
        return None
    is_square = isinstance(name.sup, t.Number) and name.sup.text == "2"
    is_inverse = name.sup is not None and spelling(name.sup) == "-1"
    if not rest:
        return Head(name) if name.sup is None or is_square else None
    group = rest[0]
    if len(rest) > 1 or not isinstance(group, t.Group) or group.opening not in "([":
        return None
    arguments = [mention(argument) for argument in arguments_of(group.body)]
    if None in arguments or name.letter.text == "E" or (name.sup is not None and not is_inverse):
        return None
    return Head(name, tuple(filter(None, arguments)))


class Ledger:
    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self.now = Setting()
        self._count = 0
        self.latest: deque[Premise] = deque(maxlen=MOST_REMEMBERED)
        self._by_family: defaultdict[str, list[Premise]] = defaultdict(list)
        self._by_head: defaultdict[str, list[Premise]] = defaultdict(list)
        self._by_subject: defaultdict[str, list[Premise]] = defaultdict(list)
        self._by_label: defaultdict[str, list[Premise]] = defaultdict(list)
        self._lasting: defaultdict[str, list[Premise]] = defaultdict(list)
        self._supposed: list[Premise] = []

    def add(self, premise: Premise) -> None:
        self._count += 1
        premise.order = self._count
        self.latest.append(premise)
        shelves = self._lasting if premise.lasting else self._by_family
        lists = [shelves[name] for name in premise.families]
        lists += [self._by_label[label] for label in premise.labels]
        if premise.defines:
            lists.append(self._by_head[premise.defines])
        if premise.sort is not Sort.DECLARATION and premise.sides:
            lists.append(self._by_subject[spelling(premise.sides[0])])
        for premises in lists:
            premises.append(premise)
            if not premise.lasting:
                del premises[:-MOST_REMEMBERED]

    def withdraw(self, symbol: str, solved_only: bool = False) -> None:
        """The name has a new meaning, so what was worked out with the old one is void."""
        for premise in self._by_family[family(symbol)]:
            is_worked_out = premise.sort is not Sort.DECLARATION and not premise.stated
            is_worked_out |= premise.imposed
            is_worked_out &= not solved_only or premise.sort in (Sort.SOLUTION, Sort.EQUATION)
            if symbol in premise.symbols and is_worked_out:
                premise.withdrawn = True

    def forget(self, symbol: str) -> None:
        for premise in self._by_family[family(symbol)]:
            premise.withdrawn |= symbol in premise.symbols

    def suppose(self, premise: Premise) -> None:
        """It opens a case, together with whatever else its passage supposes."""
        self._supposed = [x for x in self._supposed if x.setting == premise.setting] + [premise]

    def end_case(self) -> None:
        """What was last supposed is void, and so is what was worked out from it."""
        for supposed in self._supposed:
            for premise in self.about(supposed.families):
                is_worked_out = not premise.stated and premise.sort is not Sort.IDENTITY
                premise.withdrawn |= is_worked_out and premise.order > supposed.order
            supposed.withdrawn = True
        self._supposed = []

    def declare_anew(self, symbols: Iterable[str]) -> None:
        """A name that is declared long after it had a value or a property is put to a new use."""
        for symbol in symbols:
            for premise in (*self._by_head.get(symbol, ()), *self._properties(symbol)):
                premise.withdrawn |= self.is_stale(premise)

    def generalise(self, symbols: Iterable[str]) -> None:
        """These names may now be anything, whatever an earlier paragraph assumed of them."""
        for premise in (x for symbol in symbols for x in self._properties(symbol)):
            premise.withdrawn |= premise.setting.passage < self.now.passage

    def drop_assumptions(self) -> None:
        """The words do not say which, so all that was lately assumed goes."""
        for symbol in {x for premise in self.latest for x in premise.symbols}:
            for premise in self._properties(symbol):
                premise.withdrawn = True
        self.end_case()

    def _properties(self, symbol: str) -> list[Premise]:
        """As `A: symmetric` and `A = A^T`."""
        return [
            premise
            for premise in self._by_family[family(symbol)]
            if symbol in premise.symbols and not premise.defines and not premise.gives_shape
            if isinstance(premise.given.tree, Described) or premise.symbols == {symbol}
        ]

    def reintroduce(self, symbols: Iterable[str]) -> None:
        """An exercise that says what a name is owes nothing to what another one said of it."""
        if self.now.division not in _SELF_CONTAINED:
            return
        for premise in self.about(map(family, symbols)):
            then = premise.setting
            is_of_another = then.division in _SELF_CONTAINED and then.section != self.now.section
            premise.withdrawn |= is_of_another and not premise.lasting

    def is_redeclared(self, symbol: str) -> bool:
        """Whether a name has lately been given two shapes, as when a general result is quoted."""
        about = [x for x in self.about([family(symbol)]) if not self.is_stale(x)]
        known = [
            x for x in about if x.gives_shape or (x is about[0] and x.is_of_chance and x.sides)
        ]
        spaces = {
            spelling(x.sides[1]) for x in known if symbol in self.alphabet.symbols(x.sides[0])
        }
        return len(spaces) > 1 and not known[0].lasting

    def is_stale(self, premise: Premise) -> bool:
        then, now = premise.setting, self.now
        age = now.passage - then.passage + _AGE_OF_AN_ITEM * (now.item != then.item)
        is_old = then.section != now.section or age > _LONG_AGO
        return is_old and not premise.lasting

    def is_elsewhere(self, premise: Premise) -> bool:
        return self.is_stale(premise) or not (premise.lasting or self.is_in_this_item(premise))

    def is_in_this_item(self, premise: Premise) -> bool:
        return premise.setting.item == self.now.item

    def in_force(self, premise: Premise) -> bool:
        if premise.withdrawn or (premise.fleeting and self.is_stale(premise)):
            return False
        return not premise.local or self.is_near(premise)

    def is_near(self, premise: Premise) -> bool:
        then, now = premise.setting, self.now
        return then.section == now.section and now.passage <= then.passage + 1

    def key(self, head: Head) -> str:
        inverse = "^{-1}" if head.arguments is not None and head.name.sup is not None else ""
        return self.alphabet.symbol(head.name) + inverse + ("" if head.arguments is None else "(")

    def definitions(self, key: str) -> list[Premise]:
        """The nearest first."""
        return self._current(self._by_head.get(key, ()))

    def meanings(self, found: Mention) -> list[Premise]:
        """The definitions of a name as it is mentioned, the nearest first."""
        for symbol in self.alphabet.spellings(found):
            keys = [symbol, symbol + "("]
            if found.sup is not None and spelling(found.sup) == "-1":
                keys.insert(0, symbol + "^{-1}(")
            if known := self.definitions(keys[0]) if len(keys) > 2 else []:
                return known
            if known := self._current(x for key in keys for x in self._by_head.get(key, ())):
                return known
        is_entry = INDEX in self.alphabet.symbol(found) and found.upper is None
        return [x for x in self.definitions(found.primed) if is_entry and x.is_array][:1]

    def versions(self, subject: Tree) -> list[Premise]:
        """The equations that have this left side, the nearest first."""
        return self._current(self._by_subject.get(spelling(subject), ()))

    def labelled(self, labels: Iterable[str]) -> list[Premise]:
        """What is cited is in force, wherever it was said."""
        found = [premise for label in labels for premise in self._by_label.get(label, ())]
        return sorted(set(found), key=lambda premise: -premise.order)

    def about(self, families: Iterable[str], lapsed: bool = False) -> list[Premise]:
        """The premises that mention one of these, the nearest first."""
        shelves = (self._lasting, self._by_family)
        found = {x for name in families for shelf in shelves for x in shelf.get(name, ())}
        wanted = (x for x in found if self.in_force(x) != lapsed)
        return sorted(wanted, key=lambda premise: (not premise.lasting, -premise.order))

    def last_equation(self, families: Iterable[str]) -> Premise | None:
        """The last line about these names, if it was just now and gave none of them a value."""
        last = next((x for x in self.about(families) if x.sort is not Sort.DECLARATION), None)
        return last if last and not last.defines and self.is_near(last) else None

    def _current(self, premises: Iterable[Premise]) -> list[Premise]:
        return sorted(filter(self.in_force, premises), key=lambda premise: -premise.order)


def used_by(premise: Premise) -> Iterator[Mention]:
    """The names that a premise rests on: for a definition, those in its body but its parameters."""
    if not premise.defines:
        return mentions(premise.given.tree)
    head = head_of(premise.sides[0])
    parameters = frozenset(x.name for x in head.arguments or ()) if head else frozenset()
    return mentions(premise.sides[1], parameters)

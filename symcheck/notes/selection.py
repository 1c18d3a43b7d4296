"""Which premises a link is tried with. Few are cheaper, safer and more telling than many."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from symcheck.latex import tree as t
from symcheck.latex.naming import Mention, mention
from symcheck.latex.tree import Tree
from symcheck.notes.declarations import declarations_of
from symcheck.notes.premises import Ledger, Premise, Sort, head_of, used_by
from symcheck.notes.symbols import (
    family,
    has_chance,
    mentions,
    moment_bodies,
    spelling,
    undecorated,
)

MOST_DEFINITIONS = 12
MOST_EQUATIONS = 6
_MOST_RECENT = 3
_NOISE = (r"\epsilon", r"\varepsilon")
_RESPONSES = ("y", "Y", "y_{#}", r"\mathbf{y}")
_FRESH = 8  # passages
_NO_EQUATIONS = (Sort.DECLARATION, Sort.IDENTITY)


@dataclass(frozen=True)
class Circumstances:
    """An equation that stands `alone` may follow from those before it; a later link seldom does."""

    alone: bool = False
    cited: tuple[Premise, ...] = ()
    conditions: tuple[Premise, ...] = ()  # on its indices, as in "for i = j"
    barred: frozenset[Premise] = frozenset()
    varying: frozenset[str] = frozenset()  # names that no premise may fix
    derived: bool = False  # it is announced as following from what came before
    in_passing: bool = False  # in a sentence, where few claims are worth a long search
    context: tuple[Tree, ...] = field(default=(), compare=False)


class Selection:
    def __init__(self, link: t.Chain, ledger: Ledger, circumstances: Circumstances) -> None:
        self.link = link
        self.ledger = ledger
        self.alphabet = ledger.alphabet
        self.circumstances = circumstances

    @cached_property
    def required(self) -> list[Premise]:
        """A defined name is no constant, so under a derivative it must be unfolded."""
        bodies = [x.body for x in t.walk(self.link) if isinstance(x, t.Derivative)]
        names = [found for body in bodies for found in mentions(body)]
        names += [found for found in mentions(self.link) if found.primes]
        varied = {
            self.alphabet.symbol(found)
            for part in t.walk(self.link)
            if isinstance(part, t.Derivative)
            for variable in part.variables
            for found in mentions(variable)
        }
        return self.closure(names, spared=frozenset(varied))

    def _is_model(self, premise: Premise) -> bool:
        """Under a derivative, the `y` of `y = X b + noise` is data, as is the `y` of `y - X b`."""
        if premise.defines.endswith("(") or not self._derivatives:
            return False
        if any(
            head_of(x.body) and premise.defines in self.alphabet.symbols(x.body)
            for x in self._derivatives
        ):
            return False
        body = premise.sides[1]
        is_fitted = spelling(body) in spelling(self.link) and premise.defines in _RESPONSES
        return is_fitted or not self.alphabet.families(body).isdisjoint(_NOISE)

    @cached_property
    def _derivatives(self) -> list[t.Derivative]:
        return [part for part in t.walk(self.link) if isinstance(part, t.Derivative)]

    @cached_property
    def needed(self) -> list[Premise]:
        return self._bridging(*(mentions(side) for side in self.link.sides))

    def leading_from(self, equations: Sequence[Premise]) -> list[Premise]:
        """The equations, and the definitions that bring them to the terms of the link."""
        theirs = (found for premise in equations for found in mentions(premise.given.tree))
        taken = {premise.defines for premise in equations}
        bridge = self._bridging(mentions(self.link), theirs)
        return _distinct(
            [*self.required, *equations, *(x for x in bridge if x.defines not in taken)]
        )

    def _bridging(self, *names: Iterable[Mention]) -> list[Premise]:
        """The definitions of the names that only one side has, latest first, until none is left."""
        sides = [{self.alphabet.symbol(x): x for x in side} for side in names]
        chosen: list[Premise] = []
        while len(chosen) < MOST_DEFINITIONS:
            options = [
                (premise, symbol, side)
                for side, other in (sides, sides[::-1])
                for symbol, found in side.items()
                if symbol not in other and (premise := self._meaning(found))
                if self._may_put_in(premise, chosen)
            ]
            if not options:
                break
            premise, symbol, side = max(options, key=lambda option: option[0].order)
            chosen.append(premise)
            del side[symbol]
            side |= {self.alphabet.symbol(x): x for x in used_by(premise)}
        return _distinct([*self.required, *chosen])

    def _may_put_in(self, premise: Premise, chosen: Sequence[Premise]) -> bool:
        if any(x is premise or _is_circle(premise, x) for x in chosen):
            return False
        if premise.sort is Sort.DEFINITION:
            return True
        is_unknown = self.circumstances.alone and self._is_among_equations
        return premise.setting.section == self.ledger.now.section and not is_unknown

    @cached_property
    def _is_among_equations(self) -> bool:
        known = self.ledger.about(self.alphabet.families(self.link))
        return any(x.sort is Sort.EQUATION and self.ledger.is_near(x) for x in known)

    @cached_property
    def defined(self) -> list[Premise]:
        return self.with_definitions(self.needed)

    def with_definitions(self, premises: Sequence[Premise]) -> list[Premise]:
        names = [*mentions(self.link), *(x for premise in premises for x in used_by(premise))]
        taken = frozenset(premise.defines for premise in premises)
        more = (x for x in self.closure(names) if x.defines not in taken)
        return _distinct([*self.required, *premises, *more])

    def closure(
        self, names: Iterable[Mention], spared: frozenset[str] = frozenset()
    ) -> list[Premise]:
        chosen: list[Premise] = []
        pending = list(names)
        while pending and len(chosen) < MOST_DEFINITIONS:
            premise = self._meaning(pending.pop(0))
            is_new = premise is not None and premise not in chosen and premise.defines not in spared
            if premise and is_new and premise.sort is Sort.DEFINITION:
                chosen.append(premise)
                pending += used_by(premise)
        return chosen

    def _meaning(self, found: Mention) -> Premise | None:
        return next(filter(self.allows, self.ledger.meanings(found)[:1]), None)

    def allows(self, premise: Premise) -> bool:
        if premise in self.circumstances.barred:
            return False
        if premise.wrong and premise.sort is Sort.EQUATION and not self.circumstances.derived:
            return False
        varying = self.circumstances.varying
        if premise.sort is Sort.DEFINITION:
            return premise.defines not in varying and not self._is_model(premise)
        return premise.sort is Sort.DECLARATION or varying.isdisjoint(premise.symbols)

    @cached_property
    def lapsed(self) -> list[Premise]:
        """Values that names of the link had under an "if" earlier in this section."""
        symbols = self.alphabet.symbols(self.link)
        return [
            premise
            for premise in self.ledger.about(self.alphabet.families(self.link), lapsed=True)
            if (premise.local or premise.fleeting)
            and premise.setting.section == self.ledger.now.section
            if premise.defines in symbols
            or (premise.sort is Sort.EQUATION and premise.symbols <= symbols)
        ]

    @cached_property
    def cited(self) -> list[Premise]:
        """Of each cited chain, only where it ended."""
        last = {spelling(x.sides[0]): x for x in reversed(self.circumstances.cited) if x.sides}
        return [x for x in last.values() if self.allows(x) and x.sort not in _NO_EQUATIONS]

    @cached_property
    def families(self) -> frozenset[str]:
        own = self.alphabet.families(self.link)
        plain = frozenset(map(undecorated, own)) if self.circumstances.alone else frozenset()
        return own.union(plain, *(x.families for x in self.defined))

    @cached_property
    def _equations(self) -> list[Premise]:
        """The nearest for each left side."""
        nearest: dict[object, Premise] = {}
        for premise in self.ledger.about(self.families):
            if premise.sort in (Sort.EQUATION, Sort.SOLUTION) and premise not in self.needed:
                left = premise.sides[0]
                nearest.setdefault(
                    premise if isinstance(left, t.Number) else spelling(left), premise
                )
        return list(filter(self.allows, nearest.values()))

    @cached_property
    def pertinent(self) -> list[Premise]:
        """The equations that give a value to something that the link has in it."""
        trees = [self.link, *(premise.sides[1] for premise in self.defined)]
        text = " ".join(map(spelling, trees))
        averaged = {
            x
            for tree in trees
            for body in moment_bodies(tree)
            for x in self.alphabet.families(body)
        }
        found = []
        for premise in self._equations:
            moments = {
                x for body in moment_bodies(premise.sides[0]) for x in self.alphabet.families(body)
            }
            sides = [spelling(side) for side in premise.sides if self.alphabet.symbols(side)]
            is_named = premise.sort is Sort.EQUATION and any(
                len(x) > 2 and x in text for x in sides
            )
            if is_named or (moments and moments <= averaged) or premise.lasting:
                found.append(premise)
        return found[:MOST_EQUATIONS]

    @cached_property
    def recent(self) -> list[Premise]:
        """The last equations that are about much the same names."""
        found = []
        for premise in self._equations:
            shared = len(premise.families & self.families)
            is_here = premise.setting.section == self.ledger.now.section
            is_fresh = is_here and premise.setting.passage + _FRESH >= self.ledger.now.passage
            may_lead = self.circumstances.alone and is_fresh and 2 * shared >= len(premise.families)
            is_constraint = is_here and premise.sort is Sort.EQUATION and premise.stated
            if may_lead or (is_constraint and shared == len(premise.families)):
                found.append(premise)
        return found[:_MOST_RECENT]

    @cached_property
    def everything(self) -> list[Premise]:
        equations = _distinct(
            [*self.cited, *self.pertinent, *(x for x in self.recent if not x.superseded)]
        )[:MOST_EQUATIONS]
        return self.with_definitions(_one_for_each_name([*self.needed, *equations]))

    def rules(self, tried: Sequence[Premise]) -> list[Premise]:
        """What may be put in as text: the nearest for each left side, but no plain definition."""
        nearest: dict[str, Premise] = {}
        for premise in (*self.cited, *self.ledger.about(self.alphabet.families(self.link))):
            is_here = premise.setting.section == self.ledger.now.section or premise in self.cited
            if premise.sort not in _NO_EQUATIONS and is_here and not premise.wrong:
                nearest.setdefault(spelling(premise.sides[0]), premise)
        return [
            premise
            for premise in filter(self.allows, nearest.values())
            if not premise.defines or premise.defines.endswith("(") or premise not in tried
            if premise.sort is not Sort.SOLUTION or premise.defines.endswith("(")
        ]

    def likely(self) -> Iterator[list[Premise]]:
        alone = self.circumstances.alone
        if self.cited:
            yield (
                self.leading_from(self.cited)
                if alone
                else _one_for_each_name([*self.cited, *self.needed])
            )
        found = mention(self.link.sides[0])
        if found and self.circumstances.derived:
            last = self.ledger.last_equation([family(found.primed)])
            yield from [self.leading_from([last])] if last and self.allows(last) else []
        if alone and self.recent and not self.circumstances.in_passing:
            yield self.leading_from(self.recent[:1])

    def fallbacks(self) -> Iterator[list[Premise]]:
        """For when everything together could not be judged."""
        if self.circumstances.alone:
            for equations in (self.recent[:2], *([x] for x in self.recent[1:])):
                yield self.leading_from(_one_for_each_name([*self.cited, *equations]))
        for premise in _distinct([*self.cited, *self.pertinent[:2], *self.recent]):
            yield [*self.required, premise]

    def alternatives(self) -> Iterator[list[Premise]]:
        """With an earlier meaning for a name that only one side has, or with none."""
        for premise in [
            x for x in self.needed if x not in self.required or x.sort is Sort.DEFINITION
        ][:3]:
            rest = [x for x in self.needed if x is not premise]
            for earlier in filter(self.allows, self.ledger.definitions(premise.defines)[1:3]):
                yield self.with_definitions([earlier, *rest])

    def declared(self, premises: Sequence[Premise]) -> list[Premise]:
        trees = [self.link, *(premise.given.tree for premise in premises)]
        return [*premises, *self.declarations(premises, any(map(has_chance, trees)))]

    def declarations(self, premises: Sequence[Premise], of_chance: bool) -> list[Premise]:
        symbols = self.alphabet.symbols(self.link).union(*(x.symbols for x in premises))
        found = [*declarations_of(symbols, self.ledger), *self.circumstances.conditions]
        return [x for x in found if of_chance or not x.is_of_chance]

    @property
    def laws(self) -> list[Premise]:
        """They also bound their parameters."""
        known = self.ledger.about(self.families)
        return [x for x in known if x.is_of_chance and x.sides][:2]


def _is_circle(one: Premise, other: Premise) -> bool:
    pairs = ((one, other), (other, one))
    return all(x.defines.removesuffix("(") in y.symbols for x, y in pairs)


def _distinct(premises: Iterable[Premise]) -> list[Premise]:
    return list(dict.fromkeys(premises))


def _one_for_each_name(premises: Iterable[Premise]) -> list[Premise]:
    first: dict[object, Premise] = {}
    for premise in premises:
        first.setdefault(premise.defines or premise, premise)
    return list(first.values())

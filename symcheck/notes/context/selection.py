"""Which of its candidates a link is tried with. Few are cheaper, safer and more telling."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from symcheck.latex import tree as t
from symcheck.latex.naming import Mention, letters_in, mention
from symcheck.latex.rules.orders import expanded_in
from symcheck.latex.survey import Survey
from symcheck.latex.tree import Tree
from symcheck.notes.context.candidates import MOST_EQUATIONS, Candidates, is_about
from symcheck.notes.context.conventions import conventions, hats
from symcheck.notes.context.densities import formulas
from symcheck.notes.context.premises import Premise, Remark, Sort, distinct
from symcheck.notes.steps.symbols import (
    bound_by,
    families,
    family,
    has_chance,
    head_of,
    mentions,
    spelling,
    substituted,
    symbol,
    symbols,
    variables,
    varied,
)

MOST_DEFINITIONS = 12
_RESPONSES = ("y", "Y", "t")


class Selection:
    """An equation that stands `alone` may follow from those before it; a later link seldom does.

    `varying` are the names that what is around the link binds or differentiates by.
    """

    def __init__(
        self, link: t.Chain, known: Candidates, alone: bool, varying: frozenset[str] = frozenset()
    ) -> None:
        self.link = link
        self.known = known
        self.alone = alone
        self.varying = varying

    def first_choices(self) -> Iterator[list[Premise]]:
        """Ever more premises. The last has all that bears on the link."""
        yield self.declared(self.needed, of_chance=False)
        if self.cited:
            yield self.completed(self._leading_from(self.cited))
        if self.sources:
            yield self.completed(self._leading_from(self.sources[:1]))
        if self.densities:
            yield self.declared([*self.needed, *self.densities])
        bounds = list(self.known.bounds)
        if bounds:
            yield self.completed([*self.needed, *bounds])
        yield self.completed(self._with_definitions([*self.needed, *self.densities]))
        equations = distinct([*self.cited, *self.pertinent, *self.sources])[:MOST_EQUATIONS]
        yield self.completed(self._with_definitions([*self.needed, *equations, *bounds]))

    def fallbacks(self) -> Iterator[list[Premise]]:
        """For when all together could not be judged."""
        yield self.declared(self.ties, of_chance=False)
        if len(self.sources) > 2:
            yield self.completed(self._leading_from([*self.cited, *self.sources[:2]]))
        for premise in distinct([*self.sources[1:], *self.pertinent])[:2]:
            yield self.completed(self._leading_from([premise]))

    def earlier_forms(self) -> Iterator[list[Premise]]:
        """With the first form of a definition in place of the last."""
        for premise in self.needed[:2]:
            forms = [x for x in self.known.definitions if x.defines == premise.defines]
            for form in forms[1:]:
                rest = [x for x in self.needed if x is not premise]
                yield self.completed(self._with_definitions([form, *rest]))

    @cached_property
    def cited(self) -> list[Premise]:
        return list(filter(self.allows, self.known.cited))

    @cached_property
    def sources(self) -> list[Premise]:
        sources = (x for x in self.known.sources if self.alone and x not in self.needed)
        return list(filter(self.allows, sources))

    @cached_property
    def pertinent(self) -> list[Premise]:
        return list(filter(self.allows, self.known.pertinent))

    @cached_property
    def densities(self) -> list[Premise]:
        known = list(filter(self.allows, self.known.densities))
        return formulas(self.link, self.needed, known) if known else []

    def allows(self, premise: Premise) -> bool:
        """No premise may fix a name that the link treats as free."""
        free = self.varying | varied(self.link) | self._integrated
        is_random = self.known.has_remark(premise.defines, Remark.AVERAGED)
        if is_random and premise.is_value and has_chance(self.link):
            return False  # as the `X = 1` that names an outcome
        if premise.is_value and premise.defines[-1:] != "(":
            return premise.gives_shape or free.isdisjoint(x.name for x in mentions(premise.tree))
        if premise.sort is Sort.DEFINITION:
            return premise.defines not in self.varying and not self._is_model(premise)
        if premise.sort is Sort.SOLUTION and premise.defines in free:
            return False
        names = variables(premise.tree)
        is_fixed = not self.varying.isdisjoint(names) or (names and names <= free)
        return premise.sort is Sort.DECLARATION or not is_fixed

    def _is_model(self, premise: Premise) -> bool:
        """By convention the response in `y = X b + noise` is data, when `y - X b` is varied."""
        head, body = head_of(premise.sides[0]), premise.sides[1]
        if not head or head.arguments is not None or head.name.letter.text not in _RESPONSES:
            return False
        slopes = (x for x in t.walk(self.link) if isinstance(x, t.Derivative))
        by = varied(self.link) | self.varying
        if (
            head.name.stem.startswith(r"\hat")
            or by <= {"x", "t"}
            or any(mention(x.body) == head.name for x in slopes)
        ):
            return False
        noise = body.terms[-1] if isinstance(body, t.Terms) else None
        has_noise = isinstance(noise, t.Signed) and mention(noise.body) is not None
        is_fitted = spelling(body) in spelling(self.link)
        return is_fitted or (
            has_noise and noise is not None and families(noise).isdisjoint(families(self.link) | by)
        )

    @cached_property
    def ties(self) -> list[Premise]:
        """A name defined through a variable is no constant where that is varied or bound."""
        found: list[Premise] = []
        bare = Survey.of([self.link]).bare if self.known.definitions else set()
        for body, names in self._bodies():
            for name in mentions(body):
                if name.name not in names:
                    found += self._leading_to(name, names, name.name in bare, ())
        for name in substituted(self.link) if len(self._integrated) > 1 else ():
            found += self._leading_to(name, self._integrated - {name.name}, True, ())
        return distinct(found)

    @cached_property
    def _integrated(self) -> frozenset[str]:
        return frozenset(x.name for x in substituted(self.link))

    @cached_property
    def summed_ties(self) -> list[Premise]:
        """Those of a name that does not show the index that it depends on."""
        totals = (x for x in t.walk(self.link) if isinstance(x, t.BigOperator) and self.ties)
        found = (
            premise
            for total in totals
            for name in mentions(total.body, bound_by(total))
            for premise in self._leading_to(name, bound_by(total), False, ())
        )
        return [x for x in distinct(found) if x.defines[-1] != "("]

    def _bodies(self) -> Iterator[tuple[Tree, frozenset[str]]]:
        if self.varying:
            yield self.link, self.varying
        if self._integrated:
            yield self.link, self._integrated
        if self.known.definitions and (small := expanded_in(self.link)):
            yield self.link, small
        for part in t.walk(self.link) if self.known.definitions else ():
            if isinstance(part, t.Derivative):
                yield part.body, varied(part) or families(part.body)
            elif isinstance(part, t.Integral | t.BigOperator):
                yield part.body, bound_by(part)

    def _leading_to(
        self, name: Mention, by: frozenset[str], is_bare: bool, path: tuple[Premise, ...]
    ) -> list[Premise]:
        """The definitions through which a name depends on one of the variables."""
        premise = self._meaning(name)
        if premise is None or premise in path or premise.sort is not Sort.DEFINITION:
            return []
        own = set() if name.sub is None else set(letters_in(name.sub))
        hidden = {family(x) for x in by} - own
        used = mentions(premise.sides[1]) if is_bare else premise.uses
        is_direct = any(family(x.primed) in hidden for x in used)
        is_direct |= (
            not name.sub
            and not name.upper
            and not hidden.isdisjoint(Survey.of(premise.sides[1:]).free_indices)
        )
        deeper = (
            found
            for other in premise.uses[: MOST_DEFINITIONS * (len(path) < 4)]
            if other.name not in by
            for found in self._leading_to(other, by, True, (*path, premise))
        )
        through = distinct(deeper)
        return [premise, *through] if is_direct or through else []

    @cached_property
    def needed(self) -> list[Premise]:
        return self._bridging(*(mentions(side) for side in self.link.sides))

    def _leading_from(self, equations: Sequence[Premise]) -> list[Premise]:
        """The equations, and the definitions that bring them to the terms of the link."""
        theirs = (found for premise in equations for found in mentions(premise.tree))
        bridge = self._bridging(mentions(self.link), theirs) if self.alone else self.needed
        return _one_for_each_name([*self.ties, *equations, *bridge])

    def _bridging(self, *names: Iterable[Mention]) -> list[Premise]:
        """The definitions of the names that only one side has, latest first, until none is left."""
        sides = [{symbol(x): x for x in side} for side in names]
        chosen: list[Premise] = []
        while len(chosen) < MOST_DEFINITIONS:
            options = [
                (premise, name, side)
                for side, other in (sides, sides[::-1])
                for name, found in side.items()
                if name not in other and (premise := self._meaning(found))
                if self._may_put_in(premise, chosen) and not _is_entry(found, other.values())
            ]
            if not options:
                break
            premise, name, side = min(options, key=lambda x: self.known.definitions.index(x[0]))
            chosen.append(premise)
            del side[name]
            side |= {symbol(x): x for x in premise.uses}
        return distinct([*self.ties, *chosen])

    def _may_put_in(self, premise: Premise, chosen: Sequence[Premise]) -> bool:
        if any(x is premise or _is_circle(premise, x) for x in chosen):
            return False
        is_unknown = self.alone and any(x.sort is Sort.EQUATION for x in self.known.sources)
        return premise.sort is Sort.DEFINITION or not is_unknown

    def _with_definitions(self, premises: Sequence[Premise]) -> list[Premise]:
        """Numbers are put in for names that both sides have only if no name is then left."""
        chosen: list[Premise] = []
        pending = [*mentions(self.link), *(x for premise in premises for x in premise.uses)]
        is_general = False
        while pending and len(chosen) < MOST_DEFINITIONS:
            name = pending.pop(0)
            premise = self._meaning(name)
            is_general |= premise is None and bool(variables(name.letter))
            if premise and premise not in chosen and premise.sort is Sort.DEFINITION:
                chosen.append(premise)
                pending += premise.uses
        kept = (x for x in chosen if not (is_general and x.is_value and x.defines[-1] != "("))
        return _one_for_each_name([*self.ties, *premises, *kept])

    def _meaning(self, found: Mention) -> Premise | None:
        return next(filter(self.allows, self.known.meanings(found)[:1]), None)

    def completed(self, premises: list[Premise]) -> list[Premise]:
        """With the conventions and the declarations that go with them."""
        trees = [premise.tree for premise in premises]
        renamed = hats(self.link, trees, self.known) if self.alone else []
        customary = conventions([self.link, *trees], self.known)
        return self.declared([*premises, *renamed, *customary])

    def declared(self, premises: Sequence[Premise], of_chance: bool = True) -> list[Premise]:
        trees = [self.link, *(premise.tree for premise in premises)]
        names = frozenset().union(*map(symbols, trees))
        of_chance &= any(map(has_chance, trees))
        by = frozenset(map(family, varied(self.link) | self.varying))
        return distinct(
            [
                *premises,
                *(
                    x
                    for x in self.known.declarations
                    if is_about(x, names)
                    # A law that has a varied parameter is a tie too.
                    if of_chance
                    or not x.is_of_chance
                    or (x.sides and not by.isdisjoint(letters_in(x.tree)) and has_chance(self.link))
                ),
            ]
        )


def _is_entry(found: Mention, others: Iterable[Mention]) -> bool:
    r"""As `y_i` is of `\mathbf{y}`."""
    wholes = (x for x in others if x.letter.font and x.sub is None)
    is_plain = found.sub is not None and not found.letter.font
    return is_plain and any(family(x.primed) == found.primed for x in wholes)


def _is_circle(one: Premise, other: Premise) -> bool:
    pairs = ((one, other), (other, one))
    return all(x.defines.removesuffix("(") in y.symbols for x, y in pairs)


def _one_for_each_name(premises: Iterable[Premise]) -> list[Premise]:
    first: dict[object, Premise] = {}
    for premise in premises:
        first.setdefault(premise.defines or premise, premise)
    return list(first.values())

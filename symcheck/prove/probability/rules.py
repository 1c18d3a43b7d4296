"""Facts that give a density, by a formula or by other densities, as rewriting rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from symcheck.core import nodes as n
from symcheck.core.errors import OutOfBudget
from symcheck.core.nodes import ONE, Chance, Expr, Outcome, Relation, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.families import FAMILIES
from symcheck.core.probability.totals import total
from symcheck.core.scope import free_variables, fresh, rebuild, substitute
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Fact
from symcheck.prove.probability.log import TranslationLog
from symcheck.prove.probability.sum_rule import as_marginals, cancelled

MOST_REWRITES = 200
MOST_ALIKE = 5


@dataclass(frozen=True)
class Rule:
    head: Chance
    body: Expr
    source: Fact
    within: tuple[Expr, ...] = ()  # indicators of where the body is the density, which is else 0

    def is_general(self, part: Outcome) -> bool:
        """Whether the rule speaks of every value of this quantity, and not of one or an event."""
        if any(part.value == span.variable for span in self.source.over):
            return True
        own = terms.outcome(part.value)
        if terms.folded(own.quantity) != terms.folded(part.quantity) or not n.Plus(
            self.body, *self.within
        ).has(part.value):
            return False
        name = part.value.args[0] if isinstance(part.value, n.Member | n.Entry) else part.value
        return isinstance(name, Variable) and (name.random or not terms.is_event(name))


def rule_from(fact: Fact) -> Rule | None:
    claim = fact.statement
    if not isinstance(claim, Claim) or claim.relation is not Relation.EQ:
        return None
    for sides in (claim.parts, claim.parts[::-1]):
        head, body, within = _restricted(*sides)
        if isinstance(head, n.Apply) and head.function == "log":
            head, body = head.arguments[0], n.Apply("exp", body)
        if isinstance(head, Chance) and head.asked and is_scalar(body) and _gives(head, body):
            return Rule(head, body, fact, (*within, *terms.stated_range(head, fact.over)))
    return None


def _restricted(head: Expr, body: Expr) -> tuple[Expr, Expr, tuple[Expr, ...]]:
    """A condition on an equation is a factor of both its sides, or the first of two cases."""
    match head, body:
        case n.Times(factors=(holds, term)), n.Times(factors=(same, formula)) if holds == same:
            pass
        case _, n.Cases(parts=(holds, formula, 1, 0)):
            term = head
        case _:
            return head, body, ()
    within, below = terms.factors(holds)
    is_condition = not below and all(isinstance(part, n.Indicator) for part in within)
    return (term, formula, tuple(within)) if is_condition else (head, body, ())


def _gives(head: Chance, body: Expr) -> bool:
    if terms.is_named(head):  # the page's own parameterisation
        is_open = any(family.variants for family in FAMILIES[head.law.name])
        is_general = all(isinstance(part, Variable) for part in head.law.parameters)
        return is_open and is_general and not terms.chances(body)
    wanted = {*map(terms.quantity, head.outcomes)}
    alike = [term for term in terms.chances(body) if term.law == head.law]
    return not any(wanted <= {*map(terms.quantity, term.outcomes)} for term in alike)


def conditioned(rule: Rule, present: Sequence[Outcome]) -> Rule:
    r"""`y \sim N(\mu, 1)` is about p(y | \mu) wherever \mu is itself a random quantity."""
    if terms.is_named(rule.head) or terms.unknowns(rule.body):
        return rule
    own = {terms.letter(part.quantity).lower() for part in rule.head.asked}
    stated = {terms.folded(part.quantity) for part in rule.head.given}
    free = free_variables(rule.body) - free_variables(
        n.Plus(*(x.value for x in rule.head.asked if not terms.is_own(x)))
    )
    parameters: dict[str, Outcome] = {}
    for node in n.walk(rule.body):
        is_name = isinstance(node, Variable | n.Member | n.Power) and free_variables(node) <= free
        if not is_name or (isinstance(node, Variable) and node.role is not n.Role.VALUE):
            continue
        found = terms.outcome(node)
        name = terms.folded(found.quantity)
        for part in filter(terms.is_own, present):
            is_alike = terms.folded(part.quantity) == name and len(part.indices) == len(
                found.indices
            )
            if is_alike and name not in stated and terms.letter(name).lower() not in own:
                parameters.setdefault(name, Outcome(part.quantity, *found.args[1:]))
    given = [*rule.head.given, *parameters.values()]
    return replace(rule, head=terms.chance(rule.head.law, rule.head.asked, given))


class Rewriter:
    """Applies the rules, the first that fits, until none does."""

    def __init__(self, rules: Sequence[Rule], ledger: TranslationLog) -> None:
        self._rules, self._ledger = rules, ledger
        self._running: list[Variable] = []  # the variables of the enclosing binders
        self._open: list[Rule] = []
        self._count = 0
        self.applied: list[Rule] = []

    def __call__(self, node: Expr) -> Expr:
        if not self._rules or not terms.chances(node):
            return node
        if isinstance(node, n.Binder) and not _only_indexes(node):
            self._running.append(node.variable)
            node = rebuild(node, self)
            self._running.pop()
            return node
        if not isinstance(node, Chance):
            return rebuild(node, self)
        for rule in self._usable():
            if (body := self._directly(rule, node)) is not None:
                return self._use(rule, body)
        if terms.is_named(node):
            return node
        if node.given:
            joint, condition = map(self, as_marginals(node))
            return (
                node
                if (joint, condition) == as_marginals(node)
                else cancelled(n.Ratio(joint, condition))
            )
        for attempt in (self._as_joint, self._by_summing):
            for rule in self._usable():
                if not terms.is_named(rule.head) and (body := attempt(rule, node)) is not None:
                    return self._use(rule, body)
        return node

    def _usable(self) -> list[Rule]:
        return [rule for rule in self._rules if rule not in self._open]

    def _use(self, rule: Rule, body: Expr) -> Expr:
        self._count += 1
        if self._count > MOST_REWRITES:
            raise OutOfBudget("the densities are defined by one another too deeply")
        self.applied.append(rule)
        self._open.append(rule)
        body = self(body)
        self._open.pop()
        return body

    def _directly(self, rule: Rule, term: Chance) -> Expr | None:
        if len(rule.head.asked) != len(term.asked):
            return None
        groups = [(rule.head.asked, term.asked), (rule.head.given, term.given)]
        return self._instance(rule, rule.body, term, groups)

    def _as_joint(self, rule: Rule, term: Chance) -> Expr | None:
        return self._instance(rule, _joint(rule), term, [(rule.head.outcomes, term.outcomes)])

    def _by_summing(self, rule: Rule, term: Chance) -> Expr | None:
        """A marginal of the rule's head, unless the rule itself builds on that."""
        wanted = {*map(terms.quantity, term.outcomes)}
        kept = [part for part in rule.head.outcomes if terms.quantity(part) in wanted]
        rest = [part for part in rule.head.outcomes if part not in kept]
        if len(kept) != len(wanted) or not rest or not all(map(rule.is_general, rest)):
            return None
        body = terms.product([*rule.within, _joint(rule)])
        alike = [other for other in terms.chances(body) if other.law == rule.head.law]
        if any(wanted <= {*map(terms.quantity, other.outcomes)} for other in alike):
            return None
        for part in rest:
            is_discrete = terms.folded(part.quantity) in self._ledger.discrete
            body = total(body, part.value, terms.sign_for(is_discrete))
        return self._instance(rule, body, term, [(kept, term.outcomes)])

    def _instance(
        self,
        rule: Rule,
        body: Expr,
        term: Chance,
        groups: Sequence[tuple[Sequence[Outcome], Sequence[Outcome]]],
    ) -> Expr | None:
        """The body at the term's values, if each group of the head matches the term's."""
        law = rule.head.law
        if law.name != term.law.name or len(law.parameters) != len(term.law.parameters):
            return None
        for pairs in _pairings(groups, any_name=terms.is_named(term)):
            found = _instantiated(rule, body, pairs, term)
            if found is None:
                continue
            if rule.within and len(pairs) == len(rule.head.outcomes):
                found = self._where_it_holds(
                    found, _instantiated(rule, n.Times(*rule.within), pairs, term)
                )
            for own, other in pairs:
                if other.indices and not own.indices and not terms.is_named(term):
                    text = f"${latex(other.value)}$ was taken to have the law of ${own.quantity}$"
                    self._ledger.notes.append(text)
            return found
        return None

    def _where_it_holds(self, formula: Expr, holds: Expr | None) -> Expr:
        """A free value is supposed to be in range. One that runs, or a number, may be outside."""
        assert holds is not None
        names = free_variables(holds)
        if not names or not names.isdisjoint(self._running):
            return n.Times(holds, formula)
        self._ledger.supposed += [Claim(x.left, x.relation, x.right) for x in holds.args]
        return formula


def _only_indexes(binder: n.Binder) -> bool:
    """Whether the binder runs over a sample, and not over values."""
    parts = [part for term in terms.chances(binder.body) for part in term.outcomes]
    return all(part.indices and terms.is_own(part) for part in parts if part.has(binder.variable))


def _joint(rule: Rule) -> Expr:
    return terms.product([rule.body, terms.marginal(rule.head.law, rule.head.given)])


def _pairings(
    groups: Sequence[tuple[Sequence[Outcome], Sequence[Outcome]]], any_name: bool
) -> Iterator[list[tuple[Outcome, Outcome]]]:
    if not groups:
        yield []
        return
    own, other = (terms.ordered(parts) for parts in groups[0])
    if len(own) != len(other):
        return
    names = [part.quantity for part in own]
    if not any_name and names != [part.quantity for part in other]:
        return
    few = len(set(names)) < len(names) <= MOST_ALIKE
    for order in permutations(other) if few else [tuple(other)]:
        if any_name or names == [part.quantity for part in order]:
            for rest in _pairings(groups[1:], any_name):
                yield [*zip(own, order, strict=True), *rest]


def _instantiated(
    rule: Rule, body: Expr, pairs: Sequence[tuple[Outcome, Outcome]], term: Chance
) -> Expr | None:
    is_formula = not terms.unknowns(rule.body)
    places = [*zip(rule.head.law.parameters, term.law.parameters, strict=True)]
    for own, other in pairs:
        if len(own.indices) == len(other.indices):
            places += zip(own.indices, other.indices, strict=True)
        elif not terms.is_named(term) and (own.indices or not is_formula):
            return None
    letters = _bound_letters(rule, places)
    if letters is None:
        return None
    values = [(substitute(own.value, letters), other.value, own) for own, other in pairs]
    moved = [(old, new, own) for old, new, own in values if old != new]
    if not all(rule.is_general(own) and shape(old) == shape(new) for old, new, own in moved):
        return None
    stand_ins: dict[Variable, Expr] = dict(letters)
    for old, new, own in moved:
        slot = fresh(Variable("v", *shape(old)), [*free_variables(body), *stand_ins])
        body = terms.replaced(body, own.value, slot)
        if _has_part_of(body, own):
            return None
        stand_ins[slot] = new
    return substitute(body, stand_ins)


def _has_part_of(body: Expr, part: Outcome) -> bool:
    r"""Whether the body still depends on a quantity, as on `x` through `x_i` or `\bar{x}`."""
    whole = terms.letter(part.quantity)
    names = [name for name in free_variables(body) if terms.letter(name.name) == whole]
    return not part.indices and any(
        name.role is not n.Role.VALUE or "bar" in name.name for name in names
    )


def _bound_letters(rule: Rule, places: Sequence[tuple[Expr, Expr]]) -> dict[Variable, Expr] | None:
    """What the rule's own indices and parameters must be, to fill these places."""
    starts = {span.variable: span.low for span in rule.source.over}
    if terms.is_named(rule.head):
        starts |= dict.fromkeys(rule.head.law.parameters)
    letters: dict[Variable, Expr] = {}
    for own, other in places:
        if own in starts and (isinstance(other, Variable) or starts[own] in (None, ONE)):
            letters.setdefault(own, other)
    fits = all(substitute(own, letters) == other for own, other in places)
    return letters if fits else None

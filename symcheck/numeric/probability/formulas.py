"""The facts that give a density by a formula, and the value of such a formula at other values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Chance, Expr, Outcome, Relation, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.families import FAMILIES
from symcheck.core.probability.ledger import Ledger
from symcheck.core.probability.terms import Quantity, quantity
from symcheck.core.scope import free_variables, rebuild, substitute
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Fact
from symcheck.numeric.probability.parts import factors, is_general, runs_with, tidied

Bound = frozenset[Variable]


@dataclass(frozen=True)
class Formula:
    head: Chance
    body: Expr
    fact: Fact
    where: Expr | None = None  # the density is 0 unless this holds

    @property
    def letters(self) -> set[Variable]:
        """Those that stand for any index or parameter."""
        own = self.head.law.parameters if terms.is_named(self.head) else ()
        return {*own, *(span.variable for span in self.fact.over)}

    @property
    def is_of_one_value(self) -> bool:
        """As `P(A) = 1/2` is, and not `p(x) = p(x_1) p(x_2)`, which is of the parts of `x`."""
        letters = {terms.letter(name.name) for name in free_variables(self.body)}
        is_of_parts = any(terms.letter(x.quantity) in letters for x in self.head.asked)
        return not all(map(self.is_for_all, self.head.asked)) and not is_of_parts

    def is_for_all(self, part: Outcome) -> bool:
        is_used = self.body.has(part.value) or (
            self.where is not None and self.where.has(part.value)
        )
        return part.value in self.letters or (is_general(part) and is_used)

    def at(self, term: Chance, bound: Bound) -> Expr | None:
        """The body at the values of a term, if it is the same density."""
        head, is_named = self.head, terms.is_named(term)
        sizes = [(x.law.name, len(x.law.args), x.count, len(x.outcomes)) for x in (head, term)]
        if sizes[0] != sizes[1]:
            return None
        pairs = [*zip(_listed(head), _listed(term), strict=True)]
        places = [*zip(head.law.parameters, term.law.parameters, strict=True)]
        for own, other in () if is_named else pairs:
            is_member = not own.indices and not terms.unknowns(self.body)  # x_i has the law of x
            if own.quantity != other.quantity:
                return None
            if len(own.indices) == len(other.indices):
                places += zip(own.indices, other.indices, strict=True)
            elif not is_member:
                return None
        values = {own: other for own, other in reversed(places) if own in self.letters}
        if any(
            tidied(n.Member(_SLOT, substitute(a, values))) != tidied(n.Member(_SLOT, b))
            for a, b in places
        ):
            return None
        whole = n.Plus(self.body, n.ONE if self.where is None else self.where)
        indices = dict(values)
        for at, (own, other) in enumerate(pairs):
            if tidied(substitute(own.value, indices)) == other.value:
                continue
            if not self.is_for_all(own) or shape(own.value) != shape(other.value):
                return None
            slot = Variable(f"?{at}", *shape(own.value))
            whole, values[slot] = terms.replaced(whole, own.value, slot), other.value
        body, where = tidied(substitute(whole, values)).args
        if self.where is None:
            return body
        # A free value is meant to lie in the range, but one that runs may leave it.
        may_leave = any(
            runs_with(x.value, bound) or literal(x.value) is not None for x in term.asked
        )
        return n.Cases(where, body, *[n.ONE, n.ZERO] * may_leave)

    def head_for(self, wanted: Quantity, known: Iterable[Quantity]) -> Chance | None:
        """The density that this gives of a quantity, with its conditions."""
        for own in (part for part in self.head.asked if part.quantity == wanted[0]):
            head = self.head
            if wanted[1] and not own.indices:
                members = {*known, *((x.quantity, wanted[1]) for x in head.asked)}
                parts = [
                    Outcome(x.quantity, x.value, *wanted[1])
                    if not x.indices and (x.quantity, wanted[1]) in members
                    else x
                    for x in head.outcomes
                ]
                head = Chance(head.law, head.count, *parts)
            pairs = zip(own.indices, wanted[1], strict=False)
            moved: Chance = tidied(substitute(head, {a: b for a, b in pairs if a in self.letters}))
            if wanted in map(quantity, moved.asked):
                return moved
        return None


_SLOT = Variable("?", role=n.Role.SEQUENCE)


def _listed(term: Chance) -> list[Outcome]:
    return [*terms.ordered(term.asked), *terms.ordered(term.given)]


def formula_in(fact: Fact, present: Sequence[Outcome]) -> Formula | None:
    """`present` are the step's outcomes. One that stands in a formula is a condition of it."""
    claim = fact.statement
    if not isinstance(claim, Claim) or claim.relation is not Relation.EQ:
        return None
    for head, body in (claim.parts, claim.parts[::-1]):
        where = None
        match head, body:
            case n.Times(factors=(holds, term)), n.Times(factors=(same, rest)) if holds == same:
                head, body, where = term, rest, holds
            case _, n.Cases(parts=(holds, rest, 1, 0)):
                body, where = rest, holds
        if where is not None and not all(isinstance(x, n.Indicator) for x in factors(where)):
            continue
        if isinstance(head, n.Apply) and head.function == "log":
            head, body = head.arguments[0], n.Apply("exp", body)
        if isinstance(head, Chance) and head.asked and is_scalar(body) and _defines(head, body):
            if limits := terms.stated_range(head, fact.over):
                where = terms.product([*limits, *([] if where is None else [where])])
            return _with_conditions(Formula(head, body, fact, where), present)
    return None


def _defines(head: Chance, body: Expr) -> bool:
    if terms.is_named(head):  # the page's own parameterisation
        is_open = any(family.variants for family in FAMILIES[head.law.name])
        has_letters = all(isinstance(part, Variable) for part in head.law.parameters)
        return is_open and has_letters and not terms.chances(body)
    alike = [term for term in terms.chances(body) if term.law == head.law]
    asked = {*map(quantity, head.asked)}
    is_apart = all(asked.isdisjoint(map(quantity, term.outcomes)) for term in alike)
    is_event = not any(map(is_general, head.asked))
    return is_apart and not (is_event and alike)


def _with_conditions(formula: Formula, present: Sequence[Outcome]) -> Formula:
    head = formula.head
    if terms.is_named(head) or terms.unknowns(formula.body):
        return formula
    taken = {terms.letter(part.quantity).lower() for part in head.asked}
    names = {terms.folded(x.quantity): x for x in present if terms.is_own(x)}
    for part in head.given:
        names.pop(terms.folded(part.quantity), None)
    free = free_variables(formula.body).difference(
        *(free_variables(x.value) for x in head.asked if not terms.is_own(x))
    )
    more = []
    for node in n.walk(formula.body):
        is_name = isinstance(node, n.Member | n.Power) or getattr(node, "role", "") is n.Role.VALUE
        if is_name and free_variables(node) <= free:
            own = terms.outcome(node)
            like = names.get(terms.folded(own.quantity))
            is_other = like is not None and terms.letter(like.quantity).lower() not in taken
            if like is not None and is_other and len(like.indices) == len(own.indices):
                more.append(Outcome(like.quantity, node, *own.indices))
                del names[terms.folded(own.quantity)]
    return replace(formula, head=terms.chance(head.law, head.asked, [*head.given, *more]))


class Formulas:
    """`masses` are the quantities of which the probability of one value is asked."""

    def __init__(self, listed: Sequence[Formula], masses: set[str], ledger: Ledger) -> None:
        self.listed, self._masses, self._ledger = listed, masses, ledger
        self.used: list[Formula] = []

    def put_in(
        self, node: Expr, bound: Bound = frozenset(), inside: tuple[Formula, ...] = ()
    ) -> Expr:
        """With the formula for each density that has one as it stands."""
        if not self.listed or not terms.chances(node):
            return node
        if not isinstance(node, Chance):
            bound |= {node.variable} if isinstance(node, n.Binder) else set()
            return rebuild(node, lambda part: self.put_in(part, bound, inside))
        for formula in self.listed:
            if formula not in inside and (body := formula.at(node, bound)) is not None:
                self.use(formula, node)
                return self.put_in(body, bound, (*inside, formula))
        return node

    def use(self, formula: Formula, term: Chance) -> None:
        head, body, ledger = formula.head, formula.body, self._ledger
        name = head.asked[0].quantity
        is_continuous = terms.is_named(body) and not FAMILIES[body.law.name][0].discrete
        if is_continuous and terms.folded(name) in self._masses:
            raise Unsupported(
                f"${name}$ is continuous, so any one value has probability 0: "
                "write $p$ for its density"
            )
        for other in (x for x in self.listed if x.head == head and x != formula):
            if formula.where is not None and other.where not in (None, formula.where):
                raise Unsupported(
                    f"${latex(head)}$ is given piece by piece: write it as one formula with cases"
                )
            if terms.is_named(body) and terms.is_named(other.body) and other.body != body:
                ledger.caveats.append(f"${latex(head)}$ is given two distributions")
        is_elsewhere = any(not terms.is_own(x) and x not in head.outcomes for x in term.outcomes)
        if is_elsewhere and not terms.chances(body) and formula.where is None:
            ledger.caveats.append(f"the formula for ${latex(head)}$ may hold only in part")
        if formula.where is not None:
            ledger.notes.append(f"${latex(head)}$ was taken to be 0 outside the range given for it")
        self.used.append(formula)
        ledger.used.append(formula.fact)

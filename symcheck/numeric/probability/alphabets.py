"""Which values each quantity of a step gets, and whether its table is a smooth function."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ONE, Chance, Domain, Expr, Law, Relation, Role, Total, Variable
from symcheck.core.probability import terms
from symcheck.core.probability.ledger import Ledger
from symcheck.core.probability.terms import Quantity, quantity
from symcheck.core.scope import free_variables, varied
from symcheck.core.shapes import shape
from symcheck.core.statements import Claim, Fact
from symcheck.numeric.probability import densities
from symcheck.numeric.probability.joint import Joint
from symcheck.numeric.probability.parts import factors, moving_in, outcomes_in
from symcheck.numeric.probability.supports import Values

MOST_OF_ANY_SIZE = 3


class Alphabets(dict[Quantity, Values]):
    """The members of the `alike` sequences share one table.

    If the step `is_ordered`, a continuous quantity has cells of any width: a density may exceed 1.
    """

    def __init__(
        self,
        parts: Sequence[Expr],
        joint: Joint,
        supports: Mapping[str, tuple[Values, list[Fact]]],
        alike: set[str],
        discrete: set[str],
        is_ordered: bool,
        ledger: Ledger,
    ) -> None:
        self.runs_over, self.lines = joint.runs_over, joint.lines
        self._supports, self._alike, self._ledger = supports, alike, ledger
        self._discrete, self._is_ordered = discrete | {*supports}, is_ordered
        self._has_widths = is_ordered and not joint.has_ties
        self._moving, self._summed = moving_in(*parts), joint.summed
        self._laws = {term.law for term in terms.unknowns(*parts)}
        self._stated, self._sources = set(joint.stated), joint.sources
        self.has_integrals = terms.holds_any(parts, n.Integral)
        self.named: dict[Quantity, Chance] = {}  # a density whose support its totals run over
        for node in terms.within(parts):
            if isinstance(node, Total | n.Sum | n.Integral):
                self._note_weight(node)
        self.smooth: set[Quantity] = set()
        self._written: defaultdict[Quantity, dict[Expr, None]] = defaultdict(dict)
        self._likes = {own: x for x, own in self.runs_over.items()}
        self._in_tables = {*map(quantity, outcomes_in(*parts))}
        for part in outcomes_in(*parts):
            self._note_value(quantity(part), part.value)
        self.smooth |= {x for x in self._likes if self.shared(x) in map(self.shared, self.smooth)}

    def _note_weight(self, node: n.Binder) -> None:
        body = node.body
        while isinstance(body, Total):
            body = body.body
        weight = densities.weight(factors(body), node.variable)
        if weight is not None:
            own = self.runs_over.get(node.variable, quantity(weight.asked[0]))
            self._stated.add(own)
            if free_variables(weight.law).isdisjoint(self._moving):
                self.named.setdefault(own, weight)

    def _note_value(self, own: Quantity, value: Expr) -> None:
        self._likes.setdefault(own, value)
        is_plain = isinstance(value, Variable | n.Member | n.Entry | n.Power)
        if self._is_counted(own) and own not in self._stated:
            return
        if value in self.runs_over and self.shared(self.runs_over[value]) == self.shared(own):
            self.smooth |= {own} & self._stated
        elif literal(value) is not None or (
            is_plain and free_variables(value).isdisjoint(self._moving)
        ):
            self._written[self.shared(own)][value if literal(value) is None else literal(value)] = (
                None
            )
            self.smooth |= {own} if literal(value) not in (None, value) else set()
        else:
            self.smooth.add(own)

    def _is_counted(self, own: Quantity) -> bool:
        indices = (
            x for x, other in self.runs_over.items() if x.domain is Domain.NATURAL and other == own
        )
        return terms.folded(own[0]) in self._supports or any(True for _ in indices)

    def shared(self, own: Quantity) -> Quantity:
        return (own[0], ()) if terms.folded(own[0]) in self._alike else own

    def is_tabled(self, x: Variable) -> bool:
        return self.runs_over[x] not in self._stated

    def is_in_a_table(self, x: Variable) -> bool:
        return self.runs_over[x] in self._in_tables

    def has_table(self, own: Quantity) -> bool:
        return own in self._likes and own not in self._stated

    def is_binary(self, own: Quantity) -> bool:
        """Whether it only matters if the quantity has its one written value, as with an event."""
        values = self[own]
        is_plain = own not in self.smooth and not self.has_width(own)
        return is_plain and len(values.written) == 1 and values.count == ONE

    def has_width(self, own: Quantity) -> bool:
        return self._has_widths and not self.is_discrete(own) and not self._is_counted(own)

    def is_discrete(self, own: Quantity) -> bool:
        return terms.folded(own[0]) in self._discrete

    def varies(self, law: Law) -> bool:
        """Whether the tables of a law have to depend on its parameters."""
        others = [x for x in self._laws if x.name == law.name and len(x.args) == len(law.args)]
        return len(others) > 1 or not free_variables(law).isdisjoint(self._moving)

    def __missing__(self, own: Quantity) -> Values:
        if own not in self._likes:
            raise Unsupported(f"the values that ${own[0]}$ can take are not known")
        ledger, like, shared = self._ledger, self._likes[own], self.shared(own)
        name = shared[0] + "".join(f", {index}" for index in shared[1])
        count = ledger.named(Variable(f"n_{{{name}}}", domain=Domain.NATURAL))
        if terms.folded(own[0]) in self._supports:
            values, facts = self._supports[terms.folded(own[0])]
            ledger.used += facts
        elif self._is_counted(own):
            values = Values(count=count)
        else:
            written = tuple(self._written[shared])
            if self._is_ordered and len(written) > 1 and None in map(literal, written):
                ledger.weaknesses.append(f"the values of ${own[0]}$ were never equal")
            if own not in self._summed or len(self._likes) > MOST_OF_ANY_SIZE:
                count = ONE if written else ONE * 2
                ledger.weaknesses += [f"${own[0]}$ had only two values"] * (own in self._summed)
            elif not written:
                ledger.facts.append(Fact(Claim(count, Relation.GE, ONE * 2), f"${own[0]}$ varies"))
            domain = like.domain if isinstance(like, Variable) else Domain.REAL
            letter = f"{{{own[0]}}}^{{({', '.join(map(str, shared[1]))})}}" if shared[1] else own[0]
            sampled = ledger.named(
                Variable(rf"\check{{{letter}}}", *shape(like), domain, Role.SEQUENCE)
            )
            values = Values(written, count, sampled)
        self[own] = values
        return values

    def width(self, own: Quantity, value: Expr) -> list[Expr]:
        if not self.has_width(own):
            return []
        self._ledger.variants = max(self._ledger.variants, 2)
        if self._ledger.variant:
            self._ledger.notes.append(f"${own[0]}$ is discrete")
            return []
        name = rf"\Delta {own[0]}" + "".join(f"^{{({index})}}" for index in self.shared(own)[1][:1])
        widths = self._ledger.named(Variable(name, domain=Domain.POSITIVE, role=Role.SEQUENCE))
        return [widths[self[own].place(value)]]

    def warn_if_arbitrary(self, x: Variable, body: Expr) -> None:
        """Any few values will do for a total only if it has an unknown density, or no formula."""
        own = self.runs_over[x]
        is_weighted = own in self._sources or any(part.value == x for part in outcomes_in(body))
        nodes = [node for node in n.walk(body) if not isinstance(node, n.Call | Total)]
        is_computed = any(x in node.args for node in nodes)
        is_varied = any(isinstance(node, n.Where) and node.value == x for node in nodes)
        is_varied |= any(isinstance(node, n.Derivative) and varied(node) == x for node in nodes)
        is_known = terms.folded(own[0]) in self._supports or (not is_weighted and not is_computed)
        if is_varied or own in self._stated or not (is_weighted or is_known):
            self._ledger.caveats.append(
                f"the values that ${own[0]}$ runs over are not given: state the ends"
            )

    def distinctions(self, used: frozenset[Variable], is_compared: bool) -> Iterator[Fact]:
        """Two places in a table are two values, which matters where the values are used."""
        one, other = (
            self._ledger.named(Variable(x, domain=Domain.NATURAL)) for x in ("l_{1}", "l_{2}")
        )
        for own, values in self.items():
            for claim, over in (
                () if own in self.smooth and not is_compared else values.differences(one, other)
            ):
                names = free_variables(n.Plus(*claim.parts)) - {one, other}
                if names <= used and (is_compared or values.sampled not in names):
                    yield Fact(claim, f"the values of ${own[0]}$ differ", over)

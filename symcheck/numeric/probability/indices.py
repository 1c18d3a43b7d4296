"""A table has finitely many quantities, so the letters that count them get small values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ONE, Expr, Outcome, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.ledger import Ledger
from symcheck.core.scope import free_variables, in_order, rebuild, substitute
from symcheck.core.shapes import shape
from symcheck.core.sizes import size
from symcheck.core.statements import Fact
from symcheck.numeric.probability.formulas import Formula
from symcheck.numeric.probability.parts import added, averaged_in, outcomes_in, tidied

LONGEST = 6


def small_values(parts: Sequence[Expr]) -> dict[Variable, Expr] | None:
    """None if the quantities can be told apart by their indices as they are written."""
    letters = _letters(*parts)
    sums = [x for x in terms.within(parts) if isinstance(x, n.Sum | n.Product) and _counts(x)]
    runs = [part for part in outcomes_in(*parts) if terms.is_slice(part)]
    if not sums and not runs:
        return None
    free = free_variables(n.Plus(*parts))
    ends = [x for x in in_order(end for node in sums for end in node.args[2:]) if x in free]
    ends += [x for x in in_order(run.indices[1] for run in runs) if x.name in "nNTmM"]
    others = [x for x in in_order(letters & free) if x not in ends]
    last = 2 if not runs and len(others) < 2 and not _is_shifted(parts) else 3
    first = last if not ends else last - 1 if last > 2 else last
    values = {name: max(first - at, 1) for at, name in enumerate(reversed(others))}
    return {name: ONE * value for name, value in (values | dict.fromkeys(ends, last)).items()}


def _indices(*parts: Expr) -> list[Expr]:
    members = [*outcomes_in(*parts), *map(terms.outcome, averaged_in(*parts))]
    return [index for member in members for index in member.indices]


def _letters(*parts: Expr) -> frozenset[Variable]:
    return free_variables(n.Plus(*_indices(*parts)))


def _is_shifted(parts: Sequence[Expr]) -> bool:
    return any(index.args for index in _indices(*parts))


def _counts(node: n.Ranged) -> bool:
    return node.variable in _letters(node.body, *_means_in(node))


def _means_in(node: n.Ranged) -> list[Expr]:
    """A sum may stand inside the mean of its terms."""
    return [n.Expectation(node.body)]


def spelt_out(node: Expr, ledger: Ledger) -> Expr:
    """With each term of a sum over quantities, and each member of a run."""
    if isinstance(node, n.Sum | n.Product) and _counts(node):
        bodies = (substitute(node.body, {node.variable: at}) for at in _range(node.low, node.high))
        listed = [spelt_out(tidied(body), ledger) for body in bodies]
        return added(listed) if isinstance(node, n.Sum) else terms.product(listed)
    if isinstance(node, n.Total):
        runs = (x for x in outcomes_in(node.body) if x.value == node.variable and terms.is_slice(x))
        if (run := next(runs, None)) is not None:
            return _total_of_run(node, run, ledger)
    if terms.is_unknown(node):
        asked, given = (
            [x for part in side for x in _members(part, ledger)]
            for side in (node.asked, node.given)
        )
        return terms.chance(node.law, asked, given) if asked or not node.asked else ONE
    return rebuild(node, lambda part: spelt_out(part, ledger)) if node.args else node


def _range(low: Expr, high: Expr) -> list[Expr]:
    first, last = (literal(size(end)) if end is not n.INFINITY else None for end in (low, high))
    if first is None or last is None or last - first >= LONGEST:
        raise Unsupported(f"there are too many quantities from ${latex(low)}$ to ${latex(high)}$")
    return [size(ONE * at) for at in range(int(first), int(last) + 1)]


def _members(part: Outcome, ledger: Ledger) -> Iterator[Outcome]:
    if not terms.is_slice(part):
        yield part
        return
    stem = part.quantity.removesuffix(terms.slice_name(""))
    for index in _range(*part.indices):
        if isinstance(part.value, n.Member):
            name = part.value.sequence.name.removesuffix(terms.slice_name(""))
            alike = (
                x for x in in_order(ledger.taken) if (x.name, x.role) == (name, n.Role.SEQUENCE)
            )
            value = next(alike, part.value.sequence.but(name=name))[index]
        else:
            name = rf"{{{latex(part.value)}}}_{{{latex(index)}}}"
            value = ledger.named(Variable(name, *shape(part.value)))
        yield Outcome(stem, value, index)


def _total_of_run(node: n.Total, run: Outcome, ledger: Ledger) -> Expr:
    """Outside the densities, the run stands for one number that tells its values apart."""
    values = [part.value for part in _members(run, ledger)]
    label = added(n.Times(at + 1, value) for at, value in enumerate(values))
    total = substitute(spelt_out(node.body, ledger), {node.variable: label})
    for value in values:
        total = n.Total(total, value, node.sign)
    return total


def with_values(fact: Fact, values: dict[Variable, Expr]) -> Fact:
    own = {span.variable for span in fact.over}
    outer = {name: value for name, value in values.items() if name not in own}
    return fact.map(lambda part: tidied(substitute(part, outer)))


def instances(fact: Fact, last: Expr) -> Iterator[Fact]:
    """The fact at each value of the indices of its quantities. `last` ends an open range."""
    spans = [span for span in fact.over if span.variable in _letters(*fact.statement.parts)]
    ranges = [_range(x.low or ONE, last if x.high is None else x.high) for x in spans]
    rest = replace(fact, over=tuple(span for span in fact.over if span not in spans))
    for choice in product(*ranges):
        yield with_values(rest, {x.variable: at for x, at in zip(spans, choice, strict=True)})


def formula_with(formula: Formula, values: dict[Variable, Expr]) -> Formula:
    outer = {name: value for name, value in values.items() if name not in formula.letters}
    head, body = (tidied(substitute(x, outer)) for x in (formula.head, formula.body))
    where = None if formula.where is None else substitute(formula.where, outer)
    return replace(formula, head=head, body=body, where=where)

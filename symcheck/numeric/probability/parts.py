"""Quantities, indices and products, as the evaluator sees them."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ONE, ZERO, Expr, Outcome, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.terms import Quantity
from symcheck.core.scope import free_variables, rebuild, varied
from symcheck.core.shapes import is_scalar
from symcheck.core.sizes import size

MEANS = (n.Mean, *terms.MOMENTS)


def outcomes_in(*parts: Expr) -> list[Outcome]:
    """Those of the unknown densities."""
    return list(dict.fromkeys(x for term in terms.unknowns(*parts) for x in term.outcomes))


def averaged_in(*parts: Expr) -> list[Expr]:
    """The random names and members that a mean is taken of."""
    means = (node for node in terms.within(parts) if isinstance(node, MEANS))
    return list(dict.fromkeys(x for mean in means for x in terms.random_parts(body_of(mean))))


def body_of(mean: Expr) -> Expr:
    return n.Times(mean.args[0], mean.args[-1]) if _is_second(mean) else mean.body


def _is_second(mean: Expr) -> bool:
    return isinstance(mean, n.Variance | n.Covariance)


def moving_in(*parts: Expr) -> set[Variable]:
    """The variables that are bound, or differentiated by, somewhere."""
    nodes = list(terms.within(parts))
    bound = {node.variable for node in nodes if isinstance(node, n.Binder)}
    return bound | {varied(node) for node in nodes if isinstance(node, n.Derivative)}


def at(quantity: Quantity, value: Expr) -> Outcome:
    return Outcome(quantity[0], value, *quantity[1])


def shown(quantity: Quantity) -> str:
    name, indices = quantity
    return latex(n.Member(Variable(name, role=n.Role.SEQUENCE), *indices)) if indices else name


def is_general(part: Outcome) -> bool:
    """Whether this is the `x` of `p(x)`, which stands for any value, and not one or an event."""
    name = part.value.args[0] if isinstance(part.value, n.Member | n.Entry) else part.value
    is_name = isinstance(name, Variable) and not terms.is_event(name) and not _is_word(name)
    return is_name and terms.folded(terms.outcome(part.value).quantity) == terms.folded(
        part.quantity
    )


def _is_word(name: Variable) -> bool:
    return name.name == "+" or name.name.startswith(r"\text")


@lru_cache(maxsize=20_000)
def tidied(node: Expr) -> Expr:
    """With one spelling for each index, so that `x_{2-1}` is `x_1`."""
    if not terms.holds_any([node], n.Member, n.Entry, Outcome):
        return node
    node = rebuild(node, tidied)
    if not isinstance(node, n.Member | n.Entry | Outcome) or not node.indices:
        return node
    with suppress(Unsupported):
        return type(node)(*node.args[: -len(node.indices)], *map(size, node.indices))
    return node


def factors(node: Expr) -> list[Expr]:
    """The scalars that a product multiplies, and last its matrices, which stay together."""
    if isinstance(node, n.Negative):
        return [-ONE, *factors(node.body)]
    if isinstance(node, n.Ratio) and node.numerator != ONE:
        return [n.Ratio(ONE, node.denominator), *factors(node.numerator)]
    if not isinstance(node, n.Times):
        return [node]
    scalars = [x for part in node.factors if is_scalar(part) for x in factors(part)]
    matrices = [part for part in node.factors if not is_scalar(part)]
    if len(matrices) == 1:
        return [*scalars, *factors(matrices[0])]
    return [*scalars, n.Times(*matrices)] if matrices else scalars


def added(parts: Iterable[Expr]) -> Expr:
    listed = list(parts) or [ZERO]
    return listed[0] if len(listed) == 1 else n.Plus(*listed)


def only_where(conditions: Iterable[Expr], value: Expr) -> Expr:
    """0 unless all the indicators hold."""
    listed = list(conditions)
    return n.Cases(terms.product(listed), value, ONE, ZERO) if listed else value


def runs_with(value: Expr, bound: Iterable[Variable]) -> bool:
    """Whether a value moves with a bound variable, other than as a member of a sample."""
    name = value.args[0] if isinstance(value, n.Member | n.Entry) else value
    return not free_variables(name).isdisjoint(bound)

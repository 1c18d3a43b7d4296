"""When agreement at every point tried says little."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Relation
from symcheck.core.printing import describe
from symcheck.core.scope import free_variables
from symcheck.core.statements import Claim, Property
from symcheck.numeric.contact import touching
from symcheck.numeric.evaluate.failures import NoValue
from symcheck.numeric.evaluate.steps import MOMENTS, SIGNS, infinity_in
from symcheck.numeric.margins import shrinks
from symcheck.numeric.sample.model import Model, is_endless, names_in, nodes_of
from symcheck.numeric.sample.world import Slot
from symcheck.numeric.search import Finding, Search, compared
from symcheck.numeric.show import place_of
from symcheck.numeric.tails import is_cut_short

FEWEST_POINTS = 3
WORK_OF_THE_RANGES = 20_000
_ALMOST_ALWAYS = (Property.INVERTIBLE, Property.FULL_COLUMN_RANK, Property.FULL_ROW_RANK)


def is_degenerate(finding: Finding) -> bool:
    world = finding.world
    sizes = [world.slots.get(Slot(name), 2) for name in world.model.sizes]
    is_tiny = bool(sizes) and max(sizes) <= 1 and world.plan.style.special
    return is_tiny or not world.zeroed.isdisjoint(names_in(world.model.goal.parts))


def _is_ordinary(finding: Finding) -> bool:
    world = finding.world
    lengths = [world.slots.get(Slot(name), 2) for name in world.model.lengths]
    return not (is_degenerate(finding) or world.plan.is_special or max(lengths, default=2) < 2)


def weakness_of(search: Search, agreed: Sequence[Finding]) -> str | None:
    reason = next(_reasons(search, agreed), None)
    return reason and f"it held at every point tried, but {reason}"


def _reasons(search: Search, agreed: Sequence[Finding]) -> Iterator[str]:
    model, goal = search.model, search.model.goal
    if is_cut_short([finding.world for finding in agreed]):
        yield "a floor or a case acts only where the terms are too small to show it"
    if model.is_closed:
        return
    if search.divergent is not None:
        yield f"one side does not converge{place_of(search.divergent)}: state the range"
    if all(map(is_degenerate, agreed)):
        yield "the facts were met only with some variable zero"
    if not any(map(_is_ordinary, agreed)):
        cause = "the facts were met" if model.equations else "the sides were defined"
        yield f"{cause} only at special values"
    if len(agreed) < FEWEST_POINTS:
        yield f"only {len(agreed)} could be found"
    ranges = [x for part in goal.parts for x in nodes_of(part) if isinstance(x, n.Sum | n.Product)]
    if any(_is_always_empty(node, agreed) for node in ranges):
        yield "a sum or product had no terms at any of them"
    yield from _of_form(model)
    for equation in model.equations:
        if equation.is_sampled and any(name.role is n.Role.FUNCTION for name in equation.names):
            yield f"only very simple functions were found for which {describe(equation.fact)}"
    for fact in model.chance.overstated:
        yield f"only with more independence than that {describe(fact)}"
    if not isinstance(goal, Claim):
        if goal.property in _ALMOST_ALWAYS:
            yield "sampled matrices have full rank almost always"
    elif goal.relation is Relation.NE:
        yield "sampled values seldom make two sides equal"
    elif goal.relation in SIGNS:
        yield from _of_inequality(model)
        if search.is_undecided:
            yield "at others the two sides were too close to tell apart"
        if model.boundary is not None and (contact := touching(agreed)) is not None:
            yield f"the sides seem to be equal{place_of(contact)}"
        for name in model.sizes:
            if shrinks(search, agreed[0], name):
                yield f"the margin shrinks as ${name.name}$ grows, so it may fail further out"


def _is_always_empty(node: n.Sum | n.Product, agreed: Sequence[Finding]) -> bool:
    """As when its terms are nowhere defined. A range that is plainly empty is meant to be."""
    ends = free_variables(node.low) | free_variables(node.high)
    outside = set().union(*map(free_variables, agreed[0].world.model.goal.parts))
    if is_endless(node) or not ends or not ends <= outside:
        return False
    is_empty = Claim(node.high, Relation.LT, node.low)
    agreed[0].world.budget.allow(WORK_OF_THE_RANGES)
    try:
        return all(compared(is_empty, finding.world).holds for finding in agreed)
    except (NoValue, Unsupported):
        return False


def _of_form(model: Model) -> Iterator[str]:
    for node in (node for part in model.goal.parts for node in nodes_of(part)):
        is_step = isinstance(node, n.Apply) and node.function in ("floor", "ceiling")
        if is_step and free_variables(node):
            yield "a floor or ceiling can hide a difference that shows only at rare values"
        if _depends_on_tails(node):
            yield "the functions or sequences that were sampled behave unusually well far out"
        if isinstance(node, MOMENTS) and model.chance.is_jointly_independent_by_luck(node):
            yield "only with joint independence, which is more than independence in pairs"


def _of_inequality(model: Model) -> Iterator[str]:
    nodes = [node for part in model.goal.parts for node in nodes_of(part)]
    phases = {
        x.arguments[0] for x in nodes if isinstance(x, n.Apply) and x.function in ("sin", "cos")
    }
    if any(free_variables(a) & free_variables(b) for a, b in combinations(phases, 2)):
        yield "waves of different periods can peak together at rare values"
    slopes = (node for node in nodes if isinstance(node, n.Derivative))
    if any(isinstance(part, n.Call) for slope in slopes for part in nodes_of(slope)):
        yield "the functions that were sampled have only gentle slopes"


def _depends_on_tails(node: n.Expr) -> bool:
    """A limit of something unknown, or an endless sum or integral of it that may telescope."""
    is_limit = isinstance(node, n.Limit) and infinity_in(node.target) is not None
    if not is_limit and not is_endless(node):
        return False
    inside = nodes_of(node.body)
    uses = [
        x for x in inside if isinstance(x, n.Member | n.Call) and node.variable in free_variables(x)
    ]
    is_shifted = len(uses) > len({use.args[0] for use in uses})
    return bool(uses) and (
        is_limit or is_shifted or any(isinstance(x, n.Derivative) for x in inside)
    )

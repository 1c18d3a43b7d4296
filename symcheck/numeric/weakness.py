"""When agreement at every point tried says little."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from sympy import S

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Relation
from symcheck.core.printing import describe
from symcheck.core.scope import free_variables, rebuild, subscripts, substitute
from symcheck.core.statements import Claim, Property
from symcheck.numeric.contact import touching
from symcheck.numeric.evaluate.code import evaluate
from symcheck.numeric.evaluate.convergence import size_of
from symcheck.numeric.evaluate.degree import degree
from symcheck.numeric.evaluate.failures import NoValue
from symcheck.numeric.evaluate.steps import MOMENTS, SIGNS, infinity_in
from symcheck.numeric.margins import shrinks
from symcheck.numeric.sample.model import Model, is_endless, names_in
from symcheck.numeric.sample.world import Slot
from symcheck.numeric.search import Finding, Search, compared
from symcheck.numeric.show import place_of
from symcheck.numeric.tails import is_cut_short

FEWEST_POINTS = 3
FINE_PLACES, GENEROUS_BOUND = 3, 20
LARGEST_LOG = 200  # about that of the largest value sampled
WORK_OF_THE_RANGES = 20_000
# Past these arguments a function is within 1e-60 of its limit, or as far above 1.
_FLAT_BEYOND = {"exp": 140, "tanh": 70, "erf": 12}
_FAINT_BEYOND = {"exp": 16}  # below the error of an integral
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
    nodes = [node for part in goal.parts for node in n.walk(part)]
    if any(_is_always_flat(node, agreed) for node in nodes):
        yield "an exponential is too near its limit there for the difference to show"
    if any(_has_faint_end(x, agreed) for x in nodes if isinstance(x, n.Integral)):
        yield "an integrand is too small at an end for what lies beyond it to show"
    if any(map(infinity_in, goal.parts)) and any(map(_mixes_growths, nodes)):
        yield "a power may overtake a logarithm further out than can be sampled"
    if any(map(infinity_in, goal.parts)) and any(isinstance(x, MOMENTS) for x in nodes):
        yield "every distribution that is sampled has all its moments"
    if model.is_closed:
        return
    for name in _periodic_unknowns(model):
        yield f"the facts leave ${name.name}$ endless solutions, of which few were reached"
    if search.divergent is not None:
        yield f"one side does not converge{place_of(search.divergent)}: state the range"
    if all(map(is_degenerate, agreed)):
        yield "the facts were met only with some variable zero"
    if not any(map(_is_ordinary, agreed)):
        cause = "the facts were met" if model.equations else "the sides were defined"
        yield f"{cause} only at special values"
    if len(agreed) < FEWEST_POINTS:
        yield f"only {len(agreed)} could be found"
    ranges = [x for part in goal.parts for x in n.walk(part) if isinstance(x, n.Sum | n.Product)]
    if any(_is_always_empty(node, agreed) for node in ranges):
        yield "a sum or product had no terms at any of them"
    yield from _of_form(model)
    for equation in model.equations:
        if equation.is_sampled and any(name.role is n.Role.FUNCTION for name in equation.names):
            yield f"only very simple functions were found for which {describe(equation.fact)}"
        gap = n.Plus(*equation.parts)
        whole = frozenset(_wholes(gap, model))
        if len(whole) > 1 and whole == equation.names and degree(gap, whole) > 1:
            yield f"only small whole numbers were found for which {describe(equation.fact)}"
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


def _has_faint_end(node: n.Integral, agreed: Sequence[Finding]) -> bool:
    ends = (x for x in (node.low, node.high) if not infinity_in(x))
    parts = (x for end in ends for x in n.walk(substitute(node.body, {node.variable: end})))
    return any(_is_always_flat(x, agreed, _FAINT_BEYOND) for x in parts)


def _is_always_flat(
    node: n.Expr, agreed: Sequence[Finding], beyond: dict[str, int] = _FLAT_BEYOND
) -> bool:
    if isinstance(node, n.Power) and node.base is S.Exp1:
        node = n.Apply("exp", node.exponent)
    if not isinstance(node, n.Apply) or node.function not in beyond:
        return False
    world, (argument,) = agreed[0].world, node.arguments
    if not free_variables(argument) <= names_in(world.model.goal.parts):
        return False
    world.budget.allow(WORK_OF_THE_RANGES)
    try:
        return all(size_of(evaluate(argument, x.scope)) > beyond[node.function] for x in agreed)
    except (NoValue, Unsupported):
        return False


def _mixes_growths(node: n.Expr) -> bool:
    """A limit in which a logarithm is raised to a power, or a power is a root."""
    if not isinstance(node, n.Limit) or not any(_applies(x, "log") for x in n.walk(node.body)):
        return False
    powers = (x for x in n.walk(node.body) if isinstance(x, n.Power))
    return any(_applies(x.base, "log") or not x.exponent.is_Integer for x in powers)


def _applies(node: n.Expr, *functions: str) -> bool:
    return isinstance(node, n.Apply) and node.function in functions


def _periodic_unknowns(model: Model) -> Iterator[n.Variable]:
    """Names that an equation has in a periodic function, and the goal outside any."""

    def is_periodic(node: n.Expr) -> bool:
        is_growth = _applies(node, "exp") or (isinstance(node, n.Power) and node.base is S.Exp1)
        is_complex = is_growth and any(x.domain is n.Domain.COMPLEX for x in free_variables(node))
        return is_complex or _applies(node, "sin", "cos", "tan")

    def plain(node: n.Expr) -> n.Expr:
        return n.ZERO if is_periodic(node) else rebuild(node, plain)

    parts = [part for equation in model.equations for part in equation.parts]
    inside = names_in(x for part in parts for x in n.walk(part) if is_periodic(x))
    if inside:
        found = (inside & names_in(map(plain, model.goal.parts))) - names_in(map(plain, parts))
        for name in filter(found.__contains__, model.values):
            if len({bound.is_lower for bound in model.traits[name].bounds}) < 2:
                yield name


def _of_form(model: Model) -> Iterator[str]:
    for node in (node for part in model.goal.parts for node in n.walk(part)):
        is_step = isinstance(node, n.Apply) and node.function in ("floor", "ceiling")
        if is_step and free_variables(node):
            yield "a floor or ceiling can hide a difference that shows only at rare values"
        is_point = isinstance(node, n.Indicator) and node.relation in (Relation.EQ, Relation.NE)
        if is_point and degree(n.Plus(node.left, node.right), _reals(model)) > 1:
            yield "a case holds only at single points, which sampling may not hit"
        if _depends_on_tails(node):
            yield "the functions or sequences that were sampled behave unusually well far out"
        if isinstance(node, MOMENTS) and model.chance.is_jointly_independent_by_luck(node):
            yield "only with joint independence, which is more than independence in pairs"


def _reals(model: Model) -> frozenset[n.Variable]:
    found = (x for x in model.values if x.role is n.Role.VALUE and not x.random)
    return frozenset(name for name in found if not name.domain.is_integer)


def _wholes(node: n.Expr, model: Model) -> set[n.Variable]:
    """The whole numbers in it that are no sizes and no indices."""
    found = {x for x in free_variables(node) if x.domain.is_integer and x in model.values}
    return found - names_in(x for part in model.nodes for x in subscripts(part))


def _of_inequality(model: Model) -> Iterator[str]:
    nodes = [node for part in model.goal.parts for node in n.walk(part)]
    phases = {
        x.arguments[0] for x in nodes if isinstance(x, n.Apply) and x.function in ("sin", "cos")
    }
    if any(free_variables(a) & free_variables(b) for a, b in combinations(phases, 2)):
        yield "waves of different periods can peak together at rare values"
    if any(name.domain.is_integer for name in names_in(phases) & names_in(model.goal.parts)):
        yield "a wave comes near its peak only at rare whole numbers"
    whole = {x for x in names_in(model.goal.parts) if x.domain.is_integer} - model.lengths
    is_fine = any(isinstance(x, n.Decimal) and x.places >= FINE_PLACES for x in nodes)
    is_gap = any(_applies(x, "abs") and len(_wholes(x, model)) > 1 for x in nodes)
    if (whole and is_fine) or is_gap:
        yield "it may fail at whole numbers that are rare or large"
    has_unknowns = any(isinstance(x, n.Call | n.Member) for x in nodes)
    if has_unknowns and any(x.is_Integer and abs(x) >= GENEROUS_BOUND for x in nodes):
        yield "the functions and sequences that were sampled may be too even to pass its bound"
    logs = [x for x in nodes if _applies(x, "log") and free_variables(x)]
    is_nested = any(y in logs for x in logs for y in n.walk(x.arguments[0]))
    if is_nested or (logs and any(x.is_Integer and abs(x) >= LARGEST_LOG for x in nodes)):
        yield "a logarithm may pass its bound further out than can be sampled"
    slopes = (node for node in nodes if isinstance(node, n.Derivative))
    if any(isinstance(part, n.Call) for slope in slopes for part in n.walk(slope)):
        yield "the functions that were sampled have only gentle slopes"


def _depends_on_tails(node: n.Expr) -> bool:
    """A limit of something unknown, or an endless sum or integral of it that may telescope."""
    is_limit = isinstance(node, n.Limit) and infinity_in(node.target) is not None
    if not is_limit and not is_endless(node):
        return False
    inside = list(n.walk(node.body))
    uses = [
        x for x in inside if isinstance(x, n.Member | n.Call) and node.variable in free_variables(x)
    ]
    is_shifted = len(uses) > len({use.args[0] for use in uses})
    return bool(uses) and (
        is_limit or is_shifted or any(isinstance(x, n.Derivative) for x in inside)
    )

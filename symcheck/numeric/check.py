"""`spot_check`: a witness for a goal, or a hunt for a counterexample."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice

from flint import ctx

from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ZERO, Relation
from symcheck.core.printing import describe
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Fact, Problem
from symcheck.numeric import plans
from symcheck.numeric.arrange import Arranged, arranged
from symcheck.numeric.evaluate.code import evaluate
from symcheck.numeric.evaluate.convergence import PRECISION
from symcheck.numeric.evaluate.failures import NoValue, Undefined
from symcheck.numeric.evaluate.steps import SIGNS
from symcheck.numeric.margins import closest_call, is_gross
from symcheck.numeric.results import Agreement, Counterexample, NoPoint
from symcheck.numeric.sample.model import Model, names_in
from symcheck.numeric.sample.plan import SamplePlan
from symcheck.numeric.search import Finding, Search
from symcheck.numeric.show import point_of, sampling_of, sides_of
from symcheck.numeric.shrink import shrunk
from symcheck.numeric.weakness import is_degenerate, weakness_of

Result = Agreement | Counterexample | NoPoint


@dataclass(frozen=True)
class Effort:
    """Stop at `points`; or past `easy_work`, with `fewest` points; or at the other limits."""

    points: int
    fewest: int
    easy_work: int
    plans: int
    work: int
    each: int = 2_000_000  # the most for one point, if less than its kind may take


WITNESS = Effort(points=1, fewest=1, easy_work=0, plans=24, work=60_000)
GLANCE = replace(WITNESS, work=6000, each=12_000)
BEFORE_A_HUNT = replace(WITNESS, work=20_000)
LAST_HOPE = Effort(points=30, fewest=8, easy_work=10_000, plans=28, work=30_000)
EQUATION = Effort(points=28, fewest=5, easy_work=20_000, plans=70, work=200_000)
INEQUALITY = Effort(points=140, fewest=20, easy_work=60_000, plans=240, work=200_000)
PINNED = Effort(points=24, fewest=24, easy_work=0, plans=24, work=40_000)
WORK_OF_A_WITNESS = 100_000
WORK_OF_AN_ESTIMATE = 400_000  # a point with integrals, series or limits
WORK_OF_A_CONSTANT = 2_000_000  # the only point of a claim with no variables
WORK_OF_A_POINT = 10_000  # at least; more where the witness took more
WORK_TO_CONFIRM = 50_000


def spot_check(
    problem: Problem, thorough: bool, shrink: bool = True, briefly: bool = False
) -> Result:
    """Raises `Unsupported` if the problem cannot be evaluated.

    Without `shrink`, a counterexample shows only its two sides.
    `briefly` gives up soon on a witness.
    """
    first = BEFORE_A_HUNT if thorough else GLANCE if briefly else WITNESS
    with ctx.workprec(PRECISION):
        parts = arranged(problem)
        if reason := next(filter(None, map(_contradiction, parts.apart)), None):
            return NoPoint(reason)
        search = Search(Model(parts.goal, parts.facts, parts.defined.values()))
        result = _checked(search, parts, first, thorough, shrink)
        if isinstance(result, NoPoint) and search.unconfirmed:
            # What was derived from facts that are not here has to be solved for after all.
            stated = [replace(fact, derived=False) for fact in parts.facts]
            search = Search(Model(parts.goal, stated, parts.defined.values()))
            return _checked(search, parts, first, thorough, shrink)
        return result


@lru_cache(maxsize=1000)
def _contradiction(facts: tuple[Fact, ...]) -> str | None:
    """Facts that have nothing to do with the goal must still be possible."""
    stated = [fact for fact in facts if not fact.derived]
    search = Search(Model(Claim(ZERO, Relation.EQ, ZERO), stated))
    return None if any(witnesses(search)) else _no_point(search).reason


def _checked(
    search: Search, parts: Arranged, first: Effort, thorough: bool, shrink: bool
) -> Result:
    model = search.model
    agreed: list[Finding] = []
    for finding in _findings(search, first, thorough, agreed):
        if model.is_inexact and model.is_closed and (thorough or not finding.holds):
            finding = search.second_opinion(finding) or finding
        if not finding.holds and not _is_sure(finding, search):
            raise Unsupported("the sides differ slightly, in an estimate that is not certain")
        if finding.holds:
            if agreed or search.confirms(finding.world):
                agreed.append(finding)
        elif _stands(finding, search, parts):
            _refuse_unverified(model)
            if not shrink:
                return Counterexample(sides_of(finding))
            small = shrunk(finding, search, partial(_stands, search=search, parts=parts))
            sure = small if small is finding or _is_sure(small, search) else finding
            return Counterexample(point_of(sure, parts.defined))
    if not agreed:
        return _no_point(search)
    witness = next((finding for finding in agreed if not is_degenerate(finding)), agreed[0])
    weakness = weakness_of(search, agreed) if thorough else None
    return Agreement(point_of(witness, {}), sampling_of(agreed), weakness)


def _findings(
    search: Search, first: Effort, thorough: bool, agreed: list[Finding]
) -> Iterator[Finding]:
    model = search.model
    yield from witnesses(search, first)
    if not thorough or model.is_closed:
        return
    is_order = getattr(model.goal, "relation", None) in SIGNS
    effort = INEQUALITY if is_order or model.has_cases else EQUATION
    effort = effort if agreed else LAST_HOPE
    usual = search.cheapest if agreed else 0
    allowance = min(max(WORK_OF_A_POINT, 6 * usual), _most_for_a_point(model))
    effort = replace(effort, work=max(effort.work, 4 * usual))
    yield from _within(effort, search, plans.searching(model, search.random), allowance)
    if agreed:
        pins = plans.pinning(model, agreed[0].world.plan)
        effort = replace(PINNED, work=max(PINNED.work, 6 * usual))
        yield from _within(effort, search, pins, max(allowance, PINNED.work // 2))
    if is_order and agreed:
        yield from closest_call(search, agreed, allowance)


def witnesses(search: Search, effort: Effort = WITNESS) -> Iterator[Finding]:
    model = search.model
    effort = replace(effort, plans=1) if model.is_closed else effort
    allowance = min(effort.each, _most_for_a_point(model))
    return _within(effort, search, plans.ordinary(model, search.random), allowance)


def _most_for_a_point(model: Model) -> int:
    if model.is_closed:
        return WORK_OF_A_CONSTANT
    return WORK_OF_AN_ESTIMATE if model.is_inexact else WORK_OF_A_WITNESS


def _within(
    effort: Effort, search: Search, kinds: Iterator[SamplePlan], allowance: int
) -> Iterator[Finding]:
    start, points = search.budget.spent, 0
    last: SamplePlan | None = None
    for plan in islice(kinds, effort.plans):
        finding = search.attempt(plan, allowance)
        if finding is None and last is not None and last.sizes != plan.sizes:
            # The style may suit the facts even if the sizes do not.
            plan = replace(plan, sizes=last.sizes, outcomes=last.outcomes, noise=last.noise)
            finding = search.attempt(plan, allowance)
        refused = search.unconfirmed
        if finding is not None:
            yield finding
        if finding is not None and search.unconfirmed == refused:
            last = plan if max(plan.sizes.values(), default=2) in range(2, 6) else last
            points += finding.holds and (effort.points > 1 or not is_degenerate(finding))
        spent = search.budget.spent - start
        is_enough = points >= effort.fewest and spent > effort.easy_work
        if is_enough or points >= effort.points or spent > effort.work:
            return


def _stands(finding: Finding, search: Search, parts: Arranged) -> bool:
    """A counterexample must also meet the derived facts, and give each defined name a value."""
    world = finding.world.copy()
    search.budget.allow(WORK_TO_CONFIRM)
    if not search.confirms(world):
        return False
    known = names_in(search.model.parts)
    for value in parts.defined.values():
        if names_in([value]) <= known:
            try:
                evaluate(value, world.scope)
            except Undefined:
                return False
            except (NoValue, Unsupported):
                continue
    return True


def _is_sure(finding: Finding, search: Search) -> bool:
    """A failure that rests on an estimate must be gross, or else survive a better estimate."""
    if not search.model.is_inexact or finding.precision > PRECISION:
        return True
    if not finding.world.plan.pinned and is_gross(finding):
        return True
    again = search.second_opinion(finding)
    return again is not None and not again.holds


def _refuse_unverified(model: Model) -> None:
    if getattr(model.goal, "relation", None) is Relation.APPROX:
        for name in in_order(model.goal.parts):
            if not any(name in equation.names for equation in model.equations):
                raise Unsupported(rf"$\approx$ does not say for which ${name.name}$ it is meant")
    for requirement in model.others:
        if requirement.is_sampled and not requirement.drawn:
            raise Unsupported(
                f"it fails at a point where {describe(requirement.fact)} could only be sampled"
            )


def _no_point(search: Search) -> NoPoint:
    if search.exhausted is not None and search.failures.total() < 3:
        raise search.exhausted
    reason = search.failures.most_common(1)[0][0] if search.failures else "found no point to try"
    if reason.startswith("found no values"):
        return NoPoint(f"{reason} with the other facts: check that they can all hold")
    return NoPoint(f"{reason}: check that both sides can be defined")

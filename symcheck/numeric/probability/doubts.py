"""Why a counterexample on small tables may be none to the step as its author meant it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, ZERO, Chance, Expr, Outcome, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.varying import body_of
from symcheck.core.scope import free_variables
from symcheck.core.statements import Claim, Problem, Statement
from symcheck.numeric.probability.parts import averaged_in, outcomes_in
from symcheck.numeric.probability.supports import name_of


def of_goal(problem: Problem, supports: Collection[str], has_formulas: bool) -> Iterator[str]:
    """`supports` names the quantities whose values are all known."""
    goal = problem.goal
    for node in terms.within(goal.parts):
        if terms.runs_over_values(node) and not _are_known(node, supports):
            yield f"it is not known whether ${node.variable.name}$ runs over all its values"
        if isinstance(node, n.Sum) and (events := terms.listed_events(node)):
            yield f"it is not known whether ${latex(events[0])}$ runs over all cases"
        if isinstance(node, n.Total) and (part := _part_of(node)):
            yield f"it is not known what part of ${node.variable.name}$ is ${part.name}$"
    plain = [node for node in terms.within(goal.parts) if isinstance(node, terms.MOMENTS)]
    averaged = {*map(name_of, averaged_in(*plain))}
    for term in terms.unknowns(*problem.parts):
        has_parameter = any(terms.letter(x.quantity).startswith("\\") for x in term.given)
        if has_parameter and not averaged.isdisjoint(map(name_of, term.asked)):
            yield f"it is not said whether the means are under ${latex(term)}$"
    found = terms.unknowns(*goal.parts)
    laws = {term.law for term in found}
    # A condition may also tie together what a mean is of.
    has_means = terms.holds_any(goal.parts, n.Mean)
    is_algebra = not has_means and _is_algebra(problem)
    if not is_algebra:
        yield from _of_outcomes(found, supports if has_means else {*supports, *_events(problem)})
    if not is_algebra and len(laws) > len({law.name for law in laws}):
        yield "it is not known how the densities with different subscripts are related"
    under = {term.law for term in found if term.given and not term.asked}
    if under - {terms.USUAL_LAW} and (len(laws) > 1 or plain):
        yield "it is not known how the means under different distributions are related"
    if not found or not isinstance(goal, Claim) or has_formulas:
        return
    sides = [*map(body_of, goal.parts)]
    is_known = [
        not terms.unknowns(x) and not terms.holds_any([x], n.Mean, *terms.MOMENTS) for x in sides
    ]
    is_numeric = not any(free_variables(terms.without_chances(side)) for side in sides)
    is_pinned = is_numeric and any(terms.unknowns(*fact.statement.parts) for fact in problem.facts)
    if not is_pinned and any(
        known and x not in (ZERO, ONE) for known, x in zip(is_known, sides, strict=True)
    ):
        yield f"no formula was found for ${latex(found[0])}$"


def of_parts(goal: Statement, described: Sequence[Chance]) -> Iterator[str]:
    """The law of a vector `Z` says something of `Z_1`, which is read as a name of its own."""
    laws = {name_of(part) for term in described for part in term.asked}
    for name in map(name_of, averaged_in(*goal.parts)):
        for other in sorted(laws) if name not in laws else ():
            if terms.letter(other) == terms.letter(name):
                yield _unrelated(terms.letter(name))


def _are_known(node: n.Ranged, supports: Collection[str]) -> bool:
    parts = (x for term in terms.unknowns(node.body) for x in term.outcomes)
    moving = [x for x in parts if terms.mentions(x.value, node.variable)]
    return isinstance(node, n.Sum) and all(name_of(x) in supports for x in moving)


def _part_of(total: n.Total) -> Variable | None:
    called = (node.function for node in n.walk(total.body) if isinstance(node, n.Call))
    letter = terms.letter(total.variable.name)
    return next((name for name in called if terms.letter(name.name) == letter), None)


def _is_algebra(problem: Problem) -> bool:
    """Whether both sides have the same densities, no two of which may add up to 1."""
    left, right = (set(terms.unknowns(problem.goal.parts[at])) for at in (0, -1))
    kinds = [(x.law, x.given, {terms.letter(y.quantity) for y in x.asked}) for x in left]
    added = {x for part in problem.goal.parts for x in _added(part)}
    is_apart = not any(
        term in added and (kinds.count(kind) > 1 or not all(map(_is_plain, term.asked)))
        for term, kind in zip(left, kinds, strict=True)
    )
    return left == right == {*terms.unknowns(*problem.parts)} and is_apart


def _added(node: Expr, is_inside: bool = False) -> list[Expr]:
    """The densities that stand in a sum, other than by their logarithms."""
    if isinstance(node, Chance):
        return [node] * is_inside
    is_inside |= isinstance(node, n.Plus | n.Sum | n.Total | n.Integral)
    is_inside &= not (isinstance(node, n.Apply) and node.function == "log")
    return [x for part in n.children(node) for x in _added(part, is_inside)]


def _is_plain(part: Outcome) -> bool:
    return not part.indices and (isinstance(part.value, Variable) or part.value.is_Integer)


def _events(problem: Problem) -> set[str]:
    """The quantities that only ever stand at one number, so that no other value matters."""
    parts = outcomes_in(*problem.parts)
    plain = free_variables(n.Plus(*map(terms.without_chances, problem.parts)))
    names = [terms.letter(x).lower() for x in (*map(name_of, parts), *(x.name for x in plain))]
    alone = (x for x in parts if names.count(terms.letter(x.quantity).lower()) == 1)
    return {name_of(x) for x in alone if x.value.is_Integer and not x.indices}


def _of_outcomes(found: Sequence[Chance], supports: Collection[str]) -> Iterator[str]:
    members: defaultdict[str, set[terms.Quantity]] = defaultdict(set)
    for part in (part for term in found for part in term.outcomes):
        members[terms.letter(part.quantity).lower()].add(terms.quantity(part))
        if part.quantity == r"\Omega":
            yield r"$\Omega$ may be the sure event: write $P(\Omega)$ for its probability"
        elif not free_variables(part.value):
            if name_of(part) not in supports:
                yield f"the values that ${part.quantity}$ can take are not known"
        elif terms.is_slice(part) or not isinstance(
            part.value, Variable | n.Member | n.Entry | n.Power
        ):
            yield f"it needs more about ${latex(part.value)}$, such as an independence"
    together = [{*map(terms.quantity, term.outcomes)} for term in found]
    for name, alike in members.items():
        if not any(alike <= own for own in together):
            yield _unrelated(name)


def _unrelated(letter: str) -> str:
    return f"it is not known how the quantities written with ${letter}$ are related"

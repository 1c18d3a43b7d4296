"""The names that only one side of a claim depends on."""

from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.definitions import unfolded
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import Role, Variable
from symcheck.core.printing import as_used
from symcheck.core.roles import UNNAMED
from symcheck.core.scope import free_indices, free_variables, in_order
from symcheck.core.statements import Claim, Problem
from symcheck.judge import as_sampled
from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.latex.rules import orders
from symcheck.notes.solve.trials import Trial
from symcheck.notes.steps.symbols import families, has_chance


def one_sided_names(trial: Trial) -> tuple[set[str], set[str]]:
    """Those that the left side loses and the right gains, and that no equation ties to others."""
    problem = _unfolded(trial)
    if problem is None:
        return set(), set()
    equations = [x.statement for x in problem.facts if isinstance(x.statement, Claim)]
    parts = [part for x in equations if x.relation is n.Relation.EQ for part in x.parts]
    tied = {name.name for part in parts for name in free_variables(part)}
    tied |= problem.gloss.invented
    tied |= {index.name for index in free_indices(problem.goal.parts) if index.name in "ijkl"}
    sizes = (size for x in in_order(problem.goal.parts) for size in (x.rows, x.cols))
    tied |= {name.name for size in sizes for name in free_variables(size)}
    trees = [trial.link, *(premise.tree for premise in trial.premises)]
    integrals = (x for tree in trees for x in t.walk(tree) if isinstance(x, t.Integral))
    tied |= {source(x.variable) for x in integrals if x.variable}
    if problem.goal.parts[1] == 0 and r"\arg" in source(trial.link.sides[0]):
        objective, point = map(families, trial.link.sides)  # it was judged by its slope
        return set(), {*point} - objective - tied
    sides = _sides(trial, problem)
    tied |= {problem.goal.parts[0].variable.name} if sides != problem.goal.parts else set()
    left, right = map(_names, sides)
    lost, gained = (
        {as_used(name, problem.goal.parts) if n.SLOT in name else name for name in names - tied}
        for names in (left - right, right - left)
    )
    return lost, gained


def is_arithmetic(trial: Trial) -> bool:
    """Whether nothing but numbers is left of a link once its definitions are put in."""
    problem = _unfolded(trial)
    return not (problem is None or in_order(_sides(trial, problem)) or has_chance(trial.link))


def has_unknown_functions(trial: Trial) -> bool:
    """Or random variables, or a sequence at shifted places. Words may say anything of these."""
    problem = _unfolded(trial)
    nodes = n.walk(n.Plus(*problem.goal.parts)) if problem else ()
    if any(isinstance(x, n.Member) and isinstance(x.indices[0], n.Plus) for x in nodes):
        return True
    names = in_order(problem.goal.parts) if problem else trial.meaning.variables
    return has_chance(trial.link) or any(x.random or x.role is Role.FUNCTION for x in names)


def _sides(trial: Trial, problem: Problem) -> tuple[n.Expr, ...]:
    """As they were written, though a link with an order of magnitude is judged as one limit."""
    left, right = problem.goal.parts
    is_expansion = isinstance(left, n.Limit) and right == 0 and r"\lim" not in source(trial.link)
    is_expansion = is_expansion and bool(orders.expanded_in(trial.link))
    return orders.written_sides(left) if is_expansion else (left, right)


def _unfolded(trial: Trial) -> Problem | None:
    if trial.claim is None:
        return None
    try:
        problem = as_sampled(trial.claim, trial.facts)
        return replace(unfolded(problem), gloss=problem.gloss)
    except (IllFormed, Unsupported):
        return None


def _names(side: n.Expr) -> set[str]:
    """Without the sizes, unless they stand in the expression itself."""
    free = free_variables(side) & {x for x in n.walk(side) if isinstance(x, Variable)}
    return {x.name for x in free if not x.name.startswith(UNNAMED)}

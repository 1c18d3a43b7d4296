"""Defined names give way to their bodies."""

from collections.abc import Sequence
from functools import partial

from symcheck.core.definitions import Unfolder, definitions_in
from symcheck.core.nodes import Expr, Variable
from symcheck.core.probability import terms
from symcheck.core.probability.terms import MOMENTS, OWN_NODES
from symcheck.core.scope import free_variables
from symcheck.core.statements import Definition
from symcheck.prove.probability.work import Work


def unfold(work: Work) -> None:
    """A defined name may hide a density, or the variable of a total."""
    definitions = definitions_in(work.facts)
    bodies = [definition.body for definition in definitions.values()]
    if not terms.holds_any([*work.goal.parts, *bodies], *OWN_NODES, *MOMENTS):
        return
    stated = {f.statement.name: f for f in work.facts if isinstance(f.statement, Definition)}
    work.ledger.used += [stated[name] for name in _reached(work.goal.parts, definitions)]
    work.facts = [fact for fact in work.facts if not isinstance(fact.statement, Definition)]
    work.change(Unfolder(definitions))


def use_recurrences(work: Work) -> None:
    for fact in list(work.facts):
        found = terms.recurrence(fact, work.goal)
        if found and found[0] in terms.within(work.goal.parts):
            work.goal = work.goal.map(partial(terms.replaced, old=found[0], new=found[1]))
            work.facts.remove(fact)
            work.ledger.used.append(fact)


def _reached(parts: Sequence[Expr], definitions: dict[Variable, Definition]) -> list[Variable]:
    found: list[Variable] = []
    pending = list(parts)
    while pending:
        free = free_variables(pending.pop())
        new = [name for name in definitions if name in free and name not in found]
        found += new
        pending += [definitions[name].body for name in new]
    return found

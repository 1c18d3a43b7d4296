"""The first stage: what varies is made explicit, and defined names give way to their bodies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.definitions import Unfolder, definitions_in
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Relation, Variable
from symcheck.core.probability import relations, terms, varying
from symcheck.core.probability.terms import MOMENTS, OWN_NODES
from symcheck.core.probability.work import Work
from symcheck.core.scope import free_variables, rebuild
from symcheck.core.statements import Claim, Definition, Fact


def name_what_varies(work: Work) -> None:
    _put_in_optima(work)
    _hold_quantities_fixed(work)
    _lift_constants(work)
    if isinstance(work.goal, Claim) and relations.is_loose(work.goal):
        work.goal = varying.with_variables(work.goal, work.ledger)
    work.facts = [kept for fact in work.facts for kept in _with_constant_named(fact, work)]


def _put_in_optima(work: Work) -> None:
    """A name that is given as an arg min can be compared with another."""
    if not any(map(varying.is_optimum, work.goal.parts)):
        return
    for fact in work.facts:
        name, body = fact.statement.parts[0], fact.statement.parts[-1]
        if varying.is_optimum(body) and name in work.goal.parts:
            work.goal = work.goal.map({**{x: x for x in work.goal.parts}, name: body}.__getitem__)
            work.ledger.used.append(fact)


def _hold_quantities_fixed(work: Work) -> None:
    r"""The `y` of `p(y | \beta)` is a value, which `y = X \beta + e` does not make vary."""
    is_varied = terms.holds_any(work.goal.parts, n.UpTo, n.Derivative)
    if not is_varied or terms.holds_any(work.goal.parts, *MOMENTS, n.Mean):
        return
    found = terms.chances(*work.goal.parts)
    parts = [
        x for term in found for x in term.outcomes if x in term.asked or x.quantity[0].isalpha()
    ]
    values = {terms.owner(part.value) for part in parts if terms.is_own(part)}
    for fact in list(work.facts):
        stated = fact.statement
        if isinstance(stated, Definition) and stated.name in values and free_variables(stated.body):
            work.facts.remove(fact)
            work.set_aside(fact)


def _lift_constants(work: Work) -> None:
    """A constant inside a side is any number, and makes the whole side loose."""
    goal = work.goal
    inner = [x for side in goal.parts for x in n.walk(varying.body_of(side)) if _is_constant(x)]
    if not isinstance(goal, Claim) or not inner:
        return
    names = {mark: work.ledger.fresh(Variable(r"\text{const}")) for mark in inner}

    def named(node: Expr) -> Expr:
        return n.Plus(named(node.body), names[node]) if node in names else rebuild(node, named)

    left, right = map(named, goal.parts)
    if not relations.is_loose(Claim(left, goal.relation, right)):
        right = n.UpTo("constant", right, *inner[0].variables)
    work.goal = Claim(left, goal.relation, right)
    work.ledger.caveats.append("a constant inside a side was taken to be any number")


def _is_constant(node: Expr) -> bool:
    return isinstance(node, n.UpTo) and node.kind == "constant"


def _with_constant_named(fact: Fact, work: Work) -> Iterator[Fact]:
    statement = fact.statement
    if not terms.holds_any(statement.parts, n.UpTo):
        yield fact
        return
    if isinstance(statement, Claim):
        claim = statement
    else:
        claim = Claim(statement.parts[0], Relation.EQ, statement.parts[-1])
    aside = work.ledger.silent()
    try:
        claim = relations.as_equation(varying.with_variables(claim, aside), work.ledger)
    except Unsupported as error:
        aside.caveats.append(str(error))
    if aside.caveats or terms.holds_any(claim.parts, n.UpTo):
        work.set_aside(fact)
    elif isinstance(statement, Definition):
        yield replace(fact, statement=replace(statement, body=claim.right))
    else:
        yield replace(fact, statement=claim)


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


def _reached(parts: Sequence[Expr], definitions: dict[Variable, Definition]) -> list[Variable]:
    found: list[Variable] = []
    pending = list(parts)
    while pending:
        free = free_variables(pending.pop())
        new = [name for name in definitions if name in free and name not in found]
        found += new
        pending += [definitions[name].body for name in new]
    return found

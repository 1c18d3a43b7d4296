r"""What a step with `\propto`, `+ const` or an arg min says, settled before an engine sees it."""

from collections.abc import Iterator
from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Relation, Role, UpTo, Variable
from symcheck.core.probability import terms, varying
from symcheck.core.probability.ledger import Ledger
from symcheck.core.probability.terms import MOMENTS
from symcheck.core.probability.varying import OPTIMA, body_of
from symcheck.core.scope import free_variables, in_order, rebuild
from symcheck.core.statements import Claim, Definition, Fact, Problem, Statement


def settled(problem: Problem, ledger: Ledger) -> Problem:
    """The goal lists what varies in it, and each fact has a name for its constant."""
    goal = _with_optima_put_in(problem, ledger)
    defined = _held_fixed(goal, problem.facts)
    for fact in defined:
        ledger.set_aside(fact)
    goal = _with_constants_lifted(goal, ledger)
    if isinstance(goal, Claim) and varying.is_loose(goal):
        goal = varying.with_variables(goal, ledger)
    facts = (fact for fact in problem.facts if fact not in defined)
    return Problem(goal, tuple(x for fact in facts for x in _with_constant_named(fact, ledger)))


def _with_optima_put_in(problem: Problem, ledger: Ledger) -> Statement:
    """A name that is given as an arg min can be compared with another."""
    goal = problem.goal
    for fact in problem.facts if any(map(varying.is_optimum, goal.parts)) else ():
        name, body = fact.statement.parts[0], fact.statement.parts[-1]
        if varying.is_optimum(body) and name in goal.parts:
            goal = goal.map({**{x: x for x in goal.parts}, name: body}.__getitem__)
            ledger.used.append(fact)
    return goal


def _held_fixed(goal: Statement, facts: tuple[Fact, ...]) -> list[Fact]:
    r"""The `y` of `p(y | \beta)` is a value, which `y = X \beta + e` does not make vary."""
    is_varied = terms.holds_any(goal.parts, n.UpTo, n.Derivative)
    if not is_varied or terms.holds_any(goal.parts, *MOMENTS, n.Mean):
        return []
    found = terms.chances(*goal.parts)
    parts = [
        x for term in found for x in term.outcomes if x in term.asked or x.quantity[0].isalpha()
    ]
    values = {terms.owner(part.value) for part in parts if terms.is_own(part)}
    return [
        fact
        for fact in facts
        if isinstance(stated := fact.statement, Definition)
        if stated.name in values and free_variables(stated.body)
    ]


def _with_constants_lifted(goal: Statement, ledger: Ledger) -> Statement:
    """A constant inside a side is any number, and makes the whole side loose."""
    inner = [x for side in goal.parts for x in n.walk(body_of(side)) if _is_constant(x)]
    if not isinstance(goal, Claim) or not inner:
        return goal
    names = {mark: ledger.fresh(Variable(r"\text{const}")) for mark in inner}

    def named(node: Expr) -> Expr:
        return n.Plus(named(node.body), names[node]) if node in names else rebuild(node, named)

    left, right = map(named, goal.parts)
    if not varying.is_loose(Claim(left, goal.relation, right)):
        right = n.UpTo("constant", right, *inner[0].variables)
    ledger.caveats.append("a constant inside a side was taken to be any number")
    return Claim(left, goal.relation, right)


def _is_constant(node: Expr) -> bool:
    return isinstance(node, n.UpTo) and node.kind == "constant"


def _with_constant_named(fact: Fact, ledger: Ledger) -> Iterator[Fact]:
    statement = fact.statement
    if not terms.holds_any(statement.parts, n.UpTo):
        yield fact
        return
    if isinstance(statement, Claim):
        claim = statement
    else:
        claim = Claim(statement.parts[0], Relation.EQ, statement.parts[-1])
    aside = ledger.silent()
    try:
        claim = _as_equation(varying.with_variables(claim, aside), ledger)
    except Unsupported as error:
        aside.caveats.append(str(error))
    if aside.caveats or terms.holds_any(claim.parts, n.UpTo):
        ledger.set_aside(fact)
    elif isinstance(statement, Definition):
        yield replace(fact, statement=replace(statement, body=claim.right))
    else:
        yield replace(fact, statement=claim)


def _as_equation(claim: Claim, ledger: Ledger) -> Claim:
    """A fact with its constant named: an unknown function of all that does not vary."""
    mark = next(side for side in claim.parts if isinstance(side, UpTo))
    if mark.kind in OPTIMA:
        raise Unsupported("an arg min or arg max cannot be assumed: state the condition it meets")
    varying = set().union(*map(free_variables, mark.variables))
    fixed = [x for x in in_order(claim.parts) if x not in varying and x.role is Role.VALUE]
    is_factor = mark.kind == "factor"
    domain = n.Domain.POSITIVE if is_factor else n.Domain.REAL
    role = Role.FUNCTION if fixed else Role.VALUE
    name = ledger.fresh(Variable(r"\text{const}", domain=domain, role=role))
    constant = n.Call(name, *fixed) if fixed else name
    left, right = map(body_of, claim.parts)
    return Claim(left, claim.relation, (n.Times if is_factor else n.Plus)(constant, right))

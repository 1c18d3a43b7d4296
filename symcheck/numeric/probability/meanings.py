"""Names, entropies, means and claims of a law, each replaced by its definition."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from symcheck.core import nodes as n
from symcheck.core.definitions import Unfolder, definitions_in
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Chance, Expr, Law, Outcome, Relation, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import measures, named, terms
from symcheck.core.probability.families import FAMILIES
from symcheck.core.probability.ledger import Ledger
from symcheck.core.probability.totals import averaged
from symcheck.core.scope import free_variables, rebuild
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Definition, Problem, Statement
from symcheck.numeric.probability.parts import outcomes_in

Ties = dict[str, Expr]  # a quantity, and the function of others that it is


def without_measures(problem: Problem, ledger: Ledger) -> Problem:
    defined = measures.defined_in(problem.facts)

    def meaning(node: Expr, inside: frozenset[Expr] = frozenset()) -> Expr:
        if not terms.holds_any([node], n.Measure):
            return node
        if isinstance(node, n.Derivative) and any(map(measures.is_tail, n.walk(node))):
            raise Unsupported("the derivative of a distribution function is not supported")
        if not isinstance(node, n.Measure):
            return rebuild(node, lambda part: meaning(part, inside))
        if node in defined and node not in inside:
            ledger.used.append(defined[node])
            return meaning(defined[node].statement.parts[1], inside | {node})
        if measures.is_tail(node):
            ledger.caveats.append(f"too little is known of the distribution in ${latex(node)}$")
            return meaning(node.meaning, inside)
        unit = measures.unit(problem.goal, defined, ledger)
        return terms.product([meaning(node.meaning, inside)], [unit])

    rest = tuple(fact for fact in problem.facts if fact not in defined.values())
    return Problem(problem.goal, rest).map(meaning)


def without_names(problem: Problem, ledger: Ledger) -> tuple[Problem, Ties]:
    """A defined name that has a density of its own is a quantity, and tied to those in its body."""
    stated = {x.statement.name: x for x in problem.facts if isinstance(x.statement, Definition)}
    definitions = definitions_in(problem.facts)
    rest = tuple(fact for fact in problem.facts if fact not in stated.values())
    unfold = Unfolder(definitions)
    written = terms.unknowns(*map(unfold, problem.goal.parts))
    asked = {terms.folded(x.quantity) for term in written for x in term.asked}
    given = {terms.folded(x.quantity) for term in written for x in term.given}
    described = {terms.folded(x.quantity) for x in outcomes_in(*Problem(_NOTHING, rest).parts)}
    ties: Ties = {}
    for name in [x for x in definitions if x.role is n.Role.VALUE]:
        own, body = terms.folded(name.name), unfold(name)
        random = {terms.folded(terms.outcome(x).quantity) for x in terms.random_parts(body)}
        if not (own in asked and free_variables(body)) and not (own in given and random):
            continue
        if random and own not in random and described.isdisjoint({own, *random}):
            ties[own] = body
        else:
            ledger.set_aside(stated[name])
            del definitions[name]
    reached = set(terms.within(problem.goal.parts))
    for name in [*reversed(definitions), *definitions]:
        if name in reached:
            reached |= free_variables(definitions[name].body)
            ledger.used.append(stated[name])
    return Problem(problem.goal, rest).map(Unfolder(definitions)), ties


def without_recurrences(problem: Problem, ledger: Ledger) -> Problem:
    """The tables have no quantity for a member that is a function of others."""
    for fact in problem.facts:
        if found := terms.recurrence(fact, problem.goal):
            member, body = found
            goal = problem.goal.map(partial(terms.replaced, old=member, new=body))
            ledger.used += [fact] * (goal != problem.goal)
            problem = Problem(goal, tuple(x for x in problem.facts if x != fact))
            alike = {x for x in terms.within(problem.parts) if terms.owner(x) == member.sequence}
            if any(isinstance(x, n.Member) and not body.has(x) for x in alike):
                ledger.caveats.append(f"{fact.label or 'a fact'} was used at one index alone")
    return problem


_NOTHING = Claim(n.ZERO, Relation.EQ, n.ZERO)


def without_laws(problem: Problem, ledger: Ledger) -> Problem:
    """`p(x) = N(m, v)` gets its value. That `X` has a law is tested by its mean and variance."""
    facts = tuple(replace(fact, statement=_with_value(fact.statement)) for fact in problem.facts)
    goal = _with_value(problem.goal)
    assert not isinstance(goal, Definition)
    left, right = goal.parts[0], goal.parts[-1]
    is_drawn = terms.is_named(right) and terms.is_unknown(left) and not left.given
    if isinstance(left, Law) and isinstance(right, Law):
        goal = Claim(_two_moments(left, ledger), Relation.EQ, _two_moments(right, ledger))
    elif is_drawn and (random := terms.random_parts(left)):
        subject = left.asked[0].value
        moments = n.Block.of([[n.Expectation(subject), n.Variance(subject)]])
        goal = Claim(moments, Relation.EQ, _two_moments(right, ledger))
        if len(random) > 1:
            ledger.caveats.append(f"the joint law of what is in ${latex(subject)}$ may be missing")
    else:
        return Problem(goal, facts)
    ledger.weaknesses.append("only the means and variances were compared")
    ledger.legend.append("each side lists a mean and a variance")
    return Problem(goal, facts)


def _with_value(statement: Statement | Definition) -> Statement | Definition:
    match statement:
        case Claim(Chance(asked=(part,)) as left, relation, Law() as law):
            return Claim(left, relation, terms.chance(law, [part]))
    return statement


def _two_moments(term: Expr, ledger: Ledger) -> Expr:
    if isinstance(term, Law):
        term = terms.chance(term, [terms.outcome(_any_value(term, ledger))])
    law = named.named(term, ledger)
    if law.family.variance is None:
        raise Unsupported(f"the moments of {law.label} are not known")
    named.require(law, ledger)
    return n.Block.of([[law(law.family.mean), law(law.family.variance)]])


def _any_value(law: Law, ledger: Ledger) -> Variable:
    shaped = [x for x in law.parameters if law.name in FAMILIES and not is_scalar(x)]
    return ledger.named(Variable("x", shape(shaped[0]).rows if shaped else n.ONE))


def without_bare_laws(problem: Problem, ledger: Ledger) -> Problem:
    """A mean under a bare `q` is over the values at which the step applies `q`."""
    everywhere = terms.chances(*problem.parts)

    def total(node: Expr) -> Expr:
        if not isinstance(node, n.Mean) or node.weight.given:
            return node
        inside = terms.chances(node.body)
        blanks = [term for term in inside if not term.outcomes]
        laws = [terms.usual(term.law) for term in (node.weight, *blanks)]
        applied = [x for x in (*inside, *everywhere) if x.asked and terms.usual(x.law) in laws]
        applied.sort(key=lambda term: laws.index(terms.usual(term.law)))
        if not applied and not blanks:
            if not terms.random_parts(node.body):
                raise Unsupported(f"say over what ${latex(node)}$ is taken")
            return node
        if applied:
            asked, given = [_in(node.body, x) for x in applied[0].asked], applied[0].given
        else:
            asked, given = [terms.outcome(_any_value(node.weight.law, ledger))], ()
        filled = {blank: terms.chance(blank.law, asked, given) for blank in blanks}
        body = terms.upwards(lambda part: filled.get(part, part))(node.body)
        return averaged(body, terms.chance(node.weight.law, asked, given), r"\int")

    return problem.map(terms.upwards(total))


def _in(body: Expr, part: Outcome) -> Outcome:
    """The outcome at the random `X` of the body, where the density has `x`."""
    for name in terms.random_parts(body):
        own = terms.outcome(name)
        if (terms.folded(own.quantity), own.indices) == (terms.folded(part.quantity), part.indices):
            return Outcome(part.quantity, name, *part.indices)
    return part


def as_totals(ledger: Ledger, spelt: Callable[[Expr], Expr]) -> Callable[[Expr], Expr]:
    """A mean is the total, against their density, over all that is random in it and not given."""

    def mean(body: Expr, law: Law = terms.USUAL_LAW, given: Sequence[Outcome] = ()) -> Expr:
        known = {terms.quantity(part): part.value for part in given}
        asked = []
        for part in terms.random_parts(body):
            own = spelt(terms.outcome(part))
            if terms.quantity(own) in known:
                body = terms.replaced(body, part, known[terms.quantity(own)])
            elif isinstance(part, Variable):
                asked.append(own)
            else:
                name = ledger.named(Variable(latex(part), *shape(part), part.sequence.domain))
                body = terms.replaced(body, part, name)
                asked.append(Outcome(own.quantity, name, *own.indices))
        total = n.Times(terms.chance(law, asked, given), body) if asked else body
        for part in asked:
            total = n.Total(total, part.value, r"\int")
        return total

    def change(node: Expr) -> Expr:
        if isinstance(node, n.Mean):
            return mean(node.body, node.weight.law, node.weight.given)
        if isinstance(node, n.Expectation):
            return mean(node.body)
        if not isinstance(node, n.Variance | n.Covariance):
            return node
        left, right = node.args[0], node.args[-1]
        right = right if is_scalar(right) else n.Transpose(right)
        return n.difference(mean(n.Times(left, right)), n.Times(mean(left), mean(right)))

    return terms.upwards(change)

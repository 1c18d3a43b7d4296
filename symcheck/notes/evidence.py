"""What an outcome rests on, and how to say so."""

from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.definitions import unfolded
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import ONE, Domain, Variable
from symcheck.core.prepare import prepare
from symcheck.core.scope import free_indices, free_variables, in_order
from symcheck.core.statements import Claim, Fact, Has
from symcheck.core.verdict import Citation, Kind, Verdict
from symcheck.judge import judge
from symcheck.latex.printer import source
from symcheck.latex.reading import Doubt
from symcheck.notes.establishing import Outcome
from symcheck.notes.premises import Premise
from symcheck.notes.trials import Trial


def verdict_of(outcome: Outcome, restated: Premise | None = None) -> Verdict:
    """The judge's verdict, with how the step was read."""
    verdict = outcome.trial.verdict
    trials = [part.trial for part in outcome.parts] if outcome.holds else []
    trials = trials or [outcome.trial]
    facts = [fact for trial in trials for fact in trial.verdict.facts]
    conditions = [x for trial in trials for x in (*_squareness(trial), *trial.verdict.conditions)]
    notes = [*verdict.notes, *(guess.text for trial in trials for guess in trial.meaning.guesses)]
    put_in = [*filter(None, [restated]), *outcome.rewrites]
    facts[:0] = [Citation(f"${source(x.given.tree)}$", x.given.label) for x in put_in]
    for trial in trials if outcome.parts else []:
        left, right = map(source, trial.link.sides)
        notes.insert(0, f"the sides were compared where they differ: ${left}$ and ${right}$")
    return replace(
        verdict,
        facts=tuple(dict.fromkeys(facts)),
        conditions=tuple(dict.fromkeys(conditions)) if outcome.holds else (),
        notes=tuple(dict.fromkeys(notes)),
    )


def fit_to_show(verdict: Verdict, trial: Trial) -> Verdict:
    """A trial is judged roughly. A finding needs a small point, which the prover agrees with."""
    if verdict.point is None or trial.claim is None:
        return verdict
    if verdict.kind is Kind.UNCHECKED:
        return replace(verdict, point=None)
    full = judge(trial.claim, trial.facts)
    return replace(verdict, point=full.point) if full.message == trial.verdict.message else full


def _squareness(trial: Trial) -> list[str]:
    """A matrix that was taken to be square only because the step inverts it."""
    if trial.claim is None:
        return []
    guessed = {guess.name for guess in trial.guesses(Doubt.SHAPE)}
    described = {
        x for fact in trial.facts if isinstance(fact.statement, Has) for x in fact.statement.parts
    }
    inverted = [x.body for x in n.walk(n.Plus(*trial.claim.parts)) if isinstance(x, n.Inverse)]
    names = [x.body if isinstance(x, n.Transpose) else x for x in inverted]
    return [
        f"${name.name}$ is square"
        for name in names
        if isinstance(name, Variable)
        and name.name in guessed - {x.name for x in described if isinstance(x, Variable)}
        and name.rows != ONE
    ]


def strangers(claim: Claim | None, facts: tuple[Fact, ...]) -> tuple[set[str], set[str]]:
    """The names that each side alone depends on, and that no equation ties to any other."""
    if claim is None:
        return set(), set()
    try:
        prepared = prepare(claim, facts)
        problem = unfolded(prepared)
    except (IllFormed, Unsupported):
        return set(), set()
    equations = [x.statement for x in problem.facts if isinstance(x.statement, Claim)]
    tied = {
        name.name
        for statement in equations
        if statement.relation is n.Relation.EQ
        for part in statement.parts
        for name in free_variables(part)
    }
    tied |= {index.name for index in free_indices(problem.goal.parts) if index.name in "ijkl"}
    tied |= prepared.gloss.invented
    tied |= {size.name for x in in_order(problem.goal.parts) for size in _sizes(x)}
    left, right = (_names(side) for side in problem.goal.parts)
    return left - right - tied, right - left - tied


def is_numeric(trial: Trial) -> bool:
    """Whether nothing but numbers is left of a link once its definitions are put in."""
    if trial.claim is None:
        return False
    try:
        return not in_order(unfolded(prepare(trial.claim, trial.facts)).goal.parts)
    except (IllFormed, Unsupported):
        return False


def _sizes(name: Variable) -> set[Variable]:
    return {*free_variables(name.rows), *free_variables(name.cols)}


def _names(side: n.Expr) -> set[str]:
    """Without the sizes, unless they stand in the expression itself."""
    written = {x for x in n.walk(side) if isinstance(x, Variable)}
    free = free_variables(side) & written
    return {x.name for x in free if not (x.domain is Domain.NATURAL and x.name.startswith("d_"))}

"""A proof must have been able to fail, and lists only the facts that it needs."""

import re
from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.definitions import unfolded
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.printing import latex
from symcheck.core.statements import Has, Problem
from symcheck.core.verdict import Kind, Value, Verdict
from symcheck.latex import tree as t
from symcheck.latex.naming import name_of
from symcheck.latex.parser import parse
from symcheck.latex.printer import source
from symcheck.latex.reading import Doubt
from symcheck.latex.tidy import tokenize
from symcheck.notes.context.premises import Sort
from symcheck.notes.solve.premise_search import Outcome, Search
from symcheck.notes.solve.trials import Trial, attempt, plausibly
from symcheck.notes.steps.links import equation, given, is_zero, unchecked
from symcheck.notes.steps.symbols import families, has_chance, head_of

_MOST_DROPPED = 6
_RATIONAL = re.compile(r"-?\d+(?:/\d+)?")


def tightened(outcome: Outcome, search: Search) -> Trial:
    """The trial of an outcome that holds, with the fewest premises and in every reading."""
    trial = _with_fewest_premises(outcome, search).in_every_reading()
    if trial.holds and (label := _label_as_power(trial.link)):
        return replace(trial, verdict=unchecked(f"the superscript of ${label}$ may be a label"))
    if trial.holds and _vanishes(trial):
        message = "both sides are 0 under the facts in force, so a wrong step would pass as well"
        return replace(trial, verdict=unchecked(message))
    return trial


def _label_as_power(link: t.Chain) -> str | None:
    """As the potential outcome `Y^0`, which as a power would be 1 whatever is said of it."""
    raised = (x for x in t.walk(link) if isinstance(x, t.Script) and x.sup and is_zero(x.sup))
    labelled = (x for x in raised if (name_of(x.base) or "").isupper())
    return next((source(x) for x in labelled if x.sub or has_chance(link)), None)


def is_fixed_formula(trial: Trial) -> bool:
    """Whether its right side is a formula in other names, to which the facts leave one value."""
    (left, right), point = trial.link.sides, trial.verdict.point
    if not any(x.is_value or x.sort in (Sort.EQUATION, Sort.SOLUTION) for x in trial.used):
        return False
    is_formula = bool(families(right)) and families(left).isdisjoint(families(right))
    if not (is_formula and point and point.right and len(point.right) == len(point.right[0]) == 1):
        return False
    if not (found := _RATIONAL.fullmatch(point.right[0][0])) or name_of(right) in families(right):
        return False
    return trial.with_link(equation(left, parse(tokenize(found[0], {})))).holds


def _with_fewest_premises(outcome: Outcome, search: Search) -> Trial:
    """The prover cites the facts that it used, but also every definition that it unfolded."""
    trial, selection = outcome.trial, outcome.selection
    is_proved = trial.verdict.kind is Kind.PROVED
    kept = [
        x
        for x in trial.premises
        if x in (*trial.used, *selection.ties) or x.sort is Sort.DECLARATION
    ]
    optional = [x for x in trial.used if (x.defines or not is_proved) and x not in selection.ties]
    count = len(kept)
    for premise in [x for x in reversed(optional) if not x.gives_shape][:_MOST_DROPPED]:
        fewer = [x for x in kept if x != premise]
        if search.attempt(selection, fewer, plausibly).holds:
            kept = fewer
    other = search.attempt(selection, kept) if len(kept) < count else trial
    return other if other.verdict.kind in (Kind.PROVED, trial.verdict.kind) else trial


def _vanishes(trial: Trial) -> bool:
    """By the facts, or for want of one: no side has a 0 in it, or cancels as it is written."""
    parts = list(t.walk(trial.link))
    is_varied = any(isinstance(part, t.Derivative) for part in parts)
    is_free = all(x.sort is Sort.DECLARATION for x in trial.used)
    if (is_free and not is_varied) or any(map(is_zero, parts)) or not both_vanish(trial):
        return False
    if is_varied:
        return True
    alone = (equation(side, _doubled(side)) for side in trial.link.sides)
    return not any(attempt(link, (), trial.reading, plausibly).holds for link in alone)


def both_vanish(trial: Trial) -> bool:
    """Everywhere, though neither side is written as 0."""
    point, (left, right) = trial.verdict.point, trial.link.sides
    if point is None or is_zero(left) or is_zero(right):
        return False
    is_likely = _is_zero(point.left) and _is_zero(point.right)
    return is_likely and not trial.with_link(equation(left, _doubled(right))).differs


def _doubled(side: t.Tree) -> t.Tree:
    span = side.span
    return t.product(
        (t.Number(span, "2"), t.Group(span, "(", side, ")")), (t.Sign(span, r"\cdot"),)
    )


def _is_zero(value: Value | None) -> bool:
    return value is not None and all(cell == "0" for row in value for cell in row)


def says_nothing(trial: Trial) -> bool:
    """Its sides are read alike, if perhaps as `p(X = 1)` and `P(X = 1)`."""
    sides = map(latex, trial.claim.parts) if trial.claim else ()
    return len({side.replace("P(", "p(") for side in sides}) == 1


def nothing_to_check(trial: Trial) -> Verdict | None:
    """Two notations for one thing, or a definition with other letters in it."""
    claim = trial.claim
    if claim is None or claim.relation is not n.Relation.EQ:
        return None
    if says_nothing(trial):
        return given("its two sides are two ways to write one thing")
    if len(trial.used) != 1 or not trial.used[0].defines or not any(map(head_of, trial.link.sides)):
        return None
    try:
        left, right = unfolded(Problem(claim, trial.facts)).goal.parts
    except (IllFormed, Unsupported):
        return None
    return given(f"it repeats {trial.used[0].key}") if left == right else None


def explained(trials: list[Trial], in_parts: bool) -> Verdict:
    """The weakest verdict, with all that the trials rest on and how they were read."""
    verdict = min((x.verdict for x in trials), key=lambda x: (x.holds, x.kind is Kind.PROVED))
    conditions = [x for trial in trials for x in (*_squareness(trial), *trial.verdict.conditions)]
    compared = [" and ".join(f"${source(side)}$" for side in x.link.sides) for x in trials]
    notes = [f"the sides were compared where they differ: {x}" for x in compared if in_parts]
    notes += [*verdict.notes, *(guess.text for trial in trials for guess in trial.meaning.guesses)]
    return replace(
        verdict,
        facts=tuple(dict.fromkeys(fact for trial in trials for fact in trial.verdict.facts)),
        conditions=tuple(dict.fromkeys(conditions)) if verdict.holds else (),
        notes=tuple(dict.fromkeys(notes)),
    )


def _squareness(trial: Trial) -> list[str]:
    """A matrix that was taken to be square only because the step inverts it."""
    if trial.claim is None:
        return []
    guessed = {guess.name for guess in trial.meaning.guesses if guess.doubt is Doubt.SHAPE}
    described = {
        x for fact in trial.facts if isinstance(fact.statement, Has) for x in fact.statement.parts
    }
    inverted = [x.body for x in n.walk(n.Plus(*trial.claim.parts)) if isinstance(x, n.Inverse)]
    names = [x.body if isinstance(x, n.Transpose) else x for x in inverted]
    return [
        f"${name.name}$ is square"
        for name in names
        if isinstance(name, n.Variable) and name.rows != n.ONE
        if name.name in guessed and name not in described
    ]

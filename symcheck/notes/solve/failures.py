"""What can be seen of a link that does not hold. Nothing is concluded here."""

from dataclasses import replace

from symcheck.core.nodes import Role
from symcheck.latex import tree as t
from symcheck.latex.reading import Doubt
from symcheck.mend import Size
from symcheck.mend.sites import size
from symcheck.notes.context.premises import Remark, Sort
from symcheck.notes.context.questions import Question
from symcheck.notes.solve import tacit_assumptions as tacit
from symcheck.notes.solve.answers import LEAST_SIZE, Failure
from symcheck.notes.solve.clashes import has_declared_shapes
from symcheck.notes.solve.mends import mended
from symcheck.notes.solve.one_sided_names import is_arithmetic, one_sided_names
from symcheck.notes.solve.premise_search import Outcome, Search
from symcheck.notes.solve.rounding import excuse
from symcheck.notes.steps.differences import alike
from symcheck.notes.steps.links import Purpose, equation
from symcheck.notes.steps.symbols import has_chance, mentions, variables

_FOUND = (Sort.EQUATION, Sort.SOLUTION)
_PLAIN = t.Chain | t.Name | t.Number | t.Sign | t.Signed | t.Terms | t.Product | t.Fraction
_PLAIN |= t.Group | t.Script | t.Root | t.Function | t.Derivative


def failure_of(question: Question, outcome: Outcome, restates: bool, search: Search) -> Failure:
    trial = outcome.trial
    lost, gained = one_sided_names(trial) if trial.differs else (set(), set())
    has_equations = any(x.sort in _FOUND for x in (*trial.premises, *outcome.rewrites))
    seen = Failure(
        lost=tuple(sorted(lost)),
        gained=tuple(sorted(gained)),
        unused=tuple(premise.key for premise in outcome.unused),
        is_arithmetic=trial.fails and not has_equations and is_arithmetic(trial),
        has_constant_side=not all(map(variables, trial.link.sides)),
        has_unknown_functions=has_chance(trial.link) or _has_unknown_functions(outcome),
        has_declared_shapes=trial.is_misshapen and has_declared_shapes(trial),
        is_plain=all(isinstance(part, _PLAIN) for part in t.walk(trial.link)),
        longer_side=max(map(size, question.link.sides)),
        shorter_side=min(map(size, trial.link.sides)),
    )
    if not question.editable or not _may_be_one_slip(question, outcome, seen, restates):
        return seen
    if trial.fails and (reason := excuse(trial)):
        return replace(seen, excuse=reason)
    if trial.fails and not gained:
        seen = replace(seen, rejoins=_rejoins(question, outcome, search))
    if not trial.is_misshapen and not seen.is_arithmetic:
        seen = replace(seen, assumption=_assumption(question, outcome, _usual(seen, outcome)))
    is_unsure = bool(seen.assumption or seen.unused) or not (
        trial.fails or seen.has_declared_shapes
    )
    is_unsure |= question.purpose is Purpose.STANDS and (
        restates or bool(outcome.selection.sources)
    )
    largest = Size.LARGE if seen.rejoins else Size.TINY if is_unsure else Size.SMALL
    unwanted = gained & {found.name for found in mentions(trial.link)}
    seen = replace(seen, mended=mended(question, outcome, restates, largest, unwanted))
    if seen.mended or seen.assumption or seen.rejoins or not trial.fails or seen.is_arithmetic:
        return seen
    return replace(seen, assumption=_assumption(question, outcome, [*tacit.VANISHING]))


def _has_unknown_functions(outcome: Outcome) -> bool:
    defined = {premise.defines for premise in outcome.trial.premises}
    names = outcome.trial.meaning.variables
    return any(x.random or (x.role is Role.FUNCTION and f"{x.name}(" not in defined) for x in names)


def _may_be_one_slip(question: Question, outcome: Outcome, seen: Failure, restates: bool) -> bool:
    """The searches are dear, and only a step that could be accused is worth them."""
    trial = outcome.trial
    is_derived_away = any(isinstance(part, t.Derivative) for part in t.walk(trial.link))
    if len(seen.gained) > 1 or (len(seen.lost) > 2 and not is_derived_away):
        return False
    if not trial.verdict.is_error or all(isinstance(x, t.Number) for x in trial.link.sides):
        return False  # two numbers that differ can only be meant as a contradiction
    if question.purpose is Purpose.CONTINUES or seen.is_arithmetic or seen.has_declared_shapes:
        return True
    if trial.is_misshapen or seen.longer_side < LEAST_SIZE:
        return False
    has_source = restates or any(x.sort is not Sort.DECLARATION for x in trial.premises)
    if question.purpose is Purpose.FOLLOWS and has_source:
        return True
    is_closed = not seen.gained and (is_derived_away or not seen.lost)
    return is_closed and (is_derived_away or not seen.has_constant_side)


def _rejoins(question: Question, outcome: Outcome, search: Search) -> bool:
    """Whether the next row is right again, so that only this one is off."""
    after, whole = question.after, outcome.written or outcome.selection.link
    start = question.link.sides[0] if outcome.parts else whole.sides[0]
    if after is None or alike(start, after):
        return False
    return search.establish(equation(start, after), outcome.selection.known).holds


def _usual(seen: Failure, outcome: Outcome) -> list[tacit.Kind]:
    kinds = [*tacit.TACIT, *tacit.STRUCTURAL * (not seen.rejoins and not outcome.selection.sources)]
    has_guessed_ends = any(x.doubt is Doubt.RANGE for x in outcome.trial.meaning.guesses)
    return kinds + [tacit.same_ends] * has_guessed_ends


def _assumption(question: Question, outcome: Outcome, kinds: list[tacit.Kind]) -> str:
    general = {x for each in question.candidates.with_remark(Remark.GENERAL) for x in each.symbols}
    later = [question.link.sides[1], *filter(None, [question.after])]
    found = tacit.rescue(outcome.trial, kinds, general, later)
    return found.words if found else ""

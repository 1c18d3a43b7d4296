"""What can be seen of a link that does not hold. Nothing is concluded here."""

from dataclasses import replace

from symcheck.core.verdict import Kind
from symcheck.latex import tree as t
from symcheck.latex.reading import Doubt
from symcheck.mend import Size
from symcheck.mend.sites import size
from symcheck.notes.context.premises import Remark, Sort
from symcheck.notes.context.questions import Question
from symcheck.notes.solve import tacit_assumptions as tacit
from symcheck.notes.solve.answers import LEAST_SIZE, Failure, Mended
from symcheck.notes.solve.clashes import clashes_across, has_declared_shapes
from symcheck.notes.solve.coefficients import fitting_numbers
from symcheck.notes.solve.excuses import excuse
from symcheck.notes.solve.mends import mended
from symcheck.notes.solve.missing_definitions import missing_definitions
from symcheck.notes.solve.one_sided_names import (
    has_unknown_functions,
    is_arithmetic,
    one_sided_names,
)
from symcheck.notes.solve.premise_search import FEW_TRIALS, Outcome, Search
from symcheck.notes.solve.rounding import is_far
from symcheck.notes.solve.second_meanings import second_meanings
from symcheck.notes.solve.trials import Trial
from symcheck.notes.steps.differences import alike
from symcheck.notes.steps.links import Purpose, equation
from symcheck.notes.steps.symbols import (
    INDEX,
    family,
    head_of,
    mentions,
    substituted,
    variables,
    varied,
)

_FOUND = (Sort.EQUATION, Sort.SOLUTION)
_PLAIN = t.Chain | t.Name | t.Number | t.Sign | t.Signed | t.Terms | t.Product | t.Fraction
_PLAIN |= t.Group | t.Script | t.Root | t.Function | t.Derivative | t.Accent | t.Annotated
_PLAIN |= t.Binomial | t.Factorial | t.Matrix


def failure_of(question: Question, outcome: Outcome, restates: bool, search: Search) -> Failure:
    trial = outcome.trial
    lost, gained = one_sided_names(trial) if trial.differs else (set(), set())
    has_equations = any(x.sort in _FOUND for x in (*trial.premises, *outcome.rewrites))
    values = [x.sides[-1] for x in trial.premises if x.sides]
    seen = Failure(
        lost=tuple(sorted(lost)),
        gained=tuple(sorted(gained)),
        loses_a_variable=bool(lost)
        and not gained
        and {*map(family, lost)} <= _general(question.link, trial),
        unused=tuple(premise.key for premise in outcome.unused),
        is_arithmetic=trial.fails and not (has_equations or outcome.parts) and is_arithmetic(trial),
        is_in_numbers=not variables(trial.link),
        is_far=is_far(trial),
        second_meanings=tuple(second_meanings(trial.link, values, question.text)),
        has_constant_side=not all(variables(x) or substituted(x) for x in trial.link.sides),
        has_unknown_functions=has_unknown_functions(trial),
        has_declared_shapes=trial.is_misshapen and has_declared_shapes(trial),
        clashes_across=trial.is_misshapen and clashes_across(trial),
        is_plain=all(map(_is_plain, (*t.walk(question.link), *t.walk(trial.link)))),
        is_algebra=not any(map(_is_beyond_algebra, t.walk(trial.link))),
        longer_side=max(map(size, question.link.sides)),
        shorter_side=min(map(size, trial.link.sides)),
    )
    if trial.fails and (lost or gained) and question.purpose is Purpose.CONTINUES:
        seen = replace(seen, givens=missing_definitions(trial, lost | gained))
    if not question.editable or not _may_be_one_slip(question, outcome, seen, restates):
        return seen
    if trial.fails and (reason := excuse(trial)):
        return replace(seen, excuse=reason)
    if trial.fails and not gained:
        seen = replace(seen, rejoins=_rejoins(question, outcome, search))
    if not trial.is_misshapen and not seen.is_arithmetic:
        seen = _with_assumption(seen, question, outcome, _usual(seen, outcome))
    is_unsure = bool(seen.assumption or seen.unused) or not (
        trial.fails or seen.has_declared_shapes
    )
    is_inferred = restates or bool(outcome.selection.sources)
    is_unsure |= question.purpose is Purpose.STANDS and is_inferred and not _is_large(seen)
    largest = Size.LARGE if seen.rejoins else Size.TINY if is_unsure else Size.SMALL
    unwanted = gained & {found.name for found in mentions(trial.link)}
    is_closed = trial.fails and not (lost or gained or is_unsure or seen.is_arithmetic)
    is_likely = is_closed and question.purpose is Purpose.CONTINUES and seen.is_plain
    found = mended(question, outcome, restates, largest, unwanted, thorough=is_likely)
    is_swapped = trial.fails and len(lost) == len(gained) == 1 and not is_unsure
    is_left_spared = question.has_left_row and question.editable == (1,) and not seen.rejoins
    if found is None and is_left_spared and (is_likely or is_swapped) and not outcome.parts:
        found = _mended_in_the_row_before(question, outcome, restates, largest)
    seen = replace(seen, mended=found)
    if is_closed and not seen.mended and (numbers := list(fitting_numbers(trial))):
        seen = replace(seen, mended=mended(question, outcome, restates, Size.TINY, set(), numbers))
    if seen.mended or seen.assumption or seen.rejoins or not trial.fails or seen.is_arithmetic:
        return seen
    return _with_assumption(seen, question, outcome, [*tacit.VANISHING])


def _mended_in_the_row_before(
    question: Question, outcome: Outcome, restates: bool, largest: Size
) -> Mended | None:
    """Never the only mend, as the right side may be wrong in a way that no small edit mends."""
    found = mended(replace(question, editable=(0,)), outcome, restates, largest, set())
    if found is None or found.mend.kind is not Kind.PROVED or found.is_of_an_index:
        return None
    return replace(found, mend=replace(found.mend, unique=False))


def _general(written: t.Chain, trial: Trial) -> set[str]:
    """What is varied, is an argument, is summed over, or is declared an array of any size."""
    head = head_of(written.sides[0])
    names = {*varied(trial.link), *(x.name for x in (head and head.arguments) or ())}
    names |= {name for name in variables(trial.link) if INDEX in name}
    shapes = (x for x in trial.premises if x.gives_shape and variables(x.sides[1]))
    return set(map(family, names.union(*(premise.subjects for premise in shapes))))


def _is_large(seen: Failure) -> bool:
    return seen.shorter_side >= 2 * LEAST_SIZE


def _is_beyond_algebra(part: t.Tree) -> bool:
    is_indexed = isinstance(part, t.Script) and bool(part.sub or part.primes)
    return is_indexed or isinstance(part, t.Matrix | t.Accent)


def _is_plain(part: t.Tree) -> bool:
    has_ends = isinstance(part, t.BigOperator) and part.sub is not None and part.sup is not None
    return has_ends or isinstance(part, _PLAIN)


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
    return search.establish(equation(start, after), outcome.selection.known, most=FEW_TRIALS).holds


def _usual(seen: Failure, outcome: Outcome) -> list[tacit.Kind]:
    kinds = [*tacit.TACIT, *tacit.STRUCTURAL * (not seen.rejoins and not outcome.selection.sources)]
    has_guessed_ends = any(x.doubt is Doubt.RANGE for x in outcome.trial.meaning.guesses)
    return [tacit.same_ends] * has_guessed_ends + kinds


def _with_assumption(
    seen: Failure, question: Question, outcome: Outcome, kinds: list[tacit.Kind]
) -> Failure:
    general = {x for each in question.candidates.with_remark(Remark.GENERAL) for x in each.symbols}
    later = [question.link.sides[1], *filter(None, [question.after])]
    found = tacit.rescue(outcome.trial, kinds, general, later)
    return replace(seen, assumption=found.words, givens=found.givens) if found else seen

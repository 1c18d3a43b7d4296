"""Definitions that a step seems to use without the note stating them. They are only proposed."""

from collections.abc import Iterator, Set
from dataclasses import replace

from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.notes.context.premises import Premise, Sort
from symcheck.notes.solve.trials import Trial, attempt, plausibly, roughly
from symcheck.notes.steps.differences import Difference, bare, within
from symcheck.notes.steps.links import equation
from symcheck.notes.steps.symbols import families, family, head_of, mentions

_MOST = 2


def missing_definitions(trial: Trial, one_sided: Set[str]) -> tuple[str, ...]:
    """Where one side has a name and the other what it may stand for. With them the step holds."""
    names = set(map(family, one_sided))
    parts = within(Difference(trial.link.sides[0], trial.link.sides[1]))
    found = list(dict.fromkeys(x for part in parts for x in _definitions(part, names)))
    is_a_word = any(
        all(isinstance(x, t.Name) for x in t.factors(side)) for side in trial.link.sides
    )
    if is_a_word or not 0 < len(found) <= _MOST:
        return ()
    premises = [*trial.premises, *found]
    tried = (attempt(trial.link, premises, trial.reading, how) for how in (plausibly, roughly))
    return tuple(source(x.tree) for x in found) if all(x.holds for x in tried) else ()


def _definitions(part: Difference, names: Set[str]) -> Iterator[Premise]:
    left, right = bare(part.left), bare(part.right)
    if isinstance(left, t.Script) and isinstance(right, t.Script) and left.sup == right.sup:
        left, right = (bare(_without_power(side)) for side in (left, right))
    for name, value in ((right, left), (left, right)):
        head = head_of(name)
        if head is None or head.name.sup or family(head.name.primed) not in names - families(value):
            continue
        varied = part.varying & {found.name for found in mentions(value)}
        if varied <= {argument.name for argument in head.arguments or ()}:
            yield Premise(equation(name, value), Sort.DEFINITION, defines=head.key, stated=True)
            return
    for inner in within(part):
        yield from _definitions(inner, names)


def _without_power(script: t.Script) -> t.Tree:
    return replace(script, sup=None) if script.sub or script.primes else script.base

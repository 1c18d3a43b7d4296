"""Values for a pattern's variables that make it equal to a given atom."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product as combinations

from symcheck.prove.normal.entries import CALL, ENTRIES, parts, solved_for
from symcheck.prove.normal.polynomial import INDEX, Atom, Poly, extent
from symcheck.prove.normal.signs import subscripts
from symcheck.prove.normal.substitution import substitute

Values = dict[Atom, Poly]
MOST_GUESSES = 64


def signature(atom: Atom) -> Hashable:
    """What no value of an index changes."""
    if atom.kind in ENTRIES or atom.kind is CALL:
        return atom.kind, parts(atom).name
    return atom.kind if atom.args or atom.kind is INDEX else atom


def matches(
    pattern: Atom, atom: Atom, variables: frozenset[Atom], known: Values
) -> Iterator[Values]:
    """Each way to extend the known values. Whether they lie in range is not checked."""
    if variables.isdisjoint(pattern.free):
        yield from [known] * (pattern is atom)
    elif signature(pattern) != signature(atom):
        return
    elif pattern.kind is INDEX:
        yield from [known | {pattern: atom.poly}] * (known.get(pattern, atom.poly) == atom.poly)
    elif pattern.bound or len(pattern.args) == 1:
        yield from _guesses(pattern, atom, variables, known)
    elif len(pattern.args) == len(atom.args) and pattern.data == atom.data:
        orders = [atom.args]
        if atom.kind.symmetric and atom.args[0] != atom.args[1]:
            orders.append((atom.args[1], atom.args[0], *atom.args[2:]))
        for args in orders:
            values = dict(known)
            is_settled = _match_arguments(pattern.args, args, variables, values)
            if is_settled:
                yield values
            elif is_settled is not None:
                yield from _guesses(pattern, atom, variables, values)


def _match_arguments(
    patterns: Sequence[Poly], args: Sequence[Poly], variables: frozenset[Atom], values: Values
) -> bool | None:
    """None for a clash; False if an argument is too involved to be matched directly."""
    is_settled = True
    for pattern, argument in zip(patterns, args, strict=True):
        inside = pattern.free & variables
        if not inside:
            if pattern != argument:
                return None
        elif (variable := pattern.atom) in inside:
            if values.setdefault(variable, argument) != argument:
                return None
        else:
            is_settled = False
            if len(unknown := [v for v in inside if v not in values]) == 1 == len(inside):
                value = solved_for(unknown[0], pattern - argument)
                values.update({} if value is None else {unknown[0]: value})
    return is_settled


def _guesses(
    pattern: Atom, atom: Atom, variables: frozenset[Atom], known: Values
) -> Iterator[Values]:
    if not pattern.free - variables <= atom.free:
        return
    unknown = [variable for variable in sorted(pattern.free & variables) if variable not in known]
    candidates = subscripts(atom.poly) if unknown else []
    choices = [[c for c in candidates if could_be(variable, c)] for variable in unknown]
    for choice, _ in zip(combinations(*choices), range(MOST_GUESSES), strict=False):
        values = known | dict(zip(unknown, choice, strict=True))
        if substitute(pattern.poly, values) == atom.poly:
            yield values


def could_be(variable: Atom, value: Poly) -> bool:
    index = value.atom
    if index is not None and index.kind is INDEX:
        return extent(index).sort == extent(variable).sort
    return extent(variable).sort.name != "OUTCOME"

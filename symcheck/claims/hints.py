"""A claim is closed, so a refutation may owe everything to a name that was left undefined."""

import re
from collections.abc import Iterator, Sequence

from symcheck.core.nodes import Role, Variable
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Fact

_BARRED = re.compile(r"\\bar\{(.+)\}")
_PLAINLY_UNKNOWN = frozenset("fghuvyF")
_USUAL = {r"\sigma": r"\sigma(t) = 1/(1 + e^{-t})"}


def undefined_names(claim: Claim, facts: Sequence[Fact]) -> Iterator[str]:
    """A note on each name in the claim that has a usual meaning, but is in no given."""
    explained = in_order(part for fact in facts for part in fact.statement.parts)
    names = in_order(claim.parts)
    for name in (name for name in names if name not in explained):
        if note := _note(name, names):
            yield note


def _note(name: Variable, others: Sequence[Variable]) -> str | None:
    barred = _BARRED.fullmatch(name.name)
    if barred and any(other.name == barred[1] for other in others):
        mean = rf"{name.name} = \frac{{1}}{{n}} \sum_{{i=1}}^n {barred[1]}_i"
        return f"${name.name}$ is not defined: if it is the mean, give ${mean}$"
    if name.role is not Role.FUNCTION or name.name in _PLAINLY_UNKNOWN:
        return None
    example = f", such as ${_USUAL[name.name]}$" if name.name in _USUAL else ""
    return f"${name.name}$ was taken to be any function: for one in particular, define it{example}"

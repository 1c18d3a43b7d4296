"""A claim is closed, so a refutation may owe everything to a name that was left undefined."""

import re
from collections.abc import Iterator, Sequence

from sympy import S

from symcheck.core import nodes as n
from symcheck.core.nodes import Role, Variable
from symcheck.core.printing import latex
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Fact

_BARRED = re.compile(r"\\bar\{(.+)\}")
_PLAINLY_UNKNOWN = frozenset("fghuvyF")
_USUAL = {r"\sigma": r"\sigma(t) = 1/(1 + e^{-t})"}


def usual_definitions(claim: Claim, facts: Sequence[Fact]) -> list[str]:
    """Givens for the names in the claim that have a usual meaning, but are in no given."""
    names = _undefined(claim, facts)
    return [*filter(None, (_usual(name, claim) or _whole(name, claim) for name in names))]


def undefined_names(claim: Claim, facts: Sequence[Fact]) -> Iterator[str]:
    """A note on each name that its author may have taken for known."""
    for name in _undefined(claim, facts):
        usual = _usual(name, claim)
        if name.role is Role.FUNCTION and name.name not in _PLAINLY_UNKNOWN:
            advice = "for one in particular, define it" + f", such as ${usual}$" * bool(usual)
            yield f"${name.name}$ was taken to be any function: {advice}"
        elif usual:
            yield f"${name.name}$ is not defined: if it is the mean, give ${usual}$"


def _undefined(claim: Claim, facts: Sequence[Fact]) -> list[Variable]:
    explained = in_order(part for fact in facts for part in fact.statement.parts)
    return [name for name in in_order(claim.parts) if name not in explained]


def _whole(name: Variable, claim: Claim) -> str | None:
    r"""The n of `(-1)^n`, `\sin(n \pi)` or a sum over `i + j = n` is a whole number by custom."""
    nodes = list(n.walk(n.Plus(*claim.parts)))
    is_signed = any(isinstance(x, n.Power) and isinstance(x.base, n.Negative) for x in nodes)
    has_waves = any(isinstance(x, n.Apply) and x.function in ("sin", "cos", "tan") for x in nodes)
    is_count = name.name in ("n", "m", "k") and not name.domain.is_integer
    is_periodic = is_signed or (has_waves and S.Pi in nodes)
    terms = (y for x in nodes if isinstance(x, n.Sum) for y in n.walk(x.body))
    is_total = any(isinstance(x, n.Indicator) and x.right == name for x in terms)
    return rf"{name.name} \in \mathbb{{N}}" if is_count and (is_periodic or is_total) else None


def _usual(name: Variable, claim: Claim) -> str | None:
    if name.role is Role.FUNCTION:
        return _USUAL.get(name.name)
    barred = _BARRED.fullmatch(name.name)
    if not barred or all(other.name != barred[1] for other in in_order(claim.parts)):
        return None
    sums = (node for node in n.walk(n.Plus(*claim.parts)) if isinstance(node, n.Sum))
    count = next((latex(node.high) for node in sums if isinstance(node.high, Variable)), "n")
    return rf"{name.name} = \frac{{1}}{{{count}}} \sum_{{i=1}}^{count} {barred[1]}_i"

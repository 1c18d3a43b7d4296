"""A name that is held constant under a derivative, though its spelling says that it may vary."""

import re
from collections.abc import Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Role, Variable
from symcheck.core.printing import latex
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Definition, Fact
from symcheck.core.verdict import Kind, Verdict
from symcheck.latex.shaping.hints import letter

_PARAMETERS = ("w", "W", "b", "theta", "beta", "phi")
_PREDICTION = re.compile(r"\\hat\{(\\mathbf\{)?[ypY]\}")


def unless_constant(claim: Claim, facts: Sequence[Fact]) -> Verdict | None:
    r"""In place of a verdict that takes `\hat{y}` or `h_w(x)` not to vary with w."""
    stated = [fact.statement for fact in facts]
    equations = [x for x in stated if isinstance(x, Claim) and x.relation is n.Relation.EQ]
    bodies = {x.name: x.body for x in stated if isinstance(x, Definition)}
    slopes = (x for x in n.walk(n.Plus(*claim.parts, *bodies.values())) if type(x) is n.Derivative)
    for slope in slopes:
        by = slope.by if isinstance(slope.by, Variable) else slope.by.args[0]
        if not isinstance(by, Variable):
            continue
        names = _unfolded(slope.body, bodies)
        if by.role is Role.SEQUENCE and _is_recurrent(slope, by, names, equations):
            message = f"a term may depend on ${latex(slope.by)}$ by a recurrence: write it out"
            return Verdict(Kind.UNCHECKED, message)
        for name in (x for x in names if x not in bodies and x != by):
            if _is_of_model(name, by) or (by not in names and _is_part_or_whole(name, by)):
                advice = "define it in a given, or write out what it depends on"
                return Verdict(Kind.UNCHECKED, f"${name.name}$ may vary with ${by.name}$: {advice}")
    return None


def _unfolded(body: Expr, bodies: dict[Variable, Expr]) -> list[Variable]:
    names = in_order([body])
    for name in names:  # the list grows
        names += [x for x in in_order([bodies.get(name, name)]) if x not in names]
    return names


def _is_recurrent(
    slope: n.Derivative, by: Variable, names: list[Variable], equations: list[Claim]
) -> bool:
    """Whether it is of `h_t` by `h_{t-1}`, or a given works a term out from that sequence."""
    is_other = isinstance(slope.body, n.Member) and slope.body != slope.by
    if is_other and in_order([slope.body]) == in_order([slope.by]) != [by]:
        return True
    terms = (x for x in equations if isinstance(x.left, n.Member | n.Call))
    return any(x.left.args[0] in names and by in in_order([x.right]) for x in terms)


def _is_of_model(name: Variable, by: Variable) -> bool:
    """Whether it is a prediction, or a function that is labelled with the parameter."""
    if letter(by) not in _PARAMETERS:
        return False
    if name.role is Role.FUNCTION:
        return name.name.partition("_")[2] in (by.name, f"{{{by.name}}}")
    return bool(_PREDICTION.match(name.name))


def _is_part_or_whole(name: Variable, by: Variable) -> bool:
    r"""As `\beta_0` and `\beta`; but `x_0` is a fixed point of x."""
    whole, part = sorted((name.name, by.name), key=len)
    label = part.removeprefix(f"{whole}_") if part != whole else ""
    is_member = part == whole and (name.role is Role.SEQUENCE) != (by.role is Role.SEQUENCE)
    return is_member or (label.isdigit() and (label != "0" or part == by.name))

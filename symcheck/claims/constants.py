"""A name that calculus holds constant, though its spelling or a given says that it may vary."""

import re
from collections.abc import Collection, Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Role, Variable
from symcheck.core.printing import latex
from symcheck.core.scope import in_order, rename
from symcheck.core.statements import Claim, Definition, Fact
from symcheck.core.verdict import Kind, Verdict
from symcheck.judge import judge
from symcheck.latex.shaping.hints import letter

_PARAMETERS = ("w", "W", "b", "theta", "beta", "phi")
_ALGEBRA = Variable | n.Member | n.Plus | n.Negative | n.Times | n.Ratio | n.Power | n.Apply
_ALGEBRA |= n.Decimal | n.Transpose
_PREDICTION = re.compile(r"\\hat\{(\\mathbf\{)?[ypY]\}")


def unless_constant(claim: Claim, facts: Sequence[Fact], totals: Collection[str]) -> Verdict | None:
    r"""In place of a verdict that takes `\hat{y}` or `h_w(x)` not to vary with w.

    `totals` are the names by which the claim has a total derivative.
    """
    stated = [fact.statement for fact in facts]
    equations = [x for x in stated if isinstance(x, Claim) and x.relation is n.Relation.EQ]
    bodies = {x.name: x.body for x in stated if isinstance(x, Definition)}
    free = {x.name for x in in_order(claim.parts)}
    for node in n.walk(n.Plus(*claim.parts, *bodies.values())):
        by = _moved(node)
        if by is None:
            continue
        names, is_slope = _unfolded(node.body, bodies), isinstance(node, n.Derivative)
        if is_slope and by.role is Role.SEQUENCE and _is_recurrent(node, by, names, equations):
            message = f"a term may depend on ${latex(node.by)}$ by a recurrence: write it out"
            return Verdict(Kind.UNCHECKED, message)
        is_idle = all(x.name != by.name for x in names)
        # Otherwise an equation may say where a slope is taken, or be about an integral's end.
        is_total = by.name in totals and n.ZERO not in claim.parts
        may_tie = (is_idle or is_total) if is_slope else by.name not in free
        for name in (x for x in names if x not in bodies and x != by):
            if (
                (is_slope and _is_of_model(name, by))
                or (is_slope and by not in names and _is_part_or_whole(name, by))
                or ((is_idle or isinstance(node, n.Limit)) and _is_marked_with(name, by))
                or (is_idle and _is_loose_entry(name, by, bodies))
                or (may_tie and any(_ties(x, name, by) for x in equations))
                or (may_tie and isinstance(node, n.Limit) and _is_outrun(name, node, facts))
            ):
                advice = "define it in a given, or write out what it depends on"
                return Verdict(Kind.UNCHECKED, f"${name.name}$ may vary with ${by.name}$: {advice}")
    return None


def _moved(node: Expr) -> Variable | None:
    if isinstance(node, n.Integral | n.Limit):
        return node.variable
    if type(node) is not n.Derivative:
        return None
    by = node.by if isinstance(node.by, Variable) else node.by.args[0]
    return by if isinstance(by, Variable) else None


def _is_marked_with(name: Variable, by: Variable) -> bool:
    r"""As `R_T` is with T; or as `\theta'`, an updated `\theta`."""
    label = name.name.partition("_")[2]
    is_labelled = label in (by.name, f"{{{by.name}}}") and name.role is Role.VALUE
    return is_labelled or (name.name == f"{by.name}'" and letter(by) in _PARAMETERS)


def _is_loose_entry(name: Variable, by: Variable, bodies: dict[Variable, Expr]) -> bool:
    """As `y_i` is, where nothing makes a vector of a y that is defined by x."""
    wholes = (x for x in bodies if x.name == name.name and name.role is Role.SEQUENCE)
    return any(part.name == by.name for x in wholes for part in _unfolded(x, bodies))


def _ties(equation: Claim, name: Variable, by: Variable) -> bool:
    """Whether it is plain algebra in both, as `np = m` is."""
    parts = [x for side in equation.parts for x in n.walk(side)]
    is_plain = all(isinstance(x, _ALGEBRA) or not x.args for x in parts)
    return is_plain and name in parts and by.name in {x.name for x in in_order(equation.parts)}


def _is_outrun(name: Variable, limit: n.Limit, facts: Sequence[Fact]) -> bool:
    r"""Whether a given such as `m \ge n` stops holding as n grows and m stays."""
    by = limit.variable
    others = [x for x in facts if all(y.name != by.name for y in in_order(x.statement.parts))]
    for bound in (x.statement for x in facts if not x.over):
        if isinstance(bound, Claim) and _ties(bound, name, by):
            namesakes = {x: by for x in in_order(bound.parts) if x.name == by.name and x != by}
            holds = rename(n.Indicator(bound.left, bound.relation, bound.right), namesakes)
            fails = Claim(n.Limit(holds, *limit.args[1:]), n.Relation.EQ, n.ZERO)
            if judge(fails, others, rough=True).holds:
                return True
    return False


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

"""Sums and integrals over all values: binding their variable."""

from functools import partial

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ONE, Chance, Expr, Role, Total, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.terms import mentions
from symcheck.core.scope import free_variables, fresh, rebuild
from symcheck.core.shapes import shape
from symcheck.core.sizes import size


def total(body: Expr, value: Expr, sign: str) -> Total:
    """The total over a name, or over a member or an entry such as `z_i`."""
    if isinstance(value, Variable):
        return Total(_tied(body, value), value, sign)
    owner = value.args[0] if value.args else None
    if not isinstance(owner, Variable) or isinstance(value, n.Plus | n.Times):
        raise Unsupported(f"cannot sum or integrate over ${latex(value)}$: give it a name")
    if isinstance(value, n.Member) and (last := _last_member(body, value)) is not None:
        rest = value.sequence[value.indices[0], size(n.Plus(value.indices[1], -ONE))]
        return total(total(body, rest, sign), last, sign)
    if isinstance(value, n.Member):
        body = terms.upwards(partial(_cut_around, value))(body)
    like = Variable(latex(value), *shape(value), owner.domain)
    variable = fresh(like, free_variables(body))
    # The x_i and x_j of one density are two quantities.
    shared = ([x.value for x in term.outcomes] for term in terms.unknowns(body))
    beside = {x for values in shared if value in values for x in values if _is_alike(x, value)}
    body = rest = terms.replaced(body, value, variable)
    for other in beside:
        rest = terms.replaced(rest, other, variable)
    if _overlaps(rest, value, owner):
        raise Unsupported(f"${latex(value)}$ is summed out, but may be part of another term")
    return Total(body, variable, sign)


def _is_alike(one: Expr, other: Expr) -> bool:
    """Whether they are single members of one sequence."""
    is_single = isinstance(one, n.Member) and not terms.is_slice(terms.outcome(one))
    return is_single and one.args[0] == other.args[0]


def _last_member(body: Expr, run: n.Member) -> Expr | None:
    """The `x_t` of a body that is summed over `x_{1:t}`."""
    members = (node for node in n.walk(body) if isinstance(node, n.Member))
    alike = (x for x in members if terms.slice_name(x.sequence.name) == run.sequence.name)
    return next((x for x in alike if x.indices == run.indices[1:]), None)


def _cut_around(piece: n.Member, term: Expr) -> Expr:
    """With `x_{1:t}` as `x_{1:t-1}` and `x_t`, where one of those is the piece."""
    if not terms.is_unknown(term):
        return term
    stem = piece.sequence.name.removesuffix(terms.slice_name(""))
    first, last = piece.indices[0], piece.indices[-1]

    def cut(part: n.Outcome) -> list[n.Outcome]:
        if part.quantity != terms.slice_name(stem) or part.value == piece:
            return [part]
        low, high = part.indices
        if offset(low, first) == 0:
            low = size(n.Plus(last, ONE))
        elif offset(high, last) == 0:
            high = size(n.Plus(first, -ONE))
        else:
            return [part]
        run = part.value.sequence
        rest = run.but(name=stem)[low] if offset(low, high) == 0 else run[low, high]
        return [terms.outcome(piece), terms.outcome(rest)]

    asked, given = ([x for part in side for x in cut(part)] for side in (term.asked, term.given))
    return terms.chance(term.law, asked, given)


def _overlaps(body: Expr, value: Expr, owner: Variable) -> bool:
    """Whether the body still depends on the value, through its owner or another index."""
    if not isinstance(value, n.Member | n.Entry):
        return mentions(body, owner)
    stem = owner.name.removesuffix(terms.slice_name(""))
    if isinstance(body, Variable):
        is_labelled = body.name.startswith(stem + "_") and ":" not in body.name
        return terms.folded(body.name) == terms.folded(stem) or (is_labelled and owner.name != stem)
    name = body.args[0] if isinstance(body, n.Member | n.Entry) else None
    if not isinstance(name, Variable) or name.name not in (stem, terms.slice_name(stem)):
        return any(_overlaps(part, value, owner) for part in n.children(body))
    if name.name == owner.name == stem:
        return not any(offset(a, b) for a, b in zip(body.indices, value.indices, strict=False))
    after, before = (
        offset(body.indices[0], value.indices[-1]),
        offset(value.indices[0], body.indices[-1]),
    )
    return not ((after or 0) > 0 or (before or 0) > 0)


def offset(left: Expr, right: Expr) -> int | None:
    """The difference of two indices, if it is a number."""
    try:
        gap = size(n.Plus(left, n.Negative(right)))
    except Unsupported:
        return None
    if isinstance(gap, n.Negative) and gap.body.is_Integer:
        return -int(gap.body)
    return int(gap) if gap.is_Integer else None


def _tied(body: Expr, whole: Variable) -> Expr:
    r"""The parts of `x` vary with it, even where they were not read as its entries.

    A member `x_i` may be a part. A name such as `x_1` is one if `x` is bold and it is not, or
    if `x` itself only stands in densities: the `\mu_0` beside a `\mu` is none.
    """
    free = free_variables(body)
    is_idle = not mentions(terms.without_chances(body), whole)

    def is_part(name: Variable) -> bool:
        if name.role is Role.SEQUENCE:
            stem = name.name.removesuffix(terms.slice_name(""))
            return terms.folded(stem) == terms.folded(whole.name) or _is_bold(whole) > _is_bold(
                name
            )
        is_numbered = name.name.startswith(whole.name + "_") and name.name[-1] in "123456789"
        return name.role is Role.VALUE and (
            _is_bold(whole) > _is_bold(name) or (is_idle and is_numbered)
        )

    def tie(node: Expr) -> Expr:
        if isinstance(node, Chance) and whole in (part.value for part in node.asked):
            return node
        bound = node.variable if isinstance(node, n.Binder) else None
        if bound in free and tie(bound) != bound:
            raise Unsupported(f"${node.variable.name}$ is both bound and a part of ${whole.name}$")
        name = node.sequence if isinstance(node, n.Member) else node
        if not isinstance(name, Variable) or name == whole or name not in free:
            return rebuild(node, tie)
        if terms.letter(name.name) != terms.letter(whole.name) or not is_part(name):
            return node
        return n.Call(name.but(role=Role.FUNCTION), whole, *node.args[1:])

    return tie(body)


def _is_bold(name: Variable) -> bool:
    return name.name.startswith((r"\mathbf", r"\boldsymbol"))


def averaged(body: Expr, weight: Chance, sign: str) -> Expr:
    """The mean of the body, over the values that the weight asks for."""
    result: Expr = n.Times(weight, body)
    for part in reversed(weight.asked):
        result = total(result, part.value, sign)
    return result

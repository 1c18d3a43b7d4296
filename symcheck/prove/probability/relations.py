r"""`\propto`, `+ const` and arg min as plain claims, about copies of what varies."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Chance, Expr, Relation, UpTo, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.varying import OPTIMA, body_of, marked, moving_names, present
from symcheck.core.scope import free_variables, substitute
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Fact
from symcheck.prove.probability.log import TranslationLog


def tightened(
    claim: Claim, facts: Sequence[Fact], ledger: TranslationLog
) -> tuple[Claim, list[Fact]]:
    """An ordinary claim, and the facts with those about the copies."""
    kinds = [side.kind if isinstance(side, UpTo) else "" for side in claim.parts]
    left, right = map(body_of, claim.parts)
    if claim.relation is not Relation.EQ or not (is_scalar(left) and is_scalar(right)):
        raise Unsupported("only two scalars can be compared up to a constant")
    parts = present(marked(claim), n.Plus(left, right))
    listed = ", ".join(f"${latex(x)}$" for x in parts)
    ledger.notes.append(f"the sides were compared as functions of {listed}")
    copies = [_copier(parts, ledger) for _ in range(2 if kinds[0] in OPTIMA else 1)]
    if {*kinds} <= {*OPTIMA}:
        goal = _same_optimum(left, right, kinds, parts, copies)
    elif {*kinds} <= {"", "constant"}:
        goal = Claim(_rise(left, copies[0]), Relation.EQ, _rise(right, copies[0]))
    elif kinds == ["", "factor"]:
        goal = Claim(_growth(left, copies[0]), Relation.EQ, _growth(right, copies[0]))
    else:
        raise Unsupported("an arg min or arg max can only be compared with another")
    return goal, _facts_on_copies(facts, copies, free_variables(n.Plus(left, right)))


def _rise(side: Expr, copy: Callable[[Expr], Expr]) -> Expr:
    """How much more the side is than at the copy."""
    moving = [x for x in (side.terms if isinstance(side, n.Plus) else [side]) if copy(x) != x]
    kept = n.Plus(*moving) if len(moving) > 1 else (moving or [n.ZERO])[0]
    return n.Plus(kept, n.Negative(copy(kept)))


def _growth(side: Expr, copy: Callable[[Expr], Expr]) -> Expr:
    """How many times more. A normalising constant is left out, but not a factor of 0."""
    above, below = (
        [x for x in part if copy(x) != x or not is_scalar(x) or not free_variables(x)]
        for part in terms.factors(side)
    )
    return n.Ratio(terms.product(above, below), copy(terms.product(above, below)))


def _copier(parts: Sequence[Expr], ledger: TranslationLog) -> Callable[[Expr], Expr]:
    names = {part: ledger.fresh(part) for part in parts if isinstance(part, Variable)}
    members = {
        part: ledger.fresh(Variable(f"{{{latex(part)}}}'", *shape(part), part.args[0].domain))
        for part in parts
        if part not in names
    }

    def copy(node: Expr) -> Expr:
        for member, name in members.items():
            node = terms.replaced(node, member, name)
        return substitute(node, names)

    return copy


def _facts_on_copies(
    facts: Sequence[Fact],
    copies: Sequence[Callable[[Expr], Expr]],
    names: frozenset[Variable],
) -> list[Fact]:
    """A copy obeys the same facts, but for an equation that could pin it to the original."""
    kept: list[Fact] = []
    for fact in facts:
        moved = [fact.map(copy) for copy in copies]
        if moved[0] == fact:
            kept.append(fact)
        elif isinstance(fact.statement, Claim) and fact.statement.relation is Relation.EQ:
            doubt = f"{fact.label or 'a fact'} ties what varies to other names"
            held = moving_names(n.Plus(*fact.statement.parts))
            if any(name in names and copies[0](name) == name for name in held):
                raise Unsupported(f"{doubt}: make it a definition")
        else:
            kept += [fact, *(replace(other, derived=False) for other in moved)]
    return kept


def _same_optimum(
    left: Expr,
    right: Expr,
    kinds: Sequence[str],
    parts: Sequence[Expr],
    copies: Sequence[Callable[[Expr], Expr]],
) -> Claim:
    """Each objective rises by one positive multiple of what the other does."""
    if _is_multiplied(left, parts) != _is_multiplied(right, parts):
        left, right = (_logged(x) if _is_multiplied(x, parts) else x for x in (left, right))
    left, right = _without_root(left), _without_root(right)
    if kinds[0] != kinds[1]:
        right = n.Negative(right)
    near, far = copies
    left, right = (n.Ratio(_rise(x, near), n.Apply("abs", _rise(x, far))) for x in (left, right))
    return Claim(left, Relation.EQ, right)


def _is_multiplied(side: Expr, parts: Sequence[Expr]) -> bool:
    """Whether an objective is like a likelihood, whose logarithm is the simpler."""
    above, below = terms.factors(side)
    moving = [factor for factor in (*above, *below) if factor.has(*parts)]
    return any(
        isinstance(factor, n.Product | Chance)
        or (isinstance(factor, n.Apply) and factor.function == "exp")
        or (isinstance(factor, n.Power) and free_variables(factor.exponent))
        for factor in moving
    )


def _logged(side: Expr) -> Expr:
    return n.Negative(_logged(side.body)) if isinstance(side, n.Negative) else n.Apply("log", side)


def _without_root(side: Expr) -> Expr:
    if isinstance(side, n.Apply) and side.function == "sqrt":
        return side.arguments[0]
    return n.Power(side, 2) if isinstance(side, n.Norm) else side

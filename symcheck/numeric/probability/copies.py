r"""`\propto`, `+ const` and arg min: each side is set against its value at a second point."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Relation, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import terms, varying
from symcheck.core.probability.ledger import Ledger
from symcheck.core.scope import free_variables, substitute
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Fact
from symcheck.numeric.probability.parts import added, factors

Copy = Callable[[Expr], Expr]


def compared(claim: Claim, facts: Sequence[Fact], ledger: Ledger) -> tuple[Claim, list[Fact]]:
    """An ordinary claim, and what the facts say of the second point."""
    kinds = [side.kind if isinstance(side, n.UpTo) else "" for side in claim.parts]
    left, right = sides = [*map(varying.body_of, claim.parts)]
    if claim.relation is not Relation.EQ or not all(map(is_scalar, sides)):
        raise Unsupported("only two scalars can be compared up to a constant")
    moving = varying.present(varying.marked(claim), n.Plus(*sides))
    listed = ", ".join(f"${latex(x)}$" for x in moving)
    ledger.notes.append(f"the sides were compared as functions of {listed}")
    ledger.legend.append(f"each side is set against its value at a primed copy of {listed}")
    copy = _copier(moving, ledger)
    if {*kinds} <= {*varying.OPTIMA}:
        ledger.caveats.append("the objectives are ordered differently, but may share their optimum")
        ledger.weaknesses.append("an order of the objectives does not settle their optima")
        left, right = (n.Apply("sign", _rise(side, copy)) for side in sides)
        right = right if kinds[0] == kinds[1] else n.Negative(right)
    elif {*kinds} <= {"", "constant"}:
        left, right = (_rise(side, copy) for side in sides)
    elif kinds == ["", "factor"]:
        left, right = (_ratio(side, copy) for side in sides)
    else:
        raise Unsupported("an arg min or arg max can only be compared with another")
    names = free_variables(n.Plus(*sides))
    copied = [x for fact in facts if (x := _copied(fact, copy, names, ledger)) is not None]
    return Claim(left, Relation.EQ, right), copied


def _copier(moving: Sequence[Expr], ledger: Ledger) -> Copy:
    def twin(part: Expr) -> Variable:
        if isinstance(part, Variable):
            return ledger.fresh(part)
        return ledger.fresh(Variable(f"{{{latex(part)}}}'", *shape(part), part.args[0].domain))

    twins = {part: twin(part) for part in moving}

    def copy(node: Expr) -> Expr:
        for part in (part for part in twins if not isinstance(part, Variable)):
            node = terms.replaced(node, part, twins[part])
        return substitute(node, {x: twins[x] for x in twins if isinstance(x, Variable)})

    return copy


def _rise(side: Expr, copy: Copy) -> Expr:
    kept = added(x for x in (side.terms if isinstance(side, n.Plus) else [side]) if copy(x) != x)
    if isinstance(kept, n.Apply) and kept.function == "log":
        return n.Apply("log", _ratio(kept.arguments[0], copy))
    return n.Plus(kept, n.Negative(copy(kept)))


def _ratio(side: Expr, copy: Copy) -> Expr:
    """A normalising constant need not be worked out. A factor of 0 leaves no ratio."""
    kept = terms.product([x for x in factors(side) if copy(x) != x or _is_a_number(x)])
    return n.Ratio(kept, copy(kept))


def _is_a_number(factor: Expr) -> bool:
    return not free_variables(factor) and not terms.holds_any([factor], n.Total)


def _copied(fact: Fact, copy: Copy, names: frozenset[Variable], ledger: Ledger) -> Fact | None:
    """An equation could pin the second point to the first."""
    twin, stated = fact.map(copy), fact.statement
    if twin == fact or terms.unknowns(*stated.parts):
        return None
    if not isinstance(stated, Claim) or stated.relation is not Relation.EQ:
        return replace(twin, derived=False)
    doubt = f"{fact.label or 'a fact'} ties what varies to other names"
    if any(x in names and copy(x) == x for x in varying.moving_names(n.Plus(*stated.parts))):
        raise Unsupported(f"{doubt}: make it a definition")
    ledger.caveats.append(doubt)
    return None

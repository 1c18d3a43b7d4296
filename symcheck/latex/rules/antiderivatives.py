"""Integrals with no ends. They are equal up to a constant, so their derivatives are compared."""

import re
from collections.abc import Iterator, Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Variable
from symcheck.core.statements import Claim
from symcheck.latex import tree as t
from symcheck.latex.drafts import Antiderivative, Dotted
from symcheck.latex.naming import letter_of, letters_in, name_of
from symcheck.latex.reading import Doubt
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.tree import Tree

_CONSTANT = re.compile(r"[CcK]'*(_\d)?")
_PARAMETERS = frozenset({*"abcekmnpr", r"\alpha", r"\beta", r"\lambda", r"\omega", r"\pi"})
_VARIABLES = (*"xtyzs", r"\theta")


@t.remembered
def indefinite(tree: Tree) -> tuple[t.Integral, ...]:
    found = (x for x in t.walk(tree) if isinstance(x, t.Integral))
    return tuple(x for x in found if x.variable and x.sub is None and x.sup is None)


def integrated_letters(tree: Tree) -> list[str]:
    return [y for x in indefinite(tree) if x.variable for y in letters_in(x.variable)]


def _letters_outside(tree: Tree) -> Iterator[str]:
    if letter := letter_of(tree):
        yield letter
    for part in () if isinstance(tree, t.Integral) else t.children(tree):
        yield from _letters_outside(part)


def _adds_a_constant(tree: Tree) -> bool:
    added = (x.body for x in t.walk(tree) if isinstance(x, t.Signed) and x.sign.text == "+")
    return any(_CONSTANT.fullmatch(name_of(x) or "") for x in added)


def shows_antiderivatives(trees: Sequence[Tree], scope: Scope) -> bool:
    """In a note, where an integral with no ends may as well be over all values."""
    link = trees[-1] if trees else None
    if not isinstance(link, t.Chain) or not (letters := set(integrated_letters(link))):
        return False
    if any(len(indefinite(x)) > 1 for x in indefinite(link)):
        return False
    if _adds_a_constant(link) or not letters.isdisjoint(_letters_outside(link)):
        return True
    return all(map(indefinite, link.sides)) and not scope.survey.called


def differentiated(left: Expr, right: Expr, chain: t.Chain, scope: Scope) -> Claim | None:
    first = scope.reading.first
    opening = [scope.variable(x) for x in integrated_letters(first)[:1]] if first else []
    if not indefinite(chain) and not (opening and _adds_a_constant(chain)):
        return None
    found = [x for x in n.walk(n.Plus(left, right)) if isinstance(x, Antiderivative)]
    own = [x.by for x in found]
    by = _variable([*own, *opening], scope)
    if by is None or not all(by in scope.unfolded([x]) for x in (left, right, *own)):
        return None  # an integral over everything, with its limits left out
    others = (x.name for x in scope.unfolded([left, right]) if x != by)
    if not found and not all(x in _PARAMETERS or _CONSTANT.fullmatch(x) for x in others):
        return None  # a name that is not known to be constant would be lost

    if any(_jumps(x, by, scope) for x in (left, right)):
        raise refuse(chain, "a derivative does not show a jump in a side: give the integral ends")

    def is_constant(term: Expr) -> bool:
        is_free = isinstance(term, Variable) and term not in scope.bodies
        return is_free and bool(_CONSTANT.fullmatch(term.name))

    def slope(side: Expr) -> Expr:
        if isinstance(side, Antiderivative):
            return side.body if side.by == by else n.Times(side.body, n.Derivative(side.by, by))
        if isinstance(side, n.Plus) and is_constant(side.args[-1]):
            *terms, _ = side.args
            return slope(n.Plus(*terms) if terms[1:] else terms[0])
        if not any(part in found for part in n.walk(side)):
            return n.Derivative(side, by)
        if isinstance(side, n.Plus | n.Negative):
            return type(side)(*map(slope, side.args))
        if isinstance(side, n.Times | Dotted):
            *constants, last = side.args
            if by not in scope.unfolded(constants):
                return n.Times(*constants, slope(last))
        return side

    text = f"both sides were differentiated by ${by.name}$, so a constant between them is ignored"
    scope.guess(Doubt.RANGE, by.name, text, chain.span)
    if doubt := _doubt(chain, any(x in scope.bodies for x in [*opening, *own][:1]), scope):
        scope.guess(Doubt.PARTIAL, by.name, doubt, chain.span)
    return Claim(slope(left), n.Relation.EQ, slope(right))


def _jumps(side: Expr, by: Variable, scope: Scope) -> bool:
    """Outside its integrals."""
    is_step = isinstance(side, n.Apply) and side.function in ("sign", "floor", "ceiling")
    if is_step or isinstance(side, n.Indicator | n.Cases):
        return by in scope.unfolded([side])
    parts = () if isinstance(side, Antiderivative) else n.children(side)
    return any(_jumps(x, by, scope) for x in parts)


def _variable(integrated: Sequence[Variable], scope: Scope) -> Variable | None:
    """The one that a substitution gives the others by."""
    plain = [x for x in integrated if x not in scope.bodies]
    usual = {x for y in integrated for x in scope.unfolded([y]) if x.name in _VARIABLES}
    return plain[0] if plain else usual.pop() if len(usual) == 1 else None


def _doubt(chain: t.Chain, is_inverted: bool, scope: Scope) -> str:
    """Why a failure may mean nothing."""
    parts = [x for tree in scope.survey.trees for x in t.walk(tree)]
    if is_inverted and any(isinstance(x, t.Root) for x in parts):
        return "the new variable was not limited to where the substitution has an inverse"
    is_shown = _adds_a_constant(chain) or any(x in _VARIABLES for x in _letters_outside(chain))
    names = {x.text for x in t.walk(chain) if isinstance(x, t.Name)}
    is_over_all = scope.reading.open and not is_shown and len(set(integrated_letters(chain))) == 1
    if is_over_all and names & {"e", r"\exp"}:
        return "an integral with no ends was not taken to be over all values"
    return ""

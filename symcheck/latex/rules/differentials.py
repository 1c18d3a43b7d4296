r"""Differentials, as in `d(xy) = y \, dx + x \, dy`, and derivatives with something held fixed."""

from itertools import pairwise

from symcheck.core import nodes as n
from symcheck.core.nodes import ZERO, Domain, Expr, Role, Variable
from symcheck.latex import tree as t
from symcheck.latex.naming import mention, name_of
from symcheck.latex.printer import source
from symcheck.latex.reading import Choice, Doubt, Standing
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.tree import Tree
from symcheck.latex.vocabulary import UPRIGHT

ALONE = r"a differential alone is not read: write $\frac{dy}{dx}$"
_CONSTANTS = (*"abcknNR", r"\alpha", r"\beta", r"\gamma", r"\lambda", r"\omega", "k_B")


def is_sign(tree: Tree, scope: Scope) -> bool:
    is_d = isinstance(tree, t.Name) and tree.text == "d" and tree.font in ("", UPRIGHT)
    return is_d and scope.survey.has_differentials and not scope.is_taken(source(tree))


def differential(sign: Tree, operand: Tree, scope: Scope) -> Expr:
    """Of a variable it is a new variable. Of anything else it is the slope along those."""
    sides = [x for chain in scope.claimed if isinstance(chain, t.Chain) for x in chain.sides]
    products = [x for side in sides for x in t.walk(side) if isinstance(x, t.Product)]
    pairs = [pair for side in sides for pair in _differentials(side, scope)]
    if not any(x is sign for x, _ in pairs) or not all(_is_closed(x, scope) for _, x in pairs):
        raise refuse(sign, ALONE)
    bodies = [scope.read(x) for _, x in pairs]
    varied = [x for x in dict.fromkeys(bodies) if _is_free(x, scope)]
    inside = scope.unfolded([x for x in bodies if x not in varied])
    if set(bodies) == set(varied):
        if len({frozenset(x for _, x in _differentials(side, scope)) for side in sides}) > 1:
            raise refuse(sign, ALONE)
        scope.guess(Doubt.PARTIAL, "d", "each differential was taken for a variable of its own")
    elif not varied or not set(varied) <= set(inside) or {x.role for x in inside} != {Role.VALUE}:
        raise refuse(sign, ALONE)  # it may vary with anything
    if not any(is_sign(x, scope) for y in products for x in y.factors[1:]) and source(sign) == "d":
        scope.guess(Doubt.PARTIAL, "d", "$d$ was read as a differential, and may be a factor")
    signs = [sum(is_sign(x, scope) for x in y.factors) for y in products]
    raised = (x.base for side in sides for x in t.walk(side) if isinstance(x, t.Script) and x.sup)
    if max(signs) > 1 or any(_differentials(x, scope) for x in raised):
        scope.guess(Doubt.PARTIAL, "dd", "a product of differentials may be an area, or of noise")
    varied += [x for x in inside if x not in varied and _may_vary(x, scope)]
    changes = {x: scope.variable(rf"\mathrm{{d}}{x.name}") for x in varied}
    for name, change in changes.items():
        scope.alike(name, change)
    body = scope.read(operand)
    if body in changes:
        return changes[body]
    with scope.binding(scope.spare_index(), Domain.REAL) as step:
        for name, change in changes.items():
            body = n.Where(body, name, n.Plus(name, n.Times(step, change)))
        return n.Where(n.Derivative(body, step), step, ZERO)


def _differentials(side: Tree, scope: Scope) -> list[tuple[Tree, Tree]]:
    """Each d, with what follows it."""
    products = (x for x in t.walk(side) if isinstance(x, t.Product))
    return [pair for x in products for pair in pairwise(x.factors) if is_sign(pair[0], scope)]


def _is_closed(operand: Tree, scope: Scope) -> bool:
    """Not `dx^2`, which may be a square or the differential of one, nor the df of `df(x)`."""
    found = mention(operand)
    if found and (found.name in scope.survey.called or found.name in scope.bound):
        return False
    return found.sup is None if found else isinstance(operand, t.Group | t.Function | t.Fraction)


def _is_free(draft: Expr, scope: Scope) -> bool:
    return isinstance(draft, Variable) and (draft.name, Role.VALUE) not in scope.defined


def _may_vary(name: Variable, scope: Scope) -> bool:
    """Of a name whose own differential is not written."""
    if name.name in _CONSTANTS or name.name in ("A", "B", "C", "m"):
        return False
    usual, rival = f"if ${name.name}$ is constant", "if it varies"
    advice = rf"write the term with $d{name.name}$, or a derivative"
    return not scope.keeps_usual(Choice(Standing.EVEN, usual, rival, advice))


def held_fixed(derivative: Tree, held: Tree, scope: Scope) -> Expr | None:
    r"""`(\partial P / \partial T)_V`, if P is written out in T, V and constants."""
    while isinstance(derivative, t.Group) and derivative.opening in ("(", "{"):
        derivative = derivative.body
    if not isinstance(derivative, t.Derivative) or derivative.sign != r"\partial":
        return None
    if not all(map(name_of, t.items(held))):
        return None
    stated = {name_of(x) for x in (*t.items(held), *derivative.variables)}
    body = scope.read(derivative.body)
    names = {x.name for x in scope.unfolded([body])}
    is_known = not any(isinstance(x, n.Call) for x in n.walk(body))
    if is_known and stated <= names <= {*stated, *_CONSTANTS}:
        return scope.read(derivative)
    return None

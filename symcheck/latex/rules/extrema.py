r"""`\max_x`, `\min_x`, `\sup_x` and `\inf_x`.

No engine finds their value. Where `pointwise` does not apply, one is an unknown function of the
names in it, so that what is done around it is checked.
"""

from symcheck.core import nodes as n
from symcheck.core.nodes import SLOT, Expr, Role
from symcheck.latex import tree as t
from symcheck.latex.naming import letters_in, mention, name_of
from symcheck.latex.printer import source
from symcheck.latex.reading import Doubt
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.survey import bracket_of
from symcheck.latex.tree import Tree

NAMES = (r"\max", r"\sup", r"\min", r"\inf")
_MOMENTS = ("E", r"\Var", r"\Cov")


def extremum(tree: t.BigOperator, scope: Scope) -> Expr:
    over = tree.sub
    subject = over.sides[0] if isinstance(over, t.Chain) else over
    name = name_of(subject) if subject is not None else None
    parts = [x for each in scope.survey.trees for x in t.walk(each)]
    is_varied = any(isinstance(x, t.Derivative | t.Evaluated) for x in parts)
    if over is None or subject is None or name is None or tree.sup or is_varied:
        raise refuse(tree, f"${tree.name.text}$ over a variable is not supported here")
    slots: list[Tree] = []
    kept: list[Tree] = []
    form = source(_with_slots(tree, subject, slots, kept))
    has_moments = any(isinstance(x, t.Name) and x.text in _MOMENTS for x in parts)
    for hidden in kept:  # nothing must depend on it, since it is no argument
        is_bound = not scope.bound.keys().isdisjoint(letters_in(hidden))
        is_defined = any(source(hidden) == key for key, _ in scope.defined)
        if is_bound or (is_defined and scope.bound) or (has_moments and hidden in _bases(tree)):
            raise refuse(hidden, f"${tree.name.text}$ over a variable is not supported here")
    with scope.parameter(name):
        scope.mentioned.append(scope.read(tree.body))
    scope.guess(Doubt.PARTIAL, tree.name.text, f"the value of a ${tree.name.text}$ is not known")
    function = scope.variable(form, Role.FUNCTION)
    return n.Call(function, *map(scope.read, slots)) if slots else scope.variable(form)


def _bases(tree: Tree) -> list[Tree]:
    return [x.base for x in t.walk(tree) if isinstance(x, t.Script) and x.sub is not None]


def _with_slots(tree: Tree, subject: Tree, slots: list[Tree], kept: list[Tree]) -> Tree:
    """With a slot for each name but the subject. Those of functions and sequences are `kept`."""
    if tree == subject:
        return t.Name(tree.span, r"\cdot")
    if isinstance(tree, t.Name) and (tree.font == r"\mathbb" or tree.font == r"\mathcal"):
        return tree
    if mention(tree) and subject not in t.walk(tree):
        slots.append(tree)
        return t.Name(tree.span, SLOT)
    fixed: list[Tree] = []
    if isinstance(tree, t.Product):
        pairs = zip(tree.factors, tree.factors[1:], strict=False)
        heads = (x for x, after in pairs if bracket_of(after) and mention(x))
        fixed = [x for x in heads if subject not in t.walk(x)]
    elif isinstance(tree, t.Script) and mention(tree) and subject not in t.walk(tree.base):
        fixed = [tree.base] if tree.sub is not None else []
    kept += fixed
    fixed += [tree.name] if isinstance(tree, t.Function | t.BigOperator) else []
    return t.rebuild(
        tree, lambda x: x if any(x is y for y in fixed) else _with_slots(x, subject, slots, kept)
    )

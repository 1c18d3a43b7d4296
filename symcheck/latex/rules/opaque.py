"""What is not understood may still be the same thing each time that it is written."""

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Role
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.drafts import LOCAL
from symcheck.latex.naming import letters_in, mention
from symcheck.latex.printer import source
from symcheck.latex.reading import Doubt
from symcheck.latex.scope import Scope
from symcheck.latex.tree import Tree


def opaque(tree: Tree, scope: Scope) -> Expr:
    """An unknown function, named by the tree, of whatever might vary in it.

    It may depend on names that it does not show, so it takes every variable of a derivative.
    """
    text = source(tree)
    names = [part for part in t.walk(tree) if isinstance(part, t.Name | t.Accent)]
    is_macro = any(v.is_unknown(source(name)) for name in names)
    shown = scope.bound if is_macro else (*letters_in(tree), *map(source, names))
    bound = [scope.bound[name] for name in sorted(scope.bound.keys() & shown)]
    varied = (scope.survey.varied | scope.survey.gradients).values()
    drafts = [scope.read(by) for by in varied if mention(by)]
    drafts = [x.args[0] if isinstance(x, n.Power | n.Transpose) else x for x in drafts]
    varying = [*dict.fromkeys(bound + drafts)]
    scope.guess(Doubt.OPAQUE, text, f"${text}$ was taken as an unknown quantity", tree.span)
    if not varying:
        return scope.variable(text)
    function = scope.variable(f"{text}{LOCAL}{len(varying)}", Role.FUNCTION)
    return n.Call(function, *varying)

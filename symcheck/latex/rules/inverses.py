"""Inverse functions, as in `f^{-1}(y)`."""

from collections.abc import Callable
from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, Expr, Role, Variable
from symcheck.core.scope import free_variables
from symcheck.latex import drafts as d
from symcheck.latex.naming import Mention, raised
from symcheck.latex.reading import Doubt
from symcheck.latex.rules.names import call
from symcheck.latex.scope import Scope
from symcheck.latex.shaping.hints import is_capital

_UNDOING = {"exp": "log", "log": "exp", "sinh": "arsinh", "tanh": "artanh"}


def inverse_call(found: Mention, arguments: list[Expr], scope: Scope) -> Expr:
    """Where the inverse can be neither cancelled nor solved for, it is an unknown function."""
    unknown = call(replace(found, stem=raised(found.stem, "-1")), arguments, scope)
    function = call(found, arguments, scope).function
    if (unknown.function.name, Role.FUNCTION) in scope.defined:
        return unknown
    scope.inverses[function] = unknown.function
    if len(unknown.arguments) == 1:
        (value,) = arguments
        # A function that is defined need not have an inverse.
        is_undone = isinstance(value, n.Call) and value.function == function
        if is_undone and len(value.arguments) == 1 and function not in scope.bodies:
            return value.arguments[0]
        if (solved := _solved(function, value, scope)) is not None:
            return solved
    text = f"${unknown.function.name}$ was taken for any function, and not for an inverse"
    scope.guess(Doubt.PARTIAL, function.name, text)
    return unknown


def cancelled(draft: Expr, scope: Scope) -> Expr:
    """`f(f^{-1}(y))` is y."""
    if isinstance(draft, n.Call) and len(draft.arguments) == 1:
        (inner,) = draft.arguments
        if isinstance(inner, n.Call) and inner.function == scope.inverses.get(draft.function):
            return inner.arguments[0]
    return draft


def _solved(function: Variable, value: Expr, scope: Scope) -> Expr | None:
    """Undo, from the outside in, a formula in which the argument stands once."""
    body = scope.bodies.get(function)
    names = free_variables(body) if body is not None else frozenset()
    parameters = [x for x in names if d.LOCAL in x.name]
    is_plain = not any(is_capital(x) or scope.is_matrix(d.shown(x)) for x in names)
    if body is None or len(parameters) != 1 or not is_plain or not names.isdisjoint(scope.bodies):
        return None
    while body != parameters[0]:
        places = [at for at, x in enumerate(body.args) if parameters[0] in _names(x)]
        undo = _undoing(body, places[0]) if len(places) == 1 else None
        if undo is None:
            return None
        body, value = body.args[places[0]], undo(value)
    return value


def _names(part: object) -> frozenset[Variable]:
    return free_variables(part) if isinstance(part, n.AsWritten) else frozenset()


def _undoing(node: Expr, at: int) -> Callable[[Expr], Expr] | None:
    """What gives the node's part at this place from its value, if only one value of it does."""
    rest = [x for place, x in enumerate(node.args) if place != at]
    match node:
        case n.Negative():
            return n.Negative
        case n.Plus():
            return lambda y: n.Plus(y, *map(n.Negative, rest))
        case n.Times() | d.Dotted() | d.Crossed():
            return lambda y: n.Ratio(y, n.Times(ONE, *rest))
        case n.Ratio():
            return lambda y: n.Ratio(rest[0], y) if at else n.Times(y, rest[0])
        case n.Power() if at:
            return lambda y: n.Ratio(n.Apply("log", y), n.Apply("log", node.base))
        case n.Power() if node.exponent.is_Integer and node.exponent % 2:
            return lambda y: n.Apply("root", y, node.exponent)
        case n.Apply() if node.function in _UNDOING:
            return lambda y: n.Apply(_UNDOING[node.function], y)
    return None

"""Free variables, and substitution that respects binders."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from operator import attrgetter, is_

import sympy

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Variable

_SORT_KEY = attrgetter("name", "role", "domain")


@lru_cache(maxsize=20_000)
def free_variables(node: Expr) -> frozenset[Variable]:
    """The variables that the value depends on, sizes included."""
    if isinstance(node, Variable):
        return frozenset({node}) | free_variables(node.rows) | free_variables(node.cols)
    if isinstance(node, n.Binder):
        inside = free_variables(node.body) - {node.variable}
        return inside.union(*map(free_variables, n.children(node)[2:]))
    return frozenset().union(*map(free_variables, n.children(node)))


def in_order(parts: Iterable[Expr]) -> list[Variable]:
    """The free variables of these expressions, in an order that no hash seed changes."""
    return sorted(frozenset().union(*map(free_variables, parts)), key=_SORT_KEY)


@lru_cache(maxsize=20_000)
def is_random(node: Expr) -> bool:
    if isinstance(node, Variable):
        return node.random
    if isinstance(node, n.Expectation | n.Variance | n.Covariance):
        return False
    return any(map(is_random, n.children(node)))


def rebuild(node: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """The node with `change` applied to each child. A variable's children are its sizes."""
    if isinstance(node, Variable):
        rows, cols = change(node.rows), change(node.cols)
        return node if (rows, cols) == (node.rows, node.cols) else node.but(rows=rows, cols=cols)
    old = node.args
    parts = [change(part) if isinstance(part, sympy.Expr) else part for part in old]
    return node if all(map(is_, parts, old)) else type(node)(*parts)


@lru_cache(maxsize=20_000)
def _variables(node: Expr) -> frozenset[Variable]:
    """Bound or free, sizes included."""
    if isinstance(node, Variable):
        return frozenset({node}) | _variables(node.rows) | _variables(node.cols)
    return frozenset().union(*map(_variables, n.children(node)))


def rename(node: Expr, names: Mapping[Variable, Expr]) -> Expr:
    """Replace variables wherever they stand, bound or free."""
    done: dict[Expr, Expr] = {}

    def visit(part: Expr) -> Expr:
        if _variables(part).isdisjoint(names):
            return part
        if part not in done:
            done[part] = visit(names[part]) if part in names else rebuild(part, visit)
        return done[part]

    return visit(node)


def fresh(like: Variable, taken: Iterable[Variable]) -> Variable:
    names = {variable.name for variable in taken}
    name = like.name
    while name in names:
        name = f"{{{name}}}'"
    return like.but(name=name)


def substitute(node: Expr, values: Mapping[Variable, Expr]) -> Expr:
    """Put values in for free variables, all at once. Nothing in them is captured."""
    free = free_variables(node)
    values = {name: value for name, value in values.items() if name in free and value != name}
    if not values:
        return node
    if node in values:
        return values[node]
    if isinstance(node, n.Binder):
        return _substitute_in_binder(node, values)
    if isinstance(node, n.Derivative):
        return _substitute_in_derivative(node, values)
    return rebuild(node, lambda part: substitute(part, values))


def _mentioned(values: Mapping[Variable, Expr]) -> frozenset[Variable]:
    return frozenset().union(*map(free_variables, values.values()))


def _substitute_in_binder(node: n.Binder, values: Mapping[Variable, Expr]) -> Expr:
    inside = {name: value for name, value in values.items() if name != node.variable}
    bound = substitute(node.variable, inside)
    if bound in _mentioned(inside):
        bound = fresh(bound, _mentioned(inside) | free_variables(node.body))
    body = substitute(node.body, inside | {node.variable: bound})
    return type(node)(body, bound, *(substitute(part, values) for part in node.args[2:]))


def _substitute_in_derivative(node: n.Derivative, values: Mapping[Variable, Expr]) -> Expr:
    """A derivative is taken first: its variable is bound in the body, and then given a value."""
    by = varied(node)
    if by not in values and by not in _mentioned(values):
        return rebuild(node, lambda part: substitute(part, values))
    others = {name: value for name, value in values.items() if name != by}
    resized = substitute(by, others)
    stand_in = fresh(resized, _mentioned(values) | free_variables(node))
    inner = rebuild(node, lambda part: substitute(part, others | {by: stand_in}))
    return n.Where(inner, stand_in, values.get(by, resized))


def varied(derivative: n.Derivative) -> Variable:
    """The variable of which a derivative varies all, a member, a row or an entry."""
    by = derivative.by
    while not isinstance(by, Variable):
        by = by.args[0]
    return by


def subscripts(node: Expr) -> tuple[Expr, ...]:
    """The expressions that this node itself uses as indices."""
    if isinstance(node, n.Member | n.Entry):
        return node.indices
    return (node.index,) if isinstance(node, n.Row | n.Column) else ()


def free_indices(parts: Iterable[Expr]) -> list[Variable]:
    """Free variables that stand in subscripts and are not sizes: a fact holds for all of them."""
    parts = list(parts)
    used: set[Variable] = set()
    sizes: set[Variable] = set()
    for node in (node for part in parts for node in n.walk(part)):
        used.update(*map(free_variables, subscripts(node)))
        if isinstance(node, Variable):
            sizes |= free_variables(node) - {node}
        elif isinstance(node, n.Sum | n.Product):
            sizes |= free_variables(node.high)
    return [name for name in in_order(parts) if name in used - sizes and name.role is n.Role.VALUE]

r"""`O(h^2)`, `o(h)`, and a Taylor polynomial before `+ \dots` or after `\approx`, as limits.

A side that is analytic but for a pole is `O(h^k)` just if it is `o(h^{k-1})`, which a limit can
say. Any other side is refused.
"""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import sympy

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, ZERO, Expr, Role, Variable
from symcheck.core.printing import latex
from symcheck.core.scope import free_variables, in_order, rebuild, rename
from symcheck.core.statements import Claim
from symcheck.latex import tree as t
from symcheck.latex.drafts import Dotted, Later, MaybeIdentity, ToTheT
from symcheck.latex.naming import letters_in
from symcheck.latex.reading import Doubt, Standing
from symcheck.latex.scope import Scope, refuse

NOT_CHECKED = "this order of magnitude cannot be checked: state a limit or a bound"
_ANY = r"\mathrm{C}"
_SMALL = ("h", r"\epsilon", r"\varepsilon", r"\delta", r"\eta", r"\tau")
_EITHER = ("x", "t", "z", r"\theta", "u", "s", "p", "y")
_LARGE = ("n", "N", "m", "k", "T")
_MEROMORPHIC = ("exp", "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "erf")
_AT_ZERO = ("arcsin", "arccos", "arctan", "arsinh", "artanh")
_CONTINUOUS = n.Plus | n.Negative | n.Times | Dotted | n.Ratio | n.Inverse
_CONTINUOUS |= n.Call | n.Where | n.Derivative


@dataclass(frozen=True)
class _Order:
    size: Expr
    is_little: bool
    is_near_zero: bool  # as the terms that an ellipsis stands for are
    is_plain: bool  # not in probability, nor up to logarithms
    alone: Expr | None  # as an unknown multiple of its size, if each side has just one


@dataclass(frozen=True)
class _Approach:
    """`base` is the variable, or its distance from `target`. `way` is -1 if it grows."""

    variable: Variable
    base: Expr
    target: Expr = ZERO
    way: int = 1

    def degree(self, node: Expr) -> int | None:
        """Of one term. It is above 0 if that vanishes."""
        if node == self.base or self.variable not in free_variables(node):
            return self.way if node == self.base else 0
        parts = [self.degree(x) for x in n.children(node)]
        known = [x for x in parts if x is not None]
        if len(known) < len(parts) or not parts:
            return None
        if isinstance(node, n.Times | Dotted | n.Negative):
            return sum(known)
        if isinstance(node, n.Ratio | n.Inverse):
            return sum(known[:-1]) - known[-1]
        power = _whole(node.exponent) if isinstance(node, n.Power) else None
        return None if power is None else known[0] * power

    def vanishes(self, node: Expr) -> bool:
        return (self.degree(node) or 0) > 0

    def stays_off_zero(self, node: Expr) -> bool:
        if self.variable not in free_variables(node) or node == self.variable != self.base:
            return True
        if isinstance(node, n.Plus):
            moving = [x for x in node.args if self.variable in free_variables(x)]
            return len(moving) == len(node.args) - 1 and all(map(self.vanishes, moving))
        if isinstance(node, n.Apply) and node.function in ("exp", "cos", "cosh"):
            return self.vanishes(node.arguments[0])
        return isinstance(node, n.Times | n.Ratio) and all(map(self.stays_off_zero, node.args))

    def is_analytic(self, node: Expr) -> bool:
        if self.variable not in free_variables(node) or node == self.variable:
            return True
        if isinstance(node, n.Power) and _whole(node.exponent) is None:
            return self.stays_off_zero(node.base) and self.is_analytic(node.exponent)
        if isinstance(node, n.Apply) and node.function not in _MEROMORPHIC:
            is_root = node.function in ("log", "sqrt") and self.stays_off_zero(node.arguments[0])
            return is_root or (node.function in _AT_ZERO and self.vanishes(node.arguments[0]))
        if isinstance(node, n.Call) and self.way < 0:  # it is smooth only at finite points
            return all(self.vanishes(x) or self.stays_off_zero(x) for x in node.arguments)
        is_plain = isinstance(node, _CONTINUOUS | n.Power | n.Apply)
        return is_plain and all(map(self.is_analytic, n.children(node)))


def _whole(exponent: Expr) -> int | None:
    if isinstance(exponent, n.Negative) and exponent.body.is_Integer:
        return -int(exponent.body)
    return int(exponent) if exponent.is_Integer else None


def _refuse(tree: t.Tree, _: Expr) -> Expr:
    raise refuse(tree, NOT_CHECKED)


def order(
    tree: t.Tree,
    size: Expr,
    is_little: bool,
    scope: Scope,
    is_near_zero: bool = False,
    is_plain: bool = True,
    alone: Expr | None = None,
) -> Expr:
    """A draft that has no value, unless its link gives it a meaning."""
    draft = scope.later(partial(_refuse, tree), size)
    orders = scope.state.get(_Order, {})
    scope.state[_Order] = orders | {draft: _Order(size, is_little, is_near_zero, is_plain, alone)}
    return draft


def _approach(base: Expr, way: int = 1) -> _Approach | None:
    match base:
        case Variable(role=Role.VALUE):
            return _Approach(base, base, ZERO if way > 0 else n.INFINITY, way)
        case n.Plus(args=(Variable() as variable, n.Negative(body=target))):
            if variable not in free_variables(target):
                return _Approach(variable, base, target)
    return None


def _bases(term: Expr) -> list[Expr]:
    """What a term may be a power of, the likeliest first."""
    shifted = [x for x in n.walk(term) if isinstance(x, n.Plus)]
    names = in_order([term])
    steps = [x for x in names if x.name in _SMALL or x.name.startswith(r"\Delta")]
    return [*steps, *shifted, *(x for name in _EITHER for x in names if x.name == name)]


def last_power(terms: list[Expr]) -> Expr | None:
    """Of terms that are rising powers of one thing, as those of a Taylor polynomial are."""
    for approach in filter(None, map(_approach, _bases(terms[-1]))):
        degrees = [x for x in map(approach.degree, terms) if x is not None]
        is_rising = all(a <= b for a, b in pairwise([0, *degrees]))
        if len(degrees) == len(terms) and degrees[-1] and is_rising:
            return n.Power(approach.base, sympy.Integer(degrees[-1]))
    return None


def approximated(left: Expr, right: Expr, chain: t.Chain, scope: Scope) -> Claim | None:
    power = last_power([*right.args] if isinstance(right, n.Plus) else [right])
    if (
        chain not in scope.claimed
        or power is None
        or not free_variables(power.base) & free_variables(left)
    ):
        return None
    scope.guess(Doubt.PARTIAL, r"\approx", r"$\approx$ was read as the start of a Taylor series")
    return compared(left, n.Plus(right, order(chain, power, True, scope, True)), chain, scope)


def compared(left: Expr, right: Expr, chain: t.Chain, scope: Scope) -> Claim | None:
    """An order on the left is any such term, and one on the right is room for the difference."""
    orders: dict[Expr, _Order] = scope.state.get(_Order, {})
    allowed = [orders[x] for x in n.walk(right) if x in orders] if orders else []
    if not allowed or len({x.is_little for x in allowed}) > 1:
        return None
    brought = [orders[x] for x in n.walk(left) if x in orders]
    # As a given it would say too much, since its names may depend on the variable unseen.
    if not all(x.is_plain for x in (*allowed, *brought)) or chain not in scope.claimed:
        return None
    parts = list(n.walk(n.Plus(left, right)))
    if any(_is_array(x, scope) for x in parts):
        return None
    is_little = allowed[0].is_little
    approach = _approach_of(allowed[0], right in orders, chain, scope)
    if approach is None or (not is_little and any(x.is_little for x in brought)):
        return None
    if approach.variable not in scope.unfolded([left]):
        return None  # it depends on the variable, but does not show how
    sizes = scope.unfolded([x.size for x in (*allowed, *brought)])
    if approach.way < 0 and any(
        x.name in (*_LARGE, *"dpK") for x in {*sizes} - {approach.variable}
    ):
        return None  # a second size may grow too
    if not all(_keeps_its_order(x, orders, approach) for x in parts):
        return None
    small = approach.base if approach.way > 0 else n.Ratio(ONE, approach.base)
    numbers = {draft: at for at, draft in enumerate(orders, 1)}

    def filled(node: Expr, role: str) -> Expr:
        if isinstance(node, Variable) and node.role is Role.VALUE and node in scope.bodies:
            return node if node in seen else filled_body(node, role)
        if not isinstance(node, Later) or node not in orders:
            return node if isinstance(node, Variable) else rebuild(node, lambda x: filled(x, role))
        size, number = orders[node].size, numbers[node]
        if role == "any":
            any_size = scope.variable(f"{_ANY}_{{{number}}}")
            return n.Times(any_size, size, *[small] * orders[node].is_little)
        return ZERO if role == "none" else n.Times(sympy.Integer(4**number), size)

    seen: list[Variable] = []

    def filled_body(name: Variable, role: str) -> Expr:
        seen.append(name)
        body = filled(scope.bodies[name], role)
        seen.pop()
        return body

    rest = filled(right, "none")
    gap = n.difference(filled(left, "any"), rest)
    terms = right.args if isinstance(right, n.Plus) else (right,)
    is_a_term = len(allowed) == 1 and any(x in orders for x in terms)
    room = allowed[0].size if is_a_term else n.difference(filled(right, "room"), rest)
    functions = [scope.bodies[x] for x in in_order([gap]) if x in scope.bodies]
    is_hidden = any(_may_branch(x) or approach.variable in in_order([x]) for x in functions)
    if is_hidden or approach.variable in scope.bodies:
        return None
    if not all(map(approach.is_analytic, (gap, room))):
        return None
    gap = gap if is_little else n.Times(gap, small)
    # It tends to 0 just if gap / room does, and to 1 where that would have no limit to show.
    ratio = n.Ratio(gap, n.Plus(n.Times(sympy.Integer(10), room), gap))
    text = f"the sides were compared as ${approach.variable.name} \\to {_shown(approach)}$"
    scope.guess(Doubt.RANGE, approach.variable.name, text)
    with scope.binding(approach.variable.name, n.Domain.REAL) as variable:
        body = rename(ratio, {approach.variable: variable})
    return Claim(
        n.Limit(body, variable, approach.target, "+" * (approach.way > 0)), n.Relation.EQ, ZERO
    )


def _is_array(node: Expr, scope: Scope) -> bool:
    if isinstance(node, Variable):
        return scope.is_matrix(node.name, node.role) or node.name.startswith((r"\mathbf", r"\vec"))
    return isinstance(node, n.Identity | MaybeIdentity | n.Transpose | ToTheT | n.Block)


def _keeps_its_order(node: Expr, orders: dict[Expr, _Order], approach: _Approach) -> bool:
    """An order bounds a term only from above, and says nothing of its slope."""
    if isinstance(node, n.Derivative | n.Where):
        return orders.keys().isdisjoint(n.walk(node))
    is_inverted = isinstance(node, n.Power) and (_whole(node.exponent) or 0) <= 0
    if not (is_inverted or isinstance(node, n.Ratio | n.Inverse)):
        return True
    divisor = node.args[isinstance(node, n.Ratio)]
    if orders.keys().isdisjoint(n.walk(divisor)):
        return True
    *terms, last = divisor.args if isinstance(divisor, n.Plus) else (divisor,)
    if not terms or last not in orders or not orders.keys().isdisjoint(n.walk(n.Plus(*terms))):
        return False
    first, *rest = map(approach.degree, (*terms, orders[last].size))
    return first is not None and all(x is not None and x > first for x in rest)


def with_one_factor(
    relation: n.Relation, left: Expr, right: Expr, _: t.Chain, scope: Scope
) -> Claim | None:
    """Where no limit says it, the stronger claim that `pointwise.remainder` allows."""
    orders: dict[Expr, _Order] = scope.state.get(_Order, {})
    values = (
        {x: orders[x].alone for x in n.walk(n.Plus(left, right)) if x in orders} if orders else {}
    )
    if not values or None in values.values():
        return None

    def filled(node: Expr) -> Expr:
        return values.get(node) or (node if isinstance(node, Variable) else rebuild(node, filled))

    scope.guess(Doubt.PARTIAL, "O", "the orders were taken to have the same factor on each side")
    return Claim(filled(left), relation, filled(right))


def written_sides(limit: Expr) -> tuple[Expr, ...]:
    """Of a limit that `compared` made, with 1 for each constant that it brought in."""
    gap = next(x for x in n.walk(limit) if isinstance(x, n.Plus))
    constants = {x: ONE for x in in_order([gap]) if x.name.startswith(_ANY)}
    return tuple(rename(side, constants) for side in gap.args)


def expanded_in(link: t.Tree) -> frozenset[str]:
    """The letters that may tend to a limit in it, whatever their meanings turn out to be."""
    parts = list(t.walk(link))
    marks = (
        x for x in parts if isinstance(x, t.Name | t.Sign) and x.text in ("O", "o", r"\approx")
    )
    lasts = (x.terms[-1] for x in parts if isinstance(x, t.Terms))
    is_open = any(isinstance(x, t.Signed) and isinstance(x.body, t.Dots) for x in lasts)
    if not (is_open or any(marks)):
        return frozenset()
    return frozenset({*_SMALL, *_EITHER, *_LARGE}.intersection(letters_in(link)))


def _shown(approach: _Approach) -> str:
    target = approach.target
    return latex(target) if isinstance(target, Variable) or target.is_number else "a"


def _may_branch(body: Expr) -> bool:
    """Whether a defined function may fail to be analytic where it is called."""
    return not all(
        isinstance(x, _CONTINUOUS)
        or not n.children(x)
        or (isinstance(x, n.Apply) and x.function in _MEROMORPHIC)
        or (isinstance(x, n.Power) and (_whole(x.exponent) is not None or x.base == sympy.E))
        for x in n.walk(body)
    )


def _approach_of(first: _Order, is_alone: bool, chain: t.Chain, scope: Scope) -> _Approach | None:
    """A step tends to 0 and a count to infinity. An x may do either."""
    large = [x for x in in_order([first.size]) if x.name in _LARGE]
    base = next(iter([*_bases(first.size), *large]), None)
    near = None if base is None else _approach(base)
    if near is None or base is None or not (degree := near.degree(first.size)):
        return None
    if len(in_order([first.size])) > len(in_order([base])):
        return None
    if degree < 0 and getattr(base, "name", "") in _SMALL:
        return None  # a cost that grows as the step shrinks
    grows = base in large or degree < 0
    if not (grows or first.is_near_zero) and getattr(base, "name", "") in _EITHER:
        standing = Standing.EVEN if is_alone else Standing.REMOTE
        name = t.Name(chain.span, near.variable.name)
        grows = not scope.chooses(Doubt.RANGE, name, "tending to 0", "growing", standing)
    return _approach(base, -1) if grows else near

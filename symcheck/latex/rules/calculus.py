"""Derivatives, integrals, limits and evaluation bars."""

from dataclasses import replace

import sympy

from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Expr, Role, Variable
from symcheck.core.scope import free_variables, fresh, in_order
from symcheck.core.shapes import is_scalar
from symcheck.core.statements import Claim
from symcheck.latex import tree as t
from symcheck.latex.drafts import Antiderivative, Dotted, Indexed, is_size, named, shown
from symcheck.latex.naming import Mention, is_transpose, mention, name_of
from symcheck.latex.printer import source
from symcheck.latex.reading import Doubt
from symcheck.latex.rules import names
from symcheck.latex.rules.reach import shorter_derivative
from symcheck.latex.rules.subscripts import index_letters
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.survey import arguments_of, bracket_of
from symcheck.latex.tree import Tree

HIGHEST_ORDER = 9
_USUAL_VARIABLES = ("x", "t", "z")
_TWO = sympy.Integer(2)


def derivative(tree: t.Derivative, scope: Scope) -> Expr:
    order = _order(tree.order)
    if tree.sign == r"\nabla" and (shorter := _of_first_call(tree, scope)):
        return scope.read(shorter)
    if shorter := shorter_derivative(tree, scope):
        return scope.read(shorter)
    variables = list(tree.variables) or [_variable_of_gradient(tree, scope)]
    if tree.sign == r"\nabla" or (len(variables) == 1 and not _is_power(variables[0])):
        variables *= order
    elif order > len(variables):
        variables = [x for variable in variables for x in _repeated(variable)]
    if len(variables) != order:
        raise refuse(tree, "the orders above and below this derivative differ")
    body = scope.read(tree.body)
    for variable in reversed(variables):
        body = _by(body, variable, scope, is_only=order == 1)
    return body


def _order(order: Tree | None) -> int:
    if order is None:
        return 1
    value = int(order.text) if isinstance(order, t.Number) and order.text.isdigit() else 0
    _check_order(value, order)
    return value


def _check_order(order: int, where: Tree) -> None:
    if not 1 <= order <= HIGHEST_ORDER:
        raise refuse(where, f"a derivative needs an order from 1 to {HIGHEST_ORDER}")


def _is_power(tree: Tree) -> bool:
    return isinstance(tree, t.Script) and isinstance(tree.sup, t.Number)


def _repeated(variable: Tree) -> list[Tree]:
    if not isinstance(variable, t.Script) or not _is_power(variable):
        return [variable]
    return [_unraised(variable)] * _order(variable.sup)


def _of_first_call(tree: t.Derivative, scope: Scope) -> Tree | None:
    r"""`\nabla f(x)^T d` and `\nabla f^T d` are products of the gradient."""
    is_product = isinstance(tree.body, t.Product) and not tree.body.signs[0].text
    parts = tree.body.factors if isinstance(tree.body, t.Product) and is_product else (tree.body,)
    signs = tree.body.signs if isinstance(tree.body, t.Product) and is_product else ()
    found, group = mention(parts[0]), bracket_of(parts[1]) if parts[1:] else None
    if found is None or (group is None and found.name not in scope.survey.called):
        return None
    taken = 1 if group is None else 2
    last, rest = parts[taken - 1], parts[taken:]
    is_transposed = isinstance(last, t.Script) and last.sup is not None and is_transpose(last.sup)
    if not (is_transposed or (rest and not tree.variables)):
        return None
    if isinstance(last, t.Script) and group is None:
        body = _unraised(last) if is_transposed else last
    else:
        body = parts[0] if group is None else t.product((parts[0], group))
    gradient: Tree = t.Group(tree.span, "{", replace(tree, body=body), "}")
    if isinstance(last, t.Script) and (group or is_transposed):
        gradient = t.Script(last.span, gradient, last.sub if group else None, last.sup)
    return t.product((gradient, *rest), signs[taken - 1 :])


def _unraised(tree: t.Script) -> Tree:
    return tree.base if tree.sub is None and not tree.primes else replace(tree, sup=None)


def _variable_of_gradient(tree: t.Derivative, scope: Scope) -> Tree:
    """The function's one argument, or else what the other gradients are taken by."""
    head, *rest = t.factors(t.unbraced(tree.body))
    group = bracket_of(rest[0]) if len(rest) == 1 else None
    usual = scope.arguments.get(source(head), ()) if not rest else ()
    for found in (arguments_of(group.body) if group else usual, scope.survey.gradients.values()):
        if len(found) == 1 and name_of(*found) is not None:
            return next(iter(found))
    raise refuse(tree, r"say what the gradient is taken by, as in $\nabla_x$")


def _by(body: Expr, variable: Tree, scope: Scope, is_only: bool) -> Expr:
    while isinstance(variable, t.Group) and variable.opening in "({[":
        variable = variable.body
    by = scope.read(variable)
    if isinstance(by, n.Transpose):
        inner = n.Derivative(body, by.body)
        return scope.later(_by_row, inner, like=n.Transpose(inner)) if is_only else inner
    if isinstance(by, n.Power) and by.exponent == _TWO and named(by.base) is not None:
        # By the chain rule, d/d(s^2) is d/ds over 2s.
        return n.Ratio(n.Derivative(body, by.base), n.Times(_TWO, by.base))
    is_part = isinstance(by, n.Entry | n.Row | n.Column)
    if isinstance(by, n.Call) or not (is_part or named(by) is not None):
        raise refuse(variable, f"cannot differentiate by ${source(variable)}$: give it a name")
    return n.Derivative(body, by)


def _by_row(inner: Expr) -> Expr:
    """A scalar by a row is a row, and a column by a row is the Jacobian."""
    return n.Transpose(inner) if is_scalar(inner.body) else inner


def primed_call(found: Mention, arguments: list[Expr], tree: Tree, scope: Scope) -> Expr:
    """`f'(u)` is the derivative of f, taken at u."""
    if len(arguments) != 1:
        raise refuse(tree, r"a prime needs a function of one variable: write $\partial$")
    _check_order(found.primes, tree)
    (argument,) = arguments
    is_plain = isinstance(argument, Variable) and not argument.domain.is_integer
    variable = argument if is_plain else _stand_in(argument, scope)
    body = names.call(replace(found, primes=0), [variable], scope)
    for _ in range(found.primes):
        body = n.Derivative(body, variable)
    return body if is_plain else n.Where(body, variable, argument)


def _stand_in(argument: Expr, scope: Scope) -> Variable:
    taken = [Variable(x) for x in scope.survey.letters] + list(free_variables(argument))
    spare = [x for x in "utsz" if x not in scope.survey.letters]
    name = spare[0] if spare else fresh(Variable("u"), taken).name
    with scope.parameter(name) as variable:
        return variable


def primed(body: Expr, order: int, tree: Tree, scope: Scope) -> Expr:
    """`(x^2 + 1)'`."""
    variable = _sole_variable(body, tree, "write $\\frac{d}{dx}$ in place of this prime", scope)
    _check_order(order, tree)
    for _ in range(order):
        body = n.Derivative(body, variable)
    return body


def _sole_variable(body: Expr, tree: Tree, advice: str, scope: Scope) -> Variable:
    """What a prime or an evaluation bar is about, when it does not say."""
    parts = [scope.bodies.get(x, x) for x in in_order([body])]
    found = [x for x in in_order(parts) if x.role is Role.VALUE and not is_size(x)]
    continuous = [x for x in found if shown(x) in scope.survey.continuous]
    usual = [x for x in found if x.name in _USUAL_VARIABLES]
    for candidates in (found, continuous, usual):
        if len(candidates) == 1:
            if len(found) > 1:
                text = f"${source(tree)}$ was read as a function of ${shown(candidates[0])}$"
                scope.guess(Doubt.ROLE, shown(candidates[0]), text, tree.span)
            return candidates[0]
    raise refuse(tree, f"the variable is not clear: {advice}")


def integral(tree: t.Integral, scope: Scope) -> Expr:
    name = None if tree.variable is None else name_of(tree.variable)
    if tree.variable is None or name is None:
        raise refuse(tree, "an integral needs a differential that names its variable, such as $dx$")
    if tree.sub is None and tree.sup is None and not scope.reading.open:
        by = scope.variable(name)
        return Antiderivative(scope.read(tree.body), by)
    low, high = _ends(tree, scope)
    free = scope.read(tree.variable) if isinstance(tree.variable, t.Script) else None
    if isinstance(free, n.Power):
        raise refuse(tree.variable, f"cannot integrate over ${name}$: give it a name")
    if scope.is_matrix(name):
        raise refuse(tree.variable, "an integral over a vector is not supported")
    with scope.binding(name, Domain.REAL) as variable:
        return n.Integral(scope.read(tree.body), variable, low, high)


def differentiated(left: Expr, right: Expr, chain: t.Chain, scope: Scope) -> Claim | None:
    """Antiderivatives are equal up to a constant, so their derivatives are compared."""
    if not any(isinstance(x, t.Integral) for x in t.walk(chain)):
        return None
    found = [x for x in n.walk(n.Plus(left, right)) if isinstance(x, Antiderivative)]
    if not found:
        return None
    by = found[0].by

    def slope(side: Expr) -> Expr:
        if isinstance(side, Antiderivative) and side.by == by:
            return side.body
        if not any(part in found for part in n.walk(side)):
            return n.Derivative(side, by)
        if isinstance(side, n.Plus | n.Negative):
            return type(side)(*map(slope, side.args))
        if isinstance(side, n.Times | Dotted):
            *constants, last = side.args
            names = in_order(constants)
            if by not in names and scope.bodies.keys().isdisjoint(names):
                return n.Times(*constants, slope(last))
        return side

    text = f"both sides were differentiated by ${by.name}$, so a constant between them is ignored"
    scope.guess(Doubt.REACH, by.name, text, chain.span)
    return Claim(slope(left), n.Relation.EQ, slope(right))


def _ends(tree: t.Integral, scope: Scope) -> tuple[Expr, Expr]:
    low, high = tree.sub, tree.sup
    if low is not None and high is None and source(low) == r"\mathbb{R}":
        return n.Negative(n.INFINITY), n.INFINITY
    if isinstance(low, t.Group) and high is None and len(t.items(low.body)) == 2:
        low, high = t.items(low.body)
    if low is None or high is None:
        raise refuse(tree, r"an integral needs both its limits, as in $\int_a^b$")
    return scope.read(_value(low)), scope.read(_value(high))


def _value(end: Tree) -> Tree:
    """The `a` of `x = a`."""
    return end.sides[1] if _is_assignment(end) and isinstance(end, t.Chain) else end


def _is_assignment(tree: Tree | None) -> bool:
    return isinstance(tree, t.Chain) and [sign.text for sign in tree.signs] == ["="]


def limit(tree: t.BigOperator, scope: Scope) -> Expr:
    sub = tree.sub
    sides = {r"\to": "", r"\downarrow": "+", r"\searrow": "+", r"\uparrow": "-", r"\nearrow": "-"}
    name = name_of(sub.sides[0]) if isinstance(sub, t.Chain) and len(sub.signs) == 1 else None
    if not isinstance(sub, t.Chain) or name is None or sub.signs[0].text not in sides:
        raise refuse(tree, r"a limit needs a subscript such as $x \to 0$")
    target, side = sub.sides[1], sides[sub.signs[0].text]
    if isinstance(target, t.Script) and isinstance(target.sup, t.Sign) and target.sup.text in "+-":
        side = target.sup.text
        target = target.base if target.sub is None else replace(target, sup=None)
    end, known = scope.read(target), scope.known(name)
    is_count = known.domain.is_integer if known is not None else name in set("nmkN")
    domain = Domain.NATURAL if is_count and end == n.INFINITY else Domain.REAL
    with scope.binding(name, domain) as variable:
        return n.Limit(scope.read(tree.body), variable, end, side)


def is_evaluation(tree: t.Script, scope: Scope) -> bool:
    """`[F]_a^b`, and not a power of an entry such as `[A]_{ij}^2`."""
    base = tree.base
    if not (isinstance(base, t.Group) and base.opening == "[") or tree.sub is None:
        return False
    return _is_assignment(tree.sub) or not index_letters(tree.sub, scope)


def evaluated(tree: t.Evaluated, scope: Scope) -> Expr:
    if tree.sub is None:
        raise refuse(tree, "an evaluation bar needs a subscript such as $x = a$")
    body = scope.read(tree.body)
    if tree.sup is None and all(map(_is_assignment, t.items(tree.sub))):
        return at(body, tree.sub, scope)
    if isinstance(tree.sub, t.Chain):
        variable = _assigned(tree.sub, scope)
    else:
        variable = _sole_variable(body, tree, "write $x = a$ under the bar", scope)
    low = _taken_at(body, variable, scope.read(_value(tree.sub)))
    if tree.sup is None:
        return low
    return n.Plus(_taken_at(body, variable, scope.read(_value(tree.sup))), n.Negative(low))


def at(body: Expr, assignments: Tree, scope: Scope) -> Expr:
    for item in t.items(assignments):
        if not isinstance(item, t.Chain):
            raise refuse(item, "write $x = a$ here")
        body = _taken_at(body, _assigned(item, scope), scope.read(item.sides[1]))
    return body


def _assigned(tree: t.Chain, scope: Scope) -> Variable:
    variable = scope.read(tree.sides[0])
    variable = variable.own if isinstance(variable, Indexed) else variable
    if not _is_assignment(tree) or not isinstance(variable, Variable):
        raise refuse(tree, "write $x = a$ here, with a plain name on the left")
    return variable


def _taken_at(body: Expr, variable: Variable, value: Expr) -> Expr:
    if value in (n.INFINITY, n.Negative(n.INFINITY)):
        return n.Limit(body, variable, value, "")
    return n.Where(body, variable, value)

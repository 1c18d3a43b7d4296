"""Derivatives, in every spelling."""

from dataclasses import replace
from itertools import pairwise

import sympy

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Role, Variable
from symcheck.core.scope import free_variables, fresh, in_order, rebuild
from symcheck.core.shapes import SCALAR, lenient_shape
from symcheck.latex import tree as t
from symcheck.latex.drafts import is_size, named, shown
from symcheck.latex.naming import Mention, is_transpose, letters_in, mention, name_of
from symcheck.latex.printer import source
from symcheck.latex.reading import Choice, Doubt, Standing
from symcheck.latex.rules import names
from symcheck.latex.rules.reach import shorter_derivative, with_one
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.shaping.hints import is_capital
from symcheck.latex.survey import arguments_of, bracket_of
from symcheck.latex.tree import Tree

HIGHEST_ORDER = 9
_USUAL_VARIABLES = ("x", "t", "z")
_COORDINATES = ("x y", "x y z", "x_1 x_2", "x_1 x_2 x_3")
_TWO = sympy.Integer(2)


def derivative(tree: t.Derivative, scope: Scope) -> Expr:
    if outer := _with_bar_outside(tree):
        return scope.read(outer)
    if tree.prefix and isinstance(tree.body, t.Signed) and tree.body.sign.text == "+":
        raise refuse(tree, "a sum of operators is not read: apply each of them")
    order = _order(tree.order)
    if tree.sign == r"\nabla" and order == 2:
        scope.guess(Doubt.TUPLE, r"\nabla^2", r"$\nabla^2$ was read as a Hessian, not a Laplacian")
    if place := _place_in_call(tree, scope):
        advice = f"write a bar, with ${source(tree.variables[0])} = {source(place)}$ under it"
        raise refuse(tree, f"this may be the slope at ${source(place)}$: {advice}")
    if tree.sign == r"\nabla" and (shorter := _of_first_call(tree, scope)):
        return scope.read(shorter)
    if shorter := shorter_derivative(tree, scope):
        return scope.read(shorter)
    if (
        not tree.variables
        and order <= 2
        and (slope := _gradient_at(tree, order, scope)) is not None
    ):
        return slope
    if not tree.variables and order == 1 and (axes := _coordinates(tree, scope)):
        scope.guess(Doubt.TUPLE, source(tree), f"${source(tree)}$ was read as a column", tree.span)
        return n.Block(1, *(n.Derivative(scope.read(tree.body), scope.read(x)) for x in axes))
    variables = list(tree.variables) or [_variable_of_gradient(tree, scope)]
    if tree.sign == r"\nabla" or (len(variables) == 1 and not _is_power(variables[0])):
        variables *= order
    elif order > len(variables):
        variables = [x for variable in variables for x in _repeated(variable)]
    if len(variables) != order:
        raise refuse(tree, "the orders above and below this derivative differ")
    body = scope.read(tree.body)
    for variable in reversed(variables):
        if tree.sign == "d" and _is_parametric(body, scope.variable(source(variable)), scope):
            raise refuse(tree, "both parts are defined by a third name: differentiate each by it")
        body = _by(body, variable, scope, is_only=order == 1)
    return _by_convention(body, tree, scope) if order == 1 and not scope.reading.open else body


def _with_bar_outside(tree: t.Derivative) -> Tree | None:
    """A bar after `d/dx f` is about the slope, unless its place is what varies."""
    found = _lifted(tree) if tree.prefix else None
    if found is None:
        return None
    bar = found.factors[0] if isinstance(found, t.Product) else found
    assert isinstance(bar, t.Evaluated) and bar.sub
    ends = [*t.items(bar.sub), *filter(None, [bar.sup])]
    values = [end.sides[-1] if isinstance(end, t.Chain) else end for end in ends]
    places = {name for x in values for name in ([name_of(x)] if name_of(x) else letters_in(x))}
    varied = {name_of(variable) for variable in tree.variables}
    assigned = {name_of(end.sides[0]) for end in ends if isinstance(end, t.Chain)}
    is_inside = varied & places and not varied & assigned
    is_next = isinstance(tree.body, t.Evaluated | t.Product | t.Signed)
    return None if is_inside or not (is_next or varied & assigned) else found


def _lifted(tree: Tree) -> t.Evaluated | t.Product | None:
    """With the operators before a bar put under it. Any factors after the bar stay after it."""
    match tree:
        case t.Evaluated(sub=Tree()):
            return tree
        case t.Script(base=t.Group(), sub=t.Chain(signs=(t.Sign(text="="),)), primes=0):
            return t.Evaluated(tree.span, tree.base, tree.sub, tree.sup)
        case t.Product(factors=(first, *rest)) if isinstance(bar := _lifted(first), t.Evaluated):
            return replace(tree, factors=(bar, *rest))
        case t.Derivative(prefix=True) | t.BigOperator() | t.Signed():
            found = _lifted(tree.body)
            if isinstance(found, t.Evaluated):
                return replace(found, body=replace(tree, body=found.body))
            if found is not None and not isinstance(tree, t.BigOperator):
                slope = _lifted(replace(tree, body=found.factors[0]))
                return replace(found, factors=(slope, *found.factors[1:])) if slope else None
    return None


def _place_in_call(tree: t.Derivative, scope: Scope) -> Tree | None:
    r"""The `w_0` of `\nabla_w L(w_0)` and the 2 of `df(2)/dx`, which would make the slope 0."""
    by = mention(tree.variables[0]) if len({*tree.variables}) == 1 else None
    if by is None or by.name != source(by.letter) or by.name in scope.bound:
        return None
    marked = [x for x in t.walk(tree.body) if (found := mention(x)) and found.letter == by.letter]
    names = [x for x in marked if not any(x is part for y in marked for part in t.children(y))]
    head, *rest = t.factors(t.unbraced(tree.body))
    if not names and mention(head) and len(rest) == 1 and isinstance(rest[0], t.Group):
        given, usual = arguments_of(rest[0].body), scope.arguments.get(source(head), ())
        if len(given) == len(usual) and by.letter in usual:
            place = given[usual.index(by.letter)]
            is_free = name_of(place) and scope.read(place) not in scope.bodies
            if isinstance(place, t.Number) or (is_free and not scope.reading.open):
                return place
        is_called = name_of(head) in scope.survey.called and isinstance(rest[0].body, t.Number)
        return rest[0].body if is_called else None
    found = mention(names[0]) if len({*names}) == 1 else None
    if found is None or found.name == by.name or scope.variable(found.name) in scope.bodies:
        return None
    is_entry = found.sub is not None and source(found.sub) != "0" and scope.is_matrix(by.name)
    if is_entry or not scope.bound.keys().isdisjoint(letters_in(names[0])):
        return None
    products = (x for x in t.walk(tree.body) if isinstance(x, t.Product))
    groups = (bracket_of(y) for x in products for f, y in pairwise(x.factors) if mention(f))
    return names[0] if any(x and names[0] in arguments_of(x.body) for x in groups) else None


def at_brackets(tree: t.Product, scope: Scope) -> Tree | None:
    r"""`\frac{df}{dx}(a)` is the slope at `a`, if f is a function of x alone."""
    for at, (slope, group) in enumerate(pairwise(tree.factors)):
        if tree.signs[at].text or not isinstance(group, t.Group) or group.opening != "(":
            continue
        slope = slope.body if isinstance(slope, t.Group) and slope.opening == "(" else slope
        is_primed = isinstance(slope, t.Script) and slope.primes and isinstance(slope.base, t.Group)
        if not (is_primed or isinstance(slope, t.Derivative)):
            continue
        name = name_of(slope.body) if isinstance(slope, t.Derivative) else None
        by = slope.variables if isinstance(slope, t.Derivative) else ()
        is_number, whole = isinstance(group.body, t.Number), t.product((slope, group))
        is_single = is_number or name_of(group.body) is not None
        if name and is_single and len(by) == 1 and scope.arguments.get(name) == by:
            if scope.chooses(Doubt.ROLE, whole, "the slope at that place", "a product"):
                place = t.Chain(group.span, (*by, group.body), (t.Sign(group.span, "="),))
                return with_one(tree, at, at + 2, t.Evaluated(whole.span, slope, place))
        elif is_number and (source(group.body) == "0" or len(tree.factors) == 2):
            raise refuse(whole, r"this may be the slope at a place: write a bar, or $\cdot$")
        elif name in scope.survey.called or name in ("f", "g"):
            scope.guess(Doubt.PARTIAL, source(whole), f"${source(whole)}$ was read as a product")
    return None


def _by_convention(slope: Expr, tree: t.Derivative, scope: Scope) -> Expr:
    """Books lay out a derivative by a column in two ways, and some tie a matrix's two halves."""
    if not isinstance(slope, n.Derivative) or not isinstance(slope.by, Variable):
        return slope
    if is_capital(slope.by):
        parts = (source(x) for each in scope.survey.trees for x in t.walk(each))
        has_diagonal = not {r"\diag", r"\odot", r"\circ"}.isdisjoint(parts)
        if has_diagonal and not scope.chooses(
            Doubt.ROLE, tree, "the plain slope", "the symmetric one"
        ):
            return n.Plus(slope, n.Transpose(slope), n.Negative(n.Diag(n.Diag(slope))))
        return slope
    is_array = scope.survey.has_transposes or scope.is_matrix(slope.by.name)
    if tree.sign == r"\nabla" or not is_array:
        return slope
    is_usual = scope.chooses(Doubt.ROLE, tree, "a column or a Jacobian", "its transpose")
    return slope if is_usual else n.Transpose(slope)


def _is_parametric(body: Expr, by: Variable, scope: Scope) -> bool:
    """Whether this is dy/dx with x and y both given in t."""
    if by not in scope.bodies:
        return False
    names = set(in_order(scope.bodies.get(x, x) for x in in_order([body]))) | free_variables(body)
    return by not in names and not names.isdisjoint(free_variables(scope.bodies[by]))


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


def _gradient_at(tree: t.Derivative, order: int, scope: Scope) -> Expr | None:
    r"""`\nabla f(x + t d)` is the gradient of f, taken there, unless another says what varies."""
    head, *rest = t.factors(t.unbraced(tree.body))
    found, group = mention(head), rest[0] if len(rest) == 1 else None
    if found is None or found.letter.text not in ("f", "g", "F") or found.sup or found.primes:
        return None
    if not isinstance(group, t.Group) or group.opening != "(" or scope.survey.gradients:
        return None
    if isinstance(group.body, t.Listing | t.Chain) or name_of(group.body):
        return None
    argument = scope.read(group.body)
    variable = _stand_in(argument, scope)
    scope.alike(variable, argument)
    body = names.call(found, [variable], scope)
    for _ in range(order):
        body = n.Derivative(body, variable)
    return n.Where(body, variable, argument)


def _arguments_under(tree: t.Derivative, scope: Scope) -> tuple[Tree, ...]:
    head, *rest = t.factors(t.unbraced(tree.body))
    group = bracket_of(rest[0]) if len(rest) == 1 else None
    usual = scope.arguments.get(source(head), ()) if not rest else ()
    return arguments_of(group.body) if group else usual


def _coordinates(tree: t.Derivative, scope: Scope) -> tuple[Tree, ...]:
    r"""Those of `\nabla f(x, y)`, if they are numbers and nothing singles out one of them."""
    found, survey = _arguments_under(tree, scope), scope.survey
    names = [*map(source, found)]
    is_array = any(scope.is_matrix(x) or x in survey.transposed for x in names)
    is_listed = all(x.signs[0].text == "," for x in t.walk(tree) if isinstance(x, t.Listing))
    is_tied = any(free_variables(scope.bodies.get(Variable(x), n.ONE)) for x in names)
    is_plain = is_listed and not (is_array or is_tied or survey.gradients)
    return found if is_plain and " ".join(names) in _COORDINATES else ()


def _variable_of_gradient(tree: t.Derivative, scope: Scope) -> Tree:
    """The function's one argument, or else what the other gradients are taken by."""
    for found in (_arguments_under(tree, scope), scope.survey.gradients.values()):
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
        return _by_expression(body, by, variable, scope)
    return n.Derivative(body, by)


def _by_expression(body: Expr, by: Expr, variable: Tree, scope: Scope) -> Expr:
    """By `f(x)` or `w^T w`, if the body depends on it in no other way."""
    stand_in = _stand_in(by, scope)

    def opened(node: Expr) -> Expr:
        return stand_in if node == by else rebuild(node, opened)

    inner, parts = opened(body), {by.function} if isinstance(by, n.Call) else free_variables(by)
    rest = free_variables(inner)
    is_hidden = not scope.bodies.keys().isdisjoint(rest) or any(
        isinstance(x, n.Binder | n.Derivative) and by in n.walk(x) for x in n.walk(body)
    )
    is_implicit = isinstance(variable, t.Script) or name_of(variable) in scope.survey.tangled
    if stand_in not in rest or not rest.isdisjoint(parts) or is_hidden or is_implicit:
        raise refuse(variable, f"cannot differentiate by ${source(variable)}$: give it a name")
    return n.Where(n.Derivative(inner, stand_in), stand_in, by)


def _by_row(inner: Expr) -> Expr:
    """A scalar by a row is a row, and a column by a row is the Jacobian."""
    return n.Transpose(inner) if lenient_shape(inner.body) == SCALAR else inner


def primed_call(found: Mention, arguments: list[Expr], tree: Tree, scope: Scope) -> Expr:
    """`f'(u)` is the derivative of f, taken at u."""
    if len(arguments) != 1:
        raise refuse(tree, r"a prime needs a function of one variable: write $\partial$")
    _check_order(found.primes, tree)
    (argument,) = arguments
    is_plain = isinstance(argument, Variable) and not argument.domain.is_integer
    variable = argument if is_plain else _stand_in(argument, scope)
    body = names.call(replace(found, primes=0), [variable], scope)
    if found.stem == r"\Gamma" and not scope.is_taken(r"\Gamma", Role.FUNCTION):
        body = n.Apply("gamma", variable) if found.sub is None else body
    for _ in range(found.primes):
        body = n.Derivative(body, variable)
    return body if is_plain else n.Where(body, variable, argument)


def order_as_primes(found: Mention, scope: Scope) -> Mention:
    """`f^{(3)}` as `f'''`, unless the 3 numbers one function among several."""
    if found.upper is None or found.brackets != "()" or found.sub is not None or found.primes:
        return found
    if any(scope.is_taken(found.name, role) for role in Role) or not _is_order(found, scope):
        return found
    if not isinstance(found.upper, t.Number) or len(found.upper.text) > 1:
        raise refuse(found.upper, f"a derivative needs an order from 1 to {HIGHEST_ORDER}")
    if (found.stem, Role.VALUE) in scope.defined:
        scope.differentiable.add(found.stem)
    return replace(found, upper=None, primes=int(found.upper.text))


def _is_order(found: Mention, scope: Scope) -> bool:
    stem, survey, is_claim = found.stem, scope.survey, not scope.reading.open
    if (stem, Role.FUNCTION) in scope.defined or stem in scope.differentiable:
        return True
    if (stem, Role.VALUE) in scope.defined:
        return is_claim and isinstance(found.upper, t.Number) and not scope.is_matrix(stem)
    is_called = any(name.startswith(f"{stem}^") for name in survey.called)
    if not is_called and stem not in scope.arguments:
        return False
    names = (x for tree in survey.trees for x in map(mention, t.walk(tree)) if x is not None)
    has_primes = any(x.stem == stem and x.primes and x.upper is None for x in names)
    if has_primes or (is_claim and stem in survey.under_calculus):
        return True
    if stem not in survey.called or not isinstance(found.upper, t.Number):
        return False
    usual, rival = f"if ${stem}^{{(k)}}$ is a function of its own", "if it is a derivative"
    return not scope.keeps_usual(Choice(Standing.REMOTE, usual, rival, "write primes for that"))


def _stand_in(argument: Expr, scope: Scope) -> Variable:
    taken = [Variable(x) for x in scope.survey.letters] + list(free_variables(argument))
    spare = [x for x in "utsz" if x not in scope.survey.letters]
    name = spare[0] if spare else fresh(Variable("u"), taken).name
    with scope.parameter(name) as variable:
        return variable


def primed(body: Expr, order: int, tree: Tree, scope: Scope) -> Expr:
    """`(x^2 + 1)'`."""
    advice = r"write $\frac{d}{dx}$ in place of this prime"
    is_number = not free_variables(body) and not any(isinstance(x, n.Block) for x in n.walk(body))
    variable = Variable("x") if is_number else sole_variable(body, tree, advice, scope)
    _check_order(order, tree)
    for _ in range(order):
        body = n.Derivative(body, variable)
    return body


def sole_variable(body: Expr, tree: Tree, advice: str, scope: Scope) -> Variable:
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

"""Factors side by side: products, quotients, and calls such as `f(x)`."""

from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.nodes import SLOT, Expr, Role, Variable
from symcheck.core.scope import free_variables
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.complexes import is_complex, under_conjugate
from symcheck.latex.drafts import Conjugate, Crossed, Dotted
from symcheck.latex.naming import (
    Mention,
    is_transpose,
    is_usual_index,
    letters_in,
    lowered,
    mention,
    name_of,
    raised,
)
from symcheck.latex.printer import source
from symcheck.latex.reading import Choice, Doubt, Standing
from symcheck.latex.rules import derivatives, differentials, matrices, moments, names, scripts
from symcheck.latex.rules.conditions import multiplied
from symcheck.latex.rules.ellipses import filled
from symcheck.latex.rules.inverses import cancelled, inverse_call
from symcheck.latex.rules.reach import longer_argument, longer_divisor
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.survey import arguments_of, bracket_of, is_argument_list
from symcheck.latex.tidy import DEEPEST_NESTING
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree

_SIGNALS = frozenset("uvwxyzXY")  # `x(t - 1)` is as likely a value as a product
_KERNELS = ("K", "k", r"\kappa", r"\gamma", r"\rho")  # likewise before a lag, as in `K(x - y)`
_ROMAN_ORDERS = ("(i i)", "(i i i)", "(i v)", "(v i)")
_TRANSFORMS = (r"\mathcal{L}", r"\mathcal{F}", r"\mathcal{Z}")
_MEASURES = (*"FGPfg", r"\mu", r"\alpha")
_OF_COLUMNS = {r"\cdot": Dotted, r"\times": Crossed}


def product(tree: t.Product, scope: Scope) -> Expr:
    if sum(sign.text == "/" for sign in tree.signs) > DEEPEST_NESTING:
        raise refuse(tree, f"a product has at most {DEEPEST_NESTING} slashes: write one fraction")
    for regrouped in (longer_argument, longer_divisor, derivatives.at_brackets):
        if other := regrouped(tree, scope):
            return scope.read(other)
    tree = moments.with_brackets(tree, scope)
    signs = ["", *(sign.text for sign in tree.signs)]
    done: list[Expr | None] = []
    dots: list[tuple[int, type[Expr]]] = []
    at = 0
    while at < len(tree.factors):
        is_beside = at + 1 < len(signs) and not signs[at + 1]
        factor, taken = _factor(tree.factors[at : at + 1 + is_beside], scope)
        if _is_ones(tree, at, scope):
            factor = n.Ones(scope.size(), n.ONE)
        if is_beside and taken == 1:
            _note_operator(tree.factors[at], tree.factors[at + 1], scope)
        if is_beside and taken == 1 and not scope.reading.open:
            _refuse_if_unclear(*tree.factors[at : at + 2])
            _refuse_operator(tree.factors[at], tree.factors[at + 1], scope)
        if signs[at] == "/":
            if factor is None:
                raise refuse(tree, "an ellipsis cannot divide")
            divisor, *rest = _divisor(tree.factors[at], factor, scope)
            done, dots = [n.Ratio(_whole(done, tree, scope), divisor), *rest], []
        else:
            dots += [(len(done), _OF_COLUMNS[signs[at]])] if signs[at] in _OF_COLUMNS else []
            done.append(factor)
        at += taken
    if dots and all(_is_axis(factor, scope) for factor in tree.factors):
        scope.guess(Doubt.PARTIAL, source(tree), "$i$, $j$ and $k$ were not read as unit vectors")
    if {kind for _, kind in dots} == {Dotted, Crossed}:
        scope.guess(Doubt.TUPLE, source(tree), "a triple product is not read: add brackets")
    if len(dots) == 1 and None not in done:
        cut, kind = dots[0]
        if len(done) == 2 and all(map(_is_tuple, tree.factors)):
            value = kind(*map(n.Transpose, done))
            return value if kind is Dotted else n.Transpose(value)
        return kind(_whole(done[:cut], tree, scope), _whole(done[cut:], tree, scope))
    return _whole(done, tree, scope)


def _divisor(tree: Tree, whole: Expr, scope: Scope) -> list[Expr]:
    """What divides, and then any factor that does not: `1/2x` may be half of x."""
    first, *rest = t.factors(tree)
    if not (rest and isinstance(first, t.Number)):
        return [whole]
    usual, rival = f"if all of ${source(tree)}$ divides", f"if only ${first.text}$ does"
    if scope.keeps_usual(Choice(Standing.REMOTE, usual, rival, "add brackets")):
        return [whole]
    return [scope.read(first), scope.read(t.product(tuple(rest)))]


def _is_tuple(tree: Tree) -> bool:
    return isinstance(tree, t.Group) and tree.opening == "(" and len(t.items(tree.body)) > 1


def _is_ones(tree: t.Product, at: int, scope: Scope) -> bool:
    """Nobody sets the number 1 beside a matrix, as in `X^T 1`."""
    factor = tree.factors[at]
    if factor != t.Number(factor.span, "1") or not scope.survey.has_transposes:
        return False
    if any(isinstance(other, t.Dots) for other in tree.factors):
        return False
    return any(not sign.text for sign in tree.signs[max(at - 1, 0) : at + 1])


def _is_axis(tree: Tree, scope: Scope) -> bool:
    found = mention(tree)
    is_letter = found is not None and found.is_plain and found.letter.text in ("i", "j", "k")
    return is_letter and source(tree) not in scope.bound and not scope.is_taken(source(tree))


def _note_operator(first: Tree, second: Tree, scope: Scope) -> None:
    """The D of `Df(x)` may differentiate."""
    found = mention(first)
    if (
        found
        and found.stem == "D"
        and name_of(second) in scope.survey.called
        and not scope.is_taken("D")
    ):
        scope.guess(Doubt.PARTIAL, "D", "$D$ was read as a factor, and not as a derivative")


def _refuse_operator(first: Tree, second: Tree, scope: Scope) -> None:
    r"""As factors, the letters of `\Sigma x_i`, `D_x y` and `\mathcal{L}\{f\}` would commute."""
    found, letters = mention(first), letters_in(second)
    if found is None or found.sup or scope.is_taken(found.name) or scope.survey.has_transposes:
        return
    is_bracket = isinstance(second, t.Group)
    if found.name in (r"\Sigma", r"\Pi"):
        is_operator = bool(letters) and all(x.islower() and len(x) == 1 for x in letters)
    elif found.stem == "D":
        is_operator = source(found.sub) in "xyzt" if found.sub else is_bracket and "x" in letters
    else:
        is_operator = is_bracket and found.name in _TRANSFORMS
    if is_operator:
        raise refuse(first, f"${found.name}$ may be an operator: declare it, or write it out")


def _refuse_if_unclear(first: Tree, second: Tree) -> None:
    touch = first.span.end == second.span.start == first.span.start + 1
    if touch and isinstance(first, t.Name) and isinstance(second, t.Number) and not second.font:
        letter, digits = first.text, second.text
        advice = (
            rf"write ${letter}_{{{digits}}}$ for a name or ${letter} \cdot {digits}$ for a product"
        )
        raise ReadError(f"{letter}{digits} is not clear: {advice}", *t.spanning(first, second))
    if first == t.Name(first.span, "e", v.UPRIGHT) and isinstance(second, t.Number):
        raise ReadError(r"this may be a power of ten: write \cdot 10^n", *t.spanning(first, second))
    parts = t.children(second) if isinstance(second, t.Fraction) else []
    if parts and all(isinstance(x, t.Number) for x in (first, *parts)):
        message = r"this may be a mixed number: write + or $\cdot$ between its parts"
        raise ReadError(message, *t.spanning(first, second))


def _whole(factors: list[Expr | None], tree: Tree, scope: Scope) -> Expr:
    return multiplied(filled(factors, n.Product, tree, scope))


def _factor(trees: tuple[Tree, ...], scope: Scope) -> tuple[Expr | None, int]:
    """The first factor, which may take in the brackets after it; `None` for an ellipsis."""
    head = trees[0]
    if isinstance(head, t.Dots):
        return None, 1
    if len(trees) > 1 and differentials.is_sign(head, scope):
        return differentials.differential(head, trees[1], scope), 2
    group = bracket_of(trees[1]) if len(trees) > 1 else None
    if group and isinstance(head, t.Integral) and name_of(head.variable or head) in _MEASURES:
        raise refuse(head, "an integral by a function is not read: write its derivative")
    applied = None if group is None else _applied(head, group, trees[1], scope)
    if applied is None or group is None:
        return scope.read(head), 1
    scope.spans.append((applied, t.spanning(head, group)))
    return _under(applied, trees[1], scope), 2


def _under(call: Expr, tree: Tree, scope: Scope) -> Expr:
    """The call under the scripts that were written on its brackets."""
    if isinstance(tree, t.Script):
        return scripts.scripted(_under(call, tree.base, scope), tree, scope)
    if isinstance(tree, t.Factorial):
        return n.Apply("factorial", _under(call, tree.body, scope))
    return call


def _applied(head: Tree, group: t.Group, following: Tree, scope: Scope) -> Expr | None:
    plain = under_conjugate(head)
    if plain is not None and name_of(plain) in scope.survey.called and is_complex(plain, scope):
        return Conjugate(scope.read(t.product((plain, group))))
    applied = scope.apply(head, group)
    found = mention(head)
    if applied is not None or found is None:
        return applied
    if (value := _value_of_defined(found, head, group, scope)) is not None:
        return value
    if not _is_call(found, t.product((head, following)), group, scope):
        return None
    found, written = _without_assignments(found, arguments_of(group.body))
    found = derivatives.order_as_primes(found, scope)
    arguments = matrices.arguments(written, group, scope)
    if found.primes and not scope.is_taken(found.name, Role.FUNCTION):
        call = derivatives.primed_call(found, arguments, head, scope)
    elif found.sup is not None and source(found.sup) == "-1" and not _is_matrix_valued(found):
        return inverse_call(found, arguments, scope)
    elif (entry := names.entry_of_call(found, arguments, scope)) is not None:
        call = entry
    else:
        call = cancelled(names.call(found, arguments, scope), scope)
    if found.sup and (source(found.sup) in _ROMAN_ORDERS or _is_iterated(found.name, scope)):
        scope.guess(Doubt.PARTIAL, found.name, f"${source(head)}$ was read as a power")
    return call if found.sup is None else scripts.raised(call, found.sup, scope)


def _value_of_defined(found: Mention, head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    """After `y = x^2`, `y'(1)` is the slope at 1, and `y(1)` may be the value there."""
    name = Variable(replace(found, primes=0).name)
    place = group.body.body if isinstance(group.body, t.Signed) else group.body
    if name not in scope.bodies or group.opening != "(" or len(t.items(place)) > 1:
        return None
    variables = {x.name for x in free_variables(scope.bodies[name])}
    is_shifted = isinstance(place, t.Terms) and not variables.isdisjoint(
        {"x", "t"} & {*letters_in(place)}
    )
    if not variables or not (is_argument_list(place) or is_shifted):
        return None
    if scope.is_matrix(name.name) or scope.is_taken(found.name, Role.FUNCTION) or found.sup:
        return None
    is_known = name.name in scope.survey.primed and not scripts.primes_transpose(scope)
    whole = t.product((head, group))
    if (is_shifted or not is_known) and scope.chooses(
        Doubt.ROLE, whole, "a product", "a function's value"
    ):
        return None
    by = derivatives.sole_variable(name, whole, f"define ${name.name}(x)$", scope)
    value = derivatives.primed(name, found.primes, head, scope) if found.primes else name
    at = scope.read(group.body)
    return value if at == by else n.Where(value, by, at)


def _without_assignments(found: Mention, arguments: tuple[Tree, ...]) -> tuple[Mention, list[Tree]]:
    """`f(h = 1)` is at 1, and need not be the f of `f(g = 1)`."""
    keys: list[str] = []
    values = list(arguments)
    for at, argument in enumerate(arguments):
        match argument:
            case t.Chain(sides=(key, value), signs=(t.Sign(text="="),)) if not any(
                map(is_usual_index, letters_in(key))
            ):
                keys.append(source(key))
                values[at] = value
    return replace(found, stem=raised(found.stem, ", ".join(keys))) if keys else found, values


def _is_matrix_valued(found: Mention) -> bool:
    return found.letter.text in (*"ABHIJM", r"\Sigma") or found.letter.font == v.BOLD


def _is_call(found: Mention, tree: Tree, group: t.Group, scope: Scope) -> bool:
    name, survey = replace(found, primes=0).name, scope.survey
    if name in scope.bound or (found.primes == 1 and scripts.primes_transpose(scope)):
        return False
    keys = (name, found.name, lowered(found.stem, SLOT) if found.sub else name)
    is_function = any(scope.is_taken(key, Role.FUNCTION) for key in keys)
    is_value = scope.is_taken(name) or scope.is_matrix(found.stem, Role.SEQUENCE)
    if group.opening != "(":
        is_operator = names.is_word(found) and name not in survey.bare
        is_call = name in survey.bracketed or (
            group.opening == "[" and (is_function or is_operator)
        )
        return is_call and not is_value
    if is_function and not is_value:
        return True
    is_transposed = found.sup is not None and is_transpose(found.sup)
    if isinstance(group.body, t.Listing | t.Chain):
        return not (
            is_value and not is_function and bracket_of(t.factors(tree)[-1]) != t.factors(tree)[-1]
        )
    if any(name_of(part) == name for part in t.walk(group.body)) and not _is_nested(name, group):
        return False
    is_bare = is_value or name in survey.bare or name in survey.counts or name in ("e", r"\pi")
    is_place = is_argument_list(group.body) if name == r"\pi" else not letters_in(group.body)
    is_only_applied = t.factors(tree)[-1] == group and not (is_value or name in survey.bare)
    is_call = name != r"\pi" and (is_argument_list(group.body) or _is_function_name(found, scope))
    if is_place and is_only_applied and not (is_call or scope.reading.open):
        scope.guess(Doubt.PARTIAL, name, f"${name}$ may be a function that is not defined")
    if is_bare and not is_function and source(group.body).startswith(r"\Delta{"):
        return False  # the brackets of n (\Delta x)^2 only hold the name together
    if is_argument_list(group.body) and is_transposed and (not is_bare or _is_applied(name, scope)):
        return scope.chooses(Doubt.ROLE, tree, "a function's value, transposed", "a product")
    if is_argument_list(group.body) and not is_transposed:
        if is_function or _is_function_name(found, scope):
            return True
        inner = mention(group.body)  # the brackets of `(x_i)^T` may only hold the name together
        is_held = inner and inner.name != source(inner.letter) and t.factors(tree)[-1] != group
        if is_held and (found.sub or found.upper):
            return not scope.chooses(Doubt.ROLE, tree, "a product", "a function's value")
        if scope.reading.open if is_bare else is_held:
            return scope.chooses(Doubt.ROLE, tree, "a function's value", "a product")
        return not is_bare
    is_inverse = name in survey.called and found.sup is not None and source(found.sup) == "-1"
    if is_inverse and not is_bare:
        return True
    if is_transposed or (found.sup is not None and not _is_function_name(found, scope)):
        return False
    is_called = is_function or name in survey.called or found.stem in survey.primed
    if not is_bare and (is_called or _is_function_name(found, scope)):
        return True
    is_sum = isinstance(group.body, t.Terms)
    is_sigmoid = name == r"\sigma" and not is_bare
    if is_sigmoid or (is_called and not is_sum):
        return scope.chooses(Doubt.ROLE, tree, "a function's value", "a product")
    if is_bare and not is_called and not _is_function_name(found, scope):
        return False
    is_even = name in _SIGNALS or (name in _KERNELS and _is_lag(group.body))
    standing = Standing.EVEN if is_even and not is_bare else Standing.REMOTE
    return not scope.chooses(Doubt.ROLE, tree, "a product", "a function's value", standing)


def _is_lag(tree: Tree) -> bool:
    match tree:
        case t.Terms(terms=(first, t.Signed(sign=t.Sign(text="-"), body=second))):
            return all(x and x.sup is None for x in map(mention, (first, second)))
    return False


def _is_applied(name: str, scope: Scope) -> bool:
    return any(is_argument_list(x.body) for x in scope.survey.brackets_after(name))


def _is_iterated(name: str, scope: Scope) -> bool:
    """Beside `f(f(x))`, `f^2(x)` may be that."""
    return any(_is_nested(name, x) for x in scope.survey.brackets_after(name))


def _is_nested(name: str, group: t.Group) -> bool:
    """As in `f(f(x))`."""
    inner = t.factors(t.unbraced(group.body))
    is_same = name_of(inner[0]) in (name, raised(name, "-1"))
    return len(inner) == 2 and is_same and bracket_of(inner[1]) is not None


def _is_function_name(found: Mention, scope: Scope) -> bool:
    is_usual = found.letter.text in v.FUNCTION_LETTERS or names.is_word(found)
    return is_usual and not scope.is_taken(found.name)

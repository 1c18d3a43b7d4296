"""Where an operator stops, when the parser gave it the rest of the term."""

from dataclasses import replace
from itertools import pairwise

from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.naming import Mention, letter_of, letters_in, mention
from symcheck.latex.printer import source
from symcheck.latex.reading import Choice, Doubt, Standing
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.survey import bracket_of, is_argument_list, summed_letters
from symcheck.latex.tree import Tree

_Operator = t.BigOperator | t.Derivative
_ANGLES = frozenset({"x", "y", "t", r"\theta", r"\phi", r"\varphi", r"\psi", r"\alpha", r"\beta"})


def unbound(tree: Tree) -> set[str]:
    """The letters that no sum inside the tree binds."""
    if letter := letter_of(tree):
        return {letter}
    found = set().union(*map(unbound, t.children(tree)))
    if isinstance(tree, t.BigOperator):
        return found - set(summed_letters(tree.sub)) if tree.sub else set()
    return found


def shorter_product(tree: t.BigOperator, indices: set[str], scope: Scope) -> Tree | None:
    r"""In `\prod_i x_i \cdot c` and `\prod_i x_i \prod_i y_i`, the end is not under the sign."""
    body = tree.body
    if not isinstance(body, t.Product):
        return None
    uses = [at for at, factor in enumerate(body.factors) if indices & unbound(factor)]
    cut = uses[-1] + 1 if uses else len(body.factors) - isinstance(body.factors[-1], t.BigOperator)
    while cut < len(body.factors) and _is_argument(body, cut):
        cut += 1
    if cut == len(body.factors):
        return None
    if isinstance(body.factors[cut], t.BigOperator):
        return _cut(tree, cut)
    signs = [sign.text for sign in body.signs]
    dots = [at + 1 for at, sign in enumerate(signs) if sign in (r"\cdot", r"\times")]
    if cut == 1 and isinstance(body.factors[0], t.Group) and signs[0] != "/":
        return _chosen(tree, cut, True, scope)
    later = [at for at in dots if at >= cut]
    if later:
        return _chosen(tree, later[0], later == dots, scope)
    if isinstance(body.factors[-1], t.BigOperator):
        return _cut(tree, len(body.factors) - 1)
    return _chosen(tree, cut, False, scope)


def _is_argument(body: t.Product, at: int) -> bool:
    is_beside = not body.signs[at - 1].text
    is_name = isinstance(body.factors[at - 1], t.Name | t.Script)
    return is_beside and is_name and isinstance(body.factors[at], t.Group)


def shorter_derivative(tree: t.Derivative, scope: Scope) -> Tree | None:
    r"""`\frac{d}{dx} f \cdot g` is how a product rule is written."""
    body = tree.body
    if not tree.prefix or not isinstance(body, t.Product):
        return None
    for at, (sign, factor) in enumerate(zip(body.signs, body.factors[1:], strict=True), start=1):
        if isinstance(factor, t.Derivative):
            return _chosen(tree, at, True, scope)
        if sign.text == "/" and not is_only_one(tree, scope):  # as in the slope of a logarithm
            return _chosen(tree, at, False, scope)
        if sign.text in (r"\cdot", r"\times") and not _is_coefficient(body.factors[:at]):
            standing = Standing.EVEN if is_only_one(tree, scope) else Standing.REMOTE
            return _cut(tree, at) if _ends_before(factor, tree, True, scope, standing) else None
    opens = body.factors[0]
    is_closed = isinstance(opens, t.Group) and opens.opening in ("(", "[", r"\{")
    if is_closed and not body.signs[0].text and bracket_of(body.factors[1]) is None:
        is_odd = _has_needless_brackets(opens, tree) or body.factors[1:] == tree.variables
        standing = Standing.EVEN if is_odd and is_only_one(tree, scope) else Standing.REMOTE
        return (
            _cut(tree, 1) if _ends_before(body.factors[1], tree, False, scope, standing) else None
        )
    return None


def _has_needless_brackets(factor: Tree, slope: t.Derivative) -> bool:
    r"""Those of `\frac{d}{dx} (x^2) x` may be there to show what is differentiated."""
    varied = {letter for by in slope.variables for letter in letters_in(by)}
    is_term = isinstance(factor, t.Group) and not isinstance(factor.body, t.Terms | t.Signed)
    return is_term and not varied.isdisjoint(letters_in(factor))


def is_only_one(tree: _Operator, scope: Scope) -> bool:
    """Whether the claim works the operator out, and is no rule with several of its kind."""
    parts = [x for each in scope.claimed for x in t.walk(each)]
    is_primed = any(isinstance(x, t.Script) and x.primes for x in parts)
    return sum(type(x) is type(tree) for x in parts) == 1 and not is_primed


def longer_argument(tree: t.Product, scope: Scope) -> Tree | None:
    r"""An argument may run on: over the slash of `\sin \pi/2`, or the factors of `\log a \, b`."""
    for at, (sign, after) in enumerate(zip(tree.signs, tree.factors[1:], strict=True)):
        head = tree.factors[at]
        if not isinstance(head, t.Function):
            continue
        is_log, is_slash = head.name.text in (r"\log", r"\ln"), sign.text == "/"
        is_open = not sign.text and (is_log or head.name.text == r"\tr")
        if isinstance(head.argument, t.Group) and not is_open:
            continue
        if any(isinstance(x, t.Function | _Operator) for x in t.walk(after)) and not (
            is_log and source(after).startswith(r"\exp")
        ):
            continue
        # Nobody means the logarithm of 1, or the sine of a whole multiple of pi, over something.
        last = source(t.factors(head.argument)[-1])
        is_likely = is_slash and (source(head.argument) == "1" if is_log else last == r"\pi")
        usual = f"if ${source(after)}$ is {'inside' if is_likely else 'outside'} ${source(head)}$"
        if scope.keeps_usual(Choice(Standing.REMOTE, usual, "if not", "add brackets")) == is_likely:
            end = at + 2 if is_slash else len(tree.factors)
            inside = t.product(
                (head.argument, *tree.factors[at + 1 : end]), tree.signs[at : end - 1]
            )
            longer = replace(head, span=t.spanning(head, inside), argument=_bracketed(inside))
            return with_one(tree, at, end, longer)
    return None


def longer_divisor(tree: t.Product, scope: Scope) -> Tree | None:
    """All that stands side by side after a slash may divide, as in `n!/k! (n - k)!`."""
    signs = [sign.text for sign in tree.signs]
    if "///" in "".join(x or " " for x in signs):
        raise refuse(tree, "this may be a quotient of quotients: add brackets")
    for at in (at for at, pair in enumerate(pairwise(signs), 1) if pair == ("/", "")):
        end = next((x + 1 for x in range(at, len(signs)) if signs[x]), len(tree.factors))
        end = next((x for x in range(at + 2, end) if isinstance(tree.factors[x], t.Function)), end)
        if any(isinstance(x, _Operator | t.Integral | t.Dots) for x in tree.factors[at:end]):
            continue
        below = t.product(tree.factors[at:end])
        usual, rival = f"if only ${source(tree.factors[at])}$ divides", f"if ${source(below)}$ does"
        if not scope.keeps_usual(Choice(Standing.REMOTE, usual, rival, "add brackets")):
            return with_one(tree, at, end, _bracketed(below))
    return None


def with_one(tree: t.Product, start: int, end: int, factor: Tree) -> Tree:
    """With one factor in place of a run of them."""
    factors = (*tree.factors[:start], factor, *tree.factors[end:])
    return t.product(factors, tree.signs[:start] + tree.signs[end - 1 :])


def _bracketed(tree: Tree) -> t.Group:
    return t.Group(tree.span, "(", tree, ")")


def longer_bar(parts: list[Tree], scope: Scope) -> list[Tree]:
    """The bar of `x^2 + x |_0^1` is also on the terms before it that have its variable."""
    for at, term in enumerate(parts):
        bar = term.body if isinstance(term, t.Signed) else term
        if not (isinstance(bar, t.Evaluated) and bar.sub and bar.sup):
            continue
        ends = (x.sides[-1] if isinstance(x, t.Chain) else x for x in (bar.sub, bar.sup))
        varied = (unbound(bar.body) & _ANGLES).difference(*map(letters_in, ends))
        first = at
        while first and varied & unbound(parts[first - 1]) and not _has_ends(parts[first - 1]):
            first -= 1
        is_fenced = bar.span.start < bar.body.span.start
        if first == at or is_fenced or isinstance(bar.body, t.Group):
            continue
        if scope.chooses(Doubt.REACH, bar, "taking in the terms before it", "one term"):
            last = replace(term, body=bar.body) if isinstance(term, t.Signed) else bar.body
            body = t.Terms(t.spanning(parts[first], last), (*parts[first:at], last))
            longer = replace(bar, span=t.spanning(body, bar), body=body)
            return [*parts[:first], longer, *longer_bar(parts[at + 1 :], scope)]
    return parts


def _has_ends(term: Tree) -> bool:
    return any(
        isinstance(x, t.Integral | t.Evaluated)
        or (isinstance(x, t.Script) and x.sub and isinstance(x.base, t.Group))
        for x in t.walk(term)
    )


def shorter_logarithm(tree: t.Function, scope: Scope) -> Tree | None:
    r"""`\log \frac{a}{b} (b - a)` and `\log p(x) q(x)` may end after their first factor."""
    body = tree.argument
    if isinstance(body, t.Product) and (cut := _end_before_brackets(tree, body, scope)):
        return _closed(tree, body, cut)
    if isinstance(body, t.Product) and _starts_anew(tree, body):
        return _closed(tree, body, 1) if _ends_before(body.factors[1], tree, False, scope) else None
    if tree.name.text not in (r"\log", r"\ln") or not isinstance(body, t.Product):
        return None
    first, cut = body.factors[0], 2 if _is_argument(body, 1) else 1
    if cut == len(body.factors) or (cut == 1 and not isinstance(first, t.Fraction)):
        return None
    is_likely = isinstance(first, t.Fraction) and source(first.numerator) != "1"
    if not _ends_before(body.factors[cut], tree, is_likely, scope):
        return None
    return _closed(tree, body, cut)


def _starts_anew(tree: t.Function, body: t.Product) -> bool:
    r"""As the second factors of `\cos x^2 2x` and `\sin x e^x` may."""
    first, second, *_ = body.factors
    is_exponential = source(second).startswith("e^") and tree.name.text not in (r"\log", r"\ln")
    return bool(letters_in(first)) and (isinstance(second, t.Number) or is_exponential)


def _end_before_brackets(tree: t.Function, body: t.Product, scope: Scope) -> int | None:
    r"""`\cos\theta (a - 1)` may end with its angle, and `\cos\omega (t - s)` may not."""
    cut = next((at for at, factor in enumerate(body.factors[:3]) if bracket_of(factor)), 0)
    group, found = bracket_of(body.factors[cut]), mention(body.factors[cut - 1])
    if not cut or group is None or any(sign.text for sign in body.signs[:cut]):
        return None
    is_log = tree.name.text in (r"\log", r"\ln")
    if is_argument_list(group.body) or (found and _takes_brackets(found, is_log, scope)):
        return None
    angle = t.product(body.factors[:cut])
    parts = (part for whole in scope.survey.trees for part in t.walk(whole))
    if not is_log and any(isinstance(x, t.Function) and x.argument == angle for x in parts):
        return cut if _ends_before(group, tree, True, scope) else None
    is_even = not is_log and found is not None and found.letter.text in _ANGLES
    short, long = f"ending before ${source(group)}$", "taking in all its factors"
    standing = Standing.EVEN if is_even else Standing.REMOTE
    return None if scope.chooses(Doubt.REACH, tree, long, short, standing) else cut


def _takes_brackets(found: Mention, is_log: bool, scope: Scope) -> bool:
    if found.name in scope.survey.called or found.name == r"\pi":
        return True
    if is_log:
        return found.letter.text not in ("x", "t")
    return found.letter.text in v.FUNCTION_LETTERS - _ANGLES


def _closed(tree: t.Function, body: t.Product, cut: int) -> Tree:
    inside = t.product(body.factors[:cut])
    closed = replace(tree, argument=_bracketed(inside))
    return t.product((closed, *body.factors[cut:]))


def _is_coefficient(factors: tuple[Tree, ...]) -> bool:
    return not any(isinstance(part, t.Name) for factor in factors for part in t.walk(factor))


def _chosen(tree: _Operator, cut: int, is_likely: bool, scope: Scope) -> Tree | None:
    assert isinstance(tree.body, t.Product)
    return _cut(tree, cut) if _ends_before(tree.body.factors[cut], tree, is_likely, scope) else None


def _ends_before(
    factor: Tree, tree: Tree, is_likely: bool, scope: Scope, standing: Standing = Standing.REMOTE
) -> bool:
    short, long = f"ending before ${source(factor)}$", "taking in all its factors"
    if is_likely:
        return scope.chooses(Doubt.REACH, tree, short, long, standing)
    return not scope.chooses(Doubt.REACH, tree, long, short, standing)


def _cut(tree: _Operator, cut: int) -> Tree:
    body = tree.body
    assert isinstance(body, t.Product)
    factors, signs = body.factors, body.signs
    inside = t.product(factors[:cut], signs[: cut - 1])
    span = t.Span(tree.span.start, inside.span.end)
    closed = t.Group(span, "{", replace(tree, span=span, body=t.Group(span, "{", inside, "}")), "}")
    return t.product((closed, *factors[cut:]), signs[cut - 1 :])

r"""Shorthand for functions, written out: `\dot{x}` as a derivative, and `(f + g)(x)` pointwise."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.naming import letter_of, letters_in, mention, name_of
from symcheck.latex.series import with_series
from symcheck.latex.survey import bracket_of, is_argument_list
from symcheck.latex.tree import Tree

_DOTS = {r"\dot": 1, r"\ddot": 2, r"\dddot": 3}
OPTIMA = (r"\argmin", r"\argmax", r"\min", r"\max", r"\inf", r"\sup")


def writing_out(trees: Sequence[Tree], is_note: bool) -> Callable[[Tree], Tree]:
    parts = [part for tree in trees for part in t.walk(tree)]
    changes: list[Callable[[Tree], Tree]] = []
    if _has_rates(parts, is_note):
        changes.append(_with_derivatives)
    if any(isinstance(x, t.BigOperator) and x.name.text in OPTIMA for x in parts):
        changes.append(with_whole_objectives)
    if any(isinstance(x, t.Dots) for x in parts):
        indices = [x for x in "kjil" if not any(x in letters_in(tree) for tree in trees)]
        changes += [partial(with_series, index=x) for x in indices[:1]]
    pairs = [pair for part in parts if isinstance(part, t.Product) for pair in _applications(part)]
    if pairs and (not is_note or any(isinstance(_unprimed(x), t.Group) for x, _ in pairs)):
        heads = (mention(head) for head, group in pairs if _is_call(head, group))
        called = {replace(found, primes=0).name for found in heads if found}
        spare = [x for x in "suzrq" if not any(x in letters_in(tree) for tree in trees)]
        is_needed = any(_is_function(_unprimed(head), group, called) for head, group in pairs)
        kinds = [_with_argument] * (not is_note) + [_pointwise] * is_needed
        changes += [partial(kind, called=called, spare=x) for x in spare[:1] for kind in kinds]

    def written_out(tree: Tree) -> Tree:
        for change in changes:
            tree = change(tree)
        return tree

    return written_out


@t.remembered
def with_whole_objectives(tree: Tree) -> Tree:
    r"""In `\min_x f(x) + g(x)` the second term has the variable, so it is minimised too."""
    tree = t.rebuild(tree, with_whole_objectives)
    terms = tree.terms if isinstance(tree, t.Terms) else ()
    for at, term in enumerate(terms[:-1]):
        last = term.body if isinstance(term, t.Signed) else term
        if not (isinstance(last, t.BigOperator) and last.name.text in OPTIMA and last.sub):
            continue
        subjects = [x.sides[0] if isinstance(x, t.Chain) else x for x in t.items(last.sub)]
        if any(_is_free(x, later) for x in subjects for later in terms[at + 1 :]):
            body = t.Terms(t.spanning(last.body, terms[-1]), (last.body, *terms[at + 1 :]))
            whole: Tree = replace(last, span=t.spanning(last, body), body=body)
            whole = replace(term, body=whole) if isinstance(term, t.Signed) else whole
            return t.Terms(tree.span, (*terms[:at], whole)) if at else whole
    return tree


def _is_free(subject: Tree, tree: Tree) -> bool:
    if isinstance(tree, t.BigOperator) and tree.sub and subject in t.walk(tree.sub):
        return False
    return tree == subject or any(_is_free(subject, part) for part in t.children(tree))


def _is_call(head: Tree, group: t.Group) -> bool:
    return is_argument_list(group.body) or name_of(head) in ("f", "g")


def _has_rates(parts: list[Tree], is_note: bool) -> bool:
    r"""Not where `\dot{q}` is a coordinate, or where a note never mentions the time."""
    if not any(map(_dots, parts)):
        return False
    derivatives = [x for x in parts if isinstance(x, t.Derivative)]
    varied = [by for x in derivatives for by in x.variables]
    declared = [x.sides[0] for x in parts if isinstance(x, t.Chain) and x.signs[0].text == r"\in"]
    is_coordinate = any(_dots(x) for tree in (*varied, *declared) for x in t.walk(tree))
    if "t" in map(letter_of, varied):
        return True
    return not is_coordinate and (not is_note or "t" in map(letter_of, parts))


def _dots(tree: Tree) -> int:
    return _DOTS.get(tree.accent, 0) if isinstance(tree, t.Accent) else 0


def _undotted(tree: Tree) -> tuple[Tree, int]:
    """A name without its dots and its exponent, and how many dots it had."""
    if isinstance(tree, t.Accent) and _dots(tree):
        return tree.body, _dots(tree)
    if isinstance(tree, t.Script) and isinstance(tree.base, t.Accent) and _dots(tree.base):
        body = tree.base.body
        return (body if tree.sub is None else t.Script(tree.span, body, tree.sub)), _dots(tree.base)
    return tree, 0


def _with_derivatives(tree: Tree) -> Tree:
    if isinstance(tree, t.Product):
        calls = [head for head, group in _applications(tree) if is_argument_list(group.body)]
        factors = (_as_primed(x) if any(x is y for y in calls) else x for x in tree.factors)
        tree = replace(tree, factors=tuple(factors))
    body, order = _undotted(tree)
    if not order:
        return t.rebuild(tree, _with_derivatives)
    span = tree.span
    times = t.Number(span, str(order)) if order > 1 else None
    rate = t.Derivative(span, "d", _with_derivatives(body), (t.Name(span, "t"),), times)
    closed = t.Group(span, "{", rate, "}")
    has_more = isinstance(tree, t.Script) and (tree.sup is not None or tree.primes)
    return replace(tree, base=closed, sub=None) if has_more and type(tree) is t.Script else closed


def _as_primed(head: Tree) -> Tree:
    r"""`\dot{x}(0)` is `x'(0)`."""
    body, order = _undotted(head)
    if not order:
        return head
    if isinstance(head, t.Script) and isinstance(head.base, t.Accent):
        return replace(head, base=head.base.body, primes=head.primes + order)
    return t.Script(head.span, body, primes=order)


def _applications(tree: t.Product) -> list[tuple[Tree, t.Group]]:
    """Each factor that stands just before round brackets, and those brackets."""
    pairs = zip(tree.factors, tree.signs, map(bracket_of, tree.factors[1:]), strict=False)
    return [
        (x, group) for x, sign, group in pairs if group and group.opening == "(" and not sign.text
    ]


def _unprimed(head: Tree) -> Tree:
    is_primed = isinstance(head, t.Script) and head.sub is None and head.sup is None
    return head.base if isinstance(head, t.Script) and is_primed else head


def _with_argument(tree: Tree, called: set[str], spare: str) -> Tree:
    """An equation between functions, as `h = f + g` is, holds at every argument."""
    if not isinstance(tree, t.Chain) or [sign.text for sign in tree.signs] != ["="]:
        return tree
    name, body = tree.sides
    place = t.Group(name.span, "(", t.Name(name.span, spare), ")")
    closed = t.Group(body.span, "(", body, ")")
    if name_of(name) not in called or not _is_function(closed, place, called):
        return tree
    sides = t.product((name, place)), _applied(body, place, called)
    return replace(tree, sides=sides, signs=(replace(tree.signs[0], text=":="),))


def _pointwise(tree: Tree, called: set[str], spare: str) -> Tree:
    tree = t.rebuild(tree, partial(_pointwise, called=called, spare=spare))
    if not isinstance(tree, t.Product):
        return tree
    for head, group in _applications(tree):
        at = next(at for at, factor in enumerate(tree.factors) if factor is head)
        body = _unprimed(head)
        if not isinstance(body, t.Group) or tree.factors[at + 1] is not group:
            continue
        if _is_function(body, group, called):
            primes = head.primes if isinstance(head, t.Script) else 0
            value = _value(body, primes, group, called, t.Name(head.span, spare))
            factors = (*tree.factors[:at], value, *tree.factors[at + 2 :])
            rest = t.product(factors, (*tree.signs[:at], *tree.signs[at + 1 :]))
            return _pointwise(rest, called, spare)
    return tree


def _is_function(body: Tree, place: t.Group, called: set[str]) -> bool:
    """Whether brackets hold functions that have no arguments yet, which the next ones supply."""
    if not isinstance(body, t.Group) or body.opening != "(":
        return False
    parts = list(t.walk(body))
    if any(isinstance(x, t.Product) and _applications(x) for x in parts):
        return False
    names = [found for found in map(mention, parts) if found]
    has_function = any(x.name in called and x.letter.text not in ("p", "P", "E") for x in names)
    if any(isinstance(x, t.Sign) and x.text == r"\circ" for x in parts):
        return has_function or all(x.letter.text in v.FUNCTION_LETTERS for x in names)
    is_new = set(letters_in(body)).isdisjoint(letters_in(place.body))
    is_place = mention(body.body) is not None or (is_new and is_argument_list(place.body))
    return has_function and is_place


def _value(body: t.Group, primes: int, place: t.Group, called: set[str], spare: t.Name) -> Tree:
    span = t.spanning(body, place)
    if not primes:
        return replace(body, span=span, body=_applied(body.body, place, called))
    inner = replace(body, body=_applied(body.body, replace(place, body=spare), called))
    order = t.Number(span, str(primes)) if primes > 1 else None
    slope = t.Derivative(span, "d", inner, (spare,), order)
    at = t.Chain(place.span, (spare, place.body), (t.Sign(place.span, "="),))
    return t.Group(span, "{", t.Evaluated(span, slope, at), "}")


def _applied(tree: Tree, place: t.Group, called: set[str]) -> Tree:
    if isinstance(tree, t.Infix) and tree.sign.text == r"\circ":
        inner = replace(place, body=_applied(tree.right, place, called))
        return _applied(tree.left, inner, called)
    found = mention(tree)
    if found is None:
        return t.rebuild(tree, partial(_applied, place=place, called=called))
    if replace(found, primes=0).name not in called and found.letter.text not in ("f", "g"):
        return tree
    return t.Group(tree.span, "{", t.product((tree, place)), "}")

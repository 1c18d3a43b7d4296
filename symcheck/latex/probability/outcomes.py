r"""What stands inside `p(...)`: values, equations, inequalities, runs of a sequence and events."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Outcome, Role
from symcheck.core.probability import terms
from symcheck.core.probability.terms import random_parts
from symcheck.latex import drafts as d
from symcheck.latex import tree as t
from symcheck.latex.naming import Mention, mention
from symcheck.latex.printer import source
from symcheck.latex.probability.usage import is_capital, separator, usage
from symcheck.latex.rules.conditions import RELATIONS, condition
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.survey import arguments_of
from symcheck.latex.tree import Tree

MOST_EVENTS = 5
EVENTS = tuple("ABCDEFH")
_VARIABLES = tuple("WXYZ")
_COMPLEMENTS = ("c", "C", r"\mathrm{c}", r"\mathrm{C}", r"\complement")


@dataclass(frozen=True)
class Item:
    """Drafts of a quantity and its value; or, with no value, of an indicator's mean."""

    subject: Expr
    value: Expr | None


def sides(body: Tree) -> tuple[list[Tree], list[Tree]]:
    """What is asked and what is given. A parameter after a semicolon counts as given."""
    if separator(body) not in (r"\mid", ";"):
        return list(t.items(body)), []
    assert isinstance(body, t.Listing)
    asked, given = sides(body.items[0])
    return asked, [*given, *(part for item in body.items[1:] for part in arguments_of(item))]


def items(trees: Sequence[Tree], scope: Scope) -> list[Item]:
    found: list[Item] = []
    rest = list(trees)
    while rest:
        dots = next((at for at, tree in enumerate(rest[:4]) if isinstance(tree, t.Dots)), 0)
        if dots and len(rest) > dots + 1 and _is_one_sequence([*rest[:dots], rest[dots + 1]]):
            found.append(_run(rest[0], rest[dots + 1], scope))
            del rest[: dots + 2]
        else:
            found.append(item(rest.pop(0), scope))
    return found


def _is_one_sequence(trees: Sequence[Tree]) -> bool:
    found = [mention(tree) for tree in trees]
    named = [x for x in found if x and x.sub and x.sup is None]
    numbers = [int(text) for x in named[:-1] if x.sub and (text := source(x.sub)).isdigit()]
    is_in_steps = all(abs(a - b) == 1 for a, b in pairwise(numbers))
    return len(named) == len(found) and len({*map(_stem, named)}) == 1 and is_in_steps


def _stem(found: Mention) -> str:
    return replace(found, sub=None).name


def _run(first: Tree, last: Tree, scope: Scope) -> Item:
    start, end = mention(first), mention(last)
    assert start and start.sub and end and end.sub
    return _slice(_stem(start), start.sub, end.sub, scope)


def _slice(name: str, first: Tree, last: Tree, scope: Scope) -> Item:
    whole = scope.variable(terms.slice_name(name), Role.SEQUENCE)
    if source(last) in ("0", "1"):
        first, last = last, first
    run = n.Member(whole, scope.read(first), scope.read(last))
    return Item(run, run)


def item(tree: Tree, scope: Scope) -> Item:
    found = mention(tree)
    if found and isinstance(found.sub, t.Listing) and separator(found.sub) == ":":
        if found.sup is not None:
            raise refuse(found.sup, "a power of a run such as x_{1:n} is not read")
        return _slice(_stem(found), found.sub.items[0], found.sub.items[-1], scope)
    if not isinstance(tree, t.Chain):
        value = value_of(tree, scope)
        return Item(value, value)
    for part in t.walk(tree):
        if source(part) in _VARIABLES and not scope.is_matrix(source(part)):
            quantity(part, scope)
    subject = tree.sides[0]
    if [sign.text for sign in tree.signs] == ["="] and mention(subject):
        return Item(quantity(subject, scope), value_of(tree.sides[1], scope))
    if len(tree.sides) == 3 and is_capital(tree.sides[1]):
        subject = tree.sides[1]
    if is_capital(subject):
        quantity(subject, scope)
    return Item(n.Expectation(condition(tree, scope)), None)


def value_of(tree: Tree, scope: Scope) -> Expr:
    r"""Words are names here, and so are `e` and `\pi`."""
    is_name = isinstance(tree, t.Words | t.Sign) or source(tree) in ("e", r"\pi", "I")
    return scope.variable(source(tree)) if is_name else scope.read(tree)


def quantity(tree: Tree, scope: Scope) -> Expr:
    """A capital that takes a value is a random variable."""
    draft = value_of(tree, scope)
    if is_capital(tree):
        declare_random(draft, scope)
    return draft


def declare_random(draft: Expr, scope: Scope) -> None:
    name = d.named(draft)
    if name is not None and name.role is not Role.FUNCTION and d.LOCAL not in name.name:
        scope.declare(name, random=True)


def later(
    build: Callable[..., Expr],
    groups: Sequence[Sequence[Item]],
    others: Sequence[Expr],
    scope: Scope,
    like: Expr | None = None,
) -> Expr:
    """A draft of `build(*groups, *others)`, where each item is an outcome or an indicator."""
    flat = [part for group in groups for x in group for part in (x.subject, x.value or n.ZERO)]

    def settle(*parts: Expr) -> Expr:
        pairs = iter(zip(parts[: len(flat) : 2], parts[1 : len(flat) : 2], strict=True))
        settled = [[_settled(x, *next(pairs)) for x in group] for group in groups]
        return build(*settled, *parts[len(flat) :])

    return scope.later(settle, *flat, *others, like=like)


def _settled(written: Item, subject: Expr, value: Expr) -> Expr:
    if written.value is None:
        return subject.body
    found = terms.outcome(subject, value)
    if (
        value != subject
        and random_parts(value)
        and random_parts(subject)
        and not terms.is_own(found)
    ):
        return n.Indicator(subject, n.Relation.EQ, value)
    return found


def plain(parts: Sequence[Expr]) -> list[Outcome]:
    if not all(isinstance(part, Outcome) for part in parts):
        raise Unsupported("only values and equations such as $X = x$ are read here")
    return list(parts)


# An event as a sum of intersections, each with its coefficient.
Expansion = dict[tuple[Tree, ...], int]


def defined(tree: Tree, scope: Scope, inside: tuple[str, ...] = ()) -> Tree:
    """With `A^c` for the `B` of a given `B = A^c`."""
    name = source(tree)
    meaning = usage(scope).events.get(name)
    if meaning is not None and name not in inside and is_an_event(meaning):
        return t.Group(tree.span, "(", defined(meaning, scope, (*inside, name)), ")")
    if isinstance(tree, t.Infix):
        left, right = (defined(part, scope, inside) for part in (tree.left, tree.right))
        return replace(tree, left=left, right=right)
    if isinstance(tree, t.Group):
        return replace(tree, body=defined(tree.body, scope, inside))
    if (inner := _negated(tree, True)) is not None and not isinstance(tree, t.Sign):
        meaning = defined(inner, scope, inside)
        return tree if meaning == inner else t.product((t.Name(tree.span, r"\neg"), meaning))
    parts = t.factors(tree)
    if isinstance(tree, t.Product) and all(is_capital(x) or _negated(x, True) for x in parts):
        return replace(tree, factors=tuple(defined(part, scope, inside) for part in parts))
    return tree


def is_an_event(tree: Tree) -> bool:
    return source(tree) in EVENTS or _event(tree, True) != {(tree,): 1}


def expanded(trees: Sequence[Tree], is_event: bool) -> Expansion:
    """By inclusion and exclusion. Only among events does a bar or a prime mean "not"."""
    result: Expansion = {(): 1}
    for tree in trees:
        result = _both(result, _event(tree, is_event))
        if len(result) > 2**MOST_EVENTS:
            raise refuse(tree, f"at most {MOST_EVENTS} events can be combined")
    return result


def _event(tree: Tree, is_event: bool) -> Expansion:
    if isinstance(tree, t.Group) and tree.opening in ("(", "[", r"\{", "{"):
        return expanded(t.items(tree.body), is_event)
    tree = _regrouped(tree) if isinstance(tree, t.Chain) else _joint(tree) or tree
    if isinstance(tree, t.Infix) and tree.sign.text in _CONNECTIVES:
        left, right = (_event(part, True) for part in (tree.left, tree.right))
        if len(left) * len(right) > 2**MOST_EVENTS:
            raise refuse(tree, f"at most {MOST_EVENTS} events can be combined")
        return _CONNECTIVES[tree.sign.text](left, right)
    if (inner := _negated(tree, is_event)) is not None:
        return _not(_event(inner, True))
    if source(tree) == r"\emptyset":
        return {}
    if is_event and source(tree) == r"\Omega":
        return {(): 1}
    parts = t.factors(tree)
    if is_event and len(parts) > 1 and all(is_capital(x) or _negated(x, True) for x in parts):
        return expanded(parts, is_event)
    return {(tree,): 1}


def _regrouped(chain: t.Chain) -> Tree:
    r"""In `X = 1 \vee Y = 2`, the sign joins the relations and not the sides next to it."""
    joints = {at: x for at, side in enumerate(chain.sides[1:-1], 1) if (x := _joint(side))}
    if {_CONNECTIVES[joint.sign.text] for joint in joints.values()} not in ({_both}, {_either}):
        return chain
    if any(sign.text not in RELATIONS for sign in chain.signs):  # the sides may be sets
        return chain
    at, joint = next(iter(joints.items()))
    left = t.Chain(chain.span, (*chain.sides[:at], joint.left), chain.signs[:at])
    right = t.Chain(chain.span, (joint.right, *chain.sides[at + 1 :]), chain.signs[at:])
    return replace(joint, left=left, right=right)


def _joint(side: Tree) -> t.Infix | None:
    match t.factors(side):
        case (t.Infix() as joint,) if joint.sign.text in _CONNECTIVES:
            return joint
        case (left, t.Words(text=word), right) if word.strip() == "or":
            return t.Infix(side.span, left, t.Sign(side.span, r"\vee"), right)
    return None


def _negated(tree: Tree, is_event: bool) -> Tree | None:
    if isinstance(tree, t.Sign) and tree.text == "-":  # the result of a test
        return replace(tree, text="+")
    first, *rest = t.factors(tree)
    if rest and source(first) == r"\neg":
        return t.product(tuple(rest))
    if isinstance(tree, t.Script) and tree.sup is not None and source(tree.sup) in _COMPLEMENTS:
        base = tree.base if tree.sub is None else replace(tree, sup=None)
        return base if (is_event or is_capital(base)) and not tree.primes else None
    if isinstance(tree, t.Script) and tree.primes and tree.sup is None and is_event:
        is_bare = tree.primes == 1 and tree.sub is None
        base = tree.base if is_bare else replace(tree, primes=tree.primes - 1)
        found = mention(base)
        return base if isinstance(base, t.Group) or (found and found.stem in EVENTS) else None
    if isinstance(tree, t.Accent) and tree.accent == r"\bar" and is_event:
        return tree.body if is_capital(tree.body) or isinstance(tree.body, t.Infix) else None
    return None


def _added(*parts: tuple[int, Expansion]) -> Expansion:
    total: Expansion = {}
    for scale, expansion in parts:
        for events, count in expansion.items():
            key = next((seen for seen in total if {*seen} == {*events}), events)
            total[key] = total.get(key, 0) + scale * count
    return {events: count for events, count in total.items() if count}


def _both(left: Expansion, right: Expansion) -> Expansion:
    return _added(
        *(
            (a * b, {(*these, *(x for x in those if x not in these or isinstance(x, t.Dots))): 1})
            for these, a in left.items()
            for those, b in right.items()
        )
    )


def _not(event: Expansion) -> Expansion:
    return _added((1, {(): 1}), (-1, event))


def _either(left: Expansion, right: Expansion) -> Expansion:
    return _added((1, left), (1, right), (-1, _both(left, right)))


_CONNECTIVES: dict[str, Callable[[Expansion, Expansion], Expansion]] = {
    **dict.fromkeys([r"\cap", r"\wedge"], _both),
    **dict.fromkeys([r"\cup", r"\vee"], _either),
    r"\setminus": lambda left, right: _both(left, _not(right)),
}

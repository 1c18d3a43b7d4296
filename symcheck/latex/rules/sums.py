"""Terms, and sums and products over an index."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, ZERO, Expr, Relation, Role
from symcheck.latex import tree as t
from symcheck.latex.naming import is_usual_index, letter_of, letters_in, mention
from symcheck.latex.printer import source
from symcheck.latex.reading import Choice, Doubt, Standing
from symcheck.latex.rules import calculus, extrema, orders, pointwise
from symcheck.latex.rules.conditions import condition, multiplied
from symcheck.latex.rules.ellipses import filled
from symcheck.latex.rules.lists import (
    OF_LISTED,
    listed_parts,
    one_for_each_list,
    over_listed_values,
)
from symcheck.latex.rules.matrices import zeros
from symcheck.latex.rules.names import call
from symcheck.latex.rules.reach import is_only_one, longer_bar, shorter_product, unbound
from symcheck.latex.rules.subscripts import index_letters
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.survey import SUMS, pair_of, summed_letters
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree

_RISING = ("<", r"\le")
_RUNNING_ON = {
    r"\sum": "sum",
    r"\prod": "product",
    r"\lim": "limit",
    r"\max": "maximum",
    r"\min": "minimum",
}


def terms(tree: t.Terms, scope: Scope) -> Expr:
    tree = replace(tree, terms=tuple(_with_dots_apart(tree.terms)))
    extended = longer_bar(_with_sums_extended(tree.terms, scope), scope)
    parts = [_term(term, scope) for term in _with_first_extended(extended, scope)]
    try:
        done = [zeros(scope) if x == ZERO else x for x in filled(parts, n.Sum, tree, scope)]
    except ReadError:
        # Terms with no pattern may still be the first of a Taylor series.
        done = [x for x in parts[:-1] if x is not None]
        is_open = parts[-1] is None and len(done) == len(parts) - 1 > 1
        signs = [x.sign.text for x in tree.terms if isinstance(x, t.Signed)]
        is_open &= signs[-1] == "+" or "-" in signs[:-1]
        power = orders.last_power(done) if is_open else None
        if power is None:
            raise
        text = "the terms that are left out were taken to be of higher order"
        scope.guess(Doubt.RANGE, r"\dots", text, tree.span)
        done.append(orders.order(tree, power, True, scope, is_near_zero=True))
    return done[0] if len(done) == 1 else n.Plus(*done)


def _with_dots_apart(parts: Sequence[Tree]) -> Iterator[Tree]:
    r"""The sign after the dots is often left out: `a_1 + \dots a_n`."""
    for term in parts:
        first, *rest = t.factors(term.body) if isinstance(term, t.Signed) else [term]
        if isinstance(term, t.Signed) and isinstance(first, t.Dots) and rest:
            yield from (replace(term, body=first), replace(term, body=t.product(tuple(rest))))
        else:
            yield term


def _term(tree: Tree, scope: Scope) -> Expr | None:
    is_dots = isinstance(tree.body if isinstance(tree, t.Signed) else tree, t.Dots)
    return None if is_dots else scope.read(tree)


def _with_sums_extended(parts: Sequence[Tree], scope: Scope) -> list[Tree]:
    """A sum or a limit runs on over the terms after it that use its variable."""
    if not any(map(_last_sum, parts[:-1])):
        return list(parts)
    last_use = {letter: at for at, term in enumerate(parts) for letter in unbound(term)}
    done: list[Tree] = []
    at = 0
    while at < len(parts):
        term, at = parts[at], at + 1
        last = _last_sum(term)
        letters = set(summed_letters(last.sub)[:1] if last and last.sub else []) - set(scope.bound)
        more = list(parts[at : max((last_use.get(x, 0) + 1 for x in letters), default=0)])
        if last and more:
            whole = t.Terms(t.spanning(term, more[-1]), (term, *more))
            word = _RUNNING_ON[last.name.text]
            if scope.chooses(Doubt.REACH, whole, f"one {word}", f"a {word} and then more terms"):
                term, at = _extended(term, last, more), at + len(more)
        done.append(term)
    return done


def _with_first_extended(parts: list[Tree], scope: Scope) -> list[Tree]:
    r"""Brackets are often left out of `\frac{d}{dx} x^2 + 3x` and `\sum_i x_i - m`."""
    first, *more = parts
    is_slope = isinstance(first, t.Derivative) and first.prefix
    if not (isinstance(first, t.Derivative | t.BigOperator) and (is_slope or _last_sum(first))):
        return parts
    if not more or isinstance(first.body, t.Group | t.Terms) or not is_only_one(first, scope):
        return parts
    usual, rival = f"if ${source(first)}$ ends there", "if it takes in the terms after it"
    is_usual = scope.keeps_usual(Choice(Standing.REMOTE, usual, rival, "add brackets"))
    return parts if is_usual else [_extended(first, first, more)]


def _last_sum(term: Tree) -> t.BigOperator | None:
    if isinstance(term, t.Signed):
        return _last_sum(term.body)
    if isinstance(term, t.Product):
        return _last_sum(term.factors[-1])
    if not isinstance(term, t.BigOperator) or term.name.text not in _RUNNING_ON:
        return None
    is_listed = term.sub is not None and r"\{" in source(term.sub)
    return term if is_listed or term.name.text not in extrema.NAMES else None


def _extended(term: Tree, last: t.BigOperator | t.Derivative, more: list[Tree]) -> Tree:
    if term is not last:
        return t.rebuild(term, lambda part: _extended(part, last, more))
    body = t.Terms(t.spanning(last.body, more[-1]), (last.body, *more))
    return replace(last, span=t.spanning(last, body), body=body)


@dataclass
class _Range:
    """What the scripts of a sum say. An index with no ends has `None`."""

    ends: dict[str, tuple[Tree | None, Tree | None]] = field(default_factory=dict)
    conditions: list[Tree] = field(default_factory=list)


def big_operator(tree: t.BigOperator, scope: Scope) -> Expr:
    if tree.name.text == r"\lim":
        return calculus.limit(tree, scope)
    if tree.name.text in SUMS and (nested := one_for_each_list(tree)):
        return scope.read(nested)
    if tree.name.text in OF_LISTED and (listed := over_listed_values(tree, scope)) is not None:
        return listed
    if (inside := pointwise.extreme(tree, scope)) is not None:
        return inside
    if tree.name.text in extrema.NAMES:
        return extrema.extremum(tree, scope)
    if tree.name.text not in SUMS:
        raise refuse(tree, f"${tree.name.text}$ over a variable is not supported")
    found = _range(tree, scope)
    kind = n.Sum if tree.name.text == r"\sum" else n.Product
    if kind is n.Product and (shorter := shorter_product(tree, set(found.ends), scope)):
        return scope.read(shorter)
    with ExitStack() as stack:
        layers = []
        for letter, (low, high) in found.ends.items():
            ends = _ends(letter, low, high, tree, scope)
            for end in ends:
                scope.count(end)
            if doubt := _doubt_on_ends(letter, low, high, tree):
                scope.guess(Doubt.PARTIAL, letter, doubt)
            layers.append((stack.enter_context(scope.binding(letter)), *ends))
        body = scope.read(tree.body)
        if found.conditions:
            holds = multiplied([_condition(part, scope) for part in found.conditions])
            body = n.Times(holds, body) if kind is n.Sum else n.Cases(holds, body, ONE, ONE)
    for layer in reversed(layers):
        body = kind(body, *layer)
    return body


def _doubt_on_ends(letter: str, low: Tree | None, high: Tree | None, tree: Tree) -> str | None:
    for end in filter(_may_be_fractional, filter(None, (low, high))):
        return f"the end ${source(end)}$ may be meant to be a whole number"
    if low and high and source(high).isdigit():
        is_above = source(low).isdigit() and int(source(low)) > int(source(high)) + 1
        if is_above or (letters_in(low) and source(high) in ("0", "1")):
            return f"${letter}$ may be meant to count down"
    scripts = (x for x in t.walk(tree) if isinstance(x, t.Script))
    places = (y for x in scripts for y in (x.sub, x.sup if isinstance(x.sup, t.Group) else None))
    is_index = any(letter in letters_in(x) for x in places if x)
    is_in_set = any(isinstance(x, t.Sign) and x.text in (r"\in", r"\notin") for x in t.walk(tree))
    if low is None and not (is_index or is_in_set or _own_end(letter, tree)):
        return f"nothing shows which values ${letter}$ takes"
    return None


def _may_be_fractional(end: Tree) -> bool:
    """Whoever sums up to n/2 may have an even n in mind."""
    if isinstance(end, t.Group) and end.opening in (r"\lfloor", r"\lceil"):
        return False
    is_inexact = isinstance(end, t.Fraction | t.Root) or source(end) in ("/", r"\log", r"\ln")
    return is_inexact or any(map(_may_be_fractional, t.children(end)))


def _condition(tree: Tree, scope: Scope) -> Expr:
    """As any condition; a named set is whatever an unknown function of its name marks."""
    if isinstance(tree, t.Chain) and tree.signs[0].text in (r"\in", r"\notin"):
        member, (head, *rest) = tree.sides[0], t.factors(tree.sides[1])
        # The i of N(i) picks a set, as that of N_i does.
        picks = [x for group in rest if isinstance(group, t.Group) for x in t.items(group.body)]
        is_named = len(rest) == bool(picks) and all(
            index_letters(x, scope) == [letter_of(x)] for x in picks
        )
        subset = mention(head) if is_named else None
        if subset is not None and subset.sup is None:
            is_tuple = isinstance(member, t.Group) and member.opening == "("
            listed = t.items(member.body) if isinstance(member, t.Group) and is_tuple else [member]
            members = [*dict.fromkeys(map(_index_of, listed))]
            letters = [letter_of(x) or "" for x in members]
            if not all(letters) or (
                is_tuple and not all(x in scope.bound and is_usual_index(x) for x in letters)
            ):
                raise refuse(member, r"this range is not read: write $\sum_{i \in S}$")
            marked = call(replace(subset, stem=rf"\chi_{{{subset.name}}}", sub=None), [], scope)
            indices = index_letters(subset.sub, scope) if subset.sub else []
            indices += map(source, picks)
            marks = scope.variable(marked.function.name, Role.SEQUENCE)
            mark = n.Member(marks, *map(scope.variable, indices), *map(scope.read, members))
            inside = tree.signs[0].text == r"\in"
            return n.Indicator(mark, Relation.GT if inside else Relation.LE, ZERO)
    return condition(tree, scope)


def size_of_set(tree: t.Group, scope: Scope) -> Expr | None:
    r"""Beside `\sum_{i \in S}`, `|S|` counts its members."""
    sums = (x for y in scope.survey.trees for x in t.walk(y) if isinstance(x, t.BigOperator))
    ranges = (x for found in sums if found.sub for x in (found.sub, *t.items(found.sub)))
    for span in ranges if tree.opening == "|" else ():
        match span:
            case t.Chain(sides=(_, among), signs=(t.Sign(text=r"\in"),)) if among == tree.body:
                name, one = t.Name(tree.span, r"\sum"), t.Number(tree.span, "1")
                return scope.read(t.BigOperator(tree.span, name, one, span))
    return None


def _index_of(member: Tree) -> Tree:
    found = mention(member)
    return (found.sub or found.upper or member) if found else member


def _range(tree: t.BigOperator, scope: Scope) -> _Range:
    found, sub = _Range(), tree.sub
    if sub is None or isinstance(sub, t.Number):
        found.ends[_unstated_index(tree, scope)] = sub, tree.sup
        return found
    parts = listed_parts(sub)
    match sub:
        case t.Listing(items=(t.Chain(signs=(t.Sign(text="="),)) as start, end)) if sub.signs[
            0
        ].text == ":" and not isinstance(end, t.Chain | t.Listing):
            return _range(replace(tree, sub=start, sup=end), scope)
        case t.Product(factors=(t.Name(text=r"\forall"), *rest)):
            return _range(replace(tree, sub=t.product(tuple(rest))), scope)
    if len(parts) > 2 and isinstance(parts[-2], t.Dots) and isinstance(parts[0], t.Chain):
        return _range(replace(tree, sub=parts[0], sup=parts[-1]), scope)
    waiting: list[str] = []
    for part in parts:
        if all(map(letter_of, t.factors(part))):
            waiting += letters_in(part)
        elif isinstance(part, t.Chain):
            _add_relation(found, part, waiting, tree, scope)
        else:
            raise refuse(part, r"this range is not read: write $\sum_{i=1}^n$")
    found.ends = dict.fromkeys(waiting, (None, tree.sup)) | found.ends
    if not found.ends:
        raise refuse(sub, r"no index is named here: write $\sum_{i=1}^n$")
    return found


def _add_relation(
    found: _Range, part: t.Chain, waiting: list[str], tree: t.BigOperator, scope: Scope
) -> None:
    signs, sides = [sign.text for sign in part.signs], part.sides
    is_pair = isinstance(sides[0], t.Terms) and not (found.ends or waiting)
    if signs == ["="] and (is_pair or source(sides[1]).startswith(r"\pm")):
        raise refuse(part, r"this range is not read: write $\sum_{i=1}^n$, or a set of values")
    letter = letter_of(sides[0])
    is_new = letter is not None and letter not in found.ends and letter not in waiting
    is_member = signs == [r"\in"] and letter not in found.ends
    if letter and (is_new or is_member) and (ends := stated_ends(signs, sides[1], tree.sup)):
        found.ends |= dict.fromkeys([letter] if is_member else [*waiting, letter], ends)
        waiting[:] = [x for x in waiting if x not in found.ends]
        return
    if letter and is_new and signs[0] == "=" and len(sides) > 2:
        raise refuse(part, "part the conditions of this sum with commas")
    if len(sides) > 2 and set(signs) <= set(_RISING) and all(map(letter_of, sides[1:-1])):
        low = sides[0]
        for sign, side in zip(signs, sides[1:-1], strict=False):
            high = _shifted(sides[-1], "-") if signs[-1] == "<" else sides[-1]
            found.ends[source(side)] = _shifted(low, "+") if sign == "<" else low, high
            low = side
        return
    if not found.ends and not waiting:
        is_tuple = isinstance(sides[0], t.Group) and signs == [r"\in"]
        listed = [x for x in summed_letters(part) if is_usual_index(x) and x not in scope.bound]
        waiting += listed if is_tuple and listed else summed_letters(part)[:1]
        taken = scope.survey.free_indices.union(scope.bound)
        waiting += [x for x in pair_of(part)[1:] if x not in taken and x in letters_in(tree.body)]
    elif is_new and is_member and tree.sub and letter in summed_letters(tree.sub):
        waiting += [letter] if letter and letter not in scope.bound else []
    found.conditions.append(part)


def stated_ends(
    signs: list[str], bound: Tree, sup: Tree | None
) -> tuple[Tree | None, Tree | None] | None:
    if signs == ["="]:
        return bound, sup
    if signs in ([r"\ge"], [">"]) and isinstance(bound, t.Number):
        low = bound if signs == [r"\ge"] else _shifted(bound, "+")
        return low, sup or t.Name(bound.span, r"\infty")
    if signs == [r"\le"] and source(bound) in ("n", "m", "N"):
        return t.Number(bound.span, "1"), bound
    if signs != [r"\in"]:
        return None
    if source(bound) in (r"\mathbb{Z}", r"\mathbb{N}"):
        infinity = t.Name(bound.span, r"\infty")
        below = t.Signed(bound.span, t.Sign(bound.span, "-"), infinity)
        return (below if "Z" in source(bound) else t.Number(bound.span, "1")), infinity
    values = t.items(bound.body) if isinstance(bound, t.Group) else ()
    if len(values) == 1 and isinstance(bound, t.Group) and bound.opening == "[":
        return t.Number(bound.span, "1"), values[0]
    is_run = len(values) > 2 and isinstance(values[-2], t.Dots)
    return (values[0], values[-1]) if is_run and counts_up(values[:-2]) else None


def counts_up(values: Sequence[Tree]) -> bool:
    """Whether the values before an ellipsis go up in ones."""
    texts = [source(value) for value in values]
    if len(texts) == 1 or not all(text.isdigit() for text in texts):
        return len(texts) == 1 or texts[1:] == [f"{texts[0]} + 1"]
    return [*map(int, texts)] == [*range(int(texts[0]), int(texts[0]) + len(texts))]


def _shifted(tree: Tree, sign: str) -> Tree:
    one = t.Signed(tree.span, t.Sign(tree.span, sign), t.Number(tree.span, "1"))
    return t.Terms(tree.span, (tree, one))


def _unstated_index(tree: t.BigOperator, scope: Scope) -> str:
    scripts = [
        script
        for part in t.walk(tree.body)
        if isinstance(part, t.Script)
        for script in (part.sub, part.sup if isinstance(part.sup, t.Group) else None)
        if script is not None
    ]
    letters = [x for script in scripts for x in index_letters(script, scope)]
    free = [x for x in dict.fromkeys(letters) if x not in scope.bound]
    if len(free) > 1 and isinstance(tree.body, t.BigOperator):
        inner = summed_letters(tree.body.sub) if tree.body.sub else []
        free = [x for x in free if x not in inner][:1]
    if not letters and (spare := [x for x in "ijk" if x not in letters_in(tree.body)]):
        is_constant = not set(letters_in(tree.body)) & (scope.survey.summed - set(scope.bound))
        if is_constant and scope.survey.summed - set(scope.bound) == {spare[0]}:
            return spare[0]
    if len(free) != 1:
        raise refuse(tree, r"the index of this sum is not clear: write $\sum_{i=1}^n$")
    return free[0]


def _own_end(letter: str, tree: Tree) -> Tree | None:
    r"""The n of a term with `\binom{n}{k}`, and infinity for one that is divided by `k!` alone."""
    if not isinstance(tree, t.BigOperator) or tree.name.text != r"\sum":
        return None
    parts = list(t.walk(tree.body))
    tops = {x.top for x in parts if isinstance(x, t.Binomial) and letter_of(x.bottom) == letter}
    if tops:
        top, *others = tops
        return None if others or letter in letters_in(top) else top
    below = (y for x in parts if isinstance(x, t.Fraction) for y in t.factors(x.denominator))
    factorials = [x for x in parts if isinstance(x, t.Factorial) and letter in letters_in(x)]
    is_alone = len(factorials) == 1 and letter_of(factorials[0].body) == letter
    return t.Name(tree.span, r"\infty") if is_alone and factorials[0] in below else None


def _ends(
    letter: str, low: Tree | None, high: Tree | None, tree: Tree, scope: Scope
) -> tuple[Expr, Expr]:
    if isinstance(high, t.Chain) and letter_of(high.sides[0]) == letter:
        high = high.sides[-1]
    if high is not None:
        return ONE if low is None else scope.read(low), scope.read(high)
    plain = letter.rstrip("'")
    if own := _own_end(letter, tree):
        text = f"${letter}$ was taken to run over all the values that its terms have"
        scope.guess(Doubt.RANGE, letter, text, tree.span)
        return ZERO if low is None else scope.read(low), scope.read(own)
    known = (x.get(y) for y in (letter, plain) for x in (scope.survey.ranges, scope.reading.ranges))
    usual = next(filter(None, known), None)
    if usual is None:
        return ONE if low is None else scope.read(low), scope.size(plain)
    low = low or usual[0]
    text = f"${letter}$ was taken to run from ${source(low)}$ to ${source(usual[1])}$"
    scope.guess(Doubt.RANGE, letter, text, tree.span)
    return scope.read(low), scope.read(usual[1])

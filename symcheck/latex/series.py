r"""Terms around an ellipsis as a sum, where they differ in more than one number.

In `c_1 x^{n-1} + c_2 x^{n-2} + \dots + c_n` each place moves by a step of its own, and in
`x - x^3/3! + x^5/5! - \dots` the sign turns too. `rules.ellipses` reads the plainer runs.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise, product, takewhile
from zlib import crc32

from symcheck.latex import tree as t
from symcheck.latex.naming import is_transpose, letter_of, letters_in, mention
from symcheck.latex.printer import source
from symcheck.latex.survey import bracket_of
from symcheck.latex.tree import Tree

_MOST_PLACES = 5
_STEPS = (0, 1, -1, 2)
_NEAR = 6
Linear = Mapping[str, int]  # the multiple of each letter, and under "" the number


@dataclass(frozen=True)
class _Place:
    tree: Tree
    start: Linear
    kind: str  # "_", "^", or "" for a number outside the scripts


@dataclass(frozen=True)
class _Pattern:
    """At 0 it is the model, and it counts to the right."""

    model: Tree
    moving: Sequence[tuple[_Place, int]]
    alternates: bool

    def at(self, offset: float) -> float:
        values = {id(x.tree): _number(x.start) + step * offset for x, step in self.moving}
        return _value(self.model, values) * (-1 if self.alternates and offset % 2 else 1)

    def fitted(self, terms: Sequence[Tree], start: float, step: int) -> int:
        pairs = zip(terms, count(start, step), strict=False)
        return len([*takewhile(lambda x: self.fits(*x), pairs)])

    def fits(self, term: Tree, offset: float) -> bool:
        return math.isclose(self.at(offset), _value(term, {})) and _is_in_order(term, self.model)


@dataclass(frozen=True)
class _Run:
    pattern: _Pattern
    before: int  # how many terms it takes from each side
    after: int
    first: Linear  # the offsets of its ends
    last: Linear | None


def with_series(tree: Tree, index: str) -> Tree:
    if not any(isinstance(x, t.Dots) for x in t.walk(tree)):
        return tree
    tree = t.rebuild(tree, lambda part: with_series(part, index))
    terms = tree.terms if isinstance(tree, t.Terms) else ()
    gaps = [at for at, term in enumerate(terms) if isinstance(_unsigned(term), t.Dots)]
    run = _run_in(tree) if len(gaps) == 1 and index not in letters_in(tree) else None
    if run is None or _is_plain(run):
        return tree
    kept = (*terms[: gaps[0] - run.before], _as_sum(run, index), *terms[gaps[0] + run.after + 1 :])
    return t.Terms(tree.span, kept) if len(kept) > 1 else kept[0]


def _unsigned(term: Tree) -> Tree:
    return term.body if isinstance(term, t.Signed) else term


def _sign(term: Tree) -> str:
    return term.sign.text if isinstance(term, t.Signed) else "+"


@t.remembered
def _run_in(tree: Tree) -> _Run | None:
    """The one that takes in the most terms, unless another as long goes on differently."""
    terms = t.children(tree)
    at = next(at for at, term in enumerate(terms) if isinstance(_unsigned(term), t.Dots))
    before, after = terms[:at][::-1], terms[at + 1 :]
    runs = [run for run in _runs(before, after) if _is_shown(run, _sign(terms[at]), before, after)]
    longest = max((x.before + x.after for x in runs), default=0)
    best = [x for x in runs if x.before + x.after == longest]
    following = {f"{x.pattern.at(_number(x.first) + x.before):.9g}" for x in best}
    return best[0] if len(following) == 1 else None


def _runs(before: Sequence[Tree], after: Sequence[Tree]) -> Iterator[_Run]:
    for pattern in _patterns(_with_first_powers(before), not after) if before else ():
        taken = pattern.fitted(before, 0, -1)
        if not after:
            yield _Run(pattern, taken, 0, {"": 1 - taken}, None)
        for end in _offsets(pattern, after[0], 1) if after else ():
            behind = pattern.fitted(after, _number(end), 1)
            yield _Run(pattern, taken, behind, {"": 1 - taken}, _plus(end, {"": behind - 1}))
    for pattern in _patterns(after[0], False) if before and after else ():
        for start in _offsets(pattern, before[0], -1):
            taken, behind = pattern.fitted(before, _number(start), -1), pattern.fitted(after, 0, 1)
            yield _Run(pattern, taken, behind, _plus(start, {"": 1 - taken}), {"": behind - 1})


def _with_first_powers(before: Sequence[Tree]) -> Tree:
    r"""The last term of `a_0 + b a_1 + \dots`, with the exponent of its b written."""
    model, body = before[0], _unsigned(before[0])
    if len(before) != 2 or not isinstance(body, t.Product):
        return model
    new = [x for x in body.factors if letter_of(x) and x not in t.walk(before[1])]
    raised = t.rebuild(
        body, lambda x: t.Script(x.span, x, None, t.Number(x.span, "1")) if [x] == new else x
    )
    return replace(model, body=raised) if isinstance(model, t.Signed) else raised


def _patterns(model: Tree, may_alternate: bool) -> Iterator[_Pattern]:
    places = _places(model)
    for steps in product(_STEPS, repeat=len(places)) if len(places) <= _MOST_PLACES else ():
        moving = [(place, step) for place, step in zip(places, steps, strict=True) if step]
        for alternates in (False, True)[: 1 + may_alternate] if moving else ():
            yield _Pattern(model, moving, alternates)


def _offsets(pattern: _Pattern, term: Tree, direction: int) -> Iterator[Linear]:
    """Where the pattern is this term, beyond the ellipsis."""
    for place, step in [x for x in pattern.moving if abs(x[1]) == 1][:1]:
        for value in (*(x.start for x in _places(term)), {"": 1}, {"": 0}):
            offset = _plus({}, _plus(value, place.start, -1), step)
            if _number(offset) * direction > 1 and pattern.fits(term, _number(offset)):
                yield offset
                return


def _is_shown(run: _Run, sign: str, before: Sequence[Tree], after: Sequence[Tree]) -> bool:
    """Whether the terms leave no doubt of it. Two do only if subscripts and powers count on."""
    pattern = run.pattern
    if sign != _sign(pattern.model) and not pattern.alternates:
        return False
    kinds = ("_", "^") if after or any(x.kind == "_" for x, _ in pattern.moving) else ("_",)
    counts_on = all(x.kind in kinds and step == 1 for x, step in pattern.moving)
    if run.before + run.after < (2 if counts_on and not pattern.alternates else 3):
        return False
    beside = [(x, _number(run.first), -1) for x in before[run.before :][:1]]
    beside += [(x, _number(run.last or {}), 1) for x in after[run.after :][:1]]
    return not any(pattern.fits(x, end + way * by) for x, end, way in beside for by in range(_NEAR))


def _is_plain(run: _Run) -> bool:
    moving, model = run.pattern.moving, run.pattern.model
    products = (x.factors for x in t.walk(model) if isinstance(x, t.Product))
    heads = (mention(a) for x in products for a, b in pairwise(x) if bracket_of(b))
    if run.pattern.alternates or any(x and x.sub for x in heads):
        return False
    if run.last is None:
        is_one_number = len({(_number(x.start), step) for x, step in moving}) == 1
        return is_one_number and moving[0][1] == 1 and all(x.kind != "_" for x, _ in moving)
    return len({(_number(x.start), step) for x, step in moving}) == 1 and moving[0][1] == 1


def _as_sum(run: _Run, index: str) -> Tree:
    pattern, span = run.pattern, run.pattern.model.span
    # The index is one of the places, if it can be: a subscript first.
    units = [x for x in pattern.moving if x[1] == 1 or (x[1] == -1 and run.last is not None)]
    units.sort(key=lambda x: (x[0].kind != "_", x[1] != 1))
    zero, way = (units[0][0].start, units[0][1]) if units else (_plus({}, run.first, -1), 1)
    offset = _plus({}, _plus({index: 1}, zero, -1), way)
    values = {id(x.tree): _tree(_plus(x.start, offset, step), span) for x, step in pattern.moving}
    body = _put_in(_unsigned(pattern.model), values)
    if pattern.alternates:
        turns = t.Script(
            span, t.Group(span, "(", _tree({"": -1}, span), ")"), None, _tree(offset, span)
        )
        body = t.product((turns, t.Annotated(span, body)))
    ends = [_tree(_plus(zero, x, way), span) for x in (run.first, run.last) if x is not None]
    low, high = ends[::way] if run.last is not None else (ends[0], t.Name(span, r"\infty"))
    start = t.Chain(span, (t.Name(span, index), low), (t.Sign(span, "="),))
    total = t.BigOperator(span, t.Name(span, r"\sum"), t.Annotated(span, body), start, high)
    return t.Signed(span, t.Sign(span, _sign(pattern.model)), t.Annotated(span, total))


def _put_in(tree: Tree, values: Mapping[int, Tree], is_script: bool = False) -> Tree:
    if value := values.get(id(tree)):
        is_whole = is_script or isinstance(value, t.Name)
        return value if is_whole else t.Annotated(tree.span, value)
    scripts = [id(x.tree) for x in _own_places(tree)]
    return t.rebuild(tree, lambda x: _put_in(x, values, is_script or id(x) in scripts))


def _own_places(tree: Tree) -> list[_Place]:
    if not isinstance(tree, t.Script):
        return []
    scripts = [(x, "_") for x in t.items(tree.sub)] if tree.sub else []
    scripts += [(tree.sup, "^")] if tree.sup and not is_transpose(tree.sup) else []
    # The 12 of a_{12} is two indices.
    scripts = [
        (x, kind)
        for x, kind in scripts
        if kind == "^" or not source(x)[:2].isdigit() or len(source(x)) < 2
    ]
    return [_Place(x, start, kind) for x, kind in scripts if (start := _linear(x)) is not None]


def _places(tree: Tree) -> list[_Place]:
    if isinstance(tree, t.Number) and (start := _linear(tree)) is not None:
        return [_Place(tree, start, "")]
    parts = [tree.base] if isinstance(tree, t.Script) else t.children(tree)
    return [*(x for part in parts for x in _places(part)), *_own_places(tree)]


def _linear(tree: Tree) -> Linear | None:
    match tree:
        case t.Number(text=text, font="") if text.isdecimal() and len(text) < 4:
            return {"": int(text)}
        case t.Name() if letter := letter_of(tree):
            return {letter: 1}
        case t.Signed(sign=t.Sign(text="+" | "-" as sign)) if inner := _linear(tree.body):
            return _plus({}, inner, -1 if sign == "-" else 1)
        case t.Terms(terms=(first, second)) if (a := _linear(first)) and (b := _linear(second)):
            return _plus(a, b)
    return None


def _plus(one: Linear, other: Linear, times: int = 1) -> Linear:
    total = Counter(one)
    total.update({name: multiple * times for name, multiple in other.items()})
    return total


def _tree(linear: Linear, span: t.Span) -> Tree:
    terms: list[Tree] = []
    for name, multiple in sorted(linear.items(), key=lambda x: (x[1] < 0, not x[0])):
        number: list[Tree] = [t.Number(span, str(abs(multiple)))] * (abs(multiple) > 1 or not name)
        term = t.product((*number, *[t.Name(span, name)] * bool(name)))
        sign = t.Sign(span, "-" if multiple < 0 else "+")
        terms += [t.Signed(span, sign, term) if terms or multiple < 0 else term] * bool(multiple)
    return t.Terms(span, tuple(terms)) if terms[1:] else terms[0] if terms else t.Number(span, "0")


def _number(linear: Linear) -> float:
    return sum(multiple * (_arbitrary(name) if name else 1) for name, multiple in linear.items())


def _arbitrary(*parts: object) -> float:
    """Above any end that is written as a small number."""
    shown = [
        f"{x + 0.0:.7f}".replace("-0.0000000", "0.0000000") if isinstance(x, float) else x
        for x in parts
    ]
    return 7 + crc32(repr(shown).encode(errors="replace")) / 2**32


def _value(tree: Tree, values: Mapping[int, float]) -> float:
    """Terms are compared at one point, so that `x^1` is `x` and `2!` is 2."""
    try:
        return float(values[id(tree)] if id(tree) in values else _computed(tree, values))
    except (ArithmeticError, ValueError):
        return math.nan


def _computed(tree: Tree, values: Mapping[int, float]) -> float:
    def of(part: Tree) -> float:
        return _value(part, values)

    match tree:
        case t.Number(font=""):
            return float(tree.text)
        case t.Name() | t.Sign():
            return _arbitrary(source(tree))
        case t.Signed(sign=t.Sign(text="+" | "-" as sign)):
            return -of(tree.body) if sign == "-" else of(tree.body)
        case t.Terms():
            return sum(map(of, tree.terms))
        case t.Group(opening="(" | "[" | "{") | t.Annotated():
            return of(tree.body)
        case t.Fraction():
            return of(tree.numerator) / of(tree.denominator)
        case t.Factorial():
            return math.gamma(of(tree.body) + 1)
        case t.Script():
            base = of(tree.base)
            if tree.sub or tree.primes:
                base = _arbitrary(base, tree.primes, tree.sub and of(tree.sub))
            return base if tree.sup is None else math.pow(base, of(tree.sup))
        case t.Product():
            pairs = zip(("", *(x.text for x in tree.signs)), map(of, tree.factors), strict=True)
            return math.prod(1 / x if sign == "/" else x for sign, x in pairs)
    labels = (x for x in tree.fields.values() if isinstance(x, str))
    return _arbitrary(type(tree).__name__, *labels, *map(of, t.children(tree)))


def _is_in_order(term: Tree, model: Tree) -> bool:
    """Matrices do not commute, as the numbers that they were compared by do."""
    these, those = ([*dict.fromkeys(_bases(x))] for x in (term, model))
    return [x for x in these if x in those] == [x for x in those if x in these]


def _bases(tree: Tree) -> Iterator[str]:
    if isinstance(tree, t.Name):
        yield source(tree)
    for part in [tree.base] if isinstance(tree, t.Script) else t.children(tree):
        yield from _bases(part)

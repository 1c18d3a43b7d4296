"""What a chain leaves behind for the steps after it. Every row counts as it is written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symcheck.latex import tree as t
from symcheck.latex.naming import is_usual_index, letters_in, mention
from symcheck.latex.parser import parse
from symcheck.latex.survey import Survey, arguments_of
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree
from symcheck.notes.context.declarations import definable, premise_of, quantifiers
from symcheck.notes.context.facts import Fact, FactStore
from symcheck.notes.context.intent import STATEMENT, Intent, logged
from symcheck.notes.context.lifetimes import WORKED_OUT, Lifetimes, is_near
from symcheck.notes.context.premises import Premise, Remark, Sort
from symcheck.notes.context.usage import remark
from symcheck.notes.prose import Cue
from symcheck.notes.steps.entries import Entry
from symcheck.notes.steps.links import BOUNDS, EQUALS, KINDS, Link, Purpose, equation, link_of
from symcheck.notes.steps.symbols import families, head_of, is_derivative, symbol, variables

_ORDERS = (("<", r"\le"), (">", r"\ge"))


@dataclass(frozen=True)
class Row:
    link: Link
    step: int  # its number in the plan
    intent: Intent

    @property
    def is_stated(self) -> bool:
        link = self.link
        is_set_up = not link.entry.is_derived and bool(link.entry.cues & {Cue.WHERE, Cue.DEFINE})
        is_set_up &= self.intent.otherwise == STATEMENT and link.is_equation
        return bool(self.intent.settled) or link.purpose is Purpose.CONDITION or is_set_up


def record_chain(rows: Sequence[Row], store: FactStore, lifetimes: Lifetimes) -> None:
    first, entry = rows[0], rows[0].link.entry
    if first.link.is_update or _is_one_possibility(first.link):
        return
    head = definable(first.link.left.tree, store)
    if head and first.link.is_equation and not first.link.is_read and Cue.DEFINE in entry.cues:
        # The name no longer means what it did, even if its new meaning cannot be read.
        store.end(store.definitions(head.key))
        lifetimes.begin(Fact(remark(head.name.letter, Remark.UNUSUAL), entry))
    if head and head.arguments and first.intent.settled and entry.is_display:
        lifetimes.end_solutions(map(symbol, head.arguments))
    if head and head.arguments and first.intent.settled:
        lifetimes.end_ties({*map(symbol, head.arguments)}, entry)
    facts = [fact for run in _runs(rows) for fact in _of_run(run, store)]
    for fact in (*facts, *_of_last_sign(rows, store), *_of_bounds(rows)):
        lifetimes.begin(fact)


def is_used_by_its_chain(first: Row) -> bool:
    r"""As the definition that opens `S = 1 + x + \dots = 1 + x S` is."""
    trees = first.link.entry.trees
    head = head_of(trees[0]) if first.intent.settled and first.link.is_read else None
    return head is not None and any(symbol(head.name) in variables(x) for x in trees[2:])


def _is_one_possibility(link: Link) -> bool:
    """In "x = 1 or x = 2", unlike "2x = 4 or x = 2", neither is known."""
    left, right, cues = link.left.tree, link.right.tree, link.entry.cues
    is_value = left and right and mention(left) and not variables(right) and not link.entry.over
    is_void = cues & {Cue.ABSURD, Cue.MENTIONED, Cue.DENIED}
    return bool(is_void or (Cue.EITHER in cues and is_value))


def _of_run(run: Sequence[Row], store: FactStore) -> Iterator[Fact]:
    """What the first side of a run of equal signs is at its start and its end, and its names."""
    first, entry = run[0], run[0].link.entry
    subject, last = first.link.left.tree, run[-1].link.right.tree
    assert subject is not None and last is not None
    if dependence := _dependence(first.link):
        yield from (Fact(premise, entry) for premise in dependence)
        return

    def fact(left: Tree, right: Tree | None, rows: Sequence[Row]) -> Fact:
        assert right is not None
        premise = premise_of(equation(left, right), quantifiers(entry), entry.cues, store)
        stated, imposed = all(row.is_stated for row in rows), rows[0].link.is_set_to_zero
        premise = replace(premise, stated=stated, imposed=imposed)
        known = store.about(premise.families, Sort.EQUATION)
        if not stated and any(x.premise.particular for x in known):
            premise = replace(premise, sort=Sort.EQUATION, defines="", particular=True)
        return Fact(premise, entry, tuple(row.step for row in rows))

    opening = _as_meant(fact(subject, first.link.right.tree, run[:1]), first.intent, store)
    yield opening
    if len(run) > 1:
        closing = _as_meant(fact(subject, last, run), first.intent, store)
        yield replace(closing, restates=opening.first_form)
    for at, row in enumerate(run):
        left, right = row.link.left.tree, row.link.right.tree
        if left is None or right is None:
            continue
        if (row.intent.settled or row.intent.otherwise) and _is_named_by(right, left, store):
            yield fact(right, left, [row])
        elif at and (row.intent.settled or _is_new_function(left, store)):
            yield fact(left, last if definable(left, store) else right, run[at:])
        elif at and row.link.purpose is Purpose.CONDITION and variables(left):
            yield fact(left, last, run[at:])


def _as_meant(fact: Fact, intent: Intent, store: FactStore) -> Fact:
    """A name's value is a definition, another form of one, or a solution."""
    premise = fact.premise
    if likelihood := logged(premise.sides[0], store):
        span = premise.sides[1].span
        value = t.Function(span, t.Name(span, r"\exp"), t.Group(span, "(", premise.sides[1], ")"))
        solved = premise_of(equation(likelihood, value), premise.over, {Cue.DEFINE}, store)
        return replace(fact, premise=replace(solved, stated=premise.stated))
    earlier = intent.repeats or next(iter(intent.versions), None)
    if not premise.defines or intent.settled:
        return fact
    if earlier and earlier.premise.defines == premise.defines:
        assert fact.entry is not None
        if (
            intent.repeats
            or fact.entry.is_derived
            or fact.entry.cited
            or is_near(earlier, fact.entry)
        ):
            same = replace(premise, sort=earlier.premise.sort)
            return replace(fact, premise=same, restates=earlier.first_form)
        return fact
    is_supposed = bool(intent.otherwise) and premise.stated
    return fact if is_supposed else replace(fact, premise=replace(premise, sort=Sort.SOLUTION))


def _dependence(link: Link) -> list[Premise]:
    """`y = y(x)` says only that y depends on x."""
    left, head = link.tree.sides[0], head_of(link.tree.sides[1])
    if head is None or head.arguments is None or mention(left) != head.name:
        return []
    group = t.factors(t.unbraced(link.tree.sides[1]))[1]
    assert isinstance(group, t.Group)
    slopes = (t.Derivative(left.span, "d", left, (by,)) for by in arguments_of(group.body))
    return [remark(slope, Remark.VARYING) for slope in slopes]


def _is_new_function(tree: Tree, store: FactStore) -> bool:
    head = definable(tree, store)
    return bool(head and head.arguments and not store.definitions(head.key))


def _is_named_by(name: Tree, value: Tree, store: FactStore) -> bool:
    head = definable(name, store)
    if head is None or store.meanings(head.name) or _is_undefined(value, store):
        return False
    known = store.about(families(name), *WORKED_OUT)
    if any(symbol(head.name) in fact.premise.symbols for fact in known):
        return False
    # `E[x_i] = m` is about every i, and makes m no function of one.
    loose = Survey.of([value]).free_indices - set(letters_in(name))
    return not any(map(is_usual_index, loose))


def _is_undefined(tree: Tree, store: FactStore) -> bool:
    head = definable(tree, store)
    return head is not None and not store.meanings(head.name)


def _of_last_sign(rows: Sequence[Row], store: FactStore) -> Iterator[Fact]:
    r"""What `x = a + b \in \mathbb{R}^n` or a supposed `a + b > c` says of its first side."""
    subject = rows[0].link.left.tree
    row = next((row for row in rows if not row.link.is_equation), None)
    if subject is None or row is None or not row.link.is_read:
        return
    sign = row.link.tree.signs[0]
    is_stated = sign.text in (*KINDS, r"\propto") or (row.is_stated and sign.text in BOUNDS)
    if is_stated and (row.link.at == 0 or head_of(subject)):
        tree = link_of(subject, sign, row.link.tree.sides[1])
        yield Fact(Premise(tree, Sort.DECLARATION, stated=True), row.link.entry, (row.step,))


def _of_bounds(rows: Sequence[Row]) -> Iterator[Fact]:
    """What a chain of inequalities comes to, for a later one that rests on it."""
    first, last = rows[0].link, rows[-1].link
    signs = {row.link.sign.text for row in rows}.difference(EQUALS)
    order = next((x for x in _ORDERS if signs and signs <= set(x)), None)
    if order is None or (rows[0].is_stated and not first.is_equation) or first.entry.over:
        return
    if first.left.tree and last.right.tree and _is_value(last.right.tree):
        sign = t.Sign(last.right.tree.span, order[0] if order[0] in signs else order[1])
        tree = link_of(first.left.tree, sign, last.right.tree)
        premise = Premise(tree, Sort.DECLARATION, particular=True)
        yield Fact(premise, first.entry, tuple(row.step for row in rows))


def _runs(rows: Sequence[Row]) -> Iterator[list[Row]]:
    run: list[Row] = []
    for row in rows:
        if run and (not row.link.is_equation or row.link.is_set_to_zero):
            yield from _readable(run)
            run = []
        run += [row] * row.link.is_equation
    yield from _readable(run)


def _readable(run: list[Row]) -> Iterator[list[Row]]:
    """From the first side that was read to the last."""
    while run and run[0].link.left.tree is None:
        run = run[1:]
    while run and not _is_value(run[-1].link.right.tree):
        run = run[:-1]
    if run and _is_value(run[0].link.left.tree) and _is_value(run[0].link.right.tree):
        yield run


def _is_value(tree: Tree | None) -> bool:
    inside = tree.body if isinstance(tree, t.Group) and tree.opening in ("(", "[", r"\{") else tree
    if isinstance(tree, t.Group) and tree.opening == "[" and isinstance(inside, t.Listing):
        return not any(isinstance(item, t.Dots) for item in inside.items)
    return tree is not None and not isinstance(inside, t.Listing | t.Dots | t.Words)


def set_to_zero(entry: Entry, store: FactStore) -> Iterator[Fact]:
    """Words such as "setting this to zero" impose it on the derivative just worked out."""
    known = store.about(frozenset().union(*map(families, entry.trees)), *WORKED_OUT)
    last = next((fact for fact in known if is_near(fact, entry)), None)
    if last and is_derivative(last.premise.sides[0]) and variables(slope := last.premise.sides[1]):
        tree = equation(slope, t.Number(slope.span, "0"))
        premise = Premise(tree, Sort.EQUATION, stated=True, imposed=True)
        yield Fact(premise, last.entry, last.steps, remark=", set to zero")


def annotations(entry: Entry, step: int, store: FactStore) -> Iterator[Fact]:
    r"""What `\underbrace{...}_{= 0}` and its like say, for the chain that they stand in."""
    for part in (part for tree in entry.trees for part in t.walk(tree)):
        if not isinstance(part, t.Annotated) or any(token.is_prose for token in part.note):
            continue
        try:
            value = parse([token for token in part.note if token.text not in EQUALS])
        except ReadError:
            continue
        is_name = definable(value, store) is not None and not definable(part.body, store)
        is_equation = not any(token.text in EQUALS for token in part.note[1:])
        is_value = is_equation and not isinstance(value, t.Chain | t.Listing | t.Sign)
        if is_value and (is_name or part.note[0].text in EQUALS):
            sides = (value, part.body) if is_name else (part.body, value)
            premise = replace(premise_of(equation(*sides), (), entry.cues, store), stated=True)
            yield Fact(premise, entry, (step,), remark=", under a brace")

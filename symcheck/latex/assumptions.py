"""Givens as facts: definitions, equations and inequalities, for all values of their indices."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import pairwise

from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Expr, Relation, Role, Variable
from symcheck.core.scope import free_variables, in_order, rename, subscripts
from symcheck.core.statements import Claim, Definition, Fact, Has, Property, Range
from symcheck.latex import drafts as d
from symcheck.latex import tree as t
from symcheck.latex.clauses import Clause
from symcheck.latex.heads import Head, holds_for_all
from symcheck.latex.naming import is_usual_index, letters_in, mention, name_of
from symcheck.latex.quantifiers import bind
from symcheck.latex.reading import UNKNOWN, WIDE, Described, Doubt
from symcheck.latex.rules import memberships
from symcheck.latex.rules.conditions import link, multiplied
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.survey import Survey
from symcheck.latex.tree import Tree

_DEFINITE = {r"\succ": Property.POSITIVE_DEFINITE, r"\succeq": Property.POSITIVE_SEMIDEFINITE}
_WEAK = (Relation.EQ, Relation.LE, Relation.GE)


def facts_of(clause: Clause, head: Head | None, specific: set[str], scope: Scope) -> list[Fact]:
    """`specific` are the letters that stand for one value, and not for all."""
    if head is not None and (definition := _definition(head, clause.over, scope)) is not None:
        is_longer = isinstance(clause.tree, t.Chain) and len(clause.tree.signs) > 1
        return [definition, *(facts_of(clause, None, specific, scope)[1:] if is_longer else [])]
    with ExitStack() as stack:
        ranges, conditions = bind(clause.over, clause.tree, stack, scope)
        facts = _plain(clause.tree, scope)
    if conditions:
        facts = [_restricted(fact, multiplied(conditions), clause.over[0]) for fact in facts]
    return [_quantified(_over(fact, ranges), specific, scope) for fact in facts]


def _definition(head: Head, over: Sequence[Tree], scope: Scope) -> Fact | None:
    """It says nothing outside the range or the conditions that it is for."""
    with ExitStack() as stack:
        for index in head.indices:
            stack.enter_context(scope.binding(index, Domain.INTEGER if over else Domain.NATURAL))
        for argument in head.arguments:
            stack.enter_context(scope.parameter(argument))
        ranges, conditions = bind(over, head.tree, stack, scope)
        left, body = scope.read(head.tree), scope.read(head.body)
        for argument in head.arguments:
            _refuse_loose_entries(head, argument, body, scope)
    if head.indices and head.key[1] is Role.VALUE:
        whole = None if conditions else _whole(left, body, ranges, scope)
        return None if whole is None else Fact(whole)
    left = left.own if isinstance(left, d.Indexed) else left
    name, parameters = d.named(left), () if isinstance(left, Variable) else left.args[1:]
    if name is None or not all(isinstance(x, Variable) and d.LOCAL in x.name for x in parameters):
        return None
    if conditions and name.role is not Role.FUNCTION:
        return None
    if conditions:
        body = n.Cases(multiplied(conditions), body)
    if any(x.variable not in parameters and x.variable in free_variables(body) for x in ranges):
        return None
    scope.defined.add((name.name, name.role))
    scope.bodies[name] = body
    limited = [x for x in ranges if x.variable in parameters and (x.low, x.high) != (None, None)]
    return Fact(Definition(name, parameters, body), over=tuple(limited))


def _refuse_loose_entries(head: Head, argument: str, body: Expr, scope: Scope) -> None:
    r"""Unless the `w_j` are its entries, an `f(\mathbf{w})` made of them would not vary with it."""
    whole = next(x for x in map(mention, t.walk(head.tree)) if x and x.name == argument)
    is_vector = scope.is_matrix(argument) or argument in scope.survey.transposed
    is_vector |= argument != whole.letter.text  # bold, or under an arrow
    is_used = is_vector or argument in Survey.of([head.body]).bare
    if is_used and scope.bound[argument] in free_variables(body):
        return
    parts = (x for x in map(mention, t.walk(head.body)) if x and x.sub and x.name != argument)
    loose = next((x for x in parts if x.letter.text == whole.letter.text), None)
    uses = scope.survey.brackets_after(head.key[0])
    is_moved = any(argument not in map(name_of, t.walk(use)) for use in uses)
    is_varied = is_vector and argument in scope.survey.continuous
    if loose and not whole.sub and (is_moved or is_varied):
        advice = "declare it, and count its entries from 1"
        raise refuse(
            head.body, f"it is not known what part of ${argument}$ is ${loose.name}$: {advice}"
        )


def _whole(entry: Expr, body: Expr, ranges: list[Range], scope: Scope) -> Definition | None:
    """A vector or a matrix, from the formula for its entries."""
    known = scope.known(entry.body.name) if isinstance(entry, n.Entry) else None
    if known is None or not {known.rows, known.cols}.isdisjoint({UNKNOWN, WIDE}):
        return None
    axes = [(n.Column, known.rows), (n.Row, known.cols)]
    axes = [axis for axis in axes if axis[1] != n.ONE]
    if len(axes) != len(entry.indices):
        return None
    full = [Range(x, n.ONE, length) for (_, length), x in zip(axes, entry.indices, strict=True)]
    if any(span not in full and span != Range(span.variable) for span in ranges):
        return None
    units = [
        kind(n.Identity(length), x) for (kind, length), x in zip(axes, entry.indices, strict=True)
    ]
    body = n.Times(body, *units)
    for (_, length), index in zip(axes, entry.indices, strict=True):
        body = n.Sum(body, index, n.ONE, length)
    return Definition(entry.body, (), body)


def _plain(tree: Tree, scope: Scope) -> list[Fact]:
    if isinstance(tree, Described):
        return memberships.described(tree, scope)
    first = tree.signs[0].text if isinstance(tree, t.Chain | t.Listing) and tree.signs else ""
    for notation in scope.notations:
        rule = notation.statements.get(first)
        if rule and (facts := rule(tree, scope)) is not None:
            return facts
    if not isinstance(tree, t.Chain) or not first:
        advice = r"write one such as $x > 0$, $x \in \mathbb{R}^n$ or A: symmetric"
        raise refuse(tree, f"this given states nothing: {advice}")
    if first == r"\in":
        return memberships.membership(tree, scope)
    sides = [[*map(scope.read, t.items(side))] for side in tree.sides]
    return [
        Fact(_statement(left, right, tree, at, scope))
        for at, (lefts, rights) in enumerate(pairwise(sides))
        for left in lefts
        for right in rights
    ]


def _statement(left: Expr, right: Expr, chain: t.Chain, at: int, scope: Scope) -> Claim | Has:
    sign = chain.signs[at]
    if sign.text in _DEFINITE:
        matrix = left if isinstance(right, n.Zeros) else n.difference(left, right)
        scope.alike(matrix, n.Transpose(matrix))
        return Has(_DEFINITE[sign.text], (matrix,))
    if sign.text == ":=" and left in n.walk(right):
        raise refuse(sign, "an update is no equation: give the new value a name of its own")
    if sign.text == r"\approx":
        raise refuse(sign, "an approximation cannot be assumed: give bounds")
    return link(left, right, chain, at, scope)


def _restricted(fact: Fact, holds: Expr, where: Tree) -> Fact:
    """Both sides become 0 wherever the condition fails."""
    claim = fact.statement
    if not isinstance(claim, Claim) or claim.relation not in _WEAK:
        raise refuse(where, "this condition is read only on an equation, or with $\\le$ or $\\ge$")
    return replace(fact, statement=claim.map(lambda x: x if x == n.ZERO else n.Times(holds, x)))


def _over(fact: Fact, ranges: list[Range]) -> Fact:
    used = frozenset().union(*map(free_variables, fact.statement.parts))
    return replace(fact, over=(*(span for span in ranges if span.variable in used), *fact.over))


def _quantified(fact: Fact, specific: set[str], scope: Scope) -> Fact:
    """A free index, or a letter that is only ever an argument, stands for all its values."""
    parts = fact.statement.parts
    if isinstance(fact.statement, Has) and any(isinstance(x, d.Later) for x in parts):
        return fact
    indices: set[Variable] = set()
    arguments: set[Variable] = set()
    for node in n.walk(n.Plus(*parts)):
        indices.update(*map(free_variables, subscripts(node)))
        if isinstance(node, n.Call) and (node.function.name, Role.FUNCTION) not in scope.defined:
            arguments.update(*map(free_variables, node.arguments))
    left = parts[0].own if isinstance(parts[0], d.Indexed) else parts[0]
    if isinstance(left, n.Member):  # the lag of `s_t = s_{t-m}` has one value
        shifts = (x for node in n.walk(n.Plus(*parts)) for x in subscripts(node))
        lags = {x.body for part in shifts for x in part.args if isinstance(x, n.Negative)}
        indices -= lags - free_variables(left)
    counts = scope.survey.counts
    every = [
        Range(x)
        for x in in_order(parts)
        if x.role is Role.VALUE and d.LOCAL not in x.name and not d.is_size(x)
        if x.name not in counts or is_usual_index(x.name) or _numbers_steps(parts[0], x, scope)
        if x.name not in specific
        if x in indices
        or (x in arguments and is_generic(x, scope) and _is_identity(fact, x, scope))
    ]
    for at, span in enumerate(every):
        if span.variable not in indices:
            name = span.variable.name
            scope.guess(Doubt.RANGE, name, f"a given was taken to hold for all ${name}$")
        if _starts_at_zero(span.variable, parts, scope):
            with scope.binding(span.variable.name) as index:
                every[at] = Range(index, n.ZERO)
                fact = fact.map(partial(rename, names={span.variable: index}))
    return replace(fact, over=(*fact.over, *every))


def _is_identity(fact: Fact, argument: Variable, scope: Scope) -> bool:
    """`f'(x) = 0` may as well single out an x."""
    match fact.statement:
        case Claim(n.Call() | n.Derivative(), Relation.EQ, n.ZERO):
            return holds_for_all([argument.name], True, scope)
    return True


def _numbers_steps(left: Expr, count: Variable, scope: Scope) -> bool:
    """The n of `Q_{n+1} = ...` is any n, unless Q is data with one more member after its n."""
    member = left.own if isinstance(left, d.Indexed) else left
    if not isinstance(member, n.Member) or count not in free_variables(member):
        return False
    subscripts = scope.survey.subscripted.get(member.sequence.name, ())
    return not any(is_usual_index(x) for sub in subscripts for x in letters_in(sub))


def _starts_at_zero(index: Variable, parts: Sequence[Expr], scope: Scope) -> bool:
    """Whether a sequence that it indexes is summed from 0, or is a recurrence with a member 0."""
    members = [x for x in n.walk(n.Plus(*parts)) if isinstance(x, n.Member)]
    places = {x for member in members for x in member.indices if index in free_variables(x)}
    if any(isinstance(x, n.Negative) for place in places for x in n.walk(place)):
        return False
    stems = {member.sequence.name for member in members if index in member.indices}
    zero = t.Number(t.Span(0, 0), "0")
    has_first = any(zero in scope.survey.subscripted.get(stem, ()) for stem in stems)
    return (has_first and len(places) > 1) or not stems.isdisjoint(scope.survey.from_zero)


def is_generic(argument: Variable, scope: Scope) -> bool:
    """`f(x) > 0` is about every x, and `f'(a) = 0` about one a."""
    is_varied = any(
        argument.name in letters_in(x) for xs in scope.survey.dependent.values() for x in xs
    )
    is_usual = is_varied or argument.name in ("x", "t") or is_usual_index(argument.name)
    return is_usual and not scope.reading.open and not scope.is_matrix(argument.name)

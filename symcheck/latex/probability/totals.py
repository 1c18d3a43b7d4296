r"""`\sum_x` and `\int ... dx`, over all values of a quantity."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial

from symcheck.core import nodes as n
from symcheck.core.nodes import ZERO, Domain, Expr, Relation, Role, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.totals import total
from symcheck.core.statements import Claim, Fact
from symcheck.latex import tree as t
from symcheck.latex.naming import letter_of, letters_in, mention
from symcheck.latex.printer import source
from symcheck.latex.probability.outcomes import declare_random, item, value_of
from symcheck.latex.probability.usage import LAW_LETTERS, applications, usage
from symcheck.latex.reading import Doubt
from symcheck.latex.rules.calculus import has_ends, variable_under_d
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.survey import arguments_of, summed_letters
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree

_CASES = (*"ABCEFHMcm", r"\omega", r"\theta")
_STATES = tuple(rf"\mathcal{{{letter}}}" for letter in "SXYZ")  # in a note, all values
_EVERYTHING = re.compile(r"\\Omega|\\chi|\\mathbb\{R\}(\^(\w|\{\w[^{}]*\}))?")


def summed(tree: t.BigOperator, scope: Scope) -> Expr | None:
    if tree.name.text != r"\sum" or tree.sub is None or tree.sup is not None:
        return None
    named = [_name_and_set(item) for item in t.items(tree.sub)]
    if any(mention(name) is None or isinstance(among, t.Group) for name, among in named):
        return None
    values = usage(scope).values
    is_value = [
        source(name) in values
        or _is_in_a_run(name, scope)
        or (among is not None and _is_alphabet(among, name))
        for name, among in named
    ]
    return _total(tree.body, named, r"\sum", scope) if any(is_value) else None


def _is_in_a_run(name: Tree, scope: Scope) -> bool:
    """Whether a density has a run such as `x_{1:t}`, of which this may be a part."""
    found = mention(name)
    runs = (value for value in usage(scope).values if ":" in value)
    return (
        found is not None
        and found.sub is not None
        and any(x.startswith(found.primed + "_") for x in runs)
    )


def _name_and_set(tree: Tree) -> tuple[Tree, Tree | None]:
    if isinstance(tree, t.Chain) and [sign.text for sign in tree.signs] == [r"\in"]:
        return tree.sides[0], tree.sides[1]
    return tree, None


def _is_alphabet(among: Tree, name: Tree) -> bool:
    r"""`\mathcal{X}` has all values of x, and `\Theta` those of theta."""
    if isinstance(among, t.Product) and all(sign.text == r"\times" for sign in among.signs):
        return any(_is_alphabet(part, name) for part in among.factors)
    whole, own = mention(among), mention(name)
    if whole is None or own is None or whole.letter.text == own.letter.text:
        return whole is not None and whole.letter.font == r"\mathcal"
    return whole.letter.text.lower() == own.letter.text.lower() and whole.sub is None


def _substituted(tree: t.Integral, inside: Tree, scope: Scope) -> Expr:
    """`d(u(x))` is `u'(x) dx`, and the ends are those of x."""
    name = variable_under_d(inside, scope)
    if any(isinstance(x, t.Name) and scope.is_matrix(source(x)) for x in t.walk(inside)):
        raise refuse(inside, "a change of variable is read only between scalars")
    if tree.sub and source(tree.sub) == "-1" and isinstance(inside, t.Function):
        scope.guess(Doubt.PARTIAL, name.text, f"the ends were taken for those of ${name.text}$")
    slope: Tree = t.Derivative(inside.span, "d", t.Group(inside.span, "(", inside, ")"), (name,))
    if tree.sup is None and not usage(scope).has_antiderivatives:
        slope = t.Group(inside.span, "|", slope, "|")
    body = t.Group(tree.body.span, "{", tree.body, "}")
    cdot = t.Sign(inside.span, r"\times")
    return scope.read(replace(tree, body=t.product((body, slope), (cdot,)), variable=name))


def integrated(tree: t.Integral, scope: Scope) -> Expr | None:
    inside = tree.variable.body if isinstance(tree.variable, t.Group) else None
    inside = (
        tree.variable if isinstance(tree.variable, t.Function | t.Fraction | t.Root) else inside
    )
    if inside is not None and not isinstance(inside, t.Listing):
        return _substituted(tree, inside, scope)
    is_run = tree.variable is not None and ":" in source(tree.variable)
    if is_run and (tree.sup is not None or isinstance(tree.sub, t.Group)):
        raise refuse(tree, "an integral over several variables is read only with no ends")
    if tree.variable is None or tree.sup is not None or isinstance(tree.sub, t.Group):
        return None
    if has_ends(tree) and not usage(scope).is_probability:
        return None
    names = t.items(tree.variable.body if isinstance(tree.variable, t.Group) else tree.variable)
    is_line = tree.sub is not None and source(tree.sub) == r"\mathbb{R}"
    is_antiderivative = tree.sub is None and usage(scope).has_antiderivatives
    if not all(map(mention, names)) or ((is_line or is_antiderivative) and not is_run):
        return None
    among = None if tree.sub is None or tree.sub == tree.variable else _name_and_set(tree.sub)
    among_set = None if among is None else among[1] or among[0]
    return _total(tree.body, [(name, among_set) for name in names], r"\int", scope)


def _total(body: Tree, named: Sequence[tuple[Tree, Tree | None]], sign: str, scope: Scope) -> Expr:
    with ExitStack() as stack:
        for name, _ in named:
            letter = letter_of(name)
            if letter is not None and sign == r"\sum" and letter in usage(scope).subscripts:
                stack.enter_context(scope.binding(letter, Domain.NATURAL))
        result = scope.read(body)
        for name, among in reversed(named):
            is_all = (
                among is None or _is_alphabet(among, name) or _EVERYTHING.fullmatch(source(among))
            )
            subset = None if is_all or among is None else source(among)
            is_states = subset in _STATES and scope.reading.open and _sets(scope) == {subset}
            if among is not None and not is_all and _mentions_bound(among, scope):
                raise refuse(among, "a range that varies with an index needs its ends")
            known = usage(scope)
            if source(name) in known.values & known.averaged:
                declare_random(scope.read(name), scope)
            if subset is not None and is_states:
                member = scope.later(partial(_member, subset), item(name, scope).subject)
                scope.imply(Fact(Claim(member, Relation.EQ, n.ONE), f"${subset}$ has all values"))
            build = partial(_settled, sign, subset)
            result = scope.later(build, result, item(name, scope).subject, like=result)
    return result


def _mentions_bound(tree: Tree, scope: Scope) -> bool:
    return any(letter in scope.bound for letter in letters_in(tree))


def _settled(sign: str, subset: str | None, body: Expr, value: Expr) -> Expr:
    if subset is not None:
        body = n.Times(_member(subset, value), body)
    return total(body, value, sign)


def _member(subset: str, value: Expr) -> Expr:
    inside = n.Indicator(n.Call(Variable(subset, role=Role.FUNCTION), value), Relation.GT, ZERO)
    return n.Measure(rf"\mathbf{{1}}[{latex(value)} \in {subset}]", inside)


def _sets(scope: Scope) -> set[str]:
    """Those that the sums run over."""
    sums = (x for tree in usage(scope).trees for x in t.walk(tree) if isinstance(x, t.BigOperator))
    return {source(among) for x in sums if x.sub and (among := _name_and_set(x.sub)[1])}


def assume_ranges(scope: Scope) -> None:
    r"""In a note, `\sum_{k=1}^K P(Z = k)` and `\int_0^1 p(\theta)` run over all the values."""
    trees = usage(scope).trees if scope.reading.open else ()
    ends: defaultdict[Tree, set[tuple[Tree | None, Tree | None]]] = defaultdict(set)
    for node in (node for tree in trees for node in t.walk(tree)):
        if isinstance(node, t.Integral) and node.variable is not None:
            variable, low = node.variable, node.sub
        elif (
            isinstance(node, t.BigOperator)
            and node.name.text == r"\sum"
            and isinstance(node.sub, t.Chain)
        ):
            variable, low = node.sub.sides[0], node.sub.sides[-1]
        else:
            continue
        for subject in _subjects_at(variable, node.body, "f" in usage(scope).usual):
            ends[subject].add((low, node.sup))
    for subject, ((low, high), *others) in ends.items():
        if low is not None and high is not None and not others and _is_usual_range(low, high):
            with suppress(ReadError):
                within = scope.later(
                    terms.chance_within,
                    value_of(subject, scope),
                    scope.read(low),
                    scope.read(high),
                )
                scope.imply(
                    Fact(Claim(within, Relation.EQ, n.ONE), "the ends of its sum or integral")
                )


def _subjects_at(value: Tree, body: Tree, has_f: bool) -> Iterator[Tree]:
    for head, group in applications(body):
        if head.letter.text in LAW_LETTERS or (has_f and head.name == "f"):
            for argument in arguments_of(group.body):
                sides = argument.sides if isinstance(argument, t.Chain) else (argument,)
                is_equation = not isinstance(argument, t.Chain) or argument.signs[0].text == "="
                if is_equation and sides[-1] == value:
                    yield sides[0]


def _is_usual_range(low: Tree, high: Tree) -> bool:
    pair = source(low), source(high).removeprefix("+")
    return pair in (("0", "1"), ("0", r"\infty")) or (pair[0] == "1" and pair[1] in "KCMG")


def assume_partitions(scope: Scope) -> None:
    r"""In a note, the `C_j` of `\sum_j p(x | C_j) p(C_j)` are all the cases."""
    trees = usage(scope).trees if scope.reading.open else ()
    for node in (node for tree in trees for node in t.walk(tree)):
        if not isinstance(node, t.BigOperator) or node.name.text != r"\sum" or node.sub is None:
            continue
        groups = [
            group for head, group in applications(node.body) if head.letter.text in LAW_LETTERS
        ]
        for tree in (tree for group in groups for tree in arguments_of(group.body)):
            found = mention(tree)
            is_listed = found is not None and found.sub is not None and found.letter.text in _CASES
            if (
                is_listed
                and found
                and found.sub
                and letter_of(found.sub) in summed_letters(node.sub)
            ):
                with suppress(ReadError):
                    any_case = scope.later(terms.chance_of_any, scope.read(tree))
                    scope.imply(Fact(Claim(any_case, Relation.EQ, n.ONE), "the sum over them"))

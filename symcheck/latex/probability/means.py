r"""Means under a law or a condition: `E_q[...]`, `\langle ... \rangle_{p(x)}`, `E[X \mid Y]`."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Chance, Expr, Outcome, Variable
from symcheck.core.probability import terms
from symcheck.core.probability.families import FAMILIES
from symcheck.core.probability.totals import averaged
from symcheck.core.scope import free_variables, in_order, substitute
from symcheck.core.shapes import SCALAR, is_scalar, lenient_shape
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.naming import letters_in, mention
from symcheck.latex.printer import source
from symcheck.latex.probability import laws, outcomes
from symcheck.latex.probability.usage import is_capital, separator, usage
from symcheck.latex.rules import scripts
from symcheck.latex.rules.moments import is_expectation
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.survey import bracket_of
from symcheck.latex.tree import Tree

Average = Callable[[Expr], Expr]


def expectation(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    found = mention(head)
    if found is None or not is_expectation(head, scope):
        return None
    if found.sub is None and separator(group.body) != r"\mid":
        return None
    mean = _moment([group.body], found.sub, lambda average, body: average(body), scope)
    return mean if found.sup is None else n.Power(mean, scope.read(found.sup))


def angled(tree: t.Script, scope: Scope) -> Expr | None:
    base = tree.base
    if not (isinstance(base, t.Group) and base.opening == r"\langle") or tree.sub is None:
        return None
    if len(t.items(base.body)) > 1 or tree.primes:
        return None
    mean = _moment([base.body], tree.sub, lambda average, body: average(body), scope)
    return mean if tree.sup is None else scripts.scripted(mean, replace(tree, sub=None), scope)


def spread(tree: t.Function, scope: Scope) -> Expr | None:
    """A variance or covariance, by its definition."""
    if tree.name.text not in (r"\Var", r"\Cov") or tree.sup is not None:
        return None
    body = tree.argument.body if isinstance(tree.argument, t.Group) else tree.argument
    if tree.sub is None and separator(body) != r"\mid":
        return None
    return _moment([body], tree.sub, _covariance, scope, is_spread=True)


def _covariance(average: Average, *bodies: Expr) -> Expr:
    left, right = (n.Plus(x, n.Negative(average(x))) for x in (bodies[0], bodies[-1]))
    return average(n.Times(left, right if lenient_shape(right) == SCALAR else n.Transpose(right)))


def _moment(
    trees: Sequence[Tree],
    sub: Tree | None,
    build: Callable[..., Expr],
    scope: Scope,
    is_spread: bool = False,
) -> Expr:
    inside, given = outcomes.sides(trees[0])
    if len(inside) > 1 + is_spread:
        raise refuse(trees[0], "a mean is of one thing")
    bodies = [scope.read(tree) for tree in inside]
    like = n.Covariance(bodies[0], bodies[-1]) if is_spread else bodies[0]
    weight = None if sub is None else _weight(sub, trees[0], scope)
    valued = (x for x in t.walk(trees[0]) if given and _has_a_value(x, scope))
    for tree in filter(is_capital, [*given, *valued]):
        outcomes.quantity(tree, scope)
    if weight is None and not given:
        return like if is_spread else n.Expectation(bodies[0])
    weight = laws.Written("p", []).at([], scope) if weight is None else weight
    if given:
        weight = outcomes.later(_also_given, [outcomes.items(given, scope)], [weight], scope)
    # With no density to show what is random, the reader finds that out as for any other mean.
    is_inferred = bool(given) or (not usage(scope).values and _is_bare(sub, scope))
    if is_inferred:
        bodies = [*map(n.Expectation, bodies)]
        like = like if is_spread else bodies[0]

    def settle(law: Chance, *parts: Expr) -> Expr:
        plain = [part.body if is_inferred else part for part in parts]
        if given and not law.asked:
            _require_random(plain, law)
        return build(lambda body: mean_under(law, body), *plain)

    return scope.later(settle, weight, *bodies, like=like)


def _has_a_value(tree: Tree, scope: Scope) -> bool:
    """As the `A` of a step with a `p(a)` has."""
    is_alone = isinstance(tree, t.Name) and source(tree) in scope.survey.bare
    return is_alone and source(tree).lower() in usage(scope).values


def _also_given(given: list[Expr], weight: Expr) -> Expr:
    if not terms.is_unknown(weight) or weight.given:
        raise Unsupported("state the condition in the subscript, or drop the subscript")
    return terms.chance(weight.law, weight.asked, outcomes.plain(given))


def _require_random(bodies: Sequence[Expr], law: Chance) -> None:
    r"""The `\mu` of `E[\mu | x]` is random to a Bayesian, and a constant to others."""
    known = free_variables(law)
    for body in bodies:
        names = [x for x in in_order([body]) if terms.letter(x.name) in v.GREEK and x not in known]
        if names and not terms.random_parts(body) and not terms.holds_any([body], *terms.MOMENTS):
            raise Unsupported(f"it is not said whether ${names[0].name}$ is random: declare it")


def _is_bare(sub: Tree | None, scope: Scope) -> bool:
    if sub is None or all(map(_is_greek, t.items(sub))):
        return sub is not None
    return mention(sub) is not None and laws.law(sub, scope) is not None


def mean_under(weight: Expr, body: Expr, sign: str = r"\int") -> Expr:
    if not isinstance(weight, Chance):
        raise Unsupported("a mean under anything but one distribution is not supported")
    if not weight.asked:
        return n.Mean(body, weight)
    known = {terms.quantity(part): part.value for part in weight.given}
    for name in terms.random_parts(body):
        value = known.get(terms.quantity(terms.outcome(name)), name)
        body = terms.replaced(body, name, value, spared=(n.Mean, *terms.MOMENTS))
        if value != name and terms.holds_any([body], n.Mean):
            raise Unsupported("state the outer condition after a bar, and drop the subscript")
    if (by_members := _by_members(weight, body, sign)) is not None:
        return by_members
    asked = []
    for part in weight.asked:
        names = _namesakes(part, body)
        if names and part.value not in names:
            part = Outcome(part.quantity, names[0])
        body = substitute(body, dict.fromkeys(names, part.value))
        asked.append(part)
    return averaged(body, terms.chance(weight.law, asked, weight.given), sign)


def _by_members(weight: Chance, body: Expr, sign: str) -> Expr | None:
    """A mean over `z` of what has only `z_i` in it is one over `z_i`."""
    whole = weight.asked[0].value
    if len(weight.asked) > 1 or not isinstance(whole, Variable) or terms.mentions(body, whole):
        return None
    alike = [x for x in in_order([body]) if terms.letter(x.name) == terms.letter(whole.name)]
    if len(alike) != 1 or terms.folded(alike[0].name) != terms.folded(weight.asked[0].quantity):
        return None
    members = [x for x in n.walk(body) if isinstance(x, n.Member) and x.sequence == alike[0]]
    if isinstance(body, n.Sum) and not terms.mentions(weight, body.variable):
        return n.Sum(mean_under(weight, body.body, sign), *body.args[1:])
    if isinstance(body, n.Plus | n.Negative):
        return type(body)(*(mean_under(weight, part, sign) for part in body.args))
    if len(members) == 1 and free_variables(members[0]) <= free_variables(body):
        own = terms.chance(weight.law, [terms.outcome(members[0])], weight.given)
        return averaged(body, own, sign)
    return None


def _namesakes(part: Outcome, body: Expr) -> list[Variable]:
    """The random `X` that a mean under `p(x)` is over."""
    if not isinstance(part.value, Variable):
        return []
    alike = [x for x in in_order([body]) if x.name.lower() == part.value.name.lower()]
    return [x for x in alike if x.role is n.Role.VALUE and is_scalar(x) == is_scalar(part.value)]


def _weight(sub: Tree, body: Tree, scope: Scope) -> Expr | None:
    """The law that a subscript names; `None` if it is that of any other mean."""
    if isinstance(sub, t.Listing) and (joined := _drawn_from(sub)) is not None:
        sub = joined
    if isinstance(sub, t.Chain) and [sign.text for sign in sub.signs] == [r"\sim"]:
        written = laws.law(sub.sides[1], scope)
        values = t.items(laws.unbracketed(sub.sides[0]))
        if all(_occurs(value, body) for value in values):
            law = written or _unnamed(sub.sides[0], sub.sides[1], scope)
            return law.at(outcomes.items(values, scope), scope)
        _require_only_subscript(sub, scope)
        return None
    if (written := laws.law(sub, scope)) is not None:
        if written.name in scope.survey.continuous:
            raise refuse(sub, r"a distribution that varies needs a parameter, as in $p_\theta$")
        is_applied = len(t.factors(sub)) > 1 and written.name not in FAMILIES
        has_value = (
            len(t.factors(sub)) > 1
            and (group := bracket_of(t.factors(sub)[-1]))
            and separator(group.body) in (";", r"\mid")
        )
        return scope.read(sub) if is_applied or has_value else written.at([], scope)
    asked, given = outcomes.sides(sub)
    asked = [part for tree in asked for part in t.factors(tree)]
    if all(_is_latin(tree) and _occurs(tree, body) for tree in asked):
        for tree in asked:
            if is_capital(tree) or source(tree) in usage(scope).averaged:
                outcomes.declare_random(scope.read(tree), scope)
        return laws.Written("p", [], outcomes.items(given, scope)).at(
            outcomes.items(asked, scope), scope
        )
    if not given and all(map(_is_greek, asked)) and not _is_only_subscript(sub, scope):
        return laws.Written("p", [*map(scope.read, asked)]).at([], scope)
    _require_only_subscript(sub, scope)
    return None


def _unnamed(values: Tree, tree: Tree, scope: Scope) -> laws.Written:
    r"""The `\mathcal{D}` of `x \sim \mathcal{D}` is the usual law, unless there is another."""
    drawn = {x.sides[-1] for x in usage(scope).mean_subscripts if isinstance(x, t.Chain)}
    if not usage(scope).varied.isdisjoint({*letters_in(tree)} - {*letters_in(values)}):
        raise refuse(tree, r"name this distribution, as in $p_\theta$")
    return laws.Written("p" if len(drawn) <= 1 else source(tree), [])


def _drawn_from(sub: t.Listing) -> t.Chain | None:
    r"""`x, y \sim p`, where the comma binds less tightly than the sign."""
    *names, last = t.items(sub)
    if not names or not isinstance(last, t.Chain):
        return None
    values = replace(sub, items=(*names, last.sides[0]))
    return replace(last, sides=(values, *last.sides[1:]))


def _is_only_subscript(sub: Tree, scope: Scope) -> bool:
    """Whether it tells this mean from no other. A note may leave it out along a chain."""
    known = usage(scope)
    is_alone = known.mean_subscripts <= {sub} and (scope.reading.open or not known.has_plain_mean)
    return is_alone and known.varied.isdisjoint(letters_in(sub))


def _require_only_subscript(sub: Tree, scope: Scope) -> None:
    is_small = isinstance(sub, t.Name) and _is_latin(sub) and sub.text.islower()
    if not _is_only_subscript(sub, scope) or (is_small and not scope.reading.open):
        raise refuse(sub, r"it is not clear what this mean is over: write $\mathbb{E}_{p(x)}$")


def _is_greek(tree: Tree) -> bool:
    found = mention(tree)
    return found is not None and found.letter.text in v.GREEK


def _is_latin(tree: Tree) -> bool:
    found = mention(tree)
    return (
        found is not None and found.letter.text not in v.GREEK and found.letter.font != r"\mathcal"
    )


def _occurs(name: Tree, body: Tree) -> bool:
    own = mention(name)
    letters = {node.text.lower() for node in t.walk(body) if isinstance(node, t.Name)}
    return own is not None and own.letter.text.lower() in letters

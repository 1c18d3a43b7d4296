"""Entropy, cross-entropy, mutual information and the Kullback-Leibler divergence."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from symcheck.core import nodes as n
from symcheck.core.nodes import Chance, Expr, Outcome, Role
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.families import FAMILIES
from symcheck.core.probability.terms import USUAL_LAW
from symcheck.core.probability.totals import averaged
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.naming import mention
from symcheck.latex.printer import source
from symcheck.latex.probability import laws, outcomes
from symcheck.latex.probability.means import mean_under
from symcheck.latex.probability.usage import applications, is_capital, separator, usage
from symcheck.latex.reading import Choice, Doubt, Standing
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.survey import arguments_of, bracket_of
from symcheck.latex.tree import Tree

_LAWS = ("p", "q", "P", "Q")
_Test = Callable[[Outcome], bool]
_SMALL = Choice(
    Standing.REMOTE,
    "with the conditions of an entropy averaged over",
    "at their given values",
    "write $H(Y \\mid X)$ or $H(Y \\mid X = x)$",
)


def _log(argument: Expr) -> Expr:
    return n.Apply("log", argument)


def _is_free(head: Tree, scope: Scope) -> bool:
    """Whether the letter is undecorated, and no matrix."""
    return isinstance(head, t.Name) and not scope.is_matrix(source(head))


def _is_variable(tree: Tree) -> bool:
    subject = tree.sides[0] if isinstance(tree, t.Chain) else tree
    return isinstance(tree, t.Dots) or (is_capital(subject) and source(subject) not in _LAWS)


def _are_variables(body: Tree, scope: Scope) -> bool:
    """Small letters count where an `H[x]` has the x of a density, or an `H(x | y)` a bar."""
    arguments = arguments_of(body)
    if all(map(_is_variable, arguments)):
        return True
    calls = (call for tree in usage(scope).trees for call in applications(tree))
    is_shown = any(
        separator(group.body) == r"\mid" or (group.opening == "[" and _is_valued(group, scope))
        for head, group in calls
        if head.letter.text == "H" and _is_name(first := arguments_of(group.body)[0], scope)
        if is_capital(first) == is_capital(arguments[0])
    )
    is_named = (_is_variable(x) or (mention(x) and not _is_law(x, scope)) for x in arguments)
    return is_shown and _is_name(arguments[0], scope) and all(is_named)


def _is_name(tree: Tree, scope: Scope) -> bool:
    found = mention(tree)
    is_latin = found is not None and found.sup is None and len(found.letter.text) == 1
    return is_latin and not _is_law(tree, scope)


def _is_valued(group: t.Group, scope: Scope) -> bool:
    return {*map(source, arguments_of(group.body))} <= usage(scope).values


def _is_law(tree: Tree, scope: Scope) -> bool:
    found = mention(t.factors(tree)[0])
    letters = (*_LAWS, *usage(scope).laws)
    is_named = found is not None and found.stem in FAMILIES and len(t.factors(tree)) == 2
    is_value = found is not None and len(t.factors(tree)) == 1 and scope.is_taken(found.name)
    is_whole = len(t.factors(tree)) == 1 or (
        len(t.factors(tree)) == 2 and bracket_of(t.factors(tree)[1])
    )
    return is_named or bool(found and found.letter.text in letters and is_whole and not is_value)


def _has_cross_entropy(scope: Scope) -> bool:
    calls = (call for tree in usage(scope).trees for call in applications(tree))
    return any(head.name == "H" and source(group.body) in ("p, q", "P, Q") for head, group in calls)


def is_entropy(head: Tree, group: t.Group, scope: Scope) -> bool:
    if not isinstance(head, t.Name) or not _is_free(head, scope):
        return False
    if head.text != "H" and (head.text, head.font) != ("h", v.UPRIGHT):
        return False
    arguments = arguments_of(group.body)
    is_marked = bool(head.font) or usage(scope).is_probability
    if _are_variables(group.body, scope):
        return is_marked or (not scope.is_taken("H") and not scope.is_taken("H", Role.FUNCTION))
    is_applied = bool(usage(scope).values) or _has_cross_entropy(scope)
    return (
        (bool(head.font) or is_applied or bool(usage(scope).has_divergence))
        and len(arguments) <= 2
        and all(_is_law(x, scope) for x in arguments)
    )


def entropy(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    if not is_entropy(head, group, scope):
        is_known = scope.reading.open or scope.is_taken("h", Role.FUNCTION)
        is_of_variables = source(head) == "h" and any(map(is_capital, t.walk(group.body)))
        if is_of_variables and not (is_known or scope.survey.in_moments):
            scope.guess(Doubt.PARTIAL, "h", r"$h$ was read as a function: $\mathrm{h}$ is entropy")
        return None
    assert isinstance(head, t.Name)
    sign = terms.sign_for(discrete=head.text == "H")
    arguments = arguments_of(group.body)
    if not _are_variables(group.body, scope):
        parts = [_law(tree, scope) for tree in arguments]
        return scope.later(partial(_cross_entropy, head.text, sign), *parts)
    asked, given = outcomes.sides(group.body)
    sign = sign if _is_variable(asked[0]) else r"\int"
    build = partial(_entropy, head.text, sign, _open_ended(asked, given, scope))
    return outcomes.later(build, [_variables(x, scope) for x in (asked, given)], [], scope)


def _open_ended(asked: Sequence[Tree], given: Sequence[Tree], scope: Scope) -> _Test:
    """Which conditions are averaged over. The x of `H(Y | x)` is a value; of `H(y | x)`, either."""
    if all(map(_is_variable, given)) or (not _is_variable(asked[0]) and scope.keeps_usual(_SMALL)):
        return _has_no_value
    return lambda part: _has_no_value(part) and terms.letter(part.quantity)[0].isupper()


def _has_no_value(part: Outcome) -> bool:
    return terms.outcome(part.value) == part


def _variables(trees: Sequence[Tree], scope: Scope) -> list[outcomes.Item]:
    if repeated := next((x for x in trees if mention(x) and trees.count(x) > 1), None):
        raise refuse(repeated, f"${source(repeated)}$ is listed twice")
    found = outcomes.items(trees, scope)
    for item in found:
        outcomes.declare_random(item.subject, scope)
    return found


def _entropy(
    name: str, sign: str, is_open: _Test, asked: list[Outcome], given: list[Outcome]
) -> Expr:
    term = terms.chance(USUAL_LAW, outcomes.plain(asked), outcomes.plain(given))
    meaning = n.Negative(_averaged(_log(term), asked, given, sign, is_open))
    return n.Measure(name + latex(term).removeprefix("p"), meaning)


def _averaged(
    body: Expr, asked: list[Outcome], given: list[Outcome], sign: str, is_open: _Test
) -> Expr:
    open_ended = [*filter(is_open, given)]
    fixed = [part for part in given if part not in open_ended]
    moving = [part for part in dict.fromkeys([*asked, *open_ended]) if part not in fixed]
    return averaged(body, terms.chance(USUAL_LAW, moving, fixed), sign) if moving else body


def _split(body: Tree) -> tuple[Tree, ...]:
    return body.items if isinstance(body, t.Listing) and separator(body) == r"\mid" else (body,)


def is_information(head: Tree, group: t.Group, scope: Scope) -> bool:
    if not isinstance(head, t.Name) or head.text != "I" or head.font not in ("", v.UPRIGHT):
        return False
    pair = _split(group.body)[0]
    is_pair = isinstance(pair, t.Listing) and len(pair.items) == 2
    is_plain = is_pair and not any(isinstance(x, t.Chain) for x in arguments_of(pair))
    return is_plain and _are_variables(group.body, scope)


def information(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    if not is_information(head, group, scope):
        return None
    pair, *given = _split(group.body)
    assert isinstance(pair, t.Listing)
    sides = [*map(t.items, pair.items), [x for part in given for x in arguments_of(part)]]
    build = partial(_information, _open_ended(sides[0], sides[2], scope))
    return outcomes.later(build, [_variables(x, scope) for x in sides], [], scope)


def _information(
    is_open: _Test, first: list[Outcome], second: list[Outcome], given: list[Outcome]
) -> Expr:
    both, given = outcomes.plain([*first, *second]), outcomes.plain(given)
    joint, one, other = (terms.chance(USUAL_LAW, part, given) for part in (both, first, second))
    listed = "; ".join(", ".join(map(latex, part)) for part in (first, second))
    condition = r" \mid " + ", ".join(map(latex, given)) if given else ""
    meaning = _averaged(_log(n.Ratio(joint, n.Times(one, other))), both, given, r"\int", is_open)
    return n.Measure(f"I({listed}{condition})", meaning)


def is_divergence(head: Tree, group: t.Group, scope: Scope) -> bool:
    found = mention(head)
    if found is None or not isinstance(group.body, t.Listing):
        return False
    if found.primed != source(found.letter) or found.upper or found.sup:
        return False
    label = (
        re.sub(r"\\(?:math|text|operator)[a-z]*|[{} ]", "", source(found.sub)) if found.sub else ""
    )
    is_named = (found.letter.text, label) in (("KL", ""), ("D", "KL"))
    if any(sign.text == r"\|" for sign in group.body.signs):
        return is_named or (found.letter.text == "D" and found.sub is None)
    pair = t.items(group.body)
    return is_named and len(pair) == 2 and all(_is_law(x, scope) for x in pair)


def divergence(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    if not is_divergence(head, group, scope):
        return None
    assert isinstance(group.body, t.Listing)
    if len(group.body.items) != 2:
        return None
    return scope.later(_divergence, *(_law(tree, scope) for tree in group.body.items))


def _law(tree: Tree, scope: Scope) -> Expr:
    """A density, or a law that is yet to be applied."""
    parts = t.factors(tree)
    written = laws.law(tree, scope)
    group = bracket_of(parts[-1]) if len(parts) > 1 else None
    has_value = group is not None and separator(group.body) in (";", r"\mid")
    if written is None or has_value or (group is not None and written.name not in FAMILIES):
        return scope.read(tree)
    return written.at([], scope)


def _applied(first: Expr, second: Expr) -> tuple[Expr, Expr]:
    """A bare law is applied to the values that the other is."""
    models = [term for term in terms.chances(first, second) if term.asked]

    def fill(term: Expr) -> Expr:
        is_bare = isinstance(term, Chance) and not term.asked and models
        return terms.chance(term.law, models[0].asked, term.given) if is_bare else term

    return fill(first), fill(second)


def _shown(*laws_: Expr) -> list[str]:
    bare = [
        isinstance(law, Chance) and not law.outcomes and not law.law.parameters for law in laws_
    ]
    return [
        latex(terms.usual(law.law) if is_bare else law)
        for law, is_bare in zip(laws_, bare, strict=True)
    ]


def _divergence(first: Expr, second: Expr) -> Expr:
    text = r" \,\|\, ".join(_shown(first, second))
    first, second = _applied(first, second)
    return n.Measure(rf"\mathrm{{KL}}({text})", mean_under(first, _log(n.Ratio(first, second))))


def _cross_entropy(name: str, sign: str, *parts: Expr) -> Expr:
    first, second = _applied(parts[0], parts[-1])
    meaning = n.Negative(mean_under(first, _log(second), sign))
    return n.Measure(f"{name}({', '.join(_shown(*parts))})", meaning)

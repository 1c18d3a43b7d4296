r"""`p(x \mid y)`, `P(A \cup B)`, `\Pr(X \le t)`, `f_X(x)` and `F_X(x)`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ONE, ZERO, Expr, Law, Outcome, Role
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.terms import random_parts
from symcheck.core.scope import free_variables, fresh
from symcheck.latex import tree as t
from symcheck.latex.naming import Mention, letters_in, lowered, mention, raised, with_primes
from symcheck.latex.printer import source
from symcheck.latex.probability import outcomes
from symcheck.latex.probability.outcomes import Expansion, Item
from symcheck.latex.probability.usage import (
    LAW_LETTERS,
    NAMED_HEADS,
    SET_SIGNS,
    applications,
    is_capital,
    names_quantities,
    separator,
    usage,
)
from symcheck.latex.reading import Doubt
from symcheck.latex.rules.subscripts import index_letters
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.survey import arguments_of, bracket_of
from symcheck.latex.tree import Tree
from symcheck.latex.vocabulary import GREEK

_OF_EVENTS = ("P", "Pr", "Prob")


def is_density(head: Tree, group: t.Group, scope: Scope) -> bool:
    found, known = mention(head), usage(scope)
    if found is None or found.sup is not None:
        return False
    if found.primes and found.primed not in known.primed:
        return False
    letter, arguments = found.letter.text, arguments_of(group.body)
    if letter not in (*LAW_LETTERS, *known.laws, "f"):
        return False
    if _is_of_em(found, group):
        return False
    is_plain = found.stem == source(found.letter)
    if separator(group.body) == r"\mid" or (len(letter) > 1 and letter in _OF_EVENTS):
        return True
    if scope.known(found.name, Role.FUNCTION) is not None and letter not in known.usual:
        return False
    if found.stem == "f" and "f" in scope.survey.primed:
        return False  # with f'_X beside it, f_X is a function like any other
    if names_quantities(found, arguments) and is_plain:
        return group.opening == "("
    if letter not in (*LAW_LETTERS, *known.laws) or not is_plain:
        return False
    if letter in _OF_EVENTS and any(
        isinstance(x, t.Infix) and _is_of_sets(x) for x in t.walk(group)
    ):
        return True
    if any(isinstance(argument, t.Chain | t.Infix) for argument in arguments):
        return letter in _OF_EVENTS or any(
            not isinstance(x, t.Infix) or _is_of_sets(x) for x in arguments
        )
    if not known.is_probability or found.stem in known.functions or scope.is_matrix(found.name):
        return False
    if letter == "Q" and not known.laws and found.sub is None and len(arguments) > 1:
        return False
    if group.opening != "(" and letter not in _OF_EVENTS:
        return False
    return all(_is_value(argument, letter in _OF_EVENTS) for argument in arguments)


def _is_of_em(found: Mention, group: t.Group) -> bool:
    r"""`Q(\theta \mid \theta^{(t)})` may be an expected log-likelihood, so it is any function."""
    if found.name != "Q" or separator(group.body) != r"\mid":
        return False
    letters = [x.letter.text if x else "" for x in map(mention, arguments_of(group.body))]
    return len(letters) == 2 and letters[0] == letters[1] and letters[0] in GREEK


def _is_of_sets(tree: t.Infix) -> bool:
    return tree.sign.text in SET_SIGNS


def _is_value(tree: Tree, is_event: bool) -> bool:
    is_combined = outcomes.expanded([tree], is_event) != {(tree,): 1}
    is_word = isinstance(tree, t.Dots | t.Words) or (is_event and source(tree) in ("+", "-"))
    return is_word or mention(tree) is not None or (is_combined and not isinstance(tree, t.Group))


def law_of(found: Mention, scope: Scope, has_quantities: bool = False) -> tuple[str, list[Expr]]:
    """The name of an unknown law, and drafts of what its subscript makes it depend on."""
    letter = found.letter.text
    if found.name in scope.bound:
        raise refuse(found.letter, r"a distribution that varies needs an index, as in $p_k$")
    name = letter if found.stem == source(found.letter) else found.stem
    name = (
        r"\Pr"
        if name in _OF_EVENTS[1:]
        else "p"
        if (name == "f" and has_quantities) or name in usage(scope).usual
        else name
    )
    name = with_primes(name, found.primes)
    name = name if found.brackets == "()" else raised(name, found.brackets)
    scripts = [found.upper, None if has_quantities else found.sub]
    parameters: list[Expr] = []
    for script in filter(None, scripts):
        is_greek = all(
            source(x).startswith("\\") and mention(x) and "mathrm" not in source(x)
            for x in t.items(script)
        )
        if isinstance(script, t.Number) or index_letters(script, scope) or is_greek:
            parameters += map(scope.read, t.items(script))
        else:
            name = lowered(name, source(script))
    return name, parameters


def density(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    found = mention(head)
    if found is not None and found.letter.text == "P" and not scope.reading.open:
        parts = [x for x in (group.body, found.sub) if x is not None]
        is_of_events = all(set(letters_in(x)) <= set(outcomes.EVENTS) for x in parts)
        if is_of_events and (found.sub or isinstance(group.body, t.Terms)):
            text = r"only $\cup$, $\setminus$ and $\mid$ are read between events"
            scope.guess(Doubt.PARTIAL, found.name, text, group.span)
        if source(group.body) == "S":
            scope.guess(Doubt.PARTIAL, "S", "$S$ was read as any event, and not as all outcomes")
    if found is not None and _is_of_em(found, group):
        scope.guess(Doubt.PARTIAL, found.name, "$Q$ was read as any function, and not as a density")
    if found is None or not is_density(head, group, scope):
        return None
    asked, given = outcomes.sides(group.body)
    quantities = names_quantities(found, [*asked, *given])
    name, parameters = law_of(found, scope, bool(quantities))
    if quantities:
        subjects = [outcomes.quantity(tree, scope) for tree in quantities]
        items = [*map(Item, subjects, map(scope.read, [*asked, *given]))]
        return _term(name, parameters, items[: len(asked)], items[len(asked) :], scope)
    values = [x for x in (*asked, *given) if mention(x) and not is_capital(x)]
    if repeated := next((x for x in values if x in asked and values.count(x) > 1), None):
        advice = "name the quantities, as in $P(X = x, Y = x)$"
        raise refuse(group, f"${source(repeated)}$ may be the value of two quantities: {advice}")
    is_event = found.letter.text in _OF_EVENTS
    if is_event and not any(
        isinstance(part, t.Chain | t.Listing) and separator(part) != r"\mid"
        for part in t.walk(group.body)
    ):
        for event in (
            x for x in t.walk(group.body) if isinstance(x, t.Name) and source(x) in outcomes.EVENTS
        ):
            scope.alike(scope.variable(event.text), ONE)
    if is_event:
        asked, given = ([outcomes.defined(x, scope) for x in side] for side in (asked, given))
    if not any(isinstance(tree, t.Dots) for tree in (*asked, *given)):
        joint, condition = (outcomes.expanded(x, is_event) for x in ([*asked, *given], given))
        if len(condition) != 1:
            return n.Ratio(*(_sum(x, (), name, parameters, scope) for x in (joint, condition)))
        return _sum(
            outcomes.expanded(asked, is_event), next(iter(condition)), name, parameters, scope
        )
    return _term(
        name, parameters, outcomes.items(asked, scope), outcomes.items(given, scope), scope
    )


def _sum(
    event: Expansion, given: Sequence[Tree], name: str, parameters: list[Expr], scope: Scope
) -> Expr:
    parts = []
    for trees, count in event.items():
        asked = outcomes.items([tree for tree in trees if tree not in given], scope)
        term = _term(name, parameters, asked, outcomes.items(given, scope), scope) if asked else ONE
        term = term if abs(count) == 1 else n.Times(abs(count), term)
        parts.append(term if count > 0 else n.Negative(term))
    return n.Plus(*parts) if len(parts) > 1 else (parts or [ZERO])[0]


def _term(
    name: str, parameters: list[Expr], asked: list[Item], given: list[Item], scope: Scope
) -> Expr:
    return outcomes.later(partial(_chance, name), [asked, given], parameters, scope)


def _chance(name: str, asked: list[Expr], given: list[Expr], *parameters: Expr) -> Expr:
    law = Law(name, *parameters)
    if all(isinstance(part, Outcome) for part in (*asked, *given)):
        return terms.chance(law, asked, given)
    if terms.usual(law) != terms.USUAL_LAW:
        raise Unsupported(f"the probability of a relation under ${latex(law)}$ is not supported")
    known = [part for part in given if isinstance(part, Outcome)]
    further = [part for part in given if part not in known]
    chance = _of_relations([*map(_as_indicator, asked), *further], known)
    return n.Ratio(chance, _of_relations(further, known)) if further else chance


def _as_indicator(part: Expr) -> Expr:
    if not isinstance(part, Outcome):
        return part
    raise Unsupported("an equation and an inequality in one probability are not supported")


def _of_relations(indicators: list[Expr], known: list[Outcome]) -> Expr:
    body = terms.product(indicators)
    if not random_parts(body):
        raise Unsupported("nothing in this probability is known to be random: declare what is")
    condition = r" \mid " + ", ".join(map(latex, known)) if known else ""
    relations = [node for node in n.walk(body) if isinstance(node, n.Indicator)]
    text = ", ".join(f"{latex(x.left)} {x.relation} {latex(x.right)}" for x in relations)
    weight = terms.chance(terms.USUAL_LAW, [], known)
    mean = n.Mean(body, weight) if known else n.Expectation(body)
    return n.Measure(rf"\Pr({text}{condition})", mean)


def distribution_function(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    """`F_X(t)`: the probability of an inequality beside another, or the integral of `f_X`."""
    found, known = mention(head), usage(scope)
    if found is None or found.sub is None or found.sup is not None:
        return None
    if found.primed != source(found.letter) or found.upper is not None:
        return None
    is_defined = (found.name, Role.FUNCTION) in scope.defined
    if is_defined or not is_capital(found.sub) or isinstance(group.body, t.Listing):
        return None
    is_integral = source(found.sub) in known.continuous
    if not (is_integral or known.has_tails):
        return None
    subject, value = outcomes.quantity(found.sub, scope), scope.read(group.body)
    return scope.later(partial(_below, is_integral), subject, value)


def _below(is_integral: bool, subject: Expr, value: Expr) -> Expr:
    if random_parts(value):
        raise Unsupported("a distribution function at a random point is not supported")
    if not is_integral:
        return _of_relations([n.Indicator(subject, n.Relation.LE, value)], [])
    x = fresh(n.Variable("u"), free_variables(value))
    term = terms.chance(terms.USUAL_LAW, [terms.outcome(subject, x)])
    return n.Integral(term, x, n.Negative(n.INFINITY), value)


def logarithm(tree: t.Function, scope: Scope) -> Expr | None:
    r"""`\log p(x) f(x)` is more likely a product of the logarithm, unless `f` is a density too."""
    factors = t.factors(tree.argument)
    if tree.name.text not in (r"\log", r"\ln") or len(factors) < 4:
        return None
    groups = [bracket_of(factors[at]) for at in (1, 3)]
    if groups[0] is None or groups[1] is None or not is_density(factors[0], groups[0], scope):
        return None
    rest = t.product(factors[2:])
    if any(head.letter.text in (*LAW_LETTERS, *NAMED_HEADS) for head, _ in applications(rest)):
        return None
    if not scope.chooses(Doubt.REACH, tree, "the logarithm of the density alone", "one logarithm"):
        return None
    return n.Times(scope.read(replace(tree, argument=t.product(factors[:2]))), scope.read(rest))

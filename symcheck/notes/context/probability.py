r"""What a note may leave out of a density: the one model, its parameters, or the subscript of `p`.

The engines know no such convention. Each is a fact here, whose label names it.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.nodes import Chance, Expr, Outcome, Relation, Variable
from symcheck.core.probability import terms
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Fact, Problem, Range, Statement

_MODELS = ("m", "M", r"\mathcal{M}")
_CONVENTION = "convention: "


def with_conventions(goal: Statement, facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """The facts in the goal's own notation. One that is restated says so in its label."""
    found = tuple(facts)
    if terms.unknowns(*goal.parts):
        for convention in (_one_model, _all_parameters, _one_subscript):
            found = convention(goal, found)
    return found


def source_label(label: str) -> str:
    """The label of the fact that this one restates, or else its own."""
    return label.partition(f", by {_CONVENTION}")[0]


def _restated(fact: Fact, change: Callable[[Expr], Expr], called: str) -> Fact:
    changed = fact.map(terms.upwards(lambda x: change(x) if terms.is_unknown(x) else x))
    return (
        fact
        if changed == fact
        else replace(changed, label=f"{fact.label}, by {_CONVENTION}{called}")
    )


def _one_model(goal: Statement, facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
    """`p(y | m)` and `p(y)` are one, where all is said of the one model `m`."""
    parts = Problem(goal, facts).parts
    found = terms.unknowns(*parts)
    alike = {x for term in found for x in term.outcomes if terms.letter(x.quantity).lower() == "m"}
    if len(alike) != 1 or any(alike & {*term.asked} for term in found):
        return facts
    (model,) = alike
    is_shown = {model in term.given for term in terms.unknowns(*goal.parts)}
    elsewhere = terms.within(map(terms.without_chances, parts))
    if model.quantity not in _MODELS or model.value in elsewhere or len(is_shown) != 1:
        return facts

    def as_in_the_goal(term: Chance) -> Expr:
        if (model in term.given) in is_shown:
            return term
        given = [x for x in term.given if x != model] + [model] * (True in is_shown)
        return terms.chance(term.law, term.asked, given)

    called = f"every density is given the model ${model.quantity}$"
    return tuple(_restated(fact, as_in_the_goal, called) for fact in facts)


def _all_parameters(goal: Statement, facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
    r"""The `\theta` of `p(x | \theta)` stands for whatever parameters the formula for `x` has."""
    whole = {
        terms.folded(part.quantity): x
        for term in terms.unknowns(*goal.parts)
        for x in term.given
        if terms.folded(x.quantity) == r"\theta" and not x.indices
        for part in term.asked
        if terms.letter(part.quantity).isalpha()
    }

    def given_all(term: Chance) -> Expr:
        theta = whole[terms.folded(term.asked[0].quantity)]
        return terms.chance(term.law, term.asked, [*term.given, theta])

    called = r"$\theta$ stands for all the parameters"
    more = [_restated(x, given_all, called) for x in facts if _lacks_theta(x, whole)]
    return (*more, *facts)


def _lacks_theta(fact: Fact, whole: dict[str, Outcome]) -> bool:
    """Whether it gives a formula for one of these quantities, with no condition on theta."""
    found = terms.unknowns(*fact.statement.parts)
    if len(found) != 1 or found[0] != fact.statement.parts[0] or not found[0].asked:
        return False
    has_theta = any(terms.letter(x.quantity).lower() == r"\theta" for x in found[0].outcomes)
    theta = whole.get(terms.folded(found[0].asked[0].quantity))
    return theta is not None and not has_theta and not fact.statement.parts[-1].has(theta.value)


def _one_subscript(goal: Statement, facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
    r"""The `p(z)` beside `p_\theta(x | z)` is of the same joint density."""
    found = [term for term in terms.unknowns(*goal.parts) if term.law.name == "p" and term.asked]
    laws = {term.law for term in found} - {terms.USUAL_LAW}
    is_varied = terms.holds_any(goal.parts, n.Derivative, n.UpTo, *terms.MOMENTS)
    if len(laws) != 1 or is_varied or any(terms.is_unknown(x.statement.parts[0]) for x in facts):
        return facts
    (full,) = laws
    plain = [term for term in found if term.law != full]
    asked = [{x.quantity for x in term.asked} for term in found if term.law == full]
    is_greek = all(isinstance(x, Variable) and x.name.startswith("\\") for x in full.parameters)
    if not is_greek or any({x.quantity for x in term.asked} in asked for term in plain):
        return facts
    more = [
        Fact(
            Claim(term, Relation.EQ, Chance(full, *term.args[1:])),
            f"{_CONVENTION}the subscript of $p$ may be left out",
            tuple(map(Range, in_order(index for x in term.outcomes for index in x.indices))),
        )
        for term in plain
    ]
    return (*facts, *more)

"""Means as totals, and totals as means."""

from collections import Counter
from collections.abc import Sequence

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Chance, Expr, Law, Outcome, Total, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.families import FAMILIES
from symcheck.core.probability.terms import MOMENTS, mentions, random_parts
from symcheck.core.probability.totals import averaged
from symcheck.core.scope import free_variables, substitute
from symcheck.core.shapes import is_scalar, shape
from symcheck.prove.probability.log import TranslationLog


def as_expectation(node: Expr) -> Expr:
    """A variance or covariance by its definition."""
    if not isinstance(node, n.Variance | n.Covariance):
        return node
    left, right = (n.Plus(x, n.Negative(n.Expectation(x))) for x in (node.args[0], node.args[-1]))
    return n.Expectation(n.Times(left, right if is_scalar(right) else n.Transpose(right)))


def as_total(body: Expr, law: Law, given: Sequence[Outcome]) -> Expr:
    """The mean over all that is random in the body, but for what is given."""
    known = {terms.quantity(part): part.value for part in given}
    asked = []
    for part in random_parts(body):
        own = terms.outcome(part)
        if terms.quantity(own) in known:
            body = terms.replaced(body, part, known[terms.quantity(own)], spared=MOMENTS)
        elif part not in known.values():
            asked.append(own)
    if any(not free_variables(part.value) <= free_variables(body) for part in asked):
        return _termwise(body, law, given)
    return averaged(body, terms.chance(law, asked, given), r"\int") if asked else body


def _termwise(body: Expr, law: Law, given: Sequence[Outcome]) -> Expr:
    if isinstance(body, n.Sum):
        return n.Sum(as_total(body.body, law, given), *body.args[1:])
    if isinstance(body, n.Plus | n.Negative):
        return type(body)(*(as_total(part, law, given) for part in body.args))
    raise Unsupported(f"take the mean of ${latex(body)}$ term by term")


def resolved(mean: n.Mean, others: Sequence[Chance], ledger: TranslationLog) -> Expr:
    """A mean under a bare law is over the quantities to which the problem applies that law."""
    law, given = mean.weight.law, mean.weight.given
    blanks = [term for term in terms.chances(mean.body) if not term.outcomes]
    if given or (random_parts(mean.body) and not blanks and not _alike(others, law)):
        return as_total(mean.body, law, given)
    inside = _alike(terms.chances(mean.body), law)
    like = inside or _alike(others, law) or [t for b in blanks for t in _alike(others, b.law)]
    if not like and not blanks:
        raise Unsupported(f"say over what ${latex(mean)}$ is taken, as in $\\mathbb{{E}}_{{q(z)}}$")
    model = like[0] if like else terms.chance(law, [terms.outcome(_any_value(law, ledger))])
    asked = [_generic(part, mean.body) for part in model.asked]
    weight = terms.chance(law, asked, model.given)

    def fill(node: Expr) -> Expr:
        return terms.chance(node.law, asked, model.given) if node in blanks else node

    return averaged(terms.upwards(fill)(mean.body), weight, r"\int")


def _any_value(law: Law, ledger: TranslationLog) -> Variable:
    is_normal = law.parameters and law.name in FAMILIES
    return ledger.named(Variable("x", *(shape(law.parameters[0]) if is_normal else ())))


def _generic(part: Outcome, body: Expr) -> Outcome:
    """The outcome at the name that the body has for its quantity."""
    for name in random_parts(body):
        own = terms.outcome(name)
        if (
            terms.folded(own.quantity) == terms.folded(part.quantity)
            and own.indices == part.indices
        ):
            return Outcome(part.quantity, name, *part.indices)
    if not isinstance(part.value, Variable | n.Member | n.Entry):
        raise Unsupported(f"say over what the mean of ${latex(body)}$ is taken")
    return part


def _alike(found: Sequence[Chance], law: Law) -> list[Chance]:
    return [term for term in found if term.asked and terms.usual(term.law) == terms.usual(law)]


def as_native(node: Expr, random: dict[str, Variable], ledger: TranslationLog) -> Expr:
    """A total against the usual joint density, as the expectation that the engines know.

    `random` has the random variable for each quantity.
    """
    variables, body = [], node
    while isinstance(body, Total):
        variables.append(body.variable)
        body = body.body
    above, below = terms.factors(body)
    weight = next(filter(terms.is_unknown, above), None)
    if not variables or weight is None or weight.law != terms.USUAL_LAW or weight.given:
        return node
    above.remove(weight)
    rest = terms.product(above, below)
    values = [part.value for part in weight.asked if not part.indices]
    if len(values) != len(weight.asked) or Counter(values) != Counter(variables):
        return node
    inner = [part for part in n.walk(rest) if isinstance(part, MOMENTS)]
    is_captured = any(mentions(part, x) and not x.random for part in inner for x in variables)
    if is_captured or terms.unknowns(rest) or set(random_parts(rest)) - set(variables):
        return node
    names = {
        part.value: random.setdefault(terms.folded(part.quantity), _random(part.value, ledger))
        for part in weight.asked
    }
    return n.Expectation(substitute(rest, names))


def _random(value: Variable, ledger: TranslationLog) -> Variable:
    name = value.name.upper() if len(value.name) == 1 else value.name
    return value if value.random else ledger.named(value.but(name=name, random=True))

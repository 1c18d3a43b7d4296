"""Means as totals, totals as means, and the means of named distributions."""

from collections import Counter
from collections.abc import Iterator, Sequence

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import INFINITY, ONE, Chance, Expr, Law, Outcome, Relation, Total, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import named, terms
from symcheck.core.probability.families import FAMILIES, MINUS_INFINITY, NORMAL
from symcheck.core.probability.ledger import Ledger
from symcheck.core.probability.terms import mentions
from symcheck.core.probability.totals import averaged
from symcheck.core.scope import free_variables, fresh, substitute
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Fact, Range

MOMENTS = (n.Expectation, n.Variance, n.Covariance)
BEYOND_QUADRATIC = 3


def random_parts(node: Expr) -> list[Expr]:
    """The random names and members on which the value depends."""
    if isinstance(node, Variable):
        return [node] if node.random else []
    if isinstance(node, n.Member) and node.sequence.random:
        return [node]
    if isinstance(node, MOMENTS):
        return []
    found = dict.fromkeys(part for child in n.children(node) for part in random_parts(child))
    return [part for part in found if not (isinstance(node, Total) and part == node.variable)]


def as_expectation(node: Expr) -> Expr:
    """A variance or covariance by its definition."""
    if not isinstance(node, n.Variance | n.Covariance):
        return node
    left, right = (n.Plus(x, n.Negative(n.Expectation(x))) for x in (node.args[0], node.args[-1]))
    return n.Expectation(n.Times(left, right if is_scalar(right) else n.Transpose(right)))


def as_total(body: Expr, law: Law, given: Sequence[Outcome], ledger: Ledger) -> Expr:
    """The mean over all that is random in the body, but for what is given."""
    known = {terms.quantity(part): part.value for part in given}
    asked = []
    for part in random_parts(body):
        own = terms.outcome(part)
        if terms.quantity(own) in known:
            body = terms.replaced(body, part, known[terms.quantity(own)])
        elif part not in known.values():
            asked.append(own)
    if any(not free_variables(part.value) <= free_variables(body) for part in asked):
        return _termwise(body, law, given, ledger)
    return averaged(body, terms.chance(law, asked, given), r"\int") if asked else body


def _termwise(body: Expr, law: Law, given: Sequence[Outcome], ledger: Ledger) -> Expr:
    if isinstance(body, n.Sum):
        return n.Sum(as_total(body.body, law, given, ledger), *body.args[1:])
    if isinstance(body, n.Plus | n.Negative):
        return type(body)(*(as_total(part, law, given, ledger) for part in body.args))
    raise Unsupported(f"take the mean of ${latex(body)}$ term by term")


def resolved(mean: n.Mean, others: Sequence[Chance], ledger: Ledger) -> Expr:
    """A mean under a bare law is over the quantities to which the problem applies that law."""
    law, given = mean.weight.law, mean.weight.given
    blanks = [term for term in terms.chances(mean.body) if not term.outcomes]
    if given or (random_parts(mean.body) and not blanks and not _alike(others, law)):
        return as_total(mean.body, law, given, ledger)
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


def _any_value(law: Law, ledger: Ledger) -> Variable:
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


def as_native(node: Expr, random: dict[str, Variable]) -> Expr:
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
        part.value: random.setdefault(terms.folded(part.quantity), part.value.but(random=True))
        for part in weight.asked
    }
    return n.Expectation(substitute(rest, names))


def degree(node: Expr, name: Expr, linear: Sequence[Expr] = ()) -> int:
    """In a name, or at least `BEYOND_QUADRATIC` if the node is no polynomial in it.

    The `linear` parts may only be added up.
    """
    if node == name:
        return 1
    if node in linear:
        return 2
    if not node.has(name) or isinstance(node, MOMENTS):
        return 0
    if isinstance(node, n.Binder) and node.variable == name:
        return 0
    if isinstance(node, n.Apply) and node.function == "log":
        return _degree_of_log(node.arguments[0], name)
    inner = [degree(part, name, linear) for part in n.children(node)]
    if isinstance(node, n.Times):
        return sum(inner)
    if isinstance(node, n.Power) and node.exponent == 2:
        return 2 * (1 if _is_norm(node.base, name) else inner[0])
    is_linear = isinstance(node, n.Ratio | n.Sum | n.Entry | n.Transpose | n.Trace | n.Negative)
    if isinstance(node, n.Plus | n.Block) or (is_linear and not any(inner[1:])):
        return max(inner)
    return BEYOND_QUADRATIC if any(inner) else 0


def _degree_of_log(node: Expr, name: Expr) -> int:
    if not node.has(name):
        return 0
    if isinstance(node, n.Times | n.Ratio):
        return max(_degree_of_log(part, name) for part in node.args)
    if isinstance(node, n.Apply) and node.function == "exp":
        return degree(node.arguments[0], name)
    if terms.is_named(node) and NORMAL in FAMILIES[node.law.name]:
        *located, spread = node.outcomes[0].value, *node.law.parameters
        if not spread.has(name):
            return 2 * max(degree(part, name) for part in located)
    return BEYOND_QUADRATIC


def _is_norm(node: Expr, name: Expr) -> bool:
    is_euclidean = isinstance(node, n.Norm) and node.kind in ("", "2") and ONE in shape(node.body)
    return is_euclidean and degree(node.body, name) == 1


def over_support(node: Expr, ledger: Ledger) -> Expr:
    """A sum or integral over all of its named density's support, as a total."""
    term = named.weight(node) if isinstance(node, n.Sum | n.Integral) else None
    if term is None:
        return node
    law = named.named(term, ledger)
    is_whole = node.low in (law(law.family.low), MINUS_INFINITY)
    is_whole &= node.high in (law(law.family.high), INFINITY)
    if not is_whole or law.family.discrete != isinstance(node, n.Sum):
        return node
    return Total(node.body, node.variable, terms.sign_for(law.family.discrete))


def named_total(node: Expr, ledger: Ledger, by_moments: bool) -> Expr:
    """A total against a named density: by its moments, or else over its support."""
    term = named.weight(node) if isinstance(node, Total) else None
    if term is None:
        return node
    law, x = named.named(term, ledger), node.variable
    family = law.family
    above, below = terms.factors(node.body)
    above.remove(term)
    if fixed := [part for part in above if isinstance(part, Chance) and not mentions(part, x)]:
        inner = terms.product([term, *(part for part in above if part not in fixed)], below)
        return n.Times(*fixed, named_total(Total(inner, x, node.sign), ledger, by_moments))
    rest = terms.product(above, below)
    known = {law(function): law(mean) for function, mean in family.means.items()}
    if by_moments and family.variance is not None and degree(rest, x, [*known]) < BEYOND_QUADRATIC:
        named.require(law, ledger)
        ledger.notes.append(f"the moments of {law.label} were used")
        for function, mean in known.items():
            rest = terms.replaced(rest, function, mean)
        return _quadratic_mean(rest, x, law)
    if not is_scalar(x):
        return node
    kind = n.Sum if family.discrete else n.Integral
    return kind(node.body, x, law(family.low), law(family.high))


def _quadratic_mean(body: Expr, x: Variable, law: named.Named) -> Expr:
    """Taylor's formula about the mean, with differences for the second derivatives."""
    mean, variance = law(law.family.mean), law(law.family.variance)

    def at(*steps: Expr) -> Expr:
        return substitute(body, {x: n.Plus(mean, *steps) if steps else mean})

    def curvature(first: Expr, second: Expr) -> Expr:
        return n.Plus(at(first, second), n.Negative(at(first)), n.Negative(at(second)), at())

    if degree(body, x) < 2:
        return at()
    if is_scalar(x):
        return n.Plus(at(), n.Times(n.Ratio(variance, 2), curvature(ONE, ONE)))
    # The second differences along column j of the covariance and of the identity add up to it.
    taken = free_variables(n.Plus(body, mean, variance))
    j = fresh(Variable("j", domain=n.Domain.NATURAL), taken)
    along = curvature(n.Column(variance, j), n.Column(n.Identity(x.rows), j))
    return n.Plus(at(), n.Ratio(n.Sum(along, j, ONE, x.rows), 2))


def moment_facts(term: Chance, source: Fact, ledger: Ledger) -> Iterator[Fact]:
    """What the engines can be told of a random variable with a named distribution."""
    law = named.named(term, ledger)
    over: tuple[Range, ...] = source.over
    named.require(law, ledger, over=over)
    for kind, formula in ((n.Expectation, law.family.mean), (n.Variance, law.family.variance)):
        if formula is not None and shape(law.value).cols == ONE:
            yield Fact(Claim(kind(law.value), Relation.EQ, law(formula)), source.label, over)


def is_quadratic(parts: Sequence[Expr], value: Expr) -> bool:
    """Whether these moments need no more of a random variable than its mean and variance."""
    owner = value.args[0] if isinstance(value, n.Member) else value
    for node in terms.within(parts):
        if isinstance(node, MOMENTS):
            body = (
                node.args[0]
                if isinstance(node, n.Expectation)
                else n.Times(node.args[0], node.args[-1])
            )
            alike = [part for part in random_parts(body) if owner in (part, *part.args[:1])]
            if any(degree(body, part) >= BEYOND_QUADRATIC for part in alike):
                return False
    return True

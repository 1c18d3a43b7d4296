"""Means under a named distribution: by its moments where they suffice, else over its support."""

from collections.abc import Iterator, Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import INFINITY, ONE, Chance, Expr, Relation, Total, Variable
from symcheck.core.probability import named, terms
from symcheck.core.probability.families import FAMILIES, MINUS_INFINITY, NORMAL
from symcheck.core.probability.terms import MOMENTS, mentions
from symcheck.core.scope import free_variables, fresh, substitute
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Fact, Range
from symcheck.prove.probability import densities, ranges
from symcheck.prove.probability.log import TranslationLog

BEYOND_QUADRATIC = 3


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
        centre, spread = node.law.parameters[0], node.law.parameters[-1]
        if not spread.has(name):
            return 2 * max(degree(part, name) for part in (node.outcomes[0].value, centre))
    return BEYOND_QUADRATIC


def _is_norm(node: Expr, name: Expr) -> bool:
    is_euclidean = isinstance(node, n.Norm) and node.kind in ("", "2") and ONE in shape(node.body)
    return is_euclidean and degree(node.body, name) == 1


def over_support(node: Expr, ledger: TranslationLog) -> Expr:
    """A sum or integral over all of its named density's support, as a total."""
    term = densities.weight(node) if isinstance(node, n.Sum | n.Integral) else None
    if term is None:
        return node
    law = named.named(term, ledger)
    is_whole = node.low in (law(law.family.low), MINUS_INFINITY)
    is_whole &= node.high in (law(law.family.high), INFINITY)
    if not is_whole or law.family.discrete != isinstance(node, n.Sum):
        return node
    return Total(node.body, node.variable, terms.sign_for(law.family.discrete))


def reordered(node: Expr) -> Expr:
    """Two totals in the order that lets each meet its own named density."""
    if not isinstance(node, Total) or densities.weight(node) is not None:
        return node
    above, below = terms.factors(node.body)
    for at, inner in enumerate(above):
        others = n.Plus(*above[:at], *above[at + 1 :], *below)
        if isinstance(inner, Total) and not mentions(others, inner.variable):
            body = terms.product([*above[:at], inner.body, *above[at + 1 :]], below)
            first = reordered(Total(body, node.variable, node.sign))
            if densities.weight(first) is not None:
                return Total(first, inner.variable, inner.sign)
    return node


def named_total(node: Expr, ledger: TranslationLog, by_moments: bool) -> Expr:
    """A total against a named density: by its moments, or else over its support."""
    term = densities.weight(node) if isinstance(node, Total) else None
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
    low, high = law(family.low), law(family.high)
    return n.Sum(node.body, x, low, high) if family.discrete else ranges.between(node, low, high)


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


def moment_facts(term: Chance, source: Fact, ledger: TranslationLog) -> Iterator[Fact]:
    """What the engines can be told of a random variable with a named distribution."""
    law = named.named(term, ledger)
    over: tuple[Range, ...] = source.over
    named.require(law, ledger, over=over)
    for kind, formula in ((n.Expectation, law.family.mean), (n.Variance, law.family.variance)):
        if formula is not None and shape(law.value).cols == ONE:
            yield Fact(Claim(kind(law.value), Relation.EQ, law(formula)), source.label, over)


def note_supports(parts: Sequence[Expr], ledger: TranslationLog) -> None:
    """Where one total over a variable has a named density, they all run over its support."""
    free = free_variables(n.Plus(*parts))
    for node in terms.within(parts):
        term = densities.weight(node) if isinstance(node, Total | n.Sum | n.Integral) else None
        if term is None:
            continue
        law = named.named(term, ledger.silent())
        if free_variables(term.law) <= free:
            named.require(law, ledger)  # the sum rule may leave nothing of the density
        if is_scalar(node.variable):
            ends = law(law.family.low), law(law.family.high), law.family.discrete
            ledger.ends.setdefault(node.variable, ends)


def over_noted_support(node: Expr, ledger: TranslationLog) -> Expr:
    """A total with no density left in it, between the ends that the density had."""
    if not isinstance(node, Total) or terms.unknowns(node):
        return node
    if node.variable in ledger.ends:
        low, high, is_discrete = ledger.ends[node.variable]
        return (n.Sum if is_discrete else n.Integral)(node.body, node.variable, low, high)
    if terms.folded(node.variable.name) in ledger.discrete or not is_scalar(node.variable):
        return node
    cut = ranges.between(node)
    return node if (cut.low, cut.high) == (MINUS_INFINITY, INFINITY) else cut

"""A named distribution's density, support and moments, at the parameters that were written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from symcheck.core import nodes as n
from symcheck.core.conditions import literal
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import INFINITY, ONE, ZERO, Chance, Domain, Expr, Relation, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import families, terms
from symcheck.core.probability.families import FAMILIES, MINUS_INFINITY, SIZE, Family
from symcheck.core.probability.ledger import Ledger
from symcheck.core.scope import free_variables, substitute
from symcheck.core.shapes import is_scalar, shape
from symcheck.core.statements import Claim, Fact, Has, Property, Range, Statement

Binders = tuple[n.Binder, ...]


@dataclass(frozen=True)
class Named:
    """A family at a value: `values` has an entry for each letter of its formulas."""

    family: Family
    values: Mapping[Variable, Expr]

    def __call__(self, formula: Expr) -> Expr:
        return substitute(formula, self.values)

    @property
    def value(self) -> Expr:
        return self.values[self.family.value]

    @property
    def label(self) -> str:
        return f"the {self.family.title} distribution"


def named(term: Chance, ledger: Ledger) -> Named:
    written = term.law.parameters
    value = term.outcomes[0].value
    for family in FAMILIES[term.law.name]:
        pairs = zip((family.value, *family.parameters), (value, *written), strict=False)
        fits = all(is_scalar(own) <= is_scalar(other) for own, other in pairs)
        if (
            fits
            and len(family.parameters) == len(written)
            and is_scalar(family.value) == is_scalar(value)
        ):
            break
    else:
        raise Unsupported(f"${latex(term)}$ is not a form of this distribution that symcheck knows")
    may_be_whole = all(x is None or x.is_Integer for x in map(literal, written))
    if family.rival and may_be_whole and tuple(written) != (ZERO, ONE):
        ledger.variants = max(ledger.variants, 2)
        title, family = family.title, family.rival if ledger.variant else family
        kind = "discrete" if family.discrete else "continuous"
        ledger.notes.append(f"the {title} distribution was read as {kind}")
    values = dict(zip(family.parameters, written, strict=True))
    if family.variants:
        values[family.parameters[-1]] = _usual(family, written[-1], ledger)
    if families.u in values or not is_scalar(value):
        rows, cols = shape(values[families.u])
        if rows == cols == ONE:  # such as the 0 of N(0, I)
            rows, cols = shape(value)
            values[families.u] = n.Times(values[families.u], n.Ones(rows, cols))
        values[SIZE] = cols if rows == ONE else rows
    return Named(family, values | {family.value: value})


def _usual(family: Family, written: Expr, ledger: Ledger) -> Expr:
    """The last parameter as the table means it."""
    is_square = isinstance(written, n.Power) and written.exponent == 2
    if written == ONE or (is_square and family is families.NORMAL):
        return written
    name = written.args[0] if isinstance(written, n.Member | n.Entry) else written
    spelt = terms.letter(name.name) if isinstance(name, Variable) else ""
    meanings = [families.Variant(family.last, family.parameters[-1]), *family.variants]
    # After the meaning that its letter announces comes each other, the same for all the laws.
    announced = [variant for variant in meanings if spelt in variant.letters]
    meanings = [(announced or meanings)[0], *meanings[1:], *meanings[: len(announced)]]
    ledger.variants = max(ledger.variants, len(meanings))
    chosen = meanings[ledger.variant if ledger.variant < len(meanings) else 0]
    ledger.notes.append(
        f"${latex(written)}$ was read as the {chosen.meaning} of the {family.title} distribution"
    )
    return substitute(chosen.usual, {family.parameters[-1]: written})


def require(law: Named, ledger: Ledger, around: Binders = (), over: tuple[Range, ...] = ()) -> None:
    """Assume that the parameters are in range."""
    for parameter in law.family.parameters:
        if parameter.domain.is_integer:
            _retype(law.values[parameter], parameter.domain, ledger)
    for statement in law.family.requires:
        _assume(statement, law, ledger, around, over)


def assume_support(
    law: Named, ledger: Ledger, around: Binders = (), over: tuple[Range, ...] = ()
) -> None:
    for edge in support(law):
        _assume(edge, law, ledger, around, over)
    if law.family.discrete:
        is_a_count = law.family.low in (ZERO, ONE)
        _retype(law.value, Domain.WHOLE if is_a_count else Domain.INTEGER, ledger)


def _retype(value: Expr, domain: Domain, ledger: Ledger) -> None:
    name = value.args[0] if isinstance(value, n.Member | n.Entry) else value
    if isinstance(name, Variable) and not name.domain.is_integer:
        ledger.retyped[name] = domain


def _assume(
    template: Statement, law: Named, ledger: Ledger, around: Binders, over: tuple[Range, ...]
) -> None:
    if any(terms.mentions(part, families.k) for part in template.parts):
        index = ledger.named(families.k)
        template = template.map(lambda part: substitute(part, {families.k: index}))
        over = (*over, Range(index, ONE, law(SIZE)))
    for statement in _by_factors(template.map(law)):
        _assume_for_all(statement, law.label, ledger, around, over)


def _assume_for_all(
    statement: Statement, label: str, ledger: Ledger, around: Binders, over: tuple[Range, ...]
) -> None:
    free = set().union(*map(free_variables, statement.parts))
    if not free and not (isinstance(statement, Claim) and is_false(statement)):
        return
    ranges: list[Range] = []
    for binder in reversed(around):
        if binder.variable in free:
            if isinstance(binder, n.Total) and len(free) == 1:
                break  # a bound on the name is one on all its values
            if not isinstance(binder, n.Sum | n.Product):
                return
            index = binder.variable.but(domain=Domain.INTEGER)
            statement = statement.map(lambda part: substitute(part, {binder.variable: index}))  # noqa: B023
            ranges.insert(
                0, Range(index, binder.low, None if binder.high is INFINITY else binder.high)
            )
            free |= free_variables(binder.low) | free_variables(binder.high)
    needed = [span for span in over if span.variable in free]
    ledger.facts.append(Fact(statement, label, (*ranges, *needed)))


def is_false(claim: Claim) -> bool:
    left, right = map(literal, claim.parts)
    if left is None or right is None:
        return False
    return bool(left < right if claim.relation in (Relation.GT, Relation.GE) else left > right)


def _by_factors(statement: Statement) -> Iterator[Statement]:
    r"""A covariance `\sigma^2 V` has a positive `\sigma` and a positive definite `V`."""
    match statement:
        case Claim(n.Power(base=Variable() | n.Member() as scale, exponent=2), Relation.GT, 0):
            yield Claim(scale, Relation.GT, ZERO)
        case Has(Property.POSITIVE_DEFINITE, (n.Identity(),)):
            pass
        case Has(Property.POSITIVE_DEFINITE, (n.Inverse(body=body),)):
            yield from _by_factors(Has(statement.property, (body,)))
        case Has(Property.POSITIVE_DEFINITE, (n.Times(factors=factors),)) if (
            sum(not is_scalar(factor) for factor in factors) == 1
        ):
            for x in factors:
                part = (
                    Claim(x, Relation.GT, ZERO) if is_scalar(x) else Has(statement.property, (x,))
                )
                yield from _by_factors(part)
        case _:
            yield statement


def support(law: Named) -> Iterator[Claim]:
    family = law.family
    entry = family.value if is_scalar(family.value) else family.value[families.k]
    if family.low != MINUS_INFINITY:
        yield Claim(entry, Relation.GE if family.discrete else Relation.GT, family.low)
    if family.total is not None:
        yield Claim(n.Sum(entry, families.k, ONE, SIZE), Relation.EQ, family.total)
    elif family.high is not INFINITY:
        yield Claim(entry, Relation.LE if family.discrete else Relation.LT, family.high)

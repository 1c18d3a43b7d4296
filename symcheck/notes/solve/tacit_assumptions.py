"""Natural assumptions that an author may have had in mind, which make a failure no error."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from symcheck.claims import independence
from symcheck.core import nodes as n
from symcheck.core.definitions import definitions_in
from symcheck.core.nodes import ONE, ZERO, Domain, Expr, Relation, Role, Variable
from symcheck.core.printing import describe, latex
from symcheck.core.scope import free_variables, in_order, is_random
from symcheck.core.shapes import is_scalar
from symcheck.core.statements import Claim, Definition, Fact, Has, Property, Range
from symcheck.latex.survey import Survey
from symcheck.latex.tree import Tree
from symcheck.notes.solve.trials import Trial, plausibly, roughly

_MOST_OF_A_KIND = 3
_INDEX = Variable("i", domain=Domain.NATURAL)


@dataclass(frozen=True)
class Assumption:
    words: str  # completes "holds if"
    facts: tuple[Fact, ...]

    @property
    def givens(self) -> tuple[str, ...]:
        """As they would follow `symcheck: given`; none if one cannot be written so."""
        written = [_as_given(fact) for fact in self.facts]
        return tuple(written) if all(written) else ()


def _as_given(fact: Fact) -> str:
    match fact.statement:
        case Has(property=kind, parts=parts) if all(isinstance(x, Variable) for x in parts):
            names = (latex(x) + "_i" * (getattr(x, "role", None) is Role.SEQUENCE) for x in parts)
            return f"{', '.join(names)}: {kind}"
        case Claim(left=left, relation=relation, right=right):
            return f"{latex(left)} {relation} {latex(right)}"
    return ""


@dataclass(frozen=True)
class Matter:
    """What a step is about: its expressions, and the names in them that are not defined."""

    claim: Claim
    nodes: Sequence[Expr]
    names: Sequence[Variable]
    transposed: Collection[str]  # in the rows after the step

    @property
    def squares(self) -> list[Variable]:
        return [x for x in self.names if x.rows == x.cols != ONE and x.role is Role.VALUE]


Kind = Callable[[Matter], Iterator[Assumption]]


def _listed(names: Sequence[Expr]) -> str:
    *others, last = (f"${latex(name)}$" for name in names)
    return f"{', '.join(others)} and {last} are" if others else f"{last} is"


def _symmetric(matter: Matter) -> Iterator[Assumption]:
    """An author who takes a matrix for symmetric does not go on transposing it."""
    squares = [name for name in matter.squares if name.name not in matter.transposed]
    groups = [[name] for name in squares[:_MOST_OF_A_KIND]]
    for names in groups + [squares] * (len(groups) > 1):
        facts = tuple(Fact(Has(Property.SYMMETRIC, (name,))) for name in names)
        yield Assumption(f"{_listed(names)} symmetric", facts)


def _positive(matter: Matter) -> Iterator[Assumption]:
    """Only roots, powers, absolute values and inequalities can tell."""
    sensitive = [x for x in matter.nodes if _minds_signs(x)]
    sensitive += matter.claim.parts * (matter.claim.relation is not Relation.EQ)
    inside = frozenset().union(*map(free_variables, sensitive))
    names = [x for x in matter.names if x in inside and x.rows == x.cols == ONE]
    names = [x for x in names if x.domain is Domain.REAL and x.role is not Role.FUNCTION]
    groups = [[name] for name in names[:_MOST_OF_A_KIND]] if len(names) > 1 else []
    for group in [*groups, names] if names else []:
        yield Assumption(f"{_listed(group)} positive", tuple(map(_above_zero, group)))


def _minds_signs(node: Expr) -> bool:
    if isinstance(node, n.Apply):
        return node.function in ("sqrt", "root", "abs", "sign", "max", "min")
    is_root = isinstance(node, n.Power) and not node.exponent.is_Integer
    return is_root or isinstance(node, n.Indicator | n.Cases | n.Norm)


def _above_zero(name: Variable) -> Fact:
    if name.role is Role.VALUE:
        return Fact(Claim(name, Relation.GT, ZERO))
    return Fact(Claim(n.Member(name, _INDEX), Relation.GT, ZERO), over=(Range(_INDEX),))


def _independent(matter: Matter) -> Iterator[Assumption]:
    names = [name for name in matter.names if name.random]
    facts = [Has(Property.INDEPENDENT, (x,)) for x in names if x.role is Role.SEQUENCE]
    if facts:
        yield Assumption(" and ".join(map(describe, facts)), tuple(map(Fact, facts)))
    if len(names) > 1:
        facts.append(Has(Property.INDEPENDENT, tuple(names)))
        yield Assumption(f"{_listed(names)} independent", tuple(map(Fact, facts)))


def _named_mean(matter: Matter) -> Iterator[Assumption]:
    means = [x for x in matter.nodes if isinstance(x, n.Expectation) and x.body in matter.names]
    for name in (x for x in matter.names if x.name.startswith((r"\mu", "m")) and not x.random):
        for mean in means[:_MOST_OF_A_KIND] if name.role is Role.VALUE else ():
            claim = Claim(mean, Relation.EQ, name)
            yield Assumption(f"${latex(mean)} = {name.name}$", (Fact(claim),))


def _zero_mean(matter: Matter) -> Iterator[Assumption]:
    names = [name for name in matter.names if name.random and name.role is Role.VALUE]
    groups = [[name] for name in names[:_MOST_OF_A_KIND]] + [names] * (len(names) > 1)
    for group in groups:
        facts = tuple(Fact(Claim(n.Expectation(x), Relation.EQ, ZERO)) for x in group)
        yield Assumption(f"{_listed(group)} of mean zero", facts)
        if len(names) > 1:
            together = Fact(Has(Property.INDEPENDENT, tuple(names)))
            words = f"{_listed(group)} of mean zero, and {_listed(names)} independent"
            yield Assumption(words, (*facts, together))


def _summing_to(total: Expr) -> Kind:
    def assumptions(matter: Matter) -> Iterator[Assumption]:
        sums = dict.fromkeys(
            n.Sum(member, node.variable, node.low, node.high)
            for node in matter.nodes
            if isinstance(node, n.Sum)
            for member in n.walk(node.body)
            if isinstance(member, n.Member | n.Entry) and member.indices == (node.variable,)
            if is_scalar(member) and not is_random(member)
        )
        for each in list(sums)[:_MOST_OF_A_KIND]:
            yield Assumption(f"${latex(each)} = {total}$", (Fact(Claim(each, Relation.EQ, total)),))

    return assumptions


def _orthonormal_columns(matter: Matter) -> Iterator[Assumption]:
    transposed = {x.body for x in matter.nodes if isinstance(x, n.Transpose)}
    transposed -= {y for x in matter.nodes if isinstance(x, n.Inverse) for y in free_variables(x)}
    for name in [x for x in matter.names if x in transposed and x.rows != ONE][:_MOST_OF_A_KIND]:
        unit = ONE if name.cols == ONE else n.Identity(name.cols)
        claim = Claim(n.Times(n.Transpose(name), name), Relation.EQ, unit)
        yield Assumption(f"${latex(claim.left)} = {'1' if unit == ONE else 'I'}$", (Fact(claim),))


def _idempotent(matter: Matter) -> Iterator[Assumption]:
    factors = [x.factors for x in matter.nodes if isinstance(x, n.Times)]
    squared = {a for product in factors for a, b in pairwise(product) if a == b}
    squared |= {x.base for x in matter.nodes if isinstance(x, n.Power)}
    squared -= {x.body for x in matter.nodes if isinstance(x, n.Inverse)}  # it would be I
    for name in [x for x in matter.squares if x in squared][:_MOST_OF_A_KIND]:
        yield Assumption(
            f"{_listed([name])} idempotent", (Fact(Has(Property.IDEMPOTENT, (name,))),)
        )


def _symmetric_entries(matter: Matter) -> Iterator[Assumption]:
    """As the weights of a graph, for which no matrix need be named."""
    members = (x for x in matter.nodes if isinstance(x, n.Member) and len(x.indices) == 2)
    other = Variable("j", domain=Domain.NATURAL)
    for name in [*dict.fromkeys(x.sequence for x in members if is_scalar(x))][:_MOST_OF_A_KIND]:
        claim = Claim(n.Member(name, _INDEX, other), Relation.EQ, n.Member(name, other, _INDEX))
        fact = Fact(claim, over=(Range(_INDEX), Range(other)))
        yield Assumption(f"${latex(claim.left)} = {latex(claim.right)}$", (fact,))


def _label_as_a_sign(matter: Matter) -> Iterator[Assumption]:
    """The `y` of a classifier, which stands beside a transpose."""
    has_scores = any(isinstance(x, n.Transpose) for x in matter.nodes)
    for name in (x for x in matter.names if x.name == "y" and has_scores):
        if name.role is Role.FUNCTION or not name.rows == name.cols == ONE:
            continue
        is_one = name.role is Role.VALUE
        label = name if is_one else n.Member(name, _INDEX)
        claim = Claim(n.Power(label, n.ONE + 1), Relation.EQ, ONE)
        fact = Fact(claim, over=() if is_one else (Range(_INDEX),))
        yield Assumption(f"${latex(claim.left)} = 1$", (fact,))


def same_ends(matter: Matter) -> Iterator[Assumption]:
    """For sums whose ends were guessed from others on the page."""
    ends = [*dict.fromkeys(x.high for x in matter.nodes if isinstance(x, n.Sum))]
    facts = tuple(Fact(Claim(a, Relation.EQ, b)) for a, b in pairwise(ends))
    if facts and all(isinstance(end, Variable) for end in ends):
        yield Assumption("the sums have the same ends", facts)


def _conditional_independence(matter: Matter) -> Iterator[Assumption]:
    for fact in independence.rescues(matter.claim):
        yield Assumption(fact.label, (fact,))


# Authors take these for granted, so they outweigh a mend.
TACIT: Sequence[Kind] = (
    _positive,
    _symmetric,
    _independent,
    _named_mean,
    _conditional_independence,
)
# These outweigh a mend too, but not a chain that rejoins.
STRUCTURAL: tuple[Kind, ...] = (
    _summing_to(ONE),
    _orthonormal_columns,
    _idempotent,
    _symmetric_entries,
    _label_as_a_sign,
)
# These make terms vanish, and so would hide a wrong sign or factor in them.
VANISHING: Sequence[Kind] = (_zero_mean, _summing_to(ZERO))


def rescue(
    trial: Trial, kinds: Sequence[Kind], general: Collection[str], later: Sequence[Tree]
) -> Assumption | None:
    assert trial.claim is not None
    defined = definitions_in(trial.facts)
    bodies = [x.statement.body for x in trial.facts if isinstance(x.statement, Definition)]
    parts = [*trial.claim.parts, *bodies]
    parameters = {x for definition in defined.values() for x in definition.parameters}
    names = [x for x in in_order(parts) if x not in defined and x not in parameters]
    names = [name for name in names if name.name not in general]
    matter = Matter(trial.claim, list(n.walk(n.Plus(*parts))), names, Survey.of(later).transposed)
    stated = {fact.statement for fact in trial.facts}
    for assumption in (assumption for kind in kinds for assumption in kind(matter)):
        is_new = any(fact.statement not in stated for fact in assumption.facts)
        facts = (*trial.facts, *assumption.facts)
        if is_new and all(x(trial.claim, facts).holds for x in (plausibly, roughly)):
            return assumption
    return None

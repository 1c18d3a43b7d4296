r"""Claims that something has a distribution, such as `aX + b \sim N(a\mu + b, a^2 \sigma^2)`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Chance, Expr, Law, Relation
from symcheck.core.printing import latex
from symcheck.core.probability import families, named, terms
from symcheck.core.probability.families import FAMILIES
from symcheck.core.shapes import is_scalar
from symcheck.core.statements import Claim, Definition, Fact, Has, Property, Statement
from symcheck.prove.probability import named_means
from symcheck.prove.probability.log import TranslationLog
from symcheck.prove.probability.work import Work

_Stated = TypeVar("_Stated", bound=Statement | Definition)


def compare_parameters(work: Work) -> None:
    work.goal = _with_value(work.goal)
    work.facts = [replace(fact, statement=_with_value(fact.statement)) for fact in work.facts]
    if _is_about_a_law(work.goal):
        work.goal = _as_parameters(work.goal, work.facts, work.ledger)


def _with_value(statement: _Stated) -> _Stated:
    """`p(x) = N(m, v)` leaves the value out on the right."""
    left, right = statement.parts[0], statement.parts[-1]
    if isinstance(left, Chance) and isinstance(right, Law) and len(left.asked) == 1:
        return statement.map(lambda side: terms.chance(side, left.asked) if side is right else side)  # type: ignore[return-value]
    return statement


def _is_about_a_law(goal: Statement) -> bool:
    if not isinstance(goal, Claim):
        return False
    left, right = goal.parts
    is_drawn = terms.is_named(right) and terms.is_unknown(left) and not left.given
    return (is_drawn and bool(terms.random_parts(left))) or isinstance(right, Law)


def _as_parameters(goal: Statement, facts: Sequence[Fact], ledger: TranslationLog) -> Claim:
    """Two distributions of one family are equal if their parameters are."""
    left, right = goal.parts
    if isinstance(left, Chance):
        subject, law = left.asked[0].value, named.named(right, ledger)
        own = _own_law(subject, facts, ledger)
        wanted = [law(parameter) for parameter in law.family.parameters]
        if own is not None and own.family is law.family:
            return _equal([own(parameter) for parameter in own.family.parameters], wanted)
        if _is_normal(right.law) and _is_affine_in_normals(subject, facts):
            ledger.notes.append("an affine function of independent normal variables is normal")
            return _equal([n.Expectation(subject), n.Variance(subject)], wanted)
        raise Unsupported(f"the distribution of ${latex(subject)}$ cannot be worked out")
    is_alike = isinstance(left, Law) and len(left.parameters) == len(right.parameters)
    if not is_alike or FAMILIES.get(left.name, left.name) != FAMILIES.get(right.name, right.name):
        raise Unsupported("only two distributions of one family can be compared")
    return _equal(left.parameters, right.parameters)


def _equal(left: Sequence[Expr], right: Sequence[Expr]) -> Claim:
    pairs = [(a, b) for a, b in zip(left, right, strict=True) if a != b] or [(left[0], right[0])]
    if len(pairs) == 1:
        return Claim(pairs[0][0], Relation.EQ, pairs[0][1])
    gaps = [n.difference(b, a) if a == 0 else n.difference(a, b) for a, b in pairs]
    if all(map(is_scalar, gaps)):
        return Claim(
            n.Block.of([[a for a, _ in pairs]]), Relation.EQ, n.Block.of([[b for _, b in pairs]])
        )
    return Claim(n.Plus(*(n.Power(n.Norm(gap, "F"), 2) for gap in gaps)), Relation.EQ, n.ZERO)


def _stated(facts: Sequence[Fact]) -> list[tuple[Chance, Fact]]:
    return [(f.statement.parts[1], f) for f in facts if _is_drawing(f)]


def _is_drawing(fact: Fact) -> bool:
    claim = fact.statement
    return isinstance(claim, Claim) and _is_about_a_law(claim) and isinstance(claim.left, Chance)


def _own_law(subject: Expr, facts: Sequence[Fact], ledger: TranslationLog) -> named.Named | None:
    for term, fact in _stated(facts):
        if term.outcomes[0].value == subject:
            ledger.used.append(fact)
            return named.named(term, ledger)
    return None


def _is_normal(law: Law) -> bool:
    return families.NORMAL in FAMILIES[law.name]


def _is_affine_in_normals(subject: Expr, facts: Sequence[Fact]) -> bool:
    parts = terms.random_parts(subject)
    owners = set(map(terms.owner, parts))
    drawn = [term for term, _ in _stated(facts) if not terms.random_parts(term.law)]
    normal = {terms.owner(term.outcomes[0].value) for term in drawn if _is_normal(term.law)}
    apart = [
        set(fact.statement.parts)
        for fact in facts
        if isinstance(fact.statement, Has)
        and fact.statement.property in (Property.INDEPENDENT, Property.IID)
    ]
    groups = [{part.sequence} for part in parts if isinstance(part, n.Member)]
    is_joint = all(group in apart for group in groups)
    is_joint &= len(owners) == 1 or any(owners <= group for group in apart)
    one = n.Variable("?")
    subject = subject.xreplace(dict.fromkeys(parts, one))
    return bool(parts) and owners <= normal and is_joint and named_means.degree(subject, one) == 1

"""Forged certificates."""

from dataclasses import replace

import pytest

from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Relation, Role, Variable
from symcheck.core.prepare import prepare
from symcheck.core.statements import Claim, Fact, Range
from symcheck.prove.certificate import (
    BadCertificate,
    Certificate,
    Clear,
    Gram,
    Induct,
    Multiply,
    Penrose,
    Replace,
    Row,
    Square,
    Subtract,
)
from symcheck.prove.checker import Checker
from symcheck.prove.normal.polynomial import ONE
from symcheck.prove.normal.powers import reciprocal
from symcheck.prove.theory import Theory

x, y = Variable("x"), Variable("y")
m, k, i = (Variable(name, domain=Domain.NATURAL) for name in "mki")
A, Z = Variable("A", m, m), Variable("Z", m, m)
a = Variable("a", role=Role.SEQUENCE)


def checker_for(goal, *facts):
    facts = [fact if isinstance(fact, Fact) else Fact(fact) for fact in facts]
    return Checker(Theory(prepare(goal, facts), 100_000))


def equal(left, right):
    return Claim(left, Relation.EQ, n.expression(right))


def at_least(left, right):
    return Claim(left, Relation.GE, n.expression(right))


def rejects(checker, complaint, *steps, moves=()):
    with pytest.raises(BadCertificate, match=complaint):
        checker.check(Certificate(moves, (steps,)))


def test_an_honest_certificate_is_accepted():
    checker = checker_for(equal(x * y, 2 * y), equal(x, 2))
    row = Row(checker.equations[0], (), (), checker.theory.at.scalar(y))
    assert checker.check(Certificate((), ((Subtract((row,)),),))).sources == {0}


def test_a_wrong_multiplier_leaves_something_over():
    checker = checker_for(equal(x * y, 2 * y), equal(x, 2))
    rejects(checker, "left over", Subtract((Row(checker.equations[0], (), (), ONE),)))


def test_every_block_needs_a_script():
    with pytest.raises(BadCertificate, match="each block"):
        checker_for(equal(x, y)).check(Certificate((), ()))


def test_a_hypothesis_cannot_be_divided_by():
    checker = checker_for(equal(y, 0), equal(x, 0))
    lower = checker.theory.at.scalar
    multiplier = lower(y) * reciprocal(checker.algebra, lower(x))
    rejects(checker, "may be zero", Subtract((Row(checker.equations[0], (), (), multiplier),)))


def test_a_hypothesis_cannot_be_invented():
    checker = checker_for(equal(y, 0), equal(x, 0))
    forged = replace(checker.equations[0], poly=checker.theory.at.scalar(y))
    rejects(checker, "unknown hypothesis", Subtract((Row(forged, (), (), ONE),)))


def test_a_fact_holds_only_in_its_range():
    checker = checker_for(equal(a[m + 1], 0), Fact(equal(a[i], 0), over=(Range(i, n.ONE, m),)))
    row = Row(checker.equations[0], (checker.theory.at.scalar(m) + 1,), (), ONE)
    rejects(checker, "out of range", Subtract((row,)))


def test_an_inequality_cannot_be_turned_or_prove_an_equation():
    checker = checker_for(at_least(y, x), at_least(x, y))
    rejects(checker, "negative", Subtract((Row(checker.inequalities[-1], (), (), -ONE),)))
    checker = checker_for(equal(x, y), at_least(x, y))
    rejects(checker, "keep an equation", Subtract((Row(checker.inequalities[-1], (), (), ONE),)))


def test_clearing_keeps_an_unknown_sign():
    rejects(checker_for(at_least(1 / x, 0)), "left over", Clear())


def test_only_non_negative_sides_are_squared():
    checker = checker_for(equal(abs(x), x))
    rejects(checker, "< 0", Square(checker.theory.at.scalar(abs(x))))


def test_an_equation_is_solved_only_with_a_non_zero_slope():
    checker = checker_for(equal(x, 0), equal(x * y, 0))
    rejects(checker, "cannot be solved", Replace(checker.equations[0], checker.algebra.name(x)))


def test_induction_needs_its_first_case():
    checker = checker_for(equal(n.Sum(2**k, k, 1, m), 2 ** (m + 1)))
    rejects(checker, "first case", Induct(checker.algebra.name(m), "sum"))


@pytest.mark.parametrize(
    ("move", "complaint"),
    [
        (Multiply(A, on_left=True), "may not be"),
        (Multiply(A, on_left=False), "may not be"),
        (Multiply(A.inv(), on_left=True), "may not be defined"),
        (Multiply(n.Ones(k, k), on_left=True), "does not fit"),
        (Gram(A), "may not be"),
        (Penrose(0), "no pseudoinverse"),
    ],
)
def test_a_move_needs_its_premise(move, complaint):
    rejects(checker_for(equal(Z, 0), equal(A * Z, 0)), complaint, moves=(move,))

"""A problem over the complex numbers as one about real and imaginary parts. Trusted."""

from dataclasses import replace
from functools import lru_cache, reduce

import sympy

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ZERO, Domain, Expr, Relation, Variable
from symcheck.core.shapes import chains, shape
from symcheck.core.statements import Claim, Fact, Problem, Statement

Pair = tuple[Expr, Expr]
HIGHEST_POWER = 12
_NOTHING = Fact(Claim(ZERO, Relation.EQ, ZERO))
_LINEAR = (
    n.Negative,
    n.Transpose,
    n.Trace,
    n.Member,
    n.Entry,
    n.Row,
    n.Column,
    n.Expectation,
    n.Sum,
)


def over_the_reals(problem: Problem) -> Problem:
    """Each fact keeps its place. One that cannot be split says nothing instead."""
    if not any(map(is_complex, problem.parts)):
        return problem
    return Problem(_statement(problem.goal), tuple(map(_fact, problem.facts)))


@lru_cache(maxsize=20_000)
def is_complex(node: Expr) -> bool:
    if isinstance(node, Variable):
        return node.domain is Domain.COMPLEX
    return node is sympy.I or any(map(is_complex, n.children(node)))


def _fact(fact: Fact) -> Fact:
    if not isinstance(fact.statement, Statement) or any(is_complex(s.variable) for s in fact.over):
        return _NOTHING
    try:
        return replace(fact, statement=_statement(fact.statement))
    except Unsupported:
        return _NOTHING


def _statement(statement: Statement) -> Statement:
    if not any(map(is_complex, statement.parts)):
        return statement
    if not isinstance(statement, Claim):
        raise Unsupported("properties of complex matrices have no rules")
    left, right = map(_parts, statement.parts)
    if left[1] == right[1] == ZERO:
        return Claim(left[0], statement.relation, right[0])
    if statement.relation is not Relation.EQ:
        raise Unsupported("complex numbers have no order")
    return Claim(n.Block(1, *left), Relation.EQ, n.Block(1, *right))


def _zero(like: Expr) -> Expr:
    return ZERO if shape(like) == (n.ONE, n.ONE) else n.Zeros(*shape(like))


def _multiplied(left: Pair, right: Pair) -> Pair:
    (a, b), (c, d) = left, right
    if b == d == ZERO:
        return n.Times(a, c), _zero(n.Times(a, c))
    return n.Plus(n.Times(a, c), n.Negative(n.Times(b, d))), n.Plus(n.Times(a, d), n.Times(b, c))


def _squared_length(z: Pair) -> Expr:
    return n.Plus(*(n.Power(n.Norm(part, ""), 2) for part in z))


def _reciprocal(z: Pair) -> Pair:
    if z[1] == ZERO:
        return n.Ratio(n.ONE, z[0]), ZERO
    return n.Ratio(z[0], _squared_length(z)), n.Ratio(n.Negative(z[1]), _squared_length(z))


def _parts(node: Expr) -> Pair:
    if not is_complex(node):
        return node, _zero(node)
    if node is sympy.I:
        return ZERO, n.ONE
    if isinstance(node, _LINEAR) and not any(map(is_complex, n.children(node)[1:])):
        re, im = _parts(node.args[0])
        whole = type(node)(re, *node.args[1:])
        return whole, _zero(whole) if im == ZERO else type(node)(im, *node.args[1:])
    match node:
        case Variable():
            re, im = (
                node.but(name=rf"\{p}({node.name})", domain=Domain.REAL) for p in ("Re", "Im")
            )
            return re, im
        case n.Plus():
            res, ims = zip(*map(_parts, node.terms), strict=True)
            return n.Plus(*res), ZERO if set(ims) == {ZERO} else n.Plus(*ims)
        case n.Times():
            return reduce(
                _multiplied, (reduce(_multiplied, map(_parts, run)) for run in chains(node))
            )
        case n.Ratio():
            return _multiplied(_reciprocal(_parts(node.denominator)), _parts(node.numerator))
        case n.Power(base=sympy.E):
            return _parts(n.Apply("exp", node.exponent))
        case n.Power(exponent=sympy.Integer() as count) if 1 <= count <= HIGHEST_POWER:
            return reduce(_multiplied, [_parts(node.base)] * int(count))
        case n.Inverse() if shape(node) == (n.ONE, n.ONE):
            return _reciprocal(_parts(node.body))
        case n.Norm(kind="" | "F"):
            return n.Apply("sqrt", _squared_length(_parts(node.body))), ZERO
        case n.Apply(function="abs" | "conjugate" | "re" | "im" | "exp"):
            return _applied(node.function, _parts(node.arguments[0]))
    raise Unsupported(f"a complex {type(node).__name__} has no rule")


def _applied(function: str, z: Pair) -> Pair:
    re, im = z
    length = n.Apply("exp", re)
    return {
        "abs": (n.Apply("sqrt", _squared_length(z)), ZERO),
        "conjugate": (re, n.Negative(im)),
        "re": (re, ZERO),
        "im": (im, ZERO),
        "exp": (n.Times(length, n.Apply("cos", im)), n.Times(length, n.Apply("sin", im))),
    }[function]

"""The scalar functions: how each is written, and where it is defined over the reals."""

from collections.abc import Callable
from dataclasses import dataclass

import sympy

from symcheck.core.nodes import ONE, ZERO, Apply, Expr, Negative, Relation, difference

Requirement = tuple[Expr, Relation, Expr]
Requirements = Callable[..., list[Requirement]]


def _anywhere(*arguments: Expr) -> list[Requirement]:
    return []


def _against(relation: Relation, bound: Expr = ZERO) -> Requirements:
    return lambda x, *rest: [(x, relation, bound)]


def _within_one(below: Relation, above: Relation) -> Requirements:
    return lambda x: [(x, above, Negative(ONE)), (x, below, ONE)]


def _non_zero(function: str) -> Requirements:
    return lambda x: [(Apply(function, x), Relation.NE, ZERO)]


def _root_domain(x: Expr, degree: Expr) -> list[Requirement]:
    """A degree that is not written as a number may be odd."""
    return [(x, Relation.GE, ZERO)] if degree.is_Integer and degree % 2 == 0 else []


def _apart(x: Expr, y: Expr) -> list[Requirement]:
    return [(difference(x, y), Relation.NE, ZERO)]


@dataclass(frozen=True)
class Function:
    """`defined` and `smooth` list what must hold for a value, and for a derivative, to exist.

    Proofs may rely on them, so they may say too little but never too much.
    """

    template: str  # LaTeX, with #1 and #2 for the arguments
    stock: type | None = None
    defined: Requirements = _anywhere
    smooth: Requirements = _anywhere

    @property
    def arity(self) -> int:
        return 2 if "#2" in self.template else 1


def _named(name: str, *details: type | Requirements) -> Function:
    return Function(name + r"\left(#1\right)", *details)  # type: ignore[arg-type]


_POSITIVE, _NON_ZERO = _against(Relation.GT), _against(Relation.NE)
_CLOSED, _OPEN = _within_one(Relation.LE, Relation.GE), _within_one(Relation.LT, Relation.GT)

FUNCTIONS = {
    "exp": _named(r"\exp", sympy.exp),
    "log": _named(r"\log", sympy.log, _POSITIVE),
    "sqrt": Function(r"\sqrt{#1}", None, _against(Relation.GE), _POSITIVE),
    "root": Function(r"\sqrt[#2]{#1}", None, _root_domain, _NON_ZERO),  # odd: of negatives too
    "abs": Function(r"\left|#1\right|", sympy.Abs, smooth=_NON_ZERO),
    "sign": _named(r"\operatorname{sign}", sympy.sign, _anywhere, _NON_ZERO),
    "floor": Function(r"\left\lfloor #1 \right\rfloor", sympy.floor),
    "ceiling": Function(r"\left\lceil #1 \right\rceil", sympy.ceiling),
    "max": Function(r"\max\left(#1, #2\right)", sympy.Max, smooth=_apart),
    "min": Function(r"\min\left(#1, #2\right)", sympy.Min, smooth=_apart),
    "sin": _named(r"\sin", sympy.sin),
    "cos": _named(r"\cos", sympy.cos),
    "tan": _named(r"\tan", sympy.tan, _non_zero("cos")),
    "cot": _named(r"\cot", sympy.cot, _non_zero("sin")),
    "sec": _named(r"\sec", sympy.sec, _non_zero("cos")),
    "csc": _named(r"\csc", sympy.csc, _non_zero("sin")),
    "arcsin": _named(r"\arcsin", sympy.asin, _CLOSED, _OPEN),
    "arccos": _named(r"\arccos", sympy.acos, _CLOSED, _OPEN),
    "arctan": _named(r"\arctan", sympy.atan),
    "sinh": _named(r"\sinh", sympy.sinh),
    "cosh": _named(r"\cosh", sympy.cosh),
    "tanh": _named(r"\tanh", sympy.tanh),
    "arsinh": _named(r"\operatorname{arsinh}", sympy.asinh),
    "arcosh": _named(
        r"\operatorname{arcosh}",
        sympy.acosh,
        _against(Relation.GE, ONE),
        _against(Relation.GT, ONE),
    ),
    "artanh": _named(r"\operatorname{artanh}", sympy.atanh, _OPEN),
    "erf": _named(r"\operatorname{erf}", sympy.erf),
    # Gamma and digamma are undefined at 0, -1, -2, ...
    "gamma": _named(r"\Gamma", sympy.gamma),
    "digamma": _named(r"\psi", sympy.digamma),
    "beta": Function(
        r"\mathrm{B}\left(#1, #2\right)",
        sympy.beta,
        lambda a, b: [(a, Relation.GT, ZERO), (b, Relation.GT, ZERO)],
    ),
    "factorial": Function("#1!", sympy.factorial, _against(Relation.GE)),  # gamma(x + 1)
    # For an integer k: x(x-1)...(x-k+1)/k!, and 0 if k < 0. Otherwise by gamma.
    "binomial": Function(r"\binom{#1}{#2}", sympy.binomial),
    "conjugate": Function(r"\overline{#1}", sympy.conjugate),
    "re": _named(r"\operatorname{Re}", sympy.re),
    "im": _named(r"\operatorname{Im}", sympy.im),
}

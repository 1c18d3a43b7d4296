"""The meaning of ordinary mathematical notation."""

from functools import partial

from symcheck.core.nodes import Relation
from symcheck.latex import tree as t
from symcheck.latex.notation import Notation
from symcheck.latex.rules import (
    antiderivatives,
    arithmetic,
    calculus,
    conditions,
    derivatives,
    functions,
    matrices,
    moments,
    names,
    orders,
    products,
    scripts,
    signs,
    sums,
)

STANDARD = Notation(
    applications={
        "E": moments.expectation,
        **dict.fromkeys(["V", "D"], moments.variance),
        **dict.fromkeys(["1", "I", r"\chi", r"\delta"], conditions.indicator),
        **functions.APPLICATIONS,
    },
    links={
        "=": lambda *link: (
            antiderivatives.differentiated(*link)
            or orders.compared(*link)
            or orders.with_one_factor(Relation.EQ, *link)
            or signs.either(*link)
        ),
        r"\le": partial(orders.with_one_factor, Relation.LE),
        r"\ge": partial(orders.with_one_factor, Relation.GE),
        r"\approx": orders.approximated,
    },
    trees={
        t.Number: arithmetic.number,
        t.Signed: signs.signed,
        t.Terms: sums.terms,
        t.Infix: arithmetic.infix,
        t.Fraction: arithmetic.fraction,
        t.Binomial: arithmetic.binomial,
        t.Root: arithmetic.root,
        t.Factorial: arithmetic.factorial,
        t.Group: lambda *group: sums.size_of_set(*group) or arithmetic.group(*group),
        t.Matrix: matrices.matrix,
        t.Annotated: lambda tree, scope: scope.read(tree.body),
        t.Words: arithmetic.words,
        t.Dots: arithmetic.dots,
        t.Name: names.name,
        t.Accent: names.accent,
        t.Script: scripts.script,
        t.Product: products.product,
        t.Function: functions.function,
        t.BigOperator: sums.big_operator,
        t.Cases: conditions.cases,
        t.Derivative: derivatives.derivative,
        t.Integral: calculus.integral,
        t.Evaluated: calculus.evaluated,
    },
)

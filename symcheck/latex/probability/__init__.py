"""The notation of probability, read as the nodes of `core.probability`."""

from collections.abc import Callable

from symcheck.core.nodes import Expr
from symcheck.latex import tree as t
from symcheck.latex.notation import Notation
from symcheck.latex.probability import (
    densities,
    information,
    laws,
    means,
    relations,
    statements,
    totals,
    usage,
)
from symcheck.latex.scope import Scope
from symcheck.latex.survey import bracket_of
from symcheck.latex.tree import Tree

_OWN_TERMS: tuple[Callable[[Tree, t.Group, Scope], bool], ...] = (
    densities.is_density,
    laws.is_named_density,
    information.is_entropy,
    information.is_information,
    information.is_divergence,
)


def _owns(side: Tree, scope: Scope) -> bool:
    head, *rest = t.factors(t.unbraced(side))
    group = bracket_of(rest[0]) if len(rest) == 1 else None
    if statements.names_an_event(side, scope):
        return True
    return group is not None and any(is_own(head, group, scope) for is_own in _OWN_TERMS)


def _big_operator(tree: t.BigOperator, scope: Scope) -> Expr | None:
    return (totals.summed if tree.name.text == r"\sum" else relations.optimum)(tree, scope)


def _function(tree: t.Function, scope: Scope) -> Expr | None:
    return means.spread(tree, scope) or densities.logarithm(tree, scope)


def _end(scope: Scope) -> None:
    totals.assume_ranges(scope)
    totals.assume_partitions(scope)
    laws.assume_dimension(scope)


NOTATION = Notation(
    applications={
        **dict.fromkeys(usage.NAMED_HEADS, laws.named_density),
        **dict.fromkeys([*usage.LAW_LETTERS, *usage.SPARE_LETTERS], densities.density),
        **dict.fromkeys(["H", "h"], information.entropy),
        **dict.fromkeys(["KL", "D"], information.divergence),
        r"\psi": laws.digamma,
        "I": information.information,
        "E": means.expectation,
        "F": densities.distribution_function,
    },
    trees={
        t.Product: laws.words,
        t.Terms: relations.with_constant,
        t.Script: means.angled,
        t.Function: _function,
        t.BigOperator: _big_operator,
        t.Integral: totals.integrated,
    },
    statements={
        r"\sim": statements.drawn,
        r"\perp": statements.independent,
        r"\mid": statements.conditional,
        "=": statements.event,
    },
    links={
        "=": relations.attained,
        r"\propto": relations.proportional,
        r"\sim": statements.follows,
    },
    owns=_owns,
    begin=usage.begin,
    end=_end,
)

"""What the bound variables mean at one place in an expression."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from symcheck.core.nodes import Expr, Variable
from symcheck.core.scope import free_variables, is_random
from symcheck.prove.normal.polynomial import Atom, Poly


class Deferred(NamedTuple):
    """A value that is lowered, in its own scope, when an entry of it is wanted."""

    node: Expr
    scope: Scope


# A scalar's value, a name that stands in for the variable, or a deferred value.
Meaning = Poly | Atom | Deferred


@dataclass(frozen=True, eq=False)
class Scope:
    """Binds one variable or, with none, the outcome at which random variables are taken."""

    outcome: Atom
    parent: Scope | None = None
    variable: Variable | None = None
    meaning: Meaning | None = None
    memo: dict[Hashable, Any] = field(default_factory=dict)

    @cached_property
    def symbols(self) -> frozenset[Atom]:
        """The indices that the value of a node may hold here."""
        own = self.meaning.free if isinstance(self.meaning, Poly) else frozenset()
        return own if self.parent is None else own | self.parent.symbols

    def binding(self, variable: Variable, meaning: Meaning) -> Scope:
        return Scope(self.outcome, self, variable, meaning)

    def at(self, outcome: Atom) -> Scope:
        return Scope(outcome, self)

    def lookup(self, variable: Variable) -> Meaning | None:
        scope: Scope | None = self
        while scope is not None and scope.variable != variable:
            scope = scope.parent
        return None if scope is None else scope.meaning

    def outermost_for(self, node: Expr) -> Scope:
        """The widest scope in which the node means the same, so that work on it is shared."""
        scope = self
        while scope.parent is not None:
            if scope.variable in free_variables(node):
                break
            if scope.variable is None and is_random(node):
                break
            scope = scope.parent
        return scope

"""A table of rules that give meaning to more notation. A rule returns `None` to decline."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from symcheck.core.nodes import Expr
from symcheck.core.statements import Claim, Fact
from symcheck.latex.tree import Chain, Group, Tree

_Scope = TypeVar("_Scope")  # a `Scope`, which itself holds the notations


@dataclass(frozen=True)
class Notation(Generic[_Scope]):
    # By the letter or word before the brackets. The rule gets that head with its font and scripts.
    applications: Mapping[str, Callable[[Tree, Group, _Scope], Expr | None]] = field(
        default_factory=dict
    )
    # By the type of the tree.
    trees: Mapping[type, Callable[[Any, _Scope], Expr | None]] = field(default_factory=dict)
    # For a given, by its first sign: a chain, or a list parted by `\mid`.
    statements: Mapping[str, Callable[[Any, _Scope], list[Fact] | None]] = field(
        default_factory=dict
    )
    # For a link of a claim or a given, by its sign: the drafts of its sides, and its whole chain.
    links: Mapping[str, Callable[[Expr, Expr, Chain, _Scope], Claim | None]] = field(
        default_factory=dict
    )
    # Whether the left side of an equation is this notation's own, and so not being defined.
    owns: Callable[[Tree, _Scope], bool] | None = None
    # Before anything is read, with every tree; and after, before shapes are inferred.
    begin: Callable[[Sequence[Tree], _Scope], None] | None = None
    end: Callable[[_Scope], None] | None = None

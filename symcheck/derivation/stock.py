"""SymPy's own symbols, which no call declares, so that a report has to."""

from dataclasses import dataclass, field

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, Expr, Role, Variable
from symcheck.core.printing import as_used
from symcheck.core.results import Span, Step
from symcheck.core.scope import in_order, subscripts
from symcheck.core.verdict import Kind, Verdict
from symcheck.derivation.declaring import declaration


@dataclass
class Stock:
    names: dict[Variable, Span] = field(default_factory=dict)  # each with its first use
    uses: list[Expr] = field(default_factory=list)

    def declarations(self) -> list[Step]:
        """Matrices first, and like names together. Sizes and indices speak for themselves."""
        counts = set(
            in_order(x for use in self.uses for node in n.walk(use) for x in _counts(node))
        )
        names = sorted((name for name in self.names if name not in counts), key=_kind)
        return [
            Step(self.names[name], Verdict(Kind.GIVEN, "declared"), text=self._text(name))
            for name in names
        ]

    def _text(self, name: Variable) -> str:
        is_value = name.role is Role.VALUE
        return declaration(name, "" if is_value else as_used(name.name, self.uses))


def _counts(node: Expr) -> list[Expr]:
    match node:
        case Variable() | n.Ones() | n.Zeros():
            return [node.rows, node.cols]
        case n.Identity():
            return [node.size]
        case n.Sum() | n.Product():
            return [node.low, node.high]
    return list(subscripts(node))


def _kind(name: Variable) -> tuple[object, ...]:
    is_plain = name.role is Role.VALUE
    return not is_plain, name.cols == ONE, name.rows == ONE, str(name.rows), name.role, name.domain

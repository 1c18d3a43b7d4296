"""The steps of a run so far."""

from contextvars import ContextVar
from dataclasses import dataclass, field

from symcheck.core.printing import describe, latex
from symcheck.core.results import Prose, Span, Step
from symcheck.core.statements import Definition, Has, Statement
from symcheck.core.verdict import Verdict
from symcheck.derivation.stock import Stock


@dataclass
class Record:
    """All the derivations of a module share one, so that its labels are unique."""

    path: str | None = None
    title: str = ""
    items: list[Step | Prose] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)
    stocks: list[tuple[int, Stock]] = field(default_factory=list)  # each derivation's, at its start

    def listed(self) -> tuple[Step | Prose, ...]:
        items = self.items.copy()
        for start, stock in reversed(self.stocks):
            items[start:start] = stock.declarations()
        return tuple(items)

    def label(self, span: Span) -> str:
        label, count = f"line {span.line}", 1
        while label in self.labels:
            count += 1
            label = f"line {span.line}, step {count}"
        self.labels.add(label)
        return label


class Numbered(Record):
    """For a single claim, whose givens all stand on one line."""

    def label(self, span: Span) -> str:
        return f"given {1 + sum(isinstance(x, Step) and bool(x.label) for x in self.items)}"


running: ContextVar[Record | None] = ContextVar("running", default=None)


def step_of(stated: Statement | Definition, span: Span, label: str, verdict: Verdict) -> Step:
    if isinstance(stated, Has):
        return Step(span, verdict, text=describe(stated), label=label)
    left, right = map(latex, stated.parts)
    relation = "=" if isinstance(stated, Definition) else str(stated.relation)
    return Step(span, verdict, left, relation, right, label=label)

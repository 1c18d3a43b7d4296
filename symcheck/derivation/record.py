"""The steps of a run so far, each judged under what was in force at its place."""

from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace

from symcheck.core.errors import Unsupported
from symcheck.core.printing import describe, latex
from symcheck.core.results import Prose, Span, Step
from symcheck.core.statements import Claim, Definition, Fact, Has, Statement
from symcheck.core.supervision import checkpoint
from symcheck.core.verdict import Kind, Verdict
from symcheck.derivation.context import Context
from symcheck.derivation.lines import Line
from symcheck.judge import judge


@dataclass
class Record:
    """All the derivations of a module share one, so that its labels are unique."""

    path: str | None = None
    title: str = ""
    items: list[Step | Prose] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)

    def label(self, span: Span) -> str:
        label, count = f"line {span.line}", 1
        while label in self.labels:
            count += 1
            label = f"line {span.line}, step {count}"
        self.labels.add(label)
        return label


running: ContextVar[Record | None] = ContextVar("running", default=None)


def step_of(fact: Fact, span: Span, verdict: Verdict) -> Step:
    stated = fact.statement
    if isinstance(stated, Has):
        return Step(span, verdict, text=describe(stated), label=fact.label)
    left, right = map(latex, stated.parts)
    relation = "=" if isinstance(stated, Definition) else str(stated.relation)
    return Step(span, verdict, left, relation, right, label=fact.label)


def establish(
    goal: Statement, cited: Sequence[Line], context: Context
) -> tuple[Verdict, list[Fact]]:
    """The verdict, and the provisos that it inherits from the lines that its proof used."""
    claims = [line for line in cited if line._fact.derived]
    proved = [line for line in claims if line.verdict.kind is Kind.PROVED]
    try:
        checkpoint()
        verdict = _judged(goal, proved, context)
    except Unsupported as error:
        return Verdict(Kind.UNCHECKED, str(error)), []
    labels = {citation.label for citation in verdict.facts}
    used = [line for line in proved if not labels.isdisjoint(_labels(line))]
    if verdict.holds:
        inherited = (text for line in used for s in line._steps for text in s.verdict.conditions)
        conditions = tuple(dict.fromkeys([*verdict.conditions, *inherited]))
        verdict = replace(verdict, conditions=conditions)
    if verdict.kind is not Kind.PROVED:
        unused = (line._fact.label for line in claims if line not in proved)
        notes = (f"{label} is not proved, so it was not used" for label in unused)
        verdict = replace(verdict, notes=(*verdict.notes, *notes))
    return verdict, [proviso for line in used for proviso in line._provisos]


def _labels(line: Line) -> list[str]:
    return [fact.label for fact in (line._fact, *line._provisos)]


def _judged(goal: Statement, proved: Sequence[Line], context: Context) -> Verdict:
    cited = [line._fact for line in proved]
    facts = context.facts(goal.parts, cited)
    for fact in facts:
        if fact in context.ill_formed:
            raise Unsupported(f"it rests on {fact.label}, which is ill-formed: mend that first")
    provisos = {fact.statement: fact for line in proved for fact in line._provisos}
    if provisos:
        stated = [goal, *(fact.statement for fact in (*cited, *context.assumptions))]
        for plain in context.provisos((part for each in stated for part in each.parts), ""):
            provisos.pop(plain.statement, None)
    return judge(goal, context.facts(goal.parts, [*cited, *provisos.values()]))


def whole(links: Sequence[Statement]) -> Statement:
    """What a chain says, from end to end."""
    first, last = links[0], links[-1]
    if isinstance(first, Claim) and isinstance(last, Claim):
        return replace(first, right=last.right)
    return first

"""What a code host is to show beside the lines of a file."""

from collections.abc import Iterator
from dataclasses import dataclass

from symcheck.core.results import FileResult, Span
from symcheck.core.verdict import Kind, Mend
from symcheck.report import plain
from symcheck.report.summary import is_finding
from symcheck.report.terminal import evidence, headline


@dataclass(frozen=True)
class Annotation:
    severity: str  # error, warning or note
    code: str | None
    text: str
    span: Span | None  # none in a notebook, as hosts count the lines of its JSON
    mend: Mend | None = None


def annotations(result: FileResult, *, unchecked: bool) -> Iterator[Annotation]:
    for trouble in result.troubles:
        severity = "error" if trouble.fatal else "warning"
        yield _placed(severity, trouble.code, plain.prose(trouble.message), trouble.span)
    for step in result.steps:
        verdict = step.verdict
        if is_finding(step) or verdict.is_internal_error:
            severity, code, message = headline(step)
        elif unchecked and verdict.kind is Kind.UNCHECKED:
            severity, code, message = "note", verdict.kind, verdict.message
        else:
            continue
        lines = [plain.prose(message), *evidence(verdict)]
        if verdict.mend:
            lines.append(plain.one_line(f"mended ({verdict.mend.kind}): {verdict.mend.latex}"))
        yield _placed(severity, code, "\n".join(lines), step.span, verdict.mend)


def _placed(
    severity: str, code: str | None, text: str, span: Span | None, mend: Mend | None = None
) -> Annotation:
    if span and span.cell:
        return Annotation(severity, code, f"cell {span.cell}, line {span.line}: {text}", None)
    return Annotation(severity, code, text, span, mend)

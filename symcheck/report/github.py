"""Results as workflow commands, which GitHub Actions shows as annotations on the changed lines."""

from symcheck.core.results import FileResult, Span
from symcheck.core.verdict import Kind
from symcheck.report import plain
from symcheck.report.summary import is_finding
from symcheck.report.terminal import evidence, headline

_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(result: FileResult, *, unchecked: bool) -> str:
    commands = []
    for trouble in result.troubles:
        severity = "error" if trouble.fatal else "warning"
        lines = [plain.prose(trouble.message)]
        commands.append(_command(severity, result.path, trouble.span, trouble.code, lines))
    for step in result.steps:
        verdict = step.verdict
        if is_finding(step) or verdict.is_internal_error:
            severity, code, message = headline(step)
        elif unchecked and verdict.kind is Kind.UNCHECKED:
            severity, code, message = "notice", verdict.kind, verdict.message
        else:
            continue
        lines = [plain.prose(message), *evidence(verdict)]
        if verdict.mend:
            lines.append(plain.one_line(f"mended ({verdict.mend.kind}): {verdict.mend.latex}"))
        commands.append(_command(severity, result.path, step.span, code, lines))
    return "".join(commands)


def _command(
    severity: str, path: str, span: Span | None, code: str | None, lines: list[str]
) -> str:
    title = f"symcheck ({code})" if code else "symcheck"
    properties: dict[str, object] = {"title": title, "file": plain.visible(path)}
    if span and span.cell:  # GitHub counts the lines of a notebook's JSON, not of its cells
        lines = [f"cell {span.cell}, line {span.line}: {lines[0]}", *lines[1:]]
    elif span:
        properties |= {"line": span.line, "endLine": span.end_line}
        if span.line == span.end_line:  # GitHub takes columns only within one line
            properties |= {"col": span.column, "endColumn": span.end_column}
    head = ",".join(
        f"{key}={str(item).translate(_IN_PROPERTY)}" for key, item in properties.items()
    )
    body = "\n".join(lines).translate(_IN_MESSAGE)
    return f"::{severity} {head}::{body}\n"

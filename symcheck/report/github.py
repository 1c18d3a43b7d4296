"""Results as workflow commands, which GitHub Actions shows as annotations on the changed lines."""

from symcheck.core.results import FileResult
from symcheck.report import plain
from symcheck.report.annotations import Annotation, annotations

_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(result: FileResult, *, unchecked: bool) -> str:
    return "".join(_command(result.path, x) for x in annotations(result, unchecked=unchecked))


def _command(path: str, annotation: Annotation) -> str:
    title = f"symcheck ({annotation.code})" if annotation.code else "symcheck"
    properties: dict[str, object] = {"title": title, "file": plain.visible(path)}
    if span := annotation.span:
        properties |= {"line": span.line, "endLine": span.end_line}
        if span.line == span.end_line:  # GitHub takes columns only within one line
            properties |= {"col": span.column, "endColumn": span.end_column}
    head = ",".join(
        f"{key}={str(item).translate(_IN_PROPERTY)}" for key, item in properties.items()
    )
    severity = "notice" if annotation.severity == "note" else annotation.severity
    return f"::{severity} {head}::{annotation.text.translate(_IN_MESSAGE)}\n"

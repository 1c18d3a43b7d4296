"""A note's results as diagnostics, hovers and inlay hints. Users' text goes as plain text."""

from collections.abc import Iterator

from lsprotocol import types as lsp

from symcheck.cli.server.places import Places
from symcheck.core.results import Step
from symcheck.core.verdict import Kind
from symcheck.report import plain
from symcheck.report.summary import is_finding
from symcheck.report.terminal import evidence, headline

SOURCE = "symcheck"
_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}
_MARKS = {Kind.PROVED: "✓", Kind.TESTED: "✓ tested"}
_START = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))


def diagnostics(places: Places) -> dict[str, list[lsp.Diagnostic]]:
    """By the URI of the file, or of each cell."""
    found: dict[str, list[lsp.Diagnostic]] = {text.uri: [] for text in places.buffer.texts}
    for trouble in places.result.troubles if found else ():
        found[places.text(trouble.span).uri].append(
            lsp.Diagnostic(
                places.range(trouble.span) if trouble.span else _START,
                plain.prose(trouble.message),
                _SEVERITIES["error" if trouble.fatal else "warning"],
                code=trouble.code,
                source=SOURCE,
            )
        )
    for step in places.result.steps:
        if is_finding(step) or step.verdict.is_internal_error:
            found[places.text(step.span).uri].append(diagnostic(step, places))
    return found


def diagnostic(step: Step, places: Places) -> lsp.Diagnostic:
    severity, code, message = headline(step)
    verdict = step.verdict
    # Many editors show the first line alone, so the counterexample stands in it.
    lines = [plain.prose(message)]
    if verdict.point:
        lines[0] += f"; {plain.point(verdict.point)}"
        lines += map(plain.prose, verdict.point.notes)
    if verdict.mend:
        lines.append(plain.prose(f"{verdict.mend.description}, the step is {verdict.mend.kind}"))
    place = places.underlined(step)
    return lsp.Diagnostic(place, "\n".join(lines), _SEVERITIES[severity], code=code, source=SOURCE)


def hover(places: Places, uri: str, at: lsp.Position) -> lsp.Hover | None:
    """A step runs from its sign to the end of its right side. Its mend may lie on the left."""
    steps = list(steps_in(places, uri))
    steps += [(step, places.underlined(step)) for step, _ in steps if is_finding(step)]
    found = [(step, place) for step, place in steps if place.start <= at < place.end]
    if not found:
        return None
    step, place = max(found, key=lambda pair: pair[1].start)  # the innermost
    text = "\n".join(_described(step))
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, text), place)


def hints(places: Places, uri: str, within: lsp.Range) -> list[lsp.InlayHint]:
    return [
        lsp.InlayHint(
            place.end,
            _MARKS[step.verdict.kind],
            tooltip="\n".join(_described(step)),
            padding_left=True,
        )
        for step, place in steps_in(places, uri)
        if step.verdict.holds and within.start <= place.end <= within.end
    ]


def steps_in(places: Places, uri: str) -> Iterator[tuple[Step, lsp.Range]]:
    steps = (step for step in places.result.steps if places.text(step.span).uri == uri)
    return ((step, places.range(step.span)) for step in steps)


def _described(step: Step) -> Iterator[str]:
    verdict = step.verdict
    has_more = verdict.message and verdict.message != verdict.kind
    yield f"{verdict.kind}: {plain.prose(verdict.message)}" if has_more else verdict.kind
    if step.read_as:
        yield plain.one_line(f"read as {step.read_as}")
    yield from evidence(verdict)

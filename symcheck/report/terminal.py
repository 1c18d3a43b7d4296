"""Results as text for a terminal. Colour codes are always added; the printer may strip them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum
from itertools import filterfalse

from click import style

from symcheck.core.results import FileResult, Span, Step, Trouble
from symcheck.core.verdict import Kind, Verdict
from symcheck.report import plain
from symcheck.report.conditions import folded
from symcheck.report.excerpt import Row, excerpt, source_of, span_of
from symcheck.report.summary import (
    counted,
    is_caught,
    is_conditional,
    is_finding,
    is_missed,
    listing,
)

COLOURS = {
    "error": "red",
    "warning": "yellow",
    "note": "cyan",
    "caught": "green",
    "mended": "green",
    Kind.PROVED: "green",
    Kind.TESTED: "green",
    Kind.UNCHECKED: "yellow",
}
INDENT = "   "
MOST_CONDITIONS = 100  # characters of them in the line for a file
MOST_MACROS = 8
MOST_GIVENS = 3
_UNKNOWN_MACRO = re.compile(r"(\\\S+) is not known: if it is your macro")
_PATCH_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


class Detail(Enum):
    """Which steps are shown besides the findings."""

    CONDITIONS = "those that hold only under a side condition"
    UNCHECKED = "those, and the unchecked ones"
    EVIDENCE = "every step that is not given, with its evidence"
    READING = "every step, and how it was read"

    @property
    def is_complete(self) -> bool:
        return self in (Detail.EVIDENCE, Detail.READING)


def render(result: FileResult, detail: Detail) -> str:
    """What there is to say of one file, ending in a blank line unless there is nothing."""
    return first(result, detail) + rest([result], detail)


def first(result: FileResult, detail: Detail) -> str:
    """A file's errors. Where every step is shown, it is all of them, in order."""
    steps = [x for x in result.steps if detail.is_complete or _is_error(x)]
    troubles = [
        _trouble(result, trouble)
        for trouble in result.troubles
        if trouble.fatal or detail.is_complete
    ]
    return _joined([*troubles, *(_step(result, step, detail) for step in steps)])


def rest(results: Sequence[FileResult], detail: Detail) -> str:
    """What follows the errors of all files: the doubts, and then what is no finding."""
    if detail.is_complete:
        return ""
    placed = [(result, step) for result in results for step in result.steps if not _is_error(step)]
    ranked = sorted(placed, key=lambda pair: -pair[1].verdict.rank)
    doubts = [_finding(result, step, detail) for result, step in ranked if is_finding(step)]
    others = [block for result in results for block in _remarks(result, detail)]
    warnings = [_trouble(result, x) for result in results for x in result.troubles if not x.fatal]
    if detail is Detail.CONDITIONS:
        others += [*map(_all_conditions, results), _unknown_macros(step for _, step in placed)]
        others.append(_best_givens(placed))
    return _joined([*doubts, *warnings, *others])


def _unknown_macros(steps: Iterable[Step]) -> list[str]:
    """The one cause of unchecked steps that a few lines of settings remove all at once."""
    uses = Counter(found[1] for x in steps if (found := _UNKNOWN_MACRO.search(x.verdict.message)))
    if not uses:
        return []
    names = [name for name, _ in uses.most_common(MOST_MACROS)]
    names += [f"{len(uses) - MOST_MACROS} more"] * (len(uses) > MOST_MACROS)
    stopped = f"unknown macros leave {counted(uses.total(), 'step')} unchecked: {listing(names)}"
    advice = "Define them in the note, or under [macros] in symcheck.toml."
    tag = style("note", fg=COLOURS["note"], bold=True)
    return [f"{tag}: {plain.visible(stopped)}", INDENT + advice]


def _best_givens(placed: Iterable[tuple[FileResult, Step]]) -> list[str]:
    """Those that were tried, and made the most steps hold."""
    steps = ((result.path, step.verdict) for result, step in placed if not is_finding(step))
    uses = Counter((path, verdict.givens) for path, verdict in steps if verdict.givens)
    if not uses:
        return []
    tag = style("note", fg=COLOURS["note"], bold=True)
    lines = [f"{tag}: if they are meant, these `symcheck: given` comments decide the most steps"]
    for (path, givens), count in uses.most_common(MOST_GIVENS):
        line = f"{path}: {' and '.join(givens)} ({counted(count, 'step')})"
        lines.append(INDENT + _clipped(plain.one_line(line)))
    return lines


def _joined(blocks: Iterable[list[str]]) -> str:
    text = "".join("\n".join(x) + ("\n\n" if x[1:] else "\n") for x in blocks if x)
    return text.rstrip("\n") + "\n\n" if text else ""


def _is_error(step: Step) -> bool:
    return is_finding(step) and headline(step)[0] == "error"


def _step(result: FileResult, step: Step, detail: Detail) -> list[str]:
    if is_finding(step):
        return _finding(result, step, detail)
    return _listed(result, step, detail) if _is_listed(step, detail) else []


def _remarks(result: FileResult, detail: Detail) -> Iterator[list[str]]:
    """On the steps that are no findings. A side condition stands where it is first needed."""
    said: set[str] = set()
    for step in filterfalse(is_finding, result.steps):
        yield _step(result, step, detail)
        new = [condition for condition in step.verdict.conditions if condition not in said]
        if new and detail is Detail.UNCHECKED and is_conditional(step):
            said.update(new)
            message = f"holds provided that {listing(folded(new))}"
            yield [_heading(result, step.span, "note", None, message)]


def _all_conditions(result: FileResult) -> list[str]:
    """One line for a file, with as many of the shortest as fit."""
    steps = list(filter(is_conditional, result.steps))
    if not steps:
        return []
    without_ranges = (x.partition(", for ")[0] for step in steps for x in step.verdict.conditions)
    every = sorted(dict.fromkeys(without_ranges), key=len)
    count = 0
    while count < len(every) and len("; ".join(folded(every[: count + 1]))) <= MOST_CONDITIONS:
        count += 1
    said = "; ".join(folded(every[:count]))
    if count < len(every):
        said += f"; and {len(every) - count} more (-v)"
    subject = f"{counted(len(steps), 'step')} hold{'' if steps[1:] else 's'}"
    proviso = f"provided that {said}" if count else "under long side conditions (-v)"
    return [_heading(result, None, "note", None, f"{subject} {proviso}")]


def mended(result: FileResult, step: Step) -> str:
    """What `--fix` did to a step."""
    source, mend = source_of(result, step.span), step.verdict.mend
    lines = []
    for edit in mend.edits if mend else ():
        old, new = (plain.one_line(t) for t in (source[edit.start : edit.end], edit.replacement))
        change = (
            f"{old} is now {new}" if old and new else f"removed {old}" if old else f"added {new}"
        )
        span = replace(span_of(edit, source), cell=step.span.cell)
        lines.append(f"{_heading(result, span, 'mended', step.verdict.code, '')}: {change}\n")
    return "".join(lines)


def patch(lines: Iterable[str]) -> str:
    """A patch to look at: in colour, with control codes spelt out."""
    shown = (plain.visible(line.rstrip("\r\n").expandtabs(4)) for line in lines)
    return "".join(style(line, fg=_PATCH_COLOURS.get(line[:1])) + "\n" for line in shown)


def place(path: str, span: Span | None) -> str:
    if span is None:
        return plain.visible(path)
    cell = f":cell {span.cell}" if span.cell else ""
    return f"{plain.visible(path)}{cell}:{span.line}:{span.column}"


def headline(step: Step) -> tuple[str, str | None, str]:
    """The severity, code and message of a finding."""
    verdict = step.verdict
    if is_missed(step):
        return "error", "missed-mistake", f"recorded as a mistake, but it is {verdict.kind}"
    return "error" if verdict.is_error else "warning", verdict.code, verdict.message


def evidence(verdict: Verdict) -> Iterator[str]:
    """What a reader needs in order to trust the verdict, a line for each part."""
    if verdict.point and (verdict.is_error or verdict.kind is Kind.DOUBTFUL):
        yield plain.point(verdict.point)
        yield from map(plain.prose, verdict.point.notes)
    for fact in verdict.facts:
        yield plain.prose(f"using {fact.text}" + (f" ({_bare(fact.label)})" if fact.label else ""))
    if verdict.conditions:
        yield plain.prose(f"provided that {listing(folded(verdict.conditions))}")
    if verdict.sampling and verdict.kind is Kind.TESTED:
        tried = verdict.sampling
        sizes = f", with {tried.sizes}" if tried.sizes else ""
        yield plain.prose(f"tried at {counted(tried.points, 'point')} in {tried.arithmetic}{sizes}")
    yield from map(plain.prose, _merged(verdict.notes))


def _merged(notes: Iterable[str]) -> Iterator[str]:
    """Names that were taken in the same way share a line."""
    lines: dict[tuple[str, bool], list[str]] = {}
    for note in notes:
        found = re.fullmatch(r"(\$[^$]*\$) was taken (.*)", note)
        lines.setdefault((found[2] if found else note, bool(found)), []).append(
            found[1] if found else note
        )
    for (rest, is_taken), names in lines.items():
        verb = "were each" if names[1:] else "was"
        yield f"{listing(names)} {verb} taken {rest}" if is_taken else rest


def _is_listed(step: Step, detail: Detail) -> bool:
    if step.verdict.is_internal_error:
        return True
    if detail is Detail.EVIDENCE:
        return step.verdict.kind is not Kind.GIVEN
    if detail is Detail.UNCHECKED:
        return step.verdict.kind is Kind.UNCHECKED
    return detail is Detail.READING


def _finding(result: FileResult, step: Step, detail: Detail) -> list[str]:
    span, mend = step.span, step.verdict.mend
    source = source_of(result, span)
    marked, label = span, ""
    if mend:
        label = plain.prose(f"{mend.description}, the step is {mend.kind}")
        if mend.edits:
            marked = span_of(mend.edits[0], source)
    rows = excerpt(source, marked, label, first=span.line - step.continues, last=span.end_line)
    lines = [*evidence(step.verdict), *_recorded(step)]
    if mend and len(mend.edits) != 1:
        lines.append(plain.one_line(f"mended: {mend.latex}"))
    if detail is Detail.READING:
        lines += _reading(step)
    heading = _heading(result, span, *headline(step))
    return [heading, *_gutter(rows if source else []), *(INDENT + line for line in lines)]


def _listed(result: FileResult, step: Step, detail: Detail) -> list[str]:
    verdict = step.verdict
    word = "caught" if is_caught(step) else verdict.kind
    formula = plain.prose(step.text) or plain.one_line(f"{step.left} {step.relation} {step.right}")
    lines = [_clipped(formula)] if formula else []
    lines += [*_recorded(step), *evidence(verdict)]
    if detail is Detail.READING:
        lines += _reading(step)
    heading = _heading(result, step.span, word, verdict.code, verdict.message)
    return [heading, *(INDENT + line for line in lines)]


def _reading(step: Step) -> Iterator[str]:
    verdict = step.verdict
    if step.read_as:
        yield plain.one_line(f"read as {step.read_as}")
    yield from map(plain.prose, verdict.evidence)
    yield from (plain.prose(f"proof: {line}") for line in verdict.certificate)
    if verdict.point and verdict.holds:
        yield f"spot check: {plain.point(verdict.point)}"


def _recorded(step: Step) -> list[str]:
    return [plain.prose(f"recorded mistake: {step.mistake}")] if step.mistake else []


def _trouble(result: FileResult, trouble: Trouble) -> list[str]:
    span = trouble.span
    severity = "error" if trouble.fatal else "warning"
    heading = _heading(result, span, severity, trouble.code, trouble.message)
    if span is None or not (source := source_of(result, span)):
        return [heading]
    return [heading, *_gutter(excerpt(source, span, first=span.line, last=span.end_line))]


def _heading(
    result: FileResult, span: Span | None, word: str, code: str | None, message: str
) -> str:
    tag = style(f"{word}[{code}]" if code else word, fg=COLOURS.get(word), bold=True)
    rest = f": {plain.prose(message)}" if message and message != word else ""
    return f"{style(place(result.path, span), bold=True)}: {tag}{rest}"


def _gutter(rows: list[Row]) -> list[str]:
    digits = max((len(str(row.number or "")) for row in rows), default=0)
    return [
        style(f"{row.number or '':>{digits}} |", fg="blue")
        + (f" {row.text}".rstrip() if row.number else " " + style(row.text.rstrip(), fg="red"))
        for row in rows
    ]


def _bare(label: str) -> str:
    return label[1:-1] if label.startswith("(") and label.endswith(")") else label


def _clipped(text: str, most: int = 200) -> str:
    return text if len(text) <= most else text[:most] + "..."

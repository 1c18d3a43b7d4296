"""A plan and its answers to the results of each file, with every fact named by its line."""

import re
from collections.abc import Mapping
from dataclasses import replace
from os.path import basename

from symcheck.core.results import FileResult, Prose, Span, Step
from symcheck.core.verdict import Citation, Edit, Verdict
from symcheck.notes.accuse.blame import LINE_BEFORE, verdicts_of
from symcheck.notes.accuse.dismissals import without_dismissed
from symcheck.notes.context.plans import Origin, Plan, PlannedStep
from symcheck.notes.context.premises import KEY_START
from symcheck.notes.solve.answers import Answer
from symcheck.notes.steps.links import unchecked

_KEY = re.compile(rf"{LINE_BEFORE}|{KEY_START}[0-9a-f]{{16}}")


def conclude(plan: Plan, answers: Mapping[str, Answer]) -> list[FileResult]:
    """That of the note's own file, and then those of the files that it includes."""
    document = plan.document
    placed: list[tuple[int, Span, Step | Prose]] = [
        (part.source, document.span_in(part), Prose(part.text.strip(), heading=True))
        for part in document.parts
    ]
    for part in document.skipped:
        span = document.span_in(part)
        placed.append((part.source, span, Step(span, unchecked(part.reason), label=label_of(span))))
    verdicts = verdicts_of(plan.steps, answers)
    for at, (planned, verdict) in enumerate(zip(plan.steps, verdicts, strict=True)):
        if planned.is_shown or verdict.code:
            answer = answers[planned.question.digest] if planned.question else None
            step = _step(plan, at, verdict, answer)
            placed.append((planned.source, step.span, step))
    placed.sort(key=lambda item: (item[1].cell or 0, item[1].line, item[1].column))
    files = [(document.path, 0, document.troubles)]
    files += [(str(x.path), x.source, x.troubles) for x in document.included]
    results = [
        FileResult(
            path,
            tuple(item for at, _, item in placed if at == own or not document.included),
            (*troubles, *(x for at, x in plan.troubles if at == own or not document.included)),
            (document.sources[own],) if document.included else document.sources,
            document.title,
            dependencies=tuple(map(str, document.dependencies)),
            chapters=tuple(map(str, document.chapters)),
        )
        for path, own, troubles in files
    ]
    for index, (_, own, _) in enumerate(files):
        if comments := [x for x in document.dismissals if x.source == own or not document.included]:
            results[index] = without_dismissed(results[index], comments, document)
    return results


def label_of(span: Span) -> str:
    return f"line {span.line}" if span.cell is None else f"cell {span.cell}, line {span.line}"


def _step(plan: Plan, at: int, verdict: Verdict, answer: Answer | None) -> Step:
    planned = plan.steps[at]
    step = planned.step
    if answer and answer.sources and planned.start:  # an equation that follows is all one step
        step = replace(
            step, span=replace(step.span, line=planned.start[0], column=planned.start[1])
        )
    if passed_over := (answer and verdict.holds and answer.passes_over) or planned.passes_over:
        note = f"the row at {LINE_BEFORE} was not understood, and was passed over"
        verdict = replace(verdict, notes=(note, *verdict.notes))
        step = replace(step, left=passed_over, continues=False)
    verdict = _with_lines(plan, at, _with_edits_placed(verdict, planned))
    read_as = answer.read_as if answer else ""
    return replace(step, verdict=verdict, read_as=read_as, label=label_of(step.span))


def _with_edits_placed(verdict: Verdict, planned: PlannedStep) -> Verdict:
    if verdict.mend is None:
        return verdict
    by = planned.offset
    edits = tuple(Edit(x.start + by, x.end + by, x.replacement) for x in verdict.mend.edits)
    return replace(verdict, mend=replace(verdict.mend, edits=edits))


def _with_lines(plan: Plan, at: int, verdict: Verdict) -> Verdict:
    planned = plan.steps[at]
    origins = {**planned.origins, LINE_BEFORE: planned.repeats or Origin((at - 1,))}

    def label(key: re.Match[str]) -> str:
        origin = origins.get(key[0], Origin((at,)))  # else it is a condition beside the step
        if not origin.steps:
            return "given"
        other = plan.steps[origin.steps[-1]]
        chapter = plan.document.chapter_of(other.source)
        is_apart = plan.document.included and other.source != planned.source
        name = basename(chapter.path if chapter else plan.document.path)
        return f"{name}, " * bool(is_apart) + label_of(other.step.span) + origin.remark

    facts = (Citation(x.text, _KEY.sub(label, x.label)) for x in verdict.facts)
    return replace(
        verdict,
        message=_KEY.sub(label, verdict.message),
        facts=tuple(dict.fromkeys(facts)),
        evidence=tuple(_KEY.sub(label, line) for line in verdict.evidence),
        notes=tuple(_KEY.sub(label, note) for note in verdict.notes),
        certificate=tuple(_KEY.sub(label, line) for line in verdict.certificate),
    )

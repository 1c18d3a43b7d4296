"""Results as JSON. Every field is public, so each is named here and none is derived."""

import json
from collections.abc import Sequence
from typing import Any

from symcheck.core.results import FileResult, Span, Step
from symcheck.core.verdict import Kind, Mend, Point, Verdict
from symcheck.report.excerpt import source_of, span_of
from symcheck.report.summary import is_caught, overall, tally

Record = dict[str, Any]


def dumps(record: Record) -> str:
    """One line of ASCII, so that no character of the user's can act on a terminal."""
    return json.dumps(record, ensure_ascii=True, check_circular=False) + "\n"


def files_record(results: Sequence[FileResult], left_out: int = 0) -> Record:
    count = tally(results)
    return {
        "version": 1,
        "files": [{"path": result.path, **_contents(result)} for result in results],
        "summary": {
            "files": count.files,
            "steps": count.steps,
            **{kind: count.kinds[kind] for kind in Kind},
            "mistakes_caught": count.caught,
            "mistakes_missed": count.missed,
            "internal_errors": count.internal_errors,
            "dismissed": count.dismissed,
            "files_left_out": left_out,
        },
    }


def claim_record(result: FileResult) -> Record:
    """The verdict on a whole claim, with the evidence of the link that decides it."""
    verdict = overall(result)
    return {**_verdict(verdict, result.sources[0] if result.sources else ""), **_contents(result)}


def _contents(result: FileResult) -> Record:
    troubles = [
        {
            "severity": "error" if trouble.fatal else "warning",
            "message": trouble.message,
            **_present(code=trouble.code),
            **(_span(trouble.span) if trouble.span else {}),
        }
        for trouble in result.troubles
    ]
    steps = [_step(step, source_of(result, step.span)) for step in result.steps]
    return {"steps": steps, **_present(problems=troubles)}


def _step(step: Step, source: str) -> Record:
    recorded = step.mistake is not None
    return {
        **_span(step.span),
        **_verdict(step.verdict, source),
        **_present(
            left=step.left,
            relation=step.relation,
            right=step.right,
            text=step.text,
            label=step.label,
            read_as=step.read_as,
            mistake=recorded and {"reason": step.mistake, "caught": is_caught(step)},
        ),
    }


def _span(span: Span) -> Record:
    return {
        **_present(cell=span.cell),
        "line": span.line,
        "column": span.column,
        "end_line": span.end_line,
        "end_column": span.end_column,
    }


def _verdict(verdict: Verdict, source: str) -> Record:
    tried = verdict.sampling
    return {
        "verdict": verdict.kind,
        "message": verdict.message,
        **_present(
            code=verdict.code,
            facts=[{"text": fact.text, "label": fact.label} for fact in verdict.facts],
            conditions=verdict.conditions,
            certificate=verdict.certificate,
            point=verdict.point and _point(verdict.point),
            sampling=tried
            and {"points": tried.points, "sizes": tried.sizes, "arithmetic": tried.arithmetic},
            mend=verdict.mend and _mend(verdict.mend, source),
            notes=verdict.notes,
            givens=verdict.givens,
            evidence=verdict.evidence,
            rank=verdict.rank,
        ),
    }


def _point(point: Point) -> Record:
    return {
        "values": [{"name": given.name, "value": given.value} for given in point.values],
        "left": point.left,
        **_present(right=point.right, notes=point.notes),
    }


def _mend(mend: Mend, source: str) -> Record:
    return {
        "description": mend.description,
        "latex": mend.latex,
        "verdict": mend.kind,
        "unique": mend.unique,
        "safe": mend.safe,
        "edits": [
            {**_span(span_of(edit, source)), "replacement": edit.replacement} for edit in mend.edits
        ],
    }


def _present(**fields: object) -> Record:
    return {name: value for name, value in fields.items() if value}

"""Results as a log in SARIF 2.1.0, the format of code scanning."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from symcheck.core.results import FileResult, Span
from symcheck.report import plain
from symcheck.report.annotations import Annotation, annotations
from symcheck.report.excerpt import span_of
from symcheck.report.records import Record
from symcheck.report.summary import tally

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_UNCODED = "file-problem"  # every result needs a rule


def log(results: Sequence[FileResult], *, unchecked: bool) -> Record:
    from importlib.metadata import version  # slow to import

    found = [_result(file, x) for file in results for x in annotations(file, unchecked=unchecked)]
    rules = [
        {"id": code, "shortDescription": {"text": code.replace("-", " ").capitalize()}}
        for code in sorted({result["ruleId"] for result in found})
    ]
    run = {
        "tool": {"driver": {"name": "symcheck", "version": version("symcheck"), "rules": rules}},
        "invocations": [{"executionSuccessful": not tally(results).unread}],
        "columnKind": "unicodeCodePoints",
        "results": found,
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(file: FileResult, annotation: Annotation) -> Record:
    artifact = {"artifactLocation": {"uri": _uri(file.path)}}
    region = _region(annotation.span) if annotation.span else {"startLine": 1}
    result: Record = {
        "ruleId": annotation.code or _UNCODED,
        "level": annotation.severity,
        "message": _message(annotation.text),
        "locations": [{"physicalLocation": {**artifact, "region": region}}],
    }
    if (mend := annotation.mend) and mend.edits and file.sources:
        replacements = [
            {
                "deletedRegion": _region(span_of(edit, file.sources[0])),
                "insertedContent": {"text": edit.replacement},
            }
            for edit in mend.edits
        ]
        description = _message(plain.prose(f"{mend.description}, the step is {mend.kind}"))
        changes = [{**artifact, "replacements": replacements}]
        result["fixes"] = [{"description": description, "artifactChanges": changes}]
    return result


def _message(text: str) -> Record:
    """A single brace would open a placeholder."""
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _uri(path: str) -> str:
    """Relative if the file is under the working folder, as hosts match it with the repository."""
    whole = Path(os.path.abspath(path))
    if whole.is_relative_to(Path.cwd()):
        return quote(os.fsencode(whole.relative_to(Path.cwd()).as_posix()))
    return whole.as_uri()


def _region(span: Span) -> Record:
    return {
        "startLine": span.line,
        "startColumn": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }

"""Reads a batch: one JSON object a line. A bad line costs that claim alone."""

import json
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches

from symcheck.cli.jobs import ClaimJob, unchecked_claim
from symcheck.core.results import FileResult
from symcheck.core.verdict import Kind, Verdict
from symcheck.decoding import BOM
from symcheck.latex.escapes import eaten_command

KEYS = ("id", "given", "claim")
NOT_CLAIMS = ("#", "//", "```")  # comments, and the fence that a chat puts round its answer
SHAPE = 'each line must be one object, such as {"id": 1, "given": ["x > 0"], "claim": "|x| = x"}'


@dataclass(frozen=True)
class Entry:
    id: object
    line: int
    task: ClaimJob | FileResult


def read_batch(text: str, givens: tuple[str, ...]) -> list[Entry]:
    """`givens` hold for every claim, besides its own."""
    # Files joined with `cat` keep their byte order marks, at the start of a line.
    lines = (line.removeprefix(BOM).strip() for line in _listed(text) or text.split("\n"))
    return [
        _entry(line, number, givens)
        for number, line in enumerate(lines, 1)
        if line and not line.startswith(NOT_CLAIMS)
    ]


def _listed(text: str) -> list[str]:
    """If the whole file is one JSON list, its items, as if each were a line."""
    with suppress(ValueError, RecursionError):
        if text.lstrip().startswith("["):
            return list(map(json.dumps, json.loads(text, object_pairs_hook=_without_repeats)))
    return []


def _entry(line: str, number: int, givens: tuple[str, ...]) -> Entry:
    identity = None
    try:
        fields = _fields(line)
        identity = fields.get("id")
        return Entry(identity, number, _job(fields, givens))
    except ValueError as error:
        refusal = Verdict(Kind.UNCHECKED, f"line {number}: {error}")
        return Entry(identity, number, unchecked_claim("", refusal))


def _fields(line: str) -> dict[str, object]:
    try:
        fields = json.loads(line.removesuffix(","), object_pairs_hook=_without_repeats)
        json.dumps(fields.get("id") if isinstance(fields, dict) else None, allow_nan=False)
    except json.JSONDecodeError as error:
        advice = "write each backslash twice" if "escape" in error.msg else SHAPE
        raise ValueError(f"not JSON at column {error.colno} ({error.msg}); {advice}") from error
    except RecursionError as error:
        raise ValueError("the JSON is nested too deeply") from error
    if not isinstance(fields, dict):
        raise ValueError(SHAPE)
    return fields


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    for key in KEYS:
        if sum(name == key for name, _ in pairs) > 1:
            raise ValueError(f'"{key}" comes twice')
    return dict(pairs)


def _job(fields: dict[str, object], givens: tuple[str, ...]) -> ClaimJob:
    # Other keys are the user's own, but dropping misspelt givens could refute a true claim.
    absent = [key for key in KEYS if key not in fields]
    for name in fields:
        for key in get_close_matches(name.lower().strip(), absent, n=1, cutoff=0.8):
            raise ValueError(f'unknown key "{name}"; did you mean "{key}"?')
    claim, own = fields.get("claim"), fields.get("given") or []
    own = [own] if isinstance(own, str) else own
    if not isinstance(claim, str):
        raise ValueError(f'"claim" must be a string; {SHAPE}')
    if not isinstance(own, list) or not all(isinstance(given, str) for given in own):
        raise ValueError('"given" must be a list of strings')
    for text in (claim, *own):
        if command := eaten_command(text):
            raise ValueError(f"JSON reads {command} as a control character; write \\{command}")
    return ClaimJob(claim, (*givens, *own))

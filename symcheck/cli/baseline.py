"""`check --baseline`: the findings that a project has decided to live with for now.

Projects keep this file, so every later release must read version 1. A finding is known by its
file, its code and its formula, and never by its line.
"""

import json
import os
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import msgspec

from symcheck.cli.failure import Failure
from symcheck.cli.status import is_unsettled
from symcheck.core.results import FileResult, Prose, Step
from symcheck.core.verdict import ignored
from symcheck.decoding import Unreadable, read_text
from symcheck.files import write_atomically
from symcheck.report.excerpt import text_at
from symcheck.report.summary import counted, is_finding

VERSION = 1

_LAYOUT = re.compile(r"\\(?:left|right)\b|[\s{}]")


class _Entry(msgspec.Struct, frozen=True, order=True):
    path: str  # from the baseline's folder
    code: str
    step: str

    @property
    def key(self) -> tuple[str, str]:
        return self.code, _LAYOUT.sub("", self.step)


class _Stored(msgspec.Struct):
    version: int
    findings: msgspec.Raw = msgspec.Raw()  # whose form is the version's to say


class Baseline:
    """For one run. With `strict`, unchecked steps count as findings."""

    def __init__(self, path: str, *, update: bool, strict: bool) -> None:
        self._path, self._update, self._strict = path, update, strict
        self._folder = Path(os.path.realpath(path)).parent
        self._entries: dict[str, list[_Entry]] = {}
        self._gone = 0
        if not update and not os.path.exists(path):
            raise Failure(f"there is no baseline {path}: add --update-baseline to write it")
        for entry in _load(path) if os.path.exists(path) else []:
            self._entries.setdefault(entry.path, []).append(entry)

    def applied(self, result: FileResult) -> FileResult:
        """With the findings that are listed dismissed, each as often as it is listed."""
        if any(trouble.fatal for trouble in result.troubles):
            return result
        path = Path(os.path.relpath(os.path.realpath(result.path), self._folder)).as_posix()
        path = os.fsencode(path).decode(errors="replace")
        found = {id(x): _entry(path, x, result) for x in result.steps if self._counts(x)}
        if self._update:
            self._entries[path] = list(found.values())
        listed = Counter(entry.key for entry in self._entries.get(path, []))
        items: list[Step | Prose] = []
        for item in result.items:
            if isinstance(item, Step) and id(item) in found and listed[found[id(item)].key]:
                listed[found[id(item)].key] -= 1
                item = replace(item, verdict=ignored(item.verdict, "the baseline lists"))
            items.append(item)
        self._gone += sum(self._strict or code != "unchecked" for code, _ in listed.elements())
        return replace(result, items=tuple(items))

    def finish(self) -> str:
        """Write it if that was asked for, and say what there is to say."""
        if not self._update:
            advice = "--update-baseline drops what is gone"
            gone = f"{self._path} lists {counted(self._gone, 'finding')} no longer found"
            return f"{gone}; {advice}.\n" if self._gone else ""
        # A file that was not checked this time keeps its entries, for as long as it exists.
        kept = (x for path, x in self._entries.items() if os.path.exists(self._folder / path))
        entries = sorted(entry for listed in kept for entry in listed)
        lines = (f"\n  {json.dumps(msgspec.to_builtins(x), ensure_ascii=False)}" for x in entries)
        text = f'{{"version": {VERSION}, "findings": [{",".join(lines)}\n]}}\n'
        try:
            write_atomically(self._path, text.encode())
        except OSError as error:
            raise Failure(f"cannot write {self._path}: {error.strerror}") from error
        return f"{self._path} now lists {counted(len(entries), 'finding')}.\n"

    def _counts(self, step: Step) -> bool:
        is_own_fault = step.verdict.is_internal_error
        return is_finding(step) or (self._strict and is_unsettled(step) and not is_own_fault)


def _entry(path: str, step: Step, result: FileResult) -> _Entry:
    formula = step.text or f"{step.left} {step.relation} {step.right}"
    words = formula.split() or text_at(result, step.span).split()
    return _Entry(path, str(step.verdict.code or step.verdict.kind), " ".join(words))


def _load(path: str) -> list[_Entry]:
    try:
        stored = msgspec.json.decode(read_text(path, "utf-8"), type=_Stored)
        if stored.version != VERSION:
            raise Failure(f"{path} is a baseline of version {stored.version}: upgrade symcheck")
        return msgspec.json.decode(stored.findings, type=list[_Entry])
    except (Unreadable, msgspec.DecodeError, RecursionError) as error:
        advice = "name another file, or delete it and use --update-baseline"
        raise Failure(f"{path} is not a baseline ({error}): {advice}") from error

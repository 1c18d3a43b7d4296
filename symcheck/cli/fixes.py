"""`check --diff` and `check --fix`: the mends that the note pins down, and on request others."""

import codecs
import os
import re
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from difflib import unified_diff
from pathlib import Path

from symcheck.cli.notes import Notes
from symcheck.cli.output import Output, echo
from symcheck.cli.rewriting import rewritten
from symcheck.cli.runner import Runner
from symcheck.core.results import FileResult, Step, Trouble
from symcheck.core.verdict import IGNORED, Edit, Mend
from symcheck.decoding import BOM, Unreadable, read_bytes
from symcheck.files import write_atomically
from symcheck.report import terminal
from symcheck.report.summary import counted


@dataclass(frozen=True)
class Fix:
    step: Step
    mend: Mend


def fixes_of(result: FileResult, unsafe: bool) -> list[Fix]:
    """Each mend was verified alone, so of two that bear on the same text only the first is safe."""
    fixes: list[Fix] = []
    previous = None
    wrong: set[str] = set()  # the labels of the errors so far
    for step in result.steps:
        mend = step.verdict.mend
        is_wanted = mend and (mend.safe or (unsafe and mend.unique))
        if mend and is_wanted and mend.edits and _is_own_error(step, wrong):
            shares_row = step.continues and bool(fixes) and fixes[-1].step is previous
            same_cell = [fix for fix in fixes if fix.step.span.cell == step.span.cell]
            if not shares_row and not any(_touch(mend, fix.mend) for fix in same_cell):
                fixes.append(Fix(step, mend))
        if (step.verdict.is_error or step.verdict.code == IGNORED) and step.label:
            wrong.add(step.label)
        previous = step
    return fixes


def preview(notes: Notes, runner: Runner, output: Output, unsafe: bool) -> list[FileResult]:
    """Print a patch that does what `--fix` would. All else goes to standard error."""
    results, mended = [], 0
    with closing(notes.results(runner)) as stream:
        for result in stream:
            if fixes := fixes_of(result, unsafe):
                try:
                    echo(_patch(result.path, notes.contents[result.path], notes.encoding, fixes))
                    mended += len(fixes)
                except Unreadable as error:
                    result = _refused(result, error)
            results.append(result)
            output.warn_if_unread(result)
    echo(f"{output.summary(results)}{_outcome('--fix would mend', mended, results)}", err=True)
    return results


def apply(notes: Notes, runner: Runner, output: Output, unsafe: bool) -> list[FileResult]:
    """Mend the files, then report what is wrong with them now."""
    before = list(notes.results(runner))
    now, changed, mended = {result.path: result for result in before}, [], 0
    aside = output.format != "text"
    for result in before:
        if fixes := fixes_of(result, unsafe):
            try:
                _save(result.path, notes.contents[result.path], notes.encoding, fixes)
            except Unreadable as error:
                now[result.path] = _refused(result, error)
                continue
            changed.append(result.path)
            mended += len(fixes)
            echo("".join(terminal.mended(result, fix.step) for fix in fixes), err=aside)
    hosts = [notes.hosts[path] for path in changed if path in notes.hosts]
    touched = [path for path in now if {path, notes.hosts.get(path)} & {*changed, *hosts}]
    again = Notes(touched, notes.givens, notes.encoding).results(runner)
    now.update((result.path, result) for result in again if result.path in touched)
    results = output.files(result for result in now.values())
    echo(_outcome("Mended", mended, before), err=aside)
    return results


def _is_own_error(step: Step, wrong: set[str]) -> bool:
    """A step that rests on a wrong line may be right, and its mend would copy the slip."""
    cited = (f"{fact.label}," for fact in step.verdict.facts)  # as in "line 7, set to zero"
    lines = tuple(f"{label}," for label in wrong)
    return step.verdict.is_error and not any(label.startswith(lines) for label in cited)


def _touch(one: Mend, other: Mend) -> bool:
    return any(a.start <= b.end and b.start <= a.end for a in one.edits for b in other.edits)


def _edits(fixes: Sequence[Fix]) -> list[tuple[int | None, Edit]]:
    return [(fix.step.span.cell, edit) for fix in fixes for edit in fix.mend.edits]


def _refused(result: FileResult, error: Unreadable) -> FileResult:
    return replace(result, troubles=(*result.troubles, Trouble(f"not mended: {error}")))


def _texts(checked: bytes, encoding: str, fixes: Sequence[Fix]) -> tuple[str, str, bytes]:
    """The text before and after the fixes, and the bytes after."""
    codec = _keeping_the_mark(checked, encoding)
    old = checked.decode(codec)
    new = rewritten(old, _edits(fixes))
    try:
        if old.encode(codec) != checked:
            raise Unreadable(f"saving it as {encoding} would change other bytes too")
        return old, new, new.encode(codec)
    except UnicodeError as error:
        raise Unreadable(f"the mend cannot be written in {encoding}") from error


def _keeping_the_mark(data: bytes, encoding: str) -> str:
    """The codec that reads the same text, but neither drops nor adds a byte order mark."""
    name = codecs.lookup(encoding).name
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if data.startswith(BOM.encode(f"{name}-be")) else f"{name}-le"
    return name.removesuffix("-sig")


def _save(path: str, checked: bytes, encoding: str, fixes: Sequence[Fix]) -> None:
    _, _, data = _texts(checked, encoding, fixes)
    try:
        if not os.path.isfile(path) or read_bytes(path) != checked:
            raise Unreadable("the file changed while it was being checked")
        if not os.access(path, os.W_OK):
            raise Unreadable("the file is read-only")
        write_atomically(path, data)
    except OSError as error:
        raise Unreadable(error.strerror) from error


def _patch(path: str, checked: bytes, encoding: str, fixes: Sequence[Fix]) -> str | bytes:
    """For a terminal it is text. Otherwise it has the file's own bytes, so that it applies."""
    old, new, data = _texts(checked, encoding, fixes)
    name = Path(os.path.relpath(path)).as_posix()
    if sys.stdout.isatty():
        return terminal.patch(_diff(name, old, new))
    # Latin-1 has one character for each byte.
    lines = _diff(*(part.decode("latin-1") for part in (os.fsencode(name), checked, data)))
    return "".join(lines).encode("latin-1")


def _diff(name: str, old: str, new: str) -> list[str]:
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
    end = "\t" * (" " in name)  # or `patch` would end the name at its first space
    return [
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for line in unified_diff(before, after, f"a/{name}{end}", f"b/{name}{end}")
    ]


def _outcome(verb: str, mended: int, results: Sequence[FileResult]) -> str:
    errors = sum(step.verdict.is_error for result in results for step in result.steps)
    more = sum(len(fixes_of(result, unsafe=True)) for result in results) - mended
    hint = f" With --unsafe-fixes, {more} more: read {'it' if more == 1 else 'them'} first." * (
        more > 0
    )
    return f"{verb} {mended} of {counted(errors, 'error')}.{hint}\n" if errors else ""

"""The three kinds of work: a note, a claim and a module. Each imports its back end late."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import ClassVar

from symcheck.core.results import FileResult, Span, Step, Trouble
from symcheck.core.verdict import Verdict
from symcheck.notes import NoteOptions, check_note


@dataclass(frozen=True)
class NoteJob:
    path: str
    text: str
    options: NoteOptions
    runs_code: ClassVar[bool] = False

    @property
    def size(self) -> int:
        return len(self.text)

    def load(self) -> Callable[[], FileResult]:
        import_module("symcheck.notes.checking")
        return partial(check_note, self.path, self.text, self.options)

    def failed(self, verdict: Verdict) -> FileResult:
        return failed_file(self.path, verdict)


@dataclass(frozen=True)
class ClaimJob:
    claim: str
    givens: tuple[str, ...]
    size: ClassVar[int] = 0  # all alike, so that a batch is worked in order and its answers stream
    runs_code: ClassVar[bool] = False

    def load(self) -> Callable[[], FileResult]:
        from symcheck.claims import verify_latex

        return partial(verify_latex, self.claim, self.givens)

    def failed(self, verdict: Verdict) -> FileResult:
        return unchecked_claim(self.claim, verdict)


@dataclass(frozen=True)
class ModuleJob:
    path: str
    size: int
    runs_code: ClassVar[bool] = True

    def load(self) -> Callable[[], FileResult]:
        from symcheck.derivation import run_module

        return partial(run_module, self.path)

    def failed(self, verdict: Verdict) -> FileResult:
        return failed_file(self.path, verdict)


def unreadable(path: str, reason: str) -> FileResult:
    return FileResult(path, troubles=(Trouble(reason),))


def failed_file(path: str, verdict: Verdict) -> FileResult:
    trouble = Trouble(verdict.message, is_internal_error=verdict.is_internal_error)
    return FileResult(path, troubles=(trouble,))


def unchecked_claim(claim: str, verdict: Verdict) -> FileResult:
    lines = claim.split("\n")
    span = Span(1, 1, len(lines), len(lines[-1]) + 1)
    return FileResult("claim", (Step(span, verdict),), sources=(claim,))

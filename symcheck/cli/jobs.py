"""What a worker can be asked to do. Each kind of job imports its back end late."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Protocol, TypeVar

from symcheck import notes
from symcheck.core.results import FileResult, Span, Step, Trouble
from symcheck.core.verdict import Verdict

if TYPE_CHECKING:
    from symcheck.notes.context.plans import Plan
    from symcheck.notes.context.questions import Question
    from symcheck.notes.solve.answers import Answer

_Result = TypeVar("_Result", covariant=True)


@dataclass(frozen=True)
class Limits:
    """Times count from one checkpoint to the next. CPU time does not depend on the load."""

    cpu_seconds: float = 10
    seconds: float = 300
    megabytes: int = 1000
    replays: int = 0  # how often a stopped job starts again, to go on past the step that it lost


class Job(Protocol[_Result]):
    backend: ClassVar[str]  # the module that `run` needs, which workers can inherit
    limits: ClassVar[Limits]
    runs_code: ClassVar[bool]  # the user's, after which its process is not used again

    def run(self) -> _Result: ...

    def failed(self, verdict: Verdict) -> _Result: ...


@dataclass(frozen=True)
class NoteJob:
    """Reads a note, and gives its plan."""

    path: str
    text: str
    options: notes.NoteOptions
    backend: ClassVar = "symcheck.notes.context.planning"
    limits: ClassVar = Limits(cpu_seconds=200)
    runs_code: ClassVar = False

    @cached_property
    def real_path(self) -> str:
        return os.path.realpath(self.path)

    def run(self) -> "Plan | FileResult":
        return notes.plan(self.path, self.text, self.options)

    def failed(self, verdict: Verdict) -> FileResult:
        return failed_file(self.path, verdict)


@dataclass(frozen=True)
class QuestionJob:
    question: "Question"
    backend: ClassVar = "symcheck.notes.solve.solving"
    limits: ClassVar = Limits(cpu_seconds=20)  # for all its trials and its search for a mend
    runs_code: ClassVar = False

    def run(self) -> "Answer":
        from symcheck.notes.solve.solving import solve

        return solve(self.question)

    def failed(self, verdict: Verdict) -> "Answer":
        from symcheck.notes.solve.answers import Answer

        return Answer(verdict)


@dataclass(frozen=True)
class ClaimJob:
    claim: str
    givens: tuple[str, ...]
    backend: ClassVar = "symcheck.claims.verification"
    limits: ClassVar = Limits(replays=1)  # one lost link settles a claim
    runs_code: ClassVar = False

    def run(self) -> FileResult:
        from symcheck.claims import verify_latex

        return verify_latex(self.claim, self.givens)

    def failed(self, verdict: Verdict) -> FileResult:
        return unchecked_claim(self.claim, verdict)


@dataclass(frozen=True)
class ModuleJob:
    path: str
    size: int
    backend: ClassVar = "symcheck.derivation"
    limits: ClassVar = Limits(replays=10)
    runs_code: ClassVar = True

    def run(self) -> FileResult:
        from symcheck.derivation import run_module

        return run_module(self.path)

    def failed(self, verdict: Verdict) -> FileResult:
        return failed_file(self.path, verdict)


def unreadable(path: str, reason: str) -> FileResult:
    return FileResult(path, troubles=(Trouble(reason),))


def failed_file(path: str, verdict: Verdict, *sources: str) -> FileResult:
    trouble = Trouble(verdict.message, is_internal_error=verdict.is_internal_error)
    return FileResult(path, troubles=(trouble,), sources=sources)


def unchecked_claim(claim: str, verdict: Verdict) -> FileResult:
    lines = claim.split("\n")
    span = Span(1, 1, len(lines), len(lines[-1]) + 1)
    return FileResult("claim", (Step(span, verdict),), sources=(claim,))

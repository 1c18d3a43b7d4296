"""Checkpoints, which let a killed process cost one step instead of a whole module or chain.

A supervisor that has to kill a process knows the last checkpoint that it passed. It runs the job
again, and this time that checkpoint raises. Without a supervisor a checkpoint does nothing.
"""

from collections.abc import Callable
from contextvars import ContextVar
from pathlib import PurePath
from traceback import extract_tb
from typing import TypeVar

from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.core.verdict import Kind, Verdict, internal_error

_T = TypeVar("_T")
supervisor: ContextVar[Callable[[], None]] = ContextVar("supervisor", default=lambda: None)


class Abandoned(OutOfBudget):
    """The work from this checkpoint on has cost one process already."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict.message)
        self.verdict = verdict


def checkpoint() -> None:
    """Begin work that can be given up alone; raises `Abandoned` if it must be."""
    supervisor.get()()


def guarded(work: Callable[[], _T]) -> _T | Verdict:
    """Its result, or why it is unchecked: a failure inside symcheck costs one step."""
    try:
        checkpoint()
        return work()
    except Exception as error:
        return verdict_on(error)


def verdict_on(error: Exception) -> Verdict:
    """What to say of work that raised this."""
    if isinstance(error, Abandoned):
        return error.verdict
    if isinstance(error, Unsupported):
        return Verdict(Kind.UNCHECKED, str(error))
    if isinstance(error, RecursionError):
        return Verdict(Kind.UNCHECKED, "the step is nested too deeply: split it into smaller ones")
    frame = extract_tb(error.__traceback__)[-1]
    place = f"{PurePath(frame.filename).name}:{frame.lineno}"
    return internal_error(f"{type(error).__name__} at {place}")

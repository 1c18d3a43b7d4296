"""Checkpoints, which let a killed process cost one step instead of a whole file.

A supervisor that has to kill a process knows the last checkpoint that it passed. It runs the job
again, and this time that checkpoint raises. Without a supervisor a checkpoint does nothing.
"""

from collections.abc import Callable
from contextvars import ContextVar
from pathlib import PurePath
from traceback import extract_tb
from typing import TypeVar

from symcheck.core.errors import Unsupported
from symcheck.core.verdict import Kind, Verdict

_T = TypeVar("_T")
supervisor: ContextVar[Callable[[], None]] = ContextVar("supervisor", default=lambda: None)


def checkpoint() -> None:
    """Begin work that can be given up alone; raises `OutOfBudget` if it must be."""
    supervisor.get()()


def guarded(work: Callable[[], _T]) -> _T | Verdict:
    """Its result, or why it is unchecked: a failure inside symcheck costs one step."""
    try:
        checkpoint()
        return work()
    except Unsupported as error:
        return Verdict(Kind.UNCHECKED, str(error))
    except RecursionError:
        return Verdict(Kind.UNCHECKED, "the step is nested too deeply: split it into smaller ones")
    except Exception as error:
        frame = extract_tb(error.__traceback__)[-1]
        place = f"{type(error).__name__} at {PurePath(frame.filename).name}:{frame.lineno}"
        return Verdict(Kind.UNCHECKED, f"a bug in symcheck, please report it: {place}")

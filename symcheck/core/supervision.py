"""Checkpoints, which let a killed process cost one step instead of a whole file.

A supervisor that has to kill a process knows the last checkpoint that it passed. It runs the job
again, and this time that checkpoint raises. Without a supervisor a checkpoint does nothing.
"""

from collections.abc import Callable
from contextvars import ContextVar

supervisor: ContextVar[Callable[[], None]] = ContextVar("supervisor", default=lambda: None)


def checkpoint() -> None:
    """Begin work that can be given up alone; raises `OutOfBudget` if it must be."""
    supervisor.get()()

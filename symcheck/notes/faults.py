"""A failure inside symcheck costs one step."""

from collections.abc import Callable
from pathlib import PurePath
from traceback import extract_tb
from typing import TypeVar

from symcheck.core.errors import Unsupported
from symcheck.core.supervision import checkpoint
from symcheck.core.verdict import Kind, Verdict

_T = TypeVar("_T")


def guarded(work: Callable[[], _T]) -> _T | Verdict:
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

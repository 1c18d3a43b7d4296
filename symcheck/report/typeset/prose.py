"""Prose with `$maths$` and `code` in it, taken apart."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from symcheck.report.typeset.characters import visible

MOST_CHARACTERS = 20_000
_MARKED = re.compile(r"`([^`]+)`|(?<!\\)\$\$?((?:[^$\\]|\\.)+)\$\$?")


class Mode(Enum):
    WORDS = auto()
    CODE = auto()
    MATHS = auto()


def runs(prose: str) -> Iterator[tuple[Mode, str]]:
    text = visible(prose[:MOST_CHARACTERS]) + "…" * (len(prose) > MOST_CHARACTERS)
    modes = (Mode.WORDS, Mode.CODE, Mode.MATHS)
    for place, run in enumerate(_MARKED.split(text)):
        if run:
            yield modes[place % 3], run.replace(r"\$", "$") if place % 3 == 0 else run

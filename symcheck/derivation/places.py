"""Where in the user's file a call to the API, and each of its arguments, was written."""

import ast
import inspect
import linecache
import traceback
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from symcheck.core.results import Span

PACKAGE = Path(__file__).parent.parent
_UNKNOWN = Span(1, 1, 1, 1)


@dataclass(frozen=True)
class Place:
    whole: Span
    arguments: tuple[Span, ...] = ()

    def argument(self, position: int) -> Span:
        return self.arguments[position] if position < len(self.arguments) else self.whole


def caller(method: str, module: str | None) -> Place:
    """The innermost call in the file `module` or, with no such file, outside symcheck."""
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        file = frame.f_code.co_filename
        if file == module if module else not Path(file).is_relative_to(PACKAGE):
            position = inspect.getframeinfo(frame, context=0).positions
            text = "".join(linecache.getlines(file))
            ends = tuple(position or ())
            call = _calls(text).get(ends)
            if call is None:
                return Place(line_span(text, frame.f_lineno))
            direct = isinstance(call.func, ast.Attribute) and call.func.attr == method
            plain = not any(isinstance(argument, ast.Starred) for argument in call.args)
            arguments = call.args if direct and plain else []
            return Place(_span(text, call), tuple(_span(text, part) for part in arguments))
    return Place(_UNKNOWN)


def line_span(text: str, line: int) -> Span:
    """A whole line, without its indentation."""
    written = "".join(_lines(text)[line - 1 : line]).rstrip()
    return Span(line, len(written) - len(written.lstrip()) + 1, line, len(written) + 1)


@lru_cache(maxsize=8)
def _calls(text: str) -> dict[tuple[int | None, ...], ast.Call]:
    try:
        tree = ast.parse(text)
    except SyntaxError:  # a doctest or a console, whose text is not all Python
        return {}
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return {(c.lineno, c.end_lineno, c.col_offset, c.end_col_offset): c for c in calls}


@lru_cache(maxsize=8)
def _lines(text: str) -> list[str]:
    return text.split("\n")


def _span(text: str, node: ast.expr) -> Span:
    def column(line: int, offset: int) -> int:
        # Python counts bytes, and a span counts characters.
        return len(_lines(text)[line - 1].encode()[:offset].decode()) + 1

    last = node.end_lineno or node.lineno
    start, end = column(node.lineno, node.col_offset), column(last, node.end_col_offset or 0)
    return Span(node.lineno, start, last, end)

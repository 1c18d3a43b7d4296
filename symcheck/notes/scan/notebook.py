"""The Markdown cells of a Jupyter notebook."""

import json


class NotANotebook(Exception):
    pass


def markdown_cells(text: str) -> list[str]:
    """The text of each cell in order, which is empty unless the cell is Markdown."""
    try:
        notebook = json.loads(text)
    except json.JSONDecodeError as error:
        raise NotANotebook(f"its JSON is broken at line {error.lineno}: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise NotANotebook("its JSON cannot be read") from error
    match notebook:
        case {"cells": [*cells]}:
            return [_markdown(cell, number) for number, cell in enumerate(cells, 1)]
    raise NotANotebook('it has no list of "cells"')


def _markdown(cell: object, number: int) -> str:
    match cell:
        case {"cell_type": "markdown", "source": str(source)}:
            return _whole_characters(source)
        case {"cell_type": "markdown", "source": [*lines]} if all(type(s) is str for s in lines):
            return _whole_characters("".join(lines))
        case {"cell_type": "code" | "raw"}:
            return ""
    raise NotANotebook(f"cell {number} has no known type or no text")


def _whole_characters(text: str) -> str:
    """JSON can spell half a character, which could not be printed."""
    return text.encode(errors="replace").decode()

"""A tree as well-formed LaTeX maths, for TeX and for the MathML converter alike."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from symcheck.report.typeset import vocabulary as v
from symcheck.report.typeset.tree import (
    Command,
    Fence,
    Group,
    Node,
    Row,
    Scripted,
    Symbol,
    Table,
    Words,
)

_MATRIX_COLUMNS = 10  # amsmath's limit
_SPACED = frozenset((*v.RELATIONS, *v.TERM_SIGNS))


@dataclass(frozen=True)
class Writer:
    """`words` gives the LaTeX for users' characters: the one place where they get in."""

    words: Callable[[Words], str]

    def row(self, row: Row) -> str:
        parts: list[str] = []
        for text in map(self.node, row):
            if parts and (_SPACED & {parts[-1], text} or _would_run_together(parts[-1], text)):
                parts.append(" ")
            parts.append(text)
        return "".join(parts)

    def node(self, node: Node) -> str:
        match node:
            case Symbol():
                return node.size + node.text
            case Words():
                return self.words(node)
            case Group():
                return self.braced(node.body)
            case Command():
                option = f"[{self.braced(node.option)}]" if node.option else ""
                return node.name + option + "".join(map(self.braced, node.arguments))
            case Scripted():
                return self.scripted(node)
            case Fence():
                return rf"\left{node.left} {self.row(node.body)} \right{node.right}"
        return self.table(node)

    def braced(self, row: Row) -> str:
        return f"{{{self.row(row)}}}"

    def scripted(self, node: Scripted) -> str:
        text = self.node(node.base)
        # These end in glue, to which a script cannot attach.
        if text in v.SPACES or text.startswith((r"\pmod", r"\bmod", r"\colon")):
            text = f"{{{text}}}"
        if node.limits:
            text += r"\limits"
        if node.below is not None:
            text += "_" + self.braced(node.below)
        if node.above is not None:
            text += "^" + self.braced(node.above)
        return text

    def table(self, table: Table) -> str:
        rows = [" & ".join(map(self.row, cells)) for cells in table.rows]
        # A bracket that opens a row would be taken for an option of what precedes it.
        body = r" \\ ".join("{}" + row if row.startswith("[") else row for row in rows)
        if not table.columns:
            name, columns = "aligned", ""
        elif table.small:
            name, columns = "subarray", "{c}"
        elif set(table.columns) == {"c"} and len(table.columns) <= _MATRIX_COLUMNS:
            name, columns = "matrix", ""
        else:
            name, columns = "array", f"{{{table.columns}}}"
        return rf"\begin{{{name}}}{columns} {body} \end{{{name}}}"


def _would_run_together(before: str, after: str) -> bool:
    return after[0].isalpha() and re.search(r"\\[a-zA-Z]+\Z", before) is not None

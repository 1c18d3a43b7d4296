"""Markdown's blocks, line by line: front matter, quotes, lists, fences and code."""

import re
from dataclasses import dataclass, field

from symcheck.notes.scan import divisions
from symcheck.notes.scan.parts import Division
from symcheck.notes.scan.text import Range

# MyST directives that hold prose. Any other fence of backticks holds code.
_PROSE_DIRECTIVES = frozenset(
    """admonition attention caution danger error hint important note seealso tip warning dropdown
    margin sidebar toggle card tab-set tab-item topic epigraph figure table list-table div
    =latex =tex""".split()
)
_CODE_DIRECTIVES = frozenset({"code", "code-block", "code-cell", "raw", "mermaid"})
_CODE_INDENT = 4

_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?=[\w\"'-]+[ ]*:|#).*?\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S
)
_LINE = re.compile(r"^.*$", re.MULTILINE)
_QUOTE = re.compile(r"[ \t]*>[ ]?")
_ITEM = re.compile(r"[ \t]*(?:[-+*•]|\d{1,9}[.)]|!!!|\?\?\?\+?|\[\^\w+\]:)[ \t]+")
_FENCE = re.compile(r"[ \t]*(`{3,}+(?=[^`]*$)|~{3,}+|:{3,}+)[ \t]*(.*)")
_DIRECTIVE = re.compile(r"\{?[ ]*[.#]?([\w:=-]*)")
_OPTION = re.compile(r"[ \t]*:([\w-]+):(.*)")


@dataclass
class Fence:
    """One that holds maths, or a division such as a theorem."""

    start: int
    mark: str
    quotes: int
    is_code: bool = False
    is_maths: bool = False
    is_directive: bool = False
    division: Division | None = None
    label: str = ""
    inside: Range = (0, 0)
    end: int = 0


@dataclass
class Blocks:
    front_matter: int = 0  # where it ends
    hidden: list[Range] = field(default_factory=list)
    indented: list[Range] = field(default_factory=list)  # code, unless a formula is open
    fences: list[Fence] = field(default_factory=list)


def blocks(text: str, indented_code: bool) -> Blocks:
    front_matter = _FRONT_MATTER.match(text)
    reader = _Reader(text, Blocks(front_matter.end() if front_matter else 0))
    for line in _LINE.finditer(text, reader.found.front_matter):
        reader.read(*line.span())
    while reader.open:
        reader.close(len(text), len(text))
    if not indented_code:
        reader.found.indented.clear()
    return reader.found


class _Reader:
    def __init__(self, text: str, found: Blocks) -> None:
        self.text = text
        self.found = found
        self.open: list[Fence] = []
        self.indents: list[int] = []  # of the content of each open list item
        self.in_paragraph = False
        self.takes_options = False

    def read(self, start: int, end: int) -> None:
        top = self.open[-1] if self.open else None
        is_literal = top is not None and (top.is_code or top.is_maths)
        at, quotes = start, 0
        while not (top and is_literal and quotes == top.quotes) and (
            quote := _QUOTE.match(self.text, at, end)
        ):
            at, quotes = quote.end(), quotes + 1
        self.found.hidden.append((start, at))
        line = self.text[at:end]
        if top and quotes < top.quotes:
            self.close(start, start)
            top, is_literal = None, False
        option = _OPTION.match(line) if self.takes_options else None
        self.takes_options = option is not None
        if top and option:
            top.label = option[2].strip() if option[1] in ("label", "name") else top.label
            self.found.hidden.append((at, end))
        elif top and line.strip().startswith(top.mark) and not line.strip().strip(top.mark[0]):
            self.close(start, end)
        elif not is_literal:
            self._block(at, line, quotes)

    def close(self, start: int, end: int) -> None:
        fence = self.open.pop()
        fence.inside, fence.end = (min(fence.inside[0], start), start), end
        self.found.hidden.append((fence.start if fence.is_code else start, end))
        self.in_paragraph = False

    def _block(self, at: int, line: str, quotes: int) -> None:
        if not line.strip():
            self.in_paragraph = False
            return
        spaced = line.expandtabs(_CODE_INDENT)
        indent = len(spaced) - len(spaced.lstrip())
        item = _ITEM.match(line)
        while self.indents and indent < self.indents[-1] and (item or not self.in_paragraph):
            self.indents.pop()
        margin = self.indents[-1] if self.indents else 0
        fence = _FENCE.match(line, item.end() if item else 0)
        if not (fence or self.in_paragraph or self.open) and indent >= margin + _CODE_INDENT:
            self.found.indented.append((at, at + len(line)))
            return
        if item:
            self.indents.append(len(item.group().expandtabs(_CODE_INDENT)))
        self.in_paragraph = not (fence or line.startswith("#"))
        if fence:
            self._open(Fence(at + fence.start(1), fence[1], quotes), fence[2], at + len(line))

    def _open(self, fence: Fence, info: str, end: int) -> None:
        directive = _DIRECTIVE.match(info)
        name = directive[1] if directive else ""
        holds_prose = fence.mark[0] == ":" and name not in _CODE_DIRECTIVES
        if holds_prose or info.startswith("{"):
            fence.division = divisions.named(name.partition("-")[0])
            holds_prose |= name in _PROSE_DIRECTIVES or name.startswith("prf:")
        fence.is_maths = name == "math"
        fence.is_code = not (holds_prose or fence.is_maths or fence.division)
        fence.inside = (end, end)
        self.takes_options = fence.is_directive = info.startswith("{")
        self.found.hidden.append((fence.start, end))
        self.open.append(fence)
        if fence.is_maths or fence.division:
            self.found.fences.append(fence)

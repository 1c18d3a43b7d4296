"""Markdown's blocks, line by line: front matter, quotes, lists, tables, fences and code."""

import re
from dataclasses import dataclass, field

from symcheck.notes.scan import divisions
from symcheck.notes.scan.parts import Division
from symcheck.notes.scan.text import Range, blanked

PANDOC_SUFFIXES = (".qmd", ".rmd")

# In MyST, a fence with a name in braces holds prose, unless it is one of these.
CODE_DIRECTIVES = frozenset(
    """code code-block code-cell sourcecode literalinclude parsed-literal raw raw-cell mermaid dot
    graphviz tikz uml plot doctest testcode testoutput ipython jupyter-execute eval-rst toctree r
    python pyodide webr julia ojs bash sh sql stan js css c cpp rcpp octave matlab""".split()
)
# In Quarto and R Markdown it holds code, unless it is one of these or names a division.
_PROSE_CHUNKS = ("block", "block2", "asis", "=latex", "=tex")
_CODE_INDENT = 4
_NO_INDENTED = (".txt", ".mdx")  # in these, indenting makes no code

_FRONT_MATTER = re.compile(
    r"""---[ \t]*+\n (?:[ ]*+(?:\#.*+)?\n)*+ (?=[\w"'-]++[ ]*+:)
    (?: (?!---|\.\.\.) (?:[\w"'. -]++:.*+ | [ \t\#\]}-].*+)? \n )*+
    (?:---|\.\.\.)[ \t]*+(?:\n|\Z)""",
    re.VERBOSE,
)
_FRONT_KEY = re.compile(r"^(?:title|author|date|format|jupyter|math|layout)\b", re.MULTILINE)
_LINE = re.compile(r"^.*$", re.MULTILINE)
_QUOTE = re.compile(r"[ \t]*+>[ ]?")
_COUNTER = r"(?:\d{1,9}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5}|\#|@[\w-]*+)"
_MARKER = re.compile(
    rf"""[ \t]*+ (?: (?: (?P<plain>[-+*•](?![ ]?[-*][ ]?[-*])|\d{{1,9}}[.)]|[:~])
                       | (?P<fancy>\(?{_COUNTER}\)|(?![A-Z]\.[ ]\S){_COUNTER}\.) )
                     (?:[ \t]++|(?<=[.)])$)
                   | (?P<footnote>\[\^[^\]\s]++\]:)[ \t]*+
                   | (?:!!!|\?\?\?\+?)[ \t]*+(?P<box>[\w-]++) | (?P<tab>===[+!]{{0,2}})[ ]++(?=")
                   | \[!(?P<callout>[\w-]++)\][+-]? | (?P<row>\|) )""",
    re.VERBOSE,
)
_FENCE = re.compile(r"[ \t]*+(`{3,}+(?=[^`]*+$)|~{3,}+|:{3,}+|/{3,}+)[ \t]*+(.*)")
_DIRECTIVE = re.compile(r"\{([\w:-]++)\}")
_NAME = re.compile(r"(?:^|(?<=[{.#]))[ ]*+([\w:=-]++)")
_OPTION = re.compile(r"[ \t]*+:([\w-]++):(.*)")
_YAML_OPTION = re.compile(r"[ \t]*+([\w-]*+):?(.*)")
_DISPLAY_LINE = re.compile(r"\n[ ]*+\$\$")
_DISPLAY_EDGE = re.compile(r"(\$\$)|(\\\[|\\begin\{)|(\\\]|\\end\{)|\\.")


@dataclass(eq=False)
class Block:
    """A division, a fence of maths or code, or one that is `unread` for a reason worth telling."""

    start: int
    inside: Range
    division: Division | None = None
    name: str = ""
    mark: str = ""  # of a fence
    quotes: int = 0
    indent: int = 0  # that a line needs to be a part of it
    margin: int = 0  # from which the indent of code is counted
    is_maths: bool = False
    is_directive: bool = False
    label: str = ""
    unread: str = ""


@dataclass
class Blocks:
    front_matter: int = 0  # where it ends
    hidden: list[Range] = field(default_factory=list)
    indented: list[Range] = field(default_factory=list)  # code, unless a formula is open
    edges: list[tuple[int, Block, bool]] = field(default_factory=list)  # where, and if it opens
    comments: list[Range] = field(default_factory=list)


def blocks(text: str, suffix: str, is_first: bool) -> Blocks:
    """Only the first cell of a notebook can have front matter. In others, `---` is a rule."""
    front = _FRONT_MATTER.match(text) if is_first else None
    is_front = front and (suffix != ".ipynb" or _FRONT_KEY.search(front.group()))
    reader = _Reader(text, suffix, Blocks(front.end() if front and is_front else 0))
    for line in _LINE.finditer(text, reader.found.front_matter):
        reader.read(*line.span())
    while reader.fences:
        fence = reader.fences[-1]
        if not (fence.division or fence.is_maths):
            fence.unread = f"the {fence.mark[:9]} before it is never closed, which makes it code"
        reader.close_fence(len(text), len(text))
    return reader.found


def with_lists(found: Blocks, text: str, literal: list[Range]) -> Blocks:
    """Other markup has lists and tables as Markdown does, outside what is hidden or literal."""
    shown = blanked(text, [*found.hidden, *literal])
    # What is hidden still stands in an item or ends it, as a heading would.
    masked = "".join(x if x == there else "#" for x, there in zip(shown, text, strict=True))
    edges = blocks(masked, ".txt", is_first=False).edges
    kinds = (Division.LIST, Division.ITEM, Division.TABLE, Division.ROW)
    found.edges[:0] = [edge for edge in edges if edge[1].division in kinds]
    return found


class _Reader:
    def __init__(self, text: str, suffix: str, found: Blocks) -> None:
        self.text = text
        self.suffix = suffix
        self.found = found
        self.fences: list[Block] = []
        self.containers: list[Block] = []  # lists, items and others that last by indent or quote
        self.in_paragraph = self.in_code = self.in_dollars = False
        self.displays = 0  # that are open in this paragraph, other than by dollars
        self.options: re.Pattern[str] | None = None  # what a directive's next option looks like

    def read(self, start: int, end: int) -> None:
        top = self.fences[-1] if self.fences else None
        is_literal = top is not None and top.division is None
        at, quotes = start, 0
        while not (top and is_literal and quotes == top.quotes) and (
            quote := _QUOTE.match(self.text, at, end)
        ):
            at, quotes = quote.end(), quotes + 1
        if quotes:
            self.found.hidden.append((start, at))
        line = self.text[at:end]
        if top and quotes < top.quotes:
            self.close_fence(start, start)
            top, is_literal = None, False
        if top and _closes(line.strip(), top):
            self.close_fence(start, end)
        elif top and self._is_option(line, top):
            self.found.hidden.append((at, end))
        elif is_literal:
            return
        elif line.strip():
            self._block(at, line, quotes)
        else:
            self.in_paragraph, self.in_dollars, self.displays = False, False, 0
            while self.containers and self.containers[-1].quotes > quotes:
                self.found.edges.append((at, self.containers.pop(), False))

    def _is_option(self, line: str, directive: Block) -> bool:
        if self.options and line.strip() == "---":
            self.options = _YAML_OPTION if self.options is _OPTION else None
            return True
        option = self.options.match(line) if self.options else None
        if option is None:
            self.options = None
        elif option[1] in ("label", "name"):
            directive.label = option[2].strip()
        return option is not None

    def close_fence(self, start: int, end: int) -> None:
        fence = self.fences.pop()
        fence.inside = (min(fence.inside[0], start), start)
        is_code = not (fence.division or fence.is_maths)
        if is_code and not fence.name and _DISPLAY_LINE.search(self.text, *fence.inside):
            fence.unread = fence.unread or "it stands in a block of code"  # or a fence is astray
        self.found.hidden.append((fence.start if is_code else start, end))
        while self.containers and self.containers[-1].start > fence.start:
            self.containers.pop()
        if fence.division:
            self.found.edges.append((start, fence, False))
        elif fence.is_maths or fence.unread:
            self.found.edges.append((fence.start, fence, True))
        self.in_paragraph, self.options = False, None

    def _block(self, at: int, line: str, quotes: int) -> None:
        indent = _width(line[: len(line) - len(line.lstrip())])
        marker = None if self.in_dollars or self.displays > 0 else _MARKER.match(line)
        if marker and marker["fancy"] and self.in_paragraph and not self.containers:
            marker = None
        fence = _FENCE.match(line, marker.end() if marker else 0)
        is_heading = line.startswith("#") and not marker
        is_after_row = bool(self.containers) and self.containers[-1].division is Division.ROW
        if marker or fence or is_heading or is_after_row or not self.in_paragraph:
            self._leave(at, indent, quotes, marker)
        margin = self.containers[-1].margin if self.containers else 0
        may_be_code = not (fence or self.in_paragraph or self.fences or self.suffix in _NO_INDENTED)
        if may_be_code and indent >= margin + _CODE_INDENT:
            start = self.found.indented.pop()[0] if self.in_code else at
            self.found.indented.append((start, at + len(line)))
            self.in_code = True
            return
        self.in_paragraph, self.in_code = not (fence or is_heading), False
        if marker:
            self._enter(at, marker, indent, quotes)
        if fence:
            self._open_fence(at, fence, quotes)
        elif "$$" in line or "\\" in line:
            for dollars, opening, closing in _DISPLAY_EDGE.findall(line):
                self.in_dollars ^= bool(dollars)
                self.displays += bool(opening) - bool(closing)

    def _leave(self, at: int, indent: int, quotes: int, marker: re.Match[str] | None) -> None:
        """Close the containers that this line is no part of."""
        while self.containers:
            block = self.containers[-1]
            is_inside = indent >= block.indent or quotes > block.quotes
            if block.division in (Division.LIST, Division.TABLE):
                member = Division.ITEM if block.division is Division.LIST else Division.ROW
                is_inside = indent >= block.indent and bool(marker and _kind(marker) is member)
                is_inside &= member is Division.ITEM or self.in_paragraph
            if is_inside and quotes >= block.quotes and block.division is not Division.ROW:
                return
            self.found.edges.append((at, self.containers.pop(), False))

    def _enter(self, at: int, marker: re.Match[str], indent: int, quotes: int) -> None:
        division, width = _kind(marker), _width(marker.group())
        outer = self.containers[-1] if self.containers else Block(0, (0, 0))
        name = (marker["box"] or marker["callout"] or ("tab" if marker["tab"] else "")).lower()
        block = Block(at, (at + marker.end(),) * 2, division, name, quotes=quotes)
        group = {Division.ITEM: Division.LIST, Division.ROW: Division.TABLE}.get(division)
        if group and outer.division is not group:
            self._push(Block(at, (at, at), group, "", "", quotes, outer.indent, outer.margin))
        if division is Division.ITEM:
            # Renderers differ: some go by the width of the marker, and some by four spaces.
            block.indent, block.margin = indent + 2, max(width, indent + _CODE_INDENT)
        elif not (marker["callout"] and quotes):
            block.indent = block.margin = indent + _CODE_INDENT
        self._push(block)

    def _push(self, block: Block) -> None:
        self.containers.append(block)
        self.found.edges.append((block.start, block, True))

    def _open_fence(self, at: int, found: re.Match[str], quotes: int) -> None:
        mark, info, end = found[1], found[2].rstrip(), at + found.end()
        fence = Block(at + found.start(1), (end, end), mark=mark, quotes=quotes)
        is_div = mark[0] in ":/"
        may_be_myst = self.suffix not in PANDOC_SUFFIXES or info.startswith(("{math}", "{prf:"))
        directive = _DIRECTIVE.match(info) if may_be_myst else None
        names = [directive[1]] if directive else _NAME.findall(info[:200]) or [""]
        fence.name, fence.is_directive = names[0].lower(), directive is not None
        stems = (x.removeprefix("ad-").partition("-")[0] for x in names)
        division = next(filter(None, map(divisions.named, stems)), None)
        if directive:
            holds_prose = fence.name not in CODE_DIRECTIVES
            division = division or divisions.labelled(info[directive.end() :])
        else:
            is_chunk = info.startswith("{") and bool(division or fence.name in _PROSE_CHUNKS)
            holds_prose = is_div or is_chunk or fence.name.startswith("ad-")
        fence.is_maths = fence.name in ("math", "katex") and (fence.is_directive or not is_div)
        if "content-hidden" in names and "=" not in info:
            fence.name, fence.unread = "content-hidden", "its div is hidden"
        elif fence.name == "eval-rst":
            fence.unread = "reStructuredText is not read"
        elif holds_prose and not fence.is_maths:
            fence.division = divisions.of_box(division)
        if directive and (fence.is_maths or fence.division):
            fence.inside = (at + found.start(2) + directive.end(), end)  # with its argument
        self.found.hidden.append((fence.start, fence.inside[0]))
        if is_div and not info:
            return  # it closes a div that was never opened
        self.options = _OPTION if directive else None
        self.fences.append(fence)
        if fence.division:
            self.found.edges.append((fence.start, fence, True))


def _closes(line: str, fence: Block) -> bool:
    # Any three colons close a div, but a directive needs as many as opened it.
    least = fence.mark[:3] if fence.mark[0] == ":" and not fence.is_directive else fence.mark
    return line.startswith(least) and not line.strip(least[0])


def _kind(marker: re.Match[str]) -> Division:
    if marker["plain"] or marker["fancy"]:
        return Division.ITEM
    if marker["row"] or marker["footnote"]:
        return Division.ROW if marker["row"] else Division.FOOTNOTE
    return divisions.of_box(divisions.named(marker["box"] or marker["callout"] or ""))


def _width(text: str) -> int:
    return len(text.expandtabs(_CODE_INDENT))

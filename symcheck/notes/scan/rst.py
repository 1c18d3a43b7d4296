"""Scanning reStructuredText, as Sphinx reads it."""

import re
from functools import cached_property

from symcheck.notes.scan import divisions
from symcheck.notes.scan.blocks import CODE_DIRECTIVES, Block, Blocks, with_lists
from symcheck.notes.scan.markdown import MarkdownScanner
from symcheck.notes.scan.parts import Division
from symcheck.notes.scan.scanner import Scanner, sign_pattern
from symcheck.notes.scan.text import Range

_RULE = r"""[=~^"'`\#*+:_.-]"""
_ADORNMENT = re.compile(rf"^({_RULE})\1{{2,}}+[ ]*+$", re.MULTILINE)
_OPENING = re.compile(
    r"""^(?P<indent>[ \t]*+(?:(?:[-+*]|\(?[\w\#]{1,3}[.)])[ ]++)?)
      (?: \.\.(?=\s|\Z) [ ]*+ (?: (?P<name>[\w:-]+?)[ ]?::(?=\s|\Z) | (?P<footnote>\[[^\]\n]++\]) )?
        | (?P<literal> .*:: )[ ]*+$ )""",
    re.VERBOSE | re.MULTILINE,
)
_LINE = re.compile(r"\n([ \t]*+)(.*)")
_OPTION = re.compile(r"\n[ \t]*+:([\w-]++):(?!\S)(.*)")
_MATHS_BY_DEFAULT = re.compile(r"^\.\. default-role:: *math\b", re.MULTILINE)
_DEEPEST = 20  # directives in directives


class RstScanner(MarkdownScanner):
    SIGNS = sign_pattern(
        {
            "underlined": rf"^(?P<line>[ ]{{0,9}}+\S.*+)\n(?P<rule>{_RULE})(?P=rule){{2,}}+[ ]*+$",
            "label": rf"^[ ]*+{divisions.LABEL}",
            "code": "``",
            "role": r":math:`(?P<maths>(?:[^`\n]|\n(?![ ]*\n))++)`",
            "reference": r":(?:math:)?(?:eq|ref|numref):`[^`\n]++`",
            "markup": rf":[\w:-]{{1,30}}:`[^`]{{1,300}}+` | ^{_RULE}{{3,}}+[ ]*+$",
            "interpreted": r"`(?P<text>[^`]{1,2000}+)`(?P<suffix>:math:|_*)",
            **Scanner.COMMON_SIGNS,
            "escape": r"\\.",
        }
    )

    def blocks_of(self, text: str, suffix: str, is_first: bool) -> Blocks:
        found = Blocks()
        literal: list[Range] = []
        ends: list[int] = []  # of the directives that are open
        at = 0
        while opening := _OPENING.search(text, at):
            ends = [end for end in ends if end > opening.start()]
            start, end = opening.end("indent"), _end_of_block(text, opening)
            name, at = (opening["name"] or "").lower(), end
            block = Block(start, (opening.end(), end), name=name, is_directive=True)
            if opening["literal"]:
                found.hidden.append(block.inside)
            elif not (name or opening["footnote"]):
                found.comments.append(block.inside)
                found.hidden.append((start, end))
            elif name in CODE_DIRECTIVES or len(ends) > _DEEPEST:
                found.hidden.append((start, end))
            else:
                found.hidden.append((start, opening.end()))
                at = _after_options(text, opening.end(), block, found)
                found.edges.append((start, block, True))
                if name == "math":
                    block.is_maths, at = True, end
                    literal.append((start, end))
                else:
                    title = text[opening.end() : at][:80] if name == "admonition" else ""
                    block.division = _division(name, title)
                    found.edges.append((end, block, False))
                    ends.append(end)
        return with_lists(found, text, [*literal, *(x.span() for x in _ADORNMENT.finditer(text))])

    def maths_at(self, start: int, end: int) -> str:
        return self.text.string[start:end]

    @cached_property
    def _styles(self) -> list[tuple[str, bool]]:
        """Of the headings so far. The first style that is met is that of the largest."""
        return []

    def on_underlined(self, found: re.Match[str]) -> int:
        if _ADORNMENT.fullmatch(found["line"]):
            return self.hide(*found.span("line"))
        above = self.prose[max(found.start() - 80, 0) : found.start()].rstrip(" \n")
        style = (
            found["rule"],
            above.endswith(found["rule"] * 3) and bool(self.prose[found.start() - 2].strip()),
        )
        if style not in self._styles:
            self._styles.append(style)
        level = self._styles.index(style) + 1
        return self.heading(found.start(), found.span("line"), found.end(), level)

    def on_interpreted(self, found: re.Match[str]) -> int:
        is_default = not found["suffix"] and self._has_maths_by_default
        if is_default or found["suffix"] == ":math:":
            return self.formula(found.span(), found.span("text"), display=False)
        return self.hide(*found.span())

    @cached_property
    def _has_maths_by_default(self) -> bool:
        return _MATHS_BY_DEFAULT.search(self.original) is not None


def _end_of_block(text: str, opening: re.Match[str]) -> int:
    """A block has the lines that are indented further than the one that opens it."""
    indent = len(opening["indent"].expandtabs())
    line_end = text.find("\n", opening.end())
    end = at = len(text) if line_end < 0 else line_end
    is_empty = text[opening.end("indent") : end].strip() == ".."
    while (line := _LINE.match(text, at)) and (not line[2] or len(line[1].expandtabs()) > indent):
        if is_empty and not line[2] and at == end == line_end:
            break  # an empty comment ends at a blank line
        at = line.end()
        end = at if line[2] else end
    return end


def _after_options(text: str, at: int, block: Block, found: Blocks) -> int:
    at = min(text.find("\n", at) % (len(text) + 1), block.inside[1])
    while option := _OPTION.match(text, at, block.inside[1]):
        found.hidden.append(option.span())
        if option[1] in ("label", "name"):
            block.label = option[2].strip()
        at = option.end()
    return at


def _division(name: str, title: str) -> Division:
    if not name:
        return Division.FOOTNOTE
    return divisions.of_box(divisions.named(name.rpartition(":")[2]) or divisions.labelled(title))

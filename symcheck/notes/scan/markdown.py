"""Scanning Markdown, its dialects, and plain text."""

import html
import re
from bisect import bisect_right
from dataclasses import replace
from functools import cached_property, partial

from symcheck.notes.scan import divisions
from symcheck.notes.scan.blocks import PANDOC_SUFFIXES, Block, Blocks, blocks
from symcheck.notes.scan.definitions import DEFINER
from symcheck.notes.scan.parts import Division, Formula
from symcheck.notes.scan.project import Include
from symcheck.notes.scan.scanner import Findings, Scanner, sign_pattern
from symcheck.notes.scan.sites import front_matter_latex
from symcheck.notes.scan.tex import MacroScanner, define
from symcheck.notes.scan.text import PARAGRAPH_BREAK, Range, blanked, plain, without

_CODE_TAGS = {
    **{tag: re.compile(rf"</{tag}>", re.IGNORECASE) for tag in ("pre", "code", "script", "style")},
    **{tag: re.compile(rf"\{{%-?[ ]*end{tag}[ ]*-?%\}}") for tag in ("highlight", "comment")},
}
_STRUCK_TAGS = {tag: re.compile(rf"</{tag}>", re.IGNORECASE) for tag in ("del", "s", "strike")}
_MATHS_TAG = r"""<script[ ]+type=["']math/tex[^<>]*+> | <d-math[^<>]*+>
    | \{(?:\{<|%)[ ]*(?:katex|math)\b[^{}]*+\}\}?"""
_MATHS_TAG_END = re.compile(
    r"</(?:script|d-math)>|\{(?:\{<|%)[ ]*(?:/[ ]*|end)(?:katex|math)[ >%]*+\}\}?"
)
_DELIMITED = re.compile(r"\s*+(?:\$|\\[\[(]|\{[{%])")
_PERCENTS = re.compile(r"(?<![%\\])%%(?!%)")
_TILDES = re.compile(r"(?<=[^\s~])~~(?!~)")
_LINE_COMMENT = re.compile(r"(?<=\n)%%[ ]*+\S")
_SLIDES = re.compile(r"revealjs|beamer|slidy|ioslides|xaringan|^marp:", re.MULTILINE)
_LINE_END = re.compile("\n")
_COMMENT_END = re.compile("-->")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_TAG = r"</?[A-Za-z][A-Za-z\d]*+(?:[ ][^<>$\n]*+)?/?>"
_LINK_TARGET = r"\]\([^()\s]*+\)"
_MARKUP = re.compile(
    rf"{_TAG}|{_LINK_TARGET}|"
    r"[*\[\]]|(?<![^\W_])_++|_++(?![^\W_])|\\(?=[$*_#])|&nbsp;|\{[#:.][^{}\n]*\}"
)
_QUOTED = re.compile(r"[ \t]*>")
_ENTITY = re.compile(r"&(?:lt|gt|amp|nbsp);")
_LABEL_AFTER = re.compile(
    r"[ ]*(?:\{#([\w:.-]+)[^{}\n]*\}|[(（]([\w:.-]+)[)）](?=[ ]*$))", re.MULTILINE
)
_TITLE = re.compile(r"^title:[ ]*(.*)", re.MULTILINE)
_MDX_CODE = re.compile(
    r"\{/\*(?P<remark>(?:(?!\{/\*).)*?)\*/\}|(?:\A|(?<=\n\n))(?:import|export)[ ](?:[^\n]++\n?)++",
    re.DOTALL,
)
_DEFINER = re.compile(DEFINER)

_MATRIX = r"\\begin\{[bpv]?matrix\}(?:(?!\\(?:begin|end)\{|\$).){1,5000}+\\end\{[bpv]?matrix\}"
_MATRICES = re.compile(rf"{_MATRIX}(?:[ ]*+\n?[ ]*+(?:[-+=][ ]*+\n?[ ]*+)?{_MATRIX})++", re.DOTALL)
_MATHS_MARK = re.compile(r"[\\^_=]")
_WORD = re.compile(r"(?<=[\s(])[A-Za-z]{2,}[,.;:]?\s|[\u4e00-\u9fff]|[,.;:!?)]\s+\(?$")
_AMOUNT = re.compile(r"\d[\d,.]*+[kKmMbB]?(?![A-Za-z])")
# After a dollar, the rest of a formula that can be nothing else.
_SURE_FORMULA = re.compile(r"\$?(?=[^$\n]*?(?:[^\s$][ ]?[=<>^_][ ]?[^\s$]|\\[A-Za-z]))[^$\n]++\$")


class MarkdownScanner(Scanner):
    SIGNS = sign_pattern(
        {
            "heading": r"^[ ]*+(?P<hashes>\#{1,6})(?:[ ]++|(?=[^\x00-\x7f]))(?P<title>.*)",
            "underlined": r"^(?P<line>[^\s$\\<][^$\\\n]*+)\n(?P<rule>={3,}|-{3,})[ ]*$",
            "label": rf"^[ ]*+{divisions.LABEL}",
            "slide_end": r"^-{3,}+[ ]*$",
            "percents": r"(?:^[ ]*+|(?<![%\\]))%%(?!%)",
            "line_comment": r"^[ ]*+(?:%|\[(?://|comment)\]:[ ]*(?:\#|<>))(?P<remark>.*)",
            "comment": "<!--",
            "maths_tag": _MATHS_TAG,
            "struck": r"<(?P<striking>del|s|strike)> | (?<!~)~~(?=[^\s~])",
            "code_tag": rf"(?:<|\{{%-?[ ]*)(?P<tag>(?ai:{'|'.join(_CODE_TAGS)}))\b[^<>{{}}]*+[>}}]",
            "markup": rf"{_TAG} | {_LINK_TARGET} | https?://[!-\#%-;=?-\[\]-~]++",
            "include": r"\{\{<[ ]*include[ ]+(?P<file>[^\s<>]+)[ ]*>\}\}",
            "role": r"(?:\{math\}|\$)`(?P<maths>[^`\n]++)`\$?",
            "reference": r"\{(?:eq|ref|numref)\}`[^`\n]++`",
            "code": "`++",
            "doubled": r"\\\\[(\[]",
            **Scanner.COMMON_SIGNS,
            "escape": r"\\.",
        }
    )

    def __init__(self, findings: Findings, source: int, text: str, suffix: str) -> None:
        found = self.blocks_of(text, suffix, is_first=not source)
        shown = blanked(text, found.hidden)
        prose = blanked(shown, [(0, found.front_matter), *found.indented])
        super().__init__(findings, source, shown, prose)
        self.original = text
        self.comments = found.comments[::-1]
        self._suffix = suffix
        self._has_slides = _SLIDES.search(text, 0, found.front_matter) is not None
        self._read_front_matter(found.front_matter)
        for at, block, opens in found.edges:
            self.later(at, partial(self._open_block if opens else self.close, block))
        for place in found.indented:
            self.skip_later(place, "it is indented, which makes it code")

    def blocks_of(self, text: str, suffix: str, is_first: bool) -> Blocks:
        found = blocks(text, suffix, is_first)
        for code in _MDX_CODE.finditer(blanked(text, found.hidden)) if suffix == ".mdx" else ():
            found.hidden.append(code.span())
            found.comments += [code.span("remark")] if code["remark"] else []
        return found

    def run(self) -> None:
        if self._suffix == ".ipynb":
            self.open(Division.CELL, Division.CELL, "", 0, 0)
        super().run()
        self.close_from(0, len(self.prose))

    def _open_block(self, block: Block, at: int) -> int:
        if at > block.start:
            return at  # it stands in a formula or a comment
        start, end = block.inside
        if block.division:
            return self.open(block, block.division, block.name, at, start)
        if block.unread:
            if block.name == "content-hidden":  # where Quarto's authors keep their macros
                files = (self.findings.project.note,)
                MacroScanner(self.findings, self.original[start:end], files).run()
            return self.skip(start, end, block.unread)
        # In a directive, a blank line parts two equations.
        gaps = PARAGRAPH_BREAK.finditer(self.text.string, start, end) if block.is_directive else ()
        for stop in [*(gap.start() for gap in gaps), end]:
            self.formula((start, stop), (start, stop), True, block.label)
            start = stop
        return end

    def _read_front_matter(self, end: int) -> None:
        if title := _TITLE.search(self.text.string, 0, end):
            self.findings.title = self.findings.title or title[1].strip().strip("\"'")
        for found in _DEFINER.finditer(self.text.string, 0, end):
            self.on_definition(found)
        define(self.findings, front_matter_latex(self.findings.project, self.text.string[:end]))
        self.pass_on_warnings((0, end))

    def without_markup(self, words: str) -> str:
        return without(_MARKUP, words)

    def maths_at(self, start: int, end: int) -> str:
        """Without what authors type to get a formula past Markdown."""
        maths = self.text.string[start:end]
        if "\n" in maths and not _QUOTED.match(
            self.original, self.original.rfind("\n", 0, start) + 1
        ):
            # Outside a quote, a row that starts with `>` continues an inequality.
            typed = zip(maths, self.original[start:end], strict=True)
            maths = "".join(">" if there == ">" else shown for shown, there in typed)
        maths = without(_COMMENT, maths).replace(r"\*", " *")
        if maths.count("_") == maths.count(r"\_") and not re.search(
            r"[A-Za-z]{2}\\_[a-z]{2}", maths
        ):
            maths = maths.replace(r"\_", " _")
        return _ENTITY.sub(lambda found: html.unescape(found[0]).ljust(len(found[0])), maths)

    def is_maths(self, start: int, end: int) -> bool:
        """Not if either dollar belongs to a price, or to a name in a program."""
        text = self.text.string
        inside, before, after = (
            text[start:end],
            text[start - 2 : start - 1],
            text[end + 1 : end + 2],
        )
        has_words = _WORD.search(inside) is not None
        if before + inside[0] in ("()", "[]", '""'):
            return False
        is_text = has_words or inside[0] in ")/,.;:|" or inside[0].isdigit() or "|" in inside
        if is_text and inside[-1] in " \n(*" and not _MATHS_MARK.search(inside):
            is_tight = bool(after.strip()) and after not in ",.;:)"
            if (is_tight or inside[0] in ")/" or before.isalpha()) and _SURE_FORMULA.match(
                text, end + 1
            ):
                return False
        if _AMOUNT.match(inside) and after.isdigit():
            return False
        if _MATHS_MARK.search(inside):
            return not (_AMOUNT.match(inside) and has_words and inside[-1] == " " and after.strip())
        if before.isdigit() and not inside[0].isalnum() and (has_words or inside[-1].isdigit()):
            return False
        is_lopsided = inside[-1] in " \n(" and inside[0] != " " and bool(after.strip())
        return not (has_words and (is_lopsided or after.isdigit() or not inside[-1].isascii()))

    def formula(self, whole: Range, inside: Range, display: bool, label: str = "") -> int:
        end = super().formula(whole, inside, display, label)
        after = _LABEL_AFTER.match(self.prose, end) if display else None
        last = self.findings.parts[-1] if self.findings.parts else None
        if after and isinstance(last, Formula) and last.start == inside[0]:
            self.findings.parts[-1] = replace(last, label=after[1] or after[2])
            return self.hide(*after.span())
        return end

    def on_environment(self, found: re.Match[str]) -> int:
        """Bare matrices with only signs between them are one formula."""
        run = _MATRICES.match(self.prose, found.start())
        return self.formula(run.span(), run.span(), True) if run else super().on_environment(found)

    def never_closed(self, found: re.Match[str]) -> int:
        is_escaped_bracket = found.group().lstrip("\\") in ("(", "[")
        return found.end() if is_escaped_bracket else super().never_closed(found)

    def on_heading(self, found: re.Match[str]) -> int:
        start = found.start("title")
        title = (start, start + len(found["title"].rstrip("# ")))
        return self.heading(found.start(), title, found.end(), len(found["hashes"]))

    def on_underlined(self, found: re.Match[str]) -> int:
        level = 1 if found["rule"][0] == "=" else 2
        return self.heading(found.start(), found.span("line"), found.end(), level)

    def on_label(self, found: re.Match[str]) -> int:
        division = divisions.labelled(found.group())
        return self.boundary(division, *found.span()) if division else found.end()

    def on_slide_end(self, found: re.Match[str]) -> int:
        return self.boundary(Division.FRAME, *found.span()) if self._has_slides else found.end()

    def on_percents(self, found: re.Match[str]) -> int:
        """Obsidian's comment, unless it is one of MyST's lines that start with a percent sign."""
        end = self.text.next(_PERCENTS, found.end()) if self._suffix == ".md" else None
        if end and not _LINE_COMMENT.match(self.prose, end.start()):
            self.comment(found.end(), end.start())
            return self.skip(found.start(), end.end(), "it stands in a %% comment")
        if found.start() and self.prose[found.start() - 1] != "\n":
            return found.end()
        return self._percent_line(found.end(), self.text.next_start(_LINE_END, found.end()), found)

    def _percent_line(self, start: int, end: int, found: re.Match[str]) -> int:
        self.comment(start, end)
        if "symcheck" in self.prose[start:end].lower():
            return self.hide(found.start(), end)
        if self._suffix in PANDOC_SUFFIXES:
            return start
        return self.skip(found.start(), end, "a line that starts with % is a comment")

    def on_struck(self, found: re.Match[str]) -> int:
        end = self.text.next(_STRUCK_TAGS.get(found["striking"], _TILDES), found.end())
        if end is None or self.text.next_start(PARAGRAPH_BREAK, found.end()) < end.start():
            return found.end()
        return self.skip(found.start(), end.end(), "it is struck out")

    def on_maths_tag(self, found: re.Match[str]) -> int:
        end = self.text.next(_MATHS_TAG_END, found.end())
        if end is None or _DELIMITED.match(self.prose, found.end()):
            return self.hide(*found.span())
        display = "display" in found.group() or "block" in found.group()
        return self.formula((found.start(), end.end()), (found.end(), end.start()), display)

    def on_line_comment(self, found: re.Match[str]) -> int:
        start, remark = found.start("remark"), found["remark"].rstrip()
        if found.group().lstrip().startswith("%"):
            return self._percent_line(start, start + len(remark), found)
        start, remark = start + len(remark) - len(remark.lstrip()) + 1, remark.lstrip()[1:-1]
        self.comment(start, start + len(remark))
        return self.hide(*found.span())

    def on_comment(self, found: re.Match[str]) -> int:
        end = self.text.next(_COMMENT_END, found.end())
        if end is None:
            return found.end()
        self.comment(found.end(), end.start())
        return self.hide(found.start(), end.end())

    def on_code_tag(self, found: re.Match[str]) -> int:
        end = self.text.next(_CODE_TAGS[found["tag"].lower()], found.end())
        return self.hide(found.start(), (end or found).end())

    def on_markup(self, found: re.Match[str]) -> int:
        return self.hide(*found.span())

    def on_include(self, found: re.Match[str]) -> int:
        project = self.findings.project
        if file := project.find(Include(found["file"]), (project.note,)):
            MacroScanner(self.findings, plain(project.read(file)), (project.note, file)).run()
        self.pass_on_warnings(found.span())
        return self.hide(*found.span())

    def on_role(self, found: re.Match[str]) -> int:
        return self.formula(found.span(), found.span("maths"), display=False)

    def on_reference(self, found: re.Match[str]) -> int:
        return found.end()

    def on_code(self, found: re.Match[str]) -> int:
        starts = self._backticks.get(len(found.group()), [])
        turn = bisect_right(starts, found.start())
        if turn == len(starts) or starts[turn] > self.text.next_start(PARAGRAPH_BREAK, found.end()):
            return found.end()
        return self.hide(found.start(), starts[turn] + len(found.group()))

    @cached_property
    def _backticks(self) -> dict[int, list[int]]:
        """Where the runs of each length start."""
        starts: dict[int, list[int]] = {}
        for run in re.finditer("`+", self.text.string):
            starts.setdefault(len(run.group()), []).append(run.start())
        return starts

    def on_doubled(self, found: re.Match[str]) -> int:
        display = found.group().endswith("[")
        return self.delimited(found, r"\\]" if display else r"\\)", display)

"""Scanning Org files, as they are exported."""

import re

from symcheck.notes.scan import divisions
from symcheck.notes.scan.blocks import Block, Blocks, with_lists
from symcheck.notes.scan.markdown import MarkdownScanner
from symcheck.notes.scan.project import Include
from symcheck.notes.scan.scanner import Scanner, sign_pattern
from symcheck.notes.scan.tex import MacroScanner
from symcheck.notes.scan.text import Range, Text, plain

_HEADING = r"^(?P<hashes>\*++)[ ]++(?P<title>.*)"
_STRUCTURE = re.compile(
    rf"""{_HEADING} | ^[ \t]*+ (?: \#\+(?P<edge>begin|end)_(?P<name>\w++)(?P<rest>.*)
        | \#(?!\S)(?P<comment>.*) | :(?P<drawer>properties|logbook):[ ]*+$ | :(?!\S).* )""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_LITERAL = {
    **{x: re.compile(rf"(?im)^[ \t]*+#\+end_{x}\b.*") for x in ("src", "example", "comment")},
    **dict.fromkeys(["properties", "logbook"], re.compile(r"(?im)^[ \t]*+:end:.*")),
}
_UNEXPORTED = re.compile(r"\ACOMMENT\b|:noexport:")
_HEADER = re.compile(r"(?im)^[ \t]*+#\+latex_header\w*+:(.*)")


class OrgScanner(MarkdownScanner):
    SIGNS = sign_pattern(
        {
            "heading": _HEADING,
            "keyword": r"^[ \t]*+\#\+(?P<key>\w++):(?P<value>.*)",
            "label": rf"^[ ]*+{divisions.LABEL}",
            "markup": r"""(?<![^\s(])(?P<mark>[~=])(?=\S)[^\n]{1,200}?(?<=\S)(?P=mark)(?![^\s.,;:)])
                | \[\[[^\[\]\n]++\]""",
            **Scanner.COMMON_SIGNS,
            "escape": r"\\.",
        }
    )

    def blocks_of(self, text: str, suffix: str, is_first: bool) -> Blocks:
        found, searched = Blocks(), Text(text)
        headings: list[Range] = []
        opened: list[Block] = []
        at = 0
        while line := _STRUCTURE.search(text, at):
            start, at = line.span()
            name = (line["name"] or line["drawer"] or "").lower()
            is_end = (line["edge"] or "").lower() == "end"
            if line["hashes"] and _UNEXPORTED.search(line["title"]):
                following = re.compile(rf"^\*{{1,{len(line['hashes'])}}} ", re.MULTILINE)
                at = searched.next_start(following, at)
                block = Block(start, (start, at), unread="its heading is not exported")
                found.edges.append((start, block, True))
            elif line["hashes"]:
                headings.append(line.span())
                continue
            elif line["comment"] is not None:
                found.comments.append(line.span("comment"))
            elif name in _LITERAL and not is_end:
                at = end.end() if (end := searched.next(_LITERAL[name], at)) else at
            elif is_end and opened and opened[-1].name == name:
                found.edges.append((start, opened.pop(), False))
            elif name and not is_end and name not in ("export", "center"):
                opened.append(Block(start, (at, at), divisions.of_box(divisions.named(name)), name))
                found.edges.append((start, opened[-1], True))
            found.hidden.append((start, at))
        return with_lists(found, text, headings)

    def maths_at(self, start: int, end: int) -> str:
        return self.text.string[start:end]

    def run(self) -> None:
        self._read_headers(self.text.string)
        super().run()

    def _read_headers(self, text: str) -> None:
        """They hold for the whole file, and one definition may take several."""
        latex = "\n".join(_HEADER.findall(text))
        MacroScanner(self.findings, latex, (self.findings.project.note,)).run()

    def on_keyword(self, found: re.Match[str]) -> int:
        key, value, project = found["key"].lower(), found["value"].strip(), self.findings.project
        if key == "title":
            self.findings.title = value
        elif key in ("setupfile", "include") and value and "://" not in value:
            name = value.split('"')[1] if value.startswith('"') else value.split()[0]
            if file := project.find(Include(name.partition("::")[0]), (project.note,)):
                MacroScanner(self.findings, plain(project.read(file)), (project.note, file)).run()
            self.pass_on_warnings(found.span())
        elif key == "latex":
            return self.hide(found.start(), found.start("value"))
        return self.hide(*found.span())

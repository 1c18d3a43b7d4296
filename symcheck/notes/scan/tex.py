"""Scanning LaTeX."""

import re

from symcheck.latex.macros import Macro
from symcheck.notes.scan import divisions
from symcheck.notes.scan.parts import Division
from symcheck.notes.scan.project import INCLUDE, includes
from symcheck.notes.scan.scanner import Findings, Scanner, sign_pattern
from symcheck.notes.scan.tex_comments import typeset
from symcheck.notes.scan.text import blank, without

_LEVELS = {
    **dict.fromkeys([r"\part", r"\chapter"], 1),
    **{r"\section": 2, r"\subsection": 3, r"\subsubsection": 4},
    **dict.fromkeys([r"\paragraph", r"\subparagraph", r"\frametitle"], 5),
}
_DIVIDERS = {
    **dict.fromkeys([r"\exercise", r"\problem", r"\question"], Division.EXERCISE),
    r"\item": Division.ITEM,
    r"\solution": Division.SOLUTION,
    r"\proof": Division.PROOF,
    r"\frame": Division.FRAME,
}
_MARKUP = re.compile(
    r"""(?P<kept> \\(?:eqref|ref|[cC]ref|autoref)\{[^{}]*+\} )
      | \\(?:label|cite[a-z]*|includegraphics|[vh]space|color|textcolor|index|pagestyle)\*?
          (?:\[[^\[\]]*+\]){0,2} \{[^{}]*+\}
      | \\[A-Za-z@]++\*? (?:<[\d+,-]++>)? | \\[\\,;:! ] | \\(?=[%&$\#_]) | [{}~]""",
    re.VERBOSE,
)
# These only say on which slide of a frame a part of a formula appears.
_OVERLAY = re.compile(r"\\(?:pause|onslide|uncover|visible|alert)(?![A-Za-z])(?:<[\d+,. -]*+>)?")
_BODY = re.compile(r"\\begin\s*\{document\}")
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)")


class TexScanner(Scanner):
    SIGNS = sign_pattern(
        {
            **Scanner.COMMON_SIGNS,
            "include": INCLUDE,
            "label": rf"(?:\\text(?:bf|it|sc)|\\emph|\\underline)\{{{divisions.LABEL}\}}",
            "command": r"\\[A-Za-z]+",
            "escape": r"\\.",
        }
    )

    def __init__(self, findings: Findings, text: str) -> None:
        shown, comments = typeset(text)
        super().__init__(findings, 0, shown, shown)
        self.original, self.comments = text, comments[::-1]
        body = _BODY.search(shown)
        self._body = body.start() if body else 0
        self.hide(0, self._body)

    def without_markup(self, words: str) -> str:
        return _MARKUP.sub(lambda found: found["kept"] or blank(found.group()), words)

    def maths_at(self, start: int, end: int) -> str:
        is_typeset = start >= self._body
        return without(_OVERLAY, self.text.string[start:end]) if is_typeset else ""

    def end_words(self, end: int) -> None:
        self.hide(0, min(end, self._body))
        super().end_words(end)

    def on_include(self, found: re.Match[str]) -> int:
        for include in includes(found):
            file = self.include(include, found.span())
            if file and file.suffix == ".tex" and found.start() >= self._body:
                self.findings.chapters.append(file)
        return self.hide(*found.span())

    def on_label(self, found: re.Match[str]) -> int:
        division = divisions.labelled(found.group().partition("{")[2])
        return self.boundary(division, *found.span()) if division else found.end()

    def on_command(self, found: re.Match[str]) -> int:
        command = found.group()
        macro = self.definitions.macro(command)
        meanings = [command, *(token.text for token in macro.body)] if macro else [command]
        if macro and self._opens_maths(macro):
            return self._maths_macro(found, macro)
        if command == r"\title" and (title := self._argument(found)):
            self.findings.title = " ".join(self.without_markup(self.prose[slice(*title)]).split())
            return self.hide(found.start(), title[1])
        if found.start() < self._body:
            return found.end()
        for meaning in meanings:
            if meaning in _LEVELS and (title := self._argument(found)):
                return self.heading(found.start(), title, title[1] + 1, _LEVELS[meaning])
            if meaning in _DIVIDERS:
                return self.boundary(_DIVIDERS[meaning], *found.span())
        return found.end()

    def _argument(self, command: re.Match[str]) -> tuple[int, int] | None:
        at = command.end() + self.prose.startswith("*", command.end())
        group = self.text.group(self.text.after_options(at))
        return group if group and group[1] - group[0] < 1000 else None

    def _opens_maths(self, macro: Macro) -> bool:
        first = "".join(token.text for token in macro.body[:20])
        name = first.removeprefix(r"\begin{").partition("}")[0]
        is_environment = first.startswith(r"\begin{") and self.definitions.is_maths(name)
        return is_environment or first.startswith((r"\[", "$$"))

    def _maths_macro(self, found: re.Match[str], macro: Macro) -> int:
        r"""A shorthand for a whole display, as `\eq{...}`, or for its start, as `\be ... \ee`."""
        end = self.text.after_options(found.end()) if macro.default else found.end()
        if any(token.text in (r"\end", r"\]", "$") for token in macro.body[2:]):
            for _ in range(macro.arity - (macro.default is not None)):
                group = self.text.group(end)
                end = group[1] + 1 if group else end
            return self.formula((found.start(), end), (found.start(), end), display=True)
        depth = 0
        for command in _COMMAND.finditer(self.prose, end):
            used = self.definitions.macro(command.group())
            meaning = used.body[0].text if used and used.body else command.group()
            if command.group() == found.group():
                break
            depth += (meaning == r"\begin") - (meaning in (r"\end", r"\]"))
            if depth < 0:
                group = None if used else self.text.group(command.end())
                whole = (found.start(), group[1] + 1 if group else command.end())
                return self.formula(whole, whole, display=True)
        return self.never_closed(found)

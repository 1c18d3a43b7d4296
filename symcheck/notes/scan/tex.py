"""Scanning LaTeX."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from symcheck.latex.packages import PACKAGES
from symcheck.notes.scan import divisions
from symcheck.notes.scan.conditions import CONDITION, SETTING, Conditions, setting
from symcheck.notes.scan.definitions import definition_at
from symcheck.notes.scan.parts import Division
from symcheck.notes.scan.project import INCLUDE, includes
from symcheck.notes.scan.scanner import RELATION, Findings, Scanner, sign_pattern, unescaped
from symcheck.notes.scan.shorthands import Shorthand
from symcheck.notes.scan.tex_comments import typeset
from symcheck.notes.scan.text import Range, blank, blanked, plain, without

_LEVELS = {
    **dict.fromkeys([r"\part", r"\chapter"], 1),
    **{r"\section": 2, r"\subsection": 3, r"\subsubsection": 4},
    **dict.fromkeys([r"\paragraph", r"\subparagraph", r"\frametitle"], 5),
}
_DIVIDERS = {
    **dict.fromkeys([r"\exercise", r"\problem", r"\question"], Division.EXERCISE),
    r"\solution": Division.SOLUTION,
    r"\proof": Division.PROOF,
    r"\frame": Division.FRAME,
}
_ITEMS_OF_EXAMS = (r"\part", r"\subpart", r"\task", r"\choice", r"\CorrectChoice")
_MARKUP = re.compile(
    r"""(?P<kept> \\(?:eqref|ref|[cC]ref|autoref)\{[^{}]*+\} )
      | \\(?:label|cite[a-z]*|includegraphics|[vh]space|color|textcolor|index|pagestyle)\*?
          (?:\[[^\[\]]*+\]){0,2} \{[^{}]*+\}
      | \\[A-Za-z@]++\*? (?:<[\d+,-]++>)? | \\[\\,;:! ] | \\(?=[%&$\#_]) | [{}~]""",
    re.VERBOSE,
)
# These only say on which slide of a frame a part of a formula appears.
_OVERLAY = re.compile(r"\\(?:pause|onslide|uncover|visible|alert)(?![A-Za-z])(?:<[\d+,. -]*+>)?")
_INLINE = re.compile(r"\$[^$]++\$")
_BODY = re.compile(r"\\begin\s*\{document\}")
_COMMAND = re.compile(r"\\end\{[^{}]*+\}|\\(?:[A-Za-z]+|.)|\$\$?")
_LONGEST_DISPLAY = 20_000  # that a macro opens or closes

_DEFINING_SIGNS = {
    "setting": SETTING,
    "condition": CONDITION,
    "last": r"\\end\s*\{document\}|\\endinput\b",
    "include": INCLUDE,
    **{name: Scanner.COMMON_SIGNS[name] for name in ("definition", "environment")},
}


class _NoteReached(Exception):
    pass


class MacroScanner(Scanner):
    """Takes a text's definitions and those of the files that it includes, and no parts.

    `files` leads from the note to this text. Up to `unsure_until`, TeX may or may not read it.
    """

    SIGNS = sign_pattern({**_DEFINING_SIGNS, "escape": r"\\."}, first=r"\\")

    def __init__(
        self, findings: Findings, text: str, files: tuple[Path, ...], source: int = 0
    ) -> None:
        self.typeset = typeset(text)
        super().__init__(findings, source, self.typeset.text, self.typeset.text)
        self.original = text
        self.files = files
        self.conditions = Conditions(self.text, self.definitions.switches)
        self.body = len(text) + 1  # where parts start
        self.unsure_until = 0

    def end_words(self, end: int) -> None:
        if end > self.body:
            self.hide(0, self.body)
            super().end_words(end)

    def skip(self, start: int, end: int, reason: str) -> int:
        return super().skip(start, end, reason) if start >= self.body else self.hide(start, end)

    def on_definition(self, found: re.Match[str]) -> int:
        definition = definition_at(self.text, *found.span())
        if definition is None:
            return found.end()
        self.definitions.add(definition, found.start() >= self.unsure_until)
        return self.hide(definition.start, definition.end)

    def on_setting(self, found: re.Match[str]) -> int:
        if made := setting(found, self.definitions.switches):
            switch, value = made
            is_sure = (
                found.start() >= self.unsure_until or self.definitions.switches.get(switch) == value
            )
            self.definitions.set(switch, value if is_sure else None)
        return self.hide(*found.span())

    def on_condition(self, found: re.Match[str]) -> int:
        choice = self.conditions.choice(found, self.definitions.macros)
        if choice is None or choice.taken is None:
            self.unsure_until = max(self.unsure_until, choice.end if choice else 0)
            return found.end()
        reason = f"{found.group()} leaves it out, so it is not typeset"
        self.skip_later((choice.taken[1], choice.end), reason)
        return self.skip(found.start(), choice.taken[0], reason)

    def on_last(self, found: re.Match[str]) -> int:
        if found.start() < self.unsure_until < len(self.prose):
            return found.end()
        return self.skip(found.start(), len(self.prose), f"it stands after {found.group()}")

    def on_environment(self, found: re.Match[str]) -> int:
        (self.definitions.begin if found["edge"] == "begin" else self.definitions.end)(
            found["name"]
        )
        return found.end()

    def on_include(self, found: re.Match[str]) -> int:
        project = self.findings.project
        for include in includes(found):
            file = project.find(include, self.files)
            if file is None and include.extension == ".sty" and include.name in PACKAGES:
                MacroScanner(self.findings, PACKAGES[include.name], self.files).run()
            if file == project.note:
                if self.files[0] != file:
                    raise _NoteReached
            elif file:
                scanner = self.scanner_of(file, found)
                if found.start() < self.unsure_until:
                    scanner.unsure_until = len(scanner.prose)
                scanner.run()
        return self.hide(*found.span())

    def scanner_of(self, file: Path, found: re.Match[str]) -> "MacroScanner":
        text = plain(self.findings.project.read(file))
        return MacroScanner(self.findings, text, (*self.files, file))


def define(findings: Findings, texts: Iterable[tuple[Path, str]], is_sure: bool = True) -> None:
    """Take the definitions of these texts. Unless `is_sure`, those that differ are void."""
    for file, text in texts:
        scanner = MacroScanner(findings, plain(text), (file,))
        scanner.unsure_until = 0 if is_sure else len(text)
        with suppress(_NoteReached):
            scanner.run()


def inherit(findings: Findings, text: str) -> None:
    """Take what the document that includes this chapter has defined by then."""
    project = findings.project
    if document := project.document_of(text):
        define(findings, [(document, project.read(document))])
    else:
        nearby = project.nearest_documents(text)
        preambles = [(x, _BODY.split(typeset(plain(project.read(x))).text)[0]) for x in nearby]
        define(findings, preambles, is_sure=len(nearby) == 1)
    project.start_note()


class TexScanner(MacroScanner):
    SIGNS = sign_pattern(
        {
            **_DEFINING_SIGNS,
            **Scanner.COMMON_SIGNS,
            "label": rf"(?:\\text(?:bf|it|sc)|\\emph|\\underline)\{{{divisions.LABEL}\}}",
            "command": r"\\[A-Za-z]+",
            "row_end": r"\\\\",
            "escape": r"\\.",
        },
        first=r"[\\$∎□■Q证]",
    )
    STRAY_MATHS = re.compile(rf"(?<!\\)\^|{Scanner.STRAY_MATHS.pattern}")

    def __init__(
        self, findings: Findings, text: str, files: tuple[Path, ...], source: int = 0
    ) -> None:
        super().__init__(findings, text, files, source)
        self.comments = self.typeset.comments[::-1]
        body = _BODY.search(self.prose)
        self.body = body.start() if body else 0
        for name, place in self.typeset.drawn:
            stated = (x for x in _INLINE.finditer(text, *place) if RELATION.search(x.group()))
            if first := next(stated, None):
                self.skip_later(first.span(), f"the formulas in {name} are not read")

    def without_markup(self, words: str) -> str:
        return _MARKUP.sub(lambda found: found["kept"] or blank(found.group()), words)

    def maths_at(self, start: int, end: int) -> str:
        if start < self.body:
            return ""
        untaken = self.conditions.untaken(start, end, self.definitions.macros)
        maths = blanked(self.text.string[start:end], ((a - start, b - start) for a, b in untaken))
        return without(_OVERLAY, maths)

    def on_include(self, found: re.Match[str]) -> int:
        end = super().on_include(found)
        self.pass_on_warnings(found.span())
        return end

    def scanner_of(self, file: Path, found: re.Match[str]) -> MacroScanner:
        findings = self.findings
        text = findings.project.read(file)
        if file.suffix == ".tex" and found.start() >= self.body and file not in findings.included:
            if findings.reads_chapters and text:
                self.end_words(found.start())
                findings.included[file] = text
                return TexScanner(
                    findings, plain(text), (*self.files, file), len(findings.included)
                )
            findings.chapters.append(file)
        return MacroScanner(findings, plain(text), (*self.files, file))

    def on_environment(self, found: re.Match[str]) -> int:
        if found.start() < self.body:
            return super().on_environment(found)
        return Scanner.on_environment(self, found)

    def never_closed(self, found: re.Match[str]) -> int:
        if found.lastgroup == "environment":
            end = self._closed_by_macro(found, rf"\end{{{found['name']}}}")
        else:
            end = self._closed_by_macro(found, r"\]") if found.group() == r"\[" else None
        return end or super().never_closed(found)

    def on_label(self, found: re.Match[str]) -> int:
        division = divisions.labelled(found.group().partition("{")[2])
        return self.boundary(division, *found.span()) if division else found.end()

    def on_row_end(self, found: re.Match[str]) -> int:
        if self.innermost is Division.ROW:
            self.next_in_container(Division.ROW, *found.span())
        return found.end()

    def on_command(self, found: re.Match[str]) -> int:
        command = found.group()
        if command == r"\title" and (title := self._argument(found)):
            self.findings.title = " ".join(self.without_markup(self.prose[slice(*title)]).split())
            return self.hide(found.start(), title[1])
        if found.start() < self.body:
            return found.end()
        own = self.definitions.shorthand(command)
        if own and (end := self._shorthand(found, own)):
            return end
        if command == r"\footnote" and (note := self._argument(found)):
            self.later(note[1], partial(self.close, note))
            return self.open(note, Division.FOOTNOTE, "footnote", found.start(), note[0])
        is_in_list = self.innermost in (Division.LIST, Division.ITEM)
        for meaning in (command, *(_COMMAND.findall(own.code[:300]) if own else ())):
            if meaning == r"\item" or (meaning in _ITEMS_OF_EXAMS and is_in_list):
                return self.next_in_container(Division.ITEM, *found.span())
            if meaning in _LEVELS and (title := self._argument(found)):
                return self.heading(found.start(), title, title[1] + 1, _LEVELS[meaning])
            if meaning in _DIVIDERS:
                return self.boundary(_DIVIDERS[meaning], *found.span())
        return found.end()

    def _argument(self, command: re.Match[str]) -> Range | None:
        at = command.end() + self.prose.startswith("*", command.end())
        group = self.text.group(self.text.after_options(at))
        return group if group and group[1] - group[0] < 1000 else None

    def _shorthand(self, found: re.Match[str], own: Shorthand) -> int | None:
        r"""As `\be ... \ee`, `\eq{...}` or `\hide{...}`. None if its text is scanned as usual."""
        if own.closer:
            return self._closed_by_macro(found, own.closer) or Scanner.never_closed(self, found)
        if edge := own.edge:
            return self.edge(*edge, found.span())
        arguments, end = self.arguments(own, found.end())
        if own.until:
            closing = self.text.next(unescaped(own.until), end)
            if closing is None:
                return None
            arguments[f"#{own.arity}"], end = (end, closing.start()), closing.end()
        if own.is_display and not own.until:
            return self.formula((found.start(), end), (found.start(), end), display=True)
        for slot, place in arguments.items():
            if slot in own.hidden or slot in own.maths:
                self.later(place[0], partial(self.slot, found.group(), own, slot, arguments))
        return None

    def _closed_by_macro(self, found: re.Match[str], closer: str) -> int | None:
        """Take the formula that `found` opens, if `closer` or a macro for it comes in time."""
        opener = closer.replace("end", "begin", 1).replace("]", "[").replace(")", "(")
        for command in _COMMAND.finditer(self.prose, found.end(), found.end() + _LONGEST_DISPLAY):
            own = self.definitions.shorthand(command.group())
            if closer in (own.code if own else command.group()):
                whole = (found.start(), command.end())
                if closer in ("$", r"\)"):
                    return self.formula(whole, (found.end(), command.start()), display=False)
                return self.formula(whole, whole, display=True)
            if own.closer == closer if own else self.prose.startswith(opener, command.start()):
                break
        return None

"""Whether an author's macro or environment hides its arguments, or sets them as maths."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from symcheck.latex.macros import Macro

BODY = "#0"  # the slot of an environment's content, beside those of its arguments

MATHS_ENVIRONMENTS = frozenset(
    """equation align alignat flalign gather multline eqnarray subeqnarray displaymath math dmath
    IEEEeqnarray empheq aligned alignedat gathered multlined split cases array matrix pmatrix
    bmatrix vmatrix""".split()
)

_DISPLAYS = "equation|align|flalign|gather|multline|eqnarray|displaymath|aligned|gathered|split"
_CLOSERS = {r"\[": r"\]", r"\(": r"\)", "$$": "$$", "$": "$"}
_BARE_EDGE = re.compile(rf"\\(?:csname\s*)?(end)?({_DISPLAYS})\b(\*?)(?:\s*\\endcsname)?")
_PIECE = re.compile(r"\\(?:begin|end)\{[\w*]+\}|\$\$?|#\d|\\.")
_LAYOUT = re.compile(
    r"""(?: [\s{}.,] | \\[,;! ] | \\(?:label|tag\*?|[vh]space)\s*\{[^{}]*+\}
      | \\begin\{(?:array|alignat|alignedat|IEEEeqnarray|empheq)\*?\}(?:\[[^\]]*+\])?\{[^{}]*+\}
      | \\(?:begin|end)\{(?!\w*(?:matrix|cases))[\w*]+\}(?:\[[tbc]\])? | \\[\[\]()] | \$
      | \\(?:scalebox|resizebox\{[^{}]*+\}|colorbox|color)\{[^{}]*+\} | \\[mf]box\b
      | \\left\s*(?:\\\{|\.) | \\right\s*\.
      | \\(?:displaystyle|textstyle|boxed|q?quad|nonumber|notag|small|ignorespaces)\b )*+""",
    re.VERBOSE,
)
_LABEL = re.compile(r"\\label\s*\{(#\d)\}")
_LONE_EDGE = re.compile(r"\s*\\(begin|end)\{([^{}]+)\}\s*(?:\[[^\[\]]*\]\s*)?")
_PASSED_ON = re.compile(r"(\\[A-Za-z]+)\s*\{(#\d)\}")
# Ways to write an environment that shows nothing.
_DISCARDED = re.compile(
    rf"\\comment\s*{BODY}(?=\s*(?:\\expandafter\s*)?\\endcomment)"
    rf"|\\setbox[^#]{{0,40}}\\bgroup\s*{BODY}(?=\s*\\egroup\s*\Z)"
)


class Maths(NamedTuple):
    """The formula that a slot stands in. It is `whole` if only layout stands beside it there."""

    display: bool
    whole: bool


@dataclass(frozen=True)
class Shorthand:
    arity: int = 0
    optional: bool = False  # of the first argument
    until: str = ""  # what ends the last argument, if not a brace
    code: str = ""
    hidden: frozenset[str] = frozenset()
    maths: Mapping[str, Maths] = field(default_factory=dict)
    is_display: bool = False  # all of it is one
    closer: str = ""  # of the maths that it leaves open

    @property
    def label(self) -> str:
        """The slot that labels its formula."""
        found = _LABEL.search(self.code)
        return found[1] if found else ""

    @property
    def edge(self) -> tuple[str, bool] | None:
        """The environment that it does no more than open or close."""
        found = _LONE_EDGE.fullmatch(self.code)
        return (found[2], found[1] == "begin") if found else None


BUILT_IN = {
    r"\ensuremath": Shorthand(1, maths={"#1": Maths(display=False, whole=True)}),
    r"\deleted": Shorthand(2, optional=True, hidden=frozenset({"#2"})),
    r"\replaced": Shorthand(3, optional=True, hidden=frozenset({"#3"})),
    **dict.fromkeys(
        [r"\sout", r"\xout", r"\phantom", r"\hphantom", r"\vphantom"],
        Shorthand(1, hidden=frozenset({"#1"})),
    ),
}


def code_of(macro: Macro) -> str:
    return "".join(t.text + " " * (t.text[0] == "\\" and t.text[-1].isalpha()) for t in macro.body)


def shorthand(declared: Shorthand, slots: list[str], hides: Callable[[str], bool]) -> Shorthand:
    """Work out what the `code` does. `hides` tells the macros that drop their one argument."""
    code = re.sub(r"\\(begin|end)\s+\{", r"\\\1{", declared.code)
    code = _BARE_EDGE.sub(lambda m: rf"\{m[1] or 'begin'}{{{m[2]}{m[3]}}}", code)
    code = _PASSED_ON.sub(lambda m: "" if hides(m[1]) else m[0], _DISCARDED.sub("", code))
    maths: dict[str, Maths] = {}
    closer, start, is_display = "", 0, False
    inside: list[re.Match[str]] = []
    for piece in _PIECE.finditer(code):
        if not closer:
            closer, start, inside = _closer(piece[0]), piece.start(), []
        elif piece[0].startswith("#"):
            inside.append(piece)
        elif piece[0] == closer:
            display = closer not in ("$", r"\)", r"\end{math}")
            for slot in inside[:9]:
                beside = code[start : slot.start()], code[slot.end() : piece.end()]
                maths[slot[0]] = Maths(display, all(map(_LAYOUT.fullmatch, beside)))
            is_display = display and not (code[:start].strip() or code[piece.end() :].strip())
            closer = ""
    hidden = frozenset(slot for slot in slots if slot not in code)
    arguments = (declared.arity, declared.optional, declared.until)
    return Shorthand(*arguments, code, hidden, maths, is_display, closer)


def _closer(piece: str) -> str:
    name = piece.removeprefix(r"\begin{").rstrip("*}")
    is_maths = piece.startswith(r"\begin{") and name in MATHS_ENVIRONMENTS
    return piece.replace("begin", "end", 1) if is_maths else _CLOSERS.get(piece, "")

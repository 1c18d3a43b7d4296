"""What TeX never typesets as maths or prose: comments, code and pictures."""

import re
from typing import NamedTuple

from symcheck.notes.scan.text import Range, Text, blanked

_CODE = """verbatim Verbatim BVerbatim spverbatim lstlisting minted comment alltt filecontents
    Sinput Soutput pycode python luacode sagesilent sageblock CCSXML thebibliography""".split()
_DRAWN = ("tikzpicture", "algorithmic")  # their maths is typeset, but is no derivation
_ENDS = {name: re.compile(rf"\\end\s*\{{{name}\*?\}}") for name in (*_CODE, *_DRAWN)}
_HIDING = re.compile(
    rf"""(?=[%\\<])(?: (?P<comment>%[^\n]*)
      | (?P<chunk> <<[^\n]{{0,300}}?>>=(?=[ ]*+(?:\n|\Z)) )
      | \\begin\s*\{{(?P<environment>{"|".join(_ENDS)})\*?\}}
      | (?P<code> \\(?:url|href|path|lstinline|mintinline\{{\w+\}})(?:\[[^\]\n]{{0,80}}\])?
                    \{{[^{{}}\n]*+\}}
                | \\(?:[vV]erb\*?|lstinline(?:\[[^\]\n]{{0,80}}\])?|mintinline\{{\w+\}})
                    (?P<bar>[^\w\s{{]).{{0,300}}?(?P=bar) )
      | \\. )""",
    re.VERBOSE,
)
_CHUNK_END = re.compile(r"^[ \t]*+@(?!\S)", re.MULTILINE)  # of Sweave and knitr
_LONE_COMMENT = re.compile(r"^[ \t]*+%[^\n]*+\n", re.MULTILINE)


class Typeset(NamedTuple):
    text: str  # with all else blanked
    comments: list[Range]
    drawn: list[tuple[str, Range]]


def typeset(string: str) -> Typeset:
    text = Text(string)
    hidden: list[Range] = []
    comments: list[Range] = []
    drawn: list[tuple[str, Range]] = []
    at = 0
    while found := _HIDING.search(string, at):
        at = found.end()
        if found["comment"]:
            comments.append(found.span())
        elif name := found["environment"]:
            end = text.next(_ENDS[name], at)
            at = end.end() if end else at
            hidden.append((found.start(), at))
            drawn += [(name, hidden[-1])] * (name in _DRAWN)
        elif found["chunk"]:
            end = text.next(_CHUNK_END, at)
            at = end.end() if end else at
            hidden.append((found.start(), at))
        elif found["code"]:
            hidden.append(found.span())
    # A line that holds only a comment does not end its paragraph.
    joined = _LONE_COMMENT.sub(lambda line: " " * len(line.group()), string)
    return Typeset(blanked(joined, hidden + comments), comments, drawn)

"""What TeX never typesets as maths or prose: comments, code and switched-off text."""

import re

from symcheck.notes.scan.text import Range, Text, blanked

_CODE_ENVIRONMENTS = """verbatim Verbatim lstlisting minted comment alltt filecontents
    Sinput Soutput pycode python tikzpicture algorithmic thebibliography""".split()
_ENDS = {name: re.compile(rf"\\end\s*\{{{name}\*?\}}") for name in _CODE_ENVIRONMENTS}
_HIDING = re.compile(
    rf"""(?P<comment>%[^\n]*)
      | \\begin\s*\{{(?P<environment>{"|".join(_CODE_ENVIRONMENTS)})\*?\}}
      | (?P<code> \\(?:url|href|path|lstinline|mintinline\{{\w+\}})(?:\[[^\]\n]{{0,80}}\])?
                    \{{[^{{}}\n]*+\}}
                | \\(?:verb\*?|lstinline(?:\[[^\]\n]{{0,80}}\])?|mintinline\{{\w+\}})
                    (?P<bar>[^\w\s{{]).{{0,300}}?(?P=bar) )
      | \\(?:let\s*\\[A-Za-z@]+\s*=?|newif)\s*\\if[A-Za-z]*
      | (?P<condition>\\if(?!f\b|thenelse|toggle|bool|defempty|strequal)[A-Za-z]*)
      | (?P<turn>\\(?:else|fi)(?![A-Za-z]))
      | (?P<last>\\end\s*\{{document\}}|^\\endinput\b)
      | \\.""",
    re.VERBOSE | re.MULTILINE,
)
_LONE_COMMENT = re.compile(r"^[ \t]*%[^\n]*\n", re.MULTILINE)


def typeset(string: str) -> tuple[str, list[Range]]:
    """The text with all else blanked, and where its comments were."""
    text = Text(string)
    hidden: list[Range] = []
    comments: list[Range] = []
    off_since = depth = at = 0
    while found := _HIDING.search(string, at):
        at = found.end()
        if found["comment"]:
            hidden.append(found.span())
            comments += [] if depth else [found.span()]
        elif found["environment"]:
            end = text.next(_ENDS[found["environment"]], at)
            at = end.end() if end else at
            hidden.append((found.start(), at))
        elif found["code"]:
            hidden.append(found.span())
        elif found["condition"] and (depth or found["condition"] == r"\iffalse"):
            off_since = off_since if depth else found.start()
            depth += 1
        elif found["turn"] and depth and (found["turn"] == r"\fi" or depth == 1):
            depth -= 1
            hidden += [] if depth else [(off_since, at)]
        elif found["last"] and not depth:
            hidden.append((found.start(), len(string)))
            break
    # A line that holds only a comment does not end its paragraph.
    joined = _LONE_COMMENT.sub(lambda line: " " * len(line.group()), string)
    return blanked(joined, hidden), comments

"""The tables of macros that MathJax and KaTeX are given, as LaTeX definitions. Nothing is run."""

import re
from collections.abc import Iterator
from itertools import accumulate

_KEY = re.compile(r"""\b[Mm]acros["']?\]?\s{0,9}[:=]\s{0,9}\{""")
_COMMENT = re.compile(r"(?<![^\s,;{])/\*(?:(?!/\*).)*?\*/|^[ \t]*+(?://|\#)[^\n]*", re.S | re.M)
_PIECE = re.compile(
    r"""\s++ | (?://|\#)[^\n]*+
      | (?P<raw>r|String\.raw)?
        (?P<quote>["'`]) (?P<string>(?:\\.|(?!(?P=quote))[^\\])*+) (?P=quote)
      | (?P<sign>\w++|.)""",
    re.VERBOSE | re.DOTALL,
)
# With strings as `s`, and names and numbers as `w`. An entry that is computed does not match.
_ENTRY = re.compile(r"(?<=[{,])([sw]):(?:(s)|[\[(](s)(?:,([sw])(?:,(s))?)?,?[\])])(?=[,}])")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_NAME = re.compile(r"\\?([A-Za-z]+)")


def definition(key: object, meaning: object) -> str:
    r"""`meaning` is the text, `[text, arguments]`, `[text, arguments, default]` or MyST's
    `{macro: text}`. Empty for anything else."""
    name = _NAME.fullmatch(str(key))
    match meaning:
        case str(body) | [str(body)] | {"macro": str(body)}:
            head = f"[{max(re.findall(r'#([1-9])', body), default=0)}]"
        case [str(body), str(count)] if count.isdigit():
            head = f"[{count}]"
        case [str(body), str(count), str(default)] if count.isdigit():
            head = f"[{count}][{default}]"
        case _:
            return ""
    depths = [0, *accumulate((x == "{") - (x == "}") for x in _ESCAPE.sub("", body))]
    # A single backslash in a quoted string leaves a control character, which no renderer reads.
    is_whole = min(depths) == depths[-1] == 0 and body.replace("\n", "").isprintable()
    return rf"\renewcommand{{\{name[1]}}}{head}{{{body}}}" if name and is_whole else ""


def definitions_in_script(script: str, is_python: bool) -> Iterator[str]:
    """Those of each literal such as `macros: {R: "..."}`, in JavaScript or in Python."""
    script, at = _COMMENT.sub("", script), 0
    while key := _KEY.search(script, at):
        kinds, texts, depth = "{", [""], 1
        at = len(script)
        for piece in _PIECE.finditer(script, key.end()):
            sign = piece["sign"] or ""
            depth += (sign == "{") - (sign == "}")
            if piece["quote"] and depth == 1:
                text = piece["string"] if piece["raw"] else _unescaped(piece["string"], is_python)
                kinds += "?" if piece["quote"] == "`" and "${" in text else "s"
                texts.append(text)
            elif sign and depth <= 1:
                kinds += "w" if sign.isalnum() else sign[0]
                texts.append(sign)
            if depth == 0:
                at = piece.end()
                break
        for entry in _ENTRY.finditer(kinds):
            name, *meaning = (texts[entry.start(x)] for x in range(1, 6) if entry[x])
            yield definition(name, meaning)


def _unescaped(string: str, is_python: bool) -> str:
    """Python keeps a backslash that escapes nothing. Any other escape spoils the macro."""

    def character(escape: re.Match[str]) -> str:
        if escape[1] in "\\'\"`":
            return escape[1]
        return escape[0] if is_python and escape[1] not in "abfnrtvxuUN" else "\0"

    return _ESCAPE.sub(character, string)

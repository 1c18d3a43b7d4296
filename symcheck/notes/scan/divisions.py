"""What authors call theorems, proofs and the other divisions of a note."""

import re

from symcheck.notes.scan.parts import Division

# The words that label a division in prose, then the short names of its environments.
_NAMES = {
    Division.THEOREM: (
        "theorem lemma proposition corollary claim 定理 引理 命题 推论",
        "thm theo lem prop prp cor coro fact conjecture cnj",
    ),
    Division.PROOF: ("proof 证明 证", "pf prf"),
    Division.DEFINITION: ("definition 定义", "def defn defi dfn assumption notation"),
    Division.EXAMPLE: ("example 例题 例子 例", "exm exa eg"),
    Division.EXERCISE: ("exercise problem question 习题 练习 问题", "exr exer ex prob homework"),
    Division.SOLUTION: ("solution answer 解答 解 答", "sol soln ans"),
    Division.REMARK: ("remark 注记 备注", "rem rmk"),
    Division.FRAME: ("", "frame slide"),
    Division.LIST: (
        "",
        """itemize enumerate description list compactitem compactenum inparaenum parts subparts
        tasks choices""",
    ),
    Division.TABLE: ("", "tabular tabularx tabulary longtable tblr"),
}
# These environments arrange text on the page, and do not divide it.
LAYOUT = frozenset(
    """document center flushleft flushright minipage columns column multicols figure table
    wrapfigure subequations dgroup tiny scriptsize footnotesize small normalsize large Large
    spacing singlespace sloppypar samepage fleqn widetext adjustbox adjustwidth landscape
    onlyenv overprint overlayarea trivlist appendices""".split()
)
_BY_WORD = {word: kind for kind, (words, _) in _NAMES.items() for word in words.split()}
_BY_NAME = _BY_WORD | {name: kind for kind, (_, names) in _NAMES.items() for name in names.split()}

_WORD = "|".join(sorted(_BY_WORD, key=len, reverse=True))
_NUMBER = r"(?:[ ]?(?:[A-Z]\.)?[\d一二三四五六七八九十]{1,4}(?:[.-]\d{1,4}){0,3})?"
_TITLE = r"(?:[ ]?[(（][^()（）\n$]{0,80}[)）]|[ ]of[ ][\w ]{1,40}(?:\.\d+)*)?"
_NAMED = rf"(?i:{_WORD}){_NUMBER}{_TITLE}"
_BOLD_NUMBER = r"(?:\*\*|__)\(?(?:\d{1,3}[a-z]?|[a-z])[.)](?:\*\*|__)"
# A label is set in bold or italics, or else is followed by a colon or a stop.
LABEL = (
    rf"(?:(?:[*_]{{1,3}}|<(?:b|strong|em|i)>|【){_NAMED}[.:：。]?(?:[*_]{{1,3}}|</\w+>|】)[.:：。]?"
    rf"|(?![a-z])[*_]{{0,3}}{_NAMED}(?:[:：]|\.(?=\s))|{_BOLD_NUMBER})"
)
END_OF_PROOF = r"[∎□■]|\bQ\.?E\.?D\b\.?|证毕|\\qed\b"
END_OF_PROOF_SIGNS = frozenset({r"\square", r"\blacksquare", r"\Box", r"\qed", r"\qedsymbol"})

_FIRST_WORD = re.compile(rf"(?i)(?:<\w+>|[\W\d_])*+({_WORD})(?![^\W\d_一二三四五六七八九十])")


def labelled(words: str) -> Division | None:
    """The division that a label or a heading announces."""
    if re.fullmatch(_BOLD_NUMBER, words.strip()):
        return Division.ITEM
    found = _FIRST_WORD.match(words)
    return _BY_WORD.get(found[1].lower()) if found else None


def of_box(division: Division | None) -> Division:
    """What a div or a directive is, if its name is that of this division."""
    return Division.BOX if division in (None, Division.LIST, Division.TABLE) else division


def named(environment: str) -> Division | None:
    name = environment.lower().rstrip("*").removeprefix("prf:").removeprefix("my")
    is_slide = "frame" in name and "framed" not in name
    return Division.FRAME if is_slide else _BY_NAME.get(name, _BY_NAME.get(name.removesuffix("s")))

"""From an edited tree to the smallest edits of the author's own text that read as it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import pairwise, product

from symcheck.core.verdict import Edit
from symcheck.latex import tree as t
from symcheck.latex.macros import Macros
from symcheck.latex.parser import parse
from symcheck.latex.printer import source
from symcheck.latex.tidy import tokenize
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Span, Tree
from symcheck.latex.vocabulary import FONTS
from symcheck.mend.building import NOWHERE, unbracketed
from symcheck.mend.candidates import Candidate, Change, applied

_SIZED = r"\\(?:left|right|[bB]igg?[lr]?)(?![A-Za-z])\s*"
_PIECE = re.compile(rf"(?:{_SIZED})?(?:\\[A-Za-z]+|\\.|\S)", re.DOTALL)
_LAYOUT = re.compile(r"&|\\(?:[\\,;:! ]|q?quad|nonumber|notag|limits)")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_FONT_OPENS = re.compile(r"(\\[A-Za-z]+)\{$")
# The reader takes in all of `x^10`, `e^(a+b)` or `x_max`, but TeX would take one character.
_TYPED_ARGUMENT = re.compile(r"(?:[\^_]|\\sqrt)\s*(?:[-(]|[0-9][0-9.]|[A-Za-z]{2})")
_MOST_ATTEMPTS = 16
_SHORTEST_KEPT = 8  # pieces between two differences


@dataclass(frozen=True)
class Written:
    """The text that a link's spans count in. `offset` is where it starts in the user's file."""

    text: str
    macros: Macros = field(default_factory=dict)
    offset: int = 0


def written_out(
    candidate: Candidate, link: t.Chain, written: Written
) -> tuple[t.Chain, tuple[Edit, ...]] | None:
    """The edits, and the link as the edited text reads. `None` if no edit reads as was meant."""
    if candidate.side is None:
        (sign,), (new,) = link.signs, candidate.link.signs
        is_own = len(tokenize(written.text[slice(*sign.span)], written.macros)) == 1
        edit = Edit(*sign.span, new.text)
        return (candidate.link, _placed([_spaced(edit, written.text)], written)) if is_own else None
    side, meant = link.sides[candidate.side], _skeleton(candidate.link.sides[candidate.side])
    speller = _Speller(written)
    for edits in speller.attempts(candidate.changes):
        read = _reread(_extent(side, written.text), edits, written)
        if read is not None and _skeleton(read) == meant and _unseen(read) <= _unseen(side):
            sides = list(link.sides)
            sides[candidate.side] = read
            return replace(link, sides=tuple(sides)), _placed(edits, written)
    return None


class _Speller:
    def __init__(self, written: Written) -> None:
        self.written = written

    def attempts(self, changes: Sequence[Change]) -> Iterator[list[Edit]]:
        """Rewrite the changed nodes alone, and failing that ever larger ones around them."""
        lineages = [[site.node for site in change.site.lineage()] for change in changes]
        for height in range(min(max(map(len, lineages)), _MOST_ATTEMPTS)):
            nodes = {id(n): n for n in (line[min(height, len(line) - 1)] for line in lineages)}
            for keep_layout, form in product((True, False), ("{}", "{{{}}}")):
                trees = (applied(node, changes) for node in nodes.values())
                texts = [source(self._quoting(tree, keep_layout)) for tree in trees]
                edits = [
                    edit
                    for node, text in zip(nodes.values(), texts, strict=True)
                    for edit in self._edits(
                        _extent(node, self.written.text), form.format(text), keep_layout
                    )
                ]
                edits.sort(key=lambda edit: edit.start)
                if edits and all(a.end <= b.start for a, b in pairwise(edits)):
                    yield edits

    def _edits(self, span: Span, new: str, keep_layout: bool) -> Iterable[Edit]:
        text = self.written.text
        return _differences(text, span, new) if keep_layout else [_spaced(Edit(*span, new), text)]

    def _quoting(self, tree: Tree, keep_layout: bool) -> Tree:
        """With the author's own spelling for each part that is unchanged."""
        if isinstance(tree, t.Sign) and tree.text == r"\mid":
            return replace(tree, text="|") if self.written.text[slice(*tree.span)] == "|" else tree
        # The printer must see a function, to tell where its argument ends.
        if tree.span != NOWHERE and not isinstance(tree, t.Sign | t.Function):
            text = self.written.text[slice(*_extent(tree, self.written.text))]
            has_layout = "&" in text or "\\\\" in text
            if (keep_layout or not has_layout) and _parsed(text, self.written.macros) == tree:
                return t.Name(NOWHERE, text)
        return t.rebuild(tree, lambda child: self._quoting(child, keep_layout))


def _extent(tree: Tree, text: str) -> Span:
    r"""Its span may stop short of a macro's use, or of the ends of a `\mathbf{AB}`."""
    spans = [node.span for node in t.walk(tree)]
    start, end = min(span.start for span in spans), max(span.end for span in spans)
    unclosed = text.count("{", start, end) - text.count("}", start, end)
    font, closes = _FONT_OPENS.search(text, max(0, start - 20), start), text.startswith("}", end)
    if font and font[1] in FONTS and (unclosed < 0 or (closes and not unclosed)):
        start, unclosed = font.start(), unclosed + 1
    return Span(start, end + (closes and unclosed > 0))


def _parsed(text: str, macros: Macros) -> Tree | None:
    try:
        return parse(tokenize(text, macros))
    except ReadError:
        return None


def _differences(text: str, span: Span, new: str) -> Iterator[Edit]:
    """Edits that turn a span of the text into `new`, leaving alone what the two have in common."""
    before, after = list(_PIECE.finditer(text, *span)), list(_PIECE.finditer(new))
    old_pieces, new_pieces = ([piece.group() for piece in pieces] for pieces in (before, after))
    for i, j, k, m in _stretches(old_pieces, new_pieces):
        inserted = new[after[k].start() : after[m - 1].end()] if k < m else ""
        if i < j:
            start, end = before[i].start(), before[j - 1].end()
            if not inserted and text[start - 1 : start] == " " and text[end : end + 1] in " )}":
                start -= 1
            yield _spaced(Edit(start, end, inserted), text)
        elif i and k and inserted[0] in "+-" and new[after[k].start() - 1] == " ":
            yield Edit(before[i - 1].end(), before[i - 1].end(), " " + inserted)
        else:
            clings = i == len(before) or (i and inserted[0] in "^_')}")
            at = before[i - 1].end() if clings else before[i].start()
            yield _spaced(Edit(at, at, inserted), text)


def _stretches(old: list[str], new: list[str]) -> list[tuple[int, int, int, int]]:
    """Where the two differ, apart from layout. Differences close together are one."""
    found: list[tuple[int, int, int, int]] = []
    for action, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        while i < j and _LAYOUT.fullmatch(old[i]):
            i += 1
        if action == "equal" or (i == j and k == m):
            continue
        between = old[found[-1][1] : i] if found else []
        if found and len(between) <= _SHORTEST_KEPT and not any(map(_LAYOUT.fullmatch, between)):
            i, _, k, _ = found.pop()
        found.append((i, j, k, m))
    return found


def _spaced(edit: Edit, text: str) -> Edit:
    """So that no letter runs into a command."""
    before, new, after = (
        text[max(0, edit.start - 40) : edit.start],
        edit.replacement,
        text[edit.end :],
    )
    if _ENDS_IN_COMMAND.search(before) and (new or after)[:1].isalpha():
        new = " " + new
    if _ENDS_IN_COMMAND.search(new) and after[:1].isalpha():
        new += " "
    return replace(edit, replacement=new)


def _reread(span: Span, edits: list[Edit], written: Written) -> Tree | None:
    text = written.text
    for edit in reversed(edits):
        text = text[: edit.start] + edit.replacement + text[edit.end :]
    start, end = span.start, span.end + len(text) - len(written.text) + 1
    if _breaks_in_groups(text) > _breaks_in_groups(written.text):
        return None
    if len(_TYPED_ARGUMENT.findall(text)) > len(_TYPED_ARGUMENT.findall(written.text)):
        return None
    try:
        tokens = tokenize(text, written.macros)
        last = end - (text[end - 1 : end] not in (" ", ""))
        return parse([token for token in tokens if start <= token.start and token.end <= last])
    except ReadError:
        return None


def _breaks_in_groups(text: str) -> int:
    r"""TeX refuses a new row or column inside braces, or between `\left` and `\right`."""
    depth = count = 0
    for piece in _PIECE.findall(text):
        depth += piece == "{" or bool(re.match(r"\\left\b", piece))
        depth -= piece == "}" or bool(re.match(r"\\right\b", piece))
        count += bool(depth) and piece in ("&", "\\\\")
    return count + abs(depth)


def _unseen(tree: Tree) -> int:
    """How many compound operands are held together only by braces, which are not printed."""
    braced = (x.body for x in t.walk(tree) if isinstance(x, t.Group) and x.opening == "{")
    return sum(isinstance(body, t.Terms | t.Signed | t.Product) for body in braced)


def _skeleton(tree: Tree) -> Tree:
    """Without the unseen braces, and the multiplication signs, that spelling adds or loses."""
    tree = t.rebuild(t.unbraced(tree), _skeleton)
    if isinstance(tree, t.Product):
        signs = tuple(sign if sign.text == "/" else replace(sign, text="") for sign in tree.signs)
        return replace(tree, signs=signs)
    if isinstance(tree, t.Function):
        return replace(tree, argument=unbracketed(tree.argument))
    return tree


def _placed(edits: list[Edit], written: Written) -> tuple[Edit, ...]:
    shift = written.offset
    return tuple(Edit(edit.start + shift, edit.end + shift, edit.replacement) for edit in edits)

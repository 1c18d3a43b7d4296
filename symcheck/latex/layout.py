"""What only arranges a formula on the page: alignment, tags, punctuation and tables."""

from collections.abc import Sequence
from dataclasses import replace

from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.cursor import closes, opens
from symcheck.latex.tokens import Gap, ReadError, Token

_PUNCTUATION = (".", ",", ";")
_JOINING = v.RELATIONS | v.ARROWS | v.TERM_SIGNS | v.PRODUCT_SIGNS | {*_PUNCTUATION, "&", "\\\\"}
_BREAKS = ("&", "\\\\", r"\quad")
_TIMES = (r"\cdot", r"\times")
_BARS = {side: bar for bar, sides in v.BARS.items() for side in sides}


def without_layout(tokens: Sequence[Token]) -> list[Token]:
    r"""A break or a `\quad` goes only beside a sign, lest two formulas become a product."""
    content = [token for token in _braces_as_cases(tokens) if not _is_frame(token)]
    kept: list[Token] = []
    tables = 0
    for at, (token, following) in enumerate(zip(content, [*content[1:], None], strict=False)):
        tables += token.text.startswith(r"\begin{") - token.text.startswith(r"\end{")
        before, after = kept[-1] if kept else None, following
        if token.is_prose:
            kept.append(token)
        elif token.text in _BREAKS and not (tables and token.text != r"\quad"):
            if token.text != "&" and _ends_operand(before) and _starts_operand(after):
                kept.append(replace(token, text=r"\quad"))
        elif token.text in _TIMES and before and before.text == token.text:
            # It may be repeated at the start of a continued row.
            kept += [] if content[at - 1].text in _BREAKS else [token]
        elif token.text in _PUNCTUATION and tables and after and _ends_cell(after):
            continue
        else:
            kept.append(token)
    while kept and kept[-1].text in (*_PUNCTUATION, r"\quad") and not kept[-1].is_prose:
        kept.pop()
    return kept


def _is_frame(token: Token) -> bool:
    if token.text.startswith((r"\begin{", r"\end{")) and not token.is_prose:
        name = token.text.partition("{")[2][:-1]
        return name not in v.MATRICES and name not in v.CASES
    return token.text in (r"\tag", r"\label")


def _ends_cell(token: Token) -> bool:
    return token.text in ("&", "\\\\") or token.text.startswith(r"\end{")


def _ends_operand(token: Token | None) -> bool:
    return not (token is None or token.is_prose or token.text in _JOINING or opens(token.text))


def _starts_operand(token: Token | None) -> bool:
    if token is None or token.is_prose:
        return False
    return not (token.text in _JOINING or token.text in _BREAKS or closes(token.text))


def _braces_as_cases(tokens: Sequence[Token]) -> list[Token]:
    r"""`\left\{ \begin{array} ... \end{array} \right.` is how cases were once written."""
    done: list[Token] = []
    begun: list[int] = []
    for at, token in enumerate(tokens):
        if token.text.startswith(r"\begin{"):
            begun.append(len(done))
        elif token.text.startswith(r"\end{") and begun:
            start = begun.pop()
            is_closed = at + 1 < len(tokens) and tokens[at + 1].text == r"\}"
            if start and done[start - 1].text == r"\{" and not is_closed:
                brace = done[start - 1]
                done[start - 1 : start + 1] = [
                    Token(r"\begin{cases}", brace.start, brace.end, Gap.NONE)
                ]
                token = replace(token, text=r"\end{cases}")
        done.append(token)
    return done


def in_bars(group: t.Group) -> t.Group:
    r"""One spelling for bars: `\lvert x \rvert` is `|x|`, and `||x||` is `\|x\|`."""
    bar = _BARS.get(group.opening, group.opening)
    if bar not in v.BARS:
        return group
    inner = group.body
    if bar == "|" and isinstance(inner, t.Group) and inner.opening == "|":
        return t.Group(group.span, r"\|", inner.body, r"\|")
    return t.Group(group.span, bar, inner, bar)


def cases(span: t.Span, rows: Sequence[Sequence[t.Tree]]) -> t.Cases:
    values, conditions = [], []
    for row in rows:
        cells = [cell for cell in row if not _is_filler(cell)]
        if len(cells) == 1 and isinstance(cells[0], t.Listing):
            cells = [cells[0].items[0], _listed(cells[0].items[1:], cells[0].signs[1:])]
        if len(cells) != 2:
            raise ReadError("each case needs a value, then & and a condition", *span)
        values.append(cells[0])
        conditions.append(_without_if(cells[1]))
    if not values:
        raise ReadError("there are no cases", *span)
    return t.Cases(span, tuple(values), tuple(conditions))


def _listed(items: tuple[t.Tree, ...], signs: tuple[t.Sign, ...]) -> t.Tree:
    return t.Listing(t.spanning(items[0], items[-1]), items, signs) if signs else items[0]


def _is_filler(tree: t.Tree) -> bool:
    return isinstance(tree, t.Words) and tree.text.strip(" ,") in ("", "if", "for", "when")


def _without_if(condition: t.Tree) -> t.Tree:
    """The word is parsed as the first factor of the first term of the first side."""
    match condition:
        case t.Product(factors=(first, *rest), signs=signs) if _is_filler(first):
            return t.product(tuple(rest), signs[1:])
        case t.Terms(terms=(first, *rest)) if _is_filler(first):
            return rest[0] if len(rest) == 1 else replace(condition, terms=tuple(rest))
        case t.Terms(terms=(first, *rest)):
            return replace(condition, terms=(_without_if(first), *rest))
        case t.Chain(sides=(first, *rest)):
            return replace(condition, sides=(_without_if(first), *rest))
        case t.Listing(items=(first, *rest)):
            return replace(condition, items=(_without_if(first), *rest))
    return condition

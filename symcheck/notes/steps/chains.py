"""A formula as the chains that it holds. Each side is parsed alone, so a fault costs only it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.clauses import is_in_law
from symcheck.latex.cursor import closes, opens
from symcheck.latex.naming import is_usual_index
from symcheck.latex.parser import parse
from symcheck.latex.tokens import PROSE, Gap, ReadError, Token
from symcheck.notes.scan import Formula
from symcheck.notes.steps.rows import (
    COLUMN,
    PUNCTUATION,
    QUAD,
    SPACING,
    Row,
    content,
    has_relation,
    is_among,
    rows_of,
    with_depths,
)

_JOINING = v.RELATIONS | v.TERM_SIGNS | v.PRODUCT_SIGNS | v.INFIX_SIGNS
_QUANTIFIERS = (r"\forall", r"\exists")
_ASIDES = (r"\eqref", r"\because")
_NAMING_WORDS = ("", "let", "letting", "where", "with", "substitute", "substituting", "setting")
_REMARK_WORDS = frozenset(
    "by using use apply as from so hence thus because given provided unless whenever note".split()
)


@dataclass(frozen=True)
class Side:
    """`tree` is None if the side could not be read, and then `error` says why."""

    formula: Formula
    row: t.Span  # in the formula's text
    tokens: tuple[Token, ...]
    tree: t.Tree | None
    error: ReadError | None = None

    @property
    def span(self) -> t.Span:
        return t.Span(min(x.start for x in self.tokens), max(x.end for x in self.tokens))


@dataclass(frozen=True, eq=False)
class Chain:
    """Sides with a sign between each two. With as many signs as sides, it starts with a sign."""

    sides: tuple[Side, ...] = ()
    signs: tuple[Token, ...] = ()
    labels: tuple[str, ...] = ()
    lead: str = ""  # the arrow, quantifier or words before it
    starts_row: bool = True
    named: bool = False  # as in `H_0: \mu = 0`
    guessed: bool = False  # see `Row.guessed`
    remarks: tuple[Token, ...] = ()  # words and references beside it

    @property
    def is_open(self) -> bool:
        return len(self.signs) == len(self.sides)

    @property
    def tree(self) -> t.Tree | None:
        sides = tuple(side.tree for side in self.sides if side.tree)
        if self.is_open or len(sides) < len(self.sides):
            return None
        signs = tuple(t.Sign(t.Span(x.start, x.end), x.text, x.note) for x in self.signs)
        return t.Chain(t.spanning(sides[0], sides[-1]), sides, signs) if signs else sides[0]

    def then(self, more: "Chain") -> "Chain":
        return replace(
            self,
            sides=self.sides + more.sides,
            signs=self.signs + more.signs,
            labels=self.labels + more.labels,
            guessed=self.guessed or more.guessed,
            remarks=self.remarks + more.remarks,
        )


@dataclass
class _Piece:
    tokens: list[Token]
    lead: list[Token]


def chains_of(formula: Formula, tokens: Sequence[Token]) -> list[Chain]:
    chains: list[Chain] = []
    main: int | None = None  # the chain that a row which starts with a sign continues
    lead: list[Token] = []
    labels: list[str] = []
    for row in rows_of([_as_words(token) for token in tokens], len(formula.text)):
        labels += row.labels
        in_row: list[int] = []
        stated, aside = _before_aside(_with_remark_apart(list(row.tokens)))
        for piece in _pieces(stated):
            lead += piece.lead
            if not piece.tokens:
                continue
            chain = _chain(formula, row, piece.tokens)
            before = in_row[-1] if in_row else main
            if chain.is_open and before is not None:
                if chain.signs[0].text == "=" and not in_row and _ends_in_a_space(chains[before]):
                    sides, signs = chains[before].sides, chains[before].signs
                    chains.append(Chain(sides[-2:], signs[-1:], starts_row=False))
                    chains[before] = replace(chains[before], sides=sides[:-1], signs=signs[:-1])
                chains[before] = chains[before].then(replace(chain, remarks=tuple(lead)))
                in_row.append(before)
            else:
                words = " ".join(token.text for token in lead)
                chains.append(replace(chain, lead=words, starts_row=not in_row))
                in_row.append(len(chains) - 1)
            lead = []
        if in_row and (named := _definition_in(aside)):
            chains.append(replace(_chain(formula, row, named), lead="where", starts_row=False))
        if in_row:
            # The last chain that an arrow leads to, or else the first: the others qualify it.
            main = next((at for at in reversed(in_row) if chains[at].lead in v.ARROWS), in_row[0])
            remarks = (*(token for token in lead if token.text not in v.ARROWS), *aside)
            chains[main] = chains[main].then(Chain(labels=tuple(labels), remarks=remarks))
            lead, labels = [token for token in lead if token.text in v.ARROWS], []
    return [chain for chain in chains if chain.sides]


def _ends_in_a_space(chain: Chain) -> bool:
    r"""After `a = b \in \mathbb{R}^n`, the next row goes on from b."""
    is_member = len(chain.sides) > 1 and chain.signs[-1].text == r"\in"
    return is_member and chain.sides[-1].tokens[0].font == r"\mathbb"


def _as_words(token: Token) -> Token:
    r"""One word in `\text` is read as a name, unless it is known to start a remark."""
    is_remark = token.font == v.UPRIGHT and token.text.lower() in _REMARK_WORDS
    return replace(token, font=PROSE) if is_remark else token


def _with_remark_apart(row: list[Token]) -> list[Token]:
    r"""A last bracket with only words or a bound in it is no factor, even with no `\quad`."""
    outer = [at for at, (x, depth) in enumerate(with_depths(row)) if depth == 1 and x.text == "("]
    end = len(row) - (bool(row) and is_among(row[-1], PUNCTUATION))
    at = outer[-1] if outer and row[end - 1].text == ")" else 0
    before, inside = content(row[:at]), row[at + 1 : end - 1]
    if not has_relation(before) or is_among(row[at - 1], SPACING) or _may_be_called(before):
        return row
    # Words may be a factor in a row that has others, or that starts a formula.
    is_only = is_among(before[0], v.RELATIONS) and not any(x.is_prose for x in before)
    if is_only and all(x.is_prose or (x.font == v.UPRIGHT and len(x.text) > 3) for x in inside):
        inside = [replace(x, font=PROSE) for x in inside]
    elif not any(is_among(x, v.RELATIONS - {"="}) for x, depth in with_depths(inside) if not depth):
        return row
    return [*row[:at], Token(QUAD, row[at].start, row[at].start), row[at], *inside, *row[end - 1 :]]


def _may_be_called(tokens: list[Token]) -> bool:
    r"""As `P_\theta` may, but not a bracket, a fraction or a differential."""
    outer = [x.text for x, depth in with_depths(tokens) if depth == (x.text in ("(", "["))]
    last, *earlier = [x for x in outer if x not in ("^", "_", "'")][::-1]
    is_differential = earlier[:1] == ["d"] and r"\int" in earlier
    return last not in ("(", "[", r"\frac", r"\sqrt", "!") and not is_differential


def _before_aside(row: list[Token]) -> tuple[list[Token], list[Token]]:
    """Parts a row from a remark in brackets at its end, which may have maths in it."""
    for at, (token, depth) in enumerate(with_depths(row)):
        if at and depth == 0 and token.is_prose and token.text.startswith(("(", "[")):
            return row[:at], row[at:]
        is_apart = at > 1 and is_among(row[at - 1], (*SPACING, *PUNCTUATION))
        is_bar = is_apart and depth == 0 and is_among(token, ("|", r"\mid"))
        if is_bar and any(x.is_prose for x in row[at + 1 : at + 2]):
            return row[:at], row[at:]
        if is_apart and depth == 1 and is_among(token, ("(", "[")) and has_relation(row[:at]):
            is_remark = any(x.is_prose or x.text in _ASIDES for x in row[at + 1 : at + 3])
            is_remark |= bool(_definition_in(row[at:]))
            if is_remark and not is_among(content(row[:at])[-1], _JOINING):
                return row[:at], row[at:]
    return row, []


def _definition_in(aside: list[Token]) -> list[Token]:
    r"""The equation of `(u = x^2)` or `(\text{let } u = x^2)`, which names part of its row."""
    maths = [x for x in content(aside) if not x.is_prose]
    words = " ".join(x.text for x in aside if x.is_prose).strip("()[] :.,").lower()
    while maths and is_among(maths[-1], PUNCTUATION):
        maths.pop()
    maths = maths[bool(maths) and is_among(maths[0], ("(", "[")) :]
    if sum(opens(x.text) - closes(x.text) for x in maths) < 0:
        maths.pop()
    outer = [x.text for x, depth in with_depths(maths) if not depth]
    is_naming = words in _NAMING_WORDS and outer[1:2] == ["="] and "," not in outer
    is_one = sum(x in v.RELATIONS for x in outer) == 1 and not any(map(closes, outer))
    has_names = any(x.text.isalpha() or x.text in v.LETTERS for x in maths[2:])
    is_index = bool(maths) and is_usual_index(maths[0].text) and maths[0].text != "t"
    return maths if is_naming and is_one and has_names and not is_index else []


def _pieces(row: list[Token]) -> Iterator[_Piece]:
    """Parts a row at words, arrows, wide spaces, new columns and commas."""
    piece = _Piece([], [])
    following = iter([*content(row)[1:], None])
    after = next(iter(content(row)), None)
    for token, depth in with_depths(row):
        if not is_among(token, SPACING):
            after = next(following)
        if depth == 0 and _is_lead(token, piece.tokens, after):
            if piece.tokens:
                yield from _at_commas(piece)
                piece = _Piece([], [])
            piece.lead.append(token)
        elif depth == 0 and is_among(token, SPACING):
            if _parts_formulas(token, piece.tokens, after):
                yield from _at_commas(piece)
                piece = _Piece([], [])
        else:
            piece.tokens.append(token)
    yield from _at_commas(piece)


def _is_lead(token: Token, before: list[Token], after: Token | None) -> bool:
    if not token.is_prose:
        return token.text in v.ARROWS or token.text in (*_QUANTIFIERS, *_ASIDES)
    # Words that a sign holds on to, as in `= \text{total cost}`, stand for a value.
    if before and is_among(before[-1], _JOINING):
        return False
    if token.text.startswith("(") and token.text.endswith(")"):
        return True
    return bool(before) or after is None or not is_among(after, v.RELATIONS | {"(", "_"})


def _parts_formulas(token: Token, before: list[Token], after: Token | None) -> bool:
    if not before or after is None or is_among(before[-1], _JOINING):
        return False
    if before[-1].text in (",", ";") and token.text == QUAD:
        return has_relation(before) and after.text != r"\dots"
    if is_among(after, _JOINING):
        return False
    return token.text != COLUMN or has_relation(before)


def _at_commas(piece: _Piece) -> Iterator[_Piece]:
    """`a = 1, b = 2` is two formulas; `a, b > 0` and `i = 1, \\dots, n` are one each."""
    items: list[list[Token]] = [[]]
    for token, depth in with_depths(piece.tokens):
        items[-1].append(token)
        if depth == 0 and is_among(token, (",", ";")):
            items.append([])
    formulas: list[list[Token]] = []
    loose: list[Token] = []
    for item in items:
        if not has_relation(item):
            loose += item
            continue
        if formulas and _is_enumeration(loose):
            formulas[-1] += loose
            loose = []
        formulas.append(loose + item)
        loose = []
    if formulas:
        formulas[-1] += loose
    for at, tokens in enumerate(formulas or [loose]):
        while tokens and is_among(tokens[-1], (*PUNCTUATION, ":")):
            tokens.pop()
        while tokens and is_among(tokens[0], (",", ";")):
            tokens.pop(0)
        yield _Piece(tokens, [] if at else piece.lead)


def _is_enumeration(tokens: list[Token]) -> bool:
    return bool(tokens) and (tokens[0].text.isdigit() or tokens[0].text == r"\dots")


def _chain(formula: Formula, row: Row, tokens: list[Token]) -> Chain:
    sides: list[list[Token]] = [[]]
    signs: list[Token] = []
    named = False
    for token, depth in with_depths(tokens):
        if depth == 0 and is_among(token, (":",)) and not signs:
            named, sides = True, [[]]
        elif depth or not is_among(token, v.RELATIONS):
            sides[-1].append(token)
        elif sides[-1] or not signs:
            signs.append(_as_sign(token))
            sides.append([])
    read = tuple(side_of(formula, row.extent, side) for side in sides if side)
    return Chain(read, tuple(signs if sides[-1] else signs[:-1]), named=named, guessed=row.guessed)


def _as_sign(token: Token) -> Token:
    """Equality in distribution is no equality of values."""
    is_weaker = is_in_law(t.Sign(t.Span(token.start, token.end), token.text, token.note))
    marked = rf"\overset{{{''.join(x.text for x in token.note)}}}{{=}}"
    return replace(token, text=marked) if token.text == "=" and is_weaker else token


def _with_cells_parted(tokens: Sequence[Token]) -> Sequence[Token]:
    r"""A side such as `[A \quad b]` is a row of blocks, and no product."""
    depths = list(with_depths(tokens))
    if tokens[0].text != "[" or tokens[-1].text != "]" or not all(depth for _, depth in depths):
        return tokens
    if any(depth == 1 and token.text in {*_JOINING, ",", "]"} for token, depth in depths[:-1]):
        return tokens
    parted = list(tokens[:2])
    for token, depth in depths[2:]:
        is_apart = token.gap >= Gap.SHOWN or token.text == QUAD
        if is_apart and depth == 1 and token is not tokens[-1] and parted[-1].text != ",":
            parted.append(Token(",", token.start, token.start))
        parted += [token] * (token.text != QUAD)
    return parted


def side_of(formula: Formula, row: t.Span, tokens: Sequence[Token]) -> Side:
    try:
        return Side(formula, row, tuple(tokens), parse(_with_cells_parted(tokens)))
    except ReadError as error:
        return Side(formula, row, tuple(tokens), None, error)

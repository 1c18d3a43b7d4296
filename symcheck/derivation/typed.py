"""LaTeX in a call to the API, read among the names that are in force."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from symcheck.claims.givens import read_described, read_given, read_tokens
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import ZERO, Expr, Role, Variable
from symcheck.core.scope import rename
from symcheck.core.shapes import Shape, shape
from symcheck.core.statements import Definition, Fact, Statement
from symcheck.latex import tree as t
from symcheck.latex.escapes import check_raw
from symcheck.latex.meaning import Meaning, interpret
from symcheck.latex.naming import name_of
from symcheck.latex.parser import parse
from symcheck.latex.reading import Given, Reading
from symcheck.latex.tokens import ReadError

_NOWHERE = t.Span(0, 0)
_OTHER_SIDE = "otherside"


class Reader:
    """For one call. It collects the names that the text brings in, and its notation's facts."""

    def __init__(self, known: Iterable[Variable]) -> None:
        self._known = list(known)
        # The reader has one spelling for each name: SymPy's `X_{c}` is its `X_c`.
        self._respelt = {
            name: name.but(name=_as_read(name.name))
            for name in self._known
            if _as_read(name.name) != name.name
        }
        spellings: dict[tuple[str, Role], str] = {}
        for name in self._known:
            first = spellings.setdefault((_as_read(name.name), name.role), name.name)
            if first != name.name:
                raise Unsupported(f"LaTeX cannot tell `{first}` from `{name.name}`: rename one")
        self._original = {rename(name, self._respelt): name for name in self._respelt}
        self.new: list[Variable] = []
        self.implied: list[Fact] = []

    def sides(self, sides: Sequence[str | Expr]) -> list[Expr]:
        """Equal sides are read together, so that an `I` or a `0` takes the size of the others."""
        texts = [side for side in sides if isinstance(side, str)]
        shapes = (_shape_of(side) for side in sides if not isinstance(side, str))
        stand_ins = [Variable(_OTHER_SIDE, *found) for found in shapes if found][:1]
        trees = [*map(_expression, texts), *(t.Name(_NOWHERE, _OTHER_SIDE) for _ in stand_ins)]
        signs = (t.Sign(_NOWHERE, "="),) * (len(trees) - 1)
        whole = t.Chain(_NOWHERE, tuple(trees), signs) if signs else trees[0]
        read = iter(self._meaning([whole], [], stand_ins).sides[0])
        return [self._side(side, next(read)) if isinstance(side, str) else side for side in sides]

    def claims(self, text: str) -> list[Statement]:
        """The links of a chain, or what `NAMES: property` says."""
        with _reading(text):
            if read_described(text):
                stated = [fact.statement for fact in self.givens(text)]
                if claimed := [each for each in stated if not isinstance(each, Definition)]:
                    return claimed
                raise ReadError("that is a declaration: assume it", 0, len(text))
            tree = parse(read_tokens(text))
            if not isinstance(tree, t.Chain):
                raise ReadError("a claim has two sides and a sign between them", *tree.span)
            meaning = self._meaning([tree], [])
            return [meaning.link(0, at).map(self._back) for at in range(len(tree.signs))]

    def givens(self, text: str) -> list[Fact]:
        with _reading(text):
            found: list[Fact] = []
            for facts in self._meaning([], read_given(text)).facts:
                if isinstance(facts, ReadError):
                    raise facts
                found += (fact.map(self._back) for fact in facts)
            return found

    def _meaning(
        self, trees: list[t.Tree], givens: list[Given], stand_ins: Sequence[Variable] = ()
    ) -> Meaning:
        known = tuple(rename(name, self._respelt) for name in (*self._known, *stand_ins))
        meaning = interpret(trees, Reading(known), givens)
        self.new += (self._back(name) for name in meaning.variables if name not in known)
        self.implied += (fact.map(self._back) for fact in meaning.implied)
        return meaning

    def _side(self, text: str, side: Expr | ReadError) -> Expr:
        with _reading(text):
            if isinstance(side, ReadError):
                raise side
            return self._back(side)

    def _back(self, part: Expr) -> Expr:
        return rename(part, self._original)


@contextmanager
def _reading(text: str) -> Iterator[None]:
    check_raw(text)
    try:
        yield
    except ReadError as error:
        cause = text[error.offset : error.end] or text
        raise Unsupported(f"cannot read `{cause}`: {error.message}") from None


def _expression(text: str) -> t.Tree:
    with _reading(text):
        tree = parse(read_tokens(text))
        if isinstance(tree, t.Chain):
            raise ReadError("one side was expected here", *tree.signs[0].span)
        return tree


def _shape_of(side: Expr) -> Shape | None:
    try:
        return None if side == ZERO else shape(side)
    except IllFormed:
        return None


@lru_cache(maxsize=1024)
def _as_read(name: str) -> str:
    try:
        return name_of(parse(read_tokens(name))) or name
    except ReadError:
        return name

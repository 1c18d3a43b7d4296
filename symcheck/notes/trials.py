"""One link, judged under one choice of premises and one reading."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from symcheck.claims.rivals import judge_rivals
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import ONE, ZERO, Relation, Role, Variable
from symcheck.core.prepare import prepare
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Fact
from symcheck.core.verdict import Kind, Verdict
from symcheck.judge import judge
from symcheck.latex import tree as t
from symcheck.latex.meaning import Meaning, interpret
from symcheck.latex.naming import name_of
from symcheck.latex.reading import UNKNOWN, WIDE, Doubt, Given, Guess, Reading
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree
from symcheck.notes.premises import Premise, head_of
from symcheck.notes.symbols import mentions, spelling
from symcheck.notes.usage import Usage

_SPREADS = (r"\sigma", r"\tau", "s", "S")  # never negative, unlike the x of x^2 = 4
_TRIVIAL = Claim(ZERO, Relation.EQ, ZERO)
_roughly = partial(judge, rough=True)  # few failures are ever shown


@dataclass(frozen=True)
class Trial:
    """`premises` are those that could be read. `claim` is None if the link could not."""

    link: t.Chain
    premises: tuple[Premise, ...]
    verdict: Verdict
    meaning: Meaning
    reading: Reading
    claim: Claim | None = None
    facts: tuple[Fact, ...] = ()
    unread: str = ""  # why some part of it had to be taken as an unknown quantity

    @property
    def holds(self) -> bool:
        return self.verdict.holds

    @property
    def fails(self) -> bool:
        return self.verdict.kind is Kind.REFUTED or self.verdict.code == "unbound-index"

    @property
    def may_fail(self) -> bool:
        """Whether the sides differ at a point, if perhaps only by how they were modelled."""
        return self.verdict.kind is Kind.UNCHECKED and self.verdict.point is not None

    @property
    def tells(self) -> bool:
        """Whether it failed, and all of it was read."""
        return (self.fails or self.may_fail) and not self.unread

    @property
    def is_bent(self) -> bool:
        """Whether a vector had to be taken for a matrix, or nothing would fit at all."""
        usual = {(x.name, x.role): x for x in self.reading.preferred if x.rows == WIDE}
        return self.is_misshapen or any(
            known.cols == ONE != x.cols
            for x in self.meaning.variables
            if (known := usual.get((x.name, x.role)))
        )

    @property
    def is_misshapen(self) -> bool:
        return self.verdict.kind is Kind.ILL_FORMED and not self.fails

    @property
    def used(self) -> list[Premise]:
        labels = {citation.label for citation in self.verdict.facts}
        return [premise for premise in self.premises if premise.given.label in labels]

    def guesses(self, *doubts: Doubt) -> list[Guess]:
        return [guess for guess in self.meaning.guesses if guess.doubt in doubts]


def link_of(left: Tree, sign: t.Sign, right: Tree) -> t.Chain:
    return t.Chain(t.spanning(left, right), (left, right), (sign,))


def equation(left: Tree, right: Tree) -> t.Chain:
    return link_of(left, t.Sign(right.span, "="), right)


def reading_for(
    trees: Sequence[Tree], premises: Sequence[Premise], usage: Usage, context: Sequence[Tree] = ()
) -> Reading:
    return usage.reading([*trees, *(premise.given.tree for premise in premises)], context)


def attempt(
    link: t.Chain,
    premises: Sequence[Premise],
    reading: Reading,
    judge: Callable[[Claim, Sequence[Fact]], Verdict] = _roughly,
) -> Trial:
    givens, reading = givens_of([link], premises, reading)
    meaning = interpret([link], reading, givens)
    claim = _claim(meaning)
    if isinstance(claim, ReadError):
        unread = claim.message
        return Trial(link, (), Verdict(Kind.UNCHECKED, unread), meaning, reading, unread=unread)
    usable = {
        premise: facts
        for premise, facts in zip(premises, meaning.facts, strict=True)
        if not isinstance(facts, ReadError) and _is_well_formed(facts)
    }
    facts = (*(fact for found in usable.values() for fact in found), *meaning.implied)
    assumed = [at for at, premise in enumerate(premises) if premise in usable]
    verdict = judge_rivals(judge(claim, facts), meaning, assumed, judge)
    if verdict.holds and (name := shrunk(claim, reading)):
        message = f"it holds for a scalar ${name}$, but the note uses that as a vector or a matrix"
        verdict = Verdict(Kind.UNCHECKED, message)
    return Trial(link, tuple(usable), verdict, meaning, reading, claim, facts)


def shrunk(claim: Claim, reading: Reading) -> str | None:
    """An array of the note that had to be read as a scalar, for the shapes to fit."""
    arrays = {key for key, x in reading.soft.items() if WIDE in (x.rows, x.cols)}
    scalars = (x for x in in_order(claim.parts) if x.rows == x.cols == ONE)
    return next((x.name for x in scalars if (x.name, x.role) in arrays), None)


def _claim(meaning: Meaning) -> Claim | ReadError:
    try:
        return meaning.link(0, 0)
    except ReadError as error:
        return error


def _is_well_formed(facts: Sequence[Fact]) -> bool:
    try:
        prepare(_TRIVIAL, facts)
    except (IllFormed, Unsupported):
        return False
    return True


def givens_of(
    trees: Sequence[Tree], premises: Sequence[Premise], reading: Reading
) -> tuple[list[Given], Reading]:
    """A name that is defined as `s^2` is one name if it is only ever squared, and else a root."""
    givens = [premise.given for premise in premises]
    for at, premise in enumerate(premises):
        head = head_of(premise.sides[0]) if premise.defines else None
        if head and head.arguments is not None and head.name.is_plain:
            function = Variable(head.name.name, UNKNOWN, UNKNOWN, role=Role.FUNCTION)
            reading = reading.preferring(function)
        if head is None or head.arguments is not None or head.name.sup is None:
            continue
        square, body = premise.sides
        everywhere = [x for tree in (*trees, *(x.tree for x in givens)) for x in mentions(tree)]
        powers = {x.sup and spelling(x.sup) for x in everywhere if x.primed == head.name.primed}
        if powers == {"2"} and premise.defines == head.name.name:
            reading = reading.preferring(Variable(name_of(square) or "", UNKNOWN, UNKNOWN))
        elif head.name.letter.text not in _SPREADS:
            givens[at] = replace(premise.given, defines=False)
        elif isinstance(square, t.Script):
            root = square.base if square.sub is None else replace(square, sup=None)
            givens[at] = replace(premise.given, tree=equation(root, t.Root(body.span, body)))
    return givens, reading


def shapes_only(claim: Claim, facts: Sequence[Fact]) -> Verdict:
    """In place of the judge, for what claims nothing."""
    try:
        prepare(claim, facts)
    except IllFormed as error:
        return Verdict(Kind.ILL_FORMED, str(error), error.code)
    except Unsupported as error:
        return Verdict(Kind.UNCHECKED, str(error))
    return Verdict(Kind.GIVEN, "")

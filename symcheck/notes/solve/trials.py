"""One link, judged under one choice of premises."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from symcheck.claims.rivals import judge_rivals
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import ONE, ZERO, Relation
from symcheck.core.prepare import prepare
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Fact
from symcheck.core.verdict import Kind, Verdict
from symcheck.judge import judge
from symcheck.latex import tree as t
from symcheck.latex.meaning import Meaning, interpret
from symcheck.latex.reading import WIDE, Reading
from symcheck.latex.tokens import ReadError
from symcheck.mend import Screens
from symcheck.notes.context.premises import Premise
from symcheck.notes.context.probability import source_label, with_conventions
from symcheck.notes.solve.readings import givens_of

Judge = Callable[[Claim, Sequence[Fact]], Verdict]
_TRIVIAL = Claim(ZERO, Relation.EQ, ZERO)
_PLAUSIBILITY_WORK = 40_000
roughly = partial(judge, rough=True)  # few failures are ever shown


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
    assumed: tuple[int, ...] = ()  # the numbers of the premises among the meaning's givens

    @property
    def holds(self) -> bool:
        return self.verdict.holds

    @property
    def fails(self) -> bool:
        return self.verdict.kind is Kind.REFUTED or self.verdict.code == "unbound-index"

    @property
    def differs(self) -> bool:
        """Whether the sides differ at a point, if perhaps only by how they were modelled."""
        return self.fails or (
            self.verdict.kind is Kind.UNCHECKED and self.verdict.point is not None
        )

    @property
    def is_misshapen(self) -> bool:
        return self.verdict.kind is Kind.ILL_FORMED and not self.fails

    @property
    def used(self) -> list[Premise]:
        labels = {source_label(citation.label) for citation in self.verdict.facts}
        return [premise for premise in self.premises if premise.key in labels]

    def with_link(self, link: t.Chain, judge: Judge = roughly) -> "Trial":
        return attempt(link, self.premises, self.reading, judge)

    def in_every_reading(self) -> "Trial":
        verdict = judge_rivals(self.verdict, self.meaning, self.assumed, _by_convention)
        if (
            verdict.holds
            and self.claim
            and (name := array_read_as_scalar(self.claim, self.reading))
        ):
            message = f"it holds for a scalar ${name}$, but the note says that it is none"
            verdict = Verdict(Kind.UNCHECKED, message)
        return replace(self, verdict=verdict)


def attempt(
    link: t.Chain, premises: Sequence[Premise], reading: Reading, judge: Judge = roughly
) -> Trial:
    givens, reading = givens_of(link, premises, reading)
    meaning = interpret([link], reading, givens)
    try:
        claim = meaning.link(0, 0)
    except ReadError as error:
        return Trial(link, (), Verdict(Kind.UNCHECKED, error.message), meaning, reading)
    usable = {
        at: facts
        for at, facts in enumerate(meaning.facts)
        if not isinstance(facts, ReadError) and _is_well_formed(facts)
    }
    facts = (*(fact for found in usable.values() for fact in found), *meaning.implied)
    facts = with_conventions(claim, facts)
    read = tuple(premises[at] for at in usable)
    if any(isinstance(found, ReadError) for found in meaning.facts):
        return attempt(link, read, reading, judge)  # what was not read must not sway the reading
    return Trial(link, read, judge(claim, facts), meaning, reading, claim, facts, tuple(usable))


def _by_convention(claim: Claim, facts: Sequence[Fact]) -> Verdict:
    return roughly(claim, with_conventions(claim, facts))


def array_read_as_scalar(claim: Claim, reading: Reading) -> str | None:
    """An array of the note that had to be read as a scalar, for the shapes to fit."""
    arrays = {key for key, x in reading.soft.items() if WIDE in (x.rows, x.cols)}
    scalars = (x for x in in_order(claim.parts) if x.rows == x.cols == ONE)
    return next((x.name for x in scalars if (x.name, x.role) in arrays), None)


def _is_well_formed(facts: Sequence[Fact]) -> bool:
    return shapes_only(_TRIVIAL, facts).kind is Kind.GIVEN


def shapes_only(claim: Claim, facts: Sequence[Fact]) -> Verdict:
    """In place of the judge, for what claims nothing."""
    try:
        prepare(claim, facts)
    except IllFormed as error:
        return Verdict(Kind.ILL_FORMED, str(error), error.code)
    except Unsupported as error:
        return Verdict(Kind.UNCHECKED, str(error))
    return Verdict(Kind.GIVEN, "")


def plausibly(claim: Claim, facts: Sequence[Fact]) -> Verdict:
    """In place of the judge: `tested` if it holds at a few points, which is only a hint."""
    try:
        holds = Screens(facts, _PLAUSIBILITY_WORK).passes(claim)
    except (IllFormed, Unsupported):
        holds = False
    return Verdict(Kind.TESTED if holds else Kind.UNCHECKED, "")

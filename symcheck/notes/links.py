"""One relation sign with its two sides, and what has been found out about it."""

from dataclasses import dataclass, replace

from symcheck.core.printing import latex
from symcheck.core.results import Span, Step
from symcheck.core.verdict import Kind, Verdict
from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.printer import source
from symcheck.latex.tokens import Token
from symcheck.notes.chains import Side
from symcheck.notes.establishing import Outcome
from symcheck.notes.page import Entry
from symcheck.notes.premises import Premise, Sort
from symcheck.notes.prose import Cue
from symcheck.notes.scan import Document
from symcheck.notes.symbols import mentions
from symcheck.notes.trials import link_of

EQUALS = ("=", ":=", "=:", r"\equiv")


@dataclass(eq=False)
class Link:
    entry: Entry
    at: int
    left: Side
    sign: Token
    right: Side
    verdict: Verdict | None = None
    outcome: Outcome | None = None
    restated: Premise | None = None  # `outcome` compares the right side with this one's
    is_bridge: bool = False  # its left side is the row before the one that precedes it
    is_after_slip: bool = False
    follows_a_truth: bool = False  # the link before it holds, so its left side is understood
    imposed: bool = False  # a condition, such as a derivative that is set to zero

    @property
    def tree(self) -> t.Chain:
        assert self.left.tree is not None and self.right.tree is not None
        text = "=" if self.sign.text in EQUALS else self.sign.text
        sign = t.Sign(t.Span(self.sign.start, self.sign.end), text)
        return link_of(self.left.tree, sign, self.right.tree)

    @property
    def is_read(self) -> bool:
        return self.left.tree is not None and self.right.tree is not None

    @property
    def holds(self) -> bool:
        return self.verdict is not None and self.verdict.holds

    @property
    def holds_somehow(self) -> bool:
        return self.outcome is not None and self.outcome.holds

    @property
    def is_given(self) -> bool:
        return self.verdict is not None and self.verdict.kind is Kind.GIVEN

    @property
    def sources(self) -> list[Premise]:
        """The equations that it was judged to follow from, if it stands alone."""
        if self.outcome is None or self.at or self.restated:
            return []
        premises = self.outcome.used if self.outcome.holds else self.outcome.trial.premises
        return [premise for premise in premises if premise.sort in (Sort.EQUATION, Sort.SOLUTION)]

    @property
    def follows(self) -> bool:
        return bool(self.sources)

    def span(self, document: Document) -> Span:
        formula = self.right.formula
        is_whole = self.follows and self.left.formula is formula and len(self.entry.trees) == 2
        start = self.left.span.start if is_whole else min(self.sign.start, self.right.span.start)
        return document.span_in(formula, start, self.right.span.end)

    def step(self, document: Document) -> Step:
        assert self.verdict is not None
        span = self.span(document)
        step = Step(span, self.verdict, _latex(self.left), self.sign.text, _latex(self.right))
        claim = self.outcome.trial.claim if self.outcome else None
        read_as = f"{latex(claim.left)} {claim.relation} {latex(claim.right)}" if claim else ""
        return replace(
            step,
            continues=self.at > 0 and not self.is_bridge,
            read_as=read_as,
            label=label_of(span),
        )


def links_of(entry: Entry) -> list[Link]:
    chain = entry.chain
    assert chain is not None
    signs = chain.signs[chain.is_open :]
    return [Link(entry, at, chain.sides[at], x, chain.sides[at + 1]) for at, x in enumerate(signs)]


def is_update(link: Link) -> bool:
    """As in `w = w - g`, which says nothing of the old value."""
    left, right = link.left.tree, link.right.tree
    if link.at or left is None or right is None or mention(left) is None or link.entry.implied_by:
        return False
    is_own = isinstance(right, t.Terms) and right.terms[0] == left
    is_announced = link.sign.text == ":=" or Cue.UPDATE in link.entry.roles
    is_a_start = Cue.START in link.entry.roles and not any(mentions(right))
    return is_own or is_a_start or (is_announced and left in t.walk(right))


def label_of(span: Span) -> str:
    return f"line {span.line}" if span.cell is None else f"cell {span.cell}, line {span.line}"


def _latex(side: Side) -> str:
    return side.formula.text[slice(*side.span)] if side.tree is None else source(side.tree)


def given(message: str) -> Verdict:
    return Verdict(Kind.GIVEN, message)


def unchecked(message: str) -> Verdict:
    return Verdict(Kind.UNCHECKED, message)

"""No verdict rests on a guess: it stands only if the other readings of its step agree."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from symcheck.core.statements import Fact, Statement
from symcheck.core.verdict import Kind, Verdict
from symcheck.judge import judge
from symcheck.latex.meaning import Meaning
from symcheck.latex.reading import Choice, Doubt, Standing
from symcheck.latex.tokens import ReadError

_Goal = Callable[[Meaning], Statement]
_FIRST_LINK: _Goal = partial(Meaning.link, tree=0, at=0)
_roughly = partial(judge, rough=True)


def judge_rivals(
    verdict: Verdict,
    meaning: Meaning,
    givens: Sequence[int],
    judge: Callable[..., Verdict] = _roughly,
    goal: _Goal = _FIRST_LINK,
) -> Verdict:
    """The verdict on the usual reading, or `unchecked` if a rival reading does not share it.

    `givens` are the numbers of the meaning's givens that the verdict assumed. A rival never
    turns a failure into a proof, or a proof into an error.
    """
    if verdict.holds:
        standings = Standing.WIDER, Standing.EVEN
    elif verdict.is_error:
        standings = Standing.EVEN, Standing.REMOTE
        excuse = Doubt.PARTIAL if verdict.kind is Kind.REFUTED else Doubt.TUPLE
        if partly := next((x for x in meaning.guesses if x.doubt is excuse), None):
            return Verdict(Kind.UNCHECKED, f"it could not be decided, as {partly.text}")
    else:
        return verdict
    for choice, rival in meaning.rivals(*standings):
        try:
            question = goal(rival), _facts(rival, givens)
            if question == (goal(meaning), _facts(meaning, givens)):
                continue
            other = judge(*question)
        except ReadError as error:
            other = Verdict(Kind.UNCHECKED, error.message)
        if other.is_internal_error:
            return other
        if message := _difference(verdict, other, choice):
            return Verdict(Kind.UNCHECKED, f"{message}: {choice.advice}")
        if verdict.kind is Kind.PROVED and other.kind is Kind.TESTED:
            verdict = replace(other, message=f"proved {choice.usual}, and tested {choice.rival}")
    return verdict


def _facts(meaning: Meaning, givens: Iterable[int]) -> tuple[Fact, ...]:
    facts: list[Fact] = []
    for found in (meaning.facts[at] for at in givens):
        if isinstance(found, ReadError):
            raise found
        facts += found
    return (*facts, *meaning.implied)


def _difference(usual: Verdict, rival: Verdict, choice: Choice) -> str | None:
    """How the two verdicts differ, if they do in a way that counts."""
    if (usual.holds, usual.is_error) == (rival.holds, rival.is_error):
        return None
    if choice.standing is Standing.REMOTE and not rival.holds:
        return None
    if rival.kind is Kind.ILL_FORMED and not choice.may_clash:
        return None
    return f"{_truth(usual)} {choice.usual}, {_truth(rival)} {choice.rival}"


def _truth(verdict: Verdict) -> str:
    words = {Kind.REFUTED: "false", Kind.ILL_FORMED: "ill-formed"}
    return "true" if verdict.holds else words.get(verdict.kind, "undecided")

"""An entry as trees, as a claim with its facts, and as a verdict."""

from collections.abc import Sequence
from functools import cache

from symcheck.claims.dictionary.entries import Result
from symcheck.claims.givens import read_given, read_tokens
from symcheck.claims.rivals import judge_rivals
from symcheck.core.verdict import Kind, Verdict
from symcheck.judge import judge
from symcheck.latex import tree as t
from symcheck.latex.meaning import Meaning, interpret
from symcheck.latex.parser import parse
from symcheck.latex.reading import Given
from symcheck.latex.tokens import ReadError


@cache
def tree_of(form: str) -> t.Chain:
    """Raises `ReadError`."""
    tree = parse(read_tokens(form))
    if not isinstance(tree, t.Chain) or len(tree.sides) != 2:
        raise ReadError("a result needs two sides, with = or an inequality between", *tree.span)
    return tree


@cache
def conditions_of(result: Result) -> tuple[Given, ...]:
    return tuple(given for text in result.conditions for given in read_given(text))


def meaning_of(link: t.Chain, conditions: Sequence[Given]) -> Meaning:
    """Raises `ReadError`, also for a condition: none may be left out."""
    meaning = interpret([link], givens=conditions)
    for facts in meaning.facts:
        if isinstance(facts, ReadError):
            raise facts
    return meaning


@cache
def verdict_on(result: Result) -> Verdict:
    """The weakest on its forms."""
    verdicts = []
    for form in result.forms:
        try:
            meaning = meaning_of(tree_of(form), conditions_of(result))
            usual = judge(meaning.link(0, 0), meaning.all_facts)
        except ReadError as error:
            return Verdict(Kind.ILL_FORMED, error.message)
        verdicts.append(judge_rivals(usual, meaning, range(len(meaning.facts))))
    return min(verdicts, key=lambda x: (not x.is_error, x.holds, x.kind is Kind.PROVED))

"""A changed sign, or a mark added to a name, changes what the engines are told, or is refused.

The test tries a seeded sample of such edits. Run this file to try them all, or every Nth.
"""

import json
import random
import sys
from pathlib import Path

import pytest

from symcheck.claims.givens import read_given
from symcheck.latex import vocabulary as v
from symcheck.latex.lexer import lex
from symcheck.latex.meaning import interpret
from symcheck.latex.parser import parse
from symcheck.latex.tidy import tokenize
from symcheck.latex.tokens import ReadError

TESTS = Path(__file__).parents[1]
SIGNS = {"+": "-", "-": "+", "=": "<", "<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le", "/": "+"}
MARKS = ("{{{}'}}", "{{{}_w}}", r"{{\tilde {}}}", r"{{\foo {}}}")
SAMPLE = 120


def claims():
    for line in (TESTS / "claims/claims.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        yield case["claim"], tuple(case["given"])
    for line in (TESTS / "probability/claims.txt").read_text("utf-8").splitlines():
        if line.startswith(("+ ", "- ", "~ ")):
            claim, *givens = line[2:].split(" ;; ")
            yield claim, tuple(givens)


def edits(claim):
    """Of each sign and each letter, apart from those in words and in the names of environments."""
    typed = {(token.start, token.end) for token in lex(claim)}
    for token in tokenize(claim):
        if (token.start, token.end) not in typed or token.is_prose:
            continue
        before, own, after = (
            claim[: token.start],
            claim[token.start : token.end],
            claim[token.end :],
        )
        if token.text in SIGNS:
            yield f"{before}{SIGNS[token.text]} {after}"
        elif token.text in v.LETTERS or (len(token.text) == 1 and token.text.isalpha()):
            yield from (before + mark.format(own) + after for mark in MARKS)


def statement(claim, givens):
    """The links and the facts that the engines get, or `None` if the claim is refused."""
    try:
        chain = parse(tokenize(claim))
        meaning = interpret([chain], givens=[x for given in givens for x in read_given(given)])
        links = [meaning.link(0, at) for at in range(len(meaning.sides[0]) - 1)]
    except ReadError:
        return None
    return (links, [fact.statement for fact in meaning.all_facts]) if links else None


def is_dropped(claim, edited, givens):
    changed = statement(edited, givens)
    return changed is not None and changed == statement(claim, givens)


CASES = [(claim, edited, givens) for claim, givens in claims() for edited in edits(claim)]


@pytest.mark.parametrize(("claim", "edited", "givens"), random.Random(0).sample(CASES, SAMPLE))
def test_an_edit_is_read_or_refused(claim, edited, givens):
    assert not is_dropped(claim, edited, givens)


def test_an_edit_of_the_typesetting_alone_is_seen_to_be_dropped():
    assert is_dropped("a + b = c", r"a + \boxed{b} = c", ())


if __name__ == "__main__":
    tried = CASES[:: int(sys.argv[1]) if sys.argv[1:] else 1]
    dropped = [case for case in tried if is_dropped(*case)]
    for _, edited, givens in dropped:
        print(edited, *givens, sep=" ;; ")
    print(f"{len(dropped)} of {len(tried)} edits were dropped")
    sys.exit(bool(dropped))

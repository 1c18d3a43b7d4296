"""Cross-check on near misses of the tests' claims, which reach rules that random claims do not.

python -m benchmarks.edited EDITS_OF_EACH_CLAIM
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks.crosscheck import CONFLICT, DEEP_EVERY, compared
from symcheck.claims.givens import read_given, read_tokens
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.prepare import prepare
from symcheck.core.printing import describe
from symcheck.core.statements import Problem
from symcheck.latex import tree as t
from symcheck.latex.meaning import interpret
from symcheck.latex.parser import parse
from symcheck.latex.tokens import ReadError
from symcheck.mend.candidates import candidates

TESTS = Path(__file__).parent.parent / "tests"
MOST_CANDIDATES = 300


def written_claims() -> Iterator[list[str]]:
    """Each with its givens after it."""
    for line in (TESTS / "prove" / "true.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            yield line.split(" ;; ")
    for line in (TESTS / "claims" / "claims.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        yield [case["claim"], *case["given"]]


def near_misses(claim: str, givens: list[str], count: int) -> Iterator[Problem]:
    """The claim without each of its facts, and then with one edit."""
    link = parse(read_tokens(claim, {}))
    if not isinstance(link, t.Chain) or len(link.signs) > 1:
        return
    meaning = interpret([link], givens=[x for text in givens for x in read_given(text, "", {}, 0)])
    facts = meaning.all_facts
    for at in range(len(facts)):
        with suppress(IllFormed, Unsupported):
            yield prepare(meaning.link(0, 0), facts[:at] + facts[at + 1 :])
    edits = list(islice(candidates(link), MOST_CANDIDATES))
    for edit in Random(claim).sample(edits, min(count, len(edits))):
        with suppress(ReadError, IllFormed, Unsupported):
            yield prepare(meaning.link_again(edit.link), facts)


def main(count: int) -> int:
    tally: Counter[str] = Counter()
    for claim, *givens in written_claims():
        with suppress(ReadError):
            for problem in near_misses(claim, givens, count):
                outcome = compared(problem, is_deep=tally.total() % DEEP_EVERY == 0)
                tally[outcome] += 1
                if outcome == CONFLICT:
                    print(*map(describe, (problem.goal, *problem.facts)), sep="\n  ", flush=True)
    print(dict(tally))
    return int(tally[CONFLICT] > 0)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))

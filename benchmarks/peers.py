"""Judges a batch of claims with a peer, and prints verdicts as `symcheck verify --batch` does.

    python peers.py sympy|math-verify CLAIMS.jsonl

The peers compare two expressions and know no givens. So a claim is split at its equals signs,
givens that define a name are substituted, and the other givens are lost.
"""

import json
import logging
import re
import signal
import sys
import warnings
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import sympy

SECONDS_A_CLAIM = 5


class OutOfTime(BaseException):
    """Not an `Exception`, which the peers would swallow."""


def sympy_peer():
    from sympy.parsing.latex import parse_latex

    def read(latex):
        return parse_latex(latex, strict=True).subs({"e": sympy.E, "pi": sympy.pi})

    return read, lambda left, right: sympy.simplify((left - right).doit()) == 0


def math_verify_peer():
    from math_verify import LatexExtractionConfig, parse, verify

    def read(latex):
        only_latex = [LatexExtractionConfig()]
        return parse(f"$${latex}$$", only_latex, "no_fallback", parsing_timeout=None)[0]

    return read, lambda left, right: verify(left, right, timeout_seconds=None)


PEERS = {"sympy": sympy_peer, "math-verify": math_verify_peer}


def sides(latex):
    """Split at each equals sign that is outside all brackets."""
    depth, cuts = 0, [-1]
    for found in re.finditer(r"[{}()=]", latex):
        depth += (found[0] in "{(") - (found[0] in "})")
        if found[0] == "=" and depth == 0:
            cuts.append(found.start())
    return [latex[start + 1 : end].strip() for start, end in pairwise([*cuts, len(latex)])]


def verdict(case, read, equal):
    definitions = []
    for given in case["given"]:
        with suppress(Exception):
            name, meaning = map(read, sides(given))
            if name.is_Symbol:
                definitions.insert(0, (name, meaning))
    terms = [read(side).subs(definitions) for side in sides(case["claim"])]
    if len(terms) == 1:  # an inequality
        return {sympy.true: "proved", sympy.false: "refuted"}[sympy.simplify(terms[0])]
    return "proved" if all(equal(*link) for link in pairwise(terms)) else "refuted"


def stop(*_):
    raise OutOfTime


def main(peer, batch):
    logging.disable()
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGALRM, stop)
    read, equal = PEERS[peer]()
    for case in map(json.loads, Path(batch).read_text("utf-8").splitlines()):
        answer = "unchecked"
        with suppress(Exception, OutOfTime):
            try:
                signal.alarm(SECONDS_A_CLAIM)
                answer = verdict(case, read, equal)
            finally:
                signal.alarm(0)
        print(json.dumps({"id": case["id"], "verdict": answer}))


if __name__ == "__main__":
    main(*sys.argv[1:])

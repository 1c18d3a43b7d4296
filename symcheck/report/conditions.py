"""The side conditions of one step or of many, in as few words as will say them."""

import re
from collections.abc import Iterable

from symcheck.report.summary import listing

_BOUND = re.compile(r"\$([^$]*) ((?:\\ne|\\ge|>) 0)\$")
_QUALITY = re.compile(r"\$([^$]*)\$ is ([a-z -]+)")
_IMPLIED_BY = {r"\ne 0": "> 0", r"\ge 0": "> 0", "square": "invertible"}


def folded(conditions: Iterable[str], *, verb: bool = True) -> list[str]:
    r"""Such as "$x, y \ne 0$" and "$A$ and $B$ are invertible". None follows from another."""
    subjects: dict[str, list[str]] = {}
    others = []
    for text in dict.fromkeys(conditions):
        if found := _BOUND.fullmatch(text) or _QUALITY.fullmatch(text):
            subjects.setdefault(found[2], []).append(found[1])
        else:
            others.append(text)
    clauses = []
    for said, every in subjects.items():
        names = [x for x in every if x not in subjects.get(_IMPLIED_BY.get(said, ""), ())]
        if said.endswith("0"):  # "a + b, c > 0" would be hard to read
            simple = [x for x in names if " " not in x]
            groups = filter(None, [", ".join(simple), *(x for x in names if x not in simple)])
            clauses += [f"${group} {said}$" for group in groups]
        elif names:
            copula = (" are" if names[1:] else " is") * verb
            clauses.append(f"{listing([f'${x}$' for x in names])}{copula} {said}")
    return clauses + others

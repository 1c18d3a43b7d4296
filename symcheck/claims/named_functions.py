"""A word in a claim means something to its author, even if no given says what."""

import re
from collections.abc import Sequence

from symcheck.core.nodes import Role
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Fact
from symcheck.core.verdict import Kind, Verdict
from symcheck.latex.vocabulary import SPECIAL_FUNCTION_LETTERS

_ARBITRARY = "fghuvyF"
_EXTREMES = (r"{\mathrm{max}}", r"{\mathrm{min}}")  # as of an eigenvalue
_WORD = re.compile(r"\\mathrm\{([A-Za-z]{2,})\}")


def unless_defined(claim: Claim, facts: Sequence[Fact]) -> Verdict | None:
    r"""In place of an error that may come from taking `\zeta(s)` or `mean(x)` for any function."""
    explained = in_order(part for fact in facts for part in fact.statement.parts)
    shared = set(in_order([claim.left])) & set(in_order([claim.right]))
    for name in in_order(claim.parts):
        word = _WORD.match(name.name)
        if name.role is Role.FUNCTION:
            letter, _, label = name.name.partition("_")
            is_special = bool(word) or letter in SPECIAL_FUNCTION_LETTERS or label in _EXTREMES
            # `Q(0) = 1/2` can only be about one function in particular.
            is_particular = is_special or not (name in shared or name.name[0] in _ARBITRARY)
        else:
            is_particular = word is not None and word[1].islower()
        if is_particular and name not in explained:
            message = f"${name.name}$ has no definition that symcheck knows: define it in a given"
            return Verdict(Kind.UNCHECKED, message)
    return None

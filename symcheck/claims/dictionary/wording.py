"""What is said of a line that is one edit from a result, and of a result that does not hold."""

import re
from dataclasses import replace

from symcheck.claims.dictionary.entries import Result
from symcheck.core.codes import Code
from symcheck.core.results import Trouble
from symcheck.core.verdict import Mend, Value, Verdict

# From the words for a mend to those for the slip.
_SLIPS = {
    r"with (an? .*) here": r"\1 is missing",
    r"with \$[-+]\$ here": "a sign is wrong",
    r"with \$(\\[lg]e|[<>])\$ here": "the inequality is the wrong way round",
    r"with (\$.*\$) for (\$.*\$)": r"\2 should be \1",
    r"with (the power .*) here": r"\1 is missing",
    r"without (.*)": r"\1 does not belong",
    r"(.*)": r"it would be, \1",
}


def finding(refuted: Verdict, meant: str, mend: Mend) -> Verdict:
    """The note does not pin the mend down, as another parameterisation may be meant."""
    found = ((re.fullmatch(words, mend.description), slip) for words, slip in _SLIPS.items())
    how = next(match.expand(slip) for match, slip in found if match)
    message = f"not {meant}: {how}"
    code, mend = Code.MISSTATED_RESULT, replace(mend, unique=False)
    return replace(refuted, message=message, code=code, mend=mend)


def trouble_with(result: Result, verdict: Verdict) -> Trouble:
    """A project's own result that does not hold."""
    start = f'the result "{result.name}" in the settings'
    if not verdict.is_error:
        return Trouble(f"{start} is not used, as it is unchecked: {verdict.message}", fatal=False)
    point = verdict.point
    if point is None or point.right is None:
        return Trouble(f"{start} is ill-formed: {verdict.message}")
    values = "".join(f"${x.name} = {_shown(x.value)}$, " for x in point.values)
    sides = f"the left side is ${_shown(point.left)}$ and the right side ${_shown(point.right)}$"
    return Trouble(f"{start} is false: {'at ' * bool(values)}{values}{sides}")


def _shown(value: Value) -> str:
    cells = "; ".join(", ".join(row) for row in value)
    return cells if len(value) == len(value[0]) == 1 else f"[{cells}]"

"""What is said of a line that is one edit from a result, and of a result that does not hold."""

import re
from dataclasses import replace

from symcheck.claims.dictionary.entries import Result
from symcheck.core.codes import Code
from symcheck.core.results import Trouble
from symcheck.core.verdict import Mend, Value, Verdict

_MISSING = re.compile(r"with (an? .*) here")


def finding(refuted: Verdict, result: Result, mend: Mend) -> Verdict:
    """The note does not pin the mend down, as another parameterisation may be meant."""
    missing = _MISSING.fullmatch(mend.description)
    how = f"{missing[1]} is missing" if missing else f"that is written {mend.description}"
    message = f"not the usual {result.name}: {how.removesuffix(' here')}"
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

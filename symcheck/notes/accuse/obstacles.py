"""What to say of a step that fails and is not accused: what stands in the way of checking it."""

from symcheck.core.verdict import Kind
from symcheck.notes.solve.answers import Answer, Failure

ADVICE = "state it in the note, or in a comment that starts with `symcheck: given`"
UNEXPLAINED = f"the sides differ unless some fact is used that was not found: {ADVICE}"


def obstacle(answer: Answer, failure: Failure) -> str:
    verdict = answer.verdict
    if verdict.kind is Kind.ILL_FORMED and verdict.point is None:
        advice = r"declare the shapes, as in `symcheck: given A \in \mathbb{R}^{m \times n}`"
        return f"no shapes were found that fit ({verdict.message}): {advice}"
    if not verdict.is_error:
        return verdict.message
    if failure.second_meanings:
        return f"it fails as it was read, but {failure.second_meanings[0]}"
    if names := failure.gained or failure.lost:
        shown = ", ".join(f"${name}$" for name in names[:3])
        return f"only one side has {shown}: if it equals something on the other side, {ADVICE}"
    if failure.unused:
        advice = "add a step that puts it in"
        return f"it seems to rest on {failure.unused[0]}, which could not be used: {advice}"
    return UNEXPLAINED

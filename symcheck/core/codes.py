"""The stable code of each kind of finding."""

from enum import StrEnum


class Code(StrEnum):
    FALSE_STEP = "false-step"
    DOES_NOT_FOLLOW = "does-not-follow"
    THEOREM_MISMATCH = "theorem-mismatch"
    MISSTATED_RESULT = "misstated-result"
    SHAPE_MISMATCH = "shape-mismatch"
    NON_SQUARE_INVERSE = "non-square-inverse"
    UNBOUND_INDEX = "unbound-index"
    NEEDS_ASSUMPTION = "needs-assumption"
    UNEXPLAINED_STEP = "unexplained-step"
    CHANGED_NAME = "changed-name"
    CHANGED_DEFINITION = "changed-definition"
    LOST_SOLUTION = "lost-solution"
    UNUSED_PARAMETER = "unused-parameter"
    UNBALANCED_BRACKETS = "unbalanced-brackets"

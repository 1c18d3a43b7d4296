"""What can be said of a name in words. This needs no SymPy, so text can be read without it."""

from enum import StrEnum


class Property(StrEnum):
    SYMMETRIC = "symmetric"
    SKEW_SYMMETRIC = "skew-symmetric"
    INVERTIBLE = "invertible"
    ORTHOGONAL = "orthogonal"  # square
    DIAGONAL = "diagonal"  # square
    IDEMPOTENT = "idempotent"
    POSITIVE_DEFINITE = "positive definite"  # and symmetric
    POSITIVE_SEMIDEFINITE = "positive semidefinite"  # and symmetric
    FULL_COLUMN_RANK = "full column rank"
    FULL_ROW_RANK = "full row rank"
    CLASS_INDICATOR = "class indicator"  # each row is one 1 among zeros
    CLASS_LABELS = "class labels"  # subjects g, K: each member of the sequence g is in 1..K
    # Several random subjects are mutually independent, each taken whole. A single subject,
    # a random sequence or vector, has mutually independent members or entries.
    INDEPENDENT = "independent"
    IID = "i.i.d."  # one subject, whose members or entries are independent, with one law

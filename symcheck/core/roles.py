"""What a name stands for. This needs no SymPy, so that text can be read without it."""

from enum import StrEnum

# Where an index stands in the name of a sequence that is not simply subscripted: x^{(i)}.
SLOT = r"\square"

# How the name of a size starts that a note leaves unnamed, as in `\dim(x)`.
DIM, ROWS, COLUMNS, SIZE = r"\dim(", r"\mathrm{rows}(", r"\mathrm{cols}(", r"\mathrm{size}"
UNNAMED = (DIM, ROWS, COLUMNS, SIZE)


class Role(StrEnum):
    VALUE = "value"
    SEQUENCE = "sequence"  # has a value at every tuple of integers: see Member
    FUNCTION = "function"  # smooth, and otherwise unknown unless defined: see Call

    __hash__ = str.__hash__  # that of `Enum` is slow, and a role is in the key of every name


Key = tuple[str, Role]  # tells names apart

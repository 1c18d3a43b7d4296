"""Every notation that is read. An earlier one is asked first."""

from symcheck.latex import probability
from symcheck.latex.rules import STANDARD

NOTATIONS = (probability.NOTATION, STANDARD)
